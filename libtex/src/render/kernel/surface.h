/* From points on any geometry to surfaces: the material's textures, sampled and combined. */
#ifndef TEX_RENDER_KERNEL_SURFACE_H
#define TEX_RENDER_KERNEL_SURFACE_H

#include "render/kernel/rim.h"
#include "render/kernel/surroundings.h"

/* All that geometry tells of a span. A sample that misses gets any point, which is never seen. */
typedef struct points {
    vector normal[MOST_GROUPS]; /* in the eye's axes, and on the side that shows */
    vector tangent[MOST_GROUPS];
    vfloat handedness[MOST_GROUPS]; /* not set where the frame is orthonormal, and right-handed */
    vfloat u[MOST_GROUPS], v[MOST_GROUPS]; /* before tiling */
    coordinates tiled;                     /* geometry sets only the derivatives and `groups` */
    bool orthonormal;
    /* Each is set only if the setup asks for it. */
    coordinates second;
    vfloat color[4][MOST_GROUPS];
    /* The rest is no business of geometry's: the last lookup at `tiled`, and whose it was. */
    const tex_sampler *looked_up;
    lookup texels;
} points;

LANE_INLINE bool wants_derivatives(const tex_surface_setup *setup) {
    return setup->maps[TEX_KIND_ALBEDO].filter == TEX_FILTER_TRILINEAR;
}

LANE_INLINE void tile_points(const tex_surface_setup *setup, points *restrict hit) {
    hit->looked_up = NULL;
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        hit->tiled.u[g] = repeated(hit->u[g] * setup->tile[0]);
        hit->tiled.v[g] = repeated(hit->v[g] * setup->tile[1]);
    }
}

LANE_INLINE vfloat wrapped(tex_mesh_wrap wrap, vfloat coordinate) {
    if (wrap == TEX_MESH_WRAP_MIRROR)
        return 1.0F - lanes_abs(2.0F * repeated(0.5F * coordinate) - 1.0F);
    return wrap == TEX_MESH_WRAP_CLAMP ? clamped(coordinate, 0, 1) : repeated(coordinate);
}

LANE_PASS void sample_placed(const tex_surface_setup *setup, const tex_sampler *sampler,
                             const points *hit, samples *result) {
    const float *to_u = sampler->transform[0];
    const float *to_v = sampler->transform[1];
    const coordinates *from = sampler->second_uvs ? &hit->second : &hit->tiled;
    coordinates at;
    at.groups = hit->tiled.groups;
    for (size_t g = 0; g < at.groups; g++) {
        const vfloat u = sampler->second_uvs ? from->u[g] : hit->u[g] * setup->tile[0];
        const vfloat v = sampler->second_uvs ? from->v[g] : hit->v[g] * setup->tile[1];
        at.u[g] = wrapped(sampler->wrap[0], u * to_u[0] + v * to_u[1] + to_u[2]);
        at.v[g] = wrapped(sampler->wrap[1], u * to_v[0] + v * to_v[1] + to_v[2]);
        for (size_t axis = 0; axis < 2 && sampler->texture->level_count > 1; axis++) {
            at.du[axis][g] = from->du[axis][g] * to_u[0] + from->dv[axis][g] * to_u[1];
            at.dv[axis][g] = from->du[axis][g] * to_v[0] + from->dv[axis][g] * to_v[1];
        }
    }
    sample_texture(sampler, &at, result);
}

LANE_PASS void sample_map(const tex_surface_setup *setup, const tex_sampler *sampler, points *hit,
                          samples *result) {
    if (sampler->placed) {
        sample_placed(setup, sampler, hit, result);
        return;
    }
    if (!hit->looked_up || !share_lookups(hit->looked_up, sampler))
        look_up_for(sampler, &hit->tiled, &hit->texels);
    hit->looked_up = sampler;
    if (!hit->orthonormal)
        prefetch_texels(sampler->texture, &hit->texels);
    filter_texture(sampler->texture, &hit->texels, result);
}

/* The last texture that a grey map was read from, since packed maps share one. */
typedef struct grey_reading {
    samples texels;
    const tex_sampler *sampler;
} grey_reading;

LANE_INLINE bool read_alike(const tex_sampler *a, const tex_sampler *b) {
    return a && a->texture == b->texture && a->filter == b->filter && a->sharp == b->sharp &&
           !a->placed && !b->placed;
}

LANE_PASS void read_grey(const tex_surface_setup *setup, const tex_sampler *sampler, points *hit,
                         grey_reading *last, float *restrict values) {
    const float scale_by = sampler->scale;
    const float bias = sampler->bias;
    if (!sampler->texture) {
        for (size_t g = 0; g < hit->tiled.groups; g++)
            store(values, g, splat(bias + scale_by));
        return;
    }
    if (!read_alike(last->sampler, sampler))
        sample_map(setup, sampler, hit, &last->texels);
    last->sampler = sampler;
    for (size_t g = 0; g < hit->tiled.groups; g++)
        store(values, g, bias + scale_by * last->texels.channel[sampler->channel][g]);
}

/* From two filtered channels in -1..1. The result's length does not matter. */
LANE_INLINE vector decode_normal(tex_layout layout, vfloat a, vfloat b) {
    if (layout == TEX_LAYOUT_HEMI_OCT)
        return (vector){a + b, a - b, 2.0F - lanes_abs(a + b) - lanes_abs(a - b)};
    if (layout != TEX_LAYOUT_OCT)
        return (vector){a, b, lanes_sqrt(lanes_max(1.0F - (a * a + b * b), splat(0)))};
    const vfloat z = 1.0F - lanes_abs(a) - lanes_abs(b);
    const vfloat fold = lanes_max(-z, splat(0));
    return (vector){a - with_sign_of(fold, a), b - with_sign_of(fold, b), z};
}

LANE_INLINE void bump_in_frame(bool orthonormal, const tex_surface_setup *setup, const points *hit,
                               const samples *map, tex_surfaces *restrict surfaces) {
    const tex_layout layout = setup->maps[TEX_KIND_NORMAL].texture->form.meaning.layout;
    vector slopes[MOST_GROUPS];
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        const vector stored = decode_normal(layout, 2.0F * map->channel[0][g] - 1.0F,
                                            2.0F * map->channel[1][g] - 1.0F);
        /* The nudge leaves a flat normal where a bump scale of 0 would leave none. */
        slopes[g] =
            (vector){stored.x * setup->bump_scale, stored.y * setup->bump_scale, stored.z + 1e-12F};
    }
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        const vector local = orthonormal ? normalized(slopes[g]) : slopes[g];
        const vector bitangent = cross(hit->normal[g], hit->tangent[g]);
        const vector bumped =
            add(add(scale(hit->tangent[g], local.x),
                    scale(bitangent, orthonormal ? local.y : local.y * hit->handedness[g])),
                scale(hit->normal[g], local.z));
        store_vector(surfaces, TEX_PLANE_NORMAL, g, orthonormal ? bumped : normalized(bumped));
    }
}

LANE_PASS void bump(const tex_surface_setup *setup, points *hit, tex_surfaces *restrict surfaces) {
    if (!setup->maps[TEX_KIND_NORMAL].texture) {
        for (size_t g = 0; g < hit->tiled.groups; g++)
            store_vector(surfaces, TEX_PLANE_NORMAL, g,
                         hit->orthonormal ? hit->normal[g] : normalized(hit->normal[g]));
        return;
    }
    samples map;
    sample_map(setup, &setup->maps[TEX_KIND_NORMAL], hit, &map);
    if (hit->orthonormal)
        bump_in_frame(true, setup, hit, &map, surfaces);
    else
        bump_in_frame(false, setup, hit, &map, surfaces);
}

/* Sets three planes to `factor` times a colour map. */
LANE_PASS void paint(const tex_surface_setup *setup, tex_kind kind, const float factor[3],
                     points *hit, float planes[restrict][TEX_SPAN]) {
    const bool textured = setup->maps[kind].texture;
    samples map;
    if (textured)
        sample_map(setup, &setup->maps[kind], hit, &map);
    for (size_t c = 0; c < 3; c++) {
        const vfloat color = splat(factor[c]);
        for (size_t g = 0; g < hit->tiled.groups; g++)
            store(planes[c], g, textured ? color * map.channel[c][g] : color);
    }
}

LANE_PASS void tint(const tex_surface_setup *setup, const points *hit,
                    float planes[restrict][TEX_SPAN]) {
    coordinates at;
    at.groups = hit->tiled.groups;
    for (size_t g = 0; g < at.groups; g++) {
        at.u[g] = clamped(hit->u[g], 0, 1);
        at.v[g] = clamped(hit->v[g], 0, 1);
    }
    samples map;
    sample_texture(&setup->maps[TEX_KIND_TINT], &at, &map);
    for (size_t c = 0; c < 3; c++) {
        for (size_t g = 0; g < at.groups; g++)
            store(planes[c], g, load(planes[c], g) * map.channel[c][g]);
    }
}

LANE_INLINE void paint_vertices(const points *hit, float planes[restrict][TEX_SPAN]) {
    for (size_t c = 0; c < 3; c++) {
        for (size_t g = 0; g < hit->tiled.groups; g++)
            store(planes[c], g, load(planes[c], g) * hit->color[c][g]);
    }
}

LANE_PASS void read_alpha(const tex_surface_setup *setup, points *hit, float *restrict alpha) {
    _Alignas(64) float opacity[TEX_SPAN];
    grey_reading last;
    last.sampler = NULL;
    read_grey(setup, &setup->alpha, hit, &last, alpha);
    read_grey(setup, &setup->maps[TEX_KIND_OPACITY], hit, &last, opacity);
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        const vfloat product = load(alpha, g) * load(opacity, g);
        store(alpha, g, clamped(setup->vertex_colors ? product * hit->color[3][g] : product, 0, 1));
    }
}

/* What only the toon and lit models have. */
LANE_INLINE void dress_classic(const tex_surface_setup *setup, float pixel, points *hit,
                               grey_reading *last, tex_surfaces *surfaces) {
    const tex_sampler *maps = setup->maps;
    float(*planes)[TEX_SPAN] = surfaces->planes;
    read_grey(setup, &maps[TEX_KIND_MASK], hit, last, planes[TEX_PLANE_MASK]);
    if (setup->planes == TEX_CHARACTER_PLANES) {
        read_grey(setup, &maps[TEX_KIND_OCCLUSION], hit, last, planes[TEX_PLANE_OCCLUSION]);
        read_grey(setup, &maps[TEX_KIND_RAMP_MAP], hit, last, planes[TEX_PLANE_RAMP_MAP]);
    }
    if (setup->dark_plane)
        paint(setup, TEX_KIND_SHADE, setup->dark, hit, &planes[setup->dark_plane]);
    if (setup->shift_plane)
        read_grey(setup, &maps[TEX_KIND_RAMP_SHIFT], hit, last, planes[setup->shift_plane]);
    if (setup->rim.on) {
        _Alignas(64) float shares[3][TEX_SPAN];
        paint(setup, TEX_KIND_RIM_MAP, setup->rim.light, hit, shares);
        add_rim(setup, pixel, shares, surfaces);
    }
}

LANE_PASS void dress(const tex_frame *frame, points *hit, tex_surfaces *surfaces) {
    const tex_surface_setup *setup = &frame->materials[surfaces->span.material].surface;
    const tex_sampler *maps = setup->maps;
    float(*planes)[TEX_SPAN] = surfaces->planes;
    grey_reading last;
    last.sampler = NULL;
    tile_points(setup, hit);
    if (setup->shown == TEX_KIND_ALBEDO)
        paint(setup, TEX_KIND_ALBEDO, setup->base_color, hit, &planes[TEX_PLANE_COLOR]);
    for (size_t c = 0; c < 3 && setup->shown != TEX_KIND_ALBEDO; c++)
        read_grey(setup, &maps[setup->shown], hit, &last, planes[TEX_PLANE_COLOR + c]);
    if (maps[TEX_KIND_TINT].texture)
        tint(setup, hit, &planes[TEX_PLANE_COLOR]);
    if (setup->vertex_colors && setup->shown == TEX_KIND_ALBEDO)
        paint_vertices(hit, &planes[TEX_PLANE_COLOR]);
    if (setup->blends)
        read_alpha(setup, hit, planes[setup->weight_plane]);
    for (size_t g = 0; setup->weight_plane && !setup->blends && g < hit->tiled.groups; g++)
        store(planes[setup->weight_plane], g, splat(1));
    bump(setup, hit, surfaces);
    if (setup->planes > TEX_CLASSIC_PLANES)
        paint(setup, TEX_KIND_EMISSION, setup->emission, hit, &planes[TEX_PLANE_GLOW]);
    if (setup->planes == TEX_PBR_PLANES) {
        _Alignas(64) float occlusion[TEX_SPAN];
        read_grey(setup, &maps[TEX_KIND_ROUGHNESS], hit, &last, planes[TEX_PLANE_ROUGHNESS]);
        read_grey(setup, &maps[TEX_KIND_METALLIC], hit, &last, planes[TEX_PLANE_METALLIC]);
        read_grey(setup, &maps[TEX_KIND_OCCLUSION], hit, &last, occlusion);
        add_surroundings(setup, frame->camera.pixel, occlusion, surfaces);
    } else {
        dress_classic(setup, frame->camera.pixel, hit, &last, surfaces);
    }
}

/* A bit for each point that is at least as opaque as the cutout, or half opaque if it blends. */
LANE_PASS uint64_t find_opaque(const tex_surface_setup *setup, points *hit) {
    /* Filtering 65535s may come out a rounding short of 1. */
    const float least = (setup->blends ? 0.5F : setup->cutout) - 2e-7F;
    _Alignas(64) float alpha[TEX_SPAN];
    tile_points(setup, hit);
    read_alpha(setup, hit, alpha);
    uint64_t opaque = 0;
    for (size_t g = 0; g < hit->tiled.groups; g++)
        opaque |= to_span_bits(bits_of(least - load(alpha, g)), g);
    return opaque;
}

#endif
