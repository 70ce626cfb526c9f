/* Text for people. Whatever came from a user or a file is made printable on the way out. */
#ifndef TEXKIT_MESSAGES_H
#define TEXKIT_MESSAGES_H

#include "cli.h"

/* One line of results on standard output, unless --json takes its place. With -o - it goes to
 * standard error. */
void cli_print(const cli_call *call, const char *format, ...) TEX_FORMATS(2, 3);

/* One line on standard error, unless --quiet. */
void cli_note(const cli_call *call, const char *format, ...) TEX_FORMATS(2, 3);

/* Prints a failure that the command carries on from, and makes the exit status 2. */
void cli_print_error(cli_call *call, const tex_error *error);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* The version, and then what this build has and lacks. */
tex_status cli_print_version(void);

/* A context that prints notices and, on a terminal, the progress of long jobs. */
tex_context cli_context(cli_call *call);
/* Names the job that progress is shown for. NULL ends it, and clears the line. */
void cli_show_progress(const char *label);

/* Between these, Ctrl-C and SIGTERM cancel the job instead of ending the process, so that it
 * removes its temporary file. The second call then lets the signal take effect. */
void cli_hold_interrupts(void);
void cli_release_interrupts(void);

#endif
