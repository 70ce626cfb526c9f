/* Mip levels: each is half the one before, rounded down, to 1x1. */
#ifndef TEX_PIXEL_MIPS_H
#define TEX_PIXEL_MIPS_H

#include "core/image.h"

enum { TEX_MOST_LEVELS = 16 };

/* Every level has the channels and sample type of the first, whose pixels are only borrowed. */
typedef struct tex_mips {
    uint32_t count;
    tex_image levels[TEX_MOST_LEVELS];
} tex_mips;

/* The levels of a full chain, counting the first. */
uint32_t tex_mip_count(tex_shape shape);
tex_shape tex_mip_shape(tex_shape shape, uint32_t level);

/* Makes the full chain, averaging as tex_resize does. A failure leaves `mips` empty. */
tex_status tex_mips_build(tex_mips *mips, const tex_image *image, tex_meaning meaning,
                          const tex_context *context, tex_error *error);
void tex_mips_free(tex_mips *mips);

/* The same chain row by row, so that no level is held whole, and as an engine makes it: nothing is
 * weighted, and coverage is not restored. `take` gets each row of each level after the first. */
typedef struct tex_mip_rows tex_mip_rows;
typedef void tex_row_taker(void *user, uint32_t level, uint32_t y, const void *pixels);

/* Free it even after a failure. */
tex_status tex_mip_rows_start(tex_mip_rows **rows, tex_shape shape, tex_meaning meaning,
                              tex_row_taker *take, void *user, const tex_context *context,
                              tex_error *error);
/* Takes the top level's rows, in order. */
void tex_mip_rows_add(tex_mip_rows *rows, uint32_t y, const void *pixels);
void tex_mip_rows_free(tex_mip_rows *rows);

#endif
