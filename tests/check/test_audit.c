/* Folders, rules and baselines. */
#include "check/patterns.h"
#include "check/project.h"

static const struct {
    const char *pattern, *path;
    bool matches;
} patterns[] = {
    {"**", "a/b/c.png", true},
    {"*.png", "c.png", true},
    {"*.png", "a/c.png", false},
    {"**/*_ilm.png", "body_ilm.png", true},
    {"**/*_ilm.png", "a/b/Body_ILM.PNG", true},
    {"**/*_ilm.png", "a/b/ilm.png", false},
    {"UI/**", "UI/a/b.png", true},
    {"UI/**", "GUI/b.png", false},
    {"UI/**", "Assets/UI/b.png", false},
    {"UI", "UI/b.png", true},
    {"./UI/", "UI/b.png", true},
    {"Assets\\UI\\*", "Assets/UI/b.png", true},
    {"a/**/b/**/c?.png", "a/b/x/b/c1.png", true},
    {"a/**/b/*.png", "a/b/x/c.png", false},
    {"**", "../a.png", false},
    {"**/*.png", "../a.png", false},
    {"../Assets/**", "../Assets/a.png", true},
    {"**/a/**/a/**/a/**/a/**/a/**/a/**/b", "a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/c",
     false},
};

START_TEST(patterns_match_as_globs_do) {
    ck_assert_int_eq(tex_pattern_matches(patterns[_i].pattern, patterns[_i].path),
                     patterns[_i].matches);
}
END_TEST

START_TEST(paths_are_seen_from_the_file_that_names_them) {
    static const char *const cases[][3] = {{"rules.json", "./a/b.png", "a/b.png"},
                                           {"ci/rules.json", "a/b.png", "../a/b.png"},
                                           {"art/rules.json", "art/../art//b.png", "b.png"},
                                           {"art/rules.json", "artist/b.png", "../artist/b.png"}};
    char relative[TEX_TEXT_SIZE];
    ASSERT_OK(tex_path_seen_from(relative, cases[_i][0], cases[_i][1], &last_error));
    ck_assert_str_eq(relative, cases[_i][2]);
}
END_TEST

START_TEST(each_key_comes_from_the_first_rule_that_has_it) {
    save_picture(NORMALS_GAMMA, "game/UI/a_normal.png");
    save_picture(NORMALS_GAMMA, "game/UI/keep_normal.png");
    save_picture(NORMALS_GAMMA, "game/Art/body_ilm.png");
    save_picture(NORMALS_DOWN, "game/Art/down.png");
    save_picture(NORMALS_DOWN, "game/Unreal/down.png");
    save_picture(NORMALS_GAMMA, "game/Unreal/gamma_normal.png");
    save_picture(NORMALS_RG, "game/Art/rg.png");
    save_picture(GREY, "game/Art/grey.png");
    write_text("game/rules.json",
               "{\"rules\": [{\"files\": \"UI/keep*\", \"skip\": false, \"ignore\": []},"
               "{\"files\": \"UI/**\", \"skip\": true},"
               "{\"files\": \"**/*_ilm.png\", \"role\": \"data\"},"
               "{\"files\": [\"none\", \"**/grey.png\"], \"role\": \"normal\"},"
               "{\"files\": \"Unreal/**\", \"green\": \"down\"},"
               "{\"files\": \"**\", \"green\": \"up\", \"layout\": \"rgb\", \"ignore\": "
               "[\"normal-gamma\"]}]}");
    const tex_audit_params params = {.rules = "game/rules.json"};
    ck_assert_str_eq(audit_of("game", NULL, &params, true),
                     "game/Art/down.png normal-green;game/Art/grey.png normal-is-height;"
                     "game/Art/rg.png normal-layout;game/UI/keep_normal.png normal-gamma;"
                     "game/Unreal/gamma_normal.png normal-green;");
    tex_check_params stated = tex_check_defaults();
    stated.green = TEX_GREEN_DOWN;
    ASSERT_OK(tex_params_set(tex_check_table(), &stated, "ignore",
                             "normal-layout, Normal-Is-Height", &last_error));
    ck_assert_str_eq(audit_of("game/Art", &stated, &params, true), "game/Art/rg.png normal-green;");
}
END_TEST

static const char *const bad_rules[][2] = {
    {"[]", "has no list of rules"},
    {"{\"rules\": [{\"skip\": true}]}", "rules[0]: needs \"files\""},
    {"{\"rules\": [{\"files\": 3}]}", "rules[0].files: is no pattern"},
    {"{\"rules\": [{\"files\": \"UI\\new\"}]}", "lone backslash"},
    {"{\"rules\": [{\"files\": \"**\", \"rol\": \"data\"}]}", "role"},
    {"{\"rules\": [{\"files\": \"**\", \"ignore\": [\"seam\"]}]}", "no finding has the code"},
    {"{\"rules\": [7]}", "not a JSON object"},
};

START_TEST(a_bad_rule_is_named) {
    write_text("rules.json", bad_rules[_i][0]);
    const char *path = ".";
    const tex_audit_params params = {.rules = "rules.json"};
    tex_audit audit;
    ASSERT_FAILS(tex_audit_paths(&audit, &path, 1, NULL, &params, NULL, &last_error),
                 bad_rules[_i][1]);
    ASSERT_CONTAINS(last_error.message, "rules.json");
}
END_TEST

START_TEST(a_baseline_passes_old_findings_and_no_new_ones) {
    add_texture("game/a/it's old.png", NORMALS_DOWN, godot_import);
    save_picture(NORMALS_GAMMA, "game/b/x_normal.png");
    tex_audit_params params = {.baseline = "game/old.json", .update_baseline = true};
    ck_assert_str_eq(audit_of("game", NULL, &params, true), "");
    const char *both = read_file("game/old.json", NULL);
    ck_assert_str_eq(both,
                     "{\n  \"version\": 1,\n  \"findings\": [\n"
                     "    {\"file\": \"a/it's old.png\", \"code\": \"normal-green\"},\n"
                     "    {\"file\": \"b/x_normal.png\", \"code\": \"normal-gamma\"}\n  ]\n}\n");
    audit_of("game/b", NULL, &params, true);
    ck_assert_str_eq(read_file("game/old.json", NULL), both);

    params = (tex_audit_params){.baseline = "game/old.json", .fix_settings = true};
    save_picture(NORMALS_GAMMA, "game/b/y_normal.png");
    ck_assert_str_eq(audit_of("./game/", NULL, &params, true), "game/b/y_normal.png normal-gamma;");
    ck_assert_str_eq(read_file("game/a/it's old.png.import", NULL), godot_import);

    ck_assert_int_eq(tex_remove("game/a/it's old.png"), 0);
    save_picture(NORMALS, "game/b/x_normal.png");
    params.update_baseline = true;
    audit_of("game/b", NULL, &params, true);
    ASSERT_CONTAINS(read_file("game/old.json", NULL),
                    "[\n    {\"file\": \"b/y_normal.png\", \"code\": \"normal-gamma\"}\n  ]");
}
END_TEST

START_TEST(an_update_replaces_nothing_but_a_baseline) {
    const char *path = ".", *rules = "{\"rules\": []}";
    write_text("rules.json", rules);
    const tex_audit_params params = {.baseline = "rules.json", .update_baseline = true};
    tex_audit audit;
    ASSERT_FAILS(tex_audit_paths(&audit, &path, 1, NULL, &params, NULL, &last_error),
                 "is not a baseline");
    ck_assert_str_eq(read_file("rules.json", NULL), rules);
}
END_TEST

START_TEST(unknown_formats_are_skipped_and_damaged_files_fail) {
    save_picture(PHOTO, "art/a.PNG");
    size_t size;
    const char *whole = read_file("art/a.PNG", &size);
    write_bytes("art/cut.png", whole, size / 2);
    write_text("art/dos.png", "\x89PNG\r\r\n\x1a\r\n");
    write_text("art/logo.svg", "<?xml version=\"1.0\"?>");
    write_text("art/really_a_gif.png", "GIF89a..........");
    write_text("art/notes.txt", "no image");
    const char *paths[] = {"art", "art/really_a_gif.png"};
    tex_audit audit;
    ASSERT_OK(tex_audit_paths(&audit, paths, 1, NULL, NULL, NULL, &last_error));
    static const tex_audit_outcome expected[] = {TEX_AUDIT_CHECKED, TEX_AUDIT_FAILED,
                                                 TEX_AUDIT_FAILED, TEX_AUDIT_SKIPPED,
                                                 TEX_AUDIT_SKIPPED};
    ck_assert_uint_eq(audit.count, TEX_COUNT_OF(expected));
    for (size_t i = 0; i < TEX_COUNT_OF(expected); i++)
        ck_assert_int_eq(audit.files[i].outcome, expected[i]);
    ASSERT_CONTAINS(audit.files[1].problem, "cut off");
    tex_audit_free(&audit);
    ASSERT_OK(tex_audit_paths(&audit, paths + 1, 1, NULL, NULL, NULL, &last_error));
    ck_assert_int_eq(audit.files[0].outcome, TEX_AUDIT_FAILED);
    tex_audit_free(&audit);
}
END_TEST

START_TEST(threads_and_overlapping_folders_fix_each_file_once) {
    enum { FILES = 12 };
    for (int i = 0; i < FILES; i++)
        add_texture(text_of("art/deep/%02d.png", i), NORMALS_DOWN, godot_import);
    const char *paths[] = {"art", "./art/deep", "art/deep/03.png"};
    const tex_audit_params params = {.fix_settings = true};
    const tex_context context = {.threads = 4};
    tex_audit audit;
    ASSERT_OK(tex_audit_paths(&audit, paths, 3, NULL, &params, &context, &last_error));
    ck_assert_uint_eq(audit.count, FILES);
    ck_assert_uint_eq(audit.fixed, FILES);
    for (int i = 0; i < FILES; i++)
        ck_assert_str_eq(audit.files[i].path, text_of("art/deep/%02d.png", i));
    tex_audit_free(&audit);
    ck_assert_str_eq(audit_of("art", NULL, NULL, true), "");
}
END_TEST

TEST_MAIN(EACH(patterns_match_as_globs_do, patterns),
          TIMES(paths_are_seen_from_the_file_that_names_them, 4),
          ONCE(each_key_comes_from_the_first_rule_that_has_it),
          EACH(a_bad_rule_is_named, bad_rules),
          ONCE(a_baseline_passes_old_findings_and_no_new_ones),
          ONCE(an_update_replaces_nothing_but_a_baseline),
          ONCE(unknown_formats_are_skipped_and_damaged_files_fail),
          ONCE(threads_and_overlapping_folders_fix_each_file_once))
