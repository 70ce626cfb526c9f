/* MikkTSpace, after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008).
 *
 * Around a vertex, corners form a group if they have the same position, normal and UV, are joined
 * by edges, and belong to triangles whose UVs have the same orientation. A group's tangent is the
 * sum of its triangles' first derivatives along u, each projected into the vertex's tangent plane,
 * normalised, and weighted by the corner's angle in that plane. The orientation is the sign. */
#include "mesh/builder.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    SKIPPED = 1,        /* degenerate in space, or it has its tangents already */
    PRESERVING = 2,     /* its UVs run anticlockwise */
    GROUP_WITH_ANY = 4, /* degenerate in UV: it adds nothing, and takes its first group's side */
    GROUPED = 8         /* shifted left by a corner's place in its triangle */
};

typedef struct tangent_work {
    tex_mesh_builder *builder;
    uint32_t *indices;
    uint32_t corner_count;
    uint8_t *flags;   /* of each triangle */
    uint32_t *after;  /* of each corner: the one at its vertex across the edge that leaves it */
    uint32_t *before; /* and across the edge that reaches it */
    /* Of each vertex as it was given: the last group that used it, and its copy in that group. */
    uint32_t *last_group;
    uint32_t *copy;
} tangent_work;

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static uint32_t previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static bool lacks_tangent(const tex_mesh_builder *builder, size_t vertex) {
    return builder->tangents[4 * vertex + 3] == 0;
}

static const float *uvs_of(const tex_mesh_builder *builder) {
    const float *own = builder->extras[TEX_EXTRA_TANGENT_UV];
    return own ? own : builder->uvs;
}

/* A triangle as one of its corners sees it. Derivatives are scaled by `area`. */
typedef struct corner_view {
    tex_vec3 edges[2];
    tex_vec3 along_u;
    tex_vec3 along_v;
    double area; /* twice the signed area in UV */
} corner_view;

static inline corner_view view_from(const tangent_work *work, uint32_t corner) {
    const float *positions = work->builder->positions;
    const float *uvs = uvs_of(work->builder);
    const size_t own = work->indices[corner];
    const size_t others[2] = {work->indices[next_corner(corner)],
                              work->indices[previous_corner(corner)]};
    corner_view view;
    double du[2];
    double dv[2];
    for (size_t i = 0; i < 2; i++) {
        view.edges[i] = tex_vec3_sub(tex_vec3_load(positions + 3 * others[i]),
                                     tex_vec3_load(positions + 3 * own));
        du[i] = (double)uvs[2 * others[i]] - (double)uvs[2 * own];
        dv[i] = (double)uvs[2 * others[i] + 1] - (double)uvs[2 * own + 1];
    }
    view.area = du[0] * dv[1] - dv[0] * du[1];
    view.along_u =
        tex_vec3_sub(tex_vec3_scale(view.edges[0], dv[1]), tex_vec3_scale(view.edges[1], dv[0]));
    view.along_v =
        tex_vec3_sub(tex_vec3_scale(view.edges[1], du[0]), tex_vec3_scale(view.edges[0], du[1]));
    return view;
}

static uint8_t classify(const tangent_work *work, uint32_t first) {
    const corner_view view = view_from(work, first);
    bool wanted = false;
    for (uint32_t corner = first; corner < first + 3; corner++)
        wanted |= lacks_tangent(work->builder, work->indices[corner]);
    if (!wanted || tex_vec3_is_zero(view.edges[0]) || tex_vec3_is_zero(view.edges[1]) ||
        tex_vec3_is_zero(tex_vec3_sub(view.edges[0], view.edges[1])))
        return SKIPPED;
    if (fabs(view.area) <= (double)FLT_MIN || tex_vec3_is_zero(view.along_u) ||
        tex_vec3_is_zero(view.along_v))
        return GROUP_WITH_ANY;
    return view.area > 0 ? PRESERVING : 0;
}

/* Pairs the corners of one vertex across their edges, the earliest first where more than two
 * triangles share one. `waiting` lists corners by the vertex that their edge comes from. */
static void join_fan(tangent_work *work, const uint32_t *welded, const uint32_t *fan, size_t count,
                     uint32_t *waiting) {
    for (size_t i = count; i-- > 0;) {
        uint32_t *list = &waiting[welded[work->indices[previous_corner(fan[i])]]];
        work->before[fan[i]] = *list;
        *list = fan[i];
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t *list = &waiting[welded[work->indices[next_corner(fan[i])]]];
        work->after[fan[i]] = *list;
        if (*list != TEX_NO_INDEX)
            *list = work->before[*list];
    }
    for (size_t i = 0; i < count; i++) {
        waiting[welded[work->indices[previous_corner(fan[i])]]] = TEX_NO_INDEX;
        work->before[fan[i]] = TEX_NO_INDEX;
    }
    for (size_t i = 0; i < count; i++) {
        if (work->after[fan[i]] != TEX_NO_INDEX)
            work->before[work->after[fan[i]]] = fan[i];
    }
}

/* Sorts the corners by welded vertex, so that the cost is linear whatever the valence. */
static bool find_neighbours(tangent_work *work) {
    const tex_mesh_builder *builder = work->builder;
    const size_t vertex_count = builder->vertex_count;
    uint32_t *welded = tex_weld_vertices(builder->positions, builder->normals, uvs_of(builder),
                                         builder->vertex_count);
    uint32_t *ends = calloc(vertex_count + 1, sizeof *ends);
    uint32_t *fans = calloc(work->corner_count + 1, sizeof *fans);
    uint32_t *waiting = malloc(vertex_count * sizeof *waiting);
    const bool allocated = welded && ends && fans && waiting;
    if (allocated) {
        memset(waiting, 0xff, vertex_count * sizeof *waiting);
        for (uint32_t corner = 0; corner < work->corner_count; corner++)
            ends[welded[work->indices[corner]] + 1] += !(work->flags[corner / 3] & SKIPPED);
        for (size_t vertex = 0; vertex < vertex_count; vertex++)
            ends[vertex + 1] += ends[vertex];
        for (uint32_t corner = 0; corner < work->corner_count; corner++) {
            if (!(work->flags[corner / 3] & SKIPPED))
                fans[ends[welded[work->indices[corner]]]++] = corner;
        }
        for (size_t vertex = 0, start = 0; vertex < vertex_count; start = ends[vertex++])
            join_fan(work, welded, fans + start, ends[vertex] - start, waiting);
    }
    free(welded);
    free(ends);
    free(fans);
    free(waiting);
    return allocated;
}

static bool claim(tangent_work *work, uint32_t corner, uint8_t orientation) {
    if (corner == TEX_NO_INDEX)
        return false;
    uint8_t *flags = &work->flags[corner / 3];
    const uint8_t grouped = (uint8_t)(GROUPED << corner % 3);
    if (*flags == GROUP_WITH_ANY)
        *flags |= orientation;
    if (*flags & grouped || (*flags & PRESERVING) != orientation)
        return false;
    *flags |= grouped;
    return true;
}

static tex_vec3 weighted_tangent(const tangent_work *work, uint32_t corner, tex_vec3 normal) {
    if (work->flags[corner / 3] & GROUP_WITH_ANY)
        return (tex_vec3){0, 0, 0};
    const corner_view view = view_from(work, corner);
    const double angle = tex_vec3_angle(tex_vec3_along_plane(view.edges[0], normal),
                                        tex_vec3_along_plane(view.edges[1], normal));
    return tex_vec3_scale(tex_vec3_along_plane(view.along_u, normal), copysign(angle, view.area));
}

/* Where UVs give no direction, any in the tangent plane will do. */
static tex_vec3 any_tangent(tex_vec3 normal) {
    const bool near_x = fabs(normal.x) > fabs(normal.z);
    return tex_vec3_along_plane(near_x ? (tex_vec3){0, 0, -normal.x} : (tex_vec3){1, 0, 0}, normal);
}

static void give_tangent(tangent_work *work, uint32_t corner, uint32_t group, const float xyzw[4]) {
    tex_mesh_builder *builder = work->builder;
    const uint32_t vertex = work->indices[corner];
    if (work->last_group[vertex] != group) {
        const bool unused = lacks_tangent(builder, vertex);
        if (!unused && work->last_group[vertex] == 0)
            return; /* the file's own */
        const uint32_t copy = unused ? vertex : tex_builder_copy_vertex(builder, vertex);
        if (copy == TEX_NO_INDEX)
            return;
        memcpy(builder->tangents + 4 * (size_t)copy, xyzw, 4 * sizeof *xyzw);
        work->last_group[vertex] = group;
        work->copy[vertex] = copy;
    }
    work->indices[corner] = work->copy[vertex];
}

static void build_group(tangent_work *work, uint32_t seed) {
    const uint8_t orientation = work->flags[seed / 3] & PRESERVING;
    if (!claim(work, seed, orientation))
        return;
    uint32_t first = seed;
    size_t count = 1;
    for (uint32_t last = seed; claim(work, work->after[last], orientation); count++)
        last = work->after[last];
    for (; claim(work, work->before[first], orientation); count++)
        first = work->before[first];

    const tex_vec3 normal = tex_vec3_load(work->builder->normals + 3 * (size_t)work->indices[seed]);
    tex_vec3 sum = {0, 0, 0};
    uint32_t corner = first;
    for (size_t i = 0; i < count; i++, corner = work->after[corner])
        sum = tex_vec3_add(sum, weighted_tangent(work, corner, normal));
    const tex_vec3 tangent = tex_vec3_unit(sum);
    float xyzw[4] = {0, 0, 0, orientation ? 1.0F : -1.0F};
    tex_vec3_store(xyzw, tex_vec3_is_zero(tangent) ? any_tangent(normal) : tangent);
    corner = first;
    for (size_t i = 0; i < count; i++, corner = work->after[corner])
        give_tangent(work, corner, seed + 1, xyzw);
}

static bool build_groups(tangent_work *work) {
    tex_mesh_builder *builder = work->builder;
    for (uint32_t first = 0; first < work->corner_count; first += 3)
        work->flags[first / 3] = classify(work, first);
    if (!find_neighbours(work))
        return false;
    for (uint32_t corner = 0; corner < work->corner_count; corner++) {
        if (!(work->flags[corner / 3] & (SKIPPED | GROUP_WITH_ANY)))
            build_group(work, corner);
    }
    return !builder->failed;
}

static tex_status follow_uvs(tex_mesh_builder *builder, tex_error *error) {
    const uint32_t triangle_count = tex_builder_triangle_count(builder);
    tangent_work work = {.builder = builder,
                         .indices = (void *)builder->indices.data,
                         .corner_count = 3 * triangle_count,
                         .flags = calloc(triangle_count, sizeof(uint8_t)),
                         .after = calloc(triangle_count, 3 * sizeof(uint32_t)),
                         .before = calloc(triangle_count, 3 * sizeof(uint32_t)),
                         .last_group = calloc(builder->vertex_count, sizeof(uint32_t)),
                         .copy = calloc(builder->vertex_count, sizeof(uint32_t))};
    const bool done = work.flags && work.after && work.before && work.last_group && work.copy &&
                      build_groups(&work);
    free(work.flags);
    free(work.after);
    free(work.before);
    free(work.last_group);
    free(work.copy);
    return done ? TEX_OK : TEX_FAIL_MEMORY(error);
}

tex_status tex_make_tangents(tex_mesh_builder *builder, tex_error *error) {
    size_t vertex = 0;
    while (vertex < builder->vertex_count && !lacks_tangent(builder, vertex))
        vertex++;
    if (vertex < builder->vertex_count && builder->vertices_without_uvs < builder->vertex_count)
        TEX_TRY(follow_uvs(builder, error));
    for (; vertex < builder->vertex_count; vertex++) {
        if (!lacks_tangent(builder, vertex))
            continue;
        tex_vec3_store(builder->tangents + 4 * vertex,
                       any_tangent(tex_vec3_load(builder->normals + 3 * vertex)));
        builder->tangents[4 * vertex + 3] = 1;
    }
    return TEX_OK;
}
