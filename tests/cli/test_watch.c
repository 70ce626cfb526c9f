/* --watch, and what a build costs in a large project. */
#include "support/support.h"

#include <sys/inotify.h>
#include <unistd.h>

#define AWAIT                                                                                      \
    "await() { for i in $(seq 1200); do \"$@\" 2>/dev/null && return; sleep 0.05; done; "          \
    "cat log >&2; false; }\n"

static void set_up(void) {
    ASSERT_EXITS(
        shell("set -e; texkit ramp warm-cool --width 16 -o a.png; texkit normal a.png -o one.png\n"
              "texkit normal a.png --invert -o two.png; cp one.png in.png"),
        0);
}

/* Each reads in.png. */
static const char *const commands[] = {
    "normal in.png",  "blend one.png in.png", "channels -r in.png:r",
    "convert in.png", "ramp in.png",          "mask a.png --preset p.json",
};

START_TEST(a_command_follows_its_inputs_and_restores_its_output) {
    set_up();
    write_text("p.json", "{\"source\": \"joints\", \"normal\": \"in.png\"}");
    ASSERT_EXITS(
        shell("set -e; " AWAIT "texkit %s -o out.png --watch 2>log & trap \"kill $!\" EXIT\n"
              "runs() { test $(grep -c Watching log) -ge $1; }\n"
              "await runs 1; head -c 50 two.png > in.png; await grep -q 'texkit: in.png' log\n"
              "cp two.png in.png; await runs 3; texkit %s -o right.png\n"
              "await cmp -s out.png right.png; rm out.png; await cmp -s out.png right.png",
              commands[_i], commands[_i]),
        0);
}
END_TEST

static const char *const refusals[][2] = {
    {"convert in.png -o in.png", "is an input"},
    {"normal - -o x.png", "a pipe"},
    {"normal in.png -o x.png --json", "--json"},
    {"normal in.png -o x.png --depth deep", "--depth"},
};

START_TEST(what_cannot_be_watched_is_refused) {
    set_up();
    const shell_result result = shell("timeout 60 texkit %s --watch", refusals[_i][0]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, refusals[_i][1]);
    ASSERT_EXITS(shell("cmp in.png one.png"), 0);
}
END_TEST

START_TEST(a_watched_build_restores_outputs_and_finds_new_materials) {
    ASSERT_EXITS(
        shell("set -e; " AWAIT "mkdir art; echo '{\"ramp\": \"ink\"}' > art/a.json\n"
              "texkit build art -o out --no-preview --engine unity --watch 2>log &\n"
              "trap \"kill $!\" EXIT; await grep -q 'up to date' log\n"
              "for f in a_ramp.png a.mat.meta; do rm out/$f; await test -f out/$f; done\n"
              "echo mine > out/b_ramp.png; cp art/a.json art/b.json; await grep -q force log\n"
              "mv art/b.json art/c.json; await test -f out/c.mat; grep -qx mine out/b_ramp.png"),
        0);
}
END_TEST

START_TEST(a_unity_project_is_walked_once) {
    ASSERT_EXITS(shell("mkdir -p ProjectSettings Assets/Far Assets/Out art && for m in a b c d; do "
                       "echo '{\"ramp\": \"ink\"}' > art/$m.json; done"),
                 0);
    const int events = inotify_init1(IN_NONBLOCK);
    /* With closings in between, one opening is never merged with the last. */
    ck_assert_int_ge(inotify_add_watch(events, "Assets/Far", IN_OPEN | IN_CLOSE), 0);
    ASSERT_EXITS(shell("texkit build art -o Assets/Out --engine unity --no-preview && "
                       "texkit build art -o Assets/Out --engine unity --no-preview"),
                 0);
    char seen[16 * sizeof(struct inotify_event)];
    ck_assert_int_eq(read(events, seen, sizeof seen), 2 * sizeof(struct inotify_event));
    close(events);
}
END_TEST

static const char *const names[] = {"R&D.png", "it's.png", "a^b.png", "caf\xc3\xa9 (1)+[2].png"};

START_TEST(ninja_has_no_work_left_or_is_told_why) {
    write_text("m.json", text_of("{\"mask\": \"%s\", \"preview\": false}", names[_i]));
    write_text("build.ninja", "rule texkit\n  command = texkit build $in -o out --depfile m.d\n"
                              "  depfile = m.d\n  deps = gcc\n  restat = 1\n"
                              "build out/m_mask.png: texkit m.json\n");
    const shell_result first = shell("texkit ramp ink -o \"%s\" && ninja", names[_i]);
    const shell_result second = shell("ninja");
    ASSERT_EXITS(first, 0);
    ck_assert(strstr(first.out, "Ninja cannot read") || strstr(second.out, "no work to do"));
    ck_assert_int_eq(strstr(first.out, "Ninja cannot read") != NULL, _i < 3);
}
END_TEST

TEST_MAIN(EACH(a_command_follows_its_inputs_and_restores_its_output, commands),
          EACH(what_cannot_be_watched_is_refused, refusals),
          ONCE(a_watched_build_restores_outputs_and_finds_new_materials),
          ONCE(a_unity_project_is_walked_once), EACH(ninja_has_no_work_left_or_is_told_why, names))
