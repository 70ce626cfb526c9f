#include "bake/shell.h"

#include <stdlib.h>

/* Embree passes over triangles beyond about 1e18. Meshes this far apart are refused anyway. */
#define FARTHEST 1e12

tex_status tex_shell_create(tex_shell *shell, const tex_mesh *mesh, const tex_mesh *low,
                            tex_error *error) {
    *shell = (tex_shell){.mesh = mesh,
                         .positions = calloc(3 * (size_t)mesh->vertex_count + 1, sizeof(float))};
    if (!shell->positions)
        return TEX_FAIL_MEMORY(error);
    const double scale = fmin((double)mesh->radius / (double)low->radius, FARTHEST);
    double shift[3];
    for (size_t axis = 0; axis < 3; axis++)
        shift[axis] = tex_clamp(((double)mesh->center[axis] - (double)low->center[axis]) /
                                    (double)low->radius,
                                -FARTHEST, FARTHEST);
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i += 3) {
        const tex_vec3 position = tex_vec3_step((tex_vec3){shift[0], shift[1], shift[2]},
                                                tex_vec3_load(mesh->positions + i), scale);
        const tex_box point = {position, position};
        tex_vec3_store(shell->positions + i, position);
        shell->box = i ? tex_box_join(shell->box, point) : point;
    }
    return TEX_OK;
}

void tex_shell_free(tex_shell *shell) {
    free(shell->positions);
    free(shell->groups);
    free(shell->solids);
    free(shell->creases);
    free(shell->patches);
    free(shell->normal_rows);
    free(shell->corner_normals);
    *shell = (tex_shell){0};
}

tex_vec3 tex_shell_normal(const tex_shell *shell, tex_barycentric at) {
    static const uint32_t in_order[3] = {0, 1, 2};
    const uint32_t row = shell->normal_rows ? shell->normal_rows[at.triangle] : 0;
    const tex_vec3 normal =
        tex_vec3_unit(row ? tex_interpolate((const float *)&shell->corner_normals[row - 1], 3,
                                            in_order, (tex_barycentric){0, at.u, at.v})
                          : tex_interpolate(shell->mesh->normals, 3, shell->mesh->indices, at));
    return tex_vec3_is_zero(normal) ? tex_corner_normal(shell, 3 * at.triangle) : normal;
}

void tex_scatter_points(tex_barycentric *points, size_t count, const tex_shell *shell,
                        const uint32_t *triangles, size_t triangle_count) {
    /* Roberts's R2 sequence, from the plastic number. */
    static const double steps[2] = {0.7548776662466927, 0.5698402909980532};
    double total = 0;
    for (uint32_t i = 0; i < triangle_count; i++)
        total += tex_vec3_length(tex_shell_face(shell, triangles ? triangles[i] : i));
    double passed = 0;
    uint32_t next = 0;
    uint32_t triangle = 0;
    for (size_t i = 0; i < count; i++) {
        const double place = (double)i + 0.5;
        for (; next < triangle_count && passed <= total * place / (double)count; next++) {
            triangle = triangles ? triangles[next] : next;
            passed += tex_vec3_length(tex_shell_face(shell, triangle));
        }
        const double u = fmod(place * steps[0], 1);
        const double v = fmod(place * steps[1], 1);
        const bool folds = u + v > 1;
        points[i] =
            (tex_barycentric){triangle, (float)(folds ? 1 - u : u), (float)(folds ? 1 - v : v)};
    }
}
