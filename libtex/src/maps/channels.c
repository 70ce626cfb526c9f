/* Gathers one channel from each input, and interleaves them. */
#include <tex/channels.h>

#include "maps/channels_params.h"
#include "maps/enlarge.h"
#include "maps/extract.h"
#include "maps/operation.h"
#include "pixel/grey.h"
#include "pixel/meaning.h"

#include <string.h>

/* One compression block, which every GPU format accepts. */
enum { CONSTANT_SIDE = 4 };

typedef struct interleaving {
    tex_shape shape;
    tex_channel_plan plans[TEX_MAX_CHANNELS]; /* their sources are not read once the stream runs */
    tex_image planes[TEX_MAX_CHANNELS]; /* of `shape`'s size and depth; empty for a constant */
} interleaving;

static void release_planes(void *state) {
    interleaving *job = state;
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++)
        tex_image_free(&job->planes[c]);
}

static void fill_channel(const interleaving *job, size_t channel, const tex_strip *strip) {
    const tex_shape shape = job->shape;
    const int32_t max = (int32_t)tex_sample_max(shape.sample);
    const tex_image *plane = &job->planes[channel];
    const void *samples = plane->pixels ? tex_image_row(plane, strip->first_row) : NULL;
    /* max - code is max ^ code, and a constant is that applied to zeros. */
    const int32_t flip = job->plans[channel].invert ? max : 0;
    const int32_t bits = samples ? flip : tex_nearest_code(job->plans[channel].constant, max);
    const size_t count = (size_t)strip->rows * shape.width;
    void *output = strip->output;
    for (size_t i = 0, at = channel; i < count; i++, at += shape.channels) {
        if (shape.sample == TEX_SAMPLE_U8)
            ((uint8_t *)output)[at] =
                (uint8_t)(bits ^ (samples ? ((const uint8_t *)samples)[i] : 0));
        else
            ((uint16_t *)output)[at] =
                (uint16_t)(bits ^ (samples ? ((const uint16_t *)samples)[i] : 0));
    }
}

static tex_status interleave_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const interleaving *job = state;
    for (size_t c = 0; c < job->shape.channels; c++)
        fill_channel(job, c, strip);
    return TEX_OK;
}

static bool same_input(const tex_channel_source *a, const tex_channel_source *b) {
    if (!a || !b || a->origin != b->origin)
        return false;
    return a->origin == TEX_ORIGIN_IMAGE ? a->image == b->image : strcmp(a->path, b->path) == 0;
}

/* Opens each input once, under the first channel that uses it, and sizes the result. */
static tex_status open_inputs(tex_stream *inputs[TEX_MAX_CHANNELS], interleaving *job,
                              const tex_operation_call *call, tex_error *error) {
    const tex_context *context = &call->context;
    tex_shape *shape = &job->shape;
    for (size_t c = 0; c < shape->channels; c++) {
        const tex_channel_source *source = job->plans[c].source;
        bool needed = source != NULL;
        for (size_t earlier = 0; earlier < c; earlier++)
            needed = needed && !same_input(source, job->plans[earlier].source);
        if (!needed)
            continue;
        TEX_TRY(source->origin == TEX_ORIGIN_IMAGE
                    ? tex_stream_from_image(&inputs[c], source->image, context, error)
                    : tex_operation_open(&inputs[c], call, source->path, error));
        shape->width = TEX_MAX(shape->width, inputs[c]->shape.width);
        shape->height = TEX_MAX(shape->height, inputs[c]->shape.height);
        shape->sample = TEX_MAX(shape->sample, inputs[c]->shape.sample);
    }
    if (shape->width == 0) {
        shape->width = shape->height = CONSTANT_SIDE;
        tex_notify(context, TEX_NOTE, "every channel is a constant, so the image is %dx%d",
                   CONSTANT_SIDE, CONSTANT_SIDE);
    }
    return tex_check_size(shape->width, shape->height, error);
}

static tex_status take_plane(interleaving *job, size_t channel, tex_stream *input,
                             tex_error *error) {
    const tex_channel wanted = job->plans[channel].source->channel;
    tex_warn_of_missing_alpha(input, wanted);
    TEX_TRY(tex_stream_extract(input, wanted, job->shape.sample, error));
    TEX_TRY(tex_stream_resize(input, job->shape.width, job->shape.height, error));
    return tex_stream_collect(input, &job->planes[channel], error);
}

/* Fills channel `first` and every later one that shares its input. Only such sharing holds the
 * input whole. */
static tex_status read_input(interleaving *job, size_t first, tex_stream *input, tex_error *error) {
    tex_notify_enlarged(input, job->shape.width, job->shape.height);
    input->meaning = (tex_meaning){.role = TEX_ROLE_DATA};
    TEX_TRY(tex_stream_watch_range(input, error));
    for (size_t c = first + 1; c < job->shape.channels; c++) {
        if (!same_input(job->plans[first].source, job->plans[c].source))
            continue;
        const tex_image *whole = NULL;
        TEX_TRY(tex_stream_snapshot(input, &whole, error));
        TEX_TRY(take_plane(job, c, input, error));
        TEX_TRY(tex_stream_restart(input, whole, error));
    }
    return take_plane(job, first, input, error);
}

static tex_status add_source(tex_stream *stream, const tex_operation_call *call, tex_error *error) {
    const tex_channels_params *params = call->params;
    interleaving *job = tex_stream_allocate(stream, sizeof *job, release_planes);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_plan_channels(job->plans, &job->shape.channels, params, &stream->context, error));
    tex_stream *inputs[TEX_MAX_CHANNELS] = {0};
    tex_status status = open_inputs(inputs, job, call, error);
    job->shape.sample = tex_sample_for(params->bits, job->shape.sample);
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++) {
        if (status == TEX_OK && inputs[c])
            status = read_input(job, c, inputs[c], error);
        tex_stream_close(inputs[c]);
    }
    TEX_TRY(status);
    tex_stream_becomes(stream, TEX_ROLE_DATA);
    return tex_stream_add(stream, (tex_stage){interleave_strip, job, .shape = job->shape}, error);
}

tex_status tex_channels_pack(tex_image *packed, const tex_channels_params *params,
                             tex_error *error) {
    tex_stream *stream = NULL;
    const tex_status status = tex_stream_channels(&stream, params, NULL, error);
    return tex_stream_finish(stream, status, packed, error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    TEX_TRY(tex_stream_create(stream, "channels", &call->context, error));
    return tex_stream_unless_failed(stream, add_source(*stream, call, error));
}

tex_status tex_stream_channels(tex_stream **stream, const tex_channels_params *params,
                               const tex_context *context, tex_error *error) {
    const tex_channels_params defaults = tex_channels_defaults();
    tex_operation_call call = {.params = (void *)(params ? params : &defaults),
                               .context = context ? *context : tex_context_defaults()};
    return apply(stream, &call, error);
}

const tex_operation tex_channels_operation = {
    .name = "channels",
    .suffix = "_packed",
    .table = tex_channels_table,
    .gives = TEX_ROLE_DATA,
    .apply = apply,
    .arguments = "-r SRC -g SRC -b SRC [-a SRC] [-o OUT]",
    .summary = "Pack several maps into the channels of one texture",
    .details =
        "SRC is a constant in 0..1, or a file, which is read as luma unless :r, :g, :b or :a "
        "follows its name. A final :invert takes 1 minus the value. The output has the "
        "largest size and depth among the inputs.\n"
        "--packing orm is occlusion, roughness, metallic. urp is metallic, occlusion, 0, "
        "smoothness, and hdrp has the detail mask in blue.",
    .examples =
        {
            "texkit channels -r albedo.png:r -g albedo.png:g -b albedo.png:b -a mask.png -o "
            "both.png",
            "texkit channels -r height.png -g mask.png:invert -b 0 -o data.png",
            "texkit channels --packing urp --metallic 0 --smoothness mask.png -o urp.png",
        },
};
