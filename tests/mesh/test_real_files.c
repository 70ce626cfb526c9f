#include "mesh/meshes.h"

static const char *const baked[] = {"meshes/spot/spot-tangents.glb",
                                    "meshes/NormalTangentMirrorTest.glb"};

START_TEST(tangents_are_those_that_blender_stored) {
    size_t size = 0;
    char *bytes = (char *)read_file(data_path(baked[_i]), &size);
    *(char *)tex_memmem(bytes, size, "TANGENT", 7) = '_';
    write_bytes("bare.glb", bytes, size);
    tex_mesh *stored = load_mesh(data_path(baked[_i]));
    tex_mesh *made = load_mesh("bare.glb");
    double worst = 0;
    for (size_t corner = 0; corner < 3 * (size_t)stored->triangle_count; corner++) {
        worst = fmax(worst,
                     length_of(tex_vec3_sub(tangent_at(stored, corner), tangent_at(made, corner))));
        ASSERT_QUIETLY(sign_at(stored, corner) == sign_at(made, corner), "sign %zu", corner);
    }
    ck_assert_double_lt(worst * 180 / TEX_PI, 0.1);
    tex_mesh_free(stored);
    tex_mesh_free(made);
}
END_TEST

/* The counts are Assimp's, and for the VRM its three quads. */
static const struct {
    const char *path;
    uint32_t triangles;
    size_t images;
} samples[] = {{"meshes/Mage.glb", 5683, 1},
               {"meshes/WaterBottle.glb", 4510, 4},
               {"meshes/MToonUVAnimationTest.vrm", 6, 3},
               {"meshes/spot/spot.obj", 5856, 1},
               {"meshes/sword/sword_1handed.fbx", 300, 1}};

START_TEST(a_sample_opens_whole) {
    tex_mesh *mesh = load_mesh(data_path(samples[_i].path));
    ck_assert_uint_eq(mesh->triangle_count, samples[_i].triangles);
    ck_assert_uint_eq(mesh->image_count, samples[_i].images);
    ck_assert_ptr_null(notices.data);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(an_fbx_file_stands_upright_in_metres) {
    tex_mesh *y_up = load_mesh(data_path("meshes/fbx/y_up.fbx"));
    tex_mesh *z_up = load_mesh(data_path("meshes/fbx/z_up.fbx"));
    for (size_t corner = 0; corner < 3 * (size_t)y_up->triangle_count; corner++)
        ASSERT_VECTOR(tex_vec3_sub(file_position_at(z_up, corner), file_position_at(y_up, corner)),
                      0, 0, 0);
    /* The first object is Blender's cube, two metres wide. */
    ck_assert_double_eq_tol(fabs(file_position_at(y_up, 0).x), 1, 1e-4);
    tex_mesh_free(y_up);
    tex_mesh_free(z_up);
}
END_TEST

START_TEST(blenders_fbx_keeps_its_maps) {
    tex_mesh *mesh = load_mesh(data_path("meshes/fbx/blender_textures.fbx"));
    const tex_mesh_material *material = mesh->materials;
    ASSERT_VECTOR(tex_vec3_load(material->base_color), 1, 1, 1);
    ASSERT_VECTOR(tex_vec3_load(material->emission), 1, 1, 1);
    ck_assert(material->pbr && material->roughness == 1 && material->metallic == 1);
    ASSERT_CONTAINS(material->textures[TEX_KIND_ROUGHNESS].image->path, "_roughness.png");
    ASSERT_CONTAINS(material->textures[TEX_KIND_METALLIC].image->path, "_metallic.png");
    ASSERT_CONTAINS(notices.data, "checkerboard_weight.png");
    tex_mesh_free(mesh);
}
END_TEST

TEST_MAIN_WITH_DATA(ONCE(an_fbx_file_stands_upright_in_metres), ONCE(blenders_fbx_keeps_its_maps),
                    EACH(tangents_are_those_that_blender_stored, baked),
                    EACH(a_sample_opens_whole, samples))
