/* From params to a frame: the camera, and a material for each part of the mesh. */
#include "core/path.h"
#include "render/checker.h"
#include "render/colors.h"
#include "render/params.h"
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
    tex_camera camera = {.half_view = TEX_HALF_VIEW / (double)params->zoom,
                         .size = params->size ? params->size : TEX_PREVIEW_SIZE,
                         .samples = params->samples};
    camera.pixel = (float)camera.half_view / ((float)camera.size / 2);
    turn_axes(params->turn, camera.axes);
    return camera;
}

static tex_picture_setup picture_of(const tex_preview_params *params, uint64_t frame) {
    const tex_camera camera = camera_of(params);
    const double spacing = (double)(camera.pixel * (TEX_EYE_DISTANCE - 1)) / camera.samples;
    return (tex_picture_setup){.params = params,
                               .frame = frame,
                               .workflow = params->workflow,
                               .least_area = spacing * spacing * FOOTPRINT_MARGIN};
}

/* The choices of every material in a picture, with indices as in tex_triangle. */
typedef struct casting {
    tex_scene_mesh *mesh; /* NULL for the sphere */
    tex_choices *materials;
    size_t count;
    size_t only; /* where `count` is 1, the index that it stands for */
} casting;

static const tex_mesh_material *mesh_material(const casting *cast, size_t index) {
    index = cast->count == 1 ? cast->only : index;
    return index ? &cast->mesh->mesh->materials[index - 1] : NULL;
}

static double density_of(const tex_scene_mesh *mesh) {
    double least = mesh ? HUGE_VAL : SPHERE_DENSITY;
    for (size_t i = 0; mesh && i <= mesh->mesh->material_count; i++)
        least = fmin(least, mesh->triangles.least_density[i]);
    return least;
}

static void count_materials(casting *cast, const tex_scene *scene, bool bare) {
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

static tex_status fail_unknown_part(const casting *cast, const char *mesh_name, const char *name,
                                    tex_error *error) {
    const tex_mesh *mesh = cast->mesh ? cast->mesh->mesh : NULL;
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

/* A name that matches exactly wins over one in other letter case. */
static size_t cast_part(const casting *cast, const char *name, const tex_choices *choices) {
    size_t found = 0;
    for (int exactly = 1; exactly >= 0 && !found; exactly--) {
        for (size_t i = 0; i < cast->count; i++) {
            const tex_mesh_material *material = mesh_material(cast, i);
            if (material && (exactly ? strcmp : tex_strcasecmp)(material->name, name) == 0) {
                cast->materials[i] = *choices;
                found++;
            }
        }
    }
    return found;
}

/* The caller frees `cast->materials`, even after a failure. */
static tex_status cast_materials(casting *cast, tex_scene *scene, const tex_preview_params *params,
                                 uint64_t frame, tex_error *error) {
    tex_choices shared;
    TEX_TRY(tex_choose(&shared, scene, params, frame, error));
    TEX_TRY(tex_scene_find_mesh(scene, params, &cast->mesh, error));
    count_materials(cast, scene, params->bare);
    cast->materials = malloc(cast->count * sizeof *cast->materials);
    if (!cast->materials)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < cast->count; i++) {
        cast->materials[i] = shared;
        if (mesh_material(cast, i) && !params->bare)
            tex_choose_beneath(&cast->materials[i], cast->mesh, mesh_material(cast, i));
    }
    for (size_t i = 0; i < scene->part_count; i++) {
        const tex_scene_part *part = &scene->parts[i];
        tex_choices own;
        TEX_TRY(tex_at(
            part->name,
            tex_choose(&own, part->textures, part->params ? part->params : params, frame, error),
            error));
        if (!cast_part(cast, part->name, &own))
            return fail_unknown_part(cast, cast->mesh ? cast->mesh->name : TEX_SPHERE, part->name,
                                     error);
    }
    return TEX_OK;
}

static tex_status describe(tex_scene *scene, const tex_preview_params *params, tex_scene_info *info,
                           tex_error *error) {
    if (params->bare && !scene->part_count) {
        tex_choices choices;
        TEX_TRY(tex_choose(&choices, scene, params, tex_next_serial(), error));
        *info = choices.info;
        return TEX_OK;
    }
    casting cast = {0};
    const tex_status status = cast_materials(&cast, scene, params, tex_next_serial(), error);
    if (status == TEX_OK)
        *info = cast.materials[cast.count > 1].info;
    for (size_t i = 0; status == TEX_OK && i < cast.count; i++) {
        for (size_t slot = 0; slot < TEX_SLOT_TOTAL; slot++)
            info->textured[slot] |= cast.materials[i].info.textured[slot];
        memcpy(info->has, info->textured, sizeof info->has);
    }
    free(cast.materials);
    return status;
}

tex_status tex_scene_describe(tex_scene *scene, const tex_preview_params *params,
                              tex_scene_info *info, tex_error *error) {
    if (params)
        return describe(scene, params, info, error);
    const tex_preview_params usual = tex_preview_defaults();
    return describe(scene, &usual, info, error);
}

static tex_status show_checker(tex_scene *scene, const casting *cast, tex_error *error) {
    tex_mips *images = &scene->checker.images;
    if (!images->count)
        TEX_TRY(tex_uv_checker(&images->levels[0], error));
    images->count = 1;
    for (tex_choices *choices = cast->materials; choices < cast->materials + cast->count;
         choices++) {
        choices->maps[TEX_SLOT_ALBEDO] =
            (tex_choice){.kind = TEX_CHOICE_TEXTURE, .source = &scene->checker};
        choices->maps[TEX_SLOT_TINT] = (tex_choice){.kind = TEX_CHOICE_NONE};
        choices->cutout = 0;
    }
    return TEX_OK;
}

static tex_status pack_textures(const tex_scene *scene, const tex_choices *choices, uint64_t frame,
                                tex_error *error) {
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++) {
        const tex_choice *choice = &choices->maps[slot];
        if (!choice->source)
            continue;
        TEX_TRY(tex_loaded_pack(choice->source, NULL, frame, tex_slot_name(slot), &scene->context,
                                error));
        if (choice->channel == TEX_CHANNEL_A && choice->source->lacks_alpha && choice->source->name)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: %s has no alpha; use :r, :g or :b",
                            tex_slot_name(slot), tex_input_name(choice->source->name));
    }
    return TEX_OK;
}

static void settle_sampler(tex_sampler *sampler, tex_frame *frame) {
    if (!sampler->texture)
        return;
    sampler->finest_level = tex_first_level(sampler->texture, (double)sampler->footprint);
    frame->newest = TEX_MAX(frame->newest, sampler->texture->serial);
}

static tex_status set_up_materials(tex_frame *frame, tex_scene *scene, const casting *cast,
                                   const tex_picture_setup *picture, tex_error *error) {
    frame->materials = calloc(cast->count, sizeof *frame->materials);
    if (!frame->materials)
        return TEX_FAIL_MEMORY(error);
    frame->material_count = cast->count;
    for (size_t i = 0; i < cast->count; i++) {
        const double density =
            cast->count > 1 ? cast->mesh->triangles.least_density[i] : density_of(cast->mesh);
        TEX_TRY(tex_set_up_material(&frame->materials[i], picture, &cast->materials[i], density,
                                    error));
        frame->materials[i].name = mesh_material(cast, i) ? mesh_material(cast, i)->name : "";
    }
    for (size_t i = 0; i < cast->count; i++) {
        tex_surface_setup *surface = &frame->materials[i].surface;
        TEX_TRY(pack_textures(scene, &cast->materials[i], picture->frame, error));
        for (size_t slot = 0; slot < TEX_SLOT_TOTAL; slot++)
            settle_sampler(&surface->maps[slot], frame);
        settle_sampler(&surface->alpha, frame);
    }
    return TEX_OK;
}

static bool shows_data(tex_view view) {
    return view == TEX_VIEW_NORMAL || view == TEX_VIEW_MASK ||
           (view >= TEX_VIEW_ROUGHNESS && view <= TEX_VIEW_OCCLUSION);
}

static tex_status set_up_frame(tex_frame *frame, tex_scene *scene, const casting *cast,
                               tex_picture_setup picture, tex_error *error) {
    const tex_preview_params *params = picture.params;
    bool physical = false;
    for (size_t i = 0; i < cast->count; i++)
        physical |= cast->materials[i].info.model == TEX_MODEL_PBR;
    if (physical) {
        picture.workflow = TEX_WORKFLOW_LINEAR;
        TEX_TRY(
            tex_scene_find_environment(scene, params->environment, &picture.environment, error));
    }
    if (params->view == TEX_VIEW_UV)
        TEX_TRY(show_checker(scene, cast, error));
    frame->camera = camera_of(params);
    frame->triangles = cast->mesh ? &cast->mesh->triangles : NULL;
    frame->newest = TEX_MAX(cast->mesh ? cast->mesh->triangles.serial : 0,
                            picture.environment ? picture.environment->reflected.serial : 0);
    frame->encode = picture.workflow == TEX_WORKFLOW_LINEAR && !shows_data(params->view);
    frame->kernels = tex_render_kernels_for(&scene->context);
    frame->shape = (tex_shape){frame->camera.size, frame->camera.size, 4,
                               tex_sample_for(params->bits, TEX_SAMPLE_U8)};
    tex_stored_color(params->background, frame->background);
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
    casting cast = {0};
    tex_status status = cast_materials(&cast, scene, params, serial, error);
    if (status == TEX_OK)
        status = set_up_frame(frame, scene, &cast, picture_of(params, serial), error);
    free(cast.materials);
    return status;
}

tex_status tex_scene_want_planned(tex_scene *scene, tex_slot slot, uint64_t frame, bool *known,
                                  tex_error *error) {
    const tex_preview_params *plan = scene->plan;
    tex_scene_mesh *mesh = NULL;
    TEX_TRY(tex_scene_find_mesh(scene, plan, &mesh, error));
    const bool is_color = tex_slot_kind(slot)->role == TEX_ROLE_COLOR;
    const bool may_turn_linear =
        plan->workflow == TEX_WORKFLOW_GAMMA && plan->model == TEX_MODEL_AUTO;
    const bool replaced = tex_preview_source(plan, slot)[0];
    *known = replaced || ((plan->bare || !mesh || !mesh->mesh->material_count) &&
                          !scene->part_count && !(is_color && may_turn_linear));
    if (!*known || replaced)
        return TEX_OK;
    tex_choices choices = {.params = plan, .cutout = plan->cutout};
    choices.maps[slot] = (tex_choice){
        .kind = TEX_CHOICE_TEXTURE, .source = &scene->own[slot], .channel = TEX_CHANNEL_R};
    /* Where the model is open, a roughness or a metallic makes it pbr, and any other map is read by
     * the classic models if by any. */
    const bool makes_pbr = slot == TEX_SLOT_ROUGHNESS || slot == TEX_SLOT_METALLIC;
    choices.info.model = plan->model == TEX_MODEL_AUTO && makes_pbr ? TEX_MODEL_PBR : plan->model;
    tex_picture_setup picture = picture_of(plan, frame);
    if (plan->model == TEX_MODEL_PBR)
        picture.workflow = TEX_WORKFLOW_LINEAR;
    tex_frame_material material = {0};
    return tex_set_up_material(&material, &picture, &choices, density_of(mesh), error);
}
