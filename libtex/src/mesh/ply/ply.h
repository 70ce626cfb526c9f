/* The header of a PLY file, which lists its elements and their properties, and its values. */
#ifndef TEX_MESH_PLY_PLY_H
#define TEX_MESH_PLY_PLY_H

#include "mesh/readers.h"

enum { TEX_PLY_MOST_ELEMENTS = 32, TEX_PLY_MOST_PROPERTIES = 256 };

/* What a property is read for. Those of a vertex index an array of its values. */
typedef enum tex_ply_use {
    TEX_PLY_UNUSED,
    TEX_PLY_POSITION,
    TEX_PLY_NORMAL = TEX_PLY_POSITION + 3,
    TEX_PLY_UV = TEX_PLY_NORMAL + 3,
    TEX_PLY_COLOR = TEX_PLY_UV + 2,
    TEX_PLY_CORNERS = TEX_PLY_COLOR + 3,
    TEX_PLY_CORNER_UVS,
    TEX_PLY_USE_COUNT
} tex_ply_use;

typedef struct tex_ply_type {
    const char *names[2];
    size_t size;
    bool is_signed;
    bool is_float;
} tex_ply_type;

typedef struct tex_ply_property {
    tex_ply_use use;
    const tex_ply_type *type;
    const tex_ply_type *count_type; /* NULL unless it is a list */
} tex_ply_property;

typedef enum tex_ply_kind { TEX_PLY_OTHER, TEX_PLY_VERTEX, TEX_PLY_FACE } tex_ply_kind;

typedef struct tex_ply_element {
    tex_ply_kind kind;
    uint64_t count;
    const tex_ply_property *properties;
    size_t property_count;
    uint32_t uses; /* a bit for each */
} tex_ply_element;

typedef enum tex_ply_encoding {
    TEX_PLY_ASCII,
    TEX_PLY_LITTLE_ENDIAN,
    TEX_PLY_BIG_ENDIAN
} tex_ply_encoding;

typedef struct tex_ply {
    tex_ply_encoding encoding;
    tex_ply_element elements[TEX_PLY_MOST_ELEMENTS];
    size_t element_count;
    tex_ply_property properties[TEX_PLY_MOST_PROPERTIES];
    size_t property_count;
    char texture[TEX_TEXT_SIZE]; /* from MeshLab's comment, "TextureFile NAME" */
    size_t texture_count;

    const char *cursor;
    const char *end;
    bool broken; /* a value was missing, and read as 0 */
} tex_ply;

/* Leaves the cursor at the first value. `bytes` are followed by a NUL. */
tex_status tex_ply_open(tex_ply *ply, const char *bytes, size_t size, tex_error *error);
double tex_ply_value(tex_ply *ply, const tex_ply_type *type);

#endif
