/* Choosing kernels at run time. Every AVX2 kernel has a plain C twin that gives the same bytes. */
#ifndef TEX_CORE_CPU_H
#define TEX_CORE_CPU_H

#include <tex/context.h>

/* For a body that is compiled twice: into a plain function, and into a TEX_AVX2 one. */
#define TEX_INLINE static inline __attribute__((always_inline))

#ifdef __x86_64__
#define TEX_HAS_AVX2 1
#define TEX_AVX2 __attribute__((target("avx2")))
#else
#define TEX_HAS_AVX2 0
#define TEX_AVX2
#endif

bool tex_use_avx2(const tex_context *context);

#endif
