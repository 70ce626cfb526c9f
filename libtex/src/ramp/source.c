#include "ramp/source.h"

#include "core/path.h"
#include "io/format.h"
#include "io/profile.h"
#include "ramp/preset.h"

#include <string.h>

#define MOST_PIPED_IMAGE_BYTES (256U << 20)

static const tex_importer *recognise(const tex_import *import, const tex_importer *const *formats) {
    while (*formats && !(*formats)->recognises(import))
        formats++;
    return *formats;
}

static bool is_preset(const tex_json *root) {
    return tex_json_get(root, "stops") || tex_json_get(root, "rows");
}

/* Such a file is a preset with a slip in "stops". Read as a palette, it would lose the setting. */
static bool has_our_setting(const tex_json *root) {
    const tex_param_table *settings = tex_ramp_table();
    for (size_t i = 0; i < settings->count; i++) {
        if (tex_json_get(root, settings->params[i].key))
            return true;
    }
    return false;
}

static tex_status open_json(tex_source *source, tex_error *error) {
    static const tex_importer *const formats[] = {&tex_lospec_importer, &tex_web_importer, NULL};
    TEX_TRY(tex_json_parse(&source->json, source->import.text, source->import.size, error));
    const tex_json *root = source->import.json = source->json;
    source->importer =
        is_preset(root) || has_our_setting(root) ? NULL : recognise(&source->import, formats);
    if (source->importer)
        return TEX_OK;
    if (tex_json_type_of(root) == TEX_JSON_ARRAY)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is a bare array; a preset is { \"stops\": [\"black\", \"white\"] }");
    return tex_ramp_read_with(&source->preset, &(tex_document){root, source->import.name}, root,
                              source->loader, error);
}

/* A comment or a Markdown fence is let through too, for the JSON parser to point at. CSS starts
 * that way as well, but none of its blocks opens with a quote. */
static bool looks_like_json(const char *text) {
    text = tex_skip_space(text);
    const bool selector = text[0] == '[' && text[1] >= 'a' && text[1] <= 'z';
    if (selector || *text == '/' || *text == '`') {
        const char *brace = strchr(text, '{');
        return !tex_strcasestr(text, "gradient(") || (brace && *tex_skip_space(brace + 1) == '"');
    }
    return *text == '{' || *text == '[';
}

/* Unity's gradients are known by their keys anywhere in the text, as a preset's name might be. */
static bool text_is_preset(const tex_import *import) {
    tex_json *root = NULL;
    const bool ours =
        tex_json_parse(&root, import->text, import->size, NULL) == TEX_OK && is_preset(root);
    tex_json_free(root);
    return ours;
}

static tex_status open_text(tex_source *source, tex_error *error) {
    static const tex_importer *const formats[] = {&tex_gimp_importer,
                                                  &tex_gimp_palette_importer,
                                                  &tex_jasc_importer,
                                                  &tex_hex_palette_importer,
                                                  &tex_godot_importer,
                                                  &tex_unity_importer,
                                                  NULL};
    tex_import *import = &source->import;
    TEX_TRY(tex_as_text(&import->text, source->bytes.data, source->bytes.size, error));
    import->size = strlen(import->text);
    source->importer = recognise(import, formats);
    if (source->importer && !text_is_preset(import))
        return TEX_OK;
    if (looks_like_json(import->text))
        return open_json(source, error);
    if (tex_css_importer.recognises(import)) {
        source->importer = &tex_css_importer;
        return TEX_OK;
    }
    return TEX_FAIL(error, TEX_ERROR_FORMAT,
                    "holds no gradient that texkit knows; use a preset, an image, CSS, or a file "
                    "of GIMP, Godot, Unity, Photoshop, Paint.NET, JASC or Lospec");
}

/* Images, and the files that the image reader refuses by name. */
static bool is_for_image_reader(const uint8_t *bytes, size_t size) {
    tex_format format;
    size = TEX_MIN(size, TEX_SIGNATURE_BYTES);
    const tex_status status = tex_identify(&format, bytes, size, NULL);
    const bool cut_off = size == 0 || bytes[0] == 0x89;
    return status == TEX_OK || status == TEX_ERROR_UNSUPPORTED || cut_off;
}

static tex_status open_bytes(tex_source *source, tex_error *error) {
    tex_import *import = &source->import;
    TEX_TRY(tex_buffer_status(&source->bytes, error));
    import->text = source->bytes.data;
    import->size = source->bytes.size;
    if (tex_photoshop_importer.recognises(import))
        source->importer = &tex_photoshop_importer;
    else if (is_for_image_reader((const uint8_t *)import->text, import->size))
        TEX_TRY(tex_stream_decode(&source->stream, import->text, import->size, import->name,
                                  import->context, error));
    else
        TEX_TRY(tex_at(import->name, open_text(source, error), error));
    if (!source->importer)
        return source->stream ? tex_stream_use_profile(source->stream, true, error) : TEX_OK;
    return tex_at(import->name, tex_import_survey(import, source->importer, error), error);
}

tex_status tex_source_decode(tex_source *source, const void *bytes, size_t size, const char *name,
                             tex_row_loader *loader, tex_error *error) {
    *source = (tex_source){.import = {.name = name, .context = loader->context}, .loader = loader};
    tex_buffer_append(&source->bytes, bytes, size);
    return open_bytes(source, error);
}

/* A file that is an image is left to its own reader and that reader's limits. Anything else is
 * read whole, since it may be a pipe. */
static tex_status open_path(tex_source *source, const char *path, tex_error *error) {
    FILE *file = NULL;
    TEX_TRY(tex_input_open(&file, path, error));
    uint8_t start[TEX_SIGNATURE_BYTES];
    const size_t size = fread(start, 1, sizeof start, file);
    const bool is_image = is_for_image_reader(start, size);
    if (is_image && file != stdin && tex_open_file_status(file).kind == TEX_FILE_REGULAR) {
        tex_input_close(file);
        TEX_TRY(tex_stream_open(&source->stream, path, source->import.context, error));
        return tex_stream_use_profile(source->stream, true, error);
    }
    tex_buffer_append(&source->bytes, start, size);
    const tex_status status =
        tex_input_read_rest(&source->bytes, file, tex_input_name(path),
                            is_image ? MOST_PIPED_IMAGE_BYTES : TEX_MAX_TEXT_BYTES, error);
    tex_input_close(file);
    TEX_TRY(status);
    source->loader->text_bytes += source->bytes.size;
    return open_bytes(source, error);
}

tex_status tex_source_open(tex_source *source, const char *text, tex_row_loader *loader,
                           tex_error *error) {
    *source = (tex_source){.import = {.name = tex_input_name(text), .context = loader->context},
                           .loader = loader};
    const tex_preset *builtin = tex_preset_find(TEX_PRESET_RAMP, text);
    if (strcmp(text, "-") != 0 && !tex_file_exists(text)) {
        if (builtin)
            return tex_source_decode(source, builtin->json, strlen(builtin->json), builtin->name,
                                     loader, error);
        if (tex_strcasestr(text, "-gradient("))
            return tex_source_decode(source, text, strlen(text), "CSS gradient", loader, error);
        if (tex_strcasestr(text, "-gradient ("))
            return TEX_FAIL(error, TEX_ERROR_FORMAT,
                            "CSS gradient: has a space before its bracket; remove it");
        if (tex_path_status(text).kind == TEX_FILE_MISSING)
            return tex_fail_unknown_preset(TEX_PRESET_RAMP, text, error);
    }
    return open_path(source, text, error);
}

void tex_source_close(tex_source *source) {
    tex_stream_close(source->stream);
    tex_ramp_free(source->preset);
    tex_import_free(&source->import);
    tex_json_free(source->json);
    tex_buffer_free(&source->bytes);
}
