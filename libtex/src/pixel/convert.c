#include <tex/convert.h>

#include "params/table.h"
#include "pixel/layout.h"
#include "pixel/resize.h"

static bool scan_side(const char **cursor, uint32_t *side) {
    uint32_t value = 0;
    const char *digit = tex_skip_space(*cursor);
    for (; *digit >= '0' && *digit <= '9' && value <= TEX_MAX_SIDE; digit++)
        value = 10 * value + (uint32_t)(*digit - '0');
    *cursor = digit;
    *side = value;
    return value >= 1 && value <= TEX_MAX_SIDE;
}

static tex_status parse_size(void *field, const char *text, tex_error *error) {
    tex_size size = {0};
    const char *cursor = text;
    const bool read = scan_side(&cursor, &size.width) &&
                      (tex_scan_word(&cursor, "x") || tex_scan_word(&cursor, "\u00D7")) &&
                      scan_side(&cursor, &size.height) && !*tex_skip_space(cursor);
    if (!read)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is not a size; use WIDTHxHEIGHT, such as 512x256, each 1 to %d",
                        text, TEX_MAX_SIDE);
    TEX_TRY(tex_check_size(size.width, size.height, error));
    *(tex_size *)field = size;
    return TEX_OK;
}

static void format_size(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_size *size = field;
    tex_format_text(text, TEX_TEXT_SIZE, "%ux%u", size->width, size->height);
}

#define KEYWORD(field) .type = TEX_PARAM_KEYWORD, .offset = offsetof(tex_convert_params, field)

static const tex_param convert_params[] = {
    {.key = "resize",
     .placeholder = "WxH",
     .help = "Resample to this size, as suits the role",
     .type = TEX_PARAM_CUSTOM,
     .offset = offsetof(tex_convert_params, resize),
     .parse = parse_size,
     .format = format_size},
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

tex_status tex_stream_convert(tex_stream *stream, const tex_convert_params *params,
                              tex_error *error) {
    TEX_TRY(tex_params_check(tex_convert_table(), params, error));
    if (params->role == TEX_ROLE_NORMAL)
        TEX_TRY(
            tex_at(stream->name, tex_check_layout(stream->shape, params->layout, error), error));
    if (params->role != TEX_ROLE_AUTO) {
        const bool is_color = params->role == TEX_ROLE_COLOR;
        stream->meaning =
            (tex_meaning){params->role, is_color ? TEX_ENCODING_SRGB : stream->meaning.encoding,
                          params->layout, params->green};
    }
    const tex_sample input = stream->shape.sample;
    const tex_sample output = tex_sample_for(params->bits, input);
    const bool had_preset = stream->preset != NULL;
    if (output != input)
        stream->preset = NULL;
    /* Resizing is done at the greater depth. */
    TEX_TRY(tex_stream_to_sample(stream, TEX_MAX(input, output), error));
    if (params->resize.width || params->resize.height)
        TEX_TRY(tex_stream_resample(stream, params->resize.width, params->resize.height,
                                    params->edge, error));
    if (had_preset && !stream->preset)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the ramp's preset is lost, with its rows and encoding; `texkit ramp` takes "
                   "--width, --height and --bits, and keeps it",
                   stream->name);
    return tex_stream_to_sample(stream, output, error);
}

tex_status tex_convert(tex_image *converted, const tex_image *image,
                       const tex_convert_params *params, tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_from_image(&stream, image, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_convert(stream, params, error);
    return tex_stream_finish(stream, status, converted, error);
}
