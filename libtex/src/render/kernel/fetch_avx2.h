/* Eight samples at a time: fetch_plain.h in AVX2. */
#ifndef TEX_RENDER_KERNEL_FETCH_AVX2_H
#define TEX_RENDER_KERNEL_FETCH_AVX2_H

LANE_INLINE vint look_up(const int32_t table[TEX_MOST_LEVELS], vint index) {
    const __m256i *halves = (const __m256i *)table;
    const __m256i low = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves), (__m256i)index);
    const __m256i high =
        _mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves + 1), (__m256i)index);
    return (vint)_mm256_blendv_epi8(low, high, (__m256i)(index > 7));
}

/* One load a lane and a transposition, which beats gathering. The compiler drops the shuffles of
 * words that the caller leaves unread. */
LANE_INLINE void transpose(const char *base, size_t unit, const vint *index, vint words[4]) {
    const uint32_t *starts = (const uint32_t *)index;
    __m256i rows[4];
    for (size_t i = 0; i < 4; i++)
        rows[i] = _mm256_loadu2_m128i((const __m128i *)(base + starts[i + 4] * unit),
                                      (const __m128i *)(base + starts[i] * unit));
    const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
    const __m256i high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    const __m256i high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    words[0] = (vint)_mm256_unpacklo_epi64(low01, low23);
    words[1] = (vint)_mm256_unpackhi_epi64(low01, low23);
    words[2] = (vint)_mm256_unpacklo_epi64(high01, high23);
    words[3] = (vint)_mm256_unpackhi_epi64(high01, high23);
}

LANE_INLINE void fetch(const uint16_t *values, const vint *index, vfloat run[TEX_FETCH_VALUES]) {
    vint pairs[4];
    transpose((const char *)values, sizeof *values, index, pairs);
    for (size_t i = 0; i < 4; i++) {
        run[2 * i] = to_float(pairs[i] & UINT16_MAX);
        run[2 * i + 1] = _mm256_cvtepi32_ps(_mm256_srli_epi32((__m256i)pairs[i], 16));
    }
}

LANE_INLINE void fetch_words(const void *records, const vint *index, vint words[4]) {
    transpose(records, sizeof(int32_t[4]), index, words);
}

LANE_INLINE void store_rgba8(uint8_t *pixels, size_t group, const vint rgba[4]) {
    const __m256i alpha = _mm256_slli_epi32((__m256i)rgba[3], 24);
    _mm256_storeu_si256((__m256i *)pixels + group,
                        (__m256i)(rgba[0] | rgba[1] << 8 | rgba[2] << 16) | alpha);
}

LANE_INLINE void store_rgba16(uint16_t *pixels, size_t group, const vint rgba[4]) {
    const __m256i red_green = (__m256i)rgba[0] | _mm256_slli_epi32((__m256i)rgba[1], 16);
    const __m256i blue_alpha = (__m256i)rgba[2] | _mm256_slli_epi32((__m256i)rgba[3], 16);
    __m128i *pairs = (__m128i *)pixels + 4 * group;
    _mm256_storeu2_m128i(pairs + 2, pairs, _mm256_unpacklo_epi32(red_green, blue_alpha));
    _mm256_storeu2_m128i(pairs + 3, pairs + 1, _mm256_unpackhi_epi32(red_green, blue_alpha));
}

#endif
