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

#endif
