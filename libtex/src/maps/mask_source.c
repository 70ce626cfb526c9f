#include "maps/mask_source.h"

#include "color/spaces.h"
#include "maps/extract.h"
#include "maps/tone.h"

/* An exact match must survive the error of Oklab in floats. */
static const float LEAST_TOLERANCE = 5e-5F;

typedef struct color_batch {
    float of[3][TEX_GREY_BATCH];
} color_batch;

/* For the sources that are one. */
static tex_channel channel_of(tex_mask_source source) {
    const bool single = source >= TEX_MASK_R && source <= TEX_MASK_A;
    return single ? (tex_channel)(TEX_CHANNEL_R + (source - TEX_MASK_R)) : TEX_CHANNEL_LUMA;
}

static bool needs_light(const tex_mask_reader *reader) {
    return reader->key_count > 0 || reader->source == TEX_MASK_LUMINANCE ||
           reader->source == TEX_MASK_LIGHTNESS;
}

TEX_INLINE void load_light(color_batch *light, const tex_mask_reader *reader, const void *pixels,
                           size_t count) {
    const tex_shape shape = reader->shape;
    for (size_t c = 0; c < 3; c++) {
        for (size_t i = 0, at = shape.channels < 3 ? 0 : c; i < count; i++, at += shape.channels) {
            if (shape.sample == TEX_SAMPLE_U8)
                light->of[c][i] = reader->linear[((const uint8_t *)pixels)[at]];
            else if (shape.sample == TEX_SAMPLE_U16)
                light->of[c][i] = reader->linear[((const uint16_t *)pixels)[at]];
            else
                light->of[c][i] = (float)tex_linear_from_srgb(
                    tex_clamp((double)((const float *)pixels)[at], 0, 1));
        }
    }
}

TEX_INLINE void weigh_light(double *values, const color_batch *light, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] =
            (TEX_LUMA_RED * (double)light->of[0][i] + TEX_LUMA_GREEN * (double)light->of[1][i] +
             TEX_LUMA_BLUE * (double)light->of[2][i]) *
            (1.0 / TEX_LUMA_WHOLE);
}

TEX_INLINE void to_oklab(color_batch *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float lab[3];
        tex_oklab_from_linearf(lab, colors->of[0][i], colors->of[1][i], colors->of[2][i]);
        for (size_t c = 0; c < 3; c++)
            colors->of[c][i] = lab[c];
    }
}

TEX_INLINE void load_saturation(double *values, const tex_mask_reader *reader, const void *pixels,
                                size_t count) {
    double rgb[3][TEX_GREY_BATCH];
    for (uint32_t c = 0; c < 3; c++)
        reader->grey->load(rgb[c], pixels, count, reader->shape, TEX_CHANNEL_R + c);
    for (size_t i = 0; i < count; i++) {
        const double most = TEX_MAX(rgb[0][i], TEX_MAX(rgb[1][i], rgb[2][i]));
        const double least = TEX_MIN(rgb[0][i], TEX_MIN(rgb[1][i], rgb[2][i]));
        values[i] = (most - least) / (most > 0 ? most : 1);
    }
}

TEX_INLINE void apply_key(double *values, const color_batch *lab, tex_oklab_key key, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float l = lab->of[0][i] - key.lab[0];
        const float a = lab->of[1][i] - key.lab[1];
        const float b = lab->of[2][i] - key.lab[2];
        const double share =
            (double)tex_smoothstepf(2 - 2 * sqrtf(l * l + a * a + b * b) / key.tolerance);
        values[i] = values[i] * (1 - share) + key.value * share;
    }
}

TEX_INLINE void widen(double *values, const float *floats, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = (double)floats[i];
}

TEX_INLINE void read_values(double *values, const tex_mask_reader *reader, const void *pixels,
                            size_t index, size_t count) {
    color_batch colors;
    const size_t key_count = reader->key_count;
    const tex_mask_source source = reader->source;
    if (needs_light(reader)) {
        load_light(&colors, reader, pixels, count);
        if (source == TEX_MASK_LUMINANCE)
            weigh_light(values, &colors, count);
        if (source == TEX_MASK_LIGHTNESS || reader->key_count > 0)
            to_oklab(&colors, count);
    }
    if (source == TEX_MASK_LIGHTNESS)
        widen(values, colors.of[0], count);
    else if (source == TEX_MASK_JOINTS)
        widen(values, reader->faces + index, count);
    else if (source == TEX_MASK_SATURATION)
        load_saturation(values, reader, pixels, count);
    else if (source != TEX_MASK_LUMINANCE)
        reader->grey->load(values, pixels, count, reader->shape, channel_of(source));
    for (size_t k = 0; k < key_count; k++)
        apply_key(values, &colors, reader->keys[k], count);
}

static void read_plain(double *values, const tex_mask_reader *reader, const void *pixels,
                       size_t index, size_t count) {
    read_values(values, reader, pixels, index, count);
}

#if TEX_HAS_AVX2
TEX_AVX2 static void read_avx2(double *values, const tex_mask_reader *reader, const void *pixels,
                               size_t index, size_t count) {
    read_values(values, reader, pixels, index, count);
}
#endif

bool tex_mask_reader_channel(const tex_mask_reader *reader, tex_channel *channel) {
    *channel = channel_of(reader->source);
    return reader->key_count == 0 &&
           (*channel != TEX_CHANNEL_LUMA || reader->source == TEX_MASK_LUMA);
}

static tex_oklab_key oklab_key(const tex_mask_key *key) {
    const tex_color lab = tex_color_convert(key->color, TEX_SPACE_OKLAB);
    return (tex_oklab_key){
        {(float)lab.components[0], (float)lab.components[1], (float)lab.components[2]},
        TEX_MAX(key->tolerance, LEAST_TOLERANCE),
        tex_as_typed(key->value),
    };
}

tex_status tex_mask_reader_prepare(tex_mask_reader *reader, tex_stream *stream,
                                   const tex_mask_params *params, const float *faces,
                                   tex_error *error) {
    *reader = (tex_mask_reader){
        stream->shape,
        params->source,
        faces,
        .key_count = params->keys.count,
        .grey = tex_grey_kernels_for(&stream->context),
        .read = TEX_CHOOSE_KERNELS(&stream->context, read_plain, read_avx2, read_plain)};
    for (size_t k = 0; k < reader->key_count; k++)
        reader->keys[k] = oklab_key(&params->keys.items[k]);
    tex_warn_of_missing_alpha(stream, channel_of(params->source));

    if (params->source == TEX_MASK_JOINTS && !reader->faces)
        reader->source = TEX_MASK_LUMA;

    if (needs_light(reader) && reader->shape.sample != TEX_SAMPLE_F32) {
        const size_t codes = (size_t)tex_sample_max(reader->shape.sample) + 1;
        float *linear = tex_stream_allocate(stream, codes * sizeof *linear, NULL);
        if (!linear)
            return TEX_FAIL_MEMORY(error);
        tex_fill_linear_table(linear, codes);
        reader->linear = linear;
    }
    return TEX_OK;
}
