#include "core/path.h"
#include "io/output.h"
#include "platform/threads.h"
#include "support/support.h"

#include <tex/folder.h>

#include <errno.h>

static void make_file(const char *path, const char *text) {
    tex_output_file output;
    tex_status status = tex_output_open(&output, path, (tex_replace_rule){0}, &last_error);
    if (status == TEX_OK)
        status = tex_output_write(&output, text, strlen(text), &last_error);
    ASSERT_OK(tex_output_close(&output, status, &last_error));
}

static size_t entry_count(const char *folder) {
    tex_listing *listing = tex_listing_open(folder);
    size_t count = 0;
    for (tex_folder_entry entry; tex_listing_next(listing, &entry);)
        count++;
    tex_listing_close(listing);
    return count;
}

START_TEST(names_are_utf8_and_bytes_are_kept) {
    make_file("贴图/石 墙🧱.png", "a\r\n\x1a\n");
    ck_assert_str_eq(read_file("贴图/石 墙🧱.png", NULL), "a\r\n\x1a\n");
    tex_listing *listing = tex_listing_open("贴图");
    tex_folder_entry entry;
    ck_assert(tex_listing_next(listing, &entry));
    ck_assert_str_eq(entry.name, "石 墙🧱.png");
    ck_assert(entry.kind == TEX_FILE_REGULAR && !entry.hidden && !entry.link);
    ck_assert(!tex_listing_next(listing, &entry));
    tex_listing_close(listing);
}
END_TEST

START_TEST(a_path_may_be_long) {
    const char *path = text_of("%0200d/%0200d/%0200d/a.txt", 1, 2, 3);
    make_file(path, "old");
    make_file(path, "new");
    ck_assert_str_eq(read_file(path, NULL), "new");
    ck_assert_int_eq(tex_remove_tree(text_of("%0200d", 1)), 0);
    ck_assert_uint_eq(entry_count("."), 0);
}
END_TEST

START_TEST(status_tells_files_apart_and_sees_changes) {
    make_file("a/one", "123");
    make_file("a/two", "123");
    const tex_file_status before = tex_path_status("a/one");
    ck_assert(before.kind == TEX_FILE_REGULAR && before.size == 3);
    ck_assert_int_eq(tex_path_status("a").kind, TEX_FILE_FOLDER);
    ck_assert(tex_path_status("b").kind == TEX_FILE_MISSING && errno == ENOENT);
    ck_assert(tex_same_file("a/one", "./a/../a/one") && !tex_same_file("a/one", "a/two"));
    ck_assert(!tex_same_file("b", "b"));
    ck_assert(tex_file_is_unchanged(before, tex_path_status("a/one")));
    make_file("a/one", "456");
    ck_assert(!tex_file_is_unchanged(before, tex_path_status("a/one")));
    char real[TEX_PATH_SIZE];
    ck_assert_int_eq(tex_real_path(real, "a/./one"), 0);
    ck_assert(tex_path_is_absolute(real) && tex_same_file(real, "a/one"));
    ASSERT_CONTAINS(real, "/work/a/one");
}
END_TEST

START_TEST(a_file_is_replaced_whole_even_while_we_read_it) {
    make_file("a.txt", "old");
    FILE *reading = tex_fopen("a.txt", "r");
    tex_output_file output;
    ASSERT_OK(tex_output_open(&output, "a.txt", (tex_replace_rule){0}, &last_error));
    ASSERT_OK(tex_output_write(&output, "half", 4, &last_error));
    ck_assert_int_eq(tex_output_close(&output, TEX_ERROR_CANCELLED, NULL), TEX_ERROR_CANCELLED);
    ck_assert_str_eq(read_file("a.txt", NULL), "old");
    make_file("a.txt", "new");
    ck_assert(tex_fseek(reading, 1) == 0 && fgetc(reading) == 'l' && tex_ftell(reading) == 2);
    fclose(reading);
    ck_assert_str_eq(read_file("a.txt", NULL), "new");
    ck_assert_uint_eq(entry_count("."), 1);
    ck_assert_int_eq(tex_make_folders("a.txt/inner"), ENOTDIR);
    ASSERT_FAILS(tex_output_close(&output,
                                  tex_output_open(&output, ".", (tex_replace_rule){0}, &last_error),
                                  &last_error),
                 "name a file inside it");
}
END_TEST

static void try_lock(void *code) {
    tex_folder_lock lock;
    *(int *)code = tex_lock_folder(&lock, "../work", false);
    tex_unlock_folder(&lock);
}

static int lock_on_another_thread(void) {
    int code = -1;
    tex_thread thread;
    ck_assert(tex_thread_start(&thread, try_lock, &code));
    tex_thread_join(&thread);
    return code;
}

START_TEST(a_locked_folder_keeps_others_out_and_holds_no_file) {
    tex_folder_lock lock;
    ck_assert_int_eq(tex_lock_folder(&lock, "missing", true), ENOENT);
    ck_assert_int_eq(tex_lock_folder(&lock, ".", true), 0);
    ck_assert_int_eq(lock_on_another_thread(), EAGAIN);
    ck_assert_uint_eq(entry_count("."), 0);
    tex_unlock_folder(&lock);
    ck_assert_int_eq(lock_on_another_thread(), 0);
}
END_TEST

static bool is_png(void *user, const char *path) {
    (void)user;
    return strcmp(tex_path_extension(path), ".png") == 0;
}

static const char *walk(const char *folder) {
    tex_file_list files = {0};
    ASSERT_OK(tex_folder_files(&files, folder, is_png, NULL, NULL, &last_error));
    const char *joined = "";
    for (size_t i = 0; i < files.count; i++)
        joined = text_of("%s%s ", joined, files.paths[i]);
    tex_file_list_free(&files);
    return joined;
}

START_TEST(the_walk_is_sorted_and_leaves_out_what_is_hidden_or_cached) {
    static const char *const paths[] = {
        "g/b.png",      "g/a/z.png", "g/c.png/c.txt",   "g/a.png",
        "g/.git/x.png", "g/._a.png", "g/Library/x.png", "g/Assets/Library/mine.png"};
    for (size_t i = 0; i < TEX_COUNT_OF(paths); i++)
        make_file(paths[i], "");
    ck_assert_str_eq(walk("g"), "g/Assets/Library/mine.png g/a.png g/a/z.png g/b.png ");
    ck_assert_str_eq(walk("g/a/"), "g/a/z.png ");
    ck_assert_str_eq(walk("g/Library"), "g/Library/x.png ");
    tex_file_list files = {0};
    ASSERT_FAILS(tex_folder_files(&files, "none", NULL, NULL, NULL, &last_error),
                 "none: cannot list");
}
END_TEST

START_TEST(folding_ignores_case_in_many_scripts) {
    ck_assert_int_eq(tex_compare_paths_folded("Été/ŁÓDŹ/Стена/ΩẠ.PNG", "été/łódź/стена/ωạ.png"), 0);
    ck_assert_int_lt(tex_compare_paths_folded("a", "B"), 0);
    ck_assert_int_ne(tex_compare_paths_folded("×", "÷"), 0);
    ck_assert_int_ne(tex_compare_paths_folded("\xff", "\xfe"), 0);
    ck_assert_int_eq(tex_compare_paths_folded("a\\b", "a/b") == 0, TEX_ON_WINDOWS);
}
END_TEST

TEST_MAIN(ONCE(names_are_utf8_and_bytes_are_kept), ONCE(a_path_may_be_long),
          ONCE(status_tells_files_apart_and_sees_changes),
          ONCE(a_file_is_replaced_whole_even_while_we_read_it),
          ONCE(a_locked_folder_keeps_others_out_and_holds_no_file),
          ONCE(the_walk_is_sorted_and_leaves_out_what_is_hidden_or_cached),
          ONCE(folding_ignores_case_in_many_scripts))
