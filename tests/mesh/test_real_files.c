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

TEST_MAIN_WITH_DATA(EACH(tangents_are_those_that_blender_stored, baked),
                    EACH(a_sample_opens_whole, samples))
