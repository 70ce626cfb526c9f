/* Draws a finely tessellated sphere with two GLSL shaders, for test_truth.py.
 *
 * mesa_draw VERTEX_TEXT FRAGMENT_TEXT OUT SIZE srgb|plain left|right
 *           [UNIFORM FILE srgb|plain repeat|clamp]... */
#include "engine/mesa.h"

#include <tex/file.h>

#include <stdlib.h>
#include <string.h>

enum { FIRST_TEXTURE = 7, SEGMENTS = 384 };

int main(int argc, char **argv) {
    if (argc < FIRST_TEXTURE)
        return 2;
    mesa_start(&(mesa_setup){.vertex = argv[1],
                             .fragment = argv[2],
                             .size = (uint32_t)strtoul(argv[4], NULL, 10),
                             .segments = SEGMENTS,
                             .srgb_target = strcmp(argv[5], "srgb") == 0,
                             .left_handed = strcmp(argv[6], "left") == 0});
    for (int i = FIRST_TEXTURE; i + 3 < argc; i += 4)
        mesa_add_texture(argv[i], argv[i + 1], strcmp(argv[i + 2], "srgb") == 0,
                         strcmp(argv[i + 3], "repeat") == 0);
    mesa_draw();
    tex_image picture = mesa_picture();
    tex_error error;
    require_ok(tex_image_save(&picture, argv[3], NULL, &error), &error);
    tex_image_free(&picture);
    mesa_stop();
    return 0;
}
