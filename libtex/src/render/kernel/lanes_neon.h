/* Four samples at a time: the primitives of lanes_plain.h in NEON. */
#ifndef TEX_RENDER_KERNEL_LANES_NEON_H
#define TEX_RENDER_KERNEL_LANES_NEON_H

#include <arm_neon.h>

#define LANE_TARGET

typedef float32x4_t lanes;
typedef int32x4_t int_lanes;

TEX_INLINE lanes splat(float value) {
    return vdupq_n_f32(value);
}

TEX_INLINE int_lanes splat_int(int32_t value) {
    return vdupq_n_s32(value);
}

TEX_INLINE lanes places(size_t group) {
    return (lanes){0, 1, 2, 3} + (float)(int32_t)(group * LANES);
}

TEX_INLINE lanes load(const float *values, size_t group) {
    return vld1q_f32(values + group * LANES);
}

TEX_INLINE void store(float *values, size_t group, lanes value) {
    vst1q_f32(values + group * LANES, value);
}

TEX_INLINE lanes if_below(lanes a, lanes b, lanes then, lanes otherwise) {
    return vbslq_f32(vcltq_f32(a, b), then, otherwise);
}

/* NEON's own minimum and maximum treat NaN and -0 otherwise than plain C's comparison. */
TEX_INLINE lanes lanes_min(lanes a, lanes b) {
    return if_below(a, b, a, b);
}

TEX_INLINE lanes lanes_max(lanes a, lanes b) {
    return if_below(b, a, a, b);
}

TEX_INLINE lanes lanes_sqrt(lanes value) {
    return vsqrtq_f32(value);
}

TEX_INLINE lanes lanes_floor(lanes value) {
    return vrndmq_f32(value);
}

TEX_INLINE int_lanes to_int(lanes value) {
    return vcvtq_s32_f32(value);
}

TEX_INLINE lanes to_float(int_lanes value) {
    return vcvtq_f32_s32(value);
}

TEX_INLINE int_lanes bits_of(lanes value) {
    return vreinterpretq_s32_f32(value);
}

TEX_INLINE lanes from_bits(int_lanes bits) {
    return vreinterpretq_f32_s32(bits);
}

TEX_INLINE uint32_t sign_bits(int_lanes value) {
    return vaddvq_u32(vcltzq_s32(value) & (uint32x4_t){1, 2, 4, 8});
}

/* The table fills four registers, from which each lane picks its four bytes. */
TEX_INLINE int_lanes look_up(const int32_t table[TEX_MOST_LEVELS], int_lanes index) {
    _Static_assert(sizeof(int32_t[TEX_MOST_LEVELS]) == sizeof(uint8x16x4_t), "the table must fit");
    const uint32x4_t bytes = vreinterpretq_u32_s32(index) * 0x04040404U + 0x03020100U;
    return vreinterpretq_s32_u8(
        vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), vreinterpretq_u8_u32(bytes)));
}

/* One load a lane and a transposition. */
TEX_INLINE void transpose(const uint8_t *base, size_t unit, const int_lanes *index,
                          int_lanes words[4]) {
    int_lanes rows[4];
    for (size_t i = 0; i < 4; i++)
        rows[i] = vreinterpretq_s32_u8(vld1q_u8(base + (uint32_t)(*index)[i] * unit));
    const int32x4x2_t even = vzipq_s32(rows[0], rows[2]);
    const int32x4x2_t odd = vzipq_s32(rows[1], rows[3]);
    for (size_t half = 0; half < 2; half++) {
        words[2 * half] = vzip1q_s32(even.val[half], odd.val[half]);
        words[2 * half + 1] = vzip2q_s32(even.val[half], odd.val[half]);
    }
}

TEX_INLINE void fetch(const uint16_t *values, const int_lanes *index, lanes run[TEX_FETCH_VALUES]) {
    int_lanes pairs[4];
    transpose((const uint8_t *)values, sizeof *values, index, pairs);
    for (size_t i = 0; i < 4; i++) {
        run[2 * i] = to_float(pairs[i] & UINT16_MAX);
        run[2 * i + 1] = vcvtq_f32_u32(vreinterpretq_u32_s32(pairs[i]) >> 16);
    }
}

TEX_INLINE void fetch_words(const void *records, const int_lanes *index, int_lanes words[4]) {
    transpose(records, sizeof(int32_t[4]), index, words);
}

TEX_INLINE void store_rgba8(uint8_t *pixels, size_t group, const int_lanes rgba[4]) {
    const int_lanes red_green = vsliq_n_s32(rgba[0], rgba[1], 8);
    const int_lanes blue_alpha = vsliq_n_s32(rgba[2], rgba[3], 8);
    vst1q_u8(pixels + 4 * LANES * group,
             vreinterpretq_u8_s32(vsliq_n_s32(red_green, blue_alpha, 16)));
}

TEX_INLINE void store_rgba16(uint16_t *pixels, size_t group, const int_lanes rgba[4]) {
    uint16x4x4_t channels;
    for (size_t c = 0; c < 4; c++)
        channels.val[c] = vmovn_u32(vreinterpretq_u32_s32(rgba[c]));
    vst4_u16(pixels + 4 * LANES * group, channels);
}

#endif
