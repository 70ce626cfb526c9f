#include "material/shader_files.h"

#include "core/path.h"
#include "engine/lines.h"
#include "engine/shaders.h"
#include "engine/unity_meta.h"

typedef void shader_writer(tex_buffer *text, const tex_shader_material *material);

typedef struct shader_file {
    shader_writer *write;
    tex_shader_material material;
} shader_file;

static tex_status make_shader_file(tex_job *job, const void *detail, tex_buffer *text,
                                   tex_error *error) {
    shader_file file = *(const shader_file *)detail;
    TEX_TRY(tex_job_stage(job, error));
    TEX_TRY(tex_scene_describe(job->scene, &job->material->preview, &file.material.scene, error));
    file.material.params = &job->material->preview;
    file.write(text, &file.material);
    return TEX_OK;
}

/* A shader depends on which textures there are, but on the content of the ramps alone. */
static tex_status make(tex_job *job, const char *extension, shader_writer *write,
                       const tex_shader_material *material, tex_error *error) {
    tex_buffer text = {0};
    tex_buffer_print(&text, "%s\n%s\n", material->name,
                     material->shader_guid ? material->shader_guid : "");
    tex_job_describe(job, &text, tex_preview_table(), &job->material->preview);
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        const char *guid = material->texture_guids[slot];
        tex_buffer_print(&text, "%d %s %s\n", job->material->maps[slot].method != TEX_MAP_ABSENT,
                         guid ? guid : "",
                         job->meanings[slot].role == TEX_ROLE_RAMP ? job->recipes[slot].text : "");
    }
    tex_hash recipe;
    TEX_TRY(tex_recipe_finish(&recipe, &text, error));
    return tex_job_make(job, extension, recipe, make_shader_file, &(shader_file){write, *material},
                        error);
}

/* Gives the newest output a .meta file, so that others can refer to it by guid. */
static tex_status identify_last_output(tex_job *job, tex_guid *guid, tex_error *error) {
    const char *asset = tex_job_last_output(job)->path;
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s.meta", asset));
    tex_buffer meta = {0};
    tex_status status = tex_read_settings_file(&meta, path, error);
    if (status == TEX_OK)
        status = tex_unity_start_meta(&meta, asset, NULL, error);
    if (status == TEX_OK)
        status = tex_job_ensure(job, path, &meta, error);
    tex_buffer_free(&meta);
    return status == TEX_OK ? tex_unity_project_guid(NULL, guid, asset, error) : status;
}

static tex_status make_unity_files(tex_job *job, tex_shader_material material, tex_error *error) {
    tex_guid shader;
    TEX_TRY(make(job, ".shader", tex_write_unity_shader, &material, error));
    TEX_TRY(identify_last_output(job, &shader, error));
    material.shader_guid = shader.text;

    tex_guid textures[TEX_SLOT_COUNT];
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        if (job->files[slot]) {
            TEX_TRY(tex_unity_project_guid(NULL, &textures[slot], job->files[slot], error));
            material.texture_guids[slot] = textures[slot].text;
        }
    }
    tex_guid unused;
    TEX_TRY(make(job, ".mat", tex_write_unity_material, &material, error));
    return identify_last_output(job, &unused, error);
}

tex_status tex_job_make_shaders(tex_job *job, tex_error *error) {
    const tex_shader_material material = {.name = job->record->result.name};
    if (job->material->engine == TEX_ENGINE_UNITY)
        return make_unity_files(job, material, error);
    if (job->material->engine != TEX_ENGINE_GLSL)
        return TEX_OK;
    TEX_TRY(make(job, ".vert", tex_write_glsl_vertex, &material, error));
    return make(job, ".frag", tex_write_glsl_fragment, &material, error);
}
