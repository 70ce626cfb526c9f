#include "core/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct task_queue {
    tex_context context;
    tex_task *task;
    void *state;
    size_t count;
    pthread_mutex_t lock; /* guards the rest */
    size_t workers;
    size_t next;
    size_t done;
    size_t failed_index;
    tex_error failure;
} task_queue;

static size_t processor_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t tex_worker_count(const tex_context *context, size_t task_count) {
    if (task_count <= 1)
        return 1;
    const size_t wanted = context && context->threads ? context->threads : processor_count();
    return TEX_MIN(wanted, TEX_MIN(task_count, TEX_MAX_THREADS));
}

static void *work(void *argument) {
    task_queue *queue = argument;
    const tex_context *context = &queue->context;
    pthread_mutex_lock(&queue->lock);
    const size_t worker = queue->workers++;
    while (queue->next < queue->count && queue->failure.status == TEX_OK) {
        const size_t index = queue->next++;
        pthread_mutex_unlock(&queue->lock);
        tex_error error;
        error.message[0] = '\0';
        error.status = queue->task(queue->state, index, worker, &error);
        pthread_mutex_lock(&queue->lock);
        const float done = (float)++queue->done / (float)queue->count;
        if (error.status == TEX_OK && context->progress && !context->progress(context->user, done))
            tex_fail(&error, TEX_ERROR_CANCELLED, "cancelled");
        if (error.status != TEX_OK && index < queue->failed_index) {
            queue->failed_index = index;
            queue->failure = error;
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

tex_status tex_parallel_for(const tex_context *context, size_t task_count, tex_task *task,
                            void *state, tex_error *error) {
    task_queue queue = {
        .context = context ? *context : tex_context_defaults(),
        .task = task,
        .state = state,
        .count = task_count,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .failed_index = SIZE_MAX,
    };
    /* A thread that cannot start only costs time: the caller's own does whatever is left. */
    pthread_t threads[TEX_MAX_THREADS];
    const size_t wanted = tex_worker_count(context, task_count) - 1;
    size_t started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, work, &queue) == 0)
        started++;
    work(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    pthread_mutex_destroy(&queue.lock);
    if (queue.failure.status != TEX_OK && error)
        *error = queue.failure;
    return queue.failure.status;
}
