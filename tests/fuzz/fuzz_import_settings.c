/* Unity's .meta and Godot's .import files. Editing one a second time must change nothing. */
#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static tex_status edit(tex_buffer *text, const tex_engine_editor *editor, tex_meaning meaning) {
    tex_import_settings settings = {0};
    editor->read(&settings, text);
    return editor->edit(text, "a.png", (tex_shape){4096, 8, 3, TEX_SAMPLE_U8}, meaning, NULL, NULL);
}

static void mend(const uint8_t *data, size_t size, const tex_engine_editor *editor) {
    tex_buffer before = {0};
    tex_buffer after = {0};
    tex_buffer changes = {0};
    tex_import_settings settings = {0};
    tex_buffer_append(&before, data, size);
    tex_buffer_append(&after, data, size);
    editor->read(&settings, &before);
    for (tex_import_fix fix = TEX_FIX_CLAMP; settings.found && fix <= TEX_FIX_KEEP_RED; fix++)
        editor->fix(&after, fix);
    tex_describe_edits(&changes, &before, &after);
    tex_buffer_free(&before);
    tex_buffer_free(&after);
    tex_buffer_free(&changes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (memchr(data, '\0', size))
        return 0;
    const tex_meaning meaning = {.role = size % 2 ? TEX_ROLE_RAMP : TEX_ROLE_NORMAL};
    for (const tex_engine_editor *const *editor = tex_engine_editors; *editor; editor++) {
        tex_buffer once = {0};
        tex_buffer twice = {0};
        tex_buffer_append(&once, data, size);
        if (edit(&once, *editor, meaning) == TEX_OK) {
            tex_buffer_append(&twice, once.data, once.size);
            if (edit(&twice, *editor, meaning) != TEX_OK || strcmp(once.data, twice.data) != 0)
                abort();
        }
        tex_buffer_free(&twice);
        mend(data, size, *editor);
        tex_buffer_free(&once);
    }
    return 0;
}
