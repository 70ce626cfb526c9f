#include "engine/preprocess.h"
#include "support/support.h"

static void add_uniform(tex_buffer *macros, const char *name, bool is_color) {
    tex_start_item(macros);
    tex_add_macro(macros, "TK_PROPERTY", name);
    tex_add_macro(macros, "TK_IS_COLOR", is_color ? "1" : "0");
    tex_add_macro(macros, "TK_IS_FLOAT", is_color ? "0" : "1");
}

START_TEST(only_the_needed_lines_are_kept) {
    tex_buffer macros = {0};
    tex_buffer shader = {0};
    tex_add_macro(&macros, "TK_ROW_MAP", "0");
    tex_add_macro(&macros, "TK_IS_PROPERTY", "1");
    add_uniform(&macros, "_A", false);
    add_uniform(&macros, "_B", true);
    add_uniform(&macros, "_C", false);
    ASSERT_OK(tex_preprocess(&shader, "unity_numbers.hlsl", &macros, &last_error));
    ck_assert_str_eq(shader.data, "float4 _B;\nfloat _A;\nfloat _C;\n");
    ASSERT_FAILS(tex_preprocess(&shader, "unity_head.mat", &macros, &last_error), "TK_PBR");
    tex_buffer_free(&macros);
    tex_buffer_free(&shader);
}
END_TEST

START_TEST(a_value_is_not_read_again) {
    tex_buffer macros = {0};
    tex_buffer shader = {0};
    tex_add_macro(&macros, "TK_PBR", "1");
    tex_add_macro(&macros, "TK_QUOTED_NAME", "TK_PBR #if");
    ASSERT_OK(tex_preprocess(&shader, "unity_head.mat", &macros, &last_error));
    ASSERT_CONTAINS(shader.data, "m_Name: TK_PBR #if\n");
    tex_buffer_free(&macros);
    tex_buffer_free(&shader);
}
END_TEST

TEST_MAIN(ONCE(only_the_needed_lines_are_kept), ONCE(a_value_is_not_read_again))
