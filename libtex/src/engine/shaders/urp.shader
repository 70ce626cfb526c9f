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
#if TK_CUTOUT
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "TransparentCutout" "Queue" = "AlphaTest" }
        Cull Off
#else
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" "Queue" = "Geometry" }
#endif

        HLSLINCLUDE
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

        // The SRP Batcher needs every number of the material here, alike in all passes.
        CBUFFER_START(UnityPerMaterial)
            float4 _BaseMap_ST; // tiles every map but the ramp and the tint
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
            UNITY_VERTEX_INPUT_INSTANCE_ID
        };

        struct Varyings {
            float4 positionCS : SV_POSITION;
            float3 positionWS : TEXCOORD0;
            float3 normalWS : TEXCOORD1;
            float4 tangentWS : TEXCOORD2;
            float2 uv : TEXCOORD3;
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
            return output;
        }

        // Every pass starts here, so all of them cut out the same texels.
        Surface SurfaceAt(Varyings input) {
            Surface s = read_surface(TRANSFORM_TEX(input.uv, _BaseMap), input.uv);
#if TK_CUTOUT
            clip(s.coverage - _Cutoff);
#endif
            return s;
        }

        float3 NormalAt(Varyings input, FRONT_FACE_TYPE face) {
            float3 B = cross(input.normalWS, input.tangentWS.xyz) * input.tangentWS.w;
            float3 n = shading_normal(TRANSFORM_TEX(input.uv, _BaseMap), input.normalWS, input.tangentWS.xyz, B);
            return IS_FRONT_VFACE(face, n, -n);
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
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment ForwardFragment
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #pragma multi_compile_fragment _ _SHADOWS_SOFT _SHADOWS_SOFT_LOW _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH
            #pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION
            #pragma multi_compile_fragment _ _LIGHT_COOKIES
            #pragma multi_compile _ _LIGHT_LAYERS
            #if UNITY_VERSION >= 60010000
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #else
            #pragma multi_compile _ _FORWARD_PLUS
            #endif
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #pragma instancing_options renderinglayer

            float3 LightFrom(Light light, Surface s, float3 n, float3 V) {
                #if defined(_LIGHT_LAYERS)
                if (!IsMatchingLightLayer(light.layerMask, GetMeshRenderingLayer())) light.color = 0.0;
                #endif
                float3 radiance = light.color * light.distanceAttenuation;
                return direct_light(s, n, V, light.direction, radiance, light.shadowAttenuation);
            }

            half4 ForwardFragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                float3 n = NormalAt(input, face);
                float3 V = GetWorldSpaceNormalizeViewDir(input.positionWS);
                Surface s = SurfaceAt(input);

                // LIGHT_LOOP_BEGIN reads these two fields, under this name.
                InputData inputData = (InputData)0;
                inputData.positionWS = input.positionWS;
                inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.positionCS);
                #if defined(_SCREEN_SPACE_OCCLUSION)
                s.around *= GetScreenSpaceAmbientOcclusion(inputData.normalizedScreenSpaceUV).indirectAmbientOcclusion;
                #endif

                #if defined(_MAIN_LIGHT_SHADOWS_SCREEN)
                float4 shadowCoord = ComputeScreenPos(TransformWorldToHClip(input.positionWS));
                #else
                float4 shadowCoord = TransformWorldToShadowCoord(input.positionWS);
                #endif
                half4 unbaked = half4(1.0, 1.0, 1.0, 1.0);
                Light sun = GetMainLight(shadowCoord, input.positionWS, unbaked);
                float3 result = s.emission + ambient_light(s, facing(n, sun.direction, sun.shadowAttenuation));
                result += LightFrom(sun, s, n, V);

                #if USE_CLUSTER_LIGHT_LOOP || USE_FORWARD_PLUS
                // Forward+ keeps directional lights out of its clusters.
                [loop] for (uint i = 0; i < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); i++)
                    result += LightFrom(GetAdditionalLight(i, input.positionWS, unbaked), s, n, V);
                #endif
                #if USE_CLUSTER_LIGHT_LOOP || USE_FORWARD_PLUS || defined(_ADDITIONAL_LIGHTS) || defined(_ADDITIONAL_LIGHTS_VERTEX)
                uint lightCount = GetAdditionalLightsCount();
                LIGHT_LOOP_BEGIN(lightCount)
                    result += LightFrom(GetAdditionalLight(lightIndex, input.positionWS, unbaked), s, n, V);
                LIGHT_LOOP_END
                #endif

                float fog = InitializeInputDataFog(float4(input.positionWS, 1.0), 0.0);
                return half4(MixFog(result, fog), 1.0);
            }
            ENDHLSL
        }

        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex ShadowVertex
            #pragma fragment DepthFragment
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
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
            #pragma multi_compile_instancing

            half4 NormalsFragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                float3 n = NormalAt(input, face);
                SurfaceAt(input);
                #if defined(_GBUFFER_NORMALS_OCT)
                n = PackFloat2To888(saturate(0.5 * PackNormalOctQuadEncode(n) + 0.5));
                #endif
                return half4(n, 0.0);
            }
            ENDHLSL
        }
    }
    Fallback "Hidden/Universal Render Pipeline/FallbackError"
}
