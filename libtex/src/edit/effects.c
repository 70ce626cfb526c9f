/* Which settings could change the picture. The editor lists no others. */
#include "edit/fields.h"
#include "material/textures.h"
#include "render/colors.h"

#include <string.h>

/* They say how a file is stored or read, which texkit knows unless the material overrules it. */
static const char storage_keys[] =
    " layout green from from-green role cutout profile orientation ramp-encoding uv-tile corners ";

/* A recipe's key counts only while one of its rows holds: that the other key has one of these
 * values, or with a '!' in front has none of them. */
static const struct {
    const char *operation, *key, *other, *values;
} conditions[] = {
    {"mask", "joint-width", "source", " joints "},
    {"mask", "edge", "source", " joints "},
    {"mask", "edge", "blur", "! 0px 0% "},
    {"normal", "source", "source", "! auto "},
    {"height", "detail", "source", "! normal "},
    {"convert", "edge", "resize", "!  "},
    {"bake", "rays", "map", " occlusion bent-normal thickness "},
    {"bake", "radius", "map", " occlusion bent-normal thickness curvature "},
    {"bake", "bevel", "map", " normal object-normal "},
    {"bake", "distance", "high", "!  "},
    {"bake", "match", "high", "!  "},
    {"bake", "tile", "tile", "! 1,1 "},
};

static bool is_among(const char *words, const char *word) {
    char spaced[TEX_EDIT_NAME_SIZE];
    return tex_format_text(spaced, sizeof spaced, " %s ", word) && strstr(words, spaced);
}

static bool is_drawn(const tex_edit *edit, const tex_map *map) {
    const tex_surface *surface = &edit->drawn.surface;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (tex_drawn_map(tex_edit_material(edit), kind) == map)
            return !tex_surface_lacks(surface, tex_kind_key(kind));
    }
    return false;
}

bool tex_map_has_effect(const tex_edit *edit, const tex_map *map) {
    const tex_material *material = tex_edit_material(edit);
    if (!edit->drawn.is_known)
        return true;
    /* From the last in the order, so that a map's users have had their turn. */
    tex_buffer reached = {0};
    bool *is_reached = tex_buffer_extend(&reached, material->count);
    if (!is_reached)
        return true;
    memset(is_reached, 0, material->count);
    for (size_t i = material->count; i-- > 0;) {
        const tex_map *user = material->order[i];
        is_reached[user->index] |= is_drawn(edit, user);
        for (size_t need = 0; is_reached[user->index] && need < user->need_count; need++)
            is_reached[user->needs[need]->index] = true;
    }
    const bool has_effect = is_reached[map->index];
    tex_buffer_free(&reached);
    return has_effect;
}

/* Of a setting, a port or "map". */
static void format_key(char value[TEX_TEXT_SIZE], const tex_operation_call *recipe,
                       const char *key) {
    const tex_param *param = tex_params_find(recipe->operation->table(), key);
    value[0] = '\0';
    if (param)
        tex_param_format(param, recipe->params, value);
    else if (strcmp(key, "map") == 0)
        tex_format_text(value, TEX_TEXT_SIZE, "%s",
                        recipe->operation->outputs[recipe->output].name);
    for (size_t i = 0; i < recipe->argument_count; i++) {
        if (strcmp(recipe->arguments[i].port->key, key) == 0)
            tex_format_text(value, TEX_TEXT_SIZE, "%s", recipe->arguments[i].name);
    }
}

bool tex_recipe_key_has_effect(const tex_map *map, const char *key) {
    const tex_operation *operation = map->recipe.operation;
    bool is_conditional = false;
    if (is_among(storage_keys, key))
        return tex_json_get(map->section, key) != NULL;
    for (size_t i = 0; i < TEX_COUNT_OF(conditions); i++) {
        if (strcmp(conditions[i].operation, operation->name) != 0 ||
            strcmp(conditions[i].key, key) != 0)
            continue;
        char value[TEX_TEXT_SIZE];
        format_key(value, &map->recipe, conditions[i].other);
        if (is_among(conditions[i].values, value) != (conditions[i].values[0] == '!'))
            return true;
        is_conditional = true;
    }
    return !is_conditional;
}

bool tex_layer_key_has_effect(const tex_edit *edit, size_t layer, const char *key) {
    const tex_material *material = tex_edit_material(edit);
    const tex_layer_params *params = &material->layers[layer].params;
    /* Its keys hold those of the built-in or file that it names too. */
    const tex_json *keys = tex_json_first(tex_json_get(material->root, "layers"));
    for (size_t i = 0; i < layer; i++)
        keys = tex_json_next(keys);
    const bool is_ragged =
        (tex_json_get(keys, "amount") || tex_json_get(keys, "noise")) && params->noise > 0;
    if (!params->enabled)
        return strcmp(key, "enabled") == 0;
    if (is_among(" scale seed ", key))
        return is_ragged;
    return !is_among(" projection tile ", key) || tex_json_get(keys, key) ||
           material->layers[layer].has_files;
}

static bool has_textures(const tex_surface *surface) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_setting *setting = tex_setting_of_map(kind);
        if (setting && tex_setting_is_used(setting, surface) && kind != TEX_KIND_RAMP &&
            kind != TEX_KIND_TINT && kind != TEX_KIND_MATCAP)
            return true;
    }
    return false;
}

/* A part has no say in the picture as a whole, nor the top level in what every part states. */
static bool is_decided_elsewhere(const tex_edit *edit, const char *key) {
    const tex_setting *setting = tex_setting_find(key);
    const tex_material *whole = edit->now.material;
    if (!setting || setting->shared || tex_edit_chosen_part(edit))
        return tex_edit_chosen_part(edit) && (!setting || setting->shared);
    size_t stating = 0;
    TEX_JSON_EACH(part, tex_json_get(whole->root, "parts"))
        stating += tex_json_get(tex_json_get(part, "preview"), key) ||
                   (setting->map && tex_json_get(part, key));
    return whole->is_all_parts && stating == whole->part_count;
}

bool tex_preview_key_has_effect(const tex_edit *edit, const char *key) {
    const tex_edit_drawn *drawn = &edit->drawn;
    const tex_surface *surface = &drawn->surface;
    const tex_alpha_mode alpha = surface->shading.alpha;
    const tex_setting *setting = tex_setting_find(key);
    if (is_decided_elsewhere(edit, key))
        return false;
    if (!drawn->is_known)
        return true;
    if (tex_surface_lacks(surface, key) ||
        (setting && setting->map && tex_surface_has(surface, setting->map)))
        return false;
    if (is_among(" tile filter ", key))
        return has_textures(surface);
    if (is_among(" gloss highlight-edge ", key))
        return !tex_is_black(surface->shading.specular_color);
    if (strcmp(key, "alpha") == 0)
        return drawn->has_alpha || alpha != TEX_ALPHA_MODE_OPAQUE;
    if (strcmp(key, "cutout") == 0)
        return alpha == TEX_ALPHA_MODE_CUTOUT;
    if (strcmp(key, "sides") == 0)
        return !drawn->on_sphere || alpha != TEX_ALPHA_MODE_OPAQUE;
    if (is_among(" shadows outline-normals ", key))
        return !drawn->on_sphere;
    /* Only an engine draws parallax, and the width itself does what a constant outline map would.
     */
    if (is_among(" parallax outline-map ", key) || is_among(storage_keys, key))
        return setting && tex_edit_material(edit)->preview.shading.stated[setting - tex_settings];
    return true;
}
