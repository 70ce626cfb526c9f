/* Many materials at once: a survey of them all, a dry run that writes nothing, then the work. */
#include "core/parallel.h"
#include "core/stream.h"
#include "engine/editor.h"
#include "io/replace.h"
#include "material/fingerprints.h"
#include "material/survey.h"
#include "params/table.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

/* How many large materials are built at once. Each of them gets more threads instead. */
static const struct {
    /* A material at its peak holds a few maps of its largest input's size, and a file of one. */
    uint64_t bytes_a_texel;
    uint64_t least_bytes;    /* for all materials together; two of 4096 by 4096 fit */
    uint64_t bytes_a_thread; /* a machine with many processors has the memory for them */
} budget = {24, UINT64_C(832) << 20, UINT64_C(64) << 20};

struct tex_build_report {
    size_t count;
    tex_job_record records[];
};

#define PARAM(name, kind) TEX_FIELD(tex_build_params, #name, name, kind)

static const tex_param rows[] = {
    {PARAM(check, TEX_PARAM_SWITCH), .help = "Write nothing, and exit 1 if anything is stale"},
    {PARAM(force, TEX_PARAM_SWITCH), .help = "Replace even files that were edited, or not built"},
    {PARAM(prune, TEX_PARAM_SWITCH),
     .help = "Delete outputs that a material no longer makes, unless they were edited"},
    {TEX_FIELD(tex_build_params, "no-preview", no_preview, TEX_PARAM_SWITCH),
     .help = "Leave out each material's picture"},
    {PARAM(depfile, TEX_PARAM_PATH), .help = "List each output's inputs, for Make and Ninja"},
    TEX_BITS_PARAM(tex_build_params, NULL),
};

TEX_DEFINE_PARAMS(build, rows)

const tex_build_result *tex_build_result_at(const tex_build_report *report, size_t index) {
    return index < report->count ? &report->records[index].result : NULL;
}

const tex_build_output *tex_build_output_at(const tex_build_result *result, size_t index) {
    return index < result->output_count ? &((const tex_job_record *)result)->outputs[index] : NULL;
}

const tex_build_leftover *tex_build_leftover_at(const tex_build_result *result, size_t index) {
    return index < result->leftover_count ? &((const tex_job_record *)result)->leftovers[index]
                                          : NULL;
}

void tex_build_report_free(tex_build_report *report) {
    for (size_t i = 0; report && i < report->count; i++)
        tex_job_record_free(&report->records[i]);
    free(report);
}

static tex_status start_report(tex_build_report **report, tex_file_list *list,
                               const char *const *paths, size_t count, const tex_context *context,
                               tex_error *error) {
    for (size_t i = 0; i < count; i++) {
        const size_t before = list->count;
        TEX_TRY(tex_is_folder(paths[i]) ? tex_material_files(list, paths[i], context, error)
                                        : tex_file_list_add(list, paths[i], error));
        if (list->count == before)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "%s: holds no material; `texkit import` writes them for texture sets",
                            paths[i]);
    }
    *report = calloc(1, sizeof **report + list->count * sizeof(tex_job_record));
    if (!*report)
        return TEX_FAIL_MEMORY(error);
    (*report)->count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        tex_build_result *result = &(*report)->records[i].result;
        const char *name = tex_path_name(list->paths[i]);
        result->material = tex_strdup(list->paths[i]);
        result->name = tex_strndup(name, (size_t)(tex_path_extension(name) - name));
        if (!result->material || !result->name)
            return TEX_FAIL_MEMORY(error);
    }
    return TEX_OK;
}

typedef struct batch {
    tex_build_report *report;
    tex_survey survey;
    tex_build_setting setting;
    tex_context caller;
    tex_context inner; /* for each material: the two relays below */

    /* The materials of the present pass, with room for all. */
    tex_job_record **queue;
    size_t queued;
    tex_job_mode mode;

    tex_mutex lock; /* guards the rest */
    tex_condition freed;
    size_t idle_threads;
    size_t finished;
    size_t to_finish;
} batch;

static void relay_notice(void *user, tex_severity severity, const char *message) {
    tex_notify(&((const batch *)user)->caller, severity, "%s", message);
}

/* The caller hears how far the whole build is, and can still cancel in mid-material. */
static bool relay_progress(void *user, float done) {
    batch *run = user;
    if (!run->caller.progress)
        return true;
    tex_mutex_lock(&run->lock);
    const float share = run->to_finish <= 1 ? done : (float)run->finished / (float)run->to_finish;
    tex_mutex_unlock(&run->lock);
    return run->caller.progress(run->caller.user, share);
}

static uint64_t largest_input(const tex_job_record *record) {
    uint64_t texels = 0;
    for (size_t i = 1; i < record->inputs.count; i++) {
        const char *path = record->inputs.paths[i];
        tex_stream *stream = NULL;
        if (tex_path_status(path).kind == TEX_FILE_REGULAR &&
            tex_stream_open(&stream, path, NULL, NULL) == TEX_OK)
            texels = TEX_MAX(texels, tex_pixel_count(stream->shape));
        tex_stream_close(stream);
    }
    return texels;
}

/* An even share of the threads, or as large a share as the material takes of the memory. */
static size_t threads_for(const batch *run, const tex_job_record *record) {
    const uint64_t threads = run->caller.threads;
    const uint64_t even = threads / TEX_MIN(threads, run->queued);
    if (even == threads || run->mode != TEX_JOB_WRITE)
        return (size_t)even;
    const uint64_t room = TEX_MAX(budget.least_bytes, threads * budget.bytes_a_thread);
    const uint64_t by_memory =
        (threads * largest_input(record) * budget.bytes_a_texel + room - 1) / room;
    return (size_t)TEX_MAX(even, TEX_MIN(by_memory, threads));
}

static tex_status build_one(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    batch *run = state;
    tex_job_record *record = run->queue[index];
    tex_context context = run->inner;
    context.threads = (uint32_t)threads_for(run, record);
    tex_mutex_lock(&run->lock);
    while (run->idle_threads < context.threads)
        tex_condition_wait(&run->freed, &run->lock);
    run->idle_threads -= context.threads;
    tex_mutex_unlock(&run->lock);

    const tex_status status = tex_job_run(record, &run->setting, run->mode, &context, error);
    if (!record->refused)
        record->result.error = status == TEX_OK ? (tex_error){.status = TEX_OK} : *error;

    tex_mutex_lock(&run->lock);
    run->idle_threads += context.threads;
    run->finished++;
    tex_condition_broadcast(&run->freed);
    tex_mutex_unlock(&run->lock);
    return status == TEX_ERROR_CANCELLED ? status : TEX_OK;
}

static tex_status run_queue(batch *run, tex_job_mode mode, tex_error *error) {
    run->mode = mode;
    return tex_parallel_for(&run->inner, run->queued, build_one, run, error);
}

/* With `only_due`, it leaves out those for which the dry run found no work, or a fault. */
static void queue_wave(batch *run, size_t wave, bool only_due) {
    for (size_t i = 0; i < run->report->count; i++) {
        tex_job_record *record = &run->report->records[i];
        if (record->wave == wave &&
            (!only_due || (record->has_work && !record->result.error.status)))
            run->queue[run->queued++] = record;
    }
}

static void queue_all(batch *run, bool only_due) {
    run->queued = run->finished = 0;
    for (size_t wave = 1; wave <= run->survey.last_wave; wave++)
        queue_wave(run, wave, only_due && wave == 1);
    run->to_finish = run->queued;
}

static tex_status check_way_is_clear(const tex_build_report *report, tex_error *error) {
    enum { MOST_NAMED = 6 };
    char names[TEX_MESSAGE_SIZE / 2 + TEX_MESSAGE_SIZE / 4] = "";
    size_t count = 0;
    for (size_t m = 0; m < report->count; m++) {
        const tex_file_list *files = &report->records[m].in_the_way;
        for (size_t i = 0; i < files->count; i++, count++) {
            if (count < MOST_NAMED)
                tex_format_text(names + strlen(names), sizeof names - strlen(names), "%s%s",
                                count ? ", " : "", files->paths[i]);
        }
    }
    if (count == 0)
        return TEX_OK;
    char more[48] = "";
    if (count > MOST_NAMED)
        tex_format_text(more, sizeof more, " and %zu more", count - MOST_NAMED);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "%s%s: no build made %s, so nothing was written; build into another folder, or "
                    "replace %s with --force",
                    names, more, count == 1 ? "this file" : "these files",
                    count == 1 ? "it" : "them");
}

/* What a dry run found holds only until an earlier wave writes something. */
static tex_status write_waves(batch *run, bool dry_run_holds, tex_error *error) {
    queue_all(run, dry_run_holds);
    for (size_t wave = 1; wave <= run->survey.last_wave; wave++) {
        run->queued = 0;
        queue_wave(run, wave, dry_run_holds);
        TEX_TRY(run_queue(run, TEX_JOB_WRITE, error));
        dry_run_holds = dry_run_holds && run->queued == 0;
    }
    return TEX_OK;
}

/* Import settings go with their file, and a guid that is lost breaks whatever refers to it. */
static tex_status check_depfile(const batch *run, tex_error *error) {
    const char *path = run->setting.params->depfile;
    const char *extension = tex_path_extension(path);
    bool is_settings = false;
    for (const tex_engine_editor *const *editor = tex_engine_editors; *editor; editor++)
        is_settings |= tex_same_word(extension, (*editor)->extension);
    char owner[TEX_TEXT_SIZE];
    tex_format_text(owner, sizeof owner, "%.*s",
                    (int)(strlen(path) - (is_settings ? strlen(extension) : 0)), path);
    const bool is_source =
        path[0] && (tex_survey_reads(&run->survey, path) || tex_survey_reads(&run->survey, owner));
    const bool is_fingerprints =
        tex_same_word(extension, ".json") && strstr(path, TEX_FINGERPRINTS_FOLDER "/");
    if (is_source || is_fingerprints || (path[0] && tex_survey_output(&run->survey, owner)))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: is one of the build's %s, so it cannot be the depfile; name another",
                        path, is_source ? "sources" : "outputs");
    const tex_replace_rule rule = {.replaces = TEX_REPLACES_DEPFILE};
    return run->setting.params->force ? TEX_OK : tex_check_replace(path, rule, error);
}

static const tex_error *first_failure(const tex_build_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        if (report->records[i].result.error.status != TEX_OK)
            return &report->records[i].result.error;
    }
    return NULL;
}

static tex_status build_all(batch *run, tex_error *error) {
    const tex_build_params *params = run->setting.params;
    tex_build_report *report = run->report;
    run->setting.records = report->records;
    run->queue = calloc(report->count + 1, sizeof(tex_job_record *));
    if (!run->queue)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_unity_project_create(&run->setting.project, error));
    TEX_TRY(tex_survey_materials(&run->survey, report->records, report->count, &run->setting,
                                 &run->inner, error));
    TEX_TRY(check_depfile(run, error));
    queue_all(run, false);
    if (params->check)
        return run_queue(run, TEX_JOB_CHECK, error);
    const char *folder = run->setting.folder;
    const bool has_files = !folder[0] || tex_is_folder(folder);
    if (has_files)
        TEX_TRY(run_queue(run, TEX_JOB_DRY_RUN, error));
    TEX_TRY(check_way_is_clear(report, error));
    TEX_TRY(write_waves(run, has_files, error));
    /* After a failure the old depfile stays, since the new one would lack inputs. */
    if (!params->depfile[0] || first_failure(report))
        return TEX_OK;
    queue_all(run, false);
    return tex_write_depfile(params->depfile, run->queue, run->queued, &run->caller, error);
}

static tex_status locate(tex_build_setting *setting, const char *folder, tex_error *error) {
    TEX_TRY(
        tex_path_format(setting->folder, error, "%s%s", folder, *tex_path_name(folder) ? "/" : ""));
    TEX_TRY(tex_path_format(setting->prints_folder, error, "%s" TEX_FINGERPRINTS_FOLDER,
                            setting->folder));
    return tex_check_replace(setting->prints_folder, TEX_SETTINGS_RULE, error);
}

tex_status tex_build(tex_build_report **report, const char *const *materials, size_t count,
                     const char *folder, const tex_build_params *params, const tex_context *context,
                     tex_error *error) {
    *report = NULL;
    const tex_build_params defaults = tex_build_defaults();
    params = params ? params : &defaults;
    TEX_TRY(tex_params_check(tex_build_table(), params, error));
    TEX_TRY(tex_params_check(tex_write_table(), &params->write, error));
    TEX_TRY(tex_params_check(tex_engine_table(), &params->engine, error));
    batch run = {.setting = {.params = params, .survey = &run.survey},
                 .caller = tex_settle_workers(context, SIZE_MAX),
                 .lock = TEX_MUTEX_INIT,
                 .freed = TEX_CONDITION_INIT};
    TEX_TRY(locate(&run.setting, folder, error));
    run.idle_threads = run.caller.threads;
    run.inner = run.caller;
    run.inner.notice = relay_notice;
    run.inner.progress = relay_progress;
    run.inner.user = &run;
    tex_file_list paths = {0};
    tex_status status = start_report(&run.report, &paths, materials, count, context, error);
    if (status == TEX_OK)
        status = build_all(&run, error);
    tex_file_list_free(&paths);
    free((void *)run.queue);
    tex_survey_free(&run.survey);
    tex_unity_project_free(run.setting.project);
    tex_condition_destroy(&run.freed);
    tex_mutex_destroy(&run.lock);
    if (status != TEX_OK) {
        tex_build_report_free(run.report);
        return status;
    }
    *report = run.report;
    const tex_error *failure = first_failure(run.report);
    return failure ? tex_fail(error, failure->status, "%s", failure->message) : TEX_OK;
}
