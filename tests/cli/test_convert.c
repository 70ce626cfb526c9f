#include "cli/images.h"

#include <tex/convert.h>

static void assert_file_holds(const char *path, tex_shape shape, const void *pixels) {
    tex_image image = load(path);
    assert_same_image(&image, &(tex_image){shape, .pixels = (void *)pixels});
    tex_image_free(&image);
}

static const tex_shape grey2x1 = {2, 1, 1, TEX_SAMPLE_U8};
static const tex_shape grey1x1 = {1, 1, 1, TEX_SAMPLE_U8};
static const char *const lossless[] = {"png", "tga", "dds --codec raw", "ktx2 --codec raw"};

START_TEST(values_are_kept_even_under_zero_alpha) {
    tex_image image = random_image((tex_shape){9, 5, 4, TEX_SAMPLE_U8}, 1);
    memcpy(image.pixels, (uint8_t[]){200, 100, 50, 0}, 4);
    save_pixels("in.png", image.shape, image.pixels);
    ASSERT_EXITS(
        shell("texkit convert in.png -o - --format %s | texkit convert - -o out.png", lossless[_i]),
        0);
    assert_file_holds("out.png", image.shape, image.pixels);
    tex_image_free(&image);
}
END_TEST

START_TEST(depth_is_kept_unless_bits_are_given) {
    const tex_shape deep = {2, 1, 1, TEX_SAMPLE_U16};
    save_pixels("in.png", deep, (uint16_t[]){0x8000, 128});
    ASSERT_EXITS(
        shell("texkit convert in.png -o same.png && texkit convert in.png --bits 8 -o 8.png"
              " && texkit convert 8.png --bits 16 -o 16.png"
              " && texkit convert 8.png --bits 16 --role data --resize 1x1 -o mean.png"),
        0);
    assert_file_holds("same.png", deep, (uint16_t[]){0x8000, 128});
    assert_file_holds("8.png", grey2x1, (uint8_t[]){128, 0});
    assert_file_holds("16.png", deep, (uint16_t[]){0x8080, 0});
    assert_file_holds("mean.png", (tex_shape){1, 1, 1, TEX_SAMPLE_U16}, (uint16_t[]){0x4040});
}
END_TEST

static const struct {
    const char *name, *flags, *note;
    uint8_t mean;
} roles[] = {
    {"wall_albedo.png", "", "guessed to be colour", 188},
    {"wall_mask.png", "", "guessed to be a mask", 128},
    {"wall_albedo.png", "--role data", NULL, 128},
    {"wall_mask.png", "--role COLOR", NULL, 188},
    {"wall_albedo.png", "--quiet", NULL, 188},
};

START_TEST(a_missing_role_is_guessed_aloud) {
    save_pixels(roles[_i].name, grey2x1, (uint8_t[]){0, 255});
    const shell_result result =
        shell("texkit convert %s --resize 1X1 -o out.png %s", roles[_i].name, roles[_i].flags);
    ASSERT_EXITS(result, 0);
    if (roles[_i].note)
        ASSERT_CONTAINS(result.err, roles[_i].note);
    else
        ck_assert_str_eq(result.err, "");
    assert_file_holds("out.png", grey1x1, &roles[_i].mean);
}
END_TEST

START_TEST(nothing_is_guessed_where_the_role_cannot_matter) {
    save_pixels("in.png", grey2x1, (uint8_t[]){0, 255});
    ck_assert_str_eq(shell("texkit convert in.png --bits 16 -o out.png").err, "");
    ASSERT_CONTAINS(shell("texkit convert in.png -o out.ktx2").err, "guessed");
    ASSERT_CONTAINS(shell("texkit convert in.png --format dds -o folder/").err, "guessed");
    ASSERT_CONTAINS(shell("texkit convert in.png --engine unity -o out.png").err, "guessed");
    ck_assert(file_exists("folder/in.dds"));
}
END_TEST

START_TEST(a_layout_makes_it_a_normal_map) {
    save_pixels("in.png", (tex_shape){2, 1, 4, TEX_SAMPLE_U8},
                (uint8_t[]){255, 128, 255, 218, 255, 128, 255, 128});
    ASSERT_EXITS(shell("texkit convert in.png --layout ag --resize 1x1 -o out.png"), 0);
    assert_file_holds("out.png", (tex_shape){1, 1, 4, TEX_SAMPLE_U8},
                      (uint8_t[]){255, 128, 255, 177});
}
END_TEST

START_TEST(enlarging_wraps_unless_told_to_clamp) {
    save_pixels("in.png", grey2x1, (uint8_t[]){0, 200});
    ASSERT_EXITS(shell("texkit convert in.png --role data --resize 4x1 -o wrap.png && "
                       "texkit convert in.png --role data --resize 4x1 --edge clamp -o clamp.png"),
                 0);
    const tex_shape wide = {4, 1, 1, TEX_SAMPLE_U8};
    assert_file_holds("wrap.png", wide, (uint8_t[]){50, 50, 150, 150});
    assert_file_holds("clamp.png", wide, (uint8_t[]){0, 50, 150, 200});
}
END_TEST

static const struct {
    const char *flags;
    bool kept;
} preset_cases[] = {
    {"", true},
    {"--bits 8 --resize 256x8", true},
    {"--resize 64x8", false},
    {"--bits 16", false},
};

START_TEST(a_ramps_preset_stays_while_its_pixels_do) {
    ASSERT_EXITS(shell("texkit ramp warm-cool -o in.png && texkit convert in.png -o out.png %s",
                       preset_cases[_i].flags),
                 0);
    size_t size = 0;
    const char *bytes = read_file("out.png", &size);
    ck_assert_int_eq(memmem(bytes, size, "iTXt", 4) != NULL, preset_cases[_i].kept);
}
END_TEST

static const struct {
    const char *text;
    uint32_t width, height;
} sizes[] = {
    {"50%", 15, 5}, {"12.5 %", 4, 1}, {"200%", 60, 20}, {"1%", 1, 1},
    {"20", 20, 7},  {"90px", 90, 30}, {"7 X 9", 7, 9},  {"7\u00D79", 7, 9},
};

START_TEST(a_size_may_be_a_share_or_the_longer_side) {
    tex_convert_params params = tex_convert_defaults();
    ASSERT_OK(tex_params_set(tex_convert_table(), &params, "resize", "3x3", &last_error));
    ASSERT_OK(tex_params_set(tex_convert_table(), &params, "resize", sizes[_i].text, &last_error));
    char text[TEX_TEXT_SIZE];
    tex_param_format(tex_params_find(tex_convert_table(), "resize"), &params, text);
    params = tex_convert_defaults();
    ASSERT_OK(tex_params_set(tex_convert_table(), &params, "resize", text, &last_error));
    tex_image image = random_image((tex_shape){30, 10, 1, TEX_SAMPLE_U8}, 1);
    tex_image result;
    ASSERT_OK(tex_convert(&result, &image, &params, &last_error));
    ck_assert_uint_eq(result.shape.width, sizes[_i].width);
    ck_assert_uint_eq(result.shape.height, sizes[_i].height);
    tex_image_free(&result);
    tex_image_free(&image);
}
END_TEST

static const char *const mistakes[][2] = {
    {"--resize 512x", "WIDTHxHEIGHT"},
    {"--resize 0%", "50%"},
    {"--resize 0.5", "50%"},
    {"--resize 50%x", "50%"},
    {"--resize 1e30%", "limit"},
    {"--cutout 128", "cutout"},
    {"--resize 0x4", "WIDTHxHEIGHT"},
    {"--resize -4x4", "WIDTHxHEIGHT"},
    {"--resize 4x4x4", "WIDTHxHEIGHT"},
    {"--resize 4294967300x4", "WIDTHxHEIGHT"},
    {"--resize 30000x30000", "limit"},
    {"--role mask --layout ag", "describe a normal map"},
    {"--layout ag", "in.png"},
    {"--role colr", "color"},
};

START_TEST(a_mistake_is_named_and_nothing_is_written) {
    save_pixels("in.png", (tex_shape){1, 1, 3, TEX_SAMPLE_U8}, (uint8_t[]){1, 2, 3});
    const shell_result result = shell("texkit convert in.png -o out.png %s", mistakes[_i][0]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, mistakes[_i][1]);
    ck_assert(!file_exists("out.png"));
}
END_TEST

START_TEST(the_library_converts_in_memory) {
    const tex_image image = {grey2x1, .pixels = (uint8_t[]){0, 255}};
    tex_convert_params params = tex_convert_defaults();
    params.resize = (tex_size){1, .height = 1};
    params.role = TEX_ROLE_COLOR;
    tex_image result;
    ASSERT_OK(tex_convert(&result, &image, &params, &last_error));
    ck_assert_int_eq(sample_at(&result, 0, 0, 0), 188);
    tex_image_free(&result);
    params.resize.width = 0;
    ASSERT_FAILS(tex_convert(&result, &image, &params, &last_error), "empty");
}
END_TEST

START_TEST(a_stream_with_a_role_is_saved_as_the_program_saves_it) {
    tex_image image = random_image((tex_shape){16, 16, 3, TEX_SAMPLE_U8}, 1);
    for (size_t i = 0; i < (size_t)16 * 16; i++)
        memcpy((uint8_t *)image.pixels + 3 * i, (uint8_t[]){120 + i % 16, 120 + i / 16, 255}, 3);
    save(&image, "in.png");
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_from_image(&stream, &image, NULL, &last_error));
    tex_stream_set_meaning(stream, (tex_meaning){.role = _i ? TEX_ROLE_NORMAL : TEX_ROLE_COLOR});
    ASSERT_OK(tex_stream_save(stream, "library.dds", NULL, &last_error));
    tex_stream_close(stream);
    tex_image_free(&image);
    ASSERT_EXITS(
        shell("texkit convert in.png --role %s -o program.dds && cmp program.dds library.dds",
              _i ? "normal" : "color"),
        0);
}
END_TEST

/* Blades of one colour, 5 in every 16 columns, over the same colour. */
START_TEST(grass_that_thins_out_in_mip_levels_is_warned_of) {
    tex_image image = random_image((tex_shape){64, 64, 4, TEX_SAMPLE_U8}, 1);
    for (size_t i = 0; i < (size_t)64 * 64; i++)
        memcpy((uint8_t *)image.pixels + 4 * i, (uint8_t[]){60, 180, 40, i % 16 % 3 == 1 ? 255 : 0},
               4);
    save(&image, "grass.png");
    tex_image_free(&image);
    ASSERT_CONTAINS(shell("texkit convert grass.png --role color -o a.dds").err, "--cutout");
    ck_assert_str_eq(shell("texkit convert grass.png --role color --cutout 0.5 -o a.dds").err, "");
}
END_TEST

TEST_MAIN(TIMES(a_stream_with_a_role_is_saved_as_the_program_saves_it, 2),
          ONCE(grass_that_thins_out_in_mip_levels_is_warned_of),
          EACH(a_size_may_be_a_share_or_the_longer_side, sizes),
          EACH(values_are_kept_even_under_zero_alpha, lossless),
          ONCE(depth_is_kept_unless_bits_are_given), EACH(a_missing_role_is_guessed_aloud, roles),
          ONCE(nothing_is_guessed_where_the_role_cannot_matter),
          ONCE(a_layout_makes_it_a_normal_map), ONCE(enlarging_wraps_unless_told_to_clamp),
          EACH(a_ramps_preset_stays_while_its_pixels_do, preset_cases),
          EACH(a_mistake_is_named_and_nothing_is_written, mistakes),
          ONCE(the_library_converts_in_memory))
