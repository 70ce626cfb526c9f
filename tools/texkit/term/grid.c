#include "term/grid.h"

#include "core/common.h"

#include <math.h>

enum {
    MOST_PIXELS = 1000, /* xterm cuts sixels off there, and more only slows a redraw */
    LEGIBLE_COLUMNS = 18,
    STRIP_ASPECT = 4,
    TINY_ROWS = 3, /* an image that is smaller is enlarged, toward the next */
    ENLARGED_ROWS = 12,
};

uint32_t term_grid_side(term_grid grid) {
    return TEX_MIN(grid.width, grid.height);
}

static term_grid grid_with(const term_window *window, size_t per_band, size_t band_rows) {
    const size_t pitch = (window->columns + TERM_GAP_COLUMNS) / per_band;
    const uint32_t columns = (uint32_t)TEX_MAX(pitch, TERM_GAP_COLUMNS + 1U) - TERM_GAP_COLUMNS;
    const uint32_t rows = (uint32_t)TEX_MAX(band_rows, 2U) - 1;
    return (term_grid){per_band, columns,
                       TEX_MIN(columns * window->cell_width, (uint32_t)MOST_PIXELS),
                       TEX_MIN(rows * window->cell_height, (uint32_t)MOST_PIXELS)};
}

term_grid term_grid_of(const term_window *window, size_t count, uint32_t rows, bool scrolls) {
    const size_t panels = TEX_MAX(count, 1U);
    term_grid best = grid_with(window, panels, rows);
    for (size_t bands = 2; bands <= panels; bands++) {
        const term_grid grid = grid_with(window, (panels + bands - 1) / bands, rows / bands);
        /* One band is the easiest to compare along, so leaving it has to be worth half again. */
        const uint32_t to_beat = term_grid_side(best) * (best.per_band == panels ? 3 : 2) / 2;
        if (term_grid_side(grid) > to_beat)
            best = grid;
    }
    if (!scrolls || term_grid_side(best) >= LEGIBLE_COLUMNS * window->cell_width)
        return best;
    const size_t across =
        (window->columns + TERM_GAP_COLUMNS) / (LEGIBLE_COLUMNS + TERM_GAP_COLUMNS);
    const term_grid tall = grid_with(window, TEX_MIN(panels, TEX_MAX(across, 1U)), rows);
    return term_grid_side(tall) > term_grid_side(best) ? tall : best;
}

static uint32_t scaled(uint32_t pixels, double scale) {
    return (uint32_t)fmax(round(pixels * scale), 1);
}

tex_shape term_grid_fit(term_grid grid, const term_window *window, tex_shape image) {
    tex_shape fitted = image;
    if (image.width >= STRIP_ASPECT * image.height) {
        fitted.width = TEX_MIN(grid.width, 2 * grid.height);
        const uint32_t rows = term_cells(fitted.width / STRIP_ASPECT, window->cell_height);
        fitted.height = TEX_MIN(TEX_MAX(rows, 1U) * window->cell_height, grid.height);
        return fitted;
    }
    double scale = fmin((double)grid.width / image.width, (double)grid.height / image.height);
    if (scale > 1) {
        const uint32_t side = TEX_MAX(image.width, image.height);
        const bool tiny = side < TINY_ROWS * window->cell_height;
        scale = tiny ? floor(fmin(scale, (double)ENLARGED_ROWS * window->cell_height / side)) : 1;
    }
    fitted.width = scaled(image.width, scale);
    fitted.height = scaled(image.height, scale);
    return fitted;
}
