/* Straight alpha from the files that store colours already blended with a background. */
#include "io/format.h"

#include <float.h>

typedef struct unblending {
    tex_shape shape;
    float background;
} unblending;

static tex_status run_unblending(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const unblending *step = state;
    const size_t channels = step->shape.channels;
    const size_t count = step->shape.width * channels;
    float *values = strip->scratch;
    for (size_t at = 0; at < strip->input_size; at += tex_row_bytes(step->shape)) {
        tex_load_samples(values, (const uint8_t *)strip->input + at, count, step->shape.sample);
        for (float *pixel = values; pixel < values + count; pixel += channels) {
            const float alpha = pixel[channels - 1];
            for (size_t c = 0; c < channels - 1 && alpha > 0 && alpha < 1; c++)
                pixel[c] = tex_clampf((pixel[c] - step->background) / alpha + step->background,
                                      -FLT_MAX, FLT_MAX);
        }
        tex_store_samples((uint8_t *)strip->output + at, values, count, step->shape.sample);
    }
    return TEX_OK;
}

tex_status tex_stream_unblend(tex_stream *stream, float background, tex_error *error) {
    const tex_shape shape = stream->shape;
    if (!tex_has_alpha(shape))
        return TEX_OK;
    unblending *step = tex_stream_allocate(stream, sizeof *step, NULL);
    if (!step)
        return TEX_FAIL_MEMORY(error);
    *step = (unblending){shape, background};
    const tex_stage stage = {.run = run_unblending,
                             .state = step,
                             .shape = shape,
                             .scratch_bytes = (size_t)shape.width * shape.channels * sizeof(float)};
    return tex_stream_add(stream, stage, error);
}
