/* Files as each release saved them, in a folder a release. They are never made again. */
#include "support/support.h"

static const char *const releases[] = {"1.0", "1.1", "2.0"};
/* tests/material/released has the build folder of 1.0. */
static const char *const releases_with_builds[] = {"1.1", "2.0"};

static void fetch(const char *release) {
    ASSERT_EXITS(shell("cp -R \"$SOURCE\"/tests/cli/released/%s/* .", release), 0);
}

START_TEST(a_png_and_its_preset_still_give_each_other) {
    fetch(releases[_i]);
    const shell_result result =
        shell("set -e; for png in *.png; do preset=${png%%.png}.json; "
              "texkit ramp $preset -o out/baked.png; texkit diff $png out/baked.png; "
              "texkit ramp $png -o out/carried.json; texkit ramp $preset -o out/read.json; "
              "cmp out/carried.json out/read.json >&2; done");
    ASSERT_EXITS(result, 0);
    ck_assert_str_eq(result.err, "");
}
END_TEST

START_TEST(a_material_still_builds) {
    fetch(releases[_i]);
    ASSERT_EXITS(
        shell("texkit build material.json -o out && texkit diff atlas.png out/material_ramp.png"),
        0);
    ASSERT_CONTAINS(shell("cat out/material.shader").out, "green points down");
}
END_TEST

START_TEST(a_model_with_parts_and_layers_still_builds) {
    fetch("2.0");
    ASSERT_EXITS(shell("texkit build model.json -o out && test -e out/model_Base_albedo.png && "
                       "grep -q outline_width out/model_Face.outline.tres"),
                 0);
}
END_TEST

START_TEST(a_map_of_ones_own_may_have_the_name_of_a_later_kind) {
    write_text("m.json", "{\"maps\": {\"shade\": {\"make\": \"ramp\", \"input\": \"ink\"}}}");
    ASSERT_EXITS(shell("texkit build m.json -o out && test -e out/m_shade.png"), 0);
}
END_TEST

START_TEST(a_build_folder_is_rebuilt_without_force_and_keeps_its_guids) {
    fetch(releases_with_builds[_i]);
    ASSERT_EXITS(shell("set -e; cp -R built old; texkit convert atlas.png -o plain.png; "
                       "texkit build material.json -o built; "
                       "grep guid: old/*.meta old/*.mat -h | sort > before; "
                       "grep guid: built/*.meta built/*.mat -h | sort | cmp - before; "
                       "texkit diff atlas.png built/material_albedo.png"),
                 0);
}
END_TEST

TEST_MAIN(EACH(a_png_and_its_preset_still_give_each_other, releases),
          EACH(a_material_still_builds, releases), ONCE(a_model_with_parts_and_layers_still_builds),
          ONCE(a_map_of_ones_own_may_have_the_name_of_a_later_kind),
          EACH(a_build_folder_is_rebuilt_without_force_and_keeps_its_guids, releases_with_builds))
