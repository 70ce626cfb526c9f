#include "blocks/codecs.h"

#include "blocks/astcenc_adapter.h"
#include "core/cpu.h"

#define BC(name, dxgi, vulkan, size, order)                                                        \
    .codec = (name), .codes = {dxgi, vulkan}, .width = 4, .height = 4, .bytes = (size),            \
    .swizzle = {order}, .decode = tex_decode_bc

#define ASTC(name, vulkan, across, down)                                                           \
    {                                                                                              \
        .codec = (name), .codes = {0, vulkan}, .srgb_codes = {0, (vulkan) + 1}, .width = (across), \
        .height = (down), .bytes = 16, .swizzle = {"rgba"}, .normal_swizzle = {"ra01"},            \
        .data_format = {162, 1, {0}}, .encode = tex_encode_astc, .decode = tex_decode_astc,        \
        .open = tex_open_astc, .close = tex_astcenc_free                                           \
    }

const tex_texel_format tex_block_formats[] = {
    {BC(TEX_CODEC_BC1, 71, 131, 8, "rgb1"), .srgb_codes = {72, 132}, .data_format = {128, 1, {0}},
     .encode = tex_encode_bc1},
    {BC(TEX_CODEC_BC1, 71, 133, 8, "rgba"), .srgb_codes = {72, 134}},
    {BC(TEX_CODEC_BC2, 74, 135, 16, "rgba"), .srgb_codes = {75, 136}},
    {BC(TEX_CODEC_BC3, 77, 137, 16, "rgba"), .srgb_codes = {78, 138},
     .data_format = {130, 2, {15, 0}}, .encode = tex_encode_bc3},
    {BC(TEX_CODEC_BC4, 80, 139, 8, "rrr1"), .data_format = {131, 1, {0}},
     .encode = tex_encode_bc4_or_5},
    {BC(TEX_CODEC_BC4, 81, 140, 8, "rrr1"), .is_signed = true},
    {BC(TEX_CODEC_BC5, 83, 141, 16, "rg01"), .normal_swizzle = {"rg01"},
     .data_format = {132, 2, {0, 1}}, .encode = tex_encode_bc4_or_5},
    {BC(TEX_CODEC_BC5, 84, 142, 16, "rg01"), .normal_swizzle = {"rg01"}, .is_signed = true},
    {BC(TEX_CODEC_BC7, 98, 145, 16, "rgba"), .srgb_codes = {99, 146}, .data_format = {134, 1, {0}},
     .encode = tex_encode_bc7},
#if TEX_HAS_ASTC
    ASTC(TEX_CODEC_ASTC4, 157, 4, 4),
    ASTC(TEX_CODEC_ASTC, 159, 5, 4),
    ASTC(TEX_CODEC_ASTC, 161, 5, 5),
    ASTC(TEX_CODEC_ASTC, 163, 6, 5),
    ASTC(TEX_CODEC_ASTC6, 165, 6, 6),
    ASTC(TEX_CODEC_ASTC, 167, 8, 5),
    ASTC(TEX_CODEC_ASTC, 169, 8, 6),
    ASTC(TEX_CODEC_ASTC8, 171, 8, 8),
    ASTC(TEX_CODEC_ASTC, 173, 10, 5),
    ASTC(TEX_CODEC_ASTC, 175, 10, 6),
    ASTC(TEX_CODEC_ASTC, 177, 10, 8),
    ASTC(TEX_CODEC_ASTC, 179, 10, 10),
    ASTC(TEX_CODEC_ASTC, 181, 12, 10),
    ASTC(TEX_CODEC_ASTC, 183, 12, 12),
#endif
};
const size_t tex_block_format_count = TEX_COUNT_OF(tex_block_formats);

const char *const tex_codec_keywords[] = {"auto", "raw",   "bc1",   "bc3",   "bc4", "bc5",
                                          "bc7",  "astc4", "astc6", "astc8", NULL};

const char *tex_codec_name(tex_codec codec) {
    if ((size_t)codec < TEX_COUNT_OF(tex_codec_keywords) - 1)
        return tex_codec_keywords[codec];
    return codec == TEX_CODEC_BC2 ? "bc2" : codec == TEX_CODEC_ASTC ? "astc" : "unknown";
}

const tex_texel_format *tex_block_format_of(tex_codec codec) {
    for (size_t i = 0; i < tex_block_format_count; i++) {
        if (tex_block_formats[i].codec == codec && tex_block_formats[i].encode)
            return &tex_block_formats[i];
    }
    return NULL;
}

const tex_block_kernels *tex_block_kernels_for(const tex_context *context) {
    static const tex_block_kernels plain = {tex_bc4_encode_plain, tex_bc7_encode_plain};
#if TEX_HAS_AVX2
    static const tex_block_kernels avx2 = {tex_bc4_encode_avx2, tex_bc7_encode_avx2};
#elif TEX_HAS_NEON
    static const tex_block_kernels neon = {tex_bc4_encode_plain, tex_bc7_encode_neon};
#endif
    return TEX_CHOOSE_KERNELS(context, &plain, &avx2, &neon);
}

tex_status tex_block_coder_open(tex_block_coder *coder, tex_error *error) {
    return coder->format->open && !coder->state ? coder->format->open(coder, error) : TEX_OK;
}

void tex_block_coder_close(tex_block_coder *coder) {
    if (coder->state)
        coder->format->close(coder->state);
    coder->state = NULL;
}
