/* Draws the editor. Text is drawn afresh each time, and the model only when it has changed. */
#include "core/path.h"
#include "editor/editor.h"
#include "term/canvas.h"
#include "term/cells.h"
#include "term/picture.h"
#include "term/text.h"

#include <math.h>
#include <string.h>

#define PLAIN "\033[0m"
#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define INVERSE "\033[7m"
#define ERASE_RIGHT "\033[K"
#define ERASE_LINE "\033[2K"
#define ERASE_ALL "\033[H\033[J"

enum { MODEL_PICTURE, STRIP_PICTURE };

static bool is_ascii(const editor *state) {
    return state->layout.window.display == TERM_DISPLAY_ASCII;
}

/* Fills exactly `columns` cells, from the left. */
static void print_field(tex_buffer *out, const char *text, uint32_t columns) {
    const uint32_t used = TEX_MIN(term_text_columns(text), columns);
    term_print_centered(out, text, used);
    tex_buffer_print(out, "%*s", (int)(columns - used), "");
}

static void begin_line(tex_buffer *out, term_area area) {
    term_move_to(out, area.column, area.row);
    tex_buffer_print(out, ERASE_LINE);
}

static void describe_choice(char text[TEX_MESSAGE_SIZE], const tex_edit *edit) {
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    const char *part = tex_edit_chosen_part(edit);
    char row[TEX_MESSAGE_SIZE / 2] = "";
    if (choice.row_count > 1) {
        const char *name = tex_ramp_row_name(choice.ramp, choice.ramp_row);
        tex_format_text(row, sizeof row, "row %zu of %zu: %.60s%s%s, ", choice.row + 1,
                        choice.row_count, name, name[0] && choice.slot == TEX_KIND_TINT ? " " : "",
                        choice.slot == TEX_KIND_TINT ? "tint"
                        : name[0]                    ? ""
                                                     : "ramp");
    }
    tex_format_text(text, TEX_MESSAGE_SIZE, "%s%.60s", part ? "part " : "",
                    part                               ? part
                    : tex_edit_part_at(edit, false, 0) ? "all parts"
                                                       : "");
    const size_t used = strlen(text);
    if (choice.ramp)
        tex_format_text(text + used, TEX_MESSAGE_SIZE - used, "%s%sstop %zu of %zu",
                        used ? ", " : "", row, choice.stop + 1, choice.stop_count);
}

static void draw_title(tex_buffer *out, const editor *state) {
    const uint32_t columns = state->layout.status.columns;
    const char *standing = state->shows_saved                  ? "  showing the saved look"
                           : tex_edit_is_modified(state->edit) ? "  unsaved changes"
                           : tex_edit_is_new(state->edit)      ? "  new file"
                                                               : "";
    char choice[TEX_MESSAGE_SIZE];
    describe_choice(choice, state->edit);
    const char *name = tex_path_name(state->path);
    const uint32_t room = columns - term_text_columns(standing);
    const uint32_t right = TEX_MIN(term_text_columns(choice), room * 2 / 3);
    const uint32_t left = TEX_MIN(term_text_columns(name), room - right - 1);
    begin_line(out, (term_area){.column = state->layout.status.column});
    tex_buffer_print(out, BOLD);
    print_field(out, name, left);
    tex_buffer_print(out, PLAIN "%s%*s", standing, (int)(room - left - right), "");
    print_field(out, choice, right);
}

static void print_color(tex_buffer *out, const editor *state, term_layer layer, tex_color srgb) {
    uint8_t rgb[3];
    for (size_t i = 0; i < 3; i++)
        rgb[i] = (uint8_t)lround(tex_clamp(srgb.components[i], 0, 1) * UINT8_MAX);
    term_print_color(out, &state->layout.window, layer, rgb);
}

static void draw_setting(tex_buffer *out, const editor *state, const tex_edit_setting *setting,
                         bool is_chosen) {
    const bool has_arrows = is_chosen && setting->adjustable;
    tex_buffer_print(out, "%s", is_chosen ? INVERSE : "");
    print_field(out, setting->label, LIST_LESS - LIST_KEY - 2);
    if (setting->is_color) {
        tex_buffer_print(out, " " PLAIN);
        print_color(out, state, TERM_BACKGROUND, setting->color);
        tex_buffer_print(out, "  " PLAIN "%s ", is_chosen ? INVERSE : "");
    } else {
        tex_buffer_print(out, "  %c ", has_arrows ? '<' : ' ');
    }
    tex_buffer_print(out, "%s", setting->value[0] ? "" : FAINT);
    print_field(out, setting->value[0] ? setting->value : "default", LIST_MORE - LIST_VALUE);
    tex_buffer_print(out, "%c" PLAIN, has_arrows ? '>' : ' ');
}

static void draw_list(tex_buffer *out, const editor *state) {
    const term_area list = state->layout.list;
    const size_t count = tex_edit_setting_count(state->edit);
    tex_edit_setting setting;
    const size_t chosen = editor_chosen_setting(state, &setting);
    tex_edit_setting above = {0};
    for (uint32_t line = 0; line < list.rows; line++) {
        const size_t index = state->first_line + line;
        term_move_to(out, list.column, list.row + line);
        tex_buffer_print(out, ERASE_RIGHT);
        if (!tex_edit_setting_at(state->edit, index, &setting))
            continue;
        if (line + 1 == list.rows && index + 1 < count) {
            tex_buffer_print(out, FAINT "%*s%zu more; PgDn goes by groups" PLAIN, LIST_KEY, "",
                             count - index);
            continue;
        }
        tex_buffer_print(out, BOLD);
        print_field(out, editor_same_group(&above, &setting) ? "" : setting.heading, LIST_KEY - 1);
        tex_buffer_print(out, PLAIN " ");
        draw_setting(out, state, &setting, index == chosen);
        above = setting;
    }
}

static tex_status draw_strip(tex_buffer *out, editor *state, tex_edit_choice choice,
                             tex_error *error) {
    const editor_layout *layout = &state->layout;
    const uint32_t width = layout->strip.columns * layout->window.cell_width;
    const uint32_t height = layout->strip.rows * layout->window.cell_height;
    tex_image strip;
    TRY(tex_image_create(&strip, (tex_shape){width, height, 3, TEX_SAMPLE_U8}, error));
    uint8_t *pixel = strip.pixels;
    for (uint32_t x = 0; x < width; x++) {
        const tex_color color = tex_ramp_evaluate(choice.ramp, choice.ramp_row, x / (width - 1.0));
        for (size_t i = 0; i < 3; i++)
            *pixel++ = (uint8_t)lround(color.components[i] * UINT8_MAX);
    }
    for (uint32_t y = 1; y < height; y++)
        memcpy(tex_image_row(&strip, y), strip.pixels, tex_row_bytes(strip.shape));
    const tex_status status =
        term_print_at(out, &state->screen, &layout->window, &(term_panel){.image = &strip},
                      layout->strip, STRIP_PICTURE, error);
    tex_image_free(&strip);
    return status;
}

static void draw_markers(tex_buffer *out, const editor *state, tex_edit_choice choice) {
    const editor_layout *layout = &state->layout;
    begin_line(out, layout->markers);
    for (size_t i = 0; i <= choice.stop_count; i++) {
        const bool is_chosen = i == choice.stop_count; /* last, so that it is on top */
        term_move_to(out, editor_stop_column(layout, choice, is_chosen ? choice.stop : i),
                     layout->markers.row);
        tex_buffer_print(out, "%s%s" PLAIN, is_chosen ? BOLD : FAINT,
                         is_ascii(state) ? (is_chosen ? "^" : "'") : (is_chosen ? "▲" : "△"));
    }
}

static void print_prompt(tex_buffer *out, const editor *state, const char *key, uint32_t columns) {
    const char *typed = state->typed;
    const uint32_t label = term_text_columns(key) + 2;
    while (*typed && label + term_text_columns(typed) >= columns)
        tex_next_character(&typed);
    tex_buffer_print(out, BOLD "%s: " PLAIN, key);
    term_print_centered(out, typed, term_text_columns(typed));
    tex_buffer_print(out, INVERSE " " PLAIN);
}

/* A long warning runs on over the keys, which the next key brings back. Gives whether it did. */
static bool print_warning(tex_buffer *out, const editor *state, const char *text) {
    const term_area status = state->layout.status;
    uint32_t row = status.row;
    for (; *text && row < state->layout.window.rows; row++) {
        begin_line(out, (term_area){.column = status.column, .row = row});
        tex_buffer_print(out, BOLD);
        text = term_print_line(out, text, status.columns);
        tex_buffer_print(out, PLAIN);
    }
    return row > status.row + 1;
}

static const char *question(const editor *state) {
    if (state->mode == EDITOR_ASKS_TO_RESTORE)
        return state->unsaved_is_older
                   ? "Restore the changes that were left unsaved? The file has changed since."
                   : "Restore the changes that were left unsaved last time?";
    return state->mode == EDITOR_ASKS_TO_SAVE ? "Save the changes before leaving?"
                                              : "Another program has changed the file.";
}

static bool draw_status(tex_buffer *out, const editor *state) {
    const uint32_t columns = state->layout.status.columns;
    tex_edit_setting setting;
    editor_chosen_setting(state, &setting);
    begin_line(out, state->layout.status);
    if (state->message[0] && state->message_is_warning)
        return print_warning(out, state, state->message);
    if (state->mode == EDITOR_TYPING) {
        print_prompt(out, state, setting.label, columns);
    } else if (state->mode != EDITOR_ADJUSTING) {
        print_warning(out, state, question(state));
    } else if (state->message[0] || state->picture.failure.status != TEX_OK) {
        print_field(out, state->message[0] ? state->message : state->picture.failure.message,
                    columns);
    } else {
        tex_buffer_print(out, FAINT);
        print_field(out, setting.help, columns);
        tex_buffer_print(out, PLAIN);
    }
    return false;
}

static void draw_hints(tex_buffer *out, const editor *state) {
    const editor_layout *layout = &state->layout;
    for (size_t i = 0; i < layout->hint_count; i++) {
        const editor_hint *hint = layout->hints[i];
        term_move_to(out, layout->hint_areas[i].column, layout->hint_areas[i].row);
        tex_buffer_print(out, BOLD "%s" PLAIN " %s",
                         is_ascii(state) && hint->in_ascii ? hint->in_ascii : hint->shown,
                         hint->action);
    }
}

static tex_status draw_model(tex_buffer *out, editor *state, tex_error *error) {
    const editor_layout *layout = &state->layout;
    const term_area area = layout->picture;
    const term_panel panel = {.image = &state->picture.frame};
    if (term_draws_with_text(layout->window.display))
        return term_print_at(out, &state->screen, &layout->window, &panel, area, MODEL_PICTURE,
                             error);
    /* Only kitty takes the last picture away by itself. */
    const bool erases =
        state->picture.changed_outline && layout->window.display != TERM_DISPLAY_KITTY;
    for (uint32_t row = 0; erases && row < area.rows; row++) {
        term_move_to(out, area.column, area.row + row);
        tex_buffer_print(out, "\033[%uX", area.columns);
    }
    tex_image picture;
    TRY(term_picture_of(&picture, &panel, layout->side, layout->side, error));
    term_move_to(out, area.column, area.row);
    const tex_status status =
        term_print_pixels(out, &layout->window, &picture, MODEL_PICTURE, error);
    state->screen.panels_drawn = TEX_MAX(state->screen.panels_drawn, MODEL_PICTURE + 1);
    tex_image_free(&picture);
    return status;
}

static tex_status draw_everything(tex_buffer *out, editor *state, tex_error *error) {
    const editor_layout *layout = &state->layout;
    const tex_edit_choice choice = tex_edit_chosen(state->edit, state->shows_saved);
    const bool has_strip = choice.ramp && layout->strip.rows > 0;
    if (state->picture.unsent && state->picture.frame.pixels)
        TRY(draw_model(out, state, error));
    if (state->picture.unsent && has_strip)
        TRY(draw_strip(out, state, choice, error));
    state->picture.unsent = state->picture.changed_outline = false;
    draw_title(out, state);
    draw_list(out, state);
    if (has_strip)
        draw_markers(out, state, choice);
    for (uint32_t row = layout->status.row + 1; row < layout->window.rows; row++)
        begin_line(out, (term_area){.row = row});
    if (!draw_status(out, state))
        draw_hints(out, state);
    return TEX_OK;
}

static void draw_apology(tex_buffer *out, const editor *state) {
    const char *text = state->mode == EDITOR_ASKS_TO_SAVE ? "Save the changes? y or n"
                       : state->mode == EDITOR_ASKS_TO_RESTORE
                           ? "Restore the unsaved changes? y or n"
                       : state->mode == EDITOR_ASKS_TO_OVERWRITE
                           ? "Another program has changed the file. o overwrites it; Esc goes back"
                           : "The window is too small. Enlarge it, or press q";
    tex_buffer_print(out, ERASE_ALL);
    for (uint32_t row = 0; *text && row < state->layout.window.rows; row++) {
        term_move_to(out, 0, row);
        text = term_print_line(out, text, state->layout.window.columns);
    }
}

tex_status editor_draw(editor *state, tex_error *error) {
    tex_buffer out = {0};
    tex_status status = TEX_OK;
    tex_buffer_print(&out, TERM_BEGIN_FRAME);
    if (state->needs_wipe) {
        term_keep_pictures(&out, &state->screen, &state->layout.window, 0);
        tex_buffer_print(&out, ERASE_ALL);
        state->picture.unsent = true;
    }
    state->needs_wipe = false;
    if (state->layout.fits)
        status = draw_everything(&out, state, error);
    else
        draw_apology(&out, state);
    tex_buffer_print(&out, TERM_END_FRAME);
    if (status == TEX_OK)
        status = term_send(&out, error);
    tex_buffer_free(&out);
    return status;
}
