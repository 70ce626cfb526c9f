/* Changing one setting of a material, by changing its JSON and reading that again. */
#include "core/path.h"
#include "material/graph.h"

#include <cjson/cJSON.h>

#include <stdlib.h>
#include <string.h>

/* Replaces any member of that name. Takes `value` over, whatever happens. */
static bool put(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObject(object, key);
    if (cJSON_AddItemToObject(object, key, value))
        return true;
    cJSON_Delete(value);
    return false;
}

static tex_status fail_unknown_section(const tex_material *material, const char *name,
                                       tex_error *error) {
    const char *nearest = tex_nearer_word(name, NULL, "preview");
    for (size_t i = 0; i < material->own_count; i++)
        nearest = tex_nearer_word(name, nearest, material->maps[i]->key);
    if (nearest)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has no map \"%.80s\"; did you mean \"%s\"?",
                        name, nearest);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has no map \"%.80s\"; name one of its recipes",
                    name);
}

/* The object that holds the settings of `name`. A ramp's source becomes the input of one. */
static tex_status find_section(cJSON **section, cJSON *root, const tex_material *material,
                               const char *name, tex_error *error) {
    const bool is_preview = tex_same_word(name, "preview");
    const tex_map *map = tex_material_find(material, name);
    if (!map && !is_preview)
        return fail_unknown_section(material, name, error);
    cJSON *parent = map && !map->kind ? cJSON_GetObjectItem(root, "maps") : root;
    *section = cJSON_GetObjectItem(parent, name);
    if (cJSON_IsObject(*section))
        return TEX_OK;
    if (map && !(tex_map_is_ramp(map) && *section))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: is not a recipe, so it has no settings; make it one", map->key);
    cJSON *source = map ? cJSON_DetachItemViaPointer(parent, *section) : NULL;
    *section = cJSON_CreateObject();
    const bool has_source = !source || put(*section, "input", source);
    return put(parent, name, *section) && has_source ? TEX_OK : TEX_FAIL_MEMORY(error);
}

/* `index` is the text after "layers.". A layer that is only a name becomes an object. */
static tex_status find_layer(cJSON **section, cJSON *root, const char *index, tex_error *error) {
    cJSON *layers = cJSON_GetObjectItem(root, "layers");
    const size_t count = cJSON_IsArray(layers) ? tex_json_count(layers) : 0;
    double number = 0;
    if (tex_parse_numbers(&number, 1, index) != 1 || number < 0 || number >= (double)count)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "has no layer \"%.20s\"; it has %zu, which count from 0", index, count);
    *section = cJSON_GetArrayItem(layers, (int)number);
    return tex_layer_as_object(section, layers, error);
}

static cJSON *object_at(cJSON *parent, const char *key) {
    cJSON *member = cJSON_GetObjectItem(parent, key);
    if (tex_json_type_of(member) <= TEX_JSON_NULL && !put(parent, key, cJSON_CreateObject()))
        return NULL;
    return cJSON_GetObjectItem(parent, key);
}

/* Steps from the top level into the part that `*setting` starts with, whose name may hold dots.
 * The part gets its own copy of a section that it inherits. */
static tex_status enter_part(cJSON **root, const tex_material **material, const char **setting,
                             tex_error *error) {
    const char *name = *setting + strlen("parts.");
    const tex_material *part = NULL;
    for (size_t i = 0; i < (*material)->part_count; i++) {
        const tex_material *other = (*material)->parts[i];
        const size_t length = strlen(other->part);
        if (tex_strncasecmp(name, other->part, length) == 0 && name[length] == '.' &&
            (!part || length > strlen(part->part)))
            part = other;
    }
    if (!part)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" is no setting of one of its parts; write parts.NAME.KEY",
                        *setting);
    if (part->part_file[0])
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "the part %s is the file %s; change it there",
                        part->part, part->part_file);
    cJSON *parts = object_at(*root, "parts");
    cJSON *keys = parts ? object_at(parts, part->part) : NULL;
    *setting = name + strlen(part->part) + 1;
    char section[TEX_MAP_KEY_SIZE + 1];
    tex_format_text(section, sizeof section, "%.*s", (int)strcspn(*setting, "."), *setting);
    const cJSON *inherited = cJSON_GetObjectItem(*root, section);
    if (!keys || (inherited && !cJSON_GetObjectItem(keys, section) &&
                  !put(keys, section, cJSON_Duplicate(inherited, true))))
        return TEX_FAIL_MEMORY(error);
    *root = keys;
    *material = part;
    return TEX_OK;
}

static tex_status change_json(cJSON *root, const tex_material *material, const char *setting,
                              const char *value, tex_error *error) {
    if (tex_strncasecmp(setting, "parts.", strlen("parts.")) == 0)
        TEX_TRY(enter_part(&root, &material, &setting, error));
    char in_preview[TEX_TEXT_SIZE];
    if (material->is_part && !tex_kind_find(setting) && !tex_same_word(setting, "size") &&
        tex_params_find(tex_preview_table(), setting)) {
        tex_format_text(in_preview, sizeof in_preview, "preview.%s", setting);
        setting = in_preview;
    }
    if (tex_strncasecmp(setting, "maps.", 5) == 0 && strchr(setting + 5, '.'))
        setting += 5;
    const char *dot = strrchr(setting, '.');
    cJSON *section = root;
    if (dot) {
        char name[TEX_MAP_KEY_SIZE + 1];
        tex_format_text(name, sizeof name, "%.*s", (int)(dot - setting), setting);
        TEX_TRY(tex_strncasecmp(name, "layers.", strlen("layers.")) == 0
                    ? find_layer(&section, root, name + strlen("layers."), error)
                    : find_section(&section, root, material, name, error));
    }
    /* A path in the JSON is from the material's folder, and a flag's from the working one. */
    char path[TEX_TEXT_SIZE];
    if (tex_path_extension(value)[0] && tex_file_exists(value) && tex_real_path(path, value) == 0)
        value = path;
    return put(section, dot ? dot + 1 : setting, cJSON_CreateString(value))
               ? TEX_OK
               : TEX_FAIL_MEMORY(error);
}

tex_status tex_material_set(tex_material *material, const char *setting, const char *value,
                            tex_error *error) {
    tex_json *root = NULL;
    tex_buffer text = {0};
    tex_material *changed = NULL;
    tex_status status = tex_json_parse(&root, material->text.data, material->text.size, error);
    if (status == TEX_OK)
        status = change_json(root, material, setting, value, error);
    if (status == TEX_OK) {
        tex_json_print(&text, root);
        status = tex_buffer_status(&text, error);
    }
    if (status == TEX_OK)
        status = tex_material_parse_again(&changed, text.data, text.size, material, NULL, error);
    if (status == TEX_OK) {
        const tex_material old = *material;
        *material = *changed;
        *changed = old;
    }
    tex_material_free(changed);
    tex_buffer_free(&text);
    tex_json_free(root);
    return tex_at(tex_input_name(material->path), status, error);
}
