/* PNG's row filters, which store each byte as its difference from a prediction. */
#ifndef TEX_IO_PNG_FILTERS_H
#define TEX_IO_PNG_FILTERS_H

#include "core/cpu.h"
#include "core/image.h"

typedef enum tex_png_filter {
    TEX_PNG_NONE,
    TEX_PNG_SUB,
    TEX_PNG_UP,
    TEX_PNG_AVERAGE,
    TEX_PNG_PAETH,
    TEX_PNG_FILTER_COUNT
} tex_png_filter;

typedef struct tex_png_kernels tex_png_kernels;
const tex_png_kernels *tex_png_kernels_for(const tex_context *context);

typedef struct tex_png_rows {
    size_t size; /* of a row, without the byte that names its filter */
    size_t pixel_bytes;
    const tex_png_kernels *kernels;
} tex_png_rows;

static inline tex_png_rows tex_png_rows_of(tex_shape shape, const tex_context *context) {
    return (tex_png_rows){tex_row_bytes(shape), shape.channels * tex_sample_bytes(shape.sample),
                          tex_png_kernels_for(context)};
}

/* Chooses a filter, and writes its number and then the filtered row. `above` is NULL where that row
 * is not at hand. */
void tex_png_filter_row(const tex_png_rows *rows, uint8_t *filtered, const uint8_t *row,
                        const uint8_t *above);

/* The reverse, for a valid filter number. `above` is zeros for the top row. All three may be
 * overrun by TEX_PNG_OVERRUN bytes. */
enum { TEX_PNG_OVERRUN = 8 };
void tex_png_unfilter_row(const tex_png_rows *rows, uint8_t *row, const uint8_t *filtered,
                          const uint8_t *above);

/* Copies 16-bit samples between PNG's byte order and the machine's. */
void tex_png_swap_row(const tex_png_rows *rows, uint8_t *swapped, const uint8_t *row);

/* Paeth's choice of whichever is nearest to left + above - corner, in a form that needs only 8
 * bits: the lower of the two neighbours if the corner lies in the top third between them or beyond,
 * the higher if in the bottom third, and else the corner. */
TEX_INLINE uint8_t tex_png_paeth(uint8_t left, uint8_t above, uint8_t corner) {
    const uint8_t low = left < above ? left : above;
    const uint8_t high = left < above ? above : left;
    const uint8_t to_high = (uint8_t)((high > corner ? high : corner) - corner);
    const uint8_t to_low = (uint8_t)(corner - (low < corner ? low : corner));
    const uint8_t unless_low = to_low <= (uint8_t)(to_high >> 1) ? high : corner;
    return to_high <= (uint8_t)(to_low >> 1) ? low : unless_low;
}

#endif
