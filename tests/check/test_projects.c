/* One more texture is planted in a healthy project, which is then checked and fixed. */
#include "check/checks.h"
#include "check/project.h"

#define UNITY unity_meta
#define GODOT godot_import
#define FLIPPED "flipGreenChannel: 0>flipGreenChannel: 1;"
#define INVERTED "invert_y=false>invert_y=true;"
#define OVERRIDDEN "overridden: 0>overridden: 1;"
#define FROM_HEIGHTS "convertToNormalMap: 0>convertToNormalMap: 1;"
#define SPRITE_TYPE "textureType: 0>textureType: 8;"

static const struct {
    const char *name;
    picture what;
    const char *settings, *edits;
    const char *findings;
    const char *fixing; /* all that --fix may change */
} plants[] = {
    /* Right as they are. */
    {"body_lm", LIGHT_MAP, UNITY, LINEAR, "", ""},
    {"body_lm", LIGHT_MAP, UNITY, "", "", ""},
    {"a", NORMALS_RG, UNITY, NORMAL_TYPE, "", ""},
    {"a", NORMALS_RG, GODOT, GODOT_NORMAL, "", ""},
    {"a_normal", NORMALS_AND_ROUGHNESS, UNITY, LINEAR, "", ""},
    {"a_normal", NORMALS_AG, UNITY, LINEAR, "", ""},
    {"world_normal_bake", OBJECT_SPACE, UNITY, LINEAR, "", ""},
    {"noise", PHOTO, UNITY, LINEAR, "", ""},
    {"noise_color", PHOTO, UNITY, LINEAR, "", ""},
    {"rock", GREY, UNITY, NORMAL_TYPE FROM_HEIGHTS, "", ""},
    {"rock_normal", GREY, UNITY, NORMAL_TYPE FROM_HEIGHTS, "", ""},
    {"rock_height", GREY, UNITY, NORMAL_TYPE FROM_HEIGHTS, "", ""},
    {"ramp", RAMP, legacy_meta, "Format: -1>Format: -3;", "", ""},
    {"ramp", RAMP, legacy_meta, "Format: -1>Format: 3;", "", ""},
    {"ramp", RAMP, UNITY, CLAMPED EXACT LINEAR, "", ""},
    {"a_height", GREY, legacy_meta, "linearTexture: 0>linearTexture: 1;", "", ""},
    {"a_normal", NORMALS, legacy_meta, "externalNormalMap: 0>externalNormalMap: 1;", "", ""},
    {"a_normal", NORMALS_DOWN, UNITY, NORMAL_TYPE FLIPPED, "", ""},
    {"a_normal", NORMALS_DOWN, UNITY, NORMAL_TYPE "50462976>50464000;", "", ""},
    {"a_normal", NORMALS_DOWN, GODOT, INVERTED, "", ""},
    {"a_normal", NORMALS_DOWN, GODOT, "green=1>green=5;", "", ""},
    {"smoke", GREY, UNITY, "", "", ""},
    {"key_r", GREY, UNITY, "", "", ""},
    {"circle_mask", SPRITE, GODOT, "", "", ""},
    {"ramp", SPRITE, GODOT, "", "", ""},
    {"bar_mask", GREY, UNITY, SPRITE_TYPE, "", ""},
    {"health_ramp", RAMP, UNITY, SPRITE_TYPE, "", ""},
    {"button_normal", BUTTON, GODOT, "", "", ""},
    {"button_normal", SPRITE, GODOT, "", "", ""},
    {"screenshot", SCREENSHOT, GODOT, "", "", ""},
    {"grading", LOOKUP_TABLE, GODOT, "", "", ""},
    {"color_lut", LOOKUP_TABLE, UNITY, LINEAR, "", ""},
    {"gas_mask", PHOTO, UNITY, "", "", ""},
    {"rusty_metal", PHOTO, UNITY, "", "", ""},
    {"Set01_Mask", URP_PACKED, UNITY, LINEAR, "", ""},
    {"body_ramp", ATLAS, UNITY, CLAMPED EXACT, "", ""},
    {"ramp", RAMP, GODOT, "\"texture\">\"image\";", "", ""},

    /* Notes, which nothing fixes. */
    {"a_normal", NORMALS, UNITY, LINEAR, "note import-type;", ""},
    {"a", PHOTO, UNITY, "Size: 1024>Size: 32;", "note import-size;", ""},
    {"a", PHOTO, GODOT, "size_limit=0>size_limit=32;", "note import-size;", ""},
    {"ramp", RAMP, UNITY, CLAMPED "Compression: 1>Compression: 0;", "note import-mips;", ""},

    /* Faults. */
    {"a_normal", NORMALS_DOWN, UNITY, NORMAL_TYPE, "warning normal-green;", FLIPPED},
    {"a_NormalDX", NORMALS_DOWN, UNITY, "", "warning normal-green;warning import-srgb;",
     LINEAR NORMAL_TYPE FLIPPED},
    {"a_packed", URP_PACKED, UNITY, LINEAR "Usage: 1>Usage: 0;", "warning import-alpha;",
     "Usage: 0>Usage: 1;"},
    {"a", NORMALS_DOWN, GODOT, "", "warning normal-green;", INVERTED},
    {"a_normal", NORMALS, UNITY, NORMAL_TYPE FLIPPED, "warning import-green;",
     "Channel: 1>Channel: 0;"},
    {"a_normal", NORMALS, UNITY, "", "warning import-srgb;", LINEAR NORMAL_TYPE},
    {"a_normal", NORMALS, UNITY, NORMAL_TYPE FROM_HEIGHTS, "warning import-from-heights;",
     "ToNormalMap: 1>ToNormalMap: 0;"},
    {"ramp", RAMP, UNITY, EXACT, "warning import-repeat;", CLAMPED},
    {"ramp", RAMP, UNITY, CLAMPED EXACT OVERRIDDEN, "warning import-compressed;",
     "Format: 50>Format: 4;Compression: 2>Compression: 0;"},
    {"ramp", RAMP, legacy_meta, "", "warning import-compressed;", "Format: -1>Format: -3;"},
    {"ramp", RAMP, GODOT, "", "warning import-compressed;", GODOT_EXACT},
    {"ramp", RAMP, GODOT, GODOT_EXACT INVERTED, "warning import-green;", "y=true>y=false;"},
    {"a", NORMALS_AG, UNITY, LINEAR "Usage: 1>Usage: 0;", "warning import-alpha;",
     "Usage: 0>Usage: 1;"},
    {"a", NORMALS_AG, GODOT, "premult_alpha=false>premult_alpha=true;", "warning import-alpha;",
     "alpha=true>alpha=false;"},
    {"a", NORMALS_AG, UNITY, NORMAL_TYPE, "warning import-type;", LINEAR "Type: 1>Type: 0;"},
    {"a_mask", GREY, UNITY, LINEAR "Format: -1>Format: 1;", "warning import-alpha-only;",
     "    textureFormat: 1>    textureFormat: -1;"},
    {"a_mask", GREY, UNITY, "Type: 0>Type: 10;", "warning import-alpha-only;",
     "Component: 0>Component: 1;"},
    {"a_MaskMap", URP_PACKED, UNITY, LINEAR "Usage: 1>Usage: 0;", "warning import-alpha;",
     "Usage: 0>Usage: 1;"},
    {"Set01_Mask", URP_PACKED, UNITY, "", "warning import-srgb;", LINEAR},
    {"cobblestone_color_rough_1k", GREY, UNITY, "", "warning import-srgb;", LINEAR},
    {"a_albedo", PHOTO, UNITY, LINEAR, "warning import-srgb;", "sRGBTexture: 0>sRGBTexture: 1;"},
    {"a_albedo", PHOTO, UNITY, NORMAL_TYPE, "warning import-type;", "Type: 1>Type: 0;"},
    {"a", GREY, UNITY, NORMAL_TYPE, "error normal-is-height;", ""},
    {"a", OBJECT_SPACE, UNITY, NORMAL_TYPE, "error normal-unrecognized;", ""},
    {"a_normal", NORMALS_GAMMA, GODOT, "", "error normal-gamma;", ""},
    {"a", GREY, GODOT, "[params]><<<<<<< ours\n=======;", "warning import-unreadable;", ""},
};

START_TEST(each_plant_is_judged_and_only_its_fault_is_fixed) {
    const char *settings = edited(plants[_i].settings, plants[_i].edits);
    const char *path = text_of("Assets/More/%s.png", plants[_i].name);
    make_project(plants[_i].settings != GODOT, true);
    add_texture(path, plants[_i].what, settings);
    ck_assert_str_eq(audit_of(".", NULL, NULL, false), plants[_i].findings);

    /* Named outright, it may get notes that rest on a guess, and they must change nothing. */
    const tex_audit_params fixing = {.fix_settings = true};
    audit_of(path, NULL, &fixing, false);
    ck_assert_str_eq(read_file(settings_path(path, settings), NULL),
                     edited(settings, plants[_i].fixing));
    if (plants[_i].fixing[0])
        ck_assert_str_eq(audit_of("Assets/More", NULL, NULL, false), "");
}
END_TEST

START_TEST(srgb_does_not_matter_in_a_gamma_project) {
    make_project(true, _i);
    add_texture("Assets/a_roughness.png", GREY, unity_meta);
    ck_assert_str_eq(audit_of("Assets", NULL, NULL, false), _i ? "warning import-srgb;" : "");
}
END_TEST

START_TEST(green_is_judged_as_the_shader_gets_it) {
    static const struct {
        picture what;
        const char *edits;
        tex_green stated;
        const char *findings;
    } cases[] = {{NORMALS_DOWN, INVERTED, TEX_GREEN_UP, ""},
                 {NORMALS_DOWN, INVERTED, TEX_GREEN_DOWN, ""},
                 {NORMALS_DOWN, "", TEX_GREEN_DOWN, ""},
                 {NORMALS_DOWN, "", TEX_GREEN_UP, "error normal-green;"},
                 {NORMALS, INVERTED, TEX_GREEN_DOWN, ""},
                 {NORMALS, INVERTED, TEX_GREEN_UP, "warning import-green;"}};
    tex_check_params params = tex_check_defaults();
    params.green = cases[_i].stated;
    add_texture("a.png", cases[_i].what, edited(godot_import, cases[_i].edits));
    ck_assert_str_eq(audit_of("a.png", &params, NULL, false), cases[_i].findings);
}
END_TEST

START_TEST(green_down_is_a_warning_only_where_an_engine_will_import_it) {
    make_project(_i, true);
    save_picture(NORMALS_DOWN, "Assets/New/a.png");
    save_picture(NORMALS_DOWN, "Source/a.png");
    write_text("Source/.gdignore", "");
    ck_assert_str_eq(audit_of(".", NULL, NULL, false), "warning normal-green;note normal-green;");
}
END_TEST

START_TEST(each_change_is_reported) {
    add_texture("a_normal.png", NORMALS, unity_meta);
    tex_stream *stream;
    tex_findings findings;
    ASSERT_OK(tex_stream_open(&stream, "a_normal.png", NULL, &last_error));
    ASSERT_OK(tex_stream_check(stream, NULL, &findings, &last_error));
    ASSERT_OK(tex_findings_fix_settings(&findings, "a_normal.png", TEX_ENGINE_GODOT, &last_error));
    ck_assert(tex_finding_fails(&findings.items[0]));
    ASSERT_OK(tex_findings_fix_settings(&findings, "a_normal.png", TEX_ENGINE_URP, &last_error));
    ck_assert_str_eq(findings.items[0].changes,
                     "line 7: sRGBTexture: 1 -> 0\nline 21: textureType: 0 -> 1\n");
    ck_assert_str_eq(read_file("a_normal.png.meta", NULL), edited(unity_meta, LINEAR NORMAL_TYPE));
    tex_findings_free(&findings);
    tex_stream_close(stream);
}
END_TEST

static const struct {
    const char *name;
    picture what;
    tex_role role;
    tex_kind kind;
    tex_evidence evidence;
} roles[] = {
    {"cobblestone_color_rough_1k.jpg", GREY, TEX_ROLE_DATA, TEX_KIND_ROUGHNESS, TEX_EVIDENCE_NAME},
    {"wall_rough.png", GREY, TEX_ROLE_DATA, TEX_KIND_ROUGHNESS, TEX_EVIDENCE_NAME},
    {"wall_spec.png", GREY, TEX_ROLE_DATA, TEX_KIND_MASK, TEX_EVIDENCE_NAME},
    {"wall_bump.png", GREY, TEX_ROLE_DATA, TEX_KIND_HEIGHT, TEX_EVIDENCE_NAME},
    {"wall_gloss.png", GREY, TEX_ROLE_DATA, TEX_KIND_SMOOTHNESS, TEX_EVIDENCE_NAME},
    {"wall_metal.png", GREY, TEX_ROLE_DATA, TEX_KIND_METALLIC, TEX_EVIDENCE_NAME},
    {"wall_mask.png", GREY, TEX_ROLE_MASK, TEX_KIND_MASK, TEX_EVIDENCE_NAME},
    {"wall_packed.png", URP_PACKED, TEX_ROLE_DATA, TEX_KIND_NONE, TEX_EVIDENCE_NAME},
    {"Set01_Mask.png", URP_PACKED, TEX_ROLE_DATA, TEX_KIND_NONE, TEX_EVIDENCE_NAME},
    {"rusty_metal.png", PHOTO, TEX_ROLE_COLOR, TEX_KIND_NONE, TEX_EVIDENCE_GUESS},
    {"a.png", LOOKUP_TABLE, TEX_ROLE_COLOR, TEX_KIND_NONE, TEX_EVIDENCE_GUESS},
    {"a.png", OBJECT_SPACE, TEX_ROLE_NORMAL, TEX_KIND_NONE, TEX_EVIDENCE_GUESS},
    {"a.jpg", NORMALS, TEX_ROLE_NORMAL, TEX_KIND_NONE, TEX_EVIDENCE_PIXELS},
    {"a.png", NORMALS_AND_ROUGHNESS, TEX_ROLE_NORMAL, TEX_KIND_NONE, TEX_EVIDENCE_PIXELS},
};

START_TEST(a_role_comes_with_its_evidence) {
    save_picture(roles[_i].what, roles[_i].name);
    tex_audit audit;
    ASSERT_OK(tex_audit_paths(&audit, &roles[_i].name, 1, NULL, NULL, NULL, &last_error));
    const tex_findings *findings = &audit.files[0].findings;
    ck_assert_int_eq(findings->meaning.role, roles[_i].role);
    ck_assert_int_eq(findings->kind, roles[_i].kind);
    ck_assert_int_eq(findings->evidence, roles[_i].evidence);
    ck_assert_uint_eq(audit.severities[TEX_WARNING] + audit.severities[TEX_ERROR], 0);
    tex_audit_free(&audit);
}
END_TEST

START_TEST(bands_of_any_height_make_an_atlas) {
    static const uint32_t heights[] = {10, 20, 32, 64, 100, 256};
    tex_image bands = draw(ATLAS), atlas;
    ASSERT_OK(
        tex_image_create(&atlas, (tex_shape){256, heights[_i], 3, TEX_SAMPLE_U8}, &last_error));
    for (uint32_t y = 0; y < heights[_i]; y++)
        memcpy(tex_image_row(&atlas, y), tex_image_row(&bands, y * 20 / heights[_i]),
               tex_row_bytes(atlas.shape));
    const char *path = "ramp.png";
    ASSERT_OK(tex_image_save(&atlas, path, NULL, &last_error));
    tex_audit audit;
    ASSERT_OK(tex_audit_paths(&audit, &path, 1, NULL, NULL, NULL, &last_error));
    ck_assert_uint_eq(audit.files[0].findings.atlas_rows, 10);
    ck_assert_uint_eq(audit.files[0].findings.count, 0);
    tex_audit_free(&audit);
    tex_image_free(&bands);
    tex_image_free(&atlas);
}
END_TEST

TEST_MAIN(EACH(each_plant_is_judged_and_only_its_fault_is_fixed, plants),
          TIMES(srgb_does_not_matter_in_a_gamma_project, 2),
          TIMES(green_is_judged_as_the_shader_gets_it, 6),
          TIMES(green_down_is_a_warning_only_where_an_engine_will_import_it, 2),
          ONCE(each_change_is_reported), EACH(a_role_comes_with_its_evidence, roles),
          TIMES(bands_of_any_height_make_an_atlas, 6))
