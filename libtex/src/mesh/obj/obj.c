/* The geometry of an OBJ file. A first pass counts, and finds the materials; a second reads. */
#include "mesh/obj/obj.h"

#include "color/spaces.h"

#include <stdlib.h>

/* How many of a position's vertices a corner looks through for its twin. A vertex that is repeated
 * does no harm, and the tip of a cone then costs no more than any other. */
enum { MOST_TWINS_TRIED = 8 };

/* A denser mesh is a sculpt or a scan, whose "s off" is only its exporter's default. */
enum { MOST_FLAT_POSITIONS = 20000 };

typedef enum attribute { POSITION, UV, NORMAL, ATTRIBUTE_COUNT } attribute;

static const struct {
    const char *keyword;
    const char *plural;
    size_t fewest; /* numbers in its statement */
    size_t width;  /* of them that are kept */
} attributes[ATTRIBUTE_COUNT] = {
    {"v", "vertices", 3, 3}, {"vt", "UVs", 1, 2}, {"vn", "normals", 3, 3}};

/* What one of the builder's vertices was made from. */
typedef struct twin {
    uint32_t uv;
    uint32_t normal;
    uint32_t earlier; /* the last before it with the same position, plus 1 */
} twin;

typedef struct obj_reader {
    tex_mesh_builder *builder;
    tex_error *error;
    tex_obj_cursor cursor;
    tex_mtl_library library;
    size_t totals[ATTRIBUTE_COUNT];
    size_t counts[ATTRIBUTE_COUNT]; /* so far */
    double *values[ATTRIBUTE_COUNT];
    float *colors;    /* r, g, b of each position, or NULL while none has any */
    uint32_t *latest; /* of each position: its last vertex, plus 1 */
    tex_buffer twins;
    tex_buffer corners; /* uint32_t: the current face */
    tex_mesh_part part;
    bool in_object;
    tex_obj_word material_name;
    bool in_part;
    bool is_flat; /* after "s off" */
} obj_reader;

bool tex_looks_like_obj(const char *bytes) {
    static const char *const keywords[] = {"v", "vt", "vn", "f", "g", "o", "s", "mtllib", "usemtl"};
    tex_obj_cursor cursor = tex_obj_start(bytes);
    tex_obj_word word = tex_obj_next_word(&cursor);
    while (word.length == 0 && tex_obj_next_line(&cursor))
        word = tex_obj_next_word(&cursor);
    for (size_t i = 0; i < TEX_COUNT_OF(keywords); i++) {
        if (tex_obj_word_is(word, keywords[i]) && *cursor.at && strchr(" \t\r\n", *cursor.at))
            return true;
    }
    return false;
}

static attribute attribute_of(tex_obj_word keyword) {
    if (keyword.length == 0 || keyword.length > 2 || keyword.text[0] != 'v')
        return ATTRIBUTE_COUNT;
    return keyword.length == 1      ? POSITION
           : keyword.text[1] == 't' ? UV
           : keyword.text[1] == 'n' ? NORMAL
                                    : ATTRIBUTE_COUNT;
}

static bool is_face(tex_obj_word keyword) {
    return keyword.length == 1 && keyword.text[0] == 'f';
}

static tex_status survey(obj_reader *reader, const char *text) {
    tex_obj_cursor cursor = tex_obj_start(text);
    uint64_t triangle_count = 0;
    do {
        const tex_obj_word keyword = tex_obj_next_word(&cursor);
        const attribute kind = attribute_of(keyword);
        if (kind != ATTRIBUTE_COUNT) {
            reader->totals[kind]++;
        } else if (is_face(keyword) && !reader->builder->files_only) {
            for (size_t corner = 0; tex_obj_next_word(&cursor).length > 0; corner++)
                triangle_count += corner >= 2;
            TEX_TRY(tex_check_mesh_limit(triangle_count, TEX_MAX_TRIANGLES, "triangles",
                                         reader->error));
        } else if (tex_obj_word_is(keyword, "mtllib")) {
            TEX_TRY(tex_mtl_add_files(&reader->library, reader->builder, cursor, reader->error));
        } else if (tex_obj_word_is(keyword, "usemtl")) {
            tex_mtl_add_name(&reader->library, tex_obj_rest(&cursor));
        }
    } while (tex_obj_next_line(&cursor));
    return tex_mtl_sort(&reader->library, reader->builder, reader->error);
}

static tex_status allocate(obj_reader *reader) {
    for (size_t kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        TEX_TRY(tex_check_mesh_limit(reader->totals[kind], TEX_MAX_VERTICES,
                                     attributes[kind].plural, reader->error));
        reader->values[kind] =
            calloc(reader->totals[kind] + 1, attributes[kind].width * sizeof(double));
        if (!reader->values[kind])
            return TEX_FAIL_MEMORY(reader->error);
    }
    reader->latest = calloc(reader->totals[POSITION] + 1, sizeof *reader->latest);
    return reader->latest ? TEX_OK : TEX_FAIL_MEMORY(reader->error);
}

static int shown_length(tex_obj_word word) {
    return (int)TEX_MIN(word.length, 40);
}

/* Scanners and sculpting tools write "v x y z r g b". */
static tex_status read_color(obj_reader *reader) {
    double rgb[3];
    for (size_t i = 0; i < 3; i++) {
        if (!tex_obj_number(&reader->cursor, &rgb[i]))
            return TEX_OK;
    }
    if (!reader->colors) {
        const size_t count = 3 * reader->totals[POSITION];
        reader->colors = calloc(count + 1, sizeof *reader->colors);
        if (!reader->colors)
            return TEX_FAIL_MEMORY(reader->error);
        for (size_t i = 0; i < count; i++)
            reader->colors[i] = 1;
    }
    const double full = fmax(rgb[0], fmax(rgb[1], rgb[2])) >= 2 ? UINT8_MAX : 1;
    for (size_t i = 0; i < 3; i++)
        reader->colors[3 * (reader->counts[POSITION] - 1) + i] =
            (float)tex_linear_from_srgb(tex_clamp(rgb[i] / full, 0, 1));
    return TEX_OK;
}

static tex_status read_attribute(obj_reader *reader, attribute kind) {
    const size_t width = attributes[kind].width;
    if (reader->counts[kind] == reader->totals[kind]) /* only a joined line can hide one */
        return TEX_FAIL(reader->error, TEX_ERROR_FORMAT, "follows a stray backslash; remove it");
    double *values = reader->values[kind] + width * reader->counts[kind]++;
    size_t count = 0;
    while (count < width && tex_obj_number(&reader->cursor, &values[count]))
        count++;
    const tex_obj_word next =
        count < width ? tex_obj_next_word(&reader->cursor) : (tex_obj_word){0};
    if (next.length > 0)
        return TEX_FAIL(reader->error, TEX_ERROR_FORMAT, "\"%.*s\" is not a number; %s",
                        shown_length(next), next.text,
                        memchr(next.text, ',', next.length)
                            ? "write a point, not a comma, as in 0.5"
                            : "export the mesh again");
    if (count < attributes[kind].fewest)
        return TEX_FAIL(reader->error, TEX_ERROR_FORMAT,
                        "\"%s\" has too few numbers; the file may be cut off",
                        attributes[kind].keyword);
    return kind == POSITION ? read_color(reader) : TEX_OK;
}

/* A corner is V, V/T, V//N or V/T/N, counted from 1, or backward from -1. */
static tex_status read_corner(obj_reader *reader, tex_obj_word word,
                              uint32_t indices[ATTRIBUTE_COUNT]) {
    const char *at = word.text;
    const char *end = word.text + word.length;
    for (size_t kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        const size_t count = reader->counts[kind];
        const bool backward = at < end && *at == '-';
        const char *digits = at + backward;
        uint64_t number = 0;
        for (at = digits; at < end && *at >= '0' && *at <= '9' && number <= UINT32_MAX; at++)
            number = number * 10 + (uint64_t)(*at - '0');
        const bool absent = kind != POSITION && (at == digits || reader->totals[kind] == 0);
        if (!absent && (number == 0 || number > count) && at > digits)
            return TEX_FAIL(reader->error, TEX_ERROR_FORMAT,
                            "the corner \"%.*s\" is not among the %zu %s so far; export the mesh "
                            "again",
                            shown_length(word), word.text, count, attributes[kind].plural);
        if ((!absent && at == digits) || (at < end && (*at != '/' || kind == NORMAL)))
            return TEX_FAIL(reader->error, TEX_ERROR_FORMAT,
                            "\"%.*s\" is not a corner such as 1/2/3; export the mesh again",
                            shown_length(word), word.text);
        indices[kind] = absent ? TEX_NO_INDEX : (uint32_t)(backward ? count - number : number - 1);
        at += at < end;
    }
    return TEX_OK;
}

static tex_vec3 vector_of(const obj_reader *reader, attribute kind, size_t index) {
    if (index == TEX_NO_INDEX)
        return (tex_vec3){0, 0, 0};
    const double *values = reader->values[kind] + attributes[kind].width * index;
    return (tex_vec3){values[0], values[1], kind == UV ? 0 : values[2]};
}

static uint32_t vertex_for(obj_reader *reader, const uint32_t indices[ATTRIBUTE_COUNT]) {
    const twin *twins = (const void *)reader->twins.data;
    uint32_t *latest = &reader->latest[indices[POSITION]];
    uint32_t after = *latest;
    const bool is_own = reader->is_flat && indices[NORMAL] == TEX_NO_INDEX; /* its face's alone */
    for (size_t tried = 0; !is_own && after && tried < MOST_TWINS_TRIED; tried++) {
        if (twins[after - 1].uv == indices[UV] && twins[after - 1].normal == indices[NORMAL])
            return after - 1;
        after = twins[after - 1].earlier;
    }
    const twin made = {indices[UV], indices[NORMAL], *latest};
    tex_buffer_append(&reader->twins, &made, sizeof made);
    reader->builder->failed |= reader->twins.failed;
    const tex_vec3 uv = vector_of(reader, UV, indices[UV]);
    const tex_vertex vertex = {.position = vector_of(reader, POSITION, indices[POSITION]),
                               .normal = vector_of(reader, NORMAL, indices[NORMAL]),
                               .uv = {uv.x, uv.y}};
    const uint32_t index = tex_builder_add_vertex(reader->builder, &vertex);
    if (indices[UV] == TEX_NO_INDEX)
        tex_builder_lack_uvs(reader->builder);
    if (reader->colors && tex_shows_vertex_colors(reader->part.material)) {
        const float *rgb = reader->colors + 3 * (size_t)indices[POSITION];
        tex_builder_set(reader->builder, TEX_EXTRA_COLOR, index,
                        (const double[]){(double)rgb[0], (double)rgb[1], (double)rgb[2], 1});
    }
    *latest = is_own ? *latest : index + 1;
    return index;
}

/* Gives the face's own normal to those of its corners that have none. */
static void flatten(tex_mesh_builder *builder, const uint32_t *corners, size_t count) {
    const tex_vec3 first = tex_vec3_load(builder->positions + 3 * (size_t)corners[0]);
    tex_vec3 sum = {0, 0, 0}, last = {0, 0, 0};
    for (size_t i = 1; i < count; i++) {
        const tex_vec3 next =
            tex_vec3_sub(tex_vec3_load(builder->positions + 3 * (size_t)corners[i]), first);
        sum = tex_vec3_add(sum, tex_vec3_cross(last, next));
        last = next;
    }
    for (size_t i = 0; i < count; i++) {
        float *normal = builder->normals + 3 * (size_t)corners[i];
        if (tex_vec3_is_zero(tex_vec3_load(normal)))
            tex_vec3_store(normal, tex_vec3_unit(sum));
    }
}

static tex_status read_face(obj_reader *reader) {
    tex_mesh_builder *builder = reader->builder;
    if (!reader->in_part) {
        tex_mesh_material *material = NULL;
        TEX_TRY(tex_mtl_use(&reader->library, builder, reader->material_name, &material,
                            reader->error));
        reader->part.material = material;
        tex_builder_begin_part(builder, reader->part);
    }
    reader->in_part = true;
    reader->corners.size = 0;
    for (tex_obj_word word; (word = tex_obj_next_word(&reader->cursor)).length > 0;) {
        uint32_t indices[ATTRIBUTE_COUNT];
        TEX_TRY(read_corner(reader, word, indices));
        const uint32_t vertex = vertex_for(reader, indices);
        tex_buffer_append(&reader->corners, &vertex, sizeof vertex);
        if (builder->failed || reader->corners.failed)
            return TEX_FAIL_MEMORY(reader->error);
    }
    const size_t count = reader->corners.size / sizeof(uint32_t);
    if (count < 3)
        return TEX_FAIL(reader->error, TEX_ERROR_FORMAT,
                        "a face has fewer than three corners; the file may be cut off");
    if (reader->is_flat)
        flatten(builder, (const void *)reader->corners.data, count);
    return tex_add_polygon(builder, (const void *)reader->corners.data, count, reader->error);
}

/* A group within an object is listed among the part's ancestors, so that both can be asked for. */
static void name_part(obj_reader *reader, const char *name, bool is_object) {
    reader->in_object |= is_object;
    reader->part.ancestors = NULL;
    if (is_object || !reader->in_object) {
        reader->part.name = name;
        return;
    }
    char line[TEX_TEXT_SIZE];
    tex_format_text(line, sizeof line, "%s\n", name);
    reader->part.ancestors = tex_builder_keep(reader->builder, line, strlen(line));
}

/* Lines, points and curves are passed over, and all smoothing groups are one. */
static tex_status read_statement(obj_reader *reader) {
    const tex_obj_word keyword = tex_obj_next_word(&reader->cursor);
    const attribute kind = attribute_of(keyword);
    if (kind != ATTRIBUTE_COUNT)
        return read_attribute(reader, kind);
    if (is_face(keyword))
        return read_face(reader);
    if (tex_obj_word_is(keyword, "usemtl")) {
        reader->material_name = tex_obj_rest(&reader->cursor);
        reader->in_part = false;
    } else if (tex_obj_word_is(keyword, "s")) {
        const tex_obj_word group = tex_obj_next_word(&reader->cursor);
        reader->is_flat = (tex_obj_word_is(group, "off") || tex_obj_word_is(group, "0")) &&
                          reader->totals[POSITION] <= MOST_FLAT_POSITIONS;
    } else if (tex_obj_word_is(keyword, "o") || tex_obj_word_is(keyword, "g")) {
        const tex_obj_word name = tex_obj_rest(&reader->cursor);
        name_part(reader, tex_builder_keep_name(reader->builder, name.text, name.length),
                  tex_obj_word_is(keyword, "o"));
        reader->in_part = false;
    }
    return TEX_OK;
}

static tex_status read_text(obj_reader *reader, const char *text, size_t size) {
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return TEX_FAIL(reader->error, TEX_ERROR_FORMAT, "is UTF-16 text; save it as UTF-8");
    while (size > 0 && text[size - 1] == '\0')
        size--;
    if (memchr(text, '\0', size))
        return TEX_FAIL(reader->error, TEX_ERROR_FORMAT,
                        "is not OBJ text (it holds NUL bytes); export it again");
    TEX_TRY(survey(reader, text));
    if (reader->builder->files_only)
        return tex_mtl_use_all(&reader->library, reader->builder, reader->error);
    TEX_TRY(allocate(reader));
    reader->cursor = tex_obj_start(text);
    do {
        const tex_status status = read_statement(reader);
        if (status != TEX_OK) {
            tex_error_prefix(reader->error, "line %zu", reader->cursor.line);
            return status;
        }
    } while (tex_obj_next_line(&reader->cursor));
    return TEX_OK;
}

tex_status tex_read_obj(tex_mesh_builder *builder, const char *bytes, size_t size,
                        tex_error *error) {
    obj_reader reader = {.builder = builder, .error = error};
    builder->format = TEX_MESH_OBJ;
    const tex_status status = read_text(&reader, bytes, size);
    for (size_t kind = 0; kind < ATTRIBUTE_COUNT; kind++)
        free(reader.values[kind]);
    free(reader.colors);
    free(reader.latest);
    tex_buffer_free(&reader.twins);
    tex_buffer_free(&reader.corners);
    tex_mtl_free(&reader.library);
    return status;
}
