#include "support/support.h"

#define MATERIAL(mask, preview)                                                                    \
    "{\"albedo\": \"albedo.png\", \"ramp\": \"warm-cool\", \"mask\": {" mask "},"                  \
    " \"normal\": {\"height-map\": \"height.png\"}, \"preview\": {\"size\": 48" preview "}}"

static void set_up(void) {
    ASSERT_EXITS(shell("texkit convert $SOURCE/presets/materials/stone_albedo.png -o albedo.png "
                       "--resize 64x64 && texkit convert -o height.png --resize 64x64 "
                       "$SOURCE/presets/materials/stone_height.png"),
                 0);
    write_text("wall.json", MATERIAL("", ""));
}

/* Builds, and names the files whose modification time moved. */
static const char *touched_by_build(const char *flags) {
    const shell_result result = shell(
        "mkdir -p out && find out -type f -exec touch -d 2001-01-01 {} + && "
        "texkit build wall.json -o out %s && "
        "find out -type f -newermt 2002-01-01 -printf '%%f\\n' | LC_ALL=C sort | xargs -r echo",
        flags);
    ASSERT_EXITS(result, 0);
    return result.out;
}

START_TEST(outputs_are_what_the_commands_make) {
    set_up();
    write_text(
        "wall.json",
        "{\"albedo\": \"albedo.png\", \"ramp\": {\"input\": \"warm-cool\", \"width\": 32},"
        " \"mask\": {\"invert\": true, \"range\": [0, 0.8], \"bits\": 16},"
        " \"normal\": {\"height-map\": \"height.png\", \"layout\": \"ag\", \"green\": \"down\"},"
        " \"tint\": {\"stops\": [\"red\", \"white\"]}, \"preview\": {\"gloss\": 40}}");
    ASSERT_EXITS(
        shell("set -e; texkit build wall.json -o out\n"
              "texkit ramp warm-cool --width 32 -o ramp.png\n"
              "texkit mask albedo.png --invert --range 0,0.8 --bits 16 -o mask.png\n"
              "texkit normal height.png --layout ag --green down -o normal.png\n"
              "texkit preview --albedo albedo.png --ramp ramp.png --mask mask.png --gloss 40 "
              "--normal normal.png --layout ag --green down -o preview.png "
              "--tint 'linear-gradient(red, white)'\n"
              "for f in ramp mask normal preview; do cmp $f.png out/wall_$f.png; done\n"
              "texkit preview wall.json -o direct.png; cmp direct.png preview.png"),
        0);
}
END_TEST

/* A change, and the files that it must bring up to date. wall.json is the fingerprints. */
static const char *const changes[][2] = {
    {"touch albedo.png height.png wall.json", ""},
    {"sed -i 's/{/{ \"description\": \"x\",\\n/' wall.json", ""},
    {"sed -i 's/\"mask\": {/&\"gamma\": 1/' wall.json", ""},
    {"sed -i 's/\"mask\": {/&\"invert\": true/' wall.json",
     "wall.json wall_mask.png wall_preview.png\n"},
    {"sed -i 's/\"mask\": {/&\"key\": \"tan:0.3=0\"/' wall.json",
     "wall.json wall_mask.png wall_preview.png\n"},
    {"sed -i 's/48/32/' wall.json", "wall.json wall_preview.png\n"},
    {"touch -r height.png t && texkit mask height.png --invert -o height.png && touch -r t "
     "height.png",
     "wall.json wall_normal.png wall_preview.png\n"},
    {"echo '{\"stops\": [\"red\", \"tan\"]}' > warm-cool",
     "wall.json wall_preview.png wall_ramp.png\n"},
    {"rm out/wall_ramp.png", "wall_ramp.png\n"},
    {"echo '<<<<<<<' > out/.texkit/wall.json", "wall.json\n"},
};

START_TEST(only_what_is_stale_is_touched) {
    set_up();
    ck_assert_str_eq(touched_by_build(""),
                     "wall.json wall_mask.png wall_normal.png wall_preview.png wall_ramp.png\n");
    ASSERT_EXITS(shell("%s", changes[_i][0]), 0);
    ASSERT_EXITS(shell("cp -a out before && texkit build wall.json -o out --check"),
                 changes[_i][1][0] ? 1 : 0);
    ASSERT_EXITS(shell("diff -r before out"), 0);
    ck_assert_str_eq(touched_by_build(""), changes[_i][1]);
    ASSERT_EXITS(shell("texkit build wall.json -o out --check"), 0);
}
END_TEST

START_TEST(a_check_writes_nothing_and_holds_in_another_checkout) {
    set_up();
    const shell_result result = shell("texkit build wall.json -o out --check --engine unity");
    ASSERT_EXITS(result, 1);
    ASSERT_CONTAINS(result.out, "stale out/wall_mask.png\n");
    ck_assert(!file_exists("out"));
    ASSERT_EXITS(
        shell("texkit build wall.json -o out --engine unity && cp -r . ../moved && cd .. && "
              "texkit build $PWD/moved/wall.json -o moved/out/ --engine unity --check"),
        0);
}
END_TEST

START_TEST(one_bad_material_does_not_stop_the_others) {
    set_up();
    write_text("bad.json", "{\"albedo\": \"gone.png\", \"ramp\": \"warm-cool\"}");
    const shell_result result = shell("texkit build bad.json wall.json -o out --json");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "bad.json: gone.png: cannot open");
    ASSERT_CONTAINS(result.out, "\"written\"");
    ck_assert(file_exists("out/wall_preview.png") && !file_exists("out/bad_ramp.png"));
}
END_TEST

static const char *const bad_materials[][2] = {
    {"{\"albdo\": \"a.png\"}", "m.json: unknown key \"albdo\"; did you mean \"albedo\"?"},
    {"{\"mask\": {}}", "m.json: mask: has nothing to start from"},
    {"{\"mask\": [3]}", "m.json: mask: is neither"},
    {"{\"normal\": {\"input\": \"a\", \"height-map\": \"b\"}}", "keep one"},
    {"{\"normal\": {\"height-map\": \"b\", \"depth\": \"x\"}}", "m.json: normal.depth: \"x\""},
    {"{\"ramp\": {\"stops\": [\"red\", {\"color\": \"#ffg\"}]}}", "m.json: ramp.stops[1].color: "},
    {"{\"ramp\": \"warm-col\"}", "did you mean \"warm-cool\"?"},
    {"{\"albedo\": \"maps\\new.png\"}", "m.json: albedo: a lone backslash"},
    {"{\"albedo\": \"C:\\\\art\\\\a.png\"}", "m.json: albedo: starts with a drive letter"},
    {"{\"normal\": {\"input\": \"a\"}, \"preview\": {\"green\": \"down\"}}",
     "preview.green: differs"},
    {"{\"stops\": [\"red\"]}", "is a ramp preset"},
    {"{\"normal\": {\"height-map\": \"m_normal.png\"}}", "would replace an input"},
};

START_TEST(a_bad_material_gets_its_place_and_cause) {
    write_text("m.json", bad_materials[_i][0]);
    const shell_result result =
        shell("texkit ramp warm-cool -o m_normal.png && cp m_normal.png kept && "
              "texkit build m.json -o .");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, bad_materials[_i][1]);
    ASSERT_EXITS(shell("cmp kept m_normal.png"), 0);
}
END_TEST

START_TEST(materials_of_one_name_are_refused_before_anything_is_written) {
    set_up();
    const shell_result result =
        shell("mkdir b && cp wall.json b && texkit build wall.json b/wall.json -o out");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "would share their outputs");
    ck_assert(!file_exists("out"));
}
END_TEST

START_TEST(a_material_as_windows_saves_it_builds_the_same) {
    set_up();
    ASSERT_EXITS(shell("mkdir -p art/石 && cp *.png art/石"), 0);
    write_text("art/стена.json",
               "\xef\xbb\xbf{\r\n\"Albedo\": \"石\\\\albedo.png\", \"RAMP\": \"Warm-Cool\",\r\n"
               "\"mask\": {\"source\": \"LUMA\"}, \"normal\": {\"height-map\": "
               "\".\\\\石\\\\height.png\"},\r\n"
               "\"preview\": {\"size\": \"48\"}}\r\n");
    ASSERT_EXITS(shell("texkit build wall.json art/стена.json -o out && "
                       "cmp out/wall_preview.png out/стена_preview.png"),
                 0);
}
END_TEST

START_TEST(finished_images_keep_their_values_and_gpu_damage_shows) {
    set_up();
    write_text("wall.json",
               "{\"normal\": \"n.png\", \"mask\": \"height.png\", \"ramp\": \"r.bmp\"}");
    ASSERT_EXITS(
        shell("set -e; texkit normal height.png --depth 5%% -o n.png\n"
              "texkit ramp warm-cool -o r.bmp; texkit build wall.json -o out\n"
              "texkit diff n.png out/wall_normal.png; texkit diff r.bmp out/wall_ramp.png\n"
              "texkit diff height.png out/wall_mask.png\n"
              "sed -i 's/{/{\"format\": \"dds\",/' wall.json; texkit build wall.json -o gpu\n"
              "texkit info gpu/wall_normal.dds | grep -qi bc5\n"
              "texkit preview wall.json -o direct.png; cmp direct.png gpu/wall_preview.png"),
        0);
    ASSERT_EXITS(shell("texkit diff out/wall_preview.png gpu/wall_preview.png"), 1);
}
END_TEST

START_TEST(flags_win_over_the_material) {
    set_up();
    ASSERT_EXITS(
        shell("set -e; flags='--bits 16 --compression small'\n"
              "texkit build wall.json -o out $flags; texkit ramp warm-cool $flags -o ramp.png\n"
              "texkit mask albedo.png $flags -o mask.png\n"
              "texkit normal height.png $flags -o normal.png\n"
              "for f in ramp mask normal; do cmp $f.png out/wall_$f.png; done"),
        0);
}
END_TEST

START_TEST(a_replaced_texture_is_not_read_as_the_materials_own) {
    set_up();
    write_text(
        "wall.json",
        "{\"ramp\": {\"rows\": [{\"name\": \"skin\", \"stops\": [\"tan\"]}]},"
        " \"normal\": {\"height-map\": \"height.png\", \"layout\": \"oct\", \"green\": \"down\"},"
        " \"preview\": {\"ramp-row\": \"skin\"}}");
    ASSERT_EXITS(
        shell("set -e; texkit normal height.png -o n.png\n"
              "flags='--size 48 --normal n.png --ramp warm-cool'\n"
              "texkit preview wall.json $flags -o a.png; texkit preview $flags -o b.png\n"
              "cmp a.png b.png; texkit preview wall.json --size 48 --vs ramp=warm-cool -o c.png"),
        0);
}
END_TEST

START_TEST(a_unity_material_refers_to_the_guids_beside_it) {
    set_up();
    const char *each_guid_resolves =
        "test $(grep -c 'guid: ' out/wall.mat) = 5 && for guid in $(grep -o '[0-9a-f]\\{32\\}' "
        "out/wall.mat); do grep -rqx \"guid: $guid\" --include '*.meta' . || exit 1; done";
    ASSERT_CONTAINS(touched_by_build("--engine unity"), "wall_albedo.png.meta");
    ASSERT_EXITS(shell("%s", each_guid_resolves), 0);
    ASSERT_EXITS(shell("echo '  userData: mine' >> out/wall_mask.png.meta"), 0);
    ck_assert_str_eq(touched_by_build("--engine unity"), "");
    ASSERT_EXITS(shell("sed -i 's/wrapU: 1/wrapU: 0/' out/wall_ramp.png.meta"), 0);
    ck_assert_str_eq(touched_by_build("--engine unity"), "wall_ramp.png.meta\n");

    /* An albedo that Unity knows is used where it is. */
    write_text("albedo.png.meta", "fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\n");
    ASSERT_EXITS(shell("rm out/wall_albedo*"), 0);
    ck_assert_str_eq(touched_by_build("--engine unity"), "wall.json wall.mat\n");
    ASSERT_EXITS(shell("%s", each_guid_resolves), 0);

    /* As Git checks them out on Windows. */
    ASSERT_EXITS(shell("sed -i 's/$/\\r/' out/*.meta out/wall.mat out/wall.shader && texkit build "
                       "wall.json -o out --engine unity --check"),
                 0);
}
END_TEST

START_TEST(make_and_ninja_follow_the_depfile) {
    set_up();
    ASSERT_EXITS(shell("mv height.png 'a $(b) #c:d.png' && "
                       "sed -i 's/height.png/a $(b) #c:d.png/' wall.json"),
                 0);
    const char *build = "texkit build wall.json -o out --depfile wall.d";
    write_text("Makefile", text_of("out/wall_preview.png:\n\t%s\n-include wall.d\n", build));
    write_text("build.ninja",
               text_of("rule texkit\n  command = %s\n  depfile = wall.d\n  deps = gcc\n"
                       "  restat = 1\nbuild out/wall_preview.png: texkit wall.json\n",
                       build));
    ASSERT_EXITS(shell("make && make -q"), 0);
    ASSERT_EXITS(shell("make -q -W 'a $(b) #c:d.png'"), 1);
    ASSERT_CONTAINS(shell("ninja && ninja").out, "no work to do");
    ASSERT_CONTAINS(shell("ninja -t deps").out, "    a $(b) #c:d.png\n");

    const shell_result result =
        shell("cp wall.json 'a;b.json' && texkit build 'a;b.json' -o out --depfile d");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "a depfile cannot hold the ';'");
}
END_TEST

START_TEST(two_builds_that_race_call_nothing_edited) {
    set_up();
    ASSERT_EXITS(
        shell("set -e; build='texkit build wall.json -o out --quiet'\n"
              "for round in $(seq 12); do [ $((round %% 3)) != 0 ] || rm -r out\n"
              "  $build --engine unity --bits 16 & unity=$!; $build --engine urp & urp=$!\n"
              "  $build --engine godot --compression small; wait $unity; wait $urp\n"
              "done; $build --engine urp; $build --engine urp --check"),
        0);
}
END_TEST

START_TEST(watching_survives_renames_half_files_and_errors) {
    set_up();
    write_text("inverted.json", MATERIAL("\"invert\": true", ""));
    ASSERT_EXITS(
        shell("set -e; texkit build wall.json -o out --watch 2>log & trap \"kill $!\" EXIT\n"
              "await() { for i in $(seq 600); do \"$@\" && return; sleep 0.1; done; cat log >&2; "
              "false; }\n"
              "current() { texkit build wall.json -o out --check >/dev/null 2>&1; }\n"
              "await current\n"
              "echo '{\"albedo\":' > wall.json; await grep -q 'ends early' log\n"
              "mv inverted.json wall.json; await current\n"
              "texkit mask height.png --invert -o new.png\n"
              "head -c 200 new.png > height.png; await grep -q 'height.png: ' log\n"
              "cat new.png > height.png; await current\n"
              "sed -i s/warm-cool/later.json/ wall.json; await grep -q later.json log\n"
              "echo '{\"stops\": [\"red\", \"tan\"]}' > later.json; await current"),
        0);
}
END_TEST

START_TEST(no_material_replaces_anothers_source) {
    write_text("a.json", "{\"ramp\": \"gold\"}");
    write_text("b.json", "{\"ramp\": \"a_ramp.png\"}");
    const shell_result result = shell(
        "texkit ramp ink -o a_ramp.png && cp a_ramp.png kept && texkit build a.json b.json -o .");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "another material's input");
    ASSERT_EXITS(shell("cmp a_ramp.png kept && cmp b_ramp.png kept"), 0);
    ASSERT_EXITS(
        shell("rm a_ramp.png && texkit build a.json -o . && texkit build a.json b.json -o ."), 0);
}
END_TEST

START_TEST(green_down_gets_a_warning_where_no_shader_is_written) {
    write_text("m.json", "{\"normal\": {\"height-map\": \"h.png\", \"green\": \"down\"}}");
    ASSERT_EXITS(shell("texkit ramp ink -o h.png"), 0);
    const shell_result stock = shell(
        "sed 's/^{/{\"metallic\": 0,/' m.json > p.json && texkit build p.json -o g --engine godot");
    ASSERT_CONTAINS(stock.err, "green");
    ck_assert_ptr_null(strstr(shell("texkit build m.json -o u --engine unity").err, "green"));
}
END_TEST

TEST_MAIN(ONCE(no_material_replaces_anothers_source),
          ONCE(green_down_gets_a_warning_where_no_shader_is_written),
          ONCE(outputs_are_what_the_commands_make), EACH(only_what_is_stale_is_touched, changes),
          ONCE(a_check_writes_nothing_and_holds_in_another_checkout),
          ONCE(one_bad_material_does_not_stop_the_others),
          EACH(a_bad_material_gets_its_place_and_cause, bad_materials),
          ONCE(materials_of_one_name_are_refused_before_anything_is_written),
          ONCE(a_material_as_windows_saves_it_builds_the_same),
          ONCE(finished_images_keep_their_values_and_gpu_damage_shows),
          ONCE(flags_win_over_the_material),
          ONCE(a_replaced_texture_is_not_read_as_the_materials_own),
          ONCE(a_unity_material_refers_to_the_guids_beside_it),
          ONCE(make_and_ninja_follow_the_depfile), ONCE(two_builds_that_race_call_nothing_edited),
          ONCE(watching_survives_renames_half_files_and_errors))
