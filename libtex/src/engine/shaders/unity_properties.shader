/// The properties after the albedo and its colour.
#each TK_IS_PROPERTY
#if TK_IS_NORMAL && TK_LAYOUT_RGB
[NoScaleOffset] [Normal] TK_PROPERTY ("TK_LABEL", 2D) = "bump" {}
#elif TK_IS_MAP
[NoScaleOffset] TK_PROPERTY ("TK_LABEL", 2D) = "TK_BLANK" {}
#elif TK_IS_COLOR
TK_PROPERTY ("TK_LABEL", Color) = (TK_VALUE, 1)
#elif TK_IS_SHARE
TK_PROPERTY ("TK_LABEL", Range(0, 1)) = TK_VALUE
#else
TK_PROPERTY ("TK_LABEL", Float) = TK_VALUE
#endif
#endif
