#include "material/steps.h"

#include "color/spaces.h"
#include "maps/enlarge.h"
#include "pixel/cutout.h"
#include "render/loaded.h"
#include "render/matcaps.h"

#include <string.h>

static tex_shape capped(tex_shape shape, tex_size size) {
    const uint32_t longest = size.width;
    if (size.height)
        return (tex_shape){size.width, size.height, shape.channels, shape.sample};
    const uint64_t longer = TEX_MAX(shape.width, shape.height);
    if (longest && longer > longest) {
        shape.width = (uint32_t)TEX_MAX(1, ((uint64_t)shape.width * longest + longer / 2) / longer);
        shape.height =
            (uint32_t)TEX_MAX(1, ((uint64_t)shape.height * longest + longer / 2) / longer);
    }
    return shape;
}

tex_status tex_stream_cap(tex_stream *stream, tex_size size, tex_error *error) {
    const tex_shape shape = capped(stream->shape, size);
    return tex_stream_fit(stream, shape.width, shape.height, error);
}

tex_status tex_stream_cap_nearest(tex_stream *stream, tex_size size, tex_error *error) {
    const tex_shape from = stream->shape;
    const tex_shape to = capped(from, size);
    if (to.width == from.width && to.height == from.height)
        return TEX_OK;
    const tex_image *whole = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &whole, error));
    tex_image *picked = tex_stream_keep_image(stream);
    if (!picked)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_image_create(picked, to, error));
    const size_t bytes = tex_pixel_bytes(from);
    for (uint32_t y = 0; y < to.height; y++) {
        const uint8_t *input = tex_image_row(whole, (2 * y + 1) * from.height / (2 * to.height));
        uint8_t *output = tex_image_row(picked, y);
        for (uint32_t x = 0; x < to.width; x++)
            memcpy(output + x * bytes, input + (2 * x + 1) * from.width / (2 * to.width) * bytes,
                   bytes);
    }
    return tex_stream_restart(stream, picked, error);
}

typedef struct scaling {
    tex_shape from;
    size_t channels; /* of the result: 3 for a colour, and else 1 */
    float factor[3];
    float bias;
} scaling;

static tex_status scale_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const scaling *job = state;
    const size_t width = job->from.width;
    float *given = strip->scratch;
    float *result = given + 4 * width;
    for (uint32_t y = 0; y < strip->rows; y++) {
        tex_load_samples(given, (const uint8_t *)strip->input + y * tex_row_bytes(job->from),
                         width * job->from.channels, job->from.sample);
        for (size_t i = 0; i < width * job->channels; i++) {
            const size_t c = i % job->channels;
            const float value =
                given[i / job->channels * job->from.channels + (job->from.channels < 3 ? 0 : c)];
            result[i] = job->channels == 1
                            ? job->bias + job->factor[0] * value
                            : (float)tex_srgb_from_linear((double)job->factor[c] *
                                                          tex_linear_from_srgb((double)value));
        }
        tex_store_samples((uint8_t *)strip->output +
                              y * job->channels * width * tex_sample_bytes(job->from.sample),
                          result, job->channels * width, job->from.sample);
    }
    return TEX_OK;
}

tex_status tex_stream_scale(tex_stream *stream, const float factor[3], float bias,
                            tex_error *error) {
    scaling *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    tex_shape shape = stream->shape;
    shape.channels = stream->meaning.role == TEX_ROLE_COLOR ? 3 : 1;
    *job = (scaling){stream->shape, shape.channels, {factor[0], factor[1], factor[2]}, bias};
    const tex_stage stage = {scale_strip, job, .shape = shape,
                             .scratch_bytes = (4 + 3) * sizeof(float) * shape.width};
    return tex_stream_add(stream, stage, error);
}

typedef struct coverage {
    tex_shape from;
    tex_shape opacity;
} coverage;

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
        tex_load_samples(opacities,
                         (const uint8_t *)strip->joined[0] + y * tex_row_bytes(job->opacity), width,
                         job->opacity.sample);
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
    tex_stream *opacity = NULL;
    TEX_TRY(tex_port_image(&opacity, call, "opacity", 0, error));
    const uint32_t width = TEX_MAX(color->shape.width, opacity->shape.width);
    const uint32_t height = TEX_MAX(color->shape.height, opacity->shape.height);
    coverage *job = tex_stream_allocate(color, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    const tex_image *whole = NULL;
    TEX_TRY(tex_stream_snapshot(opacity, &whole, error));
    const bool is_cut_out = tex_is_mostly_binary(whole, TEX_CHANNEL_R);
    TEX_TRY(tex_stream_resize(opacity, width, height, error));
    TEX_TRY(tex_stream_fit(color, width, height, error));
    *job = (coverage){color->shape, opacity->shape};
    TEX_TRY(tex_stream_join(color, opacity, error));
    color->meaning.alpha = TEX_ALPHA_COVERAGE;
    color->meaning.cutout = is_cut_out ? TEX_USUAL_CUTOUT : 0;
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
    .name = "coverage",
    .table = no_settings,
    .ports = {{"input", .type = TEX_PORT_COLOR}, {"opacity", .type = TEX_PORT_GREY}},
    .apply = cover};

static const tex_param_table *matcap_table(void) {
    static const tex_param name[] = {
        {.key = "name", .help = "", .type = TEX_PARAM_KEYWORD, .keywords = tex_matcap_names}};
    static const tex_param_table table = TEX_PARAM_TABLE(uint32_t, name);
    return &table;
}

static tex_status make_matcap(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_stream_matcap(stream, *(const uint32_t *)call->params, &call->context, error);
}

const tex_operation tex_matcap_operation = {
    .name = "matcap", .table = matcap_table, .gives = TEX_ROLE_COLOR, .apply = make_matcap};
