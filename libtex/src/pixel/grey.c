#include "pixel/grey.h"

TEX_INLINE double stored(const void *samples, size_t index, tex_sample sample) {
    if (sample == TEX_SAMPLE_F32)
        return (double)((const float *)samples)[index];
    return sample == TEX_SAMPLE_U8 ? ((const uint8_t *)samples)[index]
                                   : ((const uint16_t *)samples)[index];
}

TEX_INLINE void load_as(double *restrict values, const void *restrict pixels, size_t count,
                        size_t channels, tex_sample sample, tex_channel channel) {
    const double step = 1 / (double)tex_sample_max(sample);
    if (channel == TEX_CHANNEL_LUMA && channels >= 3) {
        for (size_t i = 0; i < count; i++)
            values[i] = (TEX_LUMA_RED * stored(pixels, i * channels, sample) +
                         TEX_LUMA_GREEN * stored(pixels, i * channels + 1, sample) +
                         TEX_LUMA_BLUE * stored(pixels, i * channels + 2, sample)) *
                        (step / TEX_LUMA_WHOLE);
        return;
    }
    const size_t color = channels < 3 ? 0 : (size_t)channel - TEX_CHANNEL_R;
    const size_t offset = channel == TEX_CHANNEL_A ? channels - 1 : color;
    for (size_t i = 0; i < count; i++)
        values[i] = stored(pixels, i * channels + offset, sample) * step;
}

/* Spells out the usual shapes, so that their loops vectorise. */
TEX_INLINE void load(double *values, const void *pixels, size_t count, tex_shape shape,
                     tex_channel channel) {
    if (channel == TEX_CHANNEL_A && !tex_has_alpha(shape)) {
        for (size_t i = 0; i < count; i++)
            values[i] = 1;
    } else if (shape.channels == 1) {
        load_as(values, pixels, count, 1, shape.sample, channel);
    } else if (shape.channels == 3 && shape.sample == TEX_SAMPLE_U8) {
        load_as(values, pixels, count, 3, TEX_SAMPLE_U8, channel);
    } else {
        load_as(values, pixels, count, shape.channels, shape.sample, channel);
    }
}

TEX_INLINE void store(void *restrict samples, const double *restrict values, size_t count,
                      tex_sample sample) {
    for (size_t i = 0; i < count; i++) {
        if (sample == TEX_SAMPLE_U8)
            ((uint8_t *)samples)[i] = (uint8_t)tex_nearest_code(values[i], UINT8_MAX);
        else if (sample == TEX_SAMPLE_U16)
            ((uint16_t *)samples)[i] = (uint16_t)tex_nearest_code(values[i], UINT16_MAX);
        else
            ((float *)samples)[i] = (float)values[i];
    }
}

static void load_plain(double *values, const void *pixels, size_t count, tex_shape shape,
                       tex_channel channel) {
    load(values, pixels, count, shape, channel);
}

static void store_plain(void *samples, const double *values, size_t count, tex_sample sample) {
    store(samples, values, count, sample);
}

static const tex_grey_kernels plain = {load_plain, store_plain};

#if TEX_HAS_AVX2
TEX_AVX2 static void load_avx2(double *values, const void *pixels, size_t count, tex_shape shape,
                               tex_channel channel) {
    load(values, pixels, count, shape, channel);
}

TEX_AVX2 static void store_avx2(void *samples, const double *values, size_t count,
                                tex_sample sample) {
    store(samples, values, count, sample);
}

static const tex_grey_kernels avx2 = {load_avx2, store_avx2};
#endif

const tex_grey_kernels *tex_grey_kernels_for(const tex_context *context) {
    return TEX_CHOOSE_KERNELS(context, &plain, &avx2, &plain);
}
