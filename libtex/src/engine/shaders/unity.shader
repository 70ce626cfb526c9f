#include "unity_names.hlsl"
#define albedo_map _MainTex
#define base_color _Color
#define READ tex2D
#define READ_COLOR tex2D
#define READ_RAMP tex2D
#define READ_TINT tex2D
// Written by texkit, for the built-in pipeline. The scene's main directional light lights it.
#if TK_LINEAR
// It matches the preview in a project whose colour space is Linear.
#else
// It matches the preview in a project whose colour space is Gamma.
#endif
Shader "texkit/TK_NAME" {
    Properties {
        _Color ("Base Color", Color) = (TK_BASE_COLOR, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        #include "unity_properties.shader"
    }
    SubShader {
#if TK_CUTOUT
        Tags { "RenderType" = "TransparentCutout" "Queue" = "AlphaTest" }
        Cull Off
#else
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry" }
#endif
        Pass {
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #include "UnityCG.cginc"
            #include "Lighting.cginc"

            sampler2D _MainTex;
#each TK_IS_PROPERTY && TK_IS_MAP
#if TK_EXACT
            sampler2D_float TK_PROPERTY;
#else
            sampler2D TK_PROPERTY;
#endif
#endif
#if TK_ROW_MAP
            #define READ_TOP(map, uv) tex2Dlod(map, float4(uv, 0.0, 0.0))
#endif
            float4 _MainTex_ST; // tiles every map but the ramp and the tint
            float4 _Color;
            #include "unity_numbers.hlsl"

            #include "surface.glsl"

            #include "lighting.glsl"

            struct Attributes {
                float4 vertex : POSITION;
                float3 normal : NORMAL;
                float4 tangent : TANGENT;
                float2 uv : TEXCOORD0;
            };

            struct Varyings {
                float4 pos : SV_POSITION;
                float3 worldPos : TEXCOORD0;
                float3 normal : TEXCOORD1;
                float4 tangent : TEXCOORD2;
                float2 uv : TEXCOORD3;
            };

            Varyings vert(Attributes v) {
                Varyings o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.worldPos = mul(unity_ObjectToWorld, v.vertex).xyz;
                o.normal = UnityObjectToWorldNormal(v.normal);
                o.tangent = float4(UnityObjectToWorldDir(v.tangent.xyz),
                                   v.tangent.w * unity_WorldTransformParams.w);
                o.uv = v.uv;
                return o;
            }

#if TK_CUTOUT
            float4 frag(Varyings i, bool front : SV_IsFrontFace) : SV_Target {
#else
            float4 frag(Varyings i) : SV_Target {
#endif
                float2 uv = TRANSFORM_TEX(i.uv, _MainTex);
                Surface s = read_surface(uv, i.uv);
                float3 B = cross(i.normal, i.tangent.xyz) * i.tangent.w;
                float3 n = shading_normal(uv, i.normal, i.tangent.xyz, B);
#if TK_CUTOUT
                n = front ? n : -n;
#endif

                float3 V = normalize(UnityWorldSpaceViewDir(i.worldPos));
                float3 L = normalize(UnityWorldSpaceLightDir(i.worldPos));
                float3 result = s.emission + ambient_light(s, dot(n, L));
                result += direct_light(s, n, V, L, _LightColor0.rgb, 1.0);
#if TK_CUTOUT
                clip(s.coverage - _Cutoff);
#endif
                return float4(result, 1.0);
            }
            ENDCG
        }
    }
#if TK_CUTOUT
    Fallback "Legacy Shaders/Transparent/Cutout/VertexLit" // casts the shadows
#else
    Fallback "Legacy Shaders/VertexLit" // casts the shadows
#endif
}
