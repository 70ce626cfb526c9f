/* Finding out what a ramp's source is, by its content. */
#ifndef TEX_RAMP_SOURCE_H
#define TEX_RAMP_SOURCE_H

#include "ramp/import/import.h"
#include "ramp/rows.h"

/* Exactly one of `stream`, `importer` and `preset` is set once it is open. */
typedef struct tex_source {
    tex_stream *stream;           /* an image */
    const tex_importer *importer; /* another program's gradients, surveyed in `import` */
    tex_ramp *preset;
    tex_import import; /* its name and context serve every kind */
    tex_buffer bytes;
    tex_json *json;
    tex_row_loader *loader;
} tex_source;

/* Messages name the source. Close it even after a failure. */
tex_status tex_source_open(tex_source *source, const char *text, tex_row_loader *loader,
                           tex_error *error);
tex_status tex_source_decode(tex_source *source, const void *bytes, size_t size, const char *name,
                             tex_row_loader *loader, tex_error *error);
void tex_source_close(tex_source *source);

/* tex_ramp_load, for a row of another source. */
tex_status tex_ramp_load_with(tex_ramp **ramp, const char *source,
                              const tex_ramp_load_params *params, tex_row_loader *loader,
                              tex_error *error);

#endif
