/* What a material's outputs were made from, and what they came to. The file holds no path and no
 * time, so it is the same in every checkout. */
#ifndef TEX_MATERIAL_FINGERPRINTS_H
#define TEX_MATERIAL_FINGERPRINTS_H

#include "core/hash.h"
#include "core/text.h"

enum { TEX_MOST_FINGERPRINTS = 12 };

typedef struct tex_fingerprint {
    char key[24];    /* what follows the material's name in the output's: "_mask.png" */
    tex_hash recipe; /* of the inputs' content, the settings and the library's version */
    tex_hash content;
} tex_fingerprint;

typedef struct tex_fingerprints {
    tex_fingerprint items[TEX_MOST_FINGERPRINTS];
    size_t count;
} tex_fingerprints;

/* A missing or damaged file gives none, which only makes everything stale. */
tex_status tex_fingerprints_load(tex_fingerprints *prints, const char *path, tex_error *error);
void tex_fingerprints_print(tex_buffer *json, const tex_fingerprints *prints);

/* NULL if there is none. */
const tex_fingerprint *tex_fingerprint_find(const tex_fingerprints *prints, const char *key);
void tex_fingerprint_add(tex_fingerprints *prints, const char *key, tex_hash recipe,
                         tex_hash content);

#endif
