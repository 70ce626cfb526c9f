/* --help, written from the commands and their tables. */
#ifndef TEXKIT_HELP_H
#define TEXKIT_HELP_H

#include "cli.h"

#include <stdio.h>

#define TEXKIT_SUMMARY "lighting ramps, specular masks and normal maps, proved on a shaded sphere"

void help_print_overview(FILE *file);
void help_print_command(const cli_command *command);

/* "--edge", "-r" or "-o, --output". */
void help_flag_names(const tex_param *param, char text[TEX_TEXT_SIZE]);
/* The flag's help, with its default. */
void help_flag_description(const tex_param *param, char text[TEX_TEXT_SIZE]);

#endif
