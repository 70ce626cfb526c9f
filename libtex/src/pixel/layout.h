/* Normal maps as they are stored, and as vectors: x to the right, y up the image, z outward.
 * Vectors are always green-up; a green-down pixel is the same but for `max - g`. */
#ifndef TEX_PIXEL_LAYOUT_H
#define TEX_PIXEL_LAYOUT_H

#include "core/image.h"

typedef struct tex_normal_kernels tex_normal_kernels;
const tex_normal_kernels *tex_normal_kernels_for(const tex_context *context);

/* How a run of pixels holds its normals. */
typedef struct tex_normal_form {
    uint32_t channels;
    tex_sample sample;
    tex_layout layout;
    bool green_down;
    const tex_normal_kernels *kernels; /* NULL for the plain ones */
} tex_normal_form;

/* Only the channels and sample type of `shape` matter. TEX_GREEN_AUTO counts as up. */
tex_normal_form tex_normal_form_of(tex_shape shape, tex_layout layout, tex_green green,
                                   const tex_context *context);

/* How many channels libtex writes: 4 for ag, and otherwise 3. */
static inline uint32_t tex_layout_channels(tex_layout layout) {
    return layout == TEX_LAYOUT_AG ? 4 : 3;
}

static inline bool tex_layout_is_octahedral(tex_layout layout) {
    return layout == TEX_LAYOUT_OCT || layout == TEX_LAYOUT_HEMI_OCT;
}

/* Fails if an image of this shape lacks a channel that the layout needs. The caller adds the
 * file's name. */
tex_status tex_check_layout(tex_shape shape, tex_layout layout, tex_error *error);

/* Octahedral layouts always give unit vectors. The others give x and y as stored, and
 * z = sqrt(1 - min(1, x^2 + y^2)), so a vector past the unit disc is flat and too long. */
typedef enum tex_reading {
    TEX_READ_CENTERED, /* the two middle codes are exactly 0, so that flat stays flat */
    TEX_READ_AS_GPU,   /* every code c is 2c / max - 1 */
    TEX_READ_WITH_BLUE /* centered, but the rgb layout takes z from blue, whatever the length */
} tex_reading;

/* One array a component. */
typedef struct tex_vectors {
    float *x, *y, *z;
} tex_vectors;

/* Reads `count` pixels of any shape. Grey stands for R, G and B, and a missing alpha is 1. */
void tex_load_normals(tex_vectors vectors, const void *pixels, size_t count, tex_normal_form form,
                      tex_reading reading);

/* Writes `count` pixels of 3 or 4 channels, without normalising; components are clamped to -1..1.
 * A fourth channel is left as it was, unless the layout is ag. */
void tex_store_normals(void *pixels, tex_vectors vectors, size_t count, tex_normal_form form);

/* The same for a few pixels at a time, precise enough to round 16-bit results correctly. */
#define TEX_NORMAL_BATCH 256

typedef struct tex_normal_batch {
    size_t count;
    double x[TEX_NORMAL_BATCH];
    double y[TEX_NORMAL_BATCH];
    double z[TEX_NORMAL_BATCH];
} tex_normal_batch;

void tex_load_batch(tex_normal_batch *batch, const void *pixels, size_t count, tex_normal_form form,
                    tex_reading reading);
/* Uses the batch up. */
void tex_store_batch(void *pixels, tex_normal_batch *batch, tex_normal_form form);

/* Multiplies slopes by `strength` and makes each vector unit length. No length at all gives flat.
 */
void tex_renormalize(tex_normal_batch *batch, double strength, tex_normal_form form);

static inline size_t tex_normal_bytes(tex_normal_form form) {
    return form.channels * tex_sample_bytes(form.sample);
}

/* Which of the form's channels hold x and y, or what an octahedral layout makes of them. An x that
 * is in a missing alpha gives `form.channels`. */
static inline uint32_t tex_x_channel(tex_normal_form form) {
    return form.layout == TEX_LAYOUT_AG ? (form.channels - 1) | 1 : 0;
}

static inline uint32_t tex_y_channel(tex_normal_form form) {
    return form.channels < 3 ? 0 : 1;
}

#endif
