/* Checked sizes, and rows of samples as floats. */
#ifndef TEX_CORE_IMAGE_H
#define TEX_CORE_IMAGE_H

#include "core/common.h"

#include <tex/image.h>

/* Checks a size against the limits. Once it passes, no product of its parts overflows size_t. */
tex_status tex_check_size(uint64_t width, uint64_t height, tex_error *error);
tex_status tex_check_shape(tex_shape shape, tex_error *error);
/* For an image that a caller filled in. */
tex_status tex_check_image(const tex_image *image, tex_error *error);

static inline size_t tex_sample_bytes(tex_sample sample) {
    return (size_t)1 << sample;
}

static inline size_t tex_pixel_bytes(tex_shape shape) {
    return shape.channels * tex_sample_bytes(shape.sample);
}

/* The stored value that stands for 1. */
static inline float tex_sample_max(tex_sample sample) {
    static const float max[] = {UINT8_MAX, UINT16_MAX, 1};
    return max[sample];
}

static inline size_t tex_pixel_count(tex_shape shape) {
    return (size_t)shape.width * shape.height;
}

static inline bool tex_has_alpha(tex_shape shape) {
    return shape.channels % 2 == 0;
}

/* The layout that a normal map is read in. */
static inline tex_layout tex_layout_or_rgb(tex_layout layout) {
    return layout ? layout : TEX_LAYOUT_RGB;
}

/* The sample type that `bits` asks for, given the input's. */
static inline tex_sample tex_sample_for(tex_bits bits, tex_sample input) {
    const bool narrow = bits == TEX_BITS_KEEP ? input == TEX_SAMPLE_U8 : bits == TEX_BITS_8;
    return narrow ? TEX_SAMPLE_U8 : TEX_SAMPLE_U16;
}

/* Brings any index into 0..size-1. */
static inline uint32_t tex_edge_index(int64_t index, uint32_t size, tex_edge edge) {
    if (index >= 0 && index < size)
        return (uint32_t)index;
    if (edge == TEX_EDGE_CLAMP)
        return index < 0 ? 0 : size - 1;
    return (uint32_t)((index % size + size) % size);
}

bool tex_is_one_color(const tex_image *image);

/* `count` samples to floats in 0..1, and back. Integers are clamped and rounded to nearest. */
void tex_load_samples(float *values, const void *samples, size_t count, tex_sample sample);
void tex_store_samples(void *samples, const float *values, size_t count, tex_sample sample);

#endif
