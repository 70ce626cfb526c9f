#include "maps/reference.h"

#include <tex/normal.h>

#define FLAT 128, 128, 255
#define RIGHT_30 191, 128, 238
#define UP_30 128, 191, 238

static tex_image blend(const tex_image *base, const tex_image *detail, const char *settings) {
    tex_blend_params params = tex_blend_defaults();
    set_all(tex_blend_table(), &params, settings);
    tex_image blended;
    ASSERT_OK(tex_normal_blend(&blended, base, detail, &params, &last_error));
    return blended;
}

START_TEST(tilts_add_up) {
    const tex_image tilt = {{1, 1, 3, TEX_SAMPLE_U16}, .pixels = (uint16_t[]){49151, 32768, 61145}};
    tex_image blended = blend(&tilt, &tilt, "bits=8");
    EXPECT8(&blended, 238, 128, 191);
}
END_TEST

START_TEST(flat_changes_nothing) {
    const tex_image tilts = IMAGE8(3, 1, 3, RIGHT_30, 200, 50, 198, FLAT);
    const tex_image flat = IMAGE8(1, 1, 3, FLAT);
    tex_image blended = _i == 0   ? blend(&tilts, &flat, "strength=8 tile=2.5,3")
                        : _i == 1 ? blend(&flat, &tilts, "")
                                  : blend(&tilts, &IMAGE8(1, 1, 3, 255, 0, 0), "strength=0");
    EXPECT8(&blended, RIGHT_30, 200, 50, 198, FLAT);
}
END_TEST

START_TEST(slopes_stop_at_the_horizon) {
    const tex_image steep = IMAGE8(1, 1, 3, 238, 128, 191);
    tex_image blended = blend(&steep, &steep, "");
    EXPECT8(&blended, 255, 128, 128);
}
END_TEST

START_TEST(tiles_repeat_from_the_bottom_left) {
    tex_image blended = blend(&IMAGE8(4, 1, 3, FLAT, FLAT, FLAT, FLAT),
                              &IMAGE8(2, 1, 3, RIGHT_30, UP_30), "tile=2,1");
    EXPECT8(&blended, RIGHT_30, UP_30, RIGHT_30, UP_30);
    blended =
        blend(&IMAGE8(1, 3, 3, FLAT, FLAT, FLAT), &IMAGE8(1, 2, 3, RIGHT_30, UP_30), "tile=1,1.5");
    EXPECT8(&blended, UP_30, RIGHT_30, UP_30);
}
END_TEST

START_TEST(a_shrunken_detail_is_averaged_and_does_not_alias) {
    const tex_image ripples = IMAGE8(3, 1, 3, RIGHT_30, RIGHT_30, 0, 128, 128);
    const tex_image zigzag = IMAGE8(3, 1, 3, 64, 128, 238, RIGHT_30, FLAT);
    tex_image blended = blend(&ripples, &zigzag, "tile=3,1");
    EXPECT8(&blended, RIGHT_30, RIGHT_30, 0, 128, 128);
}
END_TEST

START_TEST(the_result_has_the_larger_size_and_depth) {
    tex_image base = random_image((tex_shape){8, 40, 3, TEX_SAMPLE_U8}, 1);
    tex_image detail = random_image((tex_shape){32, 10, 4, TEX_SAMPLE_U16}, 2);
    tex_image blended = blend(&base, &detail, "");
    ck_assert_mem_eq(&blended.shape, (&(tex_shape){32, 40, 3, TEX_SAMPLE_U16}), sizeof(tex_shape));
    tex_image_free(&blended);
    tex_image_free(&detail);
    tex_image_free(&base);
}
END_TEST

/* Rodrigues' rotation, about the axis that takes straight up to `base`. */
static vector turned(vector v, vector base) {
    const real sine = hypotl(base.x, base.y);
    const vector k = sine > 0 ? (vector){-base.y / sine, base.x / sine, 0} : (vector){1, 0, 0};
    const real along = (k.x * v.x + k.y * v.y) * (1 - base.z);
    return (vector){v.x * base.z + k.y * v.z * sine + k.x * along,
                    v.y * base.z - k.x * v.z * sine + k.y * along,
                    v.z * base.z + (k.x * v.y - k.y * v.x) * sine};
}

START_TEST(the_detail_is_rotated_onto_the_base) {
    uint64_t seed = (uint64_t)_i;
    tex_blend_params params = tex_blend_defaults();
    params.from = _i % 2 ? TEX_LAYOUT_AG : TEX_LAYOUT_HEMI_OCT;
    params.layout = TEX_LAYOUT_RGB + (tex_layout)(_i % LAYOUTS);
    params.from_green = TEX_GREEN_UP + random_below(&seed, 2);
    params.green = TEX_GREEN_UP + random_below(&seed, 2);
    params.strength = (float)(3 * random_unit(&seed));
    const tex_shape shape = random_shape(&seed, 4);
    tex_image base = random_image(shape, seed);
    tex_image detail = random_image(shape, seed + 1);
    tex_image blended;
    ASSERT_OK(tex_normal_blend(&blended, &base, &detail, &params, &last_error));
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            const vector d = is_background(&detail, x, y, params.from)
                                 ? (vector){0, 0, 1}
                                 : normal_at(&detail, x, y, params.from, params.from_green);
            vector v = turned((vector){d.x * params.strength, d.y * params.strength, d.z},
                              unit(normal_at(&base, x, y, params.from, params.from_green)));
            v.z = params.layout == TEX_LAYOUT_OCT ? v.z : fmaxl(v.z, 0);
            /* On the fold, rounding alone decides between two codes for the same vector. */
            if (v.z >= 0 || fminl(fabsl(v.x), fabsl(v.y)) > 1e-12L)
                expect_normal_with((carried){&base, params.from}, &blended, x, y, unit(v),
                                   params.layout, params.green, 0);
        }
    }
    tex_image_free(&blended);
    tex_image_free(&detail);
    tex_image_free(&base);
}
END_TEST

TEST_MAIN(ONCE(tilts_add_up), TIMES(flat_changes_nothing, 3), ONCE(slopes_stop_at_the_horizon),
          ONCE(tiles_repeat_from_the_bottom_left),
          ONCE(a_shrunken_detail_is_averaged_and_does_not_alias),
          ONCE(the_result_has_the_larger_size_and_depth),
          TIMES(the_detail_is_rotated_onto_the_base, 30))
