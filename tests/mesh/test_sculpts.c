/* PLY and STL. */
#include "core/text.h"
#include "mesh/meshes.h"

static tex_buffer file;

static void add_word(uint64_t bits, size_t size, bool big_endian) {
    for (size_t i = 0; i < size; i++)
        tex_buffer_add_byte(&file, (int)(bits >> 8 * (big_endian ? size - 1 - i : i) & 255));
}

static void add_float(float value, bool big_endian) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    add_word(bits, 4, big_endian);
}

static const float square[4][3] = {{5, 0, 0}, {7, -0.0F, 0}, {7, 2, 0}, {5, 2, 0}};

static void make_ply(bool big_endian, const char *line_end, int last_corner) {
    const char *const lines[] = {"ply",
                                 big_endian ? "format binary_big_endian 1.0"
                                            : "format binary_little_endian 1.0",
                                 "comment element face 9",
                                 "element vertex 4",
                                 "property uchar flags",
                                 "property float x",
                                 "property float32 y",
                                 "property float z",
                                 "property uchar red",
                                 "property uchar green",
                                 "property uchar blue",
                                 "element edge 1",
                                 "property list uchar short ends",
                                 "element face 1",
                                 "property list uchar int vertex_indices",
                                 "end_header"};
    for (size_t i = 0; i < TEX_COUNT_OF(lines); i++)
        tex_buffer_print(&file, "%s%s", lines[i], line_end);
    for (size_t i = 0; i < 4; i++) {
        add_word('\n', 1, false);
        for (size_t axis = 0; axis < 3; axis++)
            add_float(square[i][axis], big_endian);
        add_word(0xff8000, 3, true);
    }
    add_word(0x0200000000, 5, true);
    add_word(4, 1, false);
    for (int i = 0; i < 4; i++)
        add_word((uint64_t)(i < 3 ? i : last_corner), 4, big_endian);
}

static void make_stl(const char *header) {
    tex_buffer_print(&file, "%-80s", header);
    add_word(2, 4, false);
    for (size_t facet = 0; facet < 2; facet++) {
        for (size_t i = 0; i < 12; i++)
            add_float(i < 3 ? 0 : square[i < 6 ? 0 : facet + i / 3 - 1][i % 3], false);
        add_word(0, 2, false);
    }
}

static tex_status load_file(tex_mesh **mesh, const char *name, size_t size) {
    write_bytes(name, file.data, size);
    return tex_mesh_load(mesh, name, NULL, &last_error);
}

static void assert_square(const tex_mesh *mesh, tex_mesh_format format) {
    ck_assert_int_eq(mesh->format, format);
    ck_assert_uint_eq(mesh->vertex_count, 4);
    ck_assert_uint_eq(mesh->triangle_count, 2);
    ck_assert(!mesh->has_uvs && !mesh->has_normals);
    ASSERT_VECTOR(tex_vec3_load(mesh->center), 6, 1, 0);
    ASSERT_VECTOR(tex_vec3_load(mesh->normals), 0, 0, 1);
}

static void assert_every_cut_fails(const char *name) {
    tex_mesh *mesh = NULL;
    for (size_t size = 0; size < file.size; size++)
        ASSERT_QUIETLY(load_file(&mesh, name, size) == TEX_ERROR_FORMAT, "%zu bytes", size);
    tex_buffer_free(&file);
}

START_TEST(binary_ply_in_either_order_with_any_line_ends) {
    static const char *const ends[] = {"\n", "\r\n"};
    tex_mesh *mesh = NULL;
    make_ply(_i % 2, ends[_i / 2], 3);
    ASSERT_OK(load_file(&mesh, "sculpt", file.size));
    assert_square(mesh, TEX_MESH_PLY);
    ck_assert_float_eq_tol(mesh->colors[5], 0.21586F, 1e-4F); /* 128 in sRGB */
    tex_mesh_free(mesh);
    assert_every_cut_fails("a.ply");
}
END_TEST

START_TEST(text_ply_with_uvs_at_corners_and_a_texture) {
    write_pixel("skin map.png", "\x01");
    write_text("a.ply",
               "ply\nformat ascii 1.0\ncomment TextureFile skin map.png\nelement vertex 4\n"
               "property double x\nproperty double y\nproperty double z\nelement face 2\n"
               "property list uchar uint vertex_index\nproperty list uchar float texcoord\n"
               "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
               "3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0 .25 1 1 0 1\n");
    tex_mesh *mesh = load_mesh("a.ply");
    ck_assert_float_eq(mesh->uvs[2 * mesh->indices[0] + 1], 0);
    ck_assert_float_eq(mesh->uvs[2 * mesh->indices[3] + 1], 0.25F);
    ck_assert_ptr_nonnull(mesh->materials[0].textures[TEX_KIND_ALBEDO].image);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(bad_indices_and_counts_are_refused) {
    tex_mesh *mesh = NULL;
    make_ply(false, "\n", _i ? -1 : 4);
    ASSERT_FAILS(load_file(&mesh, "a.ply", file.size), "a vertex that is not there");
    tex_buffer_free(&file);
    write_text("a.ply", text_of("ply\nformat ascii 1.0\nelement vertex %s\nproperty float x\n"
                                "property float y\nproperty float z\nelement face %s\nend_header\n",
                                _i ? "0" : "99000000", _i ? "50000001" : "1"));
    ASSERT_FAILS(tex_mesh_load(&mesh, "a.ply", NULL, &last_error),
                 _i ? "limit of 50 million triangles" : "breaks off");
}
END_TEST

static const char *const headers[] = {"", "solid facet", "# v 1 2 3", "{\"asset\""};

START_TEST(binary_stl_is_welded_whatever_its_header_says) {
    tex_mesh *mesh = NULL;
    make_stl(headers[_i]);
    ASSERT_OK(load_file(&mesh, "sculpt", file.size));
    assert_square(mesh, TEX_MESH_STL);
    tex_mesh_free(mesh);
    assert_every_cut_fails("a.stl");
}
END_TEST

START_TEST(text_stl_names_its_solids) {
    const char *facet = " facet normal 0 0 0\r\n outer loop\r\n vertex 5 0 0\r\n";
    const char *end = " endloop\r\n endfacet\r\nendsolid\r\n";
    tex_buffer_print(&file, "solid bolt_high\r\n%svertex 7 0 0 vertex 7e0 2 0%s", facet, end);
    tex_buffer_print(&file, "solid\r\n%svertex 7 2 0\nvertex 5 2 -0\n%s", facet, end);
    tex_mesh *mesh = NULL;
    ASSERT_OK(load_file(&mesh, "a.stl", file.size));
    assert_square(mesh, TEX_MESH_STL);
    ck_assert_str_eq(mesh->parts[0].name, "bolt_high");
    tex_mesh_free(mesh);
    ASSERT_FAILS(load_file(&mesh, "a.stl", file.size - 12), "breaks off after 2 triangles");
    tex_buffer_free(&file);
}
END_TEST

TEST_MAIN(TIMES(binary_ply_in_either_order_with_any_line_ends, 4),
          ONCE(text_ply_with_uvs_at_corners_and_a_texture),
          TIMES(bad_indices_and_counts_are_refused, 2),
          EACH(binary_stl_is_welded_whatever_its_header_says, headers),
          ONCE(text_stl_names_its_solids))
