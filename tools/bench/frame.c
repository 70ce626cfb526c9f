/* Times preview frames beside Mesa running our GLSL, and prints the medians as JSON.
 *
 * bench_frame FOLDER draws the sphere, lit, with FOLDER's albedo.png, normal.png and mask.png.
 * bench_frame FOLDER MESH ENVIRONMENT draws a mesh, pbr, with packed.png for the mask. Mesa's
 * shader has no environment, and it culls back faces, so it has the lighter job. */
#define GL_GLEXT_PROTOTYPES
#include "engine/mesa.h"
#include "engine/shaders.h"
#include "platform/system.h"
#include "render/preview.h"

#include <tex/mesh.h>

#include <GL/gl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The timed sphere's flat faces shift texels about, so the pictures are compared on a fine one. */
enum { SIZE = 1024, TIMED_SEGMENTS = 64, FINE_SEGMENTS = 768, ROUNDS = 41 };

/* In milliseconds: on the wall, and of all threads' work. */
typedef struct timing {
    double wall[ROUNDS], processor[ROUNDS];
} timing;

static void tick(timing *times, size_t round, double sign) {
    times->wall[round] += sign * tex_seconds() * 1e3;
    times->processor[round] += sign * (double)clock() * 1e3 / CLOCKS_PER_SEC;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_medians(const char *name, timing *times) {
    qsort(times->wall, ROUNDS, sizeof(double), compare_times);
    qsort(times->processor, ROUNDS, sizeof(double), compare_times);
    printf("\"%s_ms\": %.3f, \"%s_processor_ms\": %.3f, ", name, times->wall[ROUNDS / 2], name,
           times->processor[ROUNDS / 2]);
}

static void upload(GLenum target, const void *data, size_t bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
}

/* In place of the sphere, with a depth buffer. */
static void give_mesa_mesh(const tex_mesh *mesh) {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    const float *attributes[] = {mesh->positions, mesh->normals, mesh->tangents, mesh->uvs};
    const GLint sizes[] = {3, 3, 4, 2};
    for (GLuint i = 0; i < 4; i++) {
        upload(GL_ARRAY_BUFFER, attributes[i], sizeof(float) * sizes[i] * mesh->vertex_count);
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, sizes[i], GL_FLOAT, GL_FALSE, 0, NULL);
    }
    upload(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, sizeof(uint32_t[3]) * mesh->triangle_count);

    GLuint depths = 0;
    glGenRenderbuffers(1, &depths);
    glBindRenderbuffer(GL_RENDERBUFFER, depths);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depths);
    glEnable(GL_DEPTH_TEST);
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    const float zoom = (float)(1 / tan(TEX_PI / 12));
    const float columns[] = {zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -2, -1, 0, 0, 0, 4.25F};
    glUniformMatrix4fv(glGetUniformLocation((GLuint)program, "view_projection"), 1, GL_FALSE,
                       columns);
}

static void draw_with_mesa(const tex_mesh *mesh) {
    if (!mesh) {
        mesa_draw();
        return;
    }
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * mesh->triangle_count), GL_UNSIGNED_INT, NULL);
    glFinish();
}

static void start_mesa(tex_scene *scene, const tex_preview_params *params, const tex_mesh *mesh,
                       const char *third_map, uint32_t segments) {
    tex_error error;
    tex_engine_material material = {
        .engine = TEX_ENGINE_GLSL, .name = "bench", .view = &params->view};
    require_ok(tex_scene_describe(scene, params, NULL, &material.surface, &error), &error);
    memcpy(material.surface.shading.tile, tex_usual_tile(&params->view), sizeof(float[2]));
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_ROUGHNESS; kind++)
        material.textures[kind] = tex_surface_has(&material.surface, kind) ? "" : NULL;
    material.textures[TEX_TEXTURE_PACKED] = mesh ? "" : NULL;
    tex_buffer vertex = {0};
    tex_buffer fragment = {0};
    require_ok(tex_write_shader(&vertex, "glsl.vert", &material, &error), &error);
    require_ok(tex_write_shader(&fragment, "glsl.frag", &material, &error), &error);
    mesa_start(&(mesa_setup){vertex.data, fragment.data, SIZE, segments, .srgb_target = true});
    tex_buffer_free(&vertex);
    tex_buffer_free(&fragment);
    mesa_add_texture("albedo_map", params->maps[TEX_KIND_ALBEDO], true, true);
    mesa_add_texture("normal_map", params->maps[TEX_KIND_NORMAL], false, true);
    mesa_add_texture(mesh ? "packed_map" : "mask_map", third_map, false, true);
    if (mesh)
        give_mesa_mesh(mesh);
    draw_with_mesa(mesh);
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

static void race(tex_scene *scene, tex_preview_params *params, const tex_mesh *mesh) {
    static timing frame;
    static timing relight;
    static timing mesa;
    for (size_t i = 0; i < ROUNDS; i++) {
        params->view.turn[0] += 0.1F; /* so that nothing of the last frame can be used */
        tick(&frame, i, -1);
        render(scene, params);
        tick(&frame, i, 1);
        params->view.light[0] += 0.01F;
        tick(&relight, i, -1);
        render(scene, params);
        tick(&relight, i, 1);
        tick(&mesa, i, -1);
        draw_with_mesa(mesh);
        tick(&mesa, i, 1);
    }
    print_medians("frame", &frame);
    print_medians("relight", &relight);
    print_medians("mesa", &mesa);
}

#define SET(field, ...) tex_format_text(field, sizeof(field), __VA_ARGS__)

int main(int argc, char **argv) {
    if (argc != 2 && argc != 4) {
        fputs("usage: bench_frame FOLDER [MESH ENVIRONMENT]\n", stderr);
        return 2;
    }
    tex_error error;
    tex_mesh *mesh = NULL;
    tex_preview_params params = tex_preview_defaults();
    char third_map[TEX_TEXT_SIZE];
    params.output.size = SIZE;
    params.output.samples = 1;
    params.shading.filter = TEX_FILTER_BILINEAR;
    SET(params.maps[TEX_KIND_ALBEDO], "%s/albedo.png", argv[1]);
    SET(params.maps[TEX_KIND_NORMAL], "%s/normal.png", argv[1]);
    SET(third_map, "%s/%s.png", argv[1], argc == 4 ? "packed" : "mask");
    if (argc == 4) {
        require_ok(tex_mesh_load(&mesh, argv[2], NULL, &error), &error);
        SET(params.view.mesh, "%s", argv[2]);
        SET(params.maps[TEX_KIND_OCCLUSION], "%s:r", third_map);
        SET(params.maps[TEX_KIND_ROUGHNESS], "%s:g", third_map);
        SET(params.maps[TEX_KIND_METALLIC], "%s:b", third_map);
        SET(params.view.environment, "none");
    } else {
        SET(params.maps[TEX_KIND_MASK], "%s", third_map);
    }
    tex_scene *scene = NULL;
    require_ok(tex_scene_create(&scene, NULL, &error), &error);
    start_mesa(scene, &params, mesh, third_map, mesh ? TIMED_SEGMENTS : FINE_SEGMENTS);
    const double difference = mean_difference(render(scene, &params));
    if (mesh) {
        SET(params.view.environment, "%s", argv[3]);
    } else {
        mesa_stop();
        start_mesa(scene, &params, NULL, third_map, TIMED_SEGMENTS);
    }
    printf("{");
    race(scene, &params, mesh);
    printf("\"mean_difference\": %.3f}\n", difference);
    tex_scene_free(scene);
    tex_mesh_free(mesh);
    mesa_stop();
    return 0;
}
