/* Times preview frames beside Mesa running our GLSL, and prints the medians as JSON.
 *
 * bench_frame FOLDER draws the sphere, lit, with FOLDER's albedo.png, normal.png and mask.png.
 * bench_frame FOLDER MESH JOB draws a mesh. The jobs `none`, `studio` and `shadows` are pbr, with
 * packed.png for the mask, and `toon` has FOLDER's ramp.png, a rim and an outline. Mesa has the
 * lighter work: no environment, no back faces, and one comparison with its shadow map. */
#define GL_GLEXT_PROTOTYPES
#include "engine/mesa.h"
#include "engine/shaders.h"
#include "platform/system.h"
#include "render/preview.h"

#include <tex/mesh.h>

#include <GL/gl.h>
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

/* As large as ours, for a picture of SIZE. */
enum { SHADOW_SIDE = 2 * SIZE, SHADOW_UNIT = 15 };

static struct {
    GLuint program, framebuffer, picture;
    GLsizei index_count;
} shadow;

/* From the mesh's axes to the light's, for the default light, and with room for the whole mesh. */
#define TO_LIGHT                                                                                   \
    "vec3 to_light(vec3 p) { vec3 z = normalize(vec3(-3, 3, 2)), x = normalize(vec3(2, 0, 3));"    \
    " return vec3(dot(p, x), dot(p, cross(z, x)), -dot(p, z)) / 1.05; }\n"

static void start_shadow_map(const tex_mesh *mesh) {
    static const char *const texts[] = {
        "#version 330 core\nlayout(location = 0) in vec3 position;\n" TO_LIGHT
        "void main() { gl_Position = vec4(to_light(position), 1); }",
        "#version 330 core\nvoid main() {}"};
    GLint number = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &number);
    glUniform1i(glGetUniformLocation((GLuint)number, "shadow_map"), SHADOW_UNIT);
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &number);
    shadow.picture = (GLuint)number;
    shadow.index_count = (GLsizei)(3 * mesh->triangle_count);
    shadow.program = glCreateProgram();
    for (size_t i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &texts[i], NULL);
        glCompileShader(shader);
        glAttachShader(shadow.program, shader);
    }
    glLinkProgram(shadow.program);
    GLuint depths = 0;
    glGenTextures(1, &depths);
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, depths);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT16, SHADOW_SIDE, SHADOW_SIDE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &shadow.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow.framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depths, 0);
    glDrawBuffer(GL_NONE);
}

static void draw_with_mesa(void) {
    if (shadow.program) {
        glBindFramebuffer(GL_FRAMEBUFFER, shadow.framebuffer);
        glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
        glUseProgram(shadow.program);
        glEnable(GL_CULL_FACE);
        glClear(GL_DEPTH_BUFFER_BIT);
        glDrawElements(GL_TRIANGLES, shadow.index_count, GL_UNSIGNED_INT, NULL);
        glBindFramebuffer(GL_FRAMEBUFFER, shadow.picture);
        glViewport(0, 0, SIZE, SIZE);
    }
    mesa_draw();
}

/* Our GLSL leaves shadows to its user, and passes 1 for them. */
static void add_shadow_lookup(tex_buffer *fragment) {
    static const char unshadowed[] = "light_color, 1.0)";
    const char *text = fragment->data;
    const char *body = strstr(text, "void main()");
    const char *call = strstr(body, unshadowed);
    tex_buffer shadowed = {0};
    tex_buffer_print(&shadowed,
                     "%.*suniform sampler2DShadow shadow_map;\n" TO_LIGHT
                     "%.*slight_color, texture("
                     "shadow_map, 0.5 + 0.5 * to_light(world_position + 0.003 * world_normal)))%s",
                     (int)(body - text), text, (int)(call - body), body, call + strlen(unshadowed));
    tex_buffer_free(fragment);
    *fragment = shadowed;
}

static void start_mesa(tex_scene *scene, const tex_preview_params *params, const tex_mesh *mesh,
                       const char *third_map, uint32_t segments) {
    tex_error error;
    tex_engine_material material = {
        .engine = TEX_ENGINE_GLSL, .name = "bench", .view = &params->view};
    const tex_shading *shading = &material.surface.shading;
    require_ok(tex_scene_describe(scene, params, NULL, &material.surface, &error), &error);
    memcpy(material.surface.shading.tile, tex_usual_tile(&params->view), sizeof(float[2]));
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_ROUGHNESS; kind++)
        material.textures[kind] = tex_surface_has(&material.surface, kind) ? "" : NULL;
    material.textures[TEX_TEXTURE_PACKED] = shading->model == TEX_MODEL_PBR ? "" : NULL;
    tex_buffer vertex = {0};
    tex_buffer fragment = {0};
    require_ok(tex_write_shader(&vertex, "glsl.vert", &material, &error), &error);
    require_ok(tex_write_shader(&fragment, "glsl.frag", &material, &error), &error);
    if (params->view.shadows)
        add_shadow_lookup(&fragment);
    mesa_start(&(mesa_setup){vertex.data, fragment.data, SIZE, segments, .srgb_target = true});
    if (shading->outline.width > 0)
        mesa_add_pass(vertex.data, fragment.data, false, true);
    tex_buffer_free(&vertex);
    tex_buffer_free(&fragment);
    mesa_add_texture("albedo_map", params->maps[TEX_KIND_ALBEDO], true, true);
    mesa_add_texture("normal_map", params->maps[TEX_KIND_NORMAL], false, true);
    mesa_add_texture(shading->model == TEX_MODEL_PBR ? "packed_map" : "mask_map", third_map, false,
                     true);
    if (shading->model == TEX_MODEL_TOON)
        mesa_add_texture("ramp_map", params->maps[TEX_KIND_RAMP], true, false);
    if (mesh)
        mesa_use_mesh(mesh);
    if (params->view.shadows)
        start_shadow_map(mesh);
    draw_with_mesa();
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

static void race(tex_scene *scene, tex_preview_params *params) {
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
        draw_with_mesa();
        tick(&mesa, i, 1);
    }
    print_medians("frame", &frame);
    print_medians("relight", &relight);
    print_medians("mesa", &mesa);
}

#define SET(field, ...) tex_format_text(field, sizeof(field), __VA_ARGS__)

static void set_job(tex_preview_params *params, char third_map[TEX_TEXT_SIZE], const char *folder,
                    const char *job) {
    const bool physical = job && strcmp(job, "toon") != 0;
    params->output.size = SIZE;
    params->output.samples = 1;
    params->shading.filter = TEX_FILTER_BILINEAR;
    params->shading.green = TEX_GREEN_UP;
    params->view.shadows = job && strcmp(job, "shadows") == 0;
    SET(params->view.environment, "none");
    SET(params->maps[TEX_KIND_ALBEDO], "%s/albedo.png", folder);
    SET(params->maps[TEX_KIND_NORMAL], "%s/normal.png", folder);
    tex_format_text(third_map, TEX_TEXT_SIZE, "%s/%s.png", folder, physical ? "packed" : "mask");
    if (physical) {
        SET(params->maps[TEX_KIND_OCCLUSION], "%s:r", third_map);
        SET(params->maps[TEX_KIND_ROUGHNESS], "%s:g", third_map);
        SET(params->maps[TEX_KIND_METALLIC], "%s:b", third_map);
        return;
    }
    SET(params->maps[TEX_KIND_MASK], "%s", third_map);
    if (!job)
        return;
    SET(params->maps[TEX_KIND_RAMP], "%s/ramp.png", folder);
    params->shading.rim_color = tex_rgb(0.5, 0.7, 1);
    params->shading.outline = (tex_outline){.width = 0.3F};
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 4) {
        fputs("usage: bench_frame FOLDER [MESH none|studio|shadows|toon]\n", stderr);
        return 2;
    }
    tex_error error;
    tex_mesh *mesh = NULL;
    tex_preview_params params = tex_preview_defaults();
    char third_map[TEX_TEXT_SIZE];
    set_job(&params, third_map, argv[1], argc == 4 ? argv[3] : NULL);
    if (argc == 4) {
        require_ok(tex_mesh_load(&mesh, argv[2], NULL, &error), &error);
        SET(params.view.mesh, "%s", argv[2]);
    }
    tex_scene *scene = NULL;
    require_ok(tex_scene_create(&scene, NULL, &error), &error);
    start_mesa(scene, &params, mesh, third_map, mesh ? TIMED_SEGMENTS : FINE_SEGMENTS);
    const double difference = mean_difference(render(scene, &params));
    if (mesh && strcmp(argv[3], TEX_STUDIO) == 0)
        SET(params.view.environment, TEX_STUDIO);
    if (!mesh) {
        mesa_stop();
        start_mesa(scene, &params, NULL, third_map, TIMED_SEGMENTS);
    }
    printf("{");
    race(scene, &params);
    printf("\"mean_difference\": %.3f}\n", difference);
    tex_scene_free(scene);
    tex_mesh_free(mesh);
    mesa_stop();
    return 0;
}
