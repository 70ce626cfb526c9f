/// The numbers that go with unity_properties.shader.
float4 _SpecularColor;
float4 _AmbientColor;
#if TK_ROW_MAP
float4 _RowMap_TexelSize;
float _RampRows;
#elif TK_ONE_ROW
float _RampRow;
#endif
#if TK_NORMAL
float _BumpScale;
#endif
float _Gloss;
#if TK_HARD_HIGHLIGHT
float _HighlightEdge;
float _HighlightSoftness;
#endif
#if TK_CUTOUT
float _Cutoff;
#endif
