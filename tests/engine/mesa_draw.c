/* Draws a finely tessellated sphere and then a mesh with passes of GLSL shaders, for test_truth.py.
 * The pictures are sphere.png and mesh.png.
 *
 * mesa_draw MESH SIZE srgb|plain left|right opaque|blend PASSES
 *           VERTEX_TEXT FRAGMENT_TEXT front|back|both ... [UNIFORM FILE srgb|plain repeat|clamp]...
 *
 * Each of the PASSES has its two shaders, and the faces that it draws. */
#include "engine/mesa.h"

#include <tex/file.h>

#include <stdlib.h>
#include <string.h>

enum { FIRST_PASS = 7, SEGMENTS = 384 };

static void draw_to(const char *path) {
    mesa_draw();
    tex_image picture = mesa_picture();
    tex_error error;
    require_ok(tex_image_save(&picture, path, NULL, &error), &error);
    tex_image_free(&picture);
}

int main(int argc, char **argv) {
    if (argc < FIRST_PASS)
        return 2;
    mesa_start(&(mesa_setup){.size = (uint32_t)strtoul(argv[2], NULL, 10),
                             .segments = SEGMENTS,
                             .srgb_target = strcmp(argv[3], "srgb") == 0,
                             .left_handed = strcmp(argv[4], "left") == 0,
                             .blend = strcmp(argv[5], "blend") == 0});
    int at = FIRST_PASS;
    for (long passes = strtol(argv[6], NULL, 10); passes > 0 && at + 2 < argc; passes--, at += 3)
        mesa_add_pass(argv[at], argv[at + 1], strcmp(argv[at + 2], "back") != 0,
                      strcmp(argv[at + 2], "front") != 0);
    for (; at + 3 < argc; at += 4)
        mesa_add_texture(argv[at], argv[at + 1], strcmp(argv[at + 2], "srgb") == 0,
                         strcmp(argv[at + 3], "repeat") == 0);
    draw_to("sphere.png");

    tex_error error;
    tex_mesh *mesh = NULL;
    require_ok(tex_mesh_load(&mesh, argv[1], NULL, &error), &error);
    mesa_use_mesh(mesh);
    tex_mesh_free(mesh);
    draw_to("mesh.png");
    mesa_stop();
    return 0;
}
