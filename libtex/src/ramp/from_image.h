/* A ramp from an image that carries no preset: which pixels to fit, and what their values mean. */
#ifndef TEX_RAMP_FROM_IMAGE_H
#define TEX_RAMP_FROM_IMAGE_H

#include "ramp/source.h"

/* `image` holds the pixels of the source's stream. */
tex_status tex_ramp_from_image(tex_ramp **ramp, const tex_source *source, const tex_image *image,
                               const tex_ramp_load_params *params, tex_error *error);

bool tex_source_is_linear(const tex_source *source, const tex_ramp_load_params *params);

/* Up to `count` of a picture's own colours, evenly spaced from dark to light. */
tex_status tex_ramp_from_colors(tex_ramp **ramp, const tex_image *image, bool linear,
                                uint32_t count, tex_error *error);

#endif
