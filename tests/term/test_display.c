/* Labels, grids and redraws, where the exact bytes can be written down. */
#include "support/support.h"

#include "term/display.h"

#include <stdio.h>

static uint8_t white[64 * 64];
static const tex_image square = {{6, 6, 1, TEX_SAMPLE_U8}, .pixels = white};
static const tex_image large = {{64, 64, 1, TEX_SAMPLE_U8}, .pixels = white};

static void capture(const char *columns, const char *lines) {
    memset(white, 255, sizeof white);
    setenv("COLUMNS", columns, 1);
    setenv("LINES", lines, 1);
    setenv("COLORTERM", "truecolor", 1);
    ck_assert_ptr_nonnull(freopen("out", "w", stdout));
}

/* What has been printed since the last call. */
static const char *captured(void) {
    fflush(stdout);
    const char *text = read_file("out", &(size_t){0});
    ck_assert_ptr_nonnull(freopen("out", "w", stdout));
    return text;
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static const char *const labels[][2] = {
    {"ab", "  ab  "},          {"石壁", " 石壁 "},         {"e\u0301e\u0301", "  e\u0301e\u0301  "},
    {"\033[2J\n\a", "?[2J??"}, {"\xC2\x9B\xFF", "  ??  "}, {"%s%n", " %s%n "},
    {"abcdefgh", "abc..."},    {"石壁石壁", "石... "},     {NULL, "      "},
};

START_TEST(a_label_fills_its_cells_as_text) {
    capture("14", "6");
    const term_panel panels[] = {{&square, labels[_i][0], false}, {&square, "second", false}};
    ASSERT_OK(term_show(panels, 2, TERM_DISPLAY_ASCII, &last_error));
    const char *line = "@@@@@@  @@@@@@\n";
    ck_assert_str_eq(captured(), text_of("%s%s%s%s  second\n", line, line, line, labels[_i][1]));
}
END_TEST

static const struct {
    size_t count;
    uint32_t side;
    size_t bands;
} grids[] = {{1, 42, 1}, {2, 39, 1}, {3, 25, 1}, {4, 18, 1}, {5, 18, 2}, {30, 18, 8}};

START_TEST(many_panels_wrap_and_stay_legible) {
    capture("80", "24");
    term_panel panels[30];
    for (size_t i = 0; i < TEX_COUNT_OF(panels); i++)
        panels[i] = (term_panel){.image = &large, .label = "x"};
    const size_t side = grids[_i].side;
    ck_assert_uint_eq(term_panel_side(grids[_i].count, TERM_DISPLAY_ASCII), side);
    ASSERT_OK(term_show(panels, grids[_i].count, TERM_DISPLAY_ASCII, &last_error));
    const char *out = captured();
    ck_assert_uint_eq(count_of(out, "@"), grids[_i].count * side * ((side + 1) / 2));
    ck_assert_uint_eq(count_of(out, "x"), grids[_i].count);
    ck_assert_uint_eq(count_of(out, "\n"), grids[_i].bands * ((side + 1) / 2 + 1));
}
END_TEST

START_TEST(alpha_that_holds_data_hides_nothing) {
    capture("80", "24");
    const tex_image packed = {{1, 1, 2, TEX_SAMPLE_U16}, .pixels = (uint16_t[]){65535, 0}};
    ASSERT_OK(term_show(&(term_panel){.image = &packed}, 1, TERM_DISPLAY_ASCII, &last_error));
    ck_assert_uint_eq(count_of(captured(), "@"), 0);
    ASSERT_OK(
        term_show(&(term_panel){&packed, .opaque = true}, 1, TERM_DISPLAY_ASCII, &last_error));
    ck_assert_uint_gt(count_of(captured(), "@"), 0);
}
END_TEST

START_TEST(a_swatch_stays_on_its_line) {
    capture("80", "24");
    const tex_image ramp = {{2, 1, 1, TEX_SAMPLE_F32}, .pixels = (float[]){0, 1}};
    term_swatch(&ramp, 4, TERM_DISPLAY_ASCII);
    ck_assert_str_eq(captured(), "..@@");
    term_swatch(&ramp, 1, TERM_DISPLAY_KITTY);
    ck_assert_str_eq(captured(), "\033[38;2;188;188;188m\033[48;2;188;188;188m▀\033[0m");
}
END_TEST

START_TEST(a_redraw_homes_the_cursor_and_keeps_to_the_window) {
    capture("10", "7");
    term_screen screen = {.display = TERM_DISPLAY_ASCII, .status_lines = 3};
    ck_assert_uint_eq(term_screen_side(&screen, 1), 6);
    const term_panel panel = {.image = &large, .label = "0123456789"};
    ASSERT_OK(term_redraw(&screen, &panel, 1, "one two three\n\033x\ndropped", &last_error));
    ck_assert_str_eq(captured(), "\033[?2026h\033[H"
                                 "  @@@@@@\033[K\r\n  @@@@@@\033[K\r\n  @@@@@@\033[K\r\n"
                                 "\033[K0123456789\r\n\033[Jone two\r\nthree\r\n?x\033[?2026l");
    const term_area area = screen.area;
    ck_assert(area.column == 2 && area.row == 0 && area.columns == 6 && area.rows == 3);
}
END_TEST

START_TEST(kitty_images_are_replaced_and_then_deleted) {
    capture("80", "24");
    term_screen screen = {.display = TERM_DISPLAY_KITTY};
    const term_panel panels[] = {{.image = &square}, {.image = &square}};
    ASSERT_OK(term_redraw(&screen, panels, 2, NULL, &last_error));
    const char *first = captured();
    ASSERT_CONTAINS(first, ",i=");
    const unsigned long id = strtoul(strstr(first, ",i=") + 3, NULL, 10);
    ASSERT_CONTAINS(first, text_of(",i=%lu,p=1,", id + 1));
    ASSERT_OK(term_redraw(&screen, panels, 1, NULL, &last_error));
    const char *second = captured();
    ASSERT_CONTAINS(second, text_of(",i=%lu,p=1,", id));
    ASSERT_CONTAINS(second, text_of("\033_Ga=d,d=I,i=%lu,q=2\033\\", id + 1));
    ck_assert_uint_eq(count_of(second, "a=d"), 1);
    term_remove(&screen);
    ASSERT_CONTAINS(captured(), text_of("\033_Ga=d,d=I,i=%lu,q=2\033\\", id));
}
END_TEST

START_TEST(sixels_are_erased_only_when_their_outline_changes) {
    capture("80", "24");
    term_screen screen = {.display = TERM_DISPLAY_SIXEL};
    const term_panel panels[] = {{.image = &large}, {.image = &large}, {.image = &square}};
    for (size_t i = 0; i < TEX_COUNT_OF(panels); i++) {
        white[0] = (uint8_t)i;
        ASSERT_OK(term_redraw(&screen, &panels[i], 1, NULL, &last_error));
        ck_assert_uint_eq(count_of(captured(), "\033[H\033[J"), i != 1);
    }
}
END_TEST

TEST_MAIN(EACH(a_label_fills_its_cells_as_text, labels),
          EACH(many_panels_wrap_and_stay_legible, grids), ONCE(alpha_that_holds_data_hides_nothing),
          ONCE(a_swatch_stays_on_its_line), ONCE(a_redraw_homes_the_cursor_and_keeps_to_the_window),
          ONCE(kitty_images_are_replaced_and_then_deleted),
          ONCE(sixels_are_erased_only_when_their_outline_changes))
