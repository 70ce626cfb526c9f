/* --help, written from the commands and their tables. */
#ifndef TEXKIT_HELP_H
#define TEXKIT_HELP_H

#include "cli.h"

#include <stdio.h>

#define TEXKIT_SUMMARY "make, check and preview game textures, and build them for your engine"

#define HELP_CONVENTIONS                                                                           \
    "Without -o, a command draws its picture in the terminal. -o names a file, whose extension "   \
    "picks the format, or a folder. The path - is standard input or output. A colour is any CSS "  \
    "colour, and a length is 16px or 1% of the image's width."

void help_print_overview(void);
void help_print_command(const cli_command *command);

/* "--edge", "-r" or "-o, --output". */
void help_flag_names(const tex_param *param, char text[TEX_TEXT_SIZE]);
/* The flag's help, with its default. */
void help_flag_description(const tex_param *param, char text[TEX_TEXT_SIZE]);

void print_bash_completions(void);
void print_zsh_completions(void);
void print_fish_completions(void);
void print_man_page(void);

#endif
