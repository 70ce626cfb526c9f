/* A ramp from an image that carries no preset: which pixels to fit, and what their values mean. */
#ifndef TEX_RAMP_FROM_IMAGE_H
#define TEX_RAMP_FROM_IMAGE_H

#include "ramp/source.h"

/* `image` holds the pixels of the source's stream. */
tex_status tex_ramp_from_image(tex_ramp **ramp, const tex_source *source, const tex_image *image,
                               const tex_ramp_load_params *params, tex_error *error);

#endif
