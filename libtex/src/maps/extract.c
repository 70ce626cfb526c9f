#include "maps/extract.h"

#include "maps/shortcuts.h"
#include "pixel/meaning.h"

typedef struct extraction {
    tex_shape from;
    tex_channel channel;
    tex_sample to;
    const tex_grey_kernels *grey;
    const tex_shortcuts *shortcuts;
} extraction;

static bool lacks(tex_shape shape, tex_channel channel) {
    return channel == TEX_CHANNEL_A && !tex_has_alpha(shape);
}

static tex_status extract_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const extraction *job = state;
    const tex_shape from = job->from;
    const size_t count = (size_t)strip->rows * from.width;
    size_t first = 0;
    if (job->shortcuts->grey && from.sample == TEX_SAMPLE_U8 && job->to == TEX_SAMPLE_U8 &&
        from.channels >= 3 && !lacks(from, job->channel))
        first =
            job->shortcuts->grey(strip->output, strip->input, count, from.channels, job->channel);
    for (; first < count; first += TEX_GREY_BATCH) {
        double values[TEX_GREY_BATCH];
        const size_t size = TEX_MIN(count - first, TEX_GREY_BATCH);
        job->grey->load(values, (const uint8_t *)strip->input + first * tex_pixel_bytes(from), size,
                        from, job->channel);
        job->grey->store((uint8_t *)strip->output + first * tex_sample_bytes(job->to), values, size,
                         job->to);
    }
    return TEX_OK;
}

tex_status tex_stream_extract(tex_stream *stream, tex_channel channel, tex_sample sample,
                              tex_error *error) {
    const tex_shape shape = stream->shape;
    if (shape.channels == 1 && shape.sample == sample && channel != TEX_CHANNEL_A)
        return TEX_OK;
    extraction *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    *job = (extraction){shape, channel, sample, tex_grey_kernels_for(&stream->context),
                        tex_shortcuts_for(&stream->context)};
    const tex_stage stage = {extract_strip, job, .shape = {shape.width, shape.height, 1, sample}};
    return tex_stream_add(stream, stage, error);
}

void tex_warn_of_missing_alpha(const tex_stream *stream, tex_channel channel) {
    if (lacks(stream->shape, channel))
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: has no alpha, so it is read as 1 everywhere; choose another channel",
                   stream->name);
}

/* For integers of either depth, the highest value minus v is v with its bits flipped. */
static tex_status invert_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)state, (void)error;
    const uint8_t *input = strip->input;
    uint8_t *output = strip->output;
    for (size_t i = 0; i < strip->input_size; i++)
        output[i] = (uint8_t)~input[i];
    return TEX_OK;
}

tex_status tex_stream_take_grey(tex_stream *stream, tex_channel channel, bool invert,
                                tex_error *error) {
    tex_warn_of_missing_alpha(stream, channel);
    stream->preset = NULL;
    TEX_TRY(tex_stream_watch_range(stream, error));
    TEX_TRY(tex_stream_extract(stream, channel, tex_sample_for(TEX_BITS_KEEP, stream->shape.sample),
                               error));
    return invert ? tex_stream_add(stream, (tex_stage){invert_strip, .shape = stream->shape}, error)
                  : TEX_OK;
}
