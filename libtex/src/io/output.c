/* The new file is written beside the old one and renamed over it. Where the file system allows, it
 * has no name until it is whole, so that even a killed process leaves nothing behind. */
#include "io/output.h"

#include "core/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAME_TRIES = 1000, NEW_FILE_MODE = 0666, NEW_FOLDER_MODE = 0777 };

const char *tex_output_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

static const char *way_out(int code) {
    switch (code) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "; make room, or write somewhere else";
    case EACCES:
    case EPERM:
    case EROFS:
        return "; make it and its folder writable, or write somewhere else";
    case EPIPE:
        return "; the program that was reading it has stopped";
    case EISDIR:
        return "; name a file inside it";
    case ENOTDIR:
    case ENOENT:
    case ELOOP:
    case ENAMETOOLONG:
        return "; check the path";
    default:
        return "";
    }
}

static tex_status fail(const tex_output *output, int code, tex_error *error) {
    return TEX_FAIL(error, code == ENOMEM ? TEX_ERROR_MEMORY : TEX_ERROR_IO,
                    "%s: cannot write: %s%s", output->name, strerror(code), way_out(code));
}

/* The helpers below return 0 or an errno value. */
static int outcome(int result) {
    return result < 0 ? errno : 0;
}

/* `name` in the folder of `path`. */
static int beside(char result[PATH_MAX], const char *path, const char *name) {
    const int folder_length = name[0] == '/' ? 0 : (int)(tex_path_name(path) - path);
    return tex_format_text(result, PATH_MAX, "%.*s%s", folder_length, path, name) ? 0
                                                                                  : ENAMETOOLONG;
}

/* The descriptor that a link such as /dev/fd/1 stands for, or -1. Replacing the file behind it
 * would cut off whoever opened it for us. */
static int descriptor_behind(const char *link) {
    const char *name = tex_path_name(link);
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
static int follow_links(char path[PATH_MAX], int *inherited) {
    for (int links = 0; links < MOST_LINKS; links++) {
        char content[PATH_MAX];
        const ssize_t length = readlink(path, content, sizeof content - 1);
        if (length < 0)
            return 0;
        *inherited = descriptor_behind(path);
        if (*inherited >= 0)
            return 0;
        content[length] = '\0';
        char next[PATH_MAX];
        if (beside(next, path, content) != 0)
            return ENAMETOOLONG;
        memcpy(path, next, PATH_MAX);
    }
    return ELOOP;
}

static int make_folders(char path[PATH_MAX]) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const int code = access(path, F_OK) == 0 ? 0 : outcome(mkdir(path, NEW_FOLDER_MODE));
        *slash = '/';
        if (code != 0 && code != EEXIST)
            return code;
    }
    return 0;
}

typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int descriptor) {
    descriptor_path path;
    tex_format_text(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* Gives the open, nameless file a temporary name, or else creates one. */
static int take_temporary_name(tex_output *output) {
    int code = EEXIST;
    for (int i = 0; i < MOST_NAME_TRIES && code == EEXIST; i++) {
        char name[64];
        tex_format_text(name, sizeof name, ".texkit-%ld-%d.tmp", (long)getpid(), i);
        code = beside(output->temporary, output->target, name);
        if (code == 0 && output->descriptor >= 0) {
            code = outcome(linkat(AT_FDCWD, path_of(output->descriptor).text, AT_FDCWD,
                                  output->temporary, AT_SYMLINK_FOLLOW));
        } else if (code == 0) {
            output->descriptor =
                open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
            code = outcome(output->descriptor);
        }
    }
    if (code != 0)
        output->temporary[0] = '\0';
    return code;
}

static int create_file(tex_output *output) {
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    if (beside(folder, output->target, ".") == 0)
        output->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, NEW_FILE_MODE);
    if (output->descriptor >= 0) {
        if (access(path_of(output->descriptor).text, F_OK) == 0)
            return 0;
        close(output->descriptor);
        output->descriptor = -1;
    }
#endif
    return take_temporary_name(output);
}

static int create_replacement(tex_output *output, const struct stat *old) {
    /* A rename would ignore that the old file is read-only, as version control may have made it. */
    int code = outcome(faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS));
    if (code == 0)
        code = create_file(output);
    if (code != 0)
        return code;
    /* Only root may give a file away, and some file systems have no owners or modes to keep. */
    if (fchown(output->descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(output->descriptor, (uid_t)-1, old->st_gid);
    (void)fchmod(output->descriptor, old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return 0;
}

static int write_through(tex_output *output, int descriptor) {
    output->target[0] = '\0';
    output->descriptor = descriptor;
    return outcome(descriptor);
}

static int open_path(tex_output *output, const char *path) {
    if (!tex_format_text(output->target, PATH_MAX, "%s", path))
        return ENAMETOOLONG;
    int inherited = strcmp(path, "-") == 0 ? STDOUT_FILENO : -1;
    int code = inherited < 0 ? follow_links(output->target, &inherited) : 0;
    if (code != 0)
        return code;
    if (inherited >= 0)
        return write_through(output, fcntl(inherited, F_DUPFD_CLOEXEC, 0));
    struct stat old;
    if (stat(path, &old) == 0)
        return S_ISREG(old.st_mode) ? create_replacement(output, &old)
                                    : write_through(output, open(path, O_WRONLY | O_CLOEXEC));
    if (errno != ENOENT)
        return errno;
    if (!*tex_path_name(output->target))
        return *path ? EISDIR : ENOENT;
    code = make_folders(output->target);
    return code != 0 ? code : create_file(output);
}

tex_status tex_output_open(tex_output *output, const char *path, tex_error *error) {
    *output = (tex_output){.name = tex_output_name(path), .descriptor = -1};
    const int code = open_path(output, path);
    return code == 0 ? TEX_OK : fail(output, code, error);
}

tex_status tex_output_write(tex_output *output, const void *bytes, size_t size, tex_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(output->descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* a pipe that our parent made non-blocking */
            poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return fail(output, errno, error);
    }
    return TEX_OK;
}

tex_status tex_output_close(tex_output *output, tex_status status, tex_error *error) {
    const bool replacing = status == TEX_OK && output->target[0];
    int code = replacing && !output->temporary[0] ? take_temporary_name(output) : 0;
    /* Network file systems report a full disk only now. */
    if (output->descriptor >= 0 && close(output->descriptor) != 0 && code == 0)
        code = errno;
    if (replacing && code == 0)
        code = outcome(rename(output->temporary, output->target));
    if (output->temporary[0] && (status != TEX_OK || code != 0))
        unlink(output->temporary);
    return status == TEX_OK && code != 0 ? fail(output, code, error) : status;
}
