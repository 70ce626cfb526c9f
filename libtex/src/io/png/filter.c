#include "io/png/filters.h"

#include <endian.h>
#include <string.h>

/* Filters are compared on one span of a row in every few. */
enum { SPAN_BYTES = 128, SPANS_APART = 8 };

TEX_INLINE uint8_t magnitude(uint8_t difference) {
    const uint8_t negated = (uint8_t)-difference;
    return TEX_MIN(difference, negated);
}

/* The usual guess at what compresses best: the smallest sum of differences. */
TEX_INLINE uint32_t cost_of(tex_png_filter filter, const tex_png_rows *rows, const uint8_t *row,
                            const uint8_t *above, size_t step) {
    const size_t back = rows->pixel_bytes;
    uint32_t cost = 0;
    for (size_t start = 0; start + back + SPAN_BYTES <= rows->size; start += step) {
        uint16_t sum = 0;
        for (size_t i = start; i < start + SPAN_BYTES; i++)
            sum += magnitude(row[i + back] -
                             tex_png_predict(filter, row[i], above[i + back], above[i]));
        cost += sum;
    }
    return cost;
}

TEX_INLINE tex_png_filter cheapest(const tex_png_rows *rows, const uint8_t *row,
                                   const uint8_t *above, size_t step, uint32_t *least) {
    /* Ties go to the first, and so does a row too short to judge. */
    static const tex_png_filter candidates[] = {TEX_PNG_PAETH, TEX_PNG_UP, TEX_PNG_SUB,
                                                TEX_PNG_AVERAGE, TEX_PNG_NONE};
    tex_png_filter best = TEX_PNG_NONE;
    *least = UINT32_MAX;
    for (size_t i = 0; i < TEX_COUNT_OF(candidates) && *least > 0; i++) {
        const uint32_t cost = TEX_PNG_SPECIALIZE(cost_of, candidates[i], rows, row, above, step);
        if (cost < *least) {
            *least = cost;
            best = candidates[i];
        }
    }
    return best;
}

TEX_INLINE tex_png_filter choose(const tex_png_rows *rows, const uint8_t *row,
                                 const uint8_t *above) {
    /* In flat art all the cost is in a few edges, which a sample can miss. */
    tex_png_filter best = TEX_PNG_NONE;
    uint32_t cost = 0;
    for (size_t apart = SPANS_APART; apart > 0; apart /= SPANS_APART) {
        best = cheapest(rows, row, above, apart * SPAN_BYTES, &cost);
        if (cost > rows->size / apart / 4)
            break;
    }
    return best;
}

TEX_INLINE void apply(tex_png_filter filter, const tex_png_rows *rows, uint8_t *restrict filtered,
                      const uint8_t *row, const uint8_t *above) {
    const size_t back = rows->pixel_bytes;
    const size_t size = rows->size;
    for (size_t i = 0; i < back; i++)
        filtered[i] = row[i] - tex_png_predict(filter, 0, above[i], 0);
    for (size_t i = back; i < size; i++)
        filtered[i] = row[i] - tex_png_predict(filter, row[i - back], above[i], above[i - back]);
}

TEX_INLINE void filter_row(const tex_png_rows *rows, uint8_t *filtered, const uint8_t *row,
                           const uint8_t *above) {
    const tex_png_filter filter = above ? choose(rows, row, above) : TEX_PNG_SUB;
    filtered[0] = (uint8_t)filter;
    TEX_PNG_SPECIALIZE(apply, filter, rows, filtered + 1, row, above ? above : row);
}

TEX_AVX2 static void filter_row_avx2(const tex_png_rows *rows, uint8_t *filtered,
                                     const uint8_t *row, const uint8_t *above) {
    filter_row(rows, filtered, row, above);
}

void tex_png_filter_row(const tex_png_rows *rows, uint8_t *filtered, const uint8_t *row,
                        const uint8_t *above) {
    if (rows->avx2)
        filter_row_avx2(rows, filtered, row, above);
    else
        filter_row(rows, filtered, row, above);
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
