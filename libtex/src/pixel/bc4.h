/* Blocks of one channel: BC4, each half of BC5, and the alpha of BC3. */
#ifndef TEX_PIXEL_BC4_H
#define TEX_PIXEL_BC4_H

#include <tex/api.h>

enum { TEX_BLOCK_SIDE = 4, TEX_BLOCK_TEXELS = 16, TEX_BC4_BYTES = 8 };

/* Four rows of one 8-bit channel. */
typedef struct tex_channel_rows {
    const uint8_t *rows[TEX_BLOCK_SIDE];
    size_t step; /* from one texel to the next */
    size_t width;
} tex_channel_rows;

/* Writes a row of blocks, `block_step` bytes apart. The last column fills out the last block. */
void tex_bc4_encode(uint8_t *blocks, size_t block_step, const tex_channel_rows *channel, bool avx2);

/* Gives each texel's exact value, rounded. Signed blocks map -1..1 onto 0..255. */
void tex_bc4_decode(uint8_t texels[TEX_BLOCK_TEXELS], const uint8_t *block, bool is_signed);

#endif
