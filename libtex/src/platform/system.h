/* Clocks, the environment, memory, the locale and child processes. */
#ifndef TEX_PLATFORM_SYSTEM_H
#define TEX_PLATFORM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define TEX_ON_WINDOWS 1
#else
#define TEX_ON_WINDOWS 0
#endif

/* Seconds from some fixed moment, on a clock that never goes back. */
double tex_seconds(void);
void tex_sleep(uint32_t milliseconds);

/* Copies a variable as UTF-8. False, and "", if it is unset or does not fit. */
bool tex_environment(char *value, size_t size, const char *name);

/* `alignment` is a power of two that divides `size`. Free with tex_aligned_free. */
void *tex_aligned_alloc(size_t alignment, size_t size);
void tex_aligned_free(void *memory);
/* Faulting in a large image 4 KiB at a time costs as much as a pass over it. */
void tex_ask_for_huge_pages(void *memory, size_t size);

/* Switches this thread to the C locale, and returns what to give tex_leave_c_locale. */
typedef void *tex_locale;
tex_locale tex_enter_c_locale(void);
void tex_leave_c_locale(tex_locale previous);

/* Loads a shared library for good, and fills `functions`, `count` pointers in a row, with those
 * that `names` gives. False if it or any of them is missing. */
bool tex_load_library(const char *file, const char *const *names, void *functions, size_t count);

typedef enum tex_child_outcome {
    TEX_CHILD_EXITED,        /* `code` is its exit status */
    TEX_CHILD_CRASHED,       /* `code` is the signal or exception */
    TEX_CHILD_TIMED_OUT,     /* and was killed */
    TEX_CHILD_NOT_INSTALLED, /* no such program is on the PATH */
    TEX_CHILD_NOT_STARTED    /* `code` is an errno value */
} tex_child_outcome;

typedef struct tex_child {
    tex_child_outcome outcome;
    int code;
    char output[2048]; /* the end of what it printed, on either stream; not made printable */
} tex_child;

/* Runs arguments[0], found on the PATH, with no shell and no input, for at most `seconds`.
 * On Linux and Windows it gets at most `memory` bytes, unless that is 0. `arguments` ends with
 * NULL. */
void tex_run_child(tex_child *child, const char *const *arguments, double seconds, uint64_t memory);

#endif
