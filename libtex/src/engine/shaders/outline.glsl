/// How far an outline's hull lies from the mesh. Every target shares this, as it does surface.glsl.
#if TK_SMOOTH_OUTLINE
// texkit puts smooth normals in a model's third UVs, in tangent space so that they follow skinning.
// They are octahedral, with 8 added to x. Any other mesh is left its own normals.
vec3 outline_normal(vec3 N, vec3 T, vec3 B, vec2 code) {
    vec2 e = code - vec2(8.0, 0.0);
    if (max(abs(e.x), abs(e.y)) > 1.01) return normalize(N);
    float z = 1.0 - abs(e.x) - abs(e.y);
    e += min(z, 0.0) * sign(e);
    return normalize(normalize(T) * e.x + normalize(B) * e.y + normalize(N) * z);
}

#endif
// `height` is the picture's, in the world, at the vertex's depth.
float outline_reach(vec2 uv, float height) {
#if TK_OUTLINE_IN_PICTURE
    float reach = 0.01 * outline_width * height;
#else
    float reach = outline_width;
#endif
#if TK_OUTLINE_MAP
    reach *= READ_TOP(outline_map, outline_map_uv).r;
#endif
    return reach;
}
