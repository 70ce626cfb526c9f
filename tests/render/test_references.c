/* The pictures that were computed from the shading equations in double precision, and Khronos's
 * tests of tangent frames. */
#include "render/scenes.h"

enum { SPHERE_SCENES = 7, MESH_SCENES = 5, TOON_SCENES = 3, SIZE = 256 };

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

/* Over every value of the picture, edges included. */
static double toon_share_wrong(int index, const char *flags) {
    size_t size = 0;
    const char *line = read_file(data_path("toon-previews/scenes.txt"), &size);
    for (int i = 0; i < index; i++)
        line += strcspn(line, "\n") + 1;
    char name[64];
    char command[1024];
    ck_assert_int_eq(sscanf(line, "%63[^:]: %1023[^\n]", name, command), 2);
    ASSERT_EXITS(shell("here=$PWD && cd \"$DATA\"/toon-previews && %s %s -o \"$here\"/ours.png",
                       command, flags),
                 0);
    tex_image ours;
    tex_image expected;
    ASSERT_OK(tex_image_load(&ours, "ours.png", &last_error));
    ASSERT_OK(tex_image_load(&expected, data_path(text_of("toon-previews/%s", name)), &last_error));
    const uint32_t side = expected.shape.width;
    int wrong = 0;
    for (uint32_t i = 0; i < 3 * side * side; i++)
        wrong += abs(sample_at(&ours, i / 3 % side, i / 3 / side, i % 3) -
                     sample_at(&expected, i / 3 % side, i / 3 / side, i % 3)) > 2;
    tex_image_free(&ours);
    tex_image_free(&expected);
    return wrong / (3.0 * side * side);
}

START_TEST(a_toon_mesh_is_within_two_steps_and_only_with_its_outline_and_rim) {
    ck_assert_double_le(toon_share_wrong(_i, ""), 0.001);
    ck_assert_double_gt(toon_share_wrong(_i, "--outline off"), 0.01);
    ck_assert_double_gt(toon_share_wrong(_i, "--rim-color black"), 0.01);
}
END_TEST

typedef struct likeness {
    double difference; /* the mean, of 255, a pixel or more inside both silhouettes */
    double overlap;
} likeness;

static bool is_inside(const tex_image *image, uint32_t x, uint32_t y) {
    return sample_at(image, x - 1, y, 3) + sample_at(image, x + 1, y, 3) +
               sample_at(image, x, y - 1, 3) + sample_at(image, x, y + 1, 3) ==
           4 * 255;
}

static likeness compare_with_three_vrm(const char *name) {
    tex_image theirs;
    ASSERT_OK(tex_image_load(&theirs, data_path(text_of("avatars/%s.png", name)), &last_error));
    const tex_image *ours = render();
    double sums[4] = {0};
    for (uint32_t y = 1; y + 1 < theirs.shape.height; y++) {
        for (uint32_t x = 1; x + 1 < theirs.shape.width; x++) {
            const bool inside = is_inside(ours, x, y) && is_inside(&theirs, x, y);
            for (uint32_t c = 0; c < 3 && inside; c++)
                sums[0] += abs(sample_at(ours, x, y, c) - sample_at(&theirs, x, y, c));
            sums[1] += 3 * inside;
            sums[2] += sample_at(ours, x, y, 3) > 127 && sample_at(&theirs, x, y, 3) > 127;
            sums[3] += sample_at(ours, x, y, 3) > 127 || sample_at(&theirs, x, y, 3) > 127;
        }
    }
    tex_image_free(&theirs);
    return (likeness){sums[0] / sums[1], sums[2] / sums[3]};
}

/* All but the first have outlines. */
static const char *const avatars[] = {"banana", "citizen", "godette-0", "godette-1"};

START_TEST(an_avatar_looks_as_three_vrm_draws_it) {
    start(NULL);
    set(text_of("environment=none tonemap=none mesh=%s",
                data_path(text_of("avatars/%s.vrm", avatars[_i]))));
    const likeness found = compare_with_three_vrm(avatars[_i]);
    ck_assert_double_le(found.difference, 3);
    ck_assert_double_ge(found.overlap, 0.99);
    set("outline=off");
    ck_assert(_i == 0 || compare_with_three_vrm(avatars[_i]).overlap < 0.99);
}
END_TEST

/* The sheets mark a failure with red, and a pass with green. */
static const char *const conformance_tests[] = {"NegativeScaleTest", "TextureSettingsTest"};

static int count_of_hue(uint32_t channel) {
    const tex_image *frame = render();
    int count = 0;
    for (uint32_t i = 0; i < SIZE * SIZE; i++)
        count += sample_at(frame, i % SIZE, i / SIZE, channel) >
                 100 + sample_at(frame, i % SIZE, i / SIZE, !channel);
    return count;
}

START_TEST(a_conformance_test_shows_ticks_only_while_back_faces_are_culled) {
    start(NULL);
    set(text_of("size=%d mesh=%s", SIZE,
                data_path(text_of("meshes/khronos/%s.glb", conformance_tests[_i]))));
    ck_assert_int_eq(count_of_hue(0), 0);
    ck_assert_int_gt(count_of_hue(1), 50);
    set("sides=two");
    ck_assert_int_gt(count_of_hue(0), 10);
}
END_TEST

/* Columns or rows, with the last outside. */
typedef struct run {
    uint32_t from, to;
} run;

static bool is_curved(const tex_image *normals, run across, run down) {
    for (uint32_t y = down.from; y < down.to; y++) {
        for (uint32_t x = across.from; x < across.to; x++) {
            if (sample_at(normals, x, y, 3) == 255 && sample_at(normals, x, y, 2) < 235)
                return true;
        }
    }
    return false;
}

/* The next curved rows or, given `rows`, the next curved columns in them. */
static bool find_run(const tex_image *normals, const run *rows, run *found) {
    const run all = {0, normals->shape.width};
    uint32_t at = found->from = found->to;
    for (; at < all.to; at++) {
        const run line = {at, at + 1};
        if (is_curved(normals, rows ? line : all, rows ? *rows : line))
            continue;
        if (at > found->from)
            break;
        found->from = at + 1;
    }
    found->to = at;
    return at > found->from;
}

/* At one of nine places around the middle of a bump. */
static tex_vec3 normal_in(const tex_image *normals, const run bump[2], int place) {
    const run across = bump[0];
    const run down = bump[1];
    const uint32_t x = across.from + (across.to - across.from) * (uint32_t)(1 + place % 3) / 4;
    const uint32_t y = down.from + (down.to - down.from) * (uint32_t)(1 + place / 3) / 4;
    return tex_vec3_unit((tex_vec3){sample_at(normals, x, y, 0) - 127.5,
                                    sample_at(normals, x, y, 1) - 127.5,
                                    sample_at(normals, x, y, 2) - 127.5});
}

/* Every so many bumps is a modelled dome. All are alike, but perspective leans all but the middle
 * one. */
static const struct {
    const char *name;
    int bumps, period, middle_dome;
} tangent_tests[] = {{"NormalTangentTest", 30, 2, 14}, {"NormalTangentMirrorTest", 40, 4, 20}};

START_TEST(every_disc_has_the_normals_of_a_dome) {
    start(NULL);
    set("size=900 zoom=1.35 samples=1 view=normal albedo=none occlusion=none");
    ASSERT_OK(tex_params_set(tex_preview_table(), &params, "mesh",
                             data_path(text_of("meshes/%s.glb", tangent_tests[_i].name)),
                             &last_error));
    const tex_image *normals = render();
    run bumps[64][2] = {0};
    int count = 0;
    for (run down = {0}; find_run(normals, NULL, &down);) {
        for (run across = {0}; count < 64 && find_run(normals, &down, &across); count++) {
            bumps[count][0] = across;
            bumps[count][1] = down;
        }
    }
    ck_assert_int_eq(count, tangent_tests[_i].bumps);
    for (int i = 0; i < count; i++) {
        for (int place = 0; place < 9 && i % tangent_tests[_i].period != 0; place++) {
            const double angle =
                tex_vec3_angle(normal_in(normals, bumps[i], place),
                               normal_in(normals, bumps[tangent_tests[_i].middle_dome], place));
            ASSERT_QUIETLY(angle < 7 * TEX_PI / 180, "disc %d is %g radians off", i, angle);
        }
    }
}
END_TEST

TEST_MAIN_WITH_DATA(EACH(an_avatar_looks_as_three_vrm_draws_it, avatars),
                    EACH(a_conformance_test_shows_ticks_only_while_back_faces_are_culled,
                         conformance_tests),
                    EACH(every_disc_has_the_normals_of_a_dome, tangent_tests),
                    TIMES(a_sphere_is_within_one_step, SPHERE_SCENES),
                    TIMES(a_mesh_is_within_two_steps, MESH_SCENES),
                    TIMES(a_toon_mesh_is_within_two_steps_and_only_with_its_outline_and_rim,
                          TOON_SCENES))
