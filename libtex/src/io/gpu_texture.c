#include "io/gpu_texture.h"

#include "io/reader.h"

#define BYTE(n) (0xFFULL << 8 * (n))
#define WORD(n) (0xFFFFULL << 16 * (n))
#define RAW(dxgi, vulkan, size, order)                                                             \
    .codec = TEX_CODEC_RAW, .codes = {dxgi, vulkan}, .width = 1, .height = 1, .bytes = (size),     \
    .swizzle = {order}

/* Writing takes the first that fits. */
static const tex_texel_format raw_formats[] = {
    {RAW(61, 9, 1, "rrr1"), .srgb_codes = {0, 15}, .masks = {BYTE(0)}},
    {RAW(56, 70, 2, "rrr1"), .masks = {WORD(0)}},
    {RAW(28, 37, 4, "rgba"), .srgb_codes = {29, 43}, .masks = {BYTE(0), BYTE(1), BYTE(2), BYTE(3)}},
    {RAW(11, 91, 8, "rgba"), .masks = {WORD(0), WORD(1), WORD(2), WORD(3)}},
    {RAW(30, TEX_VULKAN_RGBA8_UINT, 4, "rgba"), .masks = {BYTE(0), BYTE(1), BYTE(2), BYTE(3)}},
    /* The rest are only read. */
    {RAW(49, 16, 2, "rg01"), .srgb_codes = {0, 22}, .masks = {BYTE(0), BYTE(1)}},
    {RAW(35, 77, 4, "rg01"), .masks = {WORD(0), WORD(1)}},
    {RAW(0, 23, 3, "rgb1"), .srgb_codes = {0, 29}, .masks = {BYTE(0), BYTE(1), BYTE(2)}},
    {RAW(0, 30, 3, "rgb1"), .srgb_codes = {0, 36}, .masks = {BYTE(2), BYTE(1), BYTE(0)}},
    {RAW(0, 84, 6, "rgb1"), .masks = {WORD(0), WORD(1), WORD(2)}},
    {RAW(87, 44, 4, "rgba"), .srgb_codes = {91, 50}, .masks = {BYTE(2), BYTE(1), BYTE(0), BYTE(3)}},
    {RAW(88, 0, 4, "rgb1"), .srgb_codes = {93, 0}, .masks = {BYTE(2), BYTE(1), BYTE(0)}},
    {RAW(85, 4, 2, "rgb1"), .masks = {0xF800, 0x07E0, 0x001F}},
    {RAW(24, 64, 4, "rgba"), .masks = {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}},
    {RAW(54, 76, 2, "rrr1"), .float_bytes = 2},
    {RAW(34, 83, 4, "rg01"), .float_bytes = 2},
    {RAW(0, 90, 6, "rgb1"), .float_bytes = 2},
    {RAW(10, 97, 8, "rgba"), .float_bytes = 2},
    {RAW(41, 100, 4, "rrr1"), .float_bytes = 4},
    {RAW(16, 103, 8, "rg01"), .float_bytes = 4},
    {RAW(6, 106, 12, "rgb1"), .float_bytes = 4},
    {RAW(2, 109, 16, "rgba"), .float_bytes = 4},
};

static const struct {
    const char *name;
    uint32_t ranges[2][2]; /* of codes, by tex_gpu_api */
} refused[] = {
    {"BC6H", {{94, 96}, {143, 144}}},
    {"ETC2", {{1, 0}, {147, 156}}},
    {"ASTC", {{133, 187}, {157, 184}}},
    {"Basis Universal", {{1, 0}, {0, 0}}},
    {"packed floating point", {{26, 26}, {122, 123}}},
    {"packed floating point", {{67, 67}, {1, 0}}},
};

static void use_format(tex_gpu_texture *texture, const tex_texel_format *format) {
    texture->format = *format;
    texture->swizzle = format->swizzle;
}

tex_status tex_gpu_use_code(tex_gpu_texture *texture, tex_gpu_api api, uint32_t code,
                            tex_error *error) {
    const size_t raw_count = TEX_COUNT_OF(raw_formats);
    /* From the end, since DXGI's one BC1 is the kind that may have alpha. */
    for (size_t i = raw_count + tex_block_format_count; code != 0 && i-- > 0;) {
        const tex_texel_format *format =
            i < raw_count ? &raw_formats[i] : &tex_block_formats[i - raw_count];
        if (code == format->codes[api] || code == format->srgb_codes[api]) {
            use_format(texture, format);
            texture->srgb = code == format->srgb_codes[api];
            return TEX_OK;
        }
    }
    for (size_t i = 0; i < TEX_COUNT_OF(refused); i++) {
        if (code >= refused[i].ranges[api][0] && code <= refused[i].ranges[api][1])
            return TEX_FAIL_TEXELS(error, "%s", refused[i].name);
    }
    return TEX_FAIL_TEXELS(error, "in %s format %u", api == TEX_DXGI ? "DXGI" : "Vulkan", code);
}

void tex_gpu_use_masks(tex_gpu_texture *texture, uint32_t bytes, const uint64_t masks[4]) {
    tex_texel_format format = {RAW(0, 0, bytes, "")};
    for (size_t c = 0; c < 4; c++) {
        format.masks[c] = masks[c];
        format.swizzle.from[c] = (masks[c] ? "rgba" : "0001")[c];
    }
    if (!masks[1] && !masks[2])
        format.swizzle.from[1] = format.swizzle.from[2] = format.swizzle.from[0];
    use_format(texture, &format);
}

tex_status tex_gpu_use_codec(tex_gpu_texture *texture, tex_codec codec, tex_shape raw,
                             tex_error *error) {
    const tex_texel_format *format = raw_formats;
    while (codec == TEX_CODEC_RAW && format->bytes != tex_pixel_bytes(raw))
        format++;
    if (codec != TEX_CODEC_RAW)
        format = tex_block_format_of(codec);
    if (!format)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "this build of texkit has no %s encoder; use bc7", tex_codec_name(codec));
    use_format(texture, format);
    return TEX_OK;
}

uint32_t tex_gpu_code(const tex_gpu_texture *texture, tex_gpu_api api) {
    const tex_texel_format *format = &texture->format;
    return texture->srgb && format->srgb_codes[api] ? format->srgb_codes[api] : format->codes[api];
}

tex_status tex_gpu_check_flat(bool is_cube, uint32_t depth, uint32_t layers, tex_error *error) {
    if (!is_cube && depth <= 1 && layers <= 1)
        return TEX_OK;
    return TEX_FAIL(
        error, TEX_ERROR_UNSUPPORTED,
        "this is a %s, and only plain 2D textures can be read; export one picture of it",
        is_cube     ? "cube map"
        : depth > 1 ? "volume texture"
                    : "texture array");
}

tex_status tex_gpu_check(const tex_gpu_texture *texture, tex_error *error) {
    TEX_TRY(tex_check_size(texture->width, texture->height, error));
    if (texture->level_count > tex_mip_count(tex_gpu_shape(texture, 0)))
        return TEX_FAIL_DAMAGED(error, "%ux%u cannot have %u mip levels", texture->width,
                                texture->height, texture->level_count);
    return TEX_OK;
}

tex_shape tex_gpu_shape(const tex_gpu_texture *texture, uint32_t level) {
    const char *from = texture->swizzle.from;
    const bool grey = from[0] == from[1] && from[1] == from[2];
    tex_shape shape = {texture->width, texture->height, (grey ? 1U : 3U) + (from[3] != '1'),
                       TEX_SAMPLE_U8};
    for (size_t c = 0; c < 4; c++) {
        if (__builtin_popcountll(texture->format.masks[c]) > 8)
            shape.sample = TEX_SAMPLE_U16;
    }
    if (texture->format.float_bytes)
        shape.sample = TEX_SAMPLE_F32;
    return tex_mip_shape(shape, level);
}

size_t tex_gpu_row_bytes(const tex_gpu_texture *texture, uint32_t level) {
    const tex_texel_format *format = &texture->format;
    return tex_divide_up(tex_gpu_shape(texture, level).width, format->width) * format->bytes;
}

size_t tex_gpu_level_bytes(const tex_gpu_texture *texture, uint32_t level) {
    return tex_divide_up(tex_gpu_shape(texture, level).height, texture->format.height) *
           tex_gpu_row_bytes(texture, level);
}
