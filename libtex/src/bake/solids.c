/* Where two triangles cross, their common line ends at two points, and at each an edge of one
 * passes through the other. So every edge is traced, and the hits are paired up. */
#include "bake/solids.h"

#include "bake/disjoint_sets.h"
#include "bake/maps.h"
#include "core/parallel.h"
#include "mesh/builder.h"

/* In the unit sphere. Edges are this much longer, so that solids which only touch meet too. */
#define OVERSHOOT 1e-4

enum { TASK_CORNERS = 3 << 12 };

tex_status tex_find_solids(tex_baker *baker, bool *several, tex_error *error) {
    uint32_t count = 0;
    for (tex_shell *shell = baker->shells; shell < baker->shells + baker->shell_count; shell++) {
        const tex_mesh *mesh = shell->mesh;
        /* Each vertex leads to an earlier one or to itself, as a member of a set does. */
        uint32_t *solids = tex_weld_vertices(mesh->positions, NULL, NULL, mesh->vertex_count);
        if (!solids)
            return TEX_FAIL_MEMORY(error);
        for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner += 3) {
            tex_sets_join(solids, mesh->indices[corner], mesh->indices[corner + 1]);
            tex_sets_join(solids, mesh->indices[corner], mesh->indices[corner + 2]);
        }
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            solids[vertex] = solids[vertex] == vertex ? ++count : solids[solids[vertex]];
        shell->solids = solids;
    }
    *several = count > 1;
    return TEX_OK;
}

typedef struct crossing {
    uint64_t faces[2]; /* a shell above a triangle; the lower first */
    float point[3];
    uint32_t edge;
} crossing;

typedef struct crossing_search {
    const tex_baker *baker;
    size_t shell;
    tex_buffer found[TEX_MAX_THREADS];
} crossing_search;

static void note_crossings(tex_buffer *found, const crossing_search *search, uint32_t corner,
                           const tex_segment *edge, const tex_hits *list) {
    const tex_shell *shells = search->baker->shells;
    for (const tex_hit *hit = list->hits; hit < list->hits + list->count; hit++) {
        if (tex_solid_of(&shells[hit->mesh], hit->at.triangle) ==
            tex_solid_of(&shells[search->shell], corner / 3))
            continue;
        const uint64_t own = (uint64_t)search->shell << 32 | corner / 3;
        const uint64_t other = (uint64_t)hit->mesh << 32 | hit->at.triangle;
        crossing made = {{TEX_MIN(own, other), TEX_MAX(own, other)},
                         .edge = corner % 3 + (own < other ? 0 : 3)};
        tex_vec3_store(made.point, tex_vec3_step(edge->origin, edge->direction, (double)hit->t));
        tex_buffer_append(found, &made, sizeof made);
    }
}

static tex_status trace_edges(void *state, size_t index, size_t worker, tex_error *error) {
    crossing_search *search = state;
    const tex_shell *shell = &search->baker->shells[search->shell];
    const uint32_t end =
        (uint32_t)TEX_MIN((index + 1) * TASK_CORNERS, 3 * (size_t)shell->mesh->triangle_count);
    for (uint32_t first = (uint32_t)index * TASK_CORNERS; first < end; first += TEX_PACKET_SIZE) {
        const uint32_t count = TEX_MIN(end - first, TEX_PACKET_SIZE);
        tex_segment edges[TEX_PACKET_SIZE];
        tex_hits lists[TEX_PACKET_SIZE];
        for (uint32_t i = 0; i < count; i++) {
            const tex_vec3 from = tex_corner_position(shell, first + i);
            const tex_vec3 to = tex_corner_position(shell, tex_next_corner(first + i));
            const double length = tex_vec3_length(tex_vec3_sub(to, from));
            edges[i] = (tex_segment){tex_vec3_mix(from, to, 0.5),
                                     length > 0 ? tex_vec3_unit(tex_vec3_sub(to, from))
                                                : (tex_vec3){0, 1, 0},
                                     -length / 2 - OVERSHOOT, length / 2 + OVERSHOOT};
        }
        tex_trace_all(search->baker->tracer, edges, count, lists);
        for (uint32_t i = 0; i < count; i++)
            note_crossings(&search->found[worker], search, first + i, &edges[i], &lists[i]);
    }
    return tex_buffer_status(&search->found[worker], error);
}

static int compare_crossings(const void *first, const void *second) {
    const crossing *a = first;
    const crossing *b = second;
    for (size_t i = 0; i < 2; i++) {
        if (a->faces[i] != b->faces[i])
            return a->faces[i] > b->faces[i] ? 1 : -1;
    }
    return (a->edge > b->edge) - (a->edge < b->edge);
}

/* A line through a corner or along an edge is found more than twice; its ends lie farthest apart.
 */
static tex_junction junction_of(const tex_baker *baker, const crossing *crossings, size_t count) {
    tex_junction junction = {0};
    double longest = -1;
    for (size_t i = 0; i < count * count; i++) {
        const tex_vec3 a = tex_vec3_load(crossings[i / count].point);
        const tex_vec3 b = tex_vec3_load(crossings[i % count].point);
        if (tex_vec3_length(tex_vec3_sub(a, b)) > longest) {
            longest = tex_vec3_length(tex_vec3_sub(a, b));
            junction.ends[0] = a;
            junction.ends[1] = b;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        const tex_shell *shell = &baker->shells[crossings->faces[i] >> 32];
        const tex_barycentric middle = {(uint32_t)crossings->faces[i], 1.0F / 3, 1.0F / 3};
        const tex_vec3 face = tex_vec3_unit(tex_shell_face(shell, middle.triangle));
        const bool turned =
            shell->inside_out || tex_vec3_dot(face, tex_shell_normal(shell, middle)) < 0;
        junction.normals[i] = tex_vec3_scale(face, turned ? -1 : 1);
    }
    return junction;
}

tex_status tex_visit_junctions(const tex_baker *baker, tex_junction_visitor *visit, void *user,
                               tex_error *error) {
    crossing_search search = {.baker = baker};
    const tex_context quiet = tex_without_progress(&baker->context);
    tex_status status = TEX_OK;
    for (; search.shell < baker->shell_count && status == TEX_OK; search.shell++) {
        const size_t corners = 3 * (size_t)baker->shells[search.shell].mesh->triangle_count;
        status = tex_parallel_for(&quiet, (corners + TASK_CORNERS - 1) / TASK_CORNERS, trace_edges,
                                  &search, error);
    }
    tex_buffer *all = search.found;
    for (size_t i = 1; i < TEX_MAX_THREADS; i++) {
        if (search.found[i].size > 0)
            tex_buffer_append(all, search.found[i].data, search.found[i].size);
        tex_buffer_free(&search.found[i]);
    }
    status = status == TEX_OK ? tex_buffer_status(all, error) : status;
    crossing *crossings = (void *)all->data;
    const size_t count = status == TEX_OK ? all->size / sizeof *crossings : 0;
    if (count > 0)
        qsort(crossings, count, sizeof *crossings, compare_crossings);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && crossings[end].faces[0] == crossings[first].faces[0] &&
               crossings[end].faces[1] == crossings[first].faces[1])
            end++;
        const tex_junction junction = junction_of(baker, crossings + first, end - first);
        visit(user, &junction);
    }
    tex_buffer_free(all);
    return status;
}
