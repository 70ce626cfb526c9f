#version 330 core
// TK_NAME, written by texkit.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent; // along +u; w is -1 where the UVs are mirrored
layout(location = 3) in vec2 texcoord;
#if TK_SMOOTH_OUTLINE
layout(location = 4) in vec2 smooth_normal; // TEXCOORD_2 of a model that texkit wrote
#endif
#if TK_MORE_ATTRIBUTES
layout(location = 5) in vec2 second_texcoord;
layout(location = 6) in vec4 color;
#endif

uniform mat4 model = mat4(1.0);
uniform mat4 view_projection;
#if TK_OUTLINE
uniform bool outline_pass = false;
#each TK_MOVES_VERTICES
#include "glsl_uniform.glsl"
#endif
#endif

out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec2 mesh_uv;
#if TK_MORE_ATTRIBUTES
out vec2 mesh_second_uv;
out vec4 mesh_color;
#endif

#if TK_OUTLINE
#define READ_TOP(map, uv) textureLod(map, uv, 0.0)

#include "placement.glsl"
#include "outline.glsl"

#endif
void main() {
    mat3 basis = mat3(model);
    world_position = (model * vec4(position, 1.0)).xyz;
    world_normal = normalize(transpose(inverse(basis)) * normal);
    world_tangent = vec4(normalize(basis * tangent.xyz), tangent.w * sign(determinant(basis)));
    mesh_uv = texcoord;
#if TK_MORE_ATTRIBUTES
    mesh_second_uv = second_texcoord;
    mesh_color = color;
#endif
#if TK_OUTLINE
    if (outline_pass) {
        mat4 rows = transpose(view_projection);
        float height = 2.0 * dot(rows[3], vec4(world_position, 1.0)) / length(rows[1].xyz);
#if TK_SMOOTH_OUTLINE
        vec3 B = cross(world_normal, world_tangent.xyz) * world_tangent.w;
        vec3 outward = outline_normal(world_normal, world_tangent.xyz, B, smooth_normal);
#else
        vec3 outward = world_normal;
#endif
        world_position += outward * outline_reach(texcoord * tile, height);
    }
#endif
    gl_Position = view_projection * vec4(world_position, 1.0);
}
