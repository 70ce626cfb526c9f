/* The plane operations that finding joints is made of. */
#ifndef TEX_MAPS_JOINTS_FILTERS_H
#define TEX_MAPS_JOINTS_FILTERS_H

#include "pixel/between.h"
#include "pixel/plane.h"

/* Every size in this folder is a multiple of one unit, a quarter of a joint's width. */
enum { TEX_UNITS_A_JOINT = 4 };

/* What each step needs to know. */
typedef struct tex_filtering {
    float unit; /* in pixels of the planes at hand */
    tex_edge edge;
    const tex_context *context;
} tex_filtering;

/* Each function that makes a plane leaves it for the caller to free, even after a failure. */
void tex_planes_free(tex_plane *planes, size_t count);

/* A copy times `factor`, blurred by `units`. */
tex_status tex_blurred_copy(tex_plane *copy, const tex_plane *plane, float factor, float units,
                            tex_filtering filtering, tex_error *error);

/* Averages by area when shrinking, and otherwise interpolates linearly. */
tex_status tex_resample(tex_plane *resampled, const tex_plane *plane, uint32_t width,
                        uint32_t height, tex_filtering filtering, tex_error *error);

static inline float tex_interpolate(const tex_plane *plane, tex_between x, tex_between y) {
    const float *upper = tex_plane_row(plane, y.before);
    const float *lower = tex_plane_row(plane, y.after);
    const float top = upper[x.before] + (upper[x.after] - upper[x.before]) * (float)x.share;
    const float bottom = lower[x.before] + (lower[x.after] - lower[x.before]) * (float)x.share;
    return top + (bottom - top) * (float)y.share;
}

/* How far each pixel lies below the banks of a narrow valley in `cue` times `sign`: the mean of
 * closing minus image over squares of one, two and four joint widths. */
tex_status tex_valley_depth(tex_plane *depth, const tex_plane *cue, float sign,
                            tex_filtering filtering, tex_error *error);

#endif
