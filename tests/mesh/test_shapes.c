/* The built-in shapes, and tangents that can be worked by hand. */
#include "mesh/meshes.h"

static const struct {
    const char *name;
    double volume; /* in the shape's own units */
} solids[] = {{"sphere", 4 * TEX_PI / 3},
              {"plane", 0},
              {"cube", 8},
              {"cylinder", 2 * TEX_PI *TEX_PI / 3},
              {"torus", 2 * TEX_PI *TEX_PI * 0.4 * 0.4}};

START_TEST(a_shape_faces_outward_and_its_frames_follow_its_uvs) {
    ck_assert_str_eq(tex_mesh_shape_name((size_t)_i), solids[_i].name);
    tex_mesh *mesh = load_mesh(solids[_i].name);
    ck_assert_uint_eq(mesh->file_count, 0);
    double volume = 0;
    for (size_t first = 0; first < 3 * (size_t)mesh->triangle_count; first += 3) {
        const tex_vec3 face = face_of(mesh, first / 3);
        const tex_vec3 edge = tex_vec3_sub(position_at(mesh, first + 1), position_at(mesh, first));
        const tex_vec3 step = tex_vec3_sub(uv_at(mesh, first + 1), uv_at(mesh, first));
        const tex_vec3 normal = normal_at(mesh, first);
        const tex_vec3 tangent = tangent_at(mesh, first);
        const tex_vec3 up = tex_vec3_scale(tex_vec3_cross(normal, tangent), sign_at(mesh, first));
        volume += tex_vec3_dot(face, file_position_at(mesh, first)) / 6;
        ASSERT_QUIETLY(tex_vec3_dot(tex_vec3_unit(face), normal) > 0.99, "normal %zu", first);
        ASSERT_QUIETLY(tex_vec3_dot(edge, tangent) * step.x >= -1e-9 &&
                           tex_vec3_dot(edge, up) * step.y >= -1e-9,
                       "tangent %zu", first);
    }
    ck_assert_double_eq_tol(volume, solids[_i].volume, 1e-9 + 0.003 * solids[_i].volume);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(the_sphere_is_the_analytic_one) {
    tex_mesh *mesh = load_mesh("sphere");
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        const tex_vec3 p = position_at(mesh, corner);
        const double around = hypot(p.x, p.z);
        ASSERT_VECTOR(normal_at(mesh, corner), p.x, p.y, p.z);
        if (around == 0 || (p.z < 0 && fabs(p.x) < 1e-6)) /* a pole, or the seam */
            continue;
        ASSERT_VECTOR(uv_at(mesh, corner), 0.5 + atan2(p.x, p.z) / (2 * TEX_PI),
                      0.5 + asin(p.y) / TEX_PI, 0);
        ASSERT_VECTOR(tangent_at(mesh, corner), p.z / around, 0, -p.x / around);
    }
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(a_file_wins_over_a_shape) {
    ck_assert(tex_mesh_is_shape("cube"));
    write_text("cube", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    ck_assert(!tex_mesh_is_shape("cube"));
    tex_mesh *mesh = load_mesh("cube");
    ck_assert_uint_eq(mesh->triangle_count, 1);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(a_mirror_seam_splits_its_vertices) {
    tex_mesh *mesh = mesh_of_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
                                  "f 1/1 2/2 3/3\nf 1/1 3/3 4/2\n");
    ck_assert_uint_eq(mesh->vertex_count, 6);
    for (size_t corner = 0; corner < 6; corner++) {
        ASSERT_VECTOR(tangent_at(mesh, corner), corner < 3 ? 1 : -1, 0, 0);
        ck_assert_float_eq(sign_at(mesh, corner), corner < 3 ? 1 : -1);
    }
    tex_mesh_free(mesh);
}
END_TEST

/* At the origin, a right angle whose u runs along X meets half of one whose u runs along (1, -1),
 * through a vertex that is written twice. */
START_TEST(corners_count_by_their_angles) {
    tex_mesh *mesh =
        mesh_of_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 1 0\nv -0 0 0\n"
                     "vt 0 0\nvt 1 0\nvt 0 1\nvt -1 0\nf 1/1 2/2 3/3\nf 5/1 3/3 4/4\n");
    const tex_vec3 sum = tex_vec3_unit((tex_vec3){2 + sqrt(0.5), -sqrt(0.5), 0});
    ASSERT_VECTOR(tangent_at(mesh, 0), sum.x, sum.y, 0);
    ASSERT_VECTOR(tangent_at(mesh, 3), sum.x, sum.y, 0);
    tex_mesh_free(mesh);
}
END_TEST

/* Few distinct positions and UVs make degenerate, doubled and non-manifold faces common. */
START_TEST(any_heap_of_triangles_gets_whole_frames) {
    uint64_t seed = (uint64_t)_i;
    tex_buffer text = {0};
    tex_buffer_print(&text, "v 5 5 5\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\nvn 0 0 0\n");
    for (size_t i = 0; i < 6; i++)
        tex_buffer_print(&text, "v %zu %zu %u\n", i % 2, i / 4, random_below(&seed, 2));
    for (size_t i = 0; i < 300; i++) {
        const uint32_t vertex = 1 + random_below(&seed, 7);
        tex_buffer_print(&text, "%s %u/%u/%u", i % 3 ? "" : "\nf", vertex, 1 + vertex % 3,
                         1 + (uint32_t)_i % 2);
    }
    tex_mesh *mesh = mesh_of_text(text.data);
    for (size_t corner = 0; corner < 300; corner++)
        ASSERT_QUIETLY(fabs(tex_vec3_dot(normal_at(mesh, corner), tangent_at(mesh, corner))) < 1e-4,
                       "corner %zu", corner);
    tex_mesh_free(mesh);
    tex_buffer_free(&text);
}
END_TEST

TEST_MAIN(EACH(a_shape_faces_outward_and_its_frames_follow_its_uvs, solids),
          ONCE(the_sphere_is_the_analytic_one), ONCE(a_file_wins_over_a_shape),
          ONCE(a_mirror_seam_splits_its_vertices), ONCE(corners_count_by_their_angles),
          TIMES(any_heap_of_triangles_gets_whole_frames, 20))
