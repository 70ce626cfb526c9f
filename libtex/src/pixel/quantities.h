/* Rows of pixels as quantities that can be averaged: light for colours, vectors for normals, and
 * the stored values for anything else. A row of them is one run of floats for each channel. */
#ifndef TEX_PIXEL_QUANTITIES_H
#define TEX_PIXEL_QUANTITIES_H

#include "pixel/layout.h"

enum { TEX_LIGHT_BINS = 4096 };

typedef struct tex_quantities {
    uint32_t channels;
    tex_sample sample;
    uint32_t srgb_channels; /* how many of the first channels are light, stored as sRGB */
    bool vectors;           /* the first three are */
    tex_normal_form form;
    float *light_of; /* each stored integer */
    /* A bin of light is narrower than any 8-bit code, so it holds its first code or the next. */
    uint8_t first_code[TEX_LIGHT_BINS + 1];
    float next_code_from[UINT8_MAX + 1];
} tex_quantities;

/* Only the channels and sample type of `shape` matter. Free it even after a failure. */
tex_status tex_quantities_init(tex_quantities *quantities, tex_shape shape, tex_meaning meaning,
                               const tex_context *context, tex_error *error);
void tex_quantities_free(tex_quantities *quantities);

void tex_load_quantities(const tex_quantities *quantities, float *row, const void *pixels,
                         size_t width);
/* Uses `row` up. Vectors are stored at unit length. */
void tex_store_quantities(const tex_quantities *quantities, void *pixels, float *row, size_t width);

#endif
