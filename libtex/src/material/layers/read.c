/* A layer's JSON: its settings, and the built-in layers and files that it names. */
#include "material/layers/stack.h"

#include "core/path.h"
#include "layers/operations.h"
#include "material/model.h"

#include <cjson/cJSON.h>

#include <string.h>

#define FIELD(...) TEX_FIELD(tex_layer_params, __VA_ARGS__)

static const char *const projections[] = {"uv", "triplanar", NULL};

static const tex_param layer_params[] = {
    {FIELD("enabled", enabled, TEX_PARAM_SWITCH), .initial = "true",
     .help = "Whether the layer goes on"},
    {FIELD("amount", amount, TEX_PARAM_DOUBLE), .initial = "1", .max = 1,
     .help = "The share of the surface to cover, the most fitting first"},
    {FIELD("softness", softness, TEX_PARAM_DOUBLE), .initial = "0.1", .max = 1,
     .help = "The width of the border"},
    {FIELD("noise", noise, TEX_PARAM_DOUBLE), .initial = "0.4", .max = 1,
     .help = "How ragged the border is"},
    {FIELD("scale", scale, TEX_PARAM_NUMBER), .initial = "8", .min = 0.1, .max = 4096,
     .help = "How many of the border's largest bays lie across the surface"},
    {FIELD("seed", seed, TEX_PARAM_COUNT), .initial = "0", .max = UINT32_MAX,
     .help = "Another number gives other noise"},
    {FIELD("opacity", opacity, TEX_PARAM_DOUBLE), .initial = "1", .max = 1,
     .help = "How far the layer hides what it covers"},
    {FIELD("mode", mode, TEX_PARAM_KEYWORD), .initial = "normal", .keywords = tex_mix_mode_keywords,
     .help = "How its maps mix with those beneath, but for normals"},
    {FIELD("projection", projection, TEX_PARAM_KEYWORD), .initial = "uv", .keywords = projections,
     .help = "How its textures lie on the mesh"},
    {FIELD("tile", tile, TEX_PARAM_PAIR), .placeholder = "U,V", .initial = "1,1", .min = 0.001,
     .max = 1000, .help = "How often its textures repeat"},
    {FIELD("soften", soften, TEX_PARAM_DOUBLE), .initial = "0", .max = 1,
     .help = "How far it flattens the normals beneath. Its own then lie on those"},
    {FIELD("thickness", thickness, TEX_PARAM_NUMBER), .initial = "0", .min = -10, .max = 10,
     .help = "The step at its border, in percent of the texture's width; negative cuts in"},
};

const tex_param_table *tex_layer_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_layer_params, layer_params);
    return &table;
}

tex_status tex_read_layer(tex_layer *layer, bool *has_opacity_map, const tex_material *material,
                          const tex_json *keys, tex_error *error) {
    const tex_json *opacity = tex_json_get(keys, "opacity");
    const char *text = tex_json_string(opacity);
    double number = 0;
    const bool is_share = text && tex_scan_number(&text, &number) && (!*text || *text == '%');
    *has_opacity_map = tex_json_type_of(opacity) > TEX_JSON_NUMBER && !is_share;
    const char *own_keys[TEX_KIND_COUNT + 4] = {"material", "where", "maps", "layers"};
    const char **next = own_keys + 4;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (tex_kind_describe(kind)->role != TEX_ROLE_RAMP &&
            (kind != TEX_KIND_OPACITY || *has_opacity_map))
            *next++ = tex_kind_key(kind);
    }
    if (tex_json_get(keys, "preset"))
        return TEX_FAIL_AT(material, tex_json_get(keys, "preset"), error,
                           "is no key of a layer; name a built-in or a file with \"material\"");
    const char *name = tex_json_string(tex_json_get(keys, "name"));
    const char *source = tex_json_string(tex_json_get(keys, "material"));
    tex_format_text(layer->name, sizeof layer->name, "%s", name ? name : source ? source : "");
    tex_params_reset(tex_layer_table(), &layer->params);
    const tex_document document = tex_document_of(material);
    return tex_settings_read(&document, keys, &(tex_binding){tex_layer_table(), &layer->params}, 1,
                             own_keys, error);
}

/* Whether a key of a material's file is about that material alone, and says nothing to a layer. */
static bool stays_behind(const char *key) {
    const tex_kind_info *kind = tex_kind_describe(tex_kind_find(key));
    return (kind && kind->role == TEX_ROLE_RAMP) || tex_same_word(key, "preview") ||
           tex_same_word(key, "parts") || tex_same_word(key, "mesh") ||
           tex_same_word(key, "size") || tex_same_word(key, "engine") ||
           tex_same_word(key, "material") || tex_params_find(tex_write_table(), key);
}

/* Moves into `keys` those members of `more` that it lacks. */
static void inherit(tex_json *keys, tex_json *more, bool are_maps) {
    for (tex_json *member = more->child, *next = NULL; member; member = next) {
        next = member->next;
        const tex_kind_info *kind = tex_kind_describe(tex_kind_find(member->string));
        tex_json *own = cJSON_GetObjectItem(keys, member->string);
        if (!own && kind && kind->inverse)
            own = cJSON_GetObjectItem(keys, tex_kind_key(kind->inverse));
        if (!own && (are_maps || !stays_behind(member->string)))
            cJSON_AddItemToArray(keys, cJSON_DetachItemViaPointer(more, member));
        else if (!are_maps && tex_same_word(member->string, "maps") && cJSON_IsObject(own) &&
                 cJSON_IsObject(member))
            inherit(own, member, true);
    }
}

/* A material's preview says how its finished normal map is stored, which a layer must know too. */
static tex_status describe_normals(tex_json *keys, tex_error *error) {
    static const char *const settings[][2] = {
        {"green", "from-green"}, {"layout", "from"}, {"bump-scale", "strength"}};
    bool whole = true;
    tex_json *recipe = NULL, *normal = cJSON_GetObjectItem(keys, "normal");
    if (!cJSON_IsString(normal) || tex_json_is_none(normal))
        return TEX_OK;
    for (size_t i = 0; whole && i < TEX_COUNT_OF(settings); i++) {
        tex_json *preview = cJSON_GetObjectItem(keys, "preview");
        tex_json *stated = cJSON_DetachItemFromObject(preview, settings[i][0]);
        if (stated && !recipe) {
            recipe = cJSON_CreateObject();
            whole = cJSON_AddItemToObjectCS(keys, "normal", recipe) &&
                    cJSON_AddItemToObjectCS(recipe, "input",
                                            cJSON_DetachItemViaPointer(keys, normal)) &&
                    cJSON_AddStringToObject(recipe, "green", "up");
        }
        if (stated && !(whole && cJSON_AddItemToObjectCS(recipe, settings[i][1], stated)))
            cJSON_Delete(stated);
    }
    return whole ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static tex_status load_keys(tex_json **keys, tex_material *material, const char *source,
                            tex_error *error) {
    if (!tex_source_is_path(source) || !tex_file_exists(source)) {
        const tex_preset *preset = tex_preset_find(TEX_PRESET_LAYER, source);
        TEX_TRY(preset ? TEX_OK : tex_file_list_add(&material->layer_files, source, error));
        return preset ? tex_json_parse(keys, preset->json, strlen(preset->json), error)
                      : tex_fail_unknown_preset(TEX_PRESET_LAYER, source, error);
    }
    TEX_TRY(tex_file_list_add(&material->layer_files, source, error));
    TEX_TRY(tex_json_load(keys, source, error));
    if (!cJSON_IsObject(*keys))
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "%s: is not a JSON object, so it is no layer",
                        source);
    TEX_TRY(describe_normals(*keys, error));
    return tex_json_set_origin(material->root, *keys, source, error);
}

static tex_status check_origin(const char *source, const tex_layer_origin *origin,
                               tex_error *error) {
    for (size_t depth = 0; origin; origin = origin->outer, depth++) {
        if (tex_same_file(source, origin->source))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "%s: names itself as a layer; take it out of its own layers", source);
        if (depth == TEX_MAX_LAYERS)
            return TEX_FAIL(error, TEX_ERROR_LIMIT,
                            "more than %d layers' files name each other; merge some",
                            TEX_MAX_LAYERS);
    }
    return TEX_OK;
}

typedef struct opening {
    tex_material *material;
    tex_json *keys;
    tex_layer_visitor *visit;
    void *user;
} opening;

/* `name` is the "material" of the layer, or of the last file that it named. */
static tex_status open_named(const opening *layer, const tex_json *name,
                             const tex_layer_origin *origin, tex_error *error) {
    if (tex_json_type_of(name) <= TEX_JSON_NULL)
        return layer->visit(layer->user, layer->keys, origin, error);
    char source[TEX_TEXT_SIZE] = "";
    const tex_document document = tex_document_of(layer->material);
    TEX_TRY(
        tex_setting_read(&document, name, &(tex_param){.type = TEX_PARAM_SOURCE}, source, error));
    tex_json *more = NULL;
    tex_status status = check_origin(source, origin, error);
    if (status == TEX_OK)
        status = load_keys(&more, layer->material, source, error);
    status = tex_json_at(document.root, layer->keys, status, error);
    if (status == TEX_OK && more) {
        inherit(layer->keys, more, false);
        status = open_named(layer, tex_json_get(more, "material"),
                            &(tex_layer_origin){source, origin}, error);
    }
    tex_json_free(more);
    return status;
}

tex_status tex_layer_as_object(tex_json **item, tex_json *list, tex_error *error) {
    if (!cJSON_IsString(*item))
        return TEX_OK;
    tex_json *object = cJSON_CreateObject();
    tex_json *name = cJSON_Duplicate(*item, false);
    if (!cJSON_AddItemToObjectCS(object, "material", name)) {
        cJSON_Delete(object);
        cJSON_Delete(name);
        return TEX_FAIL_MEMORY(error);
    }
    cJSON_ReplaceItemViaPointer(list, *item, object);
    *item = object;
    return TEX_OK;
}

tex_status tex_open_layer(tex_material *material, const tex_json *list, const tex_json *item,
                          const tex_layer_origin *origin, tex_layer_visitor *visit, void *user,
                          tex_error *error) {
    opening layer = {material, (tex_json *)item, visit, user};
    TEX_TRY(tex_layer_as_object(&layer.keys, (tex_json *)list, error));
    if (!cJSON_IsObject(layer.keys))
        return TEX_FAIL_AT(material, item, error,
                           "is no layer; give a built-in's name, a file, or an object of maps");
    return open_named(&layer, tex_json_get(layer.keys, "material"), origin, error);
}
