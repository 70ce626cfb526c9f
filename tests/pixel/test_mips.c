#include "support/support.h"

#include "pixel/mips.h"

#include <math.h>

START_TEST(sides_halve_down_to_one) {
    static const uint32_t sizes[][2] = {{20, 12}, {10, 6}, {5, 3}, {2, 1}, {1, 1}};
    tex_image image = random_image((tex_shape){20, 12, 2, TEX_SAMPLE_U16}, 1);
    tex_mips mips;
    ASSERT_OK(tex_mips_build(&mips, &image, (tex_meaning){0}, NULL, &last_error));
    ck_assert_uint_eq(mips.count, TEX_COUNT_OF(sizes));
    for (size_t level = 0; level < TEX_COUNT_OF(sizes); level++) {
        const tex_shape shape = mips.levels[level].shape;
        ck_assert(shape.width == sizes[level][0] && shape.height == sizes[level][1]);
        ck_assert(shape.channels == 2 && shape.sample == TEX_SAMPLE_U16);
    }
    ck_assert_uint_eq(tex_mip_count((tex_shape){.width = 1, .height = 1}), 1);
    ck_assert_uint_eq(tex_mip_count((tex_shape){.width = 1, .height = TEX_MAX_SIDE}),
                      TEX_MOST_LEVELS);
    tex_mips_free(&mips);
    tex_image_free(&image);
}
END_TEST

START_TEST(normals_are_averaged_as_vectors) {
    tex_image image =
        image_of((tex_shape){2, 1, 3, TEX_SAMPLE_U8}, (uint8_t[]){218, 128, 218, 128, 128, 255});
    tex_mips mips;
    ASSERT_OK(
        tex_mips_build(&mips, &image, (tex_meaning){.role = TEX_ROLE_NORMAL}, NULL, &last_error));
    ck_assert_mem_eq(mips.levels[1].pixels, ((uint8_t[]){177, 128, 245}), 3);
    tex_mips_free(&mips);
    tex_image_free(&image);
}
END_TEST

static const struct {
    tex_layout layout;
    tex_green green;
    uint32_t channels;
    uint8_t pixel[4];
} flats[] = {
    {TEX_LAYOUT_RGB, TEX_GREEN_UP, 3, {128, 128, 255}},
    {TEX_LAYOUT_RGB, TEX_GREEN_DOWN, 3, {128, 127, 255}},
    {TEX_LAYOUT_RG, TEX_GREEN_UP, 3, {128, 128, 0}},
    {TEX_LAYOUT_AG, TEX_GREEN_UP, 4, {255, 128, 255, 128}},
    {TEX_LAYOUT_OCT, TEX_GREEN_UP, 3, {128, 128, 0}},
    {TEX_LAYOUT_HEMI_OCT, TEX_GREEN_UP, 3, {128, 128, 0}},
};

START_TEST(flat_stays_flat_at_every_level) {
    const size_t channels = flats[_i].channels;
    tex_image image = random_image((tex_shape){37, 22, flats[_i].channels, TEX_SAMPLE_U8}, 1);
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        memcpy((uint8_t *)image.pixels + i * channels, flats[_i].pixel, channels);
    const tex_meaning meaning = {TEX_ROLE_NORMAL, .layout = flats[_i].layout, flats[_i].green};
    tex_mips mips;
    ASSERT_OK(tex_mips_build(&mips, &image, meaning, NULL, &last_error));
    for (uint32_t level = 1; level < mips.count; level++) {
        const tex_image *made = &mips.levels[level];
        ck_assert_mem_eq(made->pixels, image.pixels, tex_pixel_count(made->shape) * channels);
    }
    tex_mips_free(&mips);
    tex_image_free(&image);
}
END_TEST

static const uint32_t sizes[][2] = {{256, 256}, {255, 129}, {1, 777}, {2052, 2050}};

/* Neither rounding nor an odd side may shift it. The last size has a level that is rounded. */
START_TEST(the_last_level_is_the_mean_of_the_first) {
    tex_image image = random_image((tex_shape){sizes[_i][0], sizes[_i][1], 1, TEX_SAMPLE_U8}, 7);
    double sum = 0;
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        sum += ((uint8_t *)image.pixels)[i] /= 3;
    tex_mips mips;
    ASSERT_OK(
        tex_mips_build(&mips, &image, (tex_meaning){.role = TEX_ROLE_MASK}, NULL, &last_error));
    ck_assert_int_eq(sample_at(&mips.levels[mips.count - 1], 0, 0, 0),
                     lround(sum / (double)tex_pixel_count(image.shape)));
    tex_mips_free(&mips);
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(ONCE(sides_halve_down_to_one), ONCE(normals_are_averaged_as_vectors),
          EACH(flat_stays_flat_at_every_level, flats),
          EACH(the_last_level_is_the_mean_of_the_first, sizes))
