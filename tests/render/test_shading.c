#include "support/support.h"

#include <tex/preview.h>

#include <math.h>
#include <stdio.h>

static tex_scene *scene;
static tex_preview_params params;

static void start(const tex_context *context) {
    tex_scene_free(scene);
    ASSERT_OK(tex_scene_create(&scene, context, &last_error));
    params = tex_preview_defaults();
}

/* Takes "KEY=VALUE KEY=VALUE". */
static void set(const char *settings) {
    char key[32];
    char value[64];
    for (int used = 0; sscanf(settings, " %31[^=]=%63s%n", key, value, &used) == 2;
         settings += used)
        ASSERT_OK(tex_params_set(tex_preview_table(), &params, key, value, &last_error));
}

static void give(tex_slot slot, tex_image image) {
    ASSERT_OK(tex_scene_set_image(scene, slot, &image, &last_error));
    tex_image_free(&image);
}

static const tex_image *render(void) {
    const tex_image *frame = NULL;
    ASSERT_OK(tex_scene_render(scene, &params, &frame, &last_error));
    return frame;
}

/* By the path that keeps nothing between frames. */
static tex_image render_afresh(void) {
    tex_stream *stream = NULL;
    tex_image image;
    ASSERT_OK(tex_stream_preview(&stream, scene, &params, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &image, &last_error));
    tex_stream_close(stream);
    return image;
}

/* One ray meets the sphere at N = V = (0, 0, 1), where T is +X and B is +Y. A texture is one row.
 */
static const struct {
    const char *settings;
    int red;
    tex_slot slot;
    uint32_t width;
    uint8_t texels[8];
} centres[] = {
    {"light=0,0,1 base-color=808080 ambient=333333", .red = 154},  /* 128 * 1.2 */
    {"light=0,3,4", .red = 204},                                   /* d = 0.8 */
    {"light=0,3,4 workflow=linear", .red = 231},                   /* 0.8, encoded */
    {"light=0,0,1 workflow=linear base-color=808080", .red = 128}, /* decoded, then encoded */
    {"model=toon base-color=c8c8c8", .red = 100},                  /* t = 0.5 */
    {"model=toon light=0,0,-1 specular-color=white ambient=333333", .red = 51},
    {"specular-color=white gloss=4", .red = 64}, /* (cos 45) ^ 4 */
    {"specular-color=white gloss=4 light-color=808080", .red = 32},
    {"specular-color=white gloss=4", 32, TEX_SLOT_MASK, 1, {128}},
    {"view=mask workflow=linear", 77, TEX_SLOT_MASK, 1, {77}},
    {"view=albedo tile=1,1", 100, TEX_SLOT_ALBEDO, 2, {0, 0, 0, 0, 200}},
    {"view=albedo tile=1,1 workflow=linear", 188, TEX_SLOT_ALBEDO, 2, {0, 0, 0, 0, 255}},
    {"view=albedo tile=1.1,1 filter=nearest", 200, TEX_SLOT_ALBEDO, 2, {0, 0, 0, 0, 200}},
    {"view=albedo tile=1,1 turn=90,0", 40, TEX_SLOT_ALBEDO, 2, {40, 0, 0, 0, 200}},
    {"view=albedo tile=7,3", 100, TEX_SLOT_TINT, 2, {0, 0, 0, 0, 200}},
    {"", 181, TEX_SLOT_NORMAL, 1, {218, 128, 0}}, /* d = x = 181 / 255 */
    {"bump-scale=-1 light=-1,0,0", 181, TEX_SLOT_NORMAL, 1, {218, 128, 0}},
    {"bump-scale=0 light=0,0,1", 255, TEX_SLOT_NORMAL, 1, {255, 255, 0}},
    {"light=0,1,0", 181, TEX_SLOT_NORMAL, 1, {128, 218, 0}},
    {"light=0,-1,0 green=down", 181, TEX_SLOT_NORMAL, 1, {128, 218, 0}},
    {"layout=ag", 181, TEX_SLOT_NORMAL, 1, {255, 128, 255, 218}},
    {"layout=oct", 180, TEX_SLOT_NORMAL, 1, {191, 128, 0}}, /* 45 degrees */
    {"layout=oct light=0,0,-1", 255, TEX_SLOT_NORMAL, 1, {255, 255, 0}},
    {"layout=hemi-oct", 180, TEX_SLOT_NORMAL, 1, {191, 191, 0}},
    {"light=0,0,1", 200, TEX_SLOT_RAMP, 2, {0, 0, 0, 0, 200}},
    /* The two traps: a repeating ramp bleeds, and black under Lambert input erases the ambient. */
    {"light=0,0,1 ramp-wrap=repeat", 100, TEX_SLOT_RAMP, 2, {0, 0, 0, 0, 200}},
    {"model=lit ambient=808080 ramp-input=lambert", 0, TEX_SLOT_RAMP, 2, {0, 0, 0, 0, 200}},
    {"model=lit ambient=808080", 50, TEX_SLOT_RAMP, 2, {0, 0, 0, 0, 200}},
};

START_TEST(the_centre_is_as_worked_by_hand) {
    start(NULL);
    set("size=1 samples=1 filter=bilinear workflow=gamma light=1,0,0");
    set("ambient=black specular-color=black");
    set(centres[_i].settings);
    if (centres[_i].width)
        give(centres[_i].slot,
             image_of((tex_shape){centres[_i].width, 1, 4, TEX_SAMPLE_U8}, centres[_i].texels));
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), centres[_i].red);
    ck_assert_int_eq(sample_at(render(), 0, 0, 3), 255);
}
END_TEST

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void normalize(double v[3]) {
    const double length = sqrt(dot(v, v));
    for (int i = 0; i < 3; i++)
        v[i] /= length;
}

/* Takes L and V into the tangent frame and lights the normal there, as the renderer never does.
 * Gives -1 near the rim. */
static double light_in_tangent_space(double x, double y, const double normal[3]) {
    double view[3] = {-x, -y, 1};
    normalize(view);
    const double facing_squared = 1 - 4.25 * 4.25 * (1 - view[2] * view[2]);
    if (facing_squared < 0.25 * 0.25)
        return -1;
    const double distance = 4.25 * view[2] - sqrt(facing_squared);
    const double n[3] = {-view[0] * distance, -view[1] * distance, 4.25 - view[2] * distance};
    double t[3] = {n[2], 0, -n[0]};
    normalize(t);
    const double b[3] = {n[1] * t[2], n[2] * t[0] - n[0] * t[2], -n[1] * t[0]};
    double world_light[3] = {-3, 3, 2};
    normalize(world_light);
    const double light[3] = {dot(world_light, t), dot(world_light, b), dot(world_light, n)};
    double half[3] = {light[0] + dot(view, t), light[1] + dot(view, b), light[2] + dot(view, n)};
    normalize(half);
    return 0.4 * (0.2 + fmax(dot(normal, light), 0)) + 0.4 * pow(fmax(dot(normal, half), 0), 20);
}

START_TEST(tangent_space_lighting_gives_the_same_picture) {
    enum { SIZE = 75 };
    uint64_t seed = (uint64_t)_i;
    const uint8_t texel[3] = {(uint8_t)(48 + random_below(&seed, 160)),
                              (uint8_t)(48 + random_below(&seed, 160)), 0};
    const double x = texel[0] / 127.5 - 1;
    const double y = texel[1] / 127.5 - 1;
    double normal[3] = {1.5 * x, 1.5 * y, sqrt(1 - x * x - y * y)};
    normalize(normal);
    start(NULL);
    set("size=75 samples=1 bits=16 workflow=gamma bump-scale=1.5");
    set("base-color=666666 specular-color=666666");
    give(TEX_SLOT_NORMAL, image_of((tex_shape){1, 1, 3, TEX_SAMPLE_U8}, texel));
    const tex_image *frame = render();
    const double pixel = 2 * tan(TEX_PI / 12) / SIZE;
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        const uint32_t column = i % SIZE;
        const uint32_t row = i / SIZE;
        const double expected = light_in_tangent_space((column + 0.5 - SIZE / 2.0) * pixel,
                                                       (SIZE / 2.0 - row - 0.5) * pixel, normal);
        ASSERT_QUIETLY(expected < 0 ||
                           fabs(sample_at(frame, column, row, 0) - expected * 65535) < 4,
                       "at %u, %u", column, row);
    }
}
END_TEST

static void give_random_textures(uint64_t seed) {
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        const tex_shape shape = {1 + random_below(&seed, 300), 1 + random_below(&seed, 40),
                                 slot == TEX_SLOT_NORMAL ? 4 : 1 + random_below(&seed, 4),
                                 (tex_sample)random_below(&seed, 3)};
        if (random_below(&seed, 4))
            give(slot, random_image(shape, seed));
    }
}

static const char *const changes[] = {
    "light=1,0,-1",   "gloss=900",       "turn=180,90",      "turn=33,-70",    "tile=-3,40",
    "filter=nearest", "filter=bilinear", "filter=trilinear", "workflow=gamma", "layout=oct",
    "layout=ag",      "green=down",      "bump-scale=-4",    "model=lit",      "ramp-wrap=repeat",
    "ramp-row=0",     "samples=1",       "samples=3",        "size=71",        "bits=16",
    "view=normal",    "view=specular",   "view=shaded",      "albedo=none",    "base-color=teal",
    "background=f008"};

START_TEST(plain_and_avx2_kernels_give_the_same_bytes) {
    tex_image pictures[2];
    for (int plain = 0; plain < 2; plain++) {
        uint64_t seed = (uint64_t)_i;
        start(&(tex_context){.threads = plain ? 1 : 3, .plain_kernels = plain});
        give_random_textures(seed);
        params.size = 1 + random_below(&seed, 90);
        for (int i = 0; i < 6; i++)
            set(changes[random_below(&seed, TEX_COUNT_OF(changes))]);
        pictures[plain] = render_afresh();
    }
    assert_same_image(&pictures[0], &pictures[1]);
    tex_image_free(&pictures[0]);
    tex_image_free(&pictures[1]);
}
END_TEST

START_TEST(earlier_frames_never_show_through) {
    uint64_t seed = (uint64_t)_i;
    start(NULL);
    set("size=40");
    give_random_textures(seed);
    for (uint64_t step = 1; step < 40; step++) {
        set(changes[random_below(&seed, TEX_COUNT_OF(changes))]);
        if (step % 9 == 0)
            give_random_textures(seed);
        const tex_image *frame = render();
        tex_image fresh = render_afresh();
        assert_same_image(frame, &fresh);
        tex_image_free(&fresh);
    }
}
END_TEST

static tex_image checkerboard(uint32_t side, uint32_t square) {
    tex_image image = random_image((tex_shape){side, side, 1, TEX_SAMPLE_U8}, 0);
    for (uint32_t i = 0; i < side * side; i++)
        ((uint8_t *)image.pixels)[i] = (i % side / square + i / side / square) % 2 ? 200 : 0;
    return image;
}

START_TEST(trilinear_averages_what_a_ray_cannot_resolve) {
    start(NULL);
    set(_i ? "turn=0,90" : "turn=180,0"); /* a pole, or the seam, under the middle ray */
    set("size=33 samples=1 view=mask");
    give(TEX_SLOT_MASK, checkerboard(256, 1));
    const tex_image *frame = render();
    for (uint32_t i = 0; i < 33 * 33; i++)
        ASSERT_QUIETLY(sample_at(frame, i % 33, i / 33, 3) == 0 ||
                           sample_at(frame, i % 33, i / 33, 0) == 100,
                       "pixel %u", i);
}
END_TEST

START_TEST(trilinear_has_no_seam) {
    start(NULL);
    set("size=101 view=mask");
    give(TEX_SLOT_MASK, checkerboard(256, 16));
    tex_image front = render_afresh();
    set("turn=180,0"); /* one whole tile further on */
    const tex_image *back = render();
    for (uint32_t i = 0; i < 101 * 101; i++)
        ASSERT_QUIETLY(
            abs(sample_at(&front, i % 101, i / 101, 0) - sample_at(back, i % 101, i / 101, 0)) <= 1,
            "pixel %u", i);
    ck_assert_int_eq(sample_at(back, 53, 46, 0) + sample_at(back, 47, 46, 0), 200);
    ck_assert_int_eq(sample_at(back, 53, 46, 0) % 200, 0);
    tex_image_free(&front);
}
END_TEST

START_TEST(the_rim_has_straight_alpha) {
    start(NULL);
    set("size=64 samples=8 view=albedo base-color=c86432");
    tex_image alone = render_afresh();
    set("background=0000ff");
    const tex_image *on_blue = render();
    double area = 0;
    for (uint32_t i = 0; i < 64 * 64; i++) {
        const double alpha = sample_at(&alone, i % 64, i / 64, 3) / 255.0;
        area += alpha;
        ASSERT_QUIETLY(alpha == 0 || sample_at(&alone, i % 64, i / 64, 0) == 200, "pixel %u", i);
        ASSERT_QUIETLY(fabs(sample_at(on_blue, i % 64, i / 64, 2) - (255 - 205 * alpha)) < 1,
                       "pixel %u", i);
    }
    const double radius = 32 * tan(asin(1 / 4.25)) / tan(TEX_PI / 12);
    ck_assert_double_eq_tol(area, TEX_PI * radius * radius, 1);
    tex_image_free(&alone);
}
END_TEST

START_TEST(a_sheet_holds_each_picture_over_its_label) {
    const tex_shape shape = {100, 100, 4, TEX_SAMPLE_U8};
    tex_image pictures[] = {random_image(shape, 1), random_image(shape, 2)};
    const char *const labels[] = {"", "gloss=\xC3\xA9\x1b and far more words than could ever fit"};
    tex_image sheet;
    ASSERT_OK(tex_preview_sheet(&sheet, pictures, labels, 2, tex_rgb(0, 0, 0), &last_error));
    ck_assert_uint_eq(sheet.shape.width, 200);
    int ink[2] = {0};
    for (uint32_t i = 0; i < 200 * sheet.shape.height; i++) {
        const uint32_t x = i % 200;
        const int red = sample_at(&sheet, x, i / 200, 0);
        if (i / 200 < 100)
            ASSERT_QUIETLY(red == sample_at(&pictures[x / 100], x % 100, i / 200, 0), "pixel %u",
                           i);
        else
            ink[x / 100] += red > 128;
    }
    ck_assert_int_eq(ink[0], 0);
    ck_assert_int_gt(ink[1], 50);
    tex_image_free(&sheet);
    tex_image_free(&pictures[0]);
    tex_image_free(&pictures[1]);
}
END_TEST

TEST_MAIN(EACH(the_centre_is_as_worked_by_hand, centres),
          TIMES(tangent_space_lighting_gives_the_same_picture, 6),
          TIMES(plain_and_avx2_kernels_give_the_same_bytes, 40),
          TIMES(earlier_frames_never_show_through, 8),
          TIMES(trilinear_averages_what_a_ray_cannot_resolve, 2), ONCE(trilinear_has_no_seam),
          ONCE(the_rim_has_straight_alpha), ONCE(a_sheet_holds_each_picture_over_its_label))
