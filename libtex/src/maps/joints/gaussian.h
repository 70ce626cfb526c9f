/* What faces or joints look like, as a Gaussian over a few features of a pixel. */
#ifndef TEX_MAPS_JOINTS_GAUSSIAN_H
#define TEX_MAPS_JOINTS_GAUSSIAN_H

#include "maps/joints/steps.h"

enum { TEX_MOST_FEATURES = TEX_MOST_CUES + 1 };

/* Start from a size and zeros, then take the three steps below in order. */
typedef struct tex_gaussian {
    size_t size;
    double count;
    double mean[TEX_MOST_FEATURES];
    double factor[TEX_MOST_FEATURES][TEX_MOST_FEATURES]; /* the lower triangle */
} tex_gaussian;

/* Keeps sums in `mean` and `factor`. */
void tex_gaussian_add(tex_gaussian *model, const float *features);
void tex_gaussian_add_pixel(tex_gaussian *model, const tex_plane *features, size_t index);
/* Makes them the mean and the covariance. */
void tex_gaussian_take_moments(tex_gaussian *model);
/* Makes the covariance its Cholesky factor. `noise` is a deviation that every feature is granted,
 * so that no direction is ever certain. */
void tex_gaussian_factorize(tex_gaussian *model, double noise);

/* Adds to each of `sums` `weight` times the square of that pixel's distance from the mean, in
 * deviations. */
void tex_gaussian_add_distances(tex_plane *sums, float weight, const tex_gaussian *model,
                                const tex_plane *features);

/* From one pixel that is sampled to the next: odd, so that they do not keep to a few columns. */
static inline size_t tex_sample_step(const tex_plane *plane) {
    enum { MOST_SAMPLES = 1 << 16 };
    return tex_plane_count(plane) / MOST_SAMPLES | 1;
}

#endif
