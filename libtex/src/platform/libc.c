#include "platform/libc.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

char *tex_strdup(const char *text) {
    return tex_strndup(text, strlen(text));
}

char *tex_strndup(const char *text, size_t most) {
    const size_t length = tex_strnlen(text, most);
    char *copy = malloc(length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

size_t tex_strnlen(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length])
        length++;
    return length;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

int tex_strcasecmp(const char *a, const char *b) {
    return tex_strncasecmp(a, b, SIZE_MAX);
}

int tex_strncasecmp(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++) {
        if (!a[i] || lower(a[i]) != lower(b[i]))
            return lower(a[i]) - lower(b[i]);
    }
    return 0;
}

const char *tex_strcasestr(const char *text, const char *sought) {
    const size_t length = strlen(sought);
    for (; tex_strncasecmp(text, sought, length) != 0; text++) {
        if (!*text)
            return NULL;
    }
    return text;
}

const void *tex_memmem(const void *bytes, size_t size, const void *sought, size_t sought_size) {
    if (sought_size == 0)
        return bytes;
    const unsigned char *all = bytes;
    for (size_t i = 0; size - i >= sought_size; i++) {
        const unsigned char *found =
            memchr(all + i, *(const unsigned char *)sought, size - i - sought_size + 1);
        if (!found || memcmp(found, sought, sought_size) == 0)
            return found;
        i = (size_t)(found - all);
    }
    return NULL;
}

static const char *after_character(const char *text) {
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

bool tex_wildcard_matches(const char *pattern, const char *text) {
    /* Only the last star needs to take more, since it can take whatever an earlier one could. */
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == '?' || lower(*pattern) == lower(*text)) {
            text = *pattern++ == '?' ? after_character(text) : text + 1;
        } else if (after_star) {
            pattern = after_star;
            text = star_end = after_character(star_end);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

void tex_append_keeping_end(char *text, size_t capacity, const char *bytes, size_t size) {
    const size_t added = size < capacity ? size : capacity - 1;
    const size_t length = strlen(text);
    const size_t kept = length + added < capacity ? length : capacity - 1 - added;
    memmove(text, text + length - kept, kept);
    memcpy(text + kept, bytes + size - added, added);
    text[kept + added] = '\0';
}
