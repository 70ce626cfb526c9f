/* The strip runner. */
#include "core/parallel.h"
#include "core/stream.h"
#include "platform/threads.h"

#include <stdlib.h>

enum { STRIP_PIXELS = 1 << 17, FEWEST_STRIP_ROWS = 16, CACHE_LINE = 64 };

typedef struct strip_run {
    const tex_stream *stream;
    uint32_t strip_rows;
    /* Each worker's share of `memory` is two strip buffers, then each stage's scratch. */
    uint8_t *memory;
    size_t buffer_bytes;
    size_t worker_bytes;
    tex_mutex lock; /* guards the rest */
    tex_condition turn_passed;
    size_t *turns; /* for each ordered stage, the strip that it takes next */
    size_t first_failed;
} strip_run;

uint32_t tex_strip_rows(uint32_t width) {
    return TEX_MAX(STRIP_PIXELS / width / 4 * 4, (uint32_t)FEWEST_STRIP_ROWS);
}

static size_t padded(size_t bytes) {
    return (bytes + TEX_STRIP_SLACK + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

/* False if an earlier strip failed, and so will never pass the turn on. */
static bool await_turn(strip_run *run, size_t stage, size_t index) {
    tex_mutex_lock(&run->lock);
    while (run->turns[stage] != index && run->first_failed > index)
        tex_condition_wait(&run->turn_passed, &run->lock);
    const bool arrived = run->first_failed > index;
    tex_mutex_unlock(&run->lock);
    return arrived;
}

static void pass_turn(strip_run *run, size_t stage, size_t index, tex_status status) {
    tex_mutex_lock(&run->lock);
    if (status == TEX_OK)
        run->turns[stage]++;
    else
        run->first_failed = TEX_MIN(run->first_failed, index);
    tex_condition_broadcast(&run->turn_passed);
    tex_mutex_unlock(&run->lock);
}

static tex_status carry_strip(void *state, size_t index, size_t worker, tex_error *error) {
    strip_run *run = state;
    const tex_stream *stream = run->stream;
    uint8_t *buffers = run->memory + worker * run->worker_bytes;
    uint8_t *scratch = buffers + 2 * run->buffer_bytes;
    tex_strip strip = {.first_row = (uint32_t)index * run->strip_rows};
    strip.rows = TEX_MIN(run->strip_rows, stream->shape.height - strip.first_row);

    const size_t first =
        stream->top && strip.first_row < stream->top->shape.height ? stream->top_stages : 0;
    if (first > 0) {
        strip.result = tex_image_row(stream->top, strip.first_row);
        strip.result_size = strip.rows * tex_row_bytes(stream->top->shape);
    }
    for (size_t s = 0; s < first; s++)
        scratch += padded(stream->stages[s].scratch_bytes);

    for (size_t s = first; s < stream->stage_count; s++) {
        const tex_stage *stage = &stream->stages[s];
        const bool first_is_taken =
            (uintptr_t)strip.result - (uintptr_t)buffers < run->buffer_bytes;
        strip.input = strip.result;
        strip.input_size = strip.result_size;
        strip.result = strip.output = first_is_taken ? buffers + run->buffer_bytes : buffers;
        strip.result_size = strip.rows * tex_row_bytes(stage->shape);
        strip.scratch = scratch;
        scratch += padded(stage->scratch_bytes);

        if (stage->ordered && !await_turn(run, s, index))
            return TEX_FAIL(error, TEX_ERROR_CANCELLED, "an earlier strip failed");
        const tex_status status = stage->run(stage->state, &strip, error);
        if (stage->ordered || status != TEX_OK)
            pass_turn(run, s, index, status);
        TEX_TRY(status);
    }
    return TEX_OK;
}

static void plan_memory(strip_run *run) {
    const tex_stream *stream = run->stream;
    const size_t rows = TEX_MIN(run->strip_rows, stream->shape.height);
    for (size_t s = 0; s < stream->stage_count; s++) {
        const tex_stage *stage = &stream->stages[s];
        const size_t output = TEX_MAX(stage->output_bytes, rows * tex_row_bytes(stage->shape));
        run->buffer_bytes = TEX_MAX(run->buffer_bytes, padded(output));
        run->worker_bytes += padded(stage->scratch_bytes);
    }
    run->worker_bytes += 2 * run->buffer_bytes;
}

static size_t strips_in(tex_shape shape) {
    return (shape.height - 1) / tex_strip_rows(shape.width) + 1;
}

tex_status tex_run_strips(const tex_stream *stream, size_t count, tex_error *error) {
    strip_run run = {
        .stream = stream,
        .strip_rows = tex_strip_rows(stream->shape.width),
        .lock = TEX_MUTEX_INIT,
        .turn_passed = TEX_CONDITION_INIT,
        .first_failed = SIZE_MAX,
    };
    plan_memory(&run);
    const size_t strips = TEX_MIN(count, strips_in(stream->shape));
    const tex_context context = tex_settle_workers(&stream->context, strips);

    uint8_t *memory = calloc(context.threads * run.worker_bytes + CACHE_LINE, 1);
    run.turns = calloc(stream->stage_count + 1, sizeof *run.turns);
    tex_status status = memory && run.turns ? TEX_OK : TEX_FAIL_MEMORY(error);
    if (status == TEX_OK) {
        for (size_t s = 0; stream->top && s < stream->top_stages; s++)
            run.turns[s] = strips_in(stream->top->shape);
        run.memory = memory + -(uintptr_t)memory % CACHE_LINE;
        status = tex_parallel_for(&context, strips, carry_strip, &run, error);
    }
    free(run.turns);
    free(memory);
    tex_condition_destroy(&run.turn_passed);
    tex_mutex_destroy(&run.lock);
    return status;
}

tex_status tex_stream_run(tex_stream *stream, tex_error *error) {
    const tex_status status = tex_run_strips(stream, SIZE_MAX, error);
    stream->stage_count = 0;
    stream->spent = true;
    stream->image = stream->top = NULL;
    return status;
}
