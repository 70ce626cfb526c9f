#include "material/sections.h"

#include "core/path.h"
#include "maps/channels_params.h"
#include "material/graph.h"

#include <cjson/cJSON.h>

#include <stdlib.h>
#include <string.h>

static const char RAMP[] = "ramp";

typedef char input_names[TEX_MAX_OPERATION_INPUTS][TEX_TEXT_SIZE];

void tex_input_keys_of(tex_input_keys *keys, const tex_operation *operation) {
    static const char help[] = "The image to start from: a file, or @NAME for another map";
    size_t count = 0;
    if (!operation)
        keys->params[count++] = (tex_param){.key = "input",
                                            .type = TEX_PARAM_SOURCE,
                                            .help = "The ramp that the other keys change"};
    for (size_t i = 0; operation && i < TEX_MAX_OPERATION_INPUTS && operation->inputs[i]; i++)
        keys->params[count++] = (tex_param){.key = operation->inputs[i],
                                            .type = TEX_PARAM_PATH,
                                            .offset = i * TEX_TEXT_SIZE,
                                            .help = help};
    if (count > 0 && strcmp(keys->params[0].key, "input") != 0)
        keys->params[count++] = (tex_param){.key = "input", .type = TEX_PARAM_PATH, .help = help};
    keys->table = (tex_param_table){keys->params, count, sizeof(input_names)};
}

tex_status tex_read_over_preset(const tex_material *material, const tex_json *section,
                                const tex_binding *bindings, size_t count, tex_preset_kind kind,
                                tex_error *error) {
    const tex_document document = tex_document_of(material);
    const tex_json *preset = tex_json_get(section, "preset");
    if (preset) {
        char *source = bindings[count - 1].values;
        TEX_TRY(tex_setting_read(&document, preset, tex_preset_key_table()->params, source, error));
        TEX_TRY(tex_json_at(material->root, preset,
                            tex_preset_load(bindings, count - 1, kind, source, error), error));
    }
    return tex_settings_read(&document, section, bindings, count, NULL, error);
}

static tex_status read_ramp_section(const tex_material *material, const tex_json *section,
                                    input_names names, tex_ramp_load_params *load,
                                    tex_ramp_params *params, tex_write_params *write,
                                    tex_error *error) {
    tex_input_keys keys;
    tex_input_keys_of(&keys, NULL);
    const tex_binding bindings[] = {{&keys.table, names},
                                    {tex_ramp_load_table(), load},
                                    {tex_ramp_table(), params},
                                    {tex_write_table(), write}};
    const tex_document document = tex_document_of(material);
    return tex_settings_read(&document, section, bindings, TEX_COUNT_OF(bindings), NULL, error);
}

tex_status tex_read_ramp_keys(const tex_material *material, const tex_map *map,
                              tex_ramp_params *params, tex_error *error) {
    input_names names;
    tex_ramp_load_params load = tex_ramp_load_defaults();
    tex_write_params write = map->write;
    return read_ramp_section(material, map->section, names, &load, params, &write, error);
}

static tex_status read_ramp(const tex_material *material, tex_map *map, tex_error *error) {
    map->method = TEX_MAP_RAMP_INLINE;
    if (!tex_json_get(map->section, "input"))
        return TEX_OK;
    map->method = TEX_MAP_RAMP_EDITED;
    map->params = malloc(sizeof(tex_ramp_load_params));
    if (!map->params)
        return TEX_FAIL_MEMORY(error);
    tex_params_reset(tex_ramp_load_table(), map->params);
    input_names names = {""};
    tex_ramp_params only_checked = tex_ramp_defaults();
    TEX_TRY(read_ramp_section(material, map->section, names, map->params, &only_checked,
                              &map->write, error));
    if (!names[0][0])
        return TEX_FAIL_AT(material, map->section, error, "its \"input\" names nothing; give one");
    return tex_map_set_input(map, 0, names[0], error);
}

/* Even after a failure, the files that were named are kept, for --watch. */
static tex_status read_settings(const tex_material *material, tex_map *map, tex_error *error) {
    const tex_operation *operation = map->operation;
    input_names names = {""};
    char preset[TEX_TEXT_SIZE] = "";
    tex_input_keys keys;
    tex_input_keys_of(&keys, operation);
    const tex_binding bindings[] = {{&keys.table, names},
                                    {operation->table(), map->params},
                                    {tex_write_table(), &map->write},
                                    {tex_preset_key_table(), preset}};
    const size_t count = TEX_COUNT_OF(bindings);
    const tex_document document = tex_document_of(material);
    const tex_status status =
        operation->takes_preset
            ? tex_read_over_preset(material, map->section, bindings, count, operation->preset_kind,
                                   error)
            : tex_settings_read(&document, map->section, bindings, count - 1, NULL, error);
    for (size_t i = 0; i < TEX_MAX_OPERATION_INPUTS; i++)
        TEX_TRY(tex_map_set_input(map, i, names[i], error));
    map->preset = preset[0] ? tex_strdup(preset) : NULL;
    return preset[0] && !map->preset ? TEX_FAIL_MEMORY(error) : status;
}

static tex_status check_inputs(const tex_material *material, tex_map *map, tex_error *error) {
    const tex_operation *operation = map->operation;
    if (!map->inputs[0] && strcmp(operation->name, "mask") == 0) {
        if (tex_json_type_of(tex_json_get(material->root, "albedo")) > TEX_JSON_NULL)
            return tex_map_set_input(map, 0, "@albedo", error);
        return TEX_FAIL_AT(
            material, map->section, error,
            "has nothing to start from; give it an \"input\", or the material an \"albedo\"");
    }
    for (size_t i = 0; i < TEX_MAX_OPERATION_INPUTS && operation->inputs[i]; i++) {
        const char *key = operation->inputs[i];
        const bool is_input = strcmp(key, "input") == 0;
        if (!map->inputs[i])
            return TEX_FAIL_AT(material, map->section, error,
                               "has nothing to start from; give it %s \"%s\": a file, or @NAME",
                               is_input ? "an" : "a", key);
        if (i == 0 && !is_input && tex_json_get(map->section, key) &&
            tex_json_get(map->section, "input"))
            return TEX_FAIL_AT(material, map->section, error,
                               "has both \"%s\" and \"input\"; keep one", key);
    }
    return TEX_OK;
}

static tex_status read_recipe(const tex_material *material, tex_map *map,
                              const tex_operation *operation, tex_error *error) {
    TEX_TRY(tex_map_set_operation(map, operation, error));
    /* Where neither the recipe nor its preset says which way green points, the engine does. */
    tex_green *green = operation->makes_normals ? tex_map_field(map, "green") : NULL;
    if (green)
        *green = TEX_GREEN_AUTO;
    TEX_TRY(read_settings(material, map, error));
    if (green && *green == TEX_GREEN_AUTO)
        *green = tex_engine_green(material->engine);
    TEX_JSON_EACH(member, map->section)
        map->stated |= tex_param_bit(operation->table(), tex_json_key(member));
    if (tex_map_states(map, "bits"))
        map->asked_bits = *(const tex_bits *)tex_map_field(map, "bits");
    return check_inputs(material, map, error);
}

static tex_status fail_make(const tex_material *material, const tex_json *place, const char *name,
                            tex_error *error) {
    const char *nearest = name ? tex_nearer_word(name, NULL, RAMP) : NULL;
    char names[TEX_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; tex_operation_at(i); i++) {
        const char *known = tex_operation_at(i)->name;
        nearest = name ? tex_nearer_word(name, nearest, known) : NULL;
        tex_format_text(names + strlen(names), sizeof names - strlen(names), "%s, ", known);
    }
    if (nearest)
        return TEX_FAIL_AT(material, place, error, "\"%.80s\" makes no image; did you mean \"%s\"?",
                           name, nearest);
    return TEX_FAIL_AT(material, place, error, "needs a \"make\" that is one of %sor %s", names,
                       RAMP);
}

/* The command of a recipe that names none. */
static tex_status usual_command(const tex_material *material, const tex_map *map, const char **name,
                                tex_error *error) {
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    *name = kind ? kind->operation : NULL;
    if (map->kind != TEX_KIND_NORMAL || !tex_json_get(map->section, "input") ||
        tex_json_get(map->section, "height-map"))
        return TEX_OK;
    *name = "pack";
    if (tex_json_get(map->section, "depth"))
        return TEX_FAIL_AT(material, map->section, error,
                           "\"depth\" goes with \"height-map\"; \"input\" is for a normal map");
    return TEX_OK;
}

static tex_status read_object(tex_material *material, tex_map *map, tex_error *error) {
    const tex_json *make = tex_json_get(map->section, "make");
    const char *name = tex_json_string(make);
    if (!make)
        TEX_TRY(usual_command(material, map, &name, error));
    const bool is_ramp = name && tex_same_word(name, RAMP);
    const tex_operation *operation = name ? tex_operation_find(name) : NULL;
    if (!is_ramp && !operation)
        return fail_make(material, make && name ? make : map->section, name, error);
    /* What is left is the command's own settings, as a preset or a ramp's file would hold them. */
    if (make)
        cJSON_Delete(cJSON_DetachItemViaPointer((cJSON *)map->section, (cJSON *)make));
    return is_ramp ? read_ramp(material, map, error) : read_recipe(material, map, operation, error);
}

static tex_status take_channel(tex_map *map, const tex_channel_source *source, tex_error *error) {
    if (source->origin == TEX_ORIGIN_CONSTANT) {
        map->method = TEX_MAP_CONSTANT;
        map->constant = source->invert ? 1 - source->constant : source->constant;
        return TEX_OK;
    }
    map->method = TEX_MAP_FINISHED;
    map->channel = source->channel;
    map->invert = source->invert;
    return tex_map_set_input(map, 0, source->path, error);
}

tex_status tex_read_source(tex_map *map, const char *text, tex_error *error) {
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    if (kind->grey) {
        tex_channel_source source;
        TEX_TRY(tex_parse_channel_source(&source, text, error));
        return take_channel(map, &source, error);
    }
    const bool is_ramp = kind->role == TEX_ROLE_RAMP && !tex_names_map(text);
    map->method = is_ramp ? TEX_MAP_RAMP_SOURCE : TEX_MAP_FINISHED;
    return tex_map_set_input(map, 0, text, error);
}

static tex_status read_named(const tex_material *material, tex_map *map, tex_error *error) {
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    const tex_document document = tex_document_of(material);
    if (kind->grey) {
        typedef struct grey_map {
            tex_channel_source source;
        } grey_map;
        static const tex_param key = {TEX_CHANNEL_PARAM(grey_map, "", source)};
        grey_map grey = {0};
        TEX_TRY(tex_setting_read(&document, map->section, &key, &grey, error));
        TEX_TRY(take_channel(map, &grey.source, error));
    } else {
        const tex_param key = {.type =
                                   kind->role == TEX_ROLE_RAMP ? TEX_PARAM_SOURCE : TEX_PARAM_PATH};
        char text[TEX_TEXT_SIZE] = "";
        TEX_TRY(tex_setting_read(&document, map->section, &key, text, error));
        TEX_TRY(tex_read_source(map, text, error));
    }
    if (map->inputs[0] || map->method == TEX_MAP_CONSTANT)
        return TEX_OK;
    return TEX_FAIL_AT(material, map->section, error,
                       "names nothing; give a path, or remove the key");
}

tex_status tex_read_section(tex_material *material, tex_map *map, tex_error *error) {
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    const tex_json_type type = tex_json_type_of(map->section);
    if (type == TEX_JSON_OBJECT)
        return read_object(material, map, error);
    if (!kind)
        return TEX_FAIL_AT(material, map->section, error,
                           "is not a recipe; write { \"make\": \"convert\", \"input\": FILE }");
    if (type == TEX_JSON_STRING || (type == TEX_JSON_NUMBER && kind->grey))
        return read_named(material, map, error);
    return TEX_FAIL_AT(material, map->section, error,
                       "is neither a name in quotes%s nor an object of settings; give one",
                       kind->grey ? ", a number" : "");
}
