/// With TK_OUTLINE this is the outline's pass, which is a material of its own.
// TK_NAME, written by texkit for Godot 4. The scene's lights light it, and it has its own ambient.
shader_type spatial;
#if TK_OUTLINE
render_mode cull_front, world_vertex_coords;
#elif TK_TWO_SIDED && TK_BLEND
// The prepass keeps the far side from being drawn over what is opaque.
render_mode cull_disabled, depth_prepass_alpha;
#elif TK_TWO_SIDED
render_mode cull_disabled;
#endif

// Godot 4.4 was the first to name its renderer.
#ifdef CURRENT_RENDERER
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define COMPATIBILITY
#endif
#endif
#if TK_UNLIT
render_mode unshaded;
#else
#ifndef COMPATIBILITY
render_mode ambient_light_disabled;
#endif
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

#if !TK_UNLIT
// The Surface, on its way from fragment() to light().
varying vec4 color_and_mask;
varying vec4 around_and_row;
#if TK_SHADE
varying vec3 dark;
#endif
#if TK_SHIFT
varying float shift;
#endif
#if TK_RIM
varying vec3 rim_light;
#endif
#if TK_MATCAP
varying vec3 gleam;
#endif
varying vec3 glow; // what shows without any light
#endif

vec3 decode(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 encode(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// The Compatibility renderer leaves a source_color as it is stored. It decodes ALBEDO and EMISSION
// instead, with a cubic, which to_engine inverts.
vec3 to_linear(vec3 source) {
#ifdef COMPATIBILITY
    return decode(source);
#else
    return source;
#endif
}

vec3 to_engine(vec3 c) {
#ifdef COMPATIBILITY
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
#define READ_TOP(map, uv) textureLod(map, turned(uv), 0.0)
#define ROW_MAP_SIZE vec2(textureSize(row_map, 0))

#include "surface.glsl"

#include "lighting.glsl"

#if TK_OUTLINE
#include "outline.glsl"

void vertex() {
    vec4 clip = PROJECTION_MATRIX * VIEW_MATRIX * vec4(VERTEX, 1.0);
    float reach = outline_reach(turned(UV) * tile, 2.0 * clip.w / abs(PROJECTION_MATRIX[1][1]));
#if TK_SMOOTH_OUTLINE
    VERTEX += outline_normal(NORMAL, TANGENT, BINORMAL, CUSTOM0.xy) * reach;
#else
    VERTEX += normalize(NORMAL) * reach;
#endif
#ifdef CURRENT_RENDERER
    if (IN_SHADOW_PASS) {
        VERTEX = vec3(0.0);
    }
#endif
}

#endif
/// The ambient light needs the main light's band, but must show where there is no such light too.
#if TK_RAMP && !TK_TOON && TK_LAMBERT
#define NO_SUN 0.5
#elif TK_RAMP && !TK_TOON
#define NO_SUN 0.0
#else
#define NO_SUN -1.0
#endif
#if TK_LINEAR
#define LINEAR_OF(c) (c)
#else
#define LINEAR_OF(c) decode(c)
#endif

void fragment() {
    vec2 uv = turned(UV) * tile;
#if TK_MORE_ATTRIBUTES
    Surface s = read_surface(uv, turned(UV), turned(UV2), COLOR);
#else
    Surface s = read_surface(uv, turned(UV));
#endif
#if TK_CUTOUT || TK_BLEND
    ALPHA = s.coverage;
#endif
#if TK_CUTOUT
    ALPHA_SCISSOR_THRESHOLD = cutoff;
#endif
#if TK_UNLIT && TK_OUTLINE
    ALBEDO = to_engine(LINEAR_OF(outlined(s.color + s.emission)));
}
#elif TK_UNLIT
    ALBEDO = to_engine(LINEAR_OF(s.color + s.emission));
}
#else
#if TK_TWO_SIDED || TK_OUTLINE
    // Godot has already turned a back face's NORMAL round, but not its tangents.
    float side = FRONT_FACING ? 1.0 : -1.0;
#endif
#if TK_OUTLINE
    NORMAL = shading_normal(uv, side * NORMAL, TANGENT, BINORMAL);
#elif TK_TWO_SIDED
    NORMAL = side * shading_normal(uv, side * NORMAL, TANGENT, BINORMAL);
#else
    NORMAL = shading_normal(uv, NORMAL, TANGENT, BINORMAL);
#endif
#if TK_RIM_OR_MATCAP
    s = seen_from(s, NORMAL, VIEW, vec3(0.0, 1.0, 0.0));
#endif
    color_and_mask = vec4(s.color, s.mask);
    around_and_row = vec4(s.around, s.ramp_v);
#if TK_SHADE
    dark = s.dark;
#endif
#if TK_SHIFT
    shift = s.shift;
#endif
#if TK_RIM
    rim_light = s.edge;
#endif
#if TK_MATCAP
    gleam = s.gleam;
#endif

    vec3 unlit = s.emission + ambient_light(s, NO_SUN);
#if TK_OUTLINE
    unlit = outlined(unlit);
#endif
    glow = unlit;
    ALBEDO = to_engine(LINEAR_OF(s.color));
    EMISSION = to_engine(LINEAR_OF(unlit));
#ifdef COMPATIBILITY
    // Far too faint to see, and gone in the pass that adds a light with shadows: light() looks for it.
    RADIANCE = vec4(vec3(1e-4), 1.0);
    IRRADIANCE = vec4(1.0);
    AO = 1e-6;
#else
    SPECULAR = 0.0;
#endif
}

// All goes into SPECULAR_LIGHT, which Godot does not multiply by ALBEDO again.
void light() {
    Surface s;
    s.color = color_and_mask.rgb;
    s.mask = color_and_mask.a;
    s.around = around_and_row.rgb;
    s.ramp_v = around_and_row.a;
#if TK_SHADE
    s.dark = dark;
#endif
#if TK_SHIFT
    s.shift = shift;
#endif
#if TK_RIM
    s.edge = rim_light;
#endif
#if TK_MATCAP
    s.gleam = gleam;
#endif
    // A directional light's ATTENUATION is its shadow alone.
    float shadow = LIGHT_IS_DIRECTIONAL ? ATTENUATION : 1.0;
    vec3 radiance = LIGHT_COLOR / PI * (LIGHT_IS_DIRECTIONAL ? 1.0 : ATTENUATION);
#if TK_LINEAR
    vec3 lit = direct_light(s, NORMAL, VIEW, LIGHT, radiance, shadow);
#else
    vec3 lit = direct_light(s, NORMAL, VIEW, LIGHT, encode(radiance), shadow);
#endif
#if TK_RAMP && !TK_TOON || TK_LIT_RIM
    // The sun's band shapes the ambient light too.
    if (LIGHT_IS_DIRECTIONAL) {
        lit += ambient_light(s, facing(NORMAL, LIGHT, shadow)) - ambient_light(s, NO_SUN);
    }
#endif
#if TK_OUTLINE
    lit = outlined(lit) - outlined(vec3(0.0));
#endif
    vec3 before = LINEAR_OF(glow);
    vec3 after = LINEAR_OF(max(glow + lit, 0.0));
#ifdef COMPATIBILITY
    // That pass is encoded, by a plain power, before it is added.
    if (SPECULAR_LIGHT == vec3(0.0)) {
        vec3 rise = pow(max(after, 0.00084), vec3(1.0 / 2.4)) - pow(max(before, 0.00084), vec3(1.0 / 2.4));
        after = before + pow(max(rise, 0.0) + 0.055 / 1.055, vec3(2.4));
    }
#endif
    SPECULAR_LIGHT += after - before;
}
#endif
