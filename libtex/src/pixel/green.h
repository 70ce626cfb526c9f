/* Finding out from the pixels which way a normal map's green points. */
#ifndef TEX_PIXEL_GREEN_H
#define TEX_PIXEL_GREEN_H

#include "core/image.h"

/* Sets `*green` to TEX_GREEN_AUTO where the pixels hold no evidence: a flat map, ridges that all
 * run one way, noise, or an image with too few channels for `layout`. */
tex_status tex_find_green(tex_green *green, const tex_image *normals, tex_layout layout,
                          const tex_context *context, tex_error *error);

#endif
