/* Eight samples at a time: the primitives of lanes_plain.h in AVX2. */
#ifndef TEX_RENDER_KERNEL_LANES_AVX2_H
#define TEX_RENDER_KERNEL_LANES_AVX2_H

#include <immintrin.h>

#define LANE_TARGET TEX_AVX2
#define PRIMITIVE TEX_INLINE TEX_AVX2

typedef float lanes __attribute__((vector_size(32)));
typedef int32_t int_lanes __attribute__((vector_size(32)));

PRIMITIVE lanes splat(float value) {
    return _mm256_set1_ps(value);
}

PRIMITIVE int_lanes splat_int(int32_t value) {
    return (int_lanes)_mm256_set1_epi32(value);
}

PRIMITIVE lanes places(size_t group) {
    return _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7) + (float)(int32_t)(group * LANES);
}

PRIMITIVE lanes load(const float *values, size_t group) {
    return _mm256_loadu_ps(values + group * LANES);
}

PRIMITIVE void store(float *values, size_t group, lanes value) {
    _mm256_storeu_ps(values + group * LANES, value);
}

PRIMITIVE lanes lanes_min(lanes a, lanes b) {
    return _mm256_min_ps(a, b);
}

PRIMITIVE lanes lanes_max(lanes a, lanes b) {
    return _mm256_max_ps(a, b);
}

PRIMITIVE lanes if_below(lanes a, lanes b, lanes then, lanes otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

PRIMITIVE lanes lanes_sqrt(lanes value) {
    return _mm256_sqrt_ps(value);
}

PRIMITIVE lanes lanes_floor(lanes value) {
    return _mm256_floor_ps(value);
}

PRIMITIVE int_lanes to_int(lanes value) {
    return (int_lanes)_mm256_cvttps_epi32(value);
}

PRIMITIVE lanes to_float(int_lanes value) {
    return _mm256_cvtepi32_ps((__m256i)value);
}

PRIMITIVE int_lanes bits_of(lanes value) {
    return (int_lanes)value;
}

PRIMITIVE lanes from_bits(int_lanes bits) {
    return (lanes)bits;
}

PRIMITIVE uint32_t sign_bits(int_lanes value) {
    return (uint32_t)_mm256_movemask_ps((__m256)value);
}

PRIMITIVE int_lanes look_up(const int32_t table[TEX_MOST_LEVELS], int_lanes index) {
    const __m256i *halves = (const __m256i *)table;
    const __m256i low = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves), (__m256i)index);
    const __m256i high =
        _mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves + 1), (__m256i)index);
    return (int_lanes)_mm256_blendv_epi8(low, high, (__m256i)(index > 7));
}

/* One load a lane and a transposition, which beats gathering. The compiler drops the shuffles of
 * words that the caller leaves unread. */
PRIMITIVE void transpose(const char *base, size_t unit, const int_lanes *index,
                         int_lanes words[4]) {
    const uint32_t *starts = (const uint32_t *)index;
    __m256i rows[4];
    for (size_t i = 0; i < 4; i++)
        rows[i] = _mm256_loadu2_m128i((const __m128i *)(base + starts[i + 4] * unit),
                                      (const __m128i *)(base + starts[i] * unit));
    const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
    const __m256i high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    const __m256i high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    words[0] = (int_lanes)_mm256_unpacklo_epi64(low01, low23);
    words[1] = (int_lanes)_mm256_unpackhi_epi64(low01, low23);
    words[2] = (int_lanes)_mm256_unpacklo_epi64(high01, high23);
    words[3] = (int_lanes)_mm256_unpackhi_epi64(high01, high23);
}

PRIMITIVE void fetch(const uint16_t *values, const int_lanes *index, lanes run[TEX_FETCH_VALUES]) {
    int_lanes pairs[4];
    transpose((const char *)values, sizeof *values, index, pairs);
    for (size_t i = 0; i < 4; i++) {
        run[2 * i] = to_float(pairs[i] & UINT16_MAX);
        run[2 * i + 1] = _mm256_cvtepi32_ps(_mm256_srli_epi32((__m256i)pairs[i], 16));
    }
}

PRIMITIVE void fetch_words(const void *records, const int_lanes *index, int_lanes words[4]) {
    transpose(records, sizeof(int32_t[4]), index, words);
}

PRIMITIVE void store_rgba8(uint8_t *pixels, size_t group, const int_lanes rgba[4]) {
    const __m256i alpha = _mm256_slli_epi32((__m256i)rgba[3], 24);
    _mm256_storeu_si256((__m256i *)pixels + group,
                        (__m256i)(rgba[0] | rgba[1] << 8 | rgba[2] << 16) | alpha);
}

PRIMITIVE void store_rgba16(uint16_t *pixels, size_t group, const int_lanes rgba[4]) {
    const __m256i red_green = (__m256i)rgba[0] | _mm256_slli_epi32((__m256i)rgba[1], 16);
    const __m256i blue_alpha = (__m256i)rgba[2] | _mm256_slli_epi32((__m256i)rgba[3], 16);
    __m128i *pairs = (__m128i *)pixels + 4 * group;
    _mm256_storeu2_m128i(pairs + 2, pairs, _mm256_unpacklo_epi32(red_green, blue_alpha));
    _mm256_storeu2_m128i(pairs + 3, pairs + 1, _mm256_unpackhi_epi32(red_green, blue_alpha));
}

#endif
