/* The kernels for any processor, and the choice among all. */
#define LANES 1
#include "render/kernel/table.h"

const tex_render_kernels tex_plain_render_kernels = RENDER_KERNELS;

const tex_render_kernels *tex_render_kernels_for(const tex_context *context) {
    return TEX_CHOOSE_KERNELS(context, &tex_plain_render_kernels, &tex_avx2_render_kernels,
                              &tex_neon_render_kernels);
}
