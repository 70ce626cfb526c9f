/* BC1 to BC7 as codecs: rows of blocks, put together from the parts in this folder. */
#include "blocks/bc1.h"
#include "blocks/codecs.h"

#include <string.h>

enum { ALPHA = 3 };

static const tex_bc7_effort efforts[] = {
    [TEX_QUALITY_FAST] = {.tries = {0, 1, 0, 1, 4, 4, 1, 1},
                          .partitions = {16, 0},
                          .rounds = 1,
                          .hope = 1.3F},
    [TEX_QUALITY_GOOD] = {.tries = {2, 4, 1, 3, 4, 4, 1, 3},
                          .partitions = {64, 64},
                          .rounds = 1,
                          .polishes = 2,
                          .polish_rounds = 1,
                          .hope = 0.95F},
    [TEX_QUALITY_BEST] = {.tries = {4, 10, 3, 8, 4, 4, 1, 8},
                          .partitions = {64, 64},
                          .rounds = 2,
                          .polishes = TEX_BC7_MOST_POLISHES,
                          .polish_rounds = 2,
                          .hope = 0.7F},
};

static tex_channel_rows channel_of(const tex_block_rows *rows, size_t channel) {
    static const uint8_t opaque = UINT8_MAX;
    const size_t source = rows->sources[channel];
    const bool missing = source == TEX_OPAQUE_CHANNEL;
    tex_channel_rows result = {.step = missing ? 0 : rows->step, .width = rows->width};
    for (size_t y = 0; y < TEX_BLOCK_SIDE; y++)
        result.rows[y] = missing ? &opaque : rows->rows[y] + source;
    return result;
}

tex_status tex_encode_bc1(const tex_block_coder *coder, uint8_t *blocks, const tex_block_rows *rows,
                          tex_error *error) {
    (void)error;
    tex_bc1_encode(blocks, coder->format->bytes, rows);
    return TEX_OK;
}

tex_status tex_encode_bc3(const tex_block_coder *coder, uint8_t *blocks, const tex_block_rows *rows,
                          tex_error *error) {
    const tex_channel_rows alpha = channel_of(rows, ALPHA);
    coder->kernels->bc4(blocks, coder->format->bytes, &alpha);
    return tex_encode_bc1(coder, blocks + TEX_BC4_BYTES, rows, error);
}

tex_status tex_encode_bc4_or_5(const tex_block_coder *coder, uint8_t *blocks,
                               const tex_block_rows *rows, tex_error *error) {
    (void)error;
    for (size_t c = 0; c < coder->format->bytes / TEX_BC4_BYTES; c++) {
        const tex_channel_rows channel = channel_of(rows, c);
        coder->kernels->bc4(blocks + c * TEX_BC4_BYTES, coder->format->bytes, &channel);
    }
    return TEX_OK;
}

tex_status tex_encode_bc7(const tex_block_coder *coder, uint8_t *blocks, const tex_block_rows *rows,
                          tex_error *error) {
    (void)error;
    coder->kernels->bc7(blocks, rows, &efforts[coder->quality]);
    return TEX_OK;
}

static void decode_block(uint8_t *rgba, const uint8_t *block, const tex_texel_format *format) {
    switch (format->codec) {
    case TEX_CODEC_BC1:
        tex_bc1_decode(rgba, block, false);
        break;
    case TEX_CODEC_BC2:
        tex_bc1_decode(rgba, block + TEX_BC1_BYTES, true);
        for (size_t t = 0; t < TEX_BLOCK_TEXELS; t++)
            rgba[4 * t + ALPHA] = (uint8_t)((block[t / 2] >> 4 * (t % 2) & 15) * 17);
        break;
    case TEX_CODEC_BC3:
        tex_bc1_decode(rgba, block + TEX_BC4_BYTES, true);
        tex_bc4_decode(rgba + ALPHA, 4, block, false);
        break;
    case TEX_CODEC_BC7:
        tex_bc7_decode(rgba, block);
        break;
    default:
        for (size_t c = 0; c < format->bytes / TEX_BC4_BYTES; c++)
            tex_bc4_decode(rgba + c, 4, block + c * TEX_BC4_BYTES, format->is_signed);
    }
    for (size_t t = 0; t < TEX_BLOCK_TEXELS && format->swizzle.from[ALPHA] == '1'; t++)
        rgba[4 * t + ALPHA] = UINT8_MAX;
}

tex_status tex_decode_bc(const tex_block_coder *coder, uint8_t *rgba, const uint8_t *blocks,
                         size_t count, tex_error *error) {
    (void)error;
    enum { ROW_BYTES = 4 * TEX_BLOCK_SIDE };
    uint8_t texels[TEX_BLOCK_SIDE * ROW_BYTES];
    memset(texels, coder->format->is_signed ? 128 : 0, sizeof texels);
    for (size_t i = 0; i < count; i++) {
        decode_block(texels, blocks + i * coder->format->bytes, coder->format);
        for (size_t y = 0; y < TEX_BLOCK_SIDE; y++)
            memcpy(rgba + (y * count + i) * ROW_BYTES, texels + y * ROW_BYTES, ROW_BYTES);
    }
    return TEX_OK;
}
