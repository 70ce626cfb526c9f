/* BC7's bit layout, after "BPTC Compressed Texture Image Formats" in Khronos's Data Format
 * Specification 1.3. A block splits its texels into one to three subsets, each with two end points
 * that its texels' indices interpolate. */
#ifndef TEX_BLOCKS_BC7_FORMAT_H
#define TEX_BLOCKS_BC7_FORMAT_H

#include "blocks/block.h"

enum { TEX_BC7_BYTES = 16, TEX_BC7_MODES = 8, TEX_BC7_PARTITIONS = 64, TEX_BC7_MOST_SUBSETS = 3 };

/* A p-bit is the lowest bit of every channel of an end point. */
typedef enum tex_bc7_p_bits {
    TEX_BC7_NO_P_BITS,
    TEX_BC7_SHARED_P_BIT,
    TEX_BC7_TWO_P_BITS
} tex_bc7_p_bits;

typedef struct tex_bc7_mode {
    uint8_t subsets;
    uint8_t partition_bits;
    uint8_t rotation_bits;
    uint8_t selection_bits;
    uint8_t color_bits; /* without the p-bit, as is the next */
    uint8_t alpha_bits;
    uint8_t index_bits[2]; /* modes 4 and 5 have a second set of indices */
    tex_bc7_p_bits p_bits;
} tex_bc7_mode;

extern const tex_bc7_mode tex_bc7_modes[TEX_BC7_MODES];

/* Two bits a texel from the lowest up, which give its subset. */
uint32_t tex_bc7_partition(uint32_t subsets, uint32_t partition);

/* A block's fields, before its anchor indices lose their top bits. */
typedef struct tex_bc7_block {
    uint32_t mode;
    uint32_t partition;
    uint32_t rotation;  /* the channel, from 1, that changes places with alpha */
    uint32_t selection; /* 1 if colour takes the second indices, and alpha the first */
    uint32_t ends[TEX_BC7_MOST_SUBSETS][2]; /* a byte a channel from the lowest, p-bit included */
    uint64_t indices[2];                    /* from the lowest bit up */
} tex_bc7_block;

/* Swaps end points wherever an anchor's index has its top bit set. */
void tex_bc7_pack(uint8_t bytes[TEX_BC7_BYTES], tex_bc7_block *block);

/* The block that decodes to exactly this colour. */
tex_bc7_block tex_bc7_solid(uint32_t rgba);

/* Writes 16 RGBA texels. The reserved mode gives transparent black. */
void tex_bc7_decode(uint8_t *rgba, const uint8_t bytes[TEX_BC7_BYTES]);

#endif
