#include "support/support.h"

#include <tex/height.h>
#include <tex/normal.h>

#include <math.h>

/* Hills, a plateau with sheer sides, and a groove one texel wide, spanning 0..1. */
static tex_image terrain(uint32_t width, uint32_t height) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){width, height, 1, TEX_SAMPLE_F32}, &last_error));
    float *values = image.pixels;
    float low = INFINITY, high = -INFINITY;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const double u = 2 * TEX_PI * x / width, v = 2 * TEX_PI * y / height;
            const double value = sin(u + 1) * cos(2 * v) + 0.5 * sin(3 * u + v) +
                                 (hypot(u - 3, v - 2) < 1) - 0.5 * (x == y);
            low = fminf(low, values[y * width + x] = (float)value);
            high = fmaxf(high, (float)value);
        }
    }
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        values[i] = (values[i] - low) / (high - low);
    return image;
}

static double value_at(const tex_image *image, uint32_t x, uint32_t y) {
    float rgba[4];
    tex_image_pixel(image, x, y, rgba);
    return (double)rgba[0];
}

/* Sides that take each path of the FFT: powers of two, small primes and large ones. */
static const struct {
    uint32_t width, height;
    tex_edge edge;
    tex_layout layout;
    tex_green green;
    float depth;
} trips[] = {
    {128, 128, TEX_EDGE_WRAP, TEX_LAYOUT_RGB, TEX_GREEN_UP, 1},
    {256, 64, TEX_EDGE_WRAP, TEX_LAYOUT_RGB, TEX_GREEN_DOWN, 10},
    {210, 143, TEX_EDGE_WRAP, TEX_LAYOUT_RG, TEX_GREEN_UP, 3},
    {127, 202, TEX_EDGE_WRAP, TEX_LAYOUT_AG, TEX_GREEN_DOWN, 3},
    {128, 96, TEX_EDGE_CLAMP, TEX_LAYOUT_OCT, TEX_GREEN_UP, 5},
    {101, 75, TEX_EDGE_CLAMP, TEX_LAYOUT_RGB, TEX_GREEN_DOWN, 5},
};

START_TEST(heights_come_back_from_their_normals) {
    tex_image heights = terrain(trips[_i].width, trips[_i].height), normals, back;
    tex_normal_params there = tex_normal_defaults();
    there.depth = tex_percent(trips[_i].depth);
    there.edge = trips[_i].edge;
    there.layout = trips[_i].layout;
    there.green = trips[_i].green;
    there.bits = TEX_BITS_16;
    ASSERT_OK(tex_normal_from_height(&normals, &heights, &there, &last_error));
    tex_height_findings findings;
    tex_height_params params = tex_height_defaults();
    params.edge = there.edge;
    params.layout = there.layout;
    params.findings = &findings;
    ASSERT_OK(tex_height_from_image(&back, &normals, &params, &last_error));
    ck_assert(findings.source == TEX_HEIGHT_NORMAL && back.shape.sample == TEX_SAMPLE_U16);
    ck_assert_float_eq_tol(findings.depth, trips[_i].depth, trips[_i].depth * 0.02F);
    for (uint32_t y = 0; y < back.shape.height; y++) {
        for (uint32_t x = 0; x < back.shape.width; x++) {
            const double miss = value_at(&back, x, y) - value_at(&heights, x, y);
            ASSERT_QUIETLY(fabs(miss) < 0.02, "%g at %u,%u", miss, x, y);
        }
    }
    tex_image_free(&heights);
    tex_image_free(&normals);
    tex_image_free(&back);
}
END_TEST

static tex_image filled(uint32_t width, uint32_t height, const uint8_t rgb[3]) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){width, height, 3, TEX_SAMPLE_U8}, &last_error));
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        memcpy((uint8_t *)image.pixels + 3 * i, rgb, 3);
    return image;
}

/* (-0.6, 0, 0.8) rises by 0.75 a texel to the right, so by 75% of the width in all. */
START_TEST(a_tilted_plane_is_a_slope_when_clamped_and_level_when_it_wraps) {
    tex_image normals = filled(200, 20, (uint8_t[]){51, 128, 230}), heights;
    tex_height_findings findings;
    tex_height_params params = tex_height_defaults();
    params.source = TEX_HEIGHT_NORMAL;
    params.edge = _i ? TEX_EDGE_CLAMP : TEX_EDGE_WRAP;
    params.findings = &findings;
    ASSERT_OK(tex_height_from_image(&heights, &normals, &params, &last_error));
    ck_assert_float_eq_tol(findings.depth, _i ? 75 : 0, 1);
    ck_assert_double_eq_tol(value_at(&heights, 50, 7), _i ? 0.25 : 0.5, 0.01);
    tex_image_free(&normals);
    tex_image_free(&heights);
}
END_TEST

static const uint32_t odd_sides[][2] = {{1, 1}, {2, 1}, {1, 37}, {300, 2}, {40, 40}};

START_TEST(even_colour_and_flat_normals_are_level_at_any_size) {
    static const uint8_t colors[][3] = {{150, 70, 50}, {128, 128, 255}};
    for (size_t c = 0; c < TEX_COUNT_OF(colors); c++) {
        tex_image image = filled(odd_sides[_i][0], odd_sides[_i][1], colors[c]), heights;
        ASSERT_OK(tex_height_from_image(&heights, &image, NULL, &last_error));
        for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
            ASSERT_QUIETLY(((uint16_t *)heights.pixels)[i] == 32768, "texel %zu", i);
        tex_image_free(&image);
        tex_image_free(&heights);
    }
}
END_TEST

START_TEST(level_grooves_stay_grooves_whichever_way_green_points) {
    enum { SIDE = 256 };
    static uint8_t planks[SIDE * SIDE];
    for (size_t i = 0; i < sizeof planks; i++)
        planks[i] = i / SIDE % 32 < 4 ? 0 : 255;
    tex_normal_params there = tex_normal_defaults();
    there.green = TEX_GREEN_UP + (tex_green)_i;
    tex_image normals, back;
    ASSERT_OK(tex_normal_from_height(&normals,
                                     &(tex_image){{SIDE, SIDE, 1, TEX_SAMPLE_U8}, .pixels = planks},
                                     &there, &last_error));
    ASSERT_OK(tex_height_from_image(&back, &normals, NULL, &last_error));
    ck_assert_double_lt(value_at(&back, 9, 65), 0.1);
    ck_assert_double_gt(value_at(&back, 9, 50), 0.9);
    tex_image_free(&normals);
    tex_image_free(&back);
}
END_TEST

static bool is_mortar(uint32_t x, uint32_t y) {
    return y % 32 < 4 || (x + y / 32 % 2 * 32) % 64 < 4;
}

START_TEST(mortar_is_sunk_whether_light_or_dark) {
    enum { SIDE = 192 };
    tex_image wall = filled(SIDE, SIDE, (uint8_t[]){150, 70, 50}), heights;
    uint64_t grain = 1;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint8_t *pixel = (uint8_t *)wall.pixels + 3 * i;
        const uint32_t shade = random_below(&grain, 20);
        for (size_t c = 0; c < 3; c++)
            pixel[c] =
                (uint8_t)((is_mortar(i % SIDE, i / SIDE) ? _i ? 200U : 30 : pixel[c]) + shade);
    }
    tex_height_findings findings;
    tex_height_params params = tex_height_defaults();
    params.findings = &findings;
    ASSERT_OK(tex_height_from_image(&heights, &wall, &params, &last_error));
    ck_assert(findings.source == TEX_HEIGHT_ALBEDO && findings.confidence > 0.5F);
    double sums[2] = {0}, counts[2] = {0}, low = 1, high = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const double value = value_at(&heights, i % SIDE, i / SIDE);
        sums[is_mortar(i % SIDE, i / SIDE)] += value;
        counts[is_mortar(i % SIDE, i / SIDE)]++;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    ck_assert(low == 0 && high == 1);
    ck_assert_double_gt(sums[0] / counts[0] - sums[1] / counts[1], 0.45);
    tex_image_free(&wall);
    tex_image_free(&heights);
}
END_TEST

/* One bright texel on even grey. */
START_TEST(full_detail_is_the_grain_of_brightness_alone) {
    tex_image image = filled(256, 256, (uint8_t[]){120, 110, 100}), heights;
    memset((uint8_t *)tex_image_row(&image, 40) + 3 * 90, 200, 3);
    tex_height_params params = tex_height_defaults();
    params.detail = 1;
    ASSERT_OK(tex_height_from_image(&heights, &image, &params, &last_error));
    ck_assert_int_eq(sample_at(&heights, 90, 40, 0), 65535);
    ck_assert_int_eq(sample_at(&heights, 110, 40, 0), sample_at(&heights, 200, 200, 0));
    params.detail = 2;
    tex_image_free(&heights);
    ASSERT_FAILS(tex_height_from_image(&heights, &image, &params, &last_error), "detail");
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(EACH(heights_come_back_from_their_normals, trips),
          TIMES(a_tilted_plane_is_a_slope_when_clamped_and_level_when_it_wraps, 2),
          EACH(even_colour_and_flat_normals_are_level_at_any_size, odd_sides),
          TIMES(level_grooves_stay_grooves_whichever_way_green_points, 2),
          TIMES(mortar_is_sunk_whether_light_or_dark, 2),
          ONCE(full_detail_is_the_grain_of_brightness_alone))
