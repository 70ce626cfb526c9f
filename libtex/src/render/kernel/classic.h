/* The toon, lit and unlit models. engine/shaders/lighting.glsl has the same terms. */
#ifndef TEX_RENDER_KERNEL_CLASSIC_H
#define TEX_RENDER_KERNEL_CLASSIC_H

#include "render/kernel/rim.h"
#include "render/kernel/shadows.h"
#include "render/kernel/sums.h"

/* The terms of the lighting equations, for a span. */
typedef struct terms {
    vfloat facing[MOST_GROUPS];    /* dot(n, L) */
    vfloat highlight[MOST_GROUPS]; /* dot(n, H) ^ gloss, through any edge */
    vfloat turned[MOST_GROUPS];    /* what the ramp is read by, after any shadow and shift */
    samples band;
} terms;

LANE_PASS void find_angles(const tex_light_setup *light, float pixel, uint32_t planes,
                           const tex_surfaces *surfaces, terms *restrict found) {
    const vector to_light = vector_of(light->direction);
    const size_t groups = groups_of(surfaces->span.runs);
    vector rays[MOST_GROUPS];
    vfloat squared[MOST_GROUPS]; /* the length of the ray, and then of L + V */
    if (!light->shines) {
        for (size_t g = 0; g < groups; g++) {
            for (size_t pass = 0; pass < 4; pass++)
                prefetch_next(surfaces, planes, g, pass);
            found->facing[g] = dot(load_vector(surfaces, TEX_PLANE_NORMAL, g), to_light);
            found->highlight[g] = splat(0);
        }
        return;
    }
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
    for (size_t g = 0; g < groups && light->shading.highlight_edge.on; g++)
        found->highlight[g] = hard_edge(found->highlight[g], light->shading.highlight_edge);
}

/* A shadow turns the light round, so that it shows the ramp's dark side and leaves that side as it
 * is. */
LANE_PASS void turn_from_light(const tex_frame *frame, const tex_surface_setup *setup,
                               const tex_surfaces *surfaces, terms *restrict found) {
    const size_t groups = groups_of(surfaces->span.runs);
    vfloat shadow[MOST_GROUPS];
    if (setup->shadow_plane)
        find_shadows(&frame->shadow, surfaces, setup->shadow_plane, shadow);
    for (size_t g = 0; g < groups; g++) {
        found->turned[g] = found->facing[g];
        if (setup->shadow_plane) {
            found->turned[g] = mix(-lanes_abs(found->facing[g]), found->facing[g], shadow[g]);
            found->facing[g] *= shadow[g];
            found->highlight[g] *= shadow[g];
        }
        if (setup->shift_plane)
            found->turned[g] += load(surfaces->planes[setup->shift_plane], g);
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
                          const vfloat *turned, terms *found) {
    const size_t groups = groups_of(surfaces->span.runs);
    if (light->ramp.texture) {
        coordinates at;
        at.groups = groups;
        for (size_t g = 0; g < groups; g++) {
            at.u[g] = ramp_input(light, turned[g]);
            at.v[g] = light->ramp_has_row ? splat(light->ramp_v) : at.u[g];
        }
        for (size_t g = 0; g < groups && light->has_ramp_map; g++)
            at.v[g] = chosen_row(light->ramp_rows, load(surfaces->planes[TEX_PLANE_RAMP_MAP], g));
        sample_texture(&light->ramp, &at, &found->band);
        return;
    }
    for (size_t g = 0; g < groups; g++) {
        const vfloat grey =
            light->shading.model == TEX_MODEL_TOON ? ramp_input(light, turned[g]) : splat(1);
        for (size_t c = 0; c < 3; c++)
            found->band.channel[c][g] = grey;
    }
}

/* Constants where they can be, so that the usual cases get loops of their own. */
typedef struct classic_case {
    tex_view view;
    tex_model model;
    bool character; /* the span has occlusion and a glow */
    bool is_hull;
    uint32_t dark_plane, rim_plane, weight_plane;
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
    vfloat paint = color * band;
    if (now.dark_plane)
        paint = mix(load(surfaces->planes[now.dark_plane + c], g), color, band);
    vfloat lit = color;
    if (now.model == TEX_MODEL_TOON)
        lit = (light->shading.ambient_mix == TEX_AMBIENT_MULTIPLY ? around * color : around) +
              light->color[c] * paint + shine;
    else if (now.model != TEX_MODEL_UNLIT)
        lit = paint * (around + light->color[c] * lanes_max(found->facing[g], splat(0))) + shine;
    if (now.rim_plane)
        lit += load(surfaces->planes[now.rim_plane + c], g) * band;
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
        if (now.is_hull)
            draw_outline(&light->shading, color);
        add_samples(surfaces, now.weight_plane, g, color, first, sums);
    }
}

LANE_PASS void light_classic(const tex_frame *frame, const tex_frame_material *material,
                             const tex_surfaces *surfaces, bool first, tex_sums *restrict sums) {
    const tex_light_setup *light = &material->light;
    const tex_surface_setup *setup = &material->surface;
    const classic_case now = {
        light->view,        light->shading.model, setup->planes == TEX_CHARACTER_PLANES,
        setup->is_hull,     setup->dark_plane,    setup->rim_plane,
        setup->weight_plane};
    const bool turns = setup->shadow_plane || setup->shift_plane;
    terms found;
    find_angles(light, frame->camera.pixel, setup->all_planes, surfaces, &found);
    if (turns)
        turn_from_light(frame, setup, surfaces, &found);
    find_bands(light, surfaces, turns ? found.turned : found.facing, &found);
    const bool plain = now.view == TEX_VIEW_SHADED && !now.is_hull && !now.dark_plane &&
                       !now.rim_plane && !now.weight_plane;
    if (plain && now.model == TEX_MODEL_TOON && now.character)
        add_view((classic_case){.model = TEX_MODEL_TOON, .character = true}, light, surfaces,
                 &found, first, sums);
    else if (plain && now.model == TEX_MODEL_TOON)
        add_view((classic_case){.model = TEX_MODEL_TOON}, light, surfaces, &found, first, sums);
    else if (plain && now.model == TEX_MODEL_LIT && !now.character)
        add_view((classic_case){.model = TEX_MODEL_LIT}, light, surfaces, &found, first, sums);
    else
        add_view(now, light, surfaces, &found, first, sums);
}

#endif
