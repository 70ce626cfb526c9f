#include <tex/convert.h>

#include "params/table.h"
#include "pixel/cutout.h"
#include "pixel/layout.h"
#include "pixel/meaning.h"
#include "pixel/resize.h"

#include <math.h>

enum { MOST_PERCENT = 100 * TEX_MAX_SIDE };

static bool scan_side(const char **cursor, uint32_t *side) {
    uint32_t value = 0;
    const char *digit = tex_skip_space(*cursor);
    for (; *digit >= '0' && *digit <= '9' && value <= TEX_MAX_SIDE; digit++)
        value = 10 * value + (uint32_t)(*digit - '0');
    *cursor = digit;
    *side = value;
    return value >= 1 && value <= TEX_MAX_SIDE;
}

static bool scan_resize(tex_convert_params *params, const char *cursor) {
    const char *after_share = cursor;
    double percent = 0;
    if (tex_scan_number(&after_share, &percent) &&
        (tex_scan_word(&after_share, "%") || tex_scan_word(&after_share, "\uFF05"))) {
        params->resize_percent = (float)tex_clamp(percent, 0, MOST_PERCENT);
        return params->resize_percent > 0 && !*tex_skip_space(after_share);
    }
    uint32_t first = 0;
    if (!scan_side(&cursor, &first))
        return false;
    if (tex_scan_word(&cursor, "x") || tex_scan_word(&cursor, "\u00D7")) {
        params->resize.width = first;
        if (!scan_side(&cursor, &params->resize.height))
            return false;
    } else {
        params->resize_longer = first;
    }
    (void)tex_scan_word(&cursor, "px");
    return !*tex_skip_space(cursor);
}

/* One key stands for three fields, so the row's offset is that of the whole struct. */
static tex_status parse_resize(void *values, const char *text, tex_error *error) {
    tex_convert_params read = {0};
    if (!scan_resize(&read, text))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is not a size; use WIDTHxHEIGHT, such as 512x256, each 1 to %d, or "
                        "the longer side alone, or a share such as 50%%",
                        text, TEX_MAX_SIDE);
    if (read.resize.width)
        TEX_TRY(tex_check_size(read.resize.width, read.resize.height, error));
    tex_convert_params *params = values;
    params->resize = read.resize;
    params->resize_longer = read.resize_longer;
    params->resize_percent = read.resize_percent;
    return TEX_OK;
}

static void format_resize(const void *values, char text[TEX_TEXT_SIZE]) {
    const tex_convert_params *params = values;
    const tex_size size = params->resize;
    if (size.width || size.height || (!params->resize_longer && params->resize_percent == 0))
        tex_format_text(text, TEX_TEXT_SIZE, "%ux%u", size.width, size.height);
    else if (params->resize_longer)
        tex_format_text(text, TEX_TEXT_SIZE, "%u", params->resize_longer);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "%s%%",
                        tex_decimal_of_float(params->resize_percent).text);
}

#define KEYWORD(field) .type = TEX_PARAM_KEYWORD, .offset = offsetof(tex_convert_params, field)

static const tex_param convert_params[] = {
    {.key = "resize",
     .placeholder = "WxH|N|P%",
     .help = "Resample, as suits the role, to a size, a longer side or a share",
     .type = TEX_PARAM_CUSTOM,
     .parse = parse_resize,
     .format = format_resize},
    {.key = "edge",
     .help = "What enlarging finds past the border",
     KEYWORD(edge),
     .initial = "wrap",
     .keywords = tex_edge_keywords},
    TEX_BITS_PARAM(tex_convert_params, NULL),
    {.key = "role",
     .help = "What the image is; otherwise guessed from its name and pixels",
     KEYWORD(role),
     .keywords = tex_role_keywords},
    {.key = "layout",
     .help = "The layout that a normal map has; otherwise guessed",
     KEYWORD(layout),
     .keywords = tex_layout_keywords},
    {.key = "green",
     .help = "Where a normal map's green points",
     KEYWORD(green),
     .initial = "up",
     .keywords = tex_green_keywords},
    TEX_CUTOUT_PARAM(tex_convert_params,
                     "Alpha is coverage, tested at T: spread the visible colour outward, and keep "
                     "the share that shows in every mip level"),
};

const tex_param_table *tex_convert_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_convert_params, convert_params);
    return &table;
}

tex_convert_params tex_convert_defaults(void) {
    tex_convert_params params;
    tex_params_reset(tex_convert_table(), &params);
    return params;
}

static uint32_t scale_side(uint32_t side, double scale) {
    return (uint32_t)tex_clamp(floor(side * scale + 0.5), 1, UINT32_MAX);
}

static tex_size size_for(const tex_convert_params *params, tex_shape shape) {
    if (params->resize.width || params->resize.height)
        return params->resize;
    double scale = params->resize_percent > 0 ? (double)params->resize_percent / 100 : 1;
    if (params->resize_longer)
        scale = (double)params->resize_longer / TEX_MAX(shape.width, shape.height);
    return (tex_size){scale_side(shape.width, scale), scale_side(shape.height, scale)};
}

static tex_status take_meaning(tex_stream *stream, const tex_convert_params *params,
                               tex_error *error) {
    tex_meaning *meaning = &stream->meaning;
    if (params->role == TEX_ROLE_NORMAL)
        TEX_TRY(
            tex_at(stream->name, tex_check_layout(stream->shape, params->layout, error), error));
    if (params->role != TEX_ROLE_AUTO) {
        meaning->role = params->role;
        meaning->layout = params->layout;
        meaning->green = params->green;
    }
    if (params->role == TEX_ROLE_COLOR && stream->shape.sample != TEX_SAMPLE_F32)
        meaning->encoding = TEX_ENCODING_SRGB;
    if (params->cutout > 0) {
        meaning->cutout = params->cutout;
        if (!tex_cuts_out(*meaning, stream->shape))
            tex_notify(&stream->context, TEX_WARNING, "%s: %s, so the cutout does nothing",
                       stream->name,
                       tex_has_alpha(stream->shape) ? "its alpha holds X" : "has no alpha");
    }
    return TEX_OK;
}

static tex_status resize(tex_stream *stream, tex_size size, tex_edge edge, tex_error *error) {
    const tex_shape shape = stream->shape;
    if (size.width == shape.width && size.height == shape.height)
        return TEX_OK;
    TEX_TRY(tex_at(stream->name, tex_check_size(size.width, size.height, error), error));
    const tex_image *source = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &source, error));
    tex_warn_of_cutout(stream, source, NULL);
    return tex_stream_resample(stream, size.width, size.height, edge, error);
}

tex_status tex_stream_convert(tex_stream *stream, const tex_convert_params *given,
                              tex_error *error) {
    const tex_convert_params params = given ? *given : tex_convert_defaults();
    TEX_TRY(tex_params_check(tex_convert_table(), &params, error));
    TEX_TRY(take_meaning(stream, &params, error));
    const tex_sample input = stream->shape.sample;
    const tex_sample output = tex_sample_for(params.bits, input);
    const bool had_preset = stream->preset != NULL;
    if (output != input)
        stream->preset = NULL;
    /* Resizing is done at the greater depth. */
    TEX_TRY(tex_stream_to_sample(stream, TEX_MAX(input, output), error));
    if (params.cutout > 0) {
        /* Encoding also undoes premultiplying, which has to come before colours move. */
        TEX_TRY(tex_stream_encode_light(stream, error));
        TEX_TRY(tex_stream_spread_color(stream, params.edge, error));
    }
    TEX_TRY(resize(stream, size_for(&params, stream->shape), params.edge, error));
    if (had_preset && !stream->preset)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the ramp's preset is lost, with its rows and encoding; `texkit ramp` takes "
                   "--width, --height and --bits, and keeps it",
                   stream->name);
    return tex_stream_to_integers(stream, output, error);
}

tex_status tex_convert(tex_image *converted, const tex_image *image,
                       const tex_convert_params *params, tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_from_image(&stream, image, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_convert(stream, params, error);
    return tex_stream_finish(stream, status, converted, error);
}
