// Stands in for the built-in pipeline's UnityCG.cginc and Lighting.cginc.
#define sampler2D_float sampler2D
static const float4x4 unity_ObjectToWorld = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const float4 unity_WorldTransformParams = float4(0, 0, 0, 1);
static const float4 _LightColor0 = float4(SUN_COLOR, 1);

float4 UnityObjectToClipPos(float4 v) { return Project(v.xyz); }
float3 UnityObjectToWorldNormal(float3 n) { return normalize(n); }
float3 UnityObjectToWorldDir(float3 d) { return normalize(d); }
float3 UnityWorldSpaceViewDir(float3 p) { return EYE - p; }
float3 UnityWorldSpaceLightDir(float3 p) { return SUN_DIRECTION; }
