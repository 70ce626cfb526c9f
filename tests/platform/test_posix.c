/* What needs links, signals or sh. */
#include "core/shell.h"
#include "platform/files.h"
#include "support/support.h"

#include <tex/folder.h>

#include <signal.h>

START_TEST(the_walk_follows_links_but_never_in_circles_or_upwards) {
    ASSERT_EXITS(shell("mkdir -p top/z other beside && touch top/z/a other/b beside/c && cd top && "
                       "ln -s z alias && ln -s .. up && ln -s ../../top z/loop && "
                       "ln -s ../other shared && ln -s none broken && mkfifo pipe"),
                 0);
    tex_file_list files = {0};
    ASSERT_OK(tex_folder_files(&files, "top", NULL, NULL, NULL, &last_error));
    ck_assert_uint_eq(files.count, 2);
    ck_assert_str_eq(files.paths[0], "top/shared/b");
    ck_assert_str_eq(files.paths[1], "top/z/a");
    tex_file_list_free(&files);
    ck_assert_int_eq(tex_remove_tree("top"), 0);
    ck_assert(!file_exists("top") && file_exists("other/b"));
}
END_TEST

static tex_child run_script(const char *script, double seconds) {
    tex_child child;
    tex_run_child(&child, (const char *[]){"sh", "-c", script, "a b;$c", NULL}, seconds, 0);
    return child;
}

START_TEST(a_child_says_how_it_ended) {
    tex_child child = run_script("cat; seq 20000; echo \"$0\" >&2; exit 3", 60);
    ck_assert(child.outcome == TEX_CHILD_EXITED && child.code == 3);
    ASSERT_CONTAINS(child.output, "\n19999\n20000\na b;$c\n");
    child = run_script("kill -TERM $$", 60);
    ck_assert(child.outcome == TEX_CHILD_CRASHED && child.code == SIGTERM);
    ck_assert_int_eq(run_script("exec sleep 600", 0.05).outcome, TEX_CHILD_TIMED_OUT);
    tex_run_child(&child, (const char *[]){"no-such-program", NULL}, 60, 0);
    ck_assert_int_eq(child.outcome, TEX_CHILD_NOT_INSTALLED);
}
END_TEST

START_TEST(sh_reads_back_what_is_quoted) {
    static const char *const pieces[] = {"a", " ", "'", "\"", "$x", "`",    "\\", "\nb", "\033",
                                         "*", "~", "=", "#",  "石", "\xff", "!",  ";"};
    uint64_t seed = 1;
    tex_buffer command = {0};
    tex_buffer expected = {0};
    tex_buffer_add(&command, "printf '%s|'");
    for (int i = 0; i < 300; i++) {
        const char *word = "";
        for (uint32_t left = random_below(&seed, 5); left > 0; left--)
            word = text_of("%s%s", word, pieces[random_below(&seed, TEX_COUNT_OF(pieces))]);
        tex_buffer_add(&command, " ");
        tex_posix_quote(&command, word);
        tex_buffer_print(&expected, "%s|", word);
    }
    ck_assert(!strpbrk(command.data, "\n\033\xff"));
    write_text("command", command.data);
    ck_assert(strcmp(shell("sh command").out, expected.data) == 0);
    tex_buffer_free(&command);
    tex_buffer_free(&expected);
}
END_TEST

TEST_MAIN(ONCE(the_walk_follows_links_but_never_in_circles_or_upwards),
          ONCE(a_child_says_how_it_ended), ONCE(sh_reads_back_what_is_quoted))
