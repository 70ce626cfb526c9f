#include "mesh/builder.h"

#include "mesh/normals.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Past this a float cannot tell one texel of a repeat from the next, and sums of it overflow. */
#define LARGEST_UV 1e9

/* A name may be copied for each instance. */
enum { LONGEST_NAME = 255 };

/* A finished mesh keeps its builder, which owns the memory. */
typedef struct owned_mesh {
    tex_mesh mesh;
    tex_mesh_builder builder;
} owned_mesh;

tex_status tex_check_mesh_limit(uint64_t count, uint64_t most, const char *things,
                                tex_error *error) {
    const bool round = most % 1000000 == 0;
    if (count <= most)
        return TEX_OK;
    return TEX_FAIL(error, TEX_ERROR_LIMIT,
                    "has more than the limit of %u %s%s; decimate it, or export a part of it",
                    (uint32_t)(round ? most / 1000000 : most), round ? "million " : "", things);
}

static size_t width_of(tex_vertex_extra extra) {
    return extra == TEX_EXTRA_COLOR ? 4 : 2;
}

static void reset_extra(tex_mesh_builder *builder, tex_vertex_extra extra, size_t vertex) {
    static const float white[] = {1, 1, 1, 1};
    if (builder->extras[extra])
        memcpy(builder->extras[extra] + width_of(extra) * vertex,
               extra == TEX_EXTRA_COLOR ? white : builder->uvs + 2 * vertex,
               width_of(extra) * sizeof(float));
}

static float usable_uv(double value) {
    return fabs(value) < LARGEST_UV ? (float)value : 0;
}

static bool grow_floats(float **array, size_t count) {
    float *grown = realloc(*array, count * sizeof *grown);
    if (grown)
        *array = grown;
    return grown != NULL;
}

static uint32_t next_vertex(tex_mesh_builder *builder) {
    if (builder->vertex_count == builder->vertex_capacity && !builder->failed) {
        const size_t capacity = (size_t)builder->vertex_capacity * 3 / 2 + 1024;
        builder->failed = !grow_floats(&builder->positions, 3 * capacity) ||
                          !grow_floats(&builder->normals, 3 * capacity) ||
                          !grow_floats(&builder->uvs, 2 * capacity) ||
                          !grow_floats(&builder->tangents, 4 * capacity);
        for (tex_vertex_extra i = 0; i < TEX_EXTRA_COUNT; i++)
            builder->failed |=
                builder->extras[i] && !grow_floats(&builder->extras[i], width_of(i) * capacity);
        builder->vertex_capacity = (uint32_t)capacity;
    }
    return builder->failed ? TEX_NO_INDEX : builder->vertex_count++;
}

uint32_t tex_builder_add_vertex(tex_mesh_builder *builder, const tex_vertex *vertex) {
    const size_t index = next_vertex(builder);
    if (index == TEX_NO_INDEX)
        return TEX_NO_INDEX;
    if (index == 0)
        builder->origin = vertex->position;
    const tex_vec3 normal = tex_vec3_unit(vertex->normal);
    const tex_vec3 tangent = tex_vec3_unit(vertex->tangent);
    /* A stored tangent means nothing without the normal that it was made for. */
    const bool has_tangent =
        vertex->sign != 0 && !tex_vec3_is_zero(tex_vec3_cross(normal, tangent));
    tex_vec3_store(builder->positions + 3 * index, tex_vec3_sub(vertex->position, builder->origin));
    tex_vec3_store(builder->normals + 3 * index, normal);
    tex_vec3_store(builder->tangents + 4 * index, tangent);
    builder->tangents[4 * index + 3] = !has_tangent ? 0.0F : vertex->sign < 0 ? -1.0F : 1.0F;
    for (size_t axis = 0; axis < 2; axis++)
        builder->uvs[2 * index + axis] = usable_uv(vertex->uv[axis]);
    for (tex_vertex_extra extra = 0; extra < TEX_EXTRA_COUNT; extra++)
        reset_extra(builder, extra, index);
    builder->lacks_normals |= tex_vec3_is_zero(normal);
    return (uint32_t)index;
}

void tex_builder_lack_uvs(tex_mesh_builder *builder) {
    const tex_mesh_part *parts = (const void *)builder->parts.data;
    const size_t count = builder->parts.size / sizeof *parts;
    const tex_mesh_material *material = count ? parts[count - 1].material : NULL;
    builder->vertices_without_uvs++;
    if (!builder->untextured_faces)
        builder->untextured_faces = !material || tex_material_has_textures(material);
}

void tex_builder_set(tex_mesh_builder *builder, tex_vertex_extra extra, uint32_t vertex,
                     const double *values) {
    const size_t width = width_of(extra);
    if (!builder->extras[extra] && !builder->failed) {
        builder->failed = !grow_floats(&builder->extras[extra], width * builder->vertex_capacity);
        for (size_t i = 0; i < builder->vertex_count; i++)
            reset_extra(builder, extra, i);
    }
    for (size_t i = 0; i < width && !builder->failed; i++)
        builder->extras[extra][width * vertex + i] =
            extra == TEX_EXTRA_COLOR ? (float)tex_clamp(values[i], 0, 1) : usable_uv(values[i]);
}

uint32_t tex_builder_copy_vertex(tex_mesh_builder *builder, uint32_t index) {
    const size_t from = index;
    const size_t to = next_vertex(builder);
    if (to == TEX_NO_INDEX)
        return TEX_NO_INDEX;
    memcpy(builder->positions + 3 * to, builder->positions + 3 * from, 3 * sizeof(float));
    memcpy(builder->normals + 3 * to, builder->normals + 3 * from, 3 * sizeof(float));
    memcpy(builder->uvs + 2 * to, builder->uvs + 2 * from, 2 * sizeof(float));
    memcpy(builder->tangents + 4 * to, builder->tangents + 4 * from, 4 * sizeof(float));
    for (tex_vertex_extra i = 0; i < TEX_EXTRA_COUNT; i++) {
        if (builder->extras[i])
            memcpy(builder->extras[i] + width_of(i) * to, builder->extras[i] + width_of(i) * from,
                   width_of(i) * sizeof(float));
    }
    return (uint32_t)to;
}

static bool append(tex_mesh_builder *builder, tex_buffer *array, const void *item, size_t size) {
    tex_buffer_append(array, item, size);
    builder->failed |= array->failed;
    return !builder->failed;
}

void tex_builder_add_triangle(tex_mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[3] = {a, b, c};
    append(builder, &builder->indices, corners, sizeof corners);
}

void tex_builder_begin_part(tex_mesh_builder *builder, tex_mesh_part part) {
    part.name = part.name ? part.name : "";
    part.ancestors = part.ancestors ? part.ancestors : "";
    part.first_triangle = tex_builder_triangle_count(builder);
    append(builder, &builder->parts, &part, sizeof part);
}

void *tex_builder_allocate(tex_mesh_builder *builder, size_t size) {
    char *block = builder->failed ? NULL : calloc(size + 1, 1);
    if (block && append(builder, &builder->blocks, &block, sizeof block))
        return block;
    free(block);
    builder->failed = true;
    return NULL;
}

const char *tex_builder_keep(tex_mesh_builder *builder, const void *bytes, size_t size) {
    char *copy = tex_builder_allocate(builder, size);
    return copy && size ? memcpy(copy, bytes, size) : "";
}

const char *tex_builder_keep_name(tex_mesh_builder *builder, const char *name, size_t length) {
    length = tex_strnlen(name, TEX_MIN(length, LONGEST_NAME));
    char *copy = length ? tex_builder_allocate(builder, length) : NULL;
    if (!copy)
        return "";
    tex_make_printable(memcpy(copy, name, length));
    return copy;
}

const char *tex_builder_add_file(tex_mesh_builder *builder, const char *path) {
    const char *const *files = (const void *)builder->files.data;
    const tex_file_id *ids = (const void *)builder->file_ids.data;
    const tex_file_id id = tex_path_status(path).id;
    for (size_t i = 0; !builder->failed && i < builder->files.size / sizeof *files; i++) {
        /* Some network drives give no file a number. */
        if (id.number ? tex_compare_file_ids(&ids[i], &id) == 0 : strcmp(files[i], path) == 0)
            return files[i];
    }
    const char *copy = tex_builder_keep(builder, path, strlen(path));
    append(builder, &builder->files, &copy, sizeof copy);
    append(builder, &builder->file_ids, &id, sizeof id);
    return copy;
}

static tex_status fit_unit_sphere(tex_mesh *mesh, tex_mesh_builder *builder, tex_error *error) {
    const size_t value_count = 3 * (size_t)builder->vertex_count;
    float low[3] = {0, 0, 0}; /* the first vertex */
    float high[3] = {0, 0, 0};
    for (size_t i = 0; i < value_count; i++) {
        const float value = builder->positions[i];
        if (!(fabsf(value) < FLT_MAX / 4))
            return TEX_FAIL(error, TEX_ERROR_FORMAT,
                            "is damaged: a vertex is infinite or not a number; export it again");
        low[i % 3] = TEX_MIN(low[i % 3], value);
        high[i % 3] = TEX_MAX(high[i % 3], value);
    }
    const tex_vec3 center =
        tex_vec3_scale(tex_vec3_add(tex_vec3_load(low), tex_vec3_load(high)), 0.5);
    double farthest = 0;
    for (size_t i = 0; i < value_count; i += 3) {
        const tex_vec3 offset = tex_vec3_sub(tex_vec3_load(builder->positions + i), center);
        farthest = TEX_MAX(farthest, tex_vec3_dot(offset, offset));
    }
    if (farthest == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "has all its vertices at one point; check its scale, and export it again");
    const double radius = sqrt(farthest);
    for (size_t i = 0; i < value_count; i += 3) {
        const tex_vec3 offset = tex_vec3_sub(tex_vec3_load(builder->positions + i), center);
        tex_vec3_store(builder->positions + i, tex_vec3_scale(offset, 1 / radius));
    }
    const tex_vec3 moved = tex_vec3_add(center, builder->origin);
    const double largest = (double)FLT_MAX;
    mesh->center[0] = (float)tex_clamp(moved.x, -largest, largest);
    mesh->center[1] = (float)tex_clamp(moved.y, -largest, largest);
    mesh->center[2] = (float)tex_clamp(moved.z, -largest, largest);
    mesh->radius = (float)radius;
    return TEX_OK;
}

/* Gives how many parts are left once the empty ones are gone. */
static size_t count_triangles_of_parts(tex_mesh_builder *builder) {
    tex_mesh_part *parts = (void *)builder->parts.data;
    const size_t count = builder->parts.size / sizeof *parts;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t end =
            i + 1 < count ? parts[i + 1].first_triangle : tex_builder_triangle_count(builder);
        parts[i].triangle_count = end - parts[i].first_triangle;
        if (parts[i].material)
            builder->materials[parts[i].material - builder->materials].triangle_count +=
                parts[i].triangle_count;
        if (parts[i].triangle_count > 0)
            parts[kept++] = parts[i];
    }
    return kept;
}

static tex_status check_content(const tex_mesh_builder *builder, tex_error *error) {
    if (builder->failed)
        return TEX_FAIL_MEMORY(error);
    if (tex_builder_triangle_count(builder) == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "has no triangles; export a mesh, not only points, lines or a rig");
    if (builder->untextured_faces &&
        (builder->vertices_without_uvs < builder->vertex_count || builder->image_count > 0))
        tex_notify(builder->context, TEX_WARNING,
                   "%s: some faces have no UVs, so each shows a single texel; unwrap them",
                   builder->path);
    return TEX_OK;
}

tex_status tex_builder_finish(tex_mesh **mesh, tex_mesh_builder *builder, tex_error *error) {
    const uint32_t *indices = (const void *)builder->indices.data;
    const uint32_t triangle_count = tex_builder_triangle_count(builder);
    tex_mesh made = {.format = builder->format,
                     .has_uvs = builder->vertices_without_uvs < builder->vertex_count,
                     .has_normals = !builder->lacks_normals,
                     .triangle_count = triangle_count,
                     .indices = indices,
                     .parts = (const void *)builder->parts.data,
                     .material_count = builder->material_count,
                     .materials = builder->materials,
                     .image_count = builder->image_count,
                     .images = builder->images,
                     .file_count = builder->files.size / sizeof *made.files,
                     .files = (const void *)builder->files.data};
    tex_builder_name_materials(builder);
    TEX_TRY(check_content(builder, error));
    TEX_TRY(fit_unit_sphere(&made, builder, error));
    TEX_TRY(tex_smooth_normals(builder->normals, builder->positions, builder->vertex_count, indices,
                               triangle_count, error));
    TEX_TRY(tex_make_tangents(builder, error));
    made.part_count = count_triangles_of_parts(builder);
    made.vertex_count = builder->vertex_count;
    made.positions = builder->positions;
    made.normals = builder->normals;
    made.uvs = builder->uvs;
    made.tangents = builder->tangents;
    made.second_uvs = builder->extras[TEX_EXTRA_SECOND_UV];
    made.colors = builder->extras[TEX_EXTRA_COLOR];
    owned_mesh *owned = malloc(sizeof *owned);
    if (!owned)
        return TEX_FAIL_MEMORY(error);
    *owned = (owned_mesh){made, *builder};
    *builder = (tex_mesh_builder){0};
    *mesh = &owned->mesh;
    return TEX_OK;
}

void tex_builder_free(tex_mesh_builder *builder) {
    void **blocks = (void *)builder->blocks.data;
    for (size_t i = 0; i < builder->blocks.size / sizeof *blocks; i++)
        free(blocks[i]);
    free(builder->positions);
    free(builder->normals);
    free(builder->uvs);
    free(builder->tangents);
    for (size_t i = 0; i < TEX_EXTRA_COUNT; i++)
        free(builder->extras[i]);
    tex_buffer_free(&builder->indices);
    tex_buffer_free(&builder->parts);
    tex_buffer_free(&builder->files);
    tex_buffer_free(&builder->file_ids);
    tex_buffer_free(&builder->blocks);
}

void tex_mesh_free(tex_mesh *mesh) {
    if (mesh)
        tex_builder_free(&((owned_mesh *)mesh)->builder);
    free(mesh);
}
