#version 330 core
// TK_NAME, written by texkit. Upload images bottom row first, so that v = 1 is their top.
#if TK_LINEAR
// Lighting is in linear light: draw to an sRGB target, with GL_FRAMEBUFFER_SRGB on.
#else
// Lighting is on stored values: draw to a target that does not encode them.
#endif
#if TK_CUTOUT
// The far side shows through the cut-out: draw with GL_CULL_FACE off.
#endif

#each TK_IS_MAP
#if TK_MIPS
uniform sampler2D TK_UNIFORM; // TK_FORMAT format, TK_WRAP
#else
uniform sampler2D TK_UNIFORM; // TK_FORMAT format, TK_WRAP, no mip levels
#endif
#endif
#each !TK_IS_MAP
#if TK_IS_FLOAT
uniform float TK_UNIFORM = TK_VALUE;
#else
uniform TK_TYPE TK_UNIFORM = TK_TYPE(TK_WORKING_VALUE);
#endif
#endif

uniform vec3 eye_position;
uniform vec3 light_direction = vec3(TK_LIGHT); // toward the light
uniform vec3 light_color = vec3(TK_WORKING_LIGHT_COLOR);

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec2 mesh_uv;

out vec4 fragment;

#define READ texture
#define READ_COLOR texture
#define READ_RAMP texture
#define READ_TINT texture
#if TK_ROW_MAP
#define ROW_MAP_SIZE vec2(textureSize(row_map, 0))
#define READ_TOP(map, uv) textureLod(map, uv, 0.0)

#endif
#include "surface.glsl"

#include "lighting.glsl"

void main() {
    vec2 uv = mesh_uv * tile;
    Surface s = read_surface(uv, mesh_uv);
    vec3 B = cross(world_normal, world_tangent.xyz) * world_tangent.w;
    vec3 n = shading_normal(uv, world_normal, world_tangent.xyz, B);
    if (!gl_FrontFacing) n = -n;

    vec3 V = normalize(eye_position - world_position);
    vec3 L = normalize(light_direction);
#if TK_PBR
    vec3 result = s.emission + ambient_light(s) + direct_light(s, n, V, L, light_color, 1.0);
#else
    vec3 result = s.emission + ambient_light(s, dot(n, L)) + direct_light(s, n, V, L, light_color, 1.0);
#endif
#if TK_TONEMAP
    result = tonemap(result);
#endif
#if TK_CUTOUT
    if (s.coverage < cutoff) discard;
#endif
    fragment = vec4(result, 1.0);
}
