#include "engine/placement.h"

#include "engine/shaders.h"

static const tex_mesh_texture PLAIN = {.transform = {{1, 0, 0}, {0, 1, 0}}};

const tex_mesh_texture *tex_placement_of(const tex_surface *surface, size_t texture) {
    static const tex_kind packed[] = {TEX_KIND_ROUGHNESS, TEX_KIND_METALLIC, TEX_KIND_OCCLUSION};
    const tex_mesh_texture *placement =
        texture < TEX_KIND_COUNT ? surface->maps[texture].placement : NULL;
    for (size_t i = 0; texture == TEX_TEXTURE_PACKED && i < TEX_COUNT_OF(packed) && !placement; i++)
        placement = surface->maps[packed[i]].placement;
    return placement ? placement : &PLAIN;
}

bool tex_placement_clamps(const tex_mesh_texture *placement) {
    return placement->wrap[0] != TEX_MESH_WRAP_REPEAT || placement->wrap[1] != TEX_MESH_WRAP_REPEAT;
}

static bool same_transform(const tex_mesh_texture *a, const tex_mesh_texture *b) {
    bool same = true;
    for (size_t i = 0; i < 6; i++)
        same &= a->transform[i / 3][i % 3] == b->transform[i / 3][i % 3];
    return same;
}

static bool is_folded(const tex_mesh_texture *placement) {
    return placement->wrap[0] != placement->wrap[1] || placement->wrap[0] == TEX_MESH_WRAP_MIRROR;
}

void tex_print_placement(tex_buffer *code, const tex_surface *surface, size_t texture) {
    static const char *const folds[] = {[TEX_MESH_WRAP_REPEAT] = "1.0, 0.0",
                                        [TEX_MESH_WRAP_CLAMP] = "0.0, 0.0",
                                        [TEX_MESH_WRAP_MIRROR] = "0.0, 1.0"};
    const tex_mesh_texture *placement = tex_placement_of(surface, texture);
    /* These two are read where the second UVs are not at hand. */
    const bool first_only = texture == TEX_KIND_NORMAL || texture == TEX_KIND_OUTLINE_MAP;
    const char *uv = placement->second_uvs && !first_only ? "second_uv" : "uv";
    tex_buffer_add(code, is_folded(placement) ? "folded(" : "");
    if (same_transform(placement, &PLAIN))
        tex_buffer_add(code, uv);
    else
        tex_buffer_print(code, "placed(%s, %s, %s)", uv,
                         tex_floats(placement->transform[0], 3).text,
                         tex_floats(placement->transform[1], 3).text);
    if (is_folded(placement))
        tex_buffer_print(code, ", %s, %s)", folds[placement->wrap[0]], folds[placement->wrap[1]]);
}

bool tex_place_all_alike(const tex_engine_material *material, float scale[2], float offset[2]) {
    const tex_mesh_texture *first = NULL;
    bool alike = true;
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        const tex_mesh_texture *placement = tex_placement_of(&material->surface, i);
        const bool is_packed =
            material->textures[TEX_TEXTURE_PACKED] &&
            (i == TEX_KIND_ROUGHNESS || i == TEX_KIND_METALLIC || i == TEX_KIND_OCCLUSION);
        if (!(material->textures[i] || is_packed) || placement == &PLAIN)
            continue;
        first = first ? first : placement;
        alike &=
            same_transform(placement, first) && !placement->second_uvs && !is_folded(placement);
    }
    first = first ? first : &PLAIN;
    for (size_t axis = 0; axis < 2; axis++) {
        scale[axis] = first->transform[axis][axis] * material->surface.shading.tile[axis];
        offset[axis] = first->transform[axis][2];
        alike &= first->transform[axis][1 - axis] == 0;
    }
    return alike;
}
