/* What only Windows has. */
#include "support/support.h"

#ifdef _WIN32
#include "core/path.h"
#include "io/output.h"
#include "platform/console.h"
#include "platform/windows/win32.h"

#include <locale.h>

static const struct {
    const char *path;
    size_t root;
    const char *name;
} paths[] = {{"C:\\art\\a.png", 3, "a.png"}, {"c:a.png", 2, "a.png"},
             {"\\a.png", 1, "a.png"},        {"art\\v1.0/a", 0, "a"},
             {"\\\\nas\\art\\a", 10, "a"},   {"//nas/art", 9, ""},
             {"\\\\?\\C:\\a", 7, "a"},       {"\\\\?\\UNC\\nas\\art\\a", 16, "a"}};

START_TEST(roots_are_drives_or_shares) {
    ck_assert_uint_eq(tex_path_root_length(paths[_i].path), paths[_i].root);
    ck_assert_str_eq(tex_path_name(paths[_i].path), paths[_i].name);
}
END_TEST

START_TEST(paths_are_marked_as_long) {
    tex_wide_path wide;
    ck_assert(tex_widen_path(&wide, "C:/a/./b/../石") == 0 &&
              !wcscmp(wide.text, L"\\\\?\\C:\\a\\石"));
    ck_assert(tex_widen_path(&wide, "//nas/art/a") == 0 &&
              !wcscmp(wide.text, L"\\\\?\\UNC\\nas\\art\\a"));
}
END_TEST

static tex_status replace(const char *path) {
    tex_output_file output;
    return tex_output_close(
        &output, tex_output_open(&output, path, (tex_replace_rule){0}, &last_error), &last_error);
}

START_TEST(a_held_or_read_only_file_stays) {
    write_text("a.png", "old");
    ck_assert(tex_same_file("a.png", ".\\A.PNG"));
    HANDLE held = CreateFileA("a.png", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    ASSERT_FAILS(replace("a.png"), "a.png: cannot write: another program has it open");
    CloseHandle(held);
    SetFileAttributesA("a.png", FILE_ATTRIBUTE_READONLY);
    ASSERT_FAILS(replace("a.png"), "writable");
    SetFileAttributesA("a.png", FILE_ATTRIBUTE_NORMAL);
    ASSERT_FAILS(replace("a.png:b"), "a name cannot hold");
    ck_assert_str_eq(read_file("a.png", NULL), "old");
    ck_assert_int_eq(tex_remove("a.png"), 0);
    tex_listing *listing = tex_listing_open(".");
    ck_assert(!tex_listing_next(listing, &(tex_folder_entry){0}));
    tex_listing_close(listing);
}
END_TEST

static const char *key(WORD code, wchar_t unit, DWORD state) {
    char sequence[TEX_SEQUENCE_SIZE];
    tex_translate_input(
        sequence, &(INPUT_RECORD){KEY_EVENT, .Event.KeyEvent = {TRUE, 1, code, 0, {unit}, state}});
    return text_of("%s", sequence);
}

static const char *mouse(DWORD buttons, DWORD state, DWORD flags) {
    char sequence[TEX_SEQUENCE_SIZE];
    tex_translate_input(sequence, &(INPUT_RECORD){MOUSE_EVENT, .Event.MouseEvent = {
                                                                   {4, 9}, buttons, state, flags}});
    return text_of("%s", sequence);
}

START_TEST(records_become_what_xterm_sends) {
    ck_assert_str_eq(key(VK_LEFT, 0, SHIFT_PRESSED), "\033[1;2D");
    ck_assert_str_eq(key(VK_DELETE, 0, 0), "\033[3;1~");
    ck_assert_str_eq(key(VK_TAB, L'\t', SHIFT_PRESSED), "\033[Z");
    ck_assert_str_eq(key(VK_SHIFT, 0, SHIFT_PRESSED), "");
    ck_assert_str_eq(key(0, L'石', 0), "石");
    ck_assert_str_eq(key(0, 0xd83e, 0), "");
    ck_assert_str_eq(key(0, 0xddf1, 0), "🧱");
    ck_assert_str_eq(mouse(0, 0, MOUSE_MOVED), "");
    ck_assert_str_eq(mouse(RIGHTMOST_BUTTON_PRESSED, 0, 0), "\033[<2;5;10M");
    ck_assert_str_eq(mouse(RIGHTMOST_BUTTON_PRESSED, LEFT_CTRL_PRESSED, MOUSE_MOVED),
                     "\033[<50;5;10M");
    ck_assert_str_eq(mouse(0, 0, 0), "\033[<2;5;10m");
    ck_assert_str_eq(mouse((DWORD)-WHEEL_DELTA << 16, 0, MOUSE_WHEELED), "\033[<65;5;10M");
    ck_assert(tex_character_columns(L'石') == 2 && tex_character_columns(0x301) == 0 &&
              tex_character_columns(L'é') == 1);
}
END_TEST

START_TEST(numbers_ignore_the_hosts_locale) {
    ck_assert(setlocale(LC_NUMERIC, "German"));
    ck_assert_str_eq(tex_decimal_of(0.5).text, "0.5");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
}
END_TEST

static tex_child run_self(const char *part, double seconds) {
    tex_child child;
    tex_wide_path wide;
    char self[TEX_PATH_SIZE];
    GetModuleFileNameW(NULL, wide.text, TEX_PATH_SIZE);
    tex_narrow(self, sizeof self, wide.text);
    tex_run_child(&child, (const char *[]){self, part, "石 \\\"b\\", "", "*/?.png", "no*", NULL},
                  seconds, 0);
    return child;
}

START_TEST(a_child_gets_its_arguments_and_expands_them) {
    ck_assert(tex_make_folders("墙") == 0 && tex_make_folders(".git") == 0);
    write_text("墙/b.png", "");
    write_text("墙/a.PNG", "");
    write_text("墙/ab.png", "");
    write_text(".git/c.png", "");
    tex_child child = run_self("echo", 60);
    ck_assert(child.outcome == TEX_CHILD_EXITED && child.code == 3);
    ck_assert_str_eq(child.output, "石 \\\"b\\\n\n墙/a.PNG\n墙/b.png\nno*\n");
    ck_assert_int_eq(run_self("crash", 60).outcome, TEX_CHILD_CRASHED);
    ck_assert_int_eq(run_self("hang", 0.2).outcome, TEX_CHILD_TIMED_OUT);
    write_text("here.exe", "");
    tex_run_child(&child, (const char *[]){"here", NULL}, 60, 0);
    ck_assert_int_eq(child.outcome, TEX_CHILD_NOT_INSTALLED);
}
END_TEST

static int play_child(int argc, char **argv) {
    tex_console_start(&argc, &argv);
    if (strcmp(argv[1], "crash") == 0)
        ExitProcess(EXCEPTION_ACCESS_VIOLATION);
    if (strcmp(argv[1], "hang") == 0)
        Sleep(INFINITE);
    for (int i = 2; i < argc; i++)
        puts(argv[i]);
    return 3;
}

int main(int argc, char **argv) {
    const test_entry entries[] = {
        EACH(roots_are_drives_or_shares, paths), ONCE(paths_are_marked_as_long),
        ONCE(a_held_or_read_only_file_stays),    ONCE(records_become_what_xterm_sends),
        ONCE(numbers_ignore_the_hosts_locale),   ONCE(a_child_gets_its_arguments_and_expands_them)};
    return argc > 1 ? play_child(argc, argv) : run_tests(__FILE__, entries, TEX_COUNT_OF(entries));
}
#else
int main(void) {
    return TEST_SKIPPED;
}
#endif
