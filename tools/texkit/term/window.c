#include "term/window.h"

#include "common.h"
#include "core/text.h"
#include "platform/console.h"

#include <stdlib.h>

enum { VARIABLE_SIZE = 512 };
enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24, MOST_CELLS = 2000 };
/* Small for a cell, so that a picture sized by the guess still fits the cells kept for it. */
enum { GUESSED_CELL_WIDTH = 8, GUESSED_CELL_HEIGHT = 16 };

typedef struct clue {
    const char *variable;
    const char *pattern;
} clue;

/* The first match decides. */
static const struct {
    clue clue;
    term_display display;
} display_clues[] = {
    {{"NO_COLOR", "?*"}, TERM_DISPLAY_ASCII},
    {{"TERM", "dumb"}, TERM_DISPLAY_ASCII},
    /* Multiplexers and editors pass on the outer terminal's variables, but not its graphics. */
    {{"TMUX", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"STY", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"ZELLIJ", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"NVIM", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"VIM_TERMINAL", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"INSIDE_EMACS", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"TERM", "tmux*"}, TERM_DISPLAY_BLOCKS},
    {{"TERM", "screen*"}, TERM_DISPLAY_BLOCKS},
    /* Terminals that name themselves. */
    {{"TERM", "*kitty*"}, TERM_DISPLAY_KITTY},
    {{"TERM", "*ghostty*"}, TERM_DISPLAY_KITTY},
    {{"TERM", "wezterm*"}, TERM_DISPLAY_ITERM},
    {{"TERM", "foot*"}, TERM_DISPLAY_SIXEL},
    {{"TERM", "mlterm*"}, TERM_DISPLAY_SIXEL},
    {{"TERM", "contour*"}, TERM_DISPLAY_SIXEL},
    {{"TERM", "*sixel*"}, TERM_DISPLAY_SIXEL},
    {{"TERM_PROGRAM", "ghostty"}, TERM_DISPLAY_KITTY},
    {{"TERM_PROGRAM", "iTerm.app"}, TERM_DISPLAY_ITERM},
    {{"TERM_PROGRAM", "WezTerm"}, TERM_DISPLAY_ITERM},
    {{"TERM_PROGRAM", "mintty"}, TERM_DISPLAY_ITERM},
    /* Some other terminal, which inherits the last two if it was started from kitty or iTerm2. */
    {{"TERM_PROGRAM", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"TERM", "alacritty*"}, TERM_DISPLAY_BLOCKS},
    {{"XTERM_VERSION", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"VTE_VERSION", "?*"}, TERM_DISPLAY_BLOCKS},
    {{"KITTY_WINDOW_ID", "?*"}, TERM_DISPLAY_KITTY},
    {{"LC_TERMINAL", "iTerm2"}, TERM_DISPLAY_ITERM},
};

static const clue true_color_clues[] = {
    {"COLORTERM", "truecolor"}, {"COLORTERM", "24bit"}, {"TERM", "*-direct*"},
    {"TERM", "alacritty*"},     {"WT_SESSION", "?*"},
};

static bool holds(clue sought) {
    char value[VARIABLE_SIZE];
    tex_environment(value, sizeof value, sought.variable);
    return tex_wildcard_matches(sought.pattern, value);
}

static term_display likely_display(void) {
    for (size_t i = 0; i < COUNT_OF(display_clues); i++) {
        const term_display display = display_clues[i].display;
        if (holds(display_clues[i].clue))
            return display == TERM_DISPLAY_SIXEL && !TEX_HAS_SIXEL ? TERM_DISPLAY_BLOCKS : display;
    }
    return TERM_DISPLAY_BLOCKS;
}

static bool has_true_color(void) {
    for (size_t i = 0; i < COUNT_OF(true_color_clues); i++) {
        if (holds(true_color_clues[i]))
            return true;
    }
    /* With no terminal named, the output is bound for somewhere else: lose nothing. */
    const bool nameless = holds((clue){"TERM", ""}) || holds((clue){"TERM", "dumb"});
    return nameless || !term_draws_with_text(likely_display());
}

static uint32_t cell_count(unsigned long reported, const char *variable, uint32_t usual) {
    char text[VARIABLE_SIZE];
    tex_environment(text, sizeof text, variable);
    const unsigned long count = reported == 0 ? strtoul(text, NULL, 10) : reported;
    if (count == 0)
        return usual;
    return count < MOST_CELLS ? (uint32_t)count : MOST_CELLS;
}

term_window term_window_of(term_display display) {
    const tex_terminal_size size = tex_terminal_measure();
    term_window window = {
        .display = display == TERM_DISPLAY_AUTO ? likely_display() : display,
        .true_color = has_true_color(),
        .columns = cell_count(size.columns, "COLUMNS", USUAL_COLUMNS),
        .rows = cell_count(size.rows, "LINES", USUAL_ROWS),
        .cell_width = 1,
        .cell_height = 2,
    };
    if (!term_draws_with_text(window.display)) {
        const bool known = size.width > window.columns && size.height > window.rows;
        window.cell_width = known ? size.width / window.columns : GUESSED_CELL_WIDTH;
        window.cell_height = known ? size.height / window.rows : GUESSED_CELL_HEIGHT;
    }
    return window;
}
