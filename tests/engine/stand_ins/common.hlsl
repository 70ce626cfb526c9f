// What both of Unity's pipelines give a shader, for a mesh at the origin of a left-handed world
// that the preview's camera sees. The test defines SUN_DIRECTION and SUN_COLOR.
static const float3 EYE = float3(0, 0, -4.25);

#define TRANSFORM_TEX(uv, name) ((uv.xy) * name##_ST.xy + name##_ST.zw)

float4 Project(float3 p) {
    return float4(p.xy / tan(radians(15.0)), 2 * p.z, p.z - EYE.z);
}

// X may be in red or in alpha, and the other is then 1.
float3 UnpackNormal(float4 texel) {
    float2 xy = 2 * float2(texel.r * texel.a, texel.g) - 1;
    return float3(xy, sqrt(1 - saturate(dot(xy, xy))));
}
