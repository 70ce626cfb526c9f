/// What the forward pass and the outline's share.
#pragma target 3.5
#pragma multi_compile _ LOD_FADE_CROSSFADE
#pragma multi_compile_fog
#pragma multi_compile_instancing
#if TK_UNLIT

float3 Lit(Varyings input, Surface s, float3 n) {
    return s.color + s.emission;
}
#else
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
#pragma instancing_options renderinglayer

float3 LightFrom(Light light, Surface s, float3 n, float3 V) {
    #if defined(_LIGHT_LAYERS)
    if (!IsMatchingLightLayer(light.layerMask, GetMeshRenderingLayer())) light.color = 0.0;
    #endif
    float3 radiance = light.color * light.distanceAttenuation;
    return direct_light(s, n, V, light.direction, radiance, light.shadowAttenuation);
}

float3 Lit(Varyings input, Surface s, float3 n) {
    float3 V = GetWorldSpaceNormalizeViewDir(input.positionWS);
#if TK_RIM_OR_MATCAP
    s = seen_from(s, n, V, UNITY_MATRIX_V[1].xyz);
#endif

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
    return result;
}
#endif

half4 Fogged(Varyings input, Surface s, float3 color) {
    float fog = InitializeInputDataFog(float4(input.positionWS, 1.0), 0.0);
#if TK_BLEND
    return half4(MixFog(color, fog), s.coverage);
#else
    return half4(MixFog(color, fog), 1.0);
#endif
}
