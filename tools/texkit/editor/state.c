/* What both the keys and the screen ask of the editor. */
#include "editor/editor.h"

#include <string.h>

typedef enum hint_need {
    ALWAYS,
    WITH_RAMP,
    WITH_ROWS,
    WITH_MESH,
    WITH_PARTS,
    WITHOUT_PARTS,
    HINT_NEEDS
} hint_need;

static const struct {
    editor_mode mode;
    hint_need need;
    editor_hint hint;
} hints_by_mode[] = {
    {EDITOR_ADJUSTING, ALWAYS, {"↑↓", "setting", {KEY_UP, KEY_DOWN}, "^v"}},
    {EDITOR_ADJUSTING, ALWAYS, {"←→", "adjust", {KEY_LEFT, KEY_RIGHT}, "<>"}},
    {EDITOR_ADJUSTING, ALWAYS, {"Enter", "type", {KEY_ENTER}, NULL}},
    {EDITOR_ADJUSTING, WITH_RAMP, {"Tab", "stop", {KEY_TAB}, NULL}},
    {EDITOR_ADJUSTING, WITH_RAMP, {"a", "add", {'a'}, NULL}},
    {EDITOR_ADJUSTING, WITH_RAMP, {"d", "delete", {'d'}, NULL}},
    {EDITOR_ADJUSTING, WITH_ROWS, {"r", "row", {'r'}, NULL}},
    {EDITOR_ADJUSTING, WITH_PARTS, {"p", "part", {'p'}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"u", "undo", {'u'}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"U", "redo", {'U'}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"Space", "compare", {' '}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"ijkl", "turn", {'i', 'j', 'k', 'l'}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"IJKL", "light", {'I', 'J', 'K', 'L'}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"-+", "zoom", {'-', '+'}, NULL}},
    {EDITOR_ADJUSTING, WITH_MESH, {"WASD", "pan", {'W', 'A', 'S', 'D'}, NULL}},
    {EDITOR_ADJUSTING, WITH_MESH, {"f", "focus", {'f'}, NULL}},
    {EDITOR_ADJUSTING, WITH_MESH, {"h", "shadows", {'h'}, NULL}},
    {EDITOR_ADJUSTING, WITHOUT_PARTS, {"m", "mesh", {'m'}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"s", "save", {'s'}, NULL}},
    {EDITOR_ADJUSTING, ALWAYS, {"q", "quit", {'q'}, NULL}},
    {EDITOR_TYPING, ALWAYS, {"Enter", "set", {KEY_ENTER}, NULL}},
    {EDITOR_TYPING, ALWAYS, {"Delete", "use the default", {KEY_DELETE}, NULL}},
    {EDITOR_TYPING, ALWAYS, {"Esc", "go back", {KEY_ESCAPE}, NULL}},
    {EDITOR_ASKS_TO_SAVE, ALWAYS, {"y", "save and leave", {'y'}, NULL}},
    {EDITOR_ASKS_TO_SAVE, ALWAYS, {"n", "leave without saving", {'n'}, NULL}},
    {EDITOR_ASKS_TO_SAVE, ALWAYS, {"Esc", "go back", {KEY_ESCAPE}, NULL}},
    {EDITOR_ASKS_TO_RESTORE, ALWAYS, {"y", "bring them back", {'y'}, NULL}},
    {EDITOR_ASKS_TO_RESTORE, ALWAYS, {"n", "delete them", {'n'}, NULL}},
    {EDITOR_ASKS_TO_RESTORE, ALWAYS, {"Esc", "ask next time", {KEY_ESCAPE}, NULL}},
    {EDITOR_ASKS_TO_OVERWRITE, ALWAYS, {"o", "overwrite it", {'o'}, NULL}},
    {EDITOR_ASKS_TO_OVERWRITE, ALWAYS, {"l", "load it (u then brings yours back)", {'l'}, NULL}},
    {EDITOR_ASKS_TO_OVERWRITE, ALWAYS, {"Esc", "go back", {KEY_ESCAPE}, NULL}},
};

size_t editor_hints(const editor *state, editor_mode mode,
                    const editor_hint *hints[EDITOR_MOST_HINTS]) {
    const size_t row_count = tex_edit_chosen(state->edit, false).row_count;
    const bool has_parts = tex_edit_part_at(state->edit, false, 0) != NULL;
    const bool met[HINT_NEEDS] = {[ALWAYS] = true,
                                  [WITH_RAMP] = row_count > 0 || has_parts,
                                  [WITH_ROWS] = row_count > 1,
                                  [WITH_MESH] = state->picture.shows_mesh_file,
                                  [WITH_PARTS] = has_parts,
                                  [WITHOUT_PARTS] = !has_parts};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(hints_by_mode); i++) {
        if (hints_by_mode[i].mode == mode && met[hints_by_mode[i].need])
            hints[count++] = &hints_by_mode[i].hint;
    }
    return count;
}

size_t editor_chosen_setting(const editor *state, tex_edit_setting *setting) {
    size_t index = TEX_MIN(state->setting_index, tex_edit_setting_count(state->edit) - 1);
    *setting = (tex_edit_setting){.help = ""};
    (void)tex_edit_find_setting(state->edit, state->setting, &index);
    tex_edit_setting_at(state->edit, index, setting);
    return index;
}

bool editor_same_group(const tex_edit_setting *a, const tex_edit_setting *b) {
    /* Two layers may have one name. */
    const bool is_layer = strncmp(a->name, "layers.", strlen("layers.")) == 0;
    return strcmp(a->heading, b->heading) == 0 &&
           (!is_layer || strncmp(a->name, b->name, a->group_length + 1) == 0);
}

void editor_say(editor *state, bool is_warning, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tex_mutex_lock(&state->lock);
    tex_vformat(state->message, sizeof state->message, format, arguments);
    state->message_is_warning = is_warning;
    tex_mutex_unlock(&state->lock);
    va_end(arguments);
}
