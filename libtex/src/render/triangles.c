#include "render/triangles.h"

#include <math.h>
#include <string.h>

enum { DENSITY_BINS = 128 }; /* powers of two, with 1 in the middle */

/* Scans have slivers of next to no area in UV. So much of a surface may be drawn from a coarser mip
 * level than it asks for, rather than keep the finest in memory for it alone. */
static const double SLIVER_SHARE = 1e-4;

static void measure_triangle(const tex_mesh *mesh, const uint32_t corners[3], double *area,
                             double *uv_area) {
    double side[2][3];
    double uv[2][2];
    for (size_t s = 0; s < 2; s++) {
        const size_t from = corners[0];
        const size_t to = corners[s + 1];
        for (size_t i = 0; i < 3; i++)
            side[s][i] = (double)(mesh->positions[3 * to + i] - mesh->positions[3 * from + i]);
        for (size_t i = 0; i < 2; i++)
            uv[s][i] = (double)mesh->uvs[2 * to + i] - (double)mesh->uvs[2 * from + i];
    }
    double squared = 0;
    for (size_t i = 0; i < 3; i++) {
        const double part = side[0][i] * side[1][(i + 1) % 3] - side[0][(i + 1) % 3] * side[1][i];
        squared += part * part;
    }
    *area = sqrt(squared);
    *uv_area = fabs(uv[0][0] * uv[1][1] - uv[0][1] * uv[1][0]);
}

static double least_density(const tex_mesh *mesh, const tex_mesh_part *part) {
    double areas[DENSITY_BINS] = {0};
    double least[DENSITY_BINS] = {0};
    double total = 0;
    for (size_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++) {
        double area = 0;
        double uv_area = 0;
        measure_triangle(mesh, &mesh->indices[3 * t], &area, &uv_area);
        if (area == 0)
            continue;
        const double density = uv_area / area;
        const int power = density > 0 ? ilogb(density) + DENSITY_BINS / 2 : 0;
        const size_t bin = (size_t)TEX_MIN(TEX_MAX(power, 0), DENSITY_BINS - 1);
        least[bin] = areas[bin] > 0 ? TEX_MIN(least[bin], density) : density;
        areas[bin] += area;
        total += area;
    }
    double passed = 0;
    for (size_t bin = 0; bin < DENSITY_BINS; bin++) {
        passed += areas[bin];
        if (passed > total * SLIVER_SHARE)
            return least[bin];
    }
    return HUGE_VAL;
}

static void take_part(tex_triangles *triangles, const tex_mesh_part *part) {
    const tex_mesh *mesh = triangles->mesh;
    const int32_t material = part->material ? (int32_t)(part->material - mesh->materials) + 1 : 0;
    for (size_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++) {
        memcpy(triangles->triangles[t + 1].corners, &mesh->indices[3 * t], 3 * sizeof(int32_t));
        triangles->triangles[t + 1].material = material;
    }
    triangles->least_density[material] =
        fmin(triangles->least_density[material], least_density(mesh, part));
}

static tex_status take_extras(tex_triangles *triangles, tex_error *error) {
    const tex_mesh *mesh = triangles->mesh;
    if (!mesh->colors && !mesh->second_uvs)
        return TEX_OK;
    triangles->extras = calloc(mesh->vertex_count, sizeof *triangles->extras);
    for (size_t i = 0; triangles->extras && i < mesh->vertex_count; i++) {
        tex_vertex_extras *vertex = &triangles->extras[i];
        if (mesh->colors)
            memcpy(vertex->color, &mesh->colors[4 * i], sizeof vertex->color);
        if (mesh->second_uvs)
            memcpy(vertex->second_uv, &mesh->second_uvs[2 * i], sizeof vertex->second_uv);
    }
    return triangles->extras ? TEX_OK : TEX_FAIL_MEMORY(error);
}

tex_status tex_triangles_prepare(tex_triangles *triangles, const tex_mesh *mesh, tex_error *error) {
    *triangles = (tex_triangles){.mesh = mesh, .serial = tex_next_serial()};
    triangles->triangles = calloc((size_t)mesh->triangle_count + 1, sizeof *triangles->triangles);
    triangles->placements = malloc(mesh->triangle_count * sizeof *triangles->placements);
    triangles->attributes = malloc(mesh->vertex_count * sizeof *triangles->attributes);
    triangles->projected = malloc(mesh->vertex_count * sizeof *triangles->projected);
    triangles->least_density = malloc((mesh->material_count + 1) * sizeof(double));
    if (!triangles->triangles || !triangles->placements || !triangles->attributes ||
        !triangles->projected || !triangles->least_density)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        tex_vertex_attributes *vertex = &triangles->attributes[i];
        memcpy(vertex->normal, &mesh->normals[3 * i], sizeof vertex->normal);
        memcpy(vertex->tangent, &mesh->tangents[4 * i], sizeof vertex->tangent);
        vertex->u = mesh->uvs[2 * i];
        vertex->v = mesh->uvs[2 * i + 1];
        triangles->projected[i].handedness = mesh->tangents[4 * i + 3];
    }
    for (size_t i = 0; i <= mesh->material_count; i++)
        triangles->least_density[i] = HUGE_VAL;
    for (size_t i = 0; i < mesh->part_count; i++)
        take_part(triangles, &mesh->parts[i]);
    return take_extras(triangles, error);
}

void tex_triangles_free(tex_triangles *triangles) {
    free(triangles->triangles);
    free(triangles->attributes);
    free(triangles->extras);
    free(triangles->hull);
    free(triangles->smooth_normals);
    free(triangles->shadow_depths);
    free(triangles->least_density);
    free(triangles->projected);
    free(triangles->placements);
    free(triangles->faces);
    free(triangles->starts);
    *triangles = (tex_triangles){0};
}
