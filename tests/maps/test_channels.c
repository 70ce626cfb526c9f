#include "maps/reference.h"

#include <tex/channels.h>
#include <tex/file.h>

static tex_status pack(tex_image *packed, const char *settings) {
    const struct {
        const char *name;
        tex_image image;
    } files[] = {
        {"metal.png", IMAGE8(1, 1, 1, 200)},       {"ao.png", IMAGE8(1, 1, 3, 100, 100, 100)},
        {"rough.png", IMAGE8(1, 1, 2, 64, 9)},     {"rgba.png", IMAGE8(1, 1, 4, 255, 2, 3, 0)},
        {"12:30.png", IMAGE8(1, 1, 3, 12, 30, 0)},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(files); i++)
        ASSERT_OK(tex_image_save(&files[i].image, files[i].name, NULL, &last_error));
    ASSERT_EXITS(shell("cp metal.png rgba.png:b"), 0);
    tex_channels_params params = tex_channels_defaults();
    set_all(tex_channels_table(), &params, settings);
    return tex_channels_pack(packed, &params, &last_error);
}

#define MAPS "metallic=metal.png occlusion=ao.png "

static const struct {
    const char *settings;
    size_t channels;
    uint8_t expected[4];
} cases[] = {
    {MAPS "roughness=rough.png packing=orm", 3, {100, 64, 200}},
    {MAPS "roughness=rough.png packing=urp", 4, {200, 100, 0, 191}},
    {MAPS "roughness=rough.png packing=hdrp detail=rough.png:a", 4, {200, 100, 9, 191}},
    {MAPS "smoothness=rough.png packing=orm", 3, {100, 191, 200}},
    {MAPS "smoothness=rough.png:invert packing=urp", 4, {200, 100, 0, 191}},
    {MAPS "roughness=0.2 packing=urp", 4, {200, 100, 0, 204}},
    {"metallic=metal.png packing=orm", 3, {255, 128, 200}},
    {"occlusion=ao.png packing=hdrp", 4, {0, 100, 255, 128}},
    {"r=rgba.png:a g=rgba.png:R b=rgba.png:g:invert a=rgba.png", 4, {0, 255, 253, 56}},
    {"r=0.7 g=ao.png:a b=0.2:invert", 3, {179, 255, 204}},
    {"g=metal.png:b", 3, {0, 200, 0}},
    {"r=12:30.png:g g=rgba.png:b b=rgba.png:b:invert", 3, {30, 200, 55}},
};

START_TEST(each_channel_gets_its_source) {
    tex_image packed;
    ASSERT_OK(pack(&packed, cases[_i].settings));
    expect_bytes(&packed, cases[_i].expected, cases[_i].channels);
}
END_TEST

static const char *const refusals[][2] = {
    {"", "nothing to pack"},
    {"packing=orm", "nothing to pack"},
    {"metallic=1", "add --packing"},
    {"r=1 packing=orm", "one or the other"},
    {"packing=urp roughness=1 smoothness=0", "only one"},
    {"packing=urp detail=1", "only --packing hdrp"},
    {"r=metal.png g=gone.png:r", "gone.png: "},
};

START_TEST(a_bad_combination_is_explained) {
    tex_image packed;
    ASSERT_FAILS(pack(&packed, refusals[_i][0]), refusals[_i][1]);
    ck_assert_ptr_null(packed.pixels);
}
END_TEST

static const char *const bad_sources[][2] = {{"128", "divide 8-bit"},
                                             {"a.png:red", "\":red\" cannot follow"},
                                             {"a.png:r:g", "\":r\" cannot follow"},
                                             {":r", "lacks a file"}};

START_TEST(a_bad_source_is_explained) {
    write_text("a.png", "");
    tex_channels_params params = tex_channels_defaults();
    ASSERT_FAILS(
        tex_params_set(tex_channels_table(), &params, "r", bad_sources[_i][0], &last_error),
        bad_sources[_i][1]);
}
END_TEST

START_TEST(constants_alone_fill_one_block) {
    tex_image packed;
    ASSERT_OK(pack(&packed, "r=1 g=0.5 b=0 bits=16"));
    ck_assert(packed.shape.width == 4 && packed.shape.height == 4 && packed.shape.channels == 3);
    ck_assert_int_eq(sample_at(&packed, 3, 3, 1), 32768);
    tex_image_free(&packed);
}
END_TEST

START_TEST(images_of_any_shape_meet_at_the_largest_size_and_depth) {
    uint64_t seed = (uint64_t)_i;
    tex_shape shape = random_shape(&seed, 1);
    shape.height += _i == 0 ? 3000 : 0;
    tex_image large = random_image(shape, seed);
    tex_channels_params params = tex_channels_defaults();
    params.r = (tex_channel_source){TEX_ORIGIN_IMAGE, .image = &IMAGE8(1, 1, 1, 51)};
    params.g = (tex_channel_source){TEX_ORIGIN_IMAGE, .image = &large, .invert = true};
    params.b = (tex_channel_source){TEX_ORIGIN_IMAGE, .image = &large, .channel = 1 + _i % 4};
    tex_image packed;
    ASSERT_OK(tex_channels_pack(&packed, &params, &last_error));
    ck_assert_int_eq(packed.shape.sample, shape.sample ? TEX_SAMPLE_U16 : TEX_SAMPLE_U8);
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            expect_value(&packed, x, y, 0, 0.2L, 0);
            expect_value(&packed, x, y, 1, 1 - luma_at(&large, x, y), 0);
            expect_value(&packed, x, y, 2, value_at(&large, x, y, _i % 4), 0);
        }
    }
    tex_image_free(&packed);
    tex_image_free(&large);
}
END_TEST

TEST_MAIN(EACH(each_channel_gets_its_source, cases), EACH(a_bad_combination_is_explained, refusals),
          EACH(a_bad_source_is_explained, bad_sources), ONCE(constants_alone_fill_one_block),
          TIMES(images_of_any_shape_meet_at_the_largest_size_and_depth, 24))
