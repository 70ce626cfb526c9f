#include "check/relief.h"
#include "pixel/green.h"

static tex_green green_of(tex_image *image, tex_layout layout) {
    tex_green green;
    ASSERT_OK(tex_find_green(&green, image, layout, NULL, &last_error));
    tex_image_free(image);
    return green;
}

START_TEST(both_directions_are_found_in_every_layout) {
    const tex_layout layout = TEX_LAYOUT_RGB + (tex_layout)(_i / 2);
    const tex_green green = TEX_GREEN_UP + (tex_green)(_i % 2);
    for (uint32_t side = 24; side < 200; side *= 2) {
        tex_image truth = wavy_normals(side, side < 50 ? 1.5 : 0.2, side);
        tex_image packed = packed_as(&truth, layout, green, TEX_BITS_8);
        ck_assert_int_eq(green_of(&packed, layout), green);
        tex_image_free(&truth);
    }
}
END_TEST

START_TEST(blurring_uncovers_a_direction_that_noise_hides) {
    uint64_t seed = 3;
    tex_image truth = wavy_normals(256, 0.15, 1);
    tex_image noisy = packed_as(&truth, TEX_LAYOUT_RG, TEX_GREEN_UP + (tex_green)_i, TEX_BITS_8);
    uint8_t *values = noisy.pixels;
    for (size_t i = 0; i < 256 * 256 * 3; i++)
        values[i] = (uint8_t)(i % 3 == 2 ? 0 : values[i] + random_below(&seed, 61) - 30);
    ck_assert_int_eq(green_of(&noisy, TEX_LAYOUT_RG), TEX_GREEN_UP + _i);
    tex_image_free(&truth);
}
END_TEST

START_TEST(noise_is_no_evidence) {
    const uint32_t side = 1 + (uint32_t)_i * 7;
    tex_image noise = random_image((tex_shape){side + 2, side, 4, TEX_SAMPLE_U8}, (uint64_t)_i);
    ck_assert_int_eq(green_of(&noise, TEX_LAYOUT_RGB + (tex_layout)(_i % 5)), TEX_GREEN_AUTO);
}
END_TEST

START_TEST(flat_maps_and_ridges_along_an_axis_are_no_evidence) {
    uint8_t pixels[64][64][3];
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            pixels[y][x][0] = (uint8_t)(128 + (_i & 1 ? 60 * sin(x * 0.4) : 0));
            pixels[y][x][1] = (uint8_t)(128 + (_i & 2 ? 60 * sin(y * 0.3) : 0));
            pixels[y][x][2] = 255;
        }
    }
    tex_image image = image_of((tex_shape){64, 64, 3, TEX_SAMPLE_U8}, pixels);
    ck_assert_int_eq(green_of(&image, TEX_LAYOUT_RGB), TEX_GREEN_AUTO);
}
END_TEST

START_TEST(only_the_true_layout_is_free_of_curl) {
    tex_image truth = wavy_normals(128, 0.6, 5);
    tex_image packed = packed_as(&truth, TEX_LAYOUT_HEMI_OCT, TEX_GREEN_DOWN, TEX_BITS_16);
    double right, wrong;
    ASSERT_OK(tex_measure_curl(&right, &packed, TEX_LAYOUT_HEMI_OCT, NULL, &last_error));
    ASSERT_OK(tex_measure_curl(&wrong, &packed, TEX_LAYOUT_RG, NULL, &last_error));
    ck_assert_double_lt(right, 0.01);
    ck_assert_double_gt(wrong, 0.2);
    tex_image_free(&truth);
    tex_image_free(&packed);
}
END_TEST

TEST_MAIN(TIMES(both_directions_are_found_in_every_layout, 10),
          TIMES(blurring_uncovers_a_direction_that_noise_hides, 2), TIMES(noise_is_no_evidence, 20),
          TIMES(flat_maps_and_ridges_along_an_axis_are_no_evidence, 4),
          ONCE(only_the_true_layout_is_free_of_curl))
