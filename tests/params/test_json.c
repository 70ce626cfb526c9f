#include "params/json.h"
#include "support/support.h"

#include <tex/params.h>

/* Each with the place and cause that its message must give. */
static const char *const broken[][2] = {
    {"{\n  // note\n  \"a\": 1\n}", "line 2, column 3: JSON has no comments"},
    {"{\"a\": 1, /* note */ \"b\": 2}", "line 1, column 10: JSON has no comments"},
    {"{\"a\": 1 // note\n}", "line 1, column 9: JSON has no comments"},
    {"// note\n{}", "line 1, column 1: JSON has no comments"},
    {"{}\n// note", "line 2, column 1: JSON has no comments"},
    {"{\"a\": [1, // note\n 2]}", "line 1, column 11: JSON has no comments"},
    {"{\"a\": 1,}", "line 1, column 9: JSON allows no trailing comma"},
    {"{\r\n\"a\": [1, 2,\r\n]}", "line 3, column 1: JSON allows no trailing comma"},
    {"{'a': 1}", "line 1, column 2: single or curly quotes"},
    {"{\"é\": “b”}", "line 1, column 7: single or curly quotes"},
    {"{\"a\":\xc2\xa0 1}", "line 1, column 6: a no-break space"},
    {"{\"a\": \"maps\\wall.png\"}", "line 1, column 12: a lone backslash"},
    {"{\"a\": 0,5}", "line 1, column 9: a decimal comma"},
    {"{a: 1}", "line 1, column 2: expected a value or key"},
    {"{\"a\": .5}", "line 1, column 7: expected a value or key"},
    {"{\"a\": #fff}", "line 1, column 7: expected a value or key"},
    {"{\"a\": 1\n \"b\": 2}", "line 2, column 2: not valid JSON; look for a missing comma"},
    {"{\"a\": [1, 2", "the JSON ends early"},
    {"{\"a\": 1,", "the JSON ends early"},
    {"[1,2x]", "line 1, column 5: not valid JSON"},
    {"{} {}", "line 1, column 4: text after the end"},
    {"{\"a\": {\"b\": 1, \"B\": 2}}", "a: duplicate key"},
    {"{\"a\": [0, {\"b\": 1e999}]}", "a[1].b: the number is too large"},
    {"{\"a\": \"b\\u0000c\"}", "line 1, column 9: a NUL character"},
    {" \n", "is empty"},
};

static tex_status parse(const char *text, size_t size) {
    tex_json *root = NULL;
    const tex_status status = tex_json_parse(&root, text, size, &last_error);
    tex_json_free(root);
    return status;
}

START_TEST(broken_json_gets_its_place_and_cause) {
    ASSERT_FAILS(parse(broken[_i][0], strlen(broken[_i][0])), broken[_i][1]);
}
END_TEST

START_TEST(utf16_is_named_with_or_without_a_mark) {
    ASSERT_FAILS(parse("\xff\xfe{\0}\0", 6), "UTF-16");
    ASSERT_FAILS(parse("\0{\0}", 4), "UTF-16");
}
END_TEST

START_TEST(a_byte_order_mark_and_windows_lines_change_nothing) {
    const char *text = "\xef\xbb\xbf{\r\n\t\"Gloss\": \"2.5\"\r\n}\r\n";
    tex_json *root = NULL;
    ASSERT_OK(tex_json_parse(&root, text, strlen(text), &last_error));
    double gloss = 0;
    ck_assert(tex_json_number(tex_json_get(root, "gloss"), &gloss) && gloss == 2.5);
    tex_json_free(root);
}
END_TEST

START_TEST(too_much_or_too_deep_is_refused) {
    tex_json *root = NULL;
    ASSERT_FAILS(tex_json_load(&root, "/dev/zero", &last_error), "limit of 16 MiB");
    char nested[201] = {0};
    memset(nested, '[', 100);
    memset(nested + 100, ']', 100);
    ASSERT_FAILS(parse(nested, 200), "nested");
}
END_TEST

TEST_MAIN(EACH(broken_json_gets_its_place_and_cause, broken),
          ONCE(utf16_is_named_with_or_without_a_mark),
          ONCE(a_byte_order_mark_and_windows_lines_change_nothing),
          ONCE(too_much_or_too_deep_is_refused))
