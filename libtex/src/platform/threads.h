/* Threads and locks. Most work wants core/parallel.h instead. */
#ifndef TEX_PLATFORM_THREADS_H
#define TEX_PLATFORM_THREADS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
typedef void *tex_thread_handle;
typedef void *tex_mutex;
typedef void *tex_condition;
typedef void *tex_once;
#define TEX_MUTEX_INIT NULL
#define TEX_CONDITION_INIT NULL
#define TEX_ONCE_INIT NULL
#else
#include <pthread.h>
typedef pthread_t tex_thread_handle;
typedef pthread_mutex_t tex_mutex;
typedef pthread_cond_t tex_condition;
typedef pthread_once_t tex_once;
#define TEX_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define TEX_CONDITION_INIT PTHREAD_COND_INITIALIZER
#define TEX_ONCE_INIT PTHREAD_ONCE_INIT
#endif

/* Must stay where it is until it is joined. */
typedef struct tex_thread {
    tex_thread_handle handle;
    void (*run)(void *argument);
    void *argument;
} tex_thread;

bool tex_thread_start(tex_thread *thread, void (*run)(void *argument), void *argument);
void tex_thread_join(tex_thread *thread);

void tex_mutex_lock(tex_mutex *mutex);
void tex_mutex_unlock(tex_mutex *mutex);
void tex_mutex_destroy(tex_mutex *mutex);

/* May wake without cause. */
void tex_condition_wait(tex_condition *condition, tex_mutex *mutex);
void tex_condition_broadcast(tex_condition *condition);
void tex_condition_destroy(tex_condition *condition);

void tex_call_once(tex_once *once, void (*function)(void));

/* The processors that this process may use. At least 1. */
size_t tex_processor_count(void);

#endif
