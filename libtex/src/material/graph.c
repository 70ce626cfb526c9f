#include "material/graph.h"

#include "core/path.h"
#include "maps/channels_params.h"
#include "pixel/cutout.h"

#include <stdlib.h>
#include <string.h>

tex_status tex_material_add_map(tex_material *material, tex_map **map, const char *key,
                                tex_kind kind, tex_error *error) {
    tex_map **maps = realloc(material->maps, (material->count + 1) * sizeof(tex_map *));
    if (maps)
        material->maps = maps;
    *map = maps ? calloc(1, sizeof **map) : NULL;
    if (!*map)
        return TEX_FAIL_MEMORY(error);
    **map = (tex_map){.kind = kind, .write = material->write, .index = material->count};
    tex_format_text((*map)->key, sizeof(*map)->key, "%s", key);
    maps[material->count++] = *map;
    return TEX_OK;
}

void tex_map_free(tex_map *map) {
    tex_operation_end(&map->recipe);
    free(map->input);
    free(map->preset);
    free(map->load);
    free(map);
}

tex_status tex_map_set_input(tex_map *map, const char *name, tex_error *error) {
    free(map->input);
    map->input = name[0] ? tex_strdup(name) : NULL;
    return name[0] && !map->input ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_map_set_operation(tex_map *map, const tex_operation *operation, tex_error *error) {
    map->method = TEX_MAP_RECIPE;
    return tex_operation_begin(&map->recipe, operation, NULL, error);
}

const char *tex_map_source(const tex_map *map) {
    return map->recipe.argument_count ? map->recipe.arguments[0].name : map->input;
}

tex_map *tex_material_find(const tex_material *material, const char *key) {
    for (size_t i = 0; i < material->count; i++) {
        if (tex_strcasecmp(key, material->maps[i]->key) == 0)
            return material->maps[i];
    }
    return NULL;
}

tex_map *tex_material_kind(const tex_material *material, tex_kind kind) {
    for (size_t i = 0; i < material->own_count; i++) {
        if (material->maps[i]->kind == kind && !tex_map_is_hidden(material->maps[i]))
            return material->maps[i];
    }
    return NULL;
}

tex_map *tex_material_named(const tex_material *material, const char *name) {
    return name && tex_names_map(name) ? tex_material_find(material, name + 1) : NULL;
}

tex_status tex_map_visit(const tex_map *map, const tex_context *context, tex_path_visitor *each,
                         void *user, tex_error *error) {
    const char *name = map->input;
    if (name && (!tex_map_is_ramp(map) || tex_names_map(name) || tex_source_is_path(name)))
        TEX_TRY(each(user, name, error));
    return map->recipe.operation ? tex_operation_visit(&map->recipe, context, each, user, error)
                                 : TEX_OK;
}

typedef struct linking {
    tex_material *material;
    tex_map *map;
} linking;

static tex_status fail_unknown_map(const linking *link, const char *name, tex_error *error) {
    const char *nearest = NULL;
    for (size_t i = 0; i < link->material->own_count; i++)
        nearest = tex_nearer_word(name + 1, nearest, link->material->maps[i]->key);
    if (nearest)
        return TEX_FAIL_AT(link->material, link->map->section, error,
                           "\"%.200s\" is neither a map nor a file; did you mean \"@%s\"?", name,
                           nearest);
    return TEX_FAIL_AT(link->material, link->map->section, error,
                       "\"%.200s\" is neither a map nor a file; add that map to the material",
                       name);
}

static tex_status add_need(void *state, const char *name, tex_error *error) {
    const linking *link = state;
    tex_map *map = link->map;
    if (!tex_names_map(name))
        return TEX_OK;
    tex_map *needed = tex_material_named(link->material, name);
    if (!needed)
        return fail_unknown_map(link, name, error);
    for (size_t i = 0; i < map->need_count; i++) {
        if (map->needs[i] == needed)
            return TEX_OK;
    }
    if (map->need_count == TEX_MOST_NEEDS)
        return TEX_FAIL_AT(link->material, map->section, error, "may use %d maps at most",
                           TEX_MOST_NEEDS);
    map->needs[map->need_count++] = needed;
    return TEX_OK;
}

static tex_status find_needs(tex_material *material, tex_map *map, tex_error *error) {
    map->need_count = 0;
    return tex_map_visit(map, NULL, add_need, &(linking){material, map}, error);
}

/* A depth-first walk. `trail` is the maps that it is inside of. */
typedef struct ordering {
    tex_material *material;
    size_t placed;
    bool *is_placed;
    const tex_map **trail;
} ordering;

static tex_status fail_cycle(const tex_material *material, const tex_map *const *cycle,
                             size_t length, tex_error *error) {
    tex_buffer text = {0};
    for (size_t i = 0; i < length; i++)
        tex_buffer_print(&text, "%s -> ", cycle[i]->key);
    const tex_status status =
        text.failed ? TEX_FAIL_MEMORY(error)
                    : TEX_FAIL_AT(material, cycle[0]->section, error,
                                  "is made from itself, in the cycle %.700s%s; start one of these "
                                  "from a file",
                                  text.data, cycle[0]->key);
    tex_buffer_free(&text);
    return status;
}

static tex_status place(ordering *walk, tex_map *map, size_t depth, tex_error *error) {
    if (walk->is_placed[map->index])
        return TEX_OK;
    for (size_t i = 0; i < depth; i++) {
        if (walk->trail[i] == map)
            return fail_cycle(walk->material, walk->trail + i, depth - i, error);
    }
    walk->trail[depth] = map;
    for (size_t i = 0; i < map->need_count; i++)
        TEX_TRY(place(walk, map->needs[i], depth + 1, error));
    walk->is_placed[map->index] = true;
    walk->material->order[walk->placed++] = map;
    return TEX_OK;
}

static tex_status order_maps(tex_material *material, tex_error *error) {
    const size_t room = material->count + 1;
    free(material->order);
    material->order = calloc(room, sizeof(tex_map *));
    ordering walk = {material, 0, calloc(room, sizeof(bool)), calloc(room, sizeof(tex_map *))};
    tex_status status =
        material->order && walk.is_placed && walk.trail ? TEX_OK : TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < material->count && status == TEX_OK; i++)
        status = place(&walk, material->maps[i], 0, error);
    free(walk.is_placed);
    free((void *)walk.trail);
    return status;
}

/* A channel that is taken from a constant or a finished map is taken straight from its source, so
 * that a file with three maps in it is decoded once. */
static void shorten_source(const tex_material *material, tex_channel_source *source) {
    const tex_map *map = NULL;
    while (source->origin == TEX_ORIGIN_FILE && source->channel == TEX_CHANNEL_LUMA &&
           (map = tex_material_named(material, source->path)) && map->method <= TEX_MAP_FINISHED &&
           !map->scaled && !map->color[0]) {
        source->invert ^= map->invert;
        source->channel = map->channel;
        source->constant = map->constant;
        if (map->method == TEX_MAP_CONSTANT)
            source->origin = TEX_ORIGIN_CONSTANT;
        else
            tex_format_text(source->path, sizeof source->path, "%s", map->input);
    }
}

static tex_status shorten_needs(tex_material *material, tex_map *map, tex_error *error) {
    const tex_map *input = tex_material_named(material, map->input);
    if (map->method == TEX_MAP_FINISHED && input && input->method == TEX_MAP_CONSTANT &&
        !input->color[0] && tex_kind_describe(map->kind)->grey) {
        map->method = TEX_MAP_CONSTANT;
        map->constant = map->invert ? 1 - input->constant : input->constant;
        map->invert = false;
        TEX_TRY(tex_map_set_input(map, "", error));
    }
    const tex_param_table *table = map->recipe.operation ? map->recipe.operation->table() : NULL;
    for (size_t i = 0; table && i < table->count; i++) {
        if (table->params[i].file == tex_channel_source_file)
            shorten_source(material, tex_operation_field(&map->recipe, table->params[i].key));
    }
    return find_needs(material, map, error);
}

/* Whether the material takes a map such as smoothness from the albedo's alpha. */
static bool keeps_data_in_alpha(const tex_material *material, const tex_map *albedo) {
    bool found = false;
    for (size_t i = 0; i < material->own_count; i++) {
        const tex_map *map = material->maps[i];
        if (map->method != TEX_MAP_FINISHED || map->channel != TEX_CHANNEL_A || !map->kind ||
            !(tex_material_named(material, map->input) == albedo ||
              (albedo->input && strcmp(map->input, albedo->input) == 0)))
            continue;
        if (map->kind == TEX_KIND_OPACITY)
            return false;
        found = true;
    }
    return found;
}

/* What can be told without the pixels: from the map's kind, its input and its operation. */
static void find_meaning(const tex_material *material, tex_map *map) {
    const tex_operation_call *recipe = &map->recipe;
    const tex_map *input = tex_material_named(material, tex_map_source(map));
    const tex_role *role = tex_operation_field(recipe, "role");
    const bool passes_on = recipe->operation ? !tex_operation_gives(recipe) : tex_map_is_alias(map);
    tex_meaning *meaning = &map->meaning;
    if (map->kind == TEX_KIND_NORMAL && map->from_layer) {
        *meaning = (tex_meaning){.role = TEX_ROLE_NORMAL};
    } else if (map->kind == TEX_KIND_NORMAL) {
        *meaning = (tex_meaning){TEX_ROLE_NORMAL,
                                 .layout = tex_layout_or_rgb(material->preview.shading.layout),
                                 .green = material->preview.shading.green};
        if (!material->preview.shading.layout)
            meaning->evidence.layout = TEX_EVIDENCE_GUESS; /* see tex_give_meaning */
    }
    if (passes_on && input && (!role || !*role || *role == input->meaning.role) &&
        (input->meaning.role == TEX_ROLE_NORMAL || map->kind == TEX_KIND_NONE))
        *meaning = input->meaning;
    const tex_layout *layout = tex_operation_field(recipe, "layout");
    const tex_green *green = tex_operation_field(recipe, "green");
    if (tex_map_makes_normals(map))
        *meaning = (tex_meaning){TEX_ROLE_NORMAL, .layout = TEX_LAYOUT_RGB,
                                 .green = input ? input->meaning.green : TEX_GREEN_AUTO};
    if (layout && *layout && (passes_on || tex_map_makes_normals(map))) {
        meaning->role = TEX_ROLE_NORMAL;
        meaning->layout = *layout;
        meaning->evidence.layout = TEX_EVIDENCE_STATED;
    }
    if (green && *green && (passes_on || tex_map_makes_normals(map)))
        meaning->green = *green;
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    if (kind && kind->role != TEX_ROLE_NORMAL)
        *meaning = (tex_meaning){.role = kind->role};
    const tex_shading *shading = &material->preview.shading;
    if (map->kind == TEX_KIND_ALBEDO && shading->alpha == TEX_ALPHA_MODE_CUTOUT)
        meaning->cutout = shading->cutout > 0 ? shading->cutout : TEX_USUAL_CUTOUT;
    else if (map->kind == TEX_KIND_ALBEDO && shading->alpha == TEX_ALPHA_MODE_AUTO)
        meaning->cutout = shading->cutout;
    /* An opaque material shows every texel, though a layer's own alpha still covers. */
    const bool shows_all = shading->alpha == TEX_ALPHA_MODE_OPAQUE && !map->from_layer;
    if (map->kind == TEX_KIND_ALBEDO && meaning->cutout == 0 &&
        (shows_all || keeps_data_in_alpha(material, map)))
        meaning->alpha = TEX_ALPHA_DATA;
}

static bool starts_from(const tex_material *material, const tex_map *map, const tex_map *input) {
    for (size_t i = 0; i < map->recipe.argument_count; i++) {
        if (tex_material_named(material, map->recipe.arguments[i].name) == input)
            return true;
    }
    return false;
}

static void count_users(tex_material *material) {
    for (size_t i = 0; i < material->count; i++) {
        tex_map *map = material->maps[i];
        map->user_count = 0;
        map->keeps_precision = tex_map_is_hidden(map) &&
                               tex_operation_field(&map->recipe, "bits") &&
                               !tex_operation_states(&map->recipe, "bits");
    }
    for (size_t i = 0; i < material->count; i++) {
        const tex_map *user = material->maps[i];
        for (size_t n = 0; n < user->need_count; n++) {
            user->needs[n]->user_count++;
            user->needs[n]->keeps_precision &= tex_operation_field(&user->recipe, "bits") &&
                                               starts_from(material, user, user->needs[n]);
        }
    }
}

tex_status tex_material_link(tex_material *material, size_t first, tex_error *error) {
    for (size_t i = first; i < material->count; i++)
        TEX_TRY(find_needs(material, material->maps[i], error));
    TEX_TRY(order_maps(material, error));
    for (size_t i = 0; i < material->count; i++) {
        tex_map *map = material->order[i];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): order_maps fills every place.
        if (map->index < first)
            continue;
        TEX_TRY(shorten_needs(material, map, error));

        find_meaning(material, map);
        const char *source = tex_map_source(map);
        map->about = (tex_material_map){map->kind ? tex_kind_key(map->kind) : map->key,
                                        map->kind,
                                        map->recipe.operation,
                                        map->recipe.params,
                                        source ? source : "",
                                        map->method == TEX_MAP_CONSTANT ? &map->constant : NULL};
    }
    count_users(material);
    return TEX_OK;
}
