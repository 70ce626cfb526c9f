#ifndef TEX_MAPS_PERCENTILES_H
#define TEX_MAPS_PERCENTILES_H

#include "pixel/plane.h"

/* The values that have `tail` (a share, below 0.5) of the plane under and over them, interpolated
 * between neighbours in rank. Exact, however narrow the plane's range. */
tex_status tex_find_percentiles(double *low, double *high, const tex_plane *plane, double tail,
                                tex_error *error);

#endif
