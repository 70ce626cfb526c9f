/* Telling the materials in a folder from the other JSON that lies there. */
#include "core/path.h"
#include "material/material.h"
#include "mesh/files.h"

#include <string.h>

/* What a material's own keys say, beside those that any JSON file might have. */
typedef struct key_tally {
    size_t maps;  /* keys that name maps */
    size_t known; /* those, a material's other keys, and likely slips for any of them */
    size_t unknown;
} key_tally;

static bool is_setting(const char *key) {
    return tex_params_find(tex_write_table(), key) || tex_params_find(tex_engine_table(), key) ||
           tex_params_find(tex_size_key_table(), key) || tex_same_word(key, "preview") ||
           tex_same_word(key, "layers");
}

static bool is_common(const char *key) {
    return tex_same_word(key, "name") || tex_same_word(key, "description") ||
           tex_same_word(key, "version") || tex_same_word(key, "$schema");
}

static bool is_near_a_kind(const char *key) {
    if (tex_kind_find(key) || is_setting(key))
        return !is_setting(key);
    const char *nearest = NULL;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        nearest = tex_nearer_word(key, nearest, tex_kind_describe(kind)->key);
    return nearest != NULL;
}

/* An image's "height" of 512 is no map. */
static bool could_be_map(const tex_json *value) {
    double number = 0;
    const tex_json_type type = tex_json_type_of(value);
    return type == TEX_JSON_STRING || type == TEX_JSON_OBJECT ||
           (tex_json_number(value, &number) && number <= 1);
}

/* Presets for `mask` and `preview` name maps too, but beside keys that no material has. */
static bool is_presets_key(const char *key) {
    for (size_t i = 0; tex_operation_at(i); i++) {
        const tex_operation *operation = tex_operation_at(i);
        if (operation->takes_preset && tex_params_find(operation->table(), key))
            return true;
    }
    return tex_same_word(key, "stops") || tex_same_word(key, "rows");
}

/* A layer's file has maps too, but says where they go, or lays others over nothing. */
static bool is_layer(const tex_json *root) {
    bool has_base = false;
    TEX_JSON_EACH(member, root) {
        const char *key = tex_json_key(member) ? tex_json_key(member) : "";
        if (tex_same_word(key, "where") || tex_same_word(key, "material") ||
            (tex_params_find(tex_layer_table(), key) && !tex_kind_find(key)))
            return true;
        has_base |= !is_common(key) && !tex_same_word(key, "layers");
    }
    return !has_base;
}

static bool is_material(const tex_json *root) {
    const char *schema = tex_json_string(tex_json_get(root, "$schema"));
    if (schema && strcmp(tex_path_name(schema), "material.json") == 0)
        return true;
    key_tally keys = {0};
    if (is_layer(root))
        return false;
    TEX_JSON_EACH(member, root) {
        const char *key = tex_json_key(member);
        if (!key || is_common(key))
            continue;
        /* A built-in shape is more likely a preview's preset. */
        if (tex_same_word(key, "mesh") && tex_json_string(member) &&
            !tex_mesh_is_shape(tex_json_string(member))) {
            keys.maps++;
            keys.known++;
            continue;
        }
        const bool is_map = tex_same_word(key, "maps") || tex_same_word(key, "parts")
                                ? tex_json_type_of(member) == TEX_JSON_OBJECT
                                : is_near_a_kind(key) && could_be_map(member);
        if (!tex_kind_find(key) && !is_setting(key) && is_presets_key(key))
            return false;
        keys.maps += is_map;
        keys.known += is_map || is_setting(key);
        keys.unknown += !is_map && !is_setting(key);
    }
    return keys.maps > 0 && keys.known > keys.unknown;
}

/* A material with a slip in its syntax must be reported, not passed over. */
static bool mentions_a_kind(const tex_buffer *text) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        char key[TEX_MAP_KEY_SIZE];
        tex_format_text(key, sizeof key, "\"%s\"", tex_kind_describe(kind)->key);
        if (kind != TEX_KIND_HEIGHT && tex_strcasestr(text->data, key))
            return true;
    }
    return false;
}

typedef struct search {
    const tex_context *context;
    bool out_of_memory;
} search;

static bool holds_material(void *state, const char *path) {
    search *looking = state;
    if (!tex_same_word(tex_path_extension(path), ".json"))
        return false;
    tex_buffer text = {0};
    tex_json *root = NULL;
    tex_status status = tex_read_file(&text, path, TEX_MAX_TEXT_BYTES, NULL);
    /* One that cannot be read may be a material, so that is reported too. */
    bool found = status == TEX_ERROR_IO;
    if (status == TEX_OK) {
        status = tex_json_parse(&root, text.data, text.size, NULL);
        found = root ? is_material(root) : mentions_a_kind(&text) || text.data[0] == '\xff';
    }
    if (!found && tex_json_string(tex_json_get(root, "albedo")) && !is_layer(root))
        tex_notify(looking->context, TEX_NOTE,
                   "%s: has keys that no material has, so it is passed over", path);
    looking->out_of_memory |= status == TEX_ERROR_MEMORY;
    tex_json_free(root);
    tex_buffer_free(&text);
    return found;
}

tex_status tex_material_files(tex_file_list *list, const char *folder, const tex_context *context,
                              tex_error *error) {
    search looking = {context, false};
    TEX_TRY(tex_folder_files(list, folder, holds_material, &looking, context, error));
    return looking.out_of_memory ? TEX_FAIL_MEMORY(error) : TEX_OK;
}
