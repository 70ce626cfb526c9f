/* Stand-ins for string functions that C11 lacks. Letter case is ASCII's, in any locale. */
#ifndef TEX_PLATFORM_LIBC_H
#define TEX_PLATFORM_LIBC_H

#include <stdbool.h>
#include <stddef.h>

char *tex_strdup(const char *text);
char *tex_strndup(const char *text, size_t most);
size_t tex_strnlen(const char *text, size_t most);

int tex_strcasecmp(const char *a, const char *b);
int tex_strncasecmp(const char *a, const char *b, size_t most);
const char *tex_strcasestr(const char *text, const char *sought);

const void *tex_memmem(const void *bytes, size_t size, const void *sought, size_t sought_size);

/* Whether `text` fits `pattern`, in which '*' is any run and '?' one UTF-8 character. Ignores
 * letter case. */
bool tex_wildcard_matches(const char *pattern, const char *text);

/* Adds `bytes` to the string in `text`, dropping its start to stay within `capacity`. */
void tex_append_keeping_end(char *text, size_t capacity, const char *bytes, size_t size);

#endif
