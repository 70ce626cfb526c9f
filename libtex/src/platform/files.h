/* Files and folders by UTF-8 path. A call that gives an int gives 0 or an errno value. */
#ifndef TEX_PLATFORM_FILES_H
#define TEX_PLATFORM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define TEX_PATH_SIZE 4096

/* '/' separates everywhere, so build paths with it. On Windows '\' does too. */
bool tex_is_separator(char c);
/* The length of the root that `path` starts with: "/", or on Windows also "C:\", "C:" or
 * "\\server\share\". 0 for a relative path. */
size_t tex_path_root_length(const char *path);

static inline bool tex_path_is_absolute(const char *path) {
    return tex_path_root_length(path) > 0;
}

/* Absolute, with links resolved and '/' between names. The file must exist. */
int tex_real_path(char real[TEX_PATH_SIZE], const char *path);

typedef enum tex_file_kind {
    TEX_FILE_MISSING,
    TEX_FILE_REGULAR,
    TEX_FILE_FOLDER,
    TEX_FILE_SPECIAL /* a pipe or a device, which may be readable only once */
} tex_file_kind;

/* Which file a path leads to, however it is spelt. */
typedef struct tex_file_id {
    uint64_t volume;
    uint64_t number;
} tex_file_id;

/* All zero for a missing file. */
typedef struct tex_file_status {
    tex_file_kind kind;
    tex_file_id id;
    uint64_t size;
    int64_t changed; /* in nanoseconds; moves even when a copy restores the modification time */
} tex_file_status;

/* Follows links. After TEX_FILE_MISSING, errno holds the cause. */
tex_file_status tex_path_status(const char *path);
/* The same, but a link is TEX_FILE_SPECIAL. */
tex_file_status tex_link_status(const char *path);
tex_file_status tex_open_file_status(FILE *file);

/* Orders two tex_file_id, or two structs that start with one, for qsort and bsearch. */
int tex_compare_file_ids(const void *a, const void *b);
/* False if the file was written, replaced, made or removed between the two. */
bool tex_file_is_unchanged(tex_file_status before, tex_file_status after);

/* Like fopen, for the modes "r", "w" and "a": always binary, and not inherited by children. */
FILE *tex_fopen(const char *path, const char *mode);
int tex_fseek(FILE *file, uint64_t offset);
uint64_t tex_ftell(FILE *file);

/* Makes the folder and any missing above it. One that exists is no error. */
int tex_make_folders(const char *path);
/* Removes a file, a link or an empty folder. */
int tex_remove(const char *path);
/* Replaces `to` in one step. */
int tex_rename(const char *from, const char *to);

typedef struct tex_folder_entry {
    const char *name;   /* lasts until the next read */
    tex_file_kind kind; /* of what a link leads to */
    bool link;
    bool hidden; /* its name starts with a dot, or Windows marks it so */
} tex_folder_entry;

/* A folder's entries, without "." and "..", in no order. tex_folder_files is the sorted walk. */
typedef struct tex_listing tex_listing;
/* Gives NULL and sets errno on failure. */
tex_listing *tex_listing_open(const char *folder);
bool tex_listing_next(tex_listing *listing, tex_folder_entry *entry);
void tex_listing_close(tex_listing *listing);

/* Keeps other processes and threads that lock the same folder waiting. It leaves no file, and ends
 * with its process. Start from {0}, which may also be unlocked. */
typedef struct tex_folder_lock {
    intptr_t handle;
    bool held;
} tex_folder_lock;

/* The folder must exist. Without `wait`, gives EAGAIN if another holds it. On a file system that
 * has no locks it succeeds. Unlock on the thread that locked. */
int tex_lock_folder(tex_folder_lock *lock, const char *folder, bool wait);
void tex_unlock_folder(tex_folder_lock *lock);

/* A new, empty folder among the system's temporary files. */
int tex_make_temporary_folder(char path[TEX_PATH_SIZE]);
/* Removes a folder and all in it, without following links. */
int tex_remove_tree(const char *path);

#endif
