/* Every kernel, for a file that has defined LANES. */
#ifndef TEX_RENDER_KERNEL_TABLE_H
#define TEX_RENDER_KERNEL_TABLE_H

#include "render/kernel/classic.h"
#include "render/kernel/faces.h"
#include "render/kernel/pbr.h"
#include "render/kernel/points.h"
#include "render/kernel/sphere.h"

LANE_PASS void light_span(const tex_frame *frame, const tex_surfaces *surfaces, bool first,
                          tex_sums *sums) {
    const tex_frame_material *material = &frame->materials[surfaces->span.material];
    if (material->surface.planes == TEX_PBR_PLANES)
        light_pbr(frame, material, surfaces, first, sums);
    else
        light_classic(frame, material, surfaces, first, sums);
}

#define RENDER_KERNELS                                                                             \
    {                                                                                              \
        .trace_sphere = trace_sphere, .trace_faces = trace_faces, .test_cutout = test_cutout,      \
        .read_outline_map = read_outline_map, .draw_small_faces = draw_small_faces,                \
        .find_above = find_above, .light = light_span, .resolve = resolve_runs, .gather = gather   \
    }

#endif
