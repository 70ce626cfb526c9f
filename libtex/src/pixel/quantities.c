#include "pixel/quantities.h"

#include "color/spaces.h"
#include "pixel/meaning.h"

#include <stdlib.h>

static void fill_code_tables(tex_quantities *quantities) {
    for (int code = 0; code < UINT8_MAX; code++)
        quantities->next_code_from[code] = (float)tex_linear_from_srgb((code + 0.5) / UINT8_MAX);
    quantities->next_code_from[UINT8_MAX] = INFINITY;
    uint8_t code = 0;
    for (int bin = 0; bin <= TEX_LIGHT_BINS; bin++) {
        if ((float)bin / TEX_LIGHT_BINS >= quantities->next_code_from[code])
            code++;
        quantities->first_code[bin] = code;
    }
}

tex_status tex_quantities_init(tex_quantities *quantities, tex_shape shape, tex_meaning meaning,
                               const tex_context *context, tex_error *error) {
    const bool is_srgb = tex_is_srgb(meaning);
    *quantities = (tex_quantities){
        .channels = shape.channels,
        .sample = shape.sample,
        .srgb_channels = is_srgb ? shape.channels - tex_has_alpha(shape) : 0,
        .vectors = meaning.role == TEX_ROLE_NORMAL &&
                   shape.channels >= tex_layout_channels(meaning.layout),
        .form = tex_normal_form_of(shape, meaning.layout, meaning.green, context),
    };
    if (!is_srgb || shape.sample == TEX_SAMPLE_F32)
        return TEX_OK;
    const size_t codes = (size_t)tex_sample_max(shape.sample) + 1;
    quantities->light_of = malloc(codes * sizeof(float));
    if (!quantities->light_of)
        return TEX_FAIL_MEMORY(error);
    tex_fill_linear_table(quantities->light_of, codes);
    fill_code_tables(quantities);
    return TEX_OK;
}

void tex_quantities_free(tex_quantities *quantities) {
    free(quantities->light_of);
    quantities->light_of = NULL;
}

/* Values stay in stored units, where a mean that falls halfway between two codes is exact. */
static void load_channel(const tex_quantities *quantities, float *values, const void *pixels,
                         size_t width, size_t channel) {
    const size_t step = quantities->channels;
    const bool srgb = channel < quantities->srgb_channels;
    const float *light_of = quantities->light_of;
    if (quantities->sample == TEX_SAMPLE_U8) {
        const uint8_t *codes = (const uint8_t *)pixels + channel;
        for (size_t x = 0; x < width; x++)
            values[x] = srgb ? light_of[codes[x * step]] : (float)codes[x * step];
    } else if (quantities->sample == TEX_SAMPLE_U16) {
        const uint16_t *codes = (const uint16_t *)pixels + channel;
        for (size_t x = 0; x < width; x++)
            values[x] = srgb ? light_of[codes[x * step]] : (float)codes[x * step];
    } else {
        const float *stored = (const float *)pixels + channel;
        for (size_t x = 0; x < width; x++)
            values[x] =
                srgb ? (float)tex_linear_from_srgb((double)stored[x * step]) : stored[x * step];
    }
}

static uint8_t srgb_code(const tex_quantities *quantities, float light) {
    const uint8_t first = quantities->first_code[(int)(tex_clampf(light, 0, 1) * TEX_LIGHT_BINS)];
    return (uint8_t)(first + (light >= quantities->next_code_from[first]));
}

static void store_channel(const tex_quantities *quantities, void *pixels, const float *values,
                          size_t width, size_t channel) {
    const size_t step = quantities->channels;
    const bool srgb = channel < quantities->srgb_channels;
    if (quantities->sample == TEX_SAMPLE_U8) {
        uint8_t *codes = (uint8_t *)pixels + channel;
        for (size_t x = 0; x < width; x++)
            codes[x * step] = (uint8_t)(srgb ? srgb_code(quantities, values[x])
                                             : (int)tex_clampf(values[x] + 0.5F, 0, UINT8_MAX));
    } else if (quantities->sample == TEX_SAMPLE_U16) {
        uint16_t *codes = (uint16_t *)pixels + channel;
        for (size_t x = 0; x < width; x++) {
            const double value = (double)values[x];
            codes[x * step] =
                (uint16_t)((srgb ? tex_srgb_from_linear(value) * UINT16_MAX : value) + 0.5);
        }
    } else {
        float *stored = (float *)pixels + channel;
        for (size_t x = 0; x < width; x++)
            stored[x * step] = srgb ? (float)tex_srgb_from_linear((double)values[x]) : values[x];
    }
}

static tex_vectors vectors_in(float *row, size_t width) {
    return (tex_vectors){row, row + width, row + 2 * width};
}

/* Vectors that cancel out give flat. */
static void normalize(float *restrict x, float *restrict y, float *restrict z, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float outward = z[i] + 1e-12F;
        const float scale = 1 / sqrtf(x[i] * x[i] + y[i] * y[i] + outward * outward + 1e-36F);
        x[i] *= scale;
        y[i] *= scale;
        z[i] = outward * scale;
    }
}

void tex_load_quantities(const tex_quantities *quantities, float *row, const void *pixels,
                         size_t width) {
    for (size_t c = quantities->vectors ? 3 : 0; c < quantities->channels; c++)
        load_channel(quantities, row + c * width, pixels, width, c);
    if (quantities->vectors)
        tex_load_normals(vectors_in(row, width), pixels, width, quantities->form,
                         TEX_READ_CENTERED);
}

void tex_store_quantities(const tex_quantities *quantities, void *pixels, float *row,
                          size_t width) {
    for (size_t c = quantities->vectors ? 3 : 0; c < quantities->channels; c++)
        store_channel(quantities, pixels, row + c * width, width, c);
    if (quantities->vectors) {
        const tex_vectors vectors = vectors_in(row, width);
        normalize(vectors.x, vectors.y, vectors.z, width);
        tex_store_normals(pixels, vectors, width, quantities->form);
    }
}
