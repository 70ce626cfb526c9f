#include "params/splice.h"

#include "params/json.h"

#include <string.h>

/* One member or item, as offsets. */
typedef struct entry {
    size_t lead;  /* just past the bracket or comma before it */
    size_t start; /* of its key, or else of its value */
    size_t value; /* TEX_NO_VALUE past the last */
    size_t end;
} entry;

static size_t skip_space(const char *text, size_t at) {
    while (text[at] && (uint8_t)text[at] <= ' ')
        at++;
    return at;
}

static size_t string_end(const char *text, size_t at) {
    for (at++; text[at] && text[at] != '"'; at++)
        at += text[at] == '\\' && text[at + 1];
    return at + (text[at] == '"');
}

static size_t value_end(const char *text, size_t at) {
    if (text[at] == '"')
        return string_end(text, at);
    if (text[at] != '{' && text[at] != '[') {
        while ((uint8_t)text[at] > ' ' && !strchr(",]}", text[at]))
            at++;
        return at;
    }
    size_t depth = 0;
    do {
        depth += text[at] == '{' || text[at] == '[';
        depth -= text[at] == '}' || text[at] == ']';
        at = text[at] == '"' ? string_end(text, at) : at + 1;
    } while (depth > 0 && text[at]);
    return at;
}

static entry entry_at(const char *text, size_t lead) {
    const size_t start = skip_space(text, lead);
    if (!text[start] || text[start] == '}' || text[start] == ']')
        return (entry){lead, start, TEX_NO_VALUE, start};
    const size_t end = value_end(text, start);
    const size_t colon = skip_space(text, end);
    if (text[colon] != ':')
        return (entry){lead, start, start, end};
    const size_t value = skip_space(text, colon + 1);
    return (entry){lead, start, value, value_end(text, value)};
}

static entry entry_after(const char *text, size_t end) {
    const size_t mark = skip_space(text, end);
    return entry_at(text, text[mark] == ',' ? mark + 1 : end);
}

static bool has_key(const char *text, entry member, const char *key) {
    const size_t length = strlen(key);
    return tex_strncasecmp(text + member.start + 1, key, length) == 0 &&
           text[member.start + 1 + length] == '"';
}

/* Stops at `key`, if not NULL, or at `index`, or past the last. */
static entry find(const char *text, size_t container, const char *key, size_t index,
                  entry *previous) {
    entry found = entry_at(text, container + 1);
    *previous = (entry){.value = TEX_NO_VALUE};
    for (; found.value != TEX_NO_VALUE && index-- > 0 && !(key && has_key(text, found, key));
         found = entry_after(text, found.end))
        *previous = found;
    return found;
}

char tex_splice_first_byte(const tex_buffer *text, size_t value) {
    return value < text->size && !text->failed ? text->data[value] : '\0';
}

size_t tex_splice_root(const tex_buffer *text) {
    if (!text->data || text->failed)
        return TEX_NO_VALUE;
    return skip_space(text->data, strncmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

size_t tex_splice_member(const tex_buffer *text, size_t object, const char *key) {
    entry previous;
    return tex_splice_first_byte(text, object) == '{'
               ? find(text->data, object, key, SIZE_MAX, &previous).value
               : TEX_NO_VALUE;
}

size_t tex_splice_item(const tex_buffer *text, size_t array, size_t index) {
    entry previous;
    return tex_splice_first_byte(text, array) == '['
               ? find(text->data, array, NULL, index, &previous).value
               : TEX_NO_VALUE;
}

size_t tex_splice_next(const tex_buffer *text, size_t item) {
    return tex_splice_first_byte(text, item)
               ? entry_after(text->data, value_end(text->data, item)).value
               : TEX_NO_VALUE;
}

static const char *line_start(const char *text, size_t at) {
    while (at > 0 && text[at - 1] != '\n')
        at--;
    return text + at;
}

void tex_splice_copy(tex_buffer *copy, const tex_buffer *text, size_t value) {
    copy->failed |= text->failed;
    if (!tex_splice_first_byte(text, value))
        return;
    const size_t indent = strspn(line_start(text->data, value), " \t");
    const char *end = text->data + value_end(text->data, value);
    for (const char *at = text->data + value; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *next = newline ? newline + 1 : end;
        tex_buffer_append(copy, at, (size_t)(next - at));
        at = newline ? next + TEX_MIN(indent, strspn(next, " \t")) : end;
    }
}

/* Replaces the bytes from `start` to `end`, and frees `piece`. */
static void put(tex_buffer *text, size_t start, size_t end, tex_buffer *piece) {
    tex_buffer changed = {.failed = piece->failed};
    tex_buffer_append(&changed, text->data, start);
    if (piece->size)
        tex_buffer_append(&changed, piece->data, piece->size);
    tex_buffer_append(&changed, text->data + end, text->size - end);
    tex_buffer_free(piece);
    tex_buffer_free(text);
    *text = changed;
}

/* Later lines of `json` get the line ends of `text`, and the indentation of its line at `at`. */
static void append_indented(tex_buffer *piece, const char *json, const char *text, size_t at) {
    const char *line = line_start(text, at);
    for (const char *newline = NULL; (newline = strchr(json, '\n')); json = newline + 1)
        tex_buffer_print(piece, "%.*s%s%.*s", (int)(newline - json), json,
                         strstr(text, "\r\n") ? "\r\n" : "\n", (int)strspn(line, " \t"), line);
    tex_buffer_print(piece, "%s", json);
}

void tex_splice_replace(tex_buffer *text, size_t value, const char *json) {
    if (!tex_splice_first_byte(text, value))
        return;
    tex_buffer piece = {0};
    append_indented(&piece, json, text->data, value);
    put(text, value, value_end(text->data, value), &piece);
}

static void append_separator(tex_buffer *piece, const char *text, entry neighbour) {
    const int length = (int)(neighbour.start - neighbour.lead);
    const bool is_first = text[neighbour.lead - 1] != ',';
    tex_buffer_print(piece, ",%.*s%s", length, text + neighbour.lead,
                     length == 0 && is_first ? " " : "");
}

/* Adds an entry between `previous` and `next`, either of which may be missing. */
static void add_between(tex_buffer *text, entry previous, entry next, const char *key,
                        const char *json) {
    const bool precedes = next.value != TEX_NO_VALUE;
    const bool follows = !precedes && previous.value != TEX_NO_VALUE;
    const char *padding = precedes || follows ? "" : " ";
    tex_buffer piece = {0};
    if (follows)
        append_separator(&piece, text->data, previous);
    tex_buffer_print(&piece, "%s", padding);
    if (key) {
        tex_json_quote(&piece, key);
        tex_buffer_print(&piece, ": ");
    }
    append_indented(&piece, json, text->data, follows ? previous.start : next.start);
    tex_buffer_print(&piece, "%s", padding);
    if (precedes)
        append_separator(&piece, text->data, next);
    const size_t at = follows ? previous.end : next.start;
    put(text, at, at, &piece);
}

void tex_splice_set(tex_buffer *text, size_t object, const char *key, const char *json,
                    const char *before) {
    const size_t old = tex_splice_member(text, object, key);
    if (old != TEX_NO_VALUE) {
        tex_splice_replace(text, old, json);
    } else if (tex_splice_first_byte(text, object) == '{') {
        entry previous;
        const entry next = find(text->data, object, before, SIZE_MAX, &previous);
        add_between(text, previous, next, key, json);
    }
}

void tex_splice_insert(tex_buffer *text, size_t array, size_t index, const char *json) {
    if (tex_splice_first_byte(text, array) != '[')
        return;
    entry previous;
    const entry next = find(text->data, array, NULL, index, &previous);
    add_between(text, previous, next, NULL, json);
}

static void remove_entry(tex_buffer *text, size_t container, const char *key, size_t index) {
    entry previous;
    const entry gone = find(text->data, container, key, index, &previous);
    if (gone.value == TEX_NO_VALUE)
        return;
    const entry next = entry_after(text->data, gone.end);
    if (previous.value != TEX_NO_VALUE)
        put(text, previous.end, gone.end, &(tex_buffer){0});
    else
        put(text, next.value != TEX_NO_VALUE ? gone.start : gone.lead, next.start,
            &(tex_buffer){0});
}

void tex_splice_unset(tex_buffer *text, size_t object, const char *key) {
    if (tex_splice_first_byte(text, object) == '{')
        remove_entry(text, object, key, SIZE_MAX);
}

void tex_splice_remove(tex_buffer *text, size_t array, size_t index) {
    if (tex_splice_first_byte(text, array) == '[')
        remove_entry(text, array, NULL, index);
}
