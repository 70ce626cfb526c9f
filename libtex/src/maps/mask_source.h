/* A mask's first two steps: one value from each pixel, and colour keys over it. */
#ifndef TEX_MAPS_MASK_SOURCE_H
#define TEX_MAPS_MASK_SOURCE_H

#include "core/stream.h"
#include "pixel/grey.h"

#include <tex/mask.h>

typedef struct tex_oklab_key {
    float lab[3];
    float tolerance;
    double value;
} tex_oklab_key;

typedef struct tex_mask_reader {
    tex_shape shape;
    tex_mask_source source;
    const float *faces;  /* the whole picture's, for TEX_MASK_JOINTS */
    const float *linear; /* the light of each integer code, if a step needs it */
    size_t key_count;
    tex_oklab_key keys[TEX_MAX_MASK_KEYS];
    const tex_grey_kernels *grey;
    /* Reads at most TEX_GREY_BATCH pixels, the first of which is pixel `index` of the picture. */
    void (*read)(double *values, const struct tex_mask_reader *reader, const void *pixels,
                 size_t index, size_t count);
} tex_mask_reader;

/* Sets up to read the stream as it is now. `faces` is NULL unless joints were found. */
tex_status tex_mask_reader_prepare(tex_mask_reader *reader, tex_stream *stream,
                                   const tex_mask_params *params, const float *faces,
                                   tex_error *error);

/* True if the reader only takes one channel, which it then names. */
bool tex_mask_reader_channel(const tex_mask_reader *reader, tex_channel *channel);

#endif
