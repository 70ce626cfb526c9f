/* Blocks of one channel: BC4, each half of BC5, and the alpha of BC3. */
#ifndef TEX_BLOCKS_BC4_H
#define TEX_BLOCKS_BC4_H

#include "blocks/block.h"

enum { TEX_BC4_BYTES = 8 };

/* Writes a row of blocks, `block_step` bytes apart. On Arm the plain one compiles to NEON. */
typedef void tex_bc4_encoder(uint8_t *blocks, size_t block_step, const tex_channel_rows *channel);
tex_bc4_encoder tex_bc4_encode_plain, tex_bc4_encode_avx2;

/* Writes 16 texels, `step` bytes apart. Signed blocks map -1..1 onto 0..255. */
void tex_bc4_decode(uint8_t *texels, size_t step, const uint8_t *block, bool is_signed);

#endif
