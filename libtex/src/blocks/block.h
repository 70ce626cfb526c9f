/* What the block codecs share. A BC block is 4 by 4 texels, listed by rows from the top. */
#ifndef TEX_BLOCKS_BLOCK_H
#define TEX_BLOCKS_BLOCK_H

#include <tex/api.h>

enum { TEX_BLOCK_SIDE = 4, TEX_BLOCK_TEXELS = 16, TEX_MOST_BLOCK_SIDE = 12 };

/* As a source, a channel that is 255 throughout. */
enum { TEX_OPAQUE_CHANNEL = 4 };

/* The rows of 8-bit texels under one row of blocks. */
typedef struct tex_block_rows {
    const uint8_t *rows[TEX_MOST_BLOCK_SIDE];
    size_t step; /* from one texel to the next */
    size_t width;
    uint8_t sources[4]; /* the byte of a texel that serves as R, G, B and A */
} tex_block_rows;

/* One channel of the four rows under a row of BC blocks. Encoders fill out the last block with the
 * last column. */
typedef struct tex_channel_rows {
    const uint8_t *rows[TEX_BLOCK_SIDE];
    size_t step;
    size_t width;
} tex_channel_rows;

static inline size_t tex_divide_up(size_t texels, size_t side) {
    return (texels + side - 1) / side;
}

static inline size_t tex_block_count(size_t texels) {
    return tex_divide_up(texels, TEX_BLOCK_SIDE);
}

/* RGBA texels of one row, red in the lowest byte. Past its end the last texel repeats. */
static inline void tex_block_texels(uint32_t *texels, const tex_block_rows *rows, size_t y,
                                    size_t left, size_t count) {
    const uint8_t *from = rows->sources;
    const uint32_t opaque = from[3] == TEX_OPAQUE_CHANNEL ? 0xFF000000U : 0;
    if (from[0] == 0 && from[1] == 1 && from[2] == 2 && left + count < rows->width) {
        const uint8_t *texel = rows->rows[y] + left * rows->step;
        for (size_t x = 0; x < count; x++, texel += rows->step)
            texels[x] = (texel[0] | (uint32_t)texel[1] << 8 | (uint32_t)texel[2] << 16 |
                         (uint32_t)texel[3] << 24) |
                        opaque;
        return;
    }
    for (size_t x = 0; x < count; x++) {
        const uint8_t *texel =
            rows->rows[y] + (left + x < rows->width ? left + x : rows->width - 1) * rows->step;
        texels[x] = texel[from[0]] | (uint32_t)texel[from[1]] << 8 |
                    (uint32_t)texel[from[2]] << 16 |
                    (opaque ? opaque : (uint32_t)texel[from[3]] << 24);
    }
}

#endif
