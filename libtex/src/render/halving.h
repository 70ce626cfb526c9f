/* Mip levels made row by row, so that no level is ever held whole. As an engine makes them, each
 * texel is the mean of the area that it covers in the level before. */
#ifndef TEX_RENDER_HALVING_H
#define TEX_RENDER_HALVING_H

#include "pixel/mips.h"
#include "pixel/quantities.h"

/* Gets each row of each level after the first, with the first's channels and sample type. */
typedef void tex_row_taker(void *user, uint32_t level, uint32_t y, const void *pixels);

typedef struct tex_halving_level {
    tex_shape shape;
    double *sums;  /* of the rows of the level before that lie under the next row of this one */
    float *values; /* a row, as quantities */
} tex_halving_level;

typedef struct tex_halving {
    tex_quantities quantities;
    uint32_t level_count;
    tex_halving_level levels[TEX_MOST_LEVELS];
    void *pixels; /* a row, as stored */
    tex_row_taker *take;
    void *user;
} tex_halving;

/* Free it even after a failure. */
tex_status tex_halving_start(tex_halving *halving, tex_shape shape, tex_meaning meaning,
                             tex_row_taker *take, void *user, const tex_context *context,
                             tex_error *error);
/* Takes the top level's rows, in order. */
void tex_halving_add(tex_halving *halving, uint32_t y, const void *pixels);
void tex_halving_free(tex_halving *halving);

#endif
