/* How a plane's values are spread, and where they part into low and high. */
#ifndef TEX_MAPS_JOINTS_SPREAD_H
#define TEX_MAPS_JOINTS_SPREAD_H

#include "pixel/plane.h"

enum { TEX_SPREAD_BINS = 1024 };

/* A plane's histogram, and the two classes that Otsu's method parts it into. */
typedef struct tex_spread {
    uint32_t bins[TEX_SPREAD_BINS];
    size_t count;
    float least, bin_width;
    float threshold;
    float contrast;   /* between the classes' means; 0 for a constant plane */
    float separation; /* the share of the variance that lies between them */
} tex_spread;

void tex_measure_spread(tex_spread *spread, const tex_plane *plane);
/* The value that `share` of the pixels exceed. */
float tex_spread_top(const tex_spread *spread, float share);

/* Adds `weight` times `term`, rescaled so that its threshold is 0 and its contrast 1. */
void tex_add_standardized(tex_plane *sum, const tex_plane *term, float weight);

#endif
