/* Layers on a mesh need a texel for each place, so the material's own maps are first written out as
 * they lie on it: with their repeats, their transforms, and from whichever UVs they are read at. */
#include "material/layers/stack.h"

#include "bake/texels.h"
#include "render/surface.h"

#include <math.h>
#include <string.h>

/* More would blur the texture. */
enum { MOST_REPEATS = 4 };
/* By quantization, which keeps at least 10 of 16 bits. */
enum { MOST_ENLARGED = 64 };

typedef struct uv_range {
    float low[2], high[2];
} uv_range;

static uv_range range_of(const tex_mesh *mesh, const char *part) {
    uv_range range = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (const tex_mesh_part *run = mesh->parts; run < mesh->parts + mesh->part_count; run++) {
        if (part && strcmp(part, tex_bake_part_name(run)) != 0)
            continue;
        const uint32_t *corners = mesh->indices + 3 * (size_t)run->first_triangle;
        for (size_t i = 0; i < 6 * (size_t)run->triangle_count; i++) {
            const float value = mesh->uvs[2 * (size_t)corners[i / 2] + i % 2];
            range.low[i % 2] = TEX_MIN(range.low[i % 2], value);
            range.high[i % 2] = TEX_MAX(range.high[i % 2], value);
        }
    }
    return range;
}

/* An island that strays a little below 0 wraps round, and is not worth half of the texels. */
static float count_repeats(float low, float high) {
    const float slack = 0.02F, stray = 0.1F;
    const float first = floorf(low + slack), end = ceilf(high - slack);
    if (end - first <= 1)
        return 1;
    return first >= 0 ? end : TEX_MAX(end, ceilf(high - low - stray));
}

static tex_operand pair(float u, float v) {
    return tex_operand_of("%s,%s", tex_decimal_of_float(u).text, tex_decimal_of_float(v).text);
}

/* Whether a texel of the map would lie where the same texel of a layer does. */
static bool is_plain(const tex_mesh_texture *at, const uv_range *range) {
    bool plain = !at->second_uvs && !at->nearest;
    for (size_t i = 0; i < 2; i++)
        plain &= at->transform[i][i] == 1 && at->transform[i][1 - i] == 0 &&
                 at->transform[i][2] == 0 &&
                 (at->wrap[i] == TEX_MESH_WRAP_REPEAT ||
                  (range->low[i] > -0.001F && range->high[i] < 1.001F));
    return plain;
}

static void unroll(tex_stack *stack, tex_kind kind, const uv_range *range, bool repeats) {
    tex_material *material = stack->material;
    const tex_kind drawn = kind == TEX_KIND_SMOOTHNESS ? TEX_KIND_ROUGHNESS : kind;
    const tex_mesh_texture *at =
        tex_find_placement(material->own, drawn, material->preview.unplaced);
    const float *tile = material->preview.shading.tile;
    const bool is_tiled = !isnan(tile[0]) && (tile[0] != 1 || tile[1] != 1);
    if (!repeats && !is_tiled && (!at || is_plain(at, range)))
        return;
    const bool second = at && at->second_uvs;
    stack->base.of[kind] =
        TEX_RECIPE(stack, "project", "input", stack->base.of[kind].text, "like", stack->like.text,
                   "tile", is_tiled && !second ? pair(tile[0], tile[1]).text : NULL, "role",
                   tex_role_keywords[tex_kind_describe(kind)->role], "from",
                   second ? "second-uvs" : "first-uvs", TEX_ON_MESH(stack));
    if (at)
        tex_stack_set(stack, material->maps[material->count - 1],
                      TEX_SETTINGS("u-axis", pair(at->transform[0][0], at->transform[1][0]).text,
                                   "v-axis", pair(at->transform[0][1], at->transform[1][1]).text,
                                   "offset", pair(at->transform[0][2], at->transform[1][2]).text,
                                   "wrap", pair((float)at->wrap[0], (float)at->wrap[1]).text,
                                   "nearest", at->nearest ? "true" : NULL));
    stack->in_second_uvs |= second ? 1U << kind : 0;
    material->preview.unplaced |= 1U << drawn;
}

tex_status tex_stack_take_mesh(tex_stack *stack) {
    tex_material *material = stack->material;
    tex_mesh *shape = NULL;
    if (!material->model)
        TEX_TRY(tex_mesh_load(&shape, material->mesh, NULL, stack->error));
    const tex_mesh *mesh = shape ? shape : material->model;
    const char *part = material->part ? material->part : material->part_count ? "default" : NULL;
    const uv_range range = mesh ? range_of(mesh, part) : (uv_range){{0, 0}, {1, 1}};
    tex_mesh_free(shape);
    float repeats[2] = {1, 1};
    for (size_t i = 0; !stack->baked && i < 2; i++)
        repeats[i] = count_repeats(range.low[i], range.high[i]);
    /* Quantized UVs fill only a corner, which the texture's transform enlarges. */
    const tex_mesh_texture *albedo = tex_find_placement(material->own, TEX_KIND_ALBEDO, 0);
    for (size_t i = 0; albedo && !stack->baked && i < 2; i++) {
        while (range.low[i] >= 0 && range.high[i] <= repeats[i] / 2 &&
               repeats[i] * TEX_MIN(albedo->transform[i][i], MOST_ENLARGED) > 1)
            repeats[i] /= 2;
    }
    stack->is_one_of_parts = material->model && (material->is_part || material->part_count);
    stack->lacks_uvs =
        stack->is_one_of_parts && (range.low[0] == range.high[0] || range.low[1] == range.high[1]);
    if (stack->lacks_uvs || repeats[0] > MOST_REPEATS || repeats[1] > MOST_REPEATS)
        return TEX_OK;
    stack->mesh = material->mesh;
    material->layers_on_uvs =
        material->model && range.low[0] < range.high[0] && repeats[0] == 1 && repeats[1] == 1;
    stack->part = material->part_count || !material->text.data ? part : NULL;
    stack->uv_scale = pair(1 / repeats[0], 1 / repeats[1]);
    if (stack->baked && (!material->size || tex_operation_states(&stack->baked->recipe, "size")))
        stack->like = tex_operand_of("@%s", stack->baked->key);
    else
        stack->like = TEX_RECIPE(stack, "noise", "size", stack->size.text, "detail", "0");
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (stack->textured >> kind & 1)
            unroll(stack, kind, &range, repeats[0] != 1 || repeats[1] != 1);
    }
    TEX_TRY(stack->status);
    return tex_params_set(tex_preview_table(), &material->preview, "tile", stack->uv_scale.text,
                          stack->error);
}
