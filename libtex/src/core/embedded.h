/* The files under libtex/src that are not code, which cmake/EmbedFiles.cmake turns into C. */
#ifndef TEX_CORE_EMBEDDED_H
#define TEX_CORE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

typedef struct tex_embedded {
    const char *path;  /* from libtex/src */
    const char *bytes; /* aligned to 32, and followed by a NUL */
    size_t size;
} tex_embedded;

/* Ends with an entry that has no path. */
extern const tex_embedded tex_embedded_files[];

/* NULL if there is none. */
static inline const tex_embedded *tex_embedded_find(const char *path) {
    for (const tex_embedded *file = tex_embedded_files; file->path; file++) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    return NULL;
}

#endif
