/* The accessors that texkit makes itself. */
#include "engine/gltf/writer.h"

/* Added to x, so that a shader can tell smooth normals from a real UV set, or from none. */
#define SMOOTH_MARK 8

static size_t end_floats(tex_glb *glb, const tex_vertex_rows *vertices, size_t width) {
    const tex_gltf_accessor layout = {
        .count = vertices->count, .width = width, .type = TEX_GLTF_FLOAT};
    return tex_glb_end_accessor(glb, &layout, TEX_GLTF_VERTICES, NULL);
}

size_t tex_write_floats(tex_glb *glb, const tex_vertex_rows *vertices, const float *values,
                        size_t width) {
    for (size_t i = 0; i < vertices->count; i++)
        tex_buffer_append(&glb->binary, values + width * vertices->rows[i], width * sizeof *values);
    return end_floats(glb, vertices, width);
}

size_t tex_write_uvs(tex_glb *glb, const tex_vertex_rows *vertices, const float *uvs,
                     float stretch) {
    for (size_t i = 0; i < vertices->count; i++) {
        const float *uv = uvs + 2 * (size_t)vertices->rows[i];
        tex_buffer_append(&glb->binary, (const float[]){stretch * uv[0], 1 - uv[1]},
                          2 * sizeof *uv);
    }
    return end_floats(glb, vertices, 2);
}

static tex_vec3 tangent_of(const tex_vertex_rows *vertices, size_t vertex) {
    const tex_vec3 stored = tex_vec3_load(vertices->tangents + 4 * vertex);
    const tex_vec3 square =
        tex_vec3_along_plane(stored, tex_vec3_load(vertices->normals + 3 * vertex));
    return tex_vec3_is_zero(square) ? stored : square;
}

size_t tex_write_tangents(tex_glb *glb, const tex_vertex_rows *vertices) {
    for (size_t i = 0; i < vertices->count; i++) {
        const size_t vertex = vertices->rows[i];
        float xyzw[4] = {[3] = vertices->tangents[4 * vertex + 3]};
        tex_vec3_store(xyzw, tangent_of(vertices, vertex));
        tex_buffer_append(&glb->binary, xyzw, sizeof xyzw);
    }
    return end_floats(glb, vertices, 4);
}

/* Octahedral, in the vertex's tangent frame, which an engine turns with the skin. */
size_t tex_write_smooth_normals(tex_glb *glb, const tex_vertex_rows *vertices) {
    for (size_t i = 0; i < vertices->count; i++) {
        const size_t vertex = vertices->rows[i];
        const tex_vec3 smooth = tex_vec3_load(vertices->smooth + 3 * vertex);
        const tex_vec3 normal = tex_vec3_load(vertices->normals + 3 * vertex);
        const tex_vec3 tangent = tangent_of(vertices, vertex);
        const double x = tex_vec3_dot(smooth, tangent);
        const double y = tex_vec3_dot(smooth, tex_vec3_cross(normal, tangent)) *
                         (double)vertices->tangents[4 * vertex + 3];
        const double z = tex_vec3_dot(smooth, normal);
        const double sum = fmax(fabs(x) + fabs(y) + fabs(z), 1e-9);
        const float code[2] = {
            (float)(SMOOTH_MARK + (z < 0 ? copysign(1 - fabs(y) / sum, x) : x / sum)),
            (float)(z < 0 ? copysign(1 - fabs(x) / sum, y) : y / sum)};
        tex_buffer_append(&glb->binary, code, sizeof code);
    }
    return end_floats(glb, vertices, 2);
}

size_t tex_write_indices(tex_glb *glb, const uint32_t *indices, size_t count) {
    const tex_gltf_accessor layout = {.count = count, .width = 1, .type = TEX_GLTF_UINT32};
    tex_buffer_append(&glb->binary, indices, count * sizeof *indices);
    return tex_glb_end_accessor(glb, &layout, TEX_GLTF_INDICES, NULL);
}
