/* The new file is written beside the old one and moved over it. Until it is whole it is marked for
 * deletion, so that even a killed process leaves nothing behind. */
#include "platform/replacement.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <string.h>

static int folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > tex_path_root_length(path) && !tex_is_separator(path[length - 1]))
        length--;
    return (int)length;
}

/* Some file servers refuse writes to a file that is marked. */
static bool is_remote(HANDLE handle) {
    FILE_REMOTE_PROTOCOL_INFO protocol;
    return GetFileInformationByHandleEx(handle, FileRemoteProtocolInfo, &protocol, sizeof protocol);
}

static BOOL mark_for_deletion(HANDLE handle, BOOLEAN marked) {
    return SetFileInformationByHandle(handle, FileDispositionInfo, &(FILE_DISPOSITION_INFO){marked},
                                      sizeof(FILE_DISPOSITION_INFO));
}

static int create_file(tex_replacement *file) {
    enum { MOST_NAME_TRIES = 1000 };
    static _Atomic unsigned files_made;
    int code = EEXIST;
    for (int i = 0; i < MOST_NAME_TRIES && code == EEXIST; i++) {
        tex_wide_path wide;
        const int length = snprintf(file->temporary, TEX_PATH_SIZE, "%.*s.texkit-%lu-%u.tmp",
                                    folder_length(file->target), file->target,
                                    GetCurrentProcessId(), files_made++);
        code = length < TEX_PATH_SIZE ? tex_widen_path(&wide, file->temporary) : ENAMETOOLONG;
        if (code != 0)
            break;
        file->handle = (intptr_t)CreateFileW(wide.text, GENERIC_WRITE | DELETE, TEX_SHARE_ALL, NULL,
                                             CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
        code = (HANDLE)file->handle == INVALID_HANDLE_VALUE ? tex_last_error() : 0;
    }
    if (code != 0)
        file->temporary[0] = '\0';
    else if (!is_remote((HANDLE)file->handle))
        mark_for_deletion((HANDLE)file->handle, TRUE);
    return code;
}

static int create_replacement(tex_replacement *file, const char *path) {
    tex_wide_path wide;
    int code = tex_real_path(file->target, path);
    if (code != 0 || (code = tex_widen_path(&wide, file->target)) != 0)
        return code;
    const DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return tex_last_error();
    return attributes & FILE_ATTRIBUTE_READONLY ? EACCES : create_file(file);
}

static int create_first(tex_replacement *file, const char *path) {
    file->syncs = false;
    const char *name = path + folder_length(path);
    if (!*name)
        return *path ? EISDIR : ENOENT;
    /* After a colon, NTFS would hide the bytes in a stream of some other file. */
    if (strpbrk(name, "<>:\"|?*"))
        return EINVAL;
    if (strlen(path) >= TEX_PATH_SIZE)
        return ENAMETOOLONG;
    snprintf(file->target, TEX_PATH_SIZE, "%.*s", folder_length(path), path);
    const int code = tex_make_folders(file->target);
    snprintf(file->target, TEX_PATH_SIZE, "%s", path);
    return code != 0 ? code : create_file(file);
}

int tex_replacement_open(tex_replacement *file, const char *path) {
    if (strcmp(path, "-") == 0) {
        HANDLE copy = NULL;
        if (!DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_OUTPUT_HANDLE),
                             GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
            return tex_last_error();
        file->handle = (intptr_t)copy;
        return 0;
    }
    if (!file->follows_links && tex_link_status(path).kind == TEX_FILE_SPECIAL)
        return create_first(file, path);
    switch (tex_path_status(path).kind) {
    case TEX_FILE_MISSING:
        return errno == ENOENT ? create_first(file, path) : errno;
    case TEX_FILE_REGULAR: {
        /* It is gone for a moment while another build replaces it. */
        const int code = create_replacement(file, path);
        return code == ENOENT ? create_first(file, path) : code;
    }
    case TEX_FILE_FOLDER:
        return EISDIR;
    default:
        file->handle = (intptr_t)tex_open_handle(path, GENERIC_WRITE);
        return (HANDLE)file->handle == INVALID_HANDLE_VALUE ? errno : 0;
    }
}

int tex_replacement_write(tex_replacement *file, const void *bytes, size_t size) {
    enum { MOST_AT_ONCE = 1 << 24 };
    for (size_t done = 0; done < size;) {
        DWORD written = 0;
        const DWORD step = (DWORD)(size - done < MOST_AT_ONCE ? size - done : MOST_AT_ONCE);
        if (!WriteFile((HANDLE)file->handle, (const char *)bytes + done, step, &written, NULL))
            return tex_last_error();
        done += written;
    }
    return 0;
}

int tex_replacement_close(tex_replacement *file, bool keep) {
    HANDLE handle = (HANDLE)file->handle;
    const bool replacing = keep && file->temporary[0];
    int code = replacing && file->syncs && !FlushFileBuffers(handle) ? tex_last_error() : 0;
    if (replacing)
        mark_for_deletion(handle, FALSE);
    if (handle != INVALID_HANDLE_VALUE && !CloseHandle(handle) && code == 0)
        code = tex_last_error();
    if (replacing && code == 0)
        code = tex_rename(file->temporary, file->target);
    if (file->temporary[0] && (!keep || code != 0))
        tex_remove(file->temporary);
    return code;
}
