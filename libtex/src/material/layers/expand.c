/* Setting a material up for its layers, and making their results its maps. */
#include "material/layers/layer.h"

#include "bake/texels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* UVs that repeat up to this often are unrolled into one texture. More would blur it. */
enum { MOST_REPEATS = 4, USUAL_SIZE = 1024 };

/* How often the part's UVs repeat, along u and v. False if they are not fit to be unrolled. */
static bool count_repeats(float repeats[2], const tex_mesh *mesh, const char *part) {
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (const tex_mesh_part *run = mesh->parts; run < mesh->parts + mesh->part_count; run++) {
        if (part && strcmp(part, tex_bake_part_name(run)) != 0)
            continue;
        const uint32_t *corners = mesh->indices + 3 * (size_t)run->first_triangle;
        for (size_t i = 0; i < 6 * (size_t)run->triangle_count; i++) {
            const float value = mesh->uvs[2 * (size_t)corners[i / 2] + i % 2];
            low[i % 2] = TEX_MIN(low[i % 2], value);
            high[i % 2] = TEX_MAX(high[i % 2], value);
        }
    }
    const float slack = 0.02F;
    bool fit = true;
    for (size_t axis = 0; axis < 2; axis++) {
        const float first = floorf(low[axis] + slack), end = ceilf(high[axis] - slack);
        repeats[axis] = end - first > 1 ? end : 1;
        fit &= repeats[axis] <= MOST_REPEATS && (end - first <= 1 || first >= 0);
    }
    return fit;
}

static tex_operand pair(float u, float v) {
    return tex_operand_of("%s,%s", tex_decimal_of_float(u).text, tex_decimal_of_float(v).text);
}

static void take_base(tex_stack *stack) {
    const tex_material *material = stack->material;
    for (size_t i = 0; i < material->own_count; i++) {
        const tex_map *map = material->maps[i];
        if (map->recipe.operation == tex_operation_find("bake") &&
            (!stack->baked || map->kind == TEX_KIND_NORMAL))
            stack->baked = map;
        if (!map->kind || tex_kind_describe(map->kind)->role == TEX_ROLE_RAMP ||
            map->kind == TEX_KIND_MATCAP)
            continue;
        stack->base.of[map->kind] = tex_operand_of("@%s", map->key);
        stack->textured |= (uint32_t)(map->method != TEX_MAP_CONSTANT) << map->kind;
        if (!stack->like.text[0] && map->method != TEX_MAP_CONSTANT)
            stack->like = stack->base.of[map->kind];
    }
}

/* Layers on a mesh need a texel for each place, so the base's repeats are written out. */
static tex_status take_mesh(tex_stack *stack) {
    tex_material *material = stack->material;
    tex_mesh *shape = NULL;
    if (!material->model)
        TEX_TRY(tex_mesh_load(&shape, material->mesh, NULL, stack->error));
    const tex_mesh *mesh = shape ? shape : material->model;
    const char *part = material->part ? material->part : material->part_count ? "default" : NULL;
    float repeats[2] = {1, 1};
    const bool fit = stack->baked || (mesh && count_repeats(repeats, mesh, part));
    tex_mesh_free(shape);
    if (!fit)
        return TEX_OK;
    stack->mesh = material->mesh;
    stack->part = material->part_count || !material->text.data ? part : NULL;
    stack->uv_scale = pair(1 / repeats[0], 1 / repeats[1]);
    if (stack->baked && (!material->size || tex_operation_states(&stack->baked->recipe, "size")))
        stack->like = tex_operand_of("@%s", stack->baked->key);
    else
        stack->like = TEX_RECIPE(stack, "noise", "size", stack->size.text, "detail", "0");
    const float *tile = material->preview.shading.tile;
    const float across = repeats[0] * (isnan(tile[0]) ? 1 : tile[0]),
                up = repeats[1] * (isnan(tile[0]) ? 1 : tile[1]);
    for (tex_kind kind = TEX_KIND_ALBEDO; (across != 1 || up != 1) && kind < TEX_KIND_COUNT;
         kind++) {
        if (stack->textured >> kind & 1)
            stack->base.of[kind] =
                TEX_RECIPE(stack, "project", "input", stack->base.of[kind].text, "like",
                           stack->like.text, "tile", pair(across, up).text, "role",
                           tex_role_keywords[tex_kind_describe(kind)->role]);
    }
    TEX_TRY(stack->status);
    return tex_params_set(tex_preview_table(), &material->preview, "tile", stack->uv_scale.text,
                          stack->error);
}

/* The base colour would tint the layers too, so it goes beneath them. */
static tex_status take_base_color(tex_stack *stack, tex_operand *albedo) {
    tex_preview_params *preview = &stack->material->preview;
    tex_operand color;
    tex_color_format(preview->shading.base_color, color.text);
    const double *rgb = tex_color_convert(preview->shading.base_color, TEX_SPACE_SRGB).components;
    if (TEX_MIN(rgb[0], TEX_MIN(rgb[1], rgb[2])) > 0.999)
        return TEX_OK;
    *albedo = albedo->text[0] ? TEX_RECIPE(stack, "mix", "input", albedo->text, "over", color.text,
                                           "mode", "multiply", "role", "color")
                              : color;
    return tex_params_set(tex_preview_table(), preview, "base-color", "white", stack->error);
}

typedef struct reach {
    const tex_material *material;
    bool *feeds; /* by tex_map.index: some map of a kind is made from it */
} reach;

static tex_status mark_feeding(void *state, const char *name, tex_error *error) {
    const reach *walk = state;
    const tex_map *map = tex_material_named(walk->material, name);
    if (!map || walk->feeds[map->index])
        return TEX_OK;
    walk->feeds[map->index] = true;
    return tex_map_visit(map, NULL, mark_feeding, state, error);
}

/* Whatever goes into the results reads the base. The user's other maps read the results. */
static tex_status hide_base(tex_stack *stack, const bool covered[TEX_KIND_COUNT],
                            tex_operands *results) {
    const tex_material *material = stack->material;
    reach walk = {material, calloc(material->count, sizeof(bool))};
    if (!walk.feeds)
        return TEX_FAIL_MEMORY(stack->error);
    for (size_t i = 0; i < material->count; i++) {
        const tex_map *map = material->maps[i];
        walk.feeds[i] |= map->kind || map->from_layer;
        if (walk.feeds[i] && stack->status == TEX_OK)
            stack->status = tex_map_visit(map, NULL, mark_feeding, &walk, stack->error);
    }
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        tex_map *base = covered[kind] ? tex_material_kind(material, kind) : NULL;
        if (!base)
            continue;
        const tex_operand hidden = tex_hide_map(base);
        for (size_t i = 0; i < material->count; i++) {
            if (walk.feeds[i] || kind == TEX_KIND_SMOOTHNESS)
                tex_stack_redirect(stack, material->maps[i], tex_kind_key(kind), hidden.text);
        }
        if (strcmp(results->of[kind].text + 1, tex_kind_key(kind)) == 0)
            results->of[kind] = hidden;
    }
    free(walk.feeds);
    return stack->status;
}

/* The normal map keeps the layout and green that the material gave it. */
static void add_result(tex_stack *stack, tex_kind kind, const char *source, const tex_map *base) {
    tex_map *map = tex_stack_add_map(stack, tex_kind_key(kind), kind);
    if (!map)
        return;
    const bool is_normal = kind == TEX_KIND_NORMAL;
    map->write = base ? base->write : map->write;
    map->asked_bits = base && base->asked_bits ? base->asked_bits : stack->material->asked_bits;
    if (!tex_names_map(source)) {
        tex_format_text(map->color, sizeof map->color, "%s", source);
        return;
    }
    stack->status = tex_map_set_operation(map, tex_operation_find(is_normal ? "pack" : "convert"),
                                          stack->error);
    const tex_meaning was = base ? base->meaning : (tex_meaning){0};
    const tex_green green = was.green ? was.green : tex_engine_green(stack->material->engine);
    const tex_bits bits = map->asked_bits           ? map->asked_bits
                          : kind == TEX_KIND_HEIGHT ? TEX_BITS_16
                                                    : TEX_BITS_8;
    tex_stack_set(stack, map,
                  TEX_SETTINGS("input", source, "bits", tex_bits_keywords[bits], "layout",
                               is_normal && was.layout ? tex_layout_keywords[was.layout] : NULL,
                               "green", is_normal ? tex_green_keywords[green] : NULL));
}

static tex_status add_results(tex_stack *stack, tex_operands *results) {
    bool covered[TEX_KIND_COUNT] = {false};
    const tex_map *bases[TEX_KIND_COUNT] = {NULL};
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const char *result = results->of[kind].text;
        covered[kind] = result[0] && strcmp(result + 1, tex_kind_key(kind)) != 0;
        bases[kind] = tex_material_kind(stack->material, kind);
    }
    covered[TEX_KIND_SMOOTHNESS] = covered[TEX_KIND_ROUGHNESS];
    TEX_TRY(hide_base(stack, covered, results));
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (covered[kind] && kind != TEX_KIND_SMOOTHNESS)
            add_result(stack, kind, results->of[kind].text, bases[kind]);
    }
    return stack->status;
}

tex_status tex_expand_layers(tex_material *material, tex_error *error) {
    const tex_json *list = tex_json_get(material->root, "layers");
    if (tex_json_type_of(list) <= TEX_JSON_NULL ||
        (tex_json_type_of(list) == TEX_JSON_ARRAY && !tex_json_first(list)))
        return TEX_OK;
    tex_stack stack = {material, .error = error};
    const tex_size size = material->stated_size;
    stack.size = size.height ? tex_operand_of("%ux%u", size.width, size.height)
                             : tex_operand_of("%u", size.width ? size.width : USUAL_SIZE);
    take_base(&stack);
    if (material->mesh[0])
        TEX_TRY(take_mesh(&stack));
    tex_operands maps = stack.base;
    TEX_TRY(take_base_color(&stack, &maps.of[TEX_KIND_ALBEDO]));
    if (maps.of[TEX_KIND_SMOOTHNESS].text[0])
        maps.of[TEX_KIND_ROUGHNESS] = TEX_RECIPE(
            &stack, "mask", "input", maps.of[TEX_KIND_SMOOTHNESS].text, "invert", "true");
    maps.of[TEX_KIND_SMOOTHNESS] = (tex_operand){""};
    const tex_layer_origin origin = {material->part_file[0] ? material->part_file : material->path,
                                     NULL};
    TEX_TRY(tex_lay_layers(&stack, &maps, list, &origin));
    TEX_TRY(add_results(&stack, &maps));
    return tex_material_link(material, 0, error);
}
