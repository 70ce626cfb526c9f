/* The pictures that were computed from the shading equations in double precision, and Khronos's
 * tests of tangent frames. */
#include "render/scenes.h"

enum { SPHERE_SCENES = 7, MESH_SCENES = 5, SIZE = 256 };

/* `bare` shows the geometry's normals. */
static bool is_away_from_outlines(const tex_image *bare, uint32_t x, uint32_t y) {
    const tex_vec3 normal = {sample_at(bare, x, y, 0) / 127.5 - 1,
                             sample_at(bare, x, y, 1) / 127.5 - 1,
                             sample_at(bare, x, y, 2) / 127.5 - 1};
    return sample_at(bare, x, y, 3) > 0 &&
           fabs(tex_vec3_dot(normal, ray_through(x + 0.5, y + 0.5))) > 0.25;
}

/* The share of values that are further off than `steps`. */
static double share_wrong(const char *folder, int index, int steps) {
    size_t size = 0;
    const char *line = read_file(data_path(text_of("%s/scenes.txt", folder)), &size);
    for (int i = 0; i < index; i++)
        line += strcspn(line, "\n") + 1;
    char name[64];
    char command[512];
    ck_assert_int_eq(sscanf(line, "%63[^:]: %511[^\n]", name, command), 2);
    ASSERT_EXITS(shell("here=$PWD && cd \"$DATA\"/%s && %s -o \"$here\"/ours.png && %s --view "
                       "normal --normal none --background transparent -o \"$here\"/bare.png",
                       folder, command, command),
                 0);
    start(NULL);
    set("size=256");
    const char *zoom = strstr(command, "--zoom ");
    if (zoom)
        set(text_of("zoom=%s", zoom + strlen("--zoom ")));
    tex_image ours;
    tex_image bare;
    tex_image expected;
    ASSERT_OK(tex_image_load(&ours, "ours.png", &last_error));
    ASSERT_OK(tex_image_load(&bare, "bare.png", &last_error));
    ASSERT_OK(tex_image_load(&expected, data_path(text_of("%s/%s", folder, name)), &last_error));
    int values = 0;
    int wrong = 0;
    int missed = 0;
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            for (uint32_t c = 0; c < 3 && is_away_from_outlines(&bare, x, y); c++, values++)
                wrong += abs(sample_at(&ours, x, y, c) - sample_at(&expected, x, y, c)) > steps;
            missed += sample_at(&bare, x, y, 3) == 0 &&
                      sample_at(&ours, x, y, 0) != sample_at(&expected, x, y, 0);
        }
    }
    ck_assert_int_gt(values, SIZE * SIZE / 2);
    ck_assert_int_le(missed, 4);
    tex_image_free(&ours);
    tex_image_free(&bare);
    tex_image_free(&expected);
    return (double)wrong / values;
}

START_TEST(a_sphere_is_within_one_step) {
    ck_assert_double_le(share_wrong("previews", _i, 1), 0.001);
}
END_TEST

START_TEST(a_mesh_is_within_two_steps) {
    ck_assert_double_le(share_wrong("mesh-previews", _i, 2), 0.01);
}
END_TEST

TEST_MAIN_WITH_DATA(TIMES(a_sphere_is_within_one_step, SPHERE_SCENES),
                    TIMES(a_mesh_is_within_two_steps, MESH_SCENES))
