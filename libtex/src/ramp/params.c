/* The parameter tables of a ramp, a row and a stop. */
#include "color/css.h"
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

const tex_param_table *tex_ramp_table(void) {
    static const tex_param params[] = {
        {.key = "width",
         .help = "Texels along the ramp",
         .type = TEX_PARAM_COUNT,
         .offset = offsetof(tex_ramp_params, width),
         .initial = "256",
         .min = 1,
         .max = TEX_MAX_SIDE},
        {.key = "height",
         .help = "Pixel rows of the ramp, or of each row of an atlas",
         .type = TEX_PARAM_COUNT,
         .offset = offsetof(tex_ramp_params, height),
         .initial = "8",
         .min = 1,
         .max = TEX_MAX_SIDE},
        MIXING_PARAMS(offsetof(tex_ramp_params, mixing)),
        {.key = "sampling",
         .help = "Texel i holds (i + 0.5) / width, as a GPU assumes, or i / (width - 1)",
         .type = TEX_PARAM_KEYWORD,
         .offset = offsetof(tex_ramp_params, sampling),
         .initial = "centers",
         .keywords = samplings},
        {.key = "encoding",
         .help = "The curve of the stored values, and so the engine's sRGB flag",
         .type = TEX_PARAM_KEYWORD,
         .offset = offsetof(tex_ramp_params, encoding),
         .initial = "srgb",
         .keywords = tex_encoding_keywords},
        TEX_BITS_PARAM(tex_ramp_params, "8"),
    };
    static const tex_param_table table = TEX_PARAM_TABLE(tex_ramp_params, params);
    return &table;
}

tex_ramp_params tex_ramp_defaults(void) {
    tex_ramp_params params;
    tex_params_reset(tex_ramp_table(), &params);
    return params;
}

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
    const bool numeric = tex_scan_number(&unit, &value) && fabs(value) <= TEX_RAMP_REACH;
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

/* A long number that stands for a round angle is written as that angle. */
static void format_position(const void *field, char text[TEX_TEXT_SIZE]) {
    const double position = *(const double *)field;
    const double degrees = round(acos(tex_clamp(2 * position - 1, -1, 1)) * 18000 / TEX_PI) / 100;
    tex_format_text(text, TEX_TEXT_SIZE, "%s", tex_decimal_of(position).text);
    if (strlen(text) > strlen("0.123456789") && position_at_angle(degrees) == position)
        tex_format_text(text, TEX_TEXT_SIZE, "%gdeg", degrees);
}

const tex_param_table *tex_ramp_stop_table(void) {
    static const tex_param params[] = {
        {.key = "position",
         .placeholder = "0..1, a percentage, or an angle such as \"95deg\"",
         .help = "0..1, a percentage, or the surface's angle from the light",
         .type = TEX_PARAM_CUSTOM,
         .offset = offsetof(tex_stop, position),
         .parse = parse_position,
         .format = format_position},
        {.key = "color",
         .help = "Any CSS colour, or an array of three or four numbers in 0..1",
         .type = TEX_PARAM_COLOR,
         .offset = offsetof(tex_stop, color)},
        {.key = "ease",
         .help = "How colour changes from this stop to the next",
         .type = TEX_PARAM_KEYWORD,
         .offset = offsetof(tex_stop, ease),
         .keywords = eases},
        {.key = "midpoint",
         .help = "The share of the way to the next stop at which the mix is half done",
         .type = TEX_PARAM_DOUBLE,
         .offset = offsetof(tex_stop, midpoint),
         .initial = "0.5",
         .max = 1},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(tex_stop, params);
    return &table;
}

tex_stop tex_stop_at(double position, tex_color color) {
    return (tex_stop){.position = position, .color = color, .midpoint = 0.5};
}

const tex_param_table *tex_ramp_load_table(void) {
    static const tex_param params[] = {
        {.key = "pick",
         .placeholder = "NAME|INDEX",
         .help = "One gradient of a collection, or one row of an atlas or image, counted from 0",
         .type = TEX_PARAM_TEXT,
         .offset = offsetof(tex_ramp_load_params, pick)},
        {.key = "tolerance",
         .help = "How far fitted stops may stray, of 255",
         .type = TEX_PARAM_DOUBLE,
         .offset = offsetof(tex_ramp_load_params, tolerance),
         .initial = "2",
         .max = 255},
        {.key = "from-encoding",
         .help = "The curve of a fitted image's values, if not as its file says, or else srgb",
         .type = TEX_PARAM_KEYWORD,
         .offset = offsetof(tex_ramp_load_params, from_encoding),
         .keywords = tex_encoding_keywords},
        {.key = "all",
         .help = "Take every gradient of a collection, or every band of an image, as an atlas",
         .type = TEX_PARAM_SWITCH,
         .offset = offsetof(tex_ramp_load_params, all)},
        {.key = "from-colors",
         .placeholder = "[N]",
         .help = "Make a dark-to-light ramp of N of a picture's colours; 5 if N is left out",
         .type = TEX_PARAM_COUNT,
         .offset = offsetof(tex_ramp_load_params, from_colors),
         .min = 2,
         .max = TEX_MAX_RAMP_COLORS,
         .implied = "5"},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(tex_ramp_load_params, params);
    return &table;
}

tex_ramp_load_params tex_ramp_load_defaults(void) {
    tex_ramp_load_params params;
    tex_params_reset(tex_ramp_load_table(), &params);
    return params;
}
