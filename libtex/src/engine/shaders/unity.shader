#include "unity_names.hlsl"
#define albedo_map _MainTex
#define base_color _Color
#define READ tex2D
#define READ_COLOR tex2D
#define READ_RAMP tex2D
#define READ_TINT tex2D
// Written by texkit, for the built-in pipeline.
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
#if TK_BLEND
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" }
#elif TK_CUTOUT
        Tags { "RenderType" = "TransparentCutout" "Queue" = "AlphaTest" }
#else
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry" }
#endif
#if TK_TWO_SIDED
        Cull Off
#endif
#if TK_BLEND
        Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha
        ZWrite Off
#endif

        CGINCLUDE
        #include "UnityCG.cginc"
        #include "Lighting.cginc"
        #include "AutoLight.cginc"

        sampler2D _MainTex;
#each TK_IS_PROPERTY && TK_IS_MAP
#if TK_EXACT
        sampler2D_float TK_PROPERTY;
#else
        sampler2D TK_PROPERTY;
#endif
#endif
#if TK_ROW_MAP || TK_OUTLINE_MAP
        #define READ_TOP(map, uv) tex2Dlod(map, float4(uv, 0.0, 0.0))
#endif
        float4 _MainTex_ST; // tiles every map but the ramp, the tint and the matcap
        float4 _Color;
        #include "unity_numbers.hlsl"

        #include "surface.glsl"

        #include "lighting.glsl"

        struct Attributes {
            float4 vertex : POSITION;
            float3 normal : NORMAL;
            float4 tangent : TANGENT;
            float2 uv : TEXCOORD0;
#if TK_MORE_ATTRIBUTES
            float2 secondUV : TEXCOORD1;
            float4 color : COLOR;
#endif
#if TK_SMOOTH_OUTLINE
            float2 smoothNormal : TEXCOORD2;
#endif
            UNITY_VERTEX_INPUT_INSTANCE_ID
        };

        struct Varyings {
            float4 pos : SV_POSITION;
            float3 worldPos : TEXCOORD0;
            float3 normal : TEXCOORD1;
            float4 tangent : TEXCOORD2;
            float2 uv : TEXCOORD3;
#if TK_MORE_ATTRIBUTES
            float2 secondUV : TEXCOORD6;
            float4 color : COLOR;
#endif
            SHADOW_COORDS(4)
            UNITY_FOG_COORDS(5)
            UNITY_VERTEX_OUTPUT_STEREO
        };

        Varyings vert(Attributes v) {
            Varyings o = (Varyings)0;
            UNITY_SETUP_INSTANCE_ID(v);
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
            o.pos = UnityObjectToClipPos(v.vertex);
            o.worldPos = mul(unity_ObjectToWorld, v.vertex).xyz;
            o.normal = UnityObjectToWorldNormal(v.normal);
            o.tangent = float4(UnityObjectToWorldDir(v.tangent.xyz), v.tangent.w * unity_WorldTransformParams.w);
            o.uv = v.uv;
#if TK_MORE_ATTRIBUTES
            o.secondUV = v.secondUV;
            o.color = v.color;
#endif
            TRANSFER_SHADOW(o)
            UNITY_TRANSFER_FOG(o, o.pos);
            return o;
        }

        // The pass's light. Only the base pass has the ambient light and the emission.
        float4 shaded(Varyings i, bool front, bool base, float attenuation, float shadow) {
            float2 uv = TRANSFORM_TEX(i.uv, _MainTex);
#if TK_MORE_ATTRIBUTES
            Surface s = read_surface(uv, i.uv, i.secondUV, i.color);
#else
            Surface s = read_surface(uv, i.uv);
#endif
#if TK_UNLIT
            float3 result = s.color + s.emission;
#else
            float3 B = cross(i.normal, i.tangent.xyz) * i.tangent.w;
            float3 n = shading_normal(uv, i.normal, i.tangent.xyz, B);
            n = front ? n : -n;

            float3 V = normalize(UnityWorldSpaceViewDir(i.worldPos));
            float3 L = normalize(UnityWorldSpaceLightDir(i.worldPos));
#if TK_RIM_OR_MATCAP
            s = seen_from(s, n, V, UNITY_MATRIX_V[1].xyz);
#endif
            float3 result = direct_light(s, n, V, L, _LightColor0.rgb * attenuation, shadow);
            if (base) result += s.emission + ambient_light(s, facing(n, L, shadow));
#endif
#if TK_CUTOUT
            clip(s.coverage - _Cutoff);
#endif
#if TK_BLEND
            return float4(result, s.coverage);
#else
            return float4(result, 1.0);
#endif
        }
        ENDCG

#if TK_OUTLINE
        Pass {
            Name "Outline"
            Tags { "LightMode" = "ForwardBase" }
            Cull Front

            CGPROGRAM
            #include "unity_pragmas.hlsl"
            #pragma vertex outline_vert

            #include "outline.glsl"

            Varyings outline_vert(Attributes v) {
                Varyings o = vert(v);
#if TK_SMOOTH_OUTLINE
                // Unity's importers turn v over.
                float2 code = float2(v.smoothNormal.x, 1.0 - v.smoothNormal.y);
                float3 outward = outline_normal(o.normal, o.tangent.xyz, cross(o.normal, o.tangent.xyz) * o.tangent.w, code);
#else
                float3 outward = o.normal;
#endif
                float height = 2.0 * o.pos.w / abs(UNITY_MATRIX_P[1][1]);
                o.worldPos += outward * outline_reach(TRANSFORM_TEX(v.uv, _MainTex), height);
                o.pos = UnityWorldToClipPos(o.worldPos);
                UNITY_TRANSFER_FOG(o, o.pos);
                return o;
            }

            float4 frag(Varyings i) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
                float4 result = shaded(i, true, true, 1.0, 1.0);
                result.rgb = outlined(result.rgb);
                UNITY_APPLY_FOG(i.fogCoord, result);
                return result;
            }
            ENDCG
        }

#endif
        Pass {
            Name "Forward"
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #include "unity_pragmas.hlsl"
            #pragma vertex vert
#if !TK_UNLIT
            #pragma multi_compile_fwdbase nolightmap nodirlightmap nodynlightmap novertexlight
#endif

            float4 frag(Varyings i, bool front : SV_IsFrontFace) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
                float4 result = shaded(i, front, true, 1.0, SHADOW_ATTENUATION(i));
                UNITY_APPLY_FOG(i.fogCoord, result);
                return result;
            }
            ENDCG
        }
#if !TK_UNLIT

        Pass {
            Name "MoreLights"
            Tags { "LightMode" = "ForwardAdd" }
            Blend SrcAlpha One, Zero One
            ZWrite Off

            CGPROGRAM
            #include "unity_pragmas.hlsl"
            #pragma vertex vert
            #pragma multi_compile_fwdadd

            float4 frag(Varyings i, bool front : SV_IsFrontFace) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
                UNITY_LIGHT_ATTENUATION(attenuation, i, i.worldPos);
                float4 result = shaded(i, front, false, attenuation, 1.0);
                UNITY_APPLY_FOG_COLOR(i.fogCoord, result, float4(0.0, 0.0, 0.0, 0.0));
                return result;
            }
            ENDCG
        }
#endif
    }
#if TK_CUTOUT
    Fallback "Legacy Shaders/Transparent/Cutout/VertexLit" // casts the shadows
#elif !TK_BLEND
    Fallback "Legacy Shaders/VertexLit" // casts the shadows
#endif
}
