/* What the terminal can do, as far as the environment and the window's size tell. */
#ifndef TEXKIT_TERM_WINDOW_H
#define TEXKIT_TERM_WINDOW_H

#include "term/display.h"

typedef struct term_window {
    term_display display; /* never auto */
    bool true_color;
    uint32_t columns;
    uint32_t rows;
    uint32_t cell_width; /* in a picture's pixels: 1 by 2 where characters draw it */
    uint32_t cell_height;
} term_window;

term_window term_window_of(term_display display);

static inline bool term_draws_with_text(term_display display) {
    return display == TERM_DISPLAY_BLOCKS || display == TERM_DISPLAY_ASCII;
}

#endif
