/* Finding joints in heights. Planes that a step makes are the caller's to free, even after a
 * failure. A field of `faces` is about 1 on faces and -1 in joints. */
#ifndef TEX_MAPS_JOINTS_RELIEF_H
#define TEX_MAPS_JOINTS_RELIEF_H

#include "pixel/rescale.h"

/* Every size in this folder is a multiple of one unit, a quarter of a joint's width. */
enum { TEX_UNITS_A_JOINT = 4 };

typedef struct tex_filtering {
    float unit; /* in pixels of the planes at hand */
    tex_edge edge;
    const tex_context *context;
} tex_filtering;

/* The scale at which thin lines most look like a connected grid. */
typedef struct tex_joint_lines {
    float sign;       /* 1 if the lines are valleys, -1 if they are ridges */
    float unit;       /* in the heights' pixels */
    float depth;      /* of the lines */
    float confidence; /* 0..1; a half or more means that there are joints */
} tex_joint_lines;

/* Tries every scale, or only `filtering.unit` if that is not 0. */
tex_status tex_find_joint_lines(tex_joint_lines *lines, const tex_plane *heights,
                                tex_filtering filtering, tex_error *error);

/* Low ground is always joint, so ridges, such as a grating, are the faces. */
tex_status tex_classify_heights(tex_plane *faces, const tex_plane *heights, float sign,
                                tex_filtering filtering, tex_error *error);

tex_status tex_remove_specks(tex_plane *faces, tex_filtering filtering, tex_error *error);

/* A copy times `factor`, blurred by `units`. */
tex_status tex_blurred_copy(tex_plane *copy, const tex_plane *plane, float factor, float units,
                            tex_filtering filtering, tex_error *error);

/* The black top-hat of `heights` times `sign`: the mean of closing minus image, over squares of
 * one, two and four joint widths. */
tex_status tex_valley_depth(tex_plane *depth, const tex_plane *heights, float sign,
                            tex_filtering filtering, tex_error *error);

enum { TEX_HISTOGRAM_BINS = 1024 };

/* With the two classes that Otsu's method parts it into. */
typedef struct tex_histogram {
    uint32_t bins[TEX_HISTOGRAM_BINS];
    size_t count;
    float least, bin_width;
    float threshold;
    float contrast;   /* between the classes' means; 0 for a constant plane */
    float separation; /* the share of the variance that lies between them */
} tex_histogram;

void tex_take_histogram(tex_histogram *histogram, const tex_plane *plane);
/* The value that `share` of the pixels exceed. */
float tex_histogram_top(const tex_histogram *histogram, float share);
/* Adds `weight` times `term`, rescaled so that its threshold is 0 and its contrast 1. */
void tex_add_standardized(tex_plane *sum, const tex_plane *term, float weight);

typedef struct tex_point {
    uint16_t x, y;
} tex_point;

/* A walk over a plane's connected regions. */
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
