/* Editing a settings file line by line, so that whatever we do not touch stays byte for byte. */
#ifndef TEX_ENGINE_LINES_H
#define TEX_ENGINE_LINES_H

#include "core/text.h"

/* A run of whole lines, as offsets into a text. */
typedef struct tex_lines {
    size_t start;
    size_t end;
} tex_lines;

bool tex_starts_with(const char *text, const char *start);
/* Whether the word is one of `words`, each of which stands between two spaces. */
bool tex_is_among(const char *word, size_t length, const char *words);

/* Where the line after the one at `offset` starts. */
size_t tex_next_line(const tex_buffer *text, size_t offset);

/* Where the first line's value starts, of those that begin with `indent` columns of spaces or list
 * dashes, `key` and `separator`. 0 if there is none. */
size_t tex_find_value(const tex_buffer *text, tex_lines lines, size_t indent, const char *key,
                      char separator);

/* The value at such an offset, or "" for none or a blank one: it never starts on a later line. */
const char *tex_value_at(const tex_buffer *text, size_t offset);

/* Appends the lines, each ended by a bare newline. */
void tex_copy_lines(tex_buffer *copy, const tex_buffer *text, tex_lines lines);

/* Whether the text stops within a line that has no `separator`, or no value after it. */
bool tex_stops_short(const tex_buffer *text, char separator);

void tex_splice_text(tex_buffer *text, size_t offset, size_t removed, const char *inserted);
/* Replaces the rest of the line at `offset`. */
void tex_replace_value(tex_buffer *text, size_t offset, const char *value);

/* Inserts a line at `offset`, ended as the text's first line is. */
void tex_insert_line(tex_buffer *text, size_t offset, const char *format, ...) TEX_PRINTF(3);

/* Appends "line 7: key: 1 -> 0" or "line 8: added key: 0", and a newline, for each line of `after`
 * that is not in `before`. The two must differ only by this file's edits. */
void tex_describe_edits(tex_buffer *report, const tex_buffer *before, const tex_buffer *after);

/* Reads a settings file into `text`, which is left empty but not NULL if there is none. */
tex_status tex_read_settings_file(tex_buffer *text, const char *path, tex_error *error);

#endif
