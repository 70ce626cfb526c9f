/* Occlusion and curvature. */
#include "support/support.h"

#include <tex/height.h>
#include <tex/normal.h>

#include <math.h>

static const tex_shape shapes[] = {{1, 1, 1, TEX_SAMPLE_U8},
                                   {300, 3, 3, TEX_SAMPLE_U8},
                                   {2, 70, 1, TEX_SAMPLE_U16},
                                   {67, 45, 4, TEX_SAMPLE_U16}};

static void assert_all(tex_image *image, int value) {
    for (size_t i = 0; i < tex_pixel_count(image->shape); i++)
        ASSERT_QUIETLY(((uint8_t *)image->pixels)[i] == value, "texel %zu", i);
    tex_image_free(image);
}

START_TEST(a_level_surface_is_open_and_flat) {
    tex_image heights = random_image(shapes[_i], 1), normals, result;
    memset(heights.pixels, 60 * _i, tex_row_bytes(heights.shape) * heights.shape.height);
    ASSERT_OK(tex_occlusion_from_height(&result, &heights, NULL, &last_error));
    assert_all(&result, 255);
    const tex_normal_params params = tex_normal_defaults();
    ASSERT_OK(tex_normal_from_height(&normals, &heights, &params, &last_error));
    ASSERT_OK(tex_curvature_from_normal(&result, &normals, NULL, &last_error));
    assert_all(&result, 128);
    tex_image_free(&heights);
    tex_image_free(&normals);
}
END_TEST

static const struct {
    uint32_t depth;
    bool upright, invert;
} trenches[] = {{12, true, false}, {16, false, false}, {25, true, true}, {60, false, true}};

/* The horizon's tangent is cos(a), and the mean of 1 / (1 + cos(a)^2) is 1 / sqrt(2). */
START_TEST(a_trench_twice_as_wide_as_deep_gets_the_root_of_half_the_light) {
    enum { LONG = 400, SHORT = 4 };
    const uint32_t depth = trenches[_i].depth;
    const bool upright = trenches[_i].upright;
    uint8_t values[LONG * SHORT];
    for (uint32_t i = 0; i < LONG * SHORT; i++)
        values[i] = ((upright ? i % LONG : i / SHORT) < 2 * depth) == trenches[_i].invert ? 255 : 0;
    const tex_image heights = {{upright ? LONG : SHORT, upright ? SHORT : LONG, 1, TEX_SAMPLE_U8},
                               .pixels = values};
    tex_occlusion_params params = tex_occlusion_defaults();
    params.depth = tex_pixels((float)depth);
    params.radius = tex_pixels(400);
    params.invert = trenches[_i].invert;
    tex_image light;
    ASSERT_OK(tex_occlusion_from_height(&light, &heights, &params, &last_error));
    const int middle = sample_at(&light, upright ? depth : 0, upright ? 0 : depth, 0);
    ck_assert_msg(abs(middle - 180) <= 6, "%d", middle);
    ck_assert_int_eq(sample_at(&light, upright ? 200 : 0, upright ? 0 : 200, 0), 255);
    tex_image_free(&light);

    params.radius = tex_pixels((float)depth - 1);
    ASSERT_OK(tex_occlusion_from_height(&light, &heights, &params, &last_error));
    ck_assert_int_eq(sample_at(&light, upright ? depth : 0, upright ? 0 : depth, 0), 255);
    tex_image_free(&light);
}
END_TEST

/* Half the directions are open, and the others see a tangent of cos(a): (1 + 1 / sqrt(2)) / 2. */
START_TEST(a_slope_of_45_degrees_is_shaded_from_above_only) {
    uint8_t values[256];
    for (size_t i = 0; i < sizeof values; i++)
        values[i] = (uint8_t)i;
    const tex_occlusion_params params = {tex_pixels(255), tex_pixels(30), .edge = TEX_EDGE_CLAMP};
    tex_image light;
    ASSERT_OK(tex_occlusion_from_height(
        &light, &(tex_image){{256, 1, 1, TEX_SAMPLE_U8}, .pixels = values}, &params, &last_error));
    ck_assert_int_le(abs(sample_at(&light, 100, 0, 0) - 218), 2);
    ck_assert_int_eq(sample_at(&light, 255, 0, 0), 255);
    tex_image_free(&light);
}
END_TEST

static tex_image shifted(const tex_image *image, uint32_t right, uint32_t down) {
    const tex_shape shape = image->shape;
    const size_t bytes = tex_pixel_bytes(shape);
    tex_image moved = image_of(shape, image->pixels);
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++)
            memcpy((uint8_t *)tex_image_row(&moved, (y + down) % shape.height) +
                       (x + right) % shape.width * bytes,
                   (const uint8_t *)tex_image_row(image, y) + x * bytes, bytes);
    }
    return moved;
}

START_TEST(a_shifted_input_gives_exactly_the_shifted_result) {
    uint64_t seed = (uint64_t)_i;
    const tex_shape shape = {1 + random_below(&seed, 600), 1 + random_below(&seed, 24), 3,
                             TEX_SAMPLE_U8};
    const uint32_t right = random_below(&seed, 600), down = random_below(&seed, 24);
    const tex_length radius = tex_pixels((float)(_i * _i * _i + 1));
    const tex_occlusion_params occlusion = {tex_pixels(9), radius, .bits = TEX_BITS_16};
    const tex_curvature_params curvature = {radius, 0.3F, .layout = TEX_LAYOUT_RGB,
                                            .bits = TEX_BITS_16};
    tex_image inputs[2] = {random_image(shape, seed)};
    inputs[1] = shifted(&inputs[0], right, down);
    for (int operation = 0; operation < 2; operation++) {
        tex_image results[2];
        for (size_t i = 0; i < 2; i++)
            ASSERT_OK(
                operation
                    ? tex_occlusion_from_height(&results[i], &inputs[i], &occlusion, &last_error)
                    : tex_curvature_from_normal(&results[i], &inputs[i], &curvature, &last_error));
        tex_image expected = shifted(&results[0], right, down);
        assert_same_image(&results[1], &expected);
        tex_image_free(&expected);
        tex_image_free(&results[0]);
        tex_image_free(&results[1]);
    }
    tex_image_free(&inputs[0]);
    tex_image_free(&inputs[1]);
}
END_TEST

/* A ball of radius R has a divergence of 2 / R, so 0.5 + 5 * 2 / 50 at a radius of 5. Odd cases are
 * bowls, and later ones have green down. */
START_TEST(a_ball_is_light_and_a_bowl_dark_by_their_curvature) {
    enum { SIDE = 64 };
    uint16_t normals[SIDE][SIDE][3];
    const double sign = _i % 2 ? -1 : 1;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const double right = sign * (x - 32) / 50, up = sign * (32 - y) / 50;
            const double vector[] = {right, _i < 2 ? up : -up, sqrt(1 - right * right - up * up)};
            for (size_t c = 0; c < 3; c++)
                normals[y][x][c] = (uint16_t)lround((vector[c] + 1) / 2 * 65535);
        }
    }
    tex_curvature_params params = tex_curvature_defaults();
    params.radius = tex_pixels(5);
    params.green = _i < 2 ? TEX_GREEN_UP : TEX_GREEN_DOWN;
    params.edge = TEX_EDGE_CLAMP;
    tex_image grey;
    ASSERT_OK(tex_curvature_from_normal(
        &grey, &(tex_image){{SIDE, SIDE, 3, TEX_SAMPLE_U16}, .pixels = normals}, &params,
        &last_error));
    ck_assert_double_eq_tol(sample_at(&grey, 25, 40, 0), 255 * (0.5 + sign * 0.2), 1);
    tex_image_free(&grey);
}
END_TEST

TEST_MAIN(EACH(a_level_surface_is_open_and_flat, shapes),
          EACH(a_trench_twice_as_wide_as_deep_gets_the_root_of_half_the_light, trenches),
          ONCE(a_slope_of_45_degrees_is_shaded_from_above_only),
          TIMES(a_shifted_input_gives_exactly_the_shifted_result, 8),
          TIMES(a_ball_is_light_and_a_bowl_dark_by_their_curvature, 4))
