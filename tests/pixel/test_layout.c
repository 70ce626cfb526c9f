#include "maps/reference.h"
#include "pixel/layout.h"

enum { MOST = 300 };

static float xs[MOST], ys[MOST], zs[MOST];
static const tex_vectors vectors = {xs, ys, zs};

static void load(const tex_image *row, tex_layout layout, tex_green green, tex_reading reading) {
    tex_load_normals(vectors, row->pixels, row->shape.width,
                     tex_normal_form_of(row->shape, layout, green, NULL), reading);
}

START_TEST(each_reading_treats_the_middle_codes_its_own_way) {
    const tex_image row = IMAGE8(1, 1, 3, 127, 128, 191);
    load(&row, TEX_LAYOUT_RGB, TEX_GREEN_UP, TEX_READ_CENTERED);
    ck_assert(xs[0] == 0 && ys[0] == 0 && zs[0] == 1);
    load(&row, TEX_LAYOUT_RGB, TEX_GREEN_UP, TEX_READ_AS_GPU);
    ck_assert(xs[0] == -1.0F / 255 && ys[0] == 1.0F / 255);
    load(&row, TEX_LAYOUT_RGB, TEX_GREEN_UP, TEX_READ_WITH_BLUE);
    ck_assert(xs[0] == 0 && zs[0] == 127.0F / 255);
}
END_TEST

START_TEST(any_shape_loads_as_the_formulas_say) {
    uint64_t seed = (uint64_t)_i;
    const tex_layout layout = TEX_LAYOUT_RGB + (tex_layout)(_i % LAYOUTS);
    const tex_green green = _i % 2 ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    tex_image image = random_image(random_shape(&seed, 1), seed);
    load(&image, layout, green, TEX_READ_CENTERED);
    for (uint32_t x = 0; x < image.shape.width; x++) {
        const vector v = normal_at(&image, x, 0, layout, green);
        ASSERT_QUIETLY(fabsl(v.x - xs[x]) + fabsl(v.y - ys[x]) + fabsl(v.z - zs[x]) < 2e-7L,
                       "pixel %u is %g, %g, %g", x, xs[x], ys[x], zs[x]);
    }
    tex_image_free(&image);
}
END_TEST

START_TEST(vectors_store_as_the_formulas_say) {
    uint64_t seed = (uint64_t)_i;
    const tex_layout layout = TEX_LAYOUT_RGB + (tex_layout)(_i % LAYOUTS);
    for (size_t i = 0; i < MOST; i++) {
        const vector v = unit(
            (vector){random_unit(&seed) - 0.5, random_unit(&seed) - 0.5, random_unit(&seed) - 0.5});
        xs[i] = i % 7 ? (float)v.x : 0;
        ys[i] = i % 5 ? (float)v.y : 0;
        zs[i] = (float)v.z;
    }
    const tex_shape shape = {MOST, 1, tex_layout_channels(layout), _i % 2};
    tex_image stored[2];
    for (tex_green green = TEX_GREEN_UP; green <= TEX_GREEN_DOWN; green++) {
        stored[green - TEX_GREEN_UP] = random_image(shape, 0);
        tex_store_normals(stored[green - TEX_GREEN_UP].pixels, vectors, MOST,
                          tex_normal_form_of(shape, layout, green, NULL));
    }
    for (uint32_t x = 0; x < MOST; x++) {
        expect_normal(&stored[0], x, 0, (vector){xs[x], ys[x], zs[x]}, layout, TEX_GREEN_UP, 0);
        ASSERT_QUIETLY(sample_at(&stored[0], x, 0, 1) + sample_at(&stored[1], x, 0, 1) ==
                           (int)tex_sample_max(shape.sample),
                       "green down is not max - g at %u", x);
    }
    tex_image_free(&stored[0]);
    tex_image_free(&stored[1]);
}
END_TEST

START_TEST(a_fourth_channel_is_left_alone) {
    uint8_t pixel[] = {0, 0, 0, 77};
    xs[0] = ys[0] = 0;
    zs[0] = 1;
    tex_store_normals(pixel, vectors, 1,
                      (tex_normal_form){.channels = 4, .layout = TEX_LAYOUT_RGB});
    ck_assert_mem_eq(pixel, ((uint8_t[]){128, 128, 255, 77}), 4);
}
END_TEST

START_TEST(missing_channels_are_named) {
    ASSERT_FAILS(tex_check_layout((tex_shape){.channels = 1}, TEX_LAYOUT_RGB, &last_error),
                 "is grey");
    ASSERT_FAILS(tex_check_layout((tex_shape){.channels = 2}, TEX_LAYOUT_OCT, &last_error),
                 "is grey");
    ASSERT_FAILS(tex_check_layout((tex_shape){.channels = 3}, TEX_LAYOUT_AG, &last_error),
                 "no alpha");
    ASSERT_OK(tex_check_layout((tex_shape){.channels = 2}, TEX_LAYOUT_AG, &last_error));
}
END_TEST

TEST_MAIN(ONCE(each_reading_treats_the_middle_codes_its_own_way),
          TIMES(any_shape_loads_as_the_formulas_say, 80),
          TIMES(vectors_store_as_the_formulas_say, 10), ONCE(a_fourth_channel_is_left_alone),
          ONCE(missing_channels_are_named))
