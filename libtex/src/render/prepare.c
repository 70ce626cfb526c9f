#include "render/prepare.h"

#include "core/path.h"
#include "render/cast.h"
#include "render/checker.h"
#include "render/colors.h"
#include "render/gather.h"
#include "render/hull.h"
#include "render/preview.h"
#include "render/setup.h"

#include <math.h>
#include <string.h>

/* At the equator, where it is least: the area in UV of a unit of the sphere's surface. */
static const double SPHERE_DENSITY = 1 / (2 * TEX_PI * TEX_PI);

static tex_status start_picture(tex_picture_setup *picture, const tex_preview_params *params,
                                const tex_scene_mesh *mesh, uint64_t frame, tex_error *error) {
    static const float tiles[2][2] = {{1, 1}, {2, 1}};
    *picture = (tex_picture_setup){.params = params,
                                   .frame = frame,
                                   .workflow = params->shading.workflow,
                                   .usual_tile =
                                       tiles[!mesh || tex_names_built_in(mesh->name, TEX_SPHERE)],
                                   .mesh_radius = mesh ? mesh->mesh->radius : 1};
    return tex_camera_of(&picture->camera, params, mesh ? mesh->mesh : NULL, error);
}

static double density_of(const tex_scene_mesh *mesh) {
    double least = mesh ? HUGE_VAL : SPHERE_DENSITY;
    for (size_t i = 0; mesh && i <= mesh->mesh->material_count; i++)
        least = fmin(least, mesh->triangles.least_density[i]);
    return least;
}

static tex_status show_checker(tex_scene *scene, const tex_cast *cast, tex_error *error) {
    tex_mips *images = &scene->checker.images;
    if (!images->count)
        TEX_TRY(tex_uv_checker(&images->levels[0], error));
    images->count = 1;
    for (tex_surface *surface = cast->surfaces; surface < cast->surfaces + cast->count; surface++) {
        surface->maps[TEX_KIND_ALBEDO] = (tex_surface_map){
            .fill = TEX_FILL_TEXTURE, .factor = {1, 1, 1, 1}, .source = &scene->checker};
        surface->maps[TEX_KIND_TINT] = (tex_surface_map){.fill = TEX_FILL_NONE};
        surface->shading.base_color = tex_rgb(1, 1, 1);
        surface->vertex_colors = false;
        surface->shading.cutout = 0;
        surface->shading.alpha = TEX_ALPHA_MODE_OPAQUE;
    }
    return TEX_OK;
}

static tex_status pack_textures(const tex_scene *scene, const tex_surface *surface, uint64_t frame,
                                tex_error *error) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_surface_map *map = &surface->maps[kind];
        if (!map->source)
            continue;
        TEX_TRY(
            tex_loaded_pack(map->source, NULL, frame, tex_kind_key(kind), &scene->context, error));
        if (map->channel == TEX_CHANNEL_A && map->source->lacks_alpha && map->source->name)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: %s has no alpha; use :r, :g or :b",
                            tex_kind_key(kind), tex_input_name(map->source->name));
    }
    return TEX_OK;
}

static void settle_sampler(tex_sampler *sampler, tex_frame *frame) {
    if (!sampler->texture)
        return;
    sampler->finest_level = tex_first_level(sampler->texture, (double)sampler->footprint);
    frame->newest = TEX_MAX(frame->newest, sampler->texture->serial);
}

/* Each material has a copy that shades the hull's back faces. */
static tex_status add_hull(tex_frame *frame, tex_error *error) {
    bool smooth = false;
    if (frame->material_count > UINT16_MAX)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "a mesh with an outline may have %d materials; merge some",
                        UINT16_MAX / 2 - 1);
    for (size_t i = 0; i < frame->surface_count; i++) {
        tex_frame_material *hull = &frame->materials[frame->surface_count + i];
        memcpy(hull, &frame->materials[i], sizeof *hull);
        hull->surface.is_hull = true;
        hull->surface.sides =
            hull->surface.hull_width + hull->surface.hull_spread > 0 ? TEX_BACK_SHOWS : 0;
        smooth |= hull->surface.smooth_hull;
    }
    return tex_triangles_add_hull(frame->triangles, smooth, error);
}

/* The plane has the proportions of its first texture, unless `tile` gives them. */
static void stretch_plane(tex_camera *camera, const tex_surface_setup *setup) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_texture *texture = setup->maps[kind].texture;
        if (!texture || tex_setting_of_map(kind)->top_level ||
            fabsf(setup->tile[0]) != fabsf(setup->tile[1]))
            continue;
        const float sides[2] = {(float)texture->width[0], (float)texture->height[0]};
        for (size_t axis = 0; axis < 2 && sides[0] != sides[1]; axis++)
            camera->stretch[axis] = sides[axis] * sqrtf(2) / hypotf(sides[0], sides[1]);
        if (sides[0] * sides[1] > 1)
            return;
    }
}

static tex_status set_up_materials(tex_frame *frame, tex_scene *scene, const tex_cast *cast,
                                   const tex_picture_setup *picture, tex_error *error) {
    const size_t count = cast->count * (frame->outlined ? 2 : 1);
    frame->materials = calloc(TEX_MAX(count, 1U), sizeof *frame->materials);
    if (!frame->materials)
        return TEX_FAIL_MEMORY(error);
    frame->material_count = count;
    frame->surface_count = cast->count;
    for (size_t i = 0; i < cast->count; i++) {
        const double density =
            cast->count > 1 ? cast->mesh->triangles.least_density[i] : density_of(cast->mesh);
        TEX_TRY(
            tex_set_up_material(&frame->materials[i], picture, &cast->surfaces[i], density, error));
        frame->materials[i].name =
            tex_cast_material(cast, i) ? tex_cast_material(cast, i)->name : "";
    }
    for (size_t i = 0; i < cast->count; i++) {
        tex_surface_setup *surface = &frame->materials[i].surface;
        TEX_TRY(pack_textures(scene, &cast->surfaces[i], picture->frame, error));
        for (size_t kind = 0; kind < TEX_KIND_COUNT; kind++)
            settle_sampler(&surface->maps[kind], frame);
        settle_sampler(&surface->alpha, frame);
    }
    if (cast->mesh && tex_names_built_in(cast->mesh->name, TEX_PLANE))
        stretch_plane(&frame->camera, &frame->materials->surface);
    return frame->outlined ? add_hull(frame, error) : TEX_OK;
}

static bool shows_data(tex_view view) {
    return view == TEX_VIEW_NORMAL || view == TEX_VIEW_MASK ||
           (view >= TEX_VIEW_ROUGHNESS && view <= TEX_VIEW_OCCLUSION);
}

static tex_status set_up_frame(tex_frame *frame, tex_scene *scene, const tex_cast *cast,
                               const tex_preview_params *params, uint64_t serial,
                               tex_error *error) {
    tex_picture_setup picture;
    TEX_TRY(start_picture(&picture, params, cast->mesh, serial, error));
    if (params->view.shows == TEX_VIEW_UV)
        TEX_TRY(show_checker(scene, cast, error));
    bool physical = false;
    for (size_t i = 0; i < cast->count; i++) {
        const tex_shading *shading = &cast->surfaces[i].shading;
        physical |= shading->model == TEX_MODEL_PBR;
        picture.blends |= shading->alpha == TEX_ALPHA_MODE_BLEND;
        picture.outlined |= shading->outline.width > 0 && params->view.shows == TEX_VIEW_SHADED;
    }
    picture.shadowed = params->view.shadows;
    if (physical) {
        picture.workflow = TEX_WORKFLOW_LINEAR;
        TEX_TRY(tex_scene_find_environment(scene, params->view.environment, &picture.environment,
                                           error));
    }
    memcpy(&frame->camera, &picture.camera, sizeof frame->camera);
    frame->outlined = picture.outlined;
    frame->blends = picture.blends;
    frame->shadowed = picture.shadowed;
    frame->shadow.texel = tex_shadow_texel(&frame->camera);
    frame->triangles = cast->mesh ? &cast->mesh->triangles : NULL;
    frame->newest = TEX_MAX(cast->mesh ? cast->mesh->triangles.serial : 0,
                            picture.environment ? picture.environment->reflected.serial : 0);
    frame->encode = picture.workflow == TEX_WORKFLOW_LINEAR && !shows_data(params->view.shows);
    frame->kernels = tex_render_kernels_for(&scene->context);
    frame->shape = (tex_shape){frame->camera.size, frame->camera.size, 4,
                               tex_sample_for(params->output.bits, TEX_SAMPLE_U8)};
    tex_stored_color(params->output.background, frame->background);
    return set_up_materials(frame, scene, cast, &picture, error);
}

tex_status tex_scene_frame(tex_scene *scene, const tex_preview_params *params, tex_frame *frame,
                           tex_error *error) {
    if (!params) {
        const tex_preview_params usual = tex_preview_defaults();
        return tex_scene_frame(scene, &usual, frame, error);
    }
    *frame = (tex_frame){0};
    const uint64_t serial = tex_next_serial();
    tex_cast cast = {0};
    tex_status status = tex_cast_surfaces(&cast, scene, params, serial, error);
    if (status == TEX_OK)
        status = set_up_frame(frame, scene, &cast, params, serial, error);
    free(cast.surfaces);
    return status;
}

tex_status tex_scene_want_planned(tex_scene *scene, tex_kind kind, uint64_t frame, bool *known,
                                  tex_error *error) {
    const tex_preview_params *plan = scene->plan;
    const tex_shading *shading = &plan->shading;
    tex_scene_mesh *mesh = NULL;
    if (!tex_shows_sphere(&plan->view))
        TEX_TRY(tex_scene_find_mesh(scene, plan->view.mesh, &mesh, error));
    const bool is_color = tex_kind_describe(kind)->role == TEX_ROLE_COLOR;
    const bool may_turn_linear =
        shading->workflow == TEX_WORKFLOW_GAMMA && shading->model == TEX_MODEL_AUTO;
    const bool replaced = plan->maps[kind][0];
    *known = replaced || ((plan->view.bare || !mesh || !mesh->mesh->material_count) &&
                          !scene->part_count && !(is_color && may_turn_linear));
    if (!*known || replaced)
        return TEX_OK;
    /* Where the model is open, a roughness or a metallic makes it pbr, and any other map is read by
     * the classic models if by any. */
    tex_surface surface;
    tex_surface_start(&surface);
    surface.shading = *shading;
    surface.maps[kind] = (tex_surface_map){
        .fill = TEX_FILL_TEXTURE, .source = &scene->own[kind], .channel = TEX_CHANNEL_R};
    TEX_TRY(tex_surface_settle(&surface, NULL, &scene->context, error));
    tex_picture_setup picture;
    TEX_TRY(start_picture(&picture, plan, mesh, frame, error));
    picture.planning = true;
    if (shading->model == TEX_MODEL_PBR)
        picture.workflow = TEX_WORKFLOW_LINEAR;
    tex_frame_material material = {0};
    return tex_set_up_material(&material, &picture, &surface, density_of(mesh), error);
}
