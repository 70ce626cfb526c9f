/// The properties after the albedo and its colour. unity/material.c gives each its value.
#if TK_CUTOUT
_Cutoff ("Alpha Cutoff", Range(0, 1)) = TK_CUTOFF
#endif
#if TK_TINT
[NoScaleOffset] _TintMap ("Tint", 2D) = "white" {}
#endif
#if TK_RAMP
[NoScaleOffset] _RampMap ("Ramp", 2D) = "white" {}
#endif
#if TK_ROW_MAP
[NoScaleOffset] _RowMap ("Ramp Row Map (R)", 2D) = "black" {}
_RampRows ("Ramp Rows", Float) = TK_RAMP_ROWS
#elif TK_ONE_ROW
_RampRow ("Ramp Row (V)", Range(0, 1)) = TK_RAMP_V
#endif
#if TK_NORMAL
#if TK_LAYOUT_RGB
[NoScaleOffset] [Normal] _BumpMap ("Normal Map", 2D) = "bump" {}
#else
[NoScaleOffset] _BumpMap ("Packed Normal Map", 2D) = "linearGray" {}
#endif
_BumpScale ("Bump Scale", Float) = TK_BUMP_SCALE
#endif
#if TK_MASK
[NoScaleOffset] _SpecularMask ("Specular Mask (R)", 2D) = "white" {}
#endif
_SpecularColor ("Specular Color", Color) = (TK_SPECULAR_COLOR, 1)
_Gloss ("Gloss", Float) = TK_GLOSS
#if TK_HARD_HIGHLIGHT
_HighlightEdge ("Highlight Edge", Range(0, 1)) = TK_HIGHLIGHT_EDGE
_HighlightSoftness ("Highlight Softness", Range(0, 1)) = TK_HIGHLIGHT_SOFTNESS
#endif
_AmbientColor ("Ambient Color", Color) = (TK_AMBIENT, 1)
#if TK_OCCLUSION
[NoScaleOffset] _OcclusionMap ("Occlusion (R)", 2D) = "white" {}
#endif
#if TK_EMISSION
[NoScaleOffset] _EmissionMap ("Emission", 2D) = "black" {}
#endif
