/* Gaussian blur. */
#ifndef TEX_PIXEL_BLUR_H
#define TEX_PIXEL_BLUR_H

#include "pixel/plane.h"

/* Blurs in place; `sigma` is in pixels, and 0 changes nothing. Time a pixel levels off as sigma
 * grows. With TEX_EDGE_WRAP, a plane shifted around its edges gives exactly the shifted result. */
tex_status tex_blur(tex_plane *plane, float sigma, tex_edge edge, const tex_context *context,
                    tex_error *error);

#endif
