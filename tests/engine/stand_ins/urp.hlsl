// Stands in for URP's Core.hlsl and Lighting.hlsl. Names, signatures and what each keyword turns on
// are those of URP 14 (Unity 2022.3) and 17 (Unity 6); the bodies are a scene of our own:
//
//   shadows          cover the world's x > 0
//   the second light shines as the sun would, and the sun is then dark. It is on layer 2
//   fog              is half of FOG_COLOR
//   screen occlusion is one half
//   cross-fading     hides the even columns

#if UNITY_VERSION >= 60010000
    #if defined(_FORWARD_PLUS)
        #error URP warns of _FORWARD_PLUS since Unity 6.1
    #elif defined(_CLUSTER_LIGHT_LOOP)
        #define USE_CLUSTER_LIGHT_LOOP 1
        #define CLUSTERED
    #endif
#elif defined(_FORWARD_PLUS)
    #define USE_FORWARD_PLUS 1
    #define CLUSTERED
#endif

#define CBUFFER_START(name)
#define CBUFFER_END
#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D<float4> name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define MAX_VISIBLE_LIGHTS 32

#if defined(INSTANCING_ON)
    static uint unity_InstanceID;
    #define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
    #define UNITY_SETUP_INSTANCE_ID(input) unity_InstanceID = input.instanceID
    #define UNITY_TRANSFER_INSTANCE_ID(input, output) output.instanceID = input.instanceID
#else
    #define UNITY_VERTEX_INPUT_INSTANCE_ID
    #define UNITY_SETUP_INSTANCE_ID(input)
    #define UNITY_TRANSFER_INSTANCE_ID(input, output)
#endif
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)

struct InputData {
    float3 positionWS;
    float2 normalizedScreenSpaceUV;
};

struct Light {
    half3 direction;
    half3 color;
    float distanceAttenuation;
    half shadowAttenuation;
    uint layerMask;
};

struct AmbientOcclusionFactor {
    half indirectAmbientOcclusion;
    half directAmbientOcclusion;
};

float3 TransformObjectToWorld(float3 positionOS) { return positionOS; }
float4 TransformWorldToHClip(float3 positionWS) { return Project(positionWS); }
float3 TransformObjectToWorldNormal(float3 normalOS) { return normalize(normalOS); }
float3 TransformObjectToWorldDir(float3 dirOS) { return normalize(dirOS); }
float GetOddNegativeScale() { return 1; }
half3 GetWorldSpaceNormalizeViewDir(float3 positionWS) { return normalize(EYE - positionWS); }
float2 GetNormalizedScreenSpaceUV(float4 positionCS) { return positionCS.xy / 256; }
float2 PackNormalOctQuadEncode(float3 n) { return n.xy / dot(abs(n), 1); }
float3 PackFloat2To888(float2 f) { return float3(f, 0); }
uint GetMeshRenderingLayer() { return 1; }
bool IsMatchingLightLayer(uint lightLayers, uint layers) { return (lightLayers & layers) != 0; }
float3 ApplyShadowBias(float3 positionWS, float3 normalWS, float3 lightDirection) { return positionWS; }

AmbientOcclusionFactor GetScreenSpaceAmbientOcclusion(float2 normalizedScreenSpaceUV) {
    AmbientOcclusionFactor factor = {0.5, 1.0};
    return factor;
}

float4 ComputeScreenPos(float4 positionCS) {
    return float4(0.5 * (positionCS.xy + positionCS.w), positionCS.zw);
}

float4 TransformWorldToShadowCoord(float3 positionWS) { return float4(positionWS, 0); }

Light GetMainLight(float4 shadowCoord, float3 positionWS, half4 shadowMask) {
    Light light = {normalize(SUN_DIRECTION), SUN_COLOR, 1.0, 1.0, 1u};
#if defined(_MAIN_LIGHT_SHADOWS_SCREEN)
    light.shadowAttenuation = shadowCoord.x / shadowCoord.w < 0.5 ? 1 : 0;
#elif defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE)
    light.shadowAttenuation = shadowCoord.x < 0 ? 1 : 0;
#endif
#if defined(SECOND_LIGHT)
    light.color = 0;
#endif
    return light;
}

Light GetAdditionalLight(uint i, float3 positionWS, half4 shadowMask) {
    Light light = {normalize(SUN_DIRECTION), 4 * SUN_COLOR, 0.25, 1.0, 2u};
    return light;
}

// Forward+ lists directional lights first, and finds the others through the pixel's cluster.
#if !defined(SECOND_LIGHT)
    #define DIRECTIONAL_LIGHTS 0u
    #define POINT_LIGHTS 0u
#else
    #define DIRECTIONAL_LIGHTS (SECOND_LIGHT == 1 ? 1u : 0u)
    #define POINT_LIGHTS (1u - DIRECTIONAL_LIGHTS)
#endif
#if defined(CLUSTERED)
    #define URP_FP_DIRECTIONAL_LIGHTS_COUNT DIRECTIONAL_LIGHTS
    int GetAdditionalLightsCount() { return 0; }
    uint LightsInCluster(float2 screenUV, float3 positionWS) { return any(screenUV) && any(positionWS) ? POINT_LIGHTS : 0u; }
    #define LIGHT_LOOP_BEGIN(lightCount) \
        for (uint lightIndex = 0; lightIndex < LightsInCluster(inputData.normalizedScreenSpaceUV, inputData.positionWS); lightIndex++) {
#else
    int GetAdditionalLightsCount() { return DIRECTIONAL_LIGHTS + POINT_LIGHTS; }
    #define LIGHT_LOOP_BEGIN(lightCount) for (uint lightIndex = 0; lightIndex < lightCount; lightIndex++) {
#endif
#define LIGHT_LOOP_END }

#if defined(LOD_FADE_CROSSFADE)
void LODFadeCrossFade(float4 positionCS) { clip(frac(positionCS.x / 2) - 0.5); }
#endif

float InitializeInputDataFog(float4 positionWS, float vertFogFactor) { return 0.5; }

float3 MixFog(float3 fragColor, float fogFactor) {
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
    return lerp(FOG_COLOR, fragColor, fogFactor);
#else
    return fragColor;
#endif
}
