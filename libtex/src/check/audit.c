/* Checking many files and folders at once, under rules and a baseline. */
#include "check/baseline.h"
#include "check/checks.h"
#include "check/rules.h"
#include "core/parallel.h"
#include "core/path.h"
#include "io/format.h"
#include "params/table.h"
#include "platform/threads.h"

#include <tex/folder.h>

#include <stdlib.h>
#include <string.h>

/* Of decoded pixels, on all threads together. A larger image is checked alone. */
enum { MOST_HELD_BYTES = 256 << 20 };

#define FIELD(...) TEX_FIELD(tex_audit_params, __VA_ARGS__)

static const tex_param audit_params[] = {
    {FIELD("rules", rules, TEX_PARAM_PATH), .placeholder = "FILE",
     .help = "JSON that gives files a role, layout, green, ignore or skip by their paths"},
    {FIELD("baseline", baseline, TEX_PARAM_PATH), .placeholder = "FILE",
     .help = "Let the findings that this file lists pass"},
    {FIELD("update-baseline", update_baseline, TEX_PARAM_SWITCH),
     .help = "Write the present errors and warnings to the baseline"},
};

TEX_DEFINE_PARAMS(audit, audit_params)

typedef struct file_job {
    tex_check_params params;
    size_t stale;
} file_job;

typedef struct audit_run {
    tex_audit *audit;
    const tex_audit_params *params;
    tex_rules rules;
    tex_baseline baseline;
    file_job *jobs;
    tex_context file_context;
    tex_mutex lock; /* guards held_bytes */
    tex_condition released;
    size_t held_bytes;
} audit_run;

static bool has_extension(const char *path, const char *list) {
    const char *extension = tex_path_extension(path);
    char key[16];
    return *extension && tex_format_text(key, sizeof key, " %s ", extension + 1) &&
           tex_strcasestr(list, key);
}

static bool is_unreadable_format(const char *path) {
    return has_extension(path, " gif svg jxl jp2 qoi psb xcf kra ora ase aseprite ico "
                               "iff pict pct ktx pvr astc basis pgm ppm pfm ");
}

static bool is_image(void *user, const char *path) {
    (void)user;
    return tex_format_of_extension(tex_path_extension(path)) != TEX_FORMAT_AUTO ||
           is_unreadable_format(path);
}

static tex_status list_files(tex_audit *audit, const char *const *paths, size_t count,
                             const tex_context *context, tex_error *error) {
    tex_status status = TEX_OK;
    tex_buffer files = {0};
    for (size_t i = 0; i < count && status == TEX_OK; i++) {
        const bool named = !tex_is_folder(paths[i]);
        tex_file_list list = {0};
        status = named ? tex_file_list_add(&list, paths[i], error)
                       : tex_folder_files(&list, paths[i], is_image, NULL, context, error);
        for (size_t f = 0; f < list.count && status == TEX_OK; f++) {
            char *path = list.paths[f];
            if (!named && strncmp(path, "./", 2) == 0 && !strchr("-/", path[2]))
                memmove(path, path + 2, strlen(path + 2) + 1);
            tex_buffer_append(&files, &(tex_audited_file){path, .named = named},
                              sizeof *audit->files);
            status = tex_buffer_status(&files, error);
            list.paths[f] = status == TEX_OK ? NULL : path;
        }
        tex_file_list_free(&list);
    }
    audit->files = (tex_audited_file *)(void *)files.data;
    audit->count = files.size / sizeof *audit->files;
    return status;
}

typedef struct listed_file {
    tex_file_id id;
    size_t index;
} listed_file;

static int compare_listed(const void *a, const void *b) {
    const listed_file *first = a;
    const listed_file *second = b;
    const int order = tex_compare_file_ids(a, b);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

/* Overlapping folders list an image twice, and fixing its settings twice could undo the fix. */
static tex_status drop_repeats(tex_audit *audit, tex_error *error) {
    listed_file *listed = calloc(audit->count + 1, sizeof *listed);
    if (!listed)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < audit->count; i++)
        listed[i] = (listed_file){tex_path_status(audit->files[i].path).id, i};
    qsort(listed, audit->count, sizeof *listed, compare_listed);
    for (size_t first = 0, i = 1; i < audit->count; i++) {
        first = tex_compare_file_ids(&listed[first], &listed[i]) == 0 ? first : i;
        tex_audited_file *file = &audit->files[listed[i].index];
        /* A link to an image has import settings of its own. */
        for (size_t other = first; other < i && file->path; other++) {
            const char *earlier = audit->files[listed[other].index].path;
            char places[2][TEX_TEXT_SIZE];
            tex_path_absolute(places[0], file->path);
            tex_path_absolute(places[1], earlier ? earlier : "");
            if (listed[i].id.number != 0 && earlier && strcmp(places[0], places[1]) == 0) {
                free((void *)file->path);
                file->path = NULL;
            }
        }
    }
    free(listed);
    size_t kept = 0;
    for (size_t i = 0; i < audit->count; i++) {
        if (audit->files[i].path)
            audit->files[kept++] = audit->files[i];
    }
    audit->count = kept;
    return TEX_OK;
}

static void hold(audit_run *run, size_t bytes) {
    tex_mutex_lock(&run->lock);
    while (run->held_bytes > 0 && run->held_bytes + bytes > MOST_HELD_BYTES)
        tex_condition_wait(&run->released, &run->lock);
    run->held_bytes += bytes;
    tex_mutex_unlock(&run->lock);
}

static void release(audit_run *run, size_t bytes) {
    tex_mutex_lock(&run->lock);
    run->held_bytes -= bytes;
    tex_condition_broadcast(&run->released);
    tex_mutex_unlock(&run->lock);
}

static tex_status fix(const audit_run *run, tex_audited_file *file, const file_job *job,
                      tex_stream *stream, tex_error *error) {
    const tex_audit_params *params = run->params;
    tex_findings *findings = &file->findings;
    if (params->fix_pixels) {
        TEX_TRY(params->fix_pixels(params->user, stream, file->path, &job->params, error));
        for (size_t i = 0; i < findings->count; i++)
            findings->items[i].fixed = findings->items[i].fixable;
    }
    return params->fix_settings
               ? tex_findings_fix_settings(findings, file->path, params->engine, error)
               : TEX_OK;
}

static tex_status check_stream(const audit_run *run, tex_audited_file *file, file_job *job,
                               tex_stream *stream, tex_error *error) {
    TEX_TRY(tex_stream_check(stream, &job->params, &file->findings, error));
    if (!file->named)
        tex_drop_guessed_findings(&file->findings);
    TEX_TRY(tex_baseline_apply(&run->baseline, file, &job->stale, error));
    return fix(run, file, job, stream, error);
}

static tex_status record_failure(tex_audited_file *file, const tex_error *failure,
                                 tex_error *error) {
    if (failure->status == TEX_ERROR_CANCELLED)
        return TEX_FAIL(error, TEX_ERROR_CANCELLED, "%s", failure->message);
    /* A .raw file has no header, and may hold anything at all. */
    const bool unread =
        failure->status == TEX_ERROR_UNSUPPORTED || failure->status == TEX_ERROR_LIMIT ||
        (failure->status == TEX_ERROR_FORMAT && has_extension(file->path, " raw r16 "));
    file->outcome = unread && !file->named ? TEX_AUDIT_SKIPPED : TEX_AUDIT_FAILED;
    file->problem = tex_strdup(failure->message);
    return file->problem ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static tex_status check_file(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    audit_run *run = state;
    tex_audited_file *file = &run->audit->files[index];
    if (file->outcome != TEX_AUDIT_CHECKED)
        return TEX_OK;
    tex_error failure;
    tex_stream *stream = NULL;
    failure.status = tex_stream_open(&stream, file->path, &run->file_context, &failure);
    if (failure.status == TEX_OK) {
        const size_t bytes = tex_row_bytes(stream->shape) * stream->shape.height;
        hold(run, bytes);
        failure.status = check_stream(run, file, &run->jobs[index], stream, &failure);
        tex_stream_close(stream);
        release(run, bytes);
    }
    return failure.status == TEX_OK ? TEX_OK : record_failure(file, &failure, error);
}

static tex_status plan(audit_run *run, const tex_check_params *check, const tex_context *context,
                       tex_error *error) {
    run->jobs = calloc(run->audit->count + 1, sizeof *run->jobs);
    if (!run->jobs)
        return TEX_FAIL_MEMORY(error);
    bool walked = false;
    for (size_t i = 0; i < run->audit->count; i++) {
        tex_audited_file *file = &run->audit->files[i];
        bool skip = false;
        run->jobs[i].params = *check;
        TEX_TRY(tex_rules_apply(&run->rules, file->path, &run->jobs[i].params, &skip, error));
        if (skip)
            file->outcome = TEX_AUDIT_EXCLUDED;
        else if (!file->named && is_unreadable_format(file->path))
            file->outcome = TEX_AUDIT_SKIPPED;
        walked = walked || !file->named;
    }
    if (walked)
        tex_mention_unused_rules(&run->rules, context);
    return TEX_OK;
}

static tex_status check_files(audit_run *run, const tex_context *context, tex_error *error) {
    const size_t count = run->audit->count;
    tex_context outer = tex_settle_workers(context, TEX_MAX_THREADS);
    run->file_context = outer;
    if (run->params->fix_pixels || count == 1) {
        outer.threads = 1;
        outer.progress = NULL;
    } else {
        run->file_context.threads = (uint32_t)TEX_MAX(outer.threads / TEX_MAX(count, 1), 1);
        run->file_context.progress = NULL;
    }
    return tex_parallel_for(&outer, count, check_file, run, error);
}

static tex_status conclude(audit_run *run, tex_error *error) {
    tex_audit *audit = run->audit;
    const bool updates = run->params->update_baseline;
    if (updates)
        TEX_TRY(tex_baseline_update(&run->baseline, audit, error));
    for (size_t i = 0; i < audit->count; i++) {
        const tex_audited_file *file = &audit->files[i];
        audit->outcomes[file->outcome]++;
        audit->stale += updates ? 0 : run->jobs[i].stale;
        for (size_t f = 0; f < file->findings.count; f++) {
            tex_finding *finding = &file->findings.items[f];
            if (updates)
                finding->accepted = finding->severity != TEX_NOTE && !finding->fixed;
            if (finding->fixed)
                audit->fixed++;
            else if (finding->accepted)
                audit->accepted++;
            else
                audit->severities[finding->severity]++;
        }
    }
    return TEX_OK;
}

static tex_status run_audit(audit_run *run, const char *const *paths, size_t count,
                            const tex_check_params *check, const tex_context *context,
                            tex_error *error) {
    const tex_audit_params *params = run->params;
    TEX_TRY(tex_params_check(tex_check_table(), check, error));
    TEX_TRY(tex_params_check(tex_audit_table(), params, error));
    if (params->update_baseline && !params->baseline[0])
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "there is no baseline to update; name its file");
    if (params->rules[0])
        TEX_TRY(tex_rules_load(&run->rules, params->rules, error));
    if (params->baseline[0])
        TEX_TRY(
            tex_baseline_load(&run->baseline, params->baseline, params->update_baseline, error));
    TEX_TRY(list_files(run->audit, paths, count, context, error));
    if (count > 1)
        TEX_TRY(drop_repeats(run->audit, error));
    TEX_TRY(plan(run, check, context, error));
    TEX_TRY(check_files(run, context, error));
    return conclude(run, error);
}

tex_status tex_audit_paths(tex_audit *audit, const char *const *paths, size_t count,
                           const tex_check_params *check, const tex_audit_params *params,
                           const tex_context *context, tex_error *error) {
    const tex_check_params check_defaults = tex_check_defaults();
    const tex_audit_params defaults = tex_audit_defaults();
    *audit = (tex_audit){0};
    audit_run run = {.audit = audit,
                     .params = params ? params : &defaults,
                     .lock = TEX_MUTEX_INIT,
                     .released = TEX_CONDITION_INIT};
    const tex_status status =
        run_audit(&run, paths, count, check ? check : &check_defaults, context, error);
    tex_condition_destroy(&run.released);
    tex_mutex_destroy(&run.lock);
    tex_rules_free(&run.rules);
    tex_baseline_free(&run.baseline);
    free(run.jobs);
    if (status != TEX_OK)
        tex_audit_free(audit);
    return status;
}

void tex_audit_free(tex_audit *audit) {
    if (!audit)
        return;
    for (size_t i = 0; i < audit->count; i++) {
        free((void *)audit->files[i].path);
        free((void *)audit->files[i].problem);
        tex_findings_free(&audit->files[i].findings);
    }
    free(audit->files);
    *audit = (tex_audit){0};
}
