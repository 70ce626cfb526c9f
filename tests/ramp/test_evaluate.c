#include "ramp/ramps.h"

#define GREYS "'stops': ['black', 'white']}"
#define EDGE(a, b)                                                                                 \
    "'stops': [{'position': 0.5, 'color': '" a "'}, {'position': 0.5, 'color': '" b "'}]}"

static const ramp_case mixes[] = {
    {"{'space': 'oklab', 'stops': ['blue', 'yellow']}", "0.5=108,171,199"},
    {"{'space': 'oklch', 'stops': ['blue', 'yellow']}", "0.5=0,189,176"},
    {"{'space': 'oklch', 'gamut': 'clip', 'stops': ['blue', 'yellow']}", "0.5=0,207,189"},
    {"{'space': 'hsl', 'stops': ['hsl(350 100% 50%)', 'hsl(10 100% 50%)']}", "0.5=255,0,0"},
    {"{'space': 'hsv', 'stops': ['red', 'blue']}", "0.5=255,0,255"},
    {"{'space': 'hsv', 'hue': 'longer', 'stops': ['red', 'blue']}", "0.5=0,255,0"},
    {"{'space': 'hsl', 'hue': 'increasing', 'stops': ['blue', 'lime']}", "0.5=255,0,0"},
    {"{'space': 'hsl', 'hue': 'decreasing', 'stops': ['lime', 'blue']}", "0.5=255,0,0"},
    {"{'space': 'hsl', 'hue': 'longer', 'ease': 'constant', 'stops': ['red', 'red']}",
     "0.5=255,0,0"},
    /* A grey takes each neighbour's hue in turn, even if it was written with its own. */
    {"{'space': 'hsv', 'stops': ['lime', 'hsl(0 0% 100%)', 'blue']}",
     "0.25=127.5,255,127.5 0.75=127.5,127.5,255"},
    {"{'stops': ['rgb(none 0 0)', 'rgb(200 100 0)']}", "0.5=200,50,0"},
    {"{'stops': ['white', 'transparent']}", "0.5=255,255,255,128"},
    {"{'alpha': 'straight', 'stops': ['white', 'transparent']}", "0.5=128,128,128,128"},
    {"{'stops': [[1, 0, 0, 0.2], [0, 0, 1, 0.6]]}", "0.5=64,0,191,102"},

    {"{'reverse': true, 'stops': [{'color': 'red', 'ease': 'constant'}, "
     "{'position': 0.25, 'color': 'blue'}]}",
     "0=0,0,255 0.749=0,0,255 0.751=255,0,0 1=255,0,0"},
    {"{'stops': [{'position': 0, 'color': 'lime'}, {'position': 1, 'color': 'blue'}, "
     "{'position': 0.5, 'color': 'red'}]}",
     "0.5=255,0,0"},
    {"{'stops': ['black', {'position': '150%', 'color': 'white'}]}", "1=170,170,170"},
    {"{'stops': [{'position': '120deg', 'color': 'black'}, {'position': '60deg', 'color': "
     "'white'}]}",
     "0=0,0,0 0.25=0,0,0 0.375=64,64,64 0.75=255,255,255 1=255,255,255"},
    {"{'stops': ['red', 'lime', {'position': 0.4, 'color': 'blue'}, 'black', 'white']}",
     "0.2=0,255,0 0.7=0,0,0"},
    {"{'stops': ['teal']}", "-1=0,128,128 2=0,128,128"},
    {"{" EDGE("red", "blue"), "0.4999=255,0,0 0.5=0,0,255"},

    {"{'ease': 'smooth', " GREYS, "0.25=39.8,39.8,39.8"},
    {"{'stops': [{'color': 'black', 'midpoint': 0.25}, 'white']}",
     "0.25=127.5,127.5,127.5 0.64=204,204,204"},
    {"{'ease': 'smooth', 'stops': [{'color': 'black', 'midpoint': 0.25}, 'white']}",
     "0.0625=39.8,39.8,39.8"},
    {"{'stops': [{'color': 'black', 'midpoint': 1}, 'white']}", "0.99=0,0,0"},
    {"{'stops': [{'color': 'black', 'midpoint': 0}, 'white']}", "0.01=255,255,255"},
    {"{'ease': 'cubic', " GREYS, "0.25=63.75,63.75,63.75"},
    /* Slopes of 1 at the end and 0 at the peak: a half, and an eighth more. */
    {"{'ease': 'cubic', 'stops': ['black', 'white', 'black']}", "0.25=159.4,159.4,159.4"},

    {"{'softness': 0.2, " EDGE("black", "white"),
     "0.4=0,0,0 0.45=39.8,39.8,39.8 0.5=127.5,127.5,127.5 0.6=255,255,255"},
    {"{'softness': 0.2, 'space': 'oklab', " EDGE("blue", "yellow"), "0.5=108,171,199"},
    {"{'softness': 0.2, 'ease': 'constant', 'stops': ['black', {'position': 0.3, 'color': 'red'}]}",
     "0.2=0,0,0 0.35=215.2,0,0"},
    {"{'softness': 0.5, " GREYS, "0.1=25.5,25.5,25.5"},
    /* A band narrower than the softness fades: smoothstep(0.75) - smoothstep(0.25). */
    {"{'softness': 0.2, 'ease': 'constant', 'stops': ['black', {'position': 0.45, 'color': 'red'}, "
     "{'position': 0.55, 'color': 'black'}]}",
     "0.5=175.3,0,0"},
};

START_TEST(mixes_as_specified) {
    assert_case(&mixes[_i], 1);
}
END_TEST

START_TEST(white_to_blue_keeps_the_hue_of_blue) {
    tex_ramp *ramp = ramp_of("{'space': 'oklch', 'stops': ['white', 'blue']}");
    for (int i = 1; i <= 10; i++) {
        /* Only the gamut mapping's last clip moves it. */
        const tex_color color = tex_ramp_evaluate(ramp, 0, i / 10.0);
        ck_assert_double_eq_tol(tex_color_convert(color, TEX_SPACE_OKLCH).components[2], 264.05, 7);
    }
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(cubic_never_overshoots) {
    uint64_t seed = (uint64_t)_i;
    tex_stop stops[4];
    for (int i = 0; i < 4; i++) {
        const double grey = _i == 0 ? 0.2 + 0.6 * (i >= 2) : random_unit(&seed);
        stops[i] = tex_stop_at((i + 0.9 * random_unit(&seed)) / 4, tex_rgb(grey, grey, grey));
    }
    tex_ramp_params params = tex_ramp_defaults();
    params.mixing.ease = TEX_EASE_CUBIC;
    tex_ramp *ramp = NULL;
    ASSERT_OK(tex_ramp_create(&ramp, stops, 4, &params, &last_error));
    for (const tex_stop *left = stops; left < stops + 3; left++) {
        const double goal = left[1].color.components[0];
        double value = left->color.components[0];
        for (int step = 1; step <= 100; step++) {
            const double t = left->position + (left[1].position - left->position) * step / 100;
            const double next = tex_ramp_evaluate(ramp, 0, t).components[0];
            ASSERT_QUIETLY(next >= fmin(value, goal) - 1e-9 && next <= fmax(value, goal) + 1e-9,
                           "%g at %g", next, t);
            value = next;
        }
    }
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(cubic_has_no_corner_at_a_stop) {
    tex_ramp *ramp = ramp_of("{'ease': 'cubic', 'stops': ['black', {'position': 0.2, 'color': "
                             "'gray'}, 'white']}");
    double greys[3];
    for (int i = 0; i < 3; i++)
        greys[i] = tex_ramp_evaluate(ramp, 0, 0.2 + (i - 1) * 1e-5).components[0];
    ck_assert_double_eq_tol((greys[1] - greys[0]) / (greys[2] - greys[1]), 1, 1e-3);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(softness_leaves_no_jump) {
    uint64_t seed = (uint64_t)_i;
    tex_stop stops[8];
    for (size_t i = 0; i < TEX_COUNT_OF(stops); i++) {
        stops[i] = tex_stop_at(random_below(&seed, 11) / 10.0,
                               tex_rgb(random_unit(&seed), random_unit(&seed), random_unit(&seed)));
        stops[i].ease = (tex_ease)random_below(&seed, TEX_EASE_CUBIC + 1);
    }
    tex_ramp_params params = tex_ramp_defaults();
    params.mixing.softness = 0.05 + random_unit(&seed) / 2;
    tex_ramp *ramp = NULL;
    ASSERT_OK(tex_ramp_create(&ramp, stops, TEX_COUNT_OF(stops), &params, &last_error));
    for (int i = 0; i < 2000; i++) {
        const double step = tex_ramp_evaluate(ramp, 0, (i + 1) / 2000.0).components[1] -
                            tex_ramp_evaluate(ramp, 0, i / 2000.0).components[1];
        ASSERT_QUIETLY(fabs(step) < 0.03, "a jump of %g at %d", step, i);
    }
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(refuses_bad_stops_from_callers) {
    tex_ramp *ramp = NULL;
    tex_stop stop = tex_stop_at(NAN, tex_rgb(0, 0, 0));
    ASSERT_FAILS(tex_ramp_create(&ramp, &stop, 0, NULL, &last_error), "no colours");
    ASSERT_FAILS(tex_ramp_create(&ramp, &stop, 1, NULL, &last_error), "stop 0: position");
    stop = tex_stop_at(0, tex_rgb(INFINITY, 0, 0));
    ASSERT_FAILS(tex_ramp_create(&ramp, &stop, 1, NULL, &last_error), "stop 0: color");
    ck_assert_ptr_null(ramp);
}
END_TEST

TEST_MAIN(EACH(mixes_as_specified, mixes), ONCE(white_to_blue_keeps_the_hue_of_blue),
          TIMES(cubic_never_overshoots, 20), ONCE(cubic_has_no_corner_at_a_stop),
          TIMES(softness_leaves_no_jump, 20), ONCE(refuses_bad_stops_from_callers))
