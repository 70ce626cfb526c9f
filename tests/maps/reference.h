/* The formulas of the manual, one pixel at a time in long doubles, for the suites to compare with.
 */
#ifndef TEST_MAPS_REFERENCE_H
#define TEST_MAPS_REFERENCE_H

#include "support/support.h"

#include <tex/params.h>

#include <math.h>

typedef long double real;

typedef struct vector {
    real x, y, z;
} vector;

enum { LAYOUTS = 5 };

static inline tex_shape random_shape(uint64_t *seed, uint32_t fewest_channels) {
    tex_shape shape = {.width = 1 + random_below(seed, 300)};
    shape.height = 1 + random_below(seed, 12);
    shape.channels = fewest_channels + random_below(seed, 5 - fewest_channels);
    shape.sample = (tex_sample)random_below(seed, 3);
    return shape;
}

/* 8-bit pixels, listed. */
#define IMAGE8(width, height, channels, ...)                                                       \
    ((tex_image){{width, height, channels, TEX_SAMPLE_U8}, .pixels = (uint8_t[]){__VA_ARGS__}})

/* Checks every sample of an 8-bit image, and frees it. */
#define EXPECT8(image, ...)                                                                        \
    expect_bytes(image, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static inline void expect_bytes(tex_image *image, const uint8_t *bytes, size_t size) {
    ck_assert_uint_eq(tex_row_bytes(image->shape) * image->shape.height, size);
    ck_assert_mem_eq(image->pixels, bytes, size);
    tex_image_free(image);
}

/* R, G, B or A in 0..1. */
static inline real value_at(const tex_image *image, uint32_t x, uint32_t y, uint32_t rgba) {
    const tex_shape shape = image->shape;
    if (rgba == 3 && !tex_has_alpha(shape))
        return 1;
    const uint32_t color = shape.channels < 3 ? 0 : rgba;
    const uint32_t channel = rgba == 3 ? shape.channels - 1 : color;
    if (shape.sample == TEX_SAMPLE_F32)
        return ((const float *)tex_image_row(image, y))[x * shape.channels + channel];
    return sample_at(image, x, y, channel) / (real)tex_sample_max(shape.sample);
}

static inline real luma_at(const tex_image *image, uint32_t x, uint32_t y) {
    return 0.2126L * value_at(image, x, y, 0) + 0.7152L * value_at(image, x, y, 1) +
           0.0722L * value_at(image, x, y, 2);
}

/* The sample must be the nearest code, or within `slack` (in 0..1) of being so. */
static inline void expect_value(const tex_image *image, uint32_t x, uint32_t y, uint32_t channel,
                                real value, real slack) {
    const real max = tex_sample_max(image->shape.sample);
    const int code = sample_at(image, x, y, channel);
    const real exact = fminl(fmaxl(value, 0), 1) * max;
    ASSERT_QUIETLY(fabsl(code - exact) <= 0.5L + 1e-8L + slack * max,
                   "channel %u at %u,%u is %d, not %.6Lf", channel, x, y, code, exact);
}

static inline vector unit(vector v) {
    const real length = sqrtl(v.x * v.x + v.y * v.y + v.z * v.z);
    return length > 0 ? (vector){v.x / length, v.y / length, v.z / length} : (vector){0, 0, 1};
}

static inline vector folded(vector v) {
    return (vector){(1 - fabsl(v.y)) * (v.x < 0 ? -1 : 1), (1 - fabsl(v.x)) * (v.y < 0 ? -1 : 1),
                    v.z};
}

static inline real component_at(const tex_image *image, uint32_t x, uint32_t y, uint32_t rgba) {
    const real component = 2 * value_at(image, x, y, rgba) - 1;
    const bool middle = image->shape.sample != TEX_SAMPLE_F32 &&
                        fabsl(component) * tex_sample_max(image->shape.sample) < 2;
    return middle ? 0 : component;
}

/* With the two middle codes read as 0. */
static inline vector normal_at(const tex_image *image, uint32_t x, uint32_t y, tex_layout layout,
                               tex_green green) {
    vector v = {component_at(image, x, y, layout == TEX_LAYOUT_AG ? 3 : 0),
                component_at(image, x, y, 1) * (green == TEX_GREEN_DOWN ? -1 : 1), 0};
    if (layout < TEX_LAYOUT_OCT)
        return (vector){v.x, v.y, sqrtl(1 - fminl(1, v.x * v.x + v.y * v.y))};
    if (layout == TEX_LAYOUT_HEMI_OCT)
        v = (vector){(v.x + v.y) / 2, (v.x - v.y) / 2, 0};
    v.z = 1 - fabsl(v.x) - fabsl(v.y);
    return unit(v.z < 0 ? folded(v) : v);
}

static inline bool is_background(const tex_image *image, uint32_t x, uint32_t y,
                                 tex_layout layout) {
    const real lightest =
        fmaxl(fmaxl(value_at(image, x, y, 0), value_at(image, x, y, 1)), value_at(image, x, y, 2));
    return layout < TEX_LAYOUT_OCT && lightest < 6.5L / 255;
}

/* A normal map that an operation read, whose other channels it must carry along. */
typedef struct carried {
    const tex_image *image; /* NULL for none */
    tex_layout layout;
} carried;

static inline void expect_normal_with(carried input, const tex_image *image, uint32_t x, uint32_t y,
                                      vector v, tex_layout layout, tex_green green, real slack) {
    const real sum = fabsl(v.x) + fabsl(v.y) + fabsl(v.z);
    const vector p = {v.x / sum, v.y / sum, v.z};
    const vector oct = v.z < 0 ? folded(p) : p;
    const real stored[LAYOUTS][4] = {{v.x, v.y, v.z},
                                     {v.x, v.y, -1},
                                     {1, v.y, 1, v.x},
                                     {oct.x, oct.y, -1},
                                     {p.x + p.y, p.x - p.y, -1}};
    /* The channels that each layout leaves free, a bit each from red up. */
    static const unsigned spare[LAYOUTS] = {8, 12, 5, 12, 12};
    const bool both_ag = input.layout == TEX_LAYOUT_AG && layout == TEX_LAYOUT_AG;
    const bool one_ag = !both_ag && (input.layout == TEX_LAYOUT_AG || layout == TEX_LAYOUT_AG);
    const unsigned kept = input.image && !one_ag ? spare[input.layout - TEX_LAYOUT_RGB] &
                                                       spare[layout - TEX_LAYOUT_RGB]
                                                 : 0;
    const bool has_alpha =
        layout == TEX_LAYOUT_AG || (kept & 8 && input.image->shape.channels == 4);
    ASSERT_QUIETLY(image->shape.channels == (has_alpha ? 4U : 3U), "wrong channels");
    for (uint32_t c = 0; c < image->shape.channels; c++) {
        const real sign = c == 1 && green == TEX_GREEN_DOWN ? -1 : 1;
        if (c < 3 && input.image && is_background(input.image, x, y, input.layout))
            expect_value(image, x, y, c, 0, 0);
        else if (kept >> c & 1)
            expect_value(image, x, y, c, value_at(input.image, x, y, c), 1e-7L);
        else
            expect_value(image, x, y, c, (sign * stored[layout - TEX_LAYOUT_RGB][c] + 1) / 2,
                         slack);
    }
}

static inline void expect_normal(const tex_image *image, uint32_t x, uint32_t y, vector v,
                                 tex_layout layout, tex_green green, real slack) {
    expect_normal_with((carried){0}, image, x, y, v, layout, green, slack);
}

/* The image moved right and down, around its edges. */
static inline tex_image shifted(const tex_image *image, uint32_t right, uint32_t down) {
    const tex_shape shape = image->shape;
    const size_t row = tex_row_bytes(shape);
    const size_t cut = right * (row / shape.width);
    tex_image moved = image_of(shape, image->pixels);
    for (uint32_t y = 0; y < shape.height; y++) {
        const uint8_t *from = tex_image_row(image, y);
        uint8_t *to = tex_image_row(&moved, (y + down) % shape.height);
        memcpy(to + cut, from, row - cut);
        memcpy(to, from + row - cut, cut);
    }
    return moved;
}

static inline void expect_same_and_free(tex_image *actual, tex_image *expected) {
    assert_same_image(actual, expected);
    tex_image_free(actual);
    tex_image_free(expected);
}

/* Sets fields from "key=value key=value". */
static inline void set_all(const tex_param_table *table, void *values, const char *settings) {
    while (*settings) {
        const int key = (int)strcspn(settings, "=");
        const int end = (int)strcspn(settings, " ");
        ASSERT_OK(tex_params_set(table, values, text_of("%.*s", key, settings),
                                 text_of("%.*s", end - key - 1, settings + key + 1), &last_error));
        settings += end + (settings[end] == ' ');
    }
}

#endif
