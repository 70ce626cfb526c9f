/* Triangles: which samples they cover, and what lies at each. Coverage is by the edge functions of
 * Pineda, "A Parallel Algorithm for Polygon Rasterization" (1988), in integers. */
#ifndef TEX_RENDER_KERNEL_FACES_H
#define TEX_RENDER_KERNEL_FACES_H

#include "render/kernel/surface.h"
#include "render/triangles.h"

typedef struct small_edge {
    vint value; /* in the first row of a column of samples, with the bias taken off */
    int32_t across, down;
} small_edge;

LANE_INLINE small_edge small_edge_of(tex_projected from, tex_projected to, tex_bounds bounds,
                                     int32_t step) {
    const int32_t across = to.x - from.x;
    const int32_t down = to.y - from.y;
    const int32_t corner = across * (bounds.top * step - from.y) -
                           down * (bounds.left * step - from.x) - tex_edge_bias(across, down);
    return (small_edge){corner - to_int(places(0)) * (down * step), -down * step * LANES,
                        across * step};
}

LANE_INLINE void draw_small_face(const tex_corners *corners, int32_t face, tex_bounds bounds,
                                 int32_t step, const tex_tile *tile) {
    const tex_projected *at = corners->at;
    small_edge a = small_edge_of(at[1], at[2], bounds, step);
    small_edge b = small_edge_of(at[2], at[0], bounds, step);
    small_edge c = small_edge_of(at[0], at[1], bounds, step);
    const float share = 1 / (float)((at[1].x - at[0].x) * (at[2].y - at[0].y) -
                                    (at[1].y - at[0].y) * (at[2].x - at[0].x));
    const float toward_b = (at[1].nearness - at[0].nearness) * share;
    const float toward_c = (at[2].nearness - at[0].nearness) * share;
    const size_t first_row = (size_t)(bounds.top - tile->top) * tile->stride;
    for (int32_t x = bounds.left; x <= bounds.right; x += LANES) {
        vint weights[3] = {a.value, b.value, c.value};
        size_t index = first_row + (size_t)(x - tile->left);
        for (int32_t y = bounds.top; y <= bounds.bottom; y++, index += tile->stride) {
            const vfloat nearness =
                at[0].nearness + to_float(weights[1]) * toward_b + to_float(weights[2]) * toward_c;
            const vint depth = bits_of(nearness) & INT32_MAX;
            const vint old_depth = load_ints(tile->depths + index, 0);
            const vint old_face = load_ints(tile->faces + index, 0);
            const vint wins = (~(weights[0] | weights[1] | weights[2]) & (old_depth - depth)) >> 31;
            store_ints(tile->depths + index, 0, old_depth ^ ((old_depth ^ depth) & wins));
            store_ints(tile->faces + index, 0, old_face ^ ((old_face ^ face) & wins));
            weights[0] += a.down;
            weights[1] += b.down;
            weights[2] += c.down;
        }
        a.value += a.across;
        b.value += b.across;
        c.value += c.across;
    }
}

/* Whether all that is drawn around the face lies before its nearest corner, by more than rounding.
 */
LANE_INLINE bool is_hidden(const tex_corners *corners, tex_bounds bounds, const tex_tile *tile) {
    const tex_projected *at = corners->at;
    const vfloat nearest =
        lanes_max(lanes_max(splat(at[0].nearness), splat(at[1].nearness)), splat(at[2].nearness));
    const vint depth = bits_of(nearest * 1.00001F);
    vint behind = splat_int(0);
    const int32_t *first = tile->depths + (size_t)(bounds.top - tile->top) * tile->stride;
    for (int32_t x = bounds.left; x <= bounds.right; x += LANES) {
        const int32_t *row = first + (x - tile->left);
        for (int32_t y = bounds.top; y <= bounds.bottom; y++, row += tile->stride)
            behind |= load_ints(row, 0) - depth;
    }
    return !sign_bits(behind);
}

/* A band's faces lie all over the mesh. A triangle must arrive before its vertices can be found. */
LANE_INLINE void prefetch_faces(const tex_triangles *mesh, const int32_t *faces, size_t count) {
    enum { VERTICES_AHEAD = 6, TRIANGLES_AHEAD = 12 };
    if (count <= TRIANGLES_AHEAD)
        return;
    __builtin_prefetch(&mesh->triangles[faces[TRIANGLES_AHEAD] >> 1]);
    for (size_t i = 0; i < 3; i++)
        __builtin_prefetch(
            &mesh->projected[mesh->triangles[faces[VERTICES_AHEAD] >> 1].corners[i]]);
}

LANE_PASS void draw_small_faces(const tex_triangles *triangles, const int32_t *faces, size_t count,
                                tex_tile *drawn) {
    const tex_triangles mesh = *triangles;
    tex_tile tile = *drawn;
    for (size_t i = 0; i < count; i++) {
        prefetch_faces(&mesh, faces + i, count - i);
        const tex_corners corners = tex_corners_of(&mesh, faces[i]);
        const tex_bounds bounds = tex_bounds_within(&corners, mesh.grid_bits, &tile);
        /* Back faces come last, and those of a closed mesh never show. */
        if (tex_bounds_are_empty(bounds) || (faces[i] & 1 && is_hidden(&corners, bounds, &tile)))
            continue;
        tile.first_drawn = TEX_MIN(tile.first_drawn, bounds.left);
        tile.last_drawn = TEX_MAX(tile.last_drawn, bounds.right);
        draw_small_face(&corners, faces[i], bounds, 1 << mesh.grid_bits, &tile);
    }
    *drawn = tile;
}

LANE_PASS uint64_t find_hits(const int32_t *faces) {
    uint64_t hits = 0;
    for (size_t g = 0; g < MOST_GROUPS; g++)
        hits |= to_span_bits(-load_ints(faces, g), g);
    return hits;
}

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

/* Four attributes that lie together, and how much the last rises to the second and third corner. */
LANE_INLINE void interpolate(const float *first, const barycentrics *place, size_t g,
                             vfloat values[4], vfloat rise[2]) {
    vint words[3][4];
    for (size_t i = 0; i < 3; i++)
        fetch_words(first, &place->corners[i][g], words[i]);
    for (size_t w = 0; w < 4; w++) {
        const vfloat start = from_bits(words[0][w]);
        rise[0] = from_bits(words[1][w]) - start;
        rise[1] = from_bits(words[2][w]) - start;
        values[w] = start + rise[0] * place->weight[0][g] + rise[1] * place->weight[1][g];
    }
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
        vfloat rise[2];
        interpolate(first, place, g, values, rise);
        const vint flip = -(load_ints(fragments->face, g) & 1) & INT32_MIN;
        for (size_t c = 0; c < 3; c++)
            values[c] = from_bits(bits_of(values[c]) ^ flip);
        directions[g] = add(add(scale(vector_of(camera->axes[0]), values[0]),
                                scale(vector_of(camera->axes[1]), values[1])),
                            scale(vector_of(camera->axes[2]), values[2]));
        coordinate[g] = values[3];
        if (pair == 0)
            hit->handedness[g] = from_bits(bits_of(hit->handedness[g]) ^ flip);
        for (size_t axis = 0; axis < 2 && with_slopes; axis++)
            derivatives[axis][g] =
                (rise[0] * place->slope[axis][0][g] + rise[1] * place->slope[axis][1][g]) *
                setup->tile[pair];
    }
}

LANE_PASS void find_points(const tex_frame *frame, const tex_surface_setup *setup,
                           const tex_fragments *fragments, uint32_t runs, points *restrict hit) {
    barycentrics place;
    hit->tiled.groups = groups_of(runs);
    hit->orthonormal = false;
    find_corners(frame->triangles, fragments, hit->tiled.groups, &place);
    if (wants_derivatives(setup))
        weigh_corners(true, frame->triangles, fragments, &place, hit);
    else
        weigh_corners(false, frame->triangles, fragments, &place, hit);
    /* A vertex's attributes are two groups of four words. */
    for (size_t i = 0; i < 3; i++) {
        for (size_t g = 0; g < hit->tiled.groups; g++)
            place.corners[i][g] += place.corners[i][g];
    }
    for (size_t pair = 0; pair < 2; pair++)
        interpolate_pair(frame, setup, fragments, &place, pair, hit);
}

LANE_PASS void trace_faces(const tex_frame *frame, const tex_fragments *fragments,
                           tex_surfaces *surfaces) {
    const tex_span *span = &surfaces->span;
    points hit;
    find_points(frame, &frame->materials[span->material].surface, fragments, span->runs, &hit);
    dress(frame, &hit, surfaces);
}

LANE_PASS uint64_t test_cutout(const tex_frame *frame, const tex_surface_setup *setup,
                               const tex_fragments *fragments, uint32_t runs) {
    points hit;
    find_points(frame, setup, fragments, runs, &hit);
    return find_opaque(setup, &hit);
}

#endif
