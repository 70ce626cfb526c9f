/* The light that pbr gets from all around, by the split sum of Karis, "Real Shading in Unreal
 * Engine 4" (2013), with the energy that single scattering loses put back as in Fdez-Aguera, "A
 * Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting" (2019). */
#ifndef TEX_RENDER_KERNEL_SURROUNDINGS_H
#define TEX_RENDER_KERNEL_SURROUNDINGS_H

#include "render/kernel/sampler.h"

/* The direction may have any length. */
LANE_INLINE void aim_octahedral(vector toward, size_t g, coordinates *at) {
    const vfloat shrink =
        0.5F / (lanes_abs(toward.x) + lanes_abs(toward.y) + lanes_abs(toward.z) + 1e-20F);
    const vfloat fold = lanes_max(-toward.z, splat(0));
    at->u[g] = clamped(0.5F + (toward.x + with_sign_of(fold, toward.x)) * shrink, 0, 1);
    at->v[g] = clamped(0.5F + (toward.y + with_sign_of(fold, toward.y)) * shrink, 0, 1);
}

/* The response table has 0 and 1 at the centres of its outermost texels. */
LANE_INLINE vfloat in_response_table(vfloat value) {
    return (0.5F + (TEX_RESPONSE_SIZE - 1.0F) * value) * (1.0F / TEX_RESPONSE_SIZE);
}

typedef struct surroundings {
    samples reflected, diffuse;
    samples response; /* the share of an even light that comes back: f0 * [0] + [1] */
} surroundings;

LANE_PASS void look_around(const tex_environment_maps *environment, float pixel,
                           const tex_surfaces *surfaces, surroundings *restrict found) {
    coordinates at;
    coordinates in_table;
    lookup texels;
    at.groups = in_table.groups = groups_of(surfaces->span.runs);
    for (size_t g = 0; g < at.groups; g++) {
        const vector normal = load_vector(surfaces, TEX_PLANE_NORMAL, g);
        const vector view = toward_eye(ray_of(&surfaces->span, pixel, g));
        const vfloat facing = dot(normal, view);
        const vfloat roughness = clamped(load(surfaces->planes[TEX_PLANE_ROUGHNESS], g), 0, 1);
        /* A rough lobe leans toward the normal: Lagarde and de Rousiers, "Moving Frostbite to
         * Physically Based Rendering" (2014). */
        const vfloat alpha = roughness * roughness;
        const vfloat mirrored = (1.0F - alpha) * (lanes_sqrt(1.0F - alpha) + alpha);
        aim_octahedral(
            add(scale(normal, 1.0F + mirrored * (2.0F * facing - 1.0F)), scale(view, -mirrored)), g,
            &at);
        texels.level[g] = roughness * (TEX_ROUGHNESS_LEVELS - 1.0F);
        in_table.u[g] = in_response_table(clamped(facing, 0, 1));
        in_table.v[g] = in_response_table(roughness);
    }
    look_up_between(&environment->reflected, &at, &texels);
    filter_texture(&environment->reflected, &texels, &found->reflected);
    look_up_top(&environment->response, &in_table, false, &texels);
    filter_texture(&environment->response, &texels, &found->response);
    for (size_t g = 0; g < at.groups; g++)
        aim_octahedral(load_vector(surfaces, TEX_PLANE_NORMAL, g), g, &at);
    look_up_top(&environment->diffuse, &at, false, &texels);
    filter_texture(&environment->diffuse, &texels, &found->diffuse);
}

/* What comes back after more than one bounce among the microfacets. */
LANE_INLINE vfloat scattered_again(vfloat f0, vfloat once, vfloat lost) {
    const vfloat kept = lost * (f0 * (20.0F / 21) + 1.0F / 21);
    return once * kept / (1.0F - kept);
}

/* The metal and the dielectric are mixed last, so that white loses nothing at any metalness. */
LANE_PASS void add_environment(const tex_surface_setup *setup, float pixel, const float *occlusion,
                               tex_surfaces *restrict surfaces) {
    surroundings found;
    look_around(setup->environment, pixel, surfaces, &found);
    for (size_t g = 0; g < groups_of(surfaces->span.runs); g++) {
        const vfloat metallic = load(surfaces->planes[TEX_PLANE_METALLIC], g);
        const vfloat slope = found.response.channel[0][g];
        const vfloat grazing = found.response.channel[1][g];
        const vfloat lost = 1.0F - slope - grazing;
        const vfloat coat_once = TEX_DIELECTRIC_F0 * slope + grazing;
        const vfloat coat_again = scattered_again(splat(TEX_DIELECTRIC_F0), coat_once, lost);
        const vfloat beneath = (1.0F - coat_once - coat_again) * setup->diffuse_share;
        const vfloat reflected = load(occlusion, g) * setup->environment->reflected_peak;
        const vfloat diffuse = load(occlusion, g) * setup->environment->diffuse_peak;
        for (size_t c = 0; c < 3; c++) {
            const vfloat color = load(surfaces->planes[TEX_PLANE_COLOR + c], g);
            const vfloat metal_once = color * slope + grazing;
            const vfloat spread = mix(coat_again + color * beneath,
                                      scattered_again(color, metal_once, lost), metallic);
            float *glow = surfaces->planes[TEX_PLANE_GLOW + c];
            store(glow, g,
                  load(glow, g) +
                      mix(coat_once, metal_once, metallic) * found.reflected.channel[c][g] *
                          reflected +
                      spread * found.diffuse.channel[c][g] * diffuse);
        }
    }
}

LANE_INLINE void add_surroundings(const tex_surface_setup *setup, float pixel,
                                  const float *occlusion, tex_surfaces *restrict surfaces) {
    if (setup->environment) {
        add_environment(setup, pixel, occlusion, surfaces);
        return;
    }
    for (size_t g = 0; g < groups_of(surfaces->span.runs); g++) {
        const vfloat share = load(occlusion, g) * setup->diffuse_share *
                             (1.0F - load(surfaces->planes[TEX_PLANE_METALLIC], g));
        for (size_t c = 0; c < 3; c++) {
            const vfloat color = load(surfaces->planes[TEX_PLANE_COLOR + c], g);
            float *glow = surfaces->planes[TEX_PLANE_GLOW + c];
            store(glow, g, load(glow, g) + setup->ambient[c] * share * color);
        }
    }
}

/* The weight is the BRDF times the cosine, less its constant factors, with the visibility term
 * straightened as in Hammon, "PBR Diffuse Lighting for GGX+Smith Microsurfaces" (2017). */
LANE_PASS void gather(const tex_emitter *emitters, size_t count, float alpha,
                      tex_gathering *gathering) {
    const float peak = alpha > 0 ? 0.5F * (alpha * alpha - 1) : 0;
    const float base = alpha > 0 ? alpha : 1;
    const float slope = alpha > 0 ? 2 - alpha : 0;
    for (size_t g = 0; g < MOST_GROUPS; g++) {
        const vector toward = {load(gathering->direction[0], g), load(gathering->direction[1], g),
                               load(gathering->direction[2], g)};
        vfloat total = splat(0);
        vector flux = {total, total, total};
        for (const tex_emitter *emitter = emitters; emitter < emitters + count; emitter++) {
            const vfloat cosine = lanes_max(dot(toward, vector_of(emitter->direction)), splat(0));
            const vfloat spread = cosine * peak + (peak + 1);
            const vfloat weight = cosine / (spread * spread * (cosine * slope + base));
            total += weight * emitter->solid_angle;
            flux = add(flux, scale(vector_of(emitter->flux), weight));
        }
        store(gathering->radiance[0], g, flux.x / total);
        store(gathering->radiance[1], g, flux.y / total);
        store(gathering->radiance[2], g, flux.z / total);
    }
}

#endif
