#include "render/shadow.h"

#include "core/parallel.h"
#include "render/raster.h"

#include <string.h>

typedef struct shadow_job {
    const tex_frame *light;
    int32_t *words; /* a tile for each worker */
} shadow_job;

static void store_depths(uint16_t *restrict row, const int32_t *restrict depths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float nearness;
        memcpy(&nearness, &depths[i], sizeof nearness);
        const int32_t code =
            (int32_t)((nearness - (TEX_SHADOW_NEARNESS - TEX_SHADOW_REACH)) * TEX_SHADOW_STEPS);
        row[i] = (uint16_t)(code < 0 ? 0 : code);
    }
}

static tex_status draw_band(void *state, size_t band, size_t worker, tex_error *error) {
    (void)error;
    const shadow_job *job = state;
    const tex_camera *camera = &job->light->camera;
    const uint32_t top = (uint32_t)band * tex_band_rows(camera);
    const uint32_t bottom = TEX_MIN(top + tex_band_rows(camera), camera->size);
    uint16_t *map = job->light->triangles->shadow_depths;
    memset(map + (size_t)top * camera->size, 0, sizeof *map * (bottom - top) * camera->size);
    for (uint32_t left = 0; left < camera->size; left += tex_tile_pixels(camera)) {
        const tex_tile tile = tex_tile_draw(job->light, left, top, bottom,
                                            job->words + worker * tex_tile_words(camera));
        for (int32_t y = tile.top; y < tile.bottom && tile.first_drawn <= tile.last_drawn; y++)
            store_depths(map + (size_t)y * camera->size + tile.first_drawn,
                         tile.depths + tex_tile_index(&tile, tile.first_drawn, y),
                         (size_t)(tile.last_drawn - tile.first_drawn) + 1);
        tex_tile_clear(&tile);
    }
    return TEX_OK;
}

tex_status tex_draw_shadow_map(tex_frame *frame, const tex_context *context, tex_error *error) {
    tex_triangles *triangles = frame->triangles;
    tex_frame light = *frame;
    light.casts_shadows = true;
    light.outlined = light.blends = false;
    light.camera =
        tex_shadow_camera(&frame->camera, frame->materials->light.direction, frame->shadow.basis);
    const uint32_t side = light.camera.size;
    if (side != triangles->shadow_side) {
        free(triangles->shadow_depths);
        triangles->shadow_depths = calloc((size_t)side * side + TEX_FETCH_VALUES, sizeof(uint16_t));
        triangles->shadow_side = triangles->shadow_depths ? side : 0;
        if (!triangles->shadow_depths)
            return TEX_FAIL_MEMORY(error);
    }
    frame->shadow.depths = triangles->shadow_depths;
    frame->shadow.side = (int32_t)side;
    frame->shadow.texel = light.camera.pixel;
    TEX_TRY(tex_triangles_sort(triangles, &light, context, error));
    const size_t bands = tex_band_count(&light.camera);
    const tex_context settled = tex_settle_workers(context, bands);
    shadow_job job = {&light,
                      calloc(settled.threads * tex_tile_words(&light.camera), sizeof(int32_t))};
    const tex_status status = job.words ? tex_parallel_for(&settled, bands, draw_band, &job, error)
                                        : TEX_FAIL_MEMORY(error);
    free(job.words);
    return status;
}
