#include "check/relief.h"
#include "params/json.h"

#include <tex/build.h>
#include <tex/file.h>
#include <tex/import.h>

static void save_flat(const char *path, uint32_t side, uint32_t channels, const uint8_t *texel) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){side, side, channels, TEX_SAMPLE_U8}, NULL));
    for (size_t i = 0; i < (size_t)side * side * channels; i++)
        ((uint8_t *)image.pixels)[i] = texel[i % channels];
    ASSERT_OK(tex_image_save(&image, path, NULL, &last_error));
    tex_image_free(&image);
}

static void save_grey(const char *path) {
    save_flat(path, 8, 1, (uint8_t[]){100});
}

static void save_color(const char *path) {
    save_flat(path, 8, 3, (uint8_t[]){128, 128, 255});
}

static void save_normals(const char *path, tex_green green) {
    tex_image truth = wavy_normals(64, 0.5, 1);
    tex_image normals = packed_as(&truth, TEX_LAYOUT_RGB, green, TEX_BITS_8);
    ASSERT_OK(tex_image_save(&normals, path, NULL, &last_error));
    tex_image_free(&normals);
    tex_image_free(&truth);
}

/* Gives the number of sets. */
static size_t import_into(const char *folder, bool derive) {
    tex_import_report *report = NULL;
    const tex_import_params params = {.derive = derive};
    ASSERT_OK(tex_import(&report, (const char *[]){"in"}, 1, folder, &params, NULL, &last_error));
    size_t count = 0;
    while (tex_import_set_at(report, count))
        count++;
    tex_import_report_free(report);
    return count;
}

/* The material's value for `key`, without white space, or "" if it has none. */
static const char *value_of(const char *material, const char *key) {
    tex_json *root = NULL;
    ASSERT_OK(tex_json_load(&root, material, &last_error));
    const tex_json *value = tex_json_get(root, key);
    tex_buffer printed = {0};
    if (value)
        tex_json_print(&printed, value);
    const char *text = text_of("%s", tex_json_string(value) ? tex_json_string(value)
                                     : value                ? printed.data
                                                            : "");
    tex_buffer_free(&printed);
    tex_json_free(root);
    return text;
}

START_TEST(a_packed_map_fills_what_no_file_of_its_own_does) {
    save_color("in/hull_diff_1k.png");
    save_color("in/hull_arm_1k.png");
    save_grey("in/hull_rough_1k.png");
    ck_assert_uint_eq(import_into("out/deep", false), 1);
    ck_assert_str_eq(value_of("out/deep/hull.json", "albedo"), "../../in/hull_diff_1k.png");
    ck_assert_str_eq(value_of("out/deep/hull.json", "occlusion"), "../../in/hull_arm_1k.png:r");
    ck_assert_str_eq(value_of("out/deep/hull.json", "roughness"), "../../in/hull_rough_1k.png");
    ck_assert_str_eq(value_of("out/deep/hull.json", "metallic"), "../../in/hull_arm_1k.png:b");
}
END_TEST

START_TEST(smoothness_is_taken_from_alpha_only_where_there_is_some) {
    save_flat("in/a_MetallicSmoothness.png", 8, 4, (uint8_t[]){255, 255, 255, 90});
    save_flat("in/b_MetallicSmoothness.png", 8, 3, (uint8_t[]){255, 255, 255});
    save_flat("in/c_Metallic.png", 8, 4, (uint8_t[]){255, 0, 0, 90});
    save_color("in/c_Albedo.png");
    save_flat("in/d_MaskMap.png", 8, 4, (uint8_t[]){255, 200, 0, 90});
    import_into(NULL, false);
    ck_assert_str_eq(value_of("in/a.json", "smoothness"), "a_MetallicSmoothness.png:a");
    ck_assert_str_eq(value_of("in/b.json", "smoothness"), "");
    ck_assert_str_eq(value_of("in/c.json", "metallic"), "c_Metallic.png:r");
    ck_assert_str_eq(value_of("in/c.json", "smoothness"), "c_Metallic.png:a");
    ck_assert_str_eq(value_of("in/d.json", "occlusion"), "d_MaskMap.png:g");
}
END_TEST

static const struct {
    const char *name;
    tex_green pixels;
} normal_maps[] = {{"w_Normal.png", TEX_GREEN_UP},     {"w_Normal.png", TEX_GREEN_DOWN},
                   {"w_NormalDX.png", TEX_GREEN_DOWN}, {"w_NormalDX.png", TEX_GREEN_UP},
                   {"w_nor_gl.png", TEX_GREEN_UP},     {"w_nor_gl.png", TEX_GREEN_DOWN}};

START_TEST(green_follows_the_pixels) {
    const char *name = normal_maps[_i].name;
    save_normals(text_of("in/%s", name), normal_maps[_i].pixels);
    import_into(NULL, false);
    const char *repacked = text_of("{\"input\":\"%s\",\"from-green\":\"down\"}", name);
    ck_assert_str_eq(value_of("in/w.json", "normal"),
                     normal_maps[_i].pixels == TEX_GREEN_UP ? name : repacked);
}
END_TEST

START_TEST(green_follows_the_name_where_the_pixels_are_silent) {
    save_color("in/w_Normal_DirectX.png");
    import_into(NULL, false);
    ASSERT_CONTAINS(value_of("in/w.json", "normal"), "\"from-green\":\"down\"");
}
END_TEST

START_TEST(the_largest_and_least_lossy_file_serves) {
    save_flat("in/Rock_1K-PNG/Rock_1K-PNG_Color.png", 8, 3, (uint8_t[]){90, 60, 30});
    save_flat("in/Rock_2K-JPG/Rock_2K-JPG_Color.jpg", 16, 3, (uint8_t[]){90, 60, 30});
    save_flat("in/Rock_2K-PNG/Rock_2K-PNG_Color.png", 16, 3, (uint8_t[]){90, 60, 30});
    save_grey("in/Rock_1K-PNG/Rock_1K-PNG_Gloss.png");
    save_grey("in/Rock_1K-PNG/Rock_1K-PNG_Roughness.png");
    write_text("in/Rock_2K-PNG/Rock_2K-PNG_Roughness.png", "version https://git-lfs");
    ck_assert_uint_eq(import_into(".", false), 1);
    ck_assert_str_eq(value_of("Rock.json", "albedo"), "in/Rock_2K-PNG/Rock_2K-PNG_Color.png");
    ck_assert_str_eq(value_of("Rock.json", "roughness"),
                     "in/Rock_1K-PNG/Rock_1K-PNG_Roughness.png");
    ck_assert_str_eq(value_of("Rock.json", "smoothness"), "");
}
END_TEST

START_TEST(neighbours_settle_words_in_a_sets_own_name) {
    save_color("in/rusty_metal.png");
    save_color("in/rusty_metal_normal.png");
    save_grey("in/rusty_metal_rough.png");
    save_grey("in/rusty_metal_metal.png");
    save_color("in/Stone Base Color.png");
    save_grey("in/stone base HEIGHT.png");
    ck_assert_uint_eq(import_into(NULL, false), 2);
    ck_assert_str_eq(value_of("in/rusty_metal.json", "albedo"), "rusty_metal.png");
    ck_assert_str_eq(value_of("in/rusty_metal.json", "roughness"), "rusty_metal_rough.png");
    ck_assert_str_eq(value_of("in/rusty_metal.json", "metallic"), "rusty_metal_metal.png");
    ck_assert_str_eq(value_of("in/Stone Base.json", "height"), "stone base HEIGHT.png");
}
END_TEST

START_TEST(what_cannot_be_placed_is_left_out) {
    static const char *const names[] = {"Rock_A",    "Rock_B", "Rock_C",      "Rock_D",
                                        "robot_arm", "photo",  "rusty_metal", "Metal030"};
    for (size_t i = 0; i < TEX_COUNT_OF(names); i++)
        save_color(text_of("in/%s.png", names[i]));
    ck_assert_uint_eq(import_into(NULL, false), 0);

    save_grey("in/Metal030_2K_Roughness.png");
    save_color("in/T_Cart_D.png");
    save_color("in/T_Cart_M.png");
    save_color("in/T_Cart_Mask.png");
    ck_assert_uint_eq(import_into(NULL, false), 2);
    ck_assert_str_eq(value_of("in/Metal030.json", "albedo"), "");
    ck_assert_str_eq(value_of("in/T_Cart.json", "albedo"), "T_Cart_D.png");
    ck_assert_str_eq(value_of("in/T_Cart.json", "metallic"), "");
    ck_assert_str_eq(value_of("in/T_Cart.json", "mask"), "");
}
END_TEST

START_TEST(a_number_parts_sets_or_the_colours_of_one) {
    static const char *const names[] = {"T_Sand_BC_01",    "T_Sand_N_01",     "T_Sand_BC_02",
                                        "cloth_col_01_1k", "cloth_col_02_1k", "cloth_nor_gl_1k"};
    for (size_t i = 0; i < TEX_COUNT_OF(names); i++)
        save_color(text_of("in/%s.png", names[i]));
    ck_assert_uint_eq(import_into(NULL, false), 3);
    ck_assert_str_eq(value_of("in/T_Sand_01.json", "normal"), "T_Sand_N_01.png");
    ck_assert_str_eq(value_of("in/T_Sand_02.json", "albedo"), "T_Sand_BC_02.png");
    ck_assert_str_eq(value_of("in/cloth.json", "albedo"), "cloth_col_01_1k.png");
}
END_TEST

START_TEST(letter_case_parts_no_set_in_any_script) {
    save_color("in/Стена_Color.png");
    save_grey("in/СТЕНА_rough.png");
    save_color("in/grün_Color.png");
    save_grey("in/GRÜN_AO.png");
    ck_assert_uint_eq(import_into(NULL, false), 2);
    ck_assert_str_eq(value_of("in/Стена.json", "roughness"), "СТЕНА_rough.png");
}
END_TEST

START_TEST(the_pixels_settle_words_of_two_meanings) {
    save_normals("in/a_BumpMap.png", TEX_GREEN_UP);
    save_color("in/b_Albedo.png");
    save_flat("in/b_Mask.png", 8, 4, (uint8_t[]){255, 200, 0, 90});
    save_grey("in/b_Normal.png");
    save_grey("in/c_rough_1k.png");
    save_color("in/d_rough_1k.png");
    save_color("in/e_COL_2K.png");
    save_flat("in/e_ALPHAMASKED_2K.png", 8, 4, (uint8_t[]){90, 60, 30, 90});
    ck_assert_uint_eq(import_into(NULL, false), 4);
    ck_assert_str_eq(value_of("in/a.json", "normal"), "a_BumpMap.png");
    ck_assert_str_eq(value_of("in/b.json", "smoothness"), "b_Mask.png:a");
    ck_assert_str_eq(value_of("in/b.json", "normal"), "");
    ck_assert_str_eq(value_of("in/c.json", "roughness"), "c_rough_1k.png");
    ck_assert_str_eq(value_of("in/e.json", "opacity"), "e_ALPHAMASKED_2K.png:a");
}
END_TEST

START_TEST(what_a_build_made_is_not_imported_again) {
    save_color("in/old_wall_NormalDX.jpg");
    import_into(NULL, false);
    const char *before = read_file("in/old_wall.json", NULL);
    for (size_t i = 0; i < 2; i++) {
        tex_build_report *report = NULL;
        ASSERT_OK(tex_build(&report, (const char *[]){"in"}, 1, i ? "in" : "in/out",
                            &(tex_build_params){.no_preview = true}, NULL, &last_error));
        tex_build_report_free(report);
    }
    ck_assert_uint_eq(import_into(NULL, false), 1);
    ck_assert_str_eq(read_file("in/old_wall.json", NULL), before);
}
END_TEST

START_TEST(sets_of_one_name_take_their_folders) {
    save_color("in/cart/Material_BaseColor.png");
    save_color("in/mill/textures/material_BaseColor.png");
    save_color("in/石墙/albedo.png");
    ck_assert_uint_eq(import_into("out", false), 3);
    ck_assert(file_exists("out/cart_Material.json") && file_exists("out/mill_material.json"));
    ck_assert_str_eq(value_of("out/石墙.json", "albedo"), "../in/石墙/albedo.png");
}
END_TEST

START_TEST(an_edited_material_is_kept_without_force) {
    save_color("in/a_albedo.png");
    save_color("in/b_albedo.png");
    write_text("in/a.json", "mine");
    tex_import_report *report = NULL;
    ASSERT_FAILS(tex_import(&report, (const char *[]){"in"}, 1, NULL, NULL, NULL, &last_error),
                 "--force");
    ck_assert(tex_import_set_at(report, 1)->written);
    tex_import_report_free(report);
    ck_assert_str_eq(read_file("in/a.json", NULL), "mine");

    const tex_import_params force = {.force = true};
    ASSERT_OK(tex_import(&report, (const char *[]){"in"}, 1, NULL, &force, NULL, &last_error));
    ck_assert(tex_import_set_at(report, 0)->written && !tex_import_set_at(report, 1)->written);
    tex_import_report_free(report);
}
END_TEST

START_TEST(derive_adds_only_what_a_set_lacks) {
    save_color("in/photo.png");
    save_color("in/wall_albedo.png");
    save_grey("in/wall_gloss.png");
    save_grey("in/wall_height.png");
    save_color("in/wall_extra.png");
    ck_assert_uint_eq(import_into(NULL, true), 2);
    static const char *const keys[] = {"height", "normal", "occlusion", "roughness", "mask"};
    for (size_t i = 0; i < TEX_COUNT_OF(keys); i++)
        ck_assert_int_eq(value_of("in/photo.json", keys[i])[0], '{');
    ck_assert_str_eq(value_of("in/wall.json", "height"), "wall_height.png");
    ck_assert_str_eq(value_of("in/wall.json", "roughness"), "");
    ASSERT_CONTAINS(value_of("in/wall.json", "normal"), "@height");
}
END_TEST

TEST_MAIN(ONCE(a_packed_map_fills_what_no_file_of_its_own_does),
          ONCE(smoothness_is_taken_from_alpha_only_where_there_is_some),
          EACH(green_follows_the_pixels, normal_maps),
          ONCE(green_follows_the_name_where_the_pixels_are_silent),
          ONCE(the_largest_and_least_lossy_file_serves),
          ONCE(neighbours_settle_words_in_a_sets_own_name), ONCE(what_cannot_be_placed_is_left_out),
          ONCE(a_number_parts_sets_or_the_colours_of_one),
          ONCE(letter_case_parts_no_set_in_any_script),
          ONCE(the_pixels_settle_words_of_two_meanings),
          ONCE(what_a_build_made_is_not_imported_again), ONCE(sets_of_one_name_take_their_folders),
          ONCE(an_edited_material_is_kept_without_force), ONCE(derive_adds_only_what_a_set_lacks))
