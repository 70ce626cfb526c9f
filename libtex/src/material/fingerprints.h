/* What a material's outputs were made from, and what they came to. The file holds no absolute path
 * and no time, so it is the same in every checkout. */
#ifndef TEX_MATERIAL_FINGERPRINTS_H
#define TEX_MATERIAL_FINGERPRINTS_H

#include "core/hash.h"
#include "core/path.h"

#include <tex/material.h>

/* Within a build's folder. It holds NAME.json for each material. */
#define TEX_FINGERPRINTS_FOLDER ".texkit"

/* Of what follows the material's name in an output's: "_mask.png", or "_Face_mask.png". */
enum { TEX_PART_KEY_SIZE = 72, TEX_OUTPUT_KEY_SIZE = TEX_PART_KEY_SIZE + TEX_MAP_KEY_SIZE + 8 };

/* What shows that a file is as a build left it. */
typedef struct tex_proof {
    tex_hash content;
    tex_hash values; /* of an engine's material, which stay the same when the engine saves it */
} tex_proof;

typedef struct tex_fingerprint {
    char key[TEX_OUTPUT_KEY_SIZE];
    tex_hash recipe; /* of the inputs' content, the settings and the library's version */
    tex_proof built;
    /* A fingerprint is saved before its file. Until that is in place, this stands for the old one.
     */
    tex_proof replaced;
    tex_meaning meaning; /* of a texture, for its import settings */
    bool for_engine;
    tex_file_status seen; /* when this build last knew the file to be `built`; never saved */
} tex_fingerprint;

/* Start from {0}. */
typedef struct tex_fingerprints {
    char material[TEX_TEXT_SIZE]; /* its path from the build's folder; empty before release 1.2 */
    tex_fingerprint *items;       /* in the order of the keys */
    size_t count;
    tex_file_status file;
    tex_file_status journal; /* NAME.json.log, which holds those that are not yet in NAME.json */
} tex_fingerprints;

/* Replaces what `prints` held. A missing or damaged file has none, and so has a link. */
tex_status tex_fingerprints_load(tex_fingerprints *prints, const char *path, tex_error *error);
/* Saves just `print`, by appending to a journal, which is far quicker than replacing a file. */
tex_status tex_fingerprints_log(tex_fingerprints *prints, const tex_fingerprint *print,
                                const char *path, tex_error *error);
/* Saves them all, and ends the journal. */
tex_status tex_fingerprints_save(const tex_fingerprints *prints, const char *path,
                                 tex_error *error);
/* Adds those of a file or a journal, up to any damage. */
tex_status tex_fingerprints_parse(tex_fingerprints *prints, const char *text, tex_error *error);
void tex_fingerprints_print(tex_buffer *json, const tex_fingerprints *prints);
void tex_fingerprints_free(tex_fingerprints *prints);

/* NULL if there is none. */
const tex_fingerprint *tex_fingerprint_find(const tex_fingerprints *prints, const char *key);
/* Adds it, or replaces the one of its key. */
tex_status tex_fingerprint_put(tex_fingerprints *prints, const tex_fingerprint *print,
                               tex_error *error);

/* Where the material lies that was built into `folder` with these fingerprints. False if unknown.
 */
bool tex_fingerprints_material(char path[TEX_TEXT_SIZE], const tex_fingerprints *prints,
                               const char *folder);

bool tex_is_texture_key(const char *key);
/* An engine's files are text, but for some models. */
bool tex_is_text_key(const char *key);

/* Whether the fingerprints beside the image at `path` list it. */
tex_status tex_is_build_output(bool *found, const char *path, tex_error *error);

#endif
