#include "engine/godot_import.h"

#include "engine/lines.h"

#include <string.h>

static const char new_file[] = "[remap]\n\n"
                               "importer=\"texture\"\n"
                               "type=\"CompressedTexture2D\"\n\n"
                               "[params]\n\n"
                               "compress/mode=0\n"
                               "mipmaps/generate=true\n";

static bool is_godot_3(const tex_buffer *import) {
    return strstr(import->data, "\ntype=\"StreamTexture\"") != NULL;
}

/* Up to the last line that is not blank. Starts at 0 if the section is missing. */
static tex_lines params_of(const tex_buffer *import) {
    const char *heading = strstr(import->data, "\n[params]");
    if (!heading)
        return (tex_lines){0};
    const size_t start = tex_next_line(import, (size_t)(heading + 1 - import->data));
    tex_lines lines = {start, start};
    for (size_t at = start; at < import->size && import->data[at] != '[';) {
        const bool blank = import->data[at] == '\r' || import->data[at] == '\n';
        at = tex_next_line(import, at);
        lines.end = blank ? lines.end : at;
    }
    return lines;
}

static void set(tex_buffer *import, const char *key, const char *value) {
    const size_t offset = tex_find_value(import, params_of(import), 0, key, '=');
    if (offset)
        tex_replace_value(import, offset, value);
    else
        tex_insert_line(import, params_of(import).end, "%s=%s", key, value);
}

/* true and false are 1 and 0. */
static double get(const tex_buffer *import, const char *key, double usual) {
    const size_t offset = tex_find_value(import, params_of(import), 0, key, '=');
    const char *text = tex_value_at(import, offset);
    double value = usual;
    if (*text && !tex_scan_number(&text, &value))
        value = tex_scan_word(&text, "true");
    return value;
}

static void keep_ramp_exact(tex_buffer *import) {
    set(import, "compress/mode", "0");
    if (is_godot_3(import)) {
        set(import, "flags/repeat", "0");
        set(import, "flags/mipmaps", "false");
        set(import, "detect_3d", "false");
    } else {
        set(import, "mipmaps/generate", "false");
        set(import, "detect_3d/compress_to", "0");
    }
}

tex_status tex_godot_edit_import(tex_buffer *import, const char *image_path, tex_meaning meaning,
                                 tex_error *error) {
    if (*tex_skip_space(import->data) == '\0') {
        import->size = 0;
        tex_buffer_print(import, "%s", new_file);
    } else if (strncmp(tex_skip_space(import->data), "[remap]", strlen("[remap]")) != 0) {
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "%s.import: does not start with [remap]; restore it, or delete the file",
                        image_path);
    }
    if (params_of(import).start == 0)
        tex_insert_line(import, import->size, "[params]");
    TEX_TRY(tex_buffer_status(import, error));
    if (meaning.role == TEX_ROLE_AUTO)
        return TEX_OK;
    if (meaning.role == TEX_ROLE_RAMP)
        keep_ramp_exact(import);
    /* 1 lets Godot keep red and green alone; 2 forbids it. */
    if (meaning.role == TEX_ROLE_NORMAL || get(import, "compress/normal_map", 0) == 1)
        set(import, "compress/normal_map", tex_is_plain_normal_map(meaning) ? "1" : "2");
    /* It would repaint the colour wherever alpha is low. */
    if (meaning.role != TEX_ROLE_COLOR)
        set(import, "process/fix_alpha_border", "false");
    if (is_godot_3(import))
        set(import, "flags/srgb", tex_is_srgb(meaning) ? "2" : "0");
    return tex_buffer_status(import, error);
}

tex_status tex_godot_keep_green(tex_buffer *import, tex_error *error) {
    set(import, "process/normal_map_invert_y", "false");
    return tex_buffer_status(import, error);
}

void tex_godot_read_import(tex_import_settings *settings, const tex_buffer *import) {
    const bool old = is_godot_3(import);
    const double mode = get(import, "compress/mode", 0);
    const bool lossless = mode == 0 || mode == 3;
    settings->compressed =
        !lossless || get(import, old ? "detect_3d" : "detect_3d/compress_to", 1) != 0;
    settings->mips = get(import, old ? "flags/mipmaps" : "mipmaps/generate", 0) != 0;
    settings->normal_map = get(import, "compress/normal_map", 0) == 1;
    settings->flips_green = get(import, "process/normal_map_invert_y", 0) != 0;
    settings->repeats = get(import, "flags/repeat", 0) != 0;
    /* 2 is "detect". */
    settings->states_srgb = get(import, "flags/srgb", 2) != 2;
    settings->srgb = get(import, "flags/srgb", 2) == 1;
}
