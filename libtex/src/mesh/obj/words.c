/* The lines, words and numbers of OBJ and MTL files. */
#include "mesh/obj/obj.h"

/* A whole number of this many digits is exact in a double, as is every power of ten up to it. */
enum { EXACT_DIGITS = 15 };

static size_t line_break_length(const char *at) {
    return at[0] == '\r' ? 1 + (at[1] == '\n') : at[0] == '\n';
}

static size_t joint_length(const char *at) {
    return at[0] == '\\' && line_break_length(at + 1) ? 1 + line_break_length(at + 1) : 0;
}

static bool ends_word(const char *at) {
    return (uint8_t)*at <= ' ' || *at == '#' || joint_length(at);
}

static void skip_blanks(tex_obj_cursor *cursor) {
    for (;;) {
        const size_t joint = joint_length(cursor->at);
        const bool blank =
            *cursor->at && (uint8_t)*cursor->at <= ' ' && !line_break_length(cursor->at);
        if (!joint && !blank)
            return;
        cursor->at += joint ? joint : 1;
        cursor->line += joint > 0;
    }
}

tex_obj_cursor tex_obj_start(const char *text) {
    return (tex_obj_cursor){strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text, 1};
}

bool tex_obj_next_line(tex_obj_cursor *cursor) {
    if (*cursor->at != '\n')
        cursor->at += strcspn(cursor->at, "\r\n");
    cursor->at += line_break_length(cursor->at);
    cursor->line++;
    return *cursor->at != '\0';
}

tex_obj_word tex_obj_next_word(tex_obj_cursor *cursor) {
    skip_blanks(cursor);
    const char *start = cursor->at;
    const char *end = start;
    while (!ends_word(end))
        end++;
    cursor->at = end;
    return (tex_obj_word){start, (size_t)(end - start)};
}

tex_obj_word tex_obj_rest(tex_obj_cursor *cursor) {
    skip_blanks(cursor);
    tex_obj_word rest = {cursor->at, strcspn(cursor->at, "\r\n")};
    cursor->at += rest.length;
    while (rest.length > 0 && (uint8_t)rest.text[rest.length - 1] <= ' ')
        rest.length--;
    if (rest.length >= 2 && rest.text[0] == '"' && rest.text[rest.length - 1] == '"')
        return (tex_obj_word){rest.text + 1, rest.length - 2};
    return rest;
}

/* Nearly every number is a short plain decimal, which one division rounds as strtod would. */
static bool read_short_decimal(const char **text, double *number) {
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool negative = **text == '-';
    const char *point = NULL;
    const char *at = *text + negative;
    uint64_t digits = 0;
    size_t count = 0;
    for (; count <= EXACT_DIGITS; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = digits * 10 + (uint64_t)(*at - '0');
            count++;
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    if (count == 0 || count > EXACT_DIGITS || !ends_word(at) || *at == '#')
        return false;
    const double size = (double)digits / powers[point ? at - point - 1 : 0];
    *number = negative ? -size : size;
    *text = at;
    return true;
}

static bool is_not_a_number(tex_obj_word word) {
    const char *text = word.text + (word.text[0] == '-' || word.text[0] == '+');
    return tex_obj_word_is((tex_obj_word){text, word.length - (size_t)(text - word.text)}, "inf") ||
           tex_strncasecmp(text, "nan", 3) == 0 || strncmp(text, "1.#", 3) == 0;
}

bool tex_obj_number(tex_obj_cursor *cursor, double *number) {
    skip_blanks(cursor);
    if (read_short_decimal(&cursor->at, number))
        return true;
    tex_obj_cursor after = *cursor;
    const tex_obj_word word = tex_obj_next_word(&after);
    const char *end = word.text;
    double value = 0;
    if (word.length > 0 && is_not_a_number(word)) {
        cursor->at += strcspn(cursor->at, " \t\r\n");
        *number = (double)NAN;
        return true;
    }
    if (word.length == 0 || !tex_scan_number(&end, &value) || end != after.at)
        return false;
    *cursor = after;
    *number = value;
    return true;
}
