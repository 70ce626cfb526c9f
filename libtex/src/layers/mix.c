/* Mixing two images by a third. All three are read strip by strip, side by side. */
#include "layers/operations.h"

#include "io/evidence.h"
#include "maps/carry.h"
#include "maps/destination.h"
#include "maps/enlarge.h"
#include "maps/extract.h"
#include "maps/normal_stream.h"
#include "pixel/cutout.h"
#include "pixel/meaning.h"
#include "pixel/quantities.h"

#include <string.h>

#define FIELD(...) TEX_FIELD(tex_mix_params, __VA_ARGS__)

const char *const tex_mix_mode_keywords[] = {"normal",  "multiply", "add", "screen",
                                             "overlay", "min",      "max", NULL};

static const tex_param mix_params[] = {
    {FIELD("mode", mode, TEX_PARAM_KEYWORD), .initial = "normal", .keywords = tex_mix_mode_keywords,
     .help = "What the result is where OVER covers it"},
    {FIELD("opacity", opacity, TEX_PARAM_DOUBLE), .initial = "1", .max = 1,
     .help = "Multiplies --where"},
    {FIELD("role", role, TEX_PARAM_KEYWORD), .initial = "auto", .keywords = tex_role_keywords,
     .help = "Colours mix in linear light, data as stored, and normals as vectors"},
    TEX_INPUT_FORM_PARAMS(tex_mix_params),
    TEX_BITS_PARAM(tex_mix_params, NULL),
    TEX_CUTOUT_PARAM(tex_mix_params),
};

static const tex_param_table *mix_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_mix_params, mix_params);
    return &table;
}

tex_mix_params tex_mix_defaults(void) {
    tex_mix_params params;
    tex_params_reset(mix_table(), &params);
    return params;
}

enum { BASE, OVER, WHERE, OPERANDS, ALPHA = 3, BATCH = 512 };

typedef struct operand {
    tex_shape shape;
    tex_quantities quantities;
    bool is_constant;
    size_t joined;             /* its place in tex_strip.joined, but for the base */
    float constant[4 * BATCH]; /* as a batch of its quantities */
} operand;

typedef struct mixing {
    operand operands[OPERANDS];
    tex_shape shape;
    tex_quantities result;
    tex_mix_mode mode;
    float opacity;
    bool over_covers; /* its alpha is coverage */
} mixing;

/* Red, green, blue and alpha in 0..1, or a vector. A grey's three are one. */
typedef struct planes {
    const float *of[4];
} planes;

static void release_mixing(void *state) {
    mixing *job = state;
    for (size_t i = 0; i < OPERANDS; i++)
        tex_quantities_free(&job->operands[i].quantities);
    tex_quantities_free(&job->result);
}

/* Light and vectors are the only quantities that do not come in stored units. */
static void scale_codes(float *row, size_t count, const tex_quantities *quantities, float factor) {
    const size_t first = quantities->vectors ? quantities->planes : quantities->srgb_channels;
    for (size_t i = first * count; i < quantities->planes * count; i++)
        row[i] *= factor;
}

static planes load(float *room, const operand *from, const void *rows, size_t first, size_t count) {
    const float *row = from->is_constant ? from->constant : room;
    const size_t stride = from->is_constant ? BATCH : count;
    if (!from->is_constant) {
        tex_load_quantities(&from->quantities, room,
                            (const uint8_t *)rows + first * tex_pixel_bytes(from->shape), count);
        scale_codes(room, count, &from->quantities, 1 / tex_sample_max(from->shape.sample));
    }
    const size_t held = from->quantities.planes;
    const size_t step = held < 3 ? 0 : stride;
    return (planes){{row, row + step, row + 2 * step, held % 2 ? NULL : row + (held - 1) * stride}};
}

#define EACH_BECOMES(value)                                                                        \
    for (size_t i = 0; i < count; i++) {                                                           \
        const float a = base[i], b = over[i];                                                      \
        result[i] = a + ((value)-a) * weights[i];                                                  \
    }                                                                                              \
    break

static void mix_plane(float *restrict result, const float *base, const float *over,
                      const float *weights, size_t count, tex_mix_mode mode) {
    switch (mode) {
    case TEX_MODE_NORMAL:
        EACH_BECOMES(b);
    case TEX_MODE_MULTIPLY:
        EACH_BECOMES(a * b);
    case TEX_MODE_ADD:
        EACH_BECOMES(TEX_MIN(a + b, 1));
    case TEX_MODE_SCREEN:
        EACH_BECOMES(a + b - a * b);
    case TEX_MODE_OVERLAY:
        EACH_BECOMES(a < 0.5F ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b));
    case TEX_MODE_MIN:
        EACH_BECOMES(TEX_MIN(a, b));
    case TEX_MODE_MAX:
        EACH_BECOMES(TEX_MAX(a, b));
    }
}

static void mix_batch(const mixing *job, const tex_strip *strip, size_t first, size_t count) {
    float rooms[OPERANDS][4 * BATCH];
    planes given[OPERANDS];
    for (size_t i = 0; i < OPERANDS; i++)
        given[i] =
            load(rooms[i], &job->operands[i],
                 i == BASE ? strip->input : strip->joined[job->operands[i].joined], first, count);
    float weights[BATCH];
    for (size_t i = 0; i < count; i++)
        weights[i] = given[WHERE].of[0][i] * job->opacity;
    for (size_t i = 0; job->over_covers && given[OVER].of[ALPHA] && i < count; i++)
        weights[i] *= given[OVER].of[ALPHA][i];

    float row[4 * BATCH];
    const size_t colors = job->result.planes < 3 ? 1 : 3;
    for (size_t c = 0; c < colors; c++)
        mix_plane(row + c * count, given[BASE].of[c], given[OVER].of[c], weights, count, job->mode);
    const float *alpha = given[BASE].of[ALPHA];
    if (alpha && given[OVER].of[ALPHA] && !job->over_covers)
        mix_plane(row + colors * count, alpha, given[OVER].of[ALPHA], weights, count, job->mode);
    else if (alpha)
        memcpy(row + colors * count, alpha, count * sizeof *alpha);
    scale_codes(row, count, &job->result, tex_sample_max(job->shape.sample));
    tex_store_quantities(
        &job->result, (uint8_t *)strip->output + first * tex_pixel_bytes(job->shape), row, count);
}

static tex_status mix_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const mixing *job = state;
    const size_t count = (size_t)strip->rows * job->shape.width;
    for (size_t first = 0; first < count; first += BATCH)
        mix_batch(job, strip, first, TEX_MIN(count - first, BATCH));
    if (job->result.vectors && !job->operands[BASE].is_constant)
        tex_carry_rest(strip->output, job->result.form, strip->input,
                       job->operands[BASE].quantities.form, count);
    return TEX_OK;
}

/* The base decides, unless it is only a colour or a number, or is grey beneath colour. */
static tex_status settle_role(tex_stream *base, tex_stream *over, const tex_mix_params *params,
                              tex_error *error) {
    tex_role stated = params->role;
    const tex_meaning normals = {.layout = params->from, .green = params->from_green};
    tex_stream *leader = base->constant && (!over->constant || !base->meaning.role) ? over : base;
    if (leader->constant && !stated)
        stated = leader->meaning.role ? leader->meaning.role : TEX_ROLE_DATA;
    if (leader->shape.channels < 3 && !stated) {
        tex_stream *other = leader == base ? over : base;
        if (other->shape.channels >= 3 && !other->constant)
            TEX_TRY(tex_stream_settle(other, (tex_meaning){0}, TEX_ASPECT_ROLE, error));
        const tex_role its = other->meaning.role;
        const bool is_data =
            its == TEX_ROLE_DATA || (its == TEX_ROLE_MASK && !tex_has_alpha(other->shape));
        if (other->shape.channels >= 3 && !is_data)
            stated = TEX_ROLE_COLOR;
    }
    const tex_meaning before = leader->meaning;
    TEX_TRY(tex_stream_settle(leader, (tex_meaning){.role = stated}, TEX_ASPECT_ROLE, error));
    tex_tell_decisions(leader, before, (tex_input_flags){.role = "--role"});
    const tex_meaning role = {.role = leader->meaning.role};
    tex_stream *both[] = {base, over};
    for (size_t i = 0; i < TEX_COUNT_OF(both); i++) {
        tex_normal_form form;
        TEX_TRY(tex_stream_settle(both[i], role, 0, error));
        TEX_TRY(role.role == TEX_ROLE_NORMAL
                    ? tex_stream_take_normals(&form, both[i], both[i]->constant ? role : normals,
                                              !both[i]->constant, TEX_GREEN_AUTO, error)
                    : tex_stream_encode_light(both[i], error));
    }
    return TEX_OK;
}

/* Painting a cut-out's hidden texels would hide that it is one, so it is padded first. A large
 * image that is solid at the top is not held whole to find out. */
static tex_status settle_alphas(tex_stream *base, tex_stream *over, float cutout,
                                tex_error *error) {
    enum { PEEKED_PIXELS = 1 << 20 };
    if (cutout < 0)
        TEX_TRY(tex_stream_state_cutout(over, cutout, error));
    tex_settle_alpha_by_name(over);
    if (base->constant || !tex_has_alpha(base->shape))
        return TEX_OK;
    TEX_TRY(tex_stream_state_cutout(base, cutout, error));
    const tex_image *top = NULL;
    TEX_TRY(tex_stream_peek(base, PEEKED_PIXELS, &top, error));
    const bool may_cover =
        top->shape.height == base->shape.height || tex_look_at_alpha(top) != TEX_LOOKS_GRADED;
    return may_cover ? tex_stream_pad_if_color(base, TEX_EDGE_WRAP, error) : TEX_OK;
}

static tex_meaning mixed_as(tex_meaning meaning, tex_mix_mode mode) {
    if (mode == TEX_MODE_OVERLAY)
        meaning.role = TEX_ROLE_DATA;
    return meaning;
}

static tex_status take_constant(operand *taken, const float rgba[4], uint32_t channels,
                                tex_meaning meaning, tex_error *error) {
    taken->is_constant = true;
    taken->shape = (tex_shape){1, 1, channels, TEX_SAMPLE_F32};
    TEX_TRY(tex_quantities_init_plain(&taken->quantities, taken->shape, meaning, NULL, error));
    float one[4];
    tex_load_quantities(&taken->quantities, one, rgba, 1);
    for (size_t i = 0; i < taken->quantities.planes * BATCH; i++)
        taken->constant[i] = one[i / BATCH];
    return TEX_OK;
}

static tex_status take_operand(mixing *job, size_t index, tex_stream *const streams[OPERANDS],
                               tex_error *error) {
    operand *taken = &job->operands[index];
    tex_stream *stream = streams[index];
    if (!stream)
        return take_constant(taken, (const float[4]){1}, 1, (tex_meaning){0}, error);
    const tex_meaning meaning = mixed_as(stream->meaning, job->mode);
    if (stream->constant)
        TEX_TRY(take_constant(taken, stream->constant, stream->shape.channels, meaning, error));
    if (taken->is_constant && index != BASE)
        return TEX_OK;
    if (taken->is_constant) {
        TEX_TRY(tex_stream_restart(stream, NULL, error));
        stream->shape = job->shape;
        return TEX_OK;
    }
    TEX_TRY(tex_stream_enlarge(stream, job->shape.width, job->shape.height, error));
    taken->shape = stream->shape;
    taken->joined = streams[BASE]->joined_count;
    TEX_TRY(tex_quantities_init_plain(&taken->quantities, stream->shape, meaning, &stream->context,
                                      error));
    return index == BASE ? TEX_OK : tex_stream_join(streams[BASE], stream, error);
}

static tex_shape result_shape(tex_stream *const streams[OPERANDS], tex_bits bits) {
    const tex_stream *base = streams[BASE];
    const bool has_color = base->shape.channels >= 3 || streams[OVER]->shape.channels >= 3;
    tex_shape shape = {0};
    for (size_t i = 0; i < OPERANDS; i++) {
        if (!streams[i] || streams[i]->constant)
            continue;
        shape.width = TEX_MAX(shape.width, streams[i]->shape.width);
        shape.height = TEX_MAX(shape.height, streams[i]->shape.height);
        shape.sample = i == WHERE ? shape.sample : TEX_MAX(shape.sample, streams[i]->shape.sample);
    }
    return (tex_shape){shape.width ? shape.width : base->shape.width,
                       shape.height ? shape.height : base->shape.height,
                       (has_color ? 3U : 1U) + tex_has_alpha(base->shape),
                       tex_sample_for(bits, shape.sample)};
}

tex_status tex_stream_mix(tex_stream *stream, tex_stream *over, tex_stream *where,
                          const tex_mix_params *given, tex_error *error) {
    const tex_mix_params params = given ? *given : tex_mix_defaults();
    TEX_TRY(tex_params_check(mix_table(), &params, error));
    TEX_TRY(settle_role(stream, over, &params, error));
    if (stream->meaning.role == TEX_ROLE_COLOR)
        TEX_TRY(settle_alphas(stream, over, params.cutout, error));
    const tex_meaning meaning = stream->meaning;
    if (meaning.role == TEX_ROLE_NORMAL && params.mode != TEX_MODE_NORMAL)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: normals mix only in the normal mode; `blend` adds their slopes",
                        stream->name);
    if (where && !where->constant)
        TEX_TRY(tex_stream_extract(where, TEX_CHANNEL_LUMA, where->shape.sample, error));
    if (where)
        where->meaning = (tex_meaning){.role = TEX_ROLE_DATA};
    mixing *job = tex_stream_allocate(stream, sizeof *job, release_mixing);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    tex_stream *const streams[OPERANDS] = {stream, over, where};
    job->shape = result_shape(streams, params.bits);
    job->mode = params.mode;
    job->opacity = (float)params.opacity;
    job->over_covers = meaning.role == TEX_ROLE_COLOR && !tex_alpha_is_known_data(over->meaning);
    TEX_TRY(tex_at(stream->name, tex_check_shape(job->shape, error), error));
    for (size_t i = 0; i < OPERANDS; i++)
        TEX_TRY(take_operand(job, i, streams, error));
    TEX_TRY(tex_quantities_init_plain(&job->result, job->shape, mixed_as(meaning, job->mode),
                                      &stream->context, error));
    stream->preset = NULL;
    return tex_stream_add(stream, (tex_stage){mix_strip, job, .shape = job->shape}, error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_stream *over = NULL, *where = NULL;
    TEX_TRY(tex_port_image(&over, call, "over", 0, error));
    TEX_TRY(tex_port_image(&where, call, "where", 0, error));
    TEX_TRY(tex_stream_mix(*stream, over, where, call->params, error));
    return tex_give_engines_green(*stream, call, error);
}

const tex_operation tex_mix_operation = {
    .name = "mix",
    .suffix = "_mix",
    .table = mix_table,
    .ports = {{"input", .type = TEX_PORT_COLOR},
              {"over", .type = TEX_PORT_COLOR},
              {"where", TEX_PORT_GREY, .help = "Black keeps BASE and white lays OVER on it"}},
    .apply = apply,
    .arguments = "BASE OVER [--where SRC] [-o OUT]",
    .summary = "Lay one image or colour over another",
    .details = "BASE and OVER may each be an image, a colour or a number. The output has the "
               "largest size of the inputs, and BASE's alpha. Where a colour image OVER is "
               "transparent, BASE shows.",
    .examples =
        {
            "texkit mix albedo.png '#3f5a1e' --where height.png:invert -o mossy.png",
            "texkit mix albedo.png height.png --mode multiply --opacity 0.5 -o shaded.png",
            "texkit mix normal.png '#8080ff' --where 0.5 -o softer.png",
        },
};
