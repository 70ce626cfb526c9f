/* Godot's .import files, for versions 3 and 4, and the projects that they lie in. */
#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"

#include <string.h>

/* Godot's own numbers. */
enum { MODE_LOSSLESS = 0, MODE_UNCOMPRESSED = 3, REMAP_INVERTED_GREEN = 5 };
enum { ROUGHNESS_DETECT = 0, ROUGHNESS_GREEN = 3 };

static const char invert_y_key[] = "process/normal_map_invert_y";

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

static void turn_off(tex_buffer *import, const char *key) {
    if (get(import, key, 0) != 0)
        set(import, key, "false");
}

static bool is_lossless(const tex_buffer *import) {
    const double mode = get(import, "compress/mode", MODE_LOSSLESS);
    return mode == MODE_LOSSLESS || mode == MODE_UNCOMPRESSED;
}

/* Unless this is off, the editor compresses a texture as soon as it sees it used in 3D. */
static const char *detect_3d_key(const tex_buffer *import) {
    return is_godot_3(import) ? "detect_3d" : "detect_3d/compress_to";
}

static void uncompress(tex_buffer *import) {
    if (!is_lossless(import))
        set(import, "compress/mode", "0");
    set(import, detect_3d_key(import), is_godot_3(import) ? "false" : "0");
}

static bool remaps_green_over(const tex_buffer *import) {
    return get(import, "process/channel_remap/green", 1) == REMAP_INVERTED_GREEN;
}

static void reverse_green(tex_buffer *import) {
    if (remaps_green_over(import))
        set(import, "process/channel_remap/green", "1");
    else
        set(import, invert_y_key, get(import, invert_y_key, 0) != 0 ? "false" : "true");
}

static void keep_ramp_exact(tex_buffer *import) {
    if (is_godot_3(import))
        set(import, "flags/repeat", "0");
    set(import, is_godot_3(import) ? "flags/mipmaps" : "mipmaps/generate", "false");
    uncompress(import);
    turn_off(import, invert_y_key);
}

/* Godot 4 adds the uid and its own paths when it first imports the image. */
static tex_status edit_import(tex_buffer *import, const char *image_path, tex_shape shape,
                              tex_meaning meaning, tex_unity_project *project, tex_error *error) {
    (void)shape, (void)project;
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
    if (meaning.role == TEX_ROLE_NORMAL)
        turn_off(import, "process/premult_alpha");
    if (is_godot_3(import))
        set(import, "flags/srgb", tex_is_srgb(meaning) ? "2" : "0");
    return tex_buffer_status(import, error);
}

/* Outside a project, the folder is taken for one's root. Another mode, or a map that was
 * picked in the editor, is the artist's choice. */
static tex_status filter_roughness(tex_buffer *import, const char *normal_path, tex_error *error) {
    const double mode = get(import, "roughness/mode", ROUGHNESS_DETECT);
    if (is_godot_3(import) || (mode != ROUGHNESS_DETECT && mode != ROUGHNESS_GREEN) ||
        (mode == ROUGHNESS_GREEN && strstr(import->data, "src_normal=\"uid://")))
        return TEX_OK;
    tex_project project;
    char inside[TEX_TEXT_SIZE];
    char address[TEX_TEXT_SIZE];
    TEX_TRY(tex_find_project(&project, normal_path, error));
    TEX_TRY(tex_relative_path(inside, project.engine ? project.folder : normal_path, normal_path,
                              error));
    TEX_TRY(tex_path_format(address, error, "res://%s", inside));
    tex_buffer quoted = {0};
    tex_godot_material_format.quote(&quoted, address);
    if (!quoted.failed) {
        set(import, "roughness/mode", "3");
        set(import, "roughness/src_normal", quoted.data);
    }
    import->failed |= quoted.failed;
    tex_buffer_free(&quoted);
    return tex_buffer_status(import, error);
}

static void fix_import(tex_buffer *import, tex_import_fix fix) {
    switch (fix) {
    case TEX_FIX_CLAMP:
        set(import, "flags/repeat", "0");
        break;
    case TEX_FIX_UNCOMPRESS:
        uncompress(import);
        break;
    case TEX_FIX_SRGB_ON:
    case TEX_FIX_SRGB_OFF:
    case TEX_FIX_NORMAL_TYPE:
        if (is_godot_3(import))
            set(import, "flags/srgb", fix == TEX_FIX_SRGB_ON ? "2" : "0");
        break;
    case TEX_FIX_PLAIN_TYPE:
        set(import, "compress/normal_map", "2");
        break;
    case TEX_FIX_REVERSE_GREEN:
        reverse_green(import);
        break;
    case TEX_FIX_KEEP_ALPHA:
        turn_off(import, "process/premult_alpha");
        break;
    default:
        break;
    }
}

/* Others make bitmaps, fonts, atlases and cube maps, or leave the file alone. */
static bool imports_a_texture(const tex_buffer *import) {
    const size_t offset = tex_find_value(import, (tex_lines){0, import->size}, 0, "importer", '=');
    const char *name = tex_value_at(import, offset);
    return params_of(import).start && (!*name || tex_scan_word(&name, "\"texture\""));
}

/* Godot writes [deps] before the settings, and detect_3d among the last of them. */
static bool is_cut_off(const tex_buffer *import) {
    const char *text = import->data;
    return tex_stops_short(import, '=') ||
           (strstr(text, "\nimporter=\"texture\"") &&
            (!strstr(text, "\n[params]") ||
             (strstr(text, "\n[deps]") && !strstr(text, "\ndetect_3d"))));
}

static void read_import(tex_import_settings *settings, const tex_buffer *import) {
    settings->found = imports_a_texture(import);
    if (!settings->found)
        return;
    const bool old = is_godot_3(import);
    settings->compressed = !is_lossless(import) || get(import, detect_3d_key(import), 1) != 0;
    settings->mips = get(import, old ? "flags/mipmaps" : "mipmaps/generate", 0) != 0;
    settings->normal_map = get(import, "compress/normal_map", 0) == 1;
    settings->flips_green = (get(import, invert_y_key, 0) != 0) != remaps_green_over(import);
    /* Only late releases of Godot 3 have the key. */
    settings->can_flip_green =
        !old || tex_find_value(import, params_of(import), 0, invert_y_key, '=');
    settings->premultiplies = get(import, "process/premult_alpha", 0) != 0;
    /* Mode 1 is "repeat", and 2 "mirrored". */
    settings->repeats = get(import, "flags/repeat", 0) == 1;
    /* 2 is "detect". */
    settings->states_srgb = get(import, "flags/srgb", 2) != 2;
    settings->srgb = get(import, "flags/srgb", 2) == 1;
    settings->max_side = (uint32_t)tex_clamp(
        get(import, old ? "size_limit" : "process/size_limit", 0), 0, TEX_MAX_SIDE);
}

static tex_status claim(tex_project *project, const char *inside, bool *ignored, tex_error *error) {
    (void)inside, (void)error;
    char marker[TEX_TEXT_SIZE];
    *ignored = tex_project_holds(project, ".gdignore", marker);
    if (!*ignored && tex_project_holds(project, "project.godot", marker))
        project->engine = TEX_ENGINE_GODOT;
    return TEX_OK;
}

const tex_engine_editor tex_godot_editor = {
    .engine = TEX_ENGINE_GODOT,
    .claim = claim,
    .extension = ".import",
    .unimported = {".dds", ".ktx2"},
    .is_cut_off = is_cut_off,
    .read = read_import,
    .fix = fix_import,
    .edit = edit_import,
    .filter_roughness = filter_roughness,
    .material = &tex_godot_material_format,
    .remap = tex_godot_remap,
    .scene = ".tscn",
    .write_scene = tex_godot_write_scene,
};
