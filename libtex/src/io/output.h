/* An output file that appears whole or not at all. Messages name it. */
#ifndef TEX_IO_OUTPUT_H
#define TEX_IO_OUTPUT_H

#include "io/replace.h"
#include "platform/replacement.h"

typedef struct tex_output_file {
    const char *name;
    tex_replacement file;
} tex_output_file;

/* What messages call an output: its path, or "standard output" for "-". */
const char *tex_output_name(const char *path);

/* Borrows `path`. Follow it with tex_output_close, even if it fails. */
tex_status tex_output_open(tex_output_file *output, const char *path, tex_replace_rule rule,
                           tex_error *error);
tex_status tex_output_write(tex_output_file *output, const void *bytes, size_t size,
                            tex_error *error);
/* Puts the new file in place if `status` is TEX_OK, and discards it otherwise. */
tex_status tex_output_close(tex_output_file *output, tex_status status, tex_error *error);

#endif
