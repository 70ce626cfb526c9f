#include "material/outputs.h"

#include "core/path.h"
#include "material/textures.h"

#include <string.h>

const char *tex_job_content(const tex_job *job, const char *name) {
    for (size_t i = 0; i < job->record->input_count; i++) {
        if (strcmp(job->record->inputs[i].path, name) == 0)
            return job->record->inputs[i].content.text;
    }
    return name;
}

tex_status tex_job_add_input(void *job, const char *path, tex_error *error) {
    if (tex_job_content(job, path) != path)
        return TEX_OK;
    if (strcmp(path, "-") == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "a build cannot follow a pipe; name a file");
    tex_job_record *record = ((tex_job *)job)->record;
    tex_job_input *input = &record->inputs[record->input_count];
    input->path = strdup(path);
    if (!input->path)
        return TEX_FAIL_MEMORY(error);
    record->input_count++;
    return tex_hash_file(&input->content, path, error);
}

void tex_job_describe(const tex_job *job, tex_buffer *recipe, const tex_param_table *table,
                      const void *values) {
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        char text[TEX_TEXT_SIZE];
        tex_param_format(param, values, text);
        tex_buffer_print(recipe, "%s=%s\n", param->key,
                         param->type == TEX_PARAM_PATH ? tex_job_content(job, text) : text);
    }
}

tex_status tex_recipe_finish(tex_hash *hash, tex_buffer *recipe, tex_error *error) {
    tex_buffer_print(recipe, "texkit %s\n", tex_version());
    const tex_status status = tex_buffer_status(recipe, error);
    if (status == TEX_OK)
        *hash = tex_hash_bytes(recipe->data, recipe->size);
    tex_buffer_free(recipe);
    return status;
}

tex_status tex_job_list(tex_job *job, const char *path, tex_output_state state, tex_error *error) {
    const char *copy = strdup(path);
    if (!copy)
        return TEX_FAIL_MEMORY(error);
    job->record->outputs[job->record->result.output_count++] = (tex_build_output){copy, state};
    return TEX_OK;
}

const tex_build_output *tex_job_last_output(const tex_job *job) {
    return &job->record->outputs[job->record->result.output_count - 1];
}

tex_status tex_job_ensure(tex_job *job, const char *path, const tex_buffer *text,
                          tex_error *error) {
    TEX_TRY(tex_buffer_status(text, error));
    if (tex_file_holds(path, text->data, text->size))
        return tex_job_list(job, path, TEX_OUTPUT_CURRENT, error);
    if (job->check)
        return tex_job_list(job, path, TEX_OUTPUT_STALE, error);
    TEX_TRY(tex_file_save(path, text->data, text->size, error));
    return tex_job_list(job, path, TEX_OUTPUT_WRITTEN, error);
}

static tex_status refuse_to_replace_input(const tex_job *job, const char *path, tex_error *error) {
    for (size_t i = 0; i < job->record->input_count; i++) {
        if (tex_same_file(path, job->record->inputs[i].path))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "the output %s would replace an input; build into another folder",
                            path);
    }
    return TEX_OK;
}

/* Git on Windows checks text out with its own line ends. */
static tex_status hash_text_file(tex_hash *hash, const char *path, tex_error *error) {
    tex_buffer text = {0};
    const tex_status status = tex_read_file(&text, path, SIZE_MAX, error);
    size_t kept = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != '\r' || text.data[i + 1] != '\n')
            text.data[kept++] = text.data[i];
    }
    *hash = tex_hash_bytes(text.data, kept);
    tex_buffer_free(&text);
    return status;
}

tex_status tex_job_make(tex_job *job, const char *key, tex_hash recipe, tex_output_maker *make,
                        const void *detail, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, key));
    TEX_TRY(refuse_to_replace_input(job, path, error));
    const tex_fingerprint *known = tex_fingerprint_find(&job->before, key);
    /* One that this material made is no loss, and may well be meant for the other to read. */
    if (!known && tex_sources_include(job->sources, path))
        return TEX_FAIL(
            error, TEX_ERROR_ARGUMENT,
            "the output %s would replace another material's input; build into another folder",
            path);
    if (known && strcmp(known->recipe.text, recipe.text) == 0 && tex_file_exists(path)) {
        tex_hash content;
        TEX_TRY(key[0] == '.' ? hash_text_file(&content, path, error)
                              : tex_hash_file(&content, path, error));
        if (strcmp(known->content.text, content.text) == 0) {
            tex_fingerprint_add(&job->after, key, recipe, content);
            return tex_job_list(job, path, TEX_OUTPUT_CURRENT, error);
        }
    }
    if (job->check)
        return tex_job_list(job, path, TEX_OUTPUT_STALE, error);

    tex_buffer bytes = {0};
    tex_status status = make(job, detail, &bytes, error);
    if (status == TEX_OK)
        status = tex_job_ensure(job, path, &bytes, error);
    if (status == TEX_OK)
        tex_fingerprint_add(&job->after, key, recipe, tex_hash_bytes(bytes.data, bytes.size));
    tex_buffer_free(&bytes);
    return status;
}

/* Reading a texture back saves making it twice, but only while the file is still as this build left
 * it: another build may be writing to the same folder. */
static tex_status show_built_file(tex_job *job, tex_slot slot, bool *shown, tex_error *error) {
    const char *path = job->files[slot];
    const bool built = path && strncmp(path, job->prefix, strlen(job->prefix)) == 0;
    const tex_fingerprint *print =
        built ? tex_fingerprint_find(&job->after, path + strlen(job->prefix)) : NULL;
    *shown = false;
    if (!print || job->material->maps[slot].write.flip_rows)
        return TEX_OK;
    tex_buffer bytes = {0};
    tex_status status = tex_read_file(&bytes, path, SIZE_MAX, error);
    *shown = status == TEX_OK &&
             strcmp(tex_hash_bytes(bytes.data, bytes.size).text, print->content.text) == 0;
    if (*shown)
        status = tex_show_bytes(job->scene, slot, bytes.data, bytes.size, job->context, error);
    tex_buffer_free(&bytes);
    return status;
}

tex_status tex_job_stage(tex_job *job, tex_error *error) {
    if (job->scene)
        return TEX_OK;
    TEX_TRY(tex_scene_create(&job->scene, job->context, error));
    /* Whatever making a texture has to say was said when its file was made. */
    tex_context silent = *job->context;
    silent.notice = NULL;
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        bool shown = false;
        if (slot == TEX_SLOT_NORMAL || slot == TEX_SLOT_MASK)
            TEX_TRY(show_built_file(job, slot, &shown, error));
        if (!shown)
            TEX_TRY(tex_material_show(job->material, slot, job->scene, &silent, error));
    }
    return TEX_OK;
}
