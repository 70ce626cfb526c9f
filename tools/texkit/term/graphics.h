/* Real pixels. Each call prints an RGBA picture at the cursor, and may move the cursor. */
#ifndef TEXKIT_TERM_GRAPHICS_H
#define TEXKIT_TERM_GRAPHICS_H

#include "core/text.h"
#include "term/display.h"

/* A picture with an `id` other than 0 replaces the one that had it before. */
tex_status term_print_kitty(tex_buffer *out, const tex_image *picture, uint32_t id,
                            tex_error *error);
void term_delete_kitty(tex_buffer *out, uint32_t id);

/* The terminal fits the picture into that many cells, since its pixels may be points. */
tex_status term_print_iterm(tex_buffer *out, const tex_image *picture, uint32_t columns,
                            uint32_t rows, tex_error *error);

tex_status term_print_sixel(tex_buffer *out, const tex_image *picture, tex_error *error);

#endif
