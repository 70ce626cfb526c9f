#include "core/parallel.h"

#include "platform/threads.h"

typedef struct task_queue {
    tex_context context;
    tex_task *task;
    void *state;
    size_t count;
    tex_mutex lock; /* guards the rest */
    size_t workers;
    size_t next;
    size_t done;
    size_t failed_index;
    tex_error failure;
} task_queue;

size_t tex_worker_count(const tex_context *context, size_t task_count) {
    if (task_count <= 1)
        return 1;
    const size_t wanted = context && context->threads ? context->threads : tex_processor_count();
    return TEX_MIN(wanted, TEX_MIN(task_count, TEX_MAX_THREADS));
}

static void work(void *argument) {
    task_queue *queue = argument;
    const tex_context *context = &queue->context;
    tex_mutex_lock(&queue->lock);
    const size_t worker = queue->workers++;
    while (queue->next < queue->count && queue->failure.status == TEX_OK) {
        const size_t index = queue->next++;
        tex_mutex_unlock(&queue->lock);
        tex_error error;
        error.message[0] = '\0';
        error.status = queue->task(queue->state, index, worker, &error);
        tex_mutex_lock(&queue->lock);
        const float done = (float)++queue->done / (float)queue->count;
        if (error.status == TEX_OK && context->progress && !context->progress(context->user, done))
            tex_fail(&error, TEX_ERROR_CANCELLED, "cancelled");
        if (error.status != TEX_OK && index < queue->failed_index) {
            queue->failed_index = index;
            queue->failure = error;
        }
    }
    tex_mutex_unlock(&queue->lock);
}

tex_status tex_parallel_for(const tex_context *context, size_t task_count, tex_task *task,
                            void *state, tex_error *error) {
    task_queue queue = {
        .context = context ? *context : tex_context_defaults(),
        .task = task,
        .state = state,
        .count = task_count,
        .lock = TEX_MUTEX_INIT,
        .failed_index = SIZE_MAX,
    };
    /* A thread that cannot start only costs time: the caller's own does whatever is left. */
    tex_thread threads[TEX_MAX_THREADS];
    const size_t wanted = tex_worker_count(context, task_count) - 1;
    size_t started = 0;
    while (started < wanted && tex_thread_start(&threads[started], work, &queue))
        started++;
    work(&queue);
    while (started > 0)
        tex_thread_join(&threads[--started]);
    tex_mutex_destroy(&queue.lock);
    if (queue.failure.status != TEX_OK && error)
        *error = queue.failure;
    return queue.failure.status;
}
