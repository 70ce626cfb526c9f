/* The one rule for what a new file may take the place of. Every writer states its part. */
#ifndef TEX_IO_REPLACE_H
#define TEX_IO_REPLACE_H

#include "core/text.h"

#include <tex/file.h>

typedef enum tex_replaceable {
    TEX_REPLACES_ANY,     /* the user forces it, or the caller has proved whose the file is */
    TEX_REPLACES_NO_JSON, /* for an image */
    TEX_REPLACES_PRESET,  /* of a ramp */
    TEX_REPLACES_DEPFILE,
    TEX_REPLACES_SETTINGS, /* a plain file, which the new text was merged with */
    TEX_REPLACES_NOTHING
} tex_replaceable;

typedef struct tex_replace_rule {
    tex_replaceable replaces;
    /* texkit chose the name, not the user: a link there is never followed, nor a pipe opened. */
    bool chosen;
    /* The old file cannot be made again, so the new one reaches the disk before it goes. */
    bool is_source;
} tex_replace_rule;

#define TEX_SETTINGS_RULE ((tex_replace_rule){TEX_REPLACES_SETTINGS, true, true})

/* Fails, with the way out, if the rule keeps what lies at `path`. */
tex_status tex_check_replace(const char *path, tex_replace_rule rule, tex_error *error);

/* Saves `bytes` unless the file already holds them: engines and build systems start work whenever
 * a modification time moves. Fails if the buffer has. */
tex_status tex_file_replace(const char *path, const tex_buffer *bytes, tex_replace_rule rule,
                            tex_error *error);

/* Replaces a source, at a path that the user gave. */
tex_status tex_file_save(const char *path, const void *bytes, size_t size, tex_error *error);

/* tex_stream_save under a rule. The file that the stream reads always counts as a source. */
tex_status tex_stream_replace(tex_stream *stream, const char *path, const tex_write_params *params,
                              tex_replace_rule rule, tex_error *error);

#endif
