#include "maps/reference.h"
#include "pixel/plane.h"

START_TEST(a_plane_holds_the_channel) {
    uint64_t seed = (uint64_t)_i;
    tex_shape shape = random_shape(&seed, 1);
    shape.height += _i == 0 ? 3000 : 0;
    const tex_channel channel = _i % 5;
    tex_image image = random_image(shape, seed);
    tex_plane plane;
    ASSERT_OK(tex_plane_from_image(&plane, &image, channel, NULL, &last_error));
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            const real exact =
                channel ? value_at(&image, x, y, channel - 1) : luma_at(&image, x, y);
            ASSERT_QUIETLY(fabsl(tex_plane_row(&plane, y)[x] - exact) < 3.1e-8L, "wrong at %u,%u",
                           x, y);
        }
    }
    tex_plane_free(&plane);
    tex_image_free(&image);
}
END_TEST

START_TEST(a_plane_past_the_limit_is_refused) {
    tex_plane plane;
    ASSERT_FAILS(tex_plane_create(&plane, TEX_MAX_SIDE, TEX_MAX_SIDE, &last_error), "limit");
    ck_assert_ptr_null(plane.values);
}
END_TEST

TEST_MAIN(TIMES(a_plane_holds_the_channel, 60), ONCE(a_plane_past_the_limit_is_refused))
