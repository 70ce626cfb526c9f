/* Running a frame's rows into a stream, or into the scene's own image. */
#include "core/parallel.h"
#include "core/stream.h"
#include "render/scene.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_A_TASK = 16 };

/* A frame with more surfaces than this is traced afresh each time. */
static const size_t MOST_STORE_BYTES = (size_t)128 << 20;

static tex_status render_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tex_frame *frame = state;
    for (uint32_t row = 0; row < strip->rows; row++)
        tex_frame_render_row(frame, (tex_surface_store){0}, strip->first_row + row,
                             (char *)strip->output + row * tex_row_bytes(frame->shape));
    return TEX_OK;
}

static tex_status add_frame(tex_stream *stream, tex_scene *scene, const tex_preview_params *params,
                            tex_error *error) {
    tex_frame *frame = tex_stream_allocate(stream, sizeof *frame, NULL);
    if (!frame)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_scene_frame(scene, params, frame, error));
    stream->meaning = (tex_meaning){.role = TEX_ROLE_COLOR};
    return tex_stream_add(
        stream, (tex_stage){.run = render_strip, .state = frame, .shape = frame->shape}, error);
}

tex_status tex_stream_preview(tex_stream **stream, tex_scene *scene,
                              const tex_preview_params *params, tex_error *error) {
    TEX_TRY(tex_stream_create(stream, "preview", &scene->context, error));
    const tex_status status = add_frame(*stream, scene, params, error);
    if (status != TEX_OK) {
        tex_stream_close(*stream);
        *stream = NULL;
    }
    return status;
}

tex_status tex_preview(tex_image *image, const tex_preview_params *params, tex_error *error) {
    tex_scene *scene = NULL;
    tex_stream *stream = NULL;
    tex_status status = tex_scene_create(&scene, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_preview(&stream, scene, params, error);
    status = tex_stream_finish(stream, status, image, error);
    tex_scene_free(scene);
    return status;
}

static bool same_floats(const float *a, const float *b, size_t count) {
    return memcmp(a, b, count * sizeof *a) == 0;
}

static bool same_surface(const tex_surface_setup *a, const tex_surface_setup *b) {
    bool same = a->albedo == b->albedo && a->normal == b->normal && a->mask == b->mask &&
                a->tint == b->tint && a->size == b->size && a->samples == b->samples &&
                a->filter == b->filter && a->bump_scale == b->bump_scale &&
                same_floats(a->tile, b->tile, 2) && same_floats(a->base_color, b->base_color, 3);
    for (size_t i = 0; i < 3; i++)
        same = same && same_floats(a->axes[i], b->axes[i], 3);
    return same;
}

static tex_status fit_store(tex_scene *scene, const tex_frame *frame, tex_error *error) {
    scene->store.filled = scene->store.filled && same_surface(&scene->stored, &frame->surface);
    scene->stored = frame->surface;
    const size_t wanted = tex_frame_span_count(frame);
    const size_t count = wanted <= MOST_STORE_BYTES / sizeof(tex_surfaces) ? wanted : 0;
    if (count == scene->store_count)
        return TEX_OK;
    free(scene->store.spans);
    scene->store = (tex_surface_store){
        count ? aligned_alloc(_Alignof(tex_surfaces), count * sizeof(tex_surfaces)) : NULL, false};
    scene->store_count = scene->store.spans ? count : 0;
    return scene->store_count == count ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static tex_status fit_image(tex_image *image, tex_shape shape, tex_error *error) {
    if (image->shape.width == shape.width && image->shape.sample == shape.sample)
        return TEX_OK;
    tex_image_free(image);
    return tex_image_create(image, shape, error);
}

typedef struct frame_job {
    const tex_scene *scene;
    tex_frame frame;
} frame_job;

static tex_status render_rows(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const frame_job *job = state;
    const uint32_t first = (uint32_t)index * ROWS_A_TASK;
    for (uint32_t y = first; y < TEX_MIN(first + ROWS_A_TASK, job->frame.shape.height); y++)
        tex_frame_render_row(&job->frame, job->scene->store, y,
                             tex_image_row(&job->scene->image, y));
    return TEX_OK;
}

tex_status tex_scene_render(tex_scene *scene, const tex_preview_params *params,
                            const tex_image **frame, tex_error *error) {
    frame_job job = {.scene = scene};
    *frame = NULL;
    TEX_TRY(tex_scene_frame(scene, params, &job.frame, error));
    TEX_TRY(fit_image(&scene->image, job.frame.shape, error));
    TEX_TRY(fit_store(scene, &job.frame, error));
    const size_t tasks = (job.frame.shape.height + ROWS_A_TASK - 1) / ROWS_A_TASK;
    TEX_TRY(tex_parallel_for(&scene->context, tasks, render_rows, &job, error));
    scene->store.filled = scene->store.spans != NULL;
    *frame = &scene->image;
    return TEX_OK;
}
