/* Building and scanning text, the same under any locale that the host program has set. */
#ifndef TEX_CORE_TEXT_H
#define TEX_CORE_TEXT_H

#include "core/common.h"
#include "platform/libc.h"
#include "platform/system.h"

#include <stdarg.h>

/* Like snprintf. Returns false if the text was cut. */
bool tex_format_text(char *text, size_t size, const char *format, ...) TEX_PRINTF(3);
size_t tex_vformat(char *text, size_t size, const char *format, va_list arguments) TEX_VPRINTF(3);

/* The shortest decimal that reads back as the same number. */
typedef struct tex_decimal {
    char text[32];
} tex_decimal;

tex_decimal tex_decimal_of(double value);
tex_decimal tex_decimal_of_float(float value);

/* Each scanner skips white space first, and moves `*cursor` only if it matches. */
const char *tex_skip_space(const char *text);
/* A finite decimal number. */
bool tex_scan_number(const char **cursor, double *value);
/* `word`, in any letter case. */
bool tex_scan_word(const char **cursor, const char *word);

/* Equal but for ASCII letter case and white space around `text`. */
bool tex_same_word(const char *text, const char *word);

/* Of `nearest`, which may be NULL, and `candidate`, the one that `word` is more likely a slip for.
 * NULL while neither is close. Fold it over the known words for a "did you mean". */
const char *tex_nearer_word(const char *word, const char *nearest, const char *candidate);

/* Decodes the UTF-8 character at `*cursor`, and moves past it, or past one byte if it is broken. */
enum { TEX_BROKEN_CHARACTER = 0x110000 };
uint32_t tex_next_character(const char **cursor);
/* Whether tex_make_printable lets it stay. */
bool tex_is_printable(uint32_t code);

/* A growing run of bytes, always followed by a NUL. Start from {0}. Running out of memory is
 * remembered, so that only tex_buffer_status needs checking. */
typedef struct tex_buffer {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
} tex_buffer;

/* Adds `size` bytes for the caller to fill. Returns NULL on failure. */
void *tex_buffer_extend(tex_buffer *buffer, size_t size);
void tex_buffer_append(tex_buffer *buffer, const void *bytes, size_t size);
void tex_buffer_add(tex_buffer *buffer, const char *text);
void tex_buffer_add_byte(tex_buffer *buffer, int byte);
void tex_buffer_print(tex_buffer *buffer, const char *format, ...) TEX_PRINTF(2);
void tex_buffer_free(tex_buffer *buffer);

static inline tex_status tex_buffer_status(const tex_buffer *buffer, tex_error *error) {
    return buffer->failed ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

#endif
