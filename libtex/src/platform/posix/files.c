#include "platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum { NEW_FOLDER_MODE = 0777 };

static int outcome(int result) {
    return result < 0 ? errno : 0;
}

static int join(char path[TEX_PATH_SIZE], const char *start, const char *end) {
    return snprintf(path, TEX_PATH_SIZE, "%s%s", start, end) < TEX_PATH_SIZE ? 0 : ENAMETOOLONG;
}

bool tex_is_separator(char c) {
    return c == '/';
}

size_t tex_path_root_length(const char *path) {
    return path[0] == '/';
}

int tex_real_path(char real[TEX_PATH_SIZE], const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? join(real, resolved, "") : errno;
}

static tex_file_kind kind_of(mode_t mode) {
    return S_ISREG(mode) ? TEX_FILE_REGULAR : S_ISDIR(mode) ? TEX_FILE_FOLDER : TEX_FILE_SPECIAL;
}

static tex_file_status status_of(const struct stat *status) {
    return (tex_file_status){
        .kind = kind_of(status->st_mode),
        .id = {(uint64_t)status->st_dev, (uint64_t)status->st_ino},
        .size = (uint64_t)status->st_size,
        .changed = (int64_t)((uint64_t)status->st_ctim.tv_sec * 1000000000U +
                             (uint64_t)status->st_ctim.tv_nsec),
    };
}

tex_file_status tex_path_status(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status_of(&status) : (tex_file_status){0};
}

tex_file_status tex_link_status(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? status_of(&status) : (tex_file_status){0};
}

tex_file_status tex_open_file_status(FILE *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 ? status_of(&status) : (tex_file_status){0};
}

FILE *tex_fopen(const char *path, const char *mode) {
    return fopen(path, (const char[]){mode[0], 'b', 'e', '\0'});
}

int tex_fseek(FILE *file, uint64_t offset) {
    return offset > INT64_MAX ? EINVAL : outcome(fseeko(file, (off_t)offset, SEEK_SET));
}

uint64_t tex_ftell(FILE *file) {
    return (uint64_t)ftello(file);
}

int tex_make_folders(const char *path) {
    char partial[TEX_PATH_SIZE];
    int code = *path ? join(partial, path, "/") : 0;
    for (char *slash = partial; *path && code == 0 && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (access(partial, F_OK) != 0 && mkdir(partial, NEW_FOLDER_MODE) != 0 && errno != EEXIST)
            code = errno;
        *slash = '/';
    }
    return code == 0 && *path ? outcome(access(partial, F_OK)) : code;
}

int tex_remove(const char *path) {
    return outcome(remove(path));
}

int tex_rename(const char *from, const char *to) {
    return outcome(rename(from, to));
}

tex_listing *tex_listing_open(const char *folder) {
    return (tex_listing *)opendir(folder);
}

bool tex_listing_next(tex_listing *listing, tex_folder_entry *entry) {
    DIR *folder = (DIR *)listing;
    const struct dirent *found = NULL;
    do
        found = readdir(folder);
    while (found && (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0));
    if (!found)
        return false;
    *entry = (tex_folder_entry){.name = found->d_name, .hidden = found->d_name[0] == '.'};
    struct stat status;
    if (found->d_type == DT_REG || found->d_type == DT_DIR) {
        entry->kind = found->d_type == DT_REG ? TEX_FILE_REGULAR : TEX_FILE_FOLDER;
    } else if (fstatat(dirfd(folder), entry->name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        entry->link = S_ISLNK(status.st_mode);
        if (fstatat(dirfd(folder), entry->name, &status, 0) == 0)
            entry->kind = kind_of(status.st_mode);
    }
    return true;
}

void tex_listing_close(tex_listing *listing) {
    if (listing)
        closedir((DIR *)listing);
}

int tex_lock_folder(tex_folder_lock *lock, const char *folder, bool wait) {
    *lock = (tex_folder_lock){0};
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int code = 0;
    do
        code = outcome(flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB));
    while (code == EINTR);
    if (code == EWOULDBLOCK) {
        close(descriptor);
        return EAGAIN;
    }
    *lock = (tex_folder_lock){descriptor, true};
    return 0;
}

void tex_unlock_folder(tex_folder_lock *lock) {
    if (lock->held)
        close((int)lock->handle);
    *lock = (tex_folder_lock){0};
}

int tex_make_temporary_folder(char path[TEX_PATH_SIZE]) {
    const char *place = getenv("TMPDIR");
    const int code = join(path, place && *place ? place : "/tmp", "/texkit-XXXXXX");
    return code != 0 || mkdtemp(path) ? code : errno;
}
