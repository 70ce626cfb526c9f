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

/* The same for a stored pixel of 3 or 4 channels, whatever its alpha. */
static inline bool tex_is_black(const void *pixel, tex_sample sample) {
    const uint8_t *narrow = pixel;
    const uint16_t *wide = pixel;
    if (sample == TEX_SAMPLE_U8)
        return TEX_MAX(narrow[0], TEX_MAX(narrow[1], narrow[2])) <= TEX_DARKEST_BACKGROUND;
    if (sample == TEX_SAMPLE_U16)
        return TEX_MAX(wide[0], TEX_MAX(wide[1], wide[2])) <= TEX_DARKEST_BACKGROUND * 257 + 128;
    return tex_is_background(pixel, false);
}

#endif
