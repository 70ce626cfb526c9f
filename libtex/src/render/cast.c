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

/* `part` may be NULL. */
static tex_status add_params(tex_surface *surface, tex_scene *scene, const tex_scene_part *part,
                             const tex_preview_params *params, uint64_t frame, tex_error *error) {
    tex_surface_start(surface);
    if (part)
        TEX_TRY(tex_at(part->name,
                       tex_surface_add_params(surface, part->textures,
                                              part->params ? part->params : params, frame, error),
                       error));
    return tex_surface_add_params(surface, scene, params, frame, error);
}

/* Only triangles have a far side that can show, a hull or a shadow. */
static tex_status choose_mesh(tex_cast *cast, tex_scene *scene, const tex_view_params *view,
                              tex_surface surface, tex_error *error) {
    if (!tex_shows_sphere(view))
        return tex_scene_find_mesh(scene, view->mesh, &cast->mesh, error);
    TEX_TRY(tex_surface_settle(&surface, NULL, &scene->context, error));
    const tex_shading *shading = &surface.shading;
    if (shading->alpha == TEX_ALPHA_MODE_OPAQUE && shading->outline.width == 0 && !view->shadows &&
        view->pan[0] == 0 && view->pan[1] == 0)
        return TEX_OK;
    const bool flat = !view->mesh[0] && shading->alpha == TEX_ALPHA_MODE_CUTOUT;
    return tex_scene_find_mesh(scene, flat ? TEX_PLANE : TEX_SPHERE, &cast->mesh, error);
}

static tex_status finish_surface(const tex_cast *cast, size_t index, tex_scene *scene, bool bare,
                                 uint64_t frame, tex_error *error) {
    tex_surface *surface = &cast->surfaces[index];
    const tex_mesh_material *material = bare ? NULL : tex_cast_material(cast, index);
    surface->vertex_colors = !bare && cast->mesh && cast->mesh->mesh->colors;
    if (material)
        TEX_TRY(tex_surface_add_material(surface, scene, cast->mesh, material, frame, error));
    const tex_status status = tex_surface_settle(surface, material, &scene->context, error);
    return material && scene->part_count ? tex_at(material->name, status, error) : status;
}

tex_status tex_cast_surfaces(tex_cast *cast, tex_scene *scene, const tex_preview_params *params,
                             uint64_t frame, tex_error *error) {
    tex_surface surface;
    TEX_TRY(add_params(&surface, scene, NULL, params, frame, error));
    TEX_TRY(choose_mesh(cast, scene, &params->view, surface, error));
    count_materials(cast, scene, params->view.bare);
    cast->surfaces = malloc(cast->count * sizeof *cast->surfaces);
    if (!cast->surfaces)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < cast->count; i++)
        cast->surfaces[i] = surface;
    for (size_t p = 0; p < scene->part_count; p++) {
        const tex_scene_part *part = &scene->parts[p];
        size_t i = 0;
        TEX_TRY(add_params(&surface, scene, part, params, frame, error));
        if (!find_named(cast, part->name, &i))
            return fail_unknown_part(cast, part->name, error);
        for (; find_named(cast, part->name, &i); i++)
            cast->surfaces[i] = surface;
    }
    for (size_t i = 0; i < cast->count; i++)
        TEX_TRY(finish_surface(cast, i, scene, params->view.bare, frame, error));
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
        TEX_TRY(add_params(surface, scene, NULL, params, frame, error));
        return tex_surface_settle(surface, NULL, &scene->context, error);
    }
    tex_cast cast = {0};
    tex_status status = tex_cast_surfaces(&cast, scene, params, frame, error);
    if (status == TEX_OK)
        status = pick_surface(surface, &cast, part, error);
    free(cast.surfaces);
    return status;
}
