#include "pixel/resize.h"

#include "pixel/cutout.h"
#include "pixel/resampler.h"

typedef struct resize_job {
    tex_quantities quantities;
    tex_resampler resampler;
    size_t row_bytes;
} resize_job;

static void release_job(void *memory) {
    resize_job *job = memory;
    tex_resampler_free(&job->resampler);
    tex_quantities_free(&job->quantities);
}

static tex_status resize_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const resize_job *job = state;
    for (uint32_t y = 0; y < strip->rows; y++) {
        float *row = job->resampler.row(&job->resampler, strip->first_row + y, strip->scratch);
        tex_store_quantities(&job->quantities, (uint8_t *)strip->output + y * job->row_bytes, row,
                             job->resampler.width);
    }
    return TEX_OK;
}

static tex_status keep_coverage(tex_stream *stream, const tex_image *source, tex_error *error) {
    const float cutout = stream->meaning.cutout;
    tex_image *shrunk = tex_stream_keep_image(stream);
    if (!shrunk)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_collect(stream, shrunk, error));
    TEX_TRY(tex_restore_coverage(shrunk, cutout, tex_coverage(source, cutout), error));
    return tex_stream_restart(stream, shrunk, error);
}

tex_status tex_stream_resample(tex_stream *stream, uint32_t width, uint32_t height, tex_edge edge,
                               tex_error *error) {
    if (width == stream->shape.width && height == stream->shape.height)
        return TEX_OK;
    TEX_TRY(tex_at(stream->name, tex_check_size(width, height, error), error));
    const tex_image *source = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &source, error));
    resize_job *job = tex_stream_allocate(stream, sizeof *job, release_job);
    if (!job)
        return TEX_FAIL_MEMORY(error);

    const tex_shape shape = {width, height, source->shape.channels, source->shape.sample};
    const bool is_ramp = stream->meaning.role == TEX_ROLE_RAMP;
    job->row_bytes = tex_row_bytes(shape);
    job->resampler = (tex_resampler){
        .quantities = &job->quantities,
        .source = *source,
        .width = width,
        .height = height,
        .edge = is_ramp ? TEX_EDGE_CLAMP : edge,
        .separate_rows = is_ramp,
    };
    TEX_TRY(
        tex_quantities_init(&job->quantities, source, stream->meaning, &stream->context, error));
    TEX_TRY(tex_resampler_plan(&job->resampler, &stream->context, error));
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    stream->preset = NULL;
    const tex_stage stage = {.run = resize_strip,
                             .state = job,
                             .shape = shape,
                             .scratch_bytes = tex_resampler_scratch_bytes(&job->resampler)};
    TEX_TRY(tex_stream_add(stream, stage, error));
    const bool shrinks = width < source->shape.width || height < source->shape.height;
    return shrinks && tex_cuts_out(stream->meaning, shape) ? keep_coverage(stream, source, error)
                                                           : TEX_OK;
}

tex_status tex_stream_resize(tex_stream *stream, uint32_t width, uint32_t height,
                             tex_error *error) {
    return tex_stream_resample(stream, width, height, TEX_EDGE_WRAP, error);
}

tex_status tex_resize(tex_image *resized, const tex_image *image, uint32_t width, uint32_t height,
                      tex_meaning meaning, const tex_context *context, tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_from_image(&stream, image, context, error);
    if (status == TEX_OK) {
        stream->meaning = meaning;
        status = tex_stream_resize(stream, width, height, error);
    }
    return tex_stream_finish(stream, status, resized, error);
}
