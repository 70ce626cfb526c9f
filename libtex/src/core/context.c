#include "core/cpu.h"

const char *tex_version(void) {
    return TEX_VERSION;
}

const tex_feature *tex_features(void) {
    static const tex_feature features[] = {{"OpenEXR", TEX_HAS_OPENEXR},
                                           {"WebP", TEX_HAS_WEBP},
                                           {"HEIC and AVIF", TEX_HAS_HEIF},
                                           {"Zstandard", TEX_HAS_ZSTD},
                                           {"ASTC", TEX_HAS_ASTC},
                                           {"Embree", TEX_HAS_EMBREE},
                                           {NULL, false}};
    return features;
}

const char *tex_kernels_name(void) {
    static const char *const names[] = {
        [TEX_CPU_PLAIN] = "plain C", [TEX_CPU_AVX2] = "AVX2", [TEX_CPU_NEON] = "NEON"};
    return names[tex_cpu_for(NULL)];
}

tex_context tex_context_defaults(void) {
    return (tex_context){0};
}

tex_cpu tex_cpu_for(const tex_context *context) {
    if (context && context->plain_kernels)
        return TEX_CPU_PLAIN;
#if TEX_HAS_AVX2
    return __builtin_cpu_supports("avx2") ? TEX_CPU_AVX2 : TEX_CPU_PLAIN;
#else
    return TEX_HAS_NEON ? TEX_CPU_NEON : TEX_CPU_PLAIN;
#endif
}
