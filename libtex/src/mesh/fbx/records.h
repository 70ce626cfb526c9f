/* The tree of records in an FBX file, binary or text. */
#ifndef TEX_MESH_FBX_RECORDS_H
#define TEX_MESH_FBX_RECORDS_H

#include "core/common.h"

enum { TEX_FBX_VALUES = 5, TEX_FBX_DEPTH = 3 };

/* Bytes or a number. One that the record lacks is all zero. */
typedef struct tex_fbx_value {
    const char *bytes;
    size_t size;
    int64_t integer;
    double number;
} tex_fbx_value;

typedef struct tex_fbx_record {
    size_t depth;   /* 0 at the top */
    bool is_binary; /* in text, raw bytes are base64 */
    tex_fbx_value name;
    tex_fbx_value values[TEX_FBX_VALUES]; /* its first, up to any array */
} tex_fbx_record;

typedef void tex_fbx_visitor(void *user, const tex_fbx_record *record);

/* Shows the top TEX_FBX_DEPTH levels in order, and stops at damage. A NUL follows `bytes`. */
void tex_fbx_walk(const char *bytes, size_t size, tex_fbx_visitor *visit, void *user);

#endif
