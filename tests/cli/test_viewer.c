/* `preview --interactive` and `--watch`, through a pseudo-terminal. */
#include "support/support.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELP_END "q:quit"
#define LEFT_SCREEN "\x1b[?1006l\x1b[?1002l\x1b[?25h\x1b[?1049l"

static int keyboard, terminal;
static pid_t viewer, session;
static char heard[1 << 22];
static size_t heard_size, read_up_to;

/* Plays the shell, so that Ctrl-Z has a parent to stop for. Exits as a shell reports its job. */
static void run_as_job(const char *command, int report) {
    setsid();
    ioctl(terminal, TIOCSCTTY, 0);
    const pid_t job = fork();
    if (job == 0) {
        setpgid(0, 0);
        signal(SIGTTOU, SIG_IGN);
        tcsetpgrp(terminal, getpid());
        const int usual[] = {SIGTTOU, SIGINT, SIGTERM, SIGTSTP};
        for (size_t i = 0; i < TEX_COUNT_OF(usual); i++)
            signal(usual[i], SIG_DFL);
        for (int fd = 0; fd < 3; fd++)
            dup2(terminal, fd);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    int status = 0;
    if (write(report, &job, sizeof job) < 0)
        _exit(126);
    while (waitpid(job, &status, WUNTRACED) == job && WIFSTOPPED(status))
        dprintf(terminal, "[stopped]");
    _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

static void start_command(const char *words) {
    int report[2];
    ck_assert_int_eq(pipe(report), 0);
    ck_assert_int_eq(
        openpty(&keyboard, &terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 120}),
        0);
    const char *command = text_of("exec '%s' %s --display blocks", TEXKIT_PROGRAM, words);
    session = fork();
    if (session == 0) {
        close(keyboard);
        run_as_job(command, report[1]);
    }
    ck_assert_int_eq(read(report[0], &viewer, sizeof viewer), sizeof viewer);
}

static void start(const char *flags) {
    start_command(text_of("preview %s", flags));
}

/* Gives what was drawn since the last call, up to the end of `words`. */
static const char *expect(const char *words) {
    const char *found = NULL;
    while (!(found = strstr(heard + read_up_to, words))) {
        ASSERT_QUIETLY(poll(&(struct pollfd){.fd = keyboard, .events = POLLIN}, 1, 20000) == 1,
                       "never saw \"%s\"", words);
        const ssize_t size = read(keyboard, heard + heard_size, sizeof heard - heard_size - 1);
        ASSERT_QUIETLY(size > 0, "the output ended before \"%s\"", words);
        heard_size += (size_t)size;
    }
    const char *start = heard + read_up_to;
    read_up_to = (size_t)(found - heard) + strlen(words);
    return text_of("%.*s", (int)(heard + read_up_to - start), start);
}

static void type(const char *keys) {
    ck_assert_int_eq(write(keyboard, keys, strlen(keys)), (ssize_t)strlen(keys));
}

static bool is_as_usual(void) {
    struct termios modes;
    return tcgetattr(terminal, &modes) == 0 && modes.c_lflag & ECHO && modes.c_lflag & ICANON;
}

static int finish(void) {
    int status = 0;
    waitpid(session, &status, 0);
    return WEXITSTATUS(status);
}

static const char *quit(void) {
    type("q");
    expect(LEFT_SCREEN);
    const char *command = expect("\r\n");
    ck_assert_int_eq(finish(), 0);
    return text_of("%.*s", (int)strlen(command) - 2, command);
}

static const struct {
    const char *keys, *flag;
} controls[] = {
    {"\x1b[C", "--light 0.174,0,0.985"},
    {"\x1bOA", "--light 0,0.174,0.985"},
    {"\x1b[<0;1;1M\x1b[<32;2;2M\x1b[<0;2;2m", "--light -0."},
    {"dds", "--turn 20,10"},
    {"\x1b[1;2D", "--turn -10,0"},
    {"\x1b[<2;60;9M\x1b[<34;55;9M", "--turn -"},
    {"1", "--albedo none"},
    {"2", "--normal none"},
    {"3", "--mask none"},
    {"4", "--ramp none"},
    {"5", "--tint none"},
    {"vv", "--view normal"},
    {"m", "--model lit"},
    /* The material's 60, times and over 1.25. */
    {"G", "--gloss 75"},
    {"\x1b[<65;1;1M", "--gloss 48"},
    {"bbb", "--bump-scale 0.25"},
    {"+", "--zoom 1.25"},
    {"--", "--zoom 0.64"},
    {"DDW", "--pan 0.4,0.2"},
    {"nnnnh", "--shadows"},
    {"n", "--mesh plane"},
    {"N", "--mesh torus"},
    {"p", "--model pbr"},
};

START_TEST(the_printed_command_gives_what_was_on_screen) {
    ASSERT_EXITS(shell("cp \"$SOURCE\"/presets/materials/* . && mv toon.json \"it's a.json\" && "
                       "sed -i 's/\"source\": \"joints\",//' it*.json"),
                 0);
    start("--interactive \"it's a.json\" --tint 'linear-gradient(#fff, #f88)' --light 0,0,1 "
          "--size 40 -o seen.png");
    const char *before = expect(HELP_END);
    type(controls[_i].keys);
    ck_assert(strcmp(strstr(before, "\x1b[38"), strstr(expect(HELP_END), "\x1b[38")) != 0);
    const char *command = quit();
    ASSERT_CONTAINS(command, controls[_i].flag);
    ASSERT_EXITS(shell("%s -o pasted.png && cmp seen.png pasted.png >&2", command), 0);
}
END_TEST

START_TEST(toggling_twice_and_resetting_leave_no_flag) {
    start("--interactive --ramp warm-cool");
    expect(HELP_END);
    type("Gwvr441+-nnnnn\x1b[99~");
    ck_assert_str_eq(quit(), "texkit preview --ramp warm-cool");
}
END_TEST

static const struct {
    const char *start, *keys, *status, *command;
} journeys[] = {
    {"--ramp atlas.json", "t", "row cool", "--ramp atlas.json --ramp-row 1"},
    {"--ramp atlas.json", "T", "row dull", "--ramp atlas.json --ramp-row 2"},
    {"--ramp atlas.json --ramp-row cool", "tttB", "bump 1.25  row cool",
     "--ramp atlas.json --ramp-row cool --bump-scale 1.25"},
    {"tower.obj", "ffFh", "focus pbr-stone  shadows", "tower.obj --focus pbr-stone --shadows"},
    {"tower.obj", "fFB", "bump 1.25", "tower.obj --bump-scale 1.25"},
    {"tower.obj", "n+", "zoom 1.25", "--mesh sphere --zoom 1.25"},
    {"tower.obj", "nnnnnn1", "1:albedo(off)", "tower.obj --albedo none"},
};

START_TEST(rows_and_shapes_go_round) {
    ASSERT_EXITS(shell("cp \"$SOURCE\"/presets/materials/* ."), 0);
    write_text("atlas.json", "{\"rows\": [{\"name\": \"warm\", \"input\": \"gold\"},"
                             "{\"name\": \"cool\", \"input\": \"ice\"},"
                             "{\"name\": \"dull\", \"input\": \"clay\"}]}");
    start(text_of("--interactive %s", journeys[_i].start));
    expect(HELP_END);
    type(journeys[_i].keys);
    expect(journeys[_i].status);
    ck_assert_str_eq(quit(), text_of("texkit preview %s", journeys[_i].command));
}
END_TEST

static const struct {
    const char *words, *status;
} live_commands[] = {{"preview --interactive", HELP_END},
                     {"preview --watch", "Watching"},
                     {"build m.json -o out --watch", "Watching"}};

START_TEST(it_follows_the_window) {
    write_text("m.json", "{}");
    start_command(live_commands[_i].words);
    const size_t small = strlen(expect(live_commands[_i].status));
    ioctl(keyboard, TIOCSWINSZ, &(struct winsize){.ws_row = 60, .ws_col = 200});
    ck_assert_uint_gt(strlen(expect(live_commands[_i].status)), 2 * small);
    type("\x03");
    ck_assert_int_eq(finish(), 128 + SIGINT);
}
END_TEST

static const struct {
    const char *keys;
    int status;
} endings[] = {{"q", 0}, {"\x1b", 0}, {"\x03", 128 + SIGINT}, {NULL, 128 + SIGTERM}};

START_TEST(every_ending_restores_the_terminal) {
    start("--interactive");
    expect(HELP_END);
    ck_assert(!is_as_usual());
    if (endings[_i].keys)
        type(endings[_i].keys);
    else
        kill(viewer, SIGTERM);
    expect(LEFT_SCREEN);
    expect("texkit preview");
    ck_assert(is_as_usual());
    ck_assert_int_eq(finish(), endings[_i].status);
}
END_TEST

START_TEST(control_z_lends_the_terminal_back) {
    start("--interactive");
    for (int round = 0; round < 2; round++) {
        expect(HELP_END);
        ck_assert(!is_as_usual());
        type("\x1a");
        ASSERT_CONTAINS(expect("[stopped]"), LEFT_SCREEN);
        ck_assert(is_as_usual());
        kill(viewer, SIGCONT);
    }
    expect(HELP_END);
    quit();
}
END_TEST

START_TEST(watching_outlives_a_broken_file) {
    write_text("m.json", "{\"ramp\": \"r.json\"}");
    write_text("r.json", "{\"stops\": [\"red\", \"blue\"]}");
    start(_i ? "m.json --watch --interactive" : "m.json --watch");
    const char *drawn = _i ? HELP_END : "Watching";
    expect(drawn);
    type(_i ? "G" : "");
    write_text("r.json", "{\"stops\": [\"red\", \"bleu\"]}");
    expect("bleu");
    write_text("new.json", "{\"preview\": {\"bump-scale\": 7}}");
    rename("new.json", "m.json");
    expect(_i ? "gloss 25  bump 7" : drawn);
    type("\x03");
    ck_assert_int_eq(finish(), 128 + SIGINT);
}
END_TEST

static void replace_file(const char *path, const char *text) {
    write_text("new", text);
    ck_assert_int_eq(rename("new", path), 0);
}

START_TEST(a_broken_mesh_leaves_the_last_picture_up) {
    static const char square[] = "mtllib m.mtl\nusemtl m\nvt 0 0\nv 0 0 0\nv 1 0 0\nv 1 1 0\n"
                                 "v 0 1 0\nf 1/1 2/1 3/1 4/1\n";
    setenv("COLORTERM", "truecolor", 1);
    write_text("m.obj", square);
    write_text("m.mtl", "newmtl m\nKd 1 0 0\n");
    start(_i ? "m.obj --view albedo --watch --interactive" : "m.obj --view albedo --watch");
    const char *drawn = _i ? HELP_END : "Watching";
    ASSERT_CONTAINS(expect(drawn), "2;255;0;0");
    replace_file("m.obj", "v 0 0 0\nf 1 2 3\n");
    ASSERT_CONTAINS(expect("m.obj: "), "2;255;0;0");
    replace_file("m.obj", square);
    expect("2;255;0;0");
    replace_file("m.mtl", "newmtl m\nKd 0 0 1\n");
    expect("2;0;0;255");
    type("\x03");
    ck_assert_int_eq(finish(), 128 + SIGINT);
}
END_TEST

START_TEST(a_deleted_picture_comes_back) {
    start("--mesh cube --size 16 --watch -o seen.png");
    expect("Watching");
    ck_assert_int_eq(unlink("seen.png"), 0);
    expect("Watching");
    ck_assert(file_exists("seen.png"));
    type("\x03");
    ck_assert_int_eq(finish(), 128 + SIGINT);
}
END_TEST

START_TEST(watching_never_feeds_on_its_own_picture) {
    const shell_result result = shell("texkit ramp ink -o a.png && cp a.png b.png && texkit "
                                      "preview --albedo a.png --watch -o a.png");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "is an input");
    ASSERT_EXITS(shell("cmp a.png b.png"), 0);
}
END_TEST

TEST_MAIN(EACH(rows_and_shapes_go_round, journeys),
          TIMES(a_broken_mesh_leaves_the_last_picture_up, 2), ONCE(a_deleted_picture_comes_back),
          ONCE(watching_never_feeds_on_its_own_picture),
          EACH(the_printed_command_gives_what_was_on_screen, controls),
          ONCE(toggling_twice_and_resetting_leave_no_flag),
          EACH(it_follows_the_window, live_commands),
          EACH(every_ending_restores_the_terminal, endings),
          ONCE(control_z_lends_the_terminal_back), TIMES(watching_outlives_a_broken_file, 2))
