#include "support/support.h"

#include "pixel/cutout.h"
#include "pixel/mips.h"

#include <tex/convert.h>
#include <tex/normal.h>

#include <math.h>

static char said[4096];

static void hear(void *user, tex_severity severity, const char *message) {
    (void)user, (void)severity;
    strncat(said, message, sizeof said - strlen(said) - 1);
}

static const tex_context listening = {.notice = hear};

static uint8_t *texel(const tex_image *image, uint32_t x, uint32_t y) {
    return (uint8_t *)tex_image_row(image, y) + 4 * (size_t)x;
}

/* A disc of one colour, or with `domed` a grey mound, over a hidden grey. */
static tex_image sprite(uint8_t hidden, bool domed) {
    tex_image image = random_image((tex_shape){64, 64, 4, TEX_SAMPLE_U8}, 0);
    for (uint32_t i = 0; i < 64 * 64; i++) {
        const uint32_t row = i / 64;
        const double radius = hypot(i % 64 - 30.0, row - 33.0);
        const uint8_t height = (uint8_t)fmax(200 - 4 * radius, 0);
        const uint8_t leaf[] = {60, 180, 40, radius < 20 ? 255 : 160};
        const uint8_t mound[] = {height, height, height, leaf[3]};
        const uint8_t *shown = domed ? mound : leaf;
        memcpy(texel(&image, i % 64, row),
               radius < 21 ? shown : (const uint8_t[]){hidden, hidden, hidden, 0}, 4);
    }
    return image;
}

static tex_image converted(const tex_image *image, tex_convert_params params) {
    tex_stream *stream = NULL;
    tex_image result;
    ASSERT_OK(tex_stream_from_image(&stream, image, &listening, &last_error));
    ASSERT_OK(tex_stream_finish(stream, tex_stream_convert(stream, &params, &last_error), &result,
                                &last_error));
    return result;
}

static const uint32_t sides[] = {64, 32, 13, 100};

START_TEST(a_leaf_keeps_its_colour_to_the_edge) {
    tex_image leaf = sprite(0, false);
    tex_image result = converted(
        &leaf,
        (tex_convert_params){.role = TEX_ROLE_COLOR, .cutout = 0.5F, .resize.width = sides[_i]});
    for (uint32_t i = 0; i < sides[_i] * sides[_i]; i++)
        ASSERT_QUIETLY(memcmp(texel(&result, i % sides[_i], i / sides[_i]), "\x3c\xb4\x28", 3) == 0,
                       "texel %u", i);
    ck_assert_double_eq_tol(tex_coverage(&result, 0.5F), tex_coverage(&leaf, 0.5F), 0.02);
    ck_assert_str_eq(said, "");
    tex_image_free(&result);
    tex_image_free(&leaf);
}

START_TEST(only_a_fringe_is_warned_of) {
    const tex_convert_params halve = {.role = TEX_ROLE_COLOR, .resize.percent = 50};
    tex_image leaf = sprite(0, false);
    tex_image padded = converted(&leaf, (tex_convert_params){.cutout = 0.5F});
    tex_image results[] = {
        converted(&padded, halve),
        converted(&leaf, (tex_convert_params){.role = TEX_ROLE_DATA, .resize.percent = 50}),
        converted(&leaf, (tex_convert_params){.role = TEX_ROLE_COLOR}),
        {.pixels = NULL}};
    ck_assert_str_eq(said, "");
    results[3] = converted(&leaf, halve);
    ASSERT_CONTAINS(said, "--cutout");
    for (size_t i = 0; i < TEX_COUNT_OF(results); i++)
        tex_image_free(&results[i]);
    tex_image_free(&padded);
    tex_image_free(&leaf);
}

/* Upright blades, 5 in every 16 columns, which average to one alpha everywhere; or random ones. */
static tex_image grass(tex_sample sample, bool regular) {
    uint64_t seed = 1;
    tex_image image = random_image((tex_shape){256, 256, 2, sample}, 0);
    for (uint32_t x = 0; x < 256; x++) {
        const bool blade = regular ? x % 16 % 3 == 1 : random_below(&seed, 100) < 31;
        for (uint32_t y = 0; y < 256; y++)
            tex_store_samples((uint8_t *)tex_image_row(&image, y) +
                                  x * tex_pixel_bytes(image.shape),
                              (const float[]){0.5F, blade}, 2, sample);
    }
    return image;
}

START_TEST(every_level_keeps_the_share_that_shows) {
    const float cutout = _i / 6 ? 0.2F : 0.5F;
    tex_image image = grass((tex_sample)(_i % 3), _i / 3 % 2);
    const double share = tex_coverage(&image, cutout);
    ck_assert_double_eq_tol(share, 0.31, 0.04);
    tex_mips mips;
    ASSERT_OK(tex_mips_build(&mips, &image, (tex_meaning){TEX_ROLE_COLOR, .cutout = cutout}, NULL,
                             &last_error));
    for (uint32_t level = 1; level <= 5; level++)
        ck_assert_double_eq_tol(tex_coverage(&mips.levels[level], cutout), share, share / 8);
    tex_mips_free(&mips);
    tex_image_free(&image);
}

START_TEST(a_hidden_texel_counts_for_nothing) {
    const tex_image image = {{4, 1, 2, TEX_SAMPLE_U8},
                             .pixels = (uint8_t[]){10, 255, 250, 127, 0, 0, 30, 128}};
    tex_mips mips;
    ASSERT_OK(tex_mips_build(&mips, &image, (tex_meaning){.cutout = 0.5F}, NULL, &last_error));
    ck_assert_int_eq(sample_at(&mips.levels[1], 0, 0, 0), 10);
    ck_assert_int_eq(sample_at(&mips.levels[1], 1, 0, 0), 30);
    ck_assert_int_eq(sample_at(&mips.levels[2], 0, 0, 0), 20);
    tex_mips_free(&mips);
}

static int apart(int a, int b, int side, tex_edge edge) {
    return edge == TEX_EDGE_WRAP ? TEX_MIN(abs(a - b), side - abs(a - b)) : abs(a - b);
}

/* Each visible texel holds its own place, so a hidden one shows where its colour came from. */
START_TEST(colour_comes_from_the_nearest_visible_texel) {
    uint64_t seed = (uint64_t)_i;
    const tex_edge edge = (tex_edge)(_i % 2);
    const int width = 1 + (int)random_below(&seed, 50);
    const int height = 1 + (int)random_below(&seed, 70);
    tex_image image = random_image((tex_shape){width, height, 4, TEX_SAMPLE_U8}, seed);
    int places[9][2];
    const size_t count = 1 + random_below(&seed, 9);
    for (int i = 0; i < width * height; i++)
        texel(&image, i % width, i / width)[3] /= 2;
    for (size_t i = 0; i < count; i++) {
        const int x = places[i][0] = (int)random_below(&seed, width);
        const int y = places[i][1] = (int)random_below(&seed, height);
        memcpy(texel(&image, x, y), (uint8_t[]){x, y, 0, 128}, 4);
    }
    ASSERT_OK(tex_spread_color(&image, 0.5F, edge, NULL, &last_error));
    for (int i = 0; i < width * height; i++) {
        const int x = i % width;
        const int y = i / width;
        double nearest = HUGE_VAL;
        for (size_t p = 0; p < count; p++)
            nearest = fmin(nearest, hypot(apart(x, places[p][0], width, edge),
                                          apart(y, places[p][1], height, edge)));
        const uint8_t *from = texel(&image, x, y);
        const double found = hypot(apart(x, from[0], width, edge), apart(y, from[1], height, edge));
        ASSERT_QUIETLY(from[2] == 0 && fabs(found - nearest) < 1e-9, "%d,%d", x, y);
    }
    tex_image_free(&image);
}

static tex_image normals_of(uint8_t hidden, float cutout, float blur) {
    tex_image heights = sprite(hidden, true);
    tex_normal_params params = tex_normal_defaults();
    params.cutout = cutout;
    params.blur = tex_pixels(blur);
    params.depth = tex_pixels(20);
    tex_stream *stream = NULL;
    tex_image normals;
    ASSERT_OK(tex_stream_from_image(&stream, &heights, &listening, &last_error));
    ASSERT_OK(tex_stream_finish(stream, tex_stream_normal(stream, &params, &last_error), &normals,
                                &last_error));
    for (uint32_t i = 0; cutout > 0 && i < 64 * 64; i++)
        ASSERT_QUIETLY(sample_at(&normals, i % 64, i / 64, 3) == texel(&heights, i % 64, i / 64)[3],
                       "alpha %u", i);
    tex_image_free(&heights);
    return normals;
}

START_TEST(a_sprite_gets_the_same_normals_over_any_hidden_colour) {
    tex_image over_black = normals_of(0, 0.5F, (float)_i);
    tex_image over_white = normals_of(255, 0.5F, (float)_i);
    assert_same_image(&over_black, &over_white);
    /* The mound falls to the right by 4 / 255 * 20 a pixel, so x is 0.299. */
    ck_assert_int_le(abs(sample_at(&over_black, 42, 33, 0) - 166), 1);
    ck_assert_str_eq(said, "");
    tex_image untold = normals_of(0, 0, 0);
    ASSERT_CONTAINS(said, "--cutout");
    tex_image_free(&untold);
    tex_image_free(&over_white);
    tex_image_free(&over_black);
}

TEST_MAIN(EACH(a_leaf_keeps_its_colour_to_the_edge, sides), ONCE(only_a_fringe_is_warned_of),
          TIMES(every_level_keeps_the_share_that_shows, 12),
          ONCE(a_hidden_texel_counts_for_nothing),
          TIMES(colour_comes_from_the_nearest_visible_texel, 30),
          TIMES(a_sprite_gets_the_same_normals_over_any_hidden_colour, 2))
