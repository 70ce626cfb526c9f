#include "io/replace.h"
#include "ramp/preset.h"
#include "support/support.h"

#include <tex/file.h>
#include <tex/ramp.h>

static char notices[4096];

static void hear(void *user, tex_severity severity, const char *message) {
    (void)user;
    (void)severity;
    strncat(notices, message, sizeof notices - strlen(notices) - 1);
}

/* `key` may be NULL. */
static tex_ramp *load(const char *source, const char *key, const char *value) {
    tex_ramp_load_params params = tex_ramp_load_defaults();
    if (key)
        ASSERT_OK(tex_params_set(tex_ramp_load_table(), &params, key, value, &last_error));
    tex_ramp *ramp = NULL;
    ASSERT_OK(tex_ramp_load(&ramp, source, &params, &(tex_context){.notice = hear}, &last_error));
    return ramp;
}

static void assert_row_is(const tex_ramp *atlas, size_t row, tex_ramp *expected) {
    for (int i = 0; i <= 20; i++) {
        const tex_color actual = tex_ramp_evaluate(atlas, row, i / 20.0);
        const tex_color wanted = tex_ramp_evaluate(expected, 0, i / 20.0);
        ck_assert_mem_eq(actual.components, wanted.components, sizeof wanted.components);
    }
    tex_ramp_free(expected);
}

static void save_text(const char *path, const char *text) {
    ASSERT_OK(tex_file_save(path, text, strlen(text), &last_error));
}

static tex_status append_path(void *user, const char *path, tex_error *error) {
    (void)error;
    *(const char **)user = text_of("%s%s ", *(const char **)user, path);
    return TEX_OK;
}

START_TEST(a_row_looks_as_its_source_does_but_for_its_own_keys) {
    save_text("a/parts/dusk.json", "{\"space\": \"oklab\", \"stops\": [\"navy\", \"gold\"]}");
    save_text("a/atlas.json",
              "{\"ease\": \"constant\", \"rows\": [\"warm-cool\", \"parts/dusk.json\", "
              "{\"input\": \"parts/dusk.json\", \"space\": \"srgb\"}, "
              "{\"name\": \"x\", \"input\": \"anime-atlas\", \"pick\": \"hair-cool\"}]}");
    tex_ramp *atlas = load("a/atlas.json", NULL, NULL);
    assert_row_is(atlas, 0, load("warm-cool", NULL, NULL));
    assert_row_is(atlas, 1, load("linear-gradient(in oklab, navy, gold)", NULL, NULL));
    assert_row_is(atlas, 2, load("linear-gradient(navy, gold)", NULL, NULL));
    assert_row_is(atlas, 3, load("anime-atlas", "pick", "hair-cool"));
    static const char *const names[] = {"warm-cool", "dusk", "", "x"};
    for (size_t i = 0; i < TEX_COUNT_OF(names); i++)
        ck_assert_str_eq(tex_ramp_row_name(atlas, i), names[i]);

    char *json = NULL;
    ASSERT_OK(tex_ramp_to_json(&json, atlas, &last_error));
    ck_assert_ptr_null(strstr(json, "input"));
    free(json);
    tex_ramp_free(atlas);
    const char *inputs = "";
    ASSERT_OK(tex_ramp_inputs("a/atlas.json", append_path, (void *)&inputs, &last_error));
    ck_assert_str_eq(inputs, "a/atlas.json a/parts/dusk.json a/parts/dusk.json ");
}
END_TEST

static const char *const bad_rows[][2] = {{"\"self.json\"", "circle"},
                                          {"\"anime-atlas\"", "\"pick\""},
                                          {"\"warm-col\"", "warm-cool"},
                                          {"\"-\"", "pipe"},
                                          {"{\"input\": \"gold\", \"width\": 4}", "every row"}};

START_TEST(a_bad_source_is_named) {
    write_text("self.json", text_of("{\"rows\": [%s]}", bad_rows[_i][0]));
    tex_ramp *ramp = NULL;
    ASSERT_FAILS(tex_ramp_load(&ramp, "self.json", NULL, NULL, &last_error), bad_rows[_i][1]);
    ASSERT_CONTAINS(last_error.message, "rows[0]");
}
END_TEST

START_TEST(all_takes_every_gradient_that_can_be_read) {
    write_text("a.json", "[{\"name\": \"A\", \"colors\": [\"#000\", \"#f00\"]}, "
                         "{\"name\": \"B\", \"colors\": [\"#000\", \"nonsense\"]}, "
                         "{\"name\": \"A\", \"colors\": [\"#00f\", \"#fff\"]}]");
    tex_ramp *atlas = load("a.json", "all", "true");
    ck_assert_uint_eq(tex_ramp_row_count(atlas), 2);
    ck_assert_str_eq(tex_ramp_row_name(atlas, 1), "A 2");
    assert_row_is(atlas, 1, load("linear-gradient(blue, white)", NULL, NULL));
    ASSERT_CONTAINS(notices, "left out gradient 1 (B)");
    tex_ramp_free(atlas);
}
END_TEST

/* A letter for each pixel row, and how many rows the atlas has. */
static const struct {
    const char *rows;
    size_t count;
} banded[] = {{"aaabbbbbbccc", 4}, {"aabbbcc", 7}, {"aaaa", 1}, {"abab", 4}};

START_TEST(an_atlas_image_comes_back_row_for_row) {
    const uint32_t height = (uint32_t)strlen(banded[_i].rows);
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){90, height, 3, TEX_SAMPLE_U8}, &last_error));
    for (size_t i = 0; i < (size_t)270 * height; i++) {
        const size_t x = i % 270 / 3;
        const size_t band = (size_t)(banded[_i].rows[i / 270] - 'a');
        ((uint8_t *)image.pixels)[i] =
            (uint8_t)(x < 20 + 9 * band ? 30 * band : x * x / 40 + i % 3);
    }
    ASSERT_OK(tex_image_save(&image, "atlas.tga", NULL, &last_error));
    tex_ramp *atlas = load("atlas.tga", "all", "true");
    ck_assert_uint_eq(tex_ramp_row_count(atlas), banded[_i].count);
    tex_image baked;
    ASSERT_OK(tex_ramp_bake(&baked, atlas, &last_error));
    ck_assert_mem_eq(&baked.shape, &image.shape, sizeof image.shape);
    for (size_t i = 0; i < (size_t)270 * height; i++)
        ASSERT_QUIETLY(abs(((uint8_t *)baked.pixels)[i] - ((uint8_t *)image.pixels)[i]) <= 2,
                       "sample %zu", i);
    tex_image_free(&baked);
    tex_image_free(&image);
    tex_ramp_free(atlas);
}
END_TEST

/* Stripes of very unequal width, from dark to light, and then a clear one. */
static const uint8_t stripes[][4] = {{20, 10, 40, 255},   {90, 30, 30, 255},    {60, 140, 70, 255},
                                     {220, 170, 90, 255}, {250, 240, 220, 255}, {255, 0, 255, 0}};
static const uint32_t stripe_ends[] = {8, 200, 230, 240, 300, 400};

START_TEST(from_colors_gives_the_pictures_own_without_specks) {
    tex_image image;
    uint64_t seed = (uint64_t)_i;
    ASSERT_OK(tex_image_create(&image, (tex_shape){400, 300, 4, TEX_SAMPLE_U8}, &last_error));
    for (size_t i = 0; i < (size_t)400 * 300; i++) {
        size_t stripe = 0;
        while (i % 400 >= stripe_ends[stripe])
            stripe++;
        const bool blot = i % 400 / 6 == 9 && i / 400 / 6 == 9;
        const uint8_t speck[] = {0, blot ? 0 : 255, 255, 255};
        const bool is_speck = blot || random_below(&seed, 60) == 0;
        memcpy((uint8_t *)image.pixels + 4 * i, is_speck ? speck : stripes[stripe], 4);
    }
    ASSERT_OK(tex_image_save(&image, "picture.png", NULL, &last_error));
    tex_ramp *ramp = load("picture.png", "from-colors", _i ? "5" : "9");
    const tex_stop *stops = NULL;
    ck_assert_uint_eq(tex_ramp_stops(ramp, 0, &stops), 5);
    for (size_t i = 0; i < 5; i++) {
        ck_assert_double_eq(stops[i].position, (double)i / 4);
        for (size_t c = 0; c < 3; c++)
            ck_assert_double_eq_tol(stops[i].color.components[c] * 255, stripes[i][c], 1e-9);
    }
    tex_ramp_free(ramp);
    tex_image_free(&image);
}
END_TEST

START_TEST(a_photograph_given_as_a_ramp_gets_a_hint) {
    tex_image image = random_image((tex_shape){48, 48, 3, TEX_SAMPLE_U8}, 1);
    ASSERT_OK(tex_image_save(&image, "photo.png", NULL, &last_error));
    tex_ramp_free(load("photo.png", NULL, NULL));
    ASSERT_CONTAINS(notices, "--from-colors");
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(ONCE(a_row_looks_as_its_source_does_but_for_its_own_keys),
          EACH(a_bad_source_is_named, bad_rows), ONCE(all_takes_every_gradient_that_can_be_read),
          EACH(an_atlas_image_comes_back_row_for_row, banded),
          TIMES(from_colors_gives_the_pictures_own_without_specks, 3),
          ONCE(a_photograph_given_as_a_ramp_gets_a_hint))
