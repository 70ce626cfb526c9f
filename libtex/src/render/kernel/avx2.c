/* The same kernels, eight samples at a time. */
#include "core/cpu.h"

#if TEX_HAS_AVX2
#define LANES 8
#include "render/kernel/table.h"

const tex_render_kernels tex_avx2_render_kernels = RENDER_KERNELS;
#endif
