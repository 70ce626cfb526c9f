/* The toon and lit models: a ramp, and a Blinn-Phong highlight. */
#ifndef TEX_RENDER_KERNEL_CLASSIC_H
#define TEX_RENDER_KERNEL_CLASSIC_H

#include "render/kernel/sums.h"

/* The terms of the lighting equations, for a span. */
typedef struct terms {
    vfloat facing[MOST_GROUPS];    /* dot(n, L) */
    vfloat highlight[MOST_GROUPS]; /* dot(n, H) ^ gloss, through any edge */
    samples band;
} terms;

LANE_PASS void find_angles(const tex_light_setup *light, float pixel, uint32_t planes,
                           const tex_surfaces *surfaces, terms *restrict found) {
    const vector to_light = vector_of(light->direction);
    const size_t groups = groups_of(surfaces->span.runs);
    vector rays[MOST_GROUPS];
    vfloat squared[MOST_GROUPS]; /* the length of the ray, and then of L + V */
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 0);
        rays[g] = ray_of(&surfaces->span, pixel, g);
        squared[g] = 1.0F + off_centre_squared(rays[g]);
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 1);
        const vector normal = load_vector(surfaces, TEX_PLANE_NORMAL, g);
        /* L + V, times the ray's length. */
        const vector reach = scale(to_light, lanes_sqrt(squared[g]));
        const vector halfway = {reach.x - rays[g].x, reach.y - rays[g].y, reach.z + 1.0F};
        found->facing[g] = dot(normal, to_light);
        found->highlight[g] = dot(normal, halfway);
        squared[g] = lanes_max(dot(halfway, halfway), splat(1e-30F));
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 2);
        found->highlight[g] /= lanes_sqrt(squared[g]);
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, planes, g, 3);
        found->highlight[g] = if_below(splat(0), found->highlight[g],
                                       log_base2(lanes_abs(found->highlight[g])), splat(-1e30F));
    }
    for (size_t g = 0; g < groups; g++)
        found->highlight[g] = exp_base2(found->highlight[g] * light->shading.gloss);
    const float softness = TEX_MAX(light->shading.highlight_edge.softness, TEX_LEAST_SOFTNESS);
    for (size_t g = 0; g < groups && light->shading.highlight_edge.on; g++) {
        const vfloat t = clamped(
            (found->highlight[g] - light->shading.highlight_edge.threshold) * (1 / softness) + 0.5F,
            0, 1);
        found->highlight[g] = t * t * (3.0F - 2.0F * t);
    }
}

LANE_INLINE vfloat ramp_input(const tex_light_setup *light, vfloat facing) {
    return clamped(
        light->shading.ramp_input == TEX_RAMP_INPUT_LAMBERT ? facing : 0.5F * facing + 0.5F, 0, 1);
}

/* The middle of the row that a ramp map chooses. */
LANE_INLINE vfloat chosen_row(uint32_t count, vfloat value) {
    const float rows = (float)count;
    const vfloat row = clamped(lanes_floor((value + TEX_RAMP_MAP_SLACK) * rows), 0, rows - 1);
    return 1.0F - (row + 0.5F) / rows;
}

LANE_PASS void find_bands(const tex_light_setup *light, const tex_surfaces *surfaces,
                          terms *restrict found) {
    const size_t groups = groups_of(surfaces->span.runs);
    if (light->ramp.texture) {
        coordinates at;
        at.groups = groups;
        for (size_t g = 0; g < groups; g++) {
            at.u[g] = ramp_input(light, found->facing[g]);
            at.v[g] = light->ramp_has_row ? splat(light->ramp_v) : at.u[g];
        }
        for (size_t g = 0; g < groups && light->has_ramp_map; g++)
            at.v[g] = chosen_row(light->ramp_rows, load(surfaces->planes[TEX_PLANE_RAMP_MAP], g));
        sample_texture(&light->ramp, &at, &found->band);
        return;
    }
    for (size_t g = 0; g < groups; g++) {
        const vfloat grey =
            light->shading.model == TEX_MODEL_TOON ? ramp_input(light, found->facing[g]) : splat(1);
        for (size_t c = 0; c < 3; c++)
            found->band.channel[c][g] = grey;
    }
}

/* Constants where they can be, so that the usual cases get loops of their own. */
typedef struct classic_case {
    tex_view view;
    tex_model model;
    bool character; /* the span has occlusion and emission */
} classic_case;

LANE_INLINE vfloat channel_in_view(classic_case now, const tex_light_setup *light,
                                   const tex_surfaces *surfaces, const terms *found, size_t c,
                                   size_t g) {
    const vfloat color = load(surfaces->planes[TEX_PLANE_COLOR + c], g);
    const vfloat mask = load(surfaces->planes[TEX_PLANE_MASK], g);
    const vfloat band = found->band.channel[c][g];
    const vfloat shine = (float)light->shading.specular_color.components[c] * light->color[c] *
                         (found->highlight[g] * mask);
    switch (now.view) {
    case TEX_VIEW_SHADED:
        break;
    case TEX_VIEW_NORMAL:
        return 0.5F * load(surfaces->planes[TEX_PLANE_NORMAL + c], g) + 0.5F;
    case TEX_VIEW_MASK:
        return mask;
    case TEX_VIEW_RAMP:
        return band;
    case TEX_VIEW_SPECULAR:
        return shine;
    default:
        return color;
    }
    vfloat around = splat((float)light->shading.ambient.components[c]);
    if (now.character)
        around *= load(surfaces->planes[TEX_PLANE_OCCLUSION], g);
    vfloat lit;
    if (now.model == TEX_MODEL_TOON)
        lit = (light->shading.ambient_mix == TEX_AMBIENT_MULTIPLY ? around * color : around) +
              light->color[c] * color * band + shine;
    else
        lit = color * band * (around + light->color[c] * lanes_max(found->facing[g], splat(0))) +
              shine;
    return now.character ? lit + load(surfaces->planes[TEX_PLANE_GLOW + c], g) : lit;
}

LANE_INLINE void add_view(classic_case now, const tex_light_setup *light,
                          const tex_surfaces *surfaces, const terms *found, bool first,
                          tex_sums *restrict sums) {
    const size_t groups = groups_of(surfaces->span.runs);
    for (size_t g = 0; g < groups; g++) {
        vfloat color[3];
        for (size_t c = 0; c < 3; c++)
            color[c] = channel_in_view(now, light, surfaces, found, c, g);
        add_samples(&surfaces->span, g, color, first, sums);
    }
}

LANE_PASS void light_classic(const tex_frame_material *material, float pixel,
                             const tex_surfaces *surfaces, bool first, tex_sums *restrict sums) {
    const tex_light_setup *light = &material->light;
    const classic_case now = {light->view, light->shading.model,
                              material->surface.planes == TEX_CHARACTER_PLANES};
    terms found;
    find_angles(light, pixel, material->surface.planes, surfaces, &found);
    find_bands(light, surfaces, &found);
    if (now.view != TEX_VIEW_SHADED || now.character)
        add_view(now, light, surfaces, &found, first, sums);
    else if (now.model == TEX_MODEL_TOON)
        add_view((classic_case){TEX_VIEW_SHADED, TEX_MODEL_TOON, false}, light, surfaces, &found,
                 first, sums);
    else
        add_view((classic_case){TEX_VIEW_SHADED, TEX_MODEL_LIT, false}, light, surfaces, &found,
                 first, sums);
}

#endif
