/* Times one preview frame beside Mesa running our GLSL, and prints the medians as JSON.
 *
 * bench_frame FOLDER, which holds albedo.png, normal.png and mask.png. */
#include "engine/mesa.h"
#include "engine/shaders.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The timed sphere's flat faces shift texels about, so the pictures are compared on a fine one. */
enum { SIZE = 1024, TIMED_SEGMENTS = 64, FINE_SEGMENTS = 768, ROUNDS = 41 };

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[ROUNDS]) {
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

static void start_mesa(tex_scene *scene, const tex_preview_params *params, uint32_t segments) {
    tex_error error;
    tex_preview_params tiled = *params;
    tiled.tile_stated = true;
    tex_engine_material material = {.engine = TEX_ENGINE_GLSL, .name = "bench", .params = &tiled};
    require_ok(tex_scene_describe(scene, params, &material.scene, &error), &error);
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++)
        material.textures[slot] = material.scene.textured[slot] ? "" : NULL;
    tex_buffer vertex = {0};
    tex_buffer fragment = {0};
    require_ok(tex_write_shader(&vertex, "glsl.vert", &material, &error), &error);
    require_ok(tex_write_shader(&fragment, "glsl.frag", &material, &error), &error);
    mesa_start(&(mesa_setup){vertex.data, fragment.data, SIZE, segments, .srgb_target = true});
    tex_buffer_free(&vertex);
    tex_buffer_free(&fragment);
    mesa_add_texture("albedo_map", params->albedo, true, true);
    mesa_add_texture("normal_map", params->normal, false, true);
    mesa_add_texture("mask_map", params->mask, false, true);
    mesa_draw();
}

static const tex_image *render(tex_scene *scene, const tex_preview_params *params) {
    tex_error error;
    const tex_image *frame = NULL;
    require_ok(tex_scene_render(scene, params, &frame, &error), &error);
    return frame;
}

/* In 8-bit steps, over the colour of the pixels that both draw. */
static double mean_difference(const tex_image *ours) {
    tex_image theirs = mesa_picture();
    const uint8_t *a = ours->pixels;
    const uint8_t *b = theirs.pixels;
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < (size_t)SIZE * SIZE * 4; i += 4) {
        for (size_t c = 0; c < 3 && a[i + 3] && b[i + 3]; c++, count++)
            sum += abs(a[i + c] - b[i + c]);
    }
    tex_image_free(&theirs);
    return count ? sum / (double)count : UINT8_MAX;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench_frame FOLDER\n", stderr);
        return 2;
    }
    tex_preview_params params = tex_preview_defaults();
    params.size = SIZE;
    params.samples = 1;
    params.filter = TEX_FILTER_BILINEAR;
    snprintf(params.albedo, sizeof params.albedo, "%s/albedo.png", argv[1]);
    snprintf(params.normal, sizeof params.normal, "%s/normal.png", argv[1]);
    snprintf(params.mask, sizeof params.mask, "%s/mask.png", argv[1]);
    tex_error error;
    tex_scene *scene = NULL;
    require_ok(tex_scene_create(&scene, NULL, &error), &error);
    start_mesa(scene, &params, FINE_SEGMENTS);
    const double difference = mean_difference(render(scene, &params));
    mesa_stop();
    start_mesa(scene, &params, TIMED_SEGMENTS);

    double frame[ROUNDS];
    double relight[ROUNDS];
    double mesa[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        const double start = now_ms();
        params.turn[0] += 0.1F; /* so that nothing of the last frame can be used */
        render(scene, &params);
        const double traced = now_ms();
        params.light[0] += 0.01F;
        render(scene, &params);
        const double relit = now_ms();
        mesa_draw();
        mesa[i] = now_ms() - relit;
        frame[i] = traced - start;
        relight[i] = relit - traced;
    }
    printf("{\"frame_ms\": %.3f, \"relight_ms\": %.3f, \"mesa_ms\": %.3f, \"mean_difference\": "
           "%.3f}\n",
           median(frame), median(relight), median(mesa), difference);
    tex_scene_free(scene);
    mesa_stop();
    return 0;
}
