/* A texture as a GPU takes it, which DDS and KTX2 wrap in different headers. */
#ifndef TEX_IO_GPU_TEXTURE_H
#define TEX_IO_GPU_TEXTURE_H

#include "blocks/codecs.h"
#include "pixel/mips.h"

enum { TEX_VULKAN_RGBA8_UINT = 41 };

typedef struct tex_gpu_texture {
    tex_texel_format format;
    bool srgb;
    bool legacy; /* from a header that has no way to say sRGB */
    bool bottom_up;
    bool premultiplied;
    tex_swizzle swizzle;
    uint32_t width;
    uint32_t height;
    uint32_t level_count;
    const uint8_t *levels[TEX_MOST_LEVELS]; /* set only when they come from a file */
} tex_gpu_texture;

/* These three set `format` and `swizzle`. The first sets `srgb` too, and refuses by name. */
tex_status tex_gpu_use_code(tex_gpu_texture *texture, tex_gpu_api api, uint32_t code,
                            tex_error *error);
void tex_gpu_use_masks(tex_gpu_texture *texture, uint32_t bytes, const uint64_t masks[4]);
/* `raw` has one channel or four, and counts only for TEX_CODEC_RAW. */
tex_status tex_gpu_use_codec(tex_gpu_texture *texture, tex_codec codec, tex_shape raw,
                             tex_error *error);

uint32_t tex_gpu_code(const tex_gpu_texture *texture, tex_gpu_api api);

tex_status tex_gpu_check_flat(bool is_cube, uint32_t depth, uint32_t layers, tex_error *error);
/* Checks the size and the level count of a header. */
tex_status tex_gpu_check(const tex_gpu_texture *texture, tex_error *error);

/* The picture that a level decodes to. */
tex_shape tex_gpu_shape(const tex_gpu_texture *texture, uint32_t level);
/* Of a row of texels, or of blocks. */
size_t tex_gpu_row_bytes(const tex_gpu_texture *texture, uint32_t level);
size_t tex_gpu_level_bytes(const tex_gpu_texture *texture, uint32_t level);

#define TEX_FAIL_TEXELS(error, kind, ...)                                                          \
    TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,                                                         \
             "the texels are " kind ", which cannot be read; export them as BC7, as BC1 to BC5, "  \
             "or uncompressed",                                                                    \
             __VA_ARGS__)

#endif
