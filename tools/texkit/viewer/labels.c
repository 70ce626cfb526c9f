#include "viewer/labels.h"

#include "core/path.h"

#include <stdio.h>
#include <string.h>

/* The length of the shortest run of whole names, from the end, that tells `path` from `other`. */
static size_t telling_length(const char *path, const char *other) {
    const char *start = path + strlen(path);
    const char *other_start = other + strlen(other);
    const bool same = strcmp(path, other) == 0;
    while (!same && start > path && other_start > other && start[-1] == other_start[-1]) {
        start--;
        other_start--;
    }
    start -= start > path;
    while (start > path && !tex_is_separator(start[-1]))
        start--;
    return strlen(start);
}

/* A file goes without the folders that would only crowd out its name. */
static const char *short_path(const lineup *shown, const char *first, const char *path) {
    size_t length = telling_length(path, first);
    for (size_t i = 1; i < shown->count; i++)
        length = TEX_MAX(length, telling_length(path, shown->changes[i].value));
    return path + strlen(path) - length;
}

/* `value` is NULL for the first picture's. */
static void write_label(const lineup *shown, const lineup_change *change, const char *value,
                        char label[LINEUP_LABEL_SIZE]) {
    const tex_param *param = change->param;
    char first[TEX_TEXT_SIZE];
    if (param)
        tex_preview_format(param, &shown->params, first);
    else
        snprintf(first, sizeof first, "%s", shown->former_value);
    value = value ? value : first;
    if (param &&
        (param->type == TEX_PARAM_PATH || (param->type == TEX_PARAM_SOURCE && !strchr(value, '('))))
        value = short_path(shown, first, value);
    if (*value)
        tex_format_text(label, LINEUP_LABEL_SIZE, "%s=%.*s", change->key, LINEUP_LABEL_SIZE - 32,
                        value);
    else
        snprintf(label, LINEUP_LABEL_SIZE, "as given");
}

void lineup_write_labels(lineup *shown) {
    bool shared = true;
    for (size_t i = 1; i < shown->count; i++) {
        write_label(shown, &shown->changes[i], shown->changes[i].value, shown->labels[i]);
        shared = shared && strcmp(shown->changes[i].key, shown->changes[1].key) == 0;
    }
    if (shared)
        write_label(shown, &shown->changes[1], NULL, shown->labels[0]);
    else
        snprintf(shown->labels[0], LINEUP_LABEL_SIZE, "as given");
}
