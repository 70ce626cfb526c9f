/* Gradients that other people made, and the colour mixes of the Web Platform Tests. */
#include "ramp/ramp.h"
#include "ramp/ramps.h"

#include <tex/file.h>

#include <glob.h>
#include <stdio.h>

static tex_ramp *load(const char *path, const char *pick) {
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    tex_ramp *ramp = NULL;
    ASSERT_OK(decode_bytes(&ramp, bytes, size, pick));
    return ramp;
}

static glob_t find(const char *pattern) {
    glob_t files;
    ck_assert_int_eq(glob(data_path(text_of("gradients/%s", pattern)), GLOB_BRACE, NULL, &files),
                     0);
    return files;
}

/* Before gamut mapping, which the table leaves out. */
static void assert_mix(const char *line) {
    char space[16], hue[16], from[64], to[64], t[16], result[80];
    ck_assert_int_eq(
        sscanf(line, "%15s %15s %63[^\t] %63[^\t] %15s %79[^\n]", space, hue, from, to, t, result),
        6);
    tex_ramp *ramp = ramp_of(text_of("{'space': '%s', 'hue': '%s', 'stops': ['%s', '%s']}",
                                     strcmp(space, "srgb-linear") == 0 ? "linear" : space,
                                     hue[0] == '-' ? "shorter" : hue, from, to));
    tex_color wanted;
    ASSERT_OK(tex_color_parse(&wanted, result, &last_error));
    const tex_color found =
        tex_color_convert(tex_curve_mixed_at(&ramp->rows->curve, strtod(t, NULL)), wanted.space);
    /* A few rows give only three decimals. */
    const double tolerance = strncmp(line, "oklab\t-\twhite", 13) == 0 ? 5e-4 : 1e-6;
    for (int c = 0; c < 3; c++)
        ck_assert_msg(fabs(remainder(found.components[c] - wanted.components[c], 360)) < tolerance,
                      "%.120s: component %d is %.9g", line, c, found.components[c]);
    ck_assert_double_eq_tol(found.alpha, wanted.alpha, 1e-6);
    tex_ramp_free(ramp);
}

START_TEST(mixes_as_browsers_must) {
    size_t size = 0;
    int rows = 0;
    const char *table = read_file(data_path("gradients/color-mix.tsv"), &size);
    for (const char *end = strchr(table, '\n'); end && end[1]; end = strchr(end + 1, '\n'), rows++)
        assert_mix(end + 1);
    ck_assert_int_eq(rows, 91);
}
END_TEST

static const struct {
    const char *pattern;
    size_t gradients;
} collections[] = {
    {"uigradients/*.json", 382}, {"webgradients/*.json", 180}, {"gimp/*.ggr", 3},
    {"godot/*.tres", 7},         {"photoshop/*.grd", 2},       {"unity-assets/*.asset", 10},
};

static void count_gradient(void *count, size_t index, const char *name) {
    (void)name;
    *(size_t *)count = index + 1;
}

START_TEST(every_gradient_bakes) {
    glob_t files = find(collections[_i].pattern);
    size_t total = 0;
    for (size_t f = 0; f < files.gl_pathc; f++) {
        size_t count = 0;
        ASSERT_OK(tex_ramp_list(files.gl_pathv[f], count_gradient, &count, NULL, &last_error));
        for (size_t i = 0; i < count; i++, total++) {
            tex_ramp *ramp = load(files.gl_pathv[f], text_of("%zu", i));
            tex_image image = baked(ramp);
            ck_assert_double_le(tex_ramp_fit_error(ramp), 1);
            tex_image_free(&image);
            tex_ramp_free(ramp);
        }
    }
    ck_assert_uint_eq(total, collections[_i].gradients);
    globfree(&files);
}
END_TEST

/* `offset` is where in a texel the ramp was sampled. */
static void assert_matches_image(const tex_ramp *ramp, const char *path, double offset) {
    tex_image image;
    ASSERT_OK(tex_image_load(&image, path, &last_error));
    for (uint32_t x = 0; x < image.shape.width; x++) {
        const tex_color color = tex_ramp_evaluate(ramp, 0, (x + offset) / image.shape.width);
        for (uint32_t i = 0; i < 3 * image.shape.height; i++)
            ASSERT_QUIETLY(fabs(round(255 * color.components[i % 3]) -
                                sample_at(&image, x, i / 3, i % 3)) <= 2,
                           "%s at %u, %u", path, x, i / 3);
    }
    tex_image_free(&image);
}

START_TEST(unity_gradients_give_unitys_own_pixels) {
    glob_t files = find("unity-baked/*.png");
    ck_assert_uint_eq(files.gl_pathc, 3);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        tex_ramp *ramp = load(text_of("%s.meta", files.gl_pathv[i]), "");
        assert_matches_image(ramp, files.gl_pathv[i], 0);
        tex_ramp_free(ramp);
    }
    globfree(&files);
}
END_TEST

START_TEST(ramp_images_come_back_with_few_stops) {
    glob_t files = find("{toon-ramps,unity-assets,unity-baked}/*.png");
    ck_assert_uint_eq(files.gl_pathc, 13);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        tex_ramp *ramp = load(files.gl_pathv[i], "");
        assert_matches_image(ramp, files.gl_pathv[i], 0.5);
        ck_assert_uint_le(stop_count_of(ramp), 12);
        tex_ramp_free(ramp);
    }
    globfree(&files);
}
END_TEST

TEST_MAIN_WITH_DATA(ONCE(mixes_as_browsers_must), EACH(every_gradient_bakes, collections),
                    ONCE(unity_gradients_give_unitys_own_pixels),
                    ONCE(ramp_images_come_back_with_few_stops))
