/* Smooth normals, after Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets"
 * (1998): each face counts by its angle at the vertex, so triangulation makes no difference.
 * Vertices at one position share a normal, which hides UV seams. */
#include "mesh/normals.h"

#include "mesh/builder.h"

#include <stdlib.h>

/* A sum of angles, in radians, below which faces have cancelled: the two sides of one sheet. */
#define CANCELLED 1e-4

static bool lacks_normal(const float *normals, size_t vertex) {
    return tex_vec3_is_zero(tex_vec3_load(normals + 3 * vertex));
}

/* Gives the unit normal, and the unit edge that leaves each corner. */
static tex_vec3 face_normal(const float *positions, const uint32_t corners[3], tex_vec3 edges[3]) {
    for (size_t i = 0; i < 3; i++)
        edges[i] =
            tex_vec3_unit(tex_vec3_sub(tex_vec3_load(positions + 3 * (size_t)corners[(i + 1) % 3]),
                                       tex_vec3_load(positions + 3 * (size_t)corners[i])));
    return tex_vec3_unit(tex_vec3_cross(edges[0], edges[1]));
}

tex_status tex_smooth_normals(float *normals, const float *positions, uint32_t vertex_count,
                              const uint32_t *indices, uint32_t triangle_count, tex_error *error) {
    size_t lacking = 0;
    while (lacking < vertex_count && !lacks_normal(normals, lacking))
        lacking++;
    if (lacking == vertex_count)
        return TEX_OK;
    uint32_t *welded = tex_weld_vertices(positions, NULL, NULL, vertex_count);
    tex_vec3 *sums = welded ? calloc(vertex_count, sizeof *sums) : NULL;
    if (!sums) {
        free(welded);
        return TEX_FAIL_MEMORY(error);
    }
    tex_vec3 edges[3];
    for (size_t first = 0; first < 3 * (size_t)triangle_count; first += 3) {
        const tex_vec3 normal = face_normal(positions, indices + first, edges);
        for (size_t i = 0; i < 3; i++) {
            const double angle = TEX_PI - tex_vec3_angle(edges[(i + 2) % 3], edges[i]);
            tex_vec3 *sum = &sums[welded[indices[first + i]]];
            *sum = tex_vec3_add(*sum, tex_vec3_scale(normal, angle));
        }
    }
    for (size_t corner = 0; corner < 3 * (size_t)triangle_count; corner++) {
        const size_t vertex = indices[corner];
        if (!lacks_normal(normals, vertex))
            continue;
        tex_vec3 normal = sums[welded[vertex]];
        if (tex_vec3_dot(normal, normal) < CANCELLED * CANCELLED)
            normal = face_normal(positions, indices + corner / 3 * 3, edges);
        tex_vec3_store(normals + 3 * vertex, tex_vec3_unit(normal));
    }
    for (size_t vertex = lacking; vertex < vertex_count; vertex++) {
        if (lacks_normal(normals, vertex)) /* none of its faces has any area */
            normals[3 * vertex + 2] = 1;
    }
    free(welded);
    free(sums);
    return TEX_OK;
}
