#include "render/scenes.h"

/* One ray meets the sphere at N = V = (0, 0, 1), where T is +X and B is +Y. A texture is one row.
 */
static const struct {
    const char *settings;
    int red;
    tex_kind kind;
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
    {"specular-color=white gloss=4", 32, TEX_KIND_MASK, 1, {128}},
    {"view=mask workflow=linear", 77, TEX_KIND_MASK, 1, {77}},
    {"view=albedo tile=1,1", 100, TEX_KIND_ALBEDO, 2, {0, 0, 0, 0, 200}},
    {"view=albedo tile=1,1 workflow=linear", 188, TEX_KIND_ALBEDO, 2, {0, 0, 0, 0, 255}},
    {"view=albedo tile=1.1,1 filter=nearest", 200, TEX_KIND_ALBEDO, 2, {0, 0, 0, 0, 200}},
    {"view=albedo tile=1,1 turn=90,0", 40, TEX_KIND_ALBEDO, 2, {40, 0, 0, 0, 200}},
    {"view=albedo tile=7,3", 100, TEX_KIND_TINT, 2, {0, 0, 0, 0, 200}},
    {"", 181, TEX_KIND_NORMAL, 1, {218, 128, 0}}, /* d = x = 181 / 255 */
    {"bump-scale=-1 light=-1,0,0", 181, TEX_KIND_NORMAL, 1, {218, 128, 0}},
    {"bump-scale=0 light=0,0,1", 255, TEX_KIND_NORMAL, 1, {255, 255, 0}},
    {"light=0,1,0", 181, TEX_KIND_NORMAL, 1, {128, 218, 0}},
    {"light=0,-1,0 green=down", 181, TEX_KIND_NORMAL, 1, {128, 218, 0}},
    {"layout=ag", 181, TEX_KIND_NORMAL, 1, {255, 128, 255, 218}},
    {"layout=oct", 180, TEX_KIND_NORMAL, 1, {191, 128, 0}}, /* 45 degrees */
    {"layout=oct light=0,0,-1", 255, TEX_KIND_NORMAL, 1, {255, 255, 0}},
    {"layout=hemi-oct", 180, TEX_KIND_NORMAL, 1, {191, 191, 0}},
    {"light=0,0,1", 200, TEX_KIND_RAMP, 2, {0, 0, 0, 0, 200}},
    /* The two traps: a repeating ramp bleeds, and black under Lambert input erases the ambient. */
    {"light=0,0,1 ramp-wrap=repeat", 100, TEX_KIND_RAMP, 2, {0, 0, 0, 0, 200}},
    {"model=lit ambient=808080 ramp-input=lambert", 0, TEX_KIND_RAMP, 2, {0, 0, 0, 0, 200}},
    {"model=lit ambient=808080", 50, TEX_KIND_RAMP, 2, {0, 0, 0, 0, 200}},
    /* 51 + 100 * 0.5, and 100 * (0.2 + 0.5). Lit multiplies either way. */
    {"model=toon base-color=646464 ambient=333333 ambient-mix=add", .red = 101},
    {"model=toon base-color=646464 ambient=333333 ambient-mix=multiply", .red = 70},
    {"base-color=646464 ambient=333333 ambient-mix=multiply", .red = 20},
    {"ambient=c8c8c8 occlusion=0.25", .red = 50},
    {"ambient=white", 77, TEX_KIND_OCCLUSION, 1, {77}},
    {"light=0,3,4 occlusion=0", .red = 204},
    {"ambient=0a0a0a", 87, TEX_KIND_EMISSION, 1, {77}},
    {"workflow=linear", 77, TEX_KIND_EMISSION, 1, {77}},
    /* The highlight is 0.25, so t = 0.25 between 0.2 and 0.4, whose smoothstep is 5 / 32. */
    {"specular-color=white gloss=4 highlight-edge=0.3,0.2", .red = 40},
    {"specular-color=white gloss=4 highlight-edge=0.239", .red = 255},
    {"specular-color=white gloss=4 highlight-edge=0.261", .red = 0},
    {"specular-color=white gloss=4 highlight-edge=0.249,0", 128, TEX_KIND_MASK, 1, {128}},
    {"view=roughness workflow=linear", .red = 128},
    {"view=roughness workflow=linear", 77, TEX_KIND_ROUGHNESS, 1, {77}},
    {"view=metallic metallic=0.2", .red = 51},
    {"view=occlusion", .red = 255},
};

START_TEST(the_centre_is_as_worked_by_hand) {
    start(NULL);
    set("size=1 samples=1 filter=bilinear workflow=gamma light=1,0,0");
    set("ambient=black specular-color=black");
    set(centres[_i].settings);
    if (centres[_i].width)
        give(centres[_i].kind,
             image_of((tex_shape){centres[_i].width, 1, 4, TEX_SAMPLE_U8}, centres[_i].texels));
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), centres[_i].red);
    ck_assert_int_eq(sample_at(render(), 0, 0, 3), 255);
}
END_TEST

/* Takes L and V into the tangent frame and lights the normal there, as the renderer never does.
 * Gives -1 near the rim. */
static double light_in_tangent_space(tex_vec3 ray, tex_vec3 normal) {
    tex_vec3 n;
    if (!meets_sphere(ray, &n))
        return -1;
    const tex_vec3 t = tex_vec3_unit((tex_vec3){n.z, 0, -n.x});
    const tex_vec3 b = tex_vec3_cross(n, t);
    const tex_vec3 sun = tex_vec3_unit((tex_vec3){-3, 3, 2});
    const tex_vec3 light = {tex_vec3_dot(sun, t), tex_vec3_dot(sun, b), tex_vec3_dot(sun, n)};
    const tex_vec3 away = {tex_vec3_dot(ray, t), tex_vec3_dot(ray, b), tex_vec3_dot(ray, n)};
    const tex_vec3 half = tex_vec3_unit(tex_vec3_sub(light, away));
    return 0.4 * (0.2 + fmax(tex_vec3_dot(normal, light), 0)) +
           0.4 * pow(fmax(tex_vec3_dot(normal, half), 0), 20);
}

START_TEST(tangent_space_lighting_gives_the_same_picture) {
    enum { SIZE = 75 };
    uint64_t seed = (uint64_t)_i;
    const uint8_t texel[3] = {(uint8_t)(48 + random_below(&seed, 160)),
                              (uint8_t)(48 + random_below(&seed, 160)), 0};
    const double x = texel[0] / 127.5 - 1;
    const double y = texel[1] / 127.5 - 1;
    const tex_vec3 normal = tex_vec3_unit((tex_vec3){1.5 * x, 1.5 * y, sqrt(1 - x * x - y * y)});
    start(NULL);
    set("size=75 samples=1 bits=16 workflow=gamma bump-scale=1.5");
    set("base-color=666666 specular-color=666666");
    give(TEX_KIND_NORMAL, image_of((tex_shape){1, 1, 3, TEX_SAMPLE_U8}, texel));
    const tex_image *frame = render();
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        const uint32_t column = i % SIZE;
        const uint32_t row = i / SIZE;
        const double expected =
            light_in_tangent_space(ray_through(column + 0.5, row + 0.5), normal);
        ASSERT_QUIETLY(expected < 0 ||
                           fabs(sample_at(frame, column, row, 0) - expected * 65535) < 4,
                       "at %u, %u", column, row);
    }
}
END_TEST

static void give_random_textures(uint64_t seed) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_shape shape = {1 + random_below(&seed, 300), 1 + random_below(&seed, 40),
                                 kind == TEX_KIND_NORMAL ? 4 : 1 + random_below(&seed, 4),
                                 (tex_sample)random_below(&seed, 3)};
        if (tex_setting_of_map(kind) && random_below(&seed, 4))
            give(kind, random_image(shape, seed));
    }
}

static const char *const changes[] = {"light=1,0,-1",     "gloss=900",
                                      "turn=180,90",      "turn=33,-70",
                                      "tile=-3,40",       "filter=nearest",
                                      "filter=bilinear",  "filter=trilinear",
                                      "workflow=gamma",   "layout=oct",
                                      "layout=ag",        "green=down",
                                      "bump-scale=-4",    "model=lit",
                                      "ramp-wrap=repeat", "ramp-row=0",
                                      "samples=1",        "samples=3",
                                      "size=71",          "bits=16",
                                      "view=normal",      "view=specular",
                                      "view=shaded",      "albedo=none",
                                      "base-color=teal",  "background=f008",
                                      "mesh=cube",        "mesh=torus",
                                      "mesh=sphere",      "zoom=2",
                                      "cutout=0.5",       "highlight-edge=0.4",
                                      "ambient-mix=add",  "shadows=true",
                                      "shadows=false",    "outline=4%",
                                      "outline=off",      "rim-color=teal",
                                      "rim-side=lit",     "light-color=orange",
                                      "alpha=blend",      "alpha=opaque",
                                      "sides=one",        "pan=0.3,0.2",
                                      "model=unlit",      "model=pbr environment=none"};

START_TEST(plain_and_avx2_kernels_give_the_same_bytes) {
    tex_image pictures[2];
    for (int plain = 0; plain < 2; plain++) {
        uint64_t seed = (uint64_t)_i;
        start(&(tex_context){.threads = plain ? 1 : 3, .plain_kernels = plain});
        give_random_textures(seed);
        params.output.size = 1 + random_below(&seed, 90);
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
    set("size=40 alpha=opaque");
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
    give(TEX_KIND_MASK, checkerboard(256, 1));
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
    give(TEX_KIND_MASK, checkerboard(256, 16));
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
