/* Colours as CSS text, both ways. */
#include "color/css.h"

#include "color/spaces.h"

#include <stdlib.h>

/* Far beyond any real colour, and small enough that no conversion overflows. */
#define FAR 1e6
#define HEX_DIGITS "0123456789abcdef"

enum { LONGEST_WORD = 24, ALPHA = 3 };

/* How one argument is read. */
typedef struct argument {
    double whole;   /* what 100% stands for; 0 for a hue */
    double divisor; /* of a bare number */
    double low, high;
} argument;

static const argument byte = {1, 255, 0, 1};
static const argument percent = {1, 100, 0, 1};
static const argument share = {1, 1, 0, 1};
static const argument unbounded = {1, 1, -FAR, FAR};
static const argument hue = {0, 1, -FAR, FAR};
static const argument ok_axis = {0.4, 1, -FAR, FAR};
static const argument ok_chroma = {0.4, 1, 0, FAR};
static const argument cie_lightness = {100, 1, 0, 100};
static const argument cie_axis = {125, 1, -FAR, FAR};
static const argument cie_chroma = {150, 1, 0, FAR};

typedef struct notation {
    const char *function;
    const char *profile; /* the first argument of color() */
    const char *example;
    const argument *arguments[3];
    tex_space space;
    const tex_foreign_space *foreign; /* unless the values are those of `space` */
} notation;

/* The first six, in the order of tex_space, are the ones that tex_color_format writes. */
/* clang-format off */
static const notation notations[] = {
    {"color", "srgb", "srgb 1 0.5 0", {&unbounded, &unbounded, &unbounded}, TEX_SPACE_SRGB, NULL},
    {"color", "srgb-linear", "srgb-linear 1 0.5 0", {&unbounded, &unbounded, &unbounded},
     TEX_SPACE_LINEAR, NULL},
    {"oklab", NULL, "0.7 0.1 -0.05", {&share, &ok_axis, &ok_axis}, TEX_SPACE_OKLAB, NULL},
    {"oklch", NULL, "0.7 0.15 60", {&share, &ok_chroma, &hue}, TEX_SPACE_OKLCH, NULL},
    {"hsl", NULL, "30 100% 50%", {&hue, &percent, &percent}, TEX_SPACE_HSL, NULL},
    {"hsv", NULL, "30 100% 100%", {&hue, &percent, &percent}, TEX_SPACE_HSV, NULL},
    {"hsla", NULL, "30, 100%, 50%, 0.5", {&hue, &percent, &percent}, TEX_SPACE_HSL, NULL},
    {"rgb", NULL, "255 128 0", {&byte, &byte, &byte}, TEX_SPACE_SRGB, NULL},
    {"rgba", NULL, "255, 128, 0, 0.5", {&byte, &byte, &byte}, TEX_SPACE_SRGB, NULL},
    {"hwb", NULL, "30 10% 20%", {&hue, &percent, &percent}, .foreign = &tex_hwb},
    {"lab", NULL, "60 40 -20", {&cie_lightness, &cie_axis, &cie_axis}, .foreign = &tex_cielab},
    {"lch", NULL, "60 40 120", {&cie_lightness, &cie_chroma, &hue}, .foreign = &tex_cielch},
    {"color", "display-p3", "display-p3 1 0.5 0", {&unbounded, &unbounded, &unbounded},
     .foreign = &tex_display_p3},
};
/* clang-format on */

/* Reads letters, digits and dashes in lower case. Leaves `word` empty if there are too many. */
static void scan_identifier(const char **cursor, char word[LONGEST_WORD + 1]) {
    const char *text = tex_skip_space(*cursor);
    size_t length = 0;
    for (;; text++, length++) {
        const char c = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && c != '-')
            break;
        word[TEX_MIN(length, LONGEST_WORD)] = c;
    }
    word[length <= LONGEST_WORD ? length : 0] = '\0';
    *cursor = text;
}

double tex_hundredth(const char *text) {
    const char *start = tex_skip_space(text);
    double value = 0;
    if (!tex_scan_number(&text, &value))
        return 0;
    const size_t digits = strspn(start, "+-.0123456789");
    const size_t length = TEX_MIN(digits, (size_t)(text - start));
    const double exponent =
        start + length < text ? (double)strtol(start + length + 1, NULL, 10) : 0;
    char shifted[64];
    text = shifted;
    value /= 100;
    if (tex_format_text(shifted, sizeof shifted, "%.*se%.0f", (int)length, start, exponent - 2))
        (void)tex_scan_number(&text, &value);
    return value;
}

bool tex_scan_angle_unit(const char **cursor, double *angle) {
    static const struct {
        const char *name;
        double degrees;
    } units[] = {{"deg", 1}, {"grad", 0.9}, {"rad", 180 / TEX_PI}, {"turn", 360}};
    for (size_t i = 0; i < TEX_COUNT_OF(units); i++) {
        if (tex_scan_word(cursor, units[i].name)) {
            *angle *= units[i].degrees;
            return true;
        }
    }
    return false;
}

static bool scan_argument(const char **cursor, const argument *kind, double *value, bool *none) {
    *value = 0;
    *none = tex_scan_word(cursor, "none");
    if (*none)
        return true;
    const char *number = *cursor;
    if (!tex_scan_number(cursor, value))
        return false;
    if (kind == &hue)
        (void)tex_scan_angle_unit(cursor, value);
    else if (tex_scan_word(cursor, "%") || kind == &percent)
        *value = tex_hundredth(number) * kind->whole;
    else
        *value /= kind->divisor;
    *value = tex_clamp(*value, kind->low, kind->high);
    return true;
}

/* Takes the commas of the older syntax as well as the spaces and slash of the newer. */
static bool scan_arguments(const char **cursor, const notation *form, tex_written_color *written) {
    double values[4] = {0, 0, 0, 1};
    uint32_t missing = 0;
    for (int i = 0; i <= ALPHA; i++) {
        const bool comma = i > 0 && tex_scan_word(cursor, ",");
        if (i == ALPHA && !comma && !tex_scan_word(cursor, "/"))
            break;
        bool none = false;
        if (!scan_argument(cursor, i == ALPHA ? &share : form->arguments[i], &values[i], &none))
            return false;
        missing |= (uint32_t)none << i;
    }
    written->foreign = form->foreign;
    written->values = (tex_color){.space = form->foreign ? form->foreign->stand_in : form->space,
                                  .components = {values[0], values[1], values[2]},
                                  .alpha = values[ALPHA],
                                  .missing = missing};
    return tex_scan_word(cursor, ")");
}

static tex_status fail_color(const char *start, const char *end, const char *advice,
                             tex_error *error) {
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "\"%.*s\" is not a colour; %s",
                    (int)TEX_MIN(end - start, 80), start, advice);
}

static tex_status scan_function(const char **cursor, const char *start, const char *function,
                                tex_written_color *written, tex_error *error) {
    char advice[160] = "use rgb(), hsl(), hwb(), lab(), lch(), oklab(), oklch(), or color() in "
                       "srgb, srgb-linear or display-p3";
    char profile[LONGEST_WORD + 1] = "";
    if (strcmp(function, "color") == 0)
        scan_identifier(cursor, profile);
    for (const notation *form = notations; form < notations + TEX_COUNT_OF(notations); form++) {
        if (strcmp(function, form->function) != 0 ||
            (form->profile && strcmp(profile, form->profile) != 0))
            continue;
        if (scan_arguments(cursor, form, written))
            return TEX_OK;
        tex_format_text(advice, sizeof advice, "write it like %s(%s)", function, form->example);
        break;
    }
    const char *end = start + strcspn(start, ")");
    return fail_color(start, end + (*end == ')'), advice, error);
}

static tex_color from_packed(uint32_t rgba) {
    tex_color color =
        tex_rgb((rgba >> 24) / 255.0, (rgba >> 16 & 0xff) / 255.0, (rgba >> 8 & 0xff) / 255.0);
    color.alpha = (rgba & 0xff) / 255.0;
    return color;
}

static bool read_hex(const char *word, uint32_t *rgba) {
    const size_t length = strlen(word);
    if (strspn(word, HEX_DIGITS) != length ||
        (length != 3 && length != 4 && length != 6 && length != 8))
        return false;
    char digits[] = "ffffffff";
    const size_t repeats = length <= 4 ? 2 : 1;
    for (size_t i = 0; i < length * repeats; i++)
        digits[i] = word[i / repeats];
    *rgba = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

static tex_status fail_word(const char *start, const char *word, tex_error *error) {
    char advice[160] = "use #rrggbb, a CSS name, or a function such as rgb() or oklch()";
    const char *nearest = tex_nearest_color_name(word);
    if (*start == '#')
        tex_format_text(advice, sizeof advice, "use #rgb or #rrggbb");
    else if (nearest)
        tex_format_text(advice, sizeof advice, "did you mean \"%s\"?", nearest);
    return fail_color(start, start + strcspn(start, " \t\r\n,)"), advice, error);
}

tex_status tex_scan_written_color(const char **cursor, tex_written_color *written,
                                  tex_error *error) {
    *written = (tex_written_color){0};
    const char *start = tex_skip_space(*cursor);
    const bool hash = *start == '#';
    const char *text = start + hash;
    char word[LONGEST_WORD + 1] = "";
    scan_identifier(&text, word);
    uint32_t packed = 0;
    if (!hash && *text == '(') {
        text++;
        TEX_TRY(scan_function(&text, start, word, written, error));
    } else if (!hash && tex_find_color_name(word, &packed)) {
        written->values = from_packed(packed << 8 | 0xff);
    } else if (read_hex(word, &packed) || (!hash && strcmp(word, "transparent") == 0)) {
        written->values = from_packed(packed);
    } else {
        return fail_word(start, word, error);
    }
    *cursor = text;
    return TEX_OK;
}

tex_color tex_color_of_written(tex_written_color written) {
    if (!written.foreign)
        return written.values;
    tex_color color = written.foreign->to_color(written.values.components);
    color.alpha = written.values.alpha;
    color.missing = written.values.missing & TEX_MISSING_ALPHA;
    return color;
}

tex_status tex_scan_color(const char **cursor, tex_color *color, tex_error *error) {
    tex_written_color written;
    TEX_TRY(tex_scan_written_color(cursor, &written, error));
    *color = tex_color_of_written(written);
    return TEX_OK;
}

tex_status tex_color_parse(tex_color *color, const char *text, tex_error *error) {
    const char *rest = text;
    tex_color parsed;
    TEX_TRY(tex_scan_color(&rest, &parsed, error));
    if (*tex_skip_space(rest))
        return fail_color(text, text + strlen(text), "give one colour and nothing after it", error);
    *color = parsed;
    return TEX_OK;
}

static bool is_byte(double value) {
    return value >= 0 && value <= 1 && round(value * 255) / 255 == value;
}

/* The reverse of tex_hundredth, for a value in 0..1. */
static tex_decimal spell_percent(double value) {
    const tex_decimal plain = tex_decimal_of(value);
    const char *exponent = strchr(plain.text, 'e');
    tex_decimal shifted;
    if (exponent)
        tex_format_text(shifted.text, sizeof shifted.text, "%.*se%ld%%",
                        (int)(exponent - plain.text), plain.text,
                        strtol(exponent + 1, NULL, 10) + 2);
    else if (strlen(plain.text) <= strlen("0.25"))
        tex_format_text(shifted.text, sizeof shifted.text, "%.0f%%", value * 100);
    else
        tex_format_text(shifted.text, sizeof shifted.text, "%d.%s%%",
                        (plain.text[2] - '0') * 10 + plain.text[3] - '0', plain.text + 4);
    return shifted;
}

static tex_decimal spell_argument(double value, const argument *kind, bool none) {
    if (none)
        return (tex_decimal){"none"};
    return kind == &percent ? spell_percent(value) : tex_decimal_of(value);
}

static void format_function(tex_color color, const notation *form, char text[TEX_COLOR_TEXT_SIZE]) {
    tex_decimal parts[4];
    for (int i = 0; i < 3; i++) {
        const double value = color.components[i];
        parts[i] = spell_argument(form->arguments[i] == &byte ? round(value * 255) : value,
                                  form->arguments[i], color.missing >> i & 1);
    }
    parts[ALPHA] = spell_argument(color.alpha, &share, color.missing & TEX_MISSING_ALPHA);
    const bool opaque = color.alpha == 1;
    tex_format_text(text, TEX_COLOR_TEXT_SIZE, "%s(%s%s%s %s %s%s%s)", form->function,
                    form->profile ? form->profile : "", form->profile ? " " : "", parts[0].text,
                    parts[1].text, parts[2].text, opaque ? "" : " / ",
                    opaque ? "" : parts[ALPHA].text);
}

/* Whether reading the components back would clamp none of them. */
static bool is_in_range(tex_color color) {
    bool inside = color.space <= TEX_SPACE_HSV;
    for (int i = 0; inside && i < 3; i++) {
        const argument *kind = notations[color.space].arguments[i];
        inside = color.components[i] >= kind->low && color.components[i] <= kind->high;
    }
    return inside;
}

void tex_color_format(tex_color color, char text[TEX_COLOR_TEXT_SIZE]) {
    static const notation rgb = {.function = "rgb", .arguments = {&byte, &byte, &byte}};
    if (!is_in_range(color))
        color = tex_color_convert(color, TEX_SPACE_SRGB);
    const double *c = color.components;
    const bool bytes = color.space == TEX_SPACE_SRGB && !color.missing && is_byte(c[0]) &&
                       is_byte(c[1]) && is_byte(c[2]);
    if (!bytes || !is_byte(color.alpha)) {
        format_function(color, bytes ? &rgb : &notations[color.space], text);
        return;
    }
    tex_format_text(text, TEX_COLOR_TEXT_SIZE, "#%02lx%02lx%02lx%02lx", lround(c[0] * 255),
                    lround(c[1] * 255), lround(c[2] * 255), lround(color.alpha * 255));
    if (color.alpha == 1)
        text[sizeof "#rrggbb" - 1] = '\0';
}
