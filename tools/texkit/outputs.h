/* Where a command's images go: to files, to standard output, or onto the terminal. */
#ifndef TEXKIT_OUTPUTS_H
#define TEXKIT_OUTPUTS_H

#include "cli.h"
#include "core/path.h"
#include "report.h"

/* Whether to draw: without -o, or when --display asks. Fails if there is nowhere to put a result.
 */
tex_status cli_should_draw(const cli_call *call, bool *draw, tex_error *error);

/* The file for the result of `input`: -o itself, or NAME + `suffix` inside it if it is a folder. */
tex_status cli_output_path(const cli_call *call, const char *input, const char *suffix,
                           char path[TEX_TEXT_SIZE], tex_error *error);

/* Runs the stream into `path`, writes any import settings, says so, and adds to the report's
 * "outputs". `entry`, unless NULL, gets that object, for the command to add to. */
tex_status cli_save(cli_call *call, tex_stream *stream, const char *path, report_node **entry,
                    tex_error *error);

/* Saves a finished stream if there is -o, and draws it if that is due, after `source` if given.
 * `entry` is as for cli_save, and is left alone if nothing is saved. */
tex_status cli_deliver(cli_call *call, tex_stream *stream, const term_panel *source,
                       const char *input, const char *suffix, report_node **entry,
                       tex_error *error);

/* Fails if several inputs' results would replace each other, or another input. */
tex_status cli_check_batch(const cli_call *call, const char *suffix, tex_error *error);

#endif
