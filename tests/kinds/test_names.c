#include "support/support.h"

#include <tex/kinds.h>

#include <ctype.h>
#include <stdio.h>

static const struct {
    const char *name;
    const char *set;
    const char *key; /* NULL where it is no map of a material */
    tex_green green;
} named[] = {
    {"Metal046B_1K-JPG_NormalDX.jpg", "Metal046B", "normal", TEX_GREEN_DOWN},
    {"Metal018_2K_Metalness.jpg", "Metal018", "metallic", TEX_GREEN_AUTO},
    {"rusty_metal_2K_Metalness.jpg", "rusty_metal", "metallic", TEX_GREEN_AUTO},
    {"denim_fabric_nor_gl_1k.png", "denim_fabric", "normal", TEX_GREEN_UP},
    {"cobblestone_color_rough_1k.jpg", "cobblestone_color", "roughness", TEX_GREEN_AUTO},
    {"rusty_metal_rough_4k.exr", "rusty_metal", "roughness", TEX_GREEN_AUTO},
    {"Door_Wood_001_ambientOcclusion.jpg", "Door_Wood_001", "occlusion", TEX_GREEN_AUTO},
    {"Cart_Body_Base_Color.png", "Cart_Body", "albedo", TEX_GREEN_AUTO},
    {"Cart_Body_Mixed_AO.png", "Cart_Body", "occlusion", TEX_GREEN_AUTO},
    {"Cart_Body_Normal_DirectX.png", "Cart_Body", "normal", TEX_GREEN_DOWN},
    {"Cart_Body_Normal_OpenGL.1001.png", "Cart_Body.1001", "normal", TEX_GREEN_UP},
    {"Cart_BaseColor_sRGB.png", "Cart", "albedo", TEX_GREEN_AUTO},
    {"Cart_Roughness_Utility - Raw.png", "Cart", "roughness", TEX_GREEN_AUTO},
    {"Cart_AlbedoTransparency.png", "Cart", "albedo", TEX_GREEN_AUTO},
    {"Cart_BaseMap.png", "Cart", "albedo", TEX_GREEN_AUTO},
    {"vgvlbhqn_4K_Normal_LOD0.jpg", "vgvlbhqn", "normal", TEX_GREEN_AUTO},
    {"vgvlbhqn_4K_Gloss.jpg", "vgvlbhqn", "smoothness", TEX_GREEN_AUTO},
    {"vgvlbhqn_4K_Cavity.jpg", "vgvlbhqn", NULL, TEX_GREEN_AUTO},
    {"Plaster17_COL_VAR1_3K.jpg", "Plaster17", "albedo", TEX_GREEN_AUTO},
    {"Plaster17_NRM16_HIRES.tif", "Plaster17", "normal", TEX_GREEN_AUTO},
    {"MetalSteel001_COL_2K_METALNESS.png", "MetalSteel001", "albedo", TEX_GREEN_AUTO},
    {"MetalSteel001_DISP16_2K_SPECULAR.tif", "MetalSteel001", "height", TEX_GREEN_AUTO},
    {"MetalSteel001_METALNESS_2K_METALNESS.png", "MetalSteel001", "metallic", TEX_GREEN_AUTO},
    {"T_Rock_2K_N.tga", "T_Rock", "normal", TEX_GREEN_AUTO},
    {"T_Sand_BC_01.png", "T_Sand_01", "albedo", TEX_GREEN_AUTO},
    {"Concrete_Raw_Color.png", "Concrete_Raw", "albedo", TEX_GREEN_AUTO},
    {"Cart_Height_Raw.1001.png", "Cart.1001", "height", TEX_GREEN_AUTO},
    {"wall_dx_normal.png", "wall", "normal", TEX_GREEN_DOWN},
    {"Sign_LEDColor.png", "Sign_LED", "albedo", TEX_GREEN_AUTO},
    {"wall_ParallaxMap.png", "wall", "height", TEX_GREEN_AUTO},
    {"old wall (wet) normal map.png", "old wall (wet)", "normal", TEX_GREEN_AUTO},
    {"石墙_roughness.png", "石墙", "roughness", TEX_GREEN_AUTO},
    {"石墙_法线贴图.png", "石墙", "normal", TEX_GREEN_AUTO},
    {"normal_wall.png", "wall", "normal", TEX_GREEN_AUTO},
    {"stone/normal-dx.jpg", "", "normal", TEX_GREEN_DOWN},
    {"hero_ramp-map.png", "hero", "ramp-map", TEX_GREEN_AUTO},
    {"arch_ddn.tga", "arch", "normal", TEX_GREEN_AUTO},
    {"ColorWood.png", "Wood", "albedo", TEX_GREEN_AUTO},
    {"NormalWood.png", "Wood", "normal", TEX_GREEN_AUTO},
    {"metal_plate.jpg", "metal_plate", NULL, TEX_GREEN_AUTO},
    {"Metal030.png", "Metal030", NULL, TEX_GREEN_AUTO},
    {"abnormal_trampoline.png", "abnormal_trampoline", NULL, TEX_GREEN_AUTO},
    {"___.png", "", NULL, TEX_GREEN_AUTO},
};

START_TEST(a_name_gives_its_set_and_kind) {
    const tex_name_reading reading = tex_name_read(named[_i].name);
    ck_assert_str_eq(reading.set, named[_i].set);
    ck_assert_int_eq(reading.kind, named[_i].key ? tex_kind_find(named[_i].key) : TEX_KIND_NONE);
    ck_assert_int_eq(reading.green, named[_i].green);
}
END_TEST

START_TEST(letter_case_changes_no_kind) {
    for (int upper = 0; upper < 2; upper++) {
        char name[100] = "";
        for (size_t i = 0; named[_i].name[i]; i++)
            name[i] = (char)(upper ? toupper : tolower)((unsigned char)named[_i].name[i]);
        if (!strstr(named[_i].name, "ramp-map") && !strstr(named[_i].name, "LEDColor") &&
            !strstr(named[_i].name, "Wood.png"))
            ck_assert_int_eq(tex_name_read(name).kind, tex_name_read(named[_i].name).kind);
    }
}
END_TEST

static const struct {
    const char *name;
    const char *keys[TEX_MAX_CHANNELS];
} packed[] = {
    {"hull_arm_1k.jpg", {"occlusion", "roughness", "metallic", ""}},
    {"Cart_OcclusionRoughnessMetallic.png", {"occlusion", "roughness", "metallic", ""}},
    {"T_Cart_RMA.png", {"roughness", "metallic", "occlusion", ""}},
    {"Cart_metallicRoughness.png", {"", "roughness", "metallic", ""}},
    {"Cart_MetallicSmoothness.png", {"metallic", "", "", "smoothness"}},
    {"Cart_MaskMap.png", {"metallic", "occlusion", "", "smoothness"}},
    {"crate_mos.png", {"metallic", "occlusion", "", "smoothness"}},
    {"Cart_SpecularGloss.png", {"", "mask", "", "smoothness"}},
    {"Cart mask map.png", {"metallic", "occlusion", "", "smoothness"}},
};

START_TEST(a_packed_name_gives_each_channel) {
    const tex_name_reading reading = tex_name_read(packed[_i].name);
    ck_assert(reading.packed && reading.role == TEX_ROLE_DATA);
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++)
        ck_assert_int_eq(reading.channels[c], tex_kind_find(packed[_i].keys[c]));
}
END_TEST

static const char *const pairs[][3] = {{"rock_alb_ht.png", "albedo", "height"},
                                       {"rock_nrm_rgh.png", "normal", "roughness"},
                                       {"rock_AlbedoAlpha.png", "albedo", "opacity"},
                                       {"rockAlbedoSpecular.tga", "albedo", "mask"},
                                       {"rock_BaseColorSmoothness.png", "albedo", "smoothness"},
                                       {"rock_ColorHeight_2K.png", "albedo", "height"},
                                       {"rock_ddna.tif", "normal", "smoothness"}};

START_TEST(two_words_are_the_colour_channels_and_then_alpha) {
    const tex_name_reading reading = tex_name_read(pairs[_i][0]);
    ck_assert_str_eq(reading.set, "rock");
    ck_assert_int_eq(reading.kind, tex_kind_find(pairs[_i][1]));
    ck_assert_int_eq(reading.channels[3], tex_kind_find(pairs[_i][2]));
}
END_TEST

START_TEST(any_bytes_can_be_read_as_a_name) {
    static const char *const pieces[] = {"_", "2K", "normal", "Map", "N", " ", "(", "é", "16", "x"};
    uint64_t seed = (uint64_t)_i;
    char name[1300] = "";
    size_t length = 0;
    for (uint32_t count = random_below(&seed, 200); count > 0; count--)
        length += (size_t)sprintf(name + length, "%s", pieces[random_below(&seed, 10)]);
    const tex_name_reading reading = tex_name_read(name);
    ck_assert_uint_le(strlen(reading.set), length + 1);
    ck_assert(reading.kind == TEX_KIND_NONE || reading.kind == TEX_KIND_NORMAL);
}
END_TEST

TEST_MAIN(EACH(a_name_gives_its_set_and_kind, named), EACH(letter_case_changes_no_kind, named),
          EACH(a_packed_name_gives_each_channel, packed),
          EACH(two_words_are_the_colour_channels_and_then_alpha, pairs),
          TIMES(any_bytes_can_be_read_as_a_name, 40))
