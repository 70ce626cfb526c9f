#include "unity_names.hlsl"
#define albedo_map _BaseMap
#define base_color _BaseColor
#define READ_COLOR READ
#define READ_TINT READ
/// A loop over lights has no derivatives, and a ramp has no mip levels.
#define READ_RAMP READ_TOP
// Written by texkit, for the Universal Render Pipeline of Unity 2022.3 and 6.
#if TK_LINEAR
// It matches the preview in a project whose colour space is Linear.
#else
// It matches the preview in a project whose colour space is Gamma.
#endif
Shader "texkit/TK_NAME" {
    Properties {
        [MainColor] _BaseColor ("Base Color", Color) = (TK_BASE_COLOR, 1)
        [MainTexture] _BaseMap ("Albedo", 2D) = "white" {}
        #include "unity_properties.shader"
    }
    SubShader {
#if TK_BLEND
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Transparent" "Queue" = "Transparent" }
        Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha
        ZWrite Off
#elif TK_CUTOUT
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "TransparentCutout" "Queue" = "AlphaTest" }
#else
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" "Queue" = "Geometry" }
#endif
#if TK_TWO_SIDED
        Cull Off
#endif

        HLSLINCLUDE
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
        #if defined(LOD_FADE_CROSSFADE)
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/LODCrossFade.hlsl"
        #endif

        // The SRP Batcher needs every number of the material here, alike in all passes.
        CBUFFER_START(UnityPerMaterial)
            float4 _BaseMap_ST; // tiles every map but the ramp, the tint and the matcap
            float4 _BaseColor;
            #include "unity_numbers.hlsl"
        CBUFFER_END

        TEXTURE2D(_BaseMap); SAMPLER(sampler_BaseMap);
#each TK_IS_PROPERTY && TK_IS_MAP
#if TK_EXACT
        TEXTURE2D_FLOAT(TK_PROPERTY); SAMPLER(TK_SAMPLER);
#else
        TEXTURE2D(TK_PROPERTY); SAMPLER(TK_SAMPLER);
#endif
#endif
        #define READ(map, uv) SAMPLE_TEXTURE2D(map, sampler##map, uv)
        #define READ_TOP(map, uv) SAMPLE_TEXTURE2D_LOD(map, sampler##map, uv, 0.0)

        #include "surface.glsl"

        #include "lighting.glsl"

        struct Attributes {
            float4 positionOS : POSITION;
            float3 normalOS : NORMAL;
            float4 tangentOS : TANGENT;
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
            float4 positionCS : SV_POSITION;
            float3 positionWS : TEXCOORD0;
            float3 normalWS : TEXCOORD1;
            float4 tangentWS : TEXCOORD2;
            float2 uv : TEXCOORD3;
#if TK_MORE_ATTRIBUTES
            float2 secondUV : TEXCOORD6;
            float4 color : COLOR;
#endif
            UNITY_VERTEX_INPUT_INSTANCE_ID
            UNITY_VERTEX_OUTPUT_STEREO
        };

        Varyings Vertex(Attributes input) {
            Varyings output = (Varyings)0;
            UNITY_SETUP_INSTANCE_ID(input);
            UNITY_TRANSFER_INSTANCE_ID(input, output);
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
            output.positionWS = TransformObjectToWorld(input.positionOS.xyz);
            output.positionCS = TransformWorldToHClip(output.positionWS);
            output.normalWS = TransformObjectToWorldNormal(input.normalOS);
            output.tangentWS = float4(TransformObjectToWorldDir(input.tangentOS.xyz),
                                      input.tangentOS.w * GetOddNegativeScale());
            output.uv = input.uv;
#if TK_MORE_ATTRIBUTES
            output.secondUV = input.secondUV;
            output.color = input.color;
#endif
            return output;
        }

        // Every pass starts here, so all of them cut out and fade the same texels.
        Surface SurfaceAt(Varyings input) {
#if TK_MORE_ATTRIBUTES
            Surface s = read_surface(TRANSFORM_TEX(input.uv, _BaseMap), input.uv, input.secondUV, input.color);
#else
            Surface s = read_surface(TRANSFORM_TEX(input.uv, _BaseMap), input.uv);
#endif
#if TK_CUTOUT
            clip(s.coverage - _Cutoff);
#endif
            #if defined(LOD_FADE_CROSSFADE)
            LODFadeCrossFade(input.positionCS);
            #endif
            return s;
        }

        float3 NormalAt(Varyings input) {
            float3 B = cross(input.normalWS, input.tangentWS.xyz) * input.tangentWS.w;
            return shading_normal(TRANSFORM_TEX(input.uv, _BaseMap), input.normalWS, input.tangentWS.xyz, B);
        }

        half4 DepthFragment(Varyings input) : SV_Target {
            UNITY_SETUP_INSTANCE_ID(input);
            UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
            SurfaceAt(input);
            return input.positionCS.z;
        }
        ENDHLSL

        // The deferred path draws a pass of this name too, and has no other way to these equations.
        Pass {
            Name "Forward"
            Tags { "LightMode" = "UniversalForwardOnly" }

            HLSLPROGRAM
            #pragma vertex Vertex
            #pragma fragment ForwardFragment
            #include "urp_forward.hlsl"

            half4 ForwardFragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                float3 n = NormalAt(input);
                Surface s = SurfaceAt(input);
                return Fogged(input, s, Lit(input, s, IS_FRONT_VFACE(face, n, -n)));
            }
            ENDHLSL
        }
#if TK_OUTLINE

        // URP draws one pass of each light mode, and this mode needs no renderer feature.
        Pass {
            Name "Outline"
            Tags { "LightMode" = "SRPDefaultUnlit" }
            Cull Front

            HLSLPROGRAM
            #pragma vertex OutlineVertex
            #pragma fragment OutlineFragment
            #include "urp_forward.hlsl"

            #include "outline.glsl"

            Varyings OutlineVertex(Attributes input) {
                Varyings output = Vertex(input);
#if TK_SMOOTH_OUTLINE
                // Unity's importers turn v over.
                float2 code = float2(input.smoothNormal.x, 1.0 - input.smoothNormal.y);
                float3 B = cross(output.normalWS, output.tangentWS.xyz) * output.tangentWS.w;
                float3 outward = outline_normal(output.normalWS, output.tangentWS.xyz, B, code);
#else
                float3 outward = output.normalWS;
#endif
                float height = 2.0 * output.positionCS.w / abs(UNITY_MATRIX_P[1][1]);
                output.positionWS += outward * outline_reach(TRANSFORM_TEX(input.uv, _BaseMap), height);
                output.positionCS = TransformWorldToHClip(output.positionWS);
                return output;
            }

            half4 OutlineFragment(Varyings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                float3 n = NormalAt(input);
                Surface s = SurfaceAt(input);
                return Fogged(input, s, outlined(Lit(input, s, n)));
            }
            ENDHLSL
        }
#endif
#if !TK_BLEND

        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex ShadowVertex
            #pragma fragment DepthFragment
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing

            // URP sets these for the light whose shadow it draws.
            float3 _LightDirection;
            float3 _LightPosition;

            Varyings ShadowVertex(Attributes input) {
                Varyings output = Vertex(input);
                #if defined(_CASTING_PUNCTUAL_LIGHT_SHADOW)
                float3 L = normalize(_LightPosition - output.positionWS);
                #else
                float3 L = _LightDirection;
                #endif
                output.positionCS = TransformWorldToHClip(ApplyShadowBias(output.positionWS, output.normalWS, L));
                // What lies before the near plane still casts its shadow.
                #if UNITY_REVERSED_Z
                output.positionCS.z = min(output.positionCS.z, UNITY_NEAR_CLIP_VALUE);
                #else
                output.positionCS.z = max(output.positionCS.z, UNITY_NEAR_CLIP_VALUE);
                #endif
                return output;
            }
            ENDHLSL
        }

        Pass {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment DepthFragment
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing
            ENDHLSL
        }

        Pass {
            Name "DepthNormals"
            Tags { "LightMode" = "DepthNormalsOnly" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment NormalsFragment
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing

            half4 NormalsFragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                float3 n = NormalAt(input);
                n = IS_FRONT_VFACE(face, n, -n);
                SurfaceAt(input);
                #if defined(_GBUFFER_NORMALS_OCT)
                n = PackFloat2To888(saturate(0.5 * PackNormalOctQuadEncode(n) + 0.5));
                #endif
                return half4(n, 0.0);
            }
            ENDHLSL
        }
#endif
    }
    Fallback "Hidden/Universal Render Pipeline/FallbackError"
}
