#include "maps/reference.h"

#include <tex/normal.h>

static tex_image pack(const tex_image *normal, const char *settings) {
    tex_pack_params params = tex_pack_defaults();
    set_all(tex_pack_table(), &params, settings);
    tex_image packed;
    ASSERT_OK(tex_normal_pack(&packed, normal, &params, &last_error));
    return packed;
}

START_TEST(ag_moves_x_and_y_there_and_back) {
    tex_image packed = pack(&IMAGE8(1, 1, 3, 200, 50, 190), "layout=ag");
    tex_image unpacked = pack(&packed, "from=ag");
    EXPECT8(&packed, 255, 50, 255, 200);
    EXPECT8(&unpacked, 200, 50, 198);
}
END_TEST

START_TEST(a_pair_outside_the_disc_is_kept_or_normalised) {
    tex_image unpacked = pack(&IMAGE8(1, 1, 3, 255, 255, 0), "from=rg normalize=true");
    EXPECT8(&unpacked, 218, 218, 128);
    unpacked = pack(&IMAGE8(1, 1, 3, 255, 255, 0), "from=rg");
    EXPECT8(&unpacked, 255, 255, 128);
    unpacked = pack(&IMAGE8(1, 1, 3, 255, 255, 0), "from=rg strength=0");
    EXPECT8(&unpacked, 128, 128, 255);
}
END_TEST

START_TEST(flat_stays_flat_at_any_strength_through_any_layout) {
    static const char *const layouts[] = {"rgb", "rg", "ag", "oct", "hemi-oct"};
    const tex_image flat = IMAGE8(2, 1, 3, 128, 128, 255, 127, 127, 255);
    tex_image packed = pack(&flat, text_of("strength=8 green=down layout=%s", layouts[_i]));
    tex_image back =
        pack(&packed, text_of("strength=-1000 from-green=down green=up from=%s", layouts[_i]));
    EXPECT8(&back, 128, 128, 255, 128, 128, 255);
    tex_image_free(&packed);
}
END_TEST

START_TEST(strength_scales_the_slope) {
    /* tan 30 degrees, times 3, is tan 60. */
    const tex_image tilt = {{1, 1, 3, TEX_SAMPLE_U16}, .pixels = (uint16_t[]){49151, 32768, 61145}};
    tex_image steeper = pack(&tilt, "strength=3 bits=8");
    EXPECT8(&steeper, 238, 128, 191);
}
END_TEST

START_TEST(every_8_bit_pair_moves_untouched_and_gets_its_exact_z) {
    tex_image pairs = random_image((tex_shape){256, 256, 3, TEX_SAMPLE_U8}, 0);
    for (size_t i = 0; i < 65536; i++)
        memcpy((uint8_t *)pairs.pixels + 3 * i, (uint8_t[]){(uint8_t)i, (uint8_t)(i >> 8)}, 2);
    pairs.meaning.green = TEX_GREEN_UP;
    tex_image packed = pack(&pairs, _i ? "green=down bits=16" : "green=down");
    for (uint32_t y = 0; y < 256; y++) {
        for (uint32_t x = 0; x < 256; x++) {
            vector v = {x / 127.5L - 1, y / 127.5L - 1, 0};
            v.z = sqrtl(1 - fminl(1, v.x * v.x + v.y * v.y));
            expect_normal_with((carried){&pairs, TEX_LAYOUT_RGB}, &packed, x, y, v, TEX_LAYOUT_RGB,
                               TEX_GREEN_DOWN, 0);
        }
    }
    tex_image_free(&packed);
    tex_image_free(&pairs);
}
END_TEST

START_TEST(a_round_trip_changes_no_byte) {
    static const char *const trips[][3] = {
        {"", "layout=ag green=down", "from=ag from-green=down green=up"},
        {"layout=ag", "from=ag layout=rg", "from=rg layout=ag"},
        {"layout=oct", "from=oct layout=oct green=down",
         "from=oct from-green=down green=up layout=oct"},
        {"layout=hemi-oct", "from=hemi-oct layout=hemi-oct", "from=hemi-oct layout=hemi-oct"},
    };
    tex_image noise = random_image((tex_shape){301, 17, 3, _i % 2}, 2);
    noise.meaning.green = TEX_GREEN_UP;
    tex_image sound = pack(&noise, _i < 4 ? "normalize=true" : "");
    tex_image start = pack(&sound, trips[_i / 2][0]);
    tex_image away = pack(&start, trips[_i / 2][1]);
    tex_image back = pack(&away, trips[_i / 2][2]);
    expect_same_and_free(&back, &start);
    tex_image_free(&away);
    tex_image_free(&sound);
    tex_image_free(&noise);
}
END_TEST

START_TEST(recomputed_normals_are_correctly_rounded) {
    uint64_t seed = (uint64_t)_i;
    tex_pack_params params = tex_pack_defaults();
    params.from = TEX_LAYOUT_RGB + (tex_layout)(_i % LAYOUTS);
    params.layout = TEX_LAYOUT_RGB + (tex_layout)(_i / LAYOUTS % LAYOUTS);
    params.from_green = TEX_GREEN_UP + random_below(&seed, 2);
    params.green = TEX_GREEN_UP + random_below(&seed, 2);
    params.bits = random_below(&seed, 3);
    params.strength = (float)(6 * random_unit(&seed) - 2);
    tex_image normal =
        random_image(random_shape(&seed, params.from == TEX_LAYOUT_AG ? 4 : 3), seed);
    tex_image packed;
    ASSERT_OK(tex_normal_pack(&packed, &normal, &params, &last_error));
    for (uint32_t y = 0; y < normal.shape.height; y++) {
        for (uint32_t x = 0; x < normal.shape.width; x++) {
            const vector v = normal_at(&normal, x, y, params.from, params.from_green);
            const real z = params.layout == TEX_LAYOUT_OCT ? v.z : fabsl(v.z);
            expect_normal_with((carried){&normal, params.from}, &packed, x, y,
                               unit((vector){v.x * params.strength, v.y * params.strength, z}),
                               params.layout, params.green, 0);
        }
    }
    tex_image_free(&packed);
    tex_image_free(&normal);
}
END_TEST

TEST_MAIN(ONCE(ag_moves_x_and_y_there_and_back),
          ONCE(a_pair_outside_the_disc_is_kept_or_normalised),
          TIMES(flat_stays_flat_at_any_strength_through_any_layout, LAYOUTS),
          ONCE(strength_scales_the_slope),
          TIMES(every_8_bit_pair_moves_untouched_and_gets_its_exact_z, 2),
          TIMES(a_round_trip_changes_no_byte, 8),
          TIMES(recomputed_normals_are_correctly_rounded, 100))
