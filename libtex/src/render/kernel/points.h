/* What lies at each sample that the rasteriser has given a triangle. */
#ifndef TEX_RENDER_KERNEL_POINTS_H
#define TEX_RENDER_KERNEL_POINTS_H

#include "render/kernel/surface.h"
#include "render/triangles.h"

/* Each fragment's place in its triangle. */
typedef struct barycentrics {
    vint corners[3][MOST_GROUPS];
    vfloat weight[2][MOST_GROUPS]; /* of the second and third corners, with perspective */
    /* How those two change along the screen's X and Y, for each sample moved. */
    vfloat slope[2][2][MOST_GROUPS];
} barycentrics;

LANE_PASS void find_corners(const tex_triangles *triangles, const tex_fragments *fragments,
                            size_t groups, barycentrics *restrict place) {
    vint index[MOST_GROUPS];
    for (size_t g = 0; g < groups; g++)
        index[g] = load_ints(fragments->face, g) >> 1;
    for (size_t g = 0; g < groups; g++) {
        vint triangle[4];
        fetch_words(triangles->triangles, &index[g], triangle);
        for (size_t i = 0; i < 3; i++)
            place->corners[i][g] = triangle[i];
    }
}

LANE_INLINE void weigh_corners(bool with_slopes, const tex_triangles *triangles,
                               const tex_fragments *fragments, barycentrics *restrict place,
                               points *restrict hit) {
    const int32_t bits = triangles->grid_bits;
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        vfloat x[3];
        vfloat y[3];
        vfloat nearness[3];
        for (size_t i = 0; i < 3; i++) {
            vint vertex[4];
            fetch_words(triangles->projected, &place->corners[i][g], vertex);
            x[i] = to_float(vertex[0] - (load_ints(fragments->x, g) << bits));
            y[i] = to_float(vertex[1] - (load_ints(fragments->y, g) << bits));
            nearness[i] = from_bits(vertex[2]);
            if (i == 0)
                hit->handedness[g] = from_bits(vertex[3]);
        }
        /* Within a face the three areas share a sign, but for rounding in a sliver. */
        vfloat areas[3];
        for (size_t i = 0; i < 3; i++)
            areas[i] =
                (x[(i + 1) % 3] * y[(i + 2) % 3] - y[(i + 1) % 3] * x[(i + 2) % 3]) * nearness[i];
        const vfloat share =
            1.0F / (lanes_abs(areas[0]) + lanes_abs(areas[1]) + lanes_abs(areas[2]) + 1e-9F);
        for (size_t i = 0; i < 2; i++)
            place->weight[i][g] = lanes_abs(areas[i + 1]) * share;
        for (size_t axis = 0; axis < 2 && with_slopes; axis++) {
            const vfloat *other = axis == 0 ? y : x;
            vfloat change[3];
            for (size_t i = 0; i < 3; i++)
                change[i] = (other[(i + 1) % 3] - other[(i + 2) % 3]) * nearness[i];
            /* The sign is left out, since only the footprint's length matters. */
            for (size_t i = 0; i < 2; i++)
                place->slope[axis][i][g] =
                    (change[i + 1] - place->weight[i][g] * (change[0] + change[1] + change[2])) *
                    (share * (float)(1 << bits));
        }
    }
}

/* Four attributes that lie together, and how much each rises to the second and third corner. */
LANE_INLINE void interpolate(const float *first, const barycentrics *place, size_t g,
                             vfloat values[4], vfloat rise[4][2]) {
    vint words[3][4];
    for (size_t i = 0; i < 3; i++)
        fetch_words(first, &place->corners[i][g], words[i]);
    for (size_t w = 0; w < 4; w++) {
        const vfloat start = from_bits(words[0][w]);
        rise[w][0] = from_bits(words[1][w]) - start;
        rise[w][1] = from_bits(words[2][w]) - start;
        values[w] = start + rise[w][0] * place->weight[0][g] + rise[w][1] * place->weight[1][g];
    }
}

LANE_INLINE vfloat slope_of(const vfloat rise[2], const barycentrics *place, size_t axis,
                            size_t g) {
    return rise[0] * place->slope[axis][0][g] + rise[1] * place->slope[axis][1][g];
}

/* A back face shows its normals negated, but a hull shades as the surface beneath it. */
LANE_INLINE vint sign_of_side(const tex_surface_setup *setup, const tex_fragments *fragments,
                              size_t g) {
    return -(load_ints(fragments->face, g) & (setup->is_hull ? 0 : 1)) & INT32_MIN;
}

LANE_INLINE vector in_eye_axes(const tex_camera *camera, const vfloat own[3], vint sign) {
    return add(add(scale(vector_of(camera->axes[0]), from_bits(bits_of(own[0]) ^ sign)),
                   scale(vector_of(camera->axes[1]), from_bits(bits_of(own[1]) ^ sign))),
               scale(vector_of(camera->axes[2]), from_bits(bits_of(own[2]) ^ sign)));
}

/* A direction and a coordinate: the normal and u, or the tangent and v. */
LANE_PASS void interpolate_pair(const tex_frame *frame, const tex_surface_setup *setup,
                                const tex_fragments *fragments, const barycentrics *place,
                                size_t pair, points *restrict hit) {
    const tex_vertex_attributes *attributes = frame->triangles->attributes;
    const float *first = pair == 0 ? attributes->normal : attributes->tangent;
    vector *directions = pair == 0 ? hit->normal : hit->tangent;
    vfloat *coordinate = pair == 0 ? hit->u : hit->v;
    vfloat(*derivatives)[MOST_GROUPS] = pair == 0 ? hit->tiled.du : hit->tiled.dv;
    const bool with_slopes = wants_derivatives(setup);
    const tex_camera *camera = &frame->camera;
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        vfloat values[4];
        vfloat rise[4][2];
        interpolate(first, place, g, values, rise);
        const vint flip = sign_of_side(setup, fragments, g);
        directions[g] = in_eye_axes(camera, values, flip);
        coordinate[g] = values[3];
        if (pair == 0)
            hit->handedness[g] = from_bits(bits_of(hit->handedness[g]) ^ flip);
        for (size_t axis = 0; axis < 2 && with_slopes; axis++)
            derivatives[axis][g] = slope_of(rise[3], place, axis, g) * setup->tile[pair];
    }
}

LANE_PASS void interpolate_extras(const tex_vertex_extras *extras, const tex_surface_setup *setup,
                                  const barycentrics *place, points *restrict hit) {
    vfloat values[4];
    vfloat rise[4][2];
    for (size_t g = 0; setup->vertex_colors && g < hit->tiled.groups; g++) {
        interpolate(extras->color, place, g, values, rise);
        for (size_t c = 0; c < 4; c++)
            hit->color[c][g] =
                c < 3 && setup->gamma ? encode_srgb(clamped(values[c], 0, 1)) : values[c];
    }
    for (size_t g = 0; setup->second_uvs && g < hit->tiled.groups; g++) {
        interpolate(extras->second_uv, place, g, values, rise);
        hit->second.u[g] = values[0];
        hit->second.v[g] = values[1];
        for (size_t axis = 0; axis < 2 && wants_derivatives(setup); axis++) {
            hit->second.du[axis][g] = slope_of(rise[0], place, axis, g);
            hit->second.dv[axis][g] = slope_of(rise[1], place, axis, g);
        }
    }
}

LANE_PASS void find_points(const tex_frame *frame, const tex_surface_setup *setup,
                           const tex_fragments *fragments, uint32_t runs,
                           barycentrics *restrict place, points *restrict hit) {
    hit->tiled.groups = groups_of(runs);
    hit->orthonormal = false;
    find_corners(frame->triangles, fragments, hit->tiled.groups, place);
    if (wants_derivatives(setup))
        weigh_corners(true, frame->triangles, fragments, place, hit);
    else
        weigh_corners(false, frame->triangles, fragments, place, hit);
    /* A vertex's attributes are two groups of four words, and so are its extras. */
    for (size_t i = 0; i < 3; i++) {
        for (size_t g = 0; g < hit->tiled.groups; g++)
            place->corners[i][g] += place->corners[i][g];
    }
    for (size_t pair = 0; pair < 2; pair++)
        interpolate_pair(frame, setup, fragments, place, pair, hit);
    if (setup->vertex_colors || setup->second_uvs)
        interpolate_extras(frame->triangles->extras, setup, place, hit);
}

/* From the mesh's centre, in the eye's axes. */
LANE_INLINE vector position_of(const tex_frame *frame, vint vertex) {
    const tex_camera *camera = &frame->camera;
    const int32_t bits = frame->triangles->grid_bits;
    const int32_t middle = (int32_t)(camera->size * camera->samples - 1) << (bits - 1);
    vint words[4];
    fetch_words(frame->triangles->projected, &vertex, words);
    const vfloat depth = 1.0F / from_bits(words[2]);
    const vfloat step = depth * (camera->pixel / (float)(camera->samples << bits));
    return (vector){to_float(words[0] - middle) * step - camera->centre[0],
                    to_float(middle - words[1]) * step - camera->centre[1],
                    TEX_EYE_DISTANCE - depth - camera->centre[2]};
}

/* Where each sample asks the shadow map. It stands off its face by the filter's reach, so that no
 * face shadows itself, and rises to the smooth surface that the normals describe, so that facets do
 * not show: Hanika, "Hacking the Shadow Terminator" (2021). */
LANE_PASS void place_for_shadows(const tex_frame *frame, const tex_surface_setup *setup,
                                 const tex_fragments *fragments, const barycentrics *place,
                                 const points *hit, tex_surfaces *restrict surfaces) {
    const float reach = 2.9F * frame->shadow.texel;
    const float most_rise = 0.03F;
    for (size_t g = 0; g < hit->tiled.groups; g++) {
        const vfloat weights[3] = {1.0F - place->weight[0][g] - place->weight[1][g],
                                   place->weight[0][g], place->weight[1][g]};
        vector corners[3];
        vector point = {splat(0), splat(0), splat(0)};
        for (size_t i = 0; i < 3; i++) {
            corners[i] = position_of(frame, place->corners[i][g] >> 1);
            point = add(point, scale(corners[i], weights[i]));
        }
        vfloat rise = splat(0);
        for (size_t i = 0; i < 3; i++) {
            vint words[4];
            fetch_words(frame->triangles->attributes, &place->corners[i][g], words);
            const vfloat own[3] = {from_bits(words[0]), from_bits(words[1]), from_bits(words[2])};
            const vector normal =
                in_eye_axes(&frame->camera, own, sign_of_side(setup, fragments, g));
            rise += weights[i] * lanes_max(dot(subtract(corners[i], point), normal), splat(0));
        }
        const vector across =
            normalized(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])));
        const vfloat off =
            with_sign_of(reach + lanes_min(rise, splat(most_rise)), dot(across, hit->normal[g]));
        store_vector(surfaces, setup->shadow_plane, g, add(point, scale(across, off)));
    }
}

LANE_PASS void trace_faces(const tex_frame *frame, const tex_fragments *fragments,
                           tex_surfaces *surfaces) {
    const tex_surface_setup *setup = &frame->materials[surfaces->span.material].surface;
    barycentrics place;
    points hit;
    find_points(frame, setup, fragments, surfaces->span.runs, &place, &hit);
    if (setup->shadow_plane)
        place_for_shadows(frame, setup, fragments, &place, &hit, surfaces);
    dress(frame, &hit, surfaces);
}

LANE_PASS uint64_t test_cutout(const tex_frame *frame, const tex_surface_setup *setup,
                               const tex_fragments *fragments, uint32_t runs) {
    barycentrics place;
    points hit;
    find_points(frame, setup, fragments, runs, &place, &hit);
    return find_opaque(setup, &hit);
}

LANE_PASS void read_outline_map(const tex_surface_setup *setup, const tex_triangles *triangles,
                                size_t first, size_t count, float *values) {
    const tex_sampler *sampler = &setup->maps[TEX_KIND_OUTLINE_MAP];
    points hit;
    hit.orthonormal = false;
    grey_reading last;
    last.sampler = NULL;
    hit.tiled.groups = MOST_GROUPS;
    if (sampler->texture) {
        float uvs[4][TEX_SPAN] = {{0}};
        for (size_t i = 0; i < count; i++) {
            uvs[0][i] = triangles->attributes[first + i].u;
            uvs[1][i] = triangles->attributes[first + i].v;
            for (size_t c = 0; c < 2 && sampler->second_uvs; c++)
                uvs[2 + c][i] = triangles->extras[first + i].second_uv[c];
        }
        for (size_t g = 0; g < MOST_GROUPS; g++) {
            hit.u[g] = load(uvs[0], g);
            hit.v[g] = load(uvs[1], g);
            hit.second.u[g] = load(uvs[2], g);
            hit.second.v[g] = load(uvs[3], g);
        }
        tile_points(setup, &hit);
    }
    read_grey(setup, sampler, &hit, &last, values);
}

#endif
