/* Finding out from the pixels which way a normal map's green points.
 *
 * The slopes of a real surface have no curl: x/z changes up the image just as y/z changes across
 * it. Reading green the wrong way round turns that agreement into its opposite.
 * A bake's background is left out. */
#ifndef TEX_PIXEL_GREEN_H
#define TEX_PIXEL_GREEN_H

#include "core/image.h"

/* Sums over pixels, of a = d(x/z)/dy and b = d(y/z)/dx. */
typedef struct tex_curl_sums {
    double ab, aa, bb;
    double others;        /* the squares of the other two derivatives */
    double pixel_squares; /* of ab */
    double block_squares; /* of each block's sum of ab */
    size_t blocks;
} tex_curl_sums;

/* What the parts of a map have shown so far. Start from zeros and the layout. */
typedef struct tex_green_tally {
    tex_layout layout;
    tex_curl_sums sums[2][2]; /* sharp and blurred; read as green up, and for hemi-oct as down */
} tex_green_tally;

/* Adds some rows of the map, as they are or blurred. */
tex_status tex_tally_green(tex_green_tally *tally, const tex_image *rows, bool blurred,
                           const tex_context *context, tex_error *error);
/* TEX_GREEN_AUTO if it does not tell; with `from_part`, also unless it is beyond what the rest of
 * the map could overturn. */
tex_green tex_judge_green(const tex_green_tally *tally, bool from_part);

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
