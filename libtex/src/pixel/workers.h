/* Sizing scratch for tex_parallel_for. */
#ifndef TEX_PIXEL_WORKERS_H
#define TEX_PIXEL_WORKERS_H

#include "core/parallel.h"

/* The context with `threads` settled for that many tasks. Scratch is sized by it, and the tasks are
 * run with it: asked twice, the number of processors may have grown in between. */
static inline tex_context tex_settle_workers(const tex_context *context, size_t task_count) {
    tex_context settled = context ? *context : tex_context_defaults();
    settled.threads = (uint32_t)tex_worker_count(context, task_count);
    return settled;
}

#endif
