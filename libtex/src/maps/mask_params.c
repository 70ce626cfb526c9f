/* A mask's settings, and the text forms of its keys, levels and threshold. */
#include "maps/mask_params.h"

#include "maps/field.h"
#include "pixel/cutout.h"

#include <string.h>

static const double DEFAULT_TOLERANCE = 0.1;
static const float MOST_TOLERANCE = 4; /* half of it spans any two colours */

static bool is_share(float value) {
    return value >= 0 && value <= 1;
}

/* Out-of-range numbers stay out of range, without overflowing. */
static float narrow(double value) {
    return (float)tex_clamp(value, -1e30, 1e30);
}

static tex_status check_key(const tex_mask_key *key, tex_error *error) {
    if (key->color.space > TEX_SPACE_HSV)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "the colour is in no known space");
    if (!(key->tolerance >= 0 && key->tolerance <= MOST_TOLERANCE))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "a tolerance of %g will not do; use an Oklab distance from 0 to %g, where "
                        "black to white is 1",
                        (double)key->tolerance, (double)MOST_TOLERANCE);
    if (!is_share(key->value))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "a value of %g will not do; use 0 for black to 1 for white",
                        (double)key->value);
    return TEX_OK;
}

static tex_status fail_key_count(tex_error *error) {
    return TEX_FAIL(error, TEX_ERROR_LIMIT, "a mask takes %d keys at most; use fewer, wider ones",
                    TEX_MAX_MASK_KEYS);
}

/* Cuts `text` at the last `mark`, and reads the number after it. */
static bool cut_number(double *number, char *text, char mark) {
    char *found = strrchr(text, mark);
    if (!found)
        return false;
    *found = '\0';
    return tex_parse_numbers(number, 1, found + 1) == 1;
}

static tex_status parse_key(tex_mask_key *key, const char *text, size_t length, tex_error *error) {
    char color[TEX_TEXT_SIZE];
    double value = 0;
    double tolerance = DEFAULT_TOLERANCE;
    const int shown = (int)TEX_MIN(length, sizeof color);
    if (!tex_format_text(color, sizeof color, "%.*s", shown, text) ||
        !cut_number(&value, color, '=') ||
        (strchr(color, ':') && !cut_number(&tolerance, color, ':')))
        return TEX_FAIL(
            error, TEX_ERROR_ARGUMENT,
            "\"%.*s\" is not a key; write COLOR=VALUE or COLOR:TOLERANCE=VALUE, such as "
            "#4a6b2a:0.15=0",
            TEX_MIN(shown, 80), text);
    *key = (tex_mask_key){.tolerance = narrow(tolerance), .value = narrow(value)};
    TEX_TRY(tex_color_parse(&key->color, color, error));
    return check_key(key, error);
}

/* Semicolons part several keys, so that format_keys has a form for the whole list. */
static tex_status parse_keys(void *field, const char *text, tex_error *error) {
    tex_mask_keys *keys = field;
    for (text = tex_skip_space(text); *text; text = tex_skip_space(text)) {
        if (keys->count >= TEX_MAX_MASK_KEYS)
            return fail_key_count(error);
        const size_t length = strcspn(text, ";");
        TEX_TRY(parse_key(&keys->items[keys->count], text, length, error));
        keys->count++;
        text += length + (text[length] == ';');
    }
    return TEX_OK;
}

static void format_keys(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_mask_keys *keys = field;
    for (size_t i = 0; i < TEX_MIN(keys->count, TEX_MAX_MASK_KEYS); i++) {
        const tex_mask_key *key = &keys->items[i];
        char color[TEX_COLOR_TEXT_SIZE];
        tex_color_format(key->color, color);
        const size_t length = strlen(text);
        tex_format_text(text + length, TEX_TEXT_SIZE - length, "%s%s:%s=%s", i ? "; " : "", color,
                        tex_decimal_of_float(key->tolerance).text,
                        tex_decimal_of_float(key->value).text);
    }
}

static void format_pair(char text[TEX_TEXT_SIZE], float first, float second) {
    tex_format_text(text, TEX_TEXT_SIZE, "%s,%s", tex_decimal_of_float(first).text,
                    tex_decimal_of_float(second).text);
}

static tex_status check_levels(tex_levels levels, tex_error *error) {
    if (levels.automatic)
        return TEX_OK;
    if (!is_share(levels.low) || !is_share(levels.high))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%g,%g is outside 0..1; divide 8-bit values by 255", (double)levels.low,
                        (double)levels.high);
    if (levels.low >= levels.high)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "LOW (%g) must be below HIGH (%g); use --invert to flip the mask, or "
                        "--threshold for a step",
                        (double)levels.low, (double)levels.high);
    return TEX_OK;
}

static tex_status parse_levels(void *field, const char *text, tex_error *error) {
    double ends[2] = {0, 1};
    const bool automatic = tex_same_word(text, "auto");
    if (!automatic && tex_parse_numbers(ends, 2, text) != 2)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" will not do; use auto, or two numbers such as 0.2,0.8", text);
    const tex_levels levels = {narrow(ends[0]), narrow(ends[1]), automatic};
    TEX_TRY(check_levels(levels, error));
    *(tex_levels *)field = levels;
    return TEX_OK;
}

static void format_levels(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_levels *levels = field;
    if (levels->automatic)
        tex_format_text(text, TEX_TEXT_SIZE, "auto");
    else
        format_pair(text, levels->low, levels->high);
}

static tex_status check_threshold(tex_threshold threshold, tex_error *error) {
    if (threshold.enabled && !(is_share(threshold.at) && is_share(threshold.softness)))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%g is outside 0..1; divide 8-bit values by 255",
                        (double)(is_share(threshold.at) ? threshold.softness : threshold.at));
    return TEX_OK;
}

static tex_status parse_threshold(void *field, const char *text, tex_error *error) {
    double numbers[2] = {0, 0};
    const bool enabled = !tex_same_word(text, "off");
    if (enabled && tex_parse_numbers(numbers, 2, text) == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" will not do; use a number such as 0.5, that and a softness such "
                        "as 0.5,0.1, or off",
                        text);
    const tex_threshold threshold = {enabled, narrow(numbers[0]), narrow(numbers[1])};
    TEX_TRY(check_threshold(threshold, error));
    *(tex_threshold *)field = threshold;
    return TEX_OK;
}

static void format_threshold(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_threshold *threshold = field;
    if (threshold->enabled)
        format_pair(text, threshold->at, threshold->softness);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "off");
}

#define FIELD(...) TEX_FIELD(tex_mask_params, __VA_ARGS__)

static const tex_param mask_params[] = {
    {FIELD("source", source, TEX_PARAM_KEYWORD), .initial = "luma",
     .keywords = (const char *const[]){"luma", "luminance", "lightness", "saturation", "r", "g",
                                       "b", "a", "joints", NULL},
     .help = "What the mask starts from; joints is white on stones and black between them"},
    {FIELD("key", keys, TEX_PARAM_CUSTOM), .placeholder = "COLOR[:TOLERANCE]=VALUE",
     .repeatable = true, .parse = parse_keys, .format = format_keys,
     .help = "Blend to VALUE near COLOR, fading out at TOLERANCE, an Oklab distance that is 0.1 "
             "unless given"},
    TEX_BLUR_PARAM(tex_mask_params),
    {FIELD("levels", levels, TEX_PARAM_CUSTOM), .placeholder = "LOW,HIGH|auto", .initial = "0,1",
     .parse = parse_levels, .format = format_levels,
     .help = "Stretch this range to 0..1; auto takes the 0.5th and 99.5th percentiles"},
    {FIELD("gamma", gamma, TEX_PARAM_NUMBER), .placeholder = "G", .initial = "1", .min = 0.01,
     .max = 100, .help = "Raise to 1/G, so that a G above 1 brightens"},
    {FIELD("threshold", threshold, TEX_PARAM_CUSTOM), .placeholder = "T[,SOFTNESS]",
     .initial = "off", .parse = parse_threshold, .format = format_threshold,
     .help = "A step at T, or a smoothstep that wide and centred on it"},
    {FIELD("invert", invert, TEX_PARAM_SWITCH), .help = "Swap black and white"},
    {FIELD("range", range, TEX_PARAM_PAIR), .placeholder = "LOW,HIGH", .initial = "0,1", .max = 1,
     .help = "What black and white become in the output"},
    TEX_EDGE_PARAM(tex_mask_params),
    {FIELD("joint-width", joint_width, TEX_PARAM_LENGTH), .max = TEX_MAX_SIDE,
     .help = "How wide a joint is, instead of an estimate"},
    {FIELD("height-map", height_map, TEX_PARAM_PATH),
     .help = "Find the joints in this height map of the same surface"},
    {FIELD("normal", normal, TEX_PARAM_PATH),
     .help = "Find the joints in this normal map of the same surface"},
    {FIELD("layout", layout, TEX_PARAM_KEYWORD), .keywords = tex_layout_keywords,
     .help = "That normal map's layout"},
    {FIELD("green", green, TEX_PARAM_KEYWORD), .initial = "auto",
     .keywords = tex_green_or_auto_keywords, .help = "Where that normal map's green points"},
    TEX_BITS_PARAM(tex_mask_params, "8"),
    TEX_CUTOUT_PARAM(tex_mask_params),
};

TEX_DEFINE_PARAMS(mask, mask_params)

tex_status tex_mask_check(const tex_mask_params *params, tex_error *error) {
    TEX_TRY(tex_params_check(tex_mask_table(), params, error));
    if (params->keys.count > TEX_MAX_MASK_KEYS)
        return fail_key_count(error);
    for (size_t i = 0; i < params->keys.count; i++)
        TEX_TRY(tex_at("key", check_key(&params->keys.items[i], error), error));
    TEX_TRY(tex_at("levels", check_levels(params->levels, error), error));
    return tex_at("threshold", check_threshold(params->threshold, error), error);
}
