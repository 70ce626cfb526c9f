/* Shaders that light a material as the preview does. Each call appends one file's text; the caller
 * checks tex_buffer_status. */
#ifndef TEX_ENGINE_SHADERS_H
#define TEX_ENGINE_SHADERS_H

#include "core/text.h"

#include <tex/preview.h>

typedef struct tex_shader_material {
    const char *name; /* any text */
    const tex_preview_params *params;
    tex_scene_info scene; /* from tex_scene_describe */
    /* For the .mat: 32 hex digits each. NULL leaves a texture for the user to assign. */
    const char *shader_guid;
    const char *texture_guids[TEX_SLOT_COUNT];
} tex_shader_material;

/* NAME.vert and NAME.frag, in GLSL 3.30. */
void tex_write_glsl_vertex(tex_buffer *text, const tex_shader_material *material);
void tex_write_glsl_fragment(tex_buffer *text, const tex_shader_material *material);

/* NAME.shader, for the built-in pipeline, and NAME.mat. They expect an rgb normal map to be
 * imported as a normal map, and any other layout as plain linear data. */
void tex_write_unity_shader(tex_buffer *text, const tex_shader_material *material);
void tex_write_unity_material(tex_buffer *text, const tex_shader_material *material);

#endif
