/* Visiting the connected regions of a plane, one at a time. */
#ifndef TEX_MAPS_JOINTS_REGIONS_H
#define TEX_MAPS_JOINTS_REGIONS_H

#include "pixel/plane.h"

typedef struct tex_point {
    uint16_t x, y;
} tex_point;

typedef struct tex_regions {
    uint32_t width, height;
    tex_edge edge;
    uint8_t *waiting; /* 1 for each pixel of a region that is still to come */
    size_t cursor;
    tex_point *members; /* of the current region */
    size_t count;
} tex_regions;

/* Regions are where `sign` times the value exceeds `threshold`, joined side by side and not at
 * corners. Call tex_regions_end afterwards, unless this fails. */
tex_status tex_regions_begin(tex_regions *regions, const tex_plane *plane, float sign,
                             float threshold, tex_edge edge, tex_error *error);
/* Returns false when there are no more. */
bool tex_regions_next(tex_regions *regions);
void tex_regions_end(tex_regions *regions);

#endif
