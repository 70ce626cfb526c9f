/* Running a frame's rows into a stream, or into the scene's own image. */
#include "core/parallel.h"
#include "platform/system.h"
#include "render/prepare.h"
#include "render/shadow.h"

#include <math.h>
#include <string.h>

/* A frame whose surfaces could take more than this is traced afresh each time. */
static const size_t MOST_KEPT_BYTES = (size_t)192 << 20;

/* One thread's: a canvas, then the rasteriser's tile. */
static size_t scratch_bytes(const tex_frame *frame) {
    return sizeof(tex_canvas) + (frame->triangles ? tex_triangles_scratch_bytes(frame) : 0);
}

static tex_canvas *canvas_in(void *scratch, const tex_frame *frame, void *pixels,
                             uint32_t first_row, tex_kept_spans *kept) {
    tex_canvas *canvas = scratch;
    canvas->frame = frame;
    canvas->pixels = pixels;
    canvas->first_row = first_row;
    canvas->kept = kept;
    return canvas;
}

static void draw_rows(tex_canvas *canvas, uint32_t rows) {
    tex_canvas_clear(canvas, rows);
    if (canvas->frame->triangles)
        tex_draw_triangles(canvas, canvas->first_row + rows, canvas + 1);
    else
        tex_draw_sphere(canvas, canvas->first_row + rows);
}

static tex_status sort_triangles(const tex_scene *scene, const tex_frame *frame, tex_error *error) {
    return frame->triangles ? tex_triangles_sort(frame->triangles, frame, &scene->context, error)
                            : TEX_OK;
}

static tex_status cast_shadows(const tex_scene *scene, tex_frame *frame, tex_error *error) {
    return frame->shadowed ? tex_draw_shadow_map(frame, &scene->context, error) : TEX_OK;
}

static tex_status render_strip(void *frame, tex_strip *strip, tex_error *error) {
    (void)error;
    draw_rows(canvas_in(strip->scratch, frame, strip->output, strip->first_row, NULL), strip->rows);
    return TEX_OK;
}

static void release_frame(void *frame) {
    tex_frame_free(frame);
}

static tex_status add_frame(tex_stream *stream, tex_scene *scene, const tex_preview_params *params,
                            tex_error *error) {
    tex_frame *frame = tex_stream_allocate(stream, sizeof *frame, release_frame);
    if (!frame)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_scene_frame(scene, params, frame, error));
    TEX_TRY(cast_shadows(scene, frame, error));
    TEX_TRY(sort_triangles(scene, frame, error));
    stream->meaning = (tex_meaning){TEX_ROLE_COLOR, .alpha = TEX_ALPHA_COVERAGE};
    const tex_stage stage = {.run = render_strip,
                             .state = frame,
                             .shape = frame->shape,
                             .scratch_bytes = scratch_bytes(frame)};
    return tex_stream_add(stream, stage, error);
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
        status = tex_scene_plan(scene, params, error);
    if (status == TEX_OK)
        status = tex_stream_preview(&stream, scene, params, error);
    status = tex_stream_finish(stream, status, image, error);
    tex_scene_free(scene);
    return status;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool same_surfaces(const tex_frame *a, const tex_frame *b) {
    bool same = a->material_count == b->material_count && a->triangles == b->triangles &&
                a->newest == b->newest && same_bytes(&a->camera, &b->camera, sizeof a->camera);
    for (size_t i = 0; same && i < a->material_count; i++)
        same = same_bytes(&a->materials[i].surface, &b->materials[i].surface,
                          sizeof(tex_surface_setup));
    return same;
}

static bool is_worth_keeping(const tex_frame *frame) {
    uint32_t planes = 0;
    for (size_t i = 0; i < frame->material_count; i++)
        planes = TEX_MAX(planes, frame->materials[i].surface.all_planes);
    const uint64_t side = (uint64_t)frame->camera.size * frame->camera.samples;
    return side * side / TEX_SPAN * tex_surfaces_bytes(planes) <= MOST_KEPT_BYTES;
}

static tex_status fit_bands(tex_last_frame *last, const tex_frame *frame, tex_error *error) {
    const size_t count = is_worth_keeping(frame) ? tex_band_count(&frame->camera) : 0;
    if (count != last->band_count) {
        tex_last_frame_drop_bands(last);
        last->bands = count ? calloc(count, sizeof *last->bands) : NULL;
        if (count && !last->bands)
            return TEX_FAIL_MEMORY(error);
        last->band_count = count;
    }
    for (size_t band = 0; band < count; band++) {
        last->bands[band].size = 0;
        /* Only drawing tells how many layers there are to blend. */
        last->bands[band].limit = frame->blends ? MOST_KEPT_BYTES / count : 0;
        last->bands[band].incomplete = false;
    }
    return TEX_OK;
}

static tex_status fit_image(tex_image *image, tex_shape shape, tex_error *error) {
    if (image->shape.width == shape.width && image->shape.sample == shape.sample)
        return TEX_OK;
    tex_image_free(image);
    return tex_image_create(image, shape, error);
}

/* A canvas leaves more than zeros behind, so another layout starts afresh. */
static tex_status fit_scratch(tex_last_frame *last, const tex_frame *frame, size_t workers,
                              tex_error *error) {
    const size_t bytes = scratch_bytes(frame);
    if (bytes == last->scratch_bytes && workers == last->workers &&
        frame->camera.samples == last->scratch_samples)
        return TEX_OK;
    last->scratch_samples = frame->camera.samples;
    tex_aligned_free(last->scratch);
    last->scratch = tex_aligned_alloc(_Alignof(tex_canvas), bytes * workers);
    last->scratch_bytes = last->scratch ? bytes : 0;
    last->workers = workers;
    if (!last->scratch)
        return TEX_FAIL_MEMORY(error);
    memset(last->scratch, 0, bytes * workers);
    return TEX_OK;
}

typedef struct frame_job {
    const tex_frame *frame;
    const tex_last_frame *last;
    bool relight;
    bool background_stays;
} frame_job;

static tex_status render_band(void *state, size_t band, size_t worker, tex_error *error) {
    (void)error;
    const frame_job *job = state;
    const tex_camera *camera = &job->frame->camera;
    const tex_last_frame *last = job->last;
    const uint32_t first = (uint32_t)band * tex_band_rows(camera);
    const uint32_t rows = TEX_MIN(tex_band_rows(camera), camera->size - first);
    tex_canvas *canvas = canvas_in(last->scratch + worker * last->scratch_bytes, job->frame,
                                   tex_image_row(&last->image, first), first,
                                   last->bands ? &last->bands[band] : NULL);
    if (!job->relight) {
        draw_rows(canvas, rows);
        return TEX_OK;
    }
    if (!job->background_stays)
        tex_canvas_clear(canvas, rows);
    tex_canvas_relight(canvas, &last->bands[band]);
    return TEX_OK;
}

static tex_status render_frame(tex_scene *scene, const tex_frame *frame, tex_error *error) {
    tex_last_frame *last = &scene->last;
    const frame_job job = {.frame = frame,
                           .last = last,
                           .relight = same_surfaces(&last->frame, frame),
                           .background_stays = frame->shape.sample == last->frame.shape.sample &&
                                               same_bytes(frame->background, last->frame.background,
                                                          sizeof frame->background)};
    tex_frame_free(&last->frame);
    const size_t bands = tex_band_count(&frame->camera);
    const tex_context settled = tex_settle_workers(&scene->context, bands);
    TEX_TRY(fit_image(&last->image, frame->shape, error));
    TEX_TRY(fit_scratch(last, frame, settled.threads, error));
    if (!job.relight) {
        TEX_TRY(fit_bands(last, frame, error));
        TEX_TRY(sort_triangles(scene, frame, error));
    }
    return tex_parallel_for(&settled, bands, render_band, (void *)&job, error);
}

tex_status tex_scene_render(tex_scene *scene, const tex_preview_params *params,
                            const tex_image **frame, tex_error *error) {
    tex_last_frame *last = &scene->last;
    tex_frame next;
    tex_status status = tex_scene_frame(scene, params, &next, error);
    if (status == TEX_OK)
        status = cast_shadows(scene, &next, error);
    if (status == TEX_OK)
        status = render_frame(scene, &next, error);
    bool kept = status == TEX_OK && last->bands;
    for (size_t band = 0; kept && band < last->band_count; band++)
        kept = !last->bands[band].incomplete;
    if (kept)
        last->frame = next;
    else
        tex_frame_free(&next);
    *frame = status == TEX_OK ? &last->image : NULL;
    return status;
}

static void read_probe(tex_probe *probe, const tex_frame *frame, const tex_surfaces *surfaces,
                       size_t place) {
    const tex_frame_material *material = &frame->materials[surfaces->span.material];
    const tex_light_setup *light = &material->light;
    float facing = 0;
    for (size_t c = 0; c < 3; c++) {
        probe->normal[c] = surfaces->planes[TEX_PLANE_NORMAL + c][place];
        facing += probe->normal[c] * light->direction[c];
    }
    if (material->surface.shift_plane)
        facing += surfaces->planes[material->surface.shift_plane][place];
    probe->hit = true;
    probe->material = material->name;
    probe->ramp_t = tex_clampf(
        light->shading.ramp_input == TEX_RAMP_INPUT_LAMBERT ? facing : 0.5F * facing + 0.5F, 0, 1);
    float down = 1 - (light->ramp_has_row ? light->ramp_v : probe->ramp_t);
    if (light->has_ramp_map && material->surface.planes == TEX_CHARACTER_PLANES)
        down = surfaces->planes[TEX_PLANE_RAMP_MAP][place];
    probe->ramp_row = tex_mapped_row(down, TEX_MAX(light->ramp_rows, 1U));
}

static tex_status probe_frame(tex_probe *probe, const tex_frame *frame, uint32_t x, uint32_t y,
                              tex_error *error) {
    const size_t bytes = scratch_bytes(frame);
    void *scratch = tex_aligned_alloc(_Alignof(tex_canvas), bytes);
    void *row = malloc(tex_row_bytes(frame->shape));
    tex_kept_spans kept = {.incomplete = !scratch || !row};
    if (!kept.incomplete)
        draw_rows(canvas_in(memset(scratch, 0, bytes), frame, row, y, &kept), 1);
    const tex_status status = kept.incomplete ? TEX_FAIL_MEMORY(error) : TEX_OK;
    size_t place = 0;
    const tex_surfaces *surfaces =
        status == TEX_OK ? tex_kept_spans_find(&kept, frame, x, y, &place) : NULL;
    if (surfaces)
        read_probe(probe, frame, surfaces, place);
    tex_kept_spans_free(&kept);
    free(row);
    tex_aligned_free(scratch);
    return status;
}

tex_status tex_scene_probe(tex_scene *scene, const tex_preview_params *params, uint32_t x,
                           uint32_t y, tex_probe *probe, tex_error *error) {
    *probe = (tex_probe){.material = ""};
    tex_frame frame;
    tex_status status = tex_scene_frame(scene, params, &frame, error);
    frame.camera.samples = 1;
    if (status == TEX_OK)
        status = cast_shadows(scene, &frame, error);
    const bool inside = x < frame.camera.size && y < frame.camera.size;
    if (status == TEX_OK && inside)
        status = sort_triangles(scene, &frame, error);
    if (status == TEX_OK && inside)
        status = probe_frame(probe, &frame, x, y, error);
    tex_frame_free(&frame);
    return status;
}
