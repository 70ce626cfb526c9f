/* The octahedral layouts follow Cigolle et al., "A Survey of Efficient Representations for
 * Independent Unit Vectors" (2014). */
#include "pixel/layout.h"

#include "pixel/grey.h"

#include <math.h>

tex_normal_form tex_normal_form_of(tex_shape shape, tex_layout layout, tex_green green,
                                   const tex_context *context) {
    return (tex_normal_form){shape.channels, shape.sample, tex_layout_or_rgb(layout),
                             green == TEX_GREEN_DOWN, tex_normal_kernels_for(context)};
}

tex_status tex_check_layout(tex_shape shape, tex_layout layout, tex_error *error) {
    if (layout == TEX_LAYOUT_AG && tex_has_alpha(shape))
        return TEX_OK;
    if (shape.channels < 3)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is grey, so it is not a normal map; if it is a height map, make one from "
                        "it with `texkit normal`");
    if (layout == TEX_LAYOUT_AG)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "has no alpha, where the ag layout keeps X; name the layout that it has, "
                        "such as rgb");
    return TEX_OK;
}

/* `scale` is 1 or -1. Codes no further than `middle` half steps from the centre give 0. */
TEX_INLINE void load_strided(double *restrict values, const void *restrict samples, size_t count,
                             size_t stride, tex_sample sample, double scale, int32_t middle) {
    const int32_t max = sample == TEX_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
    for (size_t i = 0; i < count; i++) {
        if (sample == TEX_SAMPLE_F32) {
            const float value = ((const float *)samples)[i * stride];
            values[i] = scale * (2 * tex_clamp((double)value, 0, 1) - 1);
        } else {
            const int32_t code = sample == TEX_SAMPLE_U8 ? ((const uint8_t *)samples)[i * stride]
                                                         : ((const uint16_t *)samples)[i * stride];
            const int32_t half_steps = 2 * code - max;
            const bool centered = half_steps >= -middle && half_steps <= middle;
            values[i] = (centered ? 0 : half_steps) * (scale / max);
        }
    }
}

/* Spells out the usual forms, so that their loops vectorise. */
TEX_INLINE void load_component(double *values, const void *pixels, size_t count,
                               tex_normal_form form, uint32_t channel, int32_t middle,
                               double scale) {
    const void *samples = (const uint8_t *)pixels + channel * tex_sample_bytes(form.sample);
    if (channel == form.channels) {
        for (size_t i = 0; i < count; i++)
            values[i] = 1;
    } else if (form.sample == TEX_SAMPLE_U8 && form.channels == 3) {
        load_strided(values, samples, count, 3, TEX_SAMPLE_U8, scale, middle);
    } else if (form.sample == TEX_SAMPLE_U8 && form.channels == 4) {
        load_strided(values, samples, count, 4, TEX_SAMPLE_U8, scale, middle);
    } else {
        load_strided(values, samples, count, form.channels, form.sample, scale, middle);
    }
}

TEX_INLINE void normalize(tex_normal_batch *batch, double strength) {
    for (size_t i = 0; i < batch->count; i++) {
        const double x = batch->x[i] * strength;
        const double y = batch->y[i] * strength;
        const double z = batch->z[i];
        const double square = x * x + y * y + z * z;
        const double scale = 1 / sqrt(square > 0 ? square : 1);
        batch->x[i] = x * scale;
        batch->y[i] = y * scale;
        batch->z[i] = square > 0 ? z * scale : 1;
    }
}

/* Mirrors the lower half of the octahedron into the square's corners, or back. */
TEX_INLINE void fold(double *x, double *y, bool below) {
    const double folded_x = (1 - fabs(*y)) * (*x < 0 ? -1 : 1);
    const double folded_y = (1 - fabs(*x)) * (*y < 0 ? -1 : 1);
    *x = below ? folded_x : *x;
    *y = below ? folded_y : *y;
}

TEX_INLINE void from_octahedron(tex_normal_batch *batch, bool hemisphere) {
    for (size_t i = 0; i < batch->count; i++) {
        const double u = batch->x[i];
        const double v = batch->y[i];
        double x = hemisphere ? (u + v) / 2 : u;
        double y = hemisphere ? (u - v) / 2 : v;
        const double z = 1 - fabs(x) - fabs(y);
        fold(&x, &y, z < 0);
        batch->x[i] = x;
        batch->y[i] = y;
        batch->z[i] = z;
    }
    normalize(batch, 1);
}

TEX_INLINE void to_octahedron(tex_normal_batch *batch, bool hemisphere) {
    const double lowest = hemisphere ? -HUGE_VAL : 0;
    for (size_t i = 0; i < batch->count; i++) {
        const double sum = fabs(batch->x[i]) + fabs(batch->y[i]) + fabs(batch->z[i]);
        const double scale = 1 / (sum > 0 ? sum : 1);
        double x = batch->x[i] * scale;
        double y = batch->y[i] * scale;
        fold(&x, &y, batch->z[i] < lowest);
        batch->x[i] = hemisphere ? x + y : x;
        batch->y[i] = hemisphere ? x - y : y;
    }
}

TEX_INLINE void load(tex_normal_batch *batch, const void *pixels, tex_normal_form form,
                     tex_reading reading) {
    const size_t count = batch->count;
    const int32_t middle = reading != TEX_READ_AS_GPU;
    load_component(batch->x, pixels, count, form, tex_x_channel(form), middle, 1);
    load_component(batch->y, pixels, count, form, tex_y_channel(form), middle,
                   form.green_down ? -1 : 1);
    if (tex_layout_is_octahedral(form.layout)) {
        from_octahedron(batch, form.layout == TEX_LAYOUT_HEMI_OCT);
    } else if (form.layout == TEX_LAYOUT_RGB && reading == TEX_READ_WITH_BLUE) {
        load_component(batch->z, pixels, count, form, 2 * tex_y_channel(form), middle, 1);
    } else {
        for (size_t i = 0; i < count; i++) {
            const double rest = 1 - batch->x[i] * batch->x[i] - batch->y[i] * batch->y[i];
            batch->z[i] = sqrt(rest > 0 ? rest : 0);
        }
    }
}

TEX_INLINE void put(void *pixels, size_t index, double component, tex_sample sample, bool flip) {
    const double value = (component + 1) / 2;
    const int32_t flipped_bits = flip ? UINT16_MAX : 0;
    if (sample == TEX_SAMPLE_U8)
        ((uint8_t *)pixels)[index] = (uint8_t)(tex_nearest_code(value, UINT8_MAX) ^ flipped_bits);
    else if (sample == TEX_SAMPLE_U16)
        ((uint16_t *)pixels)[index] =
            (uint16_t)(tex_nearest_code(value, UINT16_MAX) ^ flipped_bits);
    else
        ((float *)pixels)[index] = (float)tex_clamp(flip ? 1 - value : value, 0, 1);
}

TEX_INLINE void store_as(void *restrict pixels, const tex_normal_batch *restrict batch,
                         tex_normal_form form, tex_sample sample) {
    const size_t count = batch->count;
    if (form.layout == TEX_LAYOUT_AG && form.channels == 4) {
        for (size_t i = 0; i < count; i++) {
            put(pixels, 4 * i, 1, sample, false);
            put(pixels, 4 * i + 1, batch->y[i], sample, form.green_down);
            put(pixels, 4 * i + 2, 1, sample, false);
            put(pixels, 4 * i + 3, batch->x[i], sample, false);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        put(pixels, form.channels * i, batch->x[i], sample, false);
        put(pixels, form.channels * i + 1, batch->y[i], sample, form.green_down);
        put(pixels, form.channels * i + 2, batch->z[i], sample, false);
    }
}

TEX_INLINE void store(void *pixels, tex_normal_batch *batch, tex_normal_form form) {
    if (tex_layout_is_octahedral(form.layout))
        to_octahedron(batch, form.layout == TEX_LAYOUT_HEMI_OCT);
    if (form.layout != TEX_LAYOUT_RGB) {
        for (size_t i = 0; i < batch->count; i++)
            batch->z[i] = -1;
    }
    if (form.sample == TEX_SAMPLE_U8 && form.channels == 3)
        store_as(pixels, batch, form, TEX_SAMPLE_U8);
    else
        store_as(pixels, batch, form, form.sample);
}

struct tex_normal_kernels {
    void (*load)(tex_normal_batch *batch, const void *pixels, tex_normal_form form,
                 tex_reading reading);
    void (*store)(void *pixels, tex_normal_batch *batch, tex_normal_form form);
    void (*normalize)(tex_normal_batch *batch, double strength);
};

static void load_plain(tex_normal_batch *batch, const void *pixels, tex_normal_form form,
                       tex_reading reading) {
    load(batch, pixels, form, reading);
}

static void store_plain(void *pixels, tex_normal_batch *batch, tex_normal_form form) {
    store(pixels, batch, form);
}

static void normalize_plain(tex_normal_batch *batch, double strength) {
    normalize(batch, strength);
}

static const tex_normal_kernels plain = {load_plain, store_plain, normalize_plain};

#if TEX_HAS_AVX2
TEX_AVX2 static void load_avx2(tex_normal_batch *batch, const void *pixels, tex_normal_form form,
                               tex_reading reading) {
    load(batch, pixels, form, reading);
}

TEX_AVX2 static void store_avx2(void *pixels, tex_normal_batch *batch, tex_normal_form form) {
    store(pixels, batch, form);
}

TEX_AVX2 static void normalize_avx2(tex_normal_batch *batch, double strength) {
    normalize(batch, strength);
}

static const tex_normal_kernels avx2 = {load_avx2, store_avx2, normalize_avx2};
#endif

const tex_normal_kernels *tex_normal_kernels_for(const tex_context *context) {
    return TEX_CHOOSE_KERNELS(context, &plain, &avx2, &plain);
}

static const tex_normal_kernels *kernels_of(tex_normal_form form) {
    return form.kernels ? form.kernels : &plain;
}

void tex_load_batch(tex_normal_batch *batch, const void *pixels, size_t count, tex_normal_form form,
                    tex_reading reading) {
    batch->count = count;
    kernels_of(form)->load(batch, pixels, form, reading);
}

void tex_store_batch(void *pixels, tex_normal_batch *batch, tex_normal_form form) {
    kernels_of(form)->store(pixels, batch, form);
}

void tex_renormalize(tex_normal_batch *batch, double strength, tex_normal_form form) {
    kernels_of(form)->normalize(batch, strength);
}

void tex_load_normals(tex_vectors vectors, const void *pixels, size_t count, tex_normal_form form,
                      tex_reading reading) {
    tex_normal_batch batch;
    for (size_t first = 0; first < count; first += TEX_NORMAL_BATCH) {
        tex_load_batch(&batch, (const uint8_t *)pixels + first * tex_normal_bytes(form),
                       TEX_MIN(count - first, TEX_NORMAL_BATCH), form, reading);
        for (size_t i = 0; i < batch.count; i++) {
            vectors.x[first + i] = (float)batch.x[i];
            vectors.y[first + i] = (float)batch.y[i];
            vectors.z[first + i] = (float)batch.z[i];
        }
    }
}

void tex_store_normals(void *pixels, tex_vectors vectors, size_t count, tex_normal_form form) {
    tex_normal_batch batch;
    for (size_t first = 0; first < count; first += TEX_NORMAL_BATCH) {
        batch.count = TEX_MIN(count - first, TEX_NORMAL_BATCH);
        for (size_t i = 0; i < batch.count; i++) {
            batch.x[i] = (double)vectors.x[first + i];
            batch.y[i] = (double)vectors.y[first + i];
            batch.z[i] = (double)vectors.z[first + i];
        }
        tex_store_batch((uint8_t *)pixels + first * tex_normal_bytes(form), &batch, form);
    }
}
