/* How much of the light reaches each sample, from the shadow map. */
#ifndef TEX_RENDER_KERNEL_SHADOWS_H
#define TEX_RENDER_KERNEL_SHADOWS_H

#include "render/kernel/lanes.h"

enum { SHADOW_TAPS = 4 }; /* each way */

/* A cubic B-spline's, whose contours show no trace of the grid even under a hard ramp. */
LANE_INLINE void weigh_taps(vfloat share, vfloat weights[SHADOW_TAPS]) {
    const vfloat rest = 1.0F - share;
    weights[0] = rest * rest * rest * (1.0F / 6);
    weights[3] = share * share * share * (1.0F / 6);
    weights[1] = 2.0F / 3 - share * share + 3.0F * weights[3];
    weights[2] = 1.0F - weights[0] - weights[1] - weights[3];
}

/* Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps" (1987). */
LANE_PASS void find_shadows(const tex_shadow_map *map, const tex_surfaces *surfaces, size_t plane,
                            vfloat *restrict lit) {
    const float middle = (float)(map->side - 1) / 2;
    const float last = (float)(map->side - SHADOW_TAPS);
    for (size_t g = 0; g < groups_of(surfaces->span.runs); g++) {
        const vector point = load_vector(surfaces, plane, g);
        const vfloat x =
            clamped(middle - 1 + dot(point, vector_of(map->basis[0])) * (1 / map->texel), 0, last);
        const vfloat y =
            clamped(middle - 1 - dot(point, vector_of(map->basis[1])) * (1 / map->texel), 0, last);
        const vfloat depth =
            (dot(point, vector_of(map->basis[2])) + TEX_SHADOW_REACH) * TEX_SHADOW_STEPS + 2.0F;
        vfloat across[SHADOW_TAPS];
        vfloat down[SHADOW_TAPS];
        weigh_taps(x - to_float(to_int(x)), across);
        weigh_taps(y - to_float(to_int(y)), down);
        vint starts[SHADOW_TAPS];
        for (int32_t row = 0; row < SHADOW_TAPS; row++)
            starts[row] = (to_int(y) + row) * map->side + to_int(x);
        vfloat blocked = splat(0);
        for (size_t row = 0; row < SHADOW_TAPS; row++) {
            vfloat depths[TEX_FETCH_VALUES];
            fetch(map->depths, &starts[row], depths);
            vfloat in_row = splat(0);
            for (size_t i = 0; i < SHADOW_TAPS; i++)
                in_row += where(MASK(depth < depths[i]), across[i]);
            blocked += in_row * down[row];
        }
        lit[g] = lanes_max(1.0F - blocked, splat(0));
    }
}

#endif
