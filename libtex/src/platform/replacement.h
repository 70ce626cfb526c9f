/* A file that appears whole or not at all. Calls give 0 or an errno value, which is EBUSY when
 * another program holds the old file. io/output.h adds the messages. */
#ifndef TEX_PLATFORM_REPLACEMENT_H
#define TEX_PLATFORM_REPLACEMENT_H

#include "platform/files.h"

typedef struct tex_replacement {
    intptr_t handle;            /* start with -1 */
    bool follows_links;         /* else a link, a pipe or a device at the path is itself replaced */
    bool syncs;                 /* the bytes reach the disk before they replace an old file */
    char target[TEX_PATH_SIZE]; /* the file to replace; empty for a pipe or a device */
    char temporary[TEX_PATH_SIZE]; /* empty while the new file has no name */
} tex_replacement;

/* Makes missing folders. "-" is standard output. Follow it with a close, even if it fails. */
int tex_replacement_open(tex_replacement *file, const char *path);
int tex_replacement_write(tex_replacement *file, const void *bytes, size_t size);
/* Puts the new file in place, or without `keep` discards it. */
int tex_replacement_close(tex_replacement *file, bool keep);

#endif
