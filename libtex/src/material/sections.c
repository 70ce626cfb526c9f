#include "material/sections.h"

#include "core/path.h"
#include "maps/channels_params.h"
#include "material/graph.h"
#include "material/model.h"
#include "material/steps.h"
#include "render/matcaps.h"

#include <cjson/cJSON.h>

#include <stdlib.h>
#include <string.h>

static const char RAMP[] = "ramp";

const tex_param_table *tex_preset_key_table(void) {
    static const tex_param key = {.key = "preset",
                                  .type = TEX_PARAM_SOURCE,
                                  .help = "Settings to start from: a built-in's name, or a file"};
    static const tex_param_table table = {&key, 1, TEX_TEXT_SIZE};
    return &table;
}

const tex_param_table *tex_ramp_input_table(void) {
    static const tex_param key = {"input", .type = TEX_PARAM_SOURCE,
                                  .help = "The ramp that the other keys change"};
    static const tex_param_table table = {&key, 1, TEX_TEXT_SIZE};
    return &table;
}

tex_status tex_read_over_preset(const tex_material *material, const tex_json *section,
                                const tex_binding *bindings, size_t count,
                                const char *const *own_keys, tex_preset_kind kind,
                                tex_error *error) {
    const tex_document document = tex_document_of(material);
    const tex_json *preset = tex_json_get(section, "preset");
    if (preset) {
        char *source = bindings[count - 1].values;
        TEX_TRY(tex_setting_read(&document, preset, tex_preset_key_table()->params, source, error));
        TEX_TRY(tex_json_at(material->root, preset,
                            tex_preset_load(bindings, count - 1, kind, source, error), error));
    }
    return tex_settings_read(&document, section, bindings, count, own_keys, error);
}

static tex_status read_ramp_section(const tex_material *material, const tex_json *section,
                                    char input[TEX_TEXT_SIZE], tex_ramp_load_params *load,
                                    tex_ramp_params *params, tex_write_params *write,
                                    tex_error *error) {

    const tex_binding bindings[] = {{tex_ramp_input_table(), input},
                                    {tex_ramp_load_table(), load},
                                    {tex_ramp_table(), params},
                                    {tex_write_table(), write}};
    const tex_document document = tex_document_of(material);
    return tex_settings_read(&document, section, bindings, TEX_COUNT_OF(bindings), NULL, error);
}

tex_status tex_read_ramp_keys(const tex_material *material, const tex_map *map,
                              tex_ramp_params *params, tex_error *error) {
    char input[TEX_TEXT_SIZE];
    tex_ramp_load_params load = tex_ramp_load_defaults();
    tex_write_params write = map->write;
    return read_ramp_section(material, map->section, input, &load, params, &write, error);
}

static tex_status read_ramp(const tex_material *material, tex_map *map, tex_error *error) {
    map->method = TEX_MAP_RAMP_INLINE;
    if (!tex_json_get(map->section, "input"))
        return TEX_OK;
    map->method = TEX_MAP_RAMP_EDITED;
    map->load = malloc(sizeof *map->load);
    if (!map->load)
        return TEX_FAIL_MEMORY(error);
    *map->load = tex_ramp_load_defaults();
    char input[TEX_TEXT_SIZE] = "";
    tex_ramp_params only_checked = tex_ramp_defaults();
    TEX_TRY(read_ramp_section(material, map->section, input, map->load, &only_checked, &map->write,
                              error));
    if (!input[0])
        return TEX_FAIL_AT(material, map->section, error, "its \"input\" names nothing; give one");
    return tex_map_set_input(map, input, error);
}

static tex_status read_argument(const tex_material *material, tex_map *map, const tex_port *port,
                                const tex_json *value, tex_error *error) {
    const tex_document document = tex_document_of(material);
    union {
        tex_channel_source grey;
        char text[TEX_TEXT_SIZE];
    } field = {0};
    char text[TEX_TEXT_SIZE];
    tex_param row = tex_port_param(port);
    row.repeatable = false;
    TEX_TRY(tex_setting_read(&document, value, &row, &field, error));
    tex_param_format(&row, &field, text);
    return tex_operation_set(&map->recipe, port->key, text, error);
}

static tex_status read_port(const tex_material *material, tex_map *map, const tex_port *port,
                            tex_error *error) {
    const tex_json *value = tex_json_get(map->section, port->key);
    const tex_json *alias = tex_port_find(map->recipe.operation, "input") == port
                                ? tex_json_get(map->section, "input")
                                : NULL;
    if (value && alias && value != alias)
        return TEX_FAIL_AT(material, map->section, error, "has both \"%s\" and \"input\"; keep one",
                           port->key);
    value = value ? value : alias;
    if (port->list && tex_json_type_of(value) == TEX_JSON_ARRAY) {
        TEX_JSON_EACH(item, value)
            TEX_TRY(read_argument(material, map, port, item, error));
        return TEX_OK;
    }
    return value ? read_argument(material, map, port, value, error) : TEX_OK;
}

static bool is_inherited(const tex_material *material, tex_kind kind) {
    return tex_mesh_offers(material->own, kind) ||
           (material->is_all_parts && kind == TEX_KIND_ALBEDO);
}

/* A port that was given nothing takes the material's own key, if it has one to fall back on. */
static tex_status fill_port(const tex_material *material, tex_map *map, const tex_port *port,
                            tex_error *error) {
    const tex_json *usual = port->fallback ? tex_json_get(material->root, port->fallback) : NULL;
    if (tex_argument_at(&map->recipe, port, 0))
        return TEX_OK;
    if (tex_json_type_of(usual) > TEX_JSON_NULL
            ? !tex_json_is_none(usual)
            : port->fallback && is_inherited(material, tex_kind_find(port->fallback))) {
        char name[TEX_MAP_KEY_SIZE];
        tex_format_text(name, sizeof name, "@%s", port->fallback);
        return port->type == TEX_PORT_MESH
                   ? read_argument(material, map, port, usual, error)
                   : tex_operation_set(&map->recipe, port->key, name, error);
    }
    if (port->help)
        return TEX_OK;
    const char *article = strchr("aeiou", port->key[0]) ? "an" : "a";
    if (port->fallback)
        return TEX_FAIL_AT(
            material, map->section, error,
            "has nothing to start from; give it %s \"%s\", or the material %s \"%s\"", article,
            port->key, strchr("aeiou", port->fallback[0]) ? "an" : "a", port->fallback);
    return TEX_FAIL_AT(material, map->section, error,
                       "has nothing to start from; give it %s \"%s\": a file, or @NAME", article,
                       port->key);
}

static tex_status read_output(const tex_material *material, tex_map *map, tex_error *error) {
    const tex_json *value = tex_json_get(map->section, "map");
    const char *name =
        tex_json_string(value) ? tex_json_string(value) : map->key + tex_map_is_hidden(map);
    return tex_json_at(material->root, map->section,
                       tex_operation_set(&map->recipe, "map", name, error), error);
}

/* Even after a failure, the files that were named are kept, for --watch. */
static tex_status read_settings(const tex_material *material, tex_map *map, tex_error *error) {
    const tex_operation *operation = map->recipe.operation;
    const char *own_keys[TEX_MAX_PORTS + 3] = {NULL};
    const char **next = own_keys;
    TEX_EACH_PORT(port, operation) {
        TEX_TRY(read_port(material, map, port, error));
        *next++ = port->key;
    }
    if (tex_port_find(operation, "input"))
        *next++ = "input";
    if (operation->outputs) {
        TEX_TRY(read_output(material, map, error));
        *next = "map";
    }
    char preset[TEX_TEXT_SIZE] = "";
    const tex_binding bindings[] = {{operation->table(), map->recipe.params},
                                    {tex_write_table(), &map->write},
                                    {tex_preset_key_table(), preset}};
    const size_t count = TEX_COUNT_OF(bindings);
    const tex_document document = tex_document_of(material);
    const tex_status status =
        operation->takes_preset
            ? tex_read_over_preset(material, map->section, bindings, count, own_keys,
                                   operation->preset_kind, error)
            : tex_settings_read(&document, map->section, bindings, count - 1, own_keys, error);
    map->preset = preset[0] ? tex_strdup(preset) : NULL;
    return preset[0] && !map->preset ? TEX_FAIL_MEMORY(error) : status;
}

static tex_status read_recipe(const tex_material *material, tex_map *map,
                              const tex_operation *operation, tex_error *error) {
    TEX_TRY(tex_map_set_operation(map, operation, error));
    /* Where neither the recipe nor its preset says which way green points, the engine does. */
    tex_green *green = operation->outputs || operation->gives == TEX_ROLE_NORMAL
                           ? tex_operation_field(&map->recipe, "green")
                           : NULL;
    /* Without one, a recipe that is told nothing of green at all keeps its input's. */
    const bool keeps_green = green && !*green && !operation->outputs && !material->engine &&
                             !tex_json_get(map->section, "from-green") &&
                             !tex_json_get(tex_json_get(material->root, "preview"), "green");
    if (green)
        *green = TEX_GREEN_AUTO;
    TEX_TRY(read_settings(material, map, error));
    if (green && *green == TEX_GREEN_AUTO && !keeps_green)
        *green = tex_engine_green(material->engine);
    TEX_JSON_EACH(member, map->section)
        map->recipe.stated |= tex_param_bit(operation->table(), tex_json_key(member));
    if (tex_operation_states(&map->recipe, "bits"))
        map->asked_bits = *(const tex_bits *)tex_operation_field(&map->recipe, "bits");
    if (tex_operation_field(&map->recipe, "part") && !tex_operation_states(&map->recipe, "part") &&
        !tex_argument_at(&map->recipe, operation->ports, 0) && material->model && material->is_part)
        TEX_TRY(tex_operation_set(&map->recipe, "part", material->part, error));
    TEX_EACH_PORT(port, operation)
        TEX_TRY(fill_port(material, map, port, error));
    return TEX_OK;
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
    return tex_map_set_input(map, source->path, error);
}

static bool is_color(const tex_map *map, const char *text) {
    tex_color color;
    return tex_kind_describe(map->kind)->role == TEX_ROLE_COLOR && text &&
           tex_color_parse(&color, text, NULL) == TEX_OK;
}

tex_status tex_read_source(tex_map *map, const char *text, tex_error *error) {
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    if (kind->grey) {
        tex_channel_source source;
        TEX_TRY(tex_parse_channel_source(&source, text, error));
        return take_channel(map, &source, error);
    }
    uint32_t unused = 0;
    if (map->kind == TEX_KIND_MATCAP && tex_find_matcap(text, &unused)) {
        TEX_TRY(tex_map_set_operation(map, &tex_matcap_operation, error));
        return tex_operation_set(&map->recipe, "name", text, error);
    }
    if (is_color(map, text) && !tex_file_exists(text)) {
        tex_color color;
        TEX_TRY(tex_color_parse(&color, text, error));
        tex_color_format(color, map->color);
        return TEX_OK;
    }
    const bool is_ramp = kind->role == TEX_ROLE_RAMP && !tex_names_map(text);
    map->method = is_ramp ? TEX_MAP_RAMP_SOURCE : TEX_MAP_FINISHED;
    return tex_map_set_input(map, text, error);
}

static tex_status read_named(const tex_material *material, tex_map *map, tex_error *error) {
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    const tex_document document = tex_document_of(material);
    if (kind->grey) {
        const tex_param key = tex_port_param(&(tex_port){.type = TEX_PORT_GREY});
        tex_channel_source grey = {0};
        TEX_TRY(tex_setting_read(&document, map->section, &key, &grey, error));
        TEX_TRY(take_channel(map, &grey, error));
    } else {
        const tex_param key = {.type = kind->role == TEX_ROLE_RAMP || map->kind == TEX_KIND_MATCAP
                                           ? TEX_PARAM_SOURCE
                                           : TEX_PARAM_PATH};
        char text[TEX_TEXT_SIZE] = "";
        TEX_TRY(tex_setting_read(&document, map->section, &key, text, error));
        const char *written = tex_json_string(map->section);
        TEX_TRY(tex_read_source(
            map, is_color(map, written) && !tex_file_exists(text) ? written : text, error));
    }
    if (map->input || map->method == TEX_MAP_CONSTANT || map->method == TEX_MAP_RECIPE)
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
