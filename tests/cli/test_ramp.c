/* The commands `ramp` and `presets`. */
#include "cli/images.h"

static void save_greys(const char *path, uint32_t width, uint32_t height, const uint8_t *greys) {
    save_pixels(path, (tex_shape){width, height, 1, TEX_SAMPLE_U8}, greys);
}

START_TEST(flags_override_the_source) {
    ASSERT_EXITS(shell("echo 'linear-gradient(black, white)' | texkit ramp - --width 4 --height 2 "
                       "--sampling EDGES --reverse --bits 16 -o - > out.png"),
                 0);
    tex_image image = load("out.png");
    ck_assert_uint_eq(image.shape.height, 2);
    for (uint32_t x = 0; x < 4; x++)
        ck_assert_int_eq(sample_at(&image, x, 1, 0), 21845 * (3 - x));
    tex_image_free(&image);
}
END_TEST

START_TEST(a_png_gives_its_preset_back) {
    ASSERT_EXITS(shell("set -e; for out in a.png a.json; do texkit ramp anime-atlas --bits 16 "
                       "--encoding linear -o $out; done; texkit ramp a.png -o b.JSON; "
                       "cmp a.json b.JSON; texkit ramp b.JSON -o b.png; cmp a.png b.png"),
                 0);
}
END_TEST

START_TEST(other_images_are_fitted_and_their_rows_picked) {
    save_greys("rows.tga", 4, 3, (const uint8_t[]){0, 0, 99, 99, 0, 0, 99, 99, 7, 7, 7, 7});
    shell_result result = shell("texkit ramp rows.tga -o out.json && cat out.json");
    ASSERT_CONTAINS(result.err, "its rows differ");
    ASSERT_CONTAINS(result.err, "fitted with 2 stops");
    ASSERT_CONTAINS(result.out, "{ \"position\": 0.5, \"color\": \"#636363\" }");
    result = shell("texkit ramp rows.tga --pick 2 -o out.json && cat out.json");
    ck_assert_ptr_null(strstr(result.err, "differ"));
    ASSERT_CONTAINS(result.out, "#070707");
    ck_assert_str_eq(shell("texkit ramp rows.tga --list").out, "  0\n  2\n");
    ASSERT_CONTAINS(shell("texkit ramp rows.tga --pick 3 -o out.json").err, "from 0 to 2");
}
END_TEST

START_TEST(dithered_rows_are_fitted_together) {
    save_greys("dither.png", 4, 2, (const uint8_t[]){50, 52, 50, 52, 52, 50, 54, 50});
    ASSERT_CONTAINS(shell("texkit ramp dither.png --tolerance 4 -o out.png").err, "fits them all");
    ASSERT_EXITS(shell("texkit diff dither.png out.png --max 4"), 0);
}
END_TEST

START_TEST(a_vertical_ramp_lights_the_sphere_as_its_image_does) {
    uint8_t greys[64][2];
    for (size_t y = 0; y < 64; y++)
        memset(greys[y], 254 - 4 * (int)y, 2);
    save_greys("tall.png", 2, 64, *greys);
    const shell_result result = shell("texkit ramp tall.png -o wide.png");
    ASSERT_CONTAINS(result.err, "from the bottom up");
    ASSERT_CONTAINS(result.err, "fitted with 2 stops");
    ASSERT_EXITS(shell("set -e; for r in tall wide; do texkit preview --ramp $r.png --size 32 -o "
                       "lit_$r.png; done; "
                       "texkit diff lit_tall.png lit_wide.png --max 2"),
                 0);
}
END_TEST

START_TEST(a_linear_image_is_not_decoded_again) {
    ASSERT_EXITS(shell("set -e; texkit ramp warm-cool --encoding linear -o a.tga; "
                       "texkit ramp a.tga --from-encoding linear -o a.json; grep '\"encoding\": "
                       "\"linear' a.json; "
                       "texkit ramp a.json -o b.tga; texkit diff a.tga b.tga --max 2"),
                 0);
}
END_TEST

static const char *const spellings[][2] = {
    {"'-webkit-linear-gradient(left, red, blue)'", "'linear-gradient(red, blue)'"},
    {"ink --softness 5%", "ink --softness 0.05"},
    {"ink --reverse false", "ink"},
    {"ink --sampling centres --format JPG", "ink --format jpeg"},
};

START_TEST(other_spellings_give_the_same_file) {
    ASSERT_EXITS(shell("texkit ramp %s -o - > a && texkit ramp %s -o - | cmp - a", spellings[_i][0],
                       spellings[_i][1]),
                 0);
}
END_TEST

START_TEST(linear_encoding_changes_the_flag_but_not_the_lighting) {
    write_text("grey.json", "{\"stops\": [\"#808080\"]}");
    ASSERT_EXITS(
        shell("set -e; for e in srgb linear; do "
              "texkit ramp grey.json --encoding $e --engine unity -o $e.png; "
              "texkit preview --ramp $e.png --size 32 -o lit_$e.png; done; "
              "texkit diff lit_srgb.png lit_linear.png --max 1; "
              "grep 'sRGBTexture: 1' srgb.png.meta; grep 'sRGBTexture: 0' linear.png.meta"),
        0);
}
END_TEST

START_TEST(the_gallery_shows_every_ramp) {
    ASSERT_EXITS(
        shell("set -e; for name in $(texkit presets | awk '$1 == \"ramp\" { print $2 }'); do "
              "grep -q \"/$name.png\" \"$SOURCE/docs/gallery.md\"; "
              "texkit ramp \"$SOURCE/docs/images/gallery/$name-ramp.png\" --height 8 -o a.json; "
              "texkit presets ramp/$name | cmp - a.json; done"),
        0);
}
END_TEST

START_TEST(an_atlas_prints_each_rows_v) {
    write_text("two.json", "{\"rows\": [{\"name\": \"day\", \"stops\": [\"red\"]}, "
                           "{\"name\": \"\\u001b[2Jnight\", \"stops\": [\"blue\"]}]}");
    const shell_result result = shell("texkit ramp two.json -o out.png");
    ck_assert_str_eq(result.out, "row 0  v = 0.75      day\nrow 1  v = 0.25      ?[2Jnight\n");
    ASSERT_CONTAINS(shell("texkit ramp two.json -o out.png --json").out, "0.25");
    ASSERT_EXITS(shell("texkit ramp two.json -o - | cmp - out.png"), 0);
    ASSERT_CONTAINS(shell("texkit ramp out.png --list").out, "  0  day\n");
}
END_TEST

START_TEST(a_file_wins_over_a_built_in_but_a_folder_does_not) {
    write_text("sunset", "ff0000\n");
    ASSERT_CONTAINS(shell("texkit ramp sunset -o a.json && cat a.json").out, "#ff0000");
    ASSERT_EXITS(shell("mkdir gold && texkit ramp gold -o gold"), 0);
    ck_assert(file_exists("gold/gold_ramp.png"));
}
END_TEST

START_TEST(several_sources_go_into_a_folder) {
    ASSERT_EXITS(shell("texkit ramp ink nothing 'linear-gradient(rgb(0 0 0 / .5), red)' -o out"),
                 2);
    ck_assert(file_exists("out/ink_ramp.png") && file_exists("out/gradient_ramp.png"));
    ASSERT_CONTAINS(shell("texkit ramp ink ink -o twice/").err, "both be written");
    ck_assert(!file_exists("twice/ink_ramp.png"));
}
END_TEST

static const char *const mistakes[][2] = {
    {"ramp warm-col -o out.png", "did you mean \"warm-cool\"?"},
    {"ramp . -o out.png", "is a folder"},
    {"ramp warm-cool", "no terminal"},
    {"ramp warm-cool --width 40000 -o out.png", "from 1 to 32768"},
    {"ramp warm-cool --width 32768 --height 32768 -o out.png", "32768"},
    {"ramp warm-cool --list -o out.png", "no -o"},
    {"ramp warm-cool --engine unity -o out.json", "--engine"},
    {"ramp warm-cool --format tga -o out.json", "--format says tga"},
    {"ramp warm-cool --no-reverse -o out.png", "did you mean --reverse=false?"},
    {"ramp 'linear-gradient (red, blue)' -o out.png", "a space before its bracket"},
    {"ramp 'linear-gradient(red, #ffg)' -o out.png", "CSS gradient: \"#ffg\""},
    {"ramp - -o out.png < /dev/zero", "limit of 16 MiB"},
    {"presets warm-col", "did you mean \"warm-cool\"?"},
};

START_TEST(mistakes_exit_2_and_write_nothing) {
    const shell_result result = shell("texkit %s", mistakes[_i][0]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, mistakes[_i][1]);
    ck_assert(!file_exists("out.png") && !file_exists("out.json"));
}
END_TEST

START_TEST(draws_the_strip_beside_its_spheres) {
    const shell_result result = shell("texkit ramp anime-atlas --display blocks");
    ASSERT_EXITS(result, 0);
    ASSERT_CONTAINS(result.out, "▀");
    ASSERT_CONTAINS(result.out, "anime-atlas");
}
END_TEST

START_TEST(presets_lists_and_prints) {
    const char *plain = shell("texkit presets").out;
    ASSERT_CONTAINS(plain, "warm-cool");
    ASSERT_CONTAINS(plain, "\nmask ");
    ck_assert_ptr_null(strchr(plain, '\x1b'));
    ASSERT_CONTAINS(shell("texkit presets --display blocks").out, "\x1b[");
    ASSERT_CONTAINS(shell("texkit presets --json").out, "\"description\"");
    ASSERT_EXITS(
        shell("texkit presets Ramp/Warm-Cool | cmp - \"$SOURCE/presets/ramps/warm-cool.json\""), 0);
}
END_TEST

TEST_MAIN(ONCE(a_vertical_ramp_lights_the_sphere_as_its_image_does),
          ONCE(a_linear_image_is_not_decoded_again),
          EACH(other_spellings_give_the_same_file, spellings), ONCE(flags_override_the_source),
          ONCE(a_png_gives_its_preset_back), ONCE(other_images_are_fitted_and_their_rows_picked),
          ONCE(an_atlas_prints_each_rows_v),
          ONCE(a_file_wins_over_a_built_in_but_a_folder_does_not),
          ONCE(several_sources_go_into_a_folder), EACH(mistakes_exit_2_and_write_nothing, mistakes),
          ONCE(draws_the_strip_beside_its_spheres), ONCE(presets_lists_and_prints),
          ONCE(dithered_rows_are_fitted_together),
          ONCE(linear_encoding_changes_the_flag_but_not_the_lighting),
          ONCE(the_gallery_shows_every_ramp))
