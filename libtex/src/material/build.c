/* Many materials at once. */
#include "core/parallel.h"
#include "core/path.h"
#include "material/depfile.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct tex_build_report {
    size_t count;
    tex_job_record records[];
};

#define PARAM(name, kind) TEX_FIELD(tex_build_params, #name, name, kind)

const tex_param_table *tex_build_table(void) {
    static const tex_param params[] = {
        {PARAM(check, TEX_PARAM_SWITCH), .help = "Write nothing, and exit 1 if anything is stale"},
        {PARAM(depfile, TEX_PARAM_PATH), .help = "List each output's inputs, for Make and Ninja"},
        TEX_BITS_PARAM(tex_build_params, NULL),
    };
    static const tex_param_table table = TEX_PARAM_TABLE(tex_build_params, params);
    return &table;
}

tex_build_params tex_build_defaults(void) {
    tex_build_params params;
    tex_params_reset(tex_build_table(), &params);
    return params;
}

const tex_build_result *tex_build_result_at(const tex_build_report *report, size_t index) {
    return index < report->count ? &report->records[index].result : NULL;
}

const tex_build_output *tex_build_output_at(const tex_build_result *result, size_t index) {
    return index < result->output_count ? &((const tex_job_record *)result)->outputs[index] : NULL;
}

void tex_build_report_free(tex_build_report *report) {
    for (size_t r = 0; report && r < report->count; r++) {
        tex_job_record *record = &report->records[r];
        for (size_t i = 0; i < record->result.output_count; i++)
            free((void *)record->outputs[i].path);
        for (size_t i = 0; i < record->input_count; i++)
            free(record->inputs[i].path);
        free((void *)record->last_good.path);
        free((void *)record->result.material);
        free((void *)record->result.name);
    }
    free(report);
}

static tex_status name_materials(tex_build_report *report, const char *const *paths,
                                 tex_error *error) {
    for (size_t i = 0; i < report->count; i++) {
        tex_build_result *result = &report->records[i].result;
        const char *name = tex_path_name(paths[i]);
        result->material = strdup(paths[i]);
        result->name = strndup(name, (size_t)(tex_path_extension(name) - name));
        if (!result->material || !result->name)
            return TEX_FAIL_MEMORY(error);
    }
    return TEX_OK;
}

typedef struct named_material {
    const char *name;
    const char *path;
} named_material;

/* Ignores case, as the file systems of most artists' machines do. */
static int compare_names(const void *a, const void *b) {
    return strcasecmp(((const named_material *)a)->name, ((const named_material *)b)->name);
}

static tex_status check_names_differ(const tex_build_report *report, tex_error *error) {
    named_material *sorted = malloc((report->count + 1) * sizeof *sorted);
    if (!sorted)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < report->count; i++)
        sorted[i] =
            (named_material){report->records[i].result.name, report->records[i].result.material};
    qsort(sorted, report->count, sizeof *sorted, compare_names);
    tex_status status = TEX_OK;
    for (size_t i = 1; i < report->count && status == TEX_OK; i++) {
        if (compare_names(&sorted[i - 1], &sorted[i]) == 0)
            status = TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                              "%s and %s would share their outputs; rename one, or build them into "
                              "different folders",
                              sorted[i - 1].path, sorted[i].path);
    }
    free(sorted);
    return status;
}

typedef struct batch {
    tex_build_report *report;
    const char *folder;
    const tex_build_params *params;
    tex_sources sources;
    tex_context caller;
    tex_context inner; /* for each material: a share of the threads, and the two relays below */
    atomic_size_t finished;
} batch;

static void relay_notice(void *user, tex_severity severity, const char *message) {
    tex_notify(&((const batch *)user)->caller, severity, "%s", message);
}

/* The caller hears how far the whole build is, and can still cancel in mid-material. */
static bool relay_progress(void *user, float done) {
    batch *run = user;
    const size_t count = run->report->count;
    return !run->caller.progress ||
           run->caller.progress(run->caller.user,
                                count == 1 ? done : (float)run->finished / (float)count);
}

static tex_status build_one(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    batch *run = state;
    tex_job_record *record = &run->report->records[index];
    const tex_status status =
        tex_job_run(record, run->folder, run->params, &run->sources, &run->inner, error);
    run->finished++;
    if (status != TEX_OK)
        record->result.error = *error;
    return status == TEX_ERROR_CANCELLED ? status : TEX_OK;
}

static tex_status build_all(batch *run, tex_error *error) {
    const size_t count = run->report->count;
    const size_t workers = tex_worker_count(&run->caller, count);
    run->inner = run->caller;
    run->inner.threads = (uint32_t)(tex_worker_count(&run->caller, SIZE_MAX) / workers);
    run->inner.notice = relay_notice;
    run->inner.progress = relay_progress;
    run->inner.user = run;
    return tex_parallel_for(&run->caller, count, build_one, run, error);
}

static const tex_error *first_failure(const tex_build_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        if (report->records[i].result.error.status != TEX_OK)
            return &report->records[i].result.error;
    }
    return NULL;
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
    batch run = {
        .report = calloc(1, sizeof *run.report + count * sizeof *run.report->records),
        .folder = folder,
        .params = params,
        .caller = context ? *context : tex_context_defaults(),
    };
    if (!run.report)
        return TEX_FAIL_MEMORY(error);
    run.report->count = count;
    tex_status status = name_materials(run.report, materials, error);
    if (status == TEX_OK)
        status = check_names_differ(run.report, error);
    if (status == TEX_OK && count > 1)
        status = tex_sources_gather(&run.sources, materials, count, error);
    if (status == TEX_OK)
        status = build_all(&run, error);
    tex_sources_free(&run.sources);
    const tex_error *failure = first_failure(run.report);
    /* After a failure the old depfile stays, since the new one would lack inputs. */
    if (status == TEX_OK && !failure && !params->check && params->depfile[0])
        status = tex_write_depfile(params->depfile, run.report->records, count, error);
    if (status != TEX_OK) {
        tex_build_report_free(run.report);
        return status;
    }
    *report = run.report;
    return failure ? tex_fail(error, failure->status, "%s", failure->message) : TEX_OK;
}
