#include "io/png/filter_kernels.h"

#include <stdlib.h>

/* Filters are compared on one span of a row in every few. */
enum { SPANS_APART = 8 };

TEX_INLINE uint8_t difference_at(tex_png_filter filter, tex_png_row_pair rows, size_t i) {
    return rows.row[i] - tex_png_predict(filter, rows.row[i - rows.back], rows.above[i],
                                         rows.above[i - rows.back]);
}

/* The usual guess at what compresses best: the smallest sum of differences. */
TEX_INLINE uint64_t cost_of(tex_png_filter filter, tex_png_row_pair rows, size_t step) {
    uint64_t cost = 0;
    for (size_t start = rows.back; start + TEX_PNG_SPAN <= rows.size; start += step) {
        for (size_t i = start; i < start + TEX_PNG_SPAN; i++)
            cost += (uint64_t)abs((int8_t)difference_at(filter, rows, i));
    }
    return cost;
}

TEX_INLINE void apply(tex_png_filter filter, tex_png_row_pair rows, uint8_t *restrict filtered) {
    for (size_t i = rows.back; i < rows.size; i++)
        filtered[i] = difference_at(filter, rows, i);
}

static uint64_t cost_plain(tex_png_filter filter, tex_png_row_pair rows, size_t step) {
    return TEX_PNG_SPECIALIZE(cost_of, filter, rows, step);
}

static void apply_plain(tex_png_filter filter, tex_png_row_pair rows, uint8_t *filtered) {
    TEX_PNG_SPECIALIZE(apply, filter, rows, filtered);
}

TEX_INLINE void undo(tex_png_filter filter, const tex_png_rows *rows, uint8_t *restrict row,
                     const uint8_t *filtered, const uint8_t *above) {
    const size_t back = rows->pixel_bytes;
    const size_t size = rows->size;
    for (size_t i = 0; i < back; i++)
        row[i] = filtered[i] + tex_png_predict(filter, 0, above[i], 0);
    for (size_t i = back; i < size; i++)
        row[i] = filtered[i] + tex_png_predict(filter, row[i - back], above[i], above[i - back]);
}

static void undo_plain(tex_png_filter filter, const tex_png_rows *rows, uint8_t *row,
                       const uint8_t *filtered, const uint8_t *above) {
    TEX_PNG_SPECIALIZE(undo, filter, rows, row, filtered, above);
}

static const tex_png_kernels plain = {cost_plain, apply_plain, undo_plain, tex_png_swap};

const tex_png_kernels *tex_png_kernels_for(const tex_context *context) {
    return TEX_CHOOSE_KERNELS(context, &plain, &tex_png_avx2, &tex_png_neon);
}

static tex_png_filter choose(const tex_png_kernels *use, tex_png_row_pair rows) {
    /* Ties go to the first, and so does a row too short to judge. */
    static const tex_png_filter candidates[] = {TEX_PNG_UP, TEX_PNG_PAETH, TEX_PNG_SUB,
                                                TEX_PNG_AVERAGE, TEX_PNG_NONE};
    tex_png_filter best = TEX_PNG_NONE;
    for (size_t apart = SPANS_APART; apart > 0; apart /= SPANS_APART) {
        uint64_t least = UINT64_MAX;
        for (size_t i = 0; i < TEX_COUNT_OF(candidates) && least > 0; i++) {
            const uint64_t cost = use->cost(candidates[i], rows, apart * TEX_PNG_SPAN);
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
    const tex_png_kernels *use =
        rows->size >= rows->pixel_bytes + TEX_PNG_SPAN ? rows->kernels : &plain;
    const tex_png_row_pair pair = {row, above ? above : row, rows->size, rows->pixel_bytes};
    const tex_png_filter filter = above ? choose(use, pair) : TEX_PNG_SUB;
    *filtered++ = (uint8_t)filter;
    for (size_t i = 0; i < pair.back; i++)
        filtered[i] = row[i] - tex_png_predict(filter, 0, pair.above[i], 0);
    use->apply(filter, pair, filtered);
}

void tex_png_unfilter_row(const tex_png_rows *rows, uint8_t *row, const uint8_t *filtered,
                          const uint8_t *above) {
    const tex_png_filter filter = *filtered++;
    /* Compilers vectorise these two well. */
    const bool independent = filter == TEX_PNG_NONE || filter == TEX_PNG_UP;
    (independent ? &plain : rows->kernels)->undo(filter, rows, row, filtered, above);
}

void tex_png_swap_row(const tex_png_rows *rows, uint8_t *swapped, const uint8_t *row) {
    rows->kernels->swap(swapped, row, rows->size);
}
