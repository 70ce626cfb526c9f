/* Builds harm no file, and mark as current only what is. */
#include "engine/settings.h"
#include "io/replace.h"
#include "material/materials.h"
#include "platform/threads.h"

#define WALL(more)                                                                                 \
    "{'albedo': 'albedo.png', 'ramp': 'cel-two', 'normal': {'height-map': 'height.png'},"          \
    " 'preview': {'size': 16}" more "}"

static const char *const wall[] = {"wall.json"};
static const tex_build_params UNITY = {.engine = TEX_ENGINE_UNITY};

static void set_up(void) {
    save_sources();
    write_json("wall.json", WALL(""));
}

static void copy_file(const char *from, const char *to) {
    size_t size = 0;
    const char *bytes = read_file(from, &size);
    ASSERT_OK(tex_file_save(to, bytes, size, &last_error));
}

static size_t count_files(const char *folder) {
    tex_file_list files = {0};
    ASSERT_OK(tex_folder_files(&files, folder, NULL, NULL, NULL, &last_error));
    const size_t count = files.count;
    tex_file_list_free(&files);
    return count;
}

START_TEST(the_artists_files_stop_the_build_before_it_writes) {
    set_up();
    write_json("other.json", "{'ramp': 'ink'}");
    write_text("wall_normal.png", "mine");
    write_text("wall.mat", "mine too");
    const size_t files = count_files(".");
    const char *const both[] = {"other.json", "wall.json"};
    ASSERT_FAILS(try_build(both, 2, ".", &UNITY, NULL), "./wall_normal.png, ./wall.mat: ");
    ASSERT_CONTAINS(last_error.message, "--force");
    ck_assert(count_files(".") == files && !tex_is_folder(".texkit"));
    ck_assert_str_eq(read_file("wall.mat", &(size_t){0}), "mine too");

    const tex_build_params forced = {.engine = TEX_ENGINE_UNITY, .force = true};
    ASSERT_OK(try_build(both, 2, ".", &forced, NULL));
    /* Without its fingerprints, it knows its files by their bytes. */
    ck_assert_int_eq(tex_remove_tree(".texkit"), 0);
    ck_assert_str_eq(build_one("wall.json", ".", &UNITY, NULL), "");
}
END_TEST

START_TEST(not_even_force_replaces_a_materials_own_input) {
    save_sources();
    copy_file("height.png", "m_normal.png");
    write_json("m.json", "{'normal': {'height-map': 'm_normal.png'}}");
    ASSERT_FAILS(
        try_build((const char *[]){"m.json"}, 1, ".", &(tex_build_params){.force = true}, NULL),
        "would replace an input");
    ck_assert(same_bytes("height.png", "m_normal.png"));
}
END_TEST

START_TEST(a_failed_build_lays_no_claim_to_what_it_did_not_write) {
    set_up();
    size_t size = 0;
    const char *whole = read_file("height.png", &size);
    write_bytes("height.png", whole, size / 2);
    write_json("wall.json",
               "{'albedo': {'input': 'albedo.png'}, 'normal': {'height-map': 'height.png'}}");
    ASSERT_FAILS(try_build(wall, 1, "out", NULL, NULL), "height.png");
    ck_assert(file_exists("out/wall_albedo.png"));
    write_bytes("height.png", whole, size);
    write_text("out/wall_normal.png", "mine");
    ASSERT_FAILS(try_build(wall, 1, "out", NULL, NULL), "--force");
}
END_TEST

static const char *const edits[][2] = {{"out/wall_normal.png", "name it there"},
                                       {"out/wall.mat", "set the value"},
                                       {"out/wall.shader", "use a copy"}};

START_TEST(an_edited_output_fails_its_material_before_anything_is_written) {
    set_up();
    build_one("wall.json", "out", &UNITY, NULL);
    write_text(edits[_i][0], "mine");
    write_json("wall.json", WALL(", 'mask': 'height.png'"));
    write_json("other.json", "{'ramp': 'ink'}");
    ASSERT_FAILS(try_build((const char *[]){"wall.json", "other.json"}, 2, "out", &UNITY, NULL),
                 text_of("%s: was edited", edits[_i][0]));
    ASSERT_CONTAINS(last_error.message, edits[_i][1]);
    ck_assert(tex_file_holds(edits[_i][0], "mine", 4));
    ck_assert(file_exists("out/other_ramp.png") && !file_exists("out/wall_mask.png"));
    build_one("wall.json", "out", &(tex_build_params){.engine = TEX_ENGINE_UNITY, .force = true},
              NULL);
    ck_assert(!tex_file_holds(edits[_i][0], "mine", 4));
}
END_TEST

static const char *const depfiles[] = {"wall.json",
                                       "./height.png",
                                       "out/../out/wall_ramp.png",
                                       "out/wall_ramp.png.meta",
                                       "albedo.png.import",
                                       "out/.texkit/wall.json",
                                       "prop.mtl"};

START_TEST(the_depfile_is_no_source_or_output) {
    save_sources();
    write_text("prop.obj", "mtllib prop.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_text("prop.mtl", "newmtl red\n");
    write_json("wall.json", "{'albedo': 'albedo.png', 'ramp': 'ink', 'height': 'height.png',"
                            " 'preview': {'mesh': 'prop.obj'}}");
    copy_file("wall.json", "kept");
    tex_build_params params = {0};
    tex_format_text(params.depfile, sizeof params.depfile, "%s", depfiles[_i]);
    ASSERT_FAILS(try_build(wall, 1, "out", &params, NULL), "cannot be the depfile");
    ck_assert(same_bytes("wall.json", "kept") && !tex_is_folder("out"));
}
END_TEST

START_TEST(materials_are_built_in_the_order_of_their_needs) {
    save_sources();
    write_json("wet.json",
               "{'normal': {'input': 'out/base_normal.png', 'layout': 'ag'}, 'preview': false}");
    write_json(
        "mud.json",
        "{'ramp': './out/../out/base_ramp.png', 'mask': 'out/wet_normal.png:a', 'preview': false}");
    const char *const materials[] = {"mud.json", "wet.json", "base.json"};
    const tex_context two = {.threads = 2};
    for (int depth = 1; depth <= 2; depth++) {
        write_json("base.json", text_of("{'normal': {'height-map': 'height.png', 'depth': %d},"
                                        " 'ramp': 'ink', 'preview': false}",
                                        depth));
        ASSERT_OK(try_build(materials, 3, "out", &(tex_build_params){.check = true}, &two));
        ASSERT_OK(try_build(materials, 3, "out", NULL, &two));
        tex_image base = load_image("out/base_normal.png");
        tex_image mud = load_image("out/mud_mask.png");
        for (uint32_t x = 0; x < 24; x++)
            ck_assert_int_eq(sample_at(&mud, x, 5, 0), sample_at(&base, x, 5, 0));
        tex_image_free(&base);
        tex_image_free(&mud);
    }
    write_json("base.json", "{'normal': {'height-map': 'out/mud_mask.png'}}");
    ASSERT_FAILS(try_build(materials, 3, "out", NULL, &two), "wet.json -> base.json");
}
END_TEST

START_TEST(the_artists_file_stops_a_material_that_waits_for_another) {
    save_sources();
    write_json("base.json", "{'normal': {'height-map': 'height.png'}}");
    write_json("wet.json", "{'normal': {'input': 'base_normal.png'}}");
    write_text("wet_normal.png", "mine");
    const size_t files = count_files(".");
    ASSERT_FAILS(try_build((const char *[]){"base.json", "wet.json"}, 2, ".", NULL, NULL),
                 "./wet_normal.png: no build made");
    ck_assert_uint_eq(count_files("."), files);
}
END_TEST

START_TEST(two_materials_may_not_share_an_output) {
    write_json("a.json", "{'maps': {'b_ramp': {'make': 'ramp', 'input': 'ink'}}}");
    write_json("A_b.json", "{'ramp': 'gold'}");
    ASSERT_FAILS(try_build((const char *[]){"a.json", "A_b.json"}, 2, "out", NULL, NULL),
                 "would share");
}
END_TEST

START_TEST(a_build_without_the_engine_leaves_its_files_current) {
    set_up();
    build_one("wall.json", "out", &UNITY, NULL);
    ck_assert_str_eq(build_one("wall.json", "out", NULL, NULL), "");
    ck_assert_str_eq(build_one("wall.json", "out", &(tex_build_params){.no_preview = true}, NULL),
                     "");
    const tex_build_params check = {.check = true, .engine = TEX_ENGINE_UNITY};
    ck_assert_str_eq(build_one("wall.json", "out", &check, NULL), "");
    /* Nor is a file stale whose settings changed to no effect. */
    write_json("wall.json", WALL(", 'size': 64"));
    ck_assert_str_eq(build_one("wall.json", "out", &check, NULL), "");
}
END_TEST

static void give_windows_line_ends(const char *path) {
    tex_buffer text = {0};
    for (const char *c = read_file(path, &(size_t){0}); *c; c++)
        tex_buffer_print(&text, *c == '\n' ? "\r%c" : "%c", *c);
    write_text(path, text.data);
    tex_buffer_free(&text);
}

START_TEST(a_check_holds_after_git_changes_line_ends) {
    save_sources();
    write_json("wall.json",
               "{'ramp': 'r.json',\n'mask': {'preset': 'p.json', 'input': 'orm.png'},\n"
               "'preview': {'size': 8, 'mesh': 'q.obj'}}\n");
    write_json("r.json", "{\n'stops': ['red', 'tan']}\n");
    write_json("p.json", "{\n'gamma': 2}\n");
    write_text("q.obj", "mtllib q.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl "
                        "a\nf 1/1 2/2 3/3\n");
    write_text("q.mtl", "newmtl a\nKd 1 0 0\n");
    build_one("wall.json", "out", &UNITY, NULL);
    static const char *const texts[] = {"wall.json",
                                        "r.json",
                                        "p.json",
                                        "q.obj",
                                        "q.mtl",
                                        "out/wall.mat",
                                        "out/wall.mat.meta",
                                        "out/wall.shader",
                                        "out/wall_ramp.png.meta",
                                        "out/.texkit/wall.json"};
    for (size_t i = 0; i < TEX_COUNT_OF(texts); i++)
        give_windows_line_ends(texts[i]);
    const tex_build_params check = {.check = true, .engine = TEX_ENGINE_UNITY};
    ck_assert_str_eq(build_one("wall.json", "out", &check, NULL), "");
    ck_assert_str_eq(build_one("wall.json", "out", &UNITY, NULL), "");
    ASSERT_CONTAINS(read_file("out/.texkit/wall.json", &(size_t){0}), "\r\n");
}
END_TEST

static const char *leftovers_of(const tex_build_params *params) {
    tex_build_report *report = NULL;
    ASSERT_OK(tex_build(&report, wall, 1, "out", params, NULL, &last_error));
    const char *names = "";
    const tex_build_leftover *leftover = NULL;
    for (size_t i = 0; (leftover = tex_build_leftover_at(tex_build_result_at(report, 0), i)); i++)
        names = text_of("%s%s%s ", names, tex_path_name(leftover->path),
                        leftover->deleted ? ":deleted" : "");
    tex_build_report_free(report);
    return names;
}

START_TEST(pruning_deletes_only_unedited_leftovers) {
    set_up();
    build_one("wall.json", "out", &UNITY, NULL);
    write_text("out/wall.shader", "my own now");
    write_text("out/wall_notes.png", "never built");
    write_text(
        "out/wall_albedo.png.meta",
        text_of("%s  userData: mine\n", read_file("out/wall_albedo.png.meta", &(size_t){0})));
    write_json("wall.json", "{'mask': {'input': 'out/wall_ramp.png'}, 'preview': false}");
    const char *all =
        "wall.mat wall.shader wall_albedo.png wall_normal.png wall_preview.png wall_ramp.png ";
    ck_assert_str_eq(leftovers_of(&(tex_build_params){.prune = true}), all);
    tex_build_params params = {.engine = TEX_ENGINE_UNREAL, .prune = true, .check = true};
    ck_assert_str_eq(leftovers_of(&params), all);
    params.check = false;
    ck_assert_str_eq(leftovers_of(&params),
                     "wall.mat:deleted wall.shader wall_albedo.png:deleted wall_normal.png:deleted "
                     "wall_preview.png:deleted wall_ramp.png ");
    ck_assert_str_eq(leftovers_of(&(tex_build_params){.prune = true}),
                     "wall.shader wall_packed.png wall_ramp.png ");
    ck_assert(file_exists("out/wall_notes.png") && file_exists("out/wall.shader.meta"));
    ck_assert(file_exists("out/wall_albedo.png.meta") && !file_exists("out/wall.mat.meta"));
    ck_assert(!file_exists("out/wall_normal.png") && !file_exists("out/wall_normal.png.meta"));
}
END_TEST

START_TEST(pruning_leaves_what_a_broken_material_names) {
    set_up();
    write_json("floor.json", "{'mask': {'input': 'out/wall_ramp.png'}, 'preview': false}");
    build_one("wall.json", "out", NULL, NULL);
    build_one("floor.json", "out", NULL, NULL);
    write_json("floor.json", "{'mask': {'input': 'out/wall_ramp.png'},}");
    write_json("wall.json", "{'mask': {'input': 'albedo.png'}, 'preview': false}");
    const tex_build_params params = {.prune = true};
    ck_assert_str_eq(leftovers_of(&params),
                     "wall_normal.png:deleted wall_preview.png:deleted wall_ramp.png ");
    (void)try_build((const char *[]){"wall.json", "floor.json"}, 2, "out", &params, NULL);
    ck_assert(file_exists("out/wall_ramp.png"));
}
END_TEST

START_TEST(fingerprints_cannot_name_a_file_outside_the_folder) {
    set_up();
    build_one("wall.json", "out", NULL, NULL);
    ck_assert_int_eq(tex_make_folders("out/wall_a"), 0);
    copy_file("out/wall_ramp.png", "mine.png");
    const char *prints = read_file("out/.texkit/wall.json", &(size_t){0});
    const char *key = strstr(prints, "_ramp.png");
    write_text("out/.texkit/wall.json",
               text_of("%.*s_a/../../mine%s", (int)(key - prints), prints, key + 5));
    ck_assert_str_eq(leftovers_of(&(tex_build_params){.prune = true}), "");
    ck_assert(file_exists("mine.png"));
}
END_TEST

/* Changes height.png at one report of progress, and changes it back at a later one. */
typedef struct meddling {
    int calls;
    int first;
    int lasts;
} meddling;

static bool meddle(void *user, float done) {
    (void)done;
    meddling *plan = user;
    if (plan->calls == plan->first)
        copy_file("other.png", "height.png");
    if (plan->calls++ == plan->first + plan->lasts)
        copy_file("first.png", "height.png");
    return true;
}

START_TEST(an_input_changed_and_changed_back_leaves_nothing_wrong) {
    save_sources();
    copy_file("height.png", "first.png");
    save_noise("other.png", (tex_shape){24, 16, 1, TEX_SAMPLE_U8}, 7);
    write_json("wall.json",
               "{'albedo': {'input': 'albedo.png'}, 'normal': {'height-map': 'height.png'},"
               " 'maps': {'own': {'make': 'channels', 'r': 'height.png'}}, 'preview': false}");
    meddling count = {.first = -9};
    build_one("wall.json", "right", NULL,
              &(tex_context){.threads = 1, .progress = meddle, .user = &count});
    ck_assert_int_ge(count.calls, 4);
    for (int first = 0; first < count.calls; first++) {
        const char *out = text_of("out%d", first);
        meddling plan = {.first = first, .lasts = 1 + _i};
        build_one("wall.json", out, NULL,
                  &(tex_context){.threads = 1, .progress = meddle, .user = &plan});
        copy_file("first.png", "height.png");
        build_one("wall.json", out, NULL, NULL);
        ck_assert(same_bytes("right/wall_normal.png", text_of("%s/wall_normal.png", out)));
        ck_assert(same_bytes("right/wall_own.png", text_of("%s/wall_own.png", out)));
    }
}
END_TEST

static void build_wall(void *outcome) {
    tex_error *error = outcome;
    tex_build_report *report = NULL;
    error->status = tex_build(&report, wall, 1, "Assets", &UNITY, NULL, error);
    tex_build_report_free(report);
}

START_TEST(two_first_builds_at_once_give_the_files_of_one) {
    set_up();
    ck_assert_int_eq(tex_make_folders("ProjectSettings"), 0);
    build_one("wall.json", "Assets", &UNITY, NULL);
    ck_assert_int_eq(tex_rename("Assets", "alone"), 0);
    tex_file_list files = {0};
    ASSERT_OK(tex_folder_files(&files, "alone", NULL, NULL, NULL, &last_error));
    for (int round = 0; round < 10; round++) {
        tex_error errors[2] = {0};
        tex_thread other;
        ck_assert(tex_thread_start(&other, build_wall, &errors[0]));
        build_wall(&errors[1]);
        tex_thread_join(&other);
        ck_assert_msg(errors[0].status == TEX_OK && errors[1].status == TEX_OK, "%s%s",
                      errors[0].message, errors[1].message);
        ck_assert_uint_eq(count_files("Assets"), files.count);
        for (size_t i = 0; i < files.count; i++)
            ck_assert(
                same_bytes(files.paths[i], text_of("Assets/%s", tex_path_name(files.paths[i]))));
        ck_assert(same_bytes("alone/.texkit/wall.json", "Assets/.texkit/wall.json"));
        ck_assert_int_eq(tex_remove_tree("Assets"), 0);
    }
    tex_file_list_free(&files);
}
END_TEST

static const char *guid_of(const char *asset) {
    tex_guid guid;
    ASSERT_OK(tex_unity_read_guid(&guid, asset, &last_error));
    ck_assert_uint_eq(strlen(guid.text), 32);
    return text_of("%s", guid.text);
}

START_TEST(a_guid_that_was_moved_or_renamed_away_is_not_given_again) {
    set_up();
    ck_assert_int_eq(tex_make_folders("ProjectSettings") | tex_make_folders("Assets/Old"), 0);
    build_one("wall.json", "Assets/Wall", &UNITY, NULL);
    ck_assert_int_eq(tex_rename("Assets/Wall/wall.mat.meta", "Assets/Old/wall.mat.meta"), 0);
    ck_assert_int_eq(tex_rename("Assets/Wall/wall_ramp.png.meta", "Assets/Wall/old.png.meta"), 0);
    build_one("wall.json", "Assets/Wall", &UNITY, NULL);
    ck_assert_str_ne(guid_of("Assets/Wall/wall.mat"), guid_of("Assets/Old/wall.mat"));
    ck_assert_str_ne(guid_of("Assets/Wall/wall_ramp.png"), guid_of("Assets/Wall/old.png"));
}
END_TEST

START_TEST(a_folder_stands_for_its_materials) {
    static const char *const files[][2] = {
        {"art/a.json", "{'ramp': 'ink', 'preview': false}"},
        {"art/deep/B.JSON", "{'name': 'b', 'metallic': 1}"},
        {"art/deep/broken.json", "{'albedo': 'a.png',}"},
        {"art/deep/slip.json", "{'albedo': 'a.png', 'rougness': 1}"},
        {"art/.old/a.json", "{'ramp': 'ink'}"},
        {"art/Library/a.json", "{'ramp': 'ink'}"},
        {"art/dusk.json", "{'stops': ['red']}"},
        {"art/joints.json", "{'source': 'joints', 'normal': 'n.png'}"},
        {"art/look.json", "{'ramp': 'ink', 'albedo': 'a.png', 'gloss': 5}"},
        {"art/scan.json", "{'id': 'x', 'height': 512, 'maps': [{'type': 'albedo'}]}"},
        {"art/rules.json", "{'rules': []}"},
        {"art/list.json", "['albedo']"},
        {"art/settings.json", "{ // a comment\n}"},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(files); i++)
        ASSERT_OK(
            tex_file_save(files[i][0], json_of(files[i][1]), strlen(files[i][1]), &last_error));
    tex_file_list found = {0};
    ASSERT_OK(tex_material_files(&found, "art", NULL, &last_error));
    ck_assert_uint_eq(found.count, 4);
    for (size_t i = 0; i < found.count; i++)
        ck_assert_str_eq(found.paths[i], files[i][0]);
    tex_file_list_free(&found);
    ASSERT_FAILS(try_build((const char *[]){"art"}, 1, "out", NULL, NULL), "broken.json");
    ck_assert(file_exists("out/a_ramp.png") && file_exists("out/B_preview.png"));
    ASSERT_FAILS(try_build((const char *[]){"out"}, 1, "out", NULL, NULL), "holds no material");
}
END_TEST

static const char *released(const char *name) {
    return text_of("%s/tests/material/released/1.0/%s", TEXKIT_SOURCE_DIR, name);
}

/* First over the folder that release 1.0 built, then into an empty one. */
START_TEST(what_release_1_0_built_is_built_the_same) {
    static const char *const sources[] = {"wall.json",
                                          "sign.json",
                                          "albedo.png",
                                          "height.png",
                                          "Assets/Wall/.texkit/wall.json",
                                          "Assets/Wall/.texkit/sign.json"};
    tex_file_list built = {0};
    ASSERT_OK(tex_folder_files(&built, released("Assets"), NULL, NULL, NULL, &last_error));
    const size_t root = strlen(released(""));
    for (size_t i = 0; i < (_i == 0 ? TEX_COUNT_OF(sources) : 4); i++)
        copy_file(released(sources[i]), sources[i]);
    for (size_t i = 0; i < built.count && _i == 0; i++)
        copy_file(built.paths[i], built.paths[i] + root);
    ck_assert_int_eq(tex_make_folders("ProjectSettings"), 0);
    notices heard = {""};
    const tex_context context = listening(&heard);
    ASSERT_OK(
        try_build((const char *[]){"sign.json", "wall.json"}, 2, "Assets/Wall", NULL, &context));
    ck_assert_str_eq(heard.text, "");
    ck_assert_uint_eq(count_files("Assets"), built.count);
    for (size_t i = 0; i < built.count; i++) {
        const char *old = built.paths[i];
        /* Toon's ambient light has a new default, which only the picture shows. */
        if (strcmp(tex_path_extension(old), ".png") == 0 && !strstr(old, "_preview"))
            assert_same_pixels(old + root, old);
        if (!file_exists(text_of("%s.meta", old)))
            continue;
        ck_assert_str_eq(guid_of(old + root), guid_of(old));
        if (strstr(read_file(released("Assets/Wall/wall.mat"), &(size_t){0}), guid_of(old)))
            ASSERT_CONTAINS(read_file("Assets/Wall/wall.mat", &(size_t){0}), guid_of(old));
    }
    tex_file_list_free(&built);
}
END_TEST

TEST_MAIN(ONCE(the_artists_files_stop_the_build_before_it_writes),
          ONCE(not_even_force_replaces_a_materials_own_input),
          ONCE(a_failed_build_lays_no_claim_to_what_it_did_not_write),
          EACH(an_edited_output_fails_its_material_before_anything_is_written, edits),
          EACH(the_depfile_is_no_source_or_output, depfiles),
          ONCE(materials_are_built_in_the_order_of_their_needs),
          ONCE(the_artists_file_stops_a_material_that_waits_for_another),
          ONCE(two_materials_may_not_share_an_output),
          ONCE(a_build_without_the_engine_leaves_its_files_current),
          ONCE(a_check_holds_after_git_changes_line_ends),
          ONCE(pruning_deletes_only_unedited_leftovers),
          ONCE(pruning_leaves_what_a_broken_material_names),
          ONCE(fingerprints_cannot_name_a_file_outside_the_folder),
          TIMES(an_input_changed_and_changed_back_leaves_nothing_wrong, 2),
          ONCE(two_first_builds_at_once_give_the_files_of_one),
          ONCE(a_guid_that_was_moved_or_renamed_away_is_not_given_again),
          ONCE(a_folder_stands_for_its_materials),
          TIMES(what_release_1_0_built_is_built_the_same, 2))
