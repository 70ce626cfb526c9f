#include "core/stream.h"
#include "engine/editor.h"
#include "engine/lines.h"
#include "engine/placement.h"
#include "engine/shaders.h"
#include "material/model.h"
#include "material/outputs.h"
#include "material/textures.h"

#include <stdlib.h>

static tex_status refer_to(char reference[TEX_TEXT_SIZE], const tex_job *job, const char *path,
                           tex_error *error) {
    const tex_engine_editor *editor = tex_engine_of(job->material->engine)->editor;
    if (!editor || !editor->refer)
        return tex_relative_path(reference, job->prefix, path, error);
    tex_guid guid;
    TEX_TRY(editor->refer(job->setting->project, &guid, path, error));
    return tex_path_format(reference, error, "%s", guid.text);
}

static tex_status encode_png(void *user, size_t texture, tex_buffer *png, tex_error *error) {
    tex_job *job = user;
    tex_stream *stream = NULL;
    void *bytes = NULL;
    size_t size = 0;
    tex_status status =
        tex_open_texture(&job->maker, job->plan.engine_maps[texture], false, &stream, error);
    if (status == TEX_OK)
        status = tex_stream_to_sample(stream, TEX_SAMPLE_U8, error);
    if (status == TEX_OK)
        status = tex_stream_encode(stream, &bytes, &size, NULL, error);
    tex_stream_close(stream);
    if (status == TEX_OK)
        tex_buffer_append(png, bytes, size);
    free(bytes);
    return status;
}

/* The maps whose content a shader depends on: ramps for their rows and encodings, and opacity for
 * whether it is cut out or blended. */
static const tex_kind STUDIED[] = {TEX_KIND_RAMP, TEX_KIND_TINT, TEX_KIND_OPACITY};

/* What the mesh's material has that no key can say. */
static void take_from_mesh(const tex_material *material, tex_surface *surface) {
    const tex_mesh_material *own = material->own;
    for (tex_kind kind = TEX_KIND_ALBEDO; own && kind < TEX_KIND_COUNT; kind++)
        surface->maps[kind].placement = tex_find_placement(own, kind, material->preview.unplaced);
    surface->queue = own ? own->queue : 0;
    surface->vertex_colors =
        material->model && material->model->colors && !material->preview.view.bare;
    const tex_map *emission = tex_material_kind(material, TEX_KIND_EMISSION);
    if (own && emission && tex_glows_past_white(material) &&
        (emission->from_mesh ||
         (own->textures[TEX_KIND_EMISSION].image && emission->method != TEX_MAP_CONSTANT)))
        memcpy(surface->maps[TEX_KIND_EMISSION].factor, own->emission, sizeof own->emission);
}

static bool lie_alike(const tex_mesh_texture *a, const tex_mesh_texture *b) {
    bool alike = a->second_uvs == b->second_uvs;
    for (size_t i = 0; i < 6; i++)
        alike &= a->transform[i / 3][i % 3] == b->transform[i / 3][i % 3];
    return alike;
}

/* Opacity is stored in the albedo's alpha, so the two have one placement. */
static void place_opacity(const tex_job *job, tex_surface *surface) {
    const tex_material *material = job->material;
    if (job->files->material.textures[TEX_KIND_OPACITY] ||
        surface->shading.alpha == TEX_ALPHA_MODE_OPAQUE ||
        !tex_map_is_texture(tex_material_kind(material, TEX_KIND_OPACITY)))
        return;
    const tex_mesh_texture **albedo = &surface->maps[TEX_KIND_ALBEDO].placement;
    if (!tex_map_is_texture(tex_material_kind(material, TEX_KIND_ALBEDO)))
        *albedo = surface->maps[TEX_KIND_OPACITY].placement;
    else if (!lie_alike(tex_placement_of(surface, TEX_KIND_ALBEDO),
                        tex_placement_of(surface, TEX_KIND_OPACITY)))
        tex_notify(job->context, TEX_WARNING,
                   "%s: the opacity is stored in the albedo's alpha, so it takes the albedo's "
                   "texture transform; give them the same",
                   job->record->result.material);
}

tex_status tex_job_describe(tex_job *job, tex_error *error) {
    if (job->files->is_described)
        return TEX_OK;
    job->files->is_described = true;
    const tex_preview_params *params = &job->files->params;
    tex_engine_material *material = &job->files->material;
    const tex_image blank = {.shape = {1, 1, 1, TEX_SAMPLE_U8}, .pixels = &(uint8_t){0}};
    tex_surface *surface = &material->surface;
    tex_scene *scene = NULL;
    tex_status status = tex_scene_create(&scene, &job->maker.context, error);
    for (size_t i = 0; i < TEX_COUNT_OF(STUDIED) && status == TEX_OK; i++)
        status = tex_show_drawn(&job->maker, STUDIED[i], scene, error);
    /* It changes the default of its colour. */
    if (status == TEX_OK && material->textures[TEX_KIND_SHADE])
        status = tex_scene_set_image(scene, TEX_KIND_SHADE, &blank, error);
    if (status == TEX_OK)
        status = tex_scene_describe(scene, params, NULL, surface, error);
    tex_scene_free(scene);
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        surface->maps[kind].source = NULL;
        if (material->textures[kind])
            surface->maps[kind] =
                (tex_surface_map){.fill = TEX_FILL_TEXTURE, .factor = {1, 1, 1, 1}};
        else if (tex_surface_has(surface, kind))
            surface->maps[kind].fill = TEX_FILL_NONE;
    }
    /* The far side of a closed, opaque mesh never shows, and engines are quicker without it. */
    if (params->shading.sides == TEX_SIDES_AUTO && surface->shading.alpha == TEX_ALPHA_MODE_OPAQUE)
        surface->shading.sides = TEX_SIDES_ONE;
    take_from_mesh(job->material, surface);
    place_opacity(job, surface);
    if (surface->shading.model == TEX_MODEL_UNLIT && tex_engine_of(material->engine)->holds_all &&
        tex_material_kind(job->material, TEX_KIND_EMISSION))
        tex_notify(
            job->context, TEX_WARNING,
            "%s: glTF's unlit material has no emission; `mix` it into the albedo with the mode add",
            job->record->result.material);
    return status;
}

static tex_status write_file(tex_job *job, const void *file, tex_buffer *bytes, tex_error *error) {
    TEX_TRY(tex_job_describe(job, error));
    return tex_engine_write_file(bytes, file, &job->files->material, error);
}

/* A shader depends on which textures there are. A glTF file holds them, and its mesh. */
static tex_status find_recipe(tex_job *job, tex_error *error) {
    tex_job_files *files = job->files;
    const tex_engine_material *material = &files->material;
    const bool holds_all = tex_engine_of(material->engine)->holds_all;
    tex_buffer text = {0};
    tex_buffer_print(&text, "%s\n%s\n%s\n", tex_engine_keywords[material->engine], material->name,
                     holds_all || job->material->model ? job->shared->mesh.text : "");
    for (size_t i = 0; i < TEX_MOST_ENGINE_FILES; i++)
        tex_buffer_print(&text, "%s\n", material->files[i] ? material->files[i] : "");
    tex_buffer_print(&text, "%d\n", job->material->preview.view.bare);
    tex_describe_params(&job->maker, &text, &files->params);
    for (size_t i = 0; i < TEX_COUNT_OF(STUDIED); i++)
        tex_describe_drawn(&job->maker, &text, STUDIED[i]);
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        const tex_map *map = job->plan.engine_maps[i];
        tex_buffer_print(&text, "%s %s\n", map ? material->textures[i] : "",
                         map && holds_all ? job->textures[map->index].recipe.text : "");
    }
    return tex_digest_finish(&files->recipe, &text, error);
}

/* The first of the model's parts that has the same shader, which may be this one. */
static tex_status find_shader_owner(const tex_job **owner, tex_job *job, tex_error *error) {
    *owner = job;
    if (job->shared->job_count == 1 || job->shared->awaits_input)
        return TEX_OK;
    TEX_TRY(tex_job_describe(job, error));
    TEX_TRY(tex_shader_digest(&job->files->shader, &job->files->material, error));
    *owner = job->shared->jobs;
    while (!(*owner)->files || !tex_same_hash((*owner)->files->shader, job->files->shader))
        ++*owner;
    return TEX_OK;
}

static tex_status ensure_settings(tex_job *job, const char *asset, tex_error *error) {
    const tex_engine_editor *editor = tex_engine_of(job->material->engine)->editor;
    if (!editor || !editor->start)
        return TEX_OK;
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s%s", asset, editor->extension));
    tex_buffer meta = {0};
    tex_status status = tex_read_settings_file(&meta, path, error);
    if (status == TEX_OK)
        status = editor->start(&meta, asset, job->setting->project, error);
    if (status == TEX_OK)
        status = tex_job_ensure(job, path, &meta, error);
    tex_buffer_free(&meta);
    return status;
}

static tex_status refer_to_textures(tex_job *job, tex_error *error) {
    tex_job_files *files = job->files;
    tex_engine_material *material = &files->material;
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        const tex_map *map = job->plan.engine_maps[i];
        if (!map)
            continue;
        TEX_TRY(refer_to(files->references[i], job, job->textures[map->index].path, error));
        material->textures[i] = files->references[i];
        if (i == TEX_KIND_NORMAL && job->textures[map->index].meaning.green)
            files->params.shading.green = job->textures[map->index].meaning.green;
    }
    return TEX_OK;
}

static tex_status make_files(tex_job *job, tex_error *error) {
    tex_job_files *files = job->files;
    tex_engine_material *material = &files->material;
    const tex_engine_delivery *delivery = tex_engine_delivery_of(material->engine, job->plan.model);
    const tex_job *owner = job;
    if (delivery->files[0].is_shader)
        TEX_TRY(find_shader_owner(&owner, job, error));
    bool wrote = job->wrote_texture;
    for (size_t i = 0; delivery->files[i].extension; i++) {
        const tex_engine_file *file = &delivery->files[i];
        if (file->is_shader && owner != job && owner->files->material.files[i]) {
            material->files[i] = owner->files->material.files[i];
            continue;
        }
        if (!tex_engine_file_is_made(file, &files->params.shading))
            continue;
        TEX_TRY(find_recipe(job, error));
        TEX_TRY(tex_job_make(job, file->extension, files->recipe, write_file, file, error));
        files->own = tex_job_last_output(job)->path;
        wrote = tex_job_last_output(job)->state == TEX_OUTPUT_WRITTEN;
        TEX_TRY(ensure_settings(job, files->own, error));
        TEX_TRY(refer_to(files->references[TEX_TEXTURE_COUNT + i], job, files->own, error));
        material->files[i] = files->references[TEX_TEXTURE_COUNT + i];
    }
    return wrote ? tex_engine_review(material, files->own ? files->own : job->prefix, error)
                 : TEX_OK;
}

tex_status tex_job_make_shaders(tex_job *job, tex_error *error) {
    if (job->material->engine == TEX_ENGINE_NONE || job->material->is_all_parts)
        return TEX_OK;
    /* Whatever making a texture has to say has been said. */
    job->maker.context.notice = NULL;
    tex_job_files *files = job->files = calloc(1, sizeof *files);
    if (!files)
        return TEX_FAIL_MEMORY(error);
    files->material = (tex_engine_material){.engine = job->material->engine,
                                            .name = tex_path_name(job->prefix),
                                            .view = &files->params.view,
                                            .encode = encode_png,
                                            .user = job,
                                            .context = job->context};
    tex_plan_params(&job->plan, job->material, &files->params);
    TEX_TRY(refer_to_textures(job, error));
    tex_plan_sketch(&job->plan, job->material, &files->material.surface);
    files->material.surface.shading = files->params.shading;
    return tex_is_held_by_model(job->material) ? find_recipe(job, error) : make_files(job, error);
}
