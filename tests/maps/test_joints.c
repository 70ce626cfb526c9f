#include "maps/joints.h"
#include "maps/photo/photo.h"
#include "support/support.h"

#include <tex/normal.h>

#include <math.h>

typedef struct wall {
    uint32_t width, height;
    uint32_t course; /* a brick is this tall and twice as wide, joints included */
    uint32_t joint;
    uint8_t brick[3], mortar[3];
    uint32_t channels;
    tex_sample sample;
    uint32_t bare; /* the side of a square in the corner that has no bricks */
} wall;

static bool is_face(const wall *w, uint32_t x, uint32_t y) {
    if (x < w->bare && y < w->bare)
        return false;
    const uint32_t shifted = x + y / w->course % 2 * w->course;
    return y % w->course >= w->joint && shifted % (2 * w->course) >= w->joint;
}

/* Each brick has a shade of its own, and all has grain. */
static tex_image paint(const wall *w, uint32_t shift) {
    tex_image image;
    const tex_shape shape = {w->width, w->height, w->channels, w->sample};
    ASSERT_OK(tex_image_create(&image, shape, &last_error));
    uint64_t grain = 1;
    for (uint32_t y = 0; y < w->height; y++) {
        for (uint32_t x = 0; x < w->width; x++) {
            const uint32_t row = y / w->course;
            uint64_t brick = row * 1000 + (x + row % 2 * w->course) % w->width / w->course / 2;
            const bool face = is_face(w, x, y);
            const double shade = random_unit(&grain) * 20 + (face ? random_unit(&brick) * 24 : 12);
            float pixel[4] = {1, 1, 1, 1};
            for (uint32_t c = 0; c < TEX_MIN(w->channels, 3); c++)
                pixel[c] = (float)((face ? w->brick : w->mortar)[c] + shade - 22) / 255;
            uint8_t *line = tex_image_row(&image, (y + shift) % w->height);
            const size_t bytes = w->channels * tex_sample_bytes(w->sample);
            tex_store_samples(line + (x + shift) % w->width * bytes, pixel, w->channels, w->sample);
        }
    }
    return image;
}

static tex_joints find(tex_joints_input input, const tex_context *context) {
    tex_joints joints;
    ASSERT_OK(tex_find_joints(&joints, &input, context, &last_error));
    return joints;
}

/* Each class must be near its own end, which a soft or a shifted outline would spoil. */
static void assert_matches(tex_joints *joints, const wall *w, bool faces_are_white) {
    ck_assert(joints->found && joints->confidence >= 0.5F);
    ck_assert(joints->faces.width == w->width && joints->faces.height == w->height);
    double sums[2] = {0}, counts[2] = {0};
    for (uint32_t y = 0; y < w->height; y++) {
        for (uint32_t x = 0; x < w->width; x++) {
            const bool white = is_face(w, x, y) == faces_are_white;
            sums[white] += tex_plane_row(&joints->faces, y)[x];
            counts[white]++;
        }
    }
    ck_assert_double_gt(sums[1] / counts[1], 0.92);
    ck_assert_double_lt(sums[0] / counts[0], 0.08);
    tex_plane_free(&joints->faces);
}

static const wall walls[] = {
    {256, 256, 32, 4, {150, 70, 50}, {200, 195, 185}, 3, TEX_SAMPLE_U8, 0},
    {256, 256, 32, 4, {150, 70, 50}, {40, 35, 30}, 4, TEX_SAMPLE_U8, 0},
    {384, 128, 32, 6, {170, 105, 100}, {80, 140, 95}, 3, TEX_SAMPLE_U16, 0},
    {256, 256, 32, 4, {140}, {60}, 1, TEX_SAMPLE_U8, 0},
    {256, 256, 32, 4, {100}, {190}, 1, TEX_SAMPLE_F32, 0},
    {256, 256, 8, 2, {150, 70, 50}, {200, 195, 185}, 3, TEX_SAMPLE_U8, 0},
    {512, 512, 128, 24, {130, 130, 125}, {50, 50, 50}, 3, TEX_SAMPLE_U8, 0},
    {512, 512, 128, 3, {220, 215, 205}, {110, 110, 110}, 3, TEX_SAMPLE_U8, 0},
    {48, 48, 12, 2, {150, 70, 50}, {200, 195, 185}, 3, TEX_SAMPLE_U8, 0},
};

START_TEST(joints_are_found_at_any_scale_and_in_any_colour) {
    tex_image albedo = paint(&walls[_i], 0);
    tex_joints joints = find((tex_joints_input){.albedo = &albedo}, NULL);
    ck_assert(joints.width > walls[_i].joint / 2.1F && joints.width < walls[_i].joint * 2.1F);
    assert_matches(&joints, &walls[_i], true);
    joints = find((tex_joints_input){.albedo = &albedo,
                                     .width = (float)walls[_i].joint,
                                     .edge = TEX_EDGE_CLAMP},
                  NULL);
    ck_assert(joints.found && joints.width == (float)walls[_i].joint);
    tex_plane_free(&joints.faces);
    tex_image_free(&albedo);
}
END_TEST

/* The network's strides repeat every 32 pixels. At any other shift, outlines differ a little. */
START_TEST(a_shifted_wall_gives_the_shifted_mask) {
    const wall *w = &walls[0];
    const uint32_t shift = _i ? 77 : 96;
    tex_image albedo = paint(w, 0), shifted = paint(w, shift);
    tex_joints a = find((tex_joints_input){.albedo = &albedo}, NULL);
    tex_joints b = find((tex_joints_input){.albedo = &shifted}, NULL);
    float total = 0;
    for (uint32_t y = 0; y < w->height; y++) {
        for (uint32_t x = 0; x < w->width; x++) {
            const float moved =
                tex_plane_row(&b.faces, (y + shift) % w->height)[(x + shift) % w->width];
            const float gap = fabsf(tex_plane_row(&a.faces, y)[x] - moved);
            ASSERT_QUIETLY(gap < (_i ? 0.5F : 0.02F), "%g at %u,%u", (double)gap, x, y);
            total += gap;
        }
    }
    ck_assert_float_lt(total / (float)tex_plane_count(&a.faces), 0.005F);
    tex_plane_free(&a.faces);
    tex_plane_free(&b.faces);
    tex_image_free(&albedo);
    tex_image_free(&shifted);
}
END_TEST

/* One pixel wide, in a picture that is read at half its size. */
START_TEST(hairline_joints_reach_black) {
    const wall tiles = {1024, 1024, 128, 1, {200, 190, 170}, {120, 115, 105}, 3, TEX_SAMPLE_U8, 0};
    tex_image albedo = paint(&tiles, 0);
    tex_joints joints = find((tex_joints_input){.albedo = &albedo}, NULL);
    assert_matches(&joints, &tiles, true);
    tex_image_free(&albedo);
}
END_TEST

START_TEST(a_smooth_height_map_means_no_joints) {
    tex_image albedo = paint(&walls[1], 0);
    const tex_image smooth = {{2, 1, 1, TEX_SAMPLE_U8}, .pixels = (uint8_t[]){100, _i ? 200 : 100}};
    ck_assert(!find((tex_joints_input){.albedo = &albedo, .height = &smooth}, NULL).found);
    tex_image_free(&albedo);
}
END_TEST

/* Even cases have grooves; odd ones have ridges in the same places, which are then the faces. */
START_TEST(relief_says_which_way_round_the_lines_are) {
    const bool grooves = _i % 2 == 0, from_normals = _i >= 2;
    const wall shape = {256, 256,           32, 6, {grooves ? 220 : 30}, {grooves ? 30 : 220},
                        1,   TEX_SAMPLE_U8, 0};
    wall colors = walls[0];
    colors.joint = shape.joint;
    tex_image albedo = paint(&colors, 0), height = paint(&shape, 0), normals;
    tex_normal_params params = tex_normal_defaults();
    params.layout = _i >= 4 ? TEX_LAYOUT_AG : TEX_LAYOUT_RGB;
    params.green = _i >= 4 ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    ASSERT_OK(tex_normal_from_height(&normals, &height, &params, &last_error));
    const tex_joints_input input = {.albedo = &albedo,
                                    .height = from_normals ? NULL : &height,
                                    .normal = from_normals ? &normals : NULL,
                                    .layout = params.layout,
                                    .green = TEX_GREEN_AUTO};
    tex_joints joints = find(input, NULL);
    ASSERT_CONTAINS(joints.cue, from_normals ? "normal" : "height");
    assert_matches(&joints, &shape, grooves);
    tex_image_free(&albedo);
    tex_image_free(&height);
    tex_image_free(&normals);
}
END_TEST

/* By colour, heights and normals, and then by the same relief upside down. */
START_TEST(a_patch_far_wider_than_the_lines_is_one_with_them) {
    const bool grooves = _i < 3;
    wall colors = walls[0];
    colors.bare = 128;
    wall shape = colors;
    shape.channels = 1;
    shape.brick[0] = grooves ? 220 : 30;
    shape.mortar[0] = grooves ? 30 : 220;
    tex_image albedo = paint(&colors, 0), height = paint(&shape, 0), normals;
    const tex_normal_params params = tex_normal_defaults();
    ASSERT_OK(tex_normal_from_height(&normals, &height, &params, &last_error));
    tex_joints joints = find((tex_joints_input){.albedo = &albedo,
                                                .height = _i % 2 ? &height : NULL,
                                                .normal = _i >= 2 ? &normals : NULL},
                             NULL);
    assert_matches(&joints, &colors, grooves);
    tex_image_free(&albedo);
    tex_image_free(&height);
    tex_image_free(&normals);
}
END_TEST

/* As colour, these tiles shade into the grout's grey; as heights, they sink to its mean level. */
START_TEST(a_tile_that_dips_to_the_level_of_the_joints_is_still_a_face) {
    const wall tiles = {256, 256, 64, 4, {0}, {0}, 1, TEX_SAMPLE_U8, 0};
    tex_image image = paint(&tiles, 0);
    for (uint32_t y = 0; y < tiles.height; y++) {
        for (uint32_t x = 0; x < tiles.width; x++) {
            const double wave = sin(x * 6.2832 / 256) * sin(y * 6.2832 / 256);
            const double joint = _i ? 100 + 50 * wave : 100;
            ((uint8_t *)tex_image_row(&image, y))[x] =
                (uint8_t)(is_face(&tiles, x, y) ? 150 + 54 * wave : joint);
        }
    }
    tex_joints joints =
        find((tex_joints_input){.albedo = &image, .height = _i ? &image : NULL}, NULL);
    ck_assert_float_gt(tex_plane_row(&joints.faces, 48)[192], 0.8F);
    ck_assert_float_lt(tex_plane_row(&joints.faces, 66)[96], 0.2F);
    tex_plane_free(&joints.faces);
    tex_image_free(&image);
}
END_TEST

/* Level planks have slopes in green alone, so that nothing in the map says which way it points. */
static const struct {
    tex_green written, stated;
    uint8_t gap_color; /* beside planks of 140 */
} planks[] = {
    {TEX_GREEN_UP, TEX_GREEN_AUTO, 30},  {TEX_GREEN_DOWN, TEX_GREEN_AUTO, 30},
    {TEX_GREEN_UP, TEX_GREEN_AUTO, 220}, {TEX_GREEN_DOWN, TEX_GREEN_AUTO, 220},
    {TEX_GREEN_UP, TEX_GREEN_AUTO, 140}, {TEX_GREEN_DOWN, TEX_GREEN_AUTO, 140},
    {TEX_GREEN_DOWN, TEX_GREEN_UP, 30},  {TEX_GREEN_UP, TEX_GREEN_DOWN, 30},
};

START_TEST(the_joints_settle_an_unknown_green_unless_it_is_stated) {
    enum { SIDE = 256 };
    static uint8_t colors[SIDE * SIDE], heights[SIDE * SIDE];
    for (size_t i = 0; i < sizeof colors; i++) {
        const bool gap = i / SIDE % 32 < 4;
        colors[i] = gap ? planks[_i].gap_color : 140;
        heights[i] = gap ? 0 : 255;
    }
    const tex_image albedo = {{SIDE, SIDE, 1, TEX_SAMPLE_U8}, .pixels = colors};
    tex_normal_params params = tex_normal_defaults();
    params.green = planks[_i].written;
    tex_image normals;
    ASSERT_OK(tex_normal_from_height(&normals, &(tex_image){albedo.shape, .pixels = heights},
                                     &params, &last_error));
    tex_joints joints =
        find((tex_joints_input){.albedo = &albedo, .normal = &normals, .green = planks[_i].stated},
             NULL);
    const bool misstated = planks[_i].stated != TEX_GREEN_AUTO;
    ck_assert_int_eq(joints.guessed_green, misstated ? TEX_GREEN_AUTO : planks[_i].written);
    ck_assert_float_eq_tol(tex_plane_row(&joints.faces, 50)[9], !misstated, 0.15F);
    ck_assert_float_eq_tol(tex_plane_row(&joints.faces, 66)[9], misstated, 0.15F);
    tex_plane_free(&joints.faces);
    tex_image_free(&normals);
}
END_TEST

START_TEST(flat_relief_leaves_it_to_colour) {
    tex_image albedo = paint(&walls[1], 0);
    const tex_image flat = {{1, 1, 3, TEX_SAMPLE_U8}, .pixels = (uint8_t[]){128, 128, 255}};
    tex_joints joints = find((tex_joints_input){.albedo = &albedo, .normal = &flat}, NULL);
    ck_assert_ptr_null(strstr(joints.cue, "map"));
    assert_matches(&joints, &walls[1], true);
    tex_image_free(&albedo);
}
END_TEST

static const tex_shape plain_shapes[] = {{1, 1, 1, TEX_SAMPLE_U8},     {300, 1, 3, TEX_SAMPLE_U8},
                                         {2, 300, 4, TEX_SAMPLE_U16},  {9, 7, 2, TEX_SAMPLE_F32},
                                         {200, 200, 3, TEX_SAMPLE_U8}, {128, 64, 1, TEX_SAMPLE_U8}};

START_TEST(noise_and_flat_colour_have_no_joints) {
    tex_image image = random_image(plain_shapes[_i], (uint64_t)_i);
    for (int flat = 0; flat < 2; flat++) {
        const tex_joints joints =
            find((tex_joints_input){.albedo = &image, .height = &image}, NULL);
        ck_assert(!joints.found && joints.confidence < 0.5F && !joints.faces.values);
        ck_assert(!find((tex_joints_input){.albedo = &image, .width = 1e6F}, NULL).found);
        memset(image.pixels, 0, tex_row_bytes(image.shape) * image.shape.height);
    }
    tex_image_free(&image);
}
END_TEST

START_TEST(threads_and_kernels_change_nothing) {
    tex_image albedo = paint(&walls[8], 0);
    const tex_joints_input input = {.albedo = &albedo};
    tex_joints a = find(input, &(tex_context){.threads = 1, .plain_kernels = true});
    tex_joints b = find(input, &(tex_context){.threads = 5});
    ck_assert(memcmp(a.faces.values, b.faces.values, tex_plane_count(&a.faces) * sizeof(float)) ==
              0);
    tex_plane_free(&a.faces);
    tex_plane_free(&b.faces);
    tex_image_free(&albedo);
}
END_TEST

/* Every eighth column is a joint, which the network is only less sure of than of the faces. */
START_TEST(joints_that_are_faint_everywhere_are_still_joints) {
    tex_photo photo = {0};
    ASSERT_OK(tex_plane_create(&photo.faces, 64, 64, &last_error));
    ASSERT_OK(tex_plane_create(&photo.relief, 64, 64, &last_error));
    for (size_t i = 0; i < tex_plane_count(&photo.faces); i++)
        photo.faces.values[i] = i % 8 == 0 ? 0.4F : 1;
    tex_photo_settle_faces(&photo);
    for (size_t i = 0; i < tex_plane_count(&photo.faces); i++)
        ASSERT_QUIETLY((photo.faces.values[i] < 0) == (i % 8 == 0), "at %zu", i);
    tex_photo_free(&photo);
}
END_TEST

TEST_MAIN(EACH(joints_are_found_at_any_scale_and_in_any_colour, walls),
          TIMES(a_shifted_wall_gives_the_shifted_mask, 2), ONCE(hairline_joints_reach_black),
          TIMES(a_smooth_height_map_means_no_joints, 2),
          TIMES(relief_says_which_way_round_the_lines_are, 6),
          TIMES(a_patch_far_wider_than_the_lines_is_one_with_them, 5),
          TIMES(a_tile_that_dips_to_the_level_of_the_joints_is_still_a_face, 2),
          EACH(the_joints_settle_an_unknown_green_unless_it_is_stated, planks),
          ONCE(joints_that_are_faint_everywhere_are_still_joints),
          ONCE(flat_relief_leaves_it_to_colour),
          EACH(noise_and_flat_colour_have_no_joints, plain_shapes),
          ONCE(threads_and_kernels_change_nothing))
