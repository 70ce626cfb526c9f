#include "material/sources.h"

#include <tex/material.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct file_identity {
    uint64_t device;
    uint64_t inode;
} file_identity;

static bool identify(file_identity *file, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *file = (file_identity){status.st_dev, status.st_ino};
    return true;
}

static int compare_files(const void *a, const void *b) {
    return memcmp(a, b, sizeof(file_identity));
}

static size_t count_of(const tex_sources *sources) {
    return sources->files.size / sizeof(file_identity);
}

static tex_status add_file(void *files, const char *path, tex_error *error) {
    file_identity file;
    if (identify(&file, path))
        tex_buffer_append(files, &file, sizeof file);
    return tex_buffer_status(files, error);
}

tex_status tex_sources_gather(tex_sources *sources, const char *const *materials, size_t count,
                              tex_error *error) {
    for (size_t i = 0; i < count; i++) {
        struct stat status; /* since a pipe can be read only once */
        if (stat(materials[i], &status) == 0 && S_ISREG(status.st_mode))
            TEX_TRY(tex_material_inputs(materials[i], add_file, &sources->files, error));
    }
    if (count_of(sources) > 0)
        qsort(sources->files.data, count_of(sources), sizeof(file_identity), compare_files);
    return TEX_OK;
}

bool tex_sources_include(const tex_sources *sources, const char *path) {
    file_identity file;
    return count_of(sources) > 0 && identify(&file, path) &&
           bsearch(&file, sources->files.data, count_of(sources), sizeof file, compare_files);
}

void tex_sources_free(tex_sources *sources) {
    tex_buffer_free(&sources->files);
}
