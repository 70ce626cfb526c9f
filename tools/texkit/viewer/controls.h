/* What keys and the mouse do to the preview's settings, and how those are put into words. */
#ifndef TEXKIT_VIEWER_CONTROLS_H
#define TEXKIT_VIEWER_CONTROLS_H

#include "viewer/terminal.h"

#include <tex/preview.h>

extern const char CONTROLS_HELP[];

typedef struct controls {
    tex_preview_params *params;
    tex_preview_params loaded; /* as the files and flags gave them */
    tex_scene_info scene;      /* under `loaded` */
    event last_mouse;
} controls;

/* `sphere` is where the first one is drawn. Returns false for an event that means nothing. */
bool controls_apply(controls *state, event happened, term_area sphere);

/* Whether the user has moved this setting away from `loaded`. */
bool controls_changed(const tex_param *param, const tex_preview_params *params,
                      const tex_preview_params *loaded);

/* One line that gives the present settings. */
void controls_describe(const controls *state, char *text, size_t size);

#endif
