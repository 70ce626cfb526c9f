/* Blocks of one channel: BC4, each half of BC5, and the alpha of BC3. */
#ifndef TEX_PIXEL_BC4_H
#define TEX_PIXEL_BC4_H

#include "pixel/block.h"

enum { TEX_BC4_BYTES = 8 };

/* Writes a row of blocks, `block_step` bytes apart. */
void tex_bc4_encode(uint8_t *blocks, size_t block_step, const tex_channel_rows *channel, bool avx2);

/* Writes 16 texels, `step` bytes apart. Signed blocks map -1..1 onto 0..255. */
void tex_bc4_decode(uint8_t *texels, size_t step, const uint8_t *block, bool is_signed);

#endif
