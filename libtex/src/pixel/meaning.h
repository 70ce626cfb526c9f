/* What follows from an image's role and encoding. */
#ifndef TEX_PIXEL_MEANING_H
#define TEX_PIXEL_MEANING_H

#include <tex/image.h>

/* Whether the values are light, stored under the sRGB curve. */
static inline bool tex_is_srgb(tex_meaning meaning) {
    return (meaning.role == TEX_ROLE_COLOR || meaning.role == TEX_ROLE_RAMP) &&
           meaning.encoding == TEX_ENCODING_SRGB;
}

#endif
