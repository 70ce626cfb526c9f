/* Which samples a triangle covers, by the edge functions of Pineda,
 * "A Parallel Algorithm for Polygon Rasterization" (1988), in integers. */
#ifndef TEX_RENDER_KERNEL_FACES_H
#define TEX_RENDER_KERNEL_FACES_H

#include "render/kernel/lanes.h"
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
    const int32_t slack = tex_depth_slack(face);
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
            const vint wins =
                (~(weights[0] | weights[1] | weights[2]) & (old_depth - slack - depth)) >> 31;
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

LANE_PASS uint64_t find_above(const int32_t *faces, int32_t face) {
    uint64_t hits = 0;
    for (size_t g = 0; g < MOST_GROUPS; g++)
        hits |= to_span_bits(face - load_ints(faces, g), g);
    return hits;
}

#endif
