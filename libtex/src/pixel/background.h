/* Telling the islands of a baked normal map from the black or transparent texels between them. */
#ifndef TEX_PIXEL_BACKGROUND_H
#define TEX_PIXEL_BACKGROUND_H

#include "core/image.h"

/* Whether an alpha of 0 marks background. It does not where alpha holds x, or hides nearly all. */
bool tex_alpha_cuts_out(const tex_image *normals, tex_layout layout);

/* Black is no outward vector in any layout. This many 8-bit steps above it allow for lossy
 * compression. */
enum { TEX_DARKEST_BACKGROUND = 6 };

/* For 3 or 4 values in 0..1. */
static inline bool tex_is_background(const float *pixel, bool alpha_cuts_out) {
    const float black = (TEX_DARKEST_BACKGROUND + 0.5F) / UINT8_MAX;
    return (pixel[0] < black && pixel[1] < black && pixel[2] < black) ||
           (alpha_cuts_out && pixel[3] == 0);
}

/* The first black pixel from `first` on, whatever its alpha, or else `count`. `shape` gives the
 * sample type and the 3 or 4 channels. */
size_t tex_next_black(const void *pixels, tex_shape shape, size_t first, size_t count);

#endif
