#include "check/relief.h"

#include <tex/check.h>
#include <tex/file.h>

static tex_meaning guess(tex_image *image, const char *name) {
    tex_stream *stream;

    ASSERT_OK(tex_image_save(image, name, NULL, &last_error));
    ASSERT_OK(tex_stream_open(&stream, name, NULL, &last_error));
    ASSERT_OK(tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE | TEX_ASPECT_LAYOUT,
                                &last_error));
    const tex_meaning meaning = tex_stream_meaning(stream);
    tex_stream_close(stream);
    tex_image_free(image);
    return meaning;
}

static const struct {
    const char *name;
    tex_role role;
} names[] = {
    {"wall_normal.png", TEX_ROLE_NORMAL},    {"Bricks102_1K_NormalDX.png", TEX_ROLE_NORMAL},
    {"wall_nor_gl_4k.png", TEX_ROLE_NORMAL}, {"WALL-NORMALMAP.PNG", TEX_ROLE_NORMAL},
    {"height_normal.png", TEX_ROLE_NORMAL},  {"albedo_mask.png", TEX_ROLE_MASK},
    {"RampMap 2.png", TEX_ROLE_RAMP},        {"heightmap.png", TEX_ROLE_DATA},
    {"wall_ORM.png", TEX_ROLE_DATA},         {"wall_MaskMap_hdrp.png", TEX_ROLE_DATA},
    {"ramp_preview.png", TEX_ROLE_COLOR},    {"abnormal_trampoline.png", TEX_ROLE_COLOR},
    {"normal/wall.png", TEX_ROLE_COLOR},     {"damask.png", TEX_ROLE_COLOR},
    {"Wall_MaskMap.png", TEX_ROLE_DATA},     {"gas_mask_BC.png", TEX_ROLE_COLOR},
    {"wall_mask_r.png", TEX_ROLE_MASK},      {"letter_n.png", TEX_ROLE_COLOR},
};

START_TEST(the_last_telling_word_of_a_name_decides) {
    tex_image brown = image_of((tex_shape){1, 1, 3, TEX_SAMPLE_U8}, (uint8_t[]){150, 90, 60});
    ck_assert_int_eq(guess(&brown, names[_i].name).role, names[_i].role);
}
END_TEST

START_TEST(plain_normals_overrule_any_name) {
    static const char *const misleading[] = {"T_Ramp_N.png", "gas_mask.png", "metallic_plate.png"};
    tex_image normals = wavy_normals(96, 0.5, 4);
    ck_assert_int_eq(guess(&normals, misleading[_i]).role, TEX_ROLE_NORMAL);
}
END_TEST

START_TEST(normal_maps_and_their_layouts_are_known_by_their_pixels) {
    tex_image truth = wavy_normals(96, 0.5, 4);
    tex_image packed = packed_as(&truth, TEX_LAYOUT_RGB + (tex_layout)_i, TEX_GREEN_UP, TEX_BITS_8);
    const tex_meaning meaning = guess(&packed, "height_packed.png");
    ck_assert_int_eq(meaning.role, TEX_ROLE_NORMAL);
    ck_assert_int_eq(meaning.layout, TEX_LAYOUT_RGB + _i);
    tex_image_free(&truth);
}
END_TEST

/* A colour that is shaded at random, or else from left to right. */
static const struct {
    tex_shape shape;
    uint8_t color[3];
    bool gradient;
    tex_role role;
    const char *name;
} pictures[] = {
    {{32, 32, 1, TEX_SAMPLE_U8}, {128}, false, TEX_ROLE_MASK, "a.png"},
    {{32, 32, 3, TEX_SAMPLE_U8}, {128, 128, 128}, false, TEX_ROLE_MASK, "a.png"},
    {{32, 32, 3, TEX_SAMPLE_U8}, {150, 90, 60}, false, TEX_ROLE_COLOR, "a.png"},
    {{32, 32, 3, TEX_SAMPLE_U8}, {125, 130, 210}, false, TEX_ROLE_COLOR, "a.png"},
    {{32, 32, 3, TEX_SAMPLE_U8}, {128, 128, 0}, false, TEX_ROLE_COLOR, "a.png"},
    {{64, 8, 3, TEX_SAMPLE_U8}, {125, 130, 210}, true, TEX_ROLE_RAMP, "a.png"},
    {{32, 32, 3, TEX_SAMPLE_U8}, {200, 120, 60}, true, TEX_ROLE_RAMP, "a.png"},
    {{64, 1, 1, TEX_SAMPLE_U8}, {128}, true, TEX_ROLE_RAMP, "a.png"},
    {{32, 32, 3, TEX_SAMPLE_U8}, {150, 90, 60}, false, TEX_ROLE_COLOR, "ramp_concrete.png"},
    {{32, 32, 3, TEX_SAMPLE_U8}, {150, 90, 60}, false, TEX_ROLE_MASK, "wall_mask.png"},
    {{32, 32, 1, TEX_SAMPLE_U8}, {128}, false, TEX_ROLE_COLOR, "Skate_Ramp_D.png"},
    {{32, 32, 1, TEX_SAMPLE_U8}, {128}, false, TEX_ROLE_DATA, "T_Wall_R.png"},
    {{32, 32, 1, TEX_SAMPLE_U8}, {128}, false, TEX_ROLE_MASK, "wall_mask_d.png"},
    {{64, 8, 3, TEX_SAMPLE_U8}, {200, 120, 60}, true, TEX_ROLE_RAMP, "toon_ramp_d.png"},
};

START_TEST(other_pictures_are_known_by_their_pixels) {
    uint64_t seed = 1;
    const tex_shape shape = pictures[_i].shape;
    tex_image image;
    ASSERT_OK(tex_image_create(&image, shape, &last_error));
    uint8_t *value = image.pixels;
    for (size_t i = 0; i < tex_pixel_count(shape); i++) {
        const double shade =
            pictures[_i].gradient ? (double)(i % shape.width) / shape.width : random_unit(&seed);
        for (uint32_t c = 0; c < shape.channels; c++)
            *value++ = (uint8_t)(pictures[_i].color[c] * (0.8 + 0.4 * shade));
    }
    ck_assert_int_eq(guess(&image, pictures[_i].name).role, pictures[_i].role);
}
END_TEST

TEST_MAIN(EACH(the_last_telling_word_of_a_name_decides, names),
          TIMES(normal_maps_and_their_layouts_are_known_by_their_pixels, 5),
          TIMES(plain_normals_overrule_any_name, 3),
          EACH(other_pictures_are_known_by_their_pixels, pictures))
