#include "material/job.h"

#include "material/outputs.h"
#include "material/survey.h"
#include "mesh/files.h"

#include <errno.h>
#include <stdlib.h>

/* A build whose input is saved under it starts over, but not for ever. */
enum { MOST_ATTEMPTS = 3 };

static tex_status add_mesh_file(tex_job *job, const char *path, tex_error *error) {
    tex_hash both[2] = {job->mesh};
    TEX_TRY(tex_inputs_hash(&job->inputs, path, &both[1], error));
    job->mesh = tex_hash_bytes(both, sizeof both);
    return TEX_OK;
}

/* Only a job that writes nothing can do without what an earlier wave has yet to make. */
static tex_status check_input(tex_job *job, const tex_input *input, tex_error *error) {
    if (input->status.kind == TEX_FILE_FOLDER)
        return TEX_FAIL(error, TEX_ERROR_IO, "%s: is a folder; name a file", input->path);
    /* What no reader would take is refused before it is hashed. */
    tex_stream *probe = NULL;
    if (input->status.size > TEX_LARGEST_HELD_INPUT && !tex_is_mesh(input->path))
        TEX_TRY(tex_stream_open(&probe, input->path, NULL, error));
    tex_stream_close(probe);
    if (input->status.kind != TEX_FILE_MISSING)
        return TEX_OK;
    if (job->mode == TEX_JOB_WRITE || !tex_survey_output(job->setting->survey, input->path))
        return tex_fail_system(error, input->path, "cannot open", ENOENT);
    job->awaits_input = true;
    return TEX_OK;
}

/* Every input is noted before any is used, so that one that changes meanwhile is found out. */
static tex_status note_inputs(tex_job *job, tex_error *error) {
    job->inputs.by_content = true;
    TEX_TRY(tex_material_visit(job->material, tex_inputs_add, &job->inputs, error));
    for (size_t i = 0; i < job->inputs.count; i++)
        TEX_TRY(check_input(job, &job->inputs.files[i], error));
    for (size_t i = 0; tex_needs_mesh(job->material) && i < job->record->mesh_files.count; i++)
        TEX_TRY(add_mesh_file(job, job->record->mesh_files.paths[i], error));
    return TEX_OK;
}

static tex_status make_outputs(tex_job *job, tex_error *error) {
    const tex_job_record *record = job->record;
    TEX_TRY(tex_material_parse(&job->material, record->text.data, record->text.size,
                               record->result.material, job->setting->params, error));
    TEX_TRY(tex_plan_outputs(&job->plan, job->material, error));
    TEX_TRY(note_inputs(job, error));
    job->maker = (tex_maker){job->material, &job->inputs, &job->cache, .context = *job->context};
    TEX_TRY(tex_maker_begin(&job->maker, error));
    TEX_TRY(tex_job_make_textures(job, error));
    if (job->material->has_picture)
        TEX_TRY(tex_job_make_picture(job, error));
    TEX_TRY(tex_job_make_shaders(job, error));
    return tex_job_prune(job, error);
}

static tex_status locate(tex_job *job, tex_error *error) {
    const char *name = job->record->result.name;
    TEX_TRY(tex_path_format(job->prefix, error, "%s%s", job->setting->folder, name));
    return tex_path_format(job->prints_path, error, "%s/%s.json", job->setting->prints_folder,
                           name);
}

static tex_status build_material(tex_job *job, tex_error *error) {
    tex_job_record *record = job->record;
    TEX_TRY(tex_at(record->result.material, tex_job_begin(job, error), error));
    const tex_status made = tex_at(record->result.material, make_outputs(job, error), error);
    const tex_status saved = tex_job_finish(job, made ? NULL : error);
    TEX_TRY(made ? made : saved);
    tex_file_list_free(&record->inputs);
    for (size_t i = 0; i < job->inputs.count; i++)
        TEX_TRY(tex_file_list_add(&record->inputs, job->inputs.files[i].path, error));
    return TEX_OK;
}

static void find_picture(const tex_job *job, bool failed) {
    tex_job_record *record = job->record;
    char path[TEX_TEXT_SIZE];
    if (job->picture) {
        record->result.preview = &record->outputs[job->picture - 1];
    } else if (failed &&
               tex_path_format(path, NULL, "%s%s", job->prefix, TEX_PICTURE_KEY) == TEX_OK &&
               tex_file_exists(path)) {
        record->last_good = (tex_build_output){tex_strdup(path), TEX_OUTPUT_STALE};
        record->result.preview = record->last_good.path ? &record->last_good : NULL;
    }
}

static tex_status attempt(tex_job *job, tex_error *error) {
    tex_job_record_reset(job->record);
    tex_status status = locate(job, error);
    if (status == TEX_OK && !job->record->refused)
        status = build_material(job, error);
    /* A half-saved file is no fault of the material's. */
    job->was_unsteady |= status != TEX_OK && !tex_inputs_are_steady(&job->inputs);
    find_picture(job, status != TEX_OK || job->record->refused);
    tex_maker_end(&job->maker);
    tex_cache_empty(&job->cache);
    tex_inputs_free(&job->inputs);
    tex_plan_free(&job->plan);
    tex_fingerprints_free(&job->saved);
    tex_fingerprints_free(&job->made);
    tex_material_free(job->material);
    free(job->textures);
    return status;
}

tex_status tex_job_run(tex_job_record *record, const tex_build_setting *setting, tex_job_mode mode,
                       const tex_context *context, tex_error *error) {
    tex_context voice = *context;
    if (mode != TEX_JOB_WRITE)
        voice.notice = NULL;
    for (int attempts = 1;; attempts++) {
        tex_job job = {.record = record, .setting = setting, .mode = mode, .context = &voice};
        const tex_status status = attempt(&job, error);
        if (!job.was_unsteady || mode != TEX_JOB_WRITE || status == TEX_ERROR_CANCELLED)
            return status;
        if (attempts < MOST_ATTEMPTS)
            continue;
        tex_notify(context, TEX_WARNING,
                   "%s: its inputs keep changing, so its outputs stay stale; build it again",
                   record->result.material);
        return status;
    }
}

void tex_job_record_reset(tex_job_record *record) {
    for (size_t i = 0; i < record->result.output_count; i++)
        free((void *)record->outputs[i].path);
    for (size_t i = 0; i < record->result.leftover_count; i++)
        free((void *)record->leftovers[i].path);
    free((void *)record->last_good.path);
    tex_file_list_free(&record->in_the_way);
    record->result.output_count = record->result.leftover_count = 0;
    record->result.preview = NULL;
    record->last_good.path = NULL;
    record->has_work = false;
}

void tex_job_record_free(tex_job_record *record) {
    tex_job_record_reset(record);
    free(record->outputs);
    free(record->leftovers);
    tex_file_list_free(&record->inputs);
    tex_file_list_free(&record->keys);
    tex_file_list_free(&record->mesh_files);
    tex_buffer_free(&record->text);
    free((void *)record->result.material);
    free((void *)record->result.name);
}
