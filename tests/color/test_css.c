#include "support/support.h"

#include <tex/color.h>

static const struct {
    const char *text;
    double rgba[4]; /* of 255 */
} spellings[] = {
    {"#ff8000", {255, 128, 0, 255}},
    {"FF8000", {255, 128, 0, 255}},
    {" #F80 ", {255, 136, 0, 255}},
    {"#f804", {255, 136, 0, 68}},
    {"#10203040", {16, 32, 48, 64}},
    {"RebeccaPurple", {102, 51, 153, 255}},
    {"aliceblue", {240, 248, 255, 255}},
    {"yellowgreen", {154, 205, 50, 255}},
    {"transparent", {0, 0, 0, 0}},
    {"rgb(255, 128, 0)", {255, 128, 0, 255}},
    {"RGBA(255,128,0,.2)", {255, 128, 0, 51}},
    {"rgb(100% 20% 0% / 40%)", {255, 51, 0, 102}},
    {"rgb(300 -5 none)", {255, 0, 0, 255}},
    {"hsl(120, 100%, 25%)", {0, 127.5, 0, 255}},
    {"hsl(0.5turn 100 50)", {0, 255, 255, 255}},
    {"hsla(-120deg 100% 50% / 1)", {0, 0, 255, 255}},
    {"hsl(200grad 100% 50%)", {0, 255, 255, 255}},
    {"hsv(60 100% 40%)", {102, 102, 0, 255}},
    {"hwb(240 20% 40%)", {51, 51, 153, 255}},
    {"hwb(0 80% 80%)", {127.5, 127.5, 127.5, 255}},
    {"color(srgb 0.2 40% 1)", {51, 102, 255, 255}},
    {"color(srgb-linear 0.5 0 1)", {187.516, 0, 255, 255}},
    /* Red, and the examples of CSS Color 4. */
    {"oklab(0.627955 0.224863 0.125846)", {255, 0, 0, 255}},
    {"oklch(62.7955% 0.257683 29.2339)", {255, 0, 0, 255}},
    {"lab(54.2905 80.8049 69.891)", {255, 0, 0, 255}},
    {"lch(54.2905% 106.837 40.8577)", {255, 0, 0, 255}},
    {"color(display-p3 0.917488 0.200287 0.138561)", {255, 0, 0, 255}},
};

START_TEST(reads_each_notation) {
    tex_color color;
    ASSERT_OK(tex_color_parse(&color, spellings[_i].text, &last_error));
    color = tex_color_convert(color, TEX_SPACE_SRGB);
    for (int c = 0; c < 4; c++)
        ck_assert_double_eq_tol(255 * (c < 3 ? color.components[c] : color.alpha),
                                spellings[_i].rgba[c], 0.02);
}
END_TEST

static const char *const mistakes[][2] = {
    {"#ffg", "\"#ffg\" is not a colour; use #rgb or #rrggbb"},
    {"#12345", "use #rgb or #rrggbb"},
    {"", "use #rrggbb, a CSS name"},
    {"tomatoe", "did you mean \"tomato\"?"},
    {"rgb(1, 2)", "write it like rgb("},
    {"rgb(1 2 3", "write it like rgb("},
    {"rgb(nan 0 0)", "is not a colour"},
    {"rgb(1e999 0 0)", "is not a colour"},
    {"cmyk(0 0 0 0)", "use rgb(), hsl()"},
    {"color(rec2020 1 0 0)", "display-p3"},
    {"red blue", "one colour"},
};

START_TEST(explains_mistakes) {
    tex_color color;
    ASSERT_FAILS(tex_color_parse(&color, mistakes[_i][0], &last_error), mistakes[_i][1]);
}
END_TEST

static const char *const canonical[] = {
    "#ff8000",
    "#ff800080",
    "rgb(255 128 0 / 0.5)",
    "hsl(30 57% 29%)",
    "hsv(300 0.7% 100%)",
    "hsl(0 2e-3% 0%)",
    "color(srgb 0.5 1.5 -0.25)",
    "oklab(0.5 -0.1 0)",
    "oklch(0.7 0 none)",
    "color(srgb-linear 0.2 0.2 0.2 / none)",
};

START_TEST(writes_what_it_read) {
    tex_color color;
    char text[TEX_COLOR_TEXT_SIZE];
    ASSERT_OK(tex_color_parse(&color, canonical[_i], &last_error));
    tex_color_format(color, text);
    ck_assert_str_eq(text, canonical[_i]);
}
END_TEST

START_TEST(any_color_survives_as_text) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        tex_color color = tex_rgb(random_unit(&seed), random_unit(&seed), random_unit(&seed));
        color.alpha = random_unit(&seed);
        color = tex_color_convert(color, (tex_space)(i % (TEX_SPACE_HSV + 1)));
        char text[TEX_COLOR_TEXT_SIZE];
        tex_color_format(color, text);
        tex_color back;
        bool same = tex_color_parse(&back, text, NULL) == TEX_OK && back.space == color.space &&
                    back.alpha == color.alpha;
        for (int c = 0; c < 3; c++)
            same = same && back.components[c] == color.components[c];
        ASSERT_QUIETLY(same, "%s", text);
    }
}
END_TEST

TEST_MAIN(EACH(reads_each_notation, spellings), EACH(explains_mistakes, mistakes),
          EACH(writes_what_it_read, canonical), ONCE(any_color_survives_as_text))
