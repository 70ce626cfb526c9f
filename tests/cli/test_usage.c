/* What every command has in common. */
#include "support/support.h"

static void set_up(void) {
    ASSERT_EXITS(shell("texkit ramp warm-cool -o a.png && mkdir sub && cp a.png b.png && "
                       "texkit convert a.png -o sub/A.tga"),
                 0);
}

static const char *const misuses[][2] = {
    {"", "name one of these commands"},
    {"nromal", "unknown command \"nromal\"; did you mean normal?"},
    {"normal a.png --dpeth 3", "unknown flag --dpeth; did you mean --depth?"},
    {"normal a.png --depth", "--depth needs a value: LENGTH"},
    {"normal a.png --depth --invert", "--depth needs a value"},
    {"normal a.png --depth=deep -o x.png", "--depth: \"deep\" will not do"},
    {"normal a.png --threads 0 -o x.png", "--threads: \"0\" will not do"},
    {"normal -o x.png", "an input is missing"},
    {"blend a.png a.png b.png -o x.png", "\"b.png\" is one input too many"},
    {"normal a.png", "the output is no terminal"},
    {"normal a.png --json -o -", "--json and -o - would share standard output"},
    {"normal a.png --engine unity -o -", "--engine writes settings beside a file"},
    {"normal a.png b.png -o x.png", "names one file"},
    {"normal a.png sub/A.tga -o out", "would both be written to out/"},
    {"normal a.png --preset nothing -o x.png", "nothing: no such file or built-in"},
    {"normal \"$(printf 'x\\033[2J')\" -o x.png", "texkit: x?[2J: cannot open"},
};

START_TEST(misuse_exits_2_with_the_way_out_and_writes_nothing) {
    set_up();
    const shell_result result = shell("texkit %s", misuses[_i][0]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, misuses[_i][1]);
    ck_assert_str_eq(shell("ls").out, "a.png\nb.png\nsub\n");
}
END_TEST

START_TEST(several_inputs_go_into_a_folder_and_a_bad_one_stops_no_other) {
    set_up();
    ASSERT_EXITS(shell("texkit mask a.png gone.png b.png -o deep/out --format tga"), 2);
    ASSERT_EXITS(shell("texkit pack a.png -o deep/out && texkit normal b.png -o deep/out/"), 0);
    ck_assert_str_eq(shell("ls deep/out").out,
                     "a_mask.tga\na_packed.png\nb_mask.tga\nb_normal.png\n");
}
END_TEST

START_TEST(a_batch_never_replaces_another_input) {
    set_up();
    const shell_result result = shell("cp a.png a_mask.png && texkit mask a.png a_mask.png -o .");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "a_mask.png: is an input");
    ASSERT_EXITS(shell("cmp a.png a_mask.png"), 0);
}
END_TEST

START_TEST(pipes_give_the_same_bytes_as_files) {
    set_up();
    ASSERT_EXITS(
        shell("texkit normal a.png -o n.png && "
              "texkit convert a.png --format bmp -o - | texkit normal - -o - | cmp - n.png"),
        0);
}
END_TEST

START_TEST(flags_win_over_a_preset_wherever_they_stand) {
    set_up();
    write_text("p.json",
               "{\"depth\": 9, \"invert\": true, \"layout\": \"ag\", \"engine\": \"godot\"}");
    ASSERT_EXITS(shell("texkit normal --depth 4 a.png --preset p.json --invert=false -o p.png && "
                       "texkit normal a.png --depth 4 --layout ag -o f.png && cmp p.png f.png"),
                 0);
    ck_assert(file_exists("p.png.import"));
}
END_TEST

START_TEST(json_keeps_a_hostile_name_as_text) {
    set_up();
    const shell_result result =
        shell("texkit mask a.png --json -o \"$(printf 'q\"\\033\\233.png')\"");
    ASSERT_EXITS(result, 0);
    ASSERT_CONTAINS(result.out, "\"q\\\"\\u001b?.png\"");
}
END_TEST

START_TEST(a_full_standard_output_is_an_error) {
    ASSERT_EXITS(shell("texkit --help >/dev/full"), 2);
}
END_TEST

TEST_MAIN(EACH(misuse_exits_2_with_the_way_out_and_writes_nothing, misuses),
          ONCE(several_inputs_go_into_a_folder_and_a_bad_one_stops_no_other),
          ONCE(a_batch_never_replaces_another_input), ONCE(pipes_give_the_same_bytes_as_files),
          ONCE(flags_win_over_a_preset_wherever_they_stand),
          ONCE(json_keeps_a_hostile_name_as_text), ONCE(a_full_standard_output_is_an_error))
