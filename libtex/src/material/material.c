#include "material/material.h"

#include "core/path.h"
#include "io/format.h"

#include <stdlib.h>
#include <string.h>

const char *const tex_slot_keys[TEX_SLOT_COUNT + 1] = {
    [TEX_SLOT_ALBEDO] = "albedo", [TEX_SLOT_NORMAL] = "normal", [TEX_SLOT_MASK] = "mask",
    [TEX_SLOT_RAMP] = "ramp",     [TEX_SLOT_TINT] = "tint",
};

/* A table of one key, for a text field on its own. */
#define LONE_KEY(name, kind, text)                                                                 \
    { &(const tex_param){.key = (name), .type = (kind), .help = (text)}, 1, TEX_TEXT_SIZE }

static const tex_param_table ramp_input =
    LONE_KEY("input", TEX_PARAM_SOURCE, "The ramp that the other keys change");
static const tex_param_table mask_input =
    LONE_KEY("input", TEX_PARAM_PATH, "The image to make the mask from, if not the albedo");
static const tex_param_table height_input =
    LONE_KEY("height-map", TEX_PARAM_PATH, "The heights to derive normals from");
static const tex_param_table normal_input =
    LONE_KEY("input", TEX_PARAM_PATH, "The normal map to repack");
static const tex_param_table preset_key =
    LONE_KEY("preset", TEX_PARAM_SOURCE, "Settings to start from: a built-in's name, or a file");

const tex_param_table *tex_preset_key_table(void) {
    return &preset_key;
}

tex_section_form tex_section_form_of(tex_map_method method) {
    static const tex_section_form forms[TEX_MAP_REPACKED + 1] = {
        [TEX_MAP_RAMP_EDITED] = {&ramp_input, tex_ramp_load_table, false, TEX_PRESET_RAMP},
        [TEX_MAP_MASK] = {&mask_input, tex_mask_table, true, TEX_PRESET_MASK},
        [TEX_MAP_FROM_HEIGHT] = {&height_input, tex_normal_table, true, TEX_PRESET_NORMAL},
        [TEX_MAP_REPACKED] = {&normal_input, tex_pack_table, false, TEX_PRESET_NORMAL},
    };
    return forms[method];
}

static char *texture_field(tex_preview_params *params, tex_slot slot) {
    return (char *)params + tex_params_find(tex_preview_table(), tex_slot_keys[slot])->offset;
}

static tex_document document_of(const tex_material *material) {
    return (tex_document){material->root, material->path};
}

static tex_status fail_at(const tex_material *material, const tex_json *value, const char *message,
                          tex_error *error) {
    return tex_json_at(material->root, value, TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s", message),
                       error);
}

/* Reads a section whose last binding is its "preset" key: that preset first, then the rest. */
static tex_status read_over_preset(const tex_material *material, const tex_json *section,
                                   const tex_binding *bindings, size_t count, tex_preset_kind kind,
                                   tex_error *error) {
    const tex_document document = document_of(material);
    const tex_json *preset = tex_json_get(section, "preset");
    if (preset) {
        char *source = bindings[count - 1].values;
        TEX_TRY(tex_setting_read(&document, preset, preset_key.params, source, error));
        TEX_TRY(tex_json_at(material->root, preset,
                            tex_preset_load(bindings, count - 1, kind, source, error), error));
    }
    return tex_settings_read(&document, section, bindings, count, NULL, error);
}

tex_status tex_read_ramp_section(const tex_material *material, tex_map *map,
                                 tex_ramp_params *params, tex_error *error) {
    const tex_binding bindings[] = {{&ramp_input, map->input},
                                    {tex_ramp_load_table(), &map->params},
                                    {tex_ramp_table(), params},
                                    {tex_write_table(), &map->write}};
    const tex_document document = document_of(material);
    return tex_settings_read(&document, map->section, bindings, TEX_COUNT_OF(bindings), NULL,
                             error);
}

static tex_status read_section(const tex_material *material, tex_map *map, tex_error *error) {
    const tex_section_form form = tex_section_form_of(map->method);
    if (!form.table)
        return TEX_OK;
    tex_params_reset(form.table(), &map->params);
    if (map->method == TEX_MAP_RAMP_EDITED) {
        tex_ramp_params only_checked = tex_ramp_defaults();
        return tex_read_ramp_section(material, map, &only_checked, error);
    }
    const tex_binding bindings[] = {{form.input, map->input},
                                    {form.table(), &map->params},
                                    {tex_write_table(), &map->write},
                                    {&preset_key, map->preset}};
    if (form.takes_preset)
        return read_over_preset(material, map->section, bindings, TEX_COUNT_OF(bindings),
                                form.preset_kind, error);
    const tex_document document = document_of(material);
    return tex_settings_read(&document, map->section, bindings, TEX_COUNT_OF(bindings) - 1, NULL,
                             error);
}

static tex_status choose_method(const tex_material *material, tex_slot slot, tex_map *map,
                                tex_error *error) {
    const bool is_ramp = slot == TEX_SLOT_RAMP || slot == TEX_SLOT_TINT;
    const bool has_input = tex_json_get(map->section, "input") != NULL;
    const bool has_height = tex_json_get(map->section, "height-map") != NULL;
    if (tex_json_string(map->section))
        map->method = is_ramp ? TEX_MAP_RAMP_SOURCE : TEX_MAP_FINISHED;
    else if (slot == TEX_SLOT_ALBEDO)
        return fail_at(material, map->section, "is not a path; give the image's, in quotes", error);
    else if (tex_json_type_of(map->section) != TEX_JSON_OBJECT)
        return fail_at(material, map->section,
                       "is neither a name in quotes nor an object of settings; give one", error);
    else if (is_ramp)
        map->method = has_input ? TEX_MAP_RAMP_EDITED : TEX_MAP_RAMP_INLINE;
    else if (slot == TEX_SLOT_MASK)
        map->method = TEX_MAP_MASK;
    else if (has_input && has_height)
        return fail_at(material, map->section, "has both \"height-map\" and \"input\"; keep one",
                       error);
    else if (has_input && tex_json_get(map->section, "depth"))
        return fail_at(material, map->section,
                       "\"depth\" goes with \"height-map\"; \"input\" is for a normal map", error);
    else
        map->method = has_input ? TEX_MAP_REPACKED : TEX_MAP_FROM_HEIGHT;
    return TEX_OK;
}

static tex_status read_map(tex_material *material, tex_slot slot, tex_error *error) {
    tex_map *map = &material->maps[slot];
    map->write = material->write;
    map->section = tex_json_get(material->root, tex_slot_keys[slot]);
    if (tex_json_type_of(map->section) <= TEX_JSON_NULL)
        return TEX_OK;
    TEX_TRY(choose_method(material, slot, map, error));
    if (map->method == TEX_MAP_MASK)
        memcpy(map->input, material->maps[TEX_SLOT_ALBEDO].input, sizeof map->input);
    if (tex_json_string(map->section)) {
        const tex_document document = document_of(material);
        const tex_param_table *key = map->method == TEX_MAP_FINISHED ? &normal_input : &ramp_input;
        TEX_TRY(tex_setting_read(&document, map->section, key->params, map->input, error));
    }
    TEX_TRY(read_section(material, map, error));
    if (map->input[0] || map->method == TEX_MAP_RAMP_INLINE)
        return TEX_OK;
    const char *advice = "names nothing; give a path, or remove the key";
    if (map->method == TEX_MAP_MASK)
        advice = "has nothing to start from; give it an \"input\", or the material an \"albedo\"";
    if (map->method == TEX_MAP_FROM_HEIGHT)
        advice = "has nothing to start from; give it a \"height-map\", or an \"input\" to repack";
    return fail_at(material, map->section, advice, error);
}

/* A texture that the preview section names counts as a finished one of the material. */
static tex_status adopt_preview_textures(tex_material *material, tex_error *error) {
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        char *named = texture_field(&material->preview, slot);
        tex_map *map = &material->maps[slot];
        if (!named[0])
            continue;
        if (map->method != TEX_MAP_ABSENT)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "preview.%s: the material has its own \"%s\"; keep one",
                            tex_slot_keys[slot], tex_slot_keys[slot]);
        map->method = slot >= TEX_SLOT_RAMP ? TEX_MAP_RAMP_SOURCE : TEX_MAP_FINISHED;
        memcpy(map->input, named, sizeof map->input);
        named[0] = '\0';
    }
    return TEX_OK;
}

/* The preview reads a normal map as the normal section writes it. */
static tex_status describe_normal_map(tex_material *material, const tex_json *preview,
                                      tex_error *error) {
    const tex_map *map = &material->maps[TEX_SLOT_NORMAL];
    const bool derived = map->method == TEX_MAP_FROM_HEIGHT;
    if (!derived && map->method != TEX_MAP_REPACKED)
        return TEX_OK;
    const tex_layout layout = derived ? map->params.normal.layout : map->params.pack.layout;
    const tex_green green = derived ? map->params.normal.green : map->params.pack.green;
    const tex_json *at_odds =
        material->preview.layout != layout ? tex_json_get(preview, "layout") : NULL;
    if (!at_odds && material->preview.green != green)
        at_odds = tex_json_get(preview, "green");
    if (at_odds)
        return fail_at(material, at_odds,
                       "differs from the \"normal\" section, which decides it; set it there",
                       error);
    material->preview.layout = layout;
    material->preview.green = green;
    return TEX_OK;
}

static tex_status read_preview(tex_material *material, tex_error *error) {
    const tex_json *section = tex_json_get(material->root, "preview");
    const tex_binding bindings[] = {{tex_preview_table(), &material->preview},
                                    {&preset_key, material->preview_preset}};
    if (tex_json_type_of(section) > TEX_JSON_NULL)
        TEX_TRY(read_over_preset(material, section, bindings, TEX_COUNT_OF(bindings),
                                 TEX_PRESET_PREVIEW, error));
    TEX_TRY(describe_normal_map(material, section, error));
    return adopt_preview_textures(material, error);
}

static tex_status read_sections(tex_material *material, tex_error *error) {
    static const char *const sections[] = {"albedo", "ramp",    "tint", "mask",
                                           "normal", "preview", NULL};
    if (tex_json_get(material->root, "stops") || tex_json_get(material->root, "rows"))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is a ramp preset, not a material; give it to `texkit ramp` or --ramp");
    const tex_binding bindings[] = {{tex_engine_table(), &material->engine},
                                    {tex_write_table(), &material->write}};
    const tex_document document = document_of(material);
    TEX_TRY(tex_settings_read(&document, material->root, bindings, TEX_COUNT_OF(bindings), sections,
                              error));
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++)
        TEX_TRY(read_map(material, slot, error));
    return read_preview(material, error);
}

tex_status tex_material_parse(tex_material **material, const char *bytes, size_t size,
                              const char *path, tex_error *error) {
    tex_material *read = *material = calloc(1, sizeof **material);
    if (!read)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_path_format(read->path, error, "%s", path));
    read->preview = tex_preview_defaults();
    read->write = tex_write_defaults();
    tex_format format = TEX_FORMAT_AUTO;
    if (memchr(bytes, '\0', size) &&
        tex_identify(&format, (const uint8_t *)bytes, TEX_MIN(size, TEX_SIGNATURE_BYTES), NULL) ==
            TEX_OK)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is an image, not a material; `texkit preview --albedo` shows one");
    TEX_TRY(tex_json_parse(&read->root, bytes, size, error));
    return read_sections(read, error);
}

static tex_status read_material(tex_material **material, const char *path, tex_error *error) {
    *material = NULL;
    if (!tex_file_exists(path) && tex_preset_find(TEX_PRESET_MATERIAL, path))
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s: no such file; `texkit presets %s > %s.json` copies that example", path,
                        path, path);
    tex_buffer text = {0};
    tex_status status = tex_read_file(&text, path, TEX_MAX_TEXT_BYTES, error);
    if (status == TEX_OK)
        status = tex_at(tex_input_name(path),
                        tex_material_parse(material, text.data, text.size, path, error), error);
    tex_buffer_free(&text);
    return status;
}

tex_status tex_material_load(tex_material **material, const char *path, tex_error *error) {
    const tex_status status = read_material(material, path, error);
    if (status != TEX_OK) {
        tex_material_free(*material);
        *material = NULL;
    }
    return status;
}

void tex_material_free(tex_material *material) {
    if (material)
        tex_json_free(material->root);
    free(material);
}

tex_status tex_material_visit(const tex_material *material, tex_path_visitor *each, void *user,
                              tex_error *error) {
    /* Beside each name, whether it may be a built-in or CSS instead of a file. */
    struct {
        const char *name;
        bool is_source;
    } named[2 * TEX_SLOT_COUNT + 4] = {{material->path, false}, {material->preview_preset, true}};
    size_t count = 2;
    for (const tex_map *map = material->maps; map < material->maps + TEX_SLOT_COUNT; map++) {
        named[count].name = map->input;
        named[count++].is_source = map - material->maps >= TEX_SLOT_RAMP;
        named[count].name = map->preset;
        named[count++].is_source = true;
    }
    const tex_map *mask = &material->maps[TEX_SLOT_MASK];
    named[count++].name = mask->params.mask.normal;
    named[count++].name = mask->params.mask.height_map;
    for (size_t i = 0; i < count; i++) {
        if (named[i].name[0] && (!named[i].is_source || tex_source_is_path(named[i].name)))
            TEX_TRY(each(user, named[i].name, error));
    }
    return TEX_OK;
}

tex_status tex_material_inputs(const char *path, tex_path_visitor *each, void *user,
                               tex_error *error) {
    tex_material *material = NULL;
    tex_status status = read_material(&material, path, error);
    if (status != TEX_ERROR_MEMORY)
        status =
            material ? tex_material_visit(material, each, user, error) : each(user, path, error);
    tex_material_free(material);
    return status;
}
