#include "watch.h"

#include "common.h"

#include <tex/material.h>

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* All zero for a missing file. The change time also moves when a copy restores the others. */
typedef struct file_stamp {
    uint64_t inode;
    int64_t size;
    int64_t changed_seconds;
    int64_t changed_nanoseconds;
} file_stamp;

typedef struct watched_file {
    char *path;
    file_stamp stamp;
    bool is_output;
} watched_file;

static file_stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_stamp){0};
    return (file_stamp){status.st_ino, status.st_size, status.st_ctim.tv_sec,
                        status.st_ctim.tv_nsec};
}

static tex_status add_file(watch_list *list, const char *path, bool is_output, tex_error *error) {
    bool known = !path[0];
    for (size_t i = 0; i < list->count && !known; i++)
        known = strcmp(list->files[i].path, path) == 0;
    if (known)
        return TEX_OK;
    watched_file *files = realloc(list->files, (list->count + 1) * sizeof *files);
    if (files)
        list->files = files;
    char *copy = files ? strdup(path) : NULL;
    if (!copy)
        return fail_memory(error);
    files[list->count++] = (watched_file){copy, stamp_of(path), is_output};
    return TEX_OK;
}

tex_status watch_add(watch_list *list, const char *path, tex_error *error) {
    return add_file(list, path, false, error);
}

tex_status watch_add_output(watch_list *list, const char *path, tex_error *error) {
    return add_file(list, path, true, error);
}

bool watch_reads(const watch_list *list, const char *path) {
    const file_stamp stamp = stamp_of(path);
    for (size_t i = 0; i < list->count && stamp.inode; i++) {
        if (!list->files[i].is_output && stamp_of(list->files[i].path).inode == stamp.inode)
            return true;
    }
    return false;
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
        const file_stamp stamp = stamp_of(list->files[i].path);
        changed |= (!list->files[i].is_output || !stamp.inode) && memcmp(&stamp, &list->files[i].stamp, sizeof stamp) != 0;
        list->files[i].stamp = stamp;
    }
    const bool settled = list->settling && !changed;
    list->settling = changed;
    return settled;
}

watch_event watch_wait(watch_list *list, const term_screen *screen) {
    while (!watch_poll(list)) {
        poll(NULL, 0, WATCH_INTERVAL_MS);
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
