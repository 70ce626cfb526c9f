/* Each map against the value that geometry gives. */
#include "bake/scenes.h"

/* Between two long walls, the open share is half the sum of the sines of the angles to their tops.
 */
START_TEST(occlusion_in_a_trench) {
    add_floor(1, 0, true);
    save_obj("low.obj");
    add_floor(60, 0, false);
    add_box(V(-9, -60, -1), V(-1.01, 60, 1.5), false);
    add_box(V(1.01, -60, -1), V(9, 60, 1.5), false);
    save_obj("high.obj");
    ASSERT_OK(bake(TEX_BAKE_OCCLUSION, "radius=100m size=64"));
    double squares = 0;
    EACH_TEXEL() {
        const double left = 1.01 + along_floor(x);
        const double right = 1.01 - along_floor(x);
        const double exact = (left / hypot(left, 1.5) + right / hypot(right, 1.5)) / 2;
        ASSERT_NEAR(value_at(x, y), exact, 0.03);
        squares += pow(value_at(x, y) - exact, 2);
    }
    ck_assert_double_lt(sqrt(squares) / 64, 1.3 / 255);
}
END_TEST

/* A sphere of radius r at distance d takes (r / d)^2 times its cosine. It lies in another UDIM
 * tile, and the unblocked direction leans away from it by that share of the way to it. */
START_TEST(occlusion_and_bent_normals_under_a_sphere) {
    add_floor(1, 0, true);
    add_sphere(V(0, 0, 0.8), 0.5, 32, false);
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_OCCLUSION, "radius=9m rays=256"));
    EACH_TEXEL() {
        const double d = hypot(hypot(along_floor(x), along_floor(y)), 0.8);
        ASSERT_NEAR(value_at(x, y), 1 - 0.25 * 0.8 / (d * d * d), 0.015);
    }
    ASSERT_OK(bake(TEX_BAKE_BENT_NORMAL, "radius=9m rays=256"));
    EACH_TEXEL() {
        /* Over a cone of half angle a round w, direction times cosine sums to
         * pi (2/3 (1 - c^3) (n.w) w + (2/3 - c + c^3/3) (n - (n.w) w)), with c = cos a. */
        const tex_vec3 to = {-along_floor(x), along_floor(y), 0.8};
        const double c = sqrt(1 - 0.25 / tex_vec3_dot(to, to));
        const double across = 2.0 / 3 - c + c * c * c / 3;
        const tex_vec3 w = tex_vec3_unit(to);
        const tex_vec3 cone = tex_vec3_scale(w, (2.0 / 3 * (1 - c * c * c) - across) * w.z);
        ASSERT_NEAR(degrees_from(x, y, tex_vec3_sub(V(0, 0, 2.0 / 3 - across), cone)), 0, 1);
    }
    ASSERT_OK(bake(TEX_BAKE_OCCLUSION, "radius=0.29m"));
    EACH_TEXEL()
        ASSERT_NEAR(value_at(x, y), 1, 0);
}
END_TEST

/* A ray at angle t runs d / cos t. With a = d / radius, the cosine-weighted mean is 2a - a^2. */
START_TEST(thickness_of_a_slab) {
    const double a = (_i + 1) * 0.3;
    add_box(V(-1, -1, -0.2 * a), V(1, 1, 0), true);
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_THICKNESS, "radius=0.2m"));
    EACH_TEXEL() {
        if (fabs(along_floor(x)) < 0.6 && fabs(along_floor(y)) < 0.6)
            ASSERT_NEAR(value_at(x, y), a < 1 ? 2 * a - a * a : 1, 0.004);
    }
}
END_TEST

static const struct {
    double sphere, radius;
    int rings;
} spheres[] = {{1, 0.2, 12}, {0.5, 0.2, 12}, {0.5, 0.2, 48}, {-1, 0.3, 16}, {2, 0.001, 12}};

/* However coarse the sphere is, it shows no facets. */
START_TEST(curvature_of_spheres) {
    add_sphere(V(3, 2, 1), spheres[_i].sphere, spheres[_i].rings, true);
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_CURVATURE, text_of("size=64 radius=%gm", spheres[_i].radius)));
    const double exact = spheres[_i].radius / (2 * spheres[_i].sphere);
    EACH_TEXEL()
        ASSERT_NEAR(value_at(x, y) - 0.5, exact, 0.08 * fabs(exact) + 1e-4);
}
END_TEST

/* At s radii from a right angle: pi/4 times the bell's integral along a line, over its area. */
static double beside_edge(double s) {
    return s < 1 ? 0.4 * pow(1 - s * s, 2.5) : 0;
}

START_TEST(hard_edges_are_light_and_creases_dark) {
    add_box(V(-1, -1, -1), V(1, 1, 0), true);
    add_box(V(0, -2, -0.5), V(2, 2, 1), false); /* runs through it */
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_CURVATURE, "size=64 samples=1 radius=0.25m"));
    const uint32_t y = 32;
    for (uint32_t x = 0; x < 32; x++)
        ASSERT_NEAR(value_at(x, y) - 0.5,
                    beside_edge((1 + along_floor(x)) / 0.25) - beside_edge(-along_floor(x) / 0.25),
                    0.01);
}
END_TEST

START_TEST(a_round_low_mesh_does_not_shade_itself) {
    add_sphere(V(0, 0, 0), 1, 6, true);
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_OCCLUSION, ""));
    EACH_TEXEL()
        ASSERT_NEAR(value_at(x, y), 1, 0.004);
}
END_TEST

/* The two islands touch in the UVs, and one is shut in. */
START_TEST(occlusion_does_not_cross_islands) {
    add_quad(V(0, 0, 0), V(1, 0, 0), V(0, 1, 0), 0, 0.51);
    add_quad(V(5, 0, 0), V(1, 0, 0), V(0, 1, 0), 0.51, 1);
    add_box(V(4.9, -0.1, -0.1), V(6.1, 1.1, 0.1), false);
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_OCCLUSION, "radius=3m"));
    EACH_TEXEL()
        ASSERT_NEAR(value_at(x, y), x < 16, 0);
}
END_TEST

START_TEST(black_under_a_solid_stays_clear_of_what_shows) {
    add_floor(1, 0, true);
    add_box(V(0.02, -9, -1), V(9, 9, 9), false);
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_OCCLUSION, "radius=99m"));
    const uint32_t y = 16;
    for (uint32_t x = 14; x < 18; x++)
        ASSERT_NEAR(value_at(x, y), 0.53, 0.07);
    ck_assert_double_eq(value_at(28, y), 0);
}
END_TEST

/* The high mesh is the plane z = 0.02 + 0.05 x. */
START_TEST(normals_heights_and_positions_of_a_slope) {
    add_floor(1, 0, true);
    save_obj("low.obj");
    add_quad(V(-1.1, -1.1, -0.035), V(2.2, 0, 0.11), V(0, 2.2, 0), 0, 1);
    save_obj("high.obj");
    for (tex_bake_map map = TEX_BAKE_NORMAL; map <= TEX_BAKE_OBJECT_NORMAL; map++) {
        ASSERT_OK(bake(map, ""));
        EACH_TEXEL()
            ASSERT_NEAR(degrees_from(x, y, V(-0.05, 0, 1)), 0, 0.01);
    }
    ASSERT_OK(bake(TEX_BAKE_HEIGHT, ""));
    ck_assert_double_eq_tol(report.height_scale, 2 * (0.02 + 0.05 * 31 / 32), 1e-5);
    EACH_TEXEL()
        ASSERT_NEAR((value_at(x, y) - 0.5) * report.height_scale, 0.02 + 0.05 * along_floor(x),
                    1e-5);
    ASSERT_OK(bake(TEX_BAKE_POSITION, ""));
    EACH_TEXEL() {
        ASSERT_NEAR(vector_at(x, y).x, along_floor(x), 1e-4);
        ASSERT_NEAR(vector_at(x, y).y, -along_floor(y), 1e-4);
    }
}
END_TEST

/* Seen from its axis, a fillet of radius r lies (r - d) / r to the side at d from the edge. */
START_TEST(a_bevel_is_a_fillet) {
    add_box(V(-1, -1, -1), V(1, 1, 0), true);
    save_obj("low.obj");
    ASSERT_OK(bake(TEX_BAKE_NORMAL, "bevel=0.25m samples=1"));
    EACH_TEXEL() {
        const double right = copysign(fmax(fabs(along_floor(x)) - 0.75, 0), along_floor(x));
        const double down = copysign(fmax(fabs(along_floor(y)) - 0.75, 0), along_floor(y));
        ASSERT_NEAR(degrees_from(x, y, V(right, -down, 0.25)), 0, 0.01);
    }
    ck_assert_double_lt(report.error, 0);
}
END_TEST

BAKE_TEST_MAIN(ONCE(occlusion_in_a_trench), ONCE(occlusion_and_bent_normals_under_a_sphere),
               TIMES(thickness_of_a_slab, 4), EACH(curvature_of_spheres, spheres),
               ONCE(hard_edges_are_light_and_creases_dark),
               ONCE(a_round_low_mesh_does_not_shade_itself), ONCE(occlusion_does_not_cross_islands),
               ONCE(black_under_a_solid_stays_clear_of_what_shows),
               ONCE(normals_heights_and_positions_of_a_slope), ONCE(a_bevel_is_a_fillet))
