#include "engine/unity/importer.h"

#include <math.h>
#include <string.h>

/* Unity has about 20. The limit keeps the work on a damaged file in step with its size. */
enum { MOST_PLATFORMS = 64 };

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

static size_t find_importer(const tex_buffer *meta, const char *name) {
    return find_key(meta, (tex_lines){0, meta->size}, 0, name);
}

bool tex_meta_is_for_blocks(const tex_buffer *meta) {
    return find_importer(meta, "IHVImageFormatImporter") != 0;
}

bool tex_meta_is_legacy(const tex_buffer *meta) {
    enum { FIRST_MODERN_VERSION = 4 };
    return !tex_meta_find(meta, TEX_META_IMPORTER, "platformSettings") &&
           (tex_meta_find(meta, TEX_META_IMPORTER, "buildTargetSettings") ||
            tex_meta_get(meta, TEX_META_IMPORTER, "serializedVersion", FIRST_MODERN_VERSION) <
                FIRST_MODERN_VERSION);
}

static const char *key_of(const tex_buffer *meta, tex_meta_section where) {
    static const char *const keys[] = {[TEX_META_MIPMAPS] = "mipmaps",
                                       [TEX_META_BUMPMAP] = "bumpmap",
                                       [TEX_META_SAMPLER] = "textureSettings"};
    if (where < TEX_META_DEFAULT_PLATFORM)
        return keys[where];
    return tex_meta_is_legacy(meta) ? "buildTargetSettings" : "platformSettings";
}

static bool is_default_platform(const tex_buffer *meta, tex_lines entry) {
    const char *target = tex_value_at(meta, find_key(meta, entry, 4, "buildTarget"));
    return tex_scan_word(&target, "DefaultTexturePlatform");
}

static tex_lines find_platform(const tex_buffer *meta, tex_lines list, tex_meta_section where) {
    tex_lines entry = {list.start, list.start};
    for (tex_meta_section at = TEX_META_PLATFORM; entry.start < list.end; at++) {
        do
            entry.end = tex_next_line(meta, entry.end);
        while (entry.end < list.end && strncmp(meta->data + entry.end, "  - ", 4) != 0);
        if (where == TEX_META_DEFAULT_PLATFORM ? is_default_platform(meta, entry) : where == at)
            return entry;
        entry.start = entry.end;
    }
    return (tex_lines){0};
}

tex_lines tex_meta_find_section(const tex_buffer *meta, tex_meta_section where) {
    size_t offset = find_importer(meta, tex_meta_is_for_blocks(meta) ? "IHVImageFormatImporter"
                                                                     : "TextureImporter");
    const tex_lines importer = offset ? lines_under(meta, offset, 0) : (tex_lines){0};
    if (where == TEX_META_IMPORTER)
        return importer;
    offset = find_key(meta, importer, 2, key_of(meta, where));
    const tex_lines lines = offset ? lines_under(meta, offset, 2) : (tex_lines){0};
    return where >= TEX_META_DEFAULT_PLATFORM ? find_platform(meta, lines, where) : lines;
}

tex_meta_section tex_meta_next_override(const tex_buffer *meta, tex_meta_section where) {
    /* The legacy list holds nothing but overrides, and so has no key to say so. */
    const bool legacy = tex_meta_is_legacy(meta);
    while (++where < TEX_META_PLATFORM + MOST_PLATFORMS) {
        const tex_lines entry = tex_meta_find_section(meta, where);
        if (entry.start == 0)
            break;
        if (!is_default_platform(meta, entry) && tex_meta_get(meta, where, "overridden", legacy))
            return where;
    }
    return 0;
}

static size_t indent_of(tex_meta_section where) {
    return where == TEX_META_IMPORTER ? 2 : 4;
}

size_t tex_meta_find(const tex_buffer *meta, tex_meta_section where, const char *key) {
    return find_key(meta, tex_meta_find_section(meta, where), indent_of(where), key);
}

int32_t tex_meta_get(const tex_buffer *meta, tex_meta_section where, const char *key,
                     int32_t usual) {
    const char *text = tex_value_at(meta, tex_meta_find(meta, where, key));
    double value = 0;
    return tex_scan_number(&text, &value) ? (int32_t)tex_clamp(value, -1e9, 1e9) : usual;
}

static void add_section(tex_buffer *meta, tex_meta_section where) {
    const char *key = key_of(meta, where);
    if (!tex_meta_find(meta, TEX_META_IMPORTER, key))
        tex_insert_line(meta, tex_meta_find_section(meta, TEX_META_IMPORTER).end, "  %s:", key);
    const size_t offset = tex_meta_find(meta, TEX_META_IMPORTER, key);
    if (where == TEX_META_DEFAULT_PLATFORM && offset) {
        tex_replace_value(meta, offset, ""); /* an empty list is written [] */
        tex_insert_line(meta, tex_next_line(meta, offset),
                        "  - buildTarget: DefaultTexturePlatform");
    }
}

static void set_text(tex_buffer *meta, tex_meta_section where, const char *key, const char *value) {
    if (tex_meta_find_section(meta, where).start == 0)
        add_section(meta, where);
    char text[40];
    tex_format_text(text, sizeof text, " %s", value);
    const size_t offset = tex_meta_find(meta, where, key);
    if (offset)
        tex_replace_value(meta, offset, text);
    else
        tex_insert_line(meta, tex_meta_find_section(meta, where).end, "%*s%s:%s",
                        (int)indent_of(where), "", key, text);
}

void tex_meta_set(tex_buffer *meta, tex_meta_section where, const char *key, int32_t value) {
    char text[16];
    tex_format_text(text, sizeof text, "%d", (int)value);
    set_text(meta, where, key, text);
}

/* Unity's own spelling of the same number stays. */
void tex_meta_set_float(tex_buffer *meta, tex_meta_section where, const char *key, float value) {
    const char *text = tex_value_at(meta, tex_meta_find(meta, where, key));
    double before = 0;
    if (!tex_scan_number(&text, &before) || fabs(before - (double)value) > 1e-6)
        set_text(meta, where, key, tex_decimal_of_float(value).text);
}

void tex_meta_set_if_present(tex_buffer *meta, tex_meta_section where, const char *key,
                             int32_t value) {
    if (tex_meta_find(meta, where, key))
        tex_meta_set(meta, where, key, value);
}
