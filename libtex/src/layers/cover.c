/* A layer's mask. Each texel gets a score for how well it fits, and the best are covered until they
 * make up the layer's share of the surface. */
#include "layers/texel_map.h"

#include "pixel/cutout.h"
#include "pixel/plane.h"
#include "pixel/resize.h"
#include "pixel/samples.h"

#include <stdlib.h>

typedef struct cover_params {
    bool has_amount; /* without it, `where` is the mask */
    double amount;
    double softness;
    double noise;
    tex_uv_choice faces;
} cover_params;

#define FIELD(...) TEX_FIELD(cover_params, __VA_ARGS__)

static const tex_param cover_rows[] = {
    {FIELD("has-amount", has_amount, TEX_PARAM_SWITCH)},
    {FIELD("amount", amount, TEX_PARAM_DOUBLE), .max = 1},
    {FIELD("softness", softness, TEX_PARAM_DOUBLE), .max = 1},
    {FIELD("noise", noise, TEX_PARAM_DOUBLE), .max = 1},
    TEX_UV_CHOICE_PARAMS(cover_params),
};

static const tex_param_table *cover_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(cover_params, cover_rows);
    return &table;
}

enum { MOST_SAMPLES = 1 << 16, BISECTIONS = 24 };

static const struct {
    float outliers;
    float least_range;    /* of `where`, below which its differences are not stretched further */
    float noise_gain;     /* of the clouds at a `noise` of 1 */
    float noise_on_unfit; /* the share of that which reaches texels that do not fit at all */
    float height_gain;
    float least_softness;
} tuning = {0.02F, 0.15F, 4, 0.3F, 0.5F, 1e-4F};

typedef enum step { MULTIPLY, ADD_NOISE, ADD_HEIGHT } step;

typedef struct covering {
    tex_plane score;
    tex_plane limit; /* where the layer may be at all; empty for everywhere */
    tex_plane shown; /* how far a texel counts as surface; empty for wholly */
    tex_texel_map texels;
    cover_params params;
    float threshold, softness;
    /* The pass under way. */
    tex_plane *target;
    tex_shape from;
    step step;
    float gain;
} covering;

static void release_covering(void *state) {
    tex_plane_free(&((covering *)state)->score);
    tex_plane_free(&((covering *)state)->limit);
    tex_plane_free(&((covering *)state)->shown);
}

static tex_status apply_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const covering *job = state;
    const size_t count = (size_t)strip->rows * job->from.width;
    float *values = strip->output;
    float *scores = tex_plane_row(job->target, strip->first_row);
    tex_load_channel(values, strip->input, count, job->from,
                     job->from.channels > 1 ? TEX_CHANNEL_A : TEX_CHANNEL_LUMA);
    for (size_t i = 0; job->step == MULTIPLY && i < count; i++)
        scores[i] *= values[i];
    for (size_t i = 0; job->step != MULTIPLY && i < count; i++) {
        const float fit = tex_clampf(scores[i], 0, 1);
        const float ranked =
            job->step == ADD_HEIGHT ? 1 : tuning.noise_on_unfit + (1 - tuning.noise_on_unfit) * fit;
        /* Without an amount, only the border moves. */
        const float reach = job->params.has_amount ? ranked : 4 * fit * (1 - fit);
        scores[i] += job->gain * reach * (values[i] - 0.5F);
    }
    return TEX_OK;
}

/* Takes a grey image, or the alpha of another. */
static tex_status apply_image(covering *job, tex_plane *target, tex_stream *image, step how,
                              float gain, tex_error *error) {
    if (!image)
        return TEX_OK;
    if (!target->values) {
        TEX_TRY(tex_plane_create(target, job->score.width, job->score.height, error));
        for (size_t i = 0; i < tex_plane_count(target); i++)
            target->values[i] = 1;
    }
    image->meaning = (tex_meaning){.role = TEX_ROLE_DATA};
    TEX_TRY(tex_stream_resize(image, target->width, target->height, error));
    job->target = target;
    job->from = image->shape;
    job->step = how;
    job->gain = gain;
    const tex_stage stage = {apply_strip, job,
                             .shape = {target->width, target->height, 1, TEX_SAMPLE_F32}};
    TEX_TRY(tex_stream_add(image, stage, error));
    return tex_stream_run(image, error);
}

static tex_status apply_port(covering *job, tex_plane *target, tex_operation_call *call,
                             const char *key, step how, float gain, tex_error *error) {
    tex_stream *image = NULL;
    for (size_t i = 0; i == 0 || image; i++) {
        TEX_TRY(tex_port_image(&image, call, key, i, error));
        TEX_TRY(apply_image(job, target, image, how, gain, error));
    }
    return TEX_OK;
}

typedef struct sample {
    uint32_t index;
    float weight;
} sample;

/* All of a small image, and of a large one a golden-ratio sequence, which follows no pattern of
 * the image's own. */
static size_t take_samples(sample *samples, const covering *job) {
    const size_t texels = tex_plane_count(&job->score);
    size_t count = 0;
    for (uint32_t i = 0; i < TEX_MIN(texels, MOST_SAMPLES); i++) {
        const size_t index =
            texels <= MOST_SAMPLES ? i : (uint64_t)(i * 0x9E3779B9U) * texels >> 32;
        const float weight = (float)tex_texel_weight(&job->texels, index) *
                             (job->limit.values ? job->limit.values[index] : 1) *
                             (job->shown.values ? job->shown.values[index] : 1);
        if (weight > 0)
            samples[count++] = (sample){(uint32_t)index, weight};
    }
    return count;
}

/* Spreads all but the outliers over 0..1, so that noise frays every `where` alike. */
static void stretch(covering *job, const sample *samples, float *scores, size_t count) {
    for (size_t i = 0; i < count; i++)
        scores[i] = job->score.values[samples[i].index];
    const float low = tex_quantile(scores, count, tuning.outliers);
    const float high = tex_quantile(scores, count, 1 - tuning.outliers);
    const float scale = 1 / TEX_MAX(high - low, tuning.least_range);
    const float middle = (low + high) / 2;
    for (size_t i = 0; i < tex_plane_count(&job->score); i++)
        job->score.values[i] = (job->score.values[i] - middle) * scale + 0.5F;
}

static float covered(const covering *job, float score) {
    return tex_smoothstepf((score - job->threshold) / job->softness + 0.5F);
}

static void find_threshold(covering *job, const sample *samples, float *scores, size_t count) {
    double wanted = 0;
    for (size_t i = 0; i < count; i++) {
        scores[i] = job->score.values[samples[i].index];
        wanted += (double)samples[i].weight * job->params.amount;
    }
    float low = -16, high = 16;
    for (size_t round = 0; round < BISECTIONS; round++) {
        job->threshold = (low + high) / 2;
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += (double)(samples[i].weight * covered(job, scores[i]));
        *(sum > wanted ? &low : &high) = job->threshold;
    }
    if (job->params.amount == 0 || job->params.amount == 1)
        job->threshold = job->params.amount == 0 ? INFINITY : -INFINITY;
}

static tex_status cover_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const covering *job = state;
    const size_t count = (size_t)strip->rows * job->score.width;
    float *mask = tex_plane_row(&job->score, strip->first_row);
    for (size_t i = 0; (job->params.has_amount || job->params.softness > 0) && i < count; i++)
        mask[i] = covered(job, mask[i]);
    for (size_t i = 0; job->limit.values && i < count; i++)
        mask[i] *= tex_plane_row(&job->limit, strip->first_row)[i];
    tex_store_samples(strip->output, mask, count, TEX_SAMPLE_U16);
    return TEX_OK;
}

static tex_status score_texels(covering *job, tex_stream *clouds, tex_operation_call *call,
                               tex_error *error) {
    tex_stream *color = NULL;
    TEX_TRY(tex_port_image(&color, call, "color", 0, error));
    if (color && tex_has_alpha(color->shape) && !tex_alpha_is_known_data(color->meaning))
        TEX_TRY(apply_image(job, &job->limit, color, MULTIPLY, 1, error));
    TEX_TRY(apply_port(job, &job->limit, call, "within", MULTIPLY, 1, error));
    TEX_TRY(apply_port(job, &job->shown, call, "shown", MULTIPLY, 1, error));
    TEX_TRY(apply_port(job, &job->score, call, "where", MULTIPLY, 1, error));
    struct {
        sample samples[MOST_SAMPLES];
        float scores[MOST_SAMPLES];
    } *room = tex_stream_allocate(clouds, sizeof *room, NULL);
    if (!room)
        return TEX_FAIL_MEMORY(error);
    const size_t count = job->params.has_amount ? take_samples(room->samples, job) : 0;
    if (count)
        stretch(job, room->samples, room->scores, count);
    /* A trace of noise settles ties, so that an even `where` is covered in patches. */
    const float noise = (float)fmax(job->params.noise, job->params.has_amount ? 1e-3 : 0);
    TEX_TRY(apply_image(job, &job->score, clouds, ADD_NOISE, tuning.noise_gain * noise, error));
    TEX_TRY(apply_port(job, &job->score, call, "height", ADD_HEIGHT, tuning.height_gain, error));
    TEX_TRY(apply_port(job, &job->score, call, "beneath", ADD_HEIGHT, -tuning.height_gain, error));
    job->softness = TEX_MAX((float)job->params.softness, tuning.least_softness);
    job->threshold = 0.5F;
    if (job->params.has_amount)
        find_threshold(job, room->samples, room->scores, count);
    return TEX_OK;
}

static tex_status apply(tex_stream **clouds, tex_operation_call *call, tex_error *error) {
    tex_stream *stream = *clouds;
    const tex_shape shape = {stream->shape.width, stream->shape.height, 1, TEX_SAMPLE_U16};
    const tex_mesh *mesh = NULL;
    TEX_TRY(tex_port_mesh(&mesh, call, "mesh", 0, error));
    covering *job = tex_stream_allocate(stream, sizeof *job, release_covering);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->params = *(const cover_params *)call->params;
    TEX_TRY(tex_texel_map_for(&job->texels, stream, mesh, &job->params.faces, shape.width,
                              shape.height, error));
    TEX_TRY(tex_plane_create(&job->score, shape.width, shape.height, error));
    for (size_t i = 0; i < tex_pixel_count(shape); i++)
        job->score.values[i] = 1;
    TEX_TRY(score_texels(job, stream, call, error));
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    return tex_stream_add(stream, (tex_stage){cover_strip, job, .shape = shape}, error);
}

const tex_operation tex_cover_operation = {
    .name = "cover",
    .table = cover_table,
    .ports = {{"input",
               .type = TEX_PORT_GREY}, /* the clouds that fray the border; they give the size */
              {"where", TEX_PORT_GREY, .list = true, .help = "Multiplied, how well a texel fits"},
              {"within", TEX_PORT_GREY, .list = true, .help = "The layer never lies beyond these"},
              {"color", TEX_PORT_IMAGE, .help = "Nor beyond this image's coverage"},
              {"shown", TEX_PORT_IMAGE, .help = "The amount is a share of this one's coverage"},
              {"height", TEX_PORT_GREY, .help = "The layer's own"},
              {"beneath", TEX_PORT_GREY, .help = "The height under it"},
              {"mesh", TEX_PORT_MESH, .help = "Gives each texel its area"}},
    .gives = TEX_ROLE_DATA,
    .apply = apply,
};
