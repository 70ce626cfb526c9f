/* From rays to what they find on the sphere: its colour, bumped normal and mask. */
#ifndef TEX_RENDER_KERNEL_SURFACE_H
#define TEX_RENDER_KERNEL_SURFACE_H

#include "render/kernel/sampler.h"

/* Where a span's rays meet the sphere. A ray that misses gets a point nearby, which is never seen.
 */
typedef struct points {
    vector position[MOST_GROUPS]; /* also the unbumped normal */
    vector tangent[MOST_GROUPS];
    lanes radius[MOST_GROUPS]; /* the distance from the sphere's axis */
} points;

/* From the eye to the screen, so z is -1. */
LANE_INLINE vector ray_of(tex_span span, size_t group) {
    return (vector){(places(group) + span.x) * span.pixel, splat(span.y * span.pixel), splat(-1)};
}

LANE_INLINE lanes off_centre_squared(vector ray) {
    return ray.x * ray.x + ray.y * ray.y;
}

LANE_PASS void intersect(tex_span span, points *restrict hit) {
    for (size_t g = 0; g < groups_of(span.count); g++) {
        const vector ray = ray_of(span, g);
        const lanes off_centre = off_centre_squared(ray);
        const lanes inside = greater(1.0F - off_centre * (1 / TEX_OUTLINE_SQUARED), splat(0));
        const lanes depth = (TEX_EYE_DISTANCE - root(inside)) / (1.0F + off_centre);
        hit->position[g] = (vector){ray.x * depth, ray.y * depth, TEX_EYE_DISTANCE - depth};
    }
}

/* Longitude and latitude, in 0..1. */
LANE_PASS void unwrap(const tex_surface_setup *setup, points *restrict hit,
                      coordinates *restrict at) {
    const vector right = vector_of(setup->axes[0]);
    const vector up = vector_of(setup->axes[1]);
    const vector front = vector_of(setup->axes[2]);
    for (size_t g = 0; g < at->groups; g++) {
        const lanes x = dot(hit->position[g], right);
        /* The nudge gives a pole a longitude, and is lost in rounding anywhere else. */
        const lanes z = dot(hit->position[g], front) + 1e-15F;
        const lanes radius = root(x * x + z * z);
        hit->radius[g] = radius;
        hit->tangent[g] = scale(add(scale(right, z), scale(front, -x)), 1.0F / radius);
        at->u[g] = clamped(0.5F + turns_toward(x, z), 0, 1);
    }
    for (size_t g = 0; g < at->groups; g++) {
        const lanes latitude = turns_toward(dot(hit->position[g], up), hit->radius[g]);
        at->v[g] = clamped(0.5F + 2.0F * latitude, 0, 1);
    }
}

/* Differentiates the hit point, not the coordinates, so there is no seam where u wraps. */
LANE_PASS void measure_footprints(const tex_surface_setup *setup, tex_span span, const points *hit,
                                  coordinates *restrict at) {
    const float spacing = span.pixel / (float)setup->samples;
    for (size_t g = 0; g < at->groups; g++) {
        const vector ray = ray_of(span, g);
        const vector normal = hit->position[g];
        const vector tangent = hit->tangent[g];
        const vector bitangent = cross(normal, tangent);
        const lanes stride = (TEX_EYE_DISTANCE - normal.z) * spacing;
        const lanes slide = 1.0F / lesser(dot(ray, normal), splat(-1e-4F));
        const lanes slide_u = dot(ray, tangent) * slide;
        const lanes slide_v = dot(ray, bitangent) * slide;
        const lanes u_scale =
            stride * (setup->tile[0] / (float)(2 * TEX_PI)) / greater(hit->radius[g], splat(1e-4F));
        const lanes v_scale = stride * (setup->tile[1] / (float)TEX_PI);
        at->du[0][g] = (tangent.x - slide_u * normal.x) * u_scale;
        at->du[1][g] = (tangent.y - slide_u * normal.y) * u_scale;
        at->dv[0][g] = (bitangent.x - slide_v * normal.x) * v_scale;
        at->dv[1][g] = (bitangent.y - slide_v * normal.y) * v_scale;
    }
}

/* From two filtered channels in -1..1. The result's length does not matter. */
LANE_INLINE vector decode_normal(tex_layout layout, lanes a, lanes b) {
    if (layout == TEX_LAYOUT_HEMI_OCT)
        return (vector){a + b, a - b, 2.0F - magnitude(a + b) - magnitude(a - b)};
    if (layout != TEX_LAYOUT_OCT)
        return (vector){a, b, root(greater(1.0F - (a * a + b * b), splat(0)))};
    const lanes z = 1.0F - magnitude(a) - magnitude(b);
    const lanes fold = greater(-z, splat(0));
    return (vector){a - with_sign_of(fold, a), b - with_sign_of(fold, b), z};
}

LANE_INLINE void store_normal(tex_surfaces *surfaces, size_t group, vector normal) {
    store(surfaces->normal[0], group, normal.x);
    store(surfaces->normal[1], group, normal.y);
    store(surfaces->normal[2], group, normal.z);
}

LANE_PASS void bump(const tex_surface_setup *setup, const points *hit, const coordinates *at,
                    tex_surfaces *restrict surfaces) {
    samples map;
    sample_normal(setup->normal, at, &map);
    const tex_layout layout = setup->normal->form.meaning.layout;
    for (size_t g = 0; g < at->groups; g++) {
        const vector stored =
            decode_normal(layout, 2.0F * map.channel[0][g] - 1.0F, 2.0F * map.channel[1][g] - 1.0F);
        /* The nudge leaves a flat normal where a bump scale of 0 would leave none. */
        const vector scaled = {stored.x * setup->bump_scale, stored.y * setup->bump_scale,
                               stored.z + 1e-12F};
        const vector local = scale(scaled, 1.0F / length_of(scaled));
        const vector bitangent = cross(hit->position[g], hit->tangent[g]);
        store_normal(surfaces, g,
                     add(add(scale(hit->tangent[g], local.x), scale(bitangent, local.y)),
                         scale(hit->position[g], local.z)));
    }
}

/* A missing texture counts as 1. */
LANE_PASS void paint(const tex_surface_setup *setup, const coordinates *at, const samples *tint,
                     tex_surfaces *restrict surfaces) {
    samples map;
    if (setup->albedo)
        sample_color(setup->albedo, at, &map);
    for (size_t c = 0; c < 3; c++) {
        for (size_t g = 0; g < at->groups; g++)
            store(surfaces->color[c], g,
                  setup->base_color[c] * (setup->albedo ? map.channel[c][g] : splat(1)) *
                      (setup->tint ? tint->channel[c][g] : splat(1)));
    }
    if (setup->mask)
        sample_mask(setup->mask, at, &map);
    for (size_t g = 0; g < at->groups; g++)
        store(surfaces->mask, g, setup->mask ? map.channel[0][g] : splat(1));
}

LANE_PASS void trace_span(const tex_surface_setup *setup, tex_span span, tex_surfaces *surfaces) {
    points hit;
    coordinates at;
    samples tint;
    at.groups = groups_of(span.count);
    at.filter = setup->filter;
    intersect(span, &hit);
    unwrap(setup, &hit, &at);
    if (setup->tint)
        sample_color(setup->tint, &at, &tint);
    for (size_t g = 0; g < at.groups; g++) {
        at.u[g] = repeated(at.u[g] * setup->tile[0]);
        at.v[g] = repeated(at.v[g] * setup->tile[1]);
    }
    if (setup->filter == TEX_FILTER_TRILINEAR)
        measure_footprints(setup, span, &hit, &at);
    paint(setup, &at, &tint, surfaces);
    if (setup->normal) {
        bump(setup, &hit, &at, surfaces);
        return;
    }
    for (size_t g = 0; g < at.groups; g++)
        store_normal(surfaces, g, hit.position[g]);
}

#endif
