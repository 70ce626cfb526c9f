/* Words for a command that a user may paste into a shell. */
#ifndef TEX_CORE_SHELL_H
#define TEX_CORE_SHELL_H

#include "core/text.h"

/* Appends `word` so that this system's shell reads it back as one argument, and a terminal shows
 * it harmlessly. */
void tex_shell_quote(tex_buffer *command, const char *word);

/* For sh. What is unsafe in a terminal is spelled out for printf, which loses a final newline. */
void tex_posix_quote(tex_buffer *command, const char *word);
/* For PowerShell. cmd.exe reads it alike, unless it holds $, ` or %, and never runs part of it. */
void tex_windows_quote(tex_buffer *command, const char *word);

#endif
