#include "core/path.h"
#include "support/support.h"

#include <math.h>

static const char *const printable_cases[][2] = {
    {"plain", "plain"},
    {"стена 石 é 😀", "стена 石 é 😀"},
    {"a\x1b[2Jb\r\n\x7f", "a?[2Jb???"},
    {"\xc2\x9b", "??"},                  /* the one-character CSI */
    {"\xc0\xaf \xed\xa0\x80", "?? ???"}, /* an overlong form, and a surrogate */
    {"cut \xe7\x9f", "cut ??"},
};

START_TEST(only_printable_utf8_survives) {
    char text[64];
    tex_format_text(text, sizeof text, "%s", printable_cases[_i][0]);
    tex_make_printable(text);
    ck_assert_str_eq(text, printable_cases[_i][1]);
}
END_TEST

START_TEST(a_long_message_keeps_its_way_out) {
    tex_fail(&last_error, TEX_ERROR_IO, "cannot open; check the path");
    tex_error_prefix(&last_error, "start%03000d", 0);
    ck_assert(strncmp(last_error.message, "start", 5) == 0);
    ASSERT_CONTAINS(last_error.message, "check the path");
}
END_TEST

START_TEST(decimals_are_short_and_read_back_exactly) {
    ck_assert_str_eq(tex_decimal_of(0.1).text, "0.1");
    ck_assert_str_eq(tex_decimal_of_float(0.1F).text, "0.1");
    uint64_t seed = 5;
    for (int i = 0; i < 2000; i++) {
        const double value = (random_unit(&seed) - 0.5) * pow(10, 20 * random_unit(&seed) - 10);
        ASSERT_QUIETLY(strtod(tex_decimal_of(value).text, NULL) == value, "%a", value);
    }
}
END_TEST

static const char *const non_numbers[] = {"", "nan", "inf", "1e999", "0x10", "px"};

START_TEST(only_finite_decimals_are_numbers) {
    const char *cursor = non_numbers[_i];
    double value = 0;
    ck_assert(!tex_scan_number(&cursor, &value));
}
END_TEST

START_TEST(slips_find_their_word) {
    ck_assert_str_eq(tex_nearer_word("dpeth", NULL, "depth"), "depth");
    ck_assert_str_eq(tex_nearer_word("colour", "blur", "color"), "color");
    ck_assert_str_eq(tex_nearer_word("height", NULL, "height-map"), "height-map");
    ck_assert_str_eq(tex_nearer_word("Colors", "color", "stops"), "stops");
    ck_assert_str_eq(tex_nearer_word("colors", "stops", "color"), "stops");
    ck_assert_ptr_null(tex_nearer_word("banana", NULL, "depth"));
}
END_TEST

START_TEST(paths_in_a_file_start_from_its_folder) {
    char path[TEX_TEXT_SIZE];
    ASSERT_OK(tex_path_beside(path, "art/wall.json", "maps\\a.png", &last_error));
    ck_assert_str_eq(path, "art/maps/a.png");
    ASSERT_OK(tex_path_beside(path, "art/wall.json", "/maps/a.png", &last_error));
    ck_assert_str_eq(path, "/maps/a.png");
    ASSERT_FAILS(tex_path_beside(path, "a", text_of("%05000d", 0), &last_error), "shorten");
}
END_TEST

TEST_MAIN(EACH(only_printable_utf8_survives, printable_cases),
          ONCE(a_long_message_keeps_its_way_out), ONCE(decimals_are_short_and_read_back_exactly),
          EACH(only_finite_decimals_are_numbers, non_numbers), ONCE(slips_find_their_word),
          ONCE(paths_in_a_file_start_from_its_folder))
