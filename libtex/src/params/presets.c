#include "core/path.h"
#include "params/builtin.h"
#include "params/settings.h"

#include <string.h>

const tex_preset *tex_preset_at(size_t index) {
    const tex_preset *preset = tex_builtin_presets;
    for (; preset->name && index > 0; index--)
        preset++;
    return preset->name ? preset : NULL;
}

const tex_preset *tex_preset_find(tex_preset_kind kind, const char *name) {
    for (const tex_preset *preset = tex_builtin_presets; preset->name; preset++) {
        if (preset->kind == kind && tex_same_word(name, preset->name))
            return preset;
    }
    return NULL;
}

const char *tex_preset_kind_name(tex_preset_kind kind) {
    static const char *const names[] = {"ramp", "mask", "normal", "preview", "material", "layer"};
    return kind < TEX_COUNT_OF(names) ? names[kind] : "";
}

tex_status tex_preset_description(const tex_preset *preset, char text[TEX_TEXT_SIZE],
                                  tex_error *error) {
    tex_json *root = NULL;
    TEX_TRY(tex_json_parse(&root, preset->json, strlen(preset->json), error));
    const char *description = tex_json_string(tex_json_get(root, "description"));
    tex_format_text(text, TEX_TEXT_SIZE, "%s", description ? description : "");
    tex_json_free(root);
    return TEX_OK;
}

tex_status tex_fail_unknown_preset(tex_preset_kind kind, const char *source, tex_error *error) {
    const char *nearest = NULL;
    for (const tex_preset *preset = tex_builtin_presets; preset->name; preset++) {
        if (preset->kind == kind)
            nearest = tex_nearer_word(source, nearest, preset->name);
    }
    if (nearest)
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s: no such file or built-in %s preset; did you mean \"%s\"?", source,
                        tex_preset_kind_name(kind), nearest);
    return TEX_FAIL(
        error, TEX_ERROR_IO,
        "%s: no such file or built-in %s preset; check the path, or see `texkit presets`", source,
        tex_preset_kind_name(kind));
}

tex_status tex_preset_load(const tex_binding *bindings, size_t count, tex_preset_kind kind,
                           const char *source, tex_error *error) {
    const bool is_file = strcmp(source, "-") == 0 || tex_file_exists(source);
    const tex_preset *builtin = is_file ? NULL : tex_preset_find(kind, source);
    if (!is_file && !builtin)
        return tex_fail_unknown_preset(kind, source, error);
    tex_json *root = NULL;
    TEX_TRY(builtin ? tex_json_parse(&root, builtin->json, strlen(builtin->json), error)
                    : tex_json_load(&root, source, error));
    const tex_document document = {root, source};
    const tex_status status = tex_settings_read(&document, root, bindings, count, NULL, error);
    tex_json_free(root);
    return tex_at(tex_input_name(source), status, error);
}
