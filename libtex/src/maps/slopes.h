/* The 3x3 neighbourhood from which a normal is derived. */
#ifndef TEX_MAPS_SLOPES_H
#define TEX_MAPS_SLOPES_H

#include "core/cpu.h"

/* Stored heights, not scaled to 0..1, so that sums of integer ones are exact. Each row can also be
 * read one place before its start and after its end. */
typedef struct tex_height_rows {
    const float *above, *level, *below;
} tex_height_rows;

typedef struct tex_stencil {
    float side, middle; /* the weights of the three lines across which a difference is taken */
    double scale;       /* from their weighted sum to a slope */
} tex_stencil;

/* How far the surface falls toward the right, and toward the top, before `scale`. */
TEX_INLINE float tex_fall_right(tex_height_rows rows, tex_stencil stencil, ptrdiff_t i) {
    const float sides =
        (rows.above[i - 1] - rows.above[i + 1]) + (rows.below[i - 1] - rows.below[i + 1]);
    return stencil.side * sides + stencil.middle * (rows.level[i - 1] - rows.level[i + 1]);
}

TEX_INLINE float tex_fall_up(tex_height_rows rows, tex_stencil stencil, ptrdiff_t i) {
    const float sides =
        (rows.below[i - 1] - rows.above[i - 1]) + (rows.below[i + 1] - rows.above[i + 1]);
    return stencil.side * sides + stencil.middle * (rows.below[i] - rows.above[i]);
}

#endif
