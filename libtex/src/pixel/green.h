/* Finding out from the pixels which way a normal map's green points.
 *
 * The slopes of a real surface have no curl: x/z changes up the image just as y/z changes across
 * it. Reading green the wrong way round turns that agreement into its opposite.
 * A bake's background is left out. */
#ifndef TEX_PIXEL_GREEN_H
#define TEX_PIXEL_GREEN_H

#include "core/image.h"

/* Sets `*green` to TEX_GREEN_AUTO where the pixels hold no evidence: a flat map, ridges that run
 * along one axis, noise, or an image with too few channels for `layout`. */
tex_status tex_find_green(tex_green *green, const tex_image *normals, tex_layout layout,
                          const tex_context *context, tex_error *error);

/* The same. A large map tells as much when shrunk, in less time and without its compression's
 * noise. */
tex_status tex_find_green_quickly(tex_green *green, const tex_image *normals, tex_layout layout,
                                  const tex_context *context, tex_error *error);

/* How badly `layout` fits, whichever way green points: the share of the slopes' variation that is
 * curl. It is 0 for a true surface and for a flat one, and about 0.5 for noise. */
tex_status tex_measure_curl(double *share, const tex_image *normals, tex_layout layout,
                            const tex_context *context, tex_error *error);

#endif
