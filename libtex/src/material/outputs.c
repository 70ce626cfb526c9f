#include "material/outputs.h"

#include "material/survey.h"

#include <stdlib.h>
#include <string.h>

static tex_status list_output(tex_job *job, const char *path, tex_output_state state,
                              tex_error *error) {
    tex_job_record *record = job->record;
    tex_build_output *outputs =
        realloc(record->outputs, (record->result.output_count + 1) * sizeof *outputs);
    if (outputs)
        record->outputs = outputs;
    const char *copy = outputs ? tex_strdup(path) : NULL;
    if (!copy)
        return TEX_FAIL_MEMORY(error);
    outputs[record->result.output_count++] = (tex_build_output){copy, state};
    record->has_work |= state == TEX_OUTPUT_STALE;
    return TEX_OK;
}

const tex_build_output *tex_job_last_output(const tex_job *job) {
    return &job->record->outputs[job->record->result.output_count - 1];
}

tex_status tex_job_ensure(tex_job *job, const char *path, const tex_buffer *text,
                          tex_error *error) {
    TEX_TRY(tex_buffer_status(text, error));
    if (tex_file_holds(path, text->data, text->size))
        return list_output(job, path, TEX_OUTPUT_CURRENT, error);
    if (job->mode != TEX_JOB_WRITE)
        return list_output(job, path, TEX_OUTPUT_STALE, error);
    TEX_TRY(tex_file_save(path, text->data, text->size, error));
    return list_output(job, path, TEX_OUTPUT_WRITTEN, error);
}

/* An engine's files, whose keys are just extensions, are text but for one. */
static bool is_text(const char *key) {
    return key[0] == '.' && strcmp(key, ".glb") != 0;
}

/* One output, and whatever lies at its path now. */
typedef struct output {
    char path[TEX_TEXT_SIZE];
    tex_fingerprint print; /* as it is to be */
    bool exists;
    tex_hash found; /* the content of what is there; empty if it is no plain file */
    const tex_fingerprint *known;
} output;

static tex_status look_at(tex_job *job, output *file, const char *key, tex_error *error) {
    TEX_TRY(tex_path_format(file->path, error, "%s%s", job->prefix, key));
    const tex_file_status status = tex_path_status(file->path);
    file->exists = status.kind != TEX_FILE_MISSING;
    for (size_t i = 0; i < job->inputs.count && file->exists; i++) {
        const tex_file_status *input = &job->inputs.files[i].status;
        if (input->kind != TEX_FILE_MISSING && tex_compare_file_ids(&input->id, &status.id) == 0)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "the output %s would replace an input; build into another folder",
                            file->path);
    }
    /* Another build may have made it since the fingerprints were read. */
    if (file->exists && !tex_fingerprint_find(&job->before, key))
        TEX_TRY(tex_fingerprints_load(&job->before, job->prints_path, error));
    file->known = tex_fingerprint_find(&job->before, key);
    return status.kind == TEX_FILE_REGULAR
               ? tex_hash_file(&file->found, file->path, is_text(key), error)
               : TEX_OK;
}

static bool is_unedited(const output *file) {
    return file->known && file->found.text[0] && tex_same_hash(file->known->content, file->found);
}

/* Lists the files that are about to appear before any of them does. They are then known for a
 * build's own to a second build, and to the next one if this one is killed. */
static tex_status claim_outputs(tex_job *job, tex_error *error) {
    if (job->has_claimed)
        return TEX_OK;
    tex_fingerprints claims = {0};
    tex_fingerprints all = {0};
    tex_status status = TEX_OK;
    for (size_t i = 0; i < job->plan.keys.count && status == TEX_OK; i++) {
        tex_fingerprint claim = {0};
        char path[TEX_TEXT_SIZE];
        tex_format_text(claim.key, sizeof claim.key, "%s", job->plan.keys.paths[i]);
        status = tex_path_format(path, error, "%s%s", job->prefix, claim.key);
        if (status == TEX_OK && tex_path_status(path).kind == TEX_FILE_MISSING)
            status = tex_fingerprint_add(&claims, &claim, error);
    }
    if (status == TEX_OK)
        status = tex_fingerprints_load(&all, job->prints_path, error);
    for (size_t i = 0; i < claims.count && status == TEX_OK; i++)
        status = tex_fingerprint_add(&all, &claims.items[i], error);
    if (status == TEX_OK)
        status = tex_fingerprints_save(&all, job->prints_path, error);
    job->has_claimed = status == TEX_OK;
    tex_fingerprints_free(&claims);
    tex_fingerprints_free(&all);
    return status;
}

static bool is_guarded(const tex_job *job, const output *file) {
    return file->exists && !file->known && !job->setting->params->force;
}

/* For a file that no build made, and that differs from what this one would write. */
static tex_status refuse(tex_job *job, const output *file, tex_error *error) {
    if (tex_survey_reads(job->setting->survey, file->path))
        return TEX_FAIL(
            error, TEX_ERROR_ARGUMENT,
            "the output %s would replace another material's input; build into another folder",
            file->path);
    if (job->mode == TEX_JOB_WRITE)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: was not made by a build; move it, or replace it with --force",
                        file->path);
    TEX_TRY(tex_file_list_add(&job->record->in_the_way, file->path, error));
    return list_output(job, file->path, TEX_OUTPUT_STALE, error);
}

static tex_status write_output(tex_job *job, const output *file, const tex_buffer *bytes,
                               tex_error *error) {
    if (file->known && file->known->content.text[0] && file->exists && !is_unedited(file))
        tex_notify(job->context, TEX_WARNING,
                   "%s: was edited since it was built, and is built again; to keep an edit, make "
                   "it in a copy",
                   file->path);
    if (!file->known)
        TEX_TRY(claim_outputs(job, error));
    return tex_file_save(file->path, bytes->data, bytes->size, error);
}

static tex_status deliver(tex_job *job, output *file, const tex_buffer *bytes, tex_error *error) {
    TEX_TRY(tex_buffer_status(bytes, error));
    file->print.content = tex_hash_bytes(bytes->data, bytes->size);
    file->print.meaning = job->meaning;
    const bool is_there = tex_same_hash(file->print.content, file->found);
    if (!is_there && is_guarded(job, file))
        return refuse(job, file, error);
    if (!is_there && job->mode != TEX_JOB_WRITE)
        return list_output(job, file->path, TEX_OUTPUT_STALE, error);
    /* It may have been made from other bytes than its recipe says. */
    job->was_unsteady |= !tex_inputs_are_steady(&job->inputs);
    if (job->was_unsteady)
        file->print.recipe = (tex_hash){""};
    if (!is_there)
        TEX_TRY(write_output(job, file, bytes, error));
    TEX_TRY(tex_fingerprint_add(&job->after, &file->print, error));
    return list_output(job, file->path, is_there ? TEX_OUTPUT_CURRENT : TEX_OUTPUT_WRITTEN, error);
}

tex_status tex_job_make(tex_job *job, const char *key, tex_hash recipe, tex_output_maker *make,
                        const void *detail, tex_error *error) {
    output file = {.print.recipe = recipe};
    tex_format_text(file.print.key, sizeof file.print.key, "%s", key);
    TEX_TRY(look_at(job, &file, key, error));
    job->meaning = file.known ? file.known->meaning : (tex_meaning){0};
    if (is_unedited(&file) && tex_same_hash(file.known->recipe, recipe)) {
        TEX_TRY(tex_fingerprint_add(&job->after, file.known, error));
        return list_output(job, file.path, TEX_OUTPUT_CURRENT, error);
    }
    /* Without writing, it is made only to be compared: another recipe may give the same bytes. */
    const bool is_made = job->mode == TEX_JOB_WRITE ||
                         (job->mode == TEX_JOB_CHECK ? is_unedited(&file) : is_guarded(job, &file));
    if (!is_made)
        return list_output(job, file.path, TEX_OUTPUT_STALE, error);
    tex_buffer bytes = {0};
    job->meaning = (tex_meaning){0};
    tex_status status = make(job, detail, &bytes, error);
    const bool is_fatal = status == TEX_ERROR_MEMORY || status == TEX_ERROR_CANCELLED;
    if (status == TEX_OK)
        status = deliver(job, &file, &bytes, error);
    else if (job->mode == TEX_JOB_CHECK && !is_fatal)
        status = list_output(job, file.path, TEX_OUTPUT_STALE, error);
    else if (job->awaits_input && !is_fatal) /* so it cannot be shown to hold the right bytes */
        status = refuse(job, &file, error);
    tex_buffer_free(&bytes);
    return status;
}

static bool is_planned(const tex_job *job, const char *key) {
    for (size_t i = 0; i < job->record->result.output_count; i++) {
        const char *path = job->record->outputs[i].path;
        const size_t length = strlen(job->prefix);
        if (strncmp(path, job->prefix, length) == 0 && strcmp(path + length, key) == 0)
            return true;
    }
    return false;
}

/* An engine has no use for the import settings of a file that is gone. */
static tex_status delete_output(const char *path, tex_error *error) {
    static const char *const endings[] = {"", ".meta", ".import"};
    for (size_t i = 0; i < TEX_COUNT_OF(endings); i++) {
        char file[TEX_TEXT_SIZE];
        TEX_TRY(tex_path_format(file, error, "%s%s", path, endings[i]));
        const int code = tex_file_exists(file) ? tex_remove(file) : 0;
        if (code)
            return tex_fail_system(error, file, "cannot delete", code);
    }
    return TEX_OK;
}

static tex_status list_leftover(tex_job *job, const tex_fingerprint *print, const char *path,
                                bool *deleted, tex_error *error) {
    tex_job_record *record = job->record;
    const tex_survey *survey = job->setting->survey;
    tex_hash found;
    TEX_TRY(tex_hash_file(&found, path, is_text(print->key), error));
    const tex_planned_output *planned = tex_survey_output(survey, path);
    /* On some systems, a map whose name has changed only its case is still this file. */
    const bool in_use = !tex_same_hash(found, print->content) || tex_survey_reads(survey, path) ||
                        (planned && (strcmp(planned->name, tex_path_name(path)) != 0 ||
                                     job->setting->records + planned->material != record));
    record->has_work |= job->setting->params->prune && !in_use;
    *deleted = job->setting->params->prune && !in_use && job->mode == TEX_JOB_WRITE;
    if (*deleted)
        TEX_TRY(delete_output(path, error));
    tex_build_leftover *leftovers =
        realloc(record->leftovers, (record->result.leftover_count + 1) * sizeof *leftovers);
    if (leftovers)
        record->leftovers = leftovers;
    const char *copy = leftovers ? tex_strdup(path) : NULL;
    if (!copy)
        return TEX_FAIL_MEMORY(error);
    leftovers[record->result.leftover_count++] = (tex_build_leftover){copy, in_use, *deleted};
    return TEX_OK;
}

/* A file that this job did not make keeps its fingerprint for as long as it is there. */
static tex_status carry_over(tex_job *job, const tex_fingerprint *print, bool complete,
                             tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, print->key));
    if (tex_fingerprint_find(&job->after, print->key) ||
        tex_path_status(path).kind != TEX_FILE_REGULAR)
        return TEX_OK;
    bool deleted = false;
    if (complete && !is_planned(job, print->key))
        TEX_TRY(list_leftover(job, print, path, &deleted, error));
    return deleted ? TEX_OK : tex_fingerprint_add(&job->after, print, error);
}

tex_status tex_job_finish(tex_job *job, bool complete, tex_error *error) {
    for (size_t i = 0; i < job->before.count; i++)
        TEX_TRY(carry_over(job, &job->before.items[i], complete, error));
    const bool differs = !tex_fingerprints_equal(&job->before, &job->after);
    job->record->has_work |= differs;
    return job->mode == TEX_JOB_WRITE && (differs || job->has_claimed)
               ? tex_fingerprints_save(&job->after, job->prints_path, error)
               : TEX_OK;
}
