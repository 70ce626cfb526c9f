/* Pictures made of characters, each one pixel wide and two tall. */
#ifndef TEXKIT_TERM_CELLS_H
#define TEXKIT_TERM_CELLS_H

#include "term/window.h"

#include <stdio.h>

/* Prints the pixel rows `y` and `y + 1` of an RGBA picture. A row outside it is blank. */
void term_print_cells(FILE *out, const term_window *window, const tex_image *picture, int64_t y);

#endif
