/* `texkit info` on meshes, and Assimp as its child. */
#include "mesh/meshes.h"

static const char OFF[] = "OFF\n3 1 0\n0 0 0\n2 0 0\n0 1 0\n3 0 1 2\n";

START_TEST(info_lists_triangles_materials_and_textures) {
    write_pixel("a.png", "\x01");
    write_text("m.mtl", "newmtl skin\nmap_Kd a.png\nmap_Pr a.png\n");
    write_text("m.obj",
               "mtllib m.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    ck_assert_str_eq(shell("texkit info m.obj").out,
                     "m.obj: obj, 1 triangle, 3 vertices, 1 part, 1 material\n"
                     "  material \"skin\": 1 triangle, opaque, roughness 1, metallic 0\n"
                     "    albedo     a.png, png, 1x1\n"
                     "    roughness  a.png:r, png, 1x1\n");
    ASSERT_CONTAINS(shell("texkit info m.obj --json | tr -d ' \\t\\n'").out,
                    "\"textures\":[{\"map\":\"albedo\",\"image\":\"a.png\",\"embedded\":false");
    ASSERT_EXITS(shell("echo broken > a.png; texkit info m.obj"), 2);
}
END_TEST

START_TEST(assimp_reads_other_formats_whatever_their_names) {
    write_text("-a $(touch b); 'c.off", OFF);
    tex_mesh *mesh = load_mesh("-a $(touch b); 'c.off");
    ck_assert_int_eq(mesh->format, TEX_MESH_ASSIMP);
    ck_assert_float_eq(mesh->center[0], 1);
    ck_assert(!file_exists("b"));
    tex_mesh_free(mesh);
}
END_TEST

/* A stand-in for assimp, if any, and what is then said. */
static const char *const failures[][2] = {
    {NULL, "apt install assimp-utils"},
    {"kill -SEGV $$", "m.off: made assimp crash"},
    {"echo 'ERROR: Failed to load file: no header'; exit 1", "(no header)"},
    {"exit 0", "it gives no cause"},
};

START_TEST(a_failure_of_assimp_is_explained_and_leaves_nothing) {
    write_text("m.off", OFF);
    if (failures[_i][0])
        write_text("assimp", text_of("#!/bin/sh\n%s\n", failures[_i][0]));
    const shell_result result =
        shell("chmod +x *; mkdir tmp; TMPDIR=$PWD/tmp PATH=$PWD '%s' info m.off", TEXKIT_PROGRAM);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, failures[_i][1]);
    ASSERT_EXITS(shell("rmdir tmp"), 0);
}
END_TEST

TEST_MAIN(ONCE(info_lists_triangles_materials_and_textures),
          ONCE(assimp_reads_other_formats_whatever_their_names),
          EACH(a_failure_of_assimp_is_explained_and_leaves_nothing, failures))
