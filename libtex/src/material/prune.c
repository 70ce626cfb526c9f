#include "engine/editor.h"
#include "material/outputs.h"
#include "material/survey.h"

#include <stdlib.h>

static bool is_planned(const tex_job *job, const char *path) {
    for (size_t i = 0; i < job->record->result.output_count; i++) {
        if (strcmp(job->record->outputs[i].path, path) == 0)
            return true;
    }
    return false;
}

static tex_status delete_file(const char *path, tex_error *error) {
    const int code = tex_remove(path);
    return code && tex_file_exists(path) ? tex_fail_system(error, path, "cannot delete", code)
                                         : TEX_OK;
}

/* The import settings that the file would get if it had none, but for its guid. */
static tex_status print_fresh_settings(tex_buffer *text, const char *asset,
                                       const tex_engine_editor *editor,
                                       const tex_fingerprint *print, tex_error *error) {
    tex_buffer_extend(text, 0);
    TEX_TRY(tex_buffer_status(text, error));
    if (!tex_is_texture_key(print->key))
        return editor->start ? editor->start(text, asset, NULL, error) : TEX_OK;
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_open(&stream, asset, NULL, error));
    const tex_shape shape = tex_stream_shape(stream);
    tex_stream_close(stream);
    return editor->edit(text, asset, shape, print->meaning, NULL, error);
}

/* Import settings go with their file, unless they hold anything that a build did not write. */
static tex_status delete_settings(const char *asset, const tex_engine_editor *editor,
                                  const tex_fingerprint *print, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s%s", asset, editor->extension));
    if (tex_link_status(path).kind != TEX_FILE_REGULAR)
        return TEX_OK;
    tex_hash found;
    TEX_TRY(tex_hash_file(&found, path, true, error));
    tex_buffer fresh = {0};
    const tex_status status = print_fresh_settings(&fresh, asset, editor, print, NULL);
    const bool unedited =
        status == TEX_OK && tex_same_hash(found, tex_hash_bytes(fresh.data, fresh.size));
    tex_buffer_free(&fresh);
    if (status == TEX_ERROR_MEMORY)
        return TEX_FAIL_MEMORY(error);
    return unedited ? delete_file(path, error) : TEX_OK;
}

static tex_status is_in_use(bool *in_use, const tex_job *job, const tex_fingerprint *print,
                            const char *path, tex_error *error) {
    const tex_survey *survey = job->setting->survey;
    tex_hash found;
    TEX_TRY(tex_hash_file(&found, path, tex_is_text_key(print->key), error));
    const tex_planned_output *planned = tex_survey_output(survey, path);
    *in_use = !(tex_same_hash(found, print->built.content) ||
                tex_same_hash(found, print->replaced.content)) ||
              (print->for_engine && !job->material->engine) || tex_survey_reads(survey, path) ||
              tex_survey_may_read(survey, path) ||
              /* On some systems, a map whose name has changed only its case is still this file. */
              (planned && (strcmp(planned->name, tex_path_name(path)) != 0 ||
                           job->setting->records + planned->material != job->record));
    return TEX_OK;
}

static tex_status prune(tex_job *job, const tex_fingerprint *print, const char *path, bool in_use,
                        tex_error *error) {
    tex_job_record *record = job->record;
    record->has_work |= job->setting->params->prune && !in_use;
    const bool deletes = job->setting->params->prune && !in_use && job->mode == TEX_JOB_WRITE;
    if (deletes) {
        for (const tex_engine_editor *const *editor = tex_engine_editors; *editor; editor++)
            TEX_TRY(delete_settings(path, *editor, print, error));
        TEX_TRY(delete_file(path, error));
    }
    tex_build_leftover *leftovers =
        realloc(record->leftovers, (record->result.leftover_count + 1) * sizeof *leftovers);
    if (leftovers)
        record->leftovers = leftovers;
    const char *copy = leftovers ? tex_strdup(path) : NULL;
    if (!copy)
        return TEX_FAIL_MEMORY(error);
    leftovers[record->result.leftover_count++] = (tex_build_leftover){copy, in_use, deletes};
    return TEX_OK;
}

static bool is_engine_material(const char *path) {
    bool found = false;
    for (const tex_engine_editor *const *editor = tex_engine_editors; *editor; editor++)
        found |= strcmp(tex_path_extension(path), (*editor)->material->extension) == 0;
    return found;
}

/* An engine's material that stays may link any of the others, so they stay with it. */
static tex_status visit_leftovers(tex_job *job, bool *are_linked, bool prunes, tex_error *error) {
    for (size_t i = 0; i < job->shared->saved.count; i++) {
        const tex_fingerprint *print = &job->shared->saved.items[i];
        char path[TEX_TEXT_SIZE];
        TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, print->key));
        if (is_planned(job, path) || tex_link_status(path).kind != TEX_FILE_REGULAR ||
            (!prunes && !is_engine_material(path)))
            continue;
        bool in_use = false;
        TEX_TRY(is_in_use(&in_use, job, print, path, error));
        if (prunes)
            TEX_TRY(prune(job, print, path, in_use || (*are_linked && print->for_engine), error));
        else
            *are_linked |= in_use;
    }
    return TEX_OK;
}

tex_status tex_job_prune(tex_job *job, tex_error *error) {
    bool are_linked = false;
    TEX_TRY(visit_leftovers(job, &are_linked, false, error));
    return visit_leftovers(job, &are_linked, true, error);
}
