#include "engine/preprocess.h"
#include "support/support.h"

static const tex_macro numbers[] = {
    {"TK_ROW_MAP", "0"},        {"TK_ONE_ROW", "1"}, {"TK_NORMAL", "0"},
    {"TK_HARD_HIGHLIGHT", "0"}, {"TK_CUTOUT", "1"},  {NULL, NULL},
};

START_TEST(only_the_needed_lines_are_kept) {
    tex_buffer shader = {0};
    ASSERT_OK(tex_preprocess(&shader, "unity_numbers.hlsl", numbers, &last_error));
    ck_assert_str_eq(shader.data, "float4 _SpecularColor;\n"
                                  "float4 _AmbientColor;\n"
                                  "float _RampRow;\n"
                                  "float _Gloss;\n"
                                  "float _Cutoff;\n");
    tex_buffer_free(&shader);
}
END_TEST

START_TEST(an_unknown_name_is_an_error) {
    tex_buffer shader = {0};
    ASSERT_FAILS(tex_preprocess(&shader, "unity_numbers.hlsl", numbers + 1, &last_error),
                 "TK_ROW_MAP");
    ASSERT_FAILS(tex_preprocess(&shader, "glsl.vert", numbers, &last_error), "TK_NAME");
    tex_buffer_free(&shader);
}
END_TEST

START_TEST(a_value_is_not_read_again) {
    const tex_macro name[] = {{"TK_NAME", "TK_NAME #if"}, {NULL, NULL}};
    tex_buffer shader = {0};
    ASSERT_OK(tex_preprocess(&shader, "glsl.vert", name, &last_error));
    ASSERT_CONTAINS(shader.data, "\n// TK_NAME #if, written by texkit.\n");
    tex_buffer_free(&shader);
}
END_TEST

TEST_MAIN(ONCE(only_the_needed_lines_are_kept), ONCE(an_unknown_name_is_an_error),
          ONCE(a_value_is_not_read_again))
