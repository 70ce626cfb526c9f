#include "pixel/meaning.h"

#include "color/spaces.h"

#include <stdatomic.h>

typedef struct light_source {
    tex_shape shape;
    bool premultiplied;
} light_source;

static tex_status encode_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const light_source *source = state;
    const tex_shape *shape = &source->shape;
    const size_t colors = shape->channels - tex_has_alpha(*shape);
    const float *light = strip->input;
    float *encoded = strip->output;
    for (size_t i = 0; i < strip->input_size / sizeof *light; i += shape->channels) {
        const float alpha = source->premultiplied ? light[i + colors] : 1;
        const double share = alpha > 0 && alpha < 1 ? TEX_MAX((double)alpha, 1e-6) : 1;
        for (size_t c = 0; c < shape->channels; c++)
            encoded[i + c] = c < colors ? (float)tex_srgb_from_linear((double)light[i + c] / share)
                                        : light[i + c];
    }
    return TEX_OK;
}

tex_status tex_stream_encode_light(tex_stream *stream, tex_error *error) {
    if (stream->shape.sample != TEX_SAMPLE_F32 || stream->meaning.role != TEX_ROLE_COLOR ||
        stream->meaning.encoding != TEX_ENCODING_LINEAR)
        return TEX_OK;
    light_source *source = tex_stream_allocate(stream, sizeof *source, NULL);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    /* OpenEXR defines colour as premultiplied. Data in its four channels is not. */
    *source = (light_source){stream->shape,
                             stream->file.format == TEX_FORMAT_EXR && tex_has_alpha(stream->shape)};
    stream->meaning.encoding = TEX_ENCODING_SRGB;
    return tex_stream_add(stream, (tex_stage){encode_strip, source, .shape = stream->shape}, error);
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
                   "%s: some values are outside 0..1, where 0 is black and 1 is white, and are "
                   "clipped; scale them to fit",
                   watch->stream->name);
    return TEX_OK;
}

tex_status tex_stream_watch_range(tex_stream *stream, tex_error *error) {
    if (stream->shape.sample != TEX_SAMPLE_F32)
        return TEX_OK;
    range_watch *watch = tex_stream_allocate(stream, sizeof *watch, NULL);
    if (!watch)
        return TEX_FAIL_MEMORY(error);
    watch->stream = stream;
    return tex_stream_add(stream, (tex_stage){watch_range, watch, .shape = stream->shape}, error);
}

tex_status tex_stream_to_integers(tex_stream *stream, tex_sample sample, tex_error *error) {
    TEX_TRY(tex_stream_watch_range(stream, error));
    TEX_TRY(tex_stream_encode_light(stream, error));
    return tex_stream_to_sample(stream, sample, error);
}
