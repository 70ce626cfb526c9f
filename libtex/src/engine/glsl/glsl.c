/* Plain OpenGL: a vertex and a fragment shader in GLSL 3.30, for every model. */
#include "engine/engine.h"

/* The user's program loads the textures, from wherever they are. */
static tex_status finds_any_image(bool *found, const char *folder, const char *image,
                                  tex_error *error) {
    (void)folder, (void)image, (void)error;
    *found = true;
    return TEX_OK;
}

const tex_engine_descriptor tex_glsl_engine = {
    .title = "OpenGL",
    .packing = TEX_PACKING_ORM,
    .green = TEX_GREEN_UP,
    .classic = {.files = {{".vert", .source = "glsl.vert"}, {".frag", .source = "glsl.frag"}}},
    .pbr = {.files = {{".vert", .source = "glsl.vert"}, {".frag", .source = "glsl.frag"}}},
    .finds_image = finds_any_image,
};
