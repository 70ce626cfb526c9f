/* From surfaces to pixels: the lighting equations, then averaging, encoding and the background. */
#ifndef TEX_RENDER_KERNEL_LIGHTING_H
#define TEX_RENDER_KERNEL_LIGHTING_H

#include "render/kernel/surface.h"

/* The terms of the lighting equations, for a span. */
typedef struct terms {
    lanes hit[MOST_GROUPS];       /* 1, or 0 for a ray that misses */
    lanes facing[MOST_GROUPS];    /* dot(n, L) */
    lanes highlight[MOST_GROUPS]; /* mask * dot(n, H) ^ gloss */
    samples band;
} terms;

/* Kept surfaces lie in the order in which they are lit. Each group asks for its share of the next
 * span's. A prefetch cannot fault, so it does no harm where there is none. */
LANE_INLINE void prefetch_next(const tex_surfaces *surfaces, size_t group) {
    enum { CACHE_LINE = 64, SHARE = sizeof *surfaces / MOST_GROUPS };
    for (size_t offset = 0; offset < SHARE; offset += CACHE_LINE)
        __builtin_prefetch((const char *)(surfaces + 1) + group * SHARE + offset);
}

LANE_PASS void find_angles(const tex_light_setup *light, tex_span span,
                           const tex_surfaces *surfaces, terms *restrict found) {
    const vector to_light = vector_of(light->direction);
    const size_t groups = groups_of(span.count);
    for (size_t g = 0; g < groups; g++) {
        const vector ray = ray_of(span, g);
        const lanes off_centre = off_centre_squared(ray);
        const vector normal = {load(surfaces->normal[0], g), load(surfaces->normal[1], g),
                               load(surfaces->normal[2], g)};
        /* L + V, times the ray's length. */
        const vector reach = scale(to_light, root(1.0F + off_centre));
        const vector halfway = {reach.x - ray.x, reach.y - ray.y, reach.z - ray.z};
        found->hit[g] = if_below(off_centre, splat(TEX_OUTLINE_SQUARED), splat(1), splat(0));
        found->facing[g] = dot(normal, to_light);
        found->highlight[g] = dot(normal, halfway) / length_of(halfway);
    }
    for (size_t g = 0; g < groups; g++) {
        prefetch_next(surfaces, g);
        found->highlight[g] = if_below(splat(0), found->highlight[g],
                                       log_base2(magnitude(found->highlight[g])), splat(-1e30F));
    }
    for (size_t g = 0; g < groups; g++)
        found->highlight[g] =
            exp_base2(found->highlight[g] * light->gloss) * load(surfaces->mask, g);
}

LANE_INLINE lanes ramp_input(const tex_light_setup *light, lanes facing) {
    return clamped(light->ramp_input == TEX_RAMP_INPUT_LAMBERT ? facing : 0.5F * facing + 0.5F, 0,
                   1);
}

LANE_PASS void find_bands(const tex_frame *frame, size_t groups, terms *restrict found) {
    const tex_light_setup *light = &frame->light;
    if (light->ramp) {
        coordinates at;
        at.groups = groups;
        at.filter = frame->surface.filter;
        for (size_t g = 0; g < groups; g++) {
            at.u[g] = ramp_input(light, found->facing[g]);
            at.v[g] = light->scene.ramp_has_row ? splat(light->scene.ramp_v) : at.u[g];
        }
        sample_color(light->ramp, &at, &found->band);
        return;
    }
    for (size_t g = 0; g < groups; g++) {
        const lanes grey =
            light->scene.model == TEX_MODEL_TOON ? ramp_input(light, found->facing[g]) : splat(1);
        for (size_t c = 0; c < 3; c++)
            found->band.channel[c][g] = grey;
    }
}

LANE_INLINE lanes channel_in_view(tex_view view, const tex_light_setup *light,
                                  const tex_surfaces *surfaces, const terms *found, size_t c,
                                  size_t g) {
    const lanes color = load(surfaces->color[c], g);
    const lanes band = found->band.channel[c][g];
    const lanes shine = light->specular[c] * found->highlight[g];
    switch (view) {
    case TEX_VIEW_ALBEDO:
        return color;
    case TEX_VIEW_NORMAL:
        return 0.5F * load(surfaces->normal[c], g) + 0.5F;
    case TEX_VIEW_MASK:
        return load(surfaces->mask, g);
    case TEX_VIEW_RAMP:
        return band;
    case TEX_VIEW_SPECULAR:
        return shine;
    default:
        if (light->scene.model == TEX_MODEL_TOON)
            return light->ambient[c] + light->color[c] * color * band + shine;
        return color * band *
                   (light->ambient[c] + light->color[c] * greater(found->facing[g], splat(0))) +
               shine;
    }
}

LANE_INLINE void add_rays(tex_view view, const tex_light_setup *light, const tex_surfaces *surfaces,
                          const terms *found, size_t groups, bool first, tex_sums *restrict sums) {
    for (size_t g = 0; g < groups; g++) {
        for (size_t c = 0; c < 3; c++) {
            const lanes seen =
                clamped(channel_in_view(view, light, surfaces, found, c, g), 0, 1) * found->hit[g];
            store(sums->color[c], g, first ? seen : load(sums->color[c], g) + seen);
        }
        store(sums->hits, g, first ? found->hit[g] : load(sums->hits, g) + found->hit[g]);
    }
}

LANE_PASS void light_span(const tex_frame *frame, tex_span span, const tex_surfaces *surfaces,
                          bool first, tex_sums *sums) {
    const tex_light_setup light = frame->light;
    const size_t groups = groups_of(span.count);
    terms found;
    find_angles(&light, span, surfaces, &found);
    find_bands(frame, groups, &found);
    /* Naming the usual view gives it a loop with no switch. */
    if (light.view == TEX_VIEW_SHADED)
        add_rays(TEX_VIEW_SHADED, &light, surfaces, &found, groups, first, sums);
    else
        add_rays(light.view, &light, surfaces, &found, groups, first, sums);
}

/* Rays are averaged in the workflow's space, as a GPU resolves them. The background goes in after
 * encoding, as it would if a viewer showed the transparent picture over it. */
LANE_PASS void resolve_span(const tex_frame *frame, const tex_sums *sums, uint32_t count,
                            void *restrict pixels) {
    const size_t groups = groups_of(count);
    samples mean;
    const bool encode = frame->encode;
    const bool one_ray = frame->surface.samples == 1; /* which leaves nothing to divide */
    for (size_t g = 0; g < groups; g++) {
        const lanes share = one_ray ? splat(1) : 1.0F / greater(load(sums->hits, g), splat(1));
        for (size_t c = 0; c < 3; c++) {
            const lanes value = load(sums->color[c], g) * share;
            mean.channel[c][g] = encode ? encode_srgb(value) : value;
        }
    }
    const float ray_share = 1 / (float)(frame->surface.samples * frame->surface.samples);
    const float max = tex_sample_max(frame->shape.sample);
    for (size_t g = 0; g < groups; g++) {
        const lanes cover = load(sums->hits, g) * ray_share;
        const lanes alpha = cover + frame->background[3] * (1.0F - cover);
        const lanes share = one_ray ? cover : cover / greater(alpha, splat(1e-9F));
        int_lanes rgba[4];
        for (size_t c = 0; c < 3; c++)
            rgba[c] =
                to_int(mix(splat(frame->background[c]), mean.channel[c][g], share) * max + 0.5F);
        rgba[3] = to_int(alpha * max + 0.5F);
        if (frame->shape.sample == TEX_SAMPLE_U8)
            store_rgba8(pixels, g, rgba);
        else
            store_rgba16(pixels, g, rgba);
    }
}

#endif
