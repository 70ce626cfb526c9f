#include "engine/lines.h"

#include "core/path.h"

#include <string.h>

bool tex_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool tex_is_among(const char *word, size_t length, const char *words) {
    for (; *words; words++) {
        if (*words == ' ' && strncmp(words + 1, word, length) == 0 && words[length + 1] == ' ')
            return true;
    }
    return false;
}

size_t tex_next_line(const tex_buffer *text, size_t offset) {
    const char *end = strchr(text->data + offset, '\n');
    return end ? (size_t)(end - text->data) + 1 : text->size;
}

size_t tex_find_value(const tex_buffer *text, tex_lines lines, size_t indent, const char *key,
                      char separator) {
    const size_t key_length = strlen(key);
    for (size_t at = lines.start; at < lines.end; at = tex_next_line(text, at)) {
        const char *line = text->data + at;
        if (strspn(line, " -") != indent || strncmp(line + indent, key, key_length) != 0)
            continue;
        const char *mark = line + indent + key_length;
        mark += strspn(mark, " ");
        if (*mark == separator)
            return (size_t)(mark + 1 - text->data);
    }
    return 0;
}

const char *tex_value_at(const tex_buffer *text, size_t offset) {
    const char *value = text->data + offset + strspn(text->data + offset, " \t");
    return offset && value == tex_skip_space(value) ? value : "";
}

void tex_copy_lines(tex_buffer *copy, const tex_buffer *text, tex_lines lines) {
    for (size_t at = lines.start; at < lines.end; at = tex_next_line(text, at))
        tex_buffer_print(copy, "%.*s\n", (int)strcspn(text->data + at, "\r\n"), text->data + at);
}

bool tex_stops_short(const tex_buffer *text, char separator) {
    const char *last = strrchr(text->data, '\n');
    last = last ? last + 1 : text->data;
    const char *value = strchr(last, separator);
    value = value ? tex_skip_space(value + 1) : "";
    return *last && (!*value || tex_is_among(value, strlen(value), " t tr tru f fa fal fals "));
}

void tex_splice_text(tex_buffer *text, size_t offset, size_t removed, const char *inserted) {
    const size_t tail = text->size - offset - removed;
    const size_t length = strlen(inserted);
    if (!tex_buffer_extend(text, length))
        return;
    memmove(text->data + offset + length, text->data + offset + removed, tail + 1);
    memcpy(text->data + offset, inserted, length);
    text->size -= removed;
}

void tex_replace_value(tex_buffer *text, size_t offset, const char *value) {
    tex_splice_text(text, offset, strcspn(text->data + offset, "\r\n"), value);
}

void tex_insert_line(tex_buffer *text, size_t offset, const char *format, ...) {
    char line[2 * TEX_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tex_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *ending = text->data[strcspn(text->data, "\r\n")] == '\r' ? "\r\n" : "\n";
    const bool follows_unended_line = offset > 0 && text->data[offset - 1] != '\n';
    tex_splice_text(text, offset, 0, ending);
    tex_splice_text(text, offset, 0, line);
    if (follows_unended_line)
        tex_splice_text(text, offset, 0, ending);
}

static int line_length(const char *line) {
    return (int)strcspn(line, "\r\n");
}

void tex_describe_edits(tex_buffer *report, const tex_buffer *before, const tex_buffer *after) {
    size_t old_at = 0;
    size_t number = 1;
    for (size_t at = 0; at < after->size; at = tex_next_line(after, at), number++) {
        const char *old = before->data + old_at;
        const char *line = after->data + at;
        const size_t indent = strspn(line, " -");
        const size_t key = strcspn(line, ":=\r\n") + 1;
        const bool same = old_at < before->size && line_length(old) == line_length(line) &&
                          memcmp(old, line, (size_t)line_length(line)) == 0;
        if (!same && strncmp(old, line, key) != 0) {
            tex_buffer_print(report, "line %zu: added %.*s\n", number, line_length(line + indent),
                             line + indent);
            continue;
        }
        if (!same) {
            const char *value = line + key + strspn(line + key, " ");
            tex_buffer_print(report, "line %zu: %.*s -> %.*s\n", number, line_length(old + indent),
                             old + indent, line_length(value), value);
        }
        old_at = tex_next_line(before, old_at);
    }
}

tex_status tex_read_settings_file(tex_buffer *text, const char *path, tex_error *error) {
    tex_buffer_extend(text, 0);
    TEX_TRY(tex_buffer_status(text, error));
    if (!tex_file_exists(path))
        return TEX_OK;
    TEX_TRY(tex_read_file(text, path, TEX_MAX_TEXT_BYTES, error));
    const char *start = NULL;
    TEX_TRY(tex_at(path, tex_as_text(&start, text->data, text->size, error), error));
    if (strstr(text->data, "\n=======") && strstr(text->data, "<<<<<<< "))
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "%s: holds a merge conflict; resolve it first",
                        path);
    tex_splice_text(text, 0, (size_t)(start - text->data), "");
    return tex_buffer_status(text, error);
}
