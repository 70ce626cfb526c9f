/* The filter behind resizing and mip levels. */
#ifndef TEX_PIXEL_RESAMPLER_H
#define TEX_PIXEL_RESAMPLER_H

#include "pixel/quantities.h"

typedef struct tex_tap {
    uint32_t index;
    double weight;
} tex_tap;

/* Result i is the sum over taps[first[i]] up to taps[first[i + 1]]. */
typedef struct tex_axis {
    uint32_t *first;
    tex_tap *taps;
} tex_axis;

typedef struct tex_resampler {
    const tex_quantities *quantities;
    tex_image source;
    const float *loaded; /* unless NULL, the source's rows as quantities, read in its place */
    uint32_t ring;       /* unless 0, `loaded` holds only so many rows, and then starts again */
    uint32_t width;
    uint32_t height;
    tex_edge edge;
    bool separate_rows; /* enlarging repeats rows instead of mixing them */
    tex_axis across;
    tex_axis down;
    /* Gives the quantities of one row of the result, somewhere in `scratch`. */
    float *(*row)(const struct tex_resampler *r, uint32_t y, void *scratch);
} tex_resampler;

/* Fills in the axes and `row` from the other fields. Free it even after a failure. */
tex_status tex_resampler_plan(tex_resampler *r, const tex_context *context, tex_error *error);
void tex_resampler_free(tex_resampler *r);

size_t tex_resampler_scratch_bytes(const tex_resampler *r);

#endif
