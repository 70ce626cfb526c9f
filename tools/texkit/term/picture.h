/* A panel's image at the size that it is drawn at. */
#ifndef TEXKIT_TERM_PICTURE_H
#define TEXKIT_TERM_PICTURE_H

#include "term/display.h"

/* Where pixels cannot be blended with the background, those with less alpha are left out. */
enum { TERM_VISIBLE_ALPHA = 128 };

/* Makes 8-bit RGBA. Each pixel is the mean of the area that it covers, in linear light and
 * weighted by alpha, so an enlarged image keeps crisp texels. */
tex_status term_picture_of(tex_image *picture, const term_panel *panel, uint32_t width,
                           uint32_t height, tex_error *error);

#endif
