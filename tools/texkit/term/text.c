#include "term/text.h"

#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

typedef struct glyph {
    size_t bytes;
    uint32_t columns;
    bool printable;
} glyph;

/* Terminals speak UTF-8 whatever LANG says, so widths come from a locale that does too. */
static glyph glyph_at(const char *text) {
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t previous = uselocale(utf8);
    wchar_t character = 0;
    const size_t bytes = mbrtowc(&character, text, strnlen(text, 4), &(mbstate_t){0});
    const bool valid = bytes >= 1 && bytes <= 4;
    const int columns = valid ? wcwidth(character) : -1;
    uselocale(previous);
    return (glyph){valid ? bytes : 1, columns < 0 ? 1 : (uint32_t)columns, columns >= 0};
}

/* Returns the end of what fits in `*columns` cells, and sets that to the cells used. */
static const char *fit(const char *text, const char *end, uint32_t *columns) {
    uint32_t used = 0;
    while (text < end) {
        const glyph next = glyph_at(text);
        if (next.columns > *columns - used)
            break;
        used += next.columns;
        text += next.bytes;
    }
    *columns = used;
    return text;
}

static void print(FILE *out, const char *text, const char *end) {
    while (text < end) {
        const glyph next = glyph_at(text);
        if (next.printable)
            fwrite(text, 1, next.bytes, out);
        else
            fputc('?', out);
        text += next.bytes;
    }
}

uint32_t term_text_columns(const char *text) {
    uint32_t columns = text ? UINT32_MAX : 0;
    if (text)
        fit(text, strchr(text, '\0'), &columns);
    return columns;
}

void term_print_centered(FILE *out, const char *text, uint32_t columns) {
    const char *shown = text ? text : "";
    const uint32_t dots = term_text_columns(shown) > columns && columns > 3 ? 3 : 0;
    uint32_t used = columns - dots;
    const char *end = fit(shown, strchr(shown, '\0'), &used);
    const int spare = (int)(columns - dots - used);
    fprintf(out, "%*s", spare / 2, "");
    print(out, shown, end);
    fprintf(out, "%.*s%*s", (int)dots, "...", spare - spare / 2, "");
}

const char *term_print_line(FILE *out, const char *text, uint32_t columns) {
    const char *line_end = text + strcspn(text, "\n");
    const char *end = fit(text, line_end, &columns);
    const char *space = end;
    while (end < line_end && space > text && *space != ' ')
        space--;
    end = space > text ? space : end;
    print(out, text, end);
    return end == line_end ? end + (*end == '\n') : end + strspn(end, " ");
}
