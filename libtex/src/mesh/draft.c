#include "mesh/draft.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Past this a float cannot tell one texel of a repeat from the next, and sums of it overflow. */
#define LARGEST_UV 1e9

/* A name may be copied for each instance. */
enum { LONGEST_NAME = 255 };
/* The renderer counts them in 16 bits. */
enum { MOST_MATERIALS = 65534 };

typedef struct draft_part {
    const char *name;
    uint32_t first_triangle;
    uint32_t material;
} draft_part;

/* A finished mesh keeps its draft, which owns the memory. */
typedef struct owned_mesh {
    tex_mesh mesh;
    tex_mesh_draft draft;
} owned_mesh;

tex_status tex_check_triangle_count(uint64_t count, tex_error *error) {
    if (count > TEX_MAX_TRIANGLES)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "has more than the limit of %u million triangles; decimate it, or export "
                        "a part of it",
                        TEX_MAX_TRIANGLES / 1000000);
    return TEX_OK;
}

static bool grow_floats(float **array, size_t count) {
    float *grown = realloc(*array, count * sizeof *grown);
    if (grown)
        *array = grown;
    return grown != NULL;
}

static uint32_t next_vertex(tex_mesh_draft *draft) {
    if (draft->vertex_count == draft->vertex_capacity && !draft->failed) {
        const size_t capacity = (size_t)draft->vertex_capacity * 3 / 2 + 1024;
        draft->failed = !grow_floats(&draft->positions, 3 * capacity) ||
                        !grow_floats(&draft->normals, 3 * capacity) ||
                        !grow_floats(&draft->uvs, 2 * capacity) ||
                        !grow_floats(&draft->tangents, 4 * capacity);
        draft->vertex_capacity = (uint32_t)capacity;
    }
    return draft->failed ? TEX_NO_INDEX : draft->vertex_count++;
}

uint32_t tex_draft_add_vertex(tex_mesh_draft *draft, const tex_vertex *vertex) {
    const size_t index = next_vertex(draft);
    if (index == TEX_NO_INDEX)
        return TEX_NO_INDEX;
    if (index == 0)
        draft->origin = vertex->position;
    const tex_vec3 normal = tex_vec3_unit(vertex->normal);
    const tex_vec3 tangent = tex_vec3_unit(vertex->tangent);
    /* A stored tangent means nothing without the normal that it was made for. */
    const bool has_tangent =
        vertex->sign != 0 && !tex_vec3_is_zero(tex_vec3_cross(normal, tangent));
    tex_vec3_store(draft->positions + 3 * index, tex_vec3_sub(vertex->position, draft->origin));
    tex_vec3_store(draft->normals + 3 * index, normal);
    tex_vec3_store(draft->tangents + 4 * index, tangent);
    draft->tangents[4 * index + 3] = !has_tangent ? 0.0F : vertex->sign < 0 ? -1.0F : 1.0F;
    for (size_t axis = 0; axis < 2; axis++)
        draft->uvs[2 * index + axis] =
            fabs(vertex->uv[axis]) < LARGEST_UV ? (float)vertex->uv[axis] : 0;
    return (uint32_t)index;
}

uint32_t tex_draft_copy_vertex(tex_mesh_draft *draft, uint32_t index) {
    const size_t from = index;
    const size_t to = next_vertex(draft);
    if (to == TEX_NO_INDEX)
        return TEX_NO_INDEX;
    memcpy(draft->positions + 3 * to, draft->positions + 3 * from, 3 * sizeof(float));
    memcpy(draft->normals + 3 * to, draft->normals + 3 * from, 3 * sizeof(float));
    memcpy(draft->uvs + 2 * to, draft->uvs + 2 * from, 2 * sizeof(float));
    memcpy(draft->tangents + 4 * to, draft->tangents + 4 * from, 4 * sizeof(float));
    return (uint32_t)to;
}

static uint32_t append(tex_mesh_draft *draft, tex_buffer *array, const void *item, size_t size) {
    tex_buffer_append(array, item, size);
    draft->failed |= array->failed;
    return draft->failed ? TEX_NO_INDEX : (uint32_t)(array->size / size - 1);
}

void tex_draft_add_triangle(tex_mesh_draft *draft, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[3] = {a, b, c};
    append(draft, &draft->indices, corners, sizeof corners);
}

void tex_draft_begin_part(tex_mesh_draft *draft, const char *name, uint32_t material) {
    const draft_part part = {name, tex_draft_triangle_count(draft), material};
    append(draft, &draft->parts, &part, sizeof part);
}

static char *keep_block(tex_mesh_draft *draft, size_t size) {
    char *block = draft->failed ? NULL : calloc(size + 1, 1);
    if (block && append(draft, &draft->blocks, &block, sizeof block) != TEX_NO_INDEX)
        return block;
    free(block);
    draft->failed = true;
    return NULL;
}

const char *tex_draft_keep(tex_mesh_draft *draft, const void *bytes, size_t size) {
    char *copy = keep_block(draft, size);
    return copy && size ? memcpy(copy, bytes, size) : "";
}

const char *tex_draft_keep_name(tex_mesh_draft *draft, const char *name, size_t length) {
    length = tex_strnlen(name, TEX_MIN(length, LONGEST_NAME));
    char *copy = length ? keep_block(draft, length) : NULL;
    if (!copy)
        return "";
    tex_make_printable(memcpy(copy, name, length));
    return copy;
}

tex_draft_material tex_draft_plain_material(void) {
    tex_draft_material plain = {.material = {.name = "",
                                             .base_color = {1, 1, 1, 1},
                                             .roughness = 0.5F,
                                             .normal_scale = 1,
                                             .occlusion_strength = 1,
                                             .alpha_cutoff = 0.5F}};
    for (size_t map = 0; map < TEX_KIND_COUNT; map++) {
        plain.images[map] = TEX_NO_INDEX;
        plain.material.textures[map] = (tex_mesh_texture){.transform = {{1, 0, 0}, {0, 1, 0}}};
    }
    return plain;
}

tex_status tex_draft_add_material(tex_mesh_draft *draft, const tex_draft_material *material,
                                  uint32_t *index, tex_error *error) {
    if (draft->materials.size / sizeof *material == MOST_MATERIALS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "has more than the limit of %d materials; export a part of it",
                        MOST_MATERIALS);
    *index = append(draft, &draft->materials, material, sizeof *material);
    return draft->failed ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

uint32_t tex_draft_embed_image(tex_mesh_draft *draft, const char *name, const void *bytes,
                               size_t size) {
    const tex_mesh_image image = {.name = tex_draft_keep_name(draft, name, strlen(name)),
                                  .bytes = tex_draft_keep(draft, bytes, size),
                                  .size = size};
    return append(draft, &draft->images, &image, sizeof image);
}

uint32_t tex_draft_link_image(tex_mesh_draft *draft, const char *path) {
    const char *kept = tex_draft_add_file(draft, path);
    const tex_mesh_image *images = (const void *)draft->images.data;
    for (uint32_t i = 0; i < draft->images.size / sizeof *images; i++) {
        if (images[i].path == kept)
            return i;
    }
    const tex_mesh_image image = {.name = tex_draft_keep_name(draft, path, SIZE_MAX), .path = kept};
    return append(draft, &draft->images, &image, sizeof image);
}

const char *tex_draft_add_file(tex_mesh_draft *draft, const char *path) {
    const char *const *files = (const void *)draft->files.data;
    const tex_file_id *ids = (const void *)draft->file_ids.data;
    const tex_file_id id = tex_path_status(path).id;
    for (size_t i = 0; !draft->failed && i < draft->files.size / sizeof *files; i++) {
        if (tex_compare_file_ids(&ids[i], &id) == 0)
            return files[i];
    }
    const char *copy = tex_draft_keep(draft, path, strlen(path));
    append(draft, &draft->files, &copy, sizeof copy);
    append(draft, &draft->file_ids, &id, sizeof id);
    return copy;
}

static tex_status fit_unit_sphere(tex_mesh *mesh, tex_mesh_draft *draft, tex_error *error) {
    const size_t value_count = 3 * (size_t)draft->vertex_count;
    float low[3] = {0, 0, 0}; /* the first vertex */
    float high[3] = {0, 0, 0};
    for (size_t i = 0; i < value_count; i++) {
        const float value = draft->positions[i];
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
        const tex_vec3 offset = tex_vec3_sub(tex_vec3_load(draft->positions + i), center);
        farthest = TEX_MAX(farthest, tex_vec3_dot(offset, offset));
    }
    if (farthest == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "has all its vertices at one point; check its scale, and export it again");
    const double radius = sqrt(farthest);
    for (size_t i = 0; i < value_count; i += 3) {
        const tex_vec3 offset = tex_vec3_sub(tex_vec3_load(draft->positions + i), center);
        tex_vec3_store(draft->positions + i, tex_vec3_scale(offset, 1 / radius));
    }
    const tex_vec3 moved = tex_vec3_add(center, draft->origin);
    const double largest = (double)FLT_MAX;
    mesh->center[0] = (float)tex_clamp(moved.x, -largest, largest);
    mesh->center[1] = (float)tex_clamp(moved.y, -largest, largest);
    mesh->center[2] = (float)tex_clamp(moved.z, -largest, largest);
    mesh->radius = (float)radius;
    return TEX_OK;
}

static tex_mesh_material *link_materials(tex_mesh *mesh, tex_mesh_draft *draft) {
    const tex_draft_material *drafts = (const void *)draft->materials.data;
    const size_t count = draft->materials.size / sizeof *drafts;
    tex_mesh_material *materials = (void *)keep_block(draft, count * sizeof *materials);
    mesh->images = (const void *)draft->images.data;
    mesh->image_count = draft->images.size / sizeof *mesh->images;
    mesh->materials = materials;
    mesh->material_count = count;
    for (size_t i = 0; materials && i < count; i++) {
        materials[i] = drafts[i].material;
        for (size_t map = 0; map < TEX_KIND_COUNT; map++) {
            const uint32_t image = drafts[i].images[map];
            materials[i].textures[map].image = image == TEX_NO_INDEX ? NULL : mesh->images + image;
        }
    }
    return materials;
}

static void link_parts(tex_mesh *mesh, tex_mesh_draft *draft, tex_mesh_material *materials) {
    const draft_part *drafts = (const void *)draft->parts.data;
    const size_t count = draft->parts.size / sizeof *drafts;
    tex_mesh_part *parts = (void *)keep_block(draft, count * sizeof *parts);
    mesh->parts = parts;
    for (size_t i = 0; parts && i < count; i++) {
        const draft_part *part = &drafts[i];
        const uint32_t end = i + 1 < count ? part[1].first_triangle : mesh->triangle_count;
        const uint32_t length = end - part->first_triangle;
        tex_mesh_material *material =
            part->material == TEX_NO_INDEX ? NULL : materials + part->material;
        if (material)
            material->triangle_count += length;
        if (length > 0)
            parts[mesh->part_count++] =
                (tex_mesh_part){part->name, part->first_triangle, length, material};
    }
}

static tex_status check_content(const tex_mesh_draft *draft, tex_error *error) {
    if (draft->failed)
        return TEX_FAIL_MEMORY(error);
    if (tex_draft_triangle_count(draft) == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "has no triangles; export a mesh, not only points, lines or a rig");
    if (draft->vertices_without_uvs == draft->vertex_count)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "has no UVs (texture coordinates), so no texture can lie on it; unwrap "
                        "it, and export it with UVs");
    if (draft->vertices_without_uvs > 0)
        tex_notify(draft->context, TEX_WARNING,
                   "%s: some faces have no UVs, so each shows a single texel; unwrap them",
                   draft->path);
    return TEX_OK;
}

tex_status tex_mesh_draft_finish(tex_mesh **mesh, tex_mesh_draft *draft, tex_error *error) {
    tex_mesh made = {.format = draft->format, .triangle_count = tex_draft_triangle_count(draft)};
    TEX_TRY(check_content(draft, error));
    TEX_TRY(fit_unit_sphere(&made, draft, error));
    TEX_TRY(tex_make_normals(draft, error));
    TEX_TRY(tex_make_tangents(draft, error));
    made.vertex_count = draft->vertex_count;
    made.positions = draft->positions;
    made.normals = draft->normals;
    made.uvs = draft->uvs;
    made.tangents = draft->tangents;
    made.indices = (const void *)draft->indices.data;
    made.files = (const void *)draft->files.data;
    made.file_count = draft->files.size / sizeof *made.files;
    link_parts(&made, draft, link_materials(&made, draft));
    owned_mesh *owned = draft->failed ? NULL : malloc(sizeof *owned);
    if (!owned)
        return TEX_FAIL_MEMORY(error);
    *owned = (owned_mesh){made, *draft};
    *draft = (tex_mesh_draft){0};
    *mesh = &owned->mesh;
    return TEX_OK;
}

void tex_mesh_draft_free(tex_mesh_draft *draft) {
    void **blocks = (void *)draft->blocks.data;
    for (size_t i = 0; i < draft->blocks.size / sizeof *blocks; i++)
        free(blocks[i]);
    free(draft->positions);
    free(draft->normals);
    free(draft->uvs);
    free(draft->tangents);
    tex_buffer_free(&draft->indices);
    tex_buffer_free(&draft->parts);
    tex_buffer_free(&draft->materials);
    tex_buffer_free(&draft->images);
    tex_buffer_free(&draft->files);
    tex_buffer_free(&draft->file_ids);
    tex_buffer_free(&draft->blocks);
}

void tex_mesh_free(tex_mesh *mesh) {
    if (mesh)
        tex_mesh_draft_free(&((owned_mesh *)mesh)->draft);
    free(mesh);
}
