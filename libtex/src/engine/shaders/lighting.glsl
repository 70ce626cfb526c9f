/// The equations of docs/preview.md. A point's colour is
///   s.emission + ambient_light(the main light's band) + the sum of each light's direct_light
/// `shadow` is 1 where nothing stands between the point and the light.
#if TK_UNLIT
#elif TK_PBR
vec3 ambient_light(Surface s) {
    return s.around * s.color * (1.0 - s.metallic);
}

// Walter et al. 2007, without its 1 / pi, which the light's unit takes.
float D_GGX(float NoH, float a2) {
    float f = NoH * NoH * (a2 - 1.0) + 1.0;
    return a2 / (f * f);
}

// Heitz 2014.
float V_SmithGGXCorrelated(float NoV, float NoL, float a2) {
    return 0.5 / (NoL * sqrt(NoV * NoV * (1.0 - a2) + a2) + NoV * sqrt(NoL * NoL * (1.0 - a2) + a2));
}

// Schlick 1994.
vec3 F_Schlick(vec3 f0, float VoH) {
    return f0 + (1.0 - f0) * pow(max(1.0 - VoH, 0.0), 5.0);
}

// glTF's metallic-roughness model.
vec3 direct_light(Surface s, vec3 n, vec3 V, vec3 L, vec3 radiance, float shadow) {
    vec3 H = normalize(L + V);
    float a2 = pow(max(s.roughness, TK_LEAST_ROUGHNESS), 4.0);
    float NoL = max(dot(n, L), 0.0);
    vec3 dielectric = vec3(TK_DIELECTRIC_F0, TK_DIELECTRIC_F0, TK_DIELECTRIC_F0);
    vec3 diffuse = s.color * (1.0 - s.metallic) * (1.0 - F_Schlick(dielectric, dot(V, H)));
    vec3 specular = F_Schlick(mix(dielectric, s.color, s.metallic), dot(V, H)) * D_GGX(max(dot(n, H), 0.0), a2)
                    * V_SmithGGXCorrelated(max(dot(n, V), 0.0001), NoL, a2);
    return radiance * shadow * NoL * (diffuse + specular);
}
#if TK_TONEMAP

// Khronos PBR Neutral.
vec3 tonemap(vec3 c) {
    float darkest = min(c.r, min(c.g, c.b));
    c -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = max(c.r, max(c.g, c.b));
    if (peak < 0.76) return c;
    float lowered = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3(lowered, lowered, lowered), c * lowered / peak, 1.0 / (0.15 * (peak - lowered) + 1.0));
}
#endif
#else
// A shadow turns the light round, so that it shows the ramp's dark side and leaves that side as it is.
float facing(vec3 n, vec3 L, float shadow) {
    float d = dot(n, L);
    return mix(-abs(d), d, shadow);
}

vec3 band_at(Surface s, float d) {
#if TK_SHIFT
    d += s.shift;
#endif
#if TK_TOON || TK_RAMP
#if TK_LAMBERT
    float t = clamp(d, 0.0, 1.0);
#else
    float t = clamp(0.5 * d + 0.5, 0.0, 1.0);
#endif
#endif
#if TK_ROW_MAP || TK_ONE_ROW
    return READ_RAMP(ramp_map, vec2(t, s.ramp_v)).rgb;
#elif TK_RAMP
    return READ_RAMP(ramp_map, vec2(t, t)).rgb;
#elif TK_TOON
    return vec3(t, t, t);
#else
    return vec3(1.0, 1.0, 1.0);
#endif
}

vec3 paint(Surface s, vec3 band) {
#if TK_SHADE
    return mix(s.dark, s.color, band);
#else
    return s.color * band;
#endif
}
#if TK_HARD_HIGHLIGHT || TK_HARD_RIM

float hard_edge(float value, float threshold, float softness) {
    float t = clamp((value - threshold) / max(softness, TK_LEAST_SOFTNESS) + 0.5, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}
#endif
#if TK_RIM_OR_MATCAP

// Adds what depends on the view. `up` is the camera's.
Surface seen_from(Surface s, vec3 n, vec3 V, vec3 up) {
#if TK_MATCAP
    vec3 X = normalize(cross(up, V));
    vec3 Y = cross(V, X);
#if TK_UNITY
    X = -X; // the world is left-handed
#endif
    s.gleam *= READ_COLOR(matcap_map, 0.5 + 0.495 * vec2(dot(X, n), dot(Y, n))).rgb;
#endif
#if TK_RIM
    float edge = pow(clamp(1.0 - dot(n, V) + rim_lift, 1e-30, 1.0), rim_power);
#if TK_HARD_RIM
    edge = hard_edge(edge, rim_edge, rim_softness);
#endif
    s.edge *= edge;
#endif
    return s;
}

vec3 rim(Surface s, vec3 band) {
#if TK_MATCAP && TK_LIT_RIM
    return s.gleam + s.edge * band;
#elif TK_MATCAP && TK_RIM
    return s.gleam + s.edge;
#elif TK_MATCAP
    return s.gleam;
#elif TK_LIT_RIM
    return s.edge * band;
#else
    return s.edge;
#endif
}
#endif

// d is how the main light faces the point.
vec3 ambient_light(Surface s, float d) {
#if TK_TOON && !TK_AMBIENT_MULTIPLIES
    vec3 result = s.around;
#elif TK_TOON || !TK_RAMP
    vec3 result = s.around * s.color;
#else
    vec3 result = s.around * paint(s, band_at(s, d));
#endif
#if TK_RIM_OR_MATCAP
    result += rim(s, band_at(s, d)) * (1.0 - rim_lighting + rim_lighting * ambient.rgb);
#endif
    return result;
}

vec3 direct_light(Surface s, vec3 n, vec3 V, vec3 L, vec3 radiance, float shadow) {
    vec3 band = band_at(s, facing(n, L, shadow));
    vec3 result = paint(s, band);
#if !TK_TOON
    result *= max(dot(n, L), 0.0) * shadow;
#endif
    float spot = pow(max(dot(n, normalize(L + V)), 1e-30), gloss);
#if TK_HARD_HIGHLIGHT
    spot = hard_edge(spot, highlight_edge, highlight_softness);
#endif
    result += specular_color.rgb * s.mask * spot * shadow;
#if TK_RIM_OR_MATCAP
    result += rim(s, band) * rim_lighting;
#endif
    return radiance * result;
}
#endif
#if TK_OUTLINE

// `shaded` is the surface's own result, with its normal not turned round.
vec3 outlined(vec3 shaded) {
    return outline_color.rgb * (1.0 - outline_lighting + outline_lighting * shaded);
}
#endif
