#include "io/png/filters.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#if TEX_HAS_AVX2
#include <immintrin.h>
#endif

/* Filters are compared on one span of a row in every few. */
enum { SPAN_BYTES = 32, SPANS_APART = 8 };

typedef struct row_pair {
    const uint8_t *row;
    const uint8_t *above;
    size_t size;
    size_t back; /* to the same byte of the pixel on the left */
} row_pair;

TEX_INLINE uint8_t difference_at(tex_png_filter filter, row_pair rows, size_t i) {
    return rows.row[i] - tex_png_predict(filter, rows.row[i - rows.back], rows.above[i],
                                         rows.above[i - rows.back]);
}

/* The usual guess at what compresses best: the smallest sum of differences. */
TEX_INLINE uint64_t cost_of(tex_png_filter filter, row_pair rows, size_t step) {
    uint64_t cost = 0;
    for (size_t start = rows.back; start + SPAN_BYTES <= rows.size; start += step) {
        for (size_t i = start; i < start + SPAN_BYTES; i++)
            cost += (uint64_t)abs((int8_t)difference_at(filter, rows, i));
    }
    return cost;
}

/* Filters all but the first pixel. */
TEX_INLINE void apply(tex_png_filter filter, row_pair rows, uint8_t *restrict filtered) {
    for (size_t i = rows.back; i < rows.size; i++)
        filtered[i] = difference_at(filter, rows, i);
}

static uint64_t cost_plain(tex_png_filter filter, row_pair rows, size_t step) {
    return TEX_PNG_SPECIALIZE(cost_of, filter, rows, step);
}

static void apply_plain(tex_png_filter filter, row_pair rows, uint8_t *filtered) {
    TEX_PNG_SPECIALIZE(apply, filter, rows, filtered);
}

#if TEX_HAS_AVX2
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

TEX_AVX2 TEX_INLINE __m256i span_at(tex_png_filter filter, row_pair rows, size_t i) {
    return _mm256_sub_epi8(load_span(rows.row + i),
                           predict_span(filter, load_span(rows.row + i - rows.back),
                                        load_span(rows.above + i),
                                        load_span(rows.above + i - rows.back)));
}

TEX_AVX2 TEX_INLINE uint64_t cost_by_span(tex_png_filter filter, row_pair rows, size_t step) {
    __m256i sums = _mm256_setzero_si256();
    for (size_t i = rows.back; i + SPAN_BYTES <= rows.size; i += step) {
        const __m256i sizes = _mm256_abs_epi8(span_at(filter, rows, i));
        sums = _mm256_add_epi64(sums, _mm256_sad_epu8(sizes, _mm256_setzero_si256()));
    }
    return (uint64_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

/* The last span overlaps the one before it, since the rows may not be overrun. */
TEX_AVX2 TEX_INLINE void apply_by_span(tex_png_filter filter, row_pair rows, uint8_t *filtered) {
    const size_t last = rows.size - SPAN_BYTES;
    for (size_t i = rows.back; i < last; i += SPAN_BYTES)
        _mm256_storeu_si256((__m256i *)(filtered + i), span_at(filter, rows, i));
    _mm256_storeu_si256((__m256i *)(filtered + last), span_at(filter, rows, last));
}

TEX_AVX2 static uint64_t cost_avx2(tex_png_filter filter, row_pair rows, size_t step) {
    return TEX_PNG_SPECIALIZE(cost_by_span, filter, rows, step);
}

TEX_AVX2 static void apply_avx2(tex_png_filter filter, row_pair rows, uint8_t *filtered) {
    TEX_PNG_SPECIALIZE(apply_by_span, filter, rows, filtered);
}
#endif

typedef struct kernels {
    uint64_t (*cost)(tex_png_filter filter, row_pair rows, size_t step);
    void (*apply)(tex_png_filter filter, row_pair rows, uint8_t *filtered);
} kernels;

static kernels kernels_for(const tex_png_rows *rows) {
#if TEX_HAS_AVX2
    if (rows->avx2 && rows->size >= rows->pixel_bytes + SPAN_BYTES)
        return (kernels){cost_avx2, apply_avx2};
#endif
    (void)rows;
    return (kernels){cost_plain, apply_plain};
}

static tex_png_filter choose(kernels use, row_pair rows) {
    /* Ties go to the first, and so does a row too short to judge. */
    static const tex_png_filter candidates[] = {TEX_PNG_UP, TEX_PNG_PAETH, TEX_PNG_SUB,
                                                TEX_PNG_AVERAGE, TEX_PNG_NONE};
    tex_png_filter best = TEX_PNG_NONE;
    for (size_t apart = SPANS_APART; apart > 0; apart /= SPANS_APART) {
        uint64_t least = UINT64_MAX;
        for (size_t i = 0; i < TEX_COUNT_OF(candidates) && least > 0; i++) {
            const uint64_t cost = use.cost(candidates[i], rows, apart * SPAN_BYTES);
            best = cost < least ? candidates[i] : best;
            least = TEX_MIN(cost, least);
        }
        /* In flat art all the cost is in a few edges, which a sample can miss. */
        if (least > rows.size / apart / 4)
            break;
    }
    return best;
}

void tex_png_filter_row(const tex_png_rows *rows, uint8_t *filtered, const uint8_t *row,
                        const uint8_t *above) {
    const kernels use = kernels_for(rows);
    const row_pair pair = {row, above ? above : row, rows->size, rows->pixel_bytes};
    const tex_png_filter filter = above ? choose(use, pair) : TEX_PNG_SUB;
    *filtered++ = (uint8_t)filter;
    for (size_t i = 0; i < pair.back; i++)
        filtered[i] = row[i] - tex_png_predict(filter, 0, pair.above[i], 0);
    use.apply(filter, pair, filtered);
}

TEX_INLINE void swap_row(uint8_t *restrict swapped, const uint8_t *row, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint16_t)) {
        uint16_t sample = 0;
        memcpy(&sample, row + i, sizeof sample);
        sample = be16toh(sample);
        memcpy(swapped + i, &sample, sizeof sample);
    }
}

TEX_AVX2 static void swap_row_avx2(uint8_t *swapped, const uint8_t *row, size_t size) {
    swap_row(swapped, row, size);
}

void tex_png_swap_row(const tex_png_rows *rows, uint8_t *swapped, const uint8_t *row) {
    if (rows->avx2)
        swap_row_avx2(swapped, row, rows->size);
    else
        swap_row(swapped, row, rows->size);
}
