/* Palettes as other programs save them, and positions that were meant as percentages. */
#include "ramp/ramps.h"

#include <stdlib.h>

static const struct {
    const char *name;
    const char *text;
    size_t count;
    const char *last;
} palettes[] = {
    {"a.txt", ";paint.net Palette File\r\n;Colors: 2\r\nFF102030\r\nFF4050FF\r\n", 2, "#4050ff"},
    {"a", "; comment\nFF102030 ; ink\n\n; more\n80405060", 2, "#40506080"},
    {"a", "FF102030\nFF405060\n", 2, "#405060"},
    {"a.txt", "102030ff\n405060ff\n", 2, "#405060"},
    {"a.hex", "ff102030\nff405060\n", 2, "#ff405060"},
    {"a.pal", "JASC-PAL\r\n0100\r\n3\r\n0 0 0\r\n16 32 48\r\n64 80 96\r\n", 3, "#405060"},
    {"a.pal", "JASC-PAL\n0100\n1\n64 80 96 128", 1, "#40506080"},
};

static void assert_bands(const char *name, size_t count, const char *last) {
    tex_ramp *ramp = NULL;
    const tex_stop *stops = NULL;
    char color[TEX_COLOR_TEXT_SIZE];
    ASSERT_OK(tex_ramp_load(&ramp, name, NULL, NULL, &last_error));
    ck_assert_uint_eq(tex_ramp_stops(ramp, 0, &stops), count);
    ck_assert_double_eq(stops[count - 1].position, (double)(count - 1) / (double)count);
    ck_assert_int_eq(tex_ramp_get_params(ramp).mixing.ease, TEX_EASE_CONSTANT);
    tex_color_format(stops[count - 1].color, color);
    ck_assert_str_eq(color, last);
    tex_ramp_free(ramp);
}

START_TEST(a_palette_gives_its_bands) {
    write_text(palettes[_i].name, palettes[_i].text);
    assert_bands(palettes[_i].name, palettes[_i].count, palettes[_i].last);
}
END_TEST

START_TEST(the_white_that_fills_up_a_paint_net_palette_is_no_band) {
    const char *text = "; paint.net\nFFFFFFFF\nFF405060\n";
    for (int i = 2; i < 96; i++)
        text = text_of("%sFFFFFFFF\n", text);
    write_text("a.txt", text);
    assert_bands("a.txt", 2, "#405060");
}
END_TEST

static const char *const refused[][2] = {
    {"JASC-PAL\n0100\n3\n0 0 0\n", "cut off after 1 of 3"},
    {"JASC-PAL\n0100\n1\n0 0 300\n", "line 4"},
    {";paint.net\nFF102030\nFF1020\nFF10\n", "line 4"},
    {"{'stops': [{'position': 0, 'color': 'red'}, {'position': 50, 'color': 'tan'}, {'position': "
     "100, 'color': 'blue'}]}",
     "\"50%\""},
    {"{'rows': [{'stops': ['red', {'position': '100', 'color': 'blue'}]}]}", "\"100%\""},
};

START_TEST(a_slip_is_named) {
    tex_ramp *ramp = NULL;
    ASSERT_FAILS(decode_text(&ramp, refused[_i][0], ""), refused[_i][1]);
}
END_TEST

START_TEST(a_far_position_with_a_unit_is_kept_and_saved) {
    uint64_t seed = (uint64_t)_i;
    const double percent = _i ? 500 + 1e4 * random_unit(&seed) : 600;
    tex_ramp *ramps[2] = {0};
    const tex_stop *stops[2];
    char *json = NULL;
    ASSERT_OK(decode_text(&ramps[0], text_of("linear-gradient(red, blue %.17g%%)", percent), ""));
    ASSERT_OK(tex_ramp_to_json(&json, ramps[0], &last_error));
    ASSERT_OK(decode_text(&ramps[1], json, ""));
    for (size_t i = 0; i < 2; i++)
        tex_ramp_stops(ramps[i], 0, &stops[i]);
    ck_assert_double_eq_tol(stops[0][1].position, percent / 100, 1e-9);
    ck_assert_double_eq(stops[1][1].position, stops[0][1].position);
    free(json);
    tex_ramp_free(ramps[0]);
    tex_ramp_free(ramps[1]);
}
END_TEST

TEST_MAIN(EACH(a_palette_gives_its_bands, palettes),
          ONCE(the_white_that_fills_up_a_paint_net_palette_is_no_band),
          EACH(a_slip_is_named, refused), TIMES(a_far_position_with_a_unit_is_kept_and_saved, 20))
