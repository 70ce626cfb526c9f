/* PLY, binary and text: positions, normals, UVs and colours, and MeshLab's UVs for each corner. */
#include "mesh/ply/ply.h"

#include "color/spaces.h"
#include "mesh/obj/obj.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CORNERS = 4096 };

typedef struct ply_reader {
    tex_ply ply;
    tex_mesh_builder *builder;
    bool shows_colors;
    uint32_t given_vertices; /* copies follow them */
    uint32_t *last_copies;   /* of each of those, plus 1, once a corner has given it a UV */
    float linear[256];
    /* The record at hand. */
    double values[TEX_PLY_CORNERS];
    size_t lengths[2]; /* of its corners, and of their UVs */
    double lists[2][2 * MOST_CORNERS];
} ply_reader;

static bool has(const tex_ply_element *element, tex_ply_use first, unsigned count) {
    const uint32_t bits = ((1U << count) - 1) << first;
    return (element->uses & bits) == bits;
}

static tex_status fail_damaged(const char *cause, tex_error *error) {
    return TEX_FAIL(error, TEX_ERROR_FORMAT, "is damaged: %s; export it again", cause);
}

static double linear_color(const ply_reader *reader, double value, const tex_ply_type *type) {
    if (type->is_float)
        return tex_linear_from_srgb(tex_clamp(value, 0, 1));
    return type->size == 2 ? tex_linear_from_srgb(tex_clamp(value / UINT16_MAX, 0, 1))
                           : (double)reader->linear[(size_t)tex_clamp(value, 0, UINT8_MAX)];
}

static tex_status read_record(ply_reader *reader, const tex_ply_element *element,
                              tex_error *error) {
    tex_ply *ply = &reader->ply;
    reader->lengths[0] = reader->lengths[1] = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        const tex_ply_property *property = &element->properties[i];
        const tex_ply_use use = property->use;
        if (!property->count_type) {
            const double value = tex_ply_value(ply, property->type);
            reader->values[use] =
                use >= TEX_PLY_COLOR ? linear_color(reader, value, property->type) : value;
            continue;
        }
        const double count = tex_ply_value(ply, property->count_type);
        const bool kept = use != TEX_PLY_UNUSED && element->kind == TEX_PLY_FACE;
        if (!(count >= 0 && count <= (double)(ply->end - ply->cursor)))
            return fail_damaged("a list is longer than the file", error);
        if (kept)
            TEX_TRY(tex_check_mesh_limit((uint64_t)count / (use == TEX_PLY_CORNERS ? 1 : 2),
                                         MOST_CORNERS - 1, "corners in a face", error));
        for (size_t item = 0; item < (size_t)count && !ply->broken; item++) {
            const double value = tex_ply_value(ply, property->type);
            if (kept)
                reader->lists[use - TEX_PLY_CORNERS][item] = value;
        }
        if (kept)
            reader->lengths[use - TEX_PLY_CORNERS] = (size_t)count;
    }
    return ply->broken ? fail_damaged("its data breaks off", error) : TEX_OK;
}

static void add_vertex(ply_reader *reader, const tex_ply_element *element) {
    const double *v = reader->values;
    const tex_vertex vertex = {
        .position = {v[TEX_PLY_POSITION], v[TEX_PLY_POSITION + 1], v[TEX_PLY_POSITION + 2]},
        .normal = {v[TEX_PLY_NORMAL], v[TEX_PLY_NORMAL + 1], v[TEX_PLY_NORMAL + 2]},
        .uv = {v[TEX_PLY_UV], v[TEX_PLY_UV + 1]}};
    const uint32_t index = tex_builder_add_vertex(reader->builder, &vertex);
    if (!has(element, TEX_PLY_UV, 2) && !reader->last_copies)
        tex_builder_lack_uvs(reader->builder);
    if (has(element, TEX_PLY_COLOR, 3) && reader->shows_colors)
        tex_builder_set(
            reader->builder, TEX_EXTRA_COLOR, index,
            (const double[]){v[TEX_PLY_COLOR], v[TEX_PLY_COLOR + 1], v[TEX_PLY_COLOR + 2], 1});
}

/* The vertex itself for its first UV, and otherwise a copy. */
static uint32_t with_uv(ply_reader *reader, uint32_t vertex, const double given[2]) {
    tex_mesh_builder *builder = reader->builder;
    const float uv[2] = {(float)tex_clamp(given[0], -1e6, 1e6),
                         (float)tex_clamp(given[1], -1e6, 1e6)};
    uint32_t *last = &reader->last_copies[vertex];
    for (size_t i = 0; *last && i < 2; i++) {
        const size_t known = i ? *last - 1 : vertex;
        if (builder->uvs[2 * known] == uv[0] && builder->uvs[2 * known + 1] == uv[1])
            return (uint32_t)known;
    }
    const uint32_t own = *last ? tex_builder_copy_vertex(builder, vertex) : vertex;
    if (own == TEX_NO_INDEX)
        return vertex;
    memcpy(builder->uvs + 2 * (size_t)own, uv, sizeof uv);
    *last = own + 1;
    return own;
}

static tex_status add_face(ply_reader *reader, tex_error *error) {
    tex_mesh_builder *builder = reader->builder;
    const size_t count = reader->lengths[0];
    uint32_t vertices[MOST_CORNERS];
    if (count < 3)
        return TEX_OK;
    TEX_TRY(tex_check_mesh_limit(tex_builder_triangle_count(builder) + count - 2, TEX_MAX_TRIANGLES,
                                 "triangles", error));
    for (size_t i = 0; i < count; i++) {
        const double index = reader->lists[0][i];
        if (!(index >= 0 && index < reader->given_vertices))
            return fail_damaged("a face names a vertex that is not there", error);
        vertices[i] = (uint32_t)index;
        if (reader->last_copies && reader->lengths[1] == 2 * count)
            vertices[i] = with_uv(reader, vertices[i], &reader->lists[1][2 * i]);
    }
    return builder->failed ? TEX_OK : tex_add_polygon(builder, vertices, count, error);
}

/* Everything that the counts alone can tell is refused before any memory is taken. */
static tex_status check_elements(ply_reader *reader, tex_error *error) {
    const tex_ply *ply = &reader->ply;
    const tex_ply_element *vertices = NULL;
    bool has_corner_uvs = false;
    for (const tex_ply_element *e = ply->elements; e < ply->elements + ply->element_count; e++) {
        if (e->kind == TEX_PLY_FACE)
            TEX_TRY(tex_check_mesh_limit(e->count, TEX_MAX_TRIANGLES, "triangles", error));
        if (e->kind == TEX_PLY_VERTEX && (vertices || !has(e, TEX_PLY_POSITION, 3)))
            return fail_damaged("its vertices lack x, y or z, or are listed twice", error);
        if (e->kind == TEX_PLY_FACE && !vertices)
            return fail_damaged("its faces come before their vertices", error);
        vertices = e->kind == TEX_PLY_VERTEX ? e : vertices;
        has_corner_uvs |= e->kind == TEX_PLY_FACE && has(e, TEX_PLY_CORNER_UVS, 1);
    }
    if (!vertices)
        return fail_damaged("it lists no vertices", error);
    TEX_TRY(tex_check_mesh_limit(vertices->count, TEX_MAX_VERTICES, "vertices", error));
    if (vertices->count > (uint64_t)(ply->end - ply->cursor) / 3)
        return fail_damaged("its data breaks off", error);
    reader->given_vertices = (uint32_t)vertices->count;
    reader->last_copies = has_corner_uvs ? calloc(vertices->count + 1, sizeof(uint32_t)) : NULL;
    return has_corner_uvs && !reader->last_copies ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

static tex_status begin_part(ply_reader *reader, tex_error *error) {
    tex_mesh_builder *builder = reader->builder;
    const char *written = reader->ply.texture;
    tex_companion file = {.reach = TEX_REACH_IMAGE};
    tex_mesh_material *material = NULL;
    if (reader->ply.texture_count > 1)
        tex_notify(builder->context, TEX_WARNING,
                   "%s: has several textures, which are left out; export it as OBJ or glTF",
                   builder->path);
    else if (written[0]) {
        TEX_TRY(tex_seek_companion(&file, builder, builder->path, written, error));
        if (!file.path[0])
            TEX_TRY(tex_settle_companion(&file, builder, "the texture", written, "it is left out",
                                         error));
    }
    if (file.path[0]) {
        TEX_TRY(tex_builder_reserve(builder, 1, 1, error));
        TEX_TRY(tex_builder_add_material(builder, "", 0, &material, error));
        material->double_sided = true;
        material->textures[TEX_KIND_ALBEDO].image = tex_builder_link_image(builder, file.path);
    }
    reader->shows_colors = tex_shows_vertex_colors(material);
    tex_builder_begin_part(builder, (tex_mesh_part){.material = material});
    return TEX_OK;
}

static tex_status read_elements(ply_reader *reader, tex_error *error) {
    const tex_ply *ply = &reader->ply;
    TEX_TRY(check_elements(reader, error));
    TEX_TRY(begin_part(reader, error));
    tex_fill_linear_table(reader->linear, TEX_COUNT_OF(reader->linear));
    for (size_t i = 0; i < ply->element_count && !reader->builder->files_only; i++) {
        const tex_ply_element *element = &ply->elements[i];
        memset(reader->values, 0, sizeof reader->values);
        for (uint64_t n = 0; n < element->count && element->property_count > 0; n++) {
            TEX_TRY(read_record(reader, element, error));
            if (element->kind == TEX_PLY_VERTEX)
                add_vertex(reader, element);
            else if (element->kind == TEX_PLY_FACE)
                TEX_TRY(add_face(reader, error));
            if (reader->builder->failed)
                return TEX_FAIL_MEMORY(error);
        }
    }
    return TEX_OK;
}

tex_status tex_read_ply(tex_mesh_builder *builder, const char *bytes, size_t size,
                        tex_error *error) {
    builder->format = TEX_MESH_PLY;
    ply_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return TEX_FAIL_MEMORY(error);
    reader->builder = builder;
    tex_status status = tex_ply_open(&reader->ply, bytes, size, error);
    if (status == TEX_OK)
        status = read_elements(reader, error);
    free(reader->last_copies);
    free(reader);
    return status;
}
