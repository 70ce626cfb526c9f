/* The two ways in which `preview` keeps running. */
#ifndef TEXKIT_VIEWER_VIEWER_H
#define TEXKIT_VIEWER_VIEWER_H

#include "viewer/lineup.h"

/* --interactive. On leaving, prints the command for what was on screen, and saves that to any -o.
 */
tex_status viewer_run(lineup *shown, tex_error *error);

/* --watch alone: saves and draws after every change, until a signal ends the process. */
tex_status viewer_follow(lineup *shown, bool draw, tex_error *error);

#endif
