#include "check/patterns.h"

#include <string.h>

static size_t name_length(const char *text) {
    size_t length = 0;
    while (text[length] && !tex_is_separator(text[length]))
        length++;
    return length;
}

static bool is_name(const char *text, size_t length, const char *name) {
    return length == strlen(name) && memcmp(text, name, length) == 0;
}

/* Absolute, without "." and "..", and with each name after a '/'. Links stay as they are, so that
 * a folder that is linked into a project counts as part of it. */
static tex_status spell_out(char full[TEX_TEXT_SIZE], const char *path, tex_error *error) {
    char here[TEX_PATH_SIZE] = "";
    char joined[TEX_TEXT_SIZE];
    if (!tex_path_is_absolute(path) && tex_real_path(here, ".") != 0)
        here[0] = '\0';
    TEX_TRY(tex_path_format(joined, error, "/%s/%s", here, path));
    size_t used = 0;
    for (const char *name = joined; *name; name += *name != '\0') {
        const size_t length = name_length(name);
        if (is_name(name, length, "..")) {
            while (used > 0 && full[--used] != '/')
                continue;
        } else if (length > 0 && !is_name(name, length, ".")) {
            full[used++] = '/';
            memcpy(full + used, name, length);
            used += length;
        }
        name += length;
    }
    full[used] = '\0';
    return TEX_OK;
}

static tex_status way_between(char relative[TEX_TEXT_SIZE], const char *owner, const char *path,
                              tex_error *error) {
    char from[TEX_TEXT_SIZE];
    char to[TEX_TEXT_SIZE];
    TEX_TRY(spell_out(from, owner, error));
    TEX_TRY(spell_out(to, path, error));
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    TEX_TRY(tex_path_format(relative, error, "%s", to + shared));
    for (const char *rest = from + shared; (rest = strchr(rest, '/')); rest++) {
        memcpy(to, relative, strlen(relative) + 1);
        TEX_TRY(tex_path_format(relative, error, "../%s", to));
    }
    return TEX_OK;
}

tex_status tex_path_seen_from(char relative[TEX_TEXT_SIZE], const char *owner, const char *path,
                              tex_error *error) {
    TEX_TRY(way_between(relative, owner, path, error));
    if (strncmp(relative, "../", 3) != 0)
        return TEX_OK;
    /* One of the two may have been reached through a link. */
    char real_owner[TEX_TEXT_SIZE];
    char real_path[TEX_TEXT_SIZE];
    tex_path_absolute(real_owner, owner);
    tex_path_absolute(real_path, path);
    return way_between(relative, real_owner, real_path, error);
}

/* In a pattern, '\' separates on every system, and "./" or a leading '/' says nothing. */
static const char *skip_empty_names(const char *pattern) {
    for (;; pattern++) {
        const size_t length = strcspn(pattern, "/\\");
        if (!*pattern || (length > 0 && !is_name(pattern, length, ".")))
            return pattern;
    }
}

static bool name_fits(const char *pattern, size_t pattern_length, const char *name, size_t length) {
    if (is_name(name, length, ".."))
        return is_name(pattern, pattern_length, "..");
    char wildcard[TEX_TEXT_SIZE];
    char text[TEX_TEXT_SIZE];
    return pattern_length < sizeof wildcard &&
           tex_format_text(wildcard, sizeof wildcard, "%.*s", (int)pattern_length, pattern) &&
           tex_format_text(text, sizeof text, "%.*s", (int)length, name) &&
           tex_wildcard_matches(wildcard, text);
}

static const char *next_name(const char *path) {
    const size_t length = strcspn(path, "/");
    return path + length + (path[length] != '\0');
}

/* After a mismatch only the last "**" takes one name more, which keeps the work quadratic. */
bool tex_pattern_matches(const char *pattern, const char *relative) {
    const char *after_stars = NULL;
    const char *untaken = NULL;
    for (;;) {
        pattern = skip_empty_names(pattern);
        const size_t length = strcspn(pattern, "/\\");
        if (length == 0)
            return strncmp(relative, "../", 3) != 0;
        if (is_name(pattern, length, "**")) {
            after_stars = pattern += length;
            untaken = relative;
        } else if (*relative && name_fits(pattern, length, relative, strcspn(relative, "/"))) {
            pattern += length;
            relative = next_name(relative);
        } else if (untaken && *untaken && strncmp(untaken, "../", 3) != 0) {
            pattern = after_stars;
            relative = untaken = next_name(untaken);
        } else {
            return false;
        }
    }
}
