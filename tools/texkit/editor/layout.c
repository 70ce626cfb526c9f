#include "editor/editor.h"
#include "term/grid.h"
#include "term/text.h"

#include <math.h>

enum {
    MARGIN = 1,
    HINT_GAP = 2,
    HINT_LINES = 2, /* at least, for a long warning to run on into */
    STRIP_ROWS = 2,
    LEAST_PICTURE_ROWS = 3,
    LARGEST_SIDE = 1024, /* more pixels would only slow each key */
    ROOMY_ROWS = 30      /* from here on, blank lines part the screen's bands */
};

/* Gives how many lines they take. */
static uint32_t flow_hints(editor_layout *layout) {
    uint32_t column = MARGIN;
    uint32_t line = 0;
    for (size_t i = 0; i < layout->hint_count; i++) {
        const editor_hint *hint = layout->hints[i];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): editor_hints fills that many.
        const uint32_t width = term_text_columns(hint->shown) + 1 + term_text_columns(hint->action);
        if (column > MARGIN && column + width > layout->window.columns) {
            column = MARGIN;
            line++;
        }
        layout->hint_areas[i] = (term_area){column, line, width, 1};
        column += width + HINT_GAP;
    }
    return TEX_MAX(line + 1, HINT_LINES);
}

/* The picture is square. It and the list stand together in the middle of `body`. */
static void fill_body(editor_layout *layout, term_area body) {
    const term_window *window = &layout->window;
    const uint32_t room = body.columns - LIST_COLUMNS - 2 * MARGIN;
    layout->side =
        TEX_MIN(TEX_MIN(room * window->cell_width, body.rows * window->cell_height), LARGEST_SIDE);
    const uint32_t columns = term_cells(layout->side, window->cell_width);
    const uint32_t rows = term_cells(layout->side, window->cell_height);
    const uint32_t spare = (room - columns) / 3;
    layout->picture = (term_area){MARGIN + spare, body.row + (body.rows - rows) / 2, columns, rows};
    layout->list = (term_area){2 * (MARGIN + spare) + columns, body.row, LIST_COLUMNS, body.rows};
}

static void scroll_to_setting(editor *state) {
    tex_edit_setting setting;
    const size_t chosen = editor_chosen_setting(state, &setting);
    const size_t count = tex_edit_setting_count(state->edit);
    const size_t rows = state->layout.list.rows;
    /* A line on either side stays in sight, to show that there is more. */
    size_t first = TEX_MIN(state->first_line, chosen - (chosen > 0));
    first = TEX_MAX(first + rows, chosen + 2) - rows;
    state->first_line = TEX_MIN(first, TEX_MAX(count, rows) - rows);
}

void editor_arrange(editor *state) {
    editor_layout *layout = &state->layout;
    const editor_layout old = *layout;
    *layout = (editor_layout){.window = term_window_of(state->screen.display)};
    const uint32_t columns = layout->window.columns;
    const uint32_t rows = layout->window.rows;
    /* Room for the most keys is kept in every mode, so that the picture stays put. */
    layout->hint_count = editor_hints(state, EDITOR_ADJUSTING, layout->hints);
    const uint32_t most_lines = flow_hints(layout);
    layout->hint_count = editor_hints(state, state->mode, layout->hints);
    const uint32_t own_lines = flow_hints(layout);
    const uint32_t hint_lines = TEX_MAX(most_lines, own_lines);
    const uint32_t gap = rows >= ROOMY_ROWS;
    /* A model stays under the mouse, whether the part that was clicked has a ramp or not. */
    const bool has_strip =
        tex_edit_chosen(state->edit, false).ramp || tex_edit_part_at(state->edit, false, 0);
    const uint32_t ramp_rows = has_strip ? STRIP_ROWS + 1 : 0;
    const uint32_t fixed_rows = 1 + 3 * gap + ramp_rows + 1 + hint_lines;
    layout->fits = rows >= fixed_rows + LEAST_PICTURE_ROWS &&
                   columns >= LIST_COLUMNS + 2 * MARGIN + 2 * LEAST_PICTURE_ROWS;
    if (layout->fits) {
        const uint32_t inner = columns - 2 * MARGIN;
        const uint32_t status_row = rows - hint_lines - gap - 1;
        fill_body(layout, (term_area){0, 1 + gap, columns, rows - fixed_rows});
        layout->strip =
            (term_area){MARGIN, status_row - ramp_rows, inner, ramp_rows ? STRIP_ROWS : 0};
        layout->markers = (term_area){MARGIN, status_row - 1, inner, ramp_rows > 0};
        layout->status = (term_area){MARGIN, status_row, inner, 1};
        for (size_t i = 0; i < layout->hint_count; i++)
            layout->hint_areas[i].row += rows - hint_lines;
        scroll_to_setting(state);
    } else {
        layout->hint_count = 0;
    }
    state->picture.stale |= layout->side != old.side;
    state->needs_wipe |= columns != old.window.columns || rows != old.window.rows ||
                         layout->list.rows != old.list.rows || layout->side != old.side;
}

uint32_t editor_stop_column(const editor_layout *layout, tex_edit_choice choice, size_t stop) {
    const tex_stop *stops = NULL;
    tex_ramp_stops(choice.ramp, choice.ramp_row, &stops);
    const double t = choice.reversed ? 1 - stops[stop].position : stops[stop].position;
    return layout->strip.column +
           (uint32_t)lround(tex_clamp(t, 0, 1) * (layout->strip.columns - 1));
}
