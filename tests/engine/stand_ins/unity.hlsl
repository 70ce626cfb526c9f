// Stands in for the built-in pipeline's UnityCG.cginc, Lighting.cginc and AutoLight.cginc. Shadows
// and fog are as in urp.hlsl, and a point light shines as the sun would. With STEREO, nothing is
// drawn or lit unless the eye is set up in both stages.
#define sampler2D_float sampler2D
static const float4x4 unity_ObjectToWorld = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const float4 unity_WorldTransformParams = float4(0, 0, 0, 1);

#if defined(POINT)
    static const float4 _LightColor0 = float4(4 * SUN_COLOR, 1);
    #define UNITY_LIGHT_ATTENUATION(name, input, position) float name = 0.25;
#else
    static const float4 _LightColor0 = float4(SUN_COLOR, 1);
    #define UNITY_LIGHT_ATTENUATION(name, input, position) float name = 1;
#endif

#if defined(SHADOWS_SCREEN)
    #define SHADOW_COORDS(index) float4 _ShadowCoord : TEXCOORD##index;
    #define TRANSFER_SHADOW(output) output._ShadowCoord = output.pos;
    #define SHADOW_ATTENUATION(input) (input._ShadowCoord.x < 0 ? 1 : 0)
#else
    #define SHADOW_COORDS(index)
    #define TRANSFER_SHADOW(output)
    #define SHADOW_ATTENUATION(input) 1.0
#endif

#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
    #define UNITY_FOG_COORDS(index) float fogCoord : TEXCOORD##index;
    #define UNITY_TRANSFER_FOG(output, position) output.fogCoord = 0.5
    #define UNITY_APPLY_FOG_COLOR(at, color, fog) color.rgb = lerp((fog).rgb, color.rgb, at)
#else
    #define UNITY_FOG_COORDS(index)
    #define UNITY_TRANSFER_FOG(output, position)
    #define UNITY_APPLY_FOG_COLOR(at, color, fog)
#endif
#define UNITY_APPLY_FOG(at, color) UNITY_APPLY_FOG_COLOR(at, color, FOG_COLOR)

#if defined(STEREO)
    static float eye_is_set = 0;
    #define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
    #define UNITY_VERTEX_OUTPUT_STEREO float eye : TEXCOORD7;
    #define UNITY_SETUP_INSTANCE_ID(input) eye_is_set = input.instanceID + 1
    #define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output) output.eye = eye_is_set
    #define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input) eye_is_set = input.eye
#else
    static const float eye_is_set = 1;
    #define UNITY_VERTEX_INPUT_INSTANCE_ID
    #define UNITY_VERTEX_OUTPUT_STEREO
    #define UNITY_SETUP_INSTANCE_ID(input)
    #define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
    #define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#endif

float4 UnityObjectToClipPos(float4 v) { return Project(v.xyz) * eye_is_set; }
float4 UnityWorldToClipPos(float3 p) { return Project(p) * eye_is_set; }
float3 UnityObjectToWorldNormal(float3 n) { return normalize(n); }
float3 UnityObjectToWorldDir(float3 d) { return normalize(d); }
float3 UnityWorldSpaceViewDir(float3 p) { return (EYE - p) * eye_is_set; }
float3 UnityWorldSpaceLightDir(float3 p) { return SUN_DIRECTION; }
