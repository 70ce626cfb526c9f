/* The same kernels, four samples at a time. */
#include "core/cpu.h"

#if TEX_HAS_NEON
#define LANES 4
#include "render/kernel/table.h"

const tex_render_kernels tex_neon_render_kernels = RENDER_KERNELS;
#endif
