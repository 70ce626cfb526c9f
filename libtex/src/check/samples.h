/* A fair sample of an image's pixels, for statistics whose cost does not grow with it. */
#ifndef TEX_CHECK_SAMPLES_H
#define TEX_CHECK_SAMPLES_H

#include "core/image.h"

typedef struct tex_samples {
    size_t count;
    float (*pixels)[4]; /* RGBA in 0..1 */
    float *values;      /* room for a number of the caller's for each pixel */
} tex_samples;

tex_status tex_samples_take(tex_samples *samples, const tex_image *image, tex_error *error);
/* These take the sample again. The second leaves out a bake's background and `border` texels around
 * it, unless there is little else. */
void tex_sample_all(tex_samples *samples, const tex_image *image);
void tex_sample_islands(tex_samples *samples, const tex_image *image, bool alpha_cuts_out,
                        uint32_t border);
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
