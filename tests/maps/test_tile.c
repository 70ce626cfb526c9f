#include "support/support.h"

#include <tex/tile.h>

#include <math.h>

/* Each texel holds its own place. */
static tex_image coordinates(uint32_t width, uint32_t height) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){width, height, 2, TEX_SAMPLE_U16}, &last_error));
    for (uint32_t i = 0; i < width * height; i++)
        memcpy((uint16_t *)image.pixels + 2 * i,
               (uint16_t[]){(uint16_t)(i % width), (uint16_t)(i / width)}, 4);
    return image;
}

static const struct {
    uint32_t width, height, course, brick;
} walls[] = {{300, 260, 17, 45}, {256, 256, 30, 60}, {1100, 700, 53, 131}, {600, 300, 30, 180}};

static bool is_mortar(size_t wall, uint32_t x, uint32_t y) {
    const uint32_t course = walls[wall].course, brick = walls[wall].brick;
    return y % course < course / 6 || (x + y / course % 2 * (brick / 2)) % brick < course / 6;
}

START_TEST(bricks_stay_in_step) {
    const uint32_t course = walls[_i].course, brick = walls[_i].brick;
    tex_image wall =
                  random_image((tex_shape){walls[_i].width, walls[_i].height, 1, TEX_SAMPLE_U8}, 1),
              tiled;
    for (uint32_t y = 0; y < wall.shape.height; y++) {
        uint8_t *row = tex_image_row(&wall, y);
        for (uint32_t x = 0; x < wall.shape.width; x++) {
            uint64_t own = y / course * 100 + (x + y / course % 2 * (brick / 2)) / brick;
            row[x] = (uint8_t)(row[x] / 8U +
                               (is_mortar((size_t)_i, x, y) ? 190 : 50 + random_below(&own, 80)));
        }
    }
    ASSERT_OK(tex_tile_image(&tiled, &wall, NULL, &last_error));
    ck_assert_uint_eq(tiled.shape.width % brick, 0);
    ck_assert_uint_eq(tiled.shape.height % (2 * course), 0);
    ck_assert(tiled.shape.width < wall.shape.width && tiled.shape.width > 0.7 * wall.shape.width);
    for (uint32_t y = 0; y < tiled.shape.height; y++) {
        for (uint32_t x = 0; x < tiled.shape.width; x++)
            ASSERT_QUIETLY((sample_at(&tiled, x, y, 0) >= 190) == is_mortar((size_t)_i, x, y),
                           "at %u,%u", x, y);
    }
    tex_image_free(&wall);
    tex_image_free(&tiled);
}
END_TEST

/* Whole texels are copied, so normals stay of unit length, and nothing is blurred or mirrored. */
START_TEST(a_set_is_cut_alike_and_its_borders_were_neighbours) {
    uint64_t seed = (uint64_t)_i;
    const tex_shape shape = {40 + random_below(&seed, 200), 40 + random_below(&seed, 200),
                             1 + (uint32_t)_i % 4, (tex_sample)(_i % 3)};
    tex_image first = random_image(shape, seed), places = coordinates(shape.width, shape.height);
    tex_image doubled = coordinates(2 * shape.width, 2 * shape.height), results[3];
    tex_seams *seams = NULL;
    tex_tile_params params = tex_tile_defaults();
    params.seams = &seams;
    const tex_image *inputs[] = {&first, &places, &doubled};
    for (size_t i = 0; i < 3; i++)
        ASSERT_OK(tex_tile_image(&results[i], inputs[i], &params, &last_error));
    const uint32_t width = results[0].shape.width, height = results[0].shape.height;
    ck_assert_double_eq_tol((double)width / shape.width, 0.89, 0.09);
    ck_assert(results[2].shape.width == 2 * width && results[2].shape.height == 2 * height);
    const size_t bytes = tex_pixel_bytes(shape);
    size_t breaks = 0;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const uint32_t u = (uint32_t)sample_at(&results[1], x, y, 0);
            const uint32_t v = (uint32_t)sample_at(&results[1], x, y, 1);
            ASSERT_QUIETLY(u % width == x && v % height == y, "%u,%u is from %u,%u", x, y, u, v);
            ASSERT_QUIETLY(!memcmp((uint8_t *)tex_image_row(&results[0], y) + x * bytes,
                                   (uint8_t *)tex_image_row(&first, v) + u * bytes, bytes),
                           "at %u,%u", x, y);
            ASSERT_QUIETLY(sample_at(&results[2], 2 * x, 2 * y, 0) == (int)(2 * u), "at %u,%u", x,
                           y);
            ASSERT_QUIETLY((x > 0 || u == width) && (y > 0 || v == height), "border %u,%u", x, y);
            breaks += x == 0 && sample_at(&results[1], width - 1, y, 1) != (int)v;
        }
    }
    ck_assert_uint_le(breaks, 1);
    tex_seams_free(seams);
    for (size_t i = 0; i < 3; i++)
        tex_image_free(&results[i]);
    tex_image_free(&first);
    tex_image_free(&places);
    tex_image_free(&doubled);
}
END_TEST

/* Light that falls by half from right to left, over a fine check of 0.9 and 1.1. */
START_TEST(flatten_evens_out_light_and_keeps_the_pattern) {
    enum { SIDE = 192 };
    static uint8_t pixels[SIDE][SIDE][3];
    for (size_t i = 0; i < sizeof pixels; i++) {
        const size_t x = i / 3 % SIDE, y = i / 3 / SIDE;
        pixels[y][x][i % 3] = (uint8_t)lround((100 - 20.0 * (double)(i % 3)) *
                                              exp2((double)x / SIDE) * ((x + y) % 2 ? 1.1 : 0.9));
    }
    const tex_tile_params params = {tex_pixels(0), .flatten = true};
    tex_image even;
    ASSERT_OK(tex_tile_image(&even, &(tex_image){{SIDE, SIDE, 3, TEX_SAMPLE_U8}, .pixels = pixels},
                             &params, &last_error));
    for (uint32_t x = 0; x < SIDE; x++)
        ck_assert_double_eq_tol(sample_at(&even, x, 0, 0), 100 / log(2) * (x % 2 ? 1.1 : 0.9), 3);
    tex_image_free(&even);
}
END_TEST

START_TEST(small_pictures_pass_and_too_much_overlap_is_refused) {
    tex_image image = random_image(
                  (tex_shape){1 + (uint32_t)_i, 9 - (uint32_t)_i, 3, TEX_SAMPLE_U8}, 1),
              tiled;
    tex_tile_params params = {tex_percent(_i % 2 ? 50 : 1), .flatten = true};
    ASSERT_OK(tex_tile_image(&tiled, &image, &params, &last_error));
    ck_assert(2 * tiled.shape.width >= image.shape.width &&
              2 * tiled.shape.height >= image.shape.height);
    tex_image_free(&tiled);
    params.overlap = tex_percent(51);
    ASSERT_FAILS(tex_tile_image(&tiled, &image, &params, &last_error), "more than half");
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(EACH(bricks_stay_in_step, walls),
          TIMES(a_set_is_cut_alike_and_its_borders_were_neighbours, 12),
          ONCE(flatten_evens_out_light_and_keeps_the_pattern),
          TIMES(small_pictures_pass_and_too_much_overlap_is_refused, 9))
