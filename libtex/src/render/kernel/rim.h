/* The rim and the matcap, which follow the eye and not the light. */
#ifndef TEX_RENDER_KERNEL_RIM_H
#define TEX_RENDER_KERNEL_RIM_H

#include "render/kernel/sampler.h"

#define MATCAP_REACH 0.495F

LANE_INLINE vfloat hard_edge(vfloat value, tex_hard_edge edge) {
    const float softness = TEX_MAX(edge.softness, TEX_LEAST_SOFTNESS);
    const vfloat t = clamped((value - edge.threshold) * (1 / softness) + 0.5F, 0, 1);
    return t * t * (3.0F - 2.0F * t);
}

LANE_PASS void find_gleam(const tex_sampler *matcap, const vector *views,
                          const tex_surfaces *surfaces, samples *restrict gleam) {
    coordinates at;
    at.groups = groups_of(surfaces->span.runs);
    for (size_t g = 0; g < at.groups; g++) {
        const vector normal = load_vector(surfaces, TEX_PLANE_NORMAL, g);
        const vector right = normalized((vector){views[g].z, splat(0), -views[g].x});
        at.u[g] = clamped(0.5F + MATCAP_REACH * dot(right, normal), 0, 1);
        at.v[g] = clamped(0.5F + MATCAP_REACH * dot(cross(views[g], right), normal), 0, 1);
    }
    sample_texture(matcap, &at, gleam);
}

LANE_PASS void find_edge(const tex_rim_setup *rim, const vector *views,
                         const tex_surfaces *surfaces, vfloat *restrict edge) {
    const size_t groups = groups_of(surfaces->span.runs);
    for (size_t g = 0; g < groups; g++) {
        const vfloat facing = dot(load_vector(surfaces, TEX_PLANE_NORMAL, g), views[g]);
        edge[g] = log_base2(clamped(1.0F - facing + rim->lift, 1e-30F, 1));
    }
    for (size_t g = 0; g < groups; g++)
        edge[g] = exp_base2(edge[g] * rim->power);
    for (size_t g = 0; g < groups && rim->hard; g++)
        edge[g] = hard_edge(edge[g], (tex_hard_edge){true, rim->threshold, rim->softness});
}

/* Adds both to the glow, or puts a rim that the ramp is to multiply in its own planes. `shares` are
 * the rim map times the light that both follow. */
LANE_PASS void add_rim(const tex_surface_setup *setup, float pixel, float shares[][TEX_SPAN],
                       tex_surfaces *restrict surfaces) {
    const tex_rim_setup *rim = &setup->rim;
    const tex_sampler *matcap = &setup->maps[TEX_KIND_MATCAP];
    const size_t groups = groups_of(surfaces->span.runs);
    vector views[MOST_GROUPS];
    vfloat edge[MOST_GROUPS];
    samples gleam;
    for (size_t g = 0; g < groups; g++)
        views[g] = toward_eye(ray_of(&surfaces->span, pixel, g));
    find_edge(rim, views, surfaces, edge);
    if (matcap->texture)
        find_gleam(matcap, views, surfaces, &gleam);
    for (size_t c = 0; c < 3; c++) {
        float *glow = surfaces->planes[TEX_PLANE_GLOW + c];
        for (size_t g = 0; g < groups; g++) {
            const vfloat share = load(shares[c], g);
            const vfloat texel = matcap->texture ? gleam.channel[c][g] : splat(1);
            const vfloat rimmed = rim->color[c] * edge[g] * share;
            const vfloat sum = load(glow, g) + rim->matcap_color[c] * texel * share;
            store(glow, g, setup->rim_plane ? sum : sum + rimmed);
            if (setup->rim_plane)
                store(surfaces->planes[setup->rim_plane + c], g, rimmed);
        }
    }
}

#endif
