#include "engine/settings.h"

#include "core/path.h"
#include "engine/engine.h"
#include "engine/godot/import.h"
#include "engine/lines.h"
#include "engine/unity/meta.h"
#include "io/replace.h"

static bool has_extension(const char *path, const char *extension) {
    return tex_same_word(tex_path_extension(path), extension);
}

static bool is_unity(tex_engine engine) {
    return tex_engine_of(engine)->settings == TEX_ENGINE_UNITY;
}

static tex_status settings_path(char path[TEX_TEXT_SIZE], tex_engine engine, const char *image_path,
                                tex_error *error) {
    path[0] = '\0';
    engine = tex_engine_of(engine)->settings;
    if (engine == TEX_ENGINE_UNITY)
        return tex_path_format(path, error, "%s.meta", image_path);
    /* Godot loads GPU files as they are, without importing them. */
    if (engine == TEX_ENGINE_GODOT && !has_extension(image_path, ".dds") &&
        !has_extension(image_path, ".ktx2"))
        return tex_path_format(path, error, "%s.import", image_path);
    return TEX_OK;
}

static tex_status read_text(tex_buffer *text, tex_engine engine, const char *path,
                            tex_error *error) {
    TEX_TRY(tex_read_settings_file(text, path, error));
    if (is_unity(engine) ? tex_unity_is_cut_off(text) : tex_godot_is_cut_off(text))
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "%s: is cut off; restore it, or delete the file",
                        path);
    return TEX_OK;
}

tex_status tex_import_settings_read(tex_import_settings *settings, tex_engine engine,
                                    const char *image_path, tex_error *error) {
    *settings = (tex_import_settings){0};
    TEX_TRY(settings_path(settings->path, engine, image_path, error));
    if (!tex_file_exists(settings->path))
        return TEX_OK;
    tex_buffer text = {0};
    const tex_status status = read_text(&text, engine, settings->path, error);
    if (status == TEX_OK && is_unity(engine))
        tex_unity_read_meta(settings, &text);
    else if (status == TEX_OK)
        tex_godot_read_import(settings, &text);
    tex_buffer_free(&text);
    return status;
}

tex_status tex_import_settings_mend(tex_engine engine, const char *image_path, tex_import_fix fix,
                                    tex_buffer *changes, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TEX_TRY(settings_path(path, engine, image_path, error));
    tex_buffer before = {0};
    tex_buffer after = {0};
    tex_status status = read_text(&before, engine, path, error);
    if (status == TEX_OK) {
        tex_buffer_append(&after, before.data, before.size);
        status = tex_buffer_status(&after, error);
    }
    if (status == TEX_OK && after.size > 0) {
        if (is_unity(engine))
            tex_unity_mend_meta(&after, fix);
        else
            tex_godot_mend_import(&after, fix);
        tex_describe_edits(changes, &before, &after);
        after.failed |= changes->failed;
        status = tex_file_replace(path, &after, TEX_SETTINGS_RULE, error);
    }
    tex_buffer_free(&before);
    tex_buffer_free(&after);
    return status;
}

tex_status tex_import_settings_plan(char path[TEX_TEXT_SIZE], tex_buffer *text, tex_engine engine,
                                    const char *image_path, tex_shape shape, tex_meaning meaning,
                                    tex_unity_project *project, tex_error *error) {
    TEX_TRY(settings_path(path, engine, image_path, error));
    if (!path[0])
        return TEX_OK;
    TEX_TRY(read_text(text, engine, path, error));
    return is_unity(engine) ? tex_unity_edit_meta(text, image_path, shape, meaning, project, error)
                            : tex_godot_edit_import(text, image_path, meaning, error);
}

tex_status tex_engine_write_settings(tex_engine engine, const char *image_path, tex_shape shape,
                                     tex_meaning meaning, const tex_write_params *write,
                                     const tex_context *context, tex_error *error) {
    (void)write;
    char path[TEX_TEXT_SIZE];
    tex_buffer text = {0};
    tex_status status =
        tex_import_settings_plan(path, &text, engine, image_path, shape, meaning, NULL, error);
    if (status == TEX_OK && path[0])
        status = tex_file_replace(path, &text, TEX_SETTINGS_RULE, error);
    tex_buffer_free(&text);
    if (status == TEX_OK)
        tex_engine_review_normals(engine, image_path, meaning, context);
    return status;
}
