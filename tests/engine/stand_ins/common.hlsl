// What both of Unity's pipelines give a shader, for a mesh at the origin of a left-handed world
// that the preview's camera sees. The test defines SUN_DIRECTION and SUN_COLOR.
static const float3 EYE = float3(0, 0, -4.25);

#define TRANSFORM_TEX(uv, name) ((uv.xy) * name##_ST.xy + name##_ST.zw)

static const float4x4 UNITY_MATRIX_V = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -4.25, 0, 0, 0, 1};
// Unity turns the picture over when it draws to a texture.
static const float4x4 UNITY_MATRIX_P = {3.7320508, 0, 0, 0, 0, -3.7320508, 0, 0, 0, 0, -2, 0, 0, 0, -1, 0};
#define FOG_COLOR float3(0.0, 0.0, 0.5)

float4 Project(float3 p) {
    return float4(p.xy / tan(radians(15.0)), 2 * p.z, p.z - EYE.z);
}

// X may be in red or in alpha, and the other is then 1.
float3 UnpackNormal(float4 texel) {
    float2 xy = 2 * float2(texel.r * texel.a, texel.g) - 1;
    return float3(xy, sqrt(1 - saturate(dot(xy, xy))));
}
