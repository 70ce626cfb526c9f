#include "pixel/meaning.h"

#include "color/spaces.h"
#include "core/cache.h"

#include <float.h>
#include <stdatomic.h>
#include <string.h>

/* The curve is sampled at every float from 2^-8 to 1 whose low bits are zero. Straight lines
 * between those are within a hundredth of a 16-bit step of it, and cost a fraction of a power. */
enum { OCTAVES = 8, LOW_BITS = 14, SAMPLES = OCTAVES << (23 - LOW_BITS) };
static const uint32_t FIRST_SAMPLE_BITS = (127U - OCTAVES) << 23;

typedef struct light_source {
    tex_shape shape;
    bool premultiplied;
    float curve[SAMPLES + 1];
} light_source;

static void sample_curve(light_source *source) {
    for (uint32_t i = 0; i <= SAMPLES; i++) {
        const uint32_t bits = FIRST_SAMPLE_BITS + (i << LOW_BITS);
        float light = 0;
        memcpy(&light, &bits, sizeof light);
        source->curve[i] = (float)tex_srgb_from_linear((double)light);
    }
}

static float encode(const light_source *source, float light) {
    uint32_t bits = 0;
    memcpy(&bits, &light, sizeof bits);
    const uint32_t index = (bits - FIRST_SAMPLE_BITS) >> LOW_BITS;
    if (index >= SAMPLES)
        return (float)tex_srgb_from_linear((double)light);
    const float share = (float)(bits % (1U << LOW_BITS)) / (1U << LOW_BITS);
    return source->curve[index] + share * (source->curve[index + 1] - source->curve[index]);
}

static tex_status encode_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const light_source *source = state;
    const size_t channels = source->shape.channels;
    const size_t colors = channels - tex_has_alpha(source->shape);
    const float *light = strip->input;
    float *encoded = strip->output;
    for (size_t i = 0; i < strip->input_size / sizeof *light; i += channels) {
        const float alpha = source->premultiplied ? light[i + colors] : 1;
        const bool is_scaled = alpha > 0 && alpha < 1;
        encoded[i + channels - 1] = light[i + channels - 1];
        for (size_t c = 0; c < colors; c++)
            encoded[i + c] =
                encode(source, is_scaled ? tex_clampf(light[i + c] / alpha, -FLT_MAX, FLT_MAX)
                                         : light[i + c]);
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
    source->premultiplied =
        stream->meaning.alpha == TEX_ALPHA_PREMULTIPLIED && tex_has_alpha(stream->shape);
    if (source->premultiplied)
        stream->meaning.alpha = TEX_ALPHA_COVERAGE;
    source->shape = stream->shape;
    sample_curve(source);
    stream->meaning.encoding = TEX_ENCODING_SRGB;
    return tex_stream_add(stream, (tex_stage){encode_strip, source, .shape = stream->shape}, error);
}

/* Halves and lossy codecs overshoot by less than an 8-bit step. */
static const float slack = 1.0F / UINT8_MAX;

typedef struct range_watch {
    const tex_stream *stream;
    atomic_bool warned; /* the one field that strips write */
} range_watch;

static tex_status watch_range(void *state, tex_strip *strip, tex_error *error) {
    (void)error;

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

typedef struct height_range {
    double low, high;
    tex_shape shape;
} height_range;

static bool is_alpha(tex_shape shape, size_t sample) {
    return tex_has_alpha(shape) && sample % shape.channels == shape.channels - 1;
}

static tex_status fit_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const height_range *range = state;
    const float *values = strip->input;
    for (size_t i = 0; i < strip->input_size / sizeof *values; i++)
        ((float *)strip->output)[i] =
            is_alpha(range->shape, i)
                ? values[i]
                : (float)(((double)values[i] - range->low) / (range->high - range->low));
    return TEX_OK;
}

tex_status tex_stream_fit_heights(tex_stream *stream, bool *fitted, tex_error *error) {
    const tex_shape shape = stream->shape;
    const tex_image *image = NULL;
    if (shape.sample != TEX_SAMPLE_F32)
        return TEX_OK;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    height_range *range = tex_stream_allocate(stream, sizeof *range, NULL);
    if (!range)
        return TEX_FAIL_MEMORY(error);
    *range = (height_range){DBL_MAX, -DBL_MAX, shape};
    const float *values = image->pixels;
    for (size_t i = 0; i < tex_pixel_count(shape) * shape.channels; i++) {
        if (is_alpha(shape, i))
            continue;
        range->low = TEX_MIN(range->low, (double)values[i]);
        range->high = TEX_MAX(range->high, (double)values[i]);
    }
    if (range->low == range->high ||
        (range->low >= (double)-slack && range->high <= 1 + (double)slack))
        return TEX_OK;
    tex_note_once(&stream->context,
                  "%s: its heights run from %.4g to %.4g, and are scaled to 0..1; `mask` would "
                  "clip them instead",
                  stream->name, range->low, range->high);
    if (fitted)
        *fitted = true;
    return tex_stream_add(stream, (tex_stage){fit_strip, range, .shape = shape}, error);
}

tex_status tex_stream_to_integers(tex_stream *stream, tex_sample sample, tex_error *error) {
    TEX_TRY(tex_stream_watch_range(stream, error));
    TEX_TRY(tex_stream_encode_light(stream, error));
    return tex_stream_to_sample(stream, sample, error);
}
