/* The new file is written beside the old one and renamed over it. Where the file system allows, it
 * has no name until it is whole, so that even a killed process leaves nothing behind. */
#include "platform/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAME_TRIES = 1000, NEW_FILE_MODE = 0666 };

static const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static int outcome(int result) {
    return result < 0 ? errno : 0;
}

/* `name` in the folder of `path`. */
static int beside(char result[TEX_PATH_SIZE], const char *path, const char *name) {
    const int folder_length = name[0] == '/' ? 0 : (int)(name_of(path) - path);
    const int length = snprintf(result, TEX_PATH_SIZE, "%.*s%s", folder_length, path, name);
    return length < TEX_PATH_SIZE ? 0 : ENAMETOOLONG;
}

/* The descriptor that a link such as /dev/fd/1 stands for, or -1. Replacing the file behind it
 * would cut off whoever opened it for us. */
static int descriptor_behind(const char *link) {
    const char *name = name_of(link);
    char *end = NULL;
    const long number = strtol(name, &end, 10);
    struct stat linked;
    struct stat opened;
    if (end == name || *end || number < 0 || number > INT_MAX || stat(link, &linked) != 0 ||
        fstat((int)number, &opened) != 0)
        return -1;
    return linked.st_dev == opened.st_dev && linked.st_ino == opened.st_ino ? (int)number : -1;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(char path[TEX_PATH_SIZE], int *inherited) {
    for (int links = 0; links < MOST_LINKS; links++) {
        char content[TEX_PATH_SIZE];
        const ssize_t length = readlink(path, content, sizeof content - 1);
        if (length < 0)
            return 0;
        *inherited = descriptor_behind(path);
        if (*inherited >= 0)
            return 0;
        content[length] = '\0';
        char next[TEX_PATH_SIZE];
        if (beside(next, path, content) != 0)
            return ENAMETOOLONG;
        memcpy(path, next, TEX_PATH_SIZE);
    }
    return ELOOP;
}

typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int descriptor) {
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* Gives the open, nameless file a temporary name, or else creates one. */
static int take_temporary_name(tex_replacement *file) {
    int code = EEXIST;
    for (int i = 0; i < MOST_NAME_TRIES && code == EEXIST; i++) {
        char name[64];
        snprintf(name, sizeof name, ".texkit-%ld-%d.tmp", (long)getpid(), i);
        code = beside(file->temporary, file->target, name);
        if (code == 0 && file->handle >= 0) {
            code = outcome(linkat(AT_FDCWD, path_of((int)file->handle).text, AT_FDCWD,
                                  file->temporary, AT_SYMLINK_FOLLOW));
        } else if (code == 0) {
            file->handle =
                open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
            code = outcome((int)file->handle);
        }
    }
    if (code != 0)
        file->temporary[0] = '\0';
    return code;
}

static int create_file(tex_replacement *file) {
#ifdef O_TMPFILE
    char folder[TEX_PATH_SIZE];
    if (beside(folder, file->target, ".") == 0)
        file->handle = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, NEW_FILE_MODE);
    if (file->handle >= 0) {
        if (access(path_of((int)file->handle).text, F_OK) == 0)
            return 0;
        close((int)file->handle);
        file->handle = -1;
    }
#endif
    return take_temporary_name(file);
}

static int create_replacement(tex_replacement *file, const struct stat *old) {
    /* A rename would ignore that the old file is read-only, as version control may have made it. */
    int code = outcome(faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS));
    if (code == 0)
        code = create_file(file);
    if (code != 0)
        return code;
    /* Only root may give a file away, and some file systems have no owners or modes to keep. */
    if (fchown((int)file->handle, old->st_uid, old->st_gid) != 0)
        (void)!fchown((int)file->handle, (uid_t)-1, old->st_gid);
    (void)fchmod((int)file->handle, old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return 0;
}

static int write_through(tex_replacement *file, int descriptor) {
    file->target[0] = '\0';
    file->handle = descriptor;
    return outcome(descriptor);
}

int tex_replacement_open(tex_replacement *file, const char *path) {
    if (beside(file->target, "", path) != 0)
        return ENAMETOOLONG;
    int inherited = strcmp(path, "-") == 0 ? STDOUT_FILENO : -1;
    int code = inherited < 0 && file->follows_links ? follow_links(file->target, &inherited) : 0;
    if (code != 0)
        return code;
    if (inherited >= 0)
        return write_through(file, fcntl(inherited, F_DUPFD_CLOEXEC, 0));
    struct stat old;
    const bool exists = (file->follows_links ? stat(path, &old) : lstat(path, &old)) == 0;
    if (exists && S_ISREG(old.st_mode))
        return create_replacement(file, &old);
    if (exists && file->follows_links)
        return write_through(file, open(path, O_WRONLY | O_CLOEXEC));
    if (!exists && errno != ENOENT)
        return errno;
    file->syncs = false;
    if (!*name_of(file->target))
        return *path ? EISDIR : ENOENT;
    char folder[TEX_PATH_SIZE];
    beside(folder, file->target, "");
    code = tex_make_folders(folder);
    return code != 0 ? code : create_file(file);
}

int tex_replacement_write(tex_replacement *file, const void *bytes, size_t size) {
    const int descriptor = (int)file->handle;
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* a pipe that our parent made non-blocking */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int tex_replacement_close(tex_replacement *file, bool keep) {
    const bool replacing = keep && file->target[0];
    /* EINVAL is from a file system that cannot sync. */
    int code =
        replacing && file->syncs && fsync((int)file->handle) != 0 && errno != EINVAL ? errno : 0;
    if (code == 0 && replacing && !file->temporary[0])
        code = take_temporary_name(file);
    /* Network file systems report a full disk only now. */
    if (file->handle >= 0 && close((int)file->handle) != 0 && code == 0)
        code = errno;
    if (replacing && code == 0)
        code = tex_rename(file->temporary, file->target);
    if (file->temporary[0] && (!keep || code != 0))
        unlink(file->temporary);
    return code;
}
