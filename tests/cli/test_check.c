#include "check/relief.h"
#include "cli/images.h"

#include <stdio.h>

static void save_and_free(tex_image image, const char *path) {
    save(&image, path);
    tex_image_free(&image);
}

static void write_inputs(void) {
    save_and_free(wavy_normals(96, 0.3, 1), "normal.png");
    save_and_free(random_image((tex_shape){32, 32, 3, TEX_SAMPLE_U8}, 1), "albedo.png");
    uint8_t rows[4][64][3];
    for (int i = 0; i < 4 * 64 * 3; i++)
        rows[i / 192][i / 3 % 64][i % 3] = (uint8_t)(40 + i / 3 % 64 + (i / 192 == 3) * 50);
    save_and_free(image_of((tex_shape){64, 4, 3, TEX_SAMPLE_U8}, rows), "rows.png");
    memset(rows, 60, sizeof rows);
    memset(rows[0][20], 200, 3);
    save_and_free(image_of((tex_shape){64, 1, 3, TEX_SAMPLE_U8}, rows), "spike.png");
}

/* The command printed under the finding `code`. */
static const char *command_for(const char *report, const char *code) {
    const char *finding = strstr(report, text_of(" %s: ", code));
    ck_assert_msg(finding, "no %s in: %s", code, report);
    const char *command = strchr(finding, '\n') + 1;
    ck_assert_msg(strncmp(command, "    texkit ", 11) == 0, "no command in: %s", report);
    return text_of("%.*s", (int)strcspn(command, "\n"), command);
}

#define EDIT(file, from, to) " && sed -i 's/" from "/" to "/' " file
#define RAMP_FOR(engine) "texkit ramp warm-cool --engine " engine " -o a.png"

/* `make` leaves a.png. The printed command must leave `fixed` without that finding. */
static const struct {
    const char *make, *flags, *code, *fixed;
    int status;
} faults[] = {
    {"texkit pack normal.png --green down -o a.png", "--green up", "normal-green", "a_fixed", 1},
    {"texkit pack normal.png --green down -o a.png", "", "normal-green", "a_fixed", 0},
    {"texkit pack normal.png --layout ag -o a.png", "--layout rgb", "normal-layout", "a_fixed", 1},
    {"texkit mask albedo.png -o a.png", "--role normal", "normal-is-height", "a_normal", 1},
    {"texkit mask normal.png "
     "--source r --gamma 2.2 -o r.png && texkit mask normal.png --source g --gamma 2.2 -o g.png && "
     "texkit channels -r r.png -g g.png -b 0 -o a.png",
     "--role normal", "normal-gamma", "a_fixed", 1},
    {"cp rows.png a.png", "--role ramp", "ramp-rows", "a_fixed", 1},
    {"cp spike.png a.png", "--role ramp", "ramp-narrow-band", "a_fixed", 1},
    {"texkit ramp 'linear-gradient(red 50%, lime 50% 50.4%, blue 50.4%)' -o a.png", "",
     "ramp-narrow-band", "a_fixed", 1},
    {"texkit ramp 'linear-gradient(black, white)' -o a.png", "", "ramp-black", NULL, 0},
    {"cp albedo.png a.png", "--role mask", "mask-color", "a_fixed", 1},
    {"texkit mask albedo.png --range 0.5,0.54 -o a.png", "--role mask", "mask-range", "a_fixed", 1},
    {"texkit channels -r 1 -g 1 -b 1 -a albedo.png -o a.png", "--role mask", "mask-range",
     "a_fixed", 1},
    {RAMP_FOR("unity") EDIT("a.png.meta", "wrapU: 1", "wrapU: 0"), "", "import-repeat", "a", 1},
    {RAMP_FOR("unity") EDIT("a.png.meta", "textureCompression: 0", "textureCompression: 1"), "",
     "import-compressed", "a", 1},
    {RAMP_FOR("godot") EDIT("a.png.import", "compress_to=0", "compress_to=1"), "",
     "import-compressed", "a", 1},
    {RAMP_FOR("unity") EDIT("a.png.meta", "sRGBTexture: 1", "sRGBTexture: 0"), "", "import-srgb",
     "a", 1},
    {RAMP_FOR("unity") " --encoding linear" EDIT("a.png.meta", "sRGBTexture: 0", "sRGBTexture: 1"),
     "", "import-srgb", "a", 1},
    {"texkit mask albedo.png --engine unity -o a.png" EDIT("a.png.meta", "sRGBTexture: 0",
                                                           "sRGBTexture: 1"),
     "", "import-srgb", "a", 0},
    {"texkit pack normal.png --green down --engine godot -o a.png", "", "normal-green", "a", 1},
    {"texkit pack normal.png --green down --engine unity -o a.png", "", "normal-green", "a_fixed",
     1},
    {"texkit pack normal.png --engine unity -o a.png && texkit pack normal.png --layout ag -o "
     "a.png",
     "", "import-type", "a", 1},
};

START_TEST(each_finding_comes_with_a_command_that_fixes_it) {
    write_inputs();
    ASSERT_EXITS(shell("%s", faults[_i].make), 0);
    const shell_result before = shell("texkit check a.png %s", faults[_i].flags);
    ASSERT_EXITS(before, faults[_i].status);
    ASSERT_EXITS(shell("%s", command_for(before.out, faults[_i].code)), 0);
    if (!faults[_i].fixed)
        return;
    const shell_result after = shell("texkit check %s.png %s", faults[_i].fixed, faults[_i].flags);
    ASSERT_EXITS(after, 0);
    ck_assert_msg(!strstr(after.out, faults[_i].code), "%s", after.out);
}
END_TEST

static const char *const awkward_names[] = {"two words", "it's $HOME `x` *",  "-dash",
                                            "стена",     "new\nline\x1b%s\\", "latin\xe9"};

START_TEST(commands_can_be_pasted_whatever_the_name) {
    write_inputs();
    ck_assert_int_eq(rename("normal.png", text_of("%s.n.png", awkward_names[_i])), 0);
    const shell_result result = shell("texkit check --green down -- *.n.png");
    ck_assert_ptr_null(strchr(result.out, '\x1b'));
    ASSERT_EXITS(shell("%s", command_for(result.out, "normal-green")), 0);
    ck_assert(file_exists(text_of("%s.n_fixed.png", awkward_names[_i])));
}
END_TEST

START_TEST(what_texkit_makes_is_sound) {
    write_inputs();
    const shell_result result =
        shell("set -e; texkit mask normal.png -o height.png; for format in png tga dds; do "
              "for preset in \"$SOURCE\"/presets/ramps/*.json; do "
              "texkit ramp \"$preset\" --format $format -o made/ >/dev/null; done; "
              "for layout in rgb rg ag oct hemi-oct; do for green in up down; do "
              "flags=\"--layout $layout --green $green\"; file=made/$layout$green.$format; "
              "texkit normal height.png --depth 9%% $flags -o $file; texkit check $flags $file; "
              "done; done; texkit mask albedo.png -o made/m.$format; done; "
              "texkit ramp warm-cool --engine unity -o made/u.png; "
              "texkit ramp warm-cool --engine godot -o made/g.png; "
              "texkit check --quiet made/*.png made/*.tga made/*.dds >&2");
    ASSERT_EXITS(result, 0);
}
END_TEST

START_TEST(what_build_writes_for_an_engine_checks_clean) {
    static const char *const engines[] = {"unity", "urp", "godot"};
    write_inputs();
    write_text("pbr.json", "{\"albedo\": \"albedo.png\", \"normal\": \"down.png\", \"height\": "
                           "{\"input\": \"@normal\"}, "
                           "\"occlusion\": {\"input\": \"@height\"}, \"roughness\": {}, "
                           "\"metallic\": 0, \"preview\": {\"green\": \"down\"}}");
    write_text("toon.json", "{\"albedo\": \"albedo.png\", \"normal\": \"down.png\", \"mask\": {}, "
                            "\"ramp\": \"warm-cool\", "
                            "\"ramp-map\": \"albedo.png:r\", \"preview\": {\"green\": \"down\"}}");
    ASSERT_EXITS(shell("texkit pack normal.png --green down -o down.png && texkit build pbr.json "
                       "toon.json --no-preview --engine %s -o out",
                       engines[_i]),
                 0);
    ASSERT_CONTAINS(shell("texkit check out").out, "checked: 0 errors, 0 warnings, 0 notes\n");
}
END_TEST

START_TEST(json_lists_each_file_and_a_bad_one_stops_nothing) {
    write_inputs();
    const shell_result result = shell("mv rows.png ramp.png; texkit check missing.png normal.png "
                                      "ramp.png --json >r.json; status=$?; "
                                      "tr -d ' \\t\\n' <r.json; exit $status");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "missing.png");
    ASSERT_CONTAINS(result.out, "{\"files\":[{\"path\":\"normal.png\",\"role\":\"normal\"");
    ASSERT_CONTAINS(result.out, "\"green\":\"up\",\"findings\":[]");
    ASSERT_CONTAINS(result.out, "[{\"code\":\"ramp-rows\",\"severity\":\"warning\",\"message\":");
}
END_TEST

static const char *const evidence[][2] = {
    {"cp normal.png a.png; texkit check a.png", "pixels"},
    {"texkit mask normal.png -o a_roughness.png; texkit check a_roughness.png", "name"},
    {"texkit ramp warm-cool -o a.png; texkit check a.png", "preset"},
    {"texkit check normal.png --role normal", "stated"},
};

START_TEST(json_says_what_a_role_rests_on) {
    write_inputs();
    ASSERT_CONTAINS(shell("%s --json | tr -d ' \\t'", evidence[_i][0]).out,
                    text_of("\"evidence\":\"%s\"", evidence[_i][1]));
}
END_TEST

START_TEST(a_folder_prints_its_findings_and_changes_and_then_a_summary) {
    write_inputs();
    ASSERT_EXITS(shell("texkit ramp warm-cool --engine unity -o Art/toon.png" EDIT(
                     "Art/toon.png.meta", "wrapU: 1", "wrapU: 0") " && touch Art/logo.svg"),
                 0);
    const shell_result found = shell("texkit check .");
    ASSERT_EXITS(found, 1);
    ck_assert_str_eq(found.out,
                     "Art/toon.png: ramp\n"
                     "  warning import-repeat: toon.png.meta makes the ramp repeat, which bleeds "
                     "its far end into the brightest spot; it should clamp\n"
                     "    texkit check Art/toon.png --role ramp --fix --engine unity\n"
                     "5 images checked: 0 errors, 1 warning, 0 notes; 1 skipped\n");
    ASSERT_EXITS(shell("texkit check . --ignore normal-seam --ignore import-repeat"), 0);
    ASSERT_EXITS(shell("texkit check . --baseline old.json --update-baseline"), 0);
    ASSERT_CONTAINS(shell("texkit check . --baseline old.json").out, "0 notes; 1 in the baseline");
    ASSERT_CONTAINS(shell("sed -i '1a \"description\": \"why\",' old.json && texkit check . "
                          "--baseline old.json --update-baseline && cat old.json")
                        .out,
                    "\"description\": \"why\",");
    const shell_result fixed = shell("texkit check . --fix --quiet");
    ASSERT_EXITS(fixed, 0);
    ASSERT_CONTAINS(fixed.out, "  fixed import-repeat: ");
    ASSERT_CONTAINS(fixed.out, ": wrapU: 0 -> 1\n");
    ASSERT_EXITS(shell("texkit check ."), 0);
}
END_TEST

START_TEST(fix_and_diff_work_in_a_pipe) {
    write_inputs();
    ASSERT_EXITS(
        shell("texkit pack normal.png --layout ag --green down -o - | texkit check - --fix "
              "--layout rgb -o - | texkit diff - normal.png --role normal --max 0.01"),
        0);
}
END_TEST

START_TEST(diff_exits_with_1_only_above_max) {
    ASSERT_EXITS(shell("texkit channels -r 0.2 -g 0 -b 0 -o a.png && texkit channels -r 0.4 -g 0 "
                       "-b 0 -o b.png && texkit diff a.png a.png"),
                 0);
    const shell_result result = shell("texkit diff a.png b.png -o heat.png");
    ASSERT_EXITS(result, 1);
    ASSERT_CONTAINS(result.out, "largest 51, RMS 29.44");
    ck_assert(file_exists("heat.png"));
    ASSERT_EXITS(shell("texkit diff a.png b.png --max 51"), 0);
    ASSERT_EXITS(shell("texkit diff a.png b.png --max 50.9"), 1);
}
END_TEST

static const char *const refusals[][2] = {
    {"check normal.png -o a.png", "without --fix"},
    {"check normal.png --fix", "-o"},
    {"check . --fix -o a.png", "import settings only"},
    {"check . --ignore normal-seem", "did you mean normal-seam?"},
    {"check . --update-baseline", "--baseline FILE"},
    {"check . --baseline a.png", "a.png"},
    {"check albedo.png --fix -o a.png", "only a normal map"},
    {"diff normal.png albedo.png -o a.png", "normal.png is 96x96 and albedo.png is 32x32"},
    {"diff normal.png normal.png --layout ag", "alpha"},
    {"diff - - </dev/null", "standard input"},
};

START_TEST(misuse_is_refused_and_writes_nothing) {
    write_inputs();
    const shell_result result = shell("texkit %s", refusals[_i][0]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, refusals[_i][1]);
    ck_assert(!file_exists("a.png"));
}
END_TEST

TEST_MAIN(EACH(each_finding_comes_with_a_command_that_fixes_it, faults),
          EACH(commands_can_be_pasted_whatever_the_name, awkward_names),
          ONCE(what_texkit_makes_is_sound), TIMES(what_build_writes_for_an_engine_checks_clean, 3),
          ONCE(json_lists_each_file_and_a_bad_one_stops_nothing),
          EACH(json_says_what_a_role_rests_on, evidence),
          ONCE(a_folder_prints_its_findings_and_changes_and_then_a_summary),
          ONCE(fix_and_diff_work_in_a_pipe), ONCE(diff_exits_with_1_only_above_max),
          EACH(misuse_is_refused_and_writes_nothing, refusals))
