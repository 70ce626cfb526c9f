#include "platform/threads.h"

#include <sched.h>
#include <unistd.h>

static void *enter(void *argument) {
    const tex_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool tex_thread_start(tex_thread *thread, void (*run)(void *argument), void *argument) {
    *thread = (tex_thread){.run = run, .argument = argument};
    return pthread_create(&thread->handle, NULL, enter, thread) == 0;
}

void tex_thread_join(tex_thread *thread) {
    pthread_join(thread->handle, NULL);
}

void tex_mutex_lock(tex_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void tex_mutex_unlock(tex_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void tex_mutex_destroy(tex_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void tex_condition_wait(tex_condition *condition, tex_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void tex_condition_broadcast(tex_condition *condition) {
    pthread_cond_broadcast(condition);
}

void tex_condition_destroy(tex_condition *condition) {
    pthread_cond_destroy(condition);
}

void tex_call_once(tex_once *once, void (*function)(void)) {
    pthread_once(once, function);
}

size_t tex_processor_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}
