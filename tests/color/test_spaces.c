#include "color/spaces.h"
#include "support/support.h"

enum { SPACES = TEX_SPACE_HSV + 1 };

START_TEST(every_route_between_spaces_returns) {
    uint64_t seed = (uint64_t)_i;
    for (int i = 0; i < 200; i++) {
        const tex_color start = tex_rgb(random_unit(&seed), random_unit(&seed), random_unit(&seed));
        tex_color color = tex_color_convert(start, (tex_space)(_i / SPACES));
        color =
            tex_color_convert(tex_color_convert(color, (tex_space)(_i % SPACES)), TEX_SPACE_SRGB);
        for (int c = 0; c < 3; c++)
            ASSERT_QUIETLY(fabs(color.components[c] - start.components[c]) < 1e-9, "colour %d", i);
    }
}
END_TEST

START_TEST(greys_have_no_chroma) {
    for (int code = 0; code < 256; code++) {
        const double grey = code / 255.0;
        const tex_color color = tex_color_convert(tex_rgb(grey, grey, grey), TEX_SPACE_OKLCH);
        ASSERT_QUIETLY(color.components[1] < 1e-14, "grey %d", code);
        ASSERT_QUIETLY(fabs(color.components[0] - cbrt(tex_linear_from_srgb(grey))) < 1e-14,
                       "grey %d", code);
    }
}
END_TEST

START_TEST(float_forms_follow_the_exact_ones) {
    float table[256];
    tex_fill_linear_table(table, 256);
    ck_assert_float_eq_tol(table[128], 0.2158605F, 1e-7F);
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        double exact[3];
        for (int c = 0; c < 3; c++)
            exact[c] = table[random_below(&seed, i < 100 ? 2 : 256)];
        float fast[3];
        tex_oklab_from_linearf(fast, (float)exact[0], (float)exact[1], (float)exact[2]);
        tex_oklab_from_linear(exact, exact);
        for (int c = 0; c < 3; c++)
            ASSERT_QUIETLY(fabs(fast[c] - exact[c]) < 2e-6, "%g, not %g", fast[c], exact[c]);
    }
}
END_TEST

START_TEST(mapping_keeps_lightness_and_lands_inside) {
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        const tex_color wild = {
            .space = TEX_SPACE_OKLCH,
            .components = {random_unit(&seed), random_unit(&seed), 360 * random_unit(&seed)}};
        const tex_color mapped = tex_color_map_to_srgb(wild);
        for (int c = 0; c < 3; c++)
            ASSERT_QUIETLY(mapped.components[c] >= 0 && mapped.components[c] <= 1, "colour %d", i);
        const double lightness = tex_color_convert(mapped, TEX_SPACE_OKLAB).components[0];
        ASSERT_QUIETLY(fabs(lightness - wild.components[0]) < 0.025, "colour %d", i);
    }
}
END_TEST

TEST_MAIN(TIMES(every_route_between_spaces_returns, SPACES *SPACES), ONCE(greys_have_no_chroma),
          ONCE(float_forms_follow_the_exact_ones), ONCE(mapping_keeps_lightness_and_lands_inside))
