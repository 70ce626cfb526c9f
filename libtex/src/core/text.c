#include "core/text.h"

#include <tex/params.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t tex_vformat(char *text, size_t size, const char *format, va_list arguments) {
    tex_locale previous = tex_enter_c_locale();
    const int length = vsnprintf(text, size, format, arguments);
    tex_leave_c_locale(previous);
    return length > 0 ? (size_t)length : 0;
}

bool tex_format_text(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = tex_vformat(text, size, format, arguments);
    va_end(arguments);
    return length < size;
}

static tex_decimal shortest_decimal(double value, bool single) {
    tex_decimal decimal;
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        tex_format_text(decimal.text, sizeof decimal.text, "%.*g", digits, value);
        const char *cursor = decimal.text;
        double back = 0;
        if (tex_scan_number(&cursor, &back) && (single ? (double)(float)back : back) == value)
            break;
    }
    return decimal;
}

tex_decimal tex_decimal_of(double value) {
    return shortest_decimal(value, false);
}

tex_decimal tex_decimal_of_float(float value) {
    return shortest_decimal((double)value, true);
}

const char *tex_skip_space(const char *text) {
    return text + strspn(text, " \t\r\n\f\v");
}

bool tex_scan_number(const char **cursor, double *value) {
    const char *start = tex_skip_space(*cursor);
    char *end = NULL;
    tex_locale previous = tex_enter_c_locale();
    const double number = strtod(start, &end);
    tex_leave_c_locale(previous);
    /* strtod also takes hexadecimal, which would read the size "0x10" as 16. */
    for (const char *c = start; c < end; c++) {
        if (*c == 'x' || *c == 'X')
            return false;
    }
    if (end == start || !isfinite(number))
        return false;
    *cursor = end;
    *value = number + 0; /* which makes -0 plain 0 */
    return true;
}

static int fold_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool tex_scan_word(const char **cursor, const char *word) {
    const char *text = tex_skip_space(*cursor);
    for (; *word; word++, text++) {
        if (fold_case(*text) != fold_case(*word))
            return false;
    }
    *cursor = text;
    return true;
}

bool tex_same_word(const char *text, const char *word) {
    return tex_scan_word(&text, word) && *tex_skip_space(text) == '\0';
}

enum { LONGEST_WORD = 48 };

/* Edits from `a` to `b`, where swapping two neighbours is one (optimal string alignment). */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = tex_strnlen(a, LONGEST_WORD);
    const size_t columns = tex_strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                least = cost[i - 1][j - 1] + (fold_case(a[i - 1]) != fold_case(b[j - 1]));
                least = TEX_MIN(least, TEX_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = TEX_MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[rows][columns];
}

/* Whether `word` is what other programs call `ours`. */
static bool is_synonym(const char *word, const char *ours) {
    static const char *const synonyms[][2] = {
        {"colors", "stops"},   {"colours", "stops"},      {"offset", "position"},
        {"easing", "ease"},    {"interpolation", "ease"}, {"strength", "depth"},
        {"diffuse", "albedo"}, {"shininess", "gloss"},    {"opengl", "up"},
        {"directx", "down"},   {"dxt1", "bc1"},           {"dxt5", "bc3"},
        {"dxt5nm", "ag"}};
    for (size_t i = 0; i < TEX_COUNT_OF(synonyms); i++) {
        if (tex_same_word(word, synonyms[i][0]))
            return strcmp(ours, synonyms[i][1]) == 0;
    }
    return false;
}

const char *tex_nearer_word(const char *word, const char *nearest, const char *candidate) {
    if (nearest && is_synonym(word, nearest))
        return nearest;
    if (is_synonym(word, candidate))
        return candidate;
    const size_t length = strlen(word);
    const size_t distance = edit_distance(word, candidate);
    const bool shortened = length >= 3 && strstr(candidate, word);
    if (!shortened && distance > TEX_MIN(length / 3 + 1, length / 2))
        return nearest;
    return !nearest || distance < edit_distance(word, nearest) ? candidate : nearest;
}

uint32_t tex_next_character(const char **cursor) {
    const uint8_t *c = (const uint8_t *)(*cursor)++;
    if (c[0] < 0x80)
        return c[0];
    const size_t length = 2U + (c[0] >= 0xe0) + (c[0] >= 0xf0);
    uint32_t code = c[0] & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return TEX_BROKEN_CHARACTER;
        code = code << 6 | (c[i] & 0x3fU);
    }
    static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (c[0] < 0xc2 || c[0] > 0xf4 || code < lowest[length] || code > 0x10ffff || surrogate)
        return TEX_BROKEN_CHARACTER;
    *cursor += length - 1;
    return code;
}

bool tex_is_printable(uint32_t code) {
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code != TEX_BROKEN_CHARACTER && !control && !breaks_or_reorders;
}

void tex_make_printable(char *text) {
    while (*text) {
        const char *end = text;
        if (!tex_is_printable(tex_next_character(&end)))
            memset(text, '?', (size_t)(end - text));
        text += end - text;
    }
}

void *tex_buffer_extend(tex_buffer *buffer, size_t size) {
    buffer->failed |= size > SIZE_MAX / 4 - buffer->size;
    if (buffer->failed)
        return NULL;
    const size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        const size_t capacity = TEX_MAX(needed, 2 * buffer->capacity + 64);
        char *grown = realloc(buffer->data, capacity);
        if (!grown) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = grown;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

void tex_buffer_append(tex_buffer *buffer, const void *bytes, size_t size) {
    void *room = tex_buffer_extend(buffer, size);
    if (room && size > 0)
        memcpy(room, bytes, size);
}

void tex_buffer_add(tex_buffer *buffer, const char *text) {
    tex_buffer_append(buffer, text, strlen(text));
}

void tex_buffer_add_byte(tex_buffer *buffer, int byte) {
    tex_buffer_append(buffer, &(uint8_t){(uint8_t)byte}, 1);
}

void tex_buffer_print(tex_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = tex_vformat(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = tex_buffer_extend(buffer, length);
    if (room) {
        va_start(arguments, format);
        tex_vformat(room, length + 1, format, arguments);
        va_end(arguments);
    }
}

void tex_buffer_free(tex_buffer *buffer) {
    free(buffer->data);
    *buffer = (tex_buffer){0};
}
