/* Where rays meet the sphere. */
#ifndef TEX_RENDER_KERNEL_SPHERE_H
#define TEX_RENDER_KERNEL_SPHERE_H

#include "render/kernel/surface.h"

/* On the unit sphere, a point is its own normal. */
LANE_PASS uint64_t intersect(const tex_span *span, float pixel, points *restrict hit) {
    uint64_t hits = 0;
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        const vector ray = ray_of(span, pixel, g);
        const vfloat off_centre = off_centre_squared(ray);
        const vfloat inside = lanes_max(1.0F - off_centre * (1 / TEX_OUTLINE_SQUARED), splat(0));
        const vfloat depth = (TEX_EYE_DISTANCE - lanes_sqrt(inside)) / (1.0F + off_centre);
        hit->normal[g] = (vector){ray.x * depth, ray.y * depth, TEX_EYE_DISTANCE - depth};
        hits |= to_span_bits(bits_of(off_centre - TEX_OUTLINE_SQUARED), g);
    }
    return hits;
}

/* Longitude and latitude, in 0..1. `radius` gets the distance from the sphere's axis. */
LANE_PASS void unwrap(const tex_camera *camera, points *restrict hit, vfloat *restrict radius) {
    const vector right = vector_of(camera->axes[0]);
    const vector up = vector_of(camera->axes[1]);
    const vector front = vector_of(camera->axes[2]);
    const size_t groups = hit->tiled.groups;
    vfloat x[MOST_GROUPS];
    vfloat y[MOST_GROUPS];
    vfloat z[MOST_GROUPS];
    for (size_t g = 0; g < groups; g++) {
        x[g] = dot(hit->normal[g], right);
        y[g] = dot(hit->normal[g], up);
        /* The nudge gives a pole a longitude, and is lost in rounding anywhere else. */
        z[g] = dot(hit->normal[g], front) + 1e-15F;
        radius[g] = lanes_sqrt(x[g] * x[g] + z[g] * z[g]);
    }
    turns_toward(x, z, groups, hit->u);
    turns_toward(y, radius, groups, hit->v);
    for (size_t g = 0; g < groups; g++) {
        hit->tangent[g] = scale(add(scale(right, z[g]), scale(front, -x[g])), 1.0F / radius[g]);
        hit->u[g] = clamped(0.5F + hit->u[g], 0, 1);
        hit->v[g] = clamped(0.5F + 2.0F * hit->v[g], 0, 1);
    }
}

/* Differentiates the hit point, not the coordinates, so there is no seam where u wraps. */
LANE_PASS void measure_footprints(const tex_camera *camera, const float tile[2],
                                  const tex_span *span, const vfloat *radius,
                                  points *restrict hit) {
    const float spacing = camera->pixel / (float)camera->samples;
    coordinates *at = &hit->tiled;
    for (size_t g = 0; g < at->groups; g++) {
        const vector ray = ray_of(span, camera->pixel, g);
        const vector normal = hit->normal[g];
        const vector tangent = hit->tangent[g];
        const vector bitangent = cross(normal, tangent);
        const vfloat stride = (TEX_EYE_DISTANCE - normal.z) * spacing;
        const vfloat slide = 1.0F / lanes_min(dot(ray, normal), splat(-1e-4F));
        const vfloat slide_u = dot(ray, tangent) * slide;
        const vfloat slide_v = dot(ray, bitangent) * slide;
        const vfloat u_scale =
            stride * (tile[0] / (float)(2 * TEX_PI)) / lanes_max(radius[g], splat(1e-4F));
        const vfloat v_scale = stride * (tile[1] / (float)TEX_PI);
        at->du[0][g] = (tangent.x - slide_u * normal.x) * u_scale;
        at->du[1][g] = (tangent.y - slide_u * normal.y) * u_scale;
        at->dv[0][g] = (bitangent.x - slide_v * normal.x) * v_scale;
        at->dv[1][g] = (bitangent.y - slide_v * normal.y) * v_scale;
    }
}

LANE_PASS void trace_sphere(const tex_frame *frame, tex_surfaces *surfaces) {
    const tex_surface_setup *setup = &frame->materials[0].surface;
    points hit;
    vfloat radius[MOST_GROUPS];
    hit.tiled.groups = groups_of(surfaces->span.runs);
    hit.orthonormal = true;
    surfaces->span.hits = intersect(&surfaces->span, frame->camera.pixel, &hit);
    unwrap(&frame->camera, &hit, radius);
    if (wants_derivatives(setup))
        measure_footprints(&frame->camera, setup->tile, &surfaces->span, radius, &hit);
    dress(frame, &hit, surfaces);
}

#endif
