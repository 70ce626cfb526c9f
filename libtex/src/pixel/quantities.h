/* Rows of pixels as quantities that can be averaged: light for colours, vectors for normals, and
 * the stored values for anything else. A row of them is one run of floats for each plane: the three
 * of a vector, if there is one, then the carried channels, then a weight, if there is one. */
#ifndef TEX_PIXEL_QUANTITIES_H
#define TEX_PIXEL_QUANTITIES_H

#include "pixel/layout.h"

enum { TEX_LIGHT_BINS = 4096 };

typedef struct tex_quantities {
    uint32_t channels;
    tex_sample sample;
    uint32_t srgb_channels; /* how many of the first channels are light, stored as sRGB */
    bool vectors;
    tex_normal_form form;
    tex_reading reading;
    uint32_t carried[TEX_MAX_CHANNELS]; /* the channels that are no part of a vector */
    uint32_t carried_count;
    /* Either of these brings a weight, by which every plane but alpha's is multiplied. */
    bool has_background; /* black texels hold no vector */
    float least_shown;   /* the stored alpha below which a texel is hidden, or 0 */
    uint32_t planes;
    float *light_of; /* each stored integer */
    /* A bin of light is narrower than any 8-bit code, so it holds its first code or the next. */
    uint8_t first_code[TEX_LIGHT_BINS + 1];
    float next_code_from[UINT8_MAX + 1];
} tex_quantities;

/* For `image` and what is made from it. Free it even after a failure. */
tex_status tex_quantities_init(tex_quantities *quantities, const tex_image *image,
                               tex_meaning meaning, const tex_context *context, tex_error *error);
/* The same without a look at the pixels: a normal map gives only its vectors, as a shader reads
 * them, and nothing is weighted. Only the channels and sample type of `shape` matter. */
tex_status tex_quantities_init_plain(tex_quantities *quantities, tex_shape shape,
                                     tex_meaning meaning, const tex_context *context,
                                     tex_error *error);
void tex_quantities_free(tex_quantities *quantities);

void tex_load_quantities(const tex_quantities *quantities, float *row, const void *pixels,
                         size_t width);
/* Uses `row` up. Vectors are stored at unit length. */
void tex_store_quantities(const tex_quantities *quantities, void *pixels, float *row, size_t width);

#endif
