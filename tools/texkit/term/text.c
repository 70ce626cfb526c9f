#include "term/text.h"

#include "platform/console.h"

#include <string.h>

typedef struct glyph {
    size_t bytes;
    uint32_t columns;
    bool printable;
} glyph;

static glyph glyph_at(const char *text) {
    const char *end = text;
    const uint32_t code = tex_next_character(&end);
    const int columns = code == TEX_BROKEN_CHARACTER ? -1 : tex_character_columns(code);
    return (glyph){(size_t)(end - text), columns < 0 ? 1 : (uint32_t)columns, columns >= 0};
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

static void print(tex_buffer *out, const char *text, const char *end) {
    while (text < end) {
        const glyph next = glyph_at(text);
        if (next.printable)
            tex_buffer_append(out, text, next.bytes);
        else
            tex_buffer_add_byte(out, '?');
        text += next.bytes;
    }
}

uint32_t term_text_columns(const char *text) {
    uint32_t columns = text ? UINT32_MAX : 0;
    if (text)
        fit(text, strchr(text, '\0'), &columns);
    return columns;
}

void term_print_centered(tex_buffer *out, const char *text, uint32_t columns) {
    const char *shown = text ? text : "";
    const uint32_t dots = term_text_columns(shown) > columns && columns > 3 ? 3 : 0;
    uint32_t used = columns - dots;
    const char *end = fit(shown, strchr(shown, '\0'), &used);
    const int spare = (int)(columns - dots - used);
    tex_buffer_print(out, "%*s", spare / 2, "");
    print(out, shown, end);
    tex_buffer_print(out, "%.*s%*s", (int)dots, "...", spare - spare / 2, "");
}

const char *term_print_line(tex_buffer *out, const char *text, uint32_t columns) {
    const char *line_end = text + strcspn(text, "\n");
    const char *end = fit(text, line_end, &columns);
    const char *space = end;
    while (end < line_end && space > text && *space != ' ')
        space--;
    end = space > text ? space : end;
    print(out, text, end);
    return end == line_end ? end + (*end == '\n') : end + strspn(end, " ");
}
