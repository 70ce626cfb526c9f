/* What a normal map's derivatives tell: its heights, and its curvature. Planes are the caller's to
 * free, even after a failure. */
#ifndef TEX_PIXEL_POISSON_H
#define TEX_PIXEL_POISSON_H

#include "pixel/layout.h"
#include "pixel/plane.h"

/* The heights, in pixels about a mean of 0, whose Sobel slopes best fit the normals. */
tex_status tex_integrate_normals(tex_plane *heights, const tex_image *normals, tex_normal_form form,
                                 tex_edge edge, const tex_context *context, tex_error *error);

/* How fast the normals fan out, a pixel: twice the mean curvature, and positive on a bump. */
tex_status tex_normal_divergence(tex_plane *divergence, const tex_image *normals,
                                 tex_normal_form form, tex_edge edge, const tex_context *context,
                                 tex_error *error);

#endif
