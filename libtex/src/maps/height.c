/* `height` and `curvature`, which both find out what form a normal map has. */
#include <tex/height.h>

#include "core/cache.h"
#include "io/evidence.h"
#include "maps/extract.h"
#include "maps/field.h"
#include "maps/joints.h"
#include "maps/operation.h"
#include "maps/photo/photo.h"
#include "maps/relief.h"
#include "pixel/blur.h"
#include "pixel/cutout.h"
#include "pixel/meaning.h"
#include "pixel/poisson.h"

#include <math.h>

/* A smaller range of heights, in pixels or in deviations of relief, is rounding error. */
static const float least_range = 1e-4F;

#define NORMAL_FORM_PARAMS(params_type)                                                            \
    {TEX_FIELD(params_type, "layout", layout, TEX_PARAM_KEYWORD), .keywords = tex_layout_keywords, \
     .help = "The normal map's layout; found out unless given"},                                   \
    {                                                                                              \
        TEX_FIELD(params_type, "green", green, TEX_PARAM_KEYWORD),                                 \
            .initial = "auto", .keywords = tex_green_or_auto_keywords,                             \
            .help = "Where the normal map's green points"                                          \
    }

static const char *const source_keywords[] = {"auto", "albedo", "normal", NULL};

static const tex_param height_params[] = {
    {TEX_FIELD(tex_height_params, "source", source, TEX_PARAM_KEYWORD), .initial = "auto",
     .keywords = source_keywords, .help = "What the input is"},
    {TEX_FIELD(tex_height_params, "detail", detail, TEX_PARAM_NUMBER), .initial = "0.1", .max = 1,
     .help = "The share of fine grain, taken from an albedo's brightness"},
    NORMAL_FORM_PARAMS(tex_height_params),
    TEX_EDGE_PARAM(tex_height_params),
    TEX_BITS_PARAM(tex_height_params, "16"),
    TEX_CUTOUT_PARAM(tex_height_params),
};

static const tex_param curvature_params[] = {
    {TEX_FIELD(tex_curvature_params, "radius", radius, TEX_PARAM_LENGTH), .initial = "0.4%",
     .max = TEX_MAX_SIDE, .help = "How far curvature is averaged, and so how wide edges look"},
    {TEX_FIELD(tex_curvature_params, "strength", strength, TEX_PARAM_NUMBER), .placeholder = "S",
     .initial = "1", .min = -1000, .max = 1000, .help = "Scale the contrast about mid grey"},
    NORMAL_FORM_PARAMS(tex_curvature_params),
    TEX_EDGE_PARAM(tex_curvature_params),
    TEX_BITS_PARAM(tex_curvature_params, "8"),
    TEX_CUTOUT_PARAM(tex_curvature_params),
};

TEX_DEFINE_PARAMS(height, height_params)

TEX_DEFINE_PARAMS(curvature, curvature_params)

/* Holds the normals in `stream->image`. Where curl does not tell green, as with level planks, the
 * joints may. */
static tex_status hold_normals(tex_normal_form *form, tex_stream *stream, tex_meaning stated,
                               tex_edge edge, tex_error *error) {
    tex_meaning *meaning = &stream->meaning;
    const tex_image *normals = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &normals, error));
    /* BC5 holds an octahedral pair as well as X and Y. */
    if (meaning->evidence.layout == TEX_EVIDENCE_FILE)
        meaning->layout = TEX_LAYOUT_AUTO;
    const tex_meaning before = *meaning;
    TEX_TRY(tex_stream_settle(stream, stated, TEX_ASPECT_LAYOUT | TEX_ASPECT_GREEN, error));
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, meaning->layout, error), error));
    if (!before.green && meaning->evidence.green == TEX_EVIDENCE_GUESS) {
        TEX_TRY(tex_green_by_joints(&meaning->green, normals, meaning->layout, edge,
                                    &stream->context, error));
        meaning->green = meaning->green ? meaning->green : TEX_GREEN_UP;
    }
    tex_tell_decisions(stream, before, (tex_input_flags){.layout = "--layout", .green = "--green"});
    *form = tex_normal_form_of(stream->shape, meaning->layout, meaning->green, &stream->context);
    return TEX_OK;
}

/* A plane that the stream gives as (value - middle) * gain + 0.5. */
typedef struct grey_source {
    tex_plane plane;
    float middle, gain;
    tex_sample sample;
} grey_source;

static void release_plane(void *source) {
    tex_plane_free(&((grey_source *)source)->plane);
}

static tex_status give_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const grey_source *source = state;
    const size_t width = source->plane.width;
    float *grey = strip->scratch;
    for (uint32_t y = 0; y < strip->rows; y++) {
        const float *row = tex_plane_row(&source->plane, strip->first_row + y);
        for (size_t x = 0; x < width; x++)
            grey[x] = (row[x] - source->middle) * source->gain + 0.5F;
        tex_store_samples((uint8_t *)strip->output + y * width * tex_sample_bytes(source->sample),
                          grey, width, source->sample);
    }
    return TEX_OK;
}

static tex_status restart_from(tex_stream *stream, grey_source *source, tex_bits bits,
                               tex_error *error) {
    source->sample = tex_sample_for(bits, stream->shape.sample);
    const tex_shape shape = {source->plane.width, source->plane.height, 1, source->sample};
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    tex_stream_becomes(stream, TEX_ROLE_DATA);
    const tex_stage stage = {give_strip, source, shape,
                             .scratch_bytes = shape.width * sizeof(float)};
    return tex_stream_add(stream, stage, error);
}

/* Sets the source to span 0..1, and returns its range. */
static float stretch(grey_source *source) {
    enum { LANES = 32 }; /* separate extremes, which let the loop be vectorised */
    const float *values = source->plane.values;
    const size_t count = tex_plane_count(&source->plane);
    float lows[LANES], highs[LANES];
    for (size_t i = 0; i < LANES; i++)
        lows[i] = highs[i] = values[count - 1 - i % count];
    for (size_t first = 0; first + LANES <= count; first += LANES) {
        for (size_t i = 0; i < LANES; i++) {
            lows[i] = TEX_MIN(lows[i], values[first + i]);
            highs[i] = TEX_MAX(highs[i], values[first + i]);
        }
    }
    for (size_t i = 1; i < LANES; i++) {
        lows[0] = TEX_MIN(lows[0], lows[i]);
        highs[0] = TEX_MAX(highs[0], highs[i]);
    }
    const float range = highs[0] - lows[0];
    source->middle = lows[0] + range / 2;
    source->gain = range > least_range ? 1 / range : 0;
    return range > least_range ? range : 0;
}

static tex_status integrate(grey_source *source, tex_height_findings *findings, tex_stream *stream,
                            const tex_height_params *params, tex_error *error) {
    const tex_meaning meaning = {TEX_ROLE_NORMAL, .layout = params->layout, .green = params->green};
    tex_normal_form form;
    TEX_TRY(hold_normals(&form, stream, meaning, params->edge, error));
    TEX_TRY(tex_integrate_normals(&source->plane, stream->image, form, params->edge,
                                  &stream->context, error));
    findings->depth = 100 * stretch(source) / (float)stream->shape.width;
    tex_notify(&stream->context, TEX_NOTE, "%s: a depth of %.3g%% gives these normals back",
               stream->name, (double)findings->depth);
    return TEX_OK;
}

/* Leaves the source empty if the confidence in joints is below `least`. */
static tex_status sculpt(grey_source *source, float *confidence, float least, tex_stream *stream,
                         const tex_height_params *params, tex_error *error) {
    const tex_context *context = &stream->context;
    const tex_image *albedo = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &albedo, error));
    tex_photo photo;
    tex_status status = tex_photo_read(&photo, albedo, 0, params->edge, context, error);
    *confidence = photo.confidence;
    if (status == TEX_OK && *confidence >= least)
        status = tex_photo_heights(&source->plane, &photo, albedo, params->detail, params->edge,
                                   context, error);
    tex_photo_free(&photo);
    if (status == TEX_OK && source->plane.values)
        stretch(source);
    return status;
}

tex_status tex_stream_sink_joints(tex_stream *stream, tex_edge edge, tex_error *error) {
    tex_height_params params = tex_height_defaults();
    params.edge = edge;
    float confidence = 0;
    grey_source *source = tex_stream_allocate(stream, sizeof *source, release_plane);
    TEX_TRY(source ? sculpt(source, &confidence, 0.5F, stream, &params, error)
                   : TEX_FAIL_MEMORY(error));
    if (!source->plane.values)
        return TEX_OK;
    tex_note_once(&stream->context,
                  "%s: has joints (confidence %.0f%%), so its relief is estimated; to read it as "
                  "brightness, give --source luma",
                  stream->name, 100 * (double)confidence);
    return restart_from(stream, source, params.bits, error);
}

static tex_status estimate(grey_source *source, tex_height_findings *findings, tex_stream *stream,
                           const tex_height_params *params, tex_error *error) {
    TEX_TRY(sculpt(source, &findings->confidence, 0, stream, params, error));
    tex_note_once(
        &stream->context,
        findings->confidence >= 0.5F
            ? "%s: estimated the relief of a surface with joints (confidence %.0f%%)"
            : "%s: found no joints (confidence %.0f%%), so the heights are only fine grain: "
              "colour does not tell the shape of rock or soil",
        stream->name, 100 * (double)findings->confidence);
    return TEX_OK;
}

tex_status tex_stream_height(tex_stream *stream, const tex_height_params *given, tex_error *error) {
    const tex_height_params params = given ? *given : tex_height_defaults();
    TEX_TRY(tex_params_check(tex_height_table(), &params, error));
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, 0, error));
    grey_source *source = tex_stream_allocate(stream, sizeof *source, release_plane);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_pad_coverage(stream, params.cutout, params.edge, error));
    tex_height_findings findings = {.source = params.source};
    if (params.source == TEX_HEIGHT_AUTO) {
        /* Only a normal map has a layout to state. */
        const tex_meaning stated = {.role = params.layout ? TEX_ROLE_NORMAL : TEX_ROLE_AUTO};
        TEX_TRY(tex_stream_settle(stream, stated, TEX_ASPECT_ROLE, error));
        findings.source =
            stream->meaning.role == TEX_ROLE_NORMAL ? TEX_HEIGHT_NORMAL : TEX_HEIGHT_ALBEDO;
    }
    /* Grey floats beyond black and white are no photograph, but heights in a unit of their own. */
    bool were_heights = false;
    if (params.source == TEX_HEIGHT_AUTO && stream->meaning.role == TEX_ROLE_DATA)
        TEX_TRY(tex_stream_fit_heights(stream, &were_heights, error));
    if (were_heights)
        return tex_stream_extract(stream, TEX_CHANNEL_LUMA,
                                  tex_sample_for(params.bits, TEX_SAMPLE_F32), error);
    TEX_TRY(findings.source == TEX_HEIGHT_NORMAL
                ? integrate(source, &findings, stream, &params, error)
                : estimate(source, &findings, stream, &params, error));
    if (params.findings)
        *params.findings = findings;
    return restart_from(stream, source, params.bits, error);
}

tex_status tex_stream_curvature(tex_stream *stream, const tex_curvature_params *given,
                                tex_error *error) {
    const tex_curvature_params params = given ? *given : tex_curvature_defaults();
    TEX_TRY(tex_params_check(tex_curvature_table(), &params, error));
    grey_source *source = tex_stream_allocate(stream, sizeof *source, release_plane);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_pad_coverage(stream, params.cutout, params.edge, error));
    const tex_meaning meaning = {TEX_ROLE_NORMAL, .layout = params.layout, .green = params.green};
    tex_normal_form form;
    TEX_TRY(hold_normals(&form, stream, meaning, params.edge, error));
    TEX_TRY(tex_normal_divergence(&source->plane, stream->image, form, params.edge,
                                  &stream->context, error));
    const float radius = tex_length_in_pixels(params.radius, stream->shape.width);
    TEX_TRY(tex_blur(&source->plane, radius / 2, params.edge, &stream->context, error));
    /* An edge is spread over the radius, so this keeps its contrast at any size. */
    source->gain = params.strength * fmaxf(radius, 1);
    return restart_from(stream, source, params.bits, error);
}

tex_status tex_height_from_image(tex_image *height, const tex_image *image,
                                 const tex_height_params *params, tex_error *error) {
    TEX_RETURN_IN_MEMORY(height, image, tex_stream_height(stream, params, error), error);
}

tex_status tex_curvature_from_normal(tex_image *curvature, const tex_image *normal,
                                     const tex_curvature_params *params, tex_error *error) {
    TEX_RETURN_IN_MEMORY(curvature, normal, tex_stream_curvature(stream, params, error), error);
}

static tex_status apply_height(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_height_params params = *(const tex_height_params *)call->params;
    tex_height_findings findings = {0};
    params.findings = &findings;

    TEX_TRY(tex_stream_height(*stream, &params, error));
    if (findings.source == TEX_HEIGHT_AUTO)
        return TEX_OK;
    tex_operation_tell(
        call, (tex_measure){"source", TEX_MEASURE_TEXT, .text = source_keywords[findings.source]});
    tex_operation_tell(call, findings.source == TEX_HEIGHT_NORMAL
                                 ? tex_rounded_measure("depth", findings.depth, 1e4)
                                 : tex_rounded_measure("confidence", findings.confidence, 100));
    return TEX_OK;
}

static tex_status apply_curvature(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_stream_curvature(*stream, call->params, error);
}

const tex_operation tex_height_operation = {
    .name = "height",
    .suffix = "_height",
    .table = tex_height_table,
    .ports = {{.key = "input"}},
    .gives = TEX_ROLE_DATA,
    .apply = apply_height,
    .arguments = "IMAGE... [-o OUT]",
    .summary = "Make a height map from a normal map or a photograph",
    .details = "Heights span black to white, and white is high. A normal map is integrated, and "
               "texkit reports the --depth that gives its normals back.\n"
               "From a photograph of bricks, stones, tiles or planks the relief is estimated, with "
               "the joints sunk whether they are light or dark. Rock and soil get only fine grain.",
    .examples =
        {
            "texkit height albedo.png -o relief.png",
            "texkit height albedo.png --detail 0.2 --edge clamp -o relief.png",
            "texkit height normal.png --json -o relief.png",
        },
};

const tex_operation tex_curvature_operation = {
    .name = "curvature",
    .suffix = "_curvature",
    .table = tex_curvature_table,
    .ports = {{"input", .needs = TEX_ROLE_NORMAL}},
    .gives = TEX_ROLE_DATA,
    .apply = apply_curvature,
    .arguments = "NORMAL... [-o OUT]",
    .summary = "Make a curvature map from a normal map",
    .details = "Flat is mid grey, edges are lighter and creases darker. Use it to place wear and "
               "dirt.",
    .examples =
        {
            "texkit curvature normal.png -o curvature.png",
            "texkit curvature normal.png --radius 1% --strength 2 -o curvature.png",
        },
};
