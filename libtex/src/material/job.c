#include "material/job.h"

#include "material/model.h"
#include "material/outputs.h"
#include "material/survey.h"
#include "mesh/files.h"

#include <errno.h>
#include <stdlib.h>

/* A build whose input is saved under it starts over, but not for ever. */
enum { MOST_ATTEMPTS = 3 };

static tex_status add_mesh_file(tex_job *job, const char *path, tex_error *error) {
    tex_hash both[2] = {job->shared->mesh};
    TEX_TRY(tex_inputs_hash(&job->shared->inputs, path, &both[1], error));
    job->shared->mesh = tex_hash_bytes(both, sizeof both);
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
    job->shared->awaits_input = true;
    return TEX_OK;
}

/* Every input is noted before any is used, so that one that changes meanwhile is found out. */
static tex_status note_inputs(tex_job *job, tex_error *error) {
    job->shared->inputs.by_content = true;
    TEX_TRY(tex_material_visit(job->material, tex_inputs_add, &job->shared->inputs, error));
    for (size_t i = 0; i < job->shared->inputs.count; i++)
        TEX_TRY(check_input(job, &job->shared->inputs.files[i], error));
    for (size_t i = 0; tex_needs_mesh(job->material) && i < job->record->mesh_files.count; i++)
        TEX_TRY(add_mesh_file(job, job->record->mesh_files.paths[i], error));
    return TEX_OK;
}

static tex_status begin_job(tex_job *job, tex_error *error) {
    TEX_TRY(tex_plan_outputs(&job->plan, job->material, error));
    job->maker = (tex_maker){job->material, &job->shared->inputs, &job->shared->cache,
                             .context = *job->context};
    return tex_maker_begin(&job->maker, error);
}

static tex_status for_each_job(tex_job_shared *shared, tex_status (*step)(tex_job *, tex_error *),
                               tex_error *error) {
    for (tex_job *job = shared->jobs; job < shared->jobs + shared->job_count; job++) {
        const tex_status status = step(job, error);
        TEX_TRY(job->material->is_part ? tex_at(job->material->part, status, error) : status);
    }
    return TEX_OK;
}

static tex_status list_jobs(const tex_job *whole, tex_error *error) {
    const size_t count = 1 + whole->material->part_count;
    tex_job *jobs = whole->shared->jobs = calloc(count, sizeof *jobs);
    if (!jobs)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        char suffix[TEX_PART_KEY_SIZE] = "";
        jobs[whole->shared->job_count++] = *whole;
        if (i > 0) {
            jobs[i].material = whole->material->parts[i - 1];
            tex_part_suffix(suffix, whole->material, i - 1);
        }
        TEX_TRY(tex_path_format(jobs[i].prefix, error, "%s%s", whole->prefix, suffix));
    }
    return TEX_OK;
}

static tex_status make_outputs(tex_job *job, tex_error *error) {
    const tex_job_record *record = job->record;
    const tex_build_params *params = job->setting->params;
    const tex_buffer *text = &record->text;
    TEX_TRY(record->surveyed ? tex_material_parse_again(&job->material, text->data, text->size,
                                                        record->surveyed, params, error)
                             : tex_material_parse(&job->material, text->data, text->size,
                                                  record->result.material, params, error));
    TEX_TRY(note_inputs(job, error));
    TEX_TRY(list_jobs(job, error));
    TEX_TRY(for_each_job(job->shared, begin_job, error));
    TEX_TRY(for_each_job(job->shared, tex_job_make_textures, error));
    if (job->material->has_picture)
        TEX_TRY(tex_job_make_picture(job->shared->jobs, error));
    TEX_TRY(for_each_job(job->shared, tex_job_make_shaders, error));
    TEX_TRY(tex_job_make_model(job->shared->jobs, error));
    /* Drawing the picture tells them too. */
    if (!job->material->has_picture)
        tex_tell_mesh_notices(job->material, job->context);
    return tex_job_prune(job, error);
}

static tex_status locate(tex_job *job, tex_error *error) {
    const char *name = job->record->result.name;
    TEX_TRY(tex_path_format(job->prefix, error, "%s%s", job->setting->folder, name));
    memcpy(job->shared->prefix, job->prefix, sizeof job->prefix);
    return tex_path_format(job->shared->prints_path, error, "%s/%s.json",
                           job->setting->prints_folder, name);
}

static tex_status build_material(tex_job *job, tex_error *error) {
    tex_job_record *record = job->record;
    TEX_TRY(tex_at(record->result.material, tex_job_begin(job, error), error));
    const tex_status made = tex_at(record->result.material, make_outputs(job, error), error);
    const tex_status saved = tex_job_finish(job, made ? NULL : error);
    TEX_TRY(made ? made : saved);
    tex_file_list_free(&record->inputs);
    for (size_t i = 0; i < job->shared->inputs.count; i++)
        TEX_TRY(tex_file_list_add(&record->inputs, job->shared->inputs.files[i].path, error));
    return TEX_OK;
}

static void find_picture(const tex_job *job, bool failed) {
    tex_job_record *record = job->record;
    char path[TEX_TEXT_SIZE];
    if (job->shared->picture) {
        record->result.preview = &record->outputs[job->shared->picture - 1];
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
    job->shared->was_unsteady |= status != TEX_OK && !tex_inputs_are_steady(&job->shared->inputs);
    find_picture(job, status != TEX_OK || job->record->refused);
    for (size_t i = 0; i < job->shared->job_count; i++) {
        tex_job *done = &job->shared->jobs[i];
        tex_maker_end(&done->maker);
        tex_plan_free(&done->plan);
        free(done->textures);
        free(done->files);
    }
    free(job->shared->jobs);
    tex_cache_empty(&job->shared->cache);
    tex_inputs_free(&job->shared->inputs);
    tex_fingerprints_free(&job->shared->saved);
    tex_fingerprints_free(&job->shared->made);
    tex_material_free(job->material);
    return status;
}

tex_status tex_job_run(tex_job_record *record, const tex_build_setting *setting, tex_job_mode mode,
                       const tex_context *context, tex_error *error) {
    tex_context voice = *context;
    if (mode != TEX_JOB_WRITE)
        voice.notice = NULL;
    for (int attempts = 1;; attempts++) {
        tex_job_shared shared = {0};
        tex_job job = {record, setting, mode, &voice, .shared = &shared};
        const tex_status status = attempt(&job, error);
        if (!shared.was_unsteady || mode != TEX_JOB_WRITE || status == TEX_ERROR_CANCELLED)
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
    tex_material_free(record->surveyed);
    free((void *)record->result.material);
    free((void *)record->result.name);
}
