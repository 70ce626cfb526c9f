/* STL, binary and text. It repeats each vertex in every triangle, so they are welded as they come,
 * or a sculpt would take six times the memory. Its normals are only those of its faces, and are
 * often 0, so they are passed over. */
#include "mesh/readers.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 84, FACET_SIZE = 50 };

typedef struct stl_reader {
    tex_mesh_builder *builder;
    uint32_t *slots; /* an open-addressed table of vertices, each plus 1 */
    size_t capacity; /* a power of 2 */
} stl_reader;

static uint32_t read_word(const char *bytes) {
    const uint8_t *b = (const uint8_t *)bytes;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static double read_float(const char *bytes) {
    const uint32_t word = read_word(bytes);
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return (double)value;
}

static uint64_t binary_size(const char *bytes) {
    return HEADER_SIZE + (uint64_t)FACET_SIZE * read_word(bytes + HEADER_SIZE - 4);
}

/* Many binary files start with "solid" too, but the count that follows their header has a 0 byte.
 */
static bool is_text(const char *bytes, size_t size) {
    const char *cursor = strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? bytes + 3 : bytes;
    return tex_scan_word(&cursor, "solid") && !memchr(bytes, 0, TEX_MIN(size, 1024)) &&
           !(size >= HEADER_SIZE && size == binary_size(bytes));
}

bool tex_looks_like_stl(const char *bytes, size_t size) {
    return is_text(bytes, size) ? strstr(bytes, "facet") || strstr(bytes, "FACET")
                                : size > HEADER_SIZE && size == binary_size(bytes);
}

static uint32_t *slot_for(const stl_reader *reader, const float position[3]) {
    uint32_t words[3];
    memcpy(words, position, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < 3; i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15U;
    for (size_t at = (size_t)(hash >> 32);; at++) {
        uint32_t *slot = &reader->slots[at & (reader->capacity - 1)];
        if (!*slot)
            return slot;
        uint32_t held[3];
        memcpy(held, reader->builder->positions + 3 * (size_t)(*slot - 1), sizeof held);
        if (memcmp(held, words, sizeof held) == 0)
            return slot;
    }
}

static bool make_room(stl_reader *reader) {
    const tex_mesh_builder *builder = reader->builder;
    if (2 * (size_t)builder->vertex_count < reader->capacity)
        return true;
    free(reader->slots);
    reader->capacity = TEX_MAX(4 * reader->capacity, 1024);
    reader->slots = calloc(reader->capacity, sizeof *reader->slots);
    for (uint32_t vertex = 0; reader->slots && vertex < builder->vertex_count; vertex++)
        *slot_for(reader, builder->positions + 3 * (size_t)vertex) = vertex + 1;
    return reader->slots != NULL;
}

static tex_status add_facet(stl_reader *reader, const tex_vec3 corners[3], tex_error *error) {
    tex_mesh_builder *builder = reader->builder;
    uint32_t vertices[3];
    for (size_t i = 0; i < 3; i++) {
        if (!make_room(reader))
            return TEX_FAIL_MEMORY(error);
        const tex_vec3 position = tex_vec3_add(corners[i], (tex_vec3){0, 0, 0}); /* not -0 */
        float stored[3];
        tex_vec3_store(stored,
                       tex_vec3_sub(position, builder->vertex_count ? builder->origin : position));
        uint32_t *slot = slot_for(reader, stored);
        if (!*slot) {
            *slot = tex_builder_add_vertex(builder, &(tex_vertex){.position = position}) + 1;
            tex_builder_lack_uvs(builder);
        }
        if (builder->failed)
            return TEX_FAIL_MEMORY(error);
        vertices[i] = *slot - 1;
    }
    tex_builder_add_triangle(builder, vertices[0], vertices[1], vertices[2]);
    return TEX_OK;
}

static tex_status read_binary(stl_reader *reader, const char *bytes, size_t size,
                              tex_error *error) {
    if (size < HEADER_SIZE || size < binary_size(bytes))
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is damaged: it ends before its last triangle; export it again");
    const size_t count = read_word(bytes + HEADER_SIZE - 4);
    TEX_TRY(tex_check_mesh_limit(count, TEX_MAX_TRIANGLES, "triangles", error));
    tex_builder_begin_part(reader->builder, (tex_mesh_part){0});
    for (size_t facet = 0; facet < count; facet++) {
        tex_vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            const char *at = bytes + HEADER_SIZE + facet * FACET_SIZE + 12 * (i + 1);
            corners[i] = (tex_vec3){read_float(at), read_float(at + 4), read_float(at + 8)};
        }
        TEX_TRY(add_facet(reader, corners, error));
    }
    return TEX_OK;
}

static tex_status read_text(stl_reader *reader, const char *cursor, tex_error *error) {
    tex_mesh_builder *builder = reader->builder;
    tex_vec3 corners[3];
    size_t count = 0;
    bool open = false;
    cursor += strncmp(cursor, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (; *(cursor = tex_skip_space(cursor)); cursor += strcspn(cursor, " \t\r\n")) {
        if (tex_scan_word(&cursor, "vertex")) {
            tex_vec3 *corner = &corners[count++];
            if (!open || !tex_scan_number(&cursor, &corner->x) ||
                !tex_scan_number(&cursor, &corner->y) || !tex_scan_number(&cursor, &corner->z))
                break;
            TEX_TRY(count == 3 ? add_facet(reader, corners, error) : TEX_OK);
            TEX_TRY(tex_check_mesh_limit(tex_builder_triangle_count(builder), TEX_MAX_TRIANGLES,
                                         "triangles", error));
            count %= 3;
        } else if (count > 0) {
            break;
        } else if (tex_scan_word(&cursor, open ? "endsolid" : "solid")) {
            cursor += strspn(cursor, " \t");
            const size_t length = strcspn(cursor, "\r\n");
            open = !open;
            if (open)
                tex_builder_begin_part(builder, (tex_mesh_part){.name = tex_builder_keep_name(
                                                                    builder, cursor, length)});
            cursor += length;
        }
    }
    if (open || count > 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is damaged: it breaks off after %u triangles; export it again",
                        tex_builder_triangle_count(builder));
    return TEX_OK;
}

tex_status tex_read_stl(tex_mesh_builder *builder, const char *bytes, size_t size,
                        tex_error *error) {
    builder->format = TEX_MESH_STL;
    if (builder->files_only)
        return TEX_OK;
    stl_reader reader = {.builder = builder};
    const tex_status status = is_text(bytes, size) ? read_text(&reader, bytes, error)
                                                   : read_binary(&reader, bytes, size, error);
    free(reader.slots);
    return status;
}
