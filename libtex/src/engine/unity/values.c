/* The text of a .mat, and our values in one that Unity has saved. */
#include "engine/values.h"

#include "engine/lines.h"
#include "render/settings.h"

static const char MAPPINGS[] = " Material m_SavedProperties m_TexEnvs m_Floats m_Colors "
                               "m_ValidKeywords stringTagMap ";

/* Beside the properties of tex_settings. */
static const char OWNED[] =
    " m_Shader _BaseMap _MetallicGlossMap _BaseColor _EmissionColor _GlossMapScale _Mode "
    "_OcclusionStrength _SmoothnessTextureChannel _AlphaClip _Cull _Smoothness _Surface "
    "_WorkflowMode _Parallax _ParallaxMap ";

/* Unity works these out from the owned values, each version in its own way. They are written with
 * them, and never compared. */
static const char DERIVED[] =
    " RenderType _AlphaToMask _ALPHATEST_ON _EMISSION "
    "_METALLICSPECGLOSSMAP _METALLICGLOSSMAP _NORMALMAP _OCCLUSIONMAP "
    "_PARALLAXMAP _ALPHABLEND_ON _SURFACE_TYPE_TRANSPARENT _SrcBlend _DstBlend "
    "_DstBlendAlpha _ZWrite _BlendModePreserveSpecular ";

/* A key, with all the lines under it. */
typedef struct entry {
    const tex_buffer *text;
    tex_lines lines;
    size_t depth;
    const char *key;
    size_t key_length;
} entry;

static entry entry_at(const tex_buffer *text, size_t offset) {
    const size_t depth = strspn(text->data + offset, " -");
    const char *key = text->data + offset + depth;
    entry found = {text, {offset, tex_next_line(text, offset)}, depth, key, strcspn(key, ":\r\n")};
    while (found.lines.end < text->size && strncmp(text->data + found.lines.end, "---", 3) != 0 &&
           strspn(text->data + found.lines.end, " -") > depth)
        found.lines.end = tex_next_line(text, found.lines.end);
    return found;
}

#define EACH_CHILD(child, parent)                                                                  \
    for (entry child =                                                                             \
             entry_at((parent).text, tex_next_line((parent).text, (parent).lines.start));          \
         (child).lines.start < (parent).lines.end;                                                 \
         (child) = entry_at((parent).text, (child).lines.end))

static bool is_among(entry item, const char *words) {
    return tex_is_among(item.key, item.key_length, words);
}

static bool is_owned(entry item) {
    for (size_t i = 0; i < tex_setting_count * TEX_MOST_UNIFORMS; i++) {
        const char *name =
            tex_settings[i / TEX_MOST_UNIFORMS].uniforms[i % TEX_MOST_UNIFORMS].property;
        if (name && strlen(name) == item.key_length && tex_starts_with(item.key, name))
            return true;
    }
    return is_among(item, OWNED);
}

/* Has no text if there is none. */
static entry find_child(entry parent, entry like) {
    EACH_CHILD(child, parent) {
        if (child.key_length == like.key_length &&
            memcmp(child.key, like.key, like.key_length) == 0)
            return child;
    }
    return (entry){0};
}

static entry material_of(const tex_buffer *text) {
    const char *found = strstr(text->data, "\nMaterial:");
    return found ? entry_at(text, (size_t)(found + 1 - text->data)) : (entry){0};
}

static int32_t number_of(entry item) {
    const char *text = item.key + item.key_length + (item.key[item.key_length] == ':');
    double number = 0;
    return tex_scan_number(&text, &number) ? (int32_t)tex_clamp(number, -1e9, 1e9) : 0;
}

/* Unity lists every property of the shader, with those that we leave out as 0 or no texture. */
static void read_entry(tex_values *values, entry item) {
    enum { QUEUE_GEOMETRY = 2000, GI_EMISSIVE = 3 };
    const size_t length = (size_t)(item.text->data + item.lines.end - item.key);
    if (is_among(item, MAPPINGS) && item.depth <= 4) {
        values->whole |= is_among(item, " m_Colors ");
        EACH_CHILD(child, item) {
            read_entry(values, child);
        }
    } else if (is_owned(item)) {
        tex_values_spell(values, item.key, length);
        const bool is_texture = tex_next_line(item.text, item.lines.start) < item.lines.end;
        tex_values_end(values, is_texture ? "{fileID:0}m_Scale:{x:1,y:1}m_Offset:{x:0,y:0}" : ":0");
    } else if (is_among(item, " m_CustomRenderQueue ")) {
        const int32_t queue = number_of(item);
        tex_buffer_print(&values->value, "queue %d", queue == QUEUE_GEOMETRY ? -1 : (int)queue);
        tex_values_end(values, NULL);
    } else if (is_among(item, " m_LightmapFlags ")) {
        tex_buffer_print(&values->value, "gi %u", (unsigned)number_of(item) & GI_EMISSIVE);
        tex_values_end(values, NULL);
    }
}

static tex_status read_values(tex_values *values, const tex_buffer *text, const char *path,
                              tex_error *error) {
    (void)path, (void)error;
    const entry material = material_of(text);
    if (material.text)
        read_entry(values, material);
    return TEX_OK;
}

static void copy(tex_buffer *merged, entry item) {
    if (item.text)
        tex_copy_lines(merged, item.text, item.lines);
}

static bool is_written(entry item) {
    return is_owned(item) || is_among(item, DERIVED) ||
           is_among(item, " m_CustomRenderQueue m_LightmapFlags ");
}

static void merge_mapping(tex_buffer *merged, entry theirs, entry ours) {
    const char *line = theirs.text->data + theirs.lines.start;
    tex_buffer_print(merged, "%.*s:\n", (int)(theirs.depth + theirs.key_length), line);
    const size_t empty = merged->size;
    EACH_CHILD(child, theirs) {
        const entry ours_too = ours.text ? find_child(ours, child) : ours;
        if (is_among(child, MAPPINGS) && child.depth <= 4)
            merge_mapping(merged, child, ours_too);
        else
            copy(merged, is_written(child) ? ours_too : child);
    }
    if (ours.text) {
        EACH_CHILD(child, ours) {
            if (!find_child(theirs, child).text)
                copy(merged, child);
        }
    }
    if (merged->size == empty && !merged->failed) {
        merged->size--;
        tex_buffer_add(merged, is_among(theirs, " stringTagMap ") ? " {}\n" : " []\n");
    }
}

static void merge(tex_buffer *merged, const tex_buffer *theirs, const tex_buffer *ours) {
    const entry material = material_of(theirs);
    if (!material.text)
        return;
    tex_copy_lines(merged, theirs, (tex_lines){0, material.lines.start});
    merge_mapping(merged, material, material_of(ours));
    tex_copy_lines(merged, theirs, (tex_lines){material.lines.end, theirs->size});
    /* URP's asset version, which it keeps up to date once it is there. */
    if (!strstr(theirs->data, "\nMonoBehaviour:"))
        tex_copy_lines(merged, ours, (tex_lines){material_of(ours).lines.end, ours->size});
}

/* Unity complains of a material whose name is not its file's, so nothing is left out. */
static void quote(tex_buffer *file, const char *name) {
    tex_buffer_add(file, "\"");
    for (const char *c = name, *next = name; *c; c = next) {
        const uint32_t character = tex_next_character(&next);
        if (character == TEX_BROKEN_CHARACTER)
            tex_buffer_add(file, "?");
        else if (character > UINT16_MAX)
            tex_buffer_print(file, "\\U%08X", (unsigned)character);
        else if (character < ' ' || character > '~' || character == '"' || character == '\\')
            tex_buffer_print(file, "\\u%04X", (unsigned)character);
        else
            tex_buffer_append(file, c, 1);
    }
    tex_buffer_add(file, "\"");
}

static void link_to(tex_buffer *file, const char *guid) {
    if (guid)
        tex_buffer_print(file, "{fileID: 2800000, guid: %s, type: 3}", guid);
    else
        tex_buffer_add(file, "{fileID: 0}");
}

const tex_material_format tex_unity_material_format = {".mat", quote, link_to, read_values, merge};
