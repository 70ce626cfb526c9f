/* Changing JSON as text, so that all else in it stays as its author wrote it. The text must be
 * valid JSON. A value is known by the offset of its first byte, which a change within it keeps. */
#ifndef TEX_PARAMS_SPLICE_H
#define TEX_PARAMS_SPLICE_H

#include "core/text.h"

/* What a search gives for nothing. Every call accepts it, and then finds or changes nothing. */
#define TEX_NO_VALUE SIZE_MAX

size_t tex_splice_root(const tex_buffer *text);
/* Ignores letter case. */
size_t tex_splice_member(const tex_buffer *text, size_t object, const char *key);
size_t tex_splice_item(const tex_buffer *text, size_t array, size_t index);
/* The item after the one at `item`. */
size_t tex_splice_next(const tex_buffer *text, size_t item);
/* '{', '[', '"' or the like, and NUL for nothing. */
char tex_splice_first_byte(const tex_buffer *text, size_t value);
/* Appends the value, without the indentation of the line that it starts on. */
void tex_splice_copy(tex_buffer *copy, const tex_buffer *text, size_t value);

/* These indent `json` to suit its place, and space it as its neighbours are. */
void tex_splice_replace(tex_buffer *text, size_t value, const char *json);
/* A new key goes before the key `before` if the object has that, and otherwise last. */
void tex_splice_set(tex_buffer *text, size_t object, const char *key, const char *json,
                    const char *before);
void tex_splice_insert(tex_buffer *text, size_t array, size_t index, const char *json);

void tex_splice_unset(tex_buffer *text, size_t object, const char *key);
void tex_splice_remove(tex_buffer *text, size_t array, size_t index);

#endif
