/* Numbered tasks on several threads. */
#ifndef TEX_CORE_PARALLEL_H
#define TEX_CORE_PARALLEL_H

#include "core/common.h"

/* `worker` is below tex_worker_count, and no two running tasks share one: it indexes scratch. */
typedef tex_status tex_task(void *state, size_t index, size_t worker, tex_error *error);

/* How many threads tex_parallel_for uses at most. At least 1. */
size_t tex_worker_count(const tex_context *context, size_t task_count);

/* The context with `threads` settled for that many tasks. Size scratch by it, and run the tasks
 * with it: asked twice, the number of processors may have grown in between. */
static inline tex_context tex_settle_workers(const tex_context *context, size_t task_count) {
    tex_context settled = context ? *context : tex_context_defaults();
    settled.threads = (uint32_t)tex_worker_count(context, task_count);
    return settled;
}

/* Starts tasks in order and reports progress. After a failure it starts no more, and gives the
 * error of the lowest index, so that messages do not depend on timing. */
tex_status tex_parallel_for(const tex_context *context, size_t task_count, tex_task *task,
                            void *state, tex_error *error);

#endif
