/* libastcenc for C, whose own header is C++ only. Pictures are 8-bit RGBA, and calls give NULL or
 * the library's words for what went wrong. */
#ifndef TEX_BLOCKS_ASTCENC_ADAPTER_H
#define TEX_BLOCKS_ASTCENC_ADAPTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tex_astcenc_settings {
    uint32_t block_width, block_height;
    float effort; /* 0..100, as astcenc's presets are numbered */
    bool srgb;
    bool normals;
    bool decodes_only;
} tex_astcenc_settings;

const char *tex_astcenc_create(void **codec, tex_astcenc_settings settings);
void tex_astcenc_free(void *codec);

const char *tex_astcenc_encode(void *codec, uint8_t *blocks, size_t size, void *rgba,
                               uint32_t width, uint32_t height);
const char *tex_astcenc_decode(void *codec, void *rgba, uint32_t width, uint32_t height,
                               const uint8_t *blocks, size_t size);

#ifdef __cplusplus
}
#endif

#endif
