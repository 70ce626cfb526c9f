/* A texture as it was loaded, with its form for the sampler. */
#ifndef TEX_RENDER_SOURCE_H
#define TEX_RENDER_SOURCE_H

#include "render/texture.h"

#include <tex/preview.h>

/* Start from {0}. A failure to load leaves it empty. */
typedef struct tex_source {
    char *name;      /* as the params gave it; NULL for a texture from memory */
    tex_mips images; /* the top level, and any others that its file stores; all are owned */
    tex_encoding encoding;
    tex_ramp *ramp; /* the preset behind a ramp, or NULL */
    tex_texture texture;
} tex_source;

tex_status tex_source_load(tex_source *source, tex_slot slot, const char *name,
                           const tex_context *context, tex_error *error);
tex_status tex_source_read(tex_source *source, tex_slot slot, tex_stream *stream, tex_error *error);
void tex_source_free(tex_source *source);

/* Sets `ramp_has_row` and `ramp_v`, for the text of tex_preview_params.ramp_row. */
tex_status tex_source_find_row(const tex_source *source, const char *row, tex_scene_info *info,
                               tex_error *error);

#endif
