#include "platform/system.h"

#include "platform/libc.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <xlocale.h>
extern char **environ;
#endif

double tex_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

bool tex_load_library(const char *file, const char *const *names, void *functions, size_t count) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL), *function = library;
    for (size_t i = 0; function && i < count; i++) {
        function = dlsym(library, names[i]);
        memcpy((char *)functions + i * sizeof function, (const void *)&function, sizeof function);
    }
    return function != NULL;
}

void tex_sleep(uint32_t milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

bool tex_environment(char *value, size_t size, const char *name) {
    const char *found = getenv(name);
    const bool fits = found && strlen(found) < size;
    memcpy(value, fits ? found : "", fits ? strlen(found) + 1 : 1);
    return fits;
}

void *tex_aligned_alloc(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void tex_aligned_free(void *memory) {
    free(memory);
}

void tex_ask_for_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = 2 << 20;
    const size_t before_first = -(uintptr_t)memory % huge_page;
    if (size >= before_first + huge_page)
        madvise((char *)memory + before_first, (size - before_first) / huge_page * huge_page,
                MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

tex_locale tex_enter_c_locale(void) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void tex_leave_c_locale(tex_locale previous) {
    if (previous)
        freelocale(uselocale(previous));
}

static int spawn(pid_t *process, const char *const *arguments, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    /* The viewer blocks signals, and Ctrl-C must still reach the child. */
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int code = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (code == 0)
        code = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (code == 0)
        code = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (code == 0)
        code = posix_spawnp(process, arguments[0], &actions, &attributes, (char *const *)arguments,
                            environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* False once there is nothing to read for now. */
static bool take_output(tex_child *child, int output, int milliseconds) {
    if (poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, milliseconds) <= 0)
        return false;
    char bytes[1 << 14];
    const ssize_t size = read(output, bytes, sizeof bytes);
    if (size > 0)
        tex_append_keeping_end(child->output, sizeof child->output, bytes, (size_t)size);
    return size > 0;
}

static void await(tex_child *child, pid_t process, int output, double deadline) {
    enum { POLL_MS = 20 };
    int status = 0;
    while (waitpid(process, &status, WNOHANG) == 0) {
        if (tex_seconds() > deadline) {
            kill(process, SIGKILL);
            while (waitpid(process, &status, 0) < 0 && errno == EINTR)
                continue;
            child->outcome = TEX_CHILD_TIMED_OUT;
            return;
        }
        if (!take_output(child, output, POLL_MS))
            tex_sleep(1);
    }
    while (tex_seconds() <= deadline && take_output(child, output, 0))
        continue;
    child->outcome = WIFEXITED(status) ? TEX_CHILD_EXITED : TEX_CHILD_CRASHED;
    child->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
}

void tex_run_child(tex_child *child, const char *const *arguments, double seconds,
                   uint64_t memory) {
    *child = (tex_child){.outcome = TEX_CHILD_NOT_STARTED};
    int ends[2];
    if (pipe(ends) != 0) {
        child->code = errno;
        return;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t process = 0;
    child->code = spawn(&process, arguments, ends[1]);
    close(ends[1]);
#ifdef __linux__
    if (child->code == 0 && memory)
        prlimit(process, RLIMIT_DATA, &(struct rlimit){memory, memory}, NULL);
#else
    (void)memory;
#endif
    if (child->code == 0)
        await(child, process, ends[0], tex_seconds() + seconds);
    else if (child->code == ENOENT)
        child->outcome = TEX_CHILD_NOT_INSTALLED;
    close(ends[0]);
}
