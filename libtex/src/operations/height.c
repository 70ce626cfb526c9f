/* `height` and `curvature`, which both find out what form a normal map has. */
#include <tex/height.h>

#include "core/stream.h"
#include "maps/field.h"
#include "maps/joints.h"
#include "maps/photo/photo.h"
#include "pixel/blur.h"
#include "pixel/green.h"
#include "pixel/poisson.h"
#include "pixel/resize.h"

#include <tex/check.h>
#include <tex/operation.h>

#include <math.h>

enum { SURVEYED_SIDE = 512 };

/* A smaller range of heights, in pixels or in deviations of relief, is rounding error. */
static const float least_range = 1e-4F;

#define NORMAL_FORM_PARAMS(params_type)                                                            \
    {TEX_FIELD(params_type, "layout", layout, TEX_PARAM_KEYWORD), .initial = "rgb",                \
     .keywords = tex_layout_keywords, .help = "The normal map's layout; found out unless given"},  \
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
};

static const tex_param curvature_params[] = {
    {TEX_FIELD(tex_curvature_params, "radius", radius, TEX_PARAM_LENGTH), .initial = "0.4%",
     .max = TEX_MAX_SIDE, .help = "How far curvature is averaged, and so how wide edges look"},
    {TEX_FIELD(tex_curvature_params, "strength", strength, TEX_PARAM_NUMBER), .placeholder = "S",
     .initial = "1", .min = -1000, .max = 1000, .help = "Scale the contrast about mid grey"},
    NORMAL_FORM_PARAMS(tex_curvature_params),
    TEX_EDGE_PARAM(tex_curvature_params),
    TEX_BITS_PARAM(tex_curvature_params, "8"),
};

const tex_param_table *tex_height_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_height_params, height_params);
    return &table;
}

const tex_param_table *tex_curvature_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_curvature_params, curvature_params);
    return &table;
}

tex_height_params tex_height_defaults(void) {
    tex_height_params params;
    tex_params_reset(tex_height_table(), &params);
    return params;
}

tex_curvature_params tex_curvature_defaults(void) {
    tex_curvature_params params;
    tex_params_reset(tex_curvature_table(), &params);
    return params;
}

/* A large map tells as much when shrunk, in less time and without its compression's noise. */
static tex_status find_green_by_curl(tex_green *green, const tex_image *normals, tex_layout layout,
                                     const tex_context *context, tex_error *error) {
    const uint32_t factor = TEX_MIN(normals->shape.width, normals->shape.height) / SURVEYED_SIDE;
    if (factor > 1) {
        tex_image shrunk = {0};
        tex_status status = tex_resize(&shrunk, normals, normals->shape.width / factor,
                                       normals->shape.height / factor,
                                       (tex_meaning){.role = TEX_ROLE_DATA}, context, error);
        if (status == TEX_OK)
            status = tex_find_green(green, &shrunk, layout, context, error);
        tex_image_free(&shrunk);
        if (status != TEX_OK || *green != TEX_GREEN_AUTO)
            return status;
    }
    return tex_find_green(green, normals, layout, context, error);
}

/* Curl tells green for most maps, and joints for level planks. */
static tex_status find_green(tex_green *green, const tex_stream *stream, tex_layout layout,
                             tex_edge edge, tex_error *error) {
    const tex_context *context = &stream->context;
    TEX_TRY(find_green_by_curl(green, stream->image, layout, context, error));
    if (*green != TEX_GREEN_AUTO) {
        tex_notify(context, TEX_NOTE, "%s: green points %s", stream->name,
                   tex_green_keywords[*green]);
        return TEX_OK;
    }
    TEX_TRY(tex_green_by_joints(green, stream->image, layout, edge, context, error));
    *green = *green == TEX_GREEN_DOWN ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    tex_notify(context, TEX_NOTE,
               "%s: the pixels leave it open which way green points, so it is taken as %s; if you "
               "know, state it",
               stream->name, tex_green_keywords[*green]);
    return TEX_OK;
}

/* Holds the normals in `stream->image`. `form` comes with the settings, and leaves settled. */
static tex_status hold_normals(tex_normal_form *form, tex_stream *stream, tex_meaning meaning,
                               bool layout_stated, tex_edge edge, tex_error *error) {
    const tex_image *normals = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &normals, error));
    if (!layout_stated && meaning.layout == TEX_LAYOUT_RGB) {
        TEX_TRY(tex_guess_role(stream, &meaning, error));
        if (meaning.layout != TEX_LAYOUT_RGB)
            tex_notify(&stream->context, TEX_NOTE, "%s: taken to be in the %s layout", stream->name,
                       tex_layout_keywords[meaning.layout]);
    }
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, meaning.layout, error), error));
    if (meaning.green == TEX_GREEN_AUTO)
        TEX_TRY(find_green(&meaning.green, stream, meaning.layout, edge, error));
    *form = tex_normal_form_of(stream->shape, meaning.layout, meaning.green, &stream->context);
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
    stream->meaning = (tex_meaning){.role = TEX_ROLE_DATA, .encoding = TEX_ENCODING_LINEAR};
    stream->preset = NULL;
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
    TEX_TRY(hold_normals(&form, stream, meaning, params->layout_stated, params->edge, error));
    TEX_TRY(tex_integrate_normals(&source->plane, stream->image, form, params->edge,
                                  &stream->context, error));
    findings->depth = 100 * stretch(source) / (float)stream->shape.width;
    tex_notify(&stream->context, TEX_NOTE, "%s: a depth of %.3g%% gives these normals back",
               stream->name, (double)findings->depth);
    return TEX_OK;
}

static tex_status estimate(grey_source *source, tex_height_findings *findings, tex_stream *stream,
                           const tex_height_params *params, tex_error *error) {
    const tex_context *context = &stream->context;
    const tex_image *albedo = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &albedo, error));
    tex_photo photo;
    tex_status status = tex_photo_read(&photo, albedo, 0, params->edge, context, error);
    if (status == TEX_OK)
        status = tex_photo_heights(&source->plane, &photo, albedo, params->detail, params->edge,
                                   context, error);
    findings->confidence = photo.confidence;
    tex_photo_free(&photo);
    TEX_TRY(status);
    stretch(source);
    tex_notify(context, TEX_NOTE,
               findings->confidence >= 0.5F
                   ? "%s: estimated the relief of a surface with joints (confidence %.0f%%)"
                   : "%s: found no joints (confidence %.0f%%), so the heights are only fine grain: "
                     "colour does not tell the shape of rock or soil",
               stream->name, 100 * (double)findings->confidence);
    return TEX_OK;
}

/* Only a normal map has a layout or a green to state. */
static tex_status settle_source(tex_height_source *source, tex_stream *stream,
                                const tex_height_params *params, tex_error *error) {
    *source = params->source;
    if (*source != TEX_HEIGHT_AUTO)
        return TEX_OK;
    tex_meaning meaning = {.role = stream->meaning.role == TEX_ROLE_NORMAL ||
                                           params->layout_stated || params->layout != TEX_LAYOUT_RGB
                                       ? TEX_ROLE_NORMAL
                                       : TEX_ROLE_AUTO};
    if (meaning.role == TEX_ROLE_AUTO)
        TEX_TRY(tex_guess_role(stream, &meaning, error));
    *source = meaning.role == TEX_ROLE_NORMAL ? TEX_HEIGHT_NORMAL : TEX_HEIGHT_ALBEDO;
    return TEX_OK;
}

tex_status tex_stream_height(tex_stream *stream, const tex_height_params *given, tex_error *error) {
    const tex_height_params params = given ? *given : tex_height_defaults();
    TEX_TRY(tex_params_check(tex_height_table(), &params, error));
    grey_source *source = tex_stream_allocate(stream, sizeof *source, release_plane);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    tex_height_findings findings = {0};
    TEX_TRY(settle_source(&findings.source, stream, &params, error));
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
    const tex_meaning meaning = {TEX_ROLE_NORMAL, .layout = params.layout, .green = params.green};
    tex_normal_form form;
    TEX_TRY(hold_normals(&form, stream, meaning, params.layout_stated, params.edge, error));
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
    tex_stream *stream = NULL;
    tex_status status = tex_stream_from_image(&stream, image, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_height(stream, params, error);
    return tex_stream_finish(stream, status, height, error);
}

tex_status tex_curvature_from_normal(tex_image *curvature, const tex_image *normal,
                                     const tex_curvature_params *params, tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_from_image(&stream, normal, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_curvature(stream, params, error);
    return tex_stream_finish(stream, status, curvature, error);
}

/* Another map of a material knows its own form. Returns whether the layout is then certain. */
static bool take_known_form(tex_layout *layout, tex_green *green, const tex_stream *stream,
                            const tex_operation_call *call) {
    const bool known = call->knows_meaning && stream->meaning.role == TEX_ROLE_NORMAL;
    const bool stated = tex_operation_states(call, "layout");
    if (known && !stated)
        *layout = stream->meaning.layout;
    if (known && *green == TEX_GREEN_AUTO)
        *green = stream->meaning.green;
    return known || stated;
}

static tex_measure rounded(const char *key, float value, double steps) {
    return (tex_measure){.key = key, .number = round(steps * (double)value) / steps};
}

static tex_status apply_height(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_height_params params = *(const tex_height_params *)call->params;
    tex_height_findings findings = {0};
    params.findings = &findings;
    params.layout_stated = take_known_form(&params.layout, &params.green, *stream, call);
    TEX_TRY(tex_stream_height(*stream, &params, error));
    tex_operation_tell(
        call, (tex_measure){"source", TEX_MEASURE_TEXT, .text = source_keywords[findings.source]});
    tex_operation_tell(call, findings.source == TEX_HEIGHT_NORMAL
                                 ? rounded("depth", findings.depth, 1e4)
                                 : rounded("confidence", findings.confidence, 100));
    return TEX_OK;
}

static tex_status apply_curvature(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_curvature_params params = *(const tex_curvature_params *)call->params;
    params.layout_stated = take_known_form(&params.layout, &params.green, *stream, call);
    return tex_stream_curvature(*stream, &params, error);
}

const tex_operation tex_height_operation = {
    .name = "height",
    .suffix = "_height",
    .table = tex_height_table,
    .inputs = {"input"},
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
    .inputs = {"input"},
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
