#include "material/layers/layer.h"

#include "core/path.h"
#include "layers/operations.h"
#include "material/model.h"
#include "material/sections.h"

#include <math.h>
#include <string.h>

enum { MOST_WHERE = 8 };

static const char *const flat_normal = "#8080ff";

/* One layer, on its way onto `beneath`. */
typedef struct laying {
    tex_stack *stack;
    tex_operands *beneath;
    tex_layer layer;
    const tex_json *keys;
    size_t first_map;   /* of those that its keys hold, which come one after another */
    size_t first_where; /* those of "where" come last */
    tex_operands own;
    uint32_t textured; /* a bit for each of them that is no constant */
    tex_operand where[MOST_WHERE];
    size_t where_count;
    bool misses_part;
} laying;

static bool states(const laying *it, const char *key) {
    return tex_json_type_of(tex_json_get(it->keys, key)) > TEX_JSON_NULL;
}

static tex_status read_map(laying *it, const char *key, tex_kind kind, const tex_json *section) {
    tex_stack *stack = it->stack;
    if (tex_json_type_of(section) <= TEX_JSON_NULL || tex_json_is_none(section))
        return TEX_OK;
    tex_map *map = tex_stack_add_map(stack, key, kind);
    TEX_TRY(stack->status);
    map->section = section;
    return tex_read_section(stack->material, map, stack->error);
}

static bool is_place(const tex_json *item, size_t *place) {
    return tex_json_string(item) &&
           tex_parse_keyword(place, tex_place_keywords, tex_json_string(item), NULL) == TEX_OK;
}

static tex_status read_part(laying *it, const tex_json *item, const char *name) {
    const tex_material *material = it->stack->material;
    bool is_known = !material->mesh[0] && material->part;
    for (size_t i = 0; material->model && i < material->model->material_count; i++)
        is_known |= tex_strcasecmp(name, material->model->materials[i].name) == 0;
    if (!is_known)
        return TEX_FAIL_AT(material, item, it->stack->error, "\"part:%.80s\" %s", name,
                           material->mesh[0]
                               ? "is none of the mesh's materials; `texkit info` lists them"
                               : "needs a mesh; give the material a \"mesh\"");
    it->misses_part |= !material->part || tex_strcasecmp(name, material->part) != 0;
    return TEX_OK;
}

/* A bare word that names no file was meant as a place. */
static tex_status check_word(const tex_material *material, const tex_json *item, const tex_map *map,
                             tex_error *error) {
    const char *word = tex_json_string(item);
    if (!word || strpbrk(word, "./\\@") || !map->input || tex_file_exists(map->input))
        return TEX_OK;
    return TEX_FAIL_AT(material, item, error,
                       "\"%.80s\" is neither a file nor a place; use edges, crevices, top, bottom, "
                       "joints or part:NAME",
                       word);
}

#define EACH_WHERE(item, keys)                                                                     \
    for (const tex_json *                                                                          \
             where = tex_json_get(keys, "where"),                                                  \
            *(item) = tex_json_type_of(where) == TEX_JSON_ARRAY ? tex_json_first(where) : where;   \
         item; (item) = (item) == where ? NULL : tex_json_next(item))

static tex_status read_maps(laying *it, bool has_opacity_map) {
    const tex_material *material = it->stack->material;
    tex_error *error = it->stack->error;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (kind != TEX_KIND_OPACITY || has_opacity_map)
            TEX_TRY(
                read_map(it, tex_kind_key(kind), kind, tex_json_get(it->keys, tex_kind_key(kind))));
    }
    const tex_json *maps = tex_json_get(it->keys, "maps");
    if (maps && (tex_json_type_of(maps) != TEX_JSON_OBJECT || tex_json_count(maps) > TEX_MAX_MAPS))
        return TEX_FAIL_AT(material, maps, error, "is not an object of at most %d recipes",
                           TEX_MAX_MAPS);
    TEX_JSON_EACH(member, maps)
        TEX_TRY(read_map(it, tex_json_key(member), TEX_KIND_NONE, member));
    size_t count = 0, place = 0;
    it->first_where = material->count;
    EACH_WHERE(item, it->keys) {
        const char *text = tex_json_string(item);
        if (++count > MOST_WHERE)
            return TEX_FAIL_AT(material, item, error, "is past the limit of %d; mix some first",
                               MOST_WHERE);
        const size_t index = material->count;
        if (text && tex_strncasecmp(text, "part:", strlen("part:")) == 0)
            TEX_TRY(read_part(it, item, text + strlen("part:")));
        else if (!is_place(item, &place) && !(text && tex_same_word(text, "everywhere")))
            TEX_TRY(read_map(it, "where", TEX_KIND_OPACITY, item));
        if (material->count > index)
            TEX_TRY(check_word(material, item, material->maps[index], error));
    }
    return TEX_OK;
}

static bool is_where(const laying *it, const tex_map *map) {
    return map->index >= it->first_where;
}

static bool reads_image_file(const tex_map *map) {
    bool reads = map->input && !tex_names_map(map->input);
    for (size_t i = 0; i < map->recipe.argument_count; i++) {
        const tex_argument *argument = &map->recipe.arguments[i];
        reads |= argument->port->type != TEX_PORT_MESH && !argument->built_in &&
                 !tex_names_map(argument->name);
    }
    return reads;
}

/* Noise needs no projection: it is made in place, and repeats by growing finer. */
static void fit_noise(laying *it, tex_map *map, bool is_projected) {
    tex_stack *stack = it->stack;
    tex_noise_params *params = map->recipe.params;
    params->seed += it->layer.params.seed;
    if (stack->status == TEX_OK)
        stack->status = tex_operation_set(&map->recipe, "mesh", "", stack->error);
    if (is_projected && !is_where(it, map))
        return;
    params->scale = is_where(it, map)
                        ? params->scale
                        : tex_clampf(params->scale * it->layer.params.tile[0], 0.1F, 4096);
    tex_stack_set(stack, map, TEX_SETTINGS("like", stack->like.text, TEX_ON_MESH(stack)));
}

static tex_operand project(laying *it, tex_kind kind) {
    tex_stack *stack = it->stack;
    const tex_layer_params *params = &it->layer.params;
    const bool is_triplanar = params->projection == TEX_PROJECTION_TRIPLANAR;
    const tex_operand tile = tex_operand_of("%s,%s", tex_decimal_of_float(params->tile[0]).text,
                                            tex_decimal_of_float(params->tile[1]).text);
    return TEX_RECIPE(stack, "project", "input", it->own.of[kind].text, "like", stack->like.text,
                      "tile", tile.text, "role", tex_role_keywords[tex_kind_describe(kind)->role],
                      "mesh", is_triplanar ? stack->mesh : NULL, "part", stack->part, "uv-scale",
                      stack->uv_scale.text);
}

/* A flat material without textures has the size of the first layer's file. */
static void choose_size(laying *it, size_t end) {
    tex_stack *stack = it->stack;
    for (size_t i = end; !stack->mesh && !stack->like.text[0] && i-- > it->first_map;) {
        const tex_map *map = stack->material->maps[i];
        if (map->input && !tex_names_map(map->input))
            stack->like = TEX_RECIPE(stack, "mask", "input", map->input);
    }
    if (!stack->like.text[0])
        stack->like = TEX_RECIPE(stack, "noise", "size", stack->size.text, "detail", "0");
}

/* Within a layer, @NAME is its own map of that name, and otherwise the material's. */
static void name_maps(laying *it) {
    tex_stack *stack = it->stack;
    const size_t end = stack->material->count;
    const tex_layer_params *params = &it->layer.params;
    bool has_files = false;
    for (size_t i = it->first_map; i < it->first_where; i++)
        has_files |= reads_image_file(stack->material->maps[i]);
    it->layer.has_files = has_files;
    const bool is_projected = has_files && (params->tile[0] != 1 || params->tile[1] != 1 ||
                                            params->projection == TEX_PROJECTION_TRIPLANAR);
    choose_size(it, end);
    for (size_t i = it->first_map; i < end; i++) {
        tex_map *map = stack->material->maps[i];
        const tex_operand key = tex_operand_of("%s", map->key);
        tex_operand *use =
            is_where(it, map) ? &it->where[it->where_count++] : &it->own.of[map->kind];
        it->textured |= (uint32_t)(!is_where(it, map) && map->method != TEX_MAP_CONSTANT)
                        << map->kind;
        *use = tex_hide_map(map);
        for (size_t user = it->first_map; user < end; user++) {
            if (user != i)
                tex_stack_redirect(stack, stack->material->maps[user], key.text, use->text);
        }
    }
    for (size_t i = it->first_map; i < end; i++) {
        if (stack->material->maps[i]->recipe.operation == &tex_noise_operation)
            fit_noise(it, stack->material->maps[i], is_projected);
    }
    for (tex_kind kind = TEX_KIND_ALBEDO; is_projected && kind < TEX_KIND_COUNT; kind++) {
        if (it->textured >> kind & 1)
            it->own.of[kind] = project(it, kind);
    }
    tex_operand *smoothness = &it->own.of[TEX_KIND_SMOOTHNESS];
    if (smoothness->text[0])
        it->own.of[TEX_KIND_ROUGHNESS] =
            TEX_RECIPE(stack, "mask", "input", smoothness->text, "invert", "true");
    *smoothness = (tex_operand){""};
}

static bool fits_part(const laying *it) {
    bool fits = !it->stack->lacks_uvs;
    size_t place = 0;
    EACH_WHERE(item, it->keys) {
        if (it->stack->is_one_of_parts && is_place(item, &place) && place != TEX_PLACE_JOINTS)
            fits &= tex_stack_has_place(it->stack, (tex_place)place);
    }
    return fits;
}

/* What tells where a cut-out shows, or NULL. */
static const char *coverage(const tex_stack *stack) {
    const tex_shading *shading = &stack->material->preview.shading;
    const bool cuts = shading->cutout > 0 || shading->alpha == TEX_ALPHA_MODE_CUTOUT;
    const tex_kind kind =
        cuts && !(stack->textured >> TEX_KIND_OPACITY & 1) ? TEX_KIND_ALBEDO : TEX_KIND_OPACITY;
    return stack->textured >> kind & 1 && shading->alpha != TEX_ALPHA_MODE_OPAQUE
               ? stack->base.of[kind].text
               : NULL;
}

static tex_operand make_mask(laying *it) {
    tex_stack *stack = it->stack;
    const tex_layer_params *params = &it->layer.params;
    const bool has_amount = states(it, "amount");
    size_t place = 0;
    EACH_WHERE(item, it->keys) {
        if (is_place(item, &place))
            it->where[it->where_count++] =
                tex_stack_place(stack, (tex_place)place, has_amount, item);
    }
    const bool is_ragged = has_amount || states(it, "noise");
    const tex_operand clouds =
        is_ragged ? TEX_RECIPE(stack, "noise", "scale", tex_decimal_of_float(params->scale).text,
                               "seed", tex_operand_of("%u", params->seed).text, "detail", "0.68",
                               "bits", "16", "like", stack->like.text, TEX_ON_MESH(stack))
                  : stack->like;
    const bool has_heights = (it->textured & stack->textured) >> TEX_KIND_HEIGHT & 1 &&
                             it->own.of[TEX_KIND_HEIGHT].text[0];
    const tex_operand mask = TEX_RECIPE(
        stack, "cover", "input", clouds.text, "has-amount", has_amount ? "true" : NULL, "amount",
        tex_decimal_of(params->amount).text, "noise",
        is_ragged ? tex_operand_number(params->noise).text : NULL, "softness",
        has_amount || states(it, "softness") ? tex_operand_number(params->softness).text : NULL,
        "shown", has_amount ? coverage(stack) : NULL, "within", it->own.of[TEX_KIND_OPACITY].text,
        "color", it->textured >> TEX_KIND_ALBEDO & 1 ? it->own.of[TEX_KIND_ALBEDO].text : NULL,
        "height", has_heights ? it->own.of[TEX_KIND_HEIGHT].text : NULL, "beneath",
        has_heights ? it->beneath->of[TEX_KIND_HEIGHT].text : NULL, TEX_ON_MESH(stack));
    for (size_t i = 0; stack->status == TEX_OK && i < it->where_count; i++)
        tex_stack_set(stack, stack->material->maps[stack->material->count - 1],
                      TEX_SETTINGS("where", it->where[i].text));
    it->own.of[TEX_KIND_OPACITY] = (tex_operand){""};
    return mask;
}

static tex_operand absent(tex_kind kind) {
    const tex_kind_info *info = tex_kind_describe(kind);
    return kind == TEX_KIND_NORMAL ? tex_operand_of("%s", flat_normal)
                                   : tex_operand_number((double)info->absent[0]);
}

/* The layer's normals take the place of those beneath, unless it is a coat or those are baked. */
static tex_operand covered_normals(laying *it) {
    tex_stack *stack = it->stack;
    const tex_operand own = it->own.of[TEX_KIND_NORMAL];
    const double soften = it->layer.params.soften;
    tex_operand under = it->beneath->of[TEX_KIND_NORMAL];
    const bool shows =
        states(it, "soften") || (stack->baked && stack->baked->kind == TEX_KIND_NORMAL);
    if (!under.text[0] || !shows || (soften == 0 && !own.text[0]))
        return own;
    if (soften > 0)
        under = TEX_RECIPE(stack, "mix", "input", under.text, "over", flat_normal, "opacity",
                           tex_decimal_of(soften).text, "role", "normal");
    return own.text[0] ? TEX_RECIPE(stack, "blend", "input", under.text, "detail", own.text)
                       : under;
}

static void add_step(laying *it, const char *mask) {
    tex_stack *stack = it->stack;
    const double depth = (double)it->layer.params.thickness * it->layer.params.opacity;
    if (depth == 0)
        return;
    tex_operand *normals = &it->beneath->of[TEX_KIND_NORMAL];
    const tex_operand step =
        TEX_RECIPE(stack, "normal", "input", mask, "depth",
                   tex_operand_of("%s%%", tex_decimal_of(fabs(depth)).text).text, "invert",
                   depth < 0 ? "true" : NULL, "edge", stack->mesh ? "clamp" : "wrap");
    *normals = normals->text[0]
                   ? TEX_RECIPE(stack, "blend", "input", normals->text, "detail", step.text)
                   : step;
}

static bool is_constant(const tex_stack *stack, const char *name, double value) {
    const tex_map *map = tex_material_named(stack->material, name);
    return map && map->method == TEX_MAP_CONSTANT && !map->color[0] && map->constant == value;
}

/* A layer that is no metal, over what is none, needs no metallic map. */
static bool changes(const laying *it, tex_kind kind, const char *over) {
    const char *under = it->beneath->of[kind].text;
    const bool is_plain = it->layer.params.mode == TEX_MODE_NORMAL && kind == TEX_KIND_METALLIC;
    return over[0] && strcmp(over, under) != 0 &&
           !(is_plain && is_constant(it->stack, over, 0) &&
             (!under[0] || is_constant(it->stack, under, 0)));
}

static tex_status lay(void *state, const tex_json *keys, const tex_layer_origin *origin,
                      tex_error *error) {
    laying *it = state;
    tex_stack *stack = it->stack;
    const tex_layer_params *params = &it->layer.params;
    bool has_opacity_map = false;
    it->keys = keys;
    it->first_map = stack->material->count;
    TEX_TRY(tex_read_layer(&it->layer, &has_opacity_map, stack->material, keys, error));
    if (!states(it, "seed"))
        it->layer.params.seed = (uint32_t)stack->layer_count - 1;
    stack->material->has_disabled_layer |= !params->enabled;
    if (!params->enabled)
        return TEX_OK;
    TEX_TRY(read_maps(it, has_opacity_map));
    name_maps(it);
    stack->material->lacks_layers |= !it->misses_part && !fits_part(it);
    if (it->misses_part || !fits_part(it))
        return stack->status;
    stack->is_covered = true;
    const tex_operand mask = make_mask(it);
    it->own.of[TEX_KIND_NORMAL] = covered_normals(it);
    /* A shade texture is the albedo of the dark side, where the layer must not vanish. */
    if (it->beneath->of[TEX_KIND_SHADE].text[0] && !it->own.of[TEX_KIND_SHADE].text[0])
        it->own.of[TEX_KIND_SHADE] = it->own.of[TEX_KIND_ALBEDO];
    tex_operands over = *it->beneath;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        over.of[kind] = it->own.of[kind].text[0] ? it->own.of[kind] : over.of[kind];
    TEX_TRY(stack->status);
    TEX_TRY(tex_lay_layers(stack, &over, tex_json_get(keys, "layers"), origin));
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        tex_operand *map = &it->beneath->of[kind];
        const tex_role role = tex_kind_describe(kind)->role;
        if (changes(it, kind, over.of[kind].text))
            *map = TEX_RECIPE(stack, "mix", "input", map->text[0] ? map->text : absent(kind).text,
                              "over", over.of[kind].text, "where", mask.text, "opacity",
                              tex_decimal_of(params->opacity).text, "role", tex_role_keywords[role],
                              "mode",
                              role == TEX_ROLE_NORMAL ? NULL : tex_mix_mode_keywords[params->mode]);
    }
    add_step(it, mask.text);
    return stack->status;
}

tex_status tex_lay_layers(tex_stack *stack, tex_operands *maps, const tex_json *list,
                          const tex_layer_origin *origin) {
    tex_material *material = stack->material;
    if (tex_json_type_of(list) > TEX_JSON_NULL && tex_json_type_of(list) != TEX_JSON_ARRAY)
        return TEX_FAIL_AT(material, list, stack->error,
                           "is not a list; write [\"dust\", { \"albedo\": ... }, ...]");
    for (const tex_json *item = tex_json_first(list), *next = NULL; item; item = next) {
        next = tex_json_next(item);
        if (++stack->layer_count > TEX_MAX_LAYERS || tex_json_count(list) > TEX_MAX_LAYERS)
            return TEX_FAIL(stack->error, TEX_ERROR_LIMIT,
                            "layers: has more than %d, counting those within others; merge some",
                            TEX_MAX_LAYERS);
        laying it = {stack, .beneath = maps};
        TEX_TRY(tex_open_layer(material, list, item, origin, lay, &it, stack->error));
        if (list == tex_json_get(material->root, "layers"))
            material->layers[material->layer_count++] = it.layer;
    }
    return TEX_OK;
}
