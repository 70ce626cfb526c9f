/* Engines save a material's file again, in their own order and with keys of their own. Only the
 * values that texkit owns in it tell whether it was edited, and only those are written back. */
#ifndef TEX_ENGINE_VALUES_H
#define TEX_ENGINE_VALUES_H

#include "core/hash.h"
#include "core/text.h"

/* Hashes our values in `text`, or with NULL in the file at `path`. The hash is empty for a file
 * that no engine saves, and for a damaged one. */
tex_status tex_values_digest(tex_hash *digest, const char *path, const tex_buffer *text,
                             tex_error *error);

/* Turns `ours` into the file at `path` with our values put in, if that file has a digest. */
tex_status tex_values_merge(tex_buffer *ours, const char *path, tex_error *error);

/* The sum of one hash a value, so that their order does not count. Start from {0}. */
typedef struct tex_values {
    uint64_t sum;
    tex_buffer value; /* the key and value that are being spelled */
    bool whole;       /* the file is a material, and is not cut off */
} tex_values;

/* Spells text without its white space, and with each number as a float of six digits. */
void tex_values_spell(tex_values *values, const char *text, size_t length);
/* Ends what was spelled. It counts unless it ends with `usual`, which may be NULL: a value that
 * means the same as leaving the key out. */
void tex_values_end(tex_values *values, const char *usual);

typedef void tex_speller(tex_buffer *file, const char *text);

typedef struct tex_material_format {
    const char *extension;
    tex_speller *quote;
    tex_speller *link; /* takes what the material calls a texture, or NULL for none */
    tex_status (*read)(tex_values *values, const tex_buffer *text, const char *path,
                       tex_error *error);
    void (*merge)(tex_buffer *merged, const tex_buffer *theirs, const tex_buffer *ours);
} tex_material_format;

extern const tex_material_format tex_unity_material_format, tex_godot_material_format;

#endif
