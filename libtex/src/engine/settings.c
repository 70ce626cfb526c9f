#include "engine/settings.h"

#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"
#include "io/replace.h"
#include "pixel/meaning.h"

/* Leaves the path empty where the engine keeps no such file, and the text where there is none. */
static tex_status read_text(char path[TEX_TEXT_SIZE], tex_buffer *text,
                            const tex_engine_editor *editor, const char *asset, tex_error *error) {
    path[0] = '\0';
    if (!editor || tex_has_extension_among(asset, editor->unimported))
        return TEX_OK;
    TEX_TRY(tex_path_format(path, error, "%s%s", asset, editor->extension));
    TEX_TRY(tex_read_settings_file(text, path, error));
    if (editor->is_cut_off(text))
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "%s: is cut off; restore it, or delete the file",
                        path);
    return TEX_OK;
}

tex_status tex_import_settings_read(tex_import_settings *settings, tex_engine engine,
                                    const char *image_path, tex_error *error) {
    const tex_engine_editor *editor = tex_engine_of(engine)->editor;
    *settings = (tex_import_settings){0};
    tex_buffer text = {0};
    const tex_status status = read_text(settings->path, &text, editor, image_path, error);
    if (status == TEX_OK && text.size)
        editor->read(settings, &text);
    tex_buffer_free(&text);
    return status;
}

/* A texture that was copied between engines may have both; its project's is the one in use. */
tex_status tex_import_settings_find(tex_import_settings *settings, tex_engine *engine,
                                    const char *image_path, tex_error *error) {
    const tex_engine project = *engine;
    TEX_TRY(tex_import_settings_read(settings, project, image_path, error));
    for (const tex_engine_editor *const *at = tex_engine_editors; *at && !settings->found; at++) {
        *engine = (*at)->engine;
        TEX_TRY(tex_import_settings_read(settings, *engine, image_path, error));
    }
    *engine = settings->found ? *engine : project;
    return TEX_OK;
}

tex_status tex_import_settings_fix(tex_engine engine, const char *image_path, tex_import_fix fix,
                                   tex_buffer *changes, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    const tex_engine_editor *editor = tex_engine_of(engine)->editor;
    tex_buffer before = {0};
    tex_buffer after = {0};
    tex_status status = read_text(path, &before, editor, image_path, error);
    if (status == TEX_OK) {
        tex_buffer_append(&after, before.data, before.size);
        status = tex_buffer_status(&after, error);
    }
    if (status == TEX_OK && after.size > 0) {
        editor->fix(&after, fix);
        tex_describe_edits(changes, &before, &after);
        after.failed |= changes->failed;
        status = tex_file_replace(path, &after, TEX_SETTINGS_RULE, error);
    }
    tex_buffer_free(&before);
    tex_buffer_free(&after);
    return status;
}

tex_green tex_green_to_import(tex_engine engine, const tex_import_settings *settings) {
    return (tex_engine_green(engine) == TEX_GREEN_UP) != settings->flips_green ? TEX_GREEN_UP
                                                                               : TEX_GREEN_DOWN;
}

tex_status tex_import_settings_plan(char path[TEX_TEXT_SIZE], tex_buffer *text, tex_engine engine,
                                    const char *image_path, tex_shape shape, tex_meaning meaning,
                                    tex_unity_project *project, tex_error *error) {
    const tex_engine_editor *editor = tex_engine_of(engine)->editor;
    TEX_TRY(read_text(path, text, editor, image_path, error));
    return path[0] ? editor->edit(text, image_path, shape, meaning, project, error) : TEX_OK;
}

tex_status tex_engine_write_settings(tex_engine engine, const char *image_path, tex_shape shape,
                                     tex_meaning meaning, const tex_context *context,
                                     tex_error *error) {
    char path[TEX_TEXT_SIZE];
    tex_buffer text = {0};
    tex_status status =
        tex_import_settings_plan(path, &text, engine, image_path, shape, meaning, NULL, error);
    tex_import_settings settings = {0};
    if (status == TEX_OK && path[0]) {
        const tex_engine_editor *editor = tex_engine_of(engine)->editor;
        editor->read(&settings, &text);
        if (settings.flips_green && tex_knows_green(meaning) &&
            meaning.green == tex_engine_green(engine))
            editor->fix(&text, TEX_FIX_REVERSE_GREEN);
        status = tex_file_replace(path, &text, TEX_SETTINGS_RULE, error);
    }
    tex_buffer_free(&text);
    if (status == TEX_OK && !settings.flips_green)
        tex_engine_review_normals(engine, image_path, meaning, context);
    return status;
}
