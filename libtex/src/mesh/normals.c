/* Smooth normals, after Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets"
 * (1998): each face counts by its angle at the vertex, so triangulation makes no difference.
 * Vertices at one position share a normal, which hides UV seams. */
#include "mesh/draft.h"

#include <stdlib.h>

/* A sum of angles, in radians, below which faces have cancelled: the two sides of one sheet. */
#define CANCELLED 1e-4

static bool lacks_normal(const tex_mesh_draft *draft, size_t vertex) {
    return tex_vec3_is_zero(tex_vec3_load(draft->normals + 3 * vertex));
}

/* Gives the unit normal, and the unit edge that leaves each corner. */
static tex_vec3 face_normal(const tex_mesh_draft *draft, const uint32_t corners[3],
                            tex_vec3 edges[3]) {
    for (size_t i = 0; i < 3; i++)
        edges[i] = tex_vec3_unit(
            tex_vec3_sub(tex_vec3_load(draft->positions + 3 * (size_t)corners[(i + 1) % 3]),
                         tex_vec3_load(draft->positions + 3 * (size_t)corners[i])));
    return tex_vec3_unit(tex_vec3_cross(edges[0], edges[1]));
}

static void smooth(tex_mesh_draft *draft, const uint32_t *welded, tex_vec3 *sums) {
    const uint32_t *indices = (const void *)draft->indices.data;
    const size_t corner_count = 3 * (size_t)tex_draft_triangle_count(draft);
    tex_vec3 edges[3];
    for (size_t first = 0; first < corner_count; first += 3) {
        const tex_vec3 normal = face_normal(draft, indices + first, edges);
        for (size_t i = 0; i < 3; i++) {
            const double angle = TEX_PI - tex_vec3_angle(edges[(i + 2) % 3], edges[i]);
            tex_vec3 *sum = &sums[welded[indices[first + i]]];
            *sum = tex_vec3_add(*sum, tex_vec3_scale(normal, angle));
        }
    }
    for (size_t corner = 0; corner < corner_count; corner++) {
        const size_t vertex = indices[corner];
        if (!lacks_normal(draft, vertex))
            continue;
        tex_vec3 normal = sums[welded[vertex]];
        if (tex_vec3_dot(normal, normal) < CANCELLED * CANCELLED)
            normal = face_normal(draft, indices + corner / 3 * 3, edges);
        tex_vec3_store(draft->normals + 3 * vertex, tex_vec3_unit(normal));
    }
    for (size_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        if (lacks_normal(draft, vertex)) /* none of its faces has any area */
            draft->normals[3 * vertex + 2] = 1;
    }
}

tex_status tex_make_normals(tex_mesh_draft *draft, tex_error *error) {
    size_t first = 0;
    while (first < draft->vertex_count && !lacks_normal(draft, first))
        first++;
    if (first == draft->vertex_count)
        return TEX_OK;
    uint32_t *welded = tex_weld_vertices(draft, false);
    tex_vec3 *sums = calloc(draft->vertex_count, sizeof *sums);
    const bool allocated = welded && sums;
    if (allocated)
        smooth(draft, welded, sums);
    free(welded);
    free(sums);
    return allocated ? TEX_OK : TEX_FAIL_MEMORY(error);
}
