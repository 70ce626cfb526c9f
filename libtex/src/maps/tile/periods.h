/* The distances at which a pattern repeats along one axis of a view. */
#ifndef TEX_MAPS_TILE_PERIODS_H
#define TEX_MAPS_TILE_PERIODS_H

#include "maps/tile/lattice.h"

enum { TEX_MOST_PLACES = 512, TEX_MOST_PERIODS = 12 };

typedef struct tex_period {
    tex_point shift; /* along the axis, and off it */
    double match;    /* the correlation of the whole overlap */
    /* Of a cut, by the place midway between its two sides. The best match scores 1, less the cost
     * of its size. */
    float scores[TEX_MOST_PLACES], best_score;
} tex_period;

typedef struct tex_periods {
    tex_period best[TEX_MOST_PERIODS]; /* in order */
    size_t count;
    size_t places;
    double first_place, spacing; /* in the view */
} tex_periods;

/* `overlap` is the share of the side that should be given up. */
tex_status tex_find_periods(tex_periods *periods, const tex_plan_view *view, const tex_image *cues,
                            bool down, double overlap, const tex_context *context,
                            tex_error *error);

/* The picture's corners, clockwise, in coordinates that `basis` takes to the view. */
void tex_outline_of_view(tex_point corners[4], const tex_plan_view *view, tex_homography basis);

#endif
