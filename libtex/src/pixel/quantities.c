#include "pixel/quantities.h"

#include "color/spaces.h"
#include "pixel/background.h"
#include "pixel/blue.h"
#include "pixel/cutout.h"
#include "pixel/meaning.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    float hidden_weight; /* too little to show beside any visible texel, but it counts alone */
    float octahedral_background; /* the share of black beyond which it is not a steep vector */
} limits = {.hidden_weight = 0x1p-50F, .octahedral_background = 0.02F};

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

static void plan_vectors(tex_quantities *quantities, const tex_image *image, tex_layout layout) {
    const tex_blue_tally tally = tex_survey_blue(image, layout);
    quantities->vectors = tex_tally_shows_vectors(&tally, layout);
    if (!quantities->vectors)
        return;
    const tex_blue blue = tex_judge_blue(&tally, layout);
    const bool blue_is_filled = tally.full == tally.texels && tally.unit < tally.texels;
    const float usual_black =
        tex_layout_is_octahedral(layout) ? limits.octahedral_background * (float)tally.texels : 0;
    quantities->has_background = (float)tally.background > usual_black;
    quantities->reading = blue == TEX_BLUE_SIGNED_Z ? TEX_READ_WITH_BLUE : TEX_READ_CENTERED;
    if (layout == TEX_LAYOUT_AG)
        quantities->carried[quantities->carried_count++] = 0;
    if (layout != TEX_LAYOUT_RGB || blue == TEX_BLUE_DATA || blue_is_filled)
        quantities->carried[quantities->carried_count++] = 2;
    if (layout != TEX_LAYOUT_AG && quantities->channels == 4)
        quantities->carried[quantities->carried_count++] = 3;
}

static bool is_weighted(const tex_quantities *quantities) {
    return quantities->has_background || quantities->least_shown > 0;
}

static uint32_t first_carried_plane(const tex_quantities *quantities) {
    return quantities->vectors ? 3 : 0;
}

tex_status tex_quantities_init_plain(tex_quantities *quantities, tex_shape shape,
                                     tex_meaning meaning, const tex_context *context,
                                     tex_error *error) {
    const bool is_srgb = tex_is_srgb(meaning);
    const bool vectors =
        meaning.role == TEX_ROLE_NORMAL && shape.channels >= tex_layout_channels(meaning.layout);
    *quantities = (tex_quantities){
        .channels = shape.channels,
        .sample = shape.sample,
        .srgb_channels = is_srgb ? shape.channels - tex_has_alpha(shape) : 0,
        .vectors = vectors,
        .form = tex_normal_form_of(shape, meaning.layout, meaning.green, context),
        .carried = {0, 1, 2, 3},
        .carried_count = vectors ? 0 : shape.channels,
        .planes = vectors ? 3 : shape.channels,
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

tex_status tex_quantities_init(tex_quantities *quantities, const tex_image *image,
                               tex_meaning meaning, const tex_context *context, tex_error *error) {
    TEX_TRY(tex_quantities_init_plain(quantities, image->shape, meaning, context, error));
    if (quantities->vectors)
        plan_vectors(quantities, image, quantities->form.layout);
    if (!quantities->vectors)
        quantities->carried_count = quantities->channels;
    if (tex_cuts_out(meaning, image->shape))
        quantities->least_shown = tex_least_shown(meaning.cutout, image->shape.sample);
    quantities->planes =
        first_carried_plane(quantities) + quantities->carried_count + is_weighted(quantities);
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

/* The planes before alpha's and the weight. */
static uint32_t weighted_planes(const tex_quantities *quantities) {
    const uint32_t count = quantities->carried_count;
    const bool carries_alpha = quantities->channels % 2 == 0 && count > 0 &&
                               quantities->carried[count - 1] == quantities->channels - 1;
    return quantities->planes - 1 - carries_alpha;
}

static void weigh(const tex_quantities *quantities, float *row, const void *pixels, size_t width) {
    float *weights = row + (quantities->planes - 1) * width;
    const float *alphas = weights - width;
    const float least = quantities->least_shown;
    for (size_t x = 0; x < width; x++)
        weights[x] = least > 0 && alphas[x] < least ? limits.hidden_weight : 1;
    if (quantities->has_background) {
        const tex_shape shape = {.channels = quantities->channels, .sample = quantities->sample};
        for (size_t x = tex_next_black(pixels, shape, 0, width); x < width;
             x = tex_next_black(pixels, shape, x + 1, width))
            weights[x] = 0;
    }
    for (size_t plane = 0; plane < weighted_planes(quantities); plane++) {
        for (size_t x = 0; x < width; x++)
            row[plane * width + x] *= weights[x];
    }
}

void tex_load_quantities(const tex_quantities *quantities, float *row, const void *pixels,
                         size_t width) {
    float *carried = row + first_carried_plane(quantities) * width;
    for (size_t i = 0; i < quantities->carried_count; i++)
        load_channel(quantities, carried + i * width, pixels, width, quantities->carried[i]);
    if (quantities->vectors)
        tex_load_normals(vectors_in(row, width), pixels, width, quantities->form,
                         quantities->reading);
    if (is_weighted(quantities))
        weigh(quantities, row, pixels, width);
}

void tex_store_quantities(const tex_quantities *quantities, void *pixels, float *row,
                          size_t width) {
    const float *weights = row + (quantities->planes - 1) * width;
    for (size_t plane = 0; is_weighted(quantities) && plane < weighted_planes(quantities);
         plane++) {
        for (size_t x = 0; x < width; x++)
            row[plane * width + x] /= weights[x] > 0 ? weights[x] : 1;
    }
    if (quantities->vectors) {
        const tex_vectors vectors = vectors_in(row, width);
        normalize(vectors.x, vectors.y, vectors.z, width);
        tex_store_normals(pixels, vectors, width, quantities->form);
    }
    const float *carried = row + first_carried_plane(quantities) * width;
    for (size_t i = 0; i < quantities->carried_count; i++)
        store_channel(quantities, pixels, carried + i * width, width, quantities->carried[i]);
    for (size_t x = 0; quantities->has_background && x < width; x++) {
        if (weights[x] == 0)
            memset((uint8_t *)pixels + x * tex_normal_bytes(quantities->form), 0,
                   3 * tex_sample_bytes(quantities->sample));
    }
}
