/* What the mesh suites share. */
#ifndef TEST_MESHES_H
#define TEST_MESHES_H

#include "mesh/readers.h"
#include "support/support.h"

#include <tex/file.h>

static tex_buffer notices;

static inline void hear(void *user, tex_severity severity, const char *message) {
    (void)user;
    (void)severity;
    tex_buffer_print(&notices, "%s\n", message);
}

static const tex_context listening = {.notice = hear};

static inline tex_vec3 position_at(const tex_mesh *mesh, size_t corner) {
    return tex_vec3_load(mesh->positions + 3 * (size_t)mesh->indices[corner]);
}

static inline tex_vec3 file_position_at(const tex_mesh *mesh, size_t corner) {
    return tex_vec3_add(tex_vec3_load(mesh->center),
                        tex_vec3_scale(position_at(mesh, corner), mesh->radius));
}

static inline tex_vec3 normal_at(const tex_mesh *mesh, size_t corner) {
    return tex_vec3_load(mesh->normals + 3 * (size_t)mesh->indices[corner]);
}

static inline tex_vec3 tangent_at(const tex_mesh *mesh, size_t corner) {
    return tex_vec3_load(mesh->tangents + 4 * (size_t)mesh->indices[corner]);
}

static inline float sign_at(const tex_mesh *mesh, size_t corner) {
    return mesh->tangents[4 * (size_t)mesh->indices[corner] + 3];
}

static inline tex_vec3 uv_at(const tex_mesh *mesh, size_t corner) {
    const float *uv = mesh->uvs + 2 * (size_t)mesh->indices[corner];
    return (tex_vec3){uv[0], uv[1], 0};
}

/* Twice the area, along the normal of the front. */
static inline tex_vec3 face_of(const tex_mesh *mesh, size_t triangle) {
    const tex_vec3 first = file_position_at(mesh, 3 * triangle);
    return tex_vec3_cross(tex_vec3_sub(file_position_at(mesh, 3 * triangle + 1), first),
                          tex_vec3_sub(file_position_at(mesh, 3 * triangle + 2), first));
}

static inline double length_of(tex_vec3 v) {
    return sqrt(tex_vec3_dot(v, v));
}

#define ASSERT_VECTOR(actual, ...)                                                                 \
    do {                                                                                           \
        const tex_vec3 actual_ = (actual);                                                         \
        ASSERT_QUIETLY(length_of(tex_vec3_sub(actual_, (tex_vec3){__VA_ARGS__})) < 1e-4,           \
                       "%s is (%g, %g, %g), not (%s)", #actual, actual_.x, actual_.y, actual_.z,   \
                       #__VA_ARGS__);                                                              \
    } while (0)

static inline tex_status list_path(void *list, const char *path, tex_error *error) {
    tex_buffer_print(list, "%s\n", path);
    return tex_buffer_status(list, error);
}

static inline void assert_files_are_listed(const tex_mesh *mesh, const char *source) {
    tex_buffer list = {0};
    ASSERT_OK(tex_mesh_files(source, list_path, &list, &last_error));
    for (size_t i = 0; i < mesh->file_count; i++)
        ASSERT_CONTAINS(list.data, mesh->files[i]);
    tex_buffer_free(&list);
}

/* Also holds the mesh to what its header promises. */
static inline tex_mesh *load_mesh(const char *source) {
    tex_mesh *mesh = NULL;
    ASSERT_OK(tex_mesh_load(&mesh, source, &listening, &last_error));
    assert_files_are_listed(mesh, source);
    double farthest = 0;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        ASSERT_QUIETLY(mesh->indices[corner] < mesh->vertex_count, "index %zu", corner);
        ASSERT_QUIETLY(fabs(length_of(normal_at(mesh, corner)) - 1) < 1e-5 &&
                           fabs(length_of(tangent_at(mesh, corner)) - 1) < 1e-5 &&
                           fabsf(sign_at(mesh, corner)) == 1,
                       "the frame at corner %zu", corner);
        farthest = fmax(farthest, length_of(position_at(mesh, corner)));
    }
    ck_assert_double_eq_tol(farthest, 1, 1e-6);
    uint32_t covered = 0;
    for (size_t i = 0; i < mesh->part_count; covered += mesh->parts[i++].triangle_count)
        ck_assert_uint_eq(mesh->parts[i].first_triangle, covered);
    ck_assert_uint_eq(covered, mesh->triangle_count);
    return mesh;
}

static inline tex_mesh *mesh_of_text(const char *text) {
    write_text("m.obj", text);
    return load_mesh("m.obj");
}

/* One pixel, with as many channels as `pixel` has bytes. */
static inline void write_pixel(const char *path, const char *pixel) {
    tex_image image = image_of((tex_shape){1, 1, (uint32_t)strlen(pixel), TEX_SAMPLE_U8}, pixel);
    ASSERT_OK(tex_image_save(&image, path, NULL, &last_error));
    tex_image_free(&image);
}

#endif
