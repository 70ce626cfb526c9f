/* Shaders that light a material as the preview does, and the material files that go with them. */
#ifndef TEX_ENGINE_SHADERS_H
#define TEX_ENGINE_SHADERS_H

#include "core/hash.h"
#include "engine/engine.h"

/* Appends a file of engine/shaders, filled in from tex_settings and cut down to this material. */
tex_status tex_write_shader(tex_buffer *shader, const char *file,
                            const tex_engine_material *material, tex_error *error);

/* Materials with the same digest can use the same files that say `is_shader`. It is empty for a
 * material that has none. */
tex_status tex_shader_digest(tex_hash *digest, const tex_engine_material *material,
                             tex_error *error);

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
