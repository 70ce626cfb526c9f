#include "material/shader_files.h"

#include "core/path.h"
#include "engine/engine.h"
#include "engine/lines.h"
#include "engine/unity_meta.h"
#include "material/textures.h"

#include <stdlib.h>

typedef struct engine_files {
    tex_engine_material material;
    tex_engine_writer *write;
    /* The last is the shader's. */
    char references[TEX_TEXTURE_COUNT + 1][TEX_TEXT_SIZE];
} engine_files;

static bool refers_by_guid(const tex_job *job) {
    return tex_engine_of(job->material->engine)->settings == TEX_ENGINE_UNITY;
}

static tex_status refer_to(char reference[TEX_TEXT_SIZE], const tex_job *job, const char *path,
                           tex_error *error) {
    if (!refers_by_guid(job))
        return tex_relative_path(reference, job->prefix, path, error);
    tex_guid guid;
    TEX_TRY(tex_unity_project_guid(NULL, &guid, path, error));
    return tex_path_format(reference, error, "%s", guid.text);
}

static tex_status encode_png(void *user, size_t texture, tex_buffer *png, tex_error *error) {
    const tex_job *job = user;
    void *bytes = NULL;
    size_t size = 0;
    TEX_TRY(tex_material_encode(&bytes, &size, job->material, (tex_slot)texture, NULL, job->context,
                                error));
    tex_buffer_append(png, bytes, size);
    free(bytes);
    return TEX_OK;
}

static tex_status write_file(tex_job *job, const void *detail, tex_buffer *bytes,
                             tex_error *error) {
    const engine_files *files = detail;
    tex_engine_material material = files->material;
    TEX_TRY(tex_job_stage(job, error));
    TEX_TRY(tex_scene_describe(job->scene, material.params, &material.scene, error));
    return files->write(bytes, &material, error);
}

/* A shader depends on which textures there are, but on the content of the ramps alone. */
static tex_status make_file(tex_job *job, const char *extension, const engine_files *files,
                            tex_error *error) {
    const tex_engine_material *material = &files->material;
    tex_buffer text = {0};
    tex_buffer_print(&text, "%s\n%s\n%s\n", tex_engine_keywords[material->engine], material->name,
                     material->shader ? material->shader : "");
    tex_job_describe(job, &text, tex_preview_table(), material->params);
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++)
        tex_buffer_print(&text, "%s %s\n", material->textures[slot] ? material->textures[slot] : "",
                         job->meanings[slot].role == TEX_ROLE_RAMP ? job->recipes[slot].text : "");
    tex_hash recipe;
    TEX_TRY(tex_recipe_finish(&recipe, &text, error));
    return tex_job_make(job, extension, recipe, write_file, files, error);
}

static tex_status ensure_meta(tex_job *job, const char *asset, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s.meta", asset));
    tex_buffer meta = {0};
    tex_status status = tex_read_settings_file(&meta, path, error);
    if (status == TEX_OK)
        status = tex_unity_start_meta(&meta, asset, NULL, error);
    if (status == TEX_OK)
        status = tex_job_ensure(job, path, &meta, error);
    tex_buffer_free(&meta);
    return status;
}

static tex_status make_files(tex_job *job, engine_files *files, tex_error *error) {
    tex_engine_material *material = &files->material;
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        const tex_map *map = &job->material->maps[slot];
        if (map->method == TEX_MAP_ABSENT)
            continue;
        TEX_TRY(refer_to(files->references[slot], job,
                         job->files[slot] ? job->files[slot] : map->input, error));
        material->textures[slot] = files->references[slot];
    }
    const tex_engine_delivery *delivery =
        tex_engine_delivery_of(material->engine, material->scene.model);
    for (size_t i = 0; delivery->extensions[i]; i++) {
        files->write = delivery->writers[i];
        TEX_TRY(make_file(job, delivery->extensions[i], files, error));
        const tex_build_output made = *tex_job_last_output(job);
        if (refers_by_guid(job))
            TEX_TRY(ensure_meta(job, made.path, error));
        if (!delivery->extensions[i + 1] && made.state == TEX_OUTPUT_WRITTEN)
            TEX_TRY(tex_engine_review(material, made.path, error));
        TEX_TRY(refer_to(files->references[TEX_TEXTURE_COUNT], job, made.path, error));
        material->shader = files->references[TEX_TEXTURE_COUNT];
    }
    return TEX_OK;
}

tex_status tex_job_make_shaders(tex_job *job, tex_error *error) {
    engine_files *files = calloc(1, sizeof *files);
    if (!files)
        return TEX_FAIL_MEMORY(error);
    files->material = (tex_engine_material){.engine = job->material->engine,
                                            .name = job->record->result.name,
                                            .params = &job->material->preview,
                                            .scene.model = TEX_MODEL_LIT,
                                            .encode = encode_png,
                                            .user = job,
                                            .context = job->context};
    const tex_status status = make_files(job, files, error);
    free(files);
    return status;
}
