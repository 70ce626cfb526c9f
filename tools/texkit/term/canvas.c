#include "term/canvas.h"

#include "common.h"
#include "io/output.h"
#include "term/cells.h"
#include "term/graphics.h"
#include "term/grid.h"
#include "term/picture.h"

enum { FIRST_KITTY_ID = 0x74657800 };

void term_move_to(tex_buffer *out, uint32_t column, uint32_t row) {
    tex_buffer_print(out, "\033[%u;%uH", row + 1, column + 1);
}

tex_status term_print_pixels(tex_buffer *out, const term_window *window, const tex_image *picture,
                             size_t index, tex_error *error) {
    if (window->display == TERM_DISPLAY_SIXEL)
        return term_print_sixel(out, picture, error);
    if (window->display == TERM_DISPLAY_ITERM)
        return term_print_iterm(out, picture, term_cells(picture->shape.width, window->cell_width),
                                term_cells(picture->shape.height, window->cell_height), error);
    return term_print_kitty(out, picture, index == SIZE_MAX ? 0 : FIRST_KITTY_ID + (uint32_t)index,
                            error);
}

void term_keep_pictures(tex_buffer *out, term_screen *screen, const term_window *window,
                        size_t count) {
    for (size_t i = count; i < screen->panels_drawn && window->display == TERM_DISPLAY_KITTY; i++)
        term_delete_kitty(out, FIRST_KITTY_ID + (uint32_t)i);
    screen->panels_drawn = count;
}

tex_status term_print_at(tex_buffer *out, term_screen *screen, const term_window *window,
                         const term_panel *panel, term_area area, size_t index, tex_error *error) {
    if (area.columns == 0 || area.rows == 0)
        return TEX_OK;
    tex_image picture;
    TRY(term_picture_of(&picture, panel, area.columns * window->cell_width,
                        area.rows * window->cell_height, error));
    tex_status status = TEX_OK;
    if (term_draws_with_text(window->display)) {
        for (uint32_t row = 0; row < area.rows; row++) {
            term_move_to(out, area.column, area.row + row);
            term_print_cells(out, window, &picture, 2 * (int64_t)row);
        }
    } else {
        term_move_to(out, area.column, area.row);
        status = term_print_pixels(out, window, &picture, index, error);
    }
    screen->panels_drawn = TEX_MAX(screen->panels_drawn, index + 1);
    tex_image_free(&picture);
    return status;
}

/* Past stdio, which would send a terminal one line at a time, and give up at a signal. */
tex_status term_send(const tex_buffer *frame, tex_error *error) {
    TRY(tex_buffer_status(frame, error));
    fflush(stdout);
    tex_output_file output;
    tex_status status = tex_output_open(&output, "-", (tex_replace_rule){0}, error);
    if (status == TEX_OK)
        status = tex_output_write(&output, frame->data, frame->size, error);
    return tex_output_close(&output, status, error);
}
