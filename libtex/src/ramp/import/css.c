/* CSS linear-gradient(), alone or anywhere in a style sheet, after CSS Images 4. A ramp runs along
 * the gradient's own line, so the direction plays no part. */
#include "color/css.h"

#include "color/spaces.h"
#include "ramp/import/foreign_mix.h"
#include "ramp/import/import.h"
#include "ramp/preset.h"

#include <stdlib.h>

#define FUNCTION "gradient("
#define FAIL_AT(error, text, advice)                                                               \
    TEX_FAIL(error, TEX_ERROR_FORMAT, "at \"%.*s\": " advice,                                      \
             (int)TEX_MIN(tex_line_length(text), 24), text)

typedef struct gradient {
    tex_ramp_params params;
    const tex_foreign_space *foreign; /* unless NULL, mixed in this, and so to be fitted */
    bool in_sheet;                    /* where variables may be defined */
    bool names_space;
    bool has_modern_color;
    size_t count;
    tex_stop stops[TEX_MAX_STOPS];
    double hints[TEX_MAX_STOPS]; /* the position of the hint after each stop, or NaN */
} gradient;

static const char *skip_blank(const char *text) {
    for (text = tex_skip_space(text); text[0] == '/' && text[1] == '*';) {
        const char *end = strstr(text + 2, "*/");
        text = end ? tex_skip_space(end + 2) : text + strlen(text);
    }
    return text;
}

static bool is_name_part(char c) {
    const char lower = (char)(c | ' ');
    return (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

static bool scan_keyword(const char **cursor, const char *keyword) {
    const char *text = skip_blank(*cursor);
    if (!tex_scan_word(&text, keyword) || (is_name_part(keyword[0]) && is_name_part(*text)))
        return false;
    *cursor = skip_blank(text);
    return true;
}

static bool scan_direction(const char **cursor) {
    static const char *const words[] = {"to", "left", "right", "top", "bottom"};
    for (size_t i = 0; i < TEX_COUNT_OF(words); i++) {
        if (scan_keyword(cursor, words[i]))
            return true;
    }
    const char *text = *cursor;
    double angle = 0;
    if (!tex_scan_number(&text, &angle))
        return false;
    const bool bare_zero =
        text == *cursor + 1 && angle == 0 && !is_name_part(*text) && *text != '%';
    if (!tex_scan_angle_unit(&text, &angle) && !bare_zero)
        return false;
    *cursor = skip_blank(text);
    return true;
}

static tex_status read_space(gradient *css, const char **cursor, tex_error *error) {
    /* XYZ is linear light in other axes, so it mixes alike. */
    static const struct {
        const char *name;
        tex_space space;
    } spaces[] = {{"srgb", TEX_SPACE_SRGB},      {"srgb-linear", TEX_SPACE_LINEAR},
                  {"oklab", TEX_SPACE_OKLAB},    {"oklch", TEX_SPACE_OKLCH},
                  {"hsl", TEX_SPACE_HSL},        {"xyz", TEX_SPACE_LINEAR},
                  {"xyz-d50", TEX_SPACE_LINEAR}, {"xyz-d65", TEX_SPACE_LINEAR}};
    for (size_t i = 0; i < TEX_COUNT_OF(spaces) && !css->names_space; i++) {
        css->names_space = scan_keyword(cursor, spaces[i].name);
        css->params.mixing.space = spaces[i].space;
    }
    static const tex_foreign_space *const foreign[] = {&tex_cielab, &tex_cielch, &tex_hwb,
                                                       &tex_display_p3, NULL};
    for (size_t i = 0; foreign[i] && !css->names_space; i++) {
        css->names_space = scan_keyword(cursor, foreign[i]->name);
        css->foreign = foreign[i];
    }
    if (!css->names_space)
        return FAIL_AT(error, *cursor,
                       "texkit does not mix in this space; use srgb, srgb-linear, xyz, display-p3, "
                       "oklab, oklch, lab, lch, hsl or hwb");
    for (tex_hue way = 0; tex_hue_keywords[way]; way++) {
        if (scan_keyword(cursor, tex_hue_keywords[way])) {
            css->params.mixing.hue = way;
            (void)scan_keyword(cursor, "hue");
        }
    }
    return TEX_OK;
}

static tex_status read_prelude(gradient *css, const char **cursor, tex_error *error) {
    const char *start = *cursor;
    for (;;) {
        if (!css->names_space && scan_keyword(cursor, "in"))
            TEX_TRY(read_space(css, cursor, error));
        else if (!scan_direction(cursor))
            break;
    }
    if (*cursor != start && !scan_keyword(cursor, ","))
        return FAIL_AT(error, *cursor, "expected a comma, and then the colours");
    return TEX_OK;
}

/* Gives NaN, and stays put, where there is no position. */
static tex_status read_position(double *position, const char **cursor, tex_error *error) {
    const char *text = *cursor;
    double number = 0;
    *position = (double)NAN;
    if (scan_keyword(&text, "calc"))
        return FAIL_AT(error, *cursor, "calc() is not supported; write a percentage");
    if (!tex_scan_number(&text, &number))
        return TEX_OK;
    const bool percentage = tex_scan_word(&text, "%");
    if (!percentage && number != 0)
        return FAIL_AT(error, *cursor, "a ramp has no size for a length; write a percentage");
    if (!percentage)
        (void)tex_scan_word(&text, "px");
    *position = tex_clamp(tex_hundredth(*cursor), -TEX_RAMP_REACH, TEX_RAMP_REACH);
    *cursor = skip_blank(text);
    return TEX_OK;
}

static tex_status add_stop(gradient *css, double position, tex_color color, tex_error *error) {
    TEX_TRY(tex_check_stop_count(css->count + 1, error));
    css->hints[css->count] = (double)NAN;
    css->stops[css->count++] = tex_stop_at(position, color);
    return TEX_OK;
}

static bool is_hint(const char *text) {
    double number = 0;
    if (!tex_scan_number(&text, &number))
        return false;
    const bool has_unit = scan_keyword(&text, "%") || scan_keyword(&text, "px");
    return has_unit || (number == 0 && text[-2] != '0' && !is_name_part(*text));
}

static bool is_modern(const char *color) {
    static const char *const functions[] = {"lab", "lch", "oklab", "oklch", "color"};
    for (size_t i = 0; i < TEX_COUNT_OF(functions); i++) {
        if (scan_keyword(&color, functions[i]))
            return true;
    }
    return false;
}

static tex_status read_color(gradient *css, const char **cursor, tex_color *color,
                             tex_error *error) {
    const char *start = *cursor;
    const size_t digits = strspn(start, "0123456789");
    if (*start == ')' && css->count > 0)
        return FAIL_AT(error, start, "a colour is missing; remove the last comma");
    if (digits == 3 && *start != '0' && !is_name_part(start[digits]))
        return FAIL_AT(error, start, "this may be an angle, a hint or a colour; add deg, %% or #");
    /* Design tools export var(--name, COLOR), where the fallback is the colour. */
    const bool variable = tex_scan_word(cursor, "var(");
    if (variable)
        *cursor += strcspn(*cursor, ",)");
    if (variable && (css->in_sheet || !tex_scan_word(cursor, ",")))
        return FAIL_AT(error, start, "variables are not looked up; write the colour itself");
    css->has_modern_color |= is_modern(*cursor);
    tex_written_color written;
    TEX_TRY(tex_scan_written_color(cursor, &written, error));
    *color = css->foreign ? tex_foreign_for_mixing(written, css->foreign)
                          : tex_color_of_written(written);
    if (variable && !tex_scan_word(cursor, ")"))
        return FAIL_AT(error, *cursor, "expected the ) that ends var(");
    *cursor = skip_blank(*cursor);
    return TEX_OK;
}

/* A hint, or a colour with up to two positions. */
static tex_status read_item(gradient *css, const char **cursor, tex_error *error) {
    if (is_hint(*cursor)) {
        if (css->count == 0 || !isnan(css->hints[css->count - 1]))
            return FAIL_AT(error, *cursor, "a hint goes between two colours; put a colour first");
        return read_position(&css->hints[css->count - 1], cursor, error);
    }
    tex_color color = {0};
    double positions[2];
    TEX_TRY(read_color(css, cursor, &color, error));
    TEX_TRY(read_position(&positions[0], cursor, error));
    TEX_TRY(read_position(&positions[1], cursor, error));
    TEX_TRY(add_stop(css, positions[0], color, error));
    return isnan(positions[1]) ? TEX_OK : add_stop(css, positions[1], color, error);
}

static void fix_up(tex_stop *stops, double *hints, size_t count) {
    if (isnan(stops[0].position))
        stops[0].position = 0;
    if (isnan(stops[count - 1].position))
        stops[count - 1].position = 1;
    double farthest = stops[0].position;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(stops[i].position))
            farthest = stops[i].position = fmax(farthest, stops[i].position);
        if (hints && !isnan(hints[i]))
            farthest = hints[i] = fmax(farthest, hints[i]);
    }
    tex_spread_stops(stops, count);
}

void tex_css_fix_up(tex_stop *stops, size_t count) {
    fix_up(stops, NULL, count);
}

/* CSS keeps the hue written for a grey, where a preset would take its neighbour's. A trace of
 * saturation, too faint to show, makes the preset keep it too. */
static void keep_written_hue(tex_color *color, tex_space space) {
    const int hue = tex_hue_index(space);
    if (hue >= 0 && color->space == space && !(color->missing & (1U << hue | 1U << 1)))
        color->components[1] = fmax(color->components[1], space == TEX_SPACE_HSL ? 2e-5 : 5e-6);
}

static tex_status read_arguments(gradient *css, const char *text, tex_error *error) {
    text = skip_blank(text);
    TEX_TRY(read_prelude(css, &text, error));
    do {
        TEX_TRY(read_item(css, &text, error));
    } while (scan_keyword(&text, ","));
    if (*text == '\0')
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "the gradient is not closed; end it with )");
    if (*text != ')')
        return FAIL_AT(error, text, "expected a percentage, a comma or )");
    if (!isnan(css->hints[css->count - 1]))
        return FAIL_AT(error, text, "a hint goes between two colours; add a colour after it");
    if (!css->names_space && css->has_modern_color)
        css->params.mixing.space = TEX_SPACE_OKLAB;
    fix_up(css->stops, css->hints, css->count);
    for (size_t i = 0; i < css->count; i++) {
        tex_stop *stop = &css->stops[i];
        if (!isnan(css->hints[i]) && stop[1].position > stop->position) {
            const double share =
                (css->hints[i] - stop->position) / (stop[1].position - stop->position);
            stop->midpoint = tex_round_to(tex_clamp(share, 0, 1), 9);
        }
    }
    return TEX_OK;
}

static tex_status make_ramp(tex_import *import, gradient *css, tex_error *error) {
    if (css->foreign) {
        tex_ramp_builder builder = {.tolerance = import->tolerance};
        tex_builder_add_foreign(&builder, css->stops, css->count, css->foreign,
                                &css->params.mixing);
        return tex_ramp_builder_finish(&import->ramp, &builder, tex_ramp_defaults(), error);
    }
    for (size_t i = 0; i < css->count; i++)
        keep_written_hue(&css->stops[i].color, css->params.mixing.space);
    return tex_ramp_create(&import->ramp, css->stops, css->count, &css->params, error);
}

/* `function` is the start of its name. */
static tex_status read_function(tex_import *import, const char *function, tex_error *error) {
    const char *arguments = strchr(function, '(') + 1;
    const char *plain = function;
    if (*plain == '-' && memchr(plain + 1, '-', (size_t)(arguments - plain - 1)))
        plain = strchr(plain + 1, '-') + 1; /* past a vendor's prefix */
    if (!tex_scan_word(&plain, "linear-" FUNCTION))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "%.*s) is not supported; write its colours in a linear-gradient()",
                        (int)TEX_MIN(arguments - function, 80), function);
    gradient *css = calloc(1, sizeof *css);
    if (!css)
        return TEX_FAIL_MEMORY(error);
    css->params = tex_ramp_defaults();
    css->in_sheet = strchr(import->text, '{') != NULL;
    tex_status status = read_arguments(css, arguments, error);
    if (status == TEX_OK)
        status = make_ramp(import, css, error);
    free(css);
    return status;
}

static tex_status build(tex_import *import, const void *place, tex_error *error) {
    const tex_status status = read_function(import, place, error);
    return status != TEX_OK && *tex_line_after(import->text)
               ? tex_import_at(import, place, status, error)
               : status;
}

/* Each gradient is named after its custom property, or else the last word of its selector. */
static tex_status survey(tex_import *import, tex_error *error) {
    (void)error;
    const char *word = "";
    const char *selector = "";
    const char *name = "";
    for (const char *text = skip_blank(import->text); *text; text = skip_blank(text)) {
        if (text[0] == '/' && text[1] == '/' &&
            (text == import->text || strchr(" \t\n", text[-1]))) {
            text += tex_line_length(text); /* a comment of Sass or Less */
            continue;
        }
        if (!is_name_part(*text)) {
            if (*text == '{')
                selector = word;
            if (*text == '{' || *text == ';')
                name = selector;
            if (*text++ == ':' && word[0] == '-' && word[1] == '-')
                name = word + 2;
            continue;
        }
        for (word = text; is_name_part(*text);)
            text++;
        const char *ending = text - TEX_MIN((size_t)(text - word), sizeof FUNCTION - 2);
        if (*text != '(' || !tex_scan_word(&ending, FUNCTION))
            continue;
        size_t length = 0;
        while (length < TEX_IMPORT_NAME_LENGTH && is_name_part(name[length]))
            length++;
        tex_import_offer(import, word, name, length);
    }
    return TEX_OK;
}

static bool recognises(const tex_import *import) {
    return tex_strcasestr(import->text, "-" FUNCTION) != NULL;
}

const tex_importer tex_css_importer = {recognises, survey, build};
