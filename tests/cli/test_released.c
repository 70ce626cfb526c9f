/* Files as each release saved them, in a folder a release. They are never made again. */
#include "support/support.h"

static const char *const releases[] = {"1.0"};

static void fetch(const char *release) {
    ASSERT_EXITS(shell("cp \"$SOURCE\"/tests/cli/released/%s/* .", release), 0);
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

TEST_MAIN(EACH(a_png_and_its_preset_still_give_each_other, releases),
          EACH(a_material_still_builds, releases))
