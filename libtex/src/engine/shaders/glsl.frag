#version 330 core
// TK_NAME, written by texkit. Upload images bottom row first, so that v = 1 is their top.
#if TK_LINEAR
// Lighting is in linear light: draw to an sRGB target, with GL_FRAMEBUFFER_SRGB on.
#else
// Lighting is on stored values: draw to a target that does not encode them.
#endif
#if TK_TWO_SIDED
// Both sides show: draw with GL_CULL_FACE off.
#endif
#if TK_BLEND
// It is translucent: draw it last, with GL_BLEND on and GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA.
#endif
#if TK_OUTLINE
// For the outline, first draw the mesh with outline_pass on and front faces culled.
#endif

#each TK_IS_MAP || !TK_IS_MAP
#include "glsl_uniform.glsl"
#endif

#if TK_OUTLINE
uniform bool outline_pass = false;
#endif
#if !TK_UNLIT
uniform vec3 eye_position;
#if TK_MATCAP
uniform vec3 eye_up = vec3(0.0, 1.0, 0.0);
#endif
uniform vec3 light_direction = vec3(TK_LIGHT); // toward the light
uniform vec3 light_color = vec3(TK_WORKING_LIGHT_COLOR);
#endif

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec2 mesh_uv;
#if TK_MORE_ATTRIBUTES
in vec2 mesh_second_uv;
in vec4 mesh_color;
#endif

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
#if TK_MORE_ATTRIBUTES
    Surface s = read_surface(uv, mesh_uv, mesh_second_uv, mesh_color);
#else
    Surface s = read_surface(uv, mesh_uv);
#endif
#if TK_UNLIT
    vec3 result = s.color + s.emission;
#else
    vec3 B = cross(world_normal, world_tangent.xyz) * world_tangent.w;
    vec3 n = shading_normal(uv, world_normal, world_tangent.xyz, B);
#if TK_OUTLINE
    if (!gl_FrontFacing && !outline_pass) n = -n;
#else
    if (!gl_FrontFacing) n = -n;
#endif

    vec3 V = normalize(eye_position - world_position);
    vec3 L = normalize(light_direction);
#if TK_MATCAP
    s = seen_from(s, n, V, eye_up);
#elif TK_RIM
    s = seen_from(s, n, V, V);
#endif
#if TK_PBR
    vec3 result = s.emission + ambient_light(s) + direct_light(s, n, V, L, light_color, 1.0);
#else
    vec3 result = s.emission + ambient_light(s, dot(n, L)) + direct_light(s, n, V, L, light_color, 1.0);
#endif
#endif
#if TK_OUTLINE
    if (outline_pass) result = outlined(result);
#endif
#if TK_TONEMAP
    result = tonemap(result);
#endif
#if TK_CUTOUT
    if (s.coverage < cutoff) discard;
#endif
#if TK_BLEND
    fragment = vec4(result, s.coverage);
#else
    fragment = vec4(result, 1.0);
#endif
}
