/* Shade, ramp shift, rim, matcap and outline, against hand arithmetic. */
#include "render/scenes.h"

/* In the middle, the normal faces the eye and the light is to the right, so the band is a half. */
static const struct {
    const char *settings;
    int red;
} centres[] = {
    {"", 100},
    {"ambient=333333", 140},
    {"ambient=333333 ambient-mix=add", 151},
    {"model=unlit ambient=333333", 200},
    {"shade-color=640000", 150},
    {"shade=#640000", 150},
    {"shade=#640000 shade-color=black", 100},
    {"shade=#c80000 shade-color=800000", 150},
    {"shade-color=640000 model=lit ambient=white ramp=half.png", 150},
    {"ramp-shift=1", 200},
    {"ramp-shift=0.25", 50},
    {"ramp-shift-range=0.5,1", 100},
    {"ramp-shift=1 ramp-shift-range=0,0.4", 140},
    {"ramp-shift=0.6 ramp-input=lambert", 40},
    {"rim-color=500000", 100},
    {"rim-color=500000 rim-lift=0.5 rim-power=2", 120},
    {"rim-color=500000 rim-lift=0.5 rim-power=2 rim-side=lit", 110},
    {"rim-color=500000 rim-lift=0.5 rim-power=2 rim-edge=0.2,0", 180},
    {"rim-color=500000 rim-lift=0.5 rim-power=2 rim-edge=0.3,0", 100},
    {"rim-color=500000 rim-lift=0.5 rim-power=2 rim-map=half.png", 110},
    {"rim-color=500000 rim-lift=0.5 rim-power=2 light-color=800000", 60},
    {"rim-color=500000 rim-lift=0.5 rim-power=2 light-color=800000 rim-lighting=0", 70},
    {"rim-color=500000 rim-lift=1 ambient=333333", 236},
    {"matcap=half.png", 228},
    {"matcap=half.png matcap-color=500000 rim-side=lit", 140},
    {"matcap=half.png rim-map=half.png", 164},
};

START_TEST(the_centre_is_as_worked_by_hand) {
    write_row("half.png", 1, (uint8_t[]){128, 128, 128, 255});
    start(NULL);
    set("size=1 samples=1 workflow=gamma model=toon light=1,0,0");
    set("base-color=c80000 ambient=black specular-color=black");
    set(centres[_i].settings);
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), centres[_i].red);
}
END_TEST

START_TEST(a_matcap_lies_upright_on_the_sphere) {
    const uint8_t corners[] = {10, 20, 30, 40};
    start(NULL);
    give(TEX_KIND_MATCAP, image_of((tex_shape){2, 2, 1, TEX_SAMPLE_U8}, corners));
    set("size=2 samples=1 filter=nearest base-color=black specular-color=black ambient=black");
    set("turn=70,30");
    for (uint32_t i = 0; i < 4; i++)
        ck_assert_int_eq(sample_at(render(), i % 2, i / 2, 0), corners[i]);
}
END_TEST

static const char *const matcaps[] = {"metal", "hair", "skin"};

START_TEST(a_built_in_matcap_is_the_same_in_a_material) {
    write_text("m.json", text_of("{\"matcap\": \"%s\"}", matcaps[_i]));
    ASSERT_EXITS(
        shell("f='--size 32 --base-color black --specular-color black'; texkit preview $f "
              "m.json -o a.png && texkit preview $f --matcap %s -o b.png && texkit preview "
              "$f -o c.png && cmp a.png b.png && ! cmp a.png c.png && texkit build m.json "
              "-o out && test -f out/m_matcap.png",
              matcaps[_i]),
        0);
}
END_TEST

START_TEST(a_name_that_is_no_matcap_or_colour_fails) {
    start(NULL);
    set("matcap=steel");
    const tex_image *frame = NULL;
    ASSERT_FAILS(tex_scene_render(scene, &params, &frame, &last_error), "metal, hair, skin");
    set("matcap=metal shade=face");
    ASSERT_FAILS(tex_scene_render(scene, &params, &frame, &last_error), "face: cannot open");
}
END_TEST

/* In pixels, across the middle row. */
static double covered_width(void) {
    const tex_image *frame = render();
    double sum = 0;
    for (uint32_t x = 0; x < frame->shape.width; x++)
        sum += sample_at(frame, x, frame->shape.height / 2, 3) / 255.0;
    return sum;
}

/* The sphere's outline lies 4.25 - 1 / 4.25 from the eye. */
static const struct {
    const char *settings;
    double radius;
} widths[] = {{"outline=0.08m", 1.08},
              {"outline=0.08m outline-map=0.5", 1.04},
              {"outline=0.08m outline-map=half.png outline-normals=mesh", 1.04},
              {"outline=0.08m outline-map=0", 1},
              {"outline=2%", 1 + 0.02 * 2 * 0.267949 * 4.0147},
              {"outline=2% zoom=0.5", 1 + 0.04 * 2 * 0.267949 * 4.0147}};

START_TEST(an_outline_has_its_width) {
    write_row("half.png", 1, (uint8_t[]){128, 128, 128, 255});
    start(NULL);
    set("size=201 samples=4");
    set(widths[_i].settings);
    const double radius = widths[_i].radius;
    ck_assert_double_eq_tol(covered_width(),
                            201 * (double)params.view.zoom * radius /
                                sqrt(EYE.z * EYE.z - radius * radius) / tan(TEX_PI / 12),
                            0.4);
}
END_TEST

/* The light is on the left, so the hull there is lit only if its normals are not negated. */
START_TEST(an_outline_is_multiplied_by_the_surface) {
    start(NULL);
    set("size=41 samples=1 workflow=gamma model=toon light=-1,0,0 ramp-shift=1 ambient=black");
    set("specular-color=black base-color=800000 outline=0.1m outline-color=c80000");
    ck_assert_int_eq(sample_at(render(), 1, 20, 0), 100);
    set("outline-lighting=0.5");
    ck_assert_int_eq(sample_at(render(), 1, 20, 0), 150);
    ck_assert_int_eq(sample_at(render(), 20, 20, 0), 128);
}
END_TEST

/* Smooth normals swell a cube into a larger cube, which is convex: no row of it has a gap. */
static bool has_gap(const tex_image *frame) {
    for (uint32_t y = 0; y < frame->shape.height; y++) {
        int changes = 0;
        for (uint32_t x = 1; x < frame->shape.width; x++)
            changes += sample_at(frame, x, y, 3) != sample_at(frame, x - 1, y, 3);
        if (changes > 2)
            return true;
    }
    return false;
}

START_TEST(smooth_normals_close_the_outline_at_hard_edges) {
    uint64_t seed = (uint64_t)_i;
    start(NULL);
    set(text_of("mesh=cube size=150 samples=1 zoom=0.7 outline=4%% turn=%u,%u",
                20 + random_below(&seed, 50), 20 + random_below(&seed, 20)));
    ck_assert(!has_gap(render()));
    set("outline-normals=mesh");
    ck_assert(has_gap(render()));
}
END_TEST

static const char *const bad_widths[] = {"0.3", "-1%", "26%", "1px", "%", "nan%", ""};

START_TEST(a_width_needs_its_unit) {
    start(NULL);
    ASSERT_FAILS(
        tex_params_set(tex_preview_table(), &params, "outline", bad_widths[_i], &last_error),
        "0.004m");
}
END_TEST

static const char *const shade_ramps[] = {"shade-skin", "shade-cloth", "shade-hair", "shade-cool"};

START_TEST(a_shade_ramp_leaves_lit_textures_as_they_are) {
    start(NULL);
    set(text_of("size=1 samples=1 view=ramp light=1,0,1 ramp=%s", shade_ramps[_i]));
    for (uint32_t c = 0; c < 3; c++)
        ck_assert_int_eq(sample_at(render(), 0, 0, c), 255);
    set("light=1,0,-1");
    ck_assert_int_lt(sample_at(render(), 0, 0, 1), 200);
}
END_TEST

TEST_MAIN(ONCE(a_name_that_is_no_matcap_or_colour_fails),
          EACH(the_centre_is_as_worked_by_hand, centres), ONCE(a_matcap_lies_upright_on_the_sphere),
          EACH(a_built_in_matcap_is_the_same_in_a_material, matcaps),
          EACH(an_outline_has_its_width, widths), ONCE(an_outline_is_multiplied_by_the_surface),
          TIMES(smooth_normals_close_the_outline_at_hard_edges, 4),
          EACH(a_width_needs_its_unit, bad_widths),
          EACH(a_shade_ramp_leaves_lit_textures_as_they_are, shade_ramps))
