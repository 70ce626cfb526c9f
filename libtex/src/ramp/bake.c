/* A ramp as pixels, and telling whether pixels are still those of the preset that they carry. */
#include "color/spaces.h"
#include "core/stream.h"
#include "pixel/grey.h"
#include "ramp/fit.h"
#include "ramp/images.h"
#include "ramp/preset.h"
#include "ramp/ramp.h"

#include <stdlib.h>

typedef struct baker {
    const tex_ramp *ramp;
    tex_shape shape;
} baker;

/* A thread's latest line of texels, which every pixel row of that ramp row repeats. */
typedef struct baked_line {
    const tex_ramp_row *row;
    uint16_t samples[];
} baked_line;

static tex_shape shape_of(const tex_ramp *ramp) {
    bool opaque = true;
    for (const tex_ramp_row *row = ramp->rows; row < ramp->rows + ramp->row_count; row++) {
        for (size_t i = 0; i < row->stop_count; i++)
            opaque = opaque && row->stops[i].color.alpha == 1;
    }
    return (tex_shape){.width = ramp->params.width,
                       .height = ramp->params.height * (uint32_t)ramp->row_count,
                       .channels = opaque ? 3 : 4,
                       .sample = tex_sample_for(ramp->params.bits, TEX_SAMPLE_U8)};
}

static double texel_position(uint32_t x, const tex_ramp_params *params) {
    if (params->sampling == TEX_SAMPLING_EDGES && params->width > 1)
        return (double)x / (params->width - 1);
    return (x + 0.5) / params->width;
}

static void bake_line(baked_line *line, const baker *job) {
    const tex_ramp_params *params = &job->ramp->params;
    const tex_curve *curve = &line->row->curve;
    const int32_t max = (int32_t)tex_sample_max(job->shape.sample);
    for (size_t at = 0, x = 0; x < params->width; x++) {
        /* Mirroring the index, rather than t, makes `reverse` an exact mirror image. */
        const size_t texel = curve->mixing.reverse ? params->width - 1 - x : x;
        tex_color color = tex_curve_at(curve, texel_position((uint32_t)texel, params));
        if (params->encoding == TEX_ENCODING_LINEAR)
            color = tex_color_convert(color, TEX_SPACE_LINEAR);
        for (uint32_t i = 0; i < job->shape.channels; i++, at++) {
            const int32_t code = tex_nearest_code(i < 3 ? color.components[i] : color.alpha, max);
            if (job->shape.sample == TEX_SAMPLE_U8)
                ((uint8_t *)line->samples)[at] = (uint8_t)code;
            else
                line->samples[at] = (uint16_t)code;
        }
    }
}

static tex_status bake_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const baker *job = state;
    baked_line *line = strip->scratch;
    const size_t size = tex_row_bytes(job->shape);
    for (uint32_t y = 0; y < strip->rows; y++) {
        const tex_ramp_row *row =
            &job->ramp->rows[(strip->first_row + y) / job->ramp->params.height];
        if (line->row != row) {
            line->row = row;
            bake_line(line, job);
        }
        memcpy((uint8_t *)strip->output + y * size, line->samples, size);
    }
    return TEX_OK;
}

static tex_status add_baker(tex_stream *stream, const tex_ramp *ramp, tex_error *error) {
    baker *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    *job = (baker){ramp, shape_of(ramp)};
    stream->meaning = (tex_meaning){.role = TEX_ROLE_RAMP, .encoding = ramp->params.encoding};
    const tex_stage stage = {.run = bake_strip,
                             .state = job,
                             .shape = job->shape,
                             .scratch_bytes = sizeof(baked_line) + tex_row_bytes(job->shape)};
    return tex_stream_add(stream, stage, error);
}

static tex_status attach_preset(tex_stream *stream, const tex_ramp *ramp, tex_error *error) {
    char *json = NULL;
    const tex_status status = tex_ramp_to_json(&json, ramp, error);
    if (status == TEX_ERROR_LIMIT) {
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the preset is too large for the image to carry; keep its file",
                   stream->name);
        return TEX_OK;
    }
    TEX_TRY(status);
    stream->preset = tex_stream_keep_text(stream, json);
    free(json);
    return stream->preset ? TEX_OK : TEX_FAIL_MEMORY(error);
}

tex_status tex_stream_from_ramp(tex_stream **stream, const tex_ramp *ramp,
                                const tex_context *context, tex_error *error) {
    TEX_TRY(tex_stream_create(stream, "ramp", context, error));
    tex_status status = add_baker(*stream, ramp, error);
    if (status == TEX_OK)
        status = attach_preset(*stream, ramp, error);
    if (status != TEX_OK) {
        tex_stream_close(*stream);
        *stream = NULL;
    }
    return status;
}

tex_status tex_ramp_bake(tex_image *image, const tex_ramp *ramp, tex_error *error) {
    const tex_context alone = {.threads = 1};
    tex_stream *stream = NULL;
    tex_status status = tex_stream_create(&stream, "ramp", &alone, error);
    if (status == TEX_OK)
        status = add_baker(stream, ramp, error);
    return tex_stream_finish(stream, status, image, error);
}

static tex_status check_still_true(bool *holds, const tex_ramp *ramp, tex_stream *stream,
                                   tex_error *error) {
    const tex_shape shape = shape_of(ramp);
    if (shape.width != stream->shape.width || shape.height != stream->shape.height)
        return TEX_OK;
    const tex_image *stored = NULL;
    tex_image baked;
    TEX_TRY(tex_stream_snapshot(stream, &stored, error));
    TEX_TRY(tex_ramp_bake(&baked, ramp, error));
    /* By value, so that a PNG optimiser's change to a palette or to grey is no edit. */
    *holds = true;
    for (uint32_t y = 0; *holds && y < shape.height; y++)
        *holds = tex_row_distance(stored, y, &baked, y) == 0;
    tex_image_free(&baked);
    return TEX_OK;
}

tex_status tex_ramp_carried(tex_ramp **ramp, tex_stream *stream, tex_error *error) {
    *ramp = NULL;
    if (!stream->preset)
        return TEX_OK;
    /* A preset that cannot be read does not spoil the image. */
    tex_json *root = NULL;
    tex_status status = tex_json_parse_foreign(&root, stream->preset, strlen(stream->preset), NULL);
    if (status == TEX_OK)
        status = tex_ramp_read_with(ramp, &(tex_document){root, ""}, root, NULL, NULL);
    tex_json_free(root);
    if (status != TEX_OK)
        return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
    bool holds = false;
    status = check_still_true(&holds, *ramp, stream, error);
    if (!holds) {
        tex_ramp_free(*ramp);
        *ramp = NULL;
    }
    return status;
}
