#include "io/tiff_samples.h"

#include "io/reader.h"

#include <float.h>
#include <math.h>

bool tex_tiff_sample_type(const tex_tiff_samples *stored, tex_sample *sample) {
    const uint32_t bits = stored->bits;
    switch (stored->kind) {
    case TEX_FLOATING:
        *sample = TEX_SAMPLE_F32;
        return bits == 16 || bits == 32 || bits == 64;
    case TEX_SIGNED:
        *sample = bits == 8 ? TEX_SAMPLE_U8 : TEX_SAMPLE_U16;
        if ((int64_t)stored->highest - stored->lowest > UINT16_MAX)
            *sample = TEX_SAMPLE_F32;
        return bits == 8 || bits == 16 || bits == 32;
    default:
        *sample = bits <= 8 ? TEX_SAMPLE_U8 : bits <= 16 ? TEX_SAMPLE_U16 : TEX_SAMPLE_F32;
        return (bits >= 1 && bits <= 16) || bits == 32;
    }
}

uint32_t tex_tiff_integer(const tex_tiff_samples *stored, const void *row, size_t index) {
    const uint8_t *bytes = row;
    if (stored->bits == 8)
        return bytes[index];
    if (stored->bits == 16)
        return ((const uint16_t *)row)[index];
    uint32_t value = 0;
    for (size_t bit = index * stored->bits; bit < (index + 1) * stored->bits; bit++)
        value = value << 1 | ((uint32_t)bytes[bit / 8] >> (7 - bit % 8) & 1U);
    return value;
}

static float float_at(tex_tiff_samples *stored, const void *row, size_t index) {
    if (stored->kind == TEX_UNSIGNED)
        return (float)(((const uint32_t *)row)[index] / (double)UINT32_MAX);
    const double value = stored->bits == 32 ? (double)((const float *)row)[index]
                         : stored->bits == 64
                             ? ((const double *)row)[index]
                             : (double)tex_half_value(((const uint16_t *)row)[index]);
    if (!(fabs(value) <= (double)FLT_MAX)) {
        stored->any_not_finite = true;
        return value > 0 ? 1 : 0;
    }
    return (float)value;
}

static int32_t signed_at(const tex_tiff_samples *stored, const void *row, size_t index) {
    if (stored->bits == 8)
        return (((const uint8_t *)row)[index] ^ 0x80) - 0x80;
    return stored->bits == 16 ? ((const int16_t *)row)[index] : ((const int32_t *)row)[index];
}

void tex_tiff_widen_range(tex_tiff_samples *stored, const void *row, size_t count) {
    for (size_t i = 0; i < count; i++) {
        stored->lowest = TEX_MIN(stored->lowest, signed_at(stored, row, i));
        stored->highest = TEX_MAX(stored->highest, signed_at(stored, row, i));
    }
}

/* Signed integers have no agreed white, so a step of theirs is a 16-bit step, or an 8-bit one in an
 * 8-bit file. */
static void convert_signed(const tex_tiff_samples *stored, tex_sample sample, void *row,
                           size_t index, int32_t value) {
    const int64_t shifted = (int64_t)value - stored->lowest;
    if (sample != TEX_SAMPLE_F32)
        tex_put_code(row, index, sample, (uint32_t)shifted);
    else
        ((float *)row)[index] = (float)((double)shifted / UINT16_MAX);
}

static uint32_t scaled_at(const tex_tiff_samples *stored, const void *row, size_t index,
                          uint32_t max) {
    const uint32_t value = tex_tiff_integer(stored, row, index);
    const uint32_t stored_max = TEX_MAX((1U << stored->bits) - 1, 1);
    return stored_max == max ? value : (value * max + stored_max / 2) / stored_max;
}

void tex_tiff_convert(tex_tiff_samples *stored, tex_lane to, tex_lane from, size_t count) {
    tex_sample sample = TEX_SAMPLE_U8;
    tex_tiff_sample_type(stored, &sample);
    const uint32_t max = (uint32_t)tex_sample_max(sample);
    for (size_t i = 0; i < count; i++) {
        const size_t source = from.first + i * from.step;
        const size_t target = to.first + i * to.step;
        if (stored->kind == TEX_SIGNED)
            convert_signed(stored, sample, to.row, target, signed_at(stored, from.row, source));
        else if (sample == TEX_SAMPLE_F32)
            ((float *)to.row)[target] = float_at(stored, from.row, source);
        else
            tex_put_code(to.row, target, sample, scaled_at(stored, from.row, source, max));
    }
}

void tex_tiff_invert_grey(void *row, tex_shape shape) {
    for (size_t i = 0; i < (size_t)shape.width * shape.channels; i += shape.channels) {
        if (shape.sample != TEX_SAMPLE_F32)
            tex_put_code(row, i, shape.sample, ~tex_code_at(row, i, shape.sample));
        else
            ((float *)row)[i] = 1 - ((float *)row)[i];
    }
}
