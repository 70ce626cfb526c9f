/* What the Windows files share: UTF-16 paths, and errors as errno values. */
#ifndef TEX_PLATFORM_WINDOWS_WIN32_H
#define TEX_PLATFORM_WINDOWS_WIN32_H

#include "platform/files.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* So that our reading never keeps another program from saving, renaming or deleting. */
#define TEX_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct tex_wide_path {
    wchar_t text[TEX_PATH_SIZE + sizeof "\\\\?\\UNC"];
} tex_wide_path;

/* These give 0 or an errno value. Sizes count characters. */
int tex_widen(wchar_t *wide, size_t size, const char *text);
int tex_narrow(char *text, size_t size, const wchar_t *wide);
/* Absolute, and marked so that it may pass MAX_PATH. */
int tex_widen_path(tex_wide_path *wide, const char *path);

/* GetLastError, as the nearest errno value. */
int tex_last_error(void);

/* Opens a file or a folder that exists. Sets errno on failure. */
HANDLE tex_open_handle(const char *path, DWORD access);

/* The command line as UTF-8, with wildcards expanded. Lasts until the process ends. NULL if memory
 * ran out. */
char **tex_expanded_arguments(int *count);

/* What xterm would send for a key or the mouse: a string, which may be empty. */
enum { TEX_SEQUENCE_SIZE = 32 };
void tex_translate_input(char sequence[TEX_SEQUENCE_SIZE], const INPUT_RECORD *record);

#endif
