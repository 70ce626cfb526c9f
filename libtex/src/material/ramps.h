/* A material's ramps, as streams. */
#ifndef TEX_MATERIAL_RAMPS_H
#define TEX_MATERIAL_RAMPS_H

#include "material/material.h"

/* `input` is the map that the ramp starts from, or NULL if it names none. The caller closes the
 * stream, even after a failure. */
tex_status tex_open_ramp_map(tex_stream **stream, const tex_material *material, const tex_map *map,
                             tex_stream *input, const tex_context *context, tex_error *error);

#endif
