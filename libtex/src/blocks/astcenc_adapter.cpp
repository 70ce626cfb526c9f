#if TEX_HAS_ASTC
#include "blocks/astcenc_adapter.h"

#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

#include <new>

namespace {

const astcenc_swizzle as_given = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

const char *words_for(astcenc_error status) {
    if (status == ASTCENC_ERR_OUT_OF_MEM)
        return "out of memory";
    return status == ASTCENC_SUCCESS ? nullptr : astcenc_get_error_string(status);
}

// From 5.4 on there is one more argument, a context to share tables with.
template <typename... Parent>
astcenc_error allocate_with(astcenc_error (*allocate)(const astcenc_config *, unsigned,
                                                      astcenc_context **, Parent...),
                            const astcenc_config &config, astcenc_context **context) {
    return allocate(&config, 1, context, Parent{}...);
}

} // namespace

const char *tex_astcenc_create(void **codec, tex_astcenc_settings settings) try {
    const unsigned flags =
        (settings.normals ? ASTCENC_FLG_MAP_NORMAL : 0) |
        (settings.decodes_only ? ASTCENC_FLG_DECOMPRESS_ONLY : ASTCENC_FLG_SELF_DECOMPRESS_ONLY);
    astcenc_config config;
    astcenc_context *context = nullptr;
    astcenc_error status = astcenc_config_init(
        settings.srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, settings.block_width,
        settings.block_height, 1, settings.effort, flags, &config);
    if (status == ASTCENC_SUCCESS)
        status = allocate_with(astcenc_context_alloc, config, &context);
    *codec = status == ASTCENC_SUCCESS ? context : nullptr;
    return words_for(status);
} catch (const std::bad_alloc &) {
    return words_for(ASTCENC_ERR_OUT_OF_MEM);
}

void tex_astcenc_free(void *codec) {
    astcenc_context_free(static_cast<astcenc_context *>(codec));
}

const char *tex_astcenc_encode(void *codec, uint8_t *blocks, size_t size, void *rgba,
                               uint32_t width, uint32_t height) {
    astcenc_image image = {width, height, 1, ASTCENC_TYPE_U8, &rgba};
    return words_for(astcenc_compress_image(static_cast<astcenc_context *>(codec), &image,
                                            &as_given, blocks, size, 0));
}

const char *tex_astcenc_decode(void *codec, void *rgba, uint32_t width, uint32_t height,
                               const uint8_t *blocks, size_t size) {
    astcenc_image image = {width, height, 1, ASTCENC_TYPE_U8, &rgba};
    return words_for(astcenc_decompress_image(static_cast<astcenc_context *>(codec), blocks, size,
                                              &image, &as_given, 0));
}
#endif
