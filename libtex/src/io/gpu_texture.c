#include "io/gpu_texture.h"

#include "io/reader.h"
#include "pixel/block.h"

#define BYTE(n) (0xFFULL << 8 * (n))
#define WORD(n) (0xFFFFULL << 16 * (n))

/* Writing takes the first that fits. */
static const tex_texel_format formats[] = {
    {{71, 131}, {72, 132}, TEX_CODEC_BC1, 8, {"rgb1"}, {0}, false},
    {{77, 137}, {78, 138}, TEX_CODEC_BC3, 16, {"rgba"}, {0}, false},
    {{80, 139}, {0}, TEX_CODEC_BC4, 8, {"rrr1"}, {0}, false},
    {{83, 141}, {0}, TEX_CODEC_BC5, 16, {"rg01"}, {0}, false},
    {{61, 9}, {0, 15}, TEX_CODEC_RAW, 1, {"rrr1"}, {BYTE(0)}, false},
    {{56, 70}, {0}, TEX_CODEC_RAW, 2, {"rrr1"}, {WORD(0)}, false},
    {{28, 37}, {29, 43}, TEX_CODEC_RAW, 4, {"rgba"}, {BYTE(0), BYTE(1), BYTE(2), BYTE(3)}, false},
    {{11, 91}, {0}, TEX_CODEC_RAW, 8, {"rgba"}, {WORD(0), WORD(1), WORD(2), WORD(3)}, false},
    /* The rest are only read. */
    {{71, 133}, {72, 134}, TEX_CODEC_BC1, 8, {"rgba"}, {0}, false},
    {{81, 140}, {0}, TEX_CODEC_BC4, 8, {"rrr1"}, {0}, true},
    {{84, 142}, {0}, TEX_CODEC_BC5, 16, {"rg01"}, {0}, true},
    {{49, 16}, {0, 22}, TEX_CODEC_RAW, 2, {"rg01"}, {BYTE(0), BYTE(1)}, false},
    {{35, 77}, {0}, TEX_CODEC_RAW, 4, {"rg01"}, {WORD(0), WORD(1)}, false},
    {{0, 23}, {0, 29}, TEX_CODEC_RAW, 3, {"rgb1"}, {BYTE(0), BYTE(1), BYTE(2)}, false},
    {{0, 30}, {0, 36}, TEX_CODEC_RAW, 3, {"rgb1"}, {BYTE(2), BYTE(1), BYTE(0)}, false},
    {{0, 84}, {0}, TEX_CODEC_RAW, 6, {"rgb1"}, {WORD(0), WORD(1), WORD(2)}, false},
    {{87, 44}, {91, 50}, TEX_CODEC_RAW, 4, {"rgba"}, {BYTE(2), BYTE(1), BYTE(0), BYTE(3)}, false},
    {{88, 0}, {93, 0}, TEX_CODEC_RAW, 4, {"rgb1"}, {BYTE(2), BYTE(1), BYTE(0)}, false},
    {{85, 4}, {0}, TEX_CODEC_RAW, 2, {"rgb1"}, {0xF800, 0x07E0, 0x001F}, false},
    {{24, 64}, {0}, TEX_CODEC_RAW, 4, {"rgba"}, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}, false},
};

static const struct {
    const char *name;
    uint32_t ranges[2][2]; /* of codes, by tex_gpu_api */
} refused[] = {
    {"BC2 (DXT3)", {{73, 75}, {135, 136}}},
    {"BC6H", {{94, 96}, {143, 144}}},
    {"BC7", {{97, 99}, {145, 146}}},
    {"ETC2", {{1, 0}, {147, 156}}},
    {"ASTC", {{133, 187}, {157, 184}}},
    {"Basis Universal", {{1, 0}, {0, 0}}},
    {"floating point", {{2, 2}, {109, 109}}},
    {"floating point", {{10, 10}, {97, 97}}},
    {"floating point", {{41, 41}, {100, 100}}},
    {"floating point", {{54, 54}, {76, 76}}},
};

static void use_format(tex_gpu_texture *texture, const tex_texel_format *format) {
    texture->format = *format;
    texture->swizzle = format->swizzle;
}

tex_status tex_gpu_use_code(tex_gpu_texture *texture, tex_gpu_api api, uint32_t code,
                            tex_error *error) {
    /* From the end, since DXGI's one BC1 is the kind that may have alpha. */
    for (size_t i = TEX_COUNT_OF(formats); code != 0 && i-- > 0;) {
        if (code == formats[i].codes[api] || code == formats[i].srgb_codes[api]) {
            use_format(texture, &formats[i]);
            texture->srgb = code == formats[i].srgb_codes[api];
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
    tex_texel_format format = {.codec = TEX_CODEC_RAW, .bytes = bytes};
    for (size_t c = 0; c < 4; c++) {
        format.masks[c] = masks[c];
        format.swizzle.from[c] = (masks[c] ? "rgba" : "0001")[c];
    }
    if (!masks[1] && !masks[2])
        format.swizzle.from[1] = format.swizzle.from[2] = format.swizzle.from[0];
    use_format(texture, &format);
}

void tex_gpu_use_codec(tex_gpu_texture *texture, tex_codec codec, tex_shape raw) {
    const size_t raw_bytes = raw.channels * tex_sample_bytes(raw.sample);
    const tex_texel_format *format = formats;
    while (format->codec != codec || (codec == TEX_CODEC_RAW && format->bytes != raw_bytes))
        format++;
    use_format(texture, format);
}

uint32_t tex_gpu_code(const tex_gpu_texture *texture, tex_gpu_api api) {
    const tex_texel_format *format = &texture->format;
    return texture->srgb && format->srgb_codes[api] ? format->srgb_codes[api] : format->codes[api];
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
    return tex_mip_shape(shape, level);
}

static size_t stored_count(const tex_gpu_texture *texture, uint32_t texels) {
    return texture->format.codec == TEX_CODEC_RAW ? texels : tex_block_count(texels);
}

size_t tex_gpu_row_bytes(const tex_gpu_texture *texture, uint32_t level) {
    return stored_count(texture, tex_gpu_shape(texture, level).width) * texture->format.bytes;
}

size_t tex_gpu_level_bytes(const tex_gpu_texture *texture, uint32_t level) {
    return stored_count(texture, tex_gpu_shape(texture, level).height) *
           tex_gpu_row_bytes(texture, level);
}
