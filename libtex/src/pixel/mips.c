#include "pixel/mips.h"

#include "core/parallel.h"
#include "core/stream.h"
#include "pixel/cutout.h"
#include "pixel/resampler.h"

#include <stdlib.h>
#include <string.h>

/* A level up to this size also keeps its unrounded means to make the next one from, so that
 * rounding does not add up along the chain. */
enum { MOST_UNROUNDED_PIXELS = 1 << 20 };

typedef struct level_job {
    tex_resampler resampler;
    tex_image *level;
    float *unrounded; /* may be NULL */
    uint32_t task_rows;
    uint8_t *scratch;
} level_job;

uint32_t tex_mip_count(tex_shape shape) {
    uint32_t count = 1;
    for (uint32_t side = TEX_MAX(shape.width, shape.height); side > 1; side /= 2)
        count++;
    return count;
}

tex_shape tex_mip_shape(tex_shape shape, uint32_t level) {
    shape.width = TEX_MAX(shape.width >> level, 1U);
    shape.height = TEX_MAX(shape.height >> level, 1U);
    return shape;
}

static tex_status make_rows(void *state, size_t index, size_t worker, tex_error *error) {
    (void)error;
    const level_job *job = state;
    const tex_resampler *resampler = &job->resampler;
    void *scratch = job->scratch + worker * tex_resampler_scratch_bytes(resampler);
    const size_t row_size = (size_t)resampler->width * resampler->quantities->planes;
    const uint32_t first = (uint32_t)index * job->task_rows;
    for (uint32_t y = first; y < TEX_MIN(first + job->task_rows, resampler->height); y++) {
        float *row = resampler->row(resampler, y, scratch);
        if (job->unrounded)
            memcpy(job->unrounded + y * row_size, row, row_size * sizeof *row);
        tex_store_quantities(resampler->quantities, tex_image_row(job->level, y), row,
                             resampler->width);
    }
    return TEX_OK;
}

static tex_status run_job(level_job *job, tex_shape shape, const tex_context *context,
                          tex_error *error) {
    TEX_TRY(tex_resampler_plan(&job->resampler, context, error));
    TEX_TRY(tex_image_create(job->level, shape, error));
    if (tex_pixel_count(shape) <= MOST_UNROUNDED_PIXELS) {
        job->unrounded =
            malloc(tex_pixel_count(shape) * job->resampler.quantities->planes * sizeof(float));
        if (!job->unrounded)
            return TEX_FAIL_MEMORY(error);
    }
    const size_t tasks = (shape.height + job->task_rows - 1) / job->task_rows;
    const tex_context settled = tex_settle_workers(context, tasks);
    job->scratch = malloc(settled.threads * tex_resampler_scratch_bytes(&job->resampler));
    if (!job->scratch)
        return TEX_FAIL_MEMORY(error);
    return tex_parallel_for(&settled, tasks, make_rows, job, error);
}

/* `unrounded` goes from being the last level's to being the new one's. */
static tex_status add_level(tex_mips *mips, float **unrounded, const tex_quantities *quantities,
                            const tex_context *context, tex_error *error) {
    const tex_image *last = &mips->levels[mips->count - 1];
    const tex_shape shape = tex_mip_shape(last->shape, 1);
    level_job job = {
        .resampler = {.quantities = quantities,
                      .source = *last,
                      .loaded = *unrounded,
                      .width = shape.width,
                      .height = shape.height},
        .level = &mips->levels[mips->count++],
        .task_rows = tex_strip_rows(last->shape.width) / 2,
    };
    const tex_status status = run_job(&job, shape, context, error);
    free(job.scratch);
    tex_resampler_free(&job.resampler);
    free(*unrounded);
    *unrounded = job.unrounded;
    return status;
}

tex_status tex_mips_build(tex_mips *mips, const tex_image *image, tex_meaning meaning,
                          const tex_context *context, tex_error *error) {
    *mips = (tex_mips){.count = 1, .levels = {*image}};
    const bool cuts_out = tex_cuts_out(meaning, image->shape);
    const double coverage = cuts_out ? tex_coverage(image, meaning.cutout) : 1;
    float *unrounded = NULL;
    tex_quantities quantities;
    tex_status status = tex_quantities_init(&quantities, image, meaning, context, error);
    while (status == TEX_OK && mips->count < tex_mip_count(image->shape)) {
        status = add_level(mips, &unrounded, &quantities, context, error);
        if (status == TEX_OK && cuts_out)
            status = tex_restore_coverage(&mips->levels[mips->count - 1], meaning.cutout, coverage,
                                          error);
    }
    free(unrounded);
    tex_quantities_free(&quantities);
    if (status != TEX_OK)
        tex_mips_free(mips);
    return status;
}

void tex_mips_free(tex_mips *mips) {
    for (uint32_t level = 1; level < mips->count; level++)
        tex_image_free(&mips->levels[level]);
    *mips = (tex_mips){0};
}

enum { RING = 3 }; /* the most rows that lie over one of the next level */

struct tex_mip_rows {
    tex_quantities quantities;
    tex_resampler next[TEX_MOST_LEVELS]; /* from each level to the one after it */
    float *rings[TEX_MOST_LEVELS];
    void *scratch, *pixels;
    tex_row_taker *take;
    void *user;
};

tex_status tex_mip_rows_start(tex_mip_rows **rows, tex_shape shape, tex_meaning meaning,
                              tex_row_taker *take, void *user, const tex_context *context,
                              tex_error *error) {
    tex_mip_rows *made = *rows = calloc(1, sizeof *made);
    if (!made)
        return TEX_FAIL_MEMORY(error);
    *made = (tex_mip_rows){.take = take, .user = user, .pixels = calloc(1, tex_row_bytes(shape))};
    TEX_TRY(tex_quantities_init_plain(&made->quantities, shape, meaning, context, error));
    for (uint32_t i = 0; i < tex_mip_count(shape); i++) {
        const tex_shape from = tex_mip_shape(shape, i);
        const tex_shape to = tex_mip_shape(shape, i + 1);
        made->rings[i] = malloc(sizeof(float[RING]) * made->quantities.planes * from.width);
        made->next[i] = (tex_resampler){&made->quantities, {.shape = from},    made->rings[i], RING,
                                        .width = to.width, .height = to.height};
        TEX_TRY(made->rings[i] ? tex_resampler_plan(&made->next[i], context, error)
                               : TEX_FAIL_MEMORY(error));
    }
    made->scratch = malloc(tex_resampler_scratch_bytes(made->next));
    return made->scratch && made->pixels ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static float *ring_row(const tex_mip_rows *rows, uint32_t level, uint32_t y) {
    return rows->rings[level] +
           (size_t)(y % RING) * rows->quantities.planes * rows->next[level].source.shape.width;
}

void tex_mip_rows_add(tex_mip_rows *rows, uint32_t y, const void *pixels) {
    const tex_quantities *quantities = &rows->quantities;
    tex_load_quantities(quantities, ring_row(rows, 0, y), pixels, rows->next->source.shape.width);
    for (uint32_t level = 1; level < tex_mip_count(rows->next->source.shape); level++) {
        const tex_resampler *resampler = &rows->next[level - 1];
        const uint32_t below =
            (uint32_t)((uint64_t)y * resampler->height / resampler->source.shape.height);
        if (resampler->down.taps[resampler->down.first[below + 1] - 1].index != y)
            return;
        y = below;
        float *row = resampler->row(resampler, y, rows->scratch);
        float *kept = ring_row(rows, level, y);
        memcpy(kept, row, sizeof *row * quantities->planes * resampler->width);
        tex_store_quantities(quantities, rows->pixels, row, resampler->width);
        rows->take(rows->user, level, y, rows->pixels);
        if ((size_t)resampler->width * resampler->height > MOST_UNROUNDED_PIXELS)
            tex_load_quantities(quantities, kept, rows->pixels, resampler->width);
    }
}

void tex_mip_rows_free(tex_mip_rows *rows) {
    if (!rows)
        return;
    for (size_t i = 0; i < TEX_MOST_LEVELS; i++) {
        tex_resampler_free(&rows->next[i]);
        free(rows->rings[i]);
    }
    tex_quantities_free(&rows->quantities);
    free(rows->scratch);
    free(rows->pixels);
    free(rows);
}
