/* The light's own part in glTF 2.0's metallic-roughness model, and Khronos PBR Neutral. */
#ifndef TEX_RENDER_KERNEL_PBR_H
#define TEX_RENDER_KERNEL_PBR_H

#include "render/kernel/sums.h"
#include "render/kernel/surroundings.h"

/* The terms that the three channels share, each times dot(n, L). */
typedef struct lobes {
    lanes specular[MOST_GROUPS]; /* pi * D * Vis */
    lanes diffuse[MOST_GROUPS];  /* what passes the coat */
    lanes fresnel[MOST_GROUPS];  /* (1 - dot(V, H)) ^ 5, alone */
} lobes;

LANE_PASS void find_lobes(const tex_light_setup *light, float pixel, const tex_surfaces *surfaces,
                          lobes *restrict found) {
    const vector to_light = vector_of(light->direction);
    const size_t groups = groups_of(surfaces->span.runs);
    lanes to_eye[MOST_GROUPS];
    lanes between[MOST_GROUPS]; /* 1 + dot(L, V), which is half of L + V's length squared */
    vector views[MOST_GROUPS];
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, TEX_PBR_PLANES, g, 0);
        views[g] = toward_eye(ray_of(&surfaces->span, pixel, g));
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, TEX_PBR_PLANES, g, 1);
        to_eye[g] = dot(load_vector(surfaces, TEX_PLANE_NORMAL, g), views[g]);
        between[g] = lanes_max(1.0F + dot(to_light, views[g]), splat(1e-9F));
        const lanes rest = 1.0F - lanes_sqrt(0.5F * between[g]);
        found->fresnel[g] = rest * rest * (rest * rest) * rest;
    }
    lanes below[MOST_GROUPS];
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, TEX_PBR_PLANES, g, 2);
        const lanes facing = dot(load_vector(surfaces, TEX_PLANE_NORMAL, g), to_light);
        const lanes nl = lanes_max(facing, splat(0));
        const lanes nv = lanes_max(to_eye[g], splat(1e-4F));
        const lanes roughness =
            clamped(load(surfaces->planes[TEX_PLANE_ROUGHNESS], g), TEX_LEAST_ROUGHNESS, 1);
        const lanes a2 = roughness * roughness * (roughness * roughness);
        /* dot(n, H) ^ 2 is `along` over `whole`, whose division can wait for the last. */
        const lanes whole = between[g] + between[g];
        const lanes sum = lanes_max(facing + to_eye[g], splat(0));
        const lanes along = lanes_min(sum * sum, whole);
        const lanes spread = whole - along + along * a2;
        const lanes hidden = nl * lanes_sqrt(nv * nv * (1.0F - a2) + a2) +
                             nv * lanes_sqrt(nl * nl * (1.0F - a2) + a2);
        found->specular[g] = 0.5F * nl * a2 * (whole * whole);
        below[g] = spread * spread * hidden;
        found->diffuse[g] = nl * (1 - TEX_DIELECTRIC_F0) * (1.0F - found->fresnel[g]);
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, TEX_PBR_PLANES, g, 3);
        found->specular[g] /= lanes_max(below[g], splat(1e-36F));
    }
}

LANE_INLINE void tonemap_neutral(lanes color[3]) {
    const float start = 0.8F - TEX_DIELECTRIC_F0;
    const float room = 1 - start;
    const float desaturation = 0.15F;
    const lanes least = lanes_min(lanes_min(lanes_min(color[0], color[1]), color[2]), splat(0.08F));
    const lanes offset = least - 6.25F * least * least;
    const lanes peak =
        lanes_max(lanes_max(lanes_max(color[0], color[1]), color[2]) - offset, splat(start));
    const lanes new_peak = 1.0F - room * room / (peak + (room - start));
    const lanes kept = new_peak / (peak * (desaturation * (peak - new_peak) + 1.0F));
    const lanes white = new_peak - (peak + offset) * kept;
    for (size_t c = 0; c < 3; c++)
        color[c] = color[c] * kept + white;
}

LANE_PASS void light_pbr(const tex_frame_material *material, float pixel,
                         const tex_surfaces *surfaces, bool first, tex_sums *restrict sums) {
    const tex_light_setup *light = &material->light;
    const size_t groups = groups_of(surfaces->span.runs);
    lobes found;
    find_lobes(light, pixel, surfaces, &found);
    lanes lit[MOST_GROUPS][3];
    for (size_t g = 0; g < groups; g++) {
        const lanes metallic = load(surfaces->planes[TEX_PLANE_METALLIC], g);
        const lanes dielectric = 1.0F - metallic;
        const lanes head_on = found.specular[g] * (1.0F - found.fresnel[g]);
        const lanes colored =
            found.diffuse[g] * material->surface.diffuse_share * dielectric + head_on * metallic;
        const lanes white =
            head_on * dielectric * TEX_DIELECTRIC_F0 + found.specular[g] * found.fresnel[g];
        for (size_t c = 0; c < 3; c++)
            lit[g][c] = light->color[c] *
                            (load(surfaces->planes[TEX_PLANE_COLOR + c], g) * colored + white) +
                        load(surfaces->planes[TEX_PLANE_GLOW + c], g);
    }
    for (size_t g = 0; g < groups; g++) {
        if (light->shading.tonemap == TEX_TONEMAP_NEUTRAL)
            tonemap_neutral(lit[g]);
        add_samples(&surfaces->span, g, lit[g], first, sums);
    }
}

#endif
