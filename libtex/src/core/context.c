#include "core/cpu.h"

const char *tex_version(void) {
    return TEX_VERSION;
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

bool tex_use_avx2(const tex_context *context) {
    return tex_cpu_for(context) == TEX_CPU_AVX2;
}
