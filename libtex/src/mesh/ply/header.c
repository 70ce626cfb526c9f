#include "mesh/ply/ply.h"

#include <string.h>

static const tex_ply_type types[] = {
    {{"char", "int8"}, 1, true, false},    {{"uchar", "uint8"}, 1, false, false},
    {{"short", "int16"}, 2, true, false},  {{"ushort", "uint16"}, 2, false, false},
    {{"int", "int32"}, 4, true, false},    {{"uint", "uint32"}, 4, false, false},
    {{"float", "float32"}, 4, true, true}, {{"double", "float64"}, 8, true, true},
};

static const char *const property_names[TEX_PLY_USE_COUNT][4] = {
    [TEX_PLY_POSITION] = {"x"},
    {"y"},
    {"z"},
    {"nx"},
    {"ny"},
    {"nz"},
    {"s", "u", "texture_u", "texture_s"},
    {"t", "v", "texture_v", "texture_t"},
    {"red", "diffuse_red", "r"},
    {"green", "diffuse_green", "g"},
    {"blue", "diffuse_blue", "b"},
    {"vertex_indices", "vertex_index"},
    {"texcoord"},
};

bool tex_looks_like_ply(const char *bytes) {
    return strncmp(bytes, "ply", 3) == 0 && bytes[3] && strchr("\r\n \t", bytes[3]);
}

/* Moves past `word` only if it is the whole of the line's next one. */
static bool take_word(tex_ply *ply, const char *word) {
    const char *start = ply->cursor + strspn(ply->cursor, " \t");
    const size_t length = strcspn(start, " \t\r\n");
    const bool same = word && strlen(word) == length && memcmp(start, word, length) == 0;
    ply->cursor = same ? start + length : ply->cursor;
    return same;
}

static const tex_ply_type *take_type(tex_ply *ply) {
    for (const tex_ply_type *type = types; type < types + TEX_COUNT_OF(types); type++) {
        if (take_word(ply, type->names[0]) || take_word(ply, type->names[1]))
            return type;
    }
    return NULL;
}

static tex_ply_use take_use(tex_ply *ply) {
    for (tex_ply_use use = TEX_PLY_POSITION; use < TEX_PLY_USE_COUNT; use++) {
        for (size_t i = 0; i < TEX_COUNT_OF(property_names[use]); i++) {
            if (take_word(ply, property_names[use][i]))
                return use;
        }
    }
    return TEX_PLY_UNUSED;
}

static bool read_element(tex_ply *ply) {
    if (ply->element_count == TEX_PLY_MOST_ELEMENTS)
        return false;
    const tex_ply_kind kind = take_word(ply, "vertex") ? TEX_PLY_VERTEX
                              : take_word(ply, "face") ? TEX_PLY_FACE
                                                       : TEX_PLY_OTHER;
    if (kind == TEX_PLY_OTHER) {
        ply->cursor += strspn(ply->cursor, " \t");
        ply->cursor += strcspn(ply->cursor, " \t\r\n");
    }
    double count = 0;
    if (!tex_scan_number(&ply->cursor, &count) || count < 0 || count > 1e15)
        return false;
    ply->elements[ply->element_count++] = (tex_ply_element){
        kind, (uint64_t)count, .properties = ply->properties + ply->property_count};
    return true;
}

static bool read_property(tex_ply *ply) {
    if (ply->element_count == 0 || ply->property_count == TEX_PLY_MOST_PROPERTIES)
        return false;
    tex_ply_element *element = &ply->elements[ply->element_count - 1];
    tex_ply_property *property = &ply->properties[ply->property_count++];
    const bool is_list = take_word(ply, "list");
    property->count_type = is_list ? take_type(ply) : NULL;
    property->type = take_type(ply);
    const tex_ply_use use = take_use(ply);
    property->use = is_list == (use >= TEX_PLY_CORNERS) ? use : TEX_PLY_UNUSED;
    element->property_count++;
    element->uses |= 1U << property->use;
    return property->type && is_list == (property->count_type != NULL);
}

static bool read_format(tex_ply *ply) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    for (tex_ply_encoding encoding = TEX_PLY_ASCII; encoding <= TEX_PLY_BIG_ENDIAN; encoding++) {
        ply->encoding = encoding;
        if (take_word(ply, names[encoding]))
            return true;
    }
    return false;
}

static void read_comment(tex_ply *ply) {
    if (!take_word(ply, "TextureFile") || ply->texture_count++ > 0)
        return;
    const char *name = ply->cursor + strspn(ply->cursor, " \t");
    const size_t length = strcspn(name, "\r\n");
    memcpy(ply->texture, name, TEX_MIN(length, sizeof ply->texture - 1));
}

tex_status tex_ply_open(tex_ply *ply, const char *bytes, size_t size, tex_error *error) {
    *ply = (tex_ply){.cursor = bytes, .end = bytes + size};
    /* Binary data may start with a line feed, so the first line shows how all of them end. */
    const char *first_end = bytes + strcspn(bytes, "\r\n");
    const bool lone_returns = first_end[0] == '\r' && first_end[1] != '\n';
    bool has_format = false;
    for (size_t line = 1;; line++) {
        const bool last = take_word(ply, "end_header");
        bool valid = !last || has_format;
        if (!last && take_word(ply, "format"))
            valid = has_format = read_format(ply);
        else if (!last && take_word(ply, "element"))
            valid = read_element(ply);
        else if (!last && take_word(ply, "property"))
            valid = read_property(ply);
        else if (!last && take_word(ply, "comment"))
            read_comment(ply);
        ply->cursor += strcspn(ply->cursor, lone_returns ? "\r" : "\n");
        if (!valid || !*ply->cursor)
            return TEX_FAIL(
                error, TEX_ERROR_FORMAT,
                "is damaged: line %zu of its PLY header cannot be read; export it again", line);
        ply->cursor++;
        if (last)
            return TEX_OK;
    }
}

static double text_value(tex_ply *ply) {
    double value = 0;
    /* Scanners write "nan" for a normal that they do not know. */
    if (!tex_scan_number(&ply->cursor, &value)) {
        value = (double)NAN;
        ply->broken |= !tex_scan_word(&ply->cursor, "nan") && !tex_scan_word(&ply->cursor, "-nan");
    }
    return ply->broken ? 0 : value;
}

double tex_ply_value(tex_ply *ply, const tex_ply_type *type) {
    if (ply->encoding == TEX_PLY_ASCII)
        return text_value(ply);
    ply->broken |= (size_t)(ply->end - ply->cursor) < type->size;
    if (ply->broken)
        return 0;
    uint64_t bits = 0;
    for (size_t i = 0; i < type->size; i++)
        bits = bits << 8 |
               (uint8_t)ply->cursor[ply->encoding == TEX_PLY_BIG_ENDIAN ? i : type->size - 1 - i];
    ply->cursor += type->size;
    if (!type->is_float) {
        const uint64_t range = (uint64_t)1 << 8 * type->size;
        return (double)bits - (type->is_signed && bits >= range / 2 ? (double)range : 0);
    }
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type->size == sizeof wide ? wide : (double)narrow;
}
