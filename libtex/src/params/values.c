/* Each parameter type's text form: parsing it, writing it and checking its range. */
#include "color/css.h"
#include "params/table.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(tex_edge) == sizeof(uint32_t), "keyword fields are stored as 32 bits");

enum { MOST_NUMBERS = 3 };

tex_length tex_pixels(float pixels) {
    return (tex_length){pixels, TEX_UNIT_PIXELS};
}

tex_length tex_percent(float percent) {
    return (tex_length){percent, TEX_UNIT_PERCENT};
}

static void join_keywords(const char *const *keywords, const char *separator,
                          char text[TEX_TEXT_SIZE]) {
    text[0] = '\0';
    for (; *keywords; keywords++) {
        const size_t length = strlen(text);
        if (**keywords)
            tex_format_text(text + length, TEX_TEXT_SIZE - length, "%s%s", length ? separator : "",
                            *keywords);
    }
}

static const char *usual_spelling(const char *text) {
    static const char *const spellings[][2] = {
        {"jpg", "jpeg"}, {"colour", "color"}, {"centres", "centers"}};
    for (size_t i = 0; i < TEX_COUNT_OF(spellings); i++) {
        if (tex_same_word(text, spellings[i][0]))
            return spellings[i][1];
    }
    return text;
}

tex_status tex_parse_keyword(size_t *index, const char *const *keywords, const char *text,
                             tex_error *error) {
    const char *word = usual_spelling(text);
    for (size_t i = 0; keywords[i]; i++) {
        if (keywords[i][0] && tex_same_word(word, keywords[i])) {
            *index = i;
            return TEX_OK;
        }
    }
    const char *nearest = NULL;
    for (size_t i = 0; keywords[i]; i++)
        nearest = tex_nearer_word(text, nearest, keywords[i]);
    char list[TEX_TEXT_SIZE];
    join_keywords(keywords, ", ", list);
    if (nearest && *nearest)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "\"%.80s\" is not one of %s; did you mean %s?",
                        text, list, nearest);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "\"%.80s\" is not known; use one of %s", text, list);
}

size_t tex_parse_numbers(double *numbers, size_t most, const char *text) {
    size_t count = 0;
    do {
        if (count == most || !tex_scan_number(&text, &numbers[count++]))
            return 0;
    } while (tex_scan_word(&text, ","));
    return *tex_skip_space(text) == '\0' ? count : 0;
}

static size_t number_count(tex_param_type type) {
    return 1U + (type == TEX_PARAM_PAIR) + 2U * (type == TEX_PARAM_TRIPLE);
}

/* Compares as floats, so that a stored limit such as 0.01F is itself in range. */
static bool in_range(const tex_param *param, double value) {
    return fabs(value) < 1e30 && (float)value >= (float)param->min &&
           (float)value <= (float)param->max;
}

static tex_status fail_value(const tex_param *param, const char *text, tex_error *error) {
    static const char *const wanted[] = {
        [TEX_PARAM_COUNT] = "a whole number",
        [TEX_PARAM_NUMBER] = "a number",
        [TEX_PARAM_DOUBLE] = "a number",
        [TEX_PARAM_PAIR] = "two numbers, parted by a comma, each",
        [TEX_PARAM_TRIPLE] = "three numbers, parted by commas, each",
        [TEX_PARAM_LENGTH] = "a length, such as 16px or 1%,",
    };
    const bool decimal_comma = number_count(param->type) == 1 && strchr(text, ',');
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "\"%.80s\" will not do; use %s from %.10g to %.10g%s", text,
                    wanted[param->type], param->min, param->max,
                    decimal_comma ? ", with a decimal point, not a comma" : "");
}

static tex_status parse_numeric(const tex_param *param, void *field, const char *text,
                                tex_error *error) {
    double numbers[MOST_NUMBERS] = {0};
    const size_t count = number_count(param->type);
    bool valid = tex_parse_numbers(numbers, count, text) == count;
    if (!valid && tex_param_is_factors(param) && tex_parse_numbers(numbers, 1, text) == 1) {
        numbers[1] = numbers[0];
        valid = true;
    }
    const char *unit = text;
    if (tex_param_is_share(param) && tex_scan_number(&unit, numbers) && tex_same_word(unit, "%")) {
        numbers[0] = tex_hundredth(text);
        valid = true;
    }
    for (size_t i = 0; i < count; i++)
        valid = valid && in_range(param, numbers[i]);
    if (!valid || (param->type == TEX_PARAM_COUNT && numbers[0] != floor(numbers[0])))
        return fail_value(param, text, error);
    if (param->type == TEX_PARAM_COUNT) {
        *(uint32_t *)field = (uint32_t)numbers[0];
    } else if (param->type == TEX_PARAM_DOUBLE) {
        *(double *)field = numbers[0];
    } else {
        for (size_t i = 0; i < count; i++)
            ((float *)field)[i] = (float)numbers[i];
    }
    return TEX_OK;
}

static tex_status parse_length(const tex_param *param, tex_length *length, const char *text,
                               tex_error *error) {
    const char *unit = text;
    double value = 0;
    if (!tex_scan_number(&unit, &value) || !in_range(param, value))
        return fail_value(param, text, error);
    if (tex_same_word(unit, "%"))
        *length = tex_percent((float)value);
    else if (tex_same_word(unit, "px") || tex_same_word(unit, ""))
        *length = tex_pixels((float)value);
    else
        return fail_value(param, text, error);
    return TEX_OK;
}

tex_status tex_param_parse(const tex_param *param, void *values, const char *text,
                           tex_error *error) {
    static const char *const switch_keywords[] = {"false", "true", NULL};
    void *field = (char *)values + param->offset;
    size_t index = 0;
    switch (param->type) {
    case TEX_PARAM_SWITCH:
        TEX_TRY(tex_parse_keyword(&index, switch_keywords, text, error));
        *(bool *)field = index == 1;
        return TEX_OK;
    case TEX_PARAM_KEYWORD:
        TEX_TRY(tex_parse_keyword(&index, param->keywords, text, error));
        *(uint32_t *)field = (uint32_t)index;
        return TEX_OK;
    case TEX_PARAM_LENGTH:
        return parse_length(param, field, text, error);
    case TEX_PARAM_COLOR:
        return tex_color_parse(field, text, error);
    case TEX_PARAM_TEXT:
    case TEX_PARAM_PATH:
    case TEX_PARAM_SOURCE:
        if (strlen(text) >= TEX_TEXT_SIZE)
            return TEX_FAIL(error, TEX_ERROR_LIMIT, "is longer than %d bytes; shorten it",
                            TEX_TEXT_SIZE - 1);
        memmove(field, text, strlen(text) + 1);
        return TEX_OK;
    case TEX_PARAM_CUSTOM:
        return param->parse(field, text, error);
    default:
        return parse_numeric(param, field, text, error);
    }
}

/* Returns how many numbers the field holds: 0 for a type that has no range. */
static size_t read_numbers(const tex_param *param, const void *field,
                           double numbers[MOST_NUMBERS]) {
    switch (param->type) {
    case TEX_PARAM_COUNT:
        numbers[0] = *(const uint32_t *)field;
        return 1;
    case TEX_PARAM_DOUBLE:
        numbers[0] = *(const double *)field;
        return 1;
    case TEX_PARAM_LENGTH:
        numbers[0] = (double)((const tex_length *)field)->value;
        return 1;
    case TEX_PARAM_NUMBER:
    case TEX_PARAM_PAIR:
    case TEX_PARAM_TRIPLE:
        for (size_t i = 0; i < number_count(param->type); i++)
            numbers[i] = (double)((const float *)field)[i];
        return number_count(param->type);
    default:
        return 0;
    }
}

/* NULL if the field holds no value of the enum. */
static const char *keyword_of(const tex_param *param, const void *field) {
    const char *const *keyword = param->keywords;
    for (uint32_t i = 0; *keyword && i < *(const uint32_t *)field; i++)
        keyword++;
    return *keyword;
}

static void format_numeric(const tex_param *param, const void *field, char text[TEX_TEXT_SIZE]) {
    double numbers[MOST_NUMBERS];
    const size_t count = read_numbers(param, field, numbers);
    const bool wide = param->type == TEX_PARAM_COUNT || param->type == TEX_PARAM_DOUBLE;
    const char *unit = "";
    if (param->type == TEX_PARAM_LENGTH)
        unit = ((const tex_length *)field)->unit == TEX_UNIT_PERCENT ? "%" : "px";
    for (size_t i = 0; i < count; i++) {
        const tex_decimal decimal =
            wide ? tex_decimal_of(numbers[i]) : tex_decimal_of_float((float)numbers[i]);
        const size_t length = strlen(text);
        tex_format_text(text + length, TEX_TEXT_SIZE - length, "%s%s%s", i ? "," : "", decimal.text,
                        unit);
    }
}

void tex_param_format(const tex_param *param, const void *values, char text[TEX_TEXT_SIZE]) {
    const void *field = (const char *)values + param->offset;
    text[0] = '\0';
    switch (param->type) {
    case TEX_PARAM_SWITCH:
        tex_format_text(text, TEX_TEXT_SIZE, "%s", *(const bool *)field ? "true" : "false");
        break;
    case TEX_PARAM_KEYWORD:
        if (keyword_of(param, field))
            tex_format_text(text, TEX_TEXT_SIZE, "%s", keyword_of(param, field));
        break;
    case TEX_PARAM_COLOR:
        tex_color_format(*(const tex_color *)field, text);
        break;
    case TEX_PARAM_TEXT:
    case TEX_PARAM_PATH:
    case TEX_PARAM_SOURCE:
        tex_format_text(text, TEX_TEXT_SIZE, "%s", (const char *)field);
        break;
    case TEX_PARAM_CUSTOM:
        if (param->format)
            param->format(field, text);
        break;
    default:
        format_numeric(param, field, text);
    }
}

void tex_param_placeholder(const tex_param *param, char text[TEX_TEXT_SIZE]) {
    static const char *const by_type[] = {
        [TEX_PARAM_SWITCH] = "",       [TEX_PARAM_COUNT] = "N",       [TEX_PARAM_NUMBER] = "X",
        [TEX_PARAM_DOUBLE] = "X",      [TEX_PARAM_PAIR] = "X,Y",      [TEX_PARAM_TRIPLE] = "X,Y,Z",
        [TEX_PARAM_LENGTH] = "LENGTH", [TEX_PARAM_COLOR] = "COLOR",   [TEX_PARAM_TEXT] = "TEXT",
        [TEX_PARAM_PATH] = "FILE",     [TEX_PARAM_SOURCE] = "SOURCE", [TEX_PARAM_CUSTOM] = "VALUE",
    };
    if (param->type == TEX_PARAM_KEYWORD && !param->placeholder)
        join_keywords(param->keywords, "|", text);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "%s",
                        param->placeholder ? param->placeholder : by_type[param->type]);
}

static tex_status check_field(const tex_param *param, const void *values, tex_error *error) {
    const void *field = (const char *)values + param->offset;
    if (param->type == TEX_PARAM_KEYWORD && !keyword_of(param, field))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "is not a value that this setting takes");
    if (param->type == TEX_PARAM_COLOR && ((const tex_color *)field)->space > TEX_SPACE_HSV)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "is in no known colour space");
    double numbers[MOST_NUMBERS];
    const size_t count = read_numbers(param, field, numbers);
    for (size_t i = 0; i < count; i++) {
        if (!in_range(param, numbers[i]) && (param->initial || numbers[i] != 0)) {
            char text[TEX_TEXT_SIZE];
            tex_param_format(param, values, text);
            return fail_value(param, text, error);
        }
    }
    return TEX_OK;
}

tex_status tex_params_check(const tex_param_table *table, const void *values, tex_error *error) {
    for (size_t i = 0; i < table->count; i++)
        TEX_TRY(tex_at(table->params[i].key, check_field(&table->params[i], values, error), error));
    return TEX_OK;
}

tex_status tex_parse_sides(void *field, const char *text, tex_error *error) {
    const char *cursor = text;
    double sides[2] = {0, 0};
    bool valid = tex_scan_number(&cursor, &sides[0]);
    sides[1] = sides[0];
    if (valid && tex_scan_word(&cursor, "x"))
        valid = tex_scan_number(&cursor, &sides[1]);
    for (size_t i = 0; i < 2; i++)
        valid = valid && sides[i] >= 1 && sides[i] <= TEX_MAX_SIDE && sides[i] == floor(sides[i]);
    if (!valid || *tex_skip_space(cursor))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is not a size; give texels from 1 to %d, as in 2048 or 2048x1024",
                        text, TEX_MAX_SIDE);
    for (size_t i = 0; i < 2; i++)
        ((uint32_t *)field)[i] = (uint32_t)sides[i];
    return TEX_OK;
}

void tex_format_sides(const void *field, char text[TEX_TEXT_SIZE]) {
    const uint32_t *size = field;
    if (size[0] == size[1])
        tex_format_text(text, TEX_TEXT_SIZE, "%u", size[0]);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "%ux%u", size[0], size[1]);
}
