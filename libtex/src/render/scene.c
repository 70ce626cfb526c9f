/* What a scene is given, and what it loads and keeps. */
#include "render/scene.h"

#include "core/path.h"
#include "platform/system.h"
#include "render/preview.h"

#include <stdlib.h>
#include <string.h>

tex_status tex_scene_create(tex_scene **scene, const tex_context *context, tex_error *error) {
    *scene = calloc(1, sizeof **scene);
    if (!*scene)
        return TEX_FAIL_MEMORY(error);
    (*scene)->context = context ? *context : tex_context_defaults();
    return TEX_OK;
}

static void free_mesh(tex_scene_mesh *kept) {
    for (size_t i = 0; kept->images && i < kept->mesh->image_count; i++)
        tex_loaded_free(&kept->images[i]);
    free(kept->images);
    for (size_t i = 0; kept->shadings && i < kept->mesh->material_count; i++)
        free(kept->shadings[i]);
    free((void *)kept->shadings);
    tex_triangles_free(&kept->triangles);
    tex_mesh_free(kept->mesh);
    free(kept->name);
    *kept = (tex_scene_mesh){0};
}

static void free_environment(tex_scene_environment *kept) {
    tex_environment_free(&kept->light);
    free(kept->name);
    kept->name = NULL;
}

static void drop_file(tex_loaded **link) {
    tex_loaded *source = *link;
    *link = source->next;
    tex_loaded_free(source);
    free(source);
}

void tex_last_frame_drop_bands(tex_last_frame *last) {
    for (size_t band = 0; band < last->band_count; band++)
        tex_kept_spans_free(&last->bands[band]);
    free(last->bands);
    last->bands = NULL;
    last->band_count = 0;
}

static void free_last_frame(tex_last_frame *last) {
    tex_last_frame_drop_bands(last);
    tex_frame_free(&last->frame);
    tex_image_free(&last->image);
    tex_aligned_free(last->scratch);
}

typedef struct tex_owned_part {
    struct tex_owned_part *next;
    tex_scene *textures;
    tex_preview_params params;
    char name[];
} tex_owned_part;

tex_status tex_scene_own_part(tex_scene *scene, const char *name, tex_scene **textures,
                              tex_preview_params **params, tex_error *error) {
    tex_owned_part *part = scene->owned;
    while (part && strcmp(part->name, name) != 0)
        part = part->next;
    if (!part) {
        part = calloc(1, sizeof *part + strlen(name) + 1);
        if (!part || tex_scene_create(&part->textures, &scene->context, error) != TEX_OK) {
            free(part);
            return TEX_FAIL_MEMORY(error);
        }
        memcpy(part->name, name, strlen(name));
        part->params = tex_preview_defaults();
        part->next = scene->owned;
        scene->owned = part;
    }
    *textures = part->textures;
    *params = &part->params;
    return tex_scene_set_part(scene, name, *textures, *params, error);
}

void tex_scene_drop_own_parts(tex_scene *scene) {
    while (scene->owned) {
        tex_owned_part *part = scene->owned;
        scene->owned = part->next;
        (void)tex_scene_set_part(scene, part->name, NULL, NULL, NULL);
        tex_scene_free(part->textures);
        free(part);
    }
}

void tex_scene_borrow(tex_scene *scene, tex_kind kind, tex_scene *lender) {
    scene->lenders[kind] = lender;
}

void tex_scene_free(tex_scene *scene) {
    if (!scene)
        return;
    tex_scene_drop_own_parts(scene);
    for (size_t kind = 0; kind < TEX_KIND_COUNT; kind++)
        tex_loaded_free(&scene->own[kind]);
    while (scene->named)
        drop_file(&scene->named);
    tex_loaded_free(&scene->checker);
    for (size_t i = 0; i < TEX_MATCAP_COUNT; i++)
        tex_loaded_free(&scene->matcaps[i]);
    for (size_t i = 0; i < TEX_KEPT_MESHES; i++)
        free_mesh(&scene->meshes[i]);
    for (size_t i = 0; i < TEX_KEPT_ENVIRONMENTS; i++)
        free_environment(&scene->environments[i]);
    for (size_t i = 0; i < scene->part_count; i++)
        free(scene->parts[i].name);
    free(scene->parts);
    free_last_frame(&scene->last);
    free(scene->plan);
    free(scene);
}

tex_status tex_scene_plan(tex_scene *scene, const tex_preview_params *params, tex_error *error) {
    const tex_preview_params plan = params ? *params : tex_preview_defaults();
    TEX_TRY(tex_preview_check(&plan, error));
    scene->plan = scene->plan ? scene->plan : malloc(sizeof plan);
    if (!scene->plan)
        return TEX_FAIL_MEMORY(error);
    *scene->plan = plan;
    return TEX_OK;
}

tex_status tex_scene_set_part(tex_scene *scene, const char *name, tex_scene *textures,
                              const tex_preview_params *params, tex_error *error) {
    size_t i = 0;
    while (i < scene->part_count && strcmp(scene->parts[i].name, name) != 0)
        i++;
    if (i < scene->part_count) {
        free(scene->parts[i].name);
        scene->parts[i] = scene->parts[--scene->part_count];
    }
    if (!textures)
        return TEX_OK;
    tex_scene_part *parts = realloc(scene->parts, (scene->part_count + 1) * sizeof *parts);
    scene->parts = parts ? parts : scene->parts;
    char *kept_name = parts ? tex_strdup(name) : NULL;
    if (!kept_name)
        return TEX_FAIL_MEMORY(error);
    parts[scene->part_count++] = (tex_scene_part){kept_name, textures, params};
    return TEX_OK;
}

static tex_status add_file(tex_scene *scene, const char *name, tex_role role, tex_error *error) {
    tex_loaded *source = malloc(sizeof *source);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    const bool takes_ramps = role == TEX_ROLE_RAMP;
    *source = (tex_loaded){.name = tex_strdup(name),
                           .takes_ramps = takes_ramps,
                           .is_color = role == TEX_ROLE_COLOR,
                           .next = scene->named};
    scene->named = source;
    const bool can_wait = scene->plan && !takes_ramps && strcmp(name, "-") != 0 &&
                          tex_path_status(name).kind == TEX_FILE_REGULAR;
    tex_status status = source->name ? TEX_OK : TEX_FAIL_MEMORY(error);
    if (status == TEX_OK && !can_wait)
        status = tex_loaded_hold_named(source, &scene->context, error);
    if (status != TEX_OK)
        drop_file(&scene->named);
    return status;
}

tex_status tex_scene_find_file(tex_scene *scene, const char *name, tex_role role, uint64_t frame,
                               tex_loaded **found, tex_error *error) {
    size_t count = 0;
    for (tex_loaded **link = &scene->named; *link;) {
        tex_loaded *source = *link;
        if (source->takes_ramps == (role == TEX_ROLE_RAMP) &&
            source->is_color == (role == TEX_ROLE_COLOR) && strcmp(source->name, name) == 0) {
            *link = source->next;
            source->next = scene->named;
            source->used = frame;
            *found = scene->named = source;
            return TEX_OK;
        }
        if (++count >= TEX_KEPT_FILES && source->used != frame)
            drop_file(link);
        else
            link = &source->next;
    }
    TEX_TRY(add_file(scene, name, role, error));
    *found = scene->named;
    (*found)->used = frame;
    return TEX_OK;
}

tex_status tex_scene_find_matcap(tex_scene *scene, uint32_t index, tex_loaded **found,
                                 tex_error *error) {
    *found = &scene->matcaps[index];
    if ((*found)->images.count)
        return TEX_OK;
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_matcap(&stream, index, &scene->context, error));
    const tex_status status = tex_loaded_hold(*found, stream, error);
    tex_stream_close(stream);
    if (status != TEX_OK)
        tex_loaded_free(*found);
    return status;
}

static tex_status read_shading(tex_shading **shading, const tex_mesh_material *material,
                               const tex_context *context, tex_error *error) {
    tex_preview_params params;
    params.shading = *tex_usual_shading();
    for (size_t i = 0; i < material->setting_count; i++) {
        const tex_mesh_setting *setting = &material->settings[i];
        tex_error refusal;
        if (tex_params_set(tex_preview_table(), &params, setting->key, setting->value, &refusal))
            tex_notify(context, TEX_WARNING, "material \"%.80s\": %s", material->name,
                       refusal.message);
    }
    *shading = malloc(sizeof **shading);
    if (!*shading)
        return TEX_FAIL_MEMORY(error);
    **shading = params.shading;
    return TEX_OK;
}

static tex_status load_mesh(tex_scene_mesh *kept, const char *name, const tex_context *context,
                            tex_error *error) {
    TEX_TRY(tex_mesh_load(&kept->mesh, name, context, error));
    TEX_TRY(tex_at(name, tex_triangles_prepare(&kept->triangles, kept->mesh, error), error));
    kept->images = calloc(kept->mesh->image_count + 1, sizeof *kept->images);
    kept->name = tex_strdup(name);
    kept->shadings = (tex_shading **)calloc(kept->mesh->material_count + 1, sizeof(tex_shading *));
    if (!kept->images || !kept->name || !kept->shadings)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < kept->mesh->image_count; i++)
        kept->images[i].embedded = &kept->mesh->images[i];
    for (size_t i = 0; i < kept->mesh->material_count; i++) {
        if (kept->mesh->materials[i].setting_count)
            TEX_TRY(read_shading(&kept->shadings[i], &kept->mesh->materials[i], context, error));
    }
    return TEX_OK;
}

const tex_mesh *tex_scene_loaded_mesh(const tex_scene *scene, const char *name) {
    for (size_t i = 0; i < TEX_KEPT_MESHES; i++) {
        if (scene->meshes[i].name && strcmp(scene->meshes[i].name, name) == 0)
            return scene->meshes[i].mesh;
    }
    return NULL;
}

tex_status tex_scene_find_mesh(tex_scene *scene, const char *name, tex_scene_mesh **found,
                               tex_error *error) {
    for (*found = scene->meshes; *found < scene->meshes + TEX_KEPT_MESHES; ++*found) {
        if ((*found)->name && strcmp((*found)->name, name) == 0)
            return TEX_OK;
    }
    *found = &scene->meshes[scene->next_mesh];
    scene->next_mesh = (scene->next_mesh + 1) % TEX_KEPT_MESHES;
    free_mesh(*found);
    const tex_status status = load_mesh(*found, name, &scene->context, error);
    if (status != TEX_OK)
        free_mesh(*found);
    return status;
}

static tex_status load_environment(tex_environment_maps *light, const char *name,
                                   const tex_context *context, tex_error *error) {
    if (!name[0] || tex_names_built_in(name, TEX_STUDIO))
        return tex_environment_filter(light, &tex_studio_sky, context, error);
    if (!tex_source_is_path(name) && strcmp(name, "-") != 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "environment: there is no \"%.80s\"; use " TEX_STUDIO
                        ", none, or an HDR or EXR file",
                        name);
    return tex_environment_load(light, name, context, error);
}

tex_status tex_scene_find_environment(tex_scene *scene, const char *name,
                                      const tex_environment_maps **found, tex_error *error) {
    *found = NULL;
    if (tex_names_built_in(name, TEX_NO_TEXTURE))
        return TEX_OK;
    for (size_t i = 0; i < TEX_KEPT_ENVIRONMENTS; i++) {
        *found = &scene->environments[i].light;
        if (scene->environments[i].name && strcmp(scene->environments[i].name, name) == 0)
            return TEX_OK;
    }
    tex_scene_environment *kept = &scene->environments[scene->next_environment];
    scene->next_environment = (scene->next_environment + 1) % TEX_KEPT_ENVIRONMENTS;
    *found = &kept->light;
    free_environment(kept);
    TEX_TRY(load_environment(&kept->light, name, &scene->context, error));
    kept->name = tex_strdup(name);
    return kept->name ? TEX_OK : TEX_FAIL_MEMORY(error);
}
