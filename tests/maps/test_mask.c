#include "maps/reference.h"

#include <tex/mask.h>

static tex_image mask_of(const tex_image *albedo, const char *settings) {
    tex_mask_params params = tex_mask_defaults();
    set_all(tex_mask_table(), &params, settings);
    tex_image mask;
    ASSERT_OK(tex_mask_from_albedo(&mask, albedo, &params, &last_error));
    return mask;
}

/* Red, green, blue and middle grey, with alphas. */
static const struct {
    const char *settings;
    uint8_t expected[4];
} color_cases[] = {
    {"", {54, 182, 18, 128}},
    {"source=luminance", {54, 182, 18, 55}},
    {"source=lightness", {160, 221, 115, 153}},
    {"source=saturation", {255, 255, 255, 0}},
    {"source=r", {255, 0, 0, 128}},
    {"source=g", {0, 255, 0, 128}},
    {"source=b", {0, 0, 255, 128}},
    {"source=a", {0, 1, 200, 255}},
    {"key=red=1", {255, 182, 18, 128}},
    {"key=#00f:0=0.4 key=gray:0=0", {54, 182, 102, 0}},
    {"key=red:4=1 key=lime=0", {255, 0, 255, 255}},
    {"source=a key=red=1 invert=true", {0, 254, 55, 0}},
    /* #808080 has a lightness of 0.5999, which is three quarters of the way to this key's edge. */
    {"source=saturation key=oklab(0.6749\t0\t0)=0.8", {255, 255, 255, 102}},
};

START_TEST(sources_and_keys_give_known_values) {
    const tex_image albedo =
        IMAGE8(4, 1, 4, 255, 0, 0, 0, 0, 255, 0, 1, 0, 0, 255, 200, 128, 128, 128, 255);
    tex_image mask = mask_of(&albedo, color_cases[_i].settings);
    expect_bytes(&mask, color_cases[_i].expected, 4);
}
END_TEST

/* From 0, 0.2, 0.4, 0.6, 0.8 and 1. */
static const struct {
    const char *settings;
    uint8_t expected[6];
} step_cases[] = {
    {"levels=0.2,0.6", {0, 0, 128, 255, 255, 255}},
    {"gamma=0.5", {0, 10, 41, 92, 163, 255}},
    {"threshold=0.2", {0, 255, 255, 255, 255, 255}},
    {"threshold=0.6 blur=0.01", {0, 0, 0, 255, 255, 255}},
    {"threshold=0.4,0.8", {0, 40, 128, 215, 255, 255}},
    {"invert=true", {255, 204, 153, 102, 51, 0}},
    {"range=0.7,0.7", {179, 179, 179, 179, 179, 179}},
    {"range=1,0", {255, 204, 153, 102, 51, 0}},
    {"range=0.2,0.6 invert=true threshold=0.3 gamma=0.5 levels=0,0.8", {153, 153, 153, 51, 51, 51}},
    {"blur=100%", {128, 128, 128, 128, 128, 128}},
    {"blur=0.5 edge=clamp", {5, 51, 102, 153, 204, 250}},
    {"blur=0.5 threshold=0.1", {255, 255, 255, 255, 255, 255}},
};

START_TEST(steps_give_known_values_in_their_fixed_order) {
    tex_image mask = mask_of(&IMAGE8(6, 1, 1, 0, 51, 102, 153, 204, 255), step_cases[_i].settings);
    const bool tie = strstr(step_cases[_i].settings, "100%");
    for (uint32_t x = 0; x < 6; x++) {
        const int short_by = step_cases[_i].expected[x] - sample_at(&mask, x, 0, 0);
        ck_assert_msg(short_by == 0 || (tie && short_by == 1), "pixel %u is %d short", x, short_by);
    }
    tex_image_free(&mask);
}
END_TEST

START_TEST(every_8_bit_color_has_its_exact_luma) {
    tex_image colors = random_image((tex_shape){256, 256, 3, TEX_SAMPLE_U8}, 0);
    uint8_t *rgb = colors.pixels;
    const tex_mask_params params = tex_mask_defaults();
    for (uint32_t red = 0; red < 256; red++) {
        for (uint32_t i = 0; i < 65536; i++)
            memcpy(rgb + 3 * i, (uint8_t[]){(uint8_t)red, (uint8_t)(i >> 8), (uint8_t)i}, 3);
        tex_image mask;
        ASSERT_OK(tex_mask_from_albedo(&mask, &colors, &params, &last_error));
        for (uint32_t i = 0; i < 65536; i++) {
            const uint32_t luma = (2126 * red + 7152 * (i >> 8) + 722 * (i & 255) + 5000) / 10000;
            ASSERT_QUIETLY(((uint8_t *)mask.pixels)[i] == luma, "wrong for %02x%04x", red, i);
        }
        tex_image_free(&mask);
    }
    tex_image_free(&colors);
}
END_TEST

static real expected_source(const tex_image *image, uint32_t x, uint32_t y,
                            tex_mask_source source) {
    const tex_color color =
        tex_rgb((double)value_at(image, x, y, 0), (double)value_at(image, x, y, 1),
                (double)value_at(image, x, y, 2));
    const tex_color light = tex_color_convert(color, TEX_SPACE_LINEAR);
    switch (source) {
    case TEX_MASK_LUMA:
        return luma_at(image, x, y);
    case TEX_MASK_LUMINANCE:
        return 0.2126 * light.components[0] + 0.7152 * light.components[1] +
               0.0722 * light.components[2];
    case TEX_MASK_LIGHTNESS:
        return tex_color_convert(color, TEX_SPACE_OKLAB).components[0];
    case TEX_MASK_SATURATION:
        return tex_color_convert(color, TEX_SPACE_HSV).components[1];
    default:
        return value_at(image, x, y, source - TEX_MASK_R);
    }
}

START_TEST(any_input_gives_the_correctly_rounded_mask) {
    uint64_t seed = (uint64_t)_i;
    tex_image albedo = random_image(random_shape(&seed, 1), seed);
    tex_mask_params params = tex_mask_defaults();
    params.source = _i % TEX_MASK_JOINTS;
    params.bits = random_below(&seed, 3);
    const bool toned = random_below(&seed, 2);
    set_all(tex_mask_table(), &params,
            toned ? "levels=0.1,0.9 gamma=0.8 invert=true range=0.1,0.7" : "");
    tex_image mask;
    ASSERT_OK(tex_mask_from_albedo(&mask, &albedo, &params, &last_error));
    /* Linear light is worked in floats. */
    const bool by_light =
        params.source == TEX_MASK_LUMINANCE || params.source == TEX_MASK_LIGHTNESS;
    for (uint32_t y = 0; y < mask.shape.height; y++) {
        for (uint32_t x = 0; x < mask.shape.width; x++) {
            const real value = expected_source(&albedo, x, y, params.source);
            const real curved =
                0.7L - 0.6L * powl(fminl(fmaxl((value - 0.1L) / 0.8L, 0), 1), 1.25L);
            expect_value(&mask, x, y, 0, toned ? curved : value, by_light ? 1e-6L : 0);
        }
    }
    tex_image_free(&mask);
    tex_image_free(&albedo);
}
END_TEST

START_TEST(auto_levels_resolve_a_narrow_16_bit_range_and_ignore_outliers) {
    uint16_t values[1000];
    for (uint32_t x = 0; x < 1000; x++)
        values[x] = (uint16_t)(x < 8 ? x % 2 * 65535 : 50000 + x % 4);
    tex_image mask = mask_of(&(tex_image){{1000, 1, 1, TEX_SAMPLE_U16}, .pixels = values},
                             "levels=auto bits=16");
    /* Four outliers a side leave the percentiles between the fifth and sixth values. */
    ck_assert_mem_eq((uint16_t *)mask.pixels + 6, ((uint16_t[]){0, 65535, 0, 21845, 43690, 65535}),
                     12);
    tex_image_free(&mask);
}
END_TEST

START_TEST(auto_levels_interpolate_between_ranks_over_any_float_range) {
    /* The percentiles of 101 evenly spaced values are half a space in from the ends. */
    float values[101];
    for (size_t i = 0; i < 101; i++)
        values[i] = 40 * (float)(i * 37 % 101) - 500;
    tex_image mask =
        mask_of(&(tex_image){{101, 1, 1, TEX_SAMPLE_F32}, .pixels = values}, "levels=auto bits=16");
    for (uint32_t x = 0; x < 101; x++)
        expect_value(&mask, x, 0, 0, (x * 37 % 101 - 0.5L) / 99, 1e-7L);
    tex_image_free(&mask);
}
END_TEST

START_TEST(auto_levels_leave_a_constant_alone) {
    tex_image mask =
        mask_of(&IMAGE8(3, 1, 1, 77, 77, 77), _i ? "levels=auto blur=2" : "levels=auto");
    EXPECT8(&mask, 77, 77, 77);
    mask = mask_of(&IMAGE8(1, 1, 1, 77), "levels=auto invert=true");
    EXPECT8(&mask, 178);
}
END_TEST

START_TEST(joints_come_from_evidence_in_memory_and_take_keys) {
    enum { SIDE = 128, TILE = 32, GAP = 4 };
    static uint8_t heights[SIDE][SIDE];
    static uint8_t greys[SIDE][SIDE];
    for (size_t i = 0; i < sizeof heights; i++) {
        heights[i / SIDE][i % SIDE] = i % TILE < GAP || i / SIDE % TILE < GAP ? 20 : 220;
        greys[i / SIDE][i % SIDE] = i < sizeof heights / 2 ? 90 : 0;
    }
    const tex_shape shape = {SIDE, SIDE, 1, TEX_SAMPLE_U8};
    tex_joint_findings findings;
    tex_mask_params params = tex_mask_defaults();
    set_all(tex_mask_table(), &params, "source=joints key=black=0.4");
    params.height_image = &(tex_image){shape, .pixels = heights};
    params.findings = &findings;
    tex_image mask;
    ASSERT_OK(
        tex_mask_from_albedo(&mask, &(tex_image){shape, .pixels = greys}, &params, &last_error));
    ck_assert(findings.found);
    ASSERT_CONTAINS(findings.cue, "height");
    ck_assert_int_gt(sample_at(&mask, 18, 18, 0), 240);
    ck_assert_int_lt(sample_at(&mask, 34, 18, 0), 15);
    ck_assert_int_eq(sample_at(&mask, 18, 82, 0), 102);
    tex_image_free(&mask);
}
END_TEST

TEST_MAIN(EACH(sources_and_keys_give_known_values, color_cases),
          EACH(steps_give_known_values_in_their_fixed_order, step_cases),
          ONCE(every_8_bit_color_has_its_exact_luma),
          TIMES(any_input_gives_the_correctly_rounded_mask, 120),
          ONCE(auto_levels_resolve_a_narrow_16_bit_range_and_ignore_outliers),
          ONCE(auto_levels_interpolate_between_ranks_over_any_float_range),
          TIMES(auto_levels_leave_a_constant_alone, 2),
          ONCE(joints_come_from_evidence_in_memory_and_take_keys))
