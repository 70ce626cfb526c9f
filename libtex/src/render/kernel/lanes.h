/* The arithmetic that the renderer's kernels are written in. A vfloat holds LANES samples. */
#ifndef TEX_RENDER_KERNEL_LANES_H
#define TEX_RENDER_KERNEL_LANES_H

#include "core/lanes.h"
#include "render/kernels.h"

#if LANES == 8
#include "render/kernel/fetch_avx2.h"
#elif LANES == 4
#include "render/kernel/fetch_neon.h"
#else
#include "render/kernel/fetch_plain.h"
#endif

/* A loop of its own over a span. Short loops let the processor overlap several groups of samples.
 */
#define LANE_PASS static __attribute__((noinline)) LANE_TARGET

enum { MOST_GROUPS = TEX_SPAN / LANES, RUN_GROUPS = TEX_RUN / LANES };

static inline size_t groups_of(uint32_t runs) {
    return (size_t)runs * RUN_GROUPS;
}

LANE_INLINE vfloat load(const float *values, size_t group) {
    return BY_LANES(values[group], vld1q_f32(values + group * LANES),
                    _mm256_loadu_ps(values + group * LANES));
}

LANE_INLINE void store(float *values, size_t group, vfloat value) {
    BY_LANES(values[group] = value, vst1q_f32(values + group * LANES, value),
             _mm256_storeu_ps(values + group * LANES, value));
}

/* Each lane's place in its span. */
LANE_INLINE vfloat places(size_t group) {
    return load((const float[]){0, 1, 2, 3, 4, 5, 6, 7}, 0) + (float)(int32_t)(group * LANES);
}

LANE_INLINE vint load_ints(const int32_t *values, size_t group) {
    vint loaded;
    memcpy(&loaded, values + group * LANES, sizeof loaded);
    return loaded;
}

LANE_INLINE void store_ints(int32_t *values, size_t group, vint value) {
    memcpy(values + group * LANES, &value, sizeof value);
}

/* 1 or 0 in each lane, from a span's bits. */
LANE_INLINE vfloat from_span_bits(uint64_t bits, size_t group) {
    return to_float(splat_int((uint8_t)(bits >> group * LANES)) >> to_int(places(0)) & 1);
}

/* A span's bits for the lanes whose sign is set. */
LANE_INLINE uint64_t to_span_bits(vint signs, size_t group) {
    return (uint64_t)sign_bits(signs) << group * LANES;
}

LANE_INLINE vfloat mix(vfloat from, vfloat to, vfloat share) {
    return from + (to - from) * share;
}

LANE_INLINE vfloat lanes_abs(vfloat value) {
    return from_bits(bits_of(value) & INT32_MAX);
}

/* `size` must not be negative. */
LANE_INLINE vfloat with_sign_of(vfloat size, vfloat sign) {
    return from_bits(bits_of(size) | (bits_of(sign) & INT32_MIN));
}

typedef struct vector {
    vfloat x, y, z;
} vector;

LANE_INLINE vector vector_of(const float v[3]) {
    return (vector){splat(v[0]), splat(v[1]), splat(v[2])};
}

LANE_INLINE vector add(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_INLINE vector subtract(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_INLINE vector scale(vector v, vfloat factor) {
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

LANE_INLINE vfloat dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANE_INLINE vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Never 0, so that it can be divided by. */
LANE_INLINE vfloat length_of(vector v) {
    return lanes_sqrt(lanes_max(dot(v, v), splat(1e-30F)));
}

LANE_INLINE vector normalized(vector v) {
    return scale(v, 1.0F / length_of(v));
}

/* Three planes from `first` on. */
LANE_INLINE vector load_vector(const tex_surfaces *surfaces, size_t first, size_t group) {
    return (vector){load(surfaces->planes[first], group), load(surfaces->planes[first + 1], group),
                    load(surfaces->planes[first + 2], group)};
}

LANE_INLINE void store_vector(tex_surfaces *surfaces, size_t first, size_t group, vector v) {
    store(surfaces->planes[first], group, v.x);
    store(surfaces->planes[first + 1], group, v.y);
    store(surfaces->planes[first + 2], group, v.z);
}

/* From the eye to the screen, so z is -1. */
LANE_INLINE vector ray_of(const tex_span *span, float pixel, size_t group) {
    const size_t run = group / RUN_GROUPS;
    const vfloat column = places(group % RUN_GROUPS) + to_float(splat_int(span->column[run]));
    return (vector){(column + span->x) * pixel, splat(span->y[run]) * pixel, splat(-1)};
}

LANE_INLINE vfloat off_centre_squared(vector ray) {
    return ray.x * ray.x + ray.y * ray.y;
}

LANE_INLINE vector toward_eye(vector ray) {
    const vfloat shrink = -1.0F / lanes_sqrt(1.0F + off_centre_squared(ray));
    return (vector){ray.x * shrink, ray.y * shrink, -shrink};
}

/* The functions below are minimax fits, since libm's neither vectorise nor round alike everywhere.
 */

#define POLYNOMIAL(x, terms) polynomial(x, terms, TEX_COUNT_OF(terms))

/* `terms` start with the constant. */
LANE_INLINE vfloat polynomial(vfloat x, const float *terms, size_t count) {
    vfloat sum = splat(terms[count - 1]);
#pragma GCC unroll 8
    for (size_t i = count - 1; i > 0; i--)
        sum = sum * x + terms[i - 1];
    return sum;
}

/* atan2 in whole turns, within 1e-7. */
LANE_INLINE void turns_toward(const vfloat *y, const vfloat *x, size_t groups,
                              vfloat *restrict turns) {
    static const float terms[] = {0.159154832F,  -0.0530461222F,  0.0317459442F,  -0.022136271F,
                                  0.0153460335F, -0.00889872294F, 0.00347959786F, -0.00064530439F};
    for (size_t g = 0; g < groups; g++)
        turns[g] = lanes_min(lanes_abs(x[g]), lanes_abs(y[g])) /
                   lanes_max(lanes_abs(x[g]), lanes_abs(y[g]));
    for (size_t g = 0; g < groups; g++)
        turns[g] *= POLYNOMIAL(turns[g] * turns[g], terms);
    for (size_t g = 0; g < groups; g++) {
        const vfloat quadrant =
            if_below(lanes_abs(x[g]), lanes_abs(y[g]), 0.25F - turns[g], turns[g]);
        turns[g] = with_sign_of(if_below(x[g], splat(0), 0.5F - quadrant, quadrant), y[g]);
    }
}

enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127, BITS_OF_ROOT_HALF = 0x3F3504F3 };

/* Of a positive number. The error is relative, 2e-7, so that powers of numbers near 1 are right. */
LANE_INLINE vfloat log_base2(vfloat x) {
    static const float terms[] = {2.88539052F, 0.961587787F, 0.595801353F};
    const vint exponent = (bits_of(x) - BITS_OF_ROOT_HALF) >> MANTISSA_BITS;
    const vfloat mantissa = from_bits(bits_of(x) - exponent * (1 << MANTISSA_BITS));
    const vfloat ratio = (mantissa - 1.0F) / (mantissa + 1.0F);
    return to_float(exponent) + ratio * POLYNOMIAL(ratio * ratio, terms);
}

/* For x up to 0, within 1e-7 of the result. It stops short of denormal numbers, which are slow. */
LANE_INLINE vfloat exp_base2(vfloat x) {
    static const float terms[] = {
        1, 0.693147004F, 0.240222424F, 0.0555073358F, 0.00967151299F, 0.00132647273F};
    const vfloat bounded = clamped(x, -60, 0);
    const vint biased = to_int(bounded + (EXPONENT_BIAS + 0.5F));
    const vfloat rest = bounded - to_float(biased - EXPONENT_BIAS);
    return from_bits(biased << MANTISSA_BITS) * POLYNOMIAL(rest, terms);
}

/* Linear light in 0..1 to sRGB, within 4e-6. */
LANE_INLINE vfloat encode_srgb(vfloat linear) {
    static const float above[] = {-0.0489377789F, 1.17469144F, 17.8498402F, 17.9484921F};
    static const float below[] = {1, 14.4706268F, 20.5683479F, 0.885235488F};
    const vfloat x = lanes_sqrt(linear);
    return if_below(linear, splat(0.0031308F), linear * 12.92F,
                    POLYNOMIAL(x, above) / POLYNOMIAL(x, below));
}

#endif
