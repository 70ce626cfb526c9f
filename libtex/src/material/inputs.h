/* The files that a material reads, and whether they stay the same while it is built. */
#ifndef TEX_MATERIAL_INPUTS_H
#define TEX_MATERIAL_INPUTS_H

#include "core/hash.h"
#include "core/path.h"

#include <tex/file.h>

/* A larger file is never held in memory whole. */
enum { TEX_LARGEST_HELD_INPUT = 256 << 20 };

typedef struct tex_input {
    char *path;
    tex_file_status status; /* from before it was first read */
    tex_hash content;       /* empty until someone asks */
} tex_input;

/* Start from {0}. */
typedef struct tex_inputs {
    tex_input *files;
    size_t count;
    /* Whether a file is known by its bytes, as a build needs, or more cheaply by its status. */
    bool by_content;
    bool misread; /* a file's bytes were not those that had been hashed */
} tex_inputs;

/* A tex_path_visitor. A known path is passed over, and a missing file is no failure yet. */
tex_status tex_inputs_add(void *inputs, const char *path, tex_error *error);
void tex_inputs_free(tex_inputs *inputs);

/* What stands for the file in a fingerprint. Adds it if it is new. */
tex_status tex_inputs_hash(tex_inputs *inputs, const char *path, tex_hash *hash, tex_error *error);
/* The same for a file that has been hashed, and "" for any other. */
const char *tex_inputs_known_hash(const tex_inputs *inputs, const char *path);

/* Opens an image, from bytes that are compared with its hash. */
tex_status tex_inputs_open(tex_inputs *inputs, tex_stream **stream, const char *path,
                           const tex_context *context, tex_error *error);

/* False if any file was changed since it was added, even if it was changed back. */
bool tex_inputs_are_steady(const tex_inputs *inputs);

/* Takes `bytes` over, whatever happens. */
tex_status tex_stream_decode_buffer(tex_stream **stream, tex_buffer *bytes, const char *name,
                                    const tex_context *context, tex_error *error);

#endif
