/* The light's own part in glTF 2.0's metallic-roughness model, and Khronos PBR Neutral. */
#ifndef TEX_RENDER_KERNEL_PBR_H
#define TEX_RENDER_KERNEL_PBR_H

#include "render/kernel/shadows.h"
#include "render/kernel/sums.h"
#include "render/kernel/surroundings.h"

/* The terms that the three channels share, each times dot(n, L). */
typedef struct lobes {
    vfloat specular[MOST_GROUPS]; /* pi * D * Vis */
    vfloat diffuse[MOST_GROUPS];  /* what passes the coat */
    vfloat fresnel[MOST_GROUPS];  /* (1 - dot(V, H)) ^ 5, alone */
} lobes;

/* A quotient whose division waits, so that D and V need one between them. */
typedef struct fraction {
    vfloat above, below;
} fraction;

/* Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007), times pi. */
LANE_INLINE fraction D_GGX(vfloat a2, fraction NoH2) {
    const vfloat spread = NoH2.below - NoH2.above + NoH2.above * a2;
    return (fraction){a2 * (NoH2.below * NoH2.below), spread * spread};
}

/* Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs" (2014). */
LANE_INLINE fraction V_SmithGGXCorrelated(vfloat a2, vfloat NoV, vfloat NoL) {
    return (fraction){splat(0.5F), NoL * lanes_sqrt(NoV * NoV * (1.0F - a2) + a2) +
                                       NoV * lanes_sqrt(NoL * NoL * (1.0F - a2) + a2)};
}

/* Schlick, "An Inexpensive BRDF Model for Physically-based Rendering" (1994), for an f0 of 0. */
LANE_INLINE vfloat F_Schlick(vfloat VoH) {
    const vfloat rest = 1.0F - VoH;
    return rest * rest * (rest * rest) * rest;
}

LANE_PASS void find_lobes(const tex_light_setup *light, float pixel, uint32_t planes,
                          const tex_surfaces *surfaces, lobes *restrict found) {
    const vector to_light = vector_of(light->direction);
    const size_t groups = groups_of(surfaces->span.runs);
    vfloat to_eye[MOST_GROUPS];
    vfloat between[MOST_GROUPS]; /* 1 + dot(L, V), which is half of L + V's length squared */
    vector views[MOST_GROUPS];
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 0);
        views[g] = toward_eye(ray_of(&surfaces->span, pixel, g));
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 1);
        to_eye[g] = dot(load_vector(surfaces, TEX_PLANE_NORMAL, g), views[g]);
        between[g] = lanes_max(1.0F + dot(to_light, views[g]), splat(1e-9F));
        found->fresnel[g] = F_Schlick(lanes_sqrt(0.5F * between[g]));
    }
    vfloat below[MOST_GROUPS];
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 2);
        const vfloat facing = dot(load_vector(surfaces, TEX_PLANE_NORMAL, g), to_light);
        const vfloat NoL = lanes_max(facing, splat(0));
        const vfloat roughness =
            clamped(load(surfaces->planes[TEX_PLANE_ROUGHNESS], g), TEX_LEAST_ROUGHNESS, 1);
        const vfloat a2 = roughness * roughness * (roughness * roughness);
        const vfloat sum = lanes_max(facing + to_eye[g], splat(0));
        const vfloat squared = between[g] + between[g];
        const fraction D = D_GGX(a2, (fraction){lanes_min(sum * sum, squared), squared});
        const fraction V = V_SmithGGXCorrelated(a2, lanes_max(to_eye[g], splat(1e-4F)), NoL);
        found->specular[g] = V.above * NoL * D.above;
        below[g] = D.below * V.below;
        found->diffuse[g] = NoL * (1 - TEX_DIELECTRIC_F0) * (1.0F - found->fresnel[g]);
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 3);
        found->specular[g] /= lanes_max(below[g], splat(1e-36F));
    }
}

LANE_INLINE void tonemap_neutral(vfloat color[3]) {
    const float start = 0.8F - TEX_DIELECTRIC_F0;
    const float room = 1 - start;
    const float desaturation = 0.15F;
    const vfloat least =
        lanes_min(lanes_min(lanes_min(color[0], color[1]), color[2]), splat(0.08F));
    const vfloat offset = least - 6.25F * least * least;
    const vfloat peak =
        lanes_max(lanes_max(lanes_max(color[0], color[1]), color[2]) - offset, splat(start));
    const vfloat new_peak = 1.0F - room * room / (peak + (room - start));
    const vfloat kept = new_peak / (peak * (desaturation * (peak - new_peak) + 1.0F));
    const vfloat white = new_peak - (peak + offset) * kept;
    for (size_t c = 0; c < 3; c++)
        color[c] = color[c] * kept + white;
}

LANE_PASS void light_pbr(const tex_frame *frame, const tex_frame_material *material,
                         const tex_surfaces *surfaces, bool first, tex_sums *restrict sums) {
    const tex_light_setup *light = &material->light;
    const size_t groups = groups_of(surfaces->span.runs);
    lobes found;
    const tex_surface_setup *setup = &material->surface;
    find_lobes(light, frame->camera.pixel, setup->all_planes, surfaces, &found);
    if (setup->shadow_plane) {
        vfloat shadow[MOST_GROUPS];
        find_shadows(&frame->shadow, surfaces, setup->shadow_plane, shadow);
        for (size_t g = 0; g < groups; g++) {
            found.specular[g] *= shadow[g];
            found.diffuse[g] *= shadow[g];
        }
    }
    vfloat lit[MOST_GROUPS][3];
    for (size_t g = 0; g < groups; g++) {
        const vfloat metallic = load(surfaces->planes[TEX_PLANE_METALLIC], g);
        const vfloat dielectric = 1.0F - metallic;
        const vfloat head_on = found.specular[g] * (1.0F - found.fresnel[g]);
        const vfloat colored =
            found.diffuse[g] * material->surface.diffuse_share * dielectric + head_on * metallic;
        const vfloat white =
            head_on * dielectric * TEX_DIELECTRIC_F0 + found.specular[g] * found.fresnel[g];
        for (size_t c = 0; c < 3; c++)
            lit[g][c] = light->color[c] *
                            (load(surfaces->planes[TEX_PLANE_COLOR + c], g) * colored + white) +
                        load(surfaces->planes[TEX_PLANE_GLOW + c], g);
    }
    for (size_t g = 0; g < groups; g++) {
        if (setup->is_hull)
            draw_outline(&light->shading, lit[g]);
        if (light->shading.tonemap == TEX_TONEMAP_NEUTRAL)
            tonemap_neutral(lit[g]);
        add_samples(surfaces, setup->weight_plane, g, lit[g], first, sums);
    }
}

#endif
