/* For a screen that its owner lays out: gather a frame in a buffer, then send it. */
#ifndef TEXKIT_TERM_CANVAS_H
#define TEXKIT_TERM_CANVAS_H

#include "core/text.h"
#include "term/window.h"

/* Terminals that know this mode show nothing of a frame until all of it has come. */
#define TERM_BEGIN_FRAME "\033[?2026h"
#define TERM_END_FRAME "\033[?2026l"

/* Counted from 0. */
void term_move_to(tex_buffer *out, uint32_t column, uint32_t row);

/* Scales the panel's image to fill `area`, which is area.columns * window->cell_width by
 * area.rows * window->cell_height pixels, and draws it there. Number a screen's pictures from 0 in
 * `index`: each replaces the last with its number, and term_remove takes them all away. */
tex_status term_print_at(tex_buffer *out, term_screen *screen, const term_window *window,
                         const term_panel *panel, term_area area, size_t index, tex_error *error);

/* Prints an RGBA picture with the window's graphics protocol, at the cursor. In kitty it replaces
 * the last with that `index`, unless that is SIZE_MAX. */
tex_status term_print_pixels(tex_buffer *out, const term_window *window, const tex_image *picture,
                             size_t index, tex_error *error);
/* Deletes kitty's pictures from `count` on. */
void term_keep_pictures(tex_buffer *out, term_screen *screen, const term_window *window,
                        size_t count);

/* Writes the frame to standard output in one piece. */
tex_status term_send(const tex_buffer *frame, tex_error *error);

#endif
