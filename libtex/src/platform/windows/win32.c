#include "platform/windows/win32.h"

#include <errno.h>
#include <wchar.h>

int tex_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_NOT_READY:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
    case ERROR_UNABLE_TO_REMOVE_REPLACED:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DIR_NOT_EMPTY:
        return ENOTEMPTY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_NOT_SAME_DEVICE:
        return EXDEV;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    default:
        return EIO;
    }
}

int tex_widen(wchar_t *wide, size_t size, const char *text) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, (int)size)
               ? 0
               : tex_last_error();
}

int tex_narrow(char *text, size_t size, const wchar_t *wide) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL)
               ? 0
               : tex_last_error();
}

int tex_widen_path(tex_wide_path *wide, const char *path) {
    wchar_t given[TEX_PATH_SIZE];
    wchar_t full[TEX_PATH_SIZE];
    const int code = *path ? tex_widen(given, TEX_PATH_SIZE, path) : ENOENT;
    if (code != 0)
        return code;
    /* The mark turns off the handling of '/', "." and "..", so that is done first. */
    const DWORD length = GetFullPathNameW(given, TEX_PATH_SIZE, full, NULL);
    if (length == 0 || length >= TEX_PATH_SIZE)
        return length ? ENAMETOOLONG : tex_last_error();
    const bool two_slashes = full[0] == L'\\' && full[1] == L'\\';
    const bool marked = two_slashes && (full[2] == L'?' || full[2] == L'.') && full[3] == L'\\';
    const bool shared = two_slashes && !marked;
    wcscpy(wide->text, marked ? L"" : shared ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide->text, full + shared);
    return 0;
}

HANDLE tex_open_handle(const char *path, DWORD access) {
    tex_wide_path wide;
    int code = tex_widen_path(&wide, path);
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (code == 0) {
        handle = CreateFileW(wide.text, access, TEX_SHARE_ALL, NULL, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS, NULL);
        code = tex_last_error();
    }
    if (handle == INVALID_HANDLE_VALUE)
        errno = code;
    return handle;
}
