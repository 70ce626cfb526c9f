/* A build replaces a file only if the fingerprints prove that it wrote what the file holds. They
 * are saved before the file is, with the old proof beside the new, and both steps are taken under
 * one lock. So the proof holds at every moment, whatever is killed and whoever else is building. */
#include "material/outputs.h"

#include "engine/values.h"
#include "io/output.h"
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
    TEX_TRY(tex_check_replace(path, TEX_SETTINGS_RULE, error));
    if (tex_file_holds(path, text->data, text->size))
        return list_output(job, path, TEX_OUTPUT_CURRENT, error);
    if (job->mode != TEX_JOB_WRITE)
        return list_output(job, path, TEX_OUTPUT_STALE, error);
    TEX_TRY(tex_file_replace(path, text, TEX_SETTINGS_RULE, error));
    return list_output(job, path, TEX_OUTPUT_WRITTEN, error);
}

static tex_status load_fingerprints(tex_job *job, tex_error *error) {
    TEX_TRY(tex_fingerprints_load(&job->shared->saved, job->shared->prints_path, error));
    char other[TEX_TEXT_SIZE];
    if (job->setting->params->force ||
        strcmp(job->shared->saved.material, job->shared->source) == 0 ||
        !tex_fingerprints_material(other, &job->shared->saved, job->setting->folder) ||
        tex_same_file(other, job->record->result.material))
        return TEX_OK;
    char absolute[TEX_TEXT_SIZE];
    char shown[TEX_TEXT_SIZE];
    tex_path_absolute(absolute, other);
    TEX_TRY(tex_relative_path(shown, "", absolute, error));
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "%s was built into this folder under the same name; rename one, build into "
                    "another folder, or take its outputs over with --force",
                    shown);
}

tex_status tex_job_begin(tex_job *job, tex_error *error) {
    TEX_TRY(
        tex_relative_path(job->shared->source, job->prefix, job->record->result.material, error));
    return load_fingerprints(job, error);
}

/* One output, and whatever lies at its path now. */
typedef struct output {
    char path[TEX_TEXT_SIZE];
    tex_fingerprint print; /* as it is to be; `seen` is the file's status */
    tex_buffer bytes;
    tex_output_file *pending; /* the new file, while it is whole but not in place */
    tex_proof found;          /* empty if there is no plain file */
    tex_fingerprint known;    /* zero if there is none */
} output;

static bool proves(const tex_proof *proof, const tex_proof *found) {
    return (found->content.text[0] && tex_same_hash(proof->content, found->content)) ||
           (found->values.text[0] && tex_same_hash(proof->values, found->values));
}

static bool is_ours(const output *file) {
    return proves(&file->known.built, &file->found) || proves(&file->known.replaced, &file->found);
}

static bool is_theirs(const output *file) {
    return file->print.seen.kind != TEX_FILE_MISSING && !is_ours(file);
}

static tex_status examine(tex_job *job, output *file, tex_error *error) {
    const tex_fingerprint *known = tex_fingerprint_find(&job->shared->saved, file->print.key);
    file->known = known ? *known : (tex_fingerprint){0};
    const tex_file_status status = tex_link_status(file->path);
    if (tex_file_is_unchanged(file->print.seen, status))
        return TEX_OK;
    file->print.seen = status;
    file->found = (tex_proof){0};
    if (status.kind != TEX_FILE_REGULAR)
        return TEX_OK;
    TEX_TRY(
        tex_hash_file(&file->found.content, file->path, tex_is_text_key(file->print.key), error));
    file->found.values = file->known.built.values;
    return tex_same_hash(file->found.content, file->known.built.content) &&
                   file->found.values.text[0]
               ? TEX_OK
               : tex_values_digest(&file->found.values, file->path, NULL, error);
}

typedef tex_status locked_step(tex_job *job, output *file, tex_error *error);

/* Takes the step on the latest fingerprints, while no other build can change them or an output. */
static tex_status under_lock(tex_job *job, locked_step *step, output *file, tex_error *error) {
    const char *folder = job->setting->prints_folder;
    tex_folder_lock lock;
    /* Where there is no folder, there is nothing to guard, or else the writing fails and says why.
     */
    if (tex_lock_folder(&lock, folder, true) != 0 && step != examine &&
        tex_make_folders(folder) == 0)
        (void)tex_lock_folder(&lock, folder, true);
    tex_status status = load_fingerprints(job, error);
    if (status == TEX_OK)
        status = step(job, file, error);
    tex_unlock_folder(&lock);
    return status;
}

static tex_status look_at(tex_job *job, output *file, tex_error *error) {
    TEX_TRY(examine(job, file, error));
    const tex_file_status *seen = &file->print.seen;
    for (size_t i = 0; i < job->shared->inputs.count && seen->kind == TEX_FILE_REGULAR; i++) {
        if (tex_compare_file_ids(&job->shared->inputs.files[i].status.id, &seen->id) == 0)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "the output %s would replace an input; build into another folder",
                            file->path);
    }
    /* Another build may have made it since the fingerprints were read. */
    return is_theirs(file) ? under_lock(job, examine, file, error) : TEX_OK;
}

static bool is_guarded(const tex_job *job, const output *file) {
    return is_theirs(file) && !job->setting->params->force;
}

/* For a file that no build wrote, and that differs from what this one would write. */
static tex_status refuse(tex_job *job, const output *file, tex_error *error) {
    if (file->known.key[0] && file->found.content.text[0])
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: was edited since it was built, and is kept; replace it with --force, "
                        "or make the edit a source: %s",
                        file->path,
                        !tex_is_texture_key(file->print.key)
                            ? "set the value in the material, or use a copy of this file"
                            : "move the file beside the material, and name it there as that map");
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

/* Whether an engine has saved the file again, with keys that are not ours to drop. */
static bool was_resaved(const output *file) {
    return file->found.values.text[0] &&
           !tex_same_hash(file->found.content, file->known.built.content) &&
           !tex_same_hash(file->found.content, file->known.replaced.content);
}

static bool is_in_place(const output *file) {
    return was_resaved(file) ? proves(&file->print.built, &file->found)
                             : tex_same_hash(file->print.built.content, file->found.content);
}

static tex_status put_in_place(tex_job *job, output *file, tex_error *error) {
    TEX_TRY(examine(job, file, error));
    if (is_in_place(file))
        return TEX_OK;
    if (is_guarded(job, file))
        return refuse(job, file, error);
    tex_fingerprint ahead = file->print;
    if (is_ours(file))
        ahead.replaced =
            proves(&file->known.built, &file->found) ? file->known.built : file->known.replaced;
    memcpy(job->shared->saved.material, job->shared->source, sizeof job->shared->source);
    TEX_TRY(tex_fingerprints_log(&job->shared->saved, &ahead, job->shared->prints_path, error));
    const tex_status status = tex_output_close(file->pending, TEX_OK, error);
    file->pending = NULL;
    file->print.seen = tex_link_status(file->path);
    return status;
}

static tex_status write_output(tex_job *job, output *file, tex_error *error) {
    const tex_replace_rule rule = {.chosen = true, .is_source = is_ours(file) && was_resaved(file)};
    if (rule.is_source)
        TEX_TRY(tex_values_merge(&file->bytes, file->path, error));
    tex_output_file pending;
    file->pending = &pending;
    tex_status status = tex_output_open(&pending, file->path, rule, error);
    if (status == TEX_OK)
        status = tex_output_write(&pending, file->bytes.data, file->bytes.size, error);
    if (status == TEX_OK)
        status = under_lock(job, put_in_place, file, error);
    if (file->pending)
        (void)tex_replacement_close(&pending.file, false);
    file->pending = NULL;
    return status;
}

static tex_status deliver(tex_job *job, output *file, tex_error *error) {
    TEX_TRY(tex_buffer_status(&file->bytes, error));
    file->print.built.content = tex_hash_bytes(file->bytes.data, file->bytes.size);
    TEX_TRY(tex_values_digest(&file->print.built.values, file->path, &file->bytes, error));
    file->print.meaning = job->meaning;
    const bool in_place = is_in_place(file);
    if (!in_place && is_guarded(job, file) && job->mode != TEX_JOB_CHECK)
        return refuse(job, file, error);
    if (!in_place && job->mode != TEX_JOB_WRITE)
        return list_output(job, file->path, TEX_OUTPUT_STALE, error);
    /* It may have been made from other bytes than its recipe says. */
    job->shared->was_unsteady |= !tex_inputs_are_steady(&job->shared->inputs);
    if (job->shared->was_unsteady)
        file->print.recipe = (tex_hash){""};
    if (!in_place)
        TEX_TRY(write_output(job, file, error));
    TEX_TRY(tex_fingerprint_put(&job->shared->made, &file->print, error));
    return list_output(job, file->path, in_place ? TEX_OUTPUT_CURRENT : TEX_OUTPUT_WRITTEN, error);
}

tex_status tex_job_make(tex_job *job, const char *key, tex_hash recipe, tex_output_maker *make,
                        const void *detail, tex_error *error) {
    output file = {.print.recipe = recipe};
    tex_job_key(file.print.key, job, key);
    TEX_TRY(tex_path_format(file.path, error, "%s%s", job->prefix, key));
    TEX_TRY(look_at(job, &file, error));
    job->meaning = file.print.meaning = file.known.meaning;
    file.print.for_engine = file.known.for_engine || job->material->engine;
    if (proves(&file.known.built, &file.found) && tex_same_hash(file.known.recipe, recipe)) {
        file.print.built = (tex_proof){file.known.built.content, file.found.values};
        TEX_TRY(tex_fingerprint_put(&job->shared->made, &file.print, error));
        return list_output(job, file.path, TEX_OUTPUT_CURRENT, error);
    }
    /* Without writing, it is made only to be compared: another recipe may give the same bytes. */
    const bool checks = job->mode == TEX_JOB_CHECK;
    const bool is_made = job->mode == TEX_JOB_WRITE ||
                         (checks ? is_ours(&file) || was_resaved(&file) : is_guarded(job, &file));
    if (!is_made)
        return list_output(job, file.path, TEX_OUTPUT_STALE, error);
    job->meaning = (tex_meaning){0};
    tex_status status = make(job, detail, &file.bytes, error);
    const bool is_fatal = status == TEX_ERROR_MEMORY || status == TEX_ERROR_CANCELLED;
    if (status == TEX_OK)
        status = deliver(job, &file, error);
    else if (checks && !is_fatal)
        status = list_output(job, file.path, TEX_OUTPUT_STALE, error);
    else if (job->shared->awaits_input &&
             !is_fatal) /* so it cannot be shown to hold the right bytes */
        status = refuse(job, &file, error);
    tex_buffer_free(&file.bytes);
    return status;
}

static tex_file_status status_of(const tex_job *job, const tex_fingerprint *print) {
    char path[TEX_TEXT_SIZE];
    return tex_format_text(path, sizeof path, "%s%s", job->shared->prefix, print->key)
               ? tex_link_status(path)
               : (tex_file_status){0};
}

static bool is_saved(const tex_job *job, const tex_fingerprint *print) {
    const tex_fingerprint *saved = tex_fingerprint_find(&job->shared->saved, print->key);
    return saved && tex_same_hash(saved->recipe, print->recipe) &&
           saved->for_engine == print->for_engine &&
           tex_same_hash(saved->built.content, print->built.content) &&
           tex_same_hash(saved->built.values, print->built.values) &&
           !saved->replaced.content.text[0];
}

/* A file that this job did not make keeps its fingerprint for as long as it is there. */
static bool is_gone(const tex_job *job, const tex_fingerprint *print) {
    return !tex_fingerprint_find(&job->shared->made, print->key) &&
           status_of(job, print).kind == TEX_FILE_MISSING;
}

static tex_status update_fingerprints(tex_job *job, output *none, tex_error *error) {
    (void)none;
    size_t kept = 0;
    for (size_t i = 0; i < job->shared->saved.count; i++) {
        if (!is_gone(job, &job->shared->saved.items[i]))
            job->shared->saved.items[kept++] = job->shared->saved.items[i];
    }
    job->shared->saved.count = kept;
    for (size_t i = 0; i < job->shared->made.count; i++) {
        const tex_fingerprint *print = &job->shared->made.items[i];
        if (tex_file_is_unchanged(print->seen, status_of(job, print)))
            TEX_TRY(tex_fingerprint_put(&job->shared->saved, print, error));
    }
    memcpy(job->shared->saved.material, job->shared->source, sizeof job->shared->source);
    return tex_fingerprints_save(&job->shared->saved, job->shared->prints_path, error);
}

tex_status tex_job_finish(tex_job *job, tex_error *error) {
    bool differs = job->shared->saved.journal.kind != TEX_FILE_MISSING ||
                   (job->shared->made.count > 0 &&
                    strcmp(job->shared->saved.material, job->shared->source) != 0);
    for (size_t i = 0; i < job->shared->made.count; i++)
        differs |= !is_saved(job, &job->shared->made.items[i]);
    for (size_t i = 0; i < job->shared->saved.count; i++)
        differs |= is_gone(job, &job->shared->saved.items[i]);
    job->record->has_work |= differs;
    return differs && job->mode == TEX_JOB_WRITE ? under_lock(job, update_fingerprints, NULL, error)
                                                 : TEX_OK;
}
