/* What each instruction set gives the row filters, and the plain steps that they share. */
#ifndef TEX_IO_PNG_FILTER_KERNELS_H
#define TEX_IO_PNG_FILTER_KERNELS_H

#include "io/png/filters.h"

#include <string.h>

enum { TEX_PNG_SPAN = 32 };

typedef struct tex_png_row_pair {
    const uint8_t *row;
    const uint8_t *above;
    size_t size;
    size_t back; /* to the same byte of the pixel on the left */
} tex_png_row_pair;

struct tex_png_kernels {
    /* The sum of the differences' sizes, over one span in every `step` bytes. */
    uint64_t (*cost)(tex_png_filter filter, tex_png_row_pair rows, size_t step);
    /* Filters all but the first pixel. Only the plain one takes less than a span of them. */
    void (*apply)(tex_png_filter filter, tex_png_row_pair rows, uint8_t *filtered);
    /* For Sub, Average and Paeth, in which each pixel waits for the one on its left. */
    void (*undo)(tex_png_filter filter, const tex_png_rows *rows, uint8_t *row,
                 const uint8_t *filtered, const uint8_t *above);
    void (*swap)(uint8_t *swapped, const uint8_t *row, size_t size);
};

extern const tex_png_kernels tex_png_avx2, tex_png_neon;

TEX_INLINE uint8_t tex_png_predict(tex_png_filter filter, uint8_t left, uint8_t above,
                                   uint8_t corner) {
    switch (filter) {
    case TEX_PNG_SUB:
        return left;
    case TEX_PNG_UP:
        return above;
    case TEX_PNG_AVERAGE:
        return (uint8_t)((left + above) >> 1);
    case TEX_PNG_PAETH:
        return tex_png_paeth(left, above, corner);
    default:
        return 0;
    }
}

/* Calls `function` with `filter` as a constant, so that each filter gets a loop of its own. */
#define TEX_PNG_SPECIALIZE(function, filter, ...)                                                  \
    ((filter) == TEX_PNG_PAETH     ? function(TEX_PNG_PAETH, __VA_ARGS__)                          \
     : (filter) == TEX_PNG_AVERAGE ? function(TEX_PNG_AVERAGE, __VA_ARGS__)                        \
     : (filter) == TEX_PNG_UP      ? function(TEX_PNG_UP, __VA_ARGS__)                             \
     : (filter) == TEX_PNG_SUB     ? function(TEX_PNG_SUB, __VA_ARGS__)                            \
                                   : function(TEX_PNG_NONE, __VA_ARGS__))

TEX_INLINE void tex_png_swap(uint8_t *restrict swapped, const uint8_t *row, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint16_t)) {
        uint16_t sample = 0;
        memcpy(&sample, row + i, sizeof sample);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        sample = __builtin_bswap16(sample);
#endif
        memcpy(swapped + i, &sample, sizeof sample);
    }
}

#endif
