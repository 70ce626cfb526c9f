#include "core/path.h"
#include "io/replace.h"
#include "mesh/meshes.h"

#define SQUARE "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define FACE "f 1/1 2/2 3/3 4/4\n"

static const char *const squares[] = {
    SQUARE FACE,
    SQUARE "f -4/-4 -3/-3 -2/-2 -1/-1",
    SQUARE "vn 0 0 5\nf 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1\n",
    SQUARE "vn -nan -nan -nan\nvn -1.#IND00 0 0\nf 1/1/1 2/2/1 3/3/2 4/4/2\n",
    SQUARE "f 1/1/1 2/2/2 3/3/3 4/4/4 # normals that were never written\nl 1 2\ns off\n",
    SQUARE "f 1/1 2/2 \\\n 3/3\\\r\n4/4\n",
    "\xef\xbb\xbf# a\r\nv 0 0 0 1 0 0\r\nv\t+2. 0 0\r\n\r\n v 2e0 20E-1 0\r\nv .0 "
    "2.0000000000000000 "
    "-0\r\nvt 0\r\nvt 1 0 0\r\nvt 1 1\r\nvt 0 1\r\nf 1/1/ 2/2/ 3/3/ 4/4/ \r\n",
    ("v 0 0 0\rv 2 0 0\rv 2 2 0\rv 0 2 0\rv 9 9 9\rvt 0 0\rvt 1 0\rvt 1 1\rvt 0 1\r" FACE),
};

START_TEST(a_square_reads_the_same_however_it_is_written) {
    write_text("no-extension", squares[_i]);
    tex_mesh *mesh = load_mesh("no-extension");
    ck_assert_int_eq(mesh->format, TEX_MESH_OBJ);
    ck_assert_uint_eq(mesh->triangle_count, 2);
    ck_assert_uint_eq(mesh->vertex_count, 4);
    ck_assert_ptr_null(mesh->parts[0].material);
    ASSERT_VECTOR(position_at(mesh, 2), sqrt(0.5), sqrt(0.5), 0);
    for (size_t corner = 0; corner < 6; corner++) {
        const tex_vec3 at = file_position_at(mesh, corner);
        ASSERT_VECTOR(uv_at(mesh, corner), at.x / 2, at.y / 2, 0);
        ASSERT_VECTOR(normal_at(mesh, corner), 0, 0, 1);
        ASSERT_VECTOR(tangent_at(mesh, corner), 1, 0, 0);
        ck_assert_float_eq(sign_at(mesh, corner), 1);
    }
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(faces_after_s_off_are_flat) {
    tex_mesh *mesh = mesh_of_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns off\nf 1 2 3\nf 1 3 4\n");
    for (size_t corner = 0; corner < 6; corner++)
        ASSERT_VECTOR(normal_at(mesh, corner), corner >= 3, 0, corner < 3);
    tex_mesh_free(mesh);
}
END_TEST

static const char *const refusals[][2] = {
    {"", "m.obj: is empty"},
    {SQUARE, "has no triangles"},
    {SQUARE "f 1/1 2/2 5/3\n", "line 9: the corner \"5/3\" is not among the 4 vertices"},
    {SQUARE "f 1/1 2/2 3/-5\n", "the 4 UVs"},
    {SQUARE "f 0/1 2/2 3/3\n", "\"0/1\""},
    {SQUARE "f 99999999999999999999999/1 2/2 3/3\n", "is not among"},
    {SQUARE "f 1/1 2/x 3/3\n", "is not a corner"},
    {SQUARE "f 1/1 2/2", "cut off"},
    {"v 0 0 0\nv 1 0", "line 2: \"v\" has too few numbers"},
    {"v 0,5 0 0\n", "not a comma"},
    {SQUARE "v nan 0 0\nf 1/1 2/2 5/3\n", "not a number"},
    {SQUARE "f 1/1 1/2 1/3\n", "at one point"},
    {"\xff\xfev", "UTF-16"},
    {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
};

START_TEST(a_damaged_file_is_refused_with_its_cause) {
    tex_mesh *mesh = NULL;
    write_text("m.obj", refusals[_i][0]);
    ASSERT_FAILS(tex_mesh_load(&mesh, "m.obj", NULL, &last_error), refusals[_i][1]);
    ck_assert_ptr_null(mesh);
}
END_TEST

START_TEST(too_many_triangles_are_refused_before_any_is_read) {
    tex_buffer text = {0};
    tex_buffer_print(&text, "f");
    const size_t size = 2 * ((size_t)TEX_MAX_TRIANGLES + 3);
    char *corners = tex_buffer_extend(&text, size);
    for (size_t i = 0; i < size; i++)
        corners[i] = i % 2 ? '1' : ' ';
    tex_mesh *mesh = NULL;
    write_bytes("m.obj", text.data, text.size);
    ASSERT_FAILS(tex_mesh_load(&mesh, "m.obj", NULL, &last_error), "limit of 50 million triangles");
    tex_buffer_free(&text);
}
END_TEST

/* A star's area is the sum of the triangles from its centre. */
START_TEST(a_concave_face_is_covered_once) {
    uint64_t seed = (uint64_t)_i;
    const size_t count = 4 + random_below(&seed, 40);
    double radii[44];
    double area = 0;
    tex_buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * TEX_PI * (double)i / (double)count;
        radii[i] = 0.1 + random_unit(&seed);
        tex_buffer_print(&text, "v %.9f 3 %.9f\n", radii[i] * sin(angle), radii[i] * cos(angle));
    }
    tex_buffer_print(&text, "vt 0 0\nf");
    for (size_t i = 0; i < count; i++) {
        tex_buffer_print(&text, " %zu/1", i + 1);
        area += radii[i] * radii[(i + 1) % count] * sin(2 * TEX_PI / (double)count) / 2;
    }
    tex_mesh *mesh = mesh_of_text(text.data);
    ck_assert_uint_eq(mesh->triangle_count, count - 2);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        ck_assert_double_ge(face_of(mesh, i).y, -1e-6);
        area -= face_of(mesh, i).y / 2;
    }
    ck_assert_double_eq_tol(area, 0, 1e-5);
    tex_mesh_free(mesh);
    tex_buffer_free(&text);
}
END_TEST

/* A cube's corner, where one face is cut in two and each has its own UVs. */
START_TEST(missing_normals_are_smooth_across_seams_and_ignore_triangulation) {
    tex_mesh *mesh = mesh_of_text("v 0 0 0\nv -1 0 0\nv 0 -1 0\nv 0 0 -1\nv -1 -1 0\n"
                                  "vt 0 0\nvt 1 0\nvt 0 1\n"
                                  "f 1/1 2/2 5/3\nf 1/1 5/2 3/3\nf 1/2 3/1 4/3\nf 1/3 4/1 2/2\n");
    for (size_t corner = 0; corner < 12; corner += 3)
        ASSERT_VECTOR(normal_at(mesh, corner), 1 / sqrt(3), 1 / sqrt(3), 1 / sqrt(3));
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(a_model_far_from_its_origin_keeps_its_shape) {
    tex_mesh *mesh = mesh_of_text("v 5000000.01 0 0\nv 5000000.03 0 0\nv 5000000.02 0.01 0\n"
                                  "vt 0 0\nf 1/1 2/1 3/1\n");
    ASSERT_VECTOR(position_at(mesh, 2), 0, 1 / sqrt(5), 0);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(materials_come_from_the_mtl) {
    write_pixel("my wood.png", "\x10\x20\x30\x40");
    write_pixel("n.png", "\x80\x80\xff");
    write_pixel("grey.png", "\x70\x70\x70");
    write_text("my lib.mtl",
               "newmtl unused\nmap_Kd gone.png\n"
               "newmtl old wood\r\nKd 0 0 0\r\nmap_Kd -s 2 3 1 -o .5 .25 -clamp on my wood.png\r\n"
               "map_d my wood.png\nmap_Bump -bm 0.5 n.png\nmap_Pr -imfchan g grey.png\n"
               "newmtl red\n\tKd 1 0.5 0\n\td 0.25\n\tKe 2\nbump grey.png\n");
    tex_mesh *mesh =
        mesh_of_text("mtllib my lib.mtl\n" SQUARE "o Door\nusemtl old wood\n" FACE
                     "usemtl red\n" FACE "usemtl old wood\n" FACE "usemtl Eyes\n" FACE);
    ck_assert_uint_eq(mesh->part_count, 4);
    ck_assert_uint_eq(mesh->material_count, 3);
    ck_assert_str_eq(mesh->parts[0].name, "Door");
    ck_assert_ptr_eq(mesh->parts[0].material, mesh->parts[2].material);
    ck_assert_str_eq(mesh->parts[3].material->name, "Eyes");

    const tex_mesh_material *wood = mesh->parts[0].material;
    const tex_mesh_texture *albedo = &wood->textures[TEX_KIND_ALBEDO];
    ck_assert_uint_eq(wood->triangle_count, 4);
    ck_assert_str_eq(albedo->image->path, "my wood.png");
    ASSERT_VECTOR(tex_vec3_load(wood->base_color), 1, 1, 1);
    ASSERT_VECTOR(tex_vec3_load(albedo->transform[0]), 2, 0, 0.5);
    ASSERT_VECTOR(tex_vec3_load(albedo->transform[1]), 0, 3, 0.25);
    ck_assert_int_eq(albedo->wrap[1], TEX_MESH_WRAP_CLAMP);
    ck_assert_int_eq(wood->alpha, TEX_MESH_ALPHA_MASK);
    ck_assert_ptr_null(wood->textures[TEX_KIND_OPACITY].image);
    ck_assert_str_eq(wood->textures[TEX_KIND_NORMAL].image->path, "n.png");
    ck_assert_uint_eq(wood->textures[TEX_KIND_ROUGHNESS].channel, 1);
    ck_assert(wood->pbr && wood->roughness == 1 && wood->normal_scale == 0.5F);

    const tex_mesh_material *red = mesh->parts[1].material;
    ASSERT_VECTOR(tex_vec3_load(red->base_color), 1, 0.5, 0);
    ASSERT_VECTOR(tex_vec3_load(red->emission), 2, 2, 2);
    ck_assert(!red->pbr && red->alpha == TEX_MESH_ALPHA_BLEND && red->base_color[3] == 0.25F);
    ck_assert_ptr_null(red->textures[TEX_KIND_NORMAL].image);
    ASSERT_CONTAINS(notices.data, "holds heights");
    ck_assert_ptr_null(strstr(notices.data, "gone.png"));
    ck_assert_uint_eq(mesh->file_count, 5);
    ck_assert_str_eq(mesh->files[1], "my lib.mtl");
    tex_mesh_free(mesh);
}
END_TEST

/* As the MTL names it, and where it lies. The mesh is art/m.obj. */
static const char *const whereabouts[][2] = {
    {"C:\\Users\\Some One\\Desktop\\a.png", "art/a.png"},
    {"/home/nobody/project/maps/a.png", "art/maps/a.png"},
    {"\\\\studio\\share\\a.png", "art/a.png"},
    {"..\\shared\\a.png", "shared/a.png"},
    {"Maps\\A.PNG", "art/maps/a.png"},
    {"a.png", "art/Textures/a.png"},
    {"\"./a b#1.png\"", "art/a b#1.png"},
};

START_TEST(a_texture_from_another_machine_is_found_near_the_mesh) {
    write_pixel(whereabouts[_i][1], "\x07");
    const char *library = text_of("newmtl a\nmap_Kd %s\nnorm gone.png\n", whereabouts[_i][0]);
    ASSERT_OK(tex_file_save("art/m.mtl", library, strlen(library), &last_error));
    write_text("art/m.obj", "mtllib renamed.mtl\nusemtl a\n" SQUARE FACE);
    tex_mesh *mesh = load_mesh("art/m.obj");
    ck_assert_uint_eq(mesh->image_count, 1);
    ck_assert(tex_same_file(mesh->images[0].path, whereabouts[_i][1]));
    ASSERT_CONTAINS(notices.data, "cannot find the texture \"gone.png\"");
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(what_is_only_partly_there_is_a_warning) {
    tex_mesh_free(mesh_of_text("mtllib gone.mtl\n" SQUARE FACE "f 1 2 3\n"));
    ASSERT_CONTAINS(notices.data, "cannot find its MTL file \"gone.mtl\"");
    ASSERT_CONTAINS(notices.data, "some faces have no UVs");
}
END_TEST

TEST_MAIN(EACH(a_square_reads_the_same_however_it_is_written, squares),
          EACH(a_damaged_file_is_refused_with_its_cause, refusals),
          ONCE(too_many_triangles_are_refused_before_any_is_read),
          TIMES(a_concave_face_is_covered_once, 20),
          ONCE(missing_normals_are_smooth_across_seams_and_ignore_triangulation),
          ONCE(faces_after_s_off_are_flat), ONCE(a_model_far_from_its_origin_keeps_its_shape),
          ONCE(materials_come_from_the_mtl),
          EACH(a_texture_from_another_machine_is_found_near_the_mesh, whereabouts),
          ONCE(what_is_only_partly_there_is_a_warning))
