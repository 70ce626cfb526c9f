/* The inner loop of the network: one row of a convolution. */
#ifndef TEX_MAPS_PHOTO_CONVOLVE_H
#define TEX_MAPS_PHOTO_CONVOLVE_H

#include "core/cpu.h"

#include <stddef.h>

/* Every layer's outputs come in whole groups. */
enum { TEX_CHANNEL_GROUP = 16 };

/* Cells hold their channels side by side, so that each row of a window is one run of floats. */
typedef struct tex_convolution {
    const float *biases;
    const float *weights; /* by group, then row of the window, place in its run, and channel */
    size_t outputs;
    size_t rows, run; /* of the window */
    size_t row_step;  /* in floats, from a row of the input to the next */
    size_t cell_step; /* from a window to the next */
} tex_convolution;

typedef struct tex_convolve_kernels {
    /* `input` is the corner of the first of `cells` windows. */
    void (*row)(float *output, const float *input, size_t cells, const tex_convolution *layer);
} tex_convolve_kernels;

const tex_convolve_kernels *tex_convolve_kernels_for(const tex_context *context);

#endif
