/* Noise as a function of position, on a lattice that either repeats in a plane or fills space. */
#ifndef TEX_LAYERS_PATTERNS_H
#define TEX_LAYERS_PATTERNS_H

#include "core/common.h"

#include <tex/layers.h>

enum { TEX_NOISE_BATCH = 256 };

typedef struct tex_noise_pattern {
    tex_noise_kind kind;
    uint32_t seed;
    float detail; /* each octave's amplitude, as a share of the one before */
    bool solid;   /* if not, z plays no part and the pattern repeats */
    float scale;  /* features along x */
    float aspect; /* the picture's height over its width; 1 if solid */
    float texel;  /* its side along x. Finer features fade to their mean, as if averaged */
} tex_noise_pattern;

/* Coordinates are in 0..1, with y up. Only solid noise reads the normals. */
typedef struct tex_noise_points {
    size_t count;
    float position[3][TEX_NOISE_BATCH];
    float normal[3][TEX_NOISE_BATCH];
} tex_noise_points;

typedef struct tex_noise_kernels {
    /* Gives values in 0..1. */
    void (*evaluate)(float values[TEX_NOISE_BATCH], const tex_noise_pattern *pattern,
                     const tex_noise_points *points);
} tex_noise_kernels;

const tex_noise_kernels *tex_noise_kernels_for(const tex_context *context);

#endif
