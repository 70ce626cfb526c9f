/* Choosing kernels at run time. A family of kernels is one struct of function pointers, with a
 * table for plain C and one for each instruction set, and all give the same bytes. The family has
 * one function that chooses, which a job calls once:
 *
 *     const tex_blur_kernels *tex_blur_kernels_for(const tex_context *context) {
 *         return TEX_CHOOSE_KERNELS(context, &plain, &avx2, &neon);
 *     }
 *
 * Only the tables for the target need exist, inside `#if TEX_HAS_AVX2` or `#if TEX_HAS_NEON`.
 * Where a family has no such table, name the plain one. */
#ifndef TEX_CORE_CPU_H
#define TEX_CORE_CPU_H

#include <tex/context.h>

/* For a body that is compiled twice: into a plain function, and into a TEX_AVX2 one. */
#define TEX_INLINE static inline __attribute__((always_inline))

typedef enum tex_cpu { TEX_CPU_PLAIN, TEX_CPU_AVX2, TEX_CPU_NEON } tex_cpu;

/* The best instruction set that both the processor and the context allow. */
tex_cpu tex_cpu_for(const tex_context *context);

#if defined(__x86_64__)
#define TEX_HAS_AVX2 1
#define TEX_HAS_NEON 0
#define TEX_AVX2 __attribute__((target("avx2")))
#define TEX_CHOOSE_KERNELS(context, plain, avx2, neon)                                             \
    (tex_cpu_for(context) == TEX_CPU_AVX2 ? (avx2) : (plain))
#elif defined(__aarch64__)
#define TEX_HAS_AVX2 0
#define TEX_HAS_NEON 1
#define TEX_AVX2
#define TEX_CHOOSE_KERNELS(context, plain, avx2, neon)                                             \
    (tex_cpu_for(context) == TEX_CPU_NEON ? (neon) : (plain))
#else
#define TEX_HAS_AVX2 0
#define TEX_HAS_NEON 0
#define TEX_AVX2
#define TEX_CHOOSE_KERNELS(context, plain, avx2, neon) ((void)(context), (plain))
#endif

#endif
