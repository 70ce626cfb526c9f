#include "support/support.h"

#include "pixel/meaning.h"
#include "pixel/resize.h"

#include <math.h>

static const tex_meaning data = {.role = TEX_ROLE_DATA};

static tex_image resized(tex_shape shape, const void *pixels, uint32_t width, uint32_t height,
                         tex_meaning meaning) {
    tex_image image = image_of(shape, pixels);
    tex_image result;
    ASSERT_OK(tex_resize(&result, &image, width, height, meaning, NULL, &last_error));
    tex_image_free(&image);
    return result;
}

static const struct {
    tex_meaning meaning;
    uint32_t channels, from, to;
    uint8_t input[8], expected[8];
} rows[] = {
    {{.role = TEX_ROLE_DATA}, 1, 2, 1, {0, 255}, {128}},
    {{.role = TEX_ROLE_AUTO}, 1, 2, 1, {0, 255}, {128}},
    {{.role = TEX_ROLE_COLOR}, 1, 2, 1, {0, 255}, {188}},
    {{.role = TEX_ROLE_COLOR, .encoding = TEX_ENCODING_LINEAR}, 1, 2, 1, {0, 255}, {128}},
    /* Alpha is no light, and weights nothing. */
    {{.role = TEX_ROLE_COLOR}, 2, 2, 1, {0, 0, 255, 255}, {188, 128}},
    {{.role = TEX_ROLE_DATA}, 4, 2, 1, {200, 100, 50, 0, 200, 100, 50, 0}, {200, 100, 50, 0}},
    {{.role = TEX_ROLE_COLOR}, 4, 1, 2, {200, 100, 50, 0}, {200, 100, 50, 0, 200, 100, 50, 0}},
    /* The middle pixel is shared. */
    {{.role = TEX_ROLE_DATA}, 1, 3, 2, {0, 90, 210}, {30, 170}},
    {{.role = TEX_ROLE_DATA}, 1, 2, 4, {0, 200}, {50, 50, 150, 150}},
    {{.role = TEX_ROLE_RAMP, .encoding = TEX_ENCODING_LINEAR},
     1,
     2,
     4,
     {0, 200},
     {0, 50, 150, 200}},
    {{.role = TEX_ROLE_NORMAL}, 3, 2, 1, {218, 128, 218, 128, 128, 255}, {177, 128, 245}},
    {{.role = TEX_ROLE_NORMAL}, 3, 2, 1, {255, 128, 128, 0, 128, 128}, {128, 128, 255}},
    {{.role = TEX_ROLE_NORMAL}, 4, 2, 1, {218, 128, 0, 10, 128, 128, 0, 30}, {177, 128, 245, 20}},
    {{.role = TEX_ROLE_NORMAL, .layout = TEX_LAYOUT_AG},
     4,
     2,
     1,
     {255, 128, 255, 218, 255, 128, 255, 128},
     {255, 128, 255, 177}},
    /* 90 degrees and flat give 45, where x = z and so p.x is a half. */
    {{.role = TEX_ROLE_NORMAL, .layout = TEX_LAYOUT_OCT},
     3,
     2,
     1,
     {255, 128, 0, 128, 128, 0},
     {191, 128, 0}},
};

START_TEST(a_row_is_averaged_by_its_role) {
    const tex_shape shape = {rows[_i].from, 1, rows[_i].channels, TEX_SAMPLE_U8};
    tex_image result = resized(shape, rows[_i].input, rows[_i].to, 1, rows[_i].meaning);
    ck_assert_mem_eq(result.pixels, rows[_i].expected, tex_row_bytes(result.shape));
    tex_image_free(&result);
}
END_TEST

START_TEST(the_rows_of_an_atlas_stay_apart) {
    tex_image result = resized((tex_shape){1, 2, 1, TEX_SAMPLE_U8}, (uint8_t[]){10, 200}, 1, 4,
                               (tex_meaning){.role = TEX_ROLE_RAMP});
    ck_assert_mem_eq(result.pixels, ((uint8_t[]){10, 10, 200, 200}), 4);
    tex_image_free(&result);
}
END_TEST

START_TEST(every_8_bit_pair_of_colours_rounds_as_the_srgb_curve_says) {
    static uint8_t pairs[256][256][2];
    double light[256];
    for (int a = 0; a < 256; a++) {
        light[a] = a <= 10 ? a / 255.0 / 12.92 : pow((a / 255.0 + 0.055) / 1.055, 2.4);
        for (int b = 0; b < 256; b++)
            memcpy(pairs[a][b], (uint8_t[]){(uint8_t)a, (uint8_t)b}, 2);
    }
    tex_image result = resized((tex_shape){512, 256, 1, TEX_SAMPLE_U8}, pairs, 256, 256,
                               (tex_meaning){.role = TEX_ROLE_COLOR});
    for (uint32_t a = 0; a < 256; a++) {
        for (uint32_t b = 0; b < 256; b++) {
            const double mean = (light[a] + light[b]) / 2;
            const double exact =
                255 * (mean <= 0.0031308 ? 12.92 * mean : 1.055 * pow(mean, 1 / 2.4) - 0.055);
            ASSERT_QUIETLY(fabs(sample_at(&result, b, a, 0) - exact) < 0.5001, "%u and %u", a, b);
        }
    }
    tex_image_free(&result);
}
END_TEST

START_TEST(a_constant_16_bit_image_stays_constant) {
    uint64_t state = (uint64_t)_i;
    const tex_shape shape = {1 + random_below(&state, 3000), 1 + random_below(&state, 20), 1,
                             TEX_SAMPLE_U16};
    const uint16_t value = _i < 2 ? UINT16_MAX : (uint16_t)random_below(&state, 65536);
    tex_image image = random_image(shape, 0);
    for (size_t i = 0; i < tex_pixel_count(shape); i++)
        ((uint16_t *)image.pixels)[i] = value;
    tex_image result =
        resized(shape, image.pixels, 1 + random_below(&state, 9), 1 + random_below(&state, 40),
                (tex_meaning){.role = _i % 2 ? TEX_ROLE_COLOR : TEX_ROLE_DATA});
    for (size_t i = 0; i < tex_pixel_count(result.shape); i++)
        ASSERT_QUIETLY(((uint16_t *)result.pixels)[i] == value, "%u changed", value);
    tex_image_free(&image);
    tex_image_free(&result);
}
END_TEST

START_TEST(floats_are_not_clamped) {
    tex_image result = resized((tex_shape){2, 1, 1, TEX_SAMPLE_F32}, (float[]){-2, 9}, 1, 1, data);
    ck_assert_float_eq(*(float *)result.pixels, 3.5F);
    tex_image_free(&result);
}
END_TEST

START_TEST(float_light_is_encoded_as_the_srgb_curve_says) {
    enum { COUNT = 30000 };
    static float light[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        light[i] = (float)pow(i * 1.1 / COUNT, 3);
    tex_stream *stream = NULL;
    tex_image result;
    ASSERT_OK(tex_stream_from_image(
        &stream, &(tex_image){{COUNT, 1, 1, TEX_SAMPLE_F32}, .pixels = light}, NULL, &last_error));
    stream->meaning = (tex_meaning){.role = TEX_ROLE_COLOR, .encoding = TEX_ENCODING_LINEAR};
    ASSERT_OK(tex_stream_finish(stream, tex_stream_to_integers(stream, TEX_SAMPLE_U16, &last_error),
                                &result, &last_error));
    for (uint32_t i = 0; i < COUNT; i++) {
        const double value = fmin(light[i], 1);
        const double exact =
            value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
        ASSERT_QUIETLY(fabs(sample_at(&result, i, 0, 0) - 65535 * exact) < 0.52, "%g", value);
    }
    tex_image_free(&result);
}
END_TEST

START_TEST(kernels_and_threads_change_no_byte) {
    uint64_t state = (uint64_t)_i;
    const tex_meaning meaning = {.role = (tex_role)(_i % 6),
                                 .layout = TEX_LAYOUT_RGB + (tex_layout)(_i / 6)};
    tex_image image = random_image((tex_shape){90, 70, 4, (tex_sample)random_below(&state, 2)}, 1);
    const uint32_t width = _i % 4 ? 1 + random_below(&state, 200) : 45;
    const uint32_t height = _i == 4 ? 9000 : 1 + random_below(&state, 99);
    tex_image results[2];
    for (uint32_t i = 0; i < 2; i++) {
        const tex_context context = {.threads = 1 + 2 * i, .plain_kernels = i == 0};
        ASSERT_OK(tex_resize(&results[i], &image, width, height, meaning, &context, &last_error));
    }
    assert_same_image(&results[0], &results[1]);
    tex_image_free(&results[0]);
    tex_image_free(&results[1]);
    tex_image_free(&image);
}
END_TEST

START_TEST(a_size_past_the_limits_is_refused) {
    tex_image image = random_image((tex_shape){2, 2, 1, TEX_SAMPLE_U8}, 1);
    tex_image result;
    ASSERT_FAILS(tex_resize(&result, &image, 30000, 30000, data, NULL, &last_error), "limit");
    ASSERT_FAILS(tex_resize(&result, &image, 0, 4, data, NULL, &last_error), "empty");
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(ONCE(float_light_is_encoded_as_the_srgb_curve_says),
          EACH(a_row_is_averaged_by_its_role, rows), ONCE(the_rows_of_an_atlas_stay_apart),
          ONCE(every_8_bit_pair_of_colours_rounds_as_the_srgb_curve_says),
          TIMES(a_constant_16_bit_image_stays_constant, 12), ONCE(floats_are_not_clamped),
          TIMES(kernels_and_threads_change_no_byte, 30), ONCE(a_size_past_the_limits_is_refused))
