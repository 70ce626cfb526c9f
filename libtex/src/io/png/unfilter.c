#include "io/png/filters.h"

#if TEX_HAS_AVX2
#include <immintrin.h>
#endif

TEX_INLINE void undo(tex_png_filter filter, const tex_png_rows *rows, uint8_t *restrict row,
                     const uint8_t *filtered, const uint8_t *above) {
    const size_t back = rows->pixel_bytes;
    const size_t size = rows->size;
    for (size_t i = 0; i < back; i++)
        row[i] = filtered[i] + tex_png_predict(filter, 0, above[i], 0);
    for (size_t i = back; i < size; i++)
        row[i] = filtered[i] + tex_png_predict(filter, row[i - back], above[i], above[i - back]);
}

#if TEX_HAS_AVX2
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
#endif

void tex_png_unfilter_row(const tex_png_rows *rows, uint8_t *row, const uint8_t *filtered,
                          const uint8_t *above) {
    const tex_png_filter filter = *filtered++;
#if TEX_HAS_AVX2
    if (rows->avx2 && filter != TEX_PNG_NONE && filter != TEX_PNG_UP) {
        undo_avx2(filter, rows, row, filtered, above);
        return;
    }
#endif
    TEX_PNG_SPECIALIZE(undo, filter, rows, row, filtered, above);
}
