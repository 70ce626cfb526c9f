/* The parameter tables of a ramp, a row and a stop. */
#include "color/css.h"
#include "params/table.h"
#include "ramp/preset.h"
#include "ramp/ramp.h"

#include <math.h>
#include <string.h>

static const char *const spaces[] = {"srgb", "linear", "oklab", "oklch", "hsl", "hsv", NULL};
const char *const tex_hue_keywords[] = {"shorter", "longer", "increasing", "decreasing", NULL};
static const char *const eases[] = {"", "linear", "constant", "smooth", "cubic", NULL};
static const char *const alphas[] = {"premultiplied", "straight", NULL};
static const char *const gamuts[] = {"map", "clip", NULL};
static const char *const samplings[] = {"centers", "edges", NULL};

/* The rows for a tex_mixing that lies `base` bytes into its struct. */
/* clang-format off */
#define MIXING_PARAMS(base)                                                                        \
    {.key = "space", .help = "The colour space that stops are mixed in",                           \
     .type = TEX_PARAM_KEYWORD, .offset = (base) + offsetof(tex_mixing, space),                    \
     .initial = "srgb", .keywords = spaces},                                                       \
    {.key = "hue", .help = "The way round the hue circle, in oklch, hsl and hsv",                  \
     .type = TEX_PARAM_KEYWORD, .offset = (base) + offsetof(tex_mixing, hue),                      \
     .initial = "shorter", .keywords = tex_hue_keywords},                                          \
    {.key = "ease", .help = "How colour changes after each stop that has no ease of its own",      \
     .type = TEX_PARAM_KEYWORD, .offset = (base) + offsetof(tex_mixing, ease),                     \
     .initial = "linear", .keywords = eases},                                                      \
    {.key = "softness", .help = "The width of the smoothstep that replaces each hard edge",        \
     .type = TEX_PARAM_DOUBLE, .offset = (base) + offsetof(tex_mixing, softness),                  \
     .initial = "0", .max = 1, .placeholder = "0..1"},                                             \
    {.key = "alpha", .help = "How colour is mixed with alpha; images store it straight",           \
     .type = TEX_PARAM_KEYWORD, .offset = (base) + offsetof(tex_mixing, alpha),                    \
     .initial = "premultiplied", .keywords = alphas},                                              \
    {.key = "gamut", .help = "Lower the chroma of colours outside sRGB, or clip them",             \
     .type = TEX_PARAM_KEYWORD, .offset = (base) + offsetof(tex_mixing, gamut),                    \
     .initial = "map", .keywords = gamuts},                                                        \
    {.key = "reverse", .help = "Evaluate at 1 - t",                                                \
     .type = TEX_PARAM_SWITCH, .offset = (base) + offsetof(tex_mixing, reverse)}
/* clang-format on */

static const tex_param ramp_params[] = {
    {TEX_FIELD(tex_ramp_params, "width", width, TEX_PARAM_COUNT), .help = "Texels along the ramp",
     .initial = "256", .min = 1, .max = TEX_MAX_SIDE},
    {TEX_FIELD(tex_ramp_params, "height", height, TEX_PARAM_COUNT),
     .help = "Pixel rows of the ramp, or of each row of an atlas", .initial = "8", .min = 1,
     .max = TEX_MAX_SIDE},
    MIXING_PARAMS(offsetof(tex_ramp_params, mixing)),
    {TEX_FIELD(tex_ramp_params, "sampling", sampling, TEX_PARAM_KEYWORD),
     .help = "Texel i holds (i + 0.5) / width, as a GPU assumes, or i / (width - 1)",
     .initial = "centers", .keywords = samplings},
    {TEX_FIELD(tex_ramp_params, "encoding", encoding, TEX_PARAM_KEYWORD),
     .help = "The curve of the stored values, and so the engine's sRGB flag", .initial = "srgb",
     .keywords = tex_encoding_keywords},
    TEX_BITS_PARAM(tex_ramp_params, "8"),
};

TEX_DEFINE_PARAMS(ramp, ramp_params)

const tex_param_table *tex_ramp_row_table(void) {
    static const tex_param params[] = {MIXING_PARAMS(0)};
    static const tex_param_table table = TEX_PARAM_TABLE(tex_mixing, params);
    return &table;
}

/* Rounded, so that 60 degrees is 0.75 and not a hair beyond it. */
static double position_at_angle(double degrees) {
    return round((0.5 + 0.5 * cos(degrees * TEX_PI / 180)) * 1e14) / 1e14;
}

static tex_status parse_position(void *field, const char *text, tex_error *error) {
    const char *unit = text;
    double value = 0;
    const bool numeric = tex_scan_number(&unit, &value) && fabs(value) <= 100 * TEX_RAMP_REACH;
    if (tex_scan_word(&unit, "%"))
        value = tex_hundredth(text);
    else if (tex_scan_angle_unit(&unit, &value) || tex_scan_word(&unit, "°"))
        value = position_at_angle(value);
    if (!numeric || *tex_skip_space(unit))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" is not a position; use a number such as 0.4%s, a percentage "
                        "such as \"40%%\", or an angle from the light such as \"95deg\"",
                        text, strchr(text, ',') ? " (with a decimal point, not a comma)" : "");
    *(double *)field = value;
    return TEX_OK;
}

/* A long number that stands for a round angle is written as that angle, and a far one as a
 * percentage. */
static void format_position(const void *field, char text[TEX_TEXT_SIZE]) {
    const double position = *(const double *)field;
    const double degrees = round(acos(tex_clamp(2 * position - 1, -1, 1)) * 18000 / TEX_PI) / 100;
    tex_format_text(text, TEX_TEXT_SIZE, "%s", tex_decimal_of(position).text);
    if (strlen(text) > strlen("0.123456789") && position_at_angle(degrees) == position)
        tex_format_text(text, TEX_TEXT_SIZE, "%gdeg", degrees);
    if (position < TEX_FAR_POSITION)
        return;
    tex_format_text(text, TEX_TEXT_SIZE, "%.15g%%", 100 * position);
    if (tex_hundredth(text) != position)
        tex_format_text(text, TEX_TEXT_SIZE, "%.17ge2%%", position);
}

const tex_param_table *tex_ramp_stop_table(void) {
    static const tex_param params[] = {
        {TEX_FIELD(tex_stop, "position", position, TEX_PARAM_CUSTOM),
         .placeholder = "0..1, a percentage, or an angle such as \"95deg\"",
         .help = "0..1, a percentage, or the surface's angle from the light",
         .parse = parse_position, .format = format_position},
        {TEX_FIELD(tex_stop, "color", color, TEX_PARAM_COLOR),
         .help = "Any CSS colour, or an array of three or four numbers in 0..1"},
        {TEX_FIELD(tex_stop, "ease", ease, TEX_PARAM_KEYWORD),
         .help = "How colour changes from this stop to the next", .keywords = eases},
        {TEX_FIELD(tex_stop, "midpoint", midpoint, TEX_PARAM_DOUBLE),
         .help = "The share of the way to the next stop at which the mix is half done",
         .initial = "0.5", .max = 1},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(tex_stop, params);
    return &table;
}

tex_stop tex_stop_at(double position, tex_color color) {
    return (tex_stop){.position = position, .color = color, .midpoint = 0.5};
}

static const tex_param ramp_load_params[] = {
    {TEX_FIELD(tex_ramp_load_params, "pick", pick, TEX_PARAM_TEXT), .placeholder = "NAME|INDEX",
     .help = "One gradient of a collection, or one row of an atlas or image, counted from 0"},
    {TEX_FIELD(tex_ramp_load_params, "tolerance", tolerance, TEX_PARAM_DOUBLE),
     .help = "How far fitted stops may stray, of 255", .initial = "2", .max = 255},
    {TEX_FIELD(tex_ramp_load_params, "from-encoding", from_encoding, TEX_PARAM_KEYWORD),
     .help = "The curve of a fitted image's values, if not as its file says, or else srgb",
     .keywords = tex_encoding_keywords},
    {TEX_FIELD(tex_ramp_load_params, "all", all, TEX_PARAM_SWITCH),
     .help = "Take every gradient of a collection, or every band of an image, as an atlas"},
    {TEX_FIELD(tex_ramp_load_params, "from-colors", from_colors, TEX_PARAM_COUNT),
     .placeholder = "[N]",
     .help = "Make a dark-to-light ramp of N of a picture's colours; 5 if N is left out", .min = 2,
     .max = TEX_MAX_RAMP_COLORS, .implied = "5"},
};

TEX_DEFINE_PARAMS(ramp_load, ramp_load_params)
