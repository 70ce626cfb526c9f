#include "render/prepare.h"

#include "core/path.h"
#include "render/cast.h"
#include "render/checker.h"
#include "render/colors.h"
#include "render/gather.h"
#include "render/preview.h"
#include "render/setup.h"

#include <math.h>
#include <string.h>

/* At the equator, where it is least: the area in UV of a unit of the sphere's surface. */
static const double SPHERE_DENSITY = 1 / (2 * TEX_PI * TEX_PI);
/* Allows for the slant of the outermost rays, and for rounding. */
static const double FOOTPRINT_MARGIN = 0.93;

static void turn_axes(const float degrees[2], float axes[3][3]) {
    const double yaw = (double)degrees[0] * TEX_PI / 180;
    const double pitch = (double)degrees[1] * TEX_PI / 180;
    const double spun[3][3] = {{cos(yaw), 0, -sin(yaw)}, {0, 1, 0}, {sin(yaw), 0, cos(yaw)}};
    for (size_t i = 0; i < 3; i++) {
        axes[i][0] = (float)spun[i][0];
        axes[i][1] = (float)(spun[i][1] * cos(pitch) - spun[i][2] * sin(pitch));
        axes[i][2] = (float)(spun[i][1] * sin(pitch) + spun[i][2] * cos(pitch));
    }
}

static tex_camera camera_of(const tex_preview_params *params) {
    tex_camera camera = {.half_view = TEX_HALF_VIEW / (double)params->view.zoom,
                         .size = params->output.size ? params->output.size : TEX_PREVIEW_SIZE,
                         .samples = params->output.samples};
    camera.pixel = (float)camera.half_view / ((float)camera.size / 2);
    turn_axes(params->view.turn, camera.axes);
    return camera;
}

static tex_picture_setup picture_of(const tex_preview_params *params, uint64_t frame) {
    const tex_camera camera = camera_of(params);
    const double spacing = (double)(camera.pixel * (TEX_EYE_DISTANCE - 1)) / camera.samples;
    return (tex_picture_setup){.params = params,
                               .frame = frame,
                               .workflow = params->shading.workflow,
                               .least_area = spacing * spacing * FOOTPRINT_MARGIN};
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

static tex_status set_up_materials(tex_frame *frame, tex_scene *scene, const tex_cast *cast,
                                   const tex_picture_setup *picture, tex_error *error) {
    frame->materials = calloc(cast->count, sizeof *frame->materials);
    if (!frame->materials)
        return TEX_FAIL_MEMORY(error);
    frame->material_count = cast->count;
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
    return TEX_OK;
}

static bool shows_data(tex_view view) {
    return view == TEX_VIEW_NORMAL || view == TEX_VIEW_MASK ||
           (view >= TEX_VIEW_ROUGHNESS && view <= TEX_VIEW_OCCLUSION);
}

static tex_status set_up_frame(tex_frame *frame, tex_scene *scene, const tex_cast *cast,
                               tex_picture_setup picture, tex_error *error) {
    const tex_preview_params *params = picture.params;
    bool physical = false;
    for (size_t i = 0; i < cast->count; i++)
        physical |= cast->surfaces[i].shading.model == TEX_MODEL_PBR;
    if (physical) {
        picture.workflow = TEX_WORKFLOW_LINEAR;
        TEX_TRY(tex_scene_find_environment(scene, params->view.environment, &picture.environment,
                                           error));
    }
    if (params->view.shows == TEX_VIEW_UV)
        TEX_TRY(show_checker(scene, cast, error));
    frame->camera = camera_of(params);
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
        status = set_up_frame(frame, scene, &cast, picture_of(params, serial), error);
    free(cast.surfaces);
    return status;
}

/* Asks a texture of the scene's own for the forms that its plan will read. `*known` is false if
 * those depend on textures still to come. */
static tex_status want_planned(tex_scene *scene, tex_kind kind, uint64_t frame, bool *known,
                               tex_error *error) {
    const tex_preview_params *plan = scene->plan;
    const tex_shading *shading = &plan->shading;
    tex_scene_mesh *mesh = NULL;
    TEX_TRY(tex_scene_find_mesh(scene, plan, &mesh, error));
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
    tex_surface surface = {.shading = *shading};
    surface.maps[kind] = (tex_surface_map){
        .fill = TEX_FILL_TEXTURE, .source = &scene->own[kind], .channel = TEX_CHANNEL_R};
    if (shading->alpha == TEX_ALPHA_MODE_AUTO && scene->own[TEX_KIND_OPACITY].given)
        surface.shading.alpha = TEX_ALPHA_MODE_BLEND;
    TEX_TRY(tex_surface_settle(&surface, NULL, &scene->context, error));
    tex_picture_setup picture = picture_of(plan, frame);
    if (shading->model == TEX_MODEL_PBR)
        picture.workflow = TEX_WORKFLOW_LINEAR;
    tex_frame_material material = {0};
    return tex_set_up_material(&material, &picture, &surface, density_of(mesh), error);
}

static tex_status empty_own(tex_scene *scene, tex_kind kind, tex_error *error) {
    if (!tex_setting_of_map(kind))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "the preview draws no map of this kind");
    tex_loaded_free(&scene->own[kind]);
    return TEX_OK;
}

static tex_status fill_own(tex_scene *scene, tex_kind kind, tex_stream *stream, tex_error *error) {
    tex_loaded *own = &scene->own[kind];
    own->given = true;
    own->takes_ramps = tex_kind_takes_ramps(kind);
    const uint64_t frame = tex_next_serial();
    bool known = false;
    if (scene->plan && !own->takes_ramps && kind != TEX_KIND_OPACITY)
        TEX_TRY(want_planned(scene, kind, frame, &known, error));
    return known ? tex_loaded_pack(own, stream, frame, tex_kind_key(kind), &scene->context, error)
                 : tex_loaded_hold(own, stream, error);
}

tex_status tex_scene_set_stream(tex_scene *scene, tex_kind kind, tex_stream *stream,
                                tex_error *error) {
    TEX_TRY(empty_own(scene, kind, error));
    const tex_status status = fill_own(scene, kind, stream, error);
    if (status != TEX_OK)
        tex_loaded_free(&scene->own[kind]);
    return status;
}

static tex_status set_and_close(tex_scene *scene, tex_kind kind, tex_stream *stream,
                                tex_error *error) {
    const tex_status status = tex_scene_set_stream(scene, kind, stream, error);
    tex_stream_close(stream);
    return status;
}

tex_status tex_scene_set_image(tex_scene *scene, tex_kind kind, const tex_image *image,
                               tex_error *error) {
    if (!image)
        return empty_own(scene, kind, error);
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_from_image(&stream, image, &scene->context, error));
    return set_and_close(scene, kind, stream, error);
}

tex_status tex_scene_set_ramp(tex_scene *scene, tex_kind kind, const tex_ramp *ramp,
                              tex_error *error) {
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_from_ramp(&stream, ramp, &scene->context, error));
    return set_and_close(scene, kind, stream, error);
}
