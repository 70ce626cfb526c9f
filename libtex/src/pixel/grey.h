/* One channel of a run of pixels, as doubles: precise enough to round 16-bit results correctly. */
#ifndef TEX_PIXEL_GREY_H
#define TEX_PIXEL_GREY_H

#include "core/cpu.h"
#include "core/image.h"

#include <tex/channels.h>

/* How many values to keep on the stack at a time. */
#define TEX_GREY_BATCH 256

/* Rec. 709's weights, in ten-thousandths. */
enum { TEX_LUMA_RED = 2126, TEX_LUMA_GREEN = 7152, TEX_LUMA_BLUE = 722, TEX_LUMA_WHOLE = 10000 };

/* In steps of a stored sample. Results that lie exactly halfway between two codes are common, and
 * rounding on the way there must not tip them down. This is far above that error in doubles, and
 * far below any real difference. */
#define TEX_TIE_NUDGE 0x1p-30

/* The nearest code to a value in 0..1, and the higher one of two. */
TEX_INLINE int32_t tex_nearest_code(double value, int32_t max) {
    return (int32_t)(tex_clamp(value, 0, 1) * max + (0.5 + TEX_TIE_NUDGE));
}

typedef struct tex_grey_kernels {
    /* Reads into 0..1; float samples keep their range. Grey stands for R, G, B and luma, and a
     * missing alpha is 1. Only the channels and sample type of `shape` matter. */
    void (*load)(double *values, const void *pixels, size_t count, tex_shape shape,
                 tex_channel channel);
    /* Integers are clamped and rounded. */
    void (*store)(void *samples, const double *values, size_t count, tex_sample sample);
} tex_grey_kernels;

const tex_grey_kernels *tex_grey_kernels_for(const tex_context *context);

#endif
