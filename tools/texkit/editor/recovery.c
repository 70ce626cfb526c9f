/* Changes that the editor had no chance to ask about wait beside the file, as NAME.json.unsaved. */
#include "core/path.h"
#include "editor/editor.h"
#include "io/replace.h"

#include <string.h>

/* An earlier session's file, or another editor's, is never replaced: later ones are numbered. */
enum { MOST_KEPT = 100 };

static bool name_at(char kept[TEX_TEXT_SIZE], const editor *state, int index) {
    return index == 1 ? tex_format_text(kept, TEX_TEXT_SIZE, "%s.unsaved", state->path)
                      : tex_format_text(kept, TEX_TEXT_SIZE, "%s.unsaved-%d", state->path, index);
}

void editor_find_unsaved(editor *state) {
    char kept[TEX_TEXT_SIZE];
    const char *text = tex_edit_text(state->edit);
    int64_t latest = INT64_MIN;
    for (int i = 1; i <= MOST_KEPT && name_at(kept, state, i); i++) {
        const tex_file_status file = tex_link_status(kept);
        if (file.kind != TEX_FILE_REGULAR || file.changed < latest ||
            tex_file_holds(kept, text, strlen(text)))
            continue;
        latest = file.changed;
        memcpy(state->unsaved, kept, sizeof kept);
        state->mode = EDITOR_ASKS_TO_RESTORE;
    }
    state->unsaved_is_older = tex_path_status(state->path).changed > latest;
}

tex_status editor_keep_unsaved(editor *state, tex_error *error) {
    char kept[TEX_TEXT_SIZE];
    for (int i = 1; !state->unsaved[0] && i <= MOST_KEPT && name_at(kept, state, i); i++) {
        if (tex_link_status(kept).kind == TEX_FILE_MISSING)
            memcpy(state->unsaved, kept, sizeof kept);
    }
    if (!state->unsaved[0])
        return tex_fail(error, TEX_ERROR_IO,
                        "%s: no name beside it is free for the unsaved changes", state->path);
    char *text = (char *)tex_edit_text(state->edit);
    return tex_file_replace(state->unsaved, &(tex_buffer){.data = text, .size = strlen(text)},
                            (tex_replace_rule){TEX_REPLACES_ANY, .chosen = true, .is_source = true},
                            error);
}

void editor_drop_unsaved(editor *state) {
    if (state->unsaved[0])
        (void)tex_remove(state->unsaved);
    state->unsaved[0] = '\0';
}
