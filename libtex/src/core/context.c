#include "core/cpu.h"

const char *tex_version(void) {
    return TEX_VERSION;
}

tex_context tex_context_defaults(void) {
    return (tex_context){0};
}

bool tex_use_avx2(const tex_context *context) {
    const bool allowed = !context || !context->plain_kernels;
#if TEX_HAS_AVX2
    return allowed && __builtin_cpu_supports("avx2");
#else
    return allowed && TEX_HAS_AVX2;
#endif
}
