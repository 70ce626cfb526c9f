/// What a material's textures say of one point. Every target shares this file and lighting.glsl.
/// They are written in what GLSL, Godot's language and, after unity_names.hlsl, HLSL have in common.
///
/// The target declares the uniforms, and these ways to read a texture, where v = 1 is the top row:
///   READ, READ_COLOR       with mip levels: data, and sRGB
///   READ_RAMP, READ_TINT   with the encoding that each has
///   READ_TOP, ROW_MAP_SIZE data's top level, and the row map's size
#include "placement.glsl"
struct Surface {
    vec3 color;
    float coverage;
    vec3 around; // the ambient light that reaches it
    vec3 emission;
#if TK_PBR
    float roughness;
    float metallic;
#else
    float mask;
    float ramp_v;
#endif
#if TK_SHADE
    vec3 dark; // what the ramp's dark end shows
#endif
#if TK_SHIFT
    float shift;
#endif
#if TK_RIM
    vec3 edge;
#endif
#if TK_MATCAP
    vec3 gleam;
#endif
};

// uv is mesh_uv after tiling.
#if TK_MORE_ATTRIBUTES
Surface read_surface(vec2 uv, vec2 mesh_uv, vec2 second_uv, vec4 vertex_color) {
#else
Surface read_surface(vec2 uv, vec2 mesh_uv) {
#endif
    Surface s;
#if TK_UNITY && !TK_ALBEDO
#define albedo_map_uv uv
#endif
#if TK_ALBEDO || TK_UNITY
    vec4 texel = READ_COLOR(albedo_map, albedo_map_uv);
    s.color = base_color.rgb * texel.rgb;
    s.coverage = texel.a;
#else
    s.color = base_color.rgb;
    s.coverage = 1.0;
#endif
#if TK_VERTEX_COLORS
    s.color *= vertex_color.rgb;
    s.coverage *= vertex_color.a;
#endif
#if TK_TINT
    s.color *= READ_TINT(tint_map, mesh_uv).rgb;
#endif
#if TK_UNLIT
    s.around = vec3(0.0, 0.0, 0.0);
#elif TK_PBR
    vec3 orm = READ(packed_map, packed_map_uv).rgb;
    s.around = ambient.rgb * orm.r;
    s.roughness = orm.g;
    s.metallic = orm.b;
#elif TK_OCCLUSION
    s.around = ambient.rgb * READ(occlusion_map, occlusion_map_uv).r;
#elif TK_EVENLY_OCCLUDED
    s.around = ambient.rgb * TK_EVEN_OCCLUSION;
#else
    s.around = ambient.rgb;
#endif
#if TK_EMISSION
    s.emission = READ_COLOR(emission_map, emission_map_uv).rgb;
#else
    s.emission = vec3(0.0, 0.0, 0.0);
#endif
#if TK_MASK
    s.mask = READ(mask_map, mask_map_uv).r;
#elif !TK_PBR
    s.mask = 1.0;
#endif
#if TK_ROW_MAP
    // The nearest texel chooses the row. The slack keeps 85/255 of 3 rows from falling short of 1.
    vec2 nearest = (floor(fract(uv) * ROW_MAP_SIZE) + 0.5) / ROW_MAP_SIZE;
    float row = min(floor((READ_TOP(row_map, nearest).r + TK_RAMP_MAP_SLACK) * ramp_rows), ramp_rows - 1.0);
    s.ramp_v = 1.0 - (row + 0.5) / ramp_rows;
#elif TK_ONE_ROW
    s.ramp_v = ramp_row;
#elif !TK_PBR
    s.ramp_v = 0.0;
#endif
#if TK_SHADE_MAP
    s.dark = shade_color.rgb * READ_COLOR(shade_map, shade_map_uv).rgb;
#elif TK_SHADE
    s.dark = shade_color.rgb;
#endif
#if TK_SHIFT
    s.shift = mix(shift_low, shift_high, READ(shift_map, shift_map_uv).r);
#endif
#if TK_RIM_MAP
    vec3 rim_mask = READ_COLOR(rim_map, rim_map_uv).rgb;
#endif
#if TK_RIM && TK_RIM_MAP
    s.edge = rim_color.rgb * rim_mask;
#elif TK_RIM
    s.edge = rim_color.rgb;
#endif
#if TK_MATCAP && TK_RIM_MAP
    s.gleam = matcap_color.rgb * rim_mask;
#elif TK_MATCAP
    s.gleam = matcap_color.rgb;
#endif
    return s;
}
#if TK_NORMAL

vec3 read_normal(vec2 uv) {
#if TK_UNITY && TK_LAYOUT_RGB
    vec2 xy = UnpackNormal(READ(normal_map, normal_map_uv)).xy;
#elif TK_LAYOUT_AG
    vec2 xy = 2.0 * READ(normal_map, normal_map_uv).ag - 1.0;
#else
    vec2 xy = 2.0 * READ(normal_map, normal_map_uv).rg - 1.0;
#endif
#if TK_GREEN_DOWN
    xy.y = -xy.y; // green points down
#endif
#if TK_LAYOUT_OCT
    float z = 1.0 - abs(xy.x) - abs(xy.y);
    return normalize(vec3(xy + min(z, 0.0) * sign(xy), z));
#elif TK_LAYOUT_HEMI_OCT
    xy = 0.5 * vec2(xy.x + xy.y, xy.x - xy.y);
    return normalize(vec3(xy, 1.0 - abs(xy.x) - abs(xy.y)));
#else
    return vec3(xy, sqrt(1.0 - min(1.0, dot(xy, xy))));
#endif
}
#endif

// N, T and B are as interpolated: MikkTSpace does not normalise them again.
vec3 shading_normal(vec2 uv, vec3 N, vec3 T, vec3 B) {
#if TK_NORMAL
    vec3 bump = read_normal(uv);
    return normalize((T * bump.x + B * bump.y) * bump_scale + N * bump.z);
#else
    return normalize(N);
#endif
}
