/* A set's material, laid out as a person would type it. */
#include "core/path.h"
#include "material/import/sets.h"
#include "params/json.h"
#include "platform/files.h"

#include <tex/normal.h>

#include <string.h>

/* For each map, the first row whose source the set has, or has been given, serves. */
static const struct {
    tex_kind kind;
    tex_kind source;
    bool needs_file; /* the source must be one of the set's own images */
    const char *recipe;
} derivations[] = {
    {TEX_KIND_HEIGHT, TEX_KIND_NORMAL, true, "{ \"input\": \"@normal\", \"source\": \"normal\" }"},
    {TEX_KIND_HEIGHT, TEX_KIND_ALBEDO, true, "{ \"input\": \"@albedo\", \"source\": \"albedo\" }"},
    {TEX_KIND_NORMAL, TEX_KIND_HEIGHT, false, "{ \"height-map\": \"@height\", \"depth\": \"2%\" }"},
    {TEX_KIND_OCCLUSION, TEX_KIND_HEIGHT, false, "{ \"input\": \"@height\", \"depth\": \"2%\" }"},
    {TEX_KIND_ROUGHNESS, TEX_KIND_ALBEDO, true,
     "{ \"source\": \"joints\", \"range\": [0.9, 0.5] }"},
    {TEX_KIND_MASK, TEX_KIND_ALBEDO, true, "{ \"source\": \"joints\" }"},
};

/* Both are absolute. Between two drives there is no relative path. */
static tex_status relative_path(char relative[TEX_TEXT_SIZE], const char *from_file, const char *to,
                                tex_error *error) {
    size_t shared = 0;
    for (size_t i = 0; from_file[i] && from_file[i] == to[i]; i++) {
        if (to[i] == '/')
            shared = i + 1;
    }
    if (shared < tex_path_root_length(to))
        return tex_path_format(relative, error, "%s", to);
    size_t length = 0;
    for (const char *c = from_file + shared; *c && length + 3 < TEX_TEXT_SIZE; c++) {
        if (*c == '/') {
            memcpy(relative + length, "../", 4);
            length += 3;
        }
    }
    if (!tex_format_text(relative + length, TEX_TEXT_SIZE - length, "%s", to + shared))
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "%s: the path to it is too long", to);
    return TEX_OK;
}

static void print_repacking(tex_buffer *json, const tex_texture_set *set, const char *path) {
    tex_buffer_print(json, "{ \"input\": ");
    tex_json_quote(json, path);
    if (set->layout != TEX_LAYOUT_RGB)
        tex_buffer_print(json, ", \"from\": \"%s\"",
                         tex_params_find(tex_pack_table(), "from")->keywords[set->layout]);
    tex_buffer_print(json, ", \"from-green\": \"%s\" }",
                     set->green == TEX_GREEN_DOWN ? "down" : "up");
}

static tex_status print_map(tex_buffer *json, const tex_texture_set *set, tex_kind kind,
                            const char *material, tex_error *error) {
    static const char *const suffixes[] = {"", ":r", ":g", ":b", ":a"};
    char absolute[TEX_TEXT_SIZE];
    char relative[TEX_TEXT_SIZE];
    char source[TEX_TEXT_SIZE];
    tex_path_absolute(absolute, set->maps[kind].image->path);
    TEX_TRY(relative_path(relative, material, absolute, error));
    TEX_TRY(tex_path_format(source, error, "%s%s", relative, suffixes[set->maps[kind].channel]));
    tex_buffer_print(json, ",\n  \"%s\": ", tex_kind_describe(kind)->key);
    if (kind == TEX_KIND_NORMAL && (set->green == TEX_GREEN_DOWN || set->layout != TEX_LAYOUT_RGB))
        print_repacking(json, set, source);
    else
        tex_json_quote(json, source);
    return TEX_OK;
}

static void print_derivations(tex_buffer *json, tex_texture_set *set) {
    bool has[TEX_KIND_COUNT];
    for (tex_kind kind = TEX_KIND_NONE; kind < TEX_KIND_COUNT; kind++)
        has[kind] = set->maps[kind].image != NULL;
    for (size_t i = 0; i < TEX_COUNT_OF(derivations); i++) {
        const tex_kind kind = derivations[i].kind;
        const tex_kind source = derivations[i].source;
        const tex_kind_info *info = tex_kind_describe(kind);
        if (has[kind] || has[info->inverse] ||
            !(derivations[i].needs_file ? set->maps[source].image != NULL : has[source]))
            continue;
        has[kind] = true;
        tex_buffer_print(json, ",\n  \"%s\": %s", info->key, derivations[i].recipe);
        const size_t length = strlen(set->derived);
        tex_format_text(set->derived + length, sizeof set->derived - length, "%s%s",
                        length ? ", " : "", info->key);
    }
}

tex_status tex_print_set_material(tex_buffer *json, tex_texture_set *set, bool derive,
                                  tex_error *error) {
    char material[TEX_TEXT_SIZE];
    tex_path_absolute(material, set->material);
    tex_buffer_print(json, "{\n  \"version\": 1");
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (set->maps[kind].image)
            TEX_TRY(print_map(json, set, kind, material, error));
    }
    if (derive)
        print_derivations(json, set);
    const bool cut_out = set->maps[TEX_KIND_OPACITY].image != NULL;
    const bool toon = set->maps[TEX_KIND_RAMP].image != NULL;
    if (cut_out || toon)
        tex_buffer_print(json, ",\n  \"preview\": { %s%s%s }", cut_out ? "\"cutout\": 0.5" : "",
                         cut_out && toon ? ", " : "", toon ? "\"ambient-mix\": \"multiply\"" : "");
    tex_buffer_print(json, "\n}\n");
    return tex_buffer_status(json, error);
}
