/* What the renderer's suites share: one scene, and the camera of docs/preview.md in doubles. */
#ifndef TEST_SCENES_H
#define TEST_SCENES_H

#include "mesh/vector.h"
#include "render/preview.h"
#include "support/support.h"

#include <tex/file.h>

#include <math.h>
#include <stdio.h>

static const tex_vec3 EYE = {0, 0, 4.25};

static tex_scene *scene;
static tex_preview_params params;

static inline void start(const tex_context *context) {
    tex_scene_free(scene);
    ASSERT_OK(tex_scene_create(&scene, context, &last_error));
    params = tex_preview_defaults();
}

/* Takes "KEY=VALUE KEY=VALUE". */
static inline void set(const char *settings) {
    char key[32];
    char value[256];
    for (int used = 0; sscanf(settings, " %31[^=]=%255s%n", key, value, &used) == 2;
         settings += used)
        ASSERT_OK(tex_params_set(tex_preview_table(), &params, key, value, &last_error));
}

static inline void give(tex_kind kind, tex_image image) {
    ASSERT_OK(tex_scene_set_image(scene, kind, &image, &last_error));
    tex_image_free(&image);
}

/* One row of RGBA texels. */
static inline void write_row(const char *path, uint32_t width, const uint8_t *texels) {
    tex_image image = image_of((tex_shape){width, 1, 4, TEX_SAMPLE_U8}, texels);
    ASSERT_OK(tex_image_save(&image, path, NULL, &last_error));
    tex_image_free(&image);
}

static inline const tex_image *render(void) {
    const tex_image *frame = NULL;
    ASSERT_OK(tex_scene_render(scene, &params, &frame, &last_error));
    return frame;
}

/* By the path that keeps nothing between frames. */
static inline tex_image render_afresh(void) {
    tex_stream *stream = NULL;
    tex_image image;
    ASSERT_OK(tex_stream_preview(&stream, scene, &params, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &image, &last_error));
    tex_stream_close(stream);
    return image;
}

/* From the eye through a point that is counted in pixels from the picture's top left. */
static inline tex_vec3 ray_through(double x, double y) {
    const double pixel = 2 * tan(TEX_PI / 12) / (double)params.view.zoom / params.output.size;
    return tex_vec3_unit((tex_vec3){(x - params.output.size / 2.0) * pixel,
                                    (params.output.size / 2.0 - y) * pixel, -1});
}

/* The sphere's normal. False for a ray that misses it, or meets it near the rim. */
static inline bool meets_sphere(tex_vec3 ray, tex_vec3 *normal) {
    const double facing_squared = 1 - EYE.z * EYE.z * (1 - ray.z * ray.z);
    if (facing_squared < 0.25 * 0.25)
        return false;
    *normal = tex_vec3_add(EYE, tex_vec3_scale(ray, -EYE.z * ray.z - sqrt(facing_squared)));
    return true;
}

/* Of a 16-bit picture, by IEC 61966-2-1. */
static inline double light_at(const tex_image *image, uint32_t x, uint32_t y, uint32_t channel) {
    const double stored = sample_at(image, x, y, channel) / 65535.0;
    return stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
}

#endif
