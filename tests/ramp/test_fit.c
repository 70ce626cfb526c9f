#include "ramp/fit.h"
#include "ramp/ramps.h"

/* Fits the top row, checks the promise texel by texel, and frees the image. */
static tex_ramp *fit_within(tex_image image, double tolerance) {
    tex_ramp *ramp = NULL;
    ASSERT_OK(tex_fit_rows(&ramp, &image, 0, 1, tolerance, &last_error));
    tex_image back = baked(ramp);
    ck_assert_uint_eq(back.shape.width, image.shape.width);
    double worst = 0;
    for (uint32_t x = 0; x < image.shape.width; x++) {
        float wanted[4];
        float found[4];
        tex_image_pixel(&image, x, 0, wanted);
        tex_image_pixel(&back, x, 0, found);
        for (int c = 0; c < 4; c++)
            worst = fmax(worst, 255 * fabs((double)wanted[c] - found[c]));
    }
    ck_assert_double_le(worst, tolerance + 1e-4);
    ck_assert_double_eq_tol(tex_ramp_fit_error(ramp), worst, 1e-3);
    tex_image_free(&back);
    tex_image_free(&image);
    return ramp;
}

static tex_ramp *refit(const char *preset, double tolerance) {
    tex_ramp *original = ramp_of(preset);
    const tex_image image = baked(original);
    tex_ramp_free(original);
    return fit_within(image, tolerance);
}

static const struct {
    const char *preset;
    size_t most_stops;
} shapes[] = {
    {"{'stops': ['teal']}", 1},
    {"{'width': 1, 'stops': ['red', 'blue']}", 1},
    {"{'width': 2, 'stops': ['red', 'blue']}", 2},
    {"{'width': 16, 'stops': ['red', 'blue']}", 2},
    {"{'width': 32768, 'stops': ['black', 'white']}", 2},
    {"{'stops': ['navy', 'crimson', 'gold', 'white']}", 4},
    {"{'bits': 16, 'stops': ['navy', 'crimson', 'gold'], 'width': 255}", 3},
    {"{'alpha': 'straight', 'stops': ['#ff000000', 'blue']}", 2},
    {"linear-gradient(black, red 50%, blue 50%, white)", 4},
    {"{'ease': 'smooth', 'stops': ['black', 'white']}", 11},
    {"{'space': 'oklch', 'stops': ['blue', 'yellow']}", 24},
};

START_TEST(fits_with_few_stops) {
    tex_ramp *ramp = refit(shapes[_i].preset, 2);
    ck_assert_uint_le(stop_count_of(ramp), shapes[_i].most_stops);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(finds_bands_as_hard_edges) {
    tex_ramp *ramp = refit("linear-gradient(#203040 25%, #283848 25% 62.5%, #fff 62.5%)", 2);
    const tex_stop *stops = NULL;
    ck_assert_uint_eq(tex_ramp_stops(ramp, 0, &stops), 3);
    ck_assert_int_eq(tex_ramp_get_params(ramp).mixing.ease, TEX_EASE_CONSTANT);
    ck_assert_double_eq(stops[1].position, 0.25);
    assert_colors(ramp, "0.6249=40,56,72 0.625=255,255,255", 1e-9);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(finds_a_hard_edge_between_slopes) {
    tex_ramp *ramp = refit("linear-gradient(black, red 50%, blue 50%, white)", 2);
    assert_colors(ramp, "0.49999=255,0,0 0.5=0,0,255", 2);
    tex_ramp_free(ramp);
}
END_TEST

static const struct {
    uint32_t width;
    uint8_t greys[12];
    const char *colors;
} narrow[] = {
    {2, {60, 255}, "0=60,60,60 0.49=60,60,60 0.5=255,255,255"},
    {3, {0, 128, 255}, "0.33=0,0,0 0.34=128,128,128 0.66=128,128,128 0.67=255,255,255"},
    {10,
     {9, 90, 30, 200, 70, 250, 20, 150, 99, 180},
     "0=9,9,9 0.301=200,200,200 0.399=200,200,200"},
    /* No line, so nothing darker than the first texel is made up. */
    {12, {40, 70, 90, 100, 110, 120, 130, 140, 150, 160, 170, 180}, "0=40,40,40 0.5=125,125,125"},
};

START_TEST(a_narrow_image_gains_no_colours) {
    const tex_shape shape = {narrow[_i].width, 1, 1, TEX_SAMPLE_U8};
    tex_ramp *ramp = fit_within(image_of(shape, narrow[_i].greys), 2);
    assert_colors(ramp, narrow[_i].colors, 0.5);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(any_row_comes_back_within_any_tolerance) {
    static const double tolerances[] = {0, 0.5, 1, 2, 2.9, 20};
    uint64_t seed = (uint64_t)_i;
    const tex_shape shape = {1 + random_below(&seed, 700), 1, 1 + random_below(&seed, 4),
                             (tex_sample)random_below(&seed, 2)};
    tex_image image = random_image(shape, seed);
    /* A random walk with rare leaps, rather than noise. */
    const size_t bytes = tex_sample_bytes(shape.sample);
    uint8_t *high_bytes = (uint8_t *)image.pixels + bytes - 1;
    for (size_t i = shape.channels; _i % 4 && i < (size_t)shape.width * shape.channels; i++) {
        if (random_below(&seed, 100))
            high_bytes[i * bytes] =
                (uint8_t)(high_bytes[(i - shape.channels) * bytes] + random_below(&seed, 3));
    }
    tex_ramp_free(fit_within(image, tolerances[(size_t)_i % TEX_COUNT_OF(tolerances)]));
}
END_TEST

START_TEST(refuses_what_needs_too_many_stops) {
    tex_image noise = random_image((tex_shape){8192, 1, 3, TEX_SAMPLE_U8}, 1);
    tex_ramp *ramp = NULL;
    ASSERT_FAILS(tex_fit_rows(&ramp, &noise, 0, 1, 2, &last_error), "raise --tolerance");
    tex_image_free(&noise);
}
END_TEST

TEST_MAIN(EACH(a_narrow_image_gains_no_colours, narrow), EACH(fits_with_few_stops, shapes),
          ONCE(finds_bands_as_hard_edges), ONCE(finds_a_hard_edge_between_slopes),
          TIMES(any_row_comes_back_within_any_tolerance, 90),
          ONCE(refuses_what_needs_too_many_stops))
