/* From the rasteriser's tiles to spans of one material, so that each sample that shows is shaded
 * once. */
#include "render/canvas.h"
#include "render/raster.h"

#include <string.h>

enum { MOST_BLENDED_LAYERS = 64 };

size_t tex_triangles_scratch_bytes(const tex_frame *frame) {
    return tex_tile_words(&frame->camera) * sizeof(int32_t) +
           (frame->blends ? tex_peeling_bytes(&frame->camera) : 0);
}

/* One sample of each pixel in a patch, on its way into spans. */
typedef struct layer {
    tex_canvas *canvas;
    const tex_peeling *peeling; /* NULL unless the frame blends */
    uint32_t rows;
    uint32_t across, down;            /* which sample */
    uint64_t waiting[TEX_PATCH_ROWS]; /* a bit for each hit that is in no span yet */
    int32_t faces[TEX_PATCH_ROWS][TEX_SPAN];
    tex_span span;
    tex_fragments fragments;
} layer;

static void take_layer(layer *samples, const tex_tile *tile) {
    const tex_frame *frame = samples->canvas->frame;
    const tex_patch *patch = &samples->canvas->patch;
    const uint32_t step = frame->camera.samples;
    for (uint32_t row = 0; row < samples->rows; row++) {
        const int32_t *faces =
            tile->faces + tex_tile_index(tile, (int32_t)(patch->left * step + samples->across),
                                         (int32_t)((patch->top + row) * step + samples->down));
        if (step == 1)
            memcpy(samples->faces[row], faces, sizeof samples->faces[row]);
        for (size_t x = 0; step > 1 && x < TEX_SPAN; x++)
            samples->faces[row][x] = faces[x * step];
        samples->waiting[row] = frame->kernels->find_above(samples->faces[row], 0) &
                                UINT64_MAX >> (TEX_SPAN - patch->width);
    }
}

/* Turns each hit's alpha into its share of what its ray sees. That does not depend on the light, so
 * layers are summed in any order, and lit again, like any other samples. */
static void weigh_hits(const layer *samples, tex_surfaces *surfaces) {
    const tex_frame *frame = samples->canvas->frame;
    float *weights =
        surfaces->planes[frame->materials[surfaces->span.material].surface.weight_plane];
    for (uint64_t left = surfaces->span.hits; left; left &= left - 1) {
        const int i = __builtin_ctzll(left);
        float *through = &samples->peeling->transmittance[tex_tile_index(
            &samples->peeling->layer, samples->fragments.x[i], samples->fragments.y[i])];
        weights[i] *= *through;
        *through -= weights[i];
        surfaces->span.hits ^= (uint64_t)(weights[i] == 0) << i;
    }
}

static void shade_span(layer *samples) {
    const tex_frame *frame = samples->canvas->frame;
    if (samples->span.runs == 0)
        return;
    tex_surfaces *surfaces = tex_canvas_room(samples->canvas, &samples->span);
    frame->kernels->trace_faces(frame, &samples->fragments, surfaces);
    if (samples->peeling)
        weigh_hits(samples, surfaces);
    tex_canvas_add(samples->canvas, surfaces);
    samples->span.runs = 0;
    samples->span.hits = 0;
}

static void add_run(layer *samples, uint32_t row, uint32_t column, uint8_t hits) {
    const tex_patch *patch = &samples->canvas->patch;
    const tex_camera *camera = &samples->canvas->frame->camera;
    tex_span *span = &samples->span;
    const size_t run = span->runs++;
    span->hits |= (uint64_t)hits << run * TEX_RUN;
    span->row[run] = (uint8_t)row;
    span->column[run] = (uint8_t)column;
    span->y[run] = (float)camera->size / 2 - (float)(patch->top + row) -
                   tex_sample_offset(samples->down, camera->samples);
    const uint32_t step = camera->samples;
    const uint32_t x = (patch->left + column) * step + samples->across;
    const uint32_t y = (patch->top + row) * step + samples->down;
    for (uint32_t i = 0; i < TEX_RUN; i++) {
        samples->fragments.x[run * TEX_RUN + i] = (int32_t)(x + i * step);
        samples->fragments.y[run * TEX_RUN + i] = (int32_t)y;
    }
    memcpy(&samples->fragments.face[run * TEX_RUN], &samples->faces[row][column],
           sizeof(int32_t[TEX_RUN]));
    if (span->runs == TEX_SPAN_RUNS)
        shade_span(samples);
}

static uint64_t hits_of_material(const layer *samples, uint32_t row, uint16_t material) {
    const tex_frame *frame = samples->canvas->frame;
    uint64_t hits = samples->waiting[row];
    if (frame->material_count == 1)
        return hits;
    if (frame->surface_count == 1) {
        const int32_t last_own = tex_face_of(frame->triangles->mesh->triangle_count - 1, true);
        const uint64_t hull = frame->kernels->find_above(samples->faces[row], last_own);
        return hits & (material ? hull : ~hull);
    }
    for (uint64_t left = hits; left; left &= left - 1) {
        const int x = __builtin_ctzll(left);
        hits ^= (uint64_t)(tex_material_of(frame, samples->faces[row][x]) != material) << x;
    }
    return hits;
}

/* Shades the material of the first hit that waits in `first_row`, wherever it shows. */
static void shade_material(layer *samples, uint32_t first_row) {
    const int32_t face = samples->faces[first_row][__builtin_ctzll(samples->waiting[first_row])];
    samples->span.material = tex_material_of(samples->canvas->frame, face);
    for (uint32_t row = first_row; row < samples->rows; row++) {
        uint64_t hits = hits_of_material(samples, row, samples->span.material);
        samples->waiting[row] ^= hits;
        for (uint32_t column = 0; hits; column += TEX_RUN, hits >>= TEX_RUN) {
            if ((uint8_t)hits)
                add_run(samples, row, column, (uint8_t)hits);
        }
    }
    shade_span(samples);
}

static void shade_samples(tex_canvas *canvas, const tex_tile *tile, const tex_peeling *peeling) {
    const tex_camera *camera = &canvas->frame->camera;
    layer samples;
    samples.canvas = canvas;
    samples.peeling = peeling;
    samples.rows = (uint32_t)(tile->bottom - tile->top) / camera->samples;
    samples.span = (tex_span){0};
    for (samples.down = 0; samples.down < camera->samples; samples.down++) {
        for (samples.across = 0; samples.across < camera->samples; samples.across++) {
            samples.span.x = (float)canvas->patch.left - (float)camera->size / 2 +
                             tex_sample_offset(samples.across, camera->samples);
            take_layer(&samples, tile);
            for (uint32_t row = 0; row < samples.rows; row++) {
                while (samples.waiting[row])
                    shade_material(&samples, row);
            }
        }
    }
}

static void shade_patch(tex_canvas *canvas, const tex_tile *tile, tex_patch patch, void *bytes) {
    const tex_frame *frame = canvas->frame;
    tex_canvas_begin(canvas, patch);
    if (frame->blends) {
        tex_peeling peeling = tex_peeling_start(frame, tile, patch.left, bytes);
        for (size_t i = 0; i < MOST_BLENDED_LAYERS && tex_peel(frame, &peeling); i++)
            shade_samples(canvas, &peeling.layer, &peeling);
        shade_samples(canvas, tile, &peeling);
    } else {
        shade_samples(canvas, tile, NULL);
    }
    tex_canvas_end(canvas);
}

static void draw_tile(tex_canvas *canvas, uint32_t left, uint32_t top, uint32_t bottom,
                      int32_t *scratch) {
    const tex_camera *camera = &canvas->frame->camera;
    const uint32_t samples = camera->samples;
    const tex_tile tile = tex_tile_draw(canvas->frame, left, top, bottom, scratch);
    if (tile.first_drawn > tile.last_drawn)
        return;
    for (uint32_t x = (uint32_t)tile.first_drawn / samples / TEX_SPAN * TEX_SPAN;
         x * samples <= (uint32_t)tile.last_drawn; x += TEX_SPAN)
        shade_patch(
            canvas, &tile,
            (tex_patch){.left = x, .top = top, .width = TEX_MIN(TEX_SPAN, camera->size - x)},
            scratch + tex_tile_words(camera));
    tex_tile_clear(&tile);
}

void tex_draw_triangles(tex_canvas *canvas, uint32_t end_row, void *scratch) {
    const tex_camera *camera = &canvas->frame->camera;
    const uint32_t band_rows = tex_band_rows(camera);
    for (uint32_t top = canvas->first_row; top < end_row;) {
        const uint32_t bottom = TEX_MIN((top / band_rows + 1) * band_rows, end_row);
        for (uint32_t left = 0; left < camera->size; left += tex_tile_pixels(camera))
            draw_tile(canvas, left, top, bottom, scratch);
        top = bottom;
    }
}
