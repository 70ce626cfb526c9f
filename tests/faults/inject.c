/* Loaded into texkit through LD_PRELOAD, so that the libraries under it meet the faults too.
 *
 * FAIL_ALLOCATION=N fails the Nth allocation, and says on standard error that it got that far.
 * NO_TMPFILE=1 acts as a file system that has no nameless files. */
#undef _FILE_OFFSET_BITS
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
/* Looked up only once: dlsym frees the last error, even while dlerror allocates its message. */
#define NEXT(function)                                                                             \
    __extension__({                                                                                \
        static void *_Atomic next;                                                                 \
        if (!next)                                                                                 \
            next = dlsym(RTLD_NEXT, #function);                                                    \
        (__typeof__(&(function)))next;                                                             \
    })

static atomic_long countdown;

__attribute__((constructor)) static void start(void) {
    const char *index = getenv("FAIL_ALLOCATION");
    countdown = index ? strtol(index, NULL, 10) : 0;
}

/* libtiff 4.5 crashes when some of its own allocations fail, so those are spared. */
static bool is_spared(const void *caller) {
    Dl_info place;
    return dladdr(caller, &place) && strstr(place.dli_fname, "libtiff");
}

static bool fails_for(const void *caller) {
    static const char notice[] = "[allocation reached]\n";
    if (atomic_fetch_sub(&countdown, 1) != 1 ||
        write(STDERR_FILENO, notice, sizeof notice - 1) < 0 || is_spared(caller))
        return false;
    errno = ENOMEM;
    return true;
}

EXPORT void *malloc(size_t size) {
    return fails_for(__builtin_return_address(0)) ? NULL : NEXT(malloc)(size);
}

EXPORT void *calloc(size_t nmemb, size_t size) {
    return fails_for(__builtin_return_address(0)) ? NULL : NEXT(calloc)(nmemb, size);
}

EXPORT void *realloc(void *ptr, size_t size) {
    return fails_for(__builtin_return_address(0)) ? NULL : NEXT(realloc)(ptr, size);
}

EXPORT int open64(const char *file, int oflag, ...) {
    const bool nameless = (oflag & O_TMPFILE) == O_TMPFILE;
    if (nameless && getenv("NO_TMPFILE")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    va_list arguments;
    va_start(arguments, oflag);
    const int mode = nameless || oflag & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return NEXT(open64)(file, oflag, mode);
}
