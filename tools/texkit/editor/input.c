/* What keys and the mouse do in the editor. */
#include "editor/editor.h"

#include <math.h>
#include <string.h>

#define CONTROL(letter) ((letter) - 'a' + 1)

enum { FAST_STEPS = 5, GRAB_COLUMNS = 1 };

/* The editor's keys for the view, and the viewer's that they stand for. */
static const struct {
    int key;
    int in_viewer;
} view_keys[] = {{'i', 'w'},      {'j', 'a'},      {'k', 's'},       {'l', 'd'}, {'I', KEY_UP},
                 {'J', KEY_LEFT}, {'K', KEY_DOWN}, {'L', KEY_RIGHT}, {'+', '+'}, {'=', '+'},
                 {'-', '-'},      {'m', 'n'},      {'v', 'v'},       {'V', 'V'}, {'f', 'f'},
                 {'F', 'F'},      {'h', 'h'},      {'W', 'W'},       {'A', 'A'}, {'S', 'S'},
                 {'D', 'D'}};

static void choose_setting(editor *state, size_t index) {
    tex_edit_setting setting;
    if (!tex_edit_setting_at(state->edit, index, &setting))
        return;
    memcpy(state->setting, setting.name, sizeof state->setting);
    state->setting_index = index;
}

static size_t step_round(size_t index, size_t count, bool backward) {
    return count ? (index + (backward ? count - 1 : 1)) % count : 0;
}

/* Goes to the first setting of the next group, or of this or the last one. */
static void choose_group(editor *state, bool backward) {
    const size_t count = tex_edit_setting_count(state->edit);
    tex_edit_setting own;
    tex_edit_setting above;
    size_t index = editor_chosen_setting(state, &own);
    do {
        index = step_round(index, count, backward);
    } while (index > 0 && tex_edit_setting_at(state->edit, index, &own) &&
             tex_edit_setting_at(state->edit, index - 1, &above) &&
             editor_same_group(&own, &above));
    choose_setting(state, index);
}

/* Takes the outcome of a change. Whatever is changed is looked at as edited. */
static bool changed(editor *state, tex_status status, const tex_error *error) {
    if (status != TEX_OK)
        editor_say(state, true, "%s", error->message);
    state->picture.stale |= status == TEX_OK || state->shows_saved;
    state->shows_saved = false;
    return status == TEX_OK;
}

static void warn_of_flag(editor *state, const tex_edit_setting *setting) {
    char key[TEX_EDIT_NAME_SIZE];
    const char *start = setting->name + setting->group_length + 1;
    tex_format_text(key, sizeof key, "%.*s", (int)strcspn(start, "."), start);
    const bool of_preview = strncmp(setting->name, "preview.", setting->group_length + 1) == 0;
    if (of_preview && cli_given(state->picture.shown.call, key))
        editor_say(state, false, "The picture follows the --%s that you gave", key);
    /* The preview's own settings may turn or zoom the model. */
    state->picture.changed_outline |= of_preview;
}

static void begin_typing(editor *state) {
    state->mode = tex_edit_setting_count(state->edit) ? EDITOR_TYPING : EDITOR_ADJUSTING;
    state->typed[0] = '\0';
}

static void adjust(editor *state, int steps) {
    tex_edit_setting setting;
    tex_error error;
    editor_chosen_setting(state, &setting);
    if (!setting.adjustable)
        editor_say(state, false, "Press Enter to type %s",
                   setting.is_color ? "any CSS colour" : "a value");
    else if (changed(state, tex_edit_adjust(state->edit, setting.name, steps, &error), &error))
        warn_of_flag(state, &setting);
}

static void type_key(editor *state, int key) {
    size_t length = strlen(state->typed);
    tex_edit_setting setting;
    tex_error error;
    editor_chosen_setting(state, &setting);
    if (key == KEY_ESCAPE || key == CONTROL('c') || (key == KEY_ENTER && length == 0)) {
        state->mode = EDITOR_ADJUSTING;
    } else if (key == KEY_ENTER || key == KEY_DELETE) {
        const char *value = key == KEY_ENTER ? state->typed : "";
        if (!changed(state, tex_edit_set(state->edit, setting.name, value, &error), &error))
            return;
        state->mode = EDITOR_ADJUSTING;
        warn_of_flag(state, &setting);
    } else if (key == KEY_BACKSPACE || key == CONTROL('u')) {
        while (length > 0 &&
               (((uint8_t)state->typed[--length] & 0xC0) == 0x80 || key != KEY_BACKSPACE))
            continue;
        state->typed[length] = '\0';
    } else if (key >= ' ' && key <= UINT8_MAX && length + 1 < sizeof state->typed) {
        state->typed[length] = (char)key;
        state->typed[length + 1] = '\0';
    }
}

static void save(editor *state, bool overwrite) {
    tex_error error;
    state->mode = EDITOR_ADJUSTING;
    if (tex_edit_save(state->edit, overwrite, &error) == TEX_OK) {
        editor_say(state, false, "Saved %s", state->path);
        editor_drop_unsaved(state);
        state->mode = state->leaves_once_saved ? EDITOR_DONE : EDITOR_ADJUSTING;
        state->picture.stale |= state->shows_saved;
        state->shows_saved = false;
    } else if (!overwrite && tex_edit_conflicts(state->edit)) {
        state->mode = EDITOR_ASKS_TO_OVERWRITE;
    } else {
        editor_say(state, true, "%s", error.message);
    }
}

static void answer_restore(editor *state, int key) {
    tex_error error;
    if (key == 'n')
        editor_drop_unsaved(state);
    else if (key != 'y' && key != 'q' && key != KEY_ESCAPE && key != CONTROL('c'))
        return;
    /* What was not taken up stays on disk, and is not this session's to replace. */
    if (key != 'y' ||
        !changed(state, tex_edit_restore(state->edit, state->unsaved, &error), &error))
        state->unsaved[0] = '\0';
    state->picture.changed_outline = true;
    state->mode = key == 'q' ? EDITOR_DONE : EDITOR_ADJUSTING;
}

/* A stopped process cannot act on a hang-up. */
static void suspend(editor *state) {
    if (tex_edit_is_modified(state->edit))
        (void)editor_keep_unsaved(state, NULL);
    terminal_suspend();
}

static void answer(editor *state, int key) {
    const bool asks_to_save = state->mode == EDITOR_ASKS_TO_SAVE;
    tex_error error;
    if (key >= 'A' && key <= 'Z')
        key += 'a' - 'A';
    if (state->mode == EDITOR_ASKS_TO_RESTORE) {
        answer_restore(state, key);
    } else if (key == KEY_ESCAPE || key == CONTROL('c')) {
        state->mode = EDITOR_ADJUSTING;
    } else if (asks_to_save ? key == 'y' || key == 's' : key == 'o') {
        save(state, !asks_to_save);
    } else if (asks_to_save && key == 'n') {
        state->mode = EDITOR_DONE;
    } else if (!asks_to_save && key == 'l') {
        state->mode = EDITOR_ADJUSTING;
        changed(state, tex_edit_reload(state->edit, &error), &error);
    }
}

/* The first press of the focus key frames the chosen part. */
static bool focus_on_part(editor *state) {
    const char *part = tex_edit_chosen_part(state->edit);
    tex_view_params *view = &state->picture.shown.params.view;
    if (!part || view->focus[0])
        return false;
    tex_format_text(view->focus, sizeof view->focus, "%s", part);
    view->zoom = 1;
    view->pan[0] = view->pan[1] = 0;
    return true;
}

static void move_view(editor *state, event happened) {
    editor_picture *picture = &state->picture;
    picture->controls.mesh =
        picture->shown.scene
            ? tex_scene_loaded_mesh(picture->shown.scene, picture->shown.params.view.mesh)
            : NULL;
    if ((happened.key == 'f' && focus_on_part(state)) ||
        controls_apply(&picture->controls, happened, state->layout.picture))
        picture->stale = picture->changed_outline = true;
    if ((happened.key == 'f' || happened.key == 'F') && picture->shown.params.view.focus[0])
        editor_say(state, false, "Focus: %s", picture->shown.params.view.focus);
}

/* Each in turn, and then the top level again. */
static void step_part(editor *state, bool backward) {
    const char *chosen = tex_edit_chosen_part(state->edit);
    size_t count = 0;
    size_t index = SIZE_MAX;
    for (const char *name = NULL; (name = tex_edit_part_at(state->edit, false, count)); count++)
        index = chosen && strcmp(name, chosen) == 0 ? count : index;
    index = step_round(TEX_MIN(index, count), count + 1, backward);
    editor_choose_part(state, tex_edit_part_at(state->edit, false, index));
}

static bool apply_choice_key(editor *state, event pressed) {
    const tex_edit_choice choice = tex_edit_chosen(state->edit, false);
    const size_t count = tex_edit_setting_count(state->edit);
    const int key = pressed.key;
    tex_edit_setting setting;
    const size_t index = editor_chosen_setting(state, &setting);
    if (key == KEY_UP || key == KEY_DOWN) {
        choose_setting(state, step_round(index, count, key == KEY_UP));
    } else if (key == KEY_HOME || key == KEY_END) {
        choose_setting(state, key == KEY_HOME ? 0 : count - 1);
    } else if (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN) {
        choose_group(state, key == KEY_PAGE_UP);
    } else if (key == KEY_TAB) {
        tex_edit_choose(
            state->edit, choice.row,
            step_round(choice.stop, choice.stop_count, pressed.shift != choice.reversed));
    } else if (key == 'p' || key == 'P') {
        step_part(state, key == 'P');
    } else if (key == 'r' || key == 'R') {
        tex_edit_choose(state->edit, step_round(choice.row, choice.row_count, key == 'R'),
                        choice.stop);
        state->picture.stale = true;
    } else {
        return false;
    }
    return true;
}

static bool apply_change_key(editor *state, event pressed) {
    const int key = pressed.key;
    tex_error error;
    if (key == KEY_LEFT || key == KEY_RIGHT)
        adjust(state, (key == KEY_LEFT ? -1 : 1) * (pressed.modified ? FAST_STEPS : 1));
    else if (key == KEY_ENTER)
        begin_typing(state);
    else if (key == 'a' || key == KEY_INSERT)
        changed(state, tex_edit_add_stop(state->edit, (double)NAN, &error), &error);
    else if (key == 'd' || key == KEY_DELETE)
        changed(state, tex_edit_delete_stop(state->edit, &error), &error);
    else if (key == 'u')
        changed(state, tex_edit_undo(state->edit, &error), &error);
    else if (key == 'U' || key == CONTROL('r') || key == CONTROL('y'))
        changed(state, tex_edit_redo(state->edit, &error), &error);
    else
        return false;
    state->picture.changed_outline |= key == 'u' || key == 'U';
    return true;
}

static void apply_key(editor *state, event pressed) {
    const int key = pressed.key;
    if (state->mode == EDITOR_TYPING) {
        type_key(state, key);
    } else if (state->mode != EDITOR_ADJUSTING) {
        answer(state, key);
    } else if (key == 'q' || key == 'Q' || key == KEY_ESCAPE || key == CONTROL('c') ||
               key == CONTROL('d')) {
        state->mode = tex_edit_is_modified(state->edit) ? EDITOR_ASKS_TO_SAVE : EDITOR_DONE;
        state->leaves_once_saved = true;
    } else if (key == 's' || key == CONTROL('s')) {
        state->leaves_once_saved = false;
        save(state, false);
    } else if (key == ' ') {
        state->shows_saved = !state->shows_saved;
        state->picture.stale = state->picture.changed_outline = true;
    } else if (!apply_choice_key(state, pressed) && !apply_change_key(state, pressed)) {
        for (size_t i = 0; i < COUNT_OF(view_keys); i++) {
            if (view_keys[i].key == key)
                move_view(state, (event){.kind = EVENT_KEY, .key = view_keys[i].in_viewer});
        }
    }
}

static bool press_hint(editor *state, event mouse) {
    const editor_layout *layout = &state->layout;
    for (size_t i = 0; i < layout->hint_count; i++) {
        if (!area_holds(layout->hint_areas[i], mouse.column, mouse.row))
            continue;
        const int *keys = layout->hints[i]->keys;
        size_t key = TEX_MIN((size_t)mouse.column - layout->hint_areas[i].column, 3);
        while (!keys[key])
            key--;
        apply_key(state, (event){.kind = EVENT_KEY, .key = keys[key]});
        return true;
    }
    return false;
}

static void press_setting(editor *state, event mouse) {
    const term_area list = state->layout.list;
    const size_t index = state->first_line + ((size_t)mouse.row - list.row);
    const uint32_t column = (uint32_t)mouse.column - list.column;
    tex_edit_setting setting;
    if (index != editor_chosen_setting(state, &setting))
        choose_setting(state, index);
    else if (setting.adjustable && column >= LIST_MORE - 1)
        adjust(state, 1);
    else if (column >= LIST_VALUE)
        begin_typing(state);
    else if (setting.adjustable && column >= LIST_LESS - 1)
        adjust(state, -1);
}

static double t_under(const editor_layout *layout, event mouse) {
    return round((mouse.column - (double)layout->strip.column) / (layout->strip.columns - 1) *
                 1000) /
           1000;
}

/* Near a stop the left button takes hold of it, and the right deletes it. Elsewhere the left
 * chooses the stop that colours that place, and the right adds one. */
static void press_ramp(editor *state, event mouse) {
    const tex_edit_choice choice = tex_edit_chosen(state->edit, false);
    const double t = t_under(&state->layout, mouse);
    size_t nearest = SIZE_MAX;
    int64_t least = GRAB_COLUMNS + 1;
    for (size_t i = 0; i < choice.stop_count; i++) {
        const int64_t offset =
            (int64_t)editor_stop_column(&state->layout, choice, i) - mouse.column;
        const int64_t distance = offset < 0 ? -offset : offset;
        if (distance < least || (distance == least && i == choice.stop && nearest != SIZE_MAX)) {
            nearest = i;
            least = distance;
        }
    }
    tex_error error;
    if (nearest == SIZE_MAX)
        tex_edit_choose_at(state->edit, choice.row, t);
    else
        tex_edit_choose(state->edit, choice.row, nearest);
    if (mouse.button == BUTTON_RIGHT)
        changed(state,
                nearest == SIZE_MAX ? tex_edit_add_stop(state->edit, t, &error)
                                    : tex_edit_delete_stop(state->edit, &error),
                &error);
    else if (nearest != SIZE_MAX)
        state->drag = DRAG_STOP;
}

static void press(editor *state, event mouse) {
    const editor_layout *layout = &state->layout;
    state->drag = DRAG_NOTHING;
    state->has_dragged = false;
    if (press_hint(state, mouse) || state->mode != EDITOR_ADJUSTING)
        return;
    if (area_holds(layout->list, mouse.column, mouse.row)) {
        press_setting(state, mouse);
    } else if (area_holds(layout->strip, mouse.column, mouse.row) ||
               area_holds(layout->markers, mouse.column, mouse.row)) {
        press_ramp(state, mouse);
    } else if (area_holds(layout->picture, mouse.column, mouse.row)) {
        const size_t row = tex_edit_chosen(state->edit, false).row;
        if (!mouse.modified)
            editor_pick(state, mouse.column, mouse.row);
        state->picture.stale |= tex_edit_chosen(state->edit, false).row != row;
        state->picture.controls.last_mouse = mouse;
        state->drag = DRAG_VIEW;
    }
}

static void drag(editor *state, event mouse) {
    tex_error error;
    if (state->drag == DRAG_VIEW)
        move_view(state, mouse);
    if (state->drag != DRAG_STOP || state->layout.strip.rows == 0)
        return;
    const size_t revision = tex_edit_revision(state->edit);
    const double t = t_under(&state->layout, mouse);
    changed(state, tex_edit_move_stop(state->edit, t, state->has_dragged, &error), &error);
    state->has_dragged |= tex_edit_revision(state->edit) != revision;
}

/* Over the chosen setting's value the wheel adjusts it, and over the rest of the list it scrolls.
 */
static void turn_wheel(editor *state, event wheel) {
    const term_area list = state->layout.list;
    const bool up = wheel.key == KEY_WHEEL_UP;
    tex_edit_setting setting;
    const size_t index = editor_chosen_setting(state, &setting);
    if (area_holds(state->layout.picture, wheel.column, wheel.row))
        move_view(state, (event){.kind = EVENT_KEY, .key = up ? '+' : '-'});
    else if (!area_holds(list, wheel.column, wheel.row))
        return;
    else if (state->first_line + ((size_t)wheel.row - list.row) == index &&
             (uint32_t)wheel.column >= list.column + LIST_LESS)
        adjust(state, up ? 1 : -1);
    else
        choose_setting(state, up ? index - 1 : index + 1);
}

void editor_apply(editor *state, event happened) {
    const bool is_wheel = happened.key == KEY_WHEEL_UP || happened.key == KEY_WHEEL_DOWN;
    if (happened.kind == EVENT_KEY || happened.kind == EVENT_PRESS)
        state->message[0] = '\0';
    if (happened.kind == EVENT_REDRAW || happened.key == CONTROL('l'))
        state->needs_wipe = true;
    else if (happened.key == CONTROL('z'))
        suspend(state);
    else if (happened.kind == EVENT_KEY && !is_wheel)
        apply_key(state, happened);
    else if (happened.kind == EVENT_PRESS)
        press(state, happened);
    else if (happened.kind == EVENT_DRAG && state->mode == EDITOR_ADJUSTING)
        drag(state, happened);
    else if (is_wheel && state->mode == EDITOR_ADJUSTING)
        turn_wheel(state, happened);
}
