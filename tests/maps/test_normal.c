#include "maps/reference.h"

#include <tex/normal.h>

static tex_image derive(const tex_image *height, const char *settings) {
    tex_normal_params params = tex_normal_defaults();
    set_all(tex_normal_table(), &params, text_of("kernel=central depth=1px %s", settings));
    tex_image normal;
    ASSERT_OK(tex_normal_from_height(&normal, height, &params, &last_error));
    return normal;
}

static const char *const variants[] = {"", "kernel=sobel", "kernel=scharr edge=clamp depth=1000",
                                       "blur=1.5", "blur=20 invert=true"};

START_TEST(a_constant_height_is_exactly_flat) {
    static const uint32_t sizes[][2] = {{1, 1}, {8, 2}, {2, 8}};
    uint8_t heights[16];
    memset(heights, 50 * _i + 7, sizeof heights);
    for (size_t n = 0; n < TEX_COUNT_OF(sizes); n++) {
        tex_image normal =
            derive(&(tex_image){{sizes[n][0], sizes[n][1], 1, TEX_SAMPLE_U8}, .pixels = heights},
                   variants[_i]);
        for (size_t i = 0; i < tex_pixel_count(normal.shape); i++)
            ck_assert_mem_eq((uint8_t *)normal.pixels + 3 * i, "\x80\x80\xff", 3);
        tex_image_free(&normal);
    }
}
END_TEST

START_TEST(a_ridge_leans_both_ways_across_the_seam) {
    tex_image normal = derive(&IMAGE8(4, 1, 1, 255, 0, 0, 0), "");
    EXPECT8(&normal, 128, 128, 255, 185, 128, 242, 128, 128, 255, 70, 128, 242);
    normal = derive(&IMAGE8(4, 1, 1, 255, 0, 0, 0), "invert=true layout=rg");
    EXPECT8(&normal, 128, 128, 0, 70, 128, 0, 128, 128, 0, 185, 128, 0);
}
END_TEST

START_TEST(ground_that_rises_downward_faces_up) {
    tex_image normal = derive(&IMAGE8(1, 3, 1, 0, 0, 255), "edge=clamp");
    EXPECT8(&normal, 128, 128, 255, 128, 185, 242, 128, 185, 242);
    normal = derive(&IMAGE8(1, 3, 1, 0, 0, 255), "edge=clamp green=down");
    EXPECT8(&normal, 128, 127, 255, 128, 70, 242, 128, 70, 242);
}
END_TEST

START_TEST(a_16_bit_slope_is_not_lost) {
    const tex_image height = {{4, 1, 1, TEX_SAMPLE_U16},
                              .pixels = (uint16_t[]){32768, 32832, 32896, 32960}};
    tex_image normal = derive(&height, "depth=1024px");
    ck_assert_mem_eq((uint8_t *)normal.pixels + 3, ((uint8_t[]){37, 128, 218, 37, 128, 218}), 6);
    tex_image_free(&normal);
}
END_TEST

/* Pixel 0 is at the same place of the relief at any size. */
static tex_image relief(uint32_t side) {
    tex_image height = random_image((tex_shape){side, side, 1, TEX_SAMPLE_U16}, 0);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++)
            ((uint16_t *)tex_image_row(&height, y))[x] = (uint16_t)lround(
                32768 + 30000 * sin(8 * TEX_PI * x / side) * cos(6 * TEX_PI * y / side));
    }
    tex_image normal = derive(&height, "depth=2%");
    tex_image_free(&height);
    return normal;
}

START_TEST(a_depth_in_percent_gives_the_same_normals_at_any_size) {
    tex_image small = relief(256);
    tex_image large = relief(512);
    ck_assert_int_eq(sample_at(&small, 0, 0, 0), 99); /* a slope of 0.23 */
    for (uint32_t i = 0; i < 256 * 256 * 3; i++) {
        const uint32_t x = i / 3 % 256;
        const uint32_t y = i / 3 / 256;
        ASSERT_QUIETLY(
            abs(sample_at(&small, x, y, i % 3) - sample_at(&large, 2 * x, 2 * y, i % 3)) <= 1,
            "differs at %u,%u", x, y);
    }
    tex_image_free(&small);
    tex_image_free(&large);
}
END_TEST

START_TEST(a_shifted_height_map_gives_exactly_the_shifted_normals) {
    tex_image height = random_image((tex_shape){613, 250, 1 + _i % 4, _i % 3}, 1);
    tex_image moved = shifted(&height, 301, 77);
    const char *settings =
        text_of("%s%sedge=wrap depth=30 bits=%d", variants[_i], _i ? " " : "", _i % 2 ? 8 : 16);
    tex_image normal = derive(&height, settings);
    tex_image actual = derive(&moved, settings);
    tex_image expected = shifted(&normal, 301, 77);
    expect_same_and_free(&actual, &expected);
    tex_image_free(&normal);
    tex_image_free(&moved);
    tex_image_free(&height);
}
END_TEST

static vector expected_normal(const tex_image *height, uint32_t x, uint32_t y,
                              const tex_normal_params *params) {
    static const real weights[][3] = {{0.25L, 0.5L, 0.25L}, {0, 1, 0}, {0.1875L, 0.625L, 0.1875L}};
    const real depth = params->invert ? -params->depth.value : params->depth.value;
    vector normal = {0, 0, 1};
    for (int64_t dy = -1; dy <= 1; dy++) {
        for (int64_t dx = -1; dx <= 1; dx++) {
            const real rise =
                depth / 2 *
                luma_at(height, tex_edge_index(x + dx, height->shape.width, params->edge),
                        tex_edge_index(y + dy, height->shape.height, params->edge));
            normal.x -= dx * weights[params->kernel][dy + 1] * rise;
            normal.y += dy * weights[params->kernel][dx + 1] * rise;
        }
    }
    return unit(normal);
}

START_TEST(any_input_gives_the_correctly_rounded_normal) {
    uint64_t seed = (uint64_t)_i;
    tex_image height = random_image(random_shape(&seed, 1), seed);
    tex_normal_params params = tex_normal_defaults();
    params.depth = tex_pixels((float)(8 * random_unit(&seed)));
    params.kernel = random_below(&seed, 3);
    params.edge = random_below(&seed, 2);
    params.invert = random_below(&seed, 2);
    params.layout = TEX_LAYOUT_RGB + random_below(&seed, LAYOUTS);
    params.green = TEX_GREEN_UP + random_below(&seed, 2);
    params.bits = random_below(&seed, 3);
    tex_image normal;
    ASSERT_OK(tex_normal_from_height(&normal, &height, &params, &last_error));
    /* Luma is held in 16 bits, and float heights are subtracted as floats. */
    const real grey_slack = height.shape.sample == TEX_SAMPLE_F32 ? 1e-7L : 0;
    const real slack =
        params.depth.value * (height.shape.channels >= 3 ? 1 / 65535.0L : grey_slack);
    for (uint32_t y = 0; y < height.shape.height; y++) {
        for (uint32_t x = 0; x < height.shape.width; x++)
            expect_normal(&normal, x, y, expected_normal(&height, x, y, &params), params.layout,
                          params.green, slack);
    }
    tex_image_free(&normal);
    tex_image_free(&height);
}
END_TEST

START_TEST(bad_settings_are_refused_and_leave_no_image) {
    tex_normal_params params = tex_normal_defaults();
    params.depth = tex_pixels(NAN);
    tex_image normal;
    ASSERT_FAILS(tex_normal_from_height(&normal, &IMAGE8(1, 1, 1, 0), &params, &last_error),
                 "depth");
    ck_assert_ptr_null(normal.pixels);
}
END_TEST

TEST_MAIN(EACH(a_constant_height_is_exactly_flat, variants),
          ONCE(a_ridge_leans_both_ways_across_the_seam), ONCE(ground_that_rises_downward_faces_up),
          ONCE(a_16_bit_slope_is_not_lost),
          ONCE(a_depth_in_percent_gives_the_same_normals_at_any_size),
          EACH(a_shifted_height_map_gives_exactly_the_shifted_normals, variants),
          TIMES(any_input_gives_the_correctly_rounded_normal, 120),
          ONCE(bad_settings_are_refused_and_leave_no_image))
