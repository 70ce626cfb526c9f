/* A texture as it was loaded, with its form for the sampler. */
#ifndef TEX_RENDER_LOADED_H
#define TEX_RENDER_LOADED_H

#include "render/texture.h"

#include <tex/preview.h>

/* Start from {0}. A failure to load leaves it empty. */
typedef struct tex_loaded {
    char *name;      /* as the params gave it; NULL for a texture from memory */
    tex_mips images; /* the top level, and any others that its file stores; all are owned */
    tex_encoding encoding;
    tex_ramp *ramp; /* the preset behind a ramp, or NULL */
    tex_texture texture;
} tex_loaded;

tex_status tex_loaded_open(tex_loaded *source, tex_slot slot, const char *name,
                           const tex_context *context, tex_error *error);
tex_status tex_loaded_read(tex_loaded *source, tex_slot slot, tex_stream *stream, tex_error *error);
void tex_loaded_free(tex_loaded *source);

/* Sets `ramp_has_row` and `ramp_v`, for the text of tex_preview_params.ramp_row. */
tex_status tex_loaded_find_row(const tex_loaded *source, const char *row, tex_scene_info *info,
                               tex_error *error);

#endif
