/// Names the point at which each map is read, such as albedo_map_uv.
#each TK_IS_MAP
#define TK_UV_NAME TK_UV
#endif
#if TK_PLACED
vec2 placed(vec2 uv, float a, float b, float c, float d, float e, float f) {
    return vec2(a * uv.x + b * uv.y + c, d * uv.x + e * uv.y + f);
}

#endif
#if TK_FOLDED
// Wraps as a sampler that clamps cannot.
vec2 folded(vec2 uv, float repeat_u, float mirror_u, float repeat_v, float mirror_v) {
    vec2 mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv));
    return mix(mix(uv, fract(uv), vec2(repeat_u, repeat_v)), mirrored, vec2(mirror_u, mirror_v));
}

#endif
