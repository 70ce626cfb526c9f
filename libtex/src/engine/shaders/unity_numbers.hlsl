/// The numbers that go with unity_properties.shader.
#each TK_IS_PROPERTY && TK_IS_COLOR
float4 TK_PROPERTY;
#endif
#if TK_ROW_MAP
float4 _RowMap_TexelSize;
#endif
#each TK_IS_PROPERTY && TK_IS_FLOAT
float TK_PROPERTY;
#endif
