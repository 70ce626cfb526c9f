#include "core/shell.h"
#include "support/support.h"

START_TEST(case_is_ignored_in_ascii_alone) {
    ck_assert(tex_strcasecmp("NoRmal", "normAL") == 0 && tex_strcasecmp("a", "AB") < 0);
    ck_assert(tex_strcasecmp("é", "z") > 0 && tex_strcasecmp("[", "{") != 0);
    ck_assert(tex_strncasecmp("MAPs", "map_", 3) == 0 && tex_strncasecmp("ma", "map", 3) < 0);
    ck_assert_str_eq(tex_strcasestr("a-GRA-Gradient(", "-gradient"), "-Gradient(");
    ck_assert_ptr_null(tex_strcasestr("grad", "gradient"));
}
END_TEST

START_TEST(memmem_stays_within_its_bytes) {
    static const char bytes[] = "aa\0aab";
    ck_assert_ptr_eq(tex_memmem(bytes, 6, "aab", 3), bytes + 3);
    ck_assert_ptr_null(tex_memmem(bytes, 5, "aab", 3));
    ck_assert_ptr_null(tex_memmem(bytes, 2, "aab", 3));
}
END_TEST

static const struct {
    const char *pattern, *text;
    bool matches;
} wildcards[] = {{"*.png", "A.PNG", true},  {"*.tif", "a.tiff", false},
                 {"?.png", "石.png", true}, {"??.png", "石.png", false},
                 {"*a*b", "aabab", true},   {"?*", "", false},
                 {"**", "", true},          {"", "a", false}};

START_TEST(wildcards_match_whole_names) {
    ck_assert(tex_wildcard_matches(wildcards[_i].pattern, wildcards[_i].text) ==
              wildcards[_i].matches);
}
END_TEST

static const char *const windows_words[][2] = {
    {"C:\\art\\wall.png", "C:\\art\\wall.png"},
    {"", "\"\""},
    {"Bob's wall.png", "\"Bob's wall.png\""},
    {"a&b,c", "\"a&b,c\""},
    {"-a.png", "\"-a.png\""},
    {"$(x)`", "\"`$(x)``\""},
    {"“a”", "\"`“a`”\""},
    {"my art\\", "\"my art\\\\\""},
    {"a\"b", "\"a\"\"b\""},
    {"a\033", "\"a$([char]0x1b)\""},
};

START_TEST(words_are_quoted_for_windows) {
    tex_buffer command = {0};
    tex_windows_quote(&command, windows_words[_i][0]);
    ck_assert_str_eq(command.data, windows_words[_i][1]);
    tex_buffer_free(&command);
}
END_TEST

TEST_MAIN(ONCE(case_is_ignored_in_ascii_alone), ONCE(memmem_stays_within_its_bytes),
          EACH(wildcards_match_whole_names, wildcards),
          EACH(words_are_quoted_for_windows, windows_words))
