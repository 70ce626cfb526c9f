/* --watch, for any command that has none of its own. */
#ifndef TEXKIT_REPEAT_H
#define TEXKIT_REPEAT_H

#include "cli.h"

/* Fails if the call has a pipe or --json, which cannot go with `flag`. */
tex_status cli_check_keeps_running(const cli_call *call, const char *flag, tex_error *error);

/* Calls `run` now, and again whenever a file that it read changes or one that it wrote is deleted.
 * Returns only if the call cannot be watched. */
tex_status cli_repeat(cli_call *call, tex_status (*run)(cli_call *call, tex_error *error),
                      tex_error *error);

#endif
