/* Runs one of the mesh readers, and holds what it accepts to the promises of tex/mesh.h. */
#ifndef TEST_FUZZ_MESH_H
#define TEST_FUZZ_MESH_H

#include "fuzz/fuzz.h"
#include "mesh/readers.h"

#include <stdlib.h>

typedef tex_status mesh_reader(tex_mesh_builder *, const char *, size_t, tex_error *);

static inline bool is_unit(const float *xyz) {
    return fabs(tex_vec3_dot(tex_vec3_load(xyz), tex_vec3_load(xyz)) - 1) < 1e-4;
}

static inline void fuzz_mesh(mesh_reader *reader, const char *path, const uint8_t *data,
                             size_t size) {
    tex_buffer bytes = {0};
    tex_buffer_append(&bytes, data, size);
    tex_mesh_builder builder = {.path = path};
    tex_mesh *mesh = NULL;
    tex_error error;
    if (bytes.data && reader(&builder, bytes.data, size, &error) == TEX_OK)
        tex_builder_finish(&mesh, &builder, &error);
    for (size_t corner = 0; mesh && corner < 3 * (size_t)mesh->triangle_count; corner++) {
        const size_t vertex = mesh->indices[corner];
        if (vertex >= mesh->vertex_count || !(fabsf(mesh->positions[3 * vertex]) < 1.001F) ||
            !isfinite(mesh->uvs[2 * vertex]) || !is_unit(mesh->normals + 3 * vertex) ||
            !is_unit(mesh->tangents + 4 * vertex))
            abort();
    }
    tex_mesh_free(mesh);
    tex_builder_free(&builder);
    tex_buffer_free(&bytes);
}

#endif
