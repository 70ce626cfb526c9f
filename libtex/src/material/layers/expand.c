/* Setting a material up for its layers, and making their results its maps. */
#include "material/layers/layer.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_SIZE = 1024 };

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

/* Second UVs may hold what the first cannot, so a map that no layer covers stays in them, unless
 * it shares its texture with others. */
static void leave_in_second_uvs(tex_stack *stack, tex_operands *results) {
    tex_material *material = stack->material;
    for (tex_kind kind = TEX_KIND_ALBEDO; material->own && kind < TEX_KIND_COUNT; kind++) {
        const bool is_packed =
            kind == TEX_KIND_ROUGHNESS || kind == TEX_KIND_METALLIC || kind == TEX_KIND_OCCLUSION;
        if (!is_packed && stack->in_second_uvs >> kind & 1 &&
            strcmp(results->of[kind].text, stack->base.of[kind].text) == 0) {
            results->of[kind] = (tex_operand){""};
            material->preview.unplaced &= ~(1U << kind);
        }
    }
}

static tex_status add_results(tex_stack *stack, tex_operands *results) {
    leave_in_second_uvs(stack, results);
    bool covered[TEX_KIND_COUNT] = {false};
    const tex_map *bases[TEX_KIND_COUNT] = {NULL};
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const char *result = results->of[kind].text;
        covered[kind] = result[0] && strcmp(result + 1, tex_kind_key(kind)) != 0;
        bases[kind] = tex_material_kind(stack->material, kind);
        stack->material->preview.unplaced |=
            (uint32_t)(covered[kind] && stack->mesh && !(stack->textured >> kind & 1)) << kind;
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
    const tex_shading shading = material->preview.shading;
    const uint32_t unplaced = material->preview.unplaced;
    take_base(&stack);
    if (material->mesh[0])
        TEX_TRY(tex_stack_take_mesh(&stack));
    tex_operands maps = stack.base;
    TEX_TRY(take_base_color(&stack, &maps.of[TEX_KIND_ALBEDO]));
    if (maps.of[TEX_KIND_SMOOTHNESS].text[0])
        maps.of[TEX_KIND_ROUGHNESS] = TEX_RECIPE(
            &stack, "mask", "input", maps.of[TEX_KIND_SMOOTHNESS].text, "invert", "true");
    maps.of[TEX_KIND_SMOOTHNESS] = (tex_operand){""};
    const tex_layer_origin origin = {material->part_file[0] ? material->part_file : material->path,
                                     NULL};
    TEX_TRY(tex_lay_layers(&stack, &maps, list, &origin));
    if (stack.is_covered) {
        TEX_TRY(add_results(&stack, &maps));
    } else {
        /* Unrolling would only cost its textures their resolution. */
        material->preview.shading = shading;
        material->preview.unplaced = unplaced;
        material->layers_on_uvs = false;
    }
    return tex_material_link(material, 0, error);
}
