/* ASTC as a codec, through Arm's libastcenc. */
#include "blocks/astcenc_adapter.h"
#include "blocks/codecs.h"

#if TEX_HAS_ASTC

/* astcenc's -fast, -medium and -thorough. */
static const float efforts[] = {
    [TEX_QUALITY_FAST] = 10, [TEX_QUALITY_GOOD] = 60, [TEX_QUALITY_BEST] = 98};

enum { BLOCKS_AT_ONCE = 32 };

static tex_status status_of(const char *failure, tex_error *error) {
    return failure ? TEX_FAIL(error, TEX_ERROR_MEMORY, "ASTC: %s", failure) : TEX_OK;
}

tex_status tex_open_astc(tex_block_coder *coder, tex_error *error) {
    const tex_astcenc_settings settings = {.block_width = coder->format->width,
                                           .block_height = coder->format->height,
                                           .effort = efforts[coder->quality],
                                           .srgb = coder->srgb,
                                           .normals = coder->normals,
                                           .decodes_only = coder->quality == TEX_QUALITY_AUTO};
    return status_of(tex_astcenc_create(&coder->state, settings), error);
}

tex_status tex_encode_astc(const tex_block_coder *coder, uint8_t *blocks,
                           const tex_block_rows *rows, tex_error *error) {
    const tex_texel_format *format = coder->format;
    const size_t count = tex_divide_up(rows->width, format->width);
    for (size_t first = 0; first < count; first += BLOCKS_AT_ONCE) {
        const size_t across = TEX_MIN(count - first, (size_t)BLOCKS_AT_ONCE);
        const size_t width = across * format->width;
        uint32_t texels[BLOCKS_AT_ONCE * TEX_MOST_BLOCK_SIDE * TEX_MOST_BLOCK_SIDE];
        for (size_t y = 0; y < format->height; y++)
            tex_block_texels(texels + y * width, rows, y, first * format->width, width);
        TEX_TRY(status_of(tex_astcenc_encode(coder->state, blocks + first * format->bytes,
                                             across * format->bytes, texels, (uint32_t)width,
                                             format->height),
                          error));
    }
    return TEX_OK;
}

tex_status tex_decode_astc(const tex_block_coder *coder, uint8_t *rgba, const uint8_t *blocks,
                           size_t count, tex_error *error) {
    const tex_texel_format *format = coder->format;
    return status_of(tex_astcenc_decode(coder->state, rgba, (uint32_t)count * format->width,
                                        format->height, blocks, count * format->bytes),
                     error);
}

#endif
