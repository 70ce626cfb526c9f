#include "io/png/filter_kernels.h"

#if TEX_HAS_AVX2
#include <immintrin.h>

TEX_AVX2 TEX_INLINE __m256i load_span(const uint8_t *bytes) {
    return _mm256_loadu_si256((const __m256i *)bytes);
}

TEX_AVX2 TEX_INLINE __m256i is_at_most_half(__m256i part, __m256i whole) {
    const __m256i excess = _mm256_subs_epu8(part, _mm256_subs_epu8(whole, part));
    return _mm256_cmpeq_epi8(excess, _mm256_setzero_si256());
}

TEX_AVX2 TEX_INLINE __m256i predict_span(tex_png_filter filter, __m256i left, __m256i above,
                                         __m256i corner) {
    if (filter == TEX_PNG_NONE)
        return _mm256_setzero_si256();
    if (filter == TEX_PNG_SUB || filter == TEX_PNG_UP)
        return filter == TEX_PNG_SUB ? left : above;
    if (filter == TEX_PNG_AVERAGE) {
        const __m256i odd = _mm256_and_si256(_mm256_xor_si256(left, above), _mm256_set1_epi8(1));
        return _mm256_sub_epi8(_mm256_avg_epu8(left, above), odd);
    }
    const __m256i low = _mm256_min_epu8(left, above);
    const __m256i high = _mm256_max_epu8(left, above);
    const __m256i to_high = _mm256_subs_epu8(high, corner);
    const __m256i to_low = _mm256_subs_epu8(corner, low);
    const __m256i unless_low = _mm256_blendv_epi8(corner, high, is_at_most_half(to_low, to_high));
    return _mm256_blendv_epi8(unless_low, low, is_at_most_half(to_high, to_low));
}

TEX_AVX2 TEX_INLINE __m256i span_at(tex_png_filter filter, tex_png_row_pair rows, size_t i) {
    return _mm256_sub_epi8(load_span(rows.row + i),
                           predict_span(filter, load_span(rows.row + i - rows.back),
                                        load_span(rows.above + i),
                                        load_span(rows.above + i - rows.back)));
}

TEX_AVX2 TEX_INLINE uint64_t cost_by_span(tex_png_filter filter, tex_png_row_pair rows,
                                          size_t step) {
    __m256i sums = _mm256_setzero_si256();
    for (size_t i = rows.back; i + TEX_PNG_SPAN <= rows.size; i += step) {
        const __m256i sizes = _mm256_abs_epi8(span_at(filter, rows, i));
        sums = _mm256_add_epi64(sums, _mm256_sad_epu8(sizes, _mm256_setzero_si256()));
    }
    return (uint64_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

/* The last span overlaps the one before it, since the rows may not be overrun. */
TEX_AVX2 TEX_INLINE void apply_by_span(tex_png_filter filter, tex_png_row_pair rows,
                                       uint8_t *filtered) {
    const size_t last = rows.size - TEX_PNG_SPAN;
    for (size_t i = rows.back; i < last; i += TEX_PNG_SPAN)
        _mm256_storeu_si256((__m256i *)(filtered + i), span_at(filter, rows, i));
    _mm256_storeu_si256((__m256i *)(filtered + last), span_at(filter, rows, last));
}

TEX_AVX2 static uint64_t cost_avx2(tex_png_filter filter, tex_png_row_pair rows, size_t step) {
    return TEX_PNG_SPECIALIZE(cost_by_span, filter, rows, step);
}

TEX_AVX2 static void apply_avx2(tex_png_filter filter, tex_png_row_pair rows, uint8_t *filtered) {
    TEX_PNG_SPECIALIZE(apply_by_span, filter, rows, filtered);
}

/* Each pixel waits for the one on its left, so a vector holds one pixel, a byte in each 16-bit
 * lane, and what counts is the number of steps from `left` to the result. */
TEX_AVX2 TEX_INLINE __m128i load_pixel(const uint8_t *bytes) {
    return _mm_cvtepu8_epi16(_mm_loadl_epi64((const __m128i *)bytes));
}

TEX_AVX2 TEX_INLINE __m128i predict_pixel(tex_png_filter filter, __m128i left, __m128i above,
                                          __m128i corner) {
    if (filter == TEX_PNG_SUB)
        return left;
    if (filter == TEX_PNG_AVERAGE)
        return _mm_srli_epi16(_mm_add_epi16(left, above), 1);
    /* The thirds of tex_png_paeth, multiplied out. */
    const __m128i known = _mm_sub_epi16(_mm_mullo_epi16(corner, _mm_set1_epi16(3)), above);
    const __m128i level = _mm_sub_epi16(known, left);
    const __m128i low = _mm_min_epi16(left, above);
    const __m128i high = _mm_max_epi16(left, above);
    const __m128i unless_low = _mm_blendv_epi8(high, corner, _mm_cmpgt_epi16(level, low));
    return _mm_blendv_epi8(low, unless_low, _mm_cmpgt_epi16(high, level));
}

TEX_AVX2 TEX_INLINE void undo_by_pixel(tex_png_filter filter, const tex_png_rows *rows,
                                       uint8_t *row, const uint8_t *filtered,
                                       const uint8_t *above) {
    const size_t step = rows->pixel_bytes;
    const size_t size = rows->size;
    __m128i left = _mm_setzero_si128();
    __m128i corner = _mm_setzero_si128();
    for (size_t i = 0; i < size; i += step) {
        const __m128i up = load_pixel(above + i);
        left = _mm_add_epi8(load_pixel(filtered + i), predict_pixel(filter, left, up, corner));
        _mm_storel_epi64((__m128i *)(row + i), _mm_packus_epi16(left, left));
        corner = up;
    }
}

TEX_AVX2 static void undo_avx2(tex_png_filter filter, const tex_png_rows *rows, uint8_t *row,
                               const uint8_t *filtered, const uint8_t *above) {
    if (filter == TEX_PNG_PAETH)
        undo_by_pixel(TEX_PNG_PAETH, rows, row, filtered, above);
    else if (filter == TEX_PNG_AVERAGE)
        undo_by_pixel(TEX_PNG_AVERAGE, rows, row, filtered, above);
    else
        undo_by_pixel(TEX_PNG_SUB, rows, row, filtered, above);
}

TEX_AVX2 static void swap_avx2(uint8_t *swapped, const uint8_t *row, size_t size) {
    tex_png_swap(swapped, row, size);
}

const tex_png_kernels tex_png_avx2 = {cost_avx2, apply_avx2, undo_avx2, swap_avx2};
#endif
