/* What the block codecs share. A block is 4 by 4 texels, listed by rows from the top. */
#ifndef TEX_PIXEL_BLOCK_H
#define TEX_PIXEL_BLOCK_H

#include <tex/api.h>

enum { TEX_BLOCK_SIDE = 4, TEX_BLOCK_TEXELS = 16 };

/* The four rows under a row of blocks, each from one 8-bit channel on. Encoders fill out the last
 * block with the last column. */
typedef struct tex_channel_rows {
    const uint8_t *rows[TEX_BLOCK_SIDE];
    size_t step; /* from one texel to the next */
    size_t width;
} tex_channel_rows;

static inline size_t tex_block_count(size_t texels) {
    return (texels + TEX_BLOCK_SIDE - 1) / TEX_BLOCK_SIDE;
}

#endif
