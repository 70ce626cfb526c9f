/// HLSL's words for GLSL's, and the names of the properties that both of Unity's pipelines share.
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define mix lerp
#define fract frac
#each TK_IS_PROPERTY
#define TK_UNIFORM TK_PROPERTY
#endif
#define ROW_MAP_SIZE _RowMap_TexelSize.zw
