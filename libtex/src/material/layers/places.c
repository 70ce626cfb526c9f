/* Edges, crevices, tops, bottoms and joints, as recipes over the mesh and the material's relief. */
#include "material/layers/stack.h"

#include <string.h>

const char *const tex_place_keywords[] = {"edges", "crevices", "top", "bottom", "joints", NULL};

/* Places are broad, so they are baked no finer than this unless the material bakes anyway. */
enum { LARGEST_BAKE = 1024 };

static const char *const relief_depth = "2%";

static bool is_baked(const tex_stack *stack, tex_kind kind) {
    const tex_map *map = tex_material_kind(stack->material, kind);
    return map && stack->baked && map->recipe.operation == stack->baked->recipe.operation;
}

/* NULL unless it is a texture that shows more than the meshes do. */
static const char *detail(const tex_stack *stack, tex_kind kind) {
    return stack->textured >> kind & 1 && !is_baked(stack, kind) ? stack->base.of[kind].text : NULL;
}

static const char *edge_mode(const tex_stack *stack) {
    return stack->mesh ? "clamp" : "wrap";
}

/* Both are empty for a material without relief of its own. */
static const char *normals(tex_stack *stack) {
    if (detail(stack, TEX_KIND_NORMAL))
        return detail(stack, TEX_KIND_NORMAL);
    if (!stack->normals.text[0] && detail(stack, TEX_KIND_HEIGHT))
        stack->normals = TEX_RECIPE(stack, "normal", "input", detail(stack, TEX_KIND_HEIGHT),
                                    "depth", relief_depth, "edge", edge_mode(stack));
    return stack->normals.text;
}

static const char *heights(tex_stack *stack) {
    if (detail(stack, TEX_KIND_HEIGHT))
        return detail(stack, TEX_KIND_HEIGHT);
    if (!stack->heights.text[0] && detail(stack, TEX_KIND_NORMAL))
        stack->heights = TEX_RECIPE(stack, "height", "input", detail(stack, TEX_KIND_NORMAL),
                                    "source", "normal", "edge", edge_mode(stack));
    return stack->heights.text;
}

/* With the meshes and settings of the material's own bake, so that one pass serves both. */
static tex_operand bake(tex_stack *stack, const char *name, const char *radius) {
    tex_map *map = stack->mesh ? tex_stack_add_map(stack, name, TEX_KIND_NONE) : NULL;
    if (!map)
        return (tex_operand){""};
    const uint32_t size = stack->material->size;
    stack->status = tex_map_set_operation(map, tex_operation_find("bake"), stack->error);
    if (stack->baked && stack->status == TEX_OK) {
        tex_operation_end(&map->recipe);
        stack->status = tex_operation_copy(&map->recipe, &stack->baked->recipe, stack->error);
    } else {
        const tex_operand side =
            tex_operand_of("%u", size ? TEX_MIN(size, LARGEST_BAKE) : LARGEST_BAKE);
        tex_stack_set(stack, map,
                      TEX_SETTINGS("input", stack->mesh, "part", stack->part, "tile",
                                   stack->uv_scale.text, "size", side.text, "samples", "1"));
    }
    tex_stack_set(stack, map,
                  TEX_SETTINGS("map", name, "radius", radius, "rays", "32", "bits", "16"));
    return tex_hide_map(map);
}

/* Either may be empty. */
static tex_operand combine(tex_stack *stack, const char *a, const char *b, const char *mode,
                           const char *opacity) {
    if (!a[0] || !b[0])
        return tex_operand_of("%s", a[0] ? a : b);
    return TEX_RECIPE(stack, "mix", "input", a, "over", b, "mode", mode, "opacity", opacity, "role",
                      "data");
}

static tex_operand inverted(tex_stack *stack, const char *grey) {
    return grey[0] ? TEX_RECIPE(stack, "mask", "input", grey, "invert", "true") : (tex_operand){""};
}

static tex_operand edges(tex_stack *stack) {
    tex_operand fine = {""};
    if (normals(stack)[0])
        fine = TEX_RECIPE(stack, "curvature", "input", normals(stack), "radius", "0.3%", "strength",
                          stack->mesh ? "0.5" : "1", "edge", edge_mode(stack));
    const tex_operand curvature =
        combine(stack, bake(stack, "curvature", "2.5%").text, fine.text, "overlay", NULL);
    return TEX_RECIPE(stack, "mask", "input", curvature.text, "levels", "0.5,0.9");
}

static tex_operand crevices(tex_stack *stack) {
    const bool has_occlusion = stack->textured >> TEX_KIND_OCCLUSION & 1;
    tex_operand fine = {""};
    if (has_occlusion)
        fine = stack->base.of[TEX_KIND_OCCLUSION];
    if (!detail(stack, TEX_KIND_OCCLUSION) && heights(stack)[0])
        fine = combine(stack, fine.text,
                       TEX_RECIPE(stack, "occlusion", "input", heights(stack), "depth",
                                  relief_depth, "edge", edge_mode(stack))
                           .text,
                       "multiply", NULL);
    /* The floor of a wide joint is hardly occluded, but it is low. */
    if (!stack->mesh)
        fine = combine(stack, fine.text, heights(stack), "multiply", "0.5");
    const tex_operand broad =
        is_baked(stack, TEX_KIND_OCCLUSION) ? (tex_operand){""} : bake(stack, "occlusion", "12%");
    return inverted(stack, combine(stack, broad.text, fine.text, "multiply", NULL).text);
}

/* A flat picture may be a wall or a floor, so its top is both what faces up and what is high. */
static tex_operand facing(tex_stack *stack, bool down, bool ranks) {
    const bool has_normals = stack->textured >> TEX_KIND_NORMAL & 1;
    const char *bumps = has_normals ? stack->base.of[TEX_KIND_NORMAL].text : normals(stack);
    tex_operand upward = TEX_RECIPE(stack, "facing", "input", bumps[0] ? bumps : "#8080ff", "like",
                                    stack->like.text, "down", down ? "true" : NULL, "ranks",
                                    ranks ? "true" : NULL, TEX_ON_MESH(stack));
    /* A coat lies on ledges, and not on each grain that leans upward. */
    if (!stack->mesh && ranks)
        upward = TEX_RECIPE(stack, "mask", "input", upward.text, "blur", "0.4%", "edge", "wrap");
    if (stack->mesh || !detail(stack, TEX_KIND_HEIGHT))
        return upward;
    return combine(stack, upward.text, down ? inverted(stack, heights(stack)).text : heights(stack),
                   "normal", "0.25");
}

static tex_operand joints(tex_stack *stack) {
    const char *albedo = detail(stack, TEX_KIND_ALBEDO);
    const char *height = detail(stack, TEX_KIND_HEIGHT), *normal = detail(stack, TEX_KIND_NORMAL);
    return TEX_RECIPE(stack, "mask", "input", albedo ? albedo : heights(stack), "source", "joints",
                      "height-map", height, "normal", height ? NULL : normal, "invert", "true",
                      "edge", edge_mode(stack));
}

bool tex_stack_has_place(const tex_stack *stack, tex_place place) {
    if (detail(stack, TEX_KIND_HEIGHT) || detail(stack, TEX_KIND_NORMAL))
        return true;
    if (place == TEX_PLACE_JOINTS)
        return detail(stack, TEX_KIND_ALBEDO) != NULL;
    return stack->mesh || (place == TEX_PLACE_CREVICES && detail(stack, TEX_KIND_OCCLUSION));
}

static tex_status check_evidence(const tex_stack *stack, tex_place place, const tex_json *at) {
    const tex_material *material = stack->material;
    if (tex_stack_has_place(stack, place))
        return TEX_OK;
    if (place == TEX_PLACE_JOINTS)
        return TEX_FAIL_AT(material, at, stack->error,
                           "\"joints\" are found in a texture, and the material has none; give it "
                           "a \"height\", a \"normal\" or an \"albedo\" image");
    return TEX_FAIL_AT(material, at, stack->error,
                       "\"%s\" needs a mesh or heights; give the material %s a \"height\" or a "
                       "\"normal\"%s",
                       tex_place_keywords[place],
                       material->mesh[0] ? "UVs that repeat less, or" : "a \"mesh\",",
                       detail(stack, TEX_KIND_ALBEDO)
                           ? ", as \"height\": { \"input\": \"@albedo\" } finds in a photograph"
                           : "");
}

tex_operand tex_stack_place(tex_stack *stack, tex_place place, bool ranks, const tex_json *at) {
    const bool faces = place == TEX_PLACE_TOP || place == TEX_PLACE_BOTTOM;
    tex_operand *made = &stack->places[place][faces && ranks];
    if (stack->status == TEX_OK)
        stack->status = check_evidence(stack, place, at);
    if (made->text[0] || stack->status != TEX_OK)
        return *made;
    if (place == TEX_PLACE_EDGES)
        *made = edges(stack);
    else if (place == TEX_PLACE_CREVICES)
        *made = crevices(stack);
    else if (place == TEX_PLACE_JOINTS)
        *made = joints(stack);
    else
        *made = facing(stack, place == TEX_PLACE_BOTTOM, ranks);
    return *made;
}
