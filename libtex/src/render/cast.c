#include "render/cast.h"

#include "core/path.h"
#include "render/gather.h"
#include "render/preview.h"

#include <string.h>

const tex_mesh_material *tex_cast_material(const tex_cast *cast, size_t index) {
    index = cast->count == 1 ? cast->only : index;
    return index ? &cast->mesh->mesh->materials[index - 1] : NULL;
}

static void count_materials(tex_cast *cast, const tex_scene *scene, bool bare) {
    const tex_mesh *mesh = cast->mesh ? cast->mesh->mesh : NULL;
    cast->count = 1;
    if (!mesh || (bare && !scene->part_count))
        return;
    cast->only = (size_t)cast->mesh->triangles.triangles[1].material;
    for (size_t i = 1; i < mesh->part_count; i++) {
        if (mesh->parts[i].material != mesh->parts[0].material)
            cast->count = mesh->material_count + 1;
    }
}

static tex_status fail_unknown_part(const tex_cast *cast, const char *name, tex_error *error) {
    const tex_mesh *mesh = cast->mesh ? cast->mesh->mesh : NULL;
    const char *mesh_name = cast->mesh ? cast->mesh->name : TEX_SPHERE;
    if (!mesh || mesh->material_count == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s has no materials for \"%.80s\" to replace; give it one material alone, "
                        "or use a mesh file that names its own",
                        mesh_name, name);
    char names[TEX_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < mesh->material_count; i++) {
        const size_t length = strlen(names);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it has `material_count` of them.
        const char *known = mesh->materials[i].name;
        tex_format_text(names + length, sizeof names - length, "%s\"%s\"", i ? ", " : "", known);
    }
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "%s has no material \"%.80s\"; set the material's \"name\" to one of %s",
                    mesh_name, name, names);
}

/* Moves `*index` on to the next material of that name. One that matches exactly wins over those in
 * other letter case. */
static bool find_named(const tex_cast *cast, const char *name, size_t *index) {
    bool exactly = false;
    for (size_t i = 0; i < cast->count; i++)
        exactly |= tex_cast_material(cast, i) && !strcmp(tex_cast_material(cast, i)->name, name);
    for (; *index < cast->count; ++*index) {
        const tex_mesh_material *material = tex_cast_material(cast, *index);
        if (material && (exactly ? strcmp : tex_strcasecmp)(material->name, name) == 0)
            return true;
    }
    return false;
}

static tex_status cast_part(const tex_cast *cast, const tex_scene_part *part,
                            const tex_preview_params *params, uint64_t frame, tex_error *error) {
    tex_surface own;
    tex_surface_start(&own);
    tex_status status = tex_surface_add_params(&own, part->textures,
                                               part->params ? part->params : params, frame, error);
    if (status == TEX_OK)
        status = tex_surface_settle(&own, NULL, &part->textures->context, error);
    TEX_TRY(tex_at(part->name, status, error));
    size_t i = 0;
    if (!find_named(cast, part->name, &i))
        return fail_unknown_part(cast, part->name, error);
    for (; find_named(cast, part->name, &i); i++)
        cast->surfaces[i] = own;
    return TEX_OK;
}

tex_status tex_cast_surfaces(tex_cast *cast, tex_scene *scene, const tex_preview_params *params,
                             uint64_t frame, tex_error *error) {
    tex_surface shared;
    tex_surface_start(&shared);
    TEX_TRY(tex_surface_add_params(&shared, scene, params, frame, error));
    TEX_TRY(tex_scene_find_mesh(scene, params, &cast->mesh, error));
    count_materials(cast, scene, params->view.bare);
    cast->surfaces = malloc(cast->count * sizeof *cast->surfaces);
    if (!cast->surfaces)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < cast->count; i++) {
        const tex_mesh_material *material = params->view.bare ? NULL : tex_cast_material(cast, i);
        cast->surfaces[i] = shared;
        if (material)
            tex_surface_add_material(&cast->surfaces[i], cast->mesh, material);
        TEX_TRY(tex_surface_settle(&cast->surfaces[i], material, &scene->context, error));
    }
    for (size_t i = 0; i < scene->part_count; i++)
        TEX_TRY(cast_part(cast, &scene->parts[i], params, frame, error));
    return TEX_OK;
}

static tex_status pick_surface(tex_surface *surface, const tex_cast *cast, const char *part,
                               tex_error *error) {
    size_t index = cast->count > 1;
    if (part && !find_named(cast, part, &index))
        return fail_unknown_part(cast, part, error);
    *surface = cast->surfaces[index];
    for (size_t i = 0; !part && i < cast->count; i++) {
        surface->heeded |= i >= index ? cast->surfaces[i].heeded : 0;
        for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
            if (!tex_surface_has(surface, kind) && tex_surface_has(&cast->surfaces[i], kind))
                surface->maps[kind] = cast->surfaces[i].maps[kind];
        }
    }
    return TEX_OK;
}

tex_status tex_scene_describe(tex_scene *scene, const tex_preview_params *params, const char *part,
                              tex_surface *surface, tex_error *error) {
    const uint64_t frame = tex_next_serial();
    if (params->view.bare && !scene->part_count) {
        tex_surface_start(surface);
        TEX_TRY(tex_surface_add_params(surface, scene, params, frame, error));
        return tex_surface_settle(surface, NULL, &scene->context, error);
    }
    tex_cast cast = {0};
    tex_status status = tex_cast_surfaces(&cast, scene, params, frame, error);
    if (status == TEX_OK)
        status = pick_surface(surface, &cast, part, error);
    free(cast.surfaces);
    return status;
}
