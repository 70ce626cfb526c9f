/* Padding round the islands of a texture. */
#ifndef TEX_PIXEL_SPREAD_H
#define TEX_PIXEL_SPREAD_H

#include "core/image.h"

/* Gives each texel whose byte in `covered` is 0 the value of the nearest other one, in each of
 * `count` images of one size, at least one. Their channels and sample types may differ. */
tex_status tex_pad_images(tex_image *images, size_t count, const uint8_t *covered,
                          const tex_context *context, tex_error *error);

#endif
