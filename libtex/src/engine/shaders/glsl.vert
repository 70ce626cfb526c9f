#version 330 core
// TK_NAME, written by texkit.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent; // along +u; w is -1 where the UVs are mirrored
layout(location = 3) in vec2 texcoord;

uniform mat4 model = mat4(1.0);
uniform mat4 view_projection;

out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec2 mesh_uv;

void main() {
    mat3 basis = mat3(model);
    world_position = (model * vec4(position, 1.0)).xyz;
    world_normal = normalize(transpose(inverse(basis)) * normal);
    world_tangent = vec4(normalize(basis * tangent.xyz), tangent.w * sign(determinant(basis)));
    mesh_uv = texcoord;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
