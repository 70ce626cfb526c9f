#include <tex/convert.h>

#include "io/evidence.h"
#include "maps/destination.h"
#include "maps/framing.h"
#include "maps/operation.h"
#include "pixel/cutout.h"
#include "pixel/layout.h"
#include "pixel/meaning.h"
#include "pixel/resize.h"

#include <math.h>
#include <tex/kinds.h>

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

static bool scan_size(tex_size *size, const char *cursor) {
    const char *after_share = cursor;
    double percent = 0;
    if (tex_scan_number(&after_share, &percent) &&
        (tex_scan_word(&after_share, "%") || tex_scan_word(&after_share, "\uFF05"))) {
        size->percent = (float)tex_clamp(percent, 0, MOST_PERCENT);
        return size->percent > 0 && !*tex_skip_space(after_share);
    }
    if (!scan_side(&cursor, &size->width))
        return false;
    if ((tex_scan_word(&cursor, "x") || tex_scan_word(&cursor, "\u00D7")) &&
        !scan_side(&cursor, &size->height))
        return false;
    (void)tex_scan_word(&cursor, "px");
    return !*tex_skip_space(cursor);
}

static tex_status parse_size(void *field, const char *text, tex_error *error) {
    tex_size size = {0};
    if (!scan_size(&size, text))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is not a size; use WIDTHxHEIGHT, such as 512x256, each 1 to %d, or "
                        "the longer side alone, or a share such as 50%%",
                        text, TEX_MAX_SIDE);
    if (size.height)
        TEX_TRY(tex_check_size(size.width, size.height, error));
    *(tex_size *)field = size;
    return TEX_OK;
}

static void format_size(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_size *size = field;
    if (size->width && !size->height)
        tex_format_text(text, TEX_TEXT_SIZE, "%u", size->width);
    else if (size->height || size->percent == 0)
        tex_format_text(text, TEX_TEXT_SIZE, "%ux%u", size->width, size->height);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "%s%%", tex_decimal_of_float(size->percent).text);
}

#define FIELD(...) TEX_FIELD(tex_convert_params, __VA_ARGS__)

static const tex_param convert_params[] = {
    {FIELD("resize", resize, TEX_PARAM_CUSTOM), .placeholder = "WxH|N|P%",
     .help = "Resample, as suits the role, to a size, a longer side or a share",

     .parse = parse_size, .format = format_size},
    {FIELD("edge", edge, TEX_PARAM_KEYWORD), .help = "What enlarging finds past the border",
     .initial = "wrap", .keywords = tex_edge_keywords},
    TEX_BITS_PARAM(tex_convert_params, NULL),
    {FIELD("role", role, TEX_PARAM_KEYWORD),
     .help = "What the image is; otherwise guessed from its name and pixels",
     .keywords = tex_role_keywords},
    {FIELD("layout", layout, TEX_PARAM_KEYWORD),
     .help = "The layout that a normal map has; otherwise guessed",
     .keywords = tex_layout_keywords},
    {FIELD("green", green, TEX_PARAM_KEYWORD), .help = "Where a normal map's green points",
     .keywords = tex_green_keywords},
    TEX_FRAMING_PARAMS(tex_convert_params),
    TEX_CUTOUT_PARAM(tex_convert_params),
};

TEX_DEFINE_PARAMS(convert, convert_params)

static uint32_t scale_side(uint32_t side, double scale) {
    return (uint32_t)tex_clamp(floor(side * scale + 0.5), 1, UINT32_MAX);
}

static tex_size size_for(tex_size asked, tex_shape shape) {
    if (asked.height)
        return asked;
    double scale = asked.percent > 0 ? (double)asked.percent / 100 : 1;
    if (asked.width)
        scale = (double)asked.width / TEX_MAX(shape.width, shape.height);
    return (tex_size){scale_side(shape.width, scale), .height = scale_side(shape.height, scale)};
}

static tex_status take_meaning(tex_stream *stream, const tex_convert_params *params,
                               tex_error *error) {
    tex_meaning *meaning = &stream->meaning;
    if (params->role == TEX_ROLE_NORMAL)
        TEX_TRY(
            tex_at(stream->name, tex_check_layout(stream->shape, params->layout, error), error));
    tex_stream_state(stream,
                     (tex_meaning){params->role, .layout = params->layout, .green = params->green});
    if (params->role == TEX_ROLE_COLOR && stream->shape.sample != TEX_SAMPLE_F32)
        meaning->encoding = TEX_ENCODING_SRGB;
    return tex_stream_state_cutout(stream, params->cutout, error);
}

static tex_status resize(tex_stream *stream, tex_size size, tex_edge edge, tex_error *error) {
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
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, 0, error));
    const tex_sample input = stream->shape.sample;
    const tex_sample output = tex_sample_for(params.bits, input);
    const bool had_preset = stream->preset != NULL;
    if (output != input)
        stream->preset = NULL;
    /* Resizing is done at the greater depth. */
    TEX_TRY(tex_stream_to_sample(stream, TEX_MAX(input, output), error));
    TEX_TRY(tex_stream_frame(stream, &params.framing, stream->shape, error));
    const tex_size size = size_for(params.resize, stream->shape);
    const bool averages = size.width != stream->shape.width || size.height != stream->shape.height;
    const bool may_cover = stream->meaning.role == TEX_ROLE_COLOR && tex_has_alpha(stream->shape);
    if (params.cutout > 0 || (averages && may_cover)) {
        /* Encoding also undoes premultiplying, which has to come before colours move. */
        TEX_TRY(tex_stream_encode_light(stream, error));
        TEX_TRY(tex_stream_pad_coverage(stream, 0, params.edge, error));
    }
    if (averages)
        TEX_TRY(resize(stream, size, params.edge, error));
    if (had_preset && !stream->preset)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the ramp's preset is lost, with its rows and encoding; `texkit ramp` takes "
                   "--width, --height and --bits, and keeps it",
                   stream->name);
    return tex_stream_to_integers(stream, output, error);
}

tex_status tex_convert(tex_image *converted, const tex_image *image,
                       const tex_convert_params *params, tex_error *error) {
    TEX_RETURN_IN_MEMORY(converted, image, tex_stream_convert(stream, params, error), error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_convert_params params = *(const tex_convert_params *)call->params;
    if (params.layout || params.green) {
        if (params.role != TEX_ROLE_AUTO && params.role != TEX_ROLE_NORMAL)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "--layout and --green describe a normal map; drop them, or use --role "
                            "normal");
        params.role = TEX_ROLE_NORMAL;
    }
    const unsigned needed = tex_aspects_needed(call);
    const bool may_be_light = (*stream)->shape.sample == TEX_SAMPLE_F32;
    const bool turns = tex_framing_turns(&params.framing);
    if (needed || may_be_light || turns || tex_operation_states(call, "resize")) {
        const tex_meaning before = (*stream)->meaning;
        const tex_meaning stated = {params.role, .layout = params.layout, .green = params.green};
        const unsigned aspects = params.cutout != 0 ? needed & ~(unsigned)TEX_ASPECT_ALPHA : needed;
        TEX_TRY(tex_stream_settle(*stream, stated,
                                  TEX_ASPECT_ROLE | TEX_ASPECT_LAYOUT | aspects |
                                      (turns ? TEX_ASPECT_GREEN : 0U),
                                  error));
        tex_tell_decisions(*stream, before,
                           (tex_input_flags){"--role", "--layout", "--green", "--cutout"});
    }
    if ((*stream)->meaning.role == TEX_ROLE_DATA && may_be_light &&
        tex_name_read((*stream)->name).kind == TEX_KIND_HEIGHT)
        TEX_TRY(tex_stream_fit_heights(*stream, NULL, error));
    TEX_TRY(tex_stream_convert(*stream, &params, error));
    return params.green ? TEX_OK : tex_give_engines_green(*stream, call, error);
}

const tex_operation tex_convert_operation = {
    .name = "convert",
    .suffix = "",
    .table = tex_convert_table,
    .ports = {{.key = "input"}},
    .apply = apply,
    .arguments = "IMAGE... [-o OUT]",
    .summary = "Change an image's format, size or depth, or crop or turn it",
    .details = "The role decides how the image is averaged for --resize and mip levels, which "
               "codec a DDS or KTX2 file gets, and what --engine writes. Where any of these "
               "applies and --role is not given, texkit guesses it and says so.\n"
               "Colour in a float file is linear light, and is encoded as sRGB.\n"
               "In leaves, grass and sprites, alpha says what shows. Where texkit does not see "
               "that for itself, give --cutout 0.5.\n"
               "--layout and --green say what a normal map already is, and stays. To change them, "
               "use pack. "
               "Without --green, --engine turns green the engine's way.",
    .examples =
        {
            "texkit convert albedo.png -o albedo.tga",
            "texkit convert height.png --role data --resize 128x128 --bits 8 -o small.png",
            "texkit convert albedo.png --resize 50% -o half.png",
            "texkit convert albedo.png --crop 48x48+8+8 --rotate 90 -o turned.png",
            "texkit convert normal.png --role normal -o normal.dds",
            "texkit convert albedo.png mask.png --format ktx2 -o textures/",
        },
};
