/* A block is two 5:6:5 end points and a 2-bit index a texel. If the first end point is the greater,
 * the palette has the two thirds between them. Otherwise it has their middle, and transparent
 * black. This file is also the adapter for stb_dxt, which encodes. */
#include "blocks/bc1.h"

#include <string.h>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

void tex_bc1_encode(uint8_t *blocks, size_t block_step, const tex_block_rows *rows) {
    tex_block_rows opaque = *rows;
    opaque.sources[3] = TEX_OPAQUE_CHANNEL;
    for (size_t left = 0; left < rows->width; left += TEX_BLOCK_SIDE, blocks += block_step) {
        uint32_t texels[TEX_BLOCK_TEXELS];
        for (size_t y = 0; y < TEX_BLOCK_SIDE; y++)
            tex_block_texels(texels + y * TEX_BLOCK_SIDE, &opaque, y, left, TEX_BLOCK_SIDE);
        stb_compress_dxt_block(blocks, (const uint8_t *)texels, 0, STB_DXT_HIGHQUAL);
    }
}

static unsigned end_point(const uint8_t *block, size_t which) {
    return block[2 * which] | (unsigned)block[2 * which + 1] << 8;
}

static unsigned index_at(const uint8_t *block, size_t texel) {
    return (unsigned)block[4 + texel / 4] >> 2 * (texel % 4) & 3;
}

static void expand(uint8_t rgba[4], unsigned color) {
    const unsigned red = color >> 11;
    const unsigned green = color >> 5 & 63;
    const unsigned blue = color & 31;
    rgba[0] = (uint8_t)(red << 3 | red >> 2);
    rgba[1] = (uint8_t)(green << 2 | green >> 4);
    rgba[2] = (uint8_t)(blue << 3 | blue >> 2);
    rgba[3] = UINT8_MAX;
}

void tex_bc1_decode(uint8_t *rgba, const uint8_t *block, bool inside_bc3) {
    uint8_t palette[4][4];
    expand(palette[0], end_point(block, 0));
    expand(palette[1], end_point(block, 1));
    const bool thirds = inside_bc3 || end_point(block, 0) > end_point(block, 1);
    for (size_t c = 0; c < 4; c++) {
        const unsigned first = palette[0][c];
        const unsigned second = palette[1][c];
        palette[2][c] = (uint8_t)(thirds ? (2 * first + second + 1) / 3 : (first + second + 1) / 2);
        palette[3][c] = (uint8_t)(thirds ? (first + 2 * second + 1) / 3 : 0);
    }
    for (size_t t = 0; t < TEX_BLOCK_TEXELS; t++)
        memcpy(rgba + 4 * t, palette[index_at(block, t)], 4);
}

bool tex_bc1_has_transparency(const uint8_t *blocks, size_t size) {
    for (const uint8_t *block = blocks; block < blocks + size; block += TEX_BC1_BYTES) {
        if (end_point(block, 0) > end_point(block, 1))
            continue;
        for (size_t t = 0; t < TEX_BLOCK_TEXELS; t++) {
            if (index_at(block, t) == 3)
                return true;
        }
    }
    return false;
}
