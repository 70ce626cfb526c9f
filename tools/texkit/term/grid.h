/* How panels share the window: side by side, in as many bands as serves them best. */
#ifndef TEXKIT_TERM_GRID_H
#define TEXKIT_TERM_GRID_H

#include "term/window.h"

enum { TERM_GAP_COLUMNS = 2 };

typedef struct term_grid {
    size_t per_band;
    uint32_t columns; /* the most that one panel and its label may take */
    uint32_t width;   /* in pixels, the most that its picture may take */
    uint32_t height;
} term_grid;

/* Each band takes a line for labels too. `scrolls` lets many panels pass `rows` to stay legible. */
term_grid term_grid_of(const term_window *window, size_t count, uint32_t rows, bool scrolls);

uint32_t term_grid_side(term_grid grid);

/* The size to draw an image at. */
tex_shape term_grid_fit(term_grid grid, const term_window *window, tex_shape image);

static inline uint32_t term_cells(uint32_t pixels, uint32_t cell_pixels) {
    return (pixels + cell_pixels - 1) / cell_pixels;
}

#endif
