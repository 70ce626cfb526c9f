#include "bake/texels.h"
#include "pixel/spread.h"
#include "support/support.h"

enum { SIDE = 40 };

typedef struct visited {
    tex_surface_texel texels[SIDE][SIDE];
    int visits[SIDE][SIDE];
    uint8_t covered[SIDE][SIDE];
} visited;

static visited seen;

static void record(void *user, const tex_surface_texel *texels, size_t count, size_t worker) {
    (void)user;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        seen.texels[texels[i].y][texels[i].x] = texels[i];
        seen.visits[texels[i].y][texels[i].x]++;
    }
}

/* Two squares side by side, from -1 to 1 in x and 0 to 1 in y. Positions come in those units. */
static tex_status visit_squares(const char *rest, tex_atlas_params params) {
    tex_mesh *mesh = NULL;
    write_text("a.obj",
               text_of("v -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\n%s", rest));
    ASSERT_OK(tex_mesh_load(&mesh, "a.obj", NULL, &last_error));
    memset(&seen, 0, sizeof seen);
    params.width = params.height = SIDE;
    const tex_status status =
        tex_visit_texels(mesh, &params, record, NULL, seen.covered[0], NULL, &last_error);
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        tex_surface_texel *texel = &seen.texels[i / SIDE][i % SIDE];
        texel->position = tex_vec3_add(tex_vec3_scale(texel->position, mesh->radius),
                                       tex_vec3_load(mesh->center));
        texel->area *= mesh->radius * mesh->radius;
    }
    tex_mesh_free(mesh);
    return status;
}

#define UNIT_UVS "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define RIGHT_SQUARE "f 2/1 3/2 6/3 5/4\n"

START_TEST(the_unmirrored_island_gets_each_texel_once) {
    ASSERT_OK(visit_squares(UNIT_UVS "f 1/2 2/1 5/4 4/3\n" RIGHT_SQUARE, (tex_atlas_params){0}));
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t x = 0; x < SIDE; x++) {
            const tex_surface_texel *texel = &seen.texels[y][x];
            ASSERT_QUIETLY(seen.visits[y][x] == 1 && seen.covered[y][x] == 1 &&
                               fabs(texel->position.x - (x + 0.5) / SIDE) < 1e-5 &&
                               fabs(texel->position.y - (1 - (y + 0.5) / SIDE)) < 1e-5 &&
                               fabs(texel->area * SIDE * SIDE - 1) < 1e-5 &&
                               texel->frame.tangent.x > 0.999 && texel->frame.bitangent.y > 0.999,
                           "texel %zu, %zu", x, y);
        }
    }
}
END_TEST

START_TEST(another_tile_gets_no_texels) {
    const char *faces = "vt 0 0\nvt .5 0\nvt .5 1\nvt 0 1\nvt 1 0\nvt 2 0\nvt 2 1\nvt 1 1\n"
                        "f 1/5 2/6 5/7 4/8\n" RIGHT_SQUARE;
    ASSERT_OK(visit_squares(faces, (tex_atlas_params){0}));
    for (size_t x = 0; x < SIDE; x++)
        ck_assert_int_eq(seen.covered[7][x], x < SIDE / 2);
    ASSERT_OK(visit_squares(faces, (tex_atlas_params){.uv_tile = 1002}));
    ck_assert_double_eq_tol(seen.texels[0][0].position.x, -1 + 0.5 / SIDE, 1e-5);
    ASSERT_FAILS(visit_squares(faces, (tex_atlas_params){.uv_tile = 1011}), "--uv-tile 1001");
    ASSERT_FAILS(visit_squares(faces, (tex_atlas_params){.part = "lid"}), "no part \"lid\"");
}
END_TEST

START_TEST(faces_that_all_lie_in_one_other_tile_count_as_in_the_first) {
    ASSERT_OK(
        visit_squares("vt 0 -1\nvt 1 -1\nvt 1 0\nvt 0 0\n" RIGHT_SQUARE, (tex_atlas_params){0}));
    ck_assert_double_eq_tol(seen.texels[0][0].position.y, 1 - 0.5 / SIDE, 1e-5);
}
END_TEST

START_TEST(a_sliver_between_centres_gets_texels) {
    ASSERT_OK(visit_squares("vt .251 0\nvt .255 0\nvt .255 1\nvt .251 1\n" RIGHT_SQUARE,
                            (tex_atlas_params){0}));
    for (size_t i = 0; i < SIDE * SIDE; i++)
        ASSERT_QUIETLY(seen.covered[i / SIDE][i % SIDE] == (i % SIDE == 10), "texel %zu", i);
}
END_TEST

static int squared_distance(int a, int b) {
    return (a % SIDE - b % SIDE) * (a % SIDE - b % SIDE) +
           (a / SIDE - b / SIDE) * (a / SIDE - b / SIDE);
}

START_TEST(padding_takes_the_nearest_covered_texel) {
    uint64_t state = (uint64_t)_i;
    uint8_t covered[SIDE * SIDE] = {0};
    uint16_t indices[SIDE * SIDE];
    float copies[SIDE * SIDE][2];
    for (int i = 0; i < SIDE * SIDE; i++)
        copies[i][0] = copies[i][1] = indices[i] = (uint16_t)i;
    for (int i = 0; i <= 5 * _i; i++)
        covered[random_below(&state, SIDE * SIDE)] = 1;
    tex_image images[] = {{{SIDE, SIDE, 1, TEX_SAMPLE_U16}, .pixels = indices},
                          {{SIDE, SIDE, 2, TEX_SAMPLE_F32}, .pixels = copies}};
    ASSERT_OK(tex_pad_images(images, 2, covered, NULL, &last_error));
    for (int i = 0; i < SIDE * SIDE; i++) {
        ASSERT_QUIETLY(covered[indices[i]] && copies[i][1] == indices[i], "texel %d", i);
        for (int j = 0; j < SIDE * SIDE; j++)
            ASSERT_QUIETLY(!covered[j] || squared_distance(i, j) >= squared_distance(i, indices[i]),
                           "%d is nearer to %d", j, i);
    }
}
END_TEST

TEST_MAIN(ONCE(the_unmirrored_island_gets_each_texel_once), ONCE(another_tile_gets_no_texels),
          ONCE(faces_that_all_lie_in_one_other_tile_count_as_in_the_first),
          ONCE(a_sliver_between_centres_gets_texels),
          TIMES(padding_takes_the_nearest_covered_texel, 4))
