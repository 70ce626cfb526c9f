/* The encoder works on LANES blocks at once, one in each lane, so no result depends on LANES. The
 * including file sets it to 1 for plain C, 4 for NEON or 8 for AVX2. */
#ifndef TEX_BLOCKS_BC7_LANES_H
#define TEX_BLOCKS_BC7_LANES_H

#include "core/cpu.h"

#include <math.h>
#include <string.h>

#if LANES == 8
#include <immintrin.h>
#define TARGET TEX_AVX2
#elif LANES == 4
#include <arm_neon.h>
#define TARGET
#else
#define TARGET
#endif

#define KERNEL TEX_INLINE TARGET

/* A mask is a `whole` of all ones or all zeros. */
#if LANES == 1
typedef float real;
typedef int32_t whole;
typedef uint32_t natural;
#define MASK(comparison) (-(whole)(comparison))
#define CONVERT(value, type) ((type)(value))
#else
typedef float real __attribute__((vector_size(4 * LANES)));
typedef int32_t whole __attribute__((vector_size(4 * LANES)));
typedef uint32_t natural __attribute__((vector_size(4 * LANES)));
#define MASK(comparison) (comparison)
#define CONVERT(value, type) __builtin_convertvector(value, type)
#endif

KERNEL real all(float value) {
    return value - (real){0};
}

KERNEL whole all_whole(int32_t value) {
    return value + (whole){0};
}

KERNEL whole bits_of(real value) {
    whole bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL real from_bits(whole bits) {
    real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Into the sign bit, if need be. */
KERNEL whole shifted_left(whole value, size_t bits) {
    return (whole)((natural)value << bits);
}

/* `value` where the mask is set, and 0 elsewhere. */
KERNEL real where(whole mask, real value) {
    return from_bits(mask & bits_of(value));
}

/* To the nearest integer, for magnitudes below 2^22. */
KERNEL real rounded(real value) {
    const float shift = 12582912;
    return (value + shift) - shift;
}

#if LANES == 8
KERNEL real choose(whole mask, real yes, real no) {
    return _mm256_blendv_ps(no, yes, from_bits(mask));
}
#define MINIMUM(a, b) _mm256_min_ps(a, b)
#define MAXIMUM(a, b) _mm256_max_ps(a, b)
#define SQUARE_ROOT(a) _mm256_sqrt_ps(a)
#define ANY(mask) (_mm256_movemask_ps(from_bits(mask)) != 0)
#elif LANES == 4
KERNEL real choose(whole mask, real yes, real no) {
    return vbslq_f32((uint32x4_t)mask, yes, no);
}
#define MINIMUM(a, b) vminq_f32(a, b)
#define MAXIMUM(a, b) vmaxq_f32(a, b)
#define SQUARE_ROOT(a) vsqrtq_f32(a)
#define ANY(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#else
KERNEL real choose(whole mask, real yes, real no) {
    return mask ? yes : no;
}
#define MINIMUM(a, b) choose(MASK((a) < (b)), a, b)
#define MAXIMUM(a, b) choose(MASK((a) > (b)), a, b)
#define SQUARE_ROOT(a) sqrtf(a)
#define ANY(mask) ((mask) != 0)
#endif

KERNEL whole choose_whole(whole mask, whole yes, whole no) {
    return (mask & yes) | (~mask & no);
}

KERNEL real clamped(real value, float high) {
    const real raised = MAXIMUM(value, all(0));
    return MINIMUM(raised, all(high));
}

#endif
