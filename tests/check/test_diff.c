#include "check/relief.h"

#include <tex/check.h>

static tex_difference compare(const tex_image *a, const tex_image *b, tex_role role,
                              tex_image *heat) {
    tex_diff_params params = tex_diff_defaults();
    params.role = role;
    tex_stream *first, *second;
    tex_difference difference;
    ASSERT_OK(tex_stream_from_image(&first, a, NULL, &last_error));
    ASSERT_OK(tex_stream_from_image(&second, b, NULL, &last_error));
    ASSERT_OK(tex_stream_diff(first, second, &params, &difference, &last_error));
    if (heat)
        ASSERT_OK(tex_stream_collect(first, heat, &last_error));
    tex_stream_close(first);
    tex_stream_close(second);
    return difference;
}

#define BYTES(width, channels, ...)                                                                \
    (&(tex_image){{width, 1, channels, TEX_SAMPLE_U8}, .pixels = (uint8_t[]){__VA_ARGS__}})

START_TEST(equal_values_give_exactly_zero_at_either_depth_in_every_role) {
    const uint32_t channels = 1 + (uint32_t)_i % 4;
    tex_image narrow = random_image((tex_shape){300, 5, channels, TEX_SAMPLE_U8}, (uint64_t)_i);
    tex_image wide = random_image((tex_shape){300, 5, channels, TEX_SAMPLE_U16}, 0);
    for (size_t i = 0; i < 1500 * channels; i++)
        ((uint16_t *)wide.pixels)[i] = (uint16_t)(((uint8_t *)narrow.pixels)[i] * 257);
    const tex_difference difference = compare(&narrow, &wide, (tex_role)(1 + _i / 4), NULL);
    ck_assert(difference.largest == 0 && difference.rms == 0 && !difference.exceeds);
    ck_assert_uint_eq(difference.differing, 0);
    tex_image_free(&narrow);
    tex_image_free(&wide);
}
END_TEST

START_TEST(figures_and_heat_map_match_hand_arithmetic) {
    tex_image heat;
    const tex_difference difference =
        compare(BYTES(4, 1, 10, 10, 10, 10), BYTES(4, 1, 10, 13, 6, 10), TEX_ROLE_DATA, &heat);
    ck_assert(difference.largest == 4 && difference.rms == 2.5 && difference.exceeds);
    ck_assert(difference.x == 2 && difference.y == 0 && difference.differing == 2);
    for (uint32_t c = 0; c < 3; c++) {
        ck_assert_int_eq(sample_at(&heat, 0, 0, c), 0);
        ck_assert_int_gt(sample_at(&heat, 1, 0, c), 0);
        ck_assert_int_eq(sample_at(&heat, 2, 0, c), 255);
    }
    tex_image_free(&heat);
}
END_TEST

START_TEST(one_step_of_16_bits_counts) {
    const tex_image wide = {{1, 1, 1, TEX_SAMPLE_U16}, .pixels = (uint16_t[]){100 * 257 + 1}};
    const tex_difference difference = compare(BYTES(1, 1, 100), &wide, TEX_ROLE_DATA, NULL);
    ck_assert_double_eq_tol(difference.largest, 1.0 / 257, 1e-12);
    ck_assert(difference.exceeds);
}
END_TEST

START_TEST(grey_stands_for_colour_and_missing_alpha_is_opaque) {
    ck_assert(compare(BYTES(1, 1, 7), BYTES(1, 4, 7, 7, 7, 255), TEX_ROLE_DATA, NULL).largest == 0);
    ck_assert(compare(BYTES(1, 1, 7), BYTES(1, 3, 7, 7, 9), TEX_ROLE_DATA, NULL).largest == 2);
    const tex_difference alpha =
        compare(BYTES(1, 2, 7, 245), BYTES(1, 3, 7, 7, 7), TEX_ROLE_DATA, NULL);
    ck_assert(alpha.largest == 10 && alpha.rms == 5);
}
END_TEST

START_TEST(normals_differ_by_their_angle) {
    /* (1, 1, 1) and (1, -1, 1) have a cosine of 1/3. */
    const tex_difference difference =
        compare(BYTES(1, 3, 201, 201, 201), BYTES(1, 3, 201, 54, 201), TEX_ROLE_NORMAL, NULL);
    ck_assert_double_eq_tol(difference.largest, acos(1.0 / 3) * 180 / TEX_PI, 1e-9);
    ck_assert(compare(BYTES(1, 3, 128, 128, 255), BYTES(1, 3, 127, 128, 255), TEX_ROLE_NORMAL, NULL)
                  .exceeds);
}
END_TEST

START_TEST(each_normal_map_is_read_in_its_own_layout) {
    tex_image truth = wavy_normals(96, 0.5, 4);
    tex_image packed =
        packed_as(&truth, TEX_LAYOUT_RGB + (tex_layout)_i, TEX_GREEN_UP, TEX_BITS_16);
    ck_assert_double_lt(compare(&truth, &packed, TEX_ROLE_NORMAL, NULL).largest, 0.02);
    tex_image_free(&truth);
    tex_image_free(&packed);
}
END_TEST

TEST_MAIN(TIMES(equal_values_give_exactly_zero_at_either_depth_in_every_role, 20),
          ONCE(figures_and_heat_map_match_hand_arithmetic), ONCE(one_step_of_16_bits_counts),
          ONCE(grey_stands_for_colour_and_missing_alpha_is_opaque),
          ONCE(normals_differ_by_their_angle), TIMES(each_normal_map_is_read_in_its_own_layout, 5))
