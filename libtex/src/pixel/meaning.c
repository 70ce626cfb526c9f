#include "pixel/meaning.h"

#include "color/spaces.h"

#include <stdatomic.h>

static tex_status encode_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tex_shape *shape = state;
    const size_t colors = shape->channels - tex_has_alpha(*shape);
    const float *light = strip->input;
    float *encoded = strip->output;
    for (size_t i = 0; i < strip->input_size / sizeof *light; i += shape->channels) {
        for (size_t c = 0; c < shape->channels; c++)
            encoded[i + c] =
                c < colors ? (float)tex_srgb_from_linear((double)light[i + c]) : light[i + c];
    }
    return TEX_OK;
}

tex_status tex_stream_encode_light(tex_stream *stream, tex_error *error) {
    if (stream->shape.sample != TEX_SAMPLE_F32 || stream->meaning.role != TEX_ROLE_COLOR ||
        stream->meaning.encoding != TEX_ENCODING_LINEAR)
        return TEX_OK;
    tex_shape *shape = tex_stream_allocate(stream, sizeof *shape, NULL);
    if (!shape)
        return TEX_FAIL_MEMORY(error);
    *shape = stream->shape;
    stream->meaning.encoding = TEX_ENCODING_SRGB;
    return tex_stream_add(stream, (tex_stage){encode_strip, shape, .shape = *shape}, error);
}

typedef struct range_watch {
    const tex_stream *stream;
    atomic_bool warned; /* the one field that strips write */
} range_watch;

static tex_status watch_range(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    /* Halves and lossy codecs overshoot by less than an 8-bit step. */
    const float slack = 1.0F / UINT8_MAX;
    range_watch *watch = state;
    const float *values = strip->result = strip->input;
    size_t outside = 0;
    for (size_t i = 0; i < strip->input_size / sizeof *values; i++)
        outside += values[i] < -slack || values[i] > 1 + slack;
    if (outside > 0 && !atomic_exchange(&watch->warned, true))
        tex_notify(&watch->stream->context, TEX_WARNING,
                   "%s: has values outside 0..1, which are clipped to fit in integers",
                   watch->stream->name);
    return TEX_OK;
}

tex_status tex_stream_to_integers(tex_stream *stream, tex_sample sample, tex_error *error) {
    if (stream->shape.sample == TEX_SAMPLE_F32) {
        range_watch *watch = tex_stream_allocate(stream, sizeof *watch, NULL);
        if (!watch)
            return TEX_FAIL_MEMORY(error);
        watch->stream = stream;
        const tex_stage stage = {watch_range, watch, .shape = stream->shape};
        TEX_TRY(tex_stream_add(stream, stage, error));
        TEX_TRY(tex_stream_encode_light(stream, error));
    }
    return tex_stream_to_sample(stream, sample, error);
}
