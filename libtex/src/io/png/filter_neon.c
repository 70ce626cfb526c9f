#include "io/png/filter_kernels.h"

#if TEX_HAS_NEON
#include <arm_neon.h>

enum { LANES = 16 };

TEX_INLINE uint8x16_t predict(tex_png_filter filter, uint8x16_t left, uint8x16_t above,
                              uint8x16_t corner) {
    if (filter == TEX_PNG_NONE)
        return vdupq_n_u8(0);
    if (filter == TEX_PNG_SUB || filter == TEX_PNG_UP)
        return filter == TEX_PNG_SUB ? left : above;
    if (filter == TEX_PNG_AVERAGE)
        return vhaddq_u8(left, above);
    const uint8x16_t low = vminq_u8(left, above);
    const uint8x16_t high = vmaxq_u8(left, above);
    const uint8x16_t to_high = vqsubq_u8(high, corner);
    const uint8x16_t to_low = vqsubq_u8(corner, low);
    const uint8x16_t unless_low = vbslq_u8(vcleq_u8(to_low, vshrq_n_u8(to_high, 1)), high, corner);
    return vbslq_u8(vcleq_u8(to_high, vshrq_n_u8(to_low, 1)), low, unless_low);
}

TEX_INLINE uint8x16_t differences_at(tex_png_filter filter, tex_png_row_pair rows, size_t i) {
    return vsubq_u8(vld1q_u8(rows.row + i),
                    predict(filter, vld1q_u8(rows.row + i - rows.back), vld1q_u8(rows.above + i),
                            vld1q_u8(rows.above + i - rows.back)));
}

/* -128 wraps to itself, which as an unsigned byte is right. */
TEX_INLINE uint8x16_t sizes_at(tex_png_filter filter, tex_png_row_pair rows, size_t i) {
    return vreinterpretq_u8_s8(vabsq_s8(vreinterpretq_s8_u8(differences_at(filter, rows, i))));
}

/* 32 bits a lane hold the cost of the longest row many times over. */
TEX_INLINE uint64_t cost_by_span(tex_png_filter filter, tex_png_row_pair rows, size_t step) {
    uint32x4_t sums = vdupq_n_u32(0);
    for (size_t i = rows.back; i + TEX_PNG_SPAN <= rows.size; i += step) {
        const uint16x8_t first_half = vpaddlq_u8(sizes_at(filter, rows, i));
        sums = vpadalq_u16(sums, vpadalq_u8(first_half, sizes_at(filter, rows, i + LANES)));
    }
    return vaddlvq_u32(sums);
}

/* The last vector overlaps the one before it, since the rows may not be overrun. */
TEX_INLINE void apply_by_vector(tex_png_filter filter, tex_png_row_pair rows, uint8_t *filtered) {
    const size_t last = rows.size - LANES;
    for (size_t i = rows.back; i < last; i += LANES)
        vst1q_u8(filtered + i, differences_at(filter, rows, i));
    vst1q_u8(filtered + last, differences_at(filter, rows, last));
}

TEX_INLINE uint8x16_t load_pixel(const uint8_t *bytes) {
    return vcombine_u8(vld1_u8(bytes), vdup_n_u8(0));
}

TEX_INLINE void undo_by_pixel(tex_png_filter filter, const tex_png_rows *rows, uint8_t *row,
                              const uint8_t *filtered, const uint8_t *above) {
    const size_t step = rows->pixel_bytes;
    const size_t size = rows->size;
    uint8x16_t left = vdupq_n_u8(0);
    uint8x16_t corner = vdupq_n_u8(0);
    for (size_t i = 0; i < size; i += step) {
        const uint8x16_t up = load_pixel(above + i);
        left = vaddq_u8(load_pixel(filtered + i), predict(filter, left, up, corner));
        vst1_u8(row + i, vget_low_u8(left));
        corner = up;
    }
}

static uint64_t cost_neon(tex_png_filter filter, tex_png_row_pair rows, size_t step) {
    return TEX_PNG_SPECIALIZE(cost_by_span, filter, rows, step);
}

static void apply_neon(tex_png_filter filter, tex_png_row_pair rows, uint8_t *filtered) {
    TEX_PNG_SPECIALIZE(apply_by_vector, filter, rows, filtered);
}

static void undo_neon(tex_png_filter filter, const tex_png_rows *rows, uint8_t *row,
                      const uint8_t *filtered, const uint8_t *above) {
    TEX_PNG_SPECIALIZE(undo_by_pixel, filter, rows, row, filtered, above);
}

const tex_png_kernels tex_png_neon = {cost_neon, apply_neon, undo_neon, tex_png_swap};
#endif
