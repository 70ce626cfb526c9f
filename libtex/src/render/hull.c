#include "render/hull.h"

#include "mesh/normals.h"

#include <string.h>

/* Parts that share a vertex may give it different widths, so each gets a copy. Without `hull` it
 * only counts them. `copies` has a zero for each vertex. */
static uint32_t copy_vertices(tex_triangles *triangles, uint32_t *copies, tex_hull_vertex *hull) {
    const tex_mesh *mesh = triangles->mesh;
    uint32_t count = 0;
    for (const tex_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const uint32_t before = count;
        for (size_t t = 1; t <= part->triangle_count; t++) {
            tex_triangle triangle = triangles->triangles[part->first_triangle + t];
            for (size_t i = 0; i < 3; i++) {
                const uint32_t source = (uint32_t)triangle.corners[i];
                if (copies[source] <= before)
                    copies[source] = ++count;
                if (hull)
                    hull[copies[source] - 1] = (tex_hull_vertex){source, triangle.material};
                triangle.corners[i] = (int32_t)(mesh->vertex_count + copies[source] - 1);
            }
            triangle.material |= TEX_HULL_MATERIAL;
            if (hull)
                triangles->triangles[mesh->triangle_count + part->first_triangle + t] = triangle;
        }
    }
    return count;
}

/* `array` is the address of a pointer, which stays as it is after a failure. */
static bool grow(void *array, size_t count, size_t size) {
    void *items = NULL;
    memcpy((void *)&items, array, sizeof items);
    items = realloc(items, TEX_MAX(count, 1U) * size);
    if (items)
        memcpy(array, (void *)&items, sizeof items);
    return items;
}

#define GROW(array, count) grow((void *)&(array), count, sizeof *(array))

static bool append_hull(tex_triangles *triangles, uint32_t *copies) {
    const tex_mesh *mesh = triangles->mesh;
    const uint32_t count = copy_vertices(triangles, copies, NULL);
    const size_t vertices = (size_t)mesh->vertex_count + count;
    const size_t both = 2 * (size_t)mesh->triangle_count;
    if (!GROW(triangles->triangles, both + 1) || !GROW(triangles->placements, both) ||
        !GROW(triangles->attributes, vertices) || !GROW(triangles->projected, vertices) ||
        (triangles->extras && !GROW(triangles->extras, vertices)) || !GROW(triangles->hull, count))
        return false;
    copy_vertices(triangles, memset(copies, 0, mesh->vertex_count * sizeof *copies),
                  triangles->hull);
    for (size_t i = mesh->vertex_count; i < vertices; i++) {
        const uint32_t source = triangles->hull[i - mesh->vertex_count].source;
        triangles->attributes[i] = triangles->attributes[source];
        triangles->projected[i].handedness = triangles->projected[source].handedness;
        if (triangles->extras)
            triangles->extras[i] = triangles->extras[source];
    }
    triangles->hull_count = count;
    return true;
}

tex_status tex_triangles_add_hull(tex_triangles *triangles, bool smooth, tex_error *error) {
    const tex_mesh *mesh = triangles->mesh;
    if (!triangles->hull_count) {
        uint32_t *copies = calloc(mesh->vertex_count, sizeof *copies);
        const bool added = copies && append_hull(triangles, copies);
        free(copies);
        if (!added)
            return TEX_FAIL_MEMORY(error);
    }
    if (!smooth || triangles->smooth_normals)
        return TEX_OK;
    float *normals = calloc(mesh->vertex_count, sizeof(float[3]));
    const tex_status status = normals
                                  ? tex_smooth_normals(normals, mesh->positions, mesh->vertex_count,
                                                       mesh->indices, mesh->triangle_count, error)
                                  : TEX_FAIL_MEMORY(error);
    if (status == TEX_OK)
        triangles->smooth_normals = normals;
    else
        free(normals);
    return status;
}
