/* Plain OpenGL: a vertex and a fragment shader in GLSL 3.30, for every model. */
#include "engine/shaders.h"

static tex_status write_vertex_shader(tex_buffer *file, const tex_engine_material *material,
                                      tex_error *error) {
    return tex_write_shader(file, "glsl.vert", material, error);
}

static tex_status write_fragment_shader(tex_buffer *file, const tex_engine_material *material,
                                        tex_error *error) {
    return tex_write_shader(file, "glsl.frag", material, error);
}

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
    .classic = {.extensions = {".vert", ".frag"},
                .writers = {write_vertex_shader, write_fragment_shader}},
    .pbr = {.extensions = {".vert", ".frag"},
            .writers = {write_vertex_shader, write_fragment_shader}},
    .finds_image = finds_any_image,
};
