/* Blending, sides, shadows, and framing a part. */
#include "core/text.h"
#include "render/scenes.h"

/* A rectangle that faces +Z, whose left and right sides may lie at different depths. */
static void add_quad(tex_buffer *obj, const char *material, const double x[2], const double y[2],
                     const double z[2]) {
    tex_buffer_print(obj, "o %s_object\nusemtl %s\n", material, material);
    for (size_t i = 0; i < 4; i++)
        tex_buffer_print(obj, "v %f %f %f\n", x[i == 1 || i == 2], y[i / 2], z[i == 1 || i == 2]);
    tex_buffer_print(obj, "f -4/1 -3/1 -2/1 -1/1\n");
}

static void start_on(tex_buffer *obj, const char *materials) {
    write_text("m.mtl", materials);
    write_text("m.obj", text_of("mtllib m.mtl\nvt 0 0\n%s", obj->data));
    tex_buffer_free(obj);
    start(NULL);
    set("mesh=m.obj");
}

static const double WHOLE[2] = {-1, 1};

/* Panes that cross one another, in any order, over or through an opaque one. */
START_TEST(blended_parts_follow_from_back_to_front_in_linear_light) {
    enum { PANES = 5, SIZE = 16 };
    uint64_t seed = (uint64_t)_i;
    tex_buffer obj = {0};
    const char *materials = "";
    double red[PANES];
    double alpha[PANES];
    double z[PANES][2];
    for (int i = 0; i < PANES; i++) {
        red[i] = random_below(&seed, 101) / 100.0;
        alpha[i] = i == 2 && _i % 2 ? 1 : (1 + random_below(&seed, 90)) / 100.0;
        for (size_t side = 0; side < 2; side++)
            z[i][side] = random_unit(&seed) - 0.5;
        add_quad(&obj, text_of("p%d", i), WHOLE, WHOLE, z[i]);
        materials = text_of("%snewmtl p%d\nKd %g 0 0\nd %g\n", materials, i, red[i], alpha[i]);
    }
    start_on(&obj, materials);
    set(text_of("size=%d samples=%d bits=16 model=unlit zoom=100", SIZE, 1 + _i % 3));
    const double across = 0.8 * (2 * random_unit(&seed) - 1);
    render();
    params.view.pan[0] = (float)across / tex_scene_loaded_mesh(scene, "m.obj")->radius;
    double light = 0;
    double cover = 0;
    for (int drawn = 0, done = 0; drawn < PANES; drawn++) {
        int next = 0;
        double least = INFINITY;
        for (int i = 0; i < PANES; i++) {
            const double depth = z[i][0] + (z[i][1] - z[i][0]) * (across + 1) / 2;
            next = !(done >> i & 1) && depth < least ? i : next;
            least = next == i && !(done >> i & 1) ? depth : least;
        }
        done |= 1 << next;
        light += (red[next] - light) * alpha[next];
        cover += (1 - cover) * alpha[next];
    }
    const tex_image *frame = render();
    ck_assert_double_eq_tol(light_at(frame, SIZE / 2, SIZE / 2, 0), light / cover, 1e-3);
    ck_assert_double_eq_tol(sample_at(frame, SIZE / 2, SIZE / 2, 3) / 65535.0, cover, 1e-3);
}
END_TEST

static void start_on_two_panes(const char *materials) {
    tex_buffer obj = {0};
    add_quad(&obj, "near", WHOLE, WHOLE, (double[]){0.2, 0.2});
    add_quad(&obj, "far", WHOLE, WHOLE, (double[]){0, 0});
    start_on(&obj, materials);
    set("size=1 samples=1 bits=16 model=unlit");
}

START_TEST(a_queue_overrules_depth) {
    start_on_two_panes("newmtl near\nKd 1 0 0\nd 0.5\nnewmtl far\nKd 0 0 0\nd 0.5\n");
    ck_assert_double_eq_tol(light_at(render(), 0, 0, 0), 0.5 / 0.75, 1e-3);
    /* As MToon's reader would have it. */
    ((tex_mesh_material *)tex_scene_loaded_mesh(scene, "m.obj")->materials)[1].queue = 1;
    ck_assert_double_eq_tol(light_at(render(), 0, 0, 0), 0.25 / 0.75, 1e-3);
}
END_TEST

START_TEST(of_two_faces_in_one_place_the_later_shows) {
    tex_buffer obj = {0};
    add_quad(&obj, "first", WHOLE, WHOLE, (double[]){0.3, -0.1});
    add_quad(&obj, "second", WHOLE, WHOLE, (double[]){0.3, -0.1});
    start_on(&obj, "newmtl first\nKd 0 0 0\nnewmtl second\nKd 1 1 1\n");
    set(_i ? "size=20 model=unlit" : "size=200 model=unlit");
    const tex_image *frame = render();
    for (uint32_t x = params.output.size / 3; x < 2 * params.output.size / 3; x++)
        ck_assert_int_eq(sample_at(frame, x, params.output.size / 2, 0), 255);
}
END_TEST

/* The middle of three texels is under the pixel. */
static const struct {
    const char *settings;
    int alpha;
} alphas[] = {{"opacity=0.3", 77},
              {"opacity=0.3 alpha=opaque", 255},
              {"opacity=0.3 alpha=cutout", 0},
              {"opacity=0.3 cutout=0.2", 255},
              {"opacity=0.3 cutout=0.2 alpha=blend", 77},
              {"opacity=soft.png", 100},
              {"opacity=soft.png:a", 200},
              {"opacity=hard.png", 0},
              {"opacity=hard.png:invert", 255},
              {"opacity=hard.png alpha=blend", 100},
              {"albedo=soft.png alpha=blend opacity=0.5", 100},
              {"sides=one", 255},
              {"sides=one turn=180,0", 0},
              {"turn=180,0", 255}};

START_TEST(alpha_and_sides_are_as_stated_or_found) {
    write_row("soft.png", 1, (uint8_t[]){100, 100, 100, 200});
    write_row("hard.png", 5, (uint8_t[]){0,   0,   0,   255, 0,   0,   0,   255, 100, 100,
                                         100, 255, 255, 255, 255, 255, 255, 255, 255, 255});
    start(NULL);
    set("mesh=plane size=1 samples=1 filter=nearest");
    set(alphas[_i].settings);
    ck_assert_int_eq(sample_at(render(), 0, 0, 3), alphas[_i].alpha);
}
END_TEST

static double covered(const tex_image *frame, bool across) {
    const uint32_t middle = frame->shape.width / 2;
    double sum = 0;
    for (uint32_t i = 0; i < frame->shape.width; i++)
        sum += sample_at(frame, across ? i : middle, across ? middle : i, 3) / 255.0;
    return sum;
}

START_TEST(the_plane_has_its_textures_proportions_and_carries_a_cutout) {
    start(NULL);
    set(_i ? "size=100 samples=4 mesh=plane" : "size=100 samples=4 cutout=0.5");
    give(TEX_KIND_ALBEDO, random_image((tex_shape){40, 30, 3, TEX_SAMPLE_U8}, 1));
    const double diagonal = 100 / (EYE.z * tan(TEX_PI / 12));
    ck_assert_double_eq_tol(covered(render(), true), 0.8 * diagonal, 0.5);
    ck_assert_double_eq_tol(covered(render(), false), 0.6 * diagonal, 0.5);
}
END_TEST

static const char *const focuses[] = {"small", "SMALL", "small_object"};

START_TEST(a_focus_frames_its_part_as_the_whole_would_be) {
    tex_buffer obj = {0};
    add_quad(&obj, "large", (double[]){-9, 0}, (double[]){-9, 0}, (double[]){0, 0});
    add_quad(&obj, "small", (double[]){3, 3.8}, (double[]){2, 2.6}, (double[]){1, 1});
    start_on(&obj, "newmtl large\nnewmtl small\n");
    set(text_of("size=100 samples=4 focus=%s", focuses[_i]));
    const double diagonal = 100 / (EYE.z * tan(TEX_PI / 12));
    ck_assert_double_eq_tol(covered(render(), true), 0.8 * diagonal, 0.5);
    ck_assert_double_eq_tol(covered(render(), false), 0.6 * diagonal, 0.5);
    ck_assert_int_eq(sample_at(render(), 16, 25, 3) + sample_at(render(), 83, 74, 3), 2 * 255);
    set("focus=face");
    const tex_image *frame = NULL;
    ASSERT_FAILS(tex_scene_render(scene, &params, &frame, &last_error), "\"large\", \"small\"");
}
END_TEST

START_TEST(a_pan_moves_the_eye) {
    start(NULL);
    set("size=1 samples=1 view=normal pan=0.6,-0.2");
    ck_assert_int_le(abs(sample_at(render(), 0, 0, 0) - 204), 1);
    ck_assert_int_le(abs(sample_at(render(), 0, 0, 1) - 102), 1);
}
END_TEST

static const char *const convex[] = {"sphere", "cube", "cylinder", "plane"};

START_TEST(a_convex_mesh_has_no_acne) {
    uint64_t seed = (uint64_t)_i;
    start(NULL);
    set(text_of("mesh=%s size=96 turn=%u,%u specular-color=black", convex[_i % 4],
                random_below(&seed, 360), random_below(&seed, 60)));
    set(_i / 4 % 2 ? "model=toon" : "model=lit");
    set("pan=1e-9,0"); /* so that both spheres are of triangles */
    for (size_t c = 0; c < 3; c++)
        params.view.light[c] = (float)(random_unit(&seed) - 0.4);
    tex_image plain = render_afresh();
    set("shadows=true");
    const tex_image *frame = render();
    for (uint32_t i = 0; i < 96 * 96; i++)
        ASSERT_QUIETLY(
            abs(sample_at(frame, i % 96, i / 96, 0) - sample_at(&plain, i % 96, i / 96, 0)) <= 1,
            "pixel %u", i);
    tex_image_free(&plain);
}
END_TEST

/* A blind over the left of a wall. The light comes from the left at 45 degrees, and a little from
 * above, so that the shadow's edge slants across the map's grid. */
static void start_on_blind(const char *blind) {
    tex_buffer obj = {0};
    add_quad(&obj, "wall", WHOLE, WHOLE, (double[]){-0.2, -0.2});
    add_quad(&obj, "blind", (double[]){-1, -0.2}, WHOLE, (double[]){0.2, 0.2});
    start_on(&obj, text_of("newmtl wall\nKd 1 1 1\nnewmtl blind\n%s\n", blind));
    set("shadows=true light=-1,0.13,1 ambient=black specular-color=black bits=16");
}

START_TEST(a_shadows_edge_lies_where_it_should_and_has_no_steps) {
    start_on_blind("");
    tex_format_text(params.maps[TEX_KIND_RAMP], TEX_TEXT_SIZE,
                    "linear-gradient(black 50%%, white 50%%)");
    const tex_image *frame = render();
    const double radius = sqrt(2 + 0.2 * 0.2);
    const double edge = 256 + 256 * (0.2 / radius) / (EYE.z + 0.2 / radius) / tan(TEX_PI / 12);
    double least = INFINITY;
    double most = 0;
    for (uint32_t y = 180; y < 380; y++) {
        double dark = 256;
        for (uint32_t x = 256; x < 330; x++)
            dark += 1 - light_at(frame, x, y, 0);
        least = fmin(least, dark);
        most = fmax(most, dark);
    }
    ck_assert_double_eq_tol(least, edge, 1.5);
    ck_assert_double_le(most - least, 0.51); /* one sample */
}
END_TEST

/* On the wall, between the blind's edge and its shadow's. dot(n, L) is 0.704. */
static const struct {
    const char *blind, *settings;
    double light;
} shadows[] = {{"", "model=lit shadows=false", 0.704},
               {"", "model=lit", 0},
               {"", "model=toon", 0.5 - 0.5 * 0.704},
               {"", "model=pbr environment=none tonemap=none", 0},
               {"", "model=unlit", 1},
               {"d 0.4", "model=lit", 0.704},
               {"d 0.6", "model=lit", 0},
               {"d 0.6", "model=lit cutout=0.7", 0.704}};

START_TEST(a_point_in_shadow_is_lit_as_in_the_engines) {
    start_on_blind(shadows[_i].blind);
    set("size=9 samples=1 light=1,0,1");
    render();
    set("light=-1,0.13,1");
    set(shadows[_i].settings);
    ck_assert_double_eq_tol(light_at(render(), 4, 4, 0), shadows[_i].light, 1e-3);
}
END_TEST

/* In the middle of a highlight. */
static const struct {
    const char *settings;
    bool shines;
} highlights[] = {{"", false},         {"gloss=20", true},  {"mask=white.png", true},
                  {"bare=true", true}, {"ramp=none", true}, {"specular-color=808080", true}};

START_TEST(a_ramp_on_a_meshs_own_material_has_no_highlight) {
    write_row("white.png", 1, (uint8_t[]){255, 255, 255, 255});
    start_on_two_panes("newmtl near\nnewmtl far\n");
    set("model=toon ramp=cel-two light=0,0,1 view=specular");
    set(highlights[_i].settings);
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), highlights[_i].shines ? 128 * 257 : 0);
}
END_TEST

TEST_MAIN(TIMES(blended_parts_follow_from_back_to_front_in_linear_light, 12),
          ONCE(a_queue_overrules_depth), TIMES(of_two_faces_in_one_place_the_later_shows, 2),
          EACH(alpha_and_sides_are_as_stated_or_found, alphas),
          TIMES(the_plane_has_its_textures_proportions_and_carries_a_cutout, 2),
          EACH(a_focus_frames_its_part_as_the_whole_would_be, focuses), ONCE(a_pan_moves_the_eye),
          TIMES(a_convex_mesh_has_no_acne, 16),
          ONCE(a_shadows_edge_lies_where_it_should_and_has_no_steps),
          EACH(a_point_in_shadow_is_lit_as_in_the_engines, shadows),
          EACH(a_ramp_on_a_meshs_own_material_has_no_highlight, highlights))
