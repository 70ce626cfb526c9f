#include "watch.h"

#include "common.h"
#include "core/path.h"
#include "material/material.h"

#include <stdlib.h>
#include <string.h>

typedef struct watched_file {
    char *path;
    tex_file_status stamp;
    bool is_output;
} watched_file;

static tex_status add_file(watch_list *list, const char *path, bool is_output, tex_error *error) {
    bool known = !path[0];
    for (size_t i = 0; i < list->count && !known && !is_output; i++)
        known = strcmp(list->files[i].path, path) == 0;
    if (known)
        return TEX_OK;
    watched_file *files = realloc(list->files, (list->count + 1) * sizeof *files);
    if (files)
        list->files = files;
    char *copy = files ? tex_strdup(path) : NULL;
    if (!copy)
        return fail_memory(error);
    files[list->count++] = (watched_file){copy, tex_path_status(path), is_output};
    /* It may have been deleted the moment that it appeared. */
    list->settling |= is_output && files[list->count - 1].stamp.kind == TEX_FILE_MISSING;
    return TEX_OK;
}

tex_status watch_add(watch_list *list, const char *path, tex_error *error) {
    return add_file(list, path, false, error);
}

tex_status watch_add_output(watch_list *list, const char *path, tex_error *error) {
    return add_file(list, path, true, error);
}

bool watch_reads(const watch_list *list, const char *path) {
    bool found = false;
    for (size_t i = 0; i < list->count && !found; i++)
        found = !list->files[i].is_output && tex_same_file(path, list->files[i].path);
    return found;
}

tex_status watch_visit(void *list, const char *path, tex_error *error) {
    return watch_add(list, path, error);
}

tex_status watch_add_material(watch_list *list, const char *path, tex_error *error) {
    const tex_status status = watch_add(list, path, error);
    return status == TEX_OK ? tex_material_inputs(path, watch_visit, list, error) : status;
}

bool watch_poll(watch_list *list) {
    bool changed = false;
    for (size_t i = 0; i < list->count; i++) {
        const tex_file_status stamp = tex_path_status(list->files[i].path);
        changed |= (!list->files[i].is_output || stamp.kind == TEX_FILE_MISSING) &&
                   !tex_file_is_unchanged(list->files[i].stamp, stamp);
        list->files[i].stamp = stamp;
    }
    const bool settled = list->settling && !changed;
    list->settling = changed;
    return settled;
}

watch_event watch_wait(watch_list *list, const term_screen *screen) {
    while (!watch_poll(list)) {
        tex_sleep(WATCH_INTERVAL_MS);
        if (screen && term_screen_is_resized(screen))
            return WATCH_RESIZED;
    }
    return WATCH_CHANGED;
}

void watch_clear(watch_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->files);
    *list = (watch_list){0};
}
