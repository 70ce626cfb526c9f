#include "support/support.h"

#include <tex/file.h>

static const char *draw(const char *environment, const char *display) {
    const shell_result result =
        shell("env -i PATH=\"$PATH\" %s texkit convert in.png --display %s", environment, display);
    ASSERT_EXITS(result, 0);
    return result.out;
}

/* Repeats a pattern of RGBA pixels, row after row. */
static void save_pattern(uint32_t width, uint32_t height, const void *pattern, size_t size) {
    tex_image image = random_image((tex_shape){width, height, 4, TEX_SAMPLE_U8}, 0);
    for (size_t i = 0; i < 4 * tex_pixel_count(image.shape); i++)
        ((uint8_t *)image.pixels)[i] = ((const uint8_t *)pattern)[i % size];
    ASSERT_OK(tex_image_save(&image, "in.png", NULL, &last_error));
    tex_image_free(&image);
}

#define KITTY "\033_G"
#define ITERM "\033]1337;File="
#define SIXEL "\033P"
#define TRUE_COLOR "\033[38;2;255;135;0m"
#define INDEXED "\033[38;5;208m"
#define ASCII "********\n"

static const char *const choices[][3] = {
    {"TERM=xterm-kitty", "auto", KITTY},
    {"TERM=xterm-ghostty", "auto", KITTY},
    {"TERM=xterm-256color KITTY_WINDOW_ID=1", "auto", KITTY},
    {"TERM=xterm-256color TERM_PROGRAM=iTerm.app", "auto", ITERM},
    {"TERM=xterm-256color LC_TERMINAL=iTerm2", "auto", ITERM},
    {"TERM_PROGRAM=WezTerm KITTY_WINDOW_ID=1", "auto", ITERM},
    {"TERM=foot", "auto", SIXEL},
    {"TERM=xterm-kitty TMUX=/tmp/t,1,0 COLORTERM=truecolor", "auto", TRUE_COLOR},
    {"TERM=tmux-256color LC_TERMINAL=iTerm2", "auto", INDEXED},
    {"TERM=screen KITTY_WINDOW_ID=1", "auto", INDEXED},
    {"TERM=xterm TERM_PROGRAM=vscode KITTY_WINDOW_ID=1 COLORTERM=24bit", "auto", TRUE_COLOR},
    {"TERM=xterm-256color TERM_PROGRAM=Apple_Terminal", "auto", INDEXED},
    {"TERM=xterm-256color", "auto", INDEXED},
    {"TERM=xterm-direct", "auto", TRUE_COLOR},
    {"TERM=xterm-kitty NO_COLOR=1", "auto", ASCII},
    {"TERM=xterm-kitty NO_COLOR=", "auto", KITTY},
    {"TERM=dumb", "auto", ASCII},
    {"NO_COLOR=1", "blocks", TRUE_COLOR},
    {"TERM=xterm-kitty", "blocks", TRUE_COLOR},
    {"TERM=xterm-kitty", "ascii", ASCII},
    {"TERM=xterm", "SIXEL", SIXEL},
};

START_TEST(the_environment_chooses_unless_the_flag_does) {
    save_pattern(8, 8, (uint8_t[]){255, 135, 0, 255}, 4);
    const char *out = draw(choices[_i][0], choices[_i][1]);
    ASSERT_CONTAINS(out, choices[_i][2]);
    ck_assert(strcmp(choices[_i][2], ASCII) != 0 || !strchr(out, '\033'));
}
END_TEST

START_TEST(half_blocks_leave_transparency_to_the_background) {
    static const uint8_t rows[2][7][4] = {
        {{0}, {1, 2, 3, 255}, {9, 9, 9, 127}, {1, 2, 3, 128}, {1, 2, 3, 255}},
        {{0}, {0}, {4, 5, 6, 255}, {4, 5, 6, 255}, {4, 5, 6, 255}},
    };
    save_pattern(7, 2, rows, sizeof rows);
    ASSERT_CONTAINS(draw("", "blocks"), " \033[38;2;1;2;3m▀\033[38;2;4;5;6m▄"
                                        "\033[38;2;1;2;3m\033[48;2;4;5;6m▀▀\033[49m  \033[0m\n");
    ASSERT_CONTAINS(draw("", "ascii"), " ....  \n");
}
END_TEST

START_TEST(greys_use_the_256_colours_grey_ramp) {
    save_pattern(8, 8, (uint8_t[]){119, 118, 117, 255}, 4);
    ASSERT_CONTAINS(draw("TERM=xterm-256color", "blocks"), "\033[38;5;243m");
}
END_TEST

START_TEST(shrinking_averages_light_and_ignores_what_is_transparent) {
    static const uint8_t black_and_white[] = {0, 0, 0, 255, 255, 255, 255, 255};
    save_pattern(40, 40, black_and_white, sizeof black_and_white);
    ASSERT_CONTAINS(draw("COLUMNS=20", "blocks"), "38;2;188;188;188m");
    static const uint8_t one_hidden[] = {255, 0, 0, 0, 0, 90, 0, 255, 0, 90, 0, 255};
    save_pattern(60, 60, one_hidden, sizeof one_hidden);
    ASSERT_CONTAINS(draw("COLUMNS=20", "blocks"), "38;2;0;90;0m");
}
END_TEST

static const struct {
    uint32_t width, height;
    const char *environment;
    size_t columns, lines;
} sizes[] = {
    {512, 512, "", 42, 21},
    {512, 512, "COLUMNS=30 LINES=50", 30, 15},
    {512, 512, "COLUMNS=junk LINES=0", 42, 21},
    {300, 100, "COLUMNS=60", 60, 10},
    {32, 32, "", 32, 16},
    {2, 2, "", 24, 12},
    {256, 1, "", 80, 10},
    {1, 999, "", 1, 21},
    {512, 512, "COLUMNS=1 LINES=1", 1, 1},
};

START_TEST(the_picture_is_sized_to_the_window) {
    save_pattern(sizes[_i].width, sizes[_i].height, "\xFF", 1);
    size_t marks = 0;
    size_t lines = 0;
    for (const char *at = draw(sizes[_i].environment, "ascii"); *at; at++) {
        marks += *at == '@';
        lines += *at == '\n';
    }
    ck_assert_uint_eq(marks, sizes[_i].columns * sizes[_i].lines);
    ck_assert_uint_eq(lines, sizes[_i].lines + 1);
}
END_TEST

START_TEST(an_output_that_cannot_be_written_is_an_error) {
    save_pattern(8, 8, "\xFF", 1);
    const shell_result result = shell("texkit convert in.png --display blocks >/dev/full");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "standard output");
}
END_TEST

TEST_MAIN(EACH(the_environment_chooses_unless_the_flag_does, choices),
          ONCE(half_blocks_leave_transparency_to_the_background),
          ONCE(greys_use_the_256_colours_grey_ramp),
          ONCE(shrinking_averages_light_and_ignores_what_is_transparent),
          EACH(the_picture_is_sized_to_the_window, sizes),
          ONCE(an_output_that_cannot_be_written_is_an_error))
