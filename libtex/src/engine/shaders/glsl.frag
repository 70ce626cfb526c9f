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

#if TK_ALBEDO
uniform sampler2D albedo_map; // TK_COLOR_FORMAT format, repeat
#endif
#if TK_NORMAL
uniform sampler2D normal_map; // linear format, repeat
uniform float bump_scale = TK_BUMP_SCALE;
#endif
#if TK_PBR
uniform sampler2D packed_map; // linear format, repeat
#endif
#if TK_MASK
uniform sampler2D mask_map; // linear format, repeat
#endif
#if TK_OCCLUSION
uniform sampler2D occlusion_map; // linear format, repeat
#endif
#if TK_EMISSION
uniform sampler2D emission_map; // TK_COLOR_FORMAT format, repeat
#endif
#if TK_RAMP
uniform sampler2D ramp_map; // TK_RAMP_FORMAT format, TK_RAMP_WRAP, no mip levels
#endif
#if TK_ROW_MAP
uniform sampler2D row_map; // linear format, clamp; the file that ends in ramp-map
uniform float ramp_rows = TK_RAMP_ROWS;
#elif TK_ONE_ROW
uniform float ramp_row = TK_RAMP_V; // v of the row's middle
#endif
#if TK_TINT
uniform sampler2D tint_map; // TK_TINT_FORMAT format, clamp, no mip levels
#endif
uniform vec2 tile = vec2(TK_TILE);
uniform vec3 base_color = vec3(TK_WORKING_BASE_COLOR);
#if !TK_PBR
uniform vec3 specular_color = vec3(TK_WORKING_SPECULAR_COLOR);
uniform float gloss = TK_GLOSS;
#endif
#if TK_HARD_HIGHLIGHT
uniform float highlight_edge = TK_HIGHLIGHT_EDGE;
uniform float highlight_softness = TK_HIGHLIGHT_SOFTNESS;
#endif
#if TK_CUTOUT
uniform float cutoff = TK_CUTOFF;
#endif

uniform vec3 eye_position;
uniform vec3 light_direction = vec3(TK_LIGHT); // toward the light
uniform vec3 light_color = vec3(TK_WORKING_LIGHT_COLOR);
uniform vec3 ambient = vec3(TK_WORKING_AMBIENT);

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
