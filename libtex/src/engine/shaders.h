/* Shaders that light a material as the preview does, and what their material files share. */
#ifndef TEX_ENGINE_SHADERS_H
#define TEX_ENGINE_SHADERS_H

#include "engine/engine.h"

/* Appends a file of engine/shaders, cut down to this material. */
tex_status tex_write_shader(tex_buffer *shader, const char *file,
                            const tex_engine_material *material, tex_error *error);

/* What one of our shaders does for a material, and so which uniforms it has. */
typedef struct tex_shader_features {
    bool reads[TEX_TEXTURE_COUNT];
    bool one_row; /* of the ramp; otherwise its diagonal, or the rows that the ramp map chooses */
    bool hard_highlight;
    bool cutout;
} tex_shader_features;

tex_shader_features tex_shader_features_of(const tex_engine_material *material);

/* Up to four numbers between commas, each with a decimal point, which makes a float of it in every
 * shading language. */
typedef struct tex_float_list {
    char text[128];
} tex_float_list;

tex_float_list tex_floats(const float *numbers, size_t count);
tex_float_list tex_float(float number);
/* Red, green and blue: as a colour picker shows them, or with TEX_WORKFLOW_LINEAR decoded. */
tex_float_list tex_color_floats(tex_color color, tex_workflow workflow);

#endif
