/* Reading a picture through a change of shape. */
#ifndef TEX_PIXEL_WARP_H
#define TEX_PIXEL_WARP_H

#include "core/stream.h"
#include "pixel/homography.h"

enum { TEX_BEND_KNOTS = 32 };

/* Moves any two places that lie `period` apart along one axis by a shift against each other. The
 * shift varies along the other axis, over whose first `span` the knots are spread. */
typedef struct tex_bend {
    double period; /* 0 for no bend */
    double span;
    tex_edge edge; /* what lies past the span */
    tex_point shifts[TEX_BEND_KNOTS];
} tex_bend;

/* Leads from the result to the source, each taken as the unit square, so that it serves a picture
 * of any size. A place goes through `down`, then `across`, then `view`. */
typedef struct tex_warp {
    tex_bend down, across;
    tex_homography view;
    bool copies;        /* the nearest pixel, since centres fall on centres */
    bool keeps_vectors; /* nothing is turned */
} tex_warp;

tex_point tex_warp_place(const tex_warp *warp, tex_point place);

typedef struct tex_warper {
    tex_warp warp;
    tex_image source; /* borrowed */
    tex_meaning meaning;
    uint32_t width, height; /* of the result */
} tex_warper;

/* Writes `count` pixels of the result's row `y`, from `x` on, in the source's channels and sample
 * type. Interpolation is Catmull-Rom's, and the source is mirrored past its borders. Normals turn
 * with the picture. */
void tex_warp_pixels(const tex_warper *warper, uint32_t x, uint32_t y, uint32_t count,
                     void *pixels);

/* Holds the picture so far, and streams it warped. */
tex_status tex_stream_warp(tex_stream *stream, const tex_warp *warp, uint32_t width,
                           uint32_t height, tex_error *error);
/* For data. */
tex_status tex_warp_image(tex_image *warped, const tex_image *image, const tex_warp *warp,
                          uint32_t width, uint32_t height, const tex_context *context,
                          tex_error *error);

#endif
