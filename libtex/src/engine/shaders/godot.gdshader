// TK_NAME, written by texkit for Godot 4. The scene's lights light it, and it has its own ambient.
shader_type spatial;
#if TK_CUTOUT
render_mode ambient_light_disabled, cull_disabled;
#else
render_mode ambient_light_disabled;
#endif

#each TK_IS_MAP
#if TK_SRGB
uniform sampler2D TK_UNIFORM : source_color, TK_FILTER, TK_REPEAT;
#elif TK_IS_NORMAL && TK_LAYOUT_RGB
uniform sampler2D TK_UNIFORM : hint_normal, TK_FILTER, TK_REPEAT;
#else
uniform sampler2D TK_UNIFORM : TK_FILTER, TK_REPEAT;
#endif
#endif
#each !TK_IS_MAP
#if TK_IS_COLOR
uniform vec3 TK_UNIFORM : source_color = vec3(TK_VALUE);
#elif TK_IS_SHARE
uniform float TK_UNIFORM : hint_range(0.0, 1.0) = TK_VALUE;
#elif TK_IS_FLOAT
uniform float TK_UNIFORM = TK_VALUE;
#else
uniform vec2 TK_UNIFORM = vec2(TK_VALUE);
#endif
#endif

// The Surface, on its way from fragment() to light().
varying vec4 color_and_mask;
varying vec4 around_and_row;
#if !TK_LINEAR
varying vec3 unlit;
#endif

vec3 decode(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 encode(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// The Compatibility renderer leaves a source_color as it is stored. It decodes ALBEDO and EMISSION
// instead, with a cubic, which to_engine inverts. Godot 4.4 was the first to name its renderer.
#ifdef CURRENT_RENDERER
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define STORED_COLORS
#endif
#endif

vec3 to_linear(vec3 source) {
#ifdef STORED_COLORS
    return decode(source);
#else
    return source;
#endif
}

vec3 to_engine(vec3 c) {
#ifdef STORED_COLORS
    vec3 x = encode(c);
    for (int i = 0; i < 3; i++) {
        vec3 miss = x * (x * (x * 0.305306 + 0.682171) + 0.012523) - c;
        x -= miss / (x * (x * 0.915918 + 1.364342) + 0.012523);
    }
    return x;
#else
    return c;
#endif
}

vec4 texel_to_linear(vec4 source) {
    return vec4(to_linear(source.rgb), source.a);
}

// Godot's v runs down the image, and the equations' v up.
vec2 turned(vec2 uv) {
    return vec2(uv.x, 1.0 - uv.y);
}

#define READ(map, uv) texture(map, turned(uv))
#if TK_LINEAR
#define READ_COLOR(map, uv) texel_to_linear(texture(map, turned(uv)))
#each TK_IS_COLOR
#define TK_UNIFORM to_linear(TK_UNIFORM)
#endif
#else
#define READ_COLOR READ
#each TK_IS_COLOR
#define TK_UNIFORM encode(to_linear(TK_UNIFORM))
#endif
#endif
#if TK_SRGB_RAMP
#define READ_RAMP READ_COLOR
#else
#define READ_RAMP READ
#endif
#if TK_SRGB_TINT
#define READ_TINT READ_COLOR
#else
#define READ_TINT READ
#endif
#define READ_TOP READ
#define ROW_MAP_SIZE vec2(textureSize(row_map, 0))

#include "surface.glsl"

#include "lighting.glsl"

void fragment() {
    vec2 uv = turned(UV) * tile;
    Surface s = read_surface(uv, turned(UV));
#if TK_CUTOUT
    ALPHA = s.coverage;
    ALPHA_SCISSOR_THRESHOLD = cutoff;
    // Godot has already turned a back face's NORMAL round, but not its tangents.
    float side = FRONT_FACING ? 1.0 : -1.0;
    NORMAL = side * shading_normal(uv, side * NORMAL, TANGENT, BINORMAL);
#else
    NORMAL = shading_normal(uv, NORMAL, TANGENT, BINORMAL);
#endif
    color_and_mask = vec4(s.color, s.mask);
    around_and_row = vec4(s.around, s.ramp_v);

#if TK_RAMP && !TK_TOON
    vec3 glow = s.emission;
#else
    vec3 glow = s.emission + ambient_light(s, 1.0);
#endif
#if TK_LINEAR
    ALBEDO = to_engine(s.color);
    EMISSION = to_engine(glow);
#else
    unlit = glow;
    ALBEDO = to_engine(decode(s.color));
    EMISSION = to_engine(decode(glow));
#endif
    SPECULAR = 0.0;
}

// All goes into SPECULAR_LIGHT, which Godot does not multiply by ALBEDO again.
void light() {
    Surface s = Surface(color_and_mask.rgb, 1.0, around_and_row.rgb, vec3(0.0), color_and_mask.a, around_and_row.a);
    // A directional light's ATTENUATION is its shadow alone.
    float shadow = LIGHT_IS_DIRECTIONAL ? ATTENUATION : 1.0;
    vec3 radiance = LIGHT_COLOR / PI * (LIGHT_IS_DIRECTIONAL ? 1.0 : ATTENUATION);
#if TK_LINEAR
    vec3 lit = direct_light(s, NORMAL, VIEW, LIGHT, radiance, shadow);
#else
    vec3 lit = direct_light(s, NORMAL, VIEW, LIGHT, encode(radiance), shadow);
#endif
#if TK_RAMP && !TK_TOON
    // The ramp multiplies the ambient light too, which therefore comes with the sun.
    if (LIGHT_IS_DIRECTIONAL) {
        lit += ambient_light(s, facing(NORMAL, LIGHT, shadow));
    }
#endif
#if TK_LINEAR
    SPECULAR_LIGHT += lit;
#else
    // The sum is of stored values, and Godot adds linear light.
    SPECULAR_LIGHT += decode(unlit + lit) - decode(unlit);
#endif
}
