#include "engine/unity_meta.h"

#include "core/path.h"
#include "engine/lines.h"

#include <stdlib.h>
#include <string.h>

/* Unity's own numbers. */
enum { WRAP_CLAMP = 1, TYPE_DEFAULT = 0, TYPE_NORMAL_MAP = 1, FORMAT_AUTOMATIC = -1 };
enum { USUAL_MAX_SIZE = 2048, LARGEST_MAX_SIZE = 16384 };

/* The mappings that hold the settings. */
typedef enum section { IMPORTER, MIPMAPS, BUMPMAP, SAMPLER, DEFAULT_PLATFORM } section;

static const char *const wrap_keys[] = {"wrapU", "wrapV", "wrapW"};

static const char texture_importer[] = "TextureImporter:\n"
                                       "  serializedVersion: 11\n"
                                       "  mipmaps:\n"
                                       "    enableMipMap: 1\n"
                                       "    sRGBTexture: 1\n"
                                       "  maxTextureSize: 2048\n"
                                       "  textureSettings:\n"
                                       "    serializedVersion: 2\n"
                                       "    filterMode: 1\n"
                                       "    aniso: 1\n"
                                       "    wrapU: 0\n"
                                       "    wrapV: 0\n"
                                       "    wrapW: 0\n"
                                       "  nPOTScale: 0\n"
                                       "  alphaUsage: 1\n"
                                       "  alphaIsTransparency: 0\n"
                                       "  textureType: 0\n"
                                       "  textureShape: 1\n"
                                       "  platformSettings:\n"
                                       "  - serializedVersion: 3\n"
                                       "    buildTarget: DefaultTexturePlatform\n"
                                       "    maxTextureSize: 2048\n"
                                       "    textureFormat: -1\n"
                                       "    textureCompression: 1\n"
                                       "    compressionQuality: 50\n"
                                       "    overridden: 0\n";

/* Unity takes a DDS file's blocks as they are. */
static const char dds_importer[] = "IHVImageFormatImporter:\n"
                                   "  textureSettings:\n"
                                   "    serializedVersion: 2\n"
                                   "    filterMode: 1\n"
                                   "    aniso: 1\n"
                                   "    wrapU: 0\n"
                                   "    wrapV: 0\n"
                                   "    wrapW: 0\n"
                                   "  isReadable: 0\n"
                                   "  sRGBTexture: 1\n";

static const char *importer_for(const char *asset_path) {
    static const char *const importers[][2] = {
        {".dds", dds_importer},
        {".ktx2", ""}, /* left to whichever package the project reads KTX2 with */
        {".shader", "ShaderImporter:\n  defaultTextures: []\n"},
        {".mat", "NativeFormatImporter:\n  mainObjectFileID: 2100000\n"},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(importers); i++) {
        if (tex_same_word(tex_path_extension(asset_path), importers[i][0]))
            return importers[i][1];
    }
    return texture_importer;
}

tex_status tex_unity_start_meta(tex_buffer *meta, const char *asset_path, tex_error *error) {
    if (*tex_skip_space(meta->data) == '\0') {
        tex_guid guid;
        TEX_TRY(tex_unity_new_guid(&guid, asset_path, error));
        meta->size = 0;
        tex_buffer_print(meta, "fileFormatVersion: 2\nguid: %s\n%s", guid.text,
                         importer_for(asset_path));
    } else if (!tex_guid_in(meta).text[0]) {
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "%s.meta: has no guid of 32 hex digits; restore it, or delete the file",
                        asset_path);
    }
    return tex_buffer_status(meta, error);
}

/* The lines under the one at `offset`, whose key is at `indent`. YAML lets a list's dashes stand
 * in the key's own column, and they count as indentation here. */
static tex_lines lines_under(const tex_buffer *meta, size_t offset, size_t indent) {
    tex_lines lines = {tex_next_line(meta, offset), tex_next_line(meta, offset)};
    for (size_t at = lines.start; at < meta->size; at = tex_next_line(meta, at)) {
        const size_t depth = strspn(meta->data + at, " -");
        if (strchr("\r\n#", meta->data[at + depth]))
            continue;
        if (depth <= indent)
            break;
        lines.end = tex_next_line(meta, at);
    }
    return lines;
}

static size_t find_key(const tex_buffer *meta, tex_lines lines, size_t indent, const char *key) {
    return tex_find_value(meta, lines, indent, key, ':');
}

static tex_lines default_platform(const tex_buffer *meta, tex_lines list) {
    tex_lines item = {list.start, list.start};
    for (; item.start < list.end; item.start = item.end) {
        do
            item.end = tex_next_line(meta, item.end);
        while (item.end < list.end && strncmp(meta->data + item.end, "  - ", 4) != 0);
        const char *target = tex_value_at(meta, find_key(meta, item, 4, "buildTarget"));
        if (tex_scan_word(&target, "DefaultTexturePlatform"))
            return item;
    }
    return (tex_lines){0};
}

static const char *const section_keys[] = {[MIPMAPS] = "mipmaps",
                                           [BUMPMAP] = "bumpmap",
                                           [SAMPLER] = "textureSettings",
                                           [DEFAULT_PLATFORM] = "platformSettings"};

static size_t find_importer(const tex_buffer *meta, const char *name) {
    return find_key(meta, (tex_lines){0, meta->size}, 0, name);
}

static bool takes_blocks_as_they_are(const tex_buffer *meta) {
    return find_importer(meta, "IHVImageFormatImporter") != 0;
}

/* Starts at 0 if the section is missing. */
static tex_lines find_section(const tex_buffer *meta, section where) {
    size_t offset = find_importer(meta, takes_blocks_as_they_are(meta) ? "IHVImageFormatImporter"
                                                                       : "TextureImporter");
    const tex_lines importer = offset ? lines_under(meta, offset, 0) : (tex_lines){0};
    if (where == IMPORTER)
        return importer;
    offset = find_key(meta, importer, 2, section_keys[where]);
    const tex_lines lines = offset ? lines_under(meta, offset, 2) : (tex_lines){0};
    return where == DEFAULT_PLATFORM ? default_platform(meta, lines) : lines;
}

static size_t indent_of(section where) {
    return where == IMPORTER ? 2 : 4;
}

static size_t find_setting(const tex_buffer *meta, section where, const char *key) {
    return find_key(meta, find_section(meta, where), indent_of(where), key);
}

static int get(const tex_buffer *meta, section where, const char *key, int usual) {
    const char *text = tex_value_at(meta, find_setting(meta, where, key));
    double value = 0;
    return tex_scan_number(&text, &value) ? (int)tex_clamp(value, -1e9, 1e9) : usual;
}

static void add_section(tex_buffer *meta, section where) {
    const char *key = section_keys[where];
    if (!find_setting(meta, IMPORTER, key))
        tex_insert_line(meta, find_section(meta, IMPORTER).end, "  %s:", key);
    const size_t offset = find_setting(meta, IMPORTER, key);
    if (where == DEFAULT_PLATFORM && offset) {
        tex_replace_value(meta, offset, ""); /* an empty list is written [] */
        tex_insert_line(meta, tex_next_line(meta, offset),
                        "  - buildTarget: DefaultTexturePlatform");
    }
}

static void set(tex_buffer *meta, section where, const char *key, int value) {
    if (find_section(meta, where).start == 0)
        add_section(meta, where);
    char text[16];
    tex_format_text(text, sizeof text, " %d", value);
    const size_t offset = find_setting(meta, where, key);
    if (offset)
        tex_replace_value(meta, offset, text);
    else
        tex_insert_line(meta, find_section(meta, where).end, "%*s%s:%s", (int)indent_of(where), "",
                        key, text);
}

/* For a key that only some versions of Unity write, and whose absence is harmless. */
static void set_if_present(tex_buffer *meta, section where, const char *key, int value) {
    if (find_setting(meta, where, key))
        set(meta, where, key, value);
}

static void clamp_wrapping(tex_buffer *meta) {
    if (find_setting(meta, SAMPLER, "wrapMode")) {
        set(meta, SAMPLER, "wrapMode", WRAP_CLAMP);
        return;
    }
    for (size_t i = 0; i < TEX_COUNT_OF(wrap_keys); i++)
        set(meta, SAMPLER, wrap_keys[i], WRAP_CLAMP);
}

static void allow_size(tex_buffer *meta, section where, tex_shape shape) {
    const int before = get(meta, where, "maxTextureSize", USUAL_MAX_SIZE);
    const int side = (int)TEX_MIN(TEX_MAX(shape.width, shape.height), LARGEST_MAX_SIZE);
    int enough = 32;
    while (enough < side)
        enough *= 2;
    if (before < side)
        set(meta, where, "maxTextureSize", enough);
}

static void edit_texture_importer(tex_buffer *meta, tex_shape shape, tex_meaning meaning) {
    allow_size(meta, IMPORTER, shape);
    allow_size(meta, DEFAULT_PLATFORM, shape);
    if (meaning.role == TEX_ROLE_AUTO)
        return;
    set(meta, MIPMAPS, "sRGBTexture", tex_is_srgb(meaning));
    if (tex_is_plain_normal_map(meaning))
        set(meta, IMPORTER, "textureType", TYPE_NORMAL_MAP);
    else if (meaning.role == TEX_ROLE_NORMAL ||
             get(meta, IMPORTER, "textureType", TYPE_DEFAULT) == TYPE_NORMAL_MAP)
        set(meta, IMPORTER, "textureType", TYPE_DEFAULT);
    if (meaning.role == TEX_ROLE_NORMAL)
        set_if_present(meta, BUMPMAP, "convertToNormalMap", 0);
    /* It would repaint the colour wherever alpha is 0. */
    if (meaning.role != TEX_ROLE_COLOR)
        set_if_present(meta, IMPORTER, "alphaIsTransparency", 0);
    if (meaning.role == TEX_ROLE_RAMP) {
        set(meta, MIPMAPS, "enableMipMap", 0);
        set(meta, IMPORTER, "nPOTScale", 0);
        set(meta, DEFAULT_PLATFORM, "textureCompression", 0);
        set_if_present(meta, DEFAULT_PLATFORM, "textureFormat", FORMAT_AUTOMATIC);
    }
}

tex_status tex_unity_edit_meta(tex_buffer *meta, const char *image_path, tex_shape shape,
                               tex_meaning meaning, tex_error *error) {
    TEX_TRY(tex_unity_start_meta(meta, image_path, error));
    if (find_section(meta, IMPORTER).start == 0) {
        if (!importer_for(image_path)[0])
            return TEX_OK;
        if (strstr(meta->data, "Importer:"))
            return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                            "%s.meta: names an importer other than Unity's own for textures; "
                            "set it up in Unity, or delete the file",
                            image_path);
        if (meta->data[meta->size - 1] != '\n')
            tex_buffer_print(meta, "\n");
        tex_buffer_print(meta, "%s", importer_for(image_path));
    }
    if (!takes_blocks_as_they_are(meta))
        edit_texture_importer(meta, shape, meaning);
    else if (meaning.role != TEX_ROLE_AUTO)
        set(meta, IMPORTER, "sRGBTexture", tex_is_srgb(meaning));
    if (meaning.role == TEX_ROLE_RAMP)
        clamp_wrapping(meta);
    return tex_buffer_status(meta, error);
}

tex_status tex_unity_keep_green(tex_buffer *meta, tex_error *error) {
    set(meta, BUMPMAP, "flipGreenChannel", 0);
    return tex_buffer_status(meta, error);
}

void tex_unity_read_meta(tex_import_settings *settings, const tex_buffer *meta) {
    if (find_section(meta, IMPORTER).start == 0)
        return;
    const int both = get(meta, SAMPLER, "wrapMode", 0);
    settings->repeats = get(meta, SAMPLER, "wrapU", both) != WRAP_CLAMP ||
                        get(meta, SAMPLER, "wrapV", both) != WRAP_CLAMP;
    settings->states_srgb = true;
    if (takes_blocks_as_they_are(meta)) {
        settings->srgb = get(meta, IMPORTER, "sRGBTexture", 1);
        return;
    }
    settings->normal_map = get(meta, IMPORTER, "textureType", TYPE_DEFAULT) == TYPE_NORMAL_MAP;
    settings->flips_green = settings->normal_map && get(meta, BUMPMAP, "flipGreenChannel", 0);
    settings->from_heights = settings->normal_map && get(meta, BUMPMAP, "convertToNormalMap", 0);
    /* Unity never decodes a normal map, whatever the flag says. */
    settings->srgb = !settings->normal_map && get(meta, MIPMAPS, "sRGBTexture", 1);
    settings->mips = get(meta, MIPMAPS, "enableMipMap", 1);
    settings->compressed = get(meta, DEFAULT_PLATFORM, "textureCompression", 1);
    const int legacy_size = get(meta, IMPORTER, "maxTextureSize", USUAL_MAX_SIZE);
    settings->max_side = (uint32_t)abs(get(meta, DEFAULT_PLATFORM, "maxTextureSize", legacy_size));
}
