/* The preview's sphere or a mesh, drawn by Mesa's OpenGL. Any failure prints its cause and exits.
 */
#ifndef TESTS_ENGINE_MESA_H
#define TESTS_ENGINE_MESA_H

#include <tex/image.h>
#include <tex/mesh.h>

typedef struct mesa_setup {
    const char *vertex; /* the first pass, which draws front faces; or NULL */
    const char *fragment;
    uint32_t size;
    uint32_t segments; /* around the sphere; half as many run from pole to pole */
    bool srgb_target;
    bool left_handed; /* Unity's axes: Z points away from the eye, and tangent.w is -1 */
    bool blend;
} mesa_setup;

void mesa_start(const mesa_setup *setup);
/* GLSL text; attributes 0 to 4 are position, normal, tangent, UV and smooth normal. Sets
 * view_projection and eye_position, and outline_pass for back faces alone, where the shaders have
 * them. */
void mesa_add_pass(const char *vertex, const char *fragment, bool front, bool back);
/* In place of the sphere. */
void mesa_use_mesh(const tex_mesh *mesh);
/* For every pass. Bilinear, with no mip levels. */
void mesa_add_texture(const char *uniform, const char *path, bool srgb, bool repeat);
/* Returns when the picture is finished. */
void mesa_draw(void);
/* RGBA, which the caller frees. */
tex_image mesa_picture(void);
void mesa_stop(void);

/* Exits unless `status` is TEX_OK. */
void require_ok(tex_status status, const tex_error *error);

#endif
