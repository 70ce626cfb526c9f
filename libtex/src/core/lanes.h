/* Vectors for kernels that are written once. The including file defines LANES as 1 for plain C, 4
 * for NEON or 8 for AVX2. All round alike, so all give the same bytes. The usual operators work on
 * them, also with a scalar. A mask is a vint of all ones or all zeros. */
#ifndef TEX_CORE_LANES_H
#define TEX_CORE_LANES_H

#include "core/cpu.h"

#include <math.h>
#include <string.h>

#if LANES == 8
#include <immintrin.h>
#define LANE_TARGET TEX_AVX2
#define BY_LANES(plain, neon, avx2) avx2
#elif LANES == 4
#include <arm_neon.h>
#define LANE_TARGET
#define BY_LANES(plain, neon, avx2) neon
#else
#define LANE_TARGET
#define BY_LANES(plain, neon, avx2) plain
#endif

#define LANE_INLINE TEX_INLINE LANE_TARGET

#if LANES == 1
typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;
#define MASK(comparison) (-(vint)(comparison))
#define CONVERT(value, type) ((type)(value))
#else
typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
#define MASK(comparison) (comparison)
#define CONVERT(value, type) __builtin_convertvector(value, type)
#endif

LANE_INLINE vfloat splat(float value) {
    return value - (vfloat){0};
}

LANE_INLINE vint splat_int(int32_t value) {
    return value + (vint){0};
}

LANE_INLINE vint to_int(vfloat value) {
    return CONVERT(value, vint);
}

LANE_INLINE vfloat to_float(vint value) {
    return CONVERT(value, vfloat);
}

LANE_INLINE vint bits_of(vfloat value) {
    vint bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

LANE_INLINE vfloat from_bits(vint bits) {
    vfloat value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Into the sign bit, if need be. */
LANE_INLINE vint shifted_left(vint value, size_t bits) {
    return (vint)((vuint)value << bits);
}

/* Bit i is the sign of lane i. */
LANE_INLINE uint32_t sign_bits(vint value) {
    return BY_LANES(value < 0, vaddvq_u32(vcltzq_s32(value) & ((vuint){1, 2, 4, 8})),
                    (uint32_t)_mm256_movemask_ps(from_bits(value)));
}

LANE_INLINE vfloat choose(vint mask, vfloat yes, vfloat no) {
    return BY_LANES(mask ? yes : no, vbslq_f32((vuint)mask, yes, no),
                    _mm256_blendv_ps(no, yes, from_bits(mask)));
}

LANE_INLINE vint choose_int(vint mask, vint yes, vint no) {
    return (mask & yes) | (~mask & no);
}

/* `value` where the mask is set, and 0 elsewhere. */
LANE_INLINE vfloat where(vint mask, vfloat value) {
    return from_bits(mask & bits_of(value));
}

LANE_INLINE vfloat if_below(vfloat a, vfloat b, vfloat then, vfloat otherwise) {
    return choose(MASK(a < b), then, otherwise);
}

/* NEON's own minimum and maximum treat NaN and -0 otherwise than plain C's comparison. */
LANE_INLINE vfloat lanes_min(vfloat a, vfloat b) {
    return BY_LANES(a < b ? a : b, if_below(a, b, a, b), _mm256_min_ps(a, b));
}

LANE_INLINE vfloat lanes_max(vfloat a, vfloat b) {
    return BY_LANES(a > b ? a : b, if_below(b, a, a, b), _mm256_max_ps(a, b));
}

/* NaN gives `low`. */
LANE_INLINE vfloat clamped(vfloat value, float low, float high) {
    return lanes_min(lanes_max(value, splat(low)), splat(high));
}

LANE_INLINE vfloat lanes_sqrt(vfloat value) {
    return BY_LANES(sqrtf, vsqrtq_f32, _mm256_sqrt_ps)(value);
}

LANE_INLINE vfloat lanes_floor(vfloat value) {
    return BY_LANES(floorf(value), vrndmq_f32(value), _mm256_floor_ps(value));
}

/* To the nearest integer, for magnitudes below 2^22. */
LANE_INLINE vfloat rounded(vfloat value) {
    const float shift = 12582912;
    return (value + shift) - shift;
}

#endif
