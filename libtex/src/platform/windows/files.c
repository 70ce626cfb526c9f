#include "platform/system.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static int outcome(BOOL succeeded) {
    return succeeded ? 0 : tex_last_error();
}

static int join(char path[TEX_PATH_SIZE], const char *start, const char *end) {
    return snprintf(path, TEX_PATH_SIZE, "%s%s", start, end) < TEX_PATH_SIZE ? 0 : ENAMETOOLONG;
}

bool tex_is_separator(char c) {
    return c == '/' || c == '\\';
}

size_t tex_path_root_length(const char *path) {
    const char letter = (char)(path[0] | 0x20);
    if (letter >= 'a' && letter <= 'z' && path[1] == ':')
        return tex_is_separator(path[2]) ? 3 : 2;
    if (!tex_is_separator(path[0]) || !tex_is_separator(path[1]))
        return tex_is_separator(path[0]);
    /* \\server\share\, \\?\C:\ or \\?\UNC\server\share\ */
    size_t length = 2;
    for (int names = strncmp(path + 2, "?\\UNC\\", 6) == 0 ? 4 : 2; names > 0; names--) {
        length += strcspn(path + length, "/\\");
        length += path[length] != '\0';
    }
    return length;
}

static void turn_backslashes(char *path) {
    while ((path = strchr(path, '\\')))
        *path = '/';
}

int tex_real_path(char real[TEX_PATH_SIZE], const char *path) {
    HANDLE handle = tex_open_handle(path, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return errno;
    tex_wide_path wide;
    const DWORD length = GetFinalPathNameByHandleW(handle, wide.text, TEX_PATH_SIZE, 0);
    CloseHandle(handle);
    /* Some RAM disks and virtual drives cannot say. */
    int code = length >= TEX_PATH_SIZE ? ENAMETOOLONG : length ? 0 : tex_widen_path(&wide, path);
    if (code != 0)
        return code;
    const bool shared = wcsncmp(wide.text, L"\\\\?\\UNC\\", 8) == 0;
    wchar_t *unmarked = wide.text + (shared ? 6 : 4);
    if (shared)
        unmarked[0] = L'\\';
    code = tex_narrow(real, TEX_PATH_SIZE, unmarked);
    if (code == 0)
        turn_backslashes(real);
    return code;
}

static tex_file_status status_of(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION file;
    FILE_BASIC_INFO times = {0};
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file))
        return (tex_file_status){.kind = TEX_FILE_SPECIAL};
    GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times);
    /* In steps of 100 ns since 1601. FAT keeps no change time. */
    const uint64_t steps = (uint64_t)(times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart
                                                                : times.LastWriteTime.QuadPart);
    const uint64_t unix_epoch = 116444736000000000U;
    const bool folder = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (tex_file_status){
        .kind = folder ? TEX_FILE_FOLDER : TEX_FILE_REGULAR,
        .id = {file.dwVolumeSerialNumber, (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow},
        .size = (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
        .changed = (int64_t)((steps - unix_epoch) * 100),
    };
}

tex_file_status tex_path_status(const char *path) {
    HANDLE handle = tex_open_handle(path, FILE_READ_ATTRIBUTES);
    if (handle == INVALID_HANDLE_VALUE)
        return (tex_file_status){0};
    const tex_file_status status = status_of(handle);
    CloseHandle(handle);
    return status;
}

tex_file_status tex_link_status(const char *path) {
    tex_wide_path wide;
    WIN32_FIND_DATAW found;
    const DWORD attributes =
        tex_widen_path(&wide, path) == 0 ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
    HANDLE search =
        attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT
            ? FindFirstFileW(wide.text, &found)
            : INVALID_HANDLE_VALUE;
    const bool link = search != INVALID_HANDLE_VALUE && FindClose(search) &&
                      IsReparseTagNameSurrogate(found.dwReserved0);
    return link ? (tex_file_status){.kind = TEX_FILE_SPECIAL} : tex_path_status(path);
}

tex_file_status tex_open_file_status(FILE *file) {
    return status_of((HANDLE)_get_osfhandle(_fileno(file)));
}

FILE *tex_fopen(const char *path, const char *mode) {
    if (mode[0] != 'r') {
        tex_wide_path wide;
        errno = tex_widen_path(&wide, path);
        return errno ? NULL : _wfopen(wide.text, mode[0] == 'a' ? L"abN" : L"wbN");
    }
    HANDLE handle = tex_open_handle(path, GENERIC_READ);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_RDONLY | _O_NOINHERIT);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (!file)
        (void)(descriptor < 0 ? CloseHandle(handle) : _close(descriptor));
    return file;
}

int tex_fseek(FILE *file, uint64_t offset) {
    return offset <= INT64_MAX && _fseeki64(file, (int64_t)offset, SEEK_SET) == 0 ? 0 : EINVAL;
}

uint64_t tex_ftell(FILE *file) {
    return (uint64_t)_ftelli64(file);
}

static int make_folder(const char *path) {
    tex_file_kind kind = tex_path_status(path).kind;
    int code = ENOTDIR;
    if (kind == TEX_FILE_MISSING) {
        tex_wide_path wide;
        code = tex_widen_path(&wide, path);
        if (code == 0)
            code = outcome(CreateDirectoryW(wide.text, NULL));
    }
    return kind == TEX_FILE_FOLDER || code == EEXIST ? 0 : code;
}

int tex_make_folders(const char *path) {
    char partial[TEX_PATH_SIZE];
    int code = join(partial, path, "");
    for (size_t end = tex_path_root_length(path); code == 0 && path[end];) {
        end += strspn(path + end, "/\\");
        end += strcspn(path + end, "/\\");
        partial[end] = '\0';
        code = make_folder(partial);
        partial[end] = path[end];
    }
    return code;
}

int tex_remove(const char *path) {
    tex_wide_path wide;
    const int code = tex_widen_path(&wide, path);
    if (code != 0)
        return code;
    const DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return tex_last_error();
    return outcome(attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(wide.text)
                                                         : DeleteFileW(wide.text));
}

/* A move refuses a target that is open at all, as an input of ours may be. This takes one whose
 * readers allow it to be deleted. */
static int replace_open_file(const tex_wide_path *source, const tex_wide_path *target,
                             const char *target_path) {
    HANDLE allowed = tex_open_handle(target_path, DELETE);
    if (allowed == INVALID_HANDLE_VALUE)
        return errno;
    CloseHandle(allowed);
    return outcome(ReplaceFileW(target->text, source->text, NULL, REPLACEFILE_IGNORE_MERGE_ERRORS,
                                NULL, NULL));
}

int tex_rename(const char *from, const char *to) {
    /* Virus scanners and indexers hold a new file for a moment. While another build replaces the
     * target, it is refused or missing. */
    enum { TRIES = 10, PAUSE_MS = 50 };
    tex_wide_path source;
    tex_wide_path target;
    int code = tex_widen_path(&source, from);
    if (code != 0 || (code = tex_widen_path(&target, to)) != 0)
        return code;
    for (int tries = 1;; tries++) {
        code = outcome(MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING));
        if (code == EACCES && tex_path_status(to).kind == TEX_FILE_REGULAR)
            code = replace_open_file(&source, &target, to);
        const bool may_pass =
            code == EBUSY || code == EIO ||
            ((code == EACCES || code == ENOENT) && tex_path_status(from).kind == TEX_FILE_REGULAR);
        if (!may_pass || tries == TRIES)
            return code;
        Sleep(PAUSE_MS);
    }
}

struct tex_listing {
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool unread; /* the first entry comes with the search */
    char folder[TEX_PATH_SIZE];
    char name[3 * MAX_PATH];
};

tex_listing *tex_listing_open(const char *folder) {
    tex_listing *listing = calloc(1, sizeof *listing);
    char pattern[TEX_PATH_SIZE];
    tex_wide_path wide;
    const tex_file_kind kind = tex_path_status(folder).kind;
    int code = kind == TEX_FILE_MISSING ? errno : kind != TEX_FILE_FOLDER ? ENOTDIR : 0;
    if (code == 0)
        code = listing
                   ? join(listing->folder, folder, folder[tex_path_root_length(folder)] ? "/" : "")
                   : ENOMEM;
    if (code == 0 && (code = join(pattern, listing->folder, "*")) == 0 &&
        (code = tex_widen_path(&wide, pattern)) == 0) {
        listing->search = FindFirstFileExW(wide.text, FindExInfoBasic, &listing->found,
                                           FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
        listing->unread = listing->search != INVALID_HANDLE_VALUE;
        /* An empty drive has not even "." in it. */
        if (listing->unread || GetLastError() == ERROR_FILE_NOT_FOUND)
            return listing;
        code = tex_last_error();
    }
    free(listing);
    errno = code;
    return NULL;
}

bool tex_listing_next(tex_listing *listing, tex_folder_entry *entry) {
    const WIN32_FIND_DATAW *found = &listing->found;
    do {
        if (!listing->unread && !FindNextFileW(listing->search, &listing->found))
            return false;
        listing->unread = false;
        tex_narrow(listing->name, sizeof listing->name, found->cFileName);
    } while (strcmp(listing->name, ".") == 0 || strcmp(listing->name, "..") == 0);
    const DWORD attributes = found->dwFileAttributes;
    *entry = (tex_folder_entry){
        .name = listing->name,
        .kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? TEX_FILE_FOLDER : TEX_FILE_REGULAR,
        /* A cloud drive's files are reparse points too, but stand for no other name. */
        .link = attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                IsReparseTagNameSurrogate(found->dwReserved0),
        .hidden = listing->name[0] == '.' || attributes & FILE_ATTRIBUTE_HIDDEN,
    };
    char path[TEX_PATH_SIZE];
    if (entry->link && join(path, listing->folder, listing->name) == 0)
        entry->kind = tex_path_status(path).kind;
    return true;
}

void tex_listing_close(tex_listing *listing) {
    if (listing && listing->search != INVALID_HANDLE_VALUE)
        FindClose(listing->search);
    free(listing);
}

/* A folder cannot be locked itself, so a mutex is named after it. */
int tex_lock_folder(tex_folder_lock *lock, const char *folder, bool wait) {
    *lock = (tex_folder_lock){0};
    const tex_file_status status = tex_path_status(folder);
    if (status.kind != TEX_FILE_FOLDER)
        return status.kind == TEX_FILE_MISSING ? errno : ENOTDIR;
    char name[64];
    snprintf(name, sizeof name, "Global\\texkit-%llx-%llx", status.id.volume, status.id.number);
    HANDLE mutex = CreateMutexA(NULL, FALSE, name);
    if (mutex && WaitForSingleObject(mutex, wait ? INFINITE : 0) == WAIT_TIMEOUT) {
        CloseHandle(mutex);
        return EAGAIN;
    }
    *lock = (tex_folder_lock){(intptr_t)mutex, mutex != NULL};
    return 0;
}

void tex_unlock_folder(tex_folder_lock *lock) {
    if (lock->held) {
        ReleaseMutex((HANDLE)lock->handle);
        CloseHandle((HANDLE)lock->handle);
    }
    *lock = (tex_folder_lock){0};
}

int tex_make_temporary_folder(char path[TEX_PATH_SIZE]) {
    enum { MOST_NAME_TRIES = 1000 };
    tex_wide_path wide;
    char place[TEX_PATH_SIZE];
    if (!GetTempPathW(TEX_PATH_SIZE, wide.text) || tex_narrow(place, sizeof place, wide.text) != 0)
        return tex_last_error();
    turn_backslashes(place);
    int code = EEXIST;
    for (unsigned i = 0; i < MOST_NAME_TRIES && code == EEXIST; i++) {
        char name[64];
        snprintf(name, sizeof name, "texkit-%lx-%llx", GetCurrentProcessId(), GetTickCount64() + i);
        if ((code = join(path, place, name)) == 0 && (code = tex_widen_path(&wide, path)) == 0)
            code = outcome(CreateDirectoryW(wide.text, NULL));
    }
    return code;
}
