/* Pictures made of characters, each one pixel wide and two tall. */
#ifndef TEXKIT_TERM_CELLS_H
#define TEXKIT_TERM_CELLS_H

#include "core/text.h"
#include "term/window.h"

/* Prints the pixel rows `y` and `y + 1` of an RGBA picture. A row outside it is blank. */
void term_print_cells(tex_buffer *out, const term_window *window, const tex_image *picture,
                      int64_t y);

typedef enum term_layer { TERM_FOREGROUND = 38, TERM_BACKGROUND = 48 } term_layer;

/* Selects the nearest colour that the terminal has. Prints nothing where it is to have none. */
void term_print_color(tex_buffer *out, const term_window *window, term_layer layer,
                      const uint8_t rgb[3]);

#endif
