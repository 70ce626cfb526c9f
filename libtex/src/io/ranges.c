/* The range of each channel, found without holding the image. */
#include "io/format.h"

#include <math.h>

typedef struct tally {
    tex_shape shape;
    tex_range *ranges; /* `mean` holds the sum until the end */
} tally;

static tex_status run_tally(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tally *totals = state;
    const tex_shape shape = totals->shape;
    const size_t count = (size_t)strip->rows * shape.width * shape.channels;
    for (size_t c = 0; c < shape.channels; c++) {
        tex_range range = totals->ranges[c];
        for (size_t i = c; i < count; i += shape.channels) {
            const double value = shape.sample == TEX_SAMPLE_F32
                                     ? (double)((const float *)strip->input)[i]
                                     : tex_code_at(strip->input, i, shape.sample);
            range.min = TEX_MIN(range.min, value);
            range.max = TEX_MAX(range.max, value);
            range.mean += value;
        }
        totals->ranges[c] = range;
    }
    return TEX_OK;
}

tex_status tex_stream_ranges(tex_stream *stream, tex_range ranges[TEX_MAX_CHANNELS],
                             tex_error *error) {
    tally totals = {stream->shape, ranges};
    for (size_t c = 0; c < totals.shape.channels; c++)
        ranges[c] = (tex_range){.min = HUGE_VAL, .max = -HUGE_VAL};
    const tex_stage stage = {
        .run = run_tally, .state = &totals, .shape = totals.shape, .ordered = true};
    TEX_TRY(tex_stream_add(stream, stage, error));
    TEX_TRY(tex_stream_run(stream, error));
    for (size_t c = 0; c < totals.shape.channels; c++)
        ranges[c].mean /= (double)tex_pixel_count(totals.shape);
    return TEX_OK;
}
