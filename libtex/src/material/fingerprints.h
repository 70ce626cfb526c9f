/* What a material's outputs were made from, and what they came to. The file holds no path and no
 * time, so it is the same in every checkout. */
#ifndef TEX_MATERIAL_FINGERPRINTS_H
#define TEX_MATERIAL_FINGERPRINTS_H

#include "core/hash.h"
#include "core/text.h"

#include <tex/material.h>

/* Within a build's folder. It holds NAME.json for each material. */
#define TEX_FINGERPRINTS_FOLDER ".texkit"

/* Of what follows the material's name in an output's: "_mask.png". */
enum { TEX_OUTPUT_KEY_SIZE = TEX_MAP_KEY_SIZE + 8 };

/* With no hashes, it claims a file that a build is about to write. */
typedef struct tex_fingerprint {
    char key[TEX_OUTPUT_KEY_SIZE];
    tex_hash recipe; /* of the inputs' content, the settings and the library's version */
    tex_hash content;
    tex_meaning meaning; /* of a texture, for its import settings */
} tex_fingerprint;

/* Start from {0}. Kept in the order of the keys. */
typedef struct tex_fingerprints {
    tex_fingerprint *items;
    size_t count;
} tex_fingerprints;

/* Adds those of the file. A missing or damaged one has none, which only makes everything stale. */
tex_status tex_fingerprints_load(tex_fingerprints *prints, const char *path, tex_error *error);
tex_status tex_fingerprints_save(const tex_fingerprints *prints, const char *path,
                                 tex_error *error);
bool tex_fingerprints_equal(const tex_fingerprints *a, const tex_fingerprints *b);
void tex_fingerprints_free(tex_fingerprints *prints);

/* NULL if there is none. */
const tex_fingerprint *tex_fingerprint_find(const tex_fingerprints *prints, const char *key);
/* A key that is there already stays as it is. */
tex_status tex_fingerprint_add(tex_fingerprints *prints, const tex_fingerprint *print,
                               tex_error *error);

/* Whether the fingerprints beside the image at `path` list it. */
tex_status tex_is_build_output(bool *found, const char *path, tex_error *error);

#endif
