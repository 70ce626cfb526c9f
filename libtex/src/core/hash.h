/* Fingerprints of content: XXH3, 128 bits. They tell edits apart, not forgeries. */
#ifndef TEX_CORE_HASH_H
#define TEX_CORE_HASH_H

#include "core/common.h"

#include <string.h>

typedef struct tex_hash {
    char text[33]; /* hex digits, or empty for nothing */
} tex_hash;

static inline bool tex_same_hash(tex_hash a, tex_hash b) {
    return strcmp(a.text, b.text) == 0;
}

tex_hash tex_hash_bytes(const void *bytes, size_t size);
/* Text is hashed without the carriage returns that Git adds on Windows. */
tex_status tex_hash_file(tex_hash *hash, const char *path, bool is_text, tex_error *error);

#endif
