#include "platform/threads.h"

#include "platform/windows/win32.h"

#include <process.h>

/* As on Linux. A host program's own default may be only 1 MiB. */
enum { STACK_BYTES = 8 << 20 };

_Static_assert(sizeof(SRWLOCK) == sizeof(tex_mutex) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(tex_condition) &&
                   sizeof(INIT_ONCE) == sizeof(tex_once),
               "each is one pointer, which starts as NULL");

static unsigned __stdcall enter(void *argument) {
    const tex_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool tex_thread_start(tex_thread *thread, void (*run)(void *argument), void *argument) {
    *thread = (tex_thread){.run = run, .argument = argument};
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void tex_thread_join(tex_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void tex_mutex_lock(tex_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void tex_mutex_unlock(tex_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void tex_mutex_destroy(tex_mutex *mutex) {
    (void)mutex;
}

void tex_condition_wait(tex_condition *condition, tex_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void tex_condition_broadcast(tex_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void tex_condition_destroy(tex_condition *condition) {
    (void)condition;
}

void tex_call_once(tex_once *once, void (*function)(void)) {
    BOOL first = FALSE;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &first, NULL) && first) {
        function();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}

size_t tex_processor_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    /* The mask is empty for a process that spans several groups of 64. */
    return allowed ? (size_t)__builtin_popcountll(allowed)
                   : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
