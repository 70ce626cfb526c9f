/* Normals from heights. */
#include <tex/normal.h>

#include "io/evidence.h"
#include "maps/carry.h"
#include "maps/extract.h"
#include "maps/normal_stream.h"
#include "maps/operation.h"
#include "maps/relief.h"
#include "maps/shortcuts.h"
#include "pixel/blur.h"
#include "pixel/cutout.h"

#define FIELD(...) TEX_FIELD(tex_normal_params, __VA_ARGS__)

static const tex_param normal_params[] = {
    TEX_RELIEF_PARAM(tex_normal_params),
    {FIELD("depth", depth, TEX_PARAM_LENGTH), .initial = "1%", .max = 1e6,
     .help = "The distance from black to white"},
    {FIELD("kernel", kernel, TEX_PARAM_KEYWORD), .initial = "sobel",
     .keywords = (const char *const[]){"sobel", "central", "scharr", NULL},
     .help = "How slopes are measured: central is the sharpest, scharr the truest on diagonals"},
    TEX_BLUR_PARAM(tex_normal_params),
    TEX_EDGE_PARAM(tex_normal_params),
    {FIELD("invert", invert, TEX_PARAM_SWITCH), .help = "Black is high, as in a depth map"},
    TEX_OUTPUT_FORM_PARAMS(tex_normal_params, "up", ""),
    TEX_BITS_PARAM(tex_normal_params, "8"),
    TEX_CUTOUT_PARAM(tex_normal_params),
};

TEX_DEFINE_PARAMS(normal, normal_params)

typedef struct derivation {
    tex_image heights;       /* one channel; borrowed */
    const tex_image *cutout; /* the input, if its alpha is kept */
    tex_edge edge;
    tex_stencil stencil;
    tex_normal_form form;
    const tex_shortcuts *shortcuts;
    void (*derive)(const struct derivation *job, const tex_strip *strip);
} derivation;

TEX_INLINE void load_heights(float *restrict row, const derivation *job, int64_t y) {
    const tex_shape shape = job->heights.shape;
    const void *stored = tex_image_row(&job->heights, tex_edge_index(y, shape.height, job->edge));
    for (size_t x = 0; x < shape.width; x++) {
        if (shape.sample == TEX_SAMPLE_U8)
            row[x] = ((const uint8_t *)stored)[x];
        else if (shape.sample == TEX_SAMPLE_U16)
            row[x] = ((const uint16_t *)stored)[x];
        else
            row[x] = ((const float *)stored)[x];
    }
    const float first = row[0];
    const float last = row[shape.width - 1];
    row[-1] = job->edge == TEX_EDGE_WRAP ? last : first;
    row[shape.width] = job->edge == TEX_EDGE_WRAP ? first : last;
}

TEX_INLINE void derive_exactly(uint8_t *normals, tex_height_rows rows, size_t count,
                               const derivation *job) {
    const tex_stencil stencil = job->stencil;
    tex_normal_batch batch;
    batch.count = count;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        batch.x[i] = (double)tex_fall_right(rows, stencil, i);
        batch.y[i] = (double)tex_fall_up(rows, stencil, i);
        batch.z[i] = 1;
    }
    tex_renormalize(&batch, stencil.scale, job->form);
    tex_store_batch(normals, &batch, job->form);
}

static tex_height_rows from_column(tex_height_rows rows, size_t x) {
    return (tex_height_rows){rows.above + x, rows.level + x, rows.below + x};
}

TEX_INLINE void derive_batch(uint8_t *normals, tex_height_rows rows, size_t count,
                             const derivation *job) {
    const tex_normal_form form = job->form;
    if (job->shortcuts->slopes && form.sample == TEX_SAMPLE_U8 &&
        !tex_layout_is_octahedral(form.layout)) {
        uint32_t undone = job->shortcuts->slopes(normals, form, rows, job->stencil, count);
        for (size_t x = 0; undone; undone >>= 1, x += TEX_SHORTCUT_PIXELS) {
            if (undone & 1)
                derive_exactly(normals + x * form.channels, from_column(rows, x),
                               TEX_MIN(count - x, TEX_SHORTCUT_PIXELS), job);
        }
        return;
    }
    derive_exactly(normals, rows, count, job);
}

/* The scratch holds three rows, which take turns as the strip is walked down. */
TEX_INLINE void derive(const derivation *job, const tex_strip *strip) {
    const size_t width = job->heights.shape.width;
    float *rows[3];
    for (size_t i = 0; i < 3; i++)
        rows[i] = (float *)strip->scratch + i * (width + 2) + 1;
    load_heights(rows[0], job, (int64_t)strip->first_row - 1);
    load_heights(rows[1], job, strip->first_row);
    for (size_t y = 0; y < strip->rows; y++) {
        load_heights(rows[(y + 2) % 3], job, (int64_t)(strip->first_row + y + 1));
        const tex_height_rows around = {rows[y % 3], rows[(y + 1) % 3], rows[(y + 2) % 3]};
        for (size_t x = 0; x < width; x += TEX_NORMAL_BATCH)
            derive_batch((uint8_t *)strip->output + (y * width + x) * tex_normal_bytes(job->form),
                         from_column(around, x), TEX_MIN(width - x, TEX_NORMAL_BATCH), job);
    }
}

static void derive_plain(const derivation *job, const tex_strip *strip) {
    derive(job, strip);
}

#if TEX_HAS_AVX2
TEX_AVX2 static void derive_avx2(const derivation *job, const tex_strip *strip) {
    derive(job, strip);
}
#endif

static tex_status derive_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const derivation *job = state;
    job->derive(job, strip);
    if (job->cutout) {
        const tex_shape from = job->cutout->shape;
        const tex_shape to = {.channels = 4, .sample = job->form.sample};
        tex_carry_channel(strip->output, to, 3, tex_image_row(job->cutout, strip->first_row), from,
                          from.channels - 1, (size_t)strip->rows * from.width);
    }
    return TEX_OK;
}

static tex_stencil stencil_for(const tex_normal_params *params, tex_shape heights) {
    static const tex_stencil kernels[] = {
        [TEX_KERNEL_SOBEL] = {.side = 1, .middle = 2},
        [TEX_KERNEL_CENTRAL] = {.side = 0, .middle = 1},
        [TEX_KERNEL_SCHARR] = {.side = 3, .middle = 10},
    };
    tex_stencil stencil = kernels[params->kernel];
    const double depth = (double)tex_length_in_pixels(params->depth, heights.width);
    const double weight = (double)(2 * stencil.side + stencil.middle);
    /* Each difference spans two pixels. */
    stencil.scale =
        (params->invert ? -depth : depth) / (2 * weight * (double)tex_sample_max(heights.sample));
    return stencil;
}

static tex_status hold_blurred(tex_image *heights, tex_stream *stream, float sigma, tex_edge edge,
                               tex_error *error) {
    tex_image *kept = tex_stream_keep_image(stream);
    if (!kept)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_extract(stream, TEX_CHANNEL_LUMA, TEX_SAMPLE_F32, error));
    TEX_TRY(tex_stream_collect(stream, kept, error));
    *heights = *kept;
    tex_plane plane = tex_image_as_plane(kept);
    return tex_blur(&plane, sigma, edge, &stream->context, error);
}

static tex_status hold_stored(tex_image *heights, tex_stream *stream, tex_error *error) {
    /* The luma of 8-bit colour falls between 8-bit steps, and rounding it would add noise. */
    const tex_shape shape = stream->shape;
    const bool widen = shape.channels >= 3 && shape.sample == TEX_SAMPLE_U8;
    TEX_TRY(
        tex_stream_extract(stream, TEX_CHANNEL_LUMA, widen ? TEX_SAMPLE_U16 : shape.sample, error));
    const tex_image *held = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &held, error));
    *heights = *held;
    return TEX_OK;
}

static tex_status take_alpha(derivation *job, tex_stream *stream, const tex_normal_params *params,
                             tex_error *error) {
    TEX_TRY(tex_stream_pad_coverage(stream, params->cutout, params->edge, error));
    /* A padded sprite cannot be told from a binary mask, but keeping either does no harm. */
    const bool in_doubt = stream->meaning.evidence.alpha == TEX_EVIDENCE_GUESS;
    const bool is_binary =
        in_doubt && stream->image && tex_look_at_alpha(stream->image) == TEX_LOOKS_BINARY;
    if (in_doubt && !is_binary)
        return tex_stream_watch_alpha(
            stream, "if that is coverage, give --cutout 0.5, or hidden colour tilts the rims",
            error);
    if (!is_binary && !tex_cuts_out(stream->meaning, stream->shape))
        return TEX_OK;
    if (params->layout != TEX_LAYOUT_AG)
        return tex_stream_snapshot(stream, &job->cutout, error);
    tex_notify(&stream->context, TEX_WARNING,
               "%s: its alpha is dropped, since the ag layout keeps X there; choose another layout",
               stream->name);
    return TEX_OK;
}

static tex_status take_relief(tex_stream *stream, const tex_normal_params *params,
                              tex_error *error) {
    tex_role role = TEX_ROLE_DATA;
    if (params->source == TEX_RELIEF_AUTO)
        TEX_TRY(tex_role_of_heights(&role, stream, error));
    if (role == TEX_ROLE_NORMAL)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: looks like a normal map, not a height map; to change its layout or green, "
                   "use `texkit pack`",
                   stream->name);
    return role == TEX_ROLE_COLOR ? tex_stream_sink_joints(stream, params->edge, error) : TEX_OK;
}

tex_status tex_stream_normal(tex_stream *stream, const tex_normal_params *params,
                             tex_error *error) {
    const tex_normal_params defaults = tex_normal_defaults();
    params = params ? params : &defaults;
    TEX_TRY(tex_params_check(tex_normal_table(), params, error));
    derivation *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    const tex_shape shape = stream->shape;
    const float sigma = tex_length_in_pixels(params->blur, shape.width);
    TEX_TRY(take_alpha(job, stream, params, error));
    const tex_meaning input = stream->meaning;
    TEX_TRY(take_relief(stream, params, error));
    stream->meaning = input;
    TEX_TRY(sigma > 0 ? hold_blurred(&job->heights, stream, sigma, params->edge, error)
                      : hold_stored(&job->heights, stream, error));

    job->edge = params->edge;
    job->shortcuts = tex_shortcuts_for(&stream->context);
    job->derive = TEX_CHOOSE_KERNELS(&stream->context, derive_plain, derive_avx2, derive_plain);
    job->stencil = stencil_for(params, job->heights.shape);
    job->form = tex_written_form(stream, params->layout, params->green,
                                 tex_sample_for(params->bits, shape.sample));
    if (job->cutout)
        job->form.channels = 4;
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    const tex_stage stage = {derive_strip, job,
                             .scratch_bytes = sizeof(float) * 3 * (shape.width + 2)};
    TEX_TRY(tex_stream_add_normals(stream, stage, job->form, error));
    /* The spread heights meet in ridges, which a sampler would pick up beside the rim. */
    return tex_stream_spread_color(stream, params->edge, error);
}

tex_status tex_normal_from_height(tex_image *normal, const tex_image *height,
                                  const tex_normal_params *params, tex_error *error) {
    TEX_RETURN_IN_MEMORY(normal, height, tex_stream_normal(stream, params, error), error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_stream_normal(*stream, call->params, error);
}

const tex_operation tex_normal_operation = {
    .name = "normal",
    .suffix = "_normal",
    .table = tex_normal_table,
    .ports = {{.key = "height-map"}},
    .gives = TEX_ROLE_NORMAL,
    .takes_preset = true,
    .preset_kind = TEX_PRESET_NORMAL,
    .apply = apply,
    .arguments = "HEIGHT... [-o OUT]",
    .summary = "Make a tangent-space normal map from a height map",
    .details = "White is high. A photograph of a wall gets the relief that `height` estimates, and "
               "any other colour image is read as luma. --depth sets the strength; in percent, "
               "which is of the image's width, it gives the same normals at any resolution. If an "
               "8-bit height map shows terraces, add --blur 1. A sprite keeps its alpha.",
    .examples =
        {
            "texkit normal height.png -o normal.png",
            "texkit normal height.png --depth 2% --blur 1 --green down -o unreal.png",
            "texkit normal height.png -o normal.dds",
        },
};
