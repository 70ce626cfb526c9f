#if TK_IS_MAP && TK_MIPS
uniform sampler2D TK_UNIFORM; // TK_FORMAT format, TK_WRAP
#elif TK_IS_MAP
uniform sampler2D TK_UNIFORM; // TK_FORMAT format, TK_WRAP, no mip levels
#elif TK_IS_FLOAT
uniform float TK_UNIFORM = TK_VALUE;
#else
uniform TK_TYPE TK_UNIFORM = TK_TYPE(TK_WORKING_VALUE);
#endif
