/* Shader text from templates, so that each shader can be read whole in its source file.
 *
 * A line that starts with "?FLAG " is kept only if the material has that flag, and one that starts
 * with "!FLAG " only if it does not; there may be several. "{VALUE}" is replaced. template.c lists
 * the flags and the values. */
#ifndef TEX_ENGINE_SHADERS_TEMPLATE_H
#define TEX_ENGINE_SHADERS_TEMPLATE_H

#include "engine/shaders.h"

void tex_expand_template(tex_buffer *text, const char *template_text,
                         const tex_shader_material *material);

/* Template lines for the lighting equations, which differ between GLSL and HLSL only in names. They
 * turn `color`, `band`, `d` and `shine` into `result`. */
#define TEX_LIGHTING_LINES(indent, vec3, ambient, light)                                           \
    "?toon " indent vec3 " result = " ambient " + " light " * color * band + shine;\n"             \
    "!toon ?ramp " indent "color *= band;\n"                                                       \
    "!toon " indent vec3 " result = color * (" ambient " + " light " * max(d, 0.0)) + shine;\n"

#endif
