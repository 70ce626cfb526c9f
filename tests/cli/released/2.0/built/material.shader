// Written by texkit, for the built-in pipeline.
// It matches the preview in a project whose colour space is Linear.
Shader "texkit/material" {
    Properties {
        _Color ("Base Color", Color) = (1.0, 1.0, 1.0, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        [NoScaleOffset] [Normal] _BumpMap ("Normal Map", 2D) = "bump" {}
        [NoScaleOffset] _RampMap ("Ramp", 2D) = "white" {}
        [NoScaleOffset] _OcclusionMap ("Occlusion (R)", 2D) = "white" {}
        [NoScaleOffset] _RowMap ("Ramp Row Map (R)", 2D) = "black" {}
        _RampRows ("Ramp Rows", Float) = 3.0
        _BumpScale ("Bump Scale", Float) = 1.0
        _AmbientColor ("Ambient Color", Color) = (0.2, 0.2, 0.2, 1)
        _SpecularColor ("Specular Color", Color) = (0.501961, 0.501961, 0.501961, 1)
        _Gloss ("Gloss", Float) = 20.0
        _HighlightEdge ("Highlight Edge", Range(0, 1)) = 0.5
        _HighlightSoftness ("Highlight Softness", Range(0, 1)) = 0.02
    }
    SubShader {
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry" }

        CGINCLUDE
        #include "UnityCG.cginc"
        #include "Lighting.cginc"
        #include "AutoLight.cginc"

        sampler2D _MainTex;
        sampler2D _BumpMap;
        sampler2D _RampMap;
        sampler2D _OcclusionMap;
        sampler2D_float _RowMap;
        #define READ_TOP(map, uv) tex2Dlod(map, float4(uv, 0.0, 0.0))
        float4 _MainTex_ST; // tiles every map but the ramp, the tint and the matcap
        float4 _Color;
        float4 _AmbientColor;
        float4 _SpecularColor;
        float4 _RowMap_TexelSize;
        float _RampRows;
        float _BumpScale;
        float _Gloss;
        float _HighlightEdge;
        float _HighlightSoftness;

        struct Surface {
            float3 color;
            float coverage;
            float3 around; // the ambient light that reaches it
            float3 emission;
            float mask;
            float ramp_v;
        };

        // uv is mesh_uv after tiling.
        Surface read_surface(float2 uv, float2 mesh_uv) {
            Surface s;
            float4 texel = tex2D(_MainTex, uv);
            s.color = _Color.rgb * texel.rgb;
            s.coverage = texel.a;
            s.around = _AmbientColor.rgb * tex2D(_OcclusionMap, uv).r;
            s.emission = float3(0.0, 0.0, 0.0);
            s.mask = 1.0;
            // The nearest texel chooses the row. The slack keeps 85/255 of 3 rows from falling short of 1.
            float2 nearest = (floor(frac(uv) * _RowMap_TexelSize.zw) + 0.5) / _RowMap_TexelSize.zw;
            float row = min(floor((READ_TOP(_RowMap, nearest).r + 3e-07) * _RampRows), _RampRows - 1.0);
            s.ramp_v = 1.0 - (row + 0.5) / _RampRows;
            return s;
        }

        float3 read_normal(float2 uv) {
            float2 xy = UnpackNormal(tex2D(_BumpMap, uv)).xy;
            xy.y = -xy.y; // green points down
            return float3(xy, sqrt(1.0 - min(1.0, dot(xy, xy))));
        }

        // N, T and B are as interpolated: MikkTSpace does not normalise them again.
        float3 shading_normal(float2 uv, float3 N, float3 T, float3 B) {
            float3 bump = read_normal(uv);
            return normalize((T * bump.x + B * bump.y) * _BumpScale + N * bump.z);
        }

        // A shadow turns the light round, so that it shows the ramp's dark side and leaves that side as it is.
        float facing(float3 n, float3 L, float shadow) {
            float d = dot(n, L);
            return lerp(-abs(d), d, shadow);
        }

        float3 band_at(Surface s, float d) {
            float t = clamp(0.5 * d + 0.5, 0.0, 1.0);
            return tex2D(_RampMap, float2(t, s.ramp_v)).rgb;
        }

        float3 paint(Surface s, float3 band) {
            return s.color * band;
        }

        float hard_edge(float value, float threshold, float softness) {
            float t = clamp((value - threshold) / max(softness, 1e-09) + 0.5, 0.0, 1.0);
            return t * t * (3.0 - 2.0 * t);
        }

        // d is how the main light faces the point.
        float3 ambient_light(Surface s, float d) {
            float3 result = s.around * s.color;
            return result;
        }

        float3 direct_light(Surface s, float3 n, float3 V, float3 L, float3 radiance, float shadow) {
            float3 band = band_at(s, facing(n, L, shadow));
            float3 result = paint(s, band);
            float spot = pow(max(dot(n, normalize(L + V)), 1e-30), _Gloss);
            spot = hard_edge(spot, _HighlightEdge, _HighlightSoftness);
            result += _SpecularColor.rgb * s.mask * spot * shadow;
            return radiance * result;
        }

        struct Attributes {
            float4 vertex : POSITION;
            float3 normal : NORMAL;
            float4 tangent : TANGENT;
            float2 uv : TEXCOORD0;
            UNITY_VERTEX_INPUT_INSTANCE_ID
        };

        struct Varyings {
            float4 pos : SV_POSITION;
            float3 worldPos : TEXCOORD0;
            float3 normal : TEXCOORD1;
            float4 tangent : TEXCOORD2;
            float2 uv : TEXCOORD3;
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
            TRANSFER_SHADOW(o)
            UNITY_TRANSFER_FOG(o, o.pos);
            return o;
        }

        // The pass's light. Only the base pass has the ambient light and the emission.
        float4 shaded(Varyings i, bool front, bool base, float attenuation, float shadow) {
            float2 uv = TRANSFORM_TEX(i.uv, _MainTex);
            Surface s = read_surface(uv, i.uv);
            float3 B = cross(i.normal, i.tangent.xyz) * i.tangent.w;
            float3 n = shading_normal(uv, i.normal, i.tangent.xyz, B);
            n = front ? n : -n;

            float3 V = normalize(UnityWorldSpaceViewDir(i.worldPos));
            float3 L = normalize(UnityWorldSpaceLightDir(i.worldPos));
            float3 result = direct_light(s, n, V, L, _LightColor0.rgb * attenuation, shadow);
            if (base) result += s.emission + ambient_light(s, facing(n, L, shadow));
            return float4(result, 1.0);
        }
        ENDCG

        Pass {
            Name "Forward"
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma target 3.0
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #pragma fragment frag
            #pragma vertex vert
            #pragma multi_compile_fwdbase nolightmap nodirlightmap nodynlightmap novertexlight

            float4 frag(Varyings i, bool front : SV_IsFrontFace) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
                float4 result = shaded(i, front, true, 1.0, SHADOW_ATTENUATION(i));
                UNITY_APPLY_FOG(i.fogCoord, result);
                return result;
            }
            ENDCG
        }

        Pass {
            Name "MoreLights"
            Tags { "LightMode" = "ForwardAdd" }
            Blend SrcAlpha One, Zero One
            ZWrite Off

            CGPROGRAM
            #pragma target 3.0
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #pragma fragment frag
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
    }
    Fallback "Legacy Shaders/VertexLit" // casts the shadows
}
