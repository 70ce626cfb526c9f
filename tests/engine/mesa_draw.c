/* Draws a finely tessellated sphere and then a mesh with two GLSL shaders, for test_truth.py. The
 * pictures are sphere.png and mesh.png.
 *
 * mesa_draw VERTEX_TEXT FRAGMENT_TEXT MESH SIZE srgb|plain left|right front|both
 *           [UNIFORM FILE srgb|plain repeat|clamp]... */
#include "engine/mesa.h"

#include <tex/file.h>

#include <stdlib.h>
#include <string.h>

enum { FIRST_TEXTURE = 8, SEGMENTS = 384 };

static void draw_to(const char *path) {
    mesa_draw();
    tex_image picture = mesa_picture();
    tex_error error;
    require_ok(tex_image_save(&picture, path, NULL, &error), &error);
    tex_image_free(&picture);
}

int main(int argc, char **argv) {
    if (argc < FIRST_TEXTURE)
        return 2;
    mesa_start(&(mesa_setup){.vertex = argv[1],
                             .fragment = argv[2],
                             .size = (uint32_t)strtoul(argv[4], NULL, 10),
                             .segments = SEGMENTS,
                             .srgb_target = strcmp(argv[5], "srgb") == 0,
                             .left_handed = strcmp(argv[6], "left") == 0,
                             .two_sided = strcmp(argv[7], "both") == 0});
    for (int i = FIRST_TEXTURE; i + 3 < argc; i += 4)
        mesa_add_texture(argv[i], argv[i + 1], strcmp(argv[i + 2], "srgb") == 0,
                         strcmp(argv[i + 3], "repeat") == 0);
    draw_to("sphere.png");

    tex_error error;
    tex_mesh *mesh = NULL;
    require_ok(tex_mesh_load(&mesh, argv[3], NULL, &error), &error);
    mesa_use_mesh(mesh);
    tex_mesh_free(mesh);
    draw_to("mesh.png");
    mesa_stop();
    return 0;
}
