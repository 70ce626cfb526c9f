/* Blocks of colour: BC1, and the second half of BC3. */
#ifndef TEX_BLOCKS_BC1_H
#define TEX_BLOCKS_BC1_H

#include "blocks/block.h"

enum { TEX_BC1_BYTES = 8 };

/* Writes a row of opaque blocks, `block_step` bytes apart. */
void tex_bc1_encode(uint8_t *blocks, size_t block_step, const tex_block_rows *rows);

/* Writes 16 RGBA texels. Inside BC3, a block never has the palette with a transparent entry. */
void tex_bc1_decode(uint8_t *rgba, const uint8_t *block, bool inside_bc3);

bool tex_bc1_has_transparency(const uint8_t *blocks, size_t size);

#endif
