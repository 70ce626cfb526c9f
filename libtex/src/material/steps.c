#include "material/steps.h"

#include "core/stream.h"
#include "maps/extract.h"
#include "pixel/meaning.h"
#include "pixel/resize.h"

#include <string.h>

/* One compression block, which every GPU format accepts. */
enum { CONSTANT_SIDE = 4 };

tex_status tex_stream_constant(tex_stream **stream, double value, const tex_context *context,
                               tex_error *error) {
    TEX_TRY(tex_stream_create(stream, "a constant", context, error));
    tex_image *image = tex_stream_keep_image(*stream);
    if (!image)
        return TEX_FAIL_MEMORY(error);
    const tex_shape shape = {CONSTANT_SIDE, CONSTANT_SIDE, 1, TEX_SAMPLE_U8};
    TEX_TRY(tex_image_create(image, shape, error));
    memset(image->pixels, (int)(value * UINT8_MAX + 0.5), tex_pixel_count(shape));
    return tex_stream_restart(*stream, image, error);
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

static tex_shape capped(tex_shape shape, uint32_t longest) {
    const uint64_t longer = TEX_MAX(shape.width, shape.height);
    if (longest && longer > longest) {
        shape.width = (uint32_t)TEX_MAX(1, ((uint64_t)shape.width * longest + longer / 2) / longer);
        shape.height =
            (uint32_t)TEX_MAX(1, ((uint64_t)shape.height * longest + longer / 2) / longer);
    }
    return shape;
}

tex_status tex_stream_cap(tex_stream *stream, uint32_t longest, tex_error *error) {
    const tex_shape shape = capped(stream->shape, longest);
    return tex_stream_resize(stream, shape.width, shape.height, error);
}

tex_status tex_stream_cap_nearest(tex_stream *stream, uint32_t longest, tex_error *error) {
    const tex_shape from = stream->shape;
    const tex_shape to = capped(from, longest);
    if (to.width == from.width && to.height == from.height)
        return TEX_OK;
    const tex_image *whole = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &whole, error));
    tex_image *picked = tex_stream_keep_image(stream);
    if (!picked)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_image_create(picked, to, error));
    const size_t size = tex_pixel_bytes(from);
    for (uint32_t y = 0; y < to.height; y++) {
        const uint8_t *input = tex_image_row(whole, (2 * y + 1) * from.height / (2 * to.height));
        uint8_t *output = tex_image_row(picked, y);
        for (uint32_t x = 0; x < to.width; x++)
            memcpy(output + x * size, input + (2 * x + 1) * from.width / (2 * to.width) * size,
                   size);
    }
    return tex_stream_restart(stream, picked, error);
}

typedef struct coverage {
    tex_shape from;
    tex_image opacity;
} coverage;

static void release_coverage(void *state) {
    tex_image_free(&((coverage *)state)->opacity);
}

static tex_status cover_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const coverage *job = state;
    const size_t width = job->from.width;
    const size_t channels = job->from.channels;
    float *colors = strip->scratch;
    float *opacities = colors + 4 * width;
    float *result = opacities + width;
    for (uint32_t y = 0; y < strip->rows; y++) {
        tex_load_samples(colors, (const uint8_t *)strip->input + y * tex_row_bytes(job->from),
                         width * channels, job->from.sample);
        tex_load_samples(opacities, tex_image_row(&job->opacity, strip->first_row + y), width,
                         job->opacity.shape.sample);
        for (size_t x = 0; x < width; x++) {
            const float *color = colors + x * channels;
            for (size_t c = 0; c < 3; c++)
                result[4 * x + c] = color[channels < 3 ? 0 : c];
            result[4 * x + 3] = opacities[x] * (tex_has_alpha(job->from) ? color[channels - 1] : 1);
        }
        tex_store_samples((uint8_t *)strip->output +
                              y * 4 * width * tex_sample_bytes(job->from.sample),
                          result, 4 * width, job->from.sample);
    }
    return TEX_OK;
}

static tex_status cover(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_stream *color = *stream;
    tex_stream *opacity = call->second;
    const uint32_t width = TEX_MAX(color->shape.width, opacity->shape.width);
    const uint32_t height = TEX_MAX(color->shape.height, opacity->shape.height);
    coverage *job = tex_stream_allocate(color, sizeof *job, release_coverage);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_take_grey(opacity, TEX_CHANNEL_LUMA, false, error));
    TEX_TRY(tex_stream_resize(opacity, width, height, error));
    TEX_TRY(tex_stream_collect(opacity, &job->opacity, error));
    TEX_TRY(tex_stream_resize(color, width, height, error));
    job->from = color->shape;
    color->preset = NULL;
    const tex_stage stage = {cover_strip, job, .shape = {width, height, 4, job->from.sample},
                             .scratch_bytes = (4 + 1 + 4) * sizeof(float) * width};
    return tex_stream_add(color, stage, error);
}

static const tex_param_table *no_settings(void) {
    static const tex_param none = {0};
    static const tex_param_table table = {&none, 0, 1};
    return &table;
}

const tex_operation tex_coverage_operation = {
    .name = "coverage", .table = no_settings, .inputs = {"input", "opacity"}, .apply = cover};
