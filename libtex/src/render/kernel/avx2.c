/* The same kernels, eight rays at a time. tex_use_avx2 never picks them off x86. */
#include "core/cpu.h"
#include "render/frame.h"

#if TEX_HAS_AVX2
#define LANES 8
#include "render/kernel/lighting.h"

const tex_kernel tex_avx2_kernel = {trace_span, light_span, resolve_span};
#else
const tex_kernel tex_avx2_kernel = {0};
#endif
