/* Which high surface a texel takes, and what is said of meshes that do not go together. */
#include "bake/scenes.h"

static void low_floor(void) {
    add_floor(1, 0, true);
    save_obj("low.obj");
}

static double height_in_the_middle(const char *settings) {
    ASSERT_OK(bake(TEX_BAKE_HEIGHT, settings));
    return (value_at(16, 16) - 0.5) * report.height_scale;
}

/* A box over a plate: sunk into it, resting on it, and clear of it. */
static const double boxes[][2] = {{-0.05, 0.2}, {0, 0.2}, {0.02, 0}};

START_TEST(a_solid_counts_if_it_touches_the_plate) {
    low_floor();
    add_box(V(-1, -1, -0.1), V(1, 1, 0), false);
    add_box(V(-0.3, -0.3, boxes[_i][0]), V(0.3, 0.3, 0.2), false);
    save_obj("high.obj");
    ck_assert_double_eq_tol(height_in_the_middle(""), boxes[_i][1], 1e-4);
    ck_assert_double_eq(report.missed, 0);
}
END_TEST

START_TEST(a_distance_takes_floating_details) {
    low_floor();
    add_floor(1, 0.01, false);
    add_floor(0.3, 0.1, false);
    save_obj("high.obj");
    ck_assert_double_eq_tol(height_in_the_middle(""), 0.01, 1e-4);
    ck_assert_double_eq_tol(height_in_the_middle("distance=0.09m"), 0.01, 1e-4);
    ck_assert_double_eq_tol(height_in_the_middle("distance=4%"), 0.1, 1e-4);
}
END_TEST

/* The neighbour's face, which looks the other way, is nearer than the low mesh's own. */
START_TEST(a_neighbour_leaves_no_mark) {
    low_floor();
    add_box(V(-1, -1, -0.5), V(1, 1, -0.04), false);
    add_box(V(-1, -1, _i ? 0.005 : -0.01), V(1, 1, 0.3), false);
    save_obj("high.obj");
    ck_assert_double_eq_tol(height_in_the_middle(""), -0.04, 1e-4);
}
END_TEST

START_TEST(a_solid_that_the_low_mesh_has_too_is_left_to_it) {
    add_floor(1, 0, true);
    add_box(V(-0.25, -0.25, -0.05), V(0.25, 0.25, 0.18), false);
    save_obj("low.obj");
    add_floor(1, 0, false);
    add_box(V(-0.3, -0.3, -0.05), V(0.3, 0.3, 0.2), false);
    save_obj("high.obj");
    ck_assert_double_eq_tol(height_in_the_middle(""), 0, 1e-4);
}
END_TEST

static const struct {
    const char *high, *settings;
    double height;
} names[] = {{"Bolt_HIGH.001", "", 0},
             {"bolt_hp", "distance=1m", 0},
             {"bolt_high", "match=all", 0.2},
             {"rivet_high", "", 0.2},
             {"bolt_hinge", "", 0.2}};

START_TEST(objects_pair_up_by_name) {
    tex_buffer_add(&obj, "o plate_low\n");
    add_floor(1, 0, true);
    tex_buffer_add(&obj, "o bolt_low\n");
    add_box(V(0.8, 0.8, 0), V(0.9, 0.9, 0.1), false);
    save_obj("low.obj");
    tex_buffer_add(&obj, "o plate_high\n");
    add_floor(1, 0, false);
    tex_buffer_print(&obj, "o %s\n", names[_i].high);
    add_box(V(-0.3, -0.3, -0.05), V(0.3, 0.3, 0.2), false);
    save_obj("high.obj");
    ck_assert_double_eq_tol(height_in_the_middle(names[_i].settings), names[_i].height, 1e-4);
    ASSERT_OK(bake(TEX_BAKE_OCCLUSION, names[_i].settings));
    ck_assert_double_lt(value_at(10, 16), 0.85);
}
END_TEST

/* Rays from a box reach all of a larger one, and run straight but near its edges. With normals
 * that are smoothed, as in a file that has none, they do the same. */
START_TEST(hard_edges_leave_no_gap_and_faces_no_skew) {
    add_box(V(-1, -1, -1), V(1, 1, 0), true);
    for (char *face = obj.data; _i && (face = strstr(face, "f -4/")); face++) {
        for (size_t corner = 0; corner < 4; corner++)
            memset(face + strlen("f -4/-4") + corner * strlen(" -4/-4/-4"), ' ', 3);
    }
    save_obj("low.obj");
    add_box(V(-1.04, -1.04, -1.04), V(1.04, 1.04, 0.04), false);
    save_obj("high.obj");
    ASSERT_OK(bake(TEX_BAKE_POSITION, "size=64 samples=1"));
    EACH_TEXEL() {
        if (fabs(along_floor(x)) < 0.75)
            ASSERT_NEAR(vector_at(x, y).x, along_floor(x), 1e-4);
    }
    ASSERT_OK(bake(TEX_BAKE_HEIGHT, "size=512x4 samples=1"));
    ck_assert_double_eq_tol((value_at(0, 2) - 0.5) * report.height_scale, 0.04 * sqrt(2), 5e-4);
}
END_TEST

START_TEST(rays_start_from_a_cage) {
    low_floor();
    add_floor(2, 0.1, false);
    add_floor(2, 0.3, false);
    save_obj("high.obj");
    add_quad(V(-0.8, -1, 0.2), V(2, 0, 0), V(0, 2, 0), 0, 1);
    save_obj("cage.obj");
    ck_assert_double_eq_tol(height_in_the_middle(""), 0.1 * sqrt(2), 1e-4);
    add_box(V(-1, -1, -1), V(1, 1, 1), false);
    save_obj("cage.obj");
    ASSERT_FAILS(bake(TEX_BAKE_NORMAL, ""), "cage.obj: the cage does not match low.obj: it has 12");
    write_text("cage.obj", "v -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nf 1 2 4\nf 2 3 4\n");
    ASSERT_FAILS(bake(TEX_BAKE_NORMAL, ""), "in another order");
}
END_TEST

START_TEST(texels_that_find_nothing_are_flat_and_counted) {
    low_floor();
    add_quad(V(-1, -1, 0.01), V(1.5, 0, 0.03), V(0, 2, 0), 0, 1);
    save_obj("high.obj");
    ASSERT_OK(bake(TEX_BAKE_NORMAL, ""));
    ck_assert_double_eq(report.missed, 0.25);
    ck_assert_double_lt(degrees_from(30, 9, V(0, 0, 1)), 0.01);
    ASSERT_CONTAINS(notices, "25% of the texels found no high surface");
}
END_TEST

/* The left half mirrors the right in the UVs. Its slope is the mirror image, or else is not. */
START_TEST(mirrored_islands_do_not_fight) {
    add_quad(V(-1, 0, 0), V(1, 0, 0), V(0, 1, 0), 1, 0);
    add_quad(V(0, 0, 0), V(1, 0, 0), V(0, 1, 0), 0, 1);
    save_obj("low.obj");
    add_quad(V(-1, 0, _i ? 0 : 0.05), V(1, 0, _i ? 0 : -0.05), V(0, 1, 0), 0, 1);
    add_quad(V(0, 0, 0), V(1, 0, 0.05), V(0, 1, 0), 0, 1);
    save_obj("high.obj");
    ASSERT_OK(bake(TEX_BAKE_NORMAL, ""));
    EACH_TEXEL()
        ASSERT_NEAR(degrees_from(x, y, V(-0.05, 0, 1)), 0, 0.01);
    ck_assert_double_eq(report.overlapped, 1);
    ck_assert_double_eq_tol(report.error, _i * atan(0.05) * 180 / TEX_PI / 2, 0.01);
}
END_TEST

START_TEST(a_high_mesh_that_is_inside_out_is_turned) {
    add_sphere(V(0, 0, 0), 1, 12, true);
    save_obj("low.obj");
    add_sphere(V(0, 0, 0), -1.02, 12, false);
    save_obj("high.obj");
    ASSERT_OK(bake(TEX_BAKE_NORMAL, ""));
    EACH_TEXEL()
        ASSERT_NEAR(degrees_from(x, y, V(0, 0, 1)), 0, 0.5);
    ASSERT_CONTAINS(notices, "turned over");
}
END_TEST

static const struct {
    double x, radius;
    const char *words;
} misfits[] = {
    {0, 100, "100 times as large, the factor between metres and centimetres"},
    {0, 0.001, "1000 times as small"},
    {0, 2.54, "inches and centimetres"},
    {0, 55, "differs in scale"},
    {5, 1, "high.obj: lies apart from low.obj: their centres are 5 units apart"},
    {1.5, 1, "lies apart"},
};

START_TEST(meshes_that_do_not_fit_are_named) {
    add_sphere(V(0, 0, 0), 1, 8, true);
    save_obj("low.obj");
    add_sphere(V(misfits[_i].x, 0, 0), misfits[_i].radius, 8, false);
    save_obj("high.obj");
    ASSERT_FAILS(bake(TEX_BAKE_NORMAL, ""), misfits[_i].words);
    ck_assert_ptr_null(baked.pixels);
}
END_TEST

START_TEST(a_low_mesh_needs_uvs) {
    write_text("low.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    ASSERT_FAILS(bake(TEX_BAKE_OCCLUSION, ""), "low.obj: has no UVs");
}
END_TEST

BAKE_TEST_MAIN(EACH(a_solid_counts_if_it_touches_the_plate, boxes),
               ONCE(a_distance_takes_floating_details), TIMES(a_neighbour_leaves_no_mark, 2),
               ONCE(a_solid_that_the_low_mesh_has_too_is_left_to_it),
               EACH(objects_pair_up_by_name, names),
               TIMES(hard_edges_leave_no_gap_and_faces_no_skew, 2), ONCE(rays_start_from_a_cage),
               ONCE(texels_that_find_nothing_are_flat_and_counted),
               TIMES(mirrored_islands_do_not_fight, 2),
               ONCE(a_high_mesh_that_is_inside_out_is_turned),
               EACH(meshes_that_do_not_fit_are_named, misfits), ONCE(a_low_mesh_needs_uvs))
