/* Unity's .meta and Godot's .import files. Editing one a second time must change nothing. */
#include "core/path.h"
#include "engine/godot/import.h"
#include "engine/lines.h"
#include "engine/unity/meta.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static tex_status edit(tex_buffer *text, tex_engine engine, tex_meaning meaning) {
    tex_import_settings settings = {0};
    if (engine == TEX_ENGINE_GODOT) {
        tex_godot_read_import(&settings, text);
        return tex_godot_edit_import(text, "a.png", meaning, NULL);
    }
    tex_unity_read_meta(&settings, text);
    return tex_unity_edit_meta(text, "a.png", (tex_shape){4096, 8, 3, TEX_SAMPLE_U8}, meaning, NULL,
                               NULL);
}

static void mend(const uint8_t *data, size_t size, tex_engine engine) {
    tex_buffer before = {0};
    tex_buffer after = {0};
    tex_buffer changes = {0};
    tex_import_settings settings = {0};
    tex_buffer_append(&before, data, size);
    tex_buffer_append(&after, data, size);
    const bool unity = engine == TEX_ENGINE_UNITY;
    (unity ? tex_unity_read_meta : tex_godot_read_import)(&settings, &before);
    for (tex_import_fix fix = TEX_FIX_CLAMP; settings.found && fix <= TEX_FIX_KEEP_RED; fix++)
        (unity ? tex_unity_fix_meta : tex_godot_fix_import)(&after, fix);
    tex_describe_edits(&changes, &before, &after);
    tex_buffer_free(&before);
    tex_buffer_free(&after);
    tex_buffer_free(&changes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (memchr(data, '\0', size))
        return 0;
    const tex_meaning meaning = {.role = size % 2 ? TEX_ROLE_RAMP : TEX_ROLE_NORMAL};
    for (tex_engine engine = TEX_ENGINE_UNITY; engine <= TEX_ENGINE_GODOT; engine++) {
        tex_buffer once = {0};
        tex_buffer twice = {0};
        tex_buffer_append(&once, data, size);
        if (edit(&once, engine, meaning) == TEX_OK) {
            tex_buffer_append(&twice, once.data, once.size);
            if (edit(&twice, engine, meaning) != TEX_OK || strcmp(once.data, twice.data) != 0)
                abort();
        }
        tex_buffer_free(&twice);
        mend(data, size, engine);
        tex_buffer_free(&once);
    }
    return 0;
}
