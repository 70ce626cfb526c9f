/* A build's model, and whatever has the engine put each material on its part. */
#include "engine/editor.h"
#include "engine/gltf/model.h"
#include "engine/lines.h"
#include "material/outputs.h"
#include "mesh/readers.h"

#include <stdlib.h>

typedef struct model_files {
    tex_model_file file;
    tex_model_material *materials; /* for each job that has an engine's material */
    tex_model_slot *slots;         /* the same */
    tex_hash recipe;
    const char *path;
} model_files;

static tex_status list_materials(const tex_job *whole, model_files *model, tex_error *error) {
    const bool holds_all = tex_engine_of(whole->material->engine)->holds_all;
    const bool is_glb = strcmp(tex_model_extension(whole->material), ".glb") == 0;
    model->file = (tex_model_file){whole->material->mesh, model->materials,
                                   .names_only = !holds_all, .context = whole->context};
    tex_buffer text = {0};
    for (const tex_job *job = whole; job < whole + whole->shared->job_count; job++) {
        if (!job->files)
            continue;
        const tex_engine_material *material = &job->files->material;
        const tex_shading *shading = &job->files->params.shading;
        const char *part = job->material->part;
        model->slots[model->file.count] =
            (tex_model_slot){is_glb ? material->name : part, job->files->own};
        model->materials[model->file.count++] =
            (tex_model_material){part, material->name, material};
        model->file.smooth_normals |= !holds_all && shading->outline.width > 0 &&
                                      shading->outline_normals == TEX_OUTLINE_NORMALS_SMOOTH;
        tex_buffer_print(&text, "%s\n%s\n", material->name,
                         holds_all ? job->files->recipe.text : "");
    }
    tex_buffer_print(&text, "%s %s %d", whole->shared->mesh.text,
                     whole->material->model ? "" : whole->material->mesh,
                     model->file.smooth_normals);
    return tex_digest_finish(&model->recipe, &text, error);
}

static tex_status write_glb(tex_job *whole, const void *model, tex_buffer *bytes,
                            tex_error *error) {
    for (tex_job *job = whole; job < whole + whole->shared->job_count; job++) {
        if (job->files)
            TEX_TRY(tex_job_describe(job, error));
    }
    return tex_write_model(bytes, &((const model_files *)model)->file, error);
}

/* An OBJ's materials have their names only if its library lists them, so it gets one of its own. */
static tex_status write_copy(tex_job *job, const void *extension, tex_buffer *bytes,
                             tex_error *error) {
    if (strcmp(extension, ".obj") != 0)
        return tex_read_file(bytes, job->material->mesh, TEX_MAX_MESH_BYTES, error);
    tex_buffer text = {0};
    const tex_status status = tex_read_file(&text, job->material->mesh, TEX_MAX_MESH_BYTES, error);
    tex_buffer_print(bytes, "mtllib %s.mtl\n", tex_path_name(job->prefix));
    for (const char *line = text.data; status == TEX_OK && *line; line += strspn(line, "\r\n")) {
        const size_t length = strcspn(line, "\r\n");
        const char *word = line + strspn(line, "\xef\xbb\xbf \t");
        if (!tex_starts_with(word, "mtllib"))
            tex_buffer_print(bytes, "%.*s\n", (int)(line + length - word), word);
        line += length;
    }
    tex_buffer_free(&text);
    return status;
}

static tex_status write_library(tex_job *job, const void *detail, tex_buffer *bytes,
                                tex_error *error) {
    (void)detail;
    const tex_mesh *mesh = job->material->model;
    tex_buffer_add(bytes, "# The import settings replace these materials.\n");
    for (size_t i = 0; i < mesh->material_count; i++)
        tex_buffer_print(bytes, "newmtl %s\n", mesh->materials[i].name);
    return tex_buffer_status(bytes, error);
}

static tex_status write_scene(tex_job *job, const void *detail, tex_buffer *bytes,
                              tex_error *error) {
    const model_files *model = detail;
    tex_engine_of(job->material->engine)
        ->editor->write_scene(bytes, model->path, model->slots, model->file.count);
    return tex_buffer_status(bytes, error);
}

/* A model that the engine has imported already stays where it is. */
static tex_status lies_in_project(bool *inside, const tex_job *job, const tex_project *here,
                                  tex_error *error) {
    tex_project there;
    TEX_TRY(tex_find_project(&there, job->material->mesh, error));
    *inside = here->engine && !there.hidden && there.engine == here->engine &&
              strcmp(here->folder, there.folder) == 0;
    return TEX_OK;
}

static tex_status list_retired(tex_file_list *retired, const tex_job *job, const model_files *model,
                               tex_error *error) {
    const tex_fingerprints *saved = &job->shared->saved;
    for (size_t item = 0; item < saved->count; item++) {
        char path[TEX_TEXT_SIZE];
        TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, saved->items[item].key));
        bool is_retired = model->file.count && strcmp(tex_path_extension(path),
                                                      tex_path_extension(model->slots->path)) == 0;
        for (size_t i = 0; i < model->file.count; i++)
            is_retired &= strcmp(path, model->slots[i].path) != 0;
        if (is_retired)
            TEX_TRY(tex_file_list_add(retired, path, error));
    }
    return TEX_OK;
}

static tex_status assign_materials(tex_job *job, const model_files *model,
                                   const tex_project *project, tex_error *error) {
    const tex_engine_editor *editor = tex_engine_of(job->material->engine)->editor;
    if (editor->write_scene && project->engine != editor->engine)
        return tex_job_make(job, editor->scene, model->recipe, write_scene, model, error);
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s%s", model->path, editor->extension));
    tex_buffer text = {0};
    tex_status status = tex_read_settings_file(&text, path, error);
    tex_file_list retired = {0};
    if (status == TEX_OK)
        status = list_retired(&retired, job, model, error);
    const tex_model_remap remap = {model->path,
                                   model->path != job->material->mesh,
                                   &retired,
                                   model->slots,
                                   model->file.count,
                                   project,
                                   job->setting->project,
                                   job->context};
    if (status == TEX_OK)
        status = editor->remap(&text, &remap, error);
    if (status == TEX_OK && text.size)
        status = tex_job_ensure(job, path, &text, error);
    tex_file_list_free(&retired);
    tex_buffer_free(&text);
    return status;
}

static tex_status make_model(tex_job *job, model_files *model, tex_error *error) {
    const char *extension = tex_model_extension(job->material);
    const bool is_glb = strcmp(extension, ".glb") == 0;
    tex_project project;
    bool stays = false;
    TEX_TRY(list_materials(job, model, error));
    TEX_TRY(tex_find_project(&project, job->prefix, error));
    if (!is_glb)
        TEX_TRY(lies_in_project(&stays, job, &project, error));
    char copy[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(copy, error, "%s%s", job->prefix, extension));
    model->path = job->material->mesh;
    if (!stays && (is_glb || !tex_same_file(copy, model->path))) {
        TEX_TRY(is_glb ? tex_job_make(job, extension, model->recipe, write_glb, model, error)
                       : tex_job_make(job, extension, model->recipe, write_copy, extension, error));
        model->path = tex_job_last_output(job)->path;
        if (strcmp(extension, ".obj") == 0)
            TEX_TRY(tex_job_make(job, ".mtl", model->recipe, write_library, NULL, error));
    }
    return tex_engine_has_settings(job->material->engine)
               ? assign_materials(job, model, &project, error)
               : TEX_OK;
}

tex_status tex_job_make_model(tex_job *job, tex_error *error) {
    if (!tex_model_extension(job->material))
        return TEX_OK;
    const size_t room = job->shared->job_count;
    model_files model = {.materials = calloc(room, sizeof *model.materials),
                         .slots = calloc(room, sizeof *model.slots)};
    const tex_status status =
        model.materials && model.slots ? make_model(job, &model, error) : TEX_FAIL_MEMORY(error);
    free(model.materials);
    free(model.slots);
    return status;
}
