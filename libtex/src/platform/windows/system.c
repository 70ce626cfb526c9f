#include "platform/system.h"

#include "platform/libc.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* The most characters in a command line or a variable. */
enum { LONGEST_TEXT = 32767 };

double tex_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

bool tex_load_library(const char *file, const char *const *names, void *functions, size_t count) {
    const HMODULE library = LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    bool found = library != NULL;
    for (size_t i = 0; found && i < count; i++) {
        const FARPROC function = GetProcAddress(library, names[i]);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
        found = function != NULL;
    }
    return found;
}

void tex_sleep(uint32_t milliseconds) {
    Sleep(milliseconds);
}

bool tex_environment(char *value, size_t size, const char *name) {
    wchar_t wide_name[MAX_PATH];
    wchar_t wide[LONGEST_TEXT];
    const bool found = tex_widen(wide_name, MAX_PATH, name) == 0 &&
                       GetEnvironmentVariableW(wide_name, wide, LONGEST_TEXT) > 0 &&
                       tex_narrow(value, size, wide) == 0;
    if (!found)
        value[0] = '\0';
    return found;
}

void *tex_aligned_alloc(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void tex_aligned_free(void *memory) {
    _aligned_free(memory);
}

/* Windows gives large pages only to privileged programs. */
void tex_ask_for_huge_pages(void *memory, size_t size) {
    (void)memory, (void)size;
}

typedef struct saved_locale {
    int threading;
    char name[];
} saved_locale;

tex_locale tex_enter_c_locale(void) {
    const char *name = setlocale(LC_NUMERIC, NULL);
    saved_locale *saved = strcmp(name, "C") != 0 ? malloc(sizeof *saved + strlen(name) + 1) : NULL;
    if (saved) {
        memcpy(saved->name, name, strlen(name) + 1);
        saved->threading = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
        setlocale(LC_NUMERIC, "C");
    }
    return saved;
}

void tex_leave_c_locale(tex_locale previous) {
    saved_locale *saved = previous;
    if (saved) {
        setlocale(LC_NUMERIC, saved->name);
        _configthreadlocale(saved->threading);
    }
    free(saved);
}

/* Quotes each argument so that the child's C library splits them again: a quote, and backslashes
 * that come before one, are escaped. */
static int join_arguments(wchar_t line[LONGEST_TEXT], const char *const *arguments) {
    char text[LONGEST_TEXT];
    size_t length = 0;
    for (; *arguments; arguments++) {
        if (length + 2 * strlen(*arguments) + sizeof "\"\" " > sizeof text)
            return E2BIG;
        text[length++] = '"';
        for (const char *c = *arguments; *c; c++) {
            const char after_backslashes = c[strspn(c, "\\")];
            if (after_backslashes == '"' || after_backslashes == '\0')
                text[length++] = '\\';
            text[length++] = *c;
        }
        text[length++] = '"';
        text[length++] = arguments[1] ? ' ' : '\0';
    }
    return tex_widen(line, LONGEST_TEXT, text);
}

/* Left to itself, Windows would look in the current folder first, where a download may lie. */
static int find_program(tex_wide_path *program, const char *name) {
    wchar_t folders[LONGEST_TEXT];
    wchar_t wide_name[TEX_PATH_SIZE];
    if (tex_widen(wide_name, TEX_PATH_SIZE, name) != 0 ||
        !GetEnvironmentVariableW(L"PATH", folders, LONGEST_TEXT))
        return ENOENT;
    const DWORD length =
        SearchPathW(folders, wide_name, L".exe", TEX_PATH_SIZE, program->text, NULL);
    return length > 0 && length < TEX_PATH_SIZE ? 0 : ENOENT;
}

static int spawn(HANDLE *process, const char *const *arguments, HANDLE output) {
    tex_wide_path program;
    wchar_t line[LONGEST_TEXT];
    int code = find_program(&program, arguments[0]);
    if (code != 0 || (code = join_arguments(line, arguments)) != 0)
        return code;
    HANDLE nothing = tex_open_handle("NUL", GENERIC_READ);
    SetHandleInformation(nothing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = nothing,
                            .hStdOutput = output,
                            .hStdError = output};
    PROCESS_INFORMATION started;
    if (CreateProcessW(program.text, line, NULL, NULL, TRUE, 0, NULL, NULL, &streams, &started)) {
        CloseHandle(started.hThread);
        *process = started.hProcess;
    } else {
        code = tex_last_error();
    }
    CloseHandle(nothing);
    return code;
}

/* False once there is nothing to read for now. */
static bool take_output(tex_child *child, HANDLE output) {
    char bytes[1 << 14];
    DWORD size = 0;
    if (!PeekNamedPipe(output, NULL, 0, NULL, &size, NULL) || size == 0 ||
        !ReadFile(output, bytes, size < sizeof bytes ? size : sizeof bytes, &size, NULL))
        return false;
    tex_append_keeping_end(child->output, sizeof child->output, bytes, size);
    return true;
}

static void await(tex_child *child, HANDLE process, HANDLE output, double deadline) {
    enum { POLL_MS = 5 };
    while (WaitForSingleObject(process, take_output(child, output) ? 0 : POLL_MS) == WAIT_TIMEOUT) {
        if (tex_seconds() > deadline) {
            TerminateProcess(process, EXIT_FAILURE);
            WaitForSingleObject(process, INFINITE);
            child->outcome = TEX_CHILD_TIMED_OUT;
            return;
        }
    }
    while (tex_seconds() <= deadline && take_output(child, output))
        continue;
    DWORD status = 0;
    GetExitCodeProcess(process, &status);
    /* An exception ends a process with its own code, such as 0xC0000005. */
    child->outcome = status >> 28 == 0xC ? TEX_CHILD_CRASHED : TEX_CHILD_EXITED;
    child->code = (int)status;
}

/* The job lasts as long as the process in it. */
static void limit_memory(HANDLE process, uint64_t memory) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                   .ProcessMemoryLimit = (SIZE_T)memory};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (!job)
        return;
    if (SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, process);
    CloseHandle(job);
}

void tex_run_child(tex_child *child, const char *const *arguments, double seconds,
                   uint64_t memory) {
    *child = (tex_child){.outcome = TEX_CHILD_NOT_STARTED};
    HANDLE reading = NULL;
    HANDLE writing = NULL;
    if (!CreatePipe(&reading, &writing, NULL, 1 << 16)) {
        child->code = tex_last_error();
        return;
    }
    HANDLE process = NULL;
    child->code = spawn(&process, arguments, writing);
    CloseHandle(writing);
    if (child->code == 0) {
        if (memory)
            limit_memory(process, memory);
        await(child, process, reading, tex_seconds() + seconds);
        CloseHandle(process);
    } else if (child->code == ENOENT) {
        child->outcome = TEX_CHILD_NOT_INSTALLED;
    }
    CloseHandle(reading);
}
