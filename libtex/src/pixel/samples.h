/* A fair sample of an image's pixels, for statistics whose cost does not grow with it. */
#ifndef TEX_PIXEL_SAMPLES_H
#define TEX_PIXEL_SAMPLES_H

#include "core/image.h"

typedef struct tex_samples {
    size_t count;
    float (*pixels)[4]; /* RGBA in 0..1 */
    float *values;      /* room for a number of the caller's for each pixel */
} tex_samples;

typedef struct tex_sample_place {
    uint32_t x, y;
} tex_sample_place;

/* The first only makes room. */
tex_status tex_samples_create(tex_samples *samples, size_t count, tex_error *error);
tex_status tex_samples_take(tex_samples *samples, const tex_image *image, size_t most,
                            tex_error *error);
tex_sample_place tex_place_of_sample(tex_shape shape, size_t i, size_t count);
void tex_samples_free(tex_samples *samples);

/* The value that `share` of the others lie below. Reorders them. 0 if there are none. */
float tex_quantile(float *values, size_t count, float share);
float tex_channel_quantile(tex_samples *samples, size_t channel, float share);

/* The gap between a pixel's strongest and weakest colour that `share` of the pixels stay below. */
float tex_color_quantile(tex_samples *samples, float share);

/* Pearson's, between `values` and a channel; 0 if either is constant. */
float tex_channel_correlation(const tex_samples *samples, size_t channel);

/* The most that two pixels differ by in any of their first `channels`. */
float tex_pixel_distance(const float a[4], const float b[4], size_t channels);

#endif
