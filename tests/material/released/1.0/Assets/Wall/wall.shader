// Written by texkit, for the built-in pipeline. The scene's main directional light lights it.
// It matches the preview in a project whose colour space is Linear.
Shader "texkit/wall" {
    Properties {
        _Color ("Base Color", Color) = (1.0, 1.0, 1.0, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        [NoScaleOffset] _TintMap ("Tint", 2D) = "white" {}
        [NoScaleOffset] _RampMap ("Ramp", 2D) = "white" {}
        [NoScaleOffset] [Normal] _BumpMap ("Normal Map", 2D) = "bump" {}
        _BumpScale ("Bump Scale", Float) = 1.0
        [NoScaleOffset] _SpecularMask ("Specular Mask (R)", 2D) = "white" {}
        _SpecularColor ("Specular Color", Color) = (0.501961, 0.501961, 0.501961, 1)
        _Gloss ("Gloss", Float) = 40.0
        _AmbientColor ("Ambient Color", Color) = (0.2, 0.2, 0.2, 1)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry" }
        Pass {
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #include "UnityCG.cginc"
            #include "Lighting.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST; // tiles the normal map and the mask too
            sampler2D _TintMap;
            sampler2D _RampMap;
            sampler2D _BumpMap;
            float _BumpScale;
            sampler2D _SpecularMask;
            float4 _Color;
            float4 _SpecularColor;
            float4 _AmbientColor;
            float _Gloss;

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

            float3 ReadNormal(float2 uv) {
                float2 xy = UnpackNormal(tex2D(_BumpMap, uv)).xy;
                return float3(xy, sqrt(1.0 - saturate(dot(xy, xy))));
            }

            float4 frag(Varyings i) : SV_Target {
                float2 uv = TRANSFORM_TEX(i.uv, _MainTex);
                float3 n = normalize(i.normal);
                float3 T = normalize(i.tangent.xyz);
                float3 B = cross(n, T) * i.tangent.w;
                float3 bump = ReadNormal(uv);
                n = normalize((T * bump.x + B * bump.y) * _BumpScale + n * bump.z);

                float3 light = _LightColor0.rgb;
                float3 L = normalize(UnityWorldSpaceLightDir(i.worldPos));
                float3 H = normalize(L + normalize(UnityWorldSpaceViewDir(i.worldPos)));
                float d = dot(n, L);
                float t = 0.5 * d + 0.5;
                float3 band = tex2D(_RampMap, float2(t, t)).rgb;

                float3 color = _Color.rgb * tex2D(_MainTex, uv).rgb;
                color *= tex2D(_TintMap, i.uv).rgb;
                float3 shine = light * _SpecularColor.rgb * pow(max(dot(n, H), 1e-30), _Gloss);
                shine *= tex2D(_SpecularMask, uv).r;

                float3 result = _AmbientColor.rgb + light * color * band + shine;
                return float4(result, 1.0);
            }
            ENDCG
        }
    }
    Fallback "Legacy Shaders/VertexLit" // casts the shadows
}
