/* Where a place on one axis falls between two texels, for linear interpolation. */
#ifndef TEX_PIXEL_BETWEEN_H
#define TEX_PIXEL_BETWEEN_H

#include "core/image.h"

#include <math.h>

typedef struct tex_between {
    uint32_t before, after;
    double share; /* of `after` */
} tex_between;

/* `place` is in texels from the border, so the first one's centre is at 0.5. */
static inline tex_between tex_between_at(double place, uint32_t texels, tex_edge edge) {
    const double before = floor(place - 0.5);
    return (tex_between){tex_edge_index((int64_t)before, texels, edge),
                         tex_edge_index((int64_t)before + 1, texels, edge), place - 0.5 - before};
}

/* For the centre of one of `pixels` that are laid over the texels. */
static inline tex_between tex_between_under(uint32_t pixel, uint32_t pixels, uint32_t texels,
                                            tex_edge edge) {
    return tex_between_at((pixel + 0.5) * texels / pixels, texels, edge);
}

#endif
