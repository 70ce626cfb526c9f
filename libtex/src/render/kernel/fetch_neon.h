/* Four samples at a time: fetch_plain.h in NEON. */
#ifndef TEX_RENDER_KERNEL_FETCH_NEON_H
#define TEX_RENDER_KERNEL_FETCH_NEON_H

/* The table fills four registers, from which each lane picks its four bytes. */
LANE_INLINE vint look_up(const int32_t table[TEX_MOST_LEVELS], vint index) {
    _Static_assert(sizeof(int32_t[TEX_MOST_LEVELS]) == sizeof(uint8x16x4_t), "the table must fit");
    const uint32x4_t bytes = vreinterpretq_u32_s32(index) * 0x04040404U + 0x03020100U;
    return vreinterpretq_s32_u8(
        vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), vreinterpretq_u8_u32(bytes)));
}

/* One load a lane and a transposition. */
LANE_INLINE void transpose(const uint8_t *base, size_t unit, const vint *index, vint words[4]) {
    vint rows[4];
    for (size_t i = 0; i < 4; i++)
        rows[i] = vreinterpretq_s32_u8(vld1q_u8(base + (uint32_t)(*index)[i] * unit));
    const int32x4x2_t even = vzipq_s32(rows[0], rows[2]);
    const int32x4x2_t odd = vzipq_s32(rows[1], rows[3]);
    for (size_t half = 0; half < 2; half++) {
        words[2 * half] = vzip1q_s32(even.val[half], odd.val[half]);
        words[2 * half + 1] = vzip2q_s32(even.val[half], odd.val[half]);
    }
}

LANE_INLINE void fetch(const uint16_t *values, const vint *index, vfloat run[TEX_FETCH_VALUES]) {
    vint pairs[4];
    transpose((const uint8_t *)values, sizeof *values, index, pairs);
    for (size_t i = 0; i < 4; i++) {
        run[2 * i] = to_float(pairs[i] & UINT16_MAX);
        run[2 * i + 1] = vcvtq_f32_u32(vreinterpretq_u32_s32(pairs[i]) >> 16);
    }
}

LANE_INLINE void fetch_words(const void *records, const vint *index, vint words[4]) {
    transpose(records, sizeof(int32_t[4]), index, words);
}

LANE_INLINE void store_rgba8(uint8_t *pixels, size_t group, const vint rgba[4]) {
    const vint red_green = vsliq_n_s32(rgba[0], rgba[1], 8);
    const vint blue_alpha = vsliq_n_s32(rgba[2], rgba[3], 8);
    vst1q_u8(pixels + 4 * LANES * group,
             vreinterpretq_u8_s32(vsliq_n_s32(red_green, blue_alpha, 16)));
}

LANE_INLINE void store_rgba16(uint16_t *pixels, size_t group, const vint rgba[4]) {
    uint16x4x4_t channels;
    for (size_t c = 0; c < 4; c++)
        channels.val[c] = vmovn_u32(vreinterpretq_u32_s32(rgba[c]));
    vst4_u16(pixels + 4 * LANES * group, channels);
}

#endif
