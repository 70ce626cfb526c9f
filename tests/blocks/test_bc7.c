#include "blocks/blocks.h"

static tex_image through_bc7(const tex_image *image, tex_quality quality) {
    return through(image, (tex_meaning){0},
                   (tex_write_params){.codec = TEX_CODEC_BC7, .no_mips = true, .quality = quality});
}

START_TEST(every_flat_colour_is_exact) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){1024, 4, 4, TEX_SAMPLE_U8}, &last_error));
    for (size_t i = 0; i < (size_t)1024 * 4 * 4; i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)(i / 16 + i % 4 * 77);
    tex_image back = through_bc7(&image, TEX_QUALITY_FAST);
    assert_same_image(&back, &image);
    tex_image_free(&back);
    tex_image_free(&image);
}
END_TEST

/* Block by block, beside blocks of any other alpha. */
START_TEST(opaque_and_clear_blocks_stay_exactly_so) {
    const tex_shape shape = {96, 48, 4, TEX_SAMPLE_U8};
    tex_image image = _i % 2 ? random_image(shape, 1) : blotches(shape, 2);
    for (size_t i = 0; i < tex_pixel_count(shape); i++) {
        if (i / 4 % 3 < 2)
            ((uint8_t *)image.pixels)[4 * i + 3] = i / 4 % 3 ? 255 : 0;
    }
    tex_image back = through_bc7(&image, (tex_quality)(TEX_QUALITY_FAST + _i / 2));
    for (size_t i = 0; i < tex_pixel_count(shape); i++) {
        const uint8_t alpha = ((uint8_t *)back.pixels)[4 * i + 3];
        ASSERT_QUIETLY(i / 4 % 3 == 2 || alpha == (i / 4 % 3 ? 255 : 0), "texel %zu: %u", i, alpha);
    }
    tex_image_free(&back);
    tex_image_free(&image);
}
END_TEST

START_TEST(channels_count_equally_and_effort_pays) {
    tex_image image = blotches((tex_shape){128, 128, 3, TEX_SAMPLE_U8}, 7);
    double before = INFINITY;
    for (tex_quality quality = TEX_QUALITY_FAST; quality <= TEX_QUALITY_BEST; quality++) {
        tex_image back = through_bc7(&image, quality);
        const double red = rms_error(&image, &back, 0);
        ck_assert_double_eq_tol(rms_error(&image, &back, 1) / red, 1, 0.1);
        ck_assert_double_eq_tol(rms_error(&image, &back, 2) / red, 1, 0.1);
        ck_assert_double_lt(red, before);
        before = red;
        tex_image_free(&back);
    }
    tex_image_free(&image);
}
END_TEST

/* A packed map's channels are unrelated. Modes 4 and 5 give any one of them a line of its own. */
START_TEST(a_channel_may_run_across_the_others) {
    tex_image image;
    const uint32_t apart = (uint32_t)_i % 4;
    const uint32_t channels = apart == 3 ? 4 : 3;
    ASSERT_OK(tex_image_create(&image, (tex_shape){4, 4, channels, TEX_SAMPLE_U8}, &last_error));
    for (size_t i = 0; i < (size_t)16 * channels; i++) {
        const size_t texel = i / channels;
        ((uint8_t *)image.pixels)[i] =
            (uint8_t)(20 + 60 * (i % channels == apart ? texel % 4 : texel / 4));
    }
    tex_image back = through_bc7(&image, (tex_quality)(TEX_QUALITY_GOOD + _i / 4));
    for (uint32_t c = 0; c < channels; c++)
        ck_assert_double_le(rms_error(&image, &back, c), 1);
    tex_image_free(&back);
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(ONCE(every_flat_colour_is_exact), TIMES(opaque_and_clear_blocks_stay_exactly_so, 6),
          ONCE(channels_count_equally_and_effort_pays),
          TIMES(a_channel_may_run_across_the_others, 8))
