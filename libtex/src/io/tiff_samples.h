/* Turning the many kinds of sample that TIFF can store into the three that an image has. */
#ifndef TEX_IO_TIFF_SAMPLES_H
#define TEX_IO_TIFF_SAMPLES_H

#include "core/image.h"

typedef enum tex_number_kind { TEX_UNSIGNED, TEX_SIGNED, TEX_FLOATING } tex_number_kind;

typedef struct tex_tiff_samples {
    tex_number_kind kind;
    uint32_t bits;
    /* What the samples so far have shown. */
    bool any_not_finite;     /* each became 0, or 1 for positive infinity */
    int32_t lowest, highest; /* of signed samples, and 0 */
} tex_tiff_samples;

/* False for a kind of sample that is not read. */
bool tex_tiff_sample_type(const tex_tiff_samples *stored, tex_sample *sample);

/* Takes `count` signed samples into `lowest` and `highest`. */
void tex_tiff_widen_range(tex_tiff_samples *stored, const void *row, size_t count);

/* Every `step`th sample of a row, from the `first` on. */
typedef struct tex_lane {
    void *row;
    size_t first;
    size_t step;
} tex_lane;

/* Converts `count` samples into the type that tex_tiff_sample_type gives. */
void tex_tiff_convert(tex_tiff_samples *stored, tex_lane to, tex_lane from, size_t count);

/* One unsigned sample of up to 16 bits, unscaled. */
uint32_t tex_tiff_integer(const tex_tiff_samples *stored, const void *row, size_t index);

/* For a file in which 0 is white. */
void tex_tiff_invert_grey(void *row, tex_shape shape);

#endif
