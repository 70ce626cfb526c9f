#include "core/parallel.h"
#include "core/path.h"
#include "io/format.h"
#include "io/replace.h"
#include "kinds/names.h"
#include "material/fingerprints.h"
#include "material/import/model.h"
#include "material/import/sets.h"
#include "mesh/files.h"
#include "params/table.h"
#include "platform/files.h"
#include "platform/libc.h"

#include <tex/folder.h>

#include <stdlib.h>
#include <string.h>

struct tex_import_report {
    tex_file_list paths;
    tex_set_image *images;
    tex_texture_set *sets; /* those that have a map come first, by name */
    size_t group_count;
    size_t set_count;
    tex_import_file *files; /* set by set, and then the strays */
    size_t first_stray;
    tex_file_list meshes;
    tex_model_import *models; /* of those, which follow the sets */
};

typedef struct import_job {
    tex_import_report *report;
    tex_import_params params;
    tex_context inner; /* for the work on one set */
} import_job;

static const tex_param params_rows[] = {
    {TEX_FIELD(tex_import_params, "derive", derive, TEX_PARAM_SWITCH),
     .help = "Add recipes for the height, normal, occlusion, roughness and mask that a set lacks, "
             "and to tile a lone photograph"},
    {TEX_FIELD(tex_import_params, "force", force, TEX_PARAM_SWITCH),
     .help = "Replace materials that exist already"},
};

TEX_DEFINE_PARAMS(import, params_rows)

static bool is_image(void *user, const char *path) {
    (void)user;
    return tex_format_of_extension(tex_path_extension(path)) != TEX_FORMAT_AUTO;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Importing again after a build must not take its outputs for more sets. A folder that holds
 * nothing else was named for their sake. */
static tex_status add_folder(tex_file_list *list, const char *folder, const tex_context *context,
                             tex_error *error) {
    tex_file_list found = {0};
    tex_status status = tex_folder_files(&found, folder, is_image, NULL, context, error);
    size_t built = 0;
    for (size_t i = 0; i < found.count && status == TEX_OK; i++) {
        bool is_output = false;
        status = tex_is_build_output(&is_output, found.paths[i], error);
        built += is_output;
        if (status == TEX_OK && !is_output)
            status = tex_file_list_add(list, found.paths[i], error);
    }
    for (size_t i = 0; built == found.count && i < built && status == TEX_OK; i++)
        status = tex_file_list_add(list, found.paths[i], error);
    if (built > 0 && built < found.count)
        tex_notify(context, TEX_NOTE, "%s: left out %zu image%s that a build made", folder, built,
                   built == 1 ? "" : "s");
    tex_file_list_free(&found);
    return status;
}

static bool is_any_file(void *user, const char *path) {
    (void)user, (void)path;
    return true;
}

/* For a folder in which no name is an image's. A file may be one all the same, and one that cannot
 * be read deserves its own message more than "no image" does. */
static tex_status add_by_content(tex_file_list *list, const char *folder, tex_error *error) {
    tex_file_list found = {0};
    tex_error refusal = {0}, failure = {0};
    tex_status status = tex_folder_files(&found, folder, is_any_file, NULL, NULL, error);
    for (size_t i = 0; i < found.count && status == TEX_OK; i++) {
        tex_stream *stream = NULL;
        if (tex_path_status(found.paths[i]).kind != TEX_FILE_REGULAR || tex_is_mesh(found.paths[i]))
            continue;
        const tex_status opened = tex_stream_open(&stream, found.paths[i], NULL, &failure);
        tex_stream_close(stream);
        if (opened == TEX_OK)
            status = tex_file_list_add(list, found.paths[i], error);
        else if (opened == TEX_ERROR_MEMORY)
            status = TEX_FAIL_MEMORY(error);
        else if (refusal.status != TEX_ERROR_UNSUPPORTED &&
                 !strstr(failure.message, "text, not an image"))
            refusal = failure;
    }
    tex_file_list_free(&found);
    if (status != TEX_OK || list->count > 0 || refusal.status == TEX_OK)
        return status;
    return TEX_FAIL(error, refusal.status, "%s: none of its files can be read; %s", folder,
                    refusal.message);
}

static tex_status gather_paths(tex_file_list *list, tex_file_list *meshes, const char *const *paths,
                               size_t count, const tex_context *context, tex_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (tex_is_folder(paths[i]))
            TEX_TRY(add_folder(list, paths[i], context, error));
        else if (!tex_file_exists(paths[i]))
            return TEX_FAIL(error, TEX_ERROR_IO, "%s: there is no such file or folder", paths[i]);
        else if (tex_is_mesh(paths[i]))
            TEX_TRY(tex_file_list_add(meshes, paths[i], error));
        else if (is_image(NULL, paths[i]) || count == 1) /* a shell's * brings other files too */
            TEX_TRY(tex_file_list_add(list, paths[i], error));
    }
    if (list->count == 0 && meshes->count > 0)
        return TEX_OK;
    for (size_t i = 0; i < count && list->count == 0; i++) {
        if (tex_is_folder(paths[i]))
            TEX_TRY(add_by_content(list, paths[i], error));
        else if (i + 1 == count && !tex_is_folder(paths[0]))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "none of these %zu files is of a format that can be read; `texkit info "
                            "%s` tells why",
                            count, paths[0]);
    }
    if (list->count == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: no image was found; unpack any archives",
                        count == 1 ? paths[0] : "import");
    qsort(list->paths, list->count, sizeof *list->paths, compare_paths);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (strcmp(list->paths[i], list->paths[kept - 1]) == 0)
            free(list->paths[i]);
        else
            list->paths[kept++] = list->paths[i];
    }
    list->count = kept;
    return TEX_OK;
}

/* A material holds its paths as UTF-8, and reads '\' as '/'. */
static bool can_be_written(const char *path) {
    char printable[TEX_TEXT_SIZE];
    tex_format_text(printable, sizeof printable, "%s", path);
    tex_make_printable(printable);
    return strcmp(printable, path) == 0 && !strchr(tex_path_name(path), '\\');
}

static tex_status form_groups(tex_import_report *report, bool photographs,
                              const tex_context *context, tex_error *error) {
    const size_t count = report->paths.count;
    tex_set_image *images = report->images = calloc(count, sizeof *images);
    report->files = calloc(count, sizeof *report->files);
    if (!images || !report->files)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        images[i].path = report->paths.paths[i];
        if (!can_be_written(images[i].path))
            tex_format_text(images[i].reason, sizeof images[i].reason,
                            "its path is not plain UTF-8 text; rename it");
    }
    TEX_TRY(tex_group_images(images, count, photographs, context, error));
    size_t groups = 1;
    for (size_t i = 1; i < count; i++)
        groups += !tex_same_hash(images[i].set, images[i - 1].set);
    report->sets = calloc(groups, sizeof *report->sets);
    if (!report->sets)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !tex_same_hash(images[i].set, images[i - 1].set))
            report->sets[report->group_count++].images = &images[i];
        report->sets[report->group_count - 1].image_count++;
    }
    return TEX_OK;
}

static tex_status choose_maps(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    import_job *job = state;
    return tex_choose_maps(&job->report->sets[index], job->params.derive, &job->inner, error);
}

/* Of the nearest folder around the image whose name says more than "textures" or "2K". */
static void folder_name(char name[TEX_SET_NAME_SIZE], const char *image) {
    char path[TEX_TEXT_SIZE];
    tex_path_absolute(path, image);
    for (char *slash = strrchr(path, '/'); slash; slash = strrchr(path, '/')) {
        *slash = '\0';
        tex_name_essence(name, TEX_SET_NAME_SIZE, tex_path_name(path));
        if (name[0] && strcmp(name, "textures") != 0 && !strchr(tex_path_name(path), ':')) {
            tex_format_text(name, TEX_SET_NAME_SIZE, "%s", tex_path_name(path));
            return;
        }
    }
    tex_format_text(name, TEX_SET_NAME_SIZE, "material");
}

/* A name that two sets share gets its folder's before it, and failing that a number after it. */
static tex_status name_set(tex_texture_set *set, const char *folder, size_t attempt,
                           tex_error *error) {
    const tex_set_image *image = tex_leading_image(set);
    const char *own = image->name.set;
    char outer[TEX_SET_NAME_SIZE] = "";
    if (!own[0] || attempt > 0)
        folder_name(outer, image->path);
    tex_format_text(set->name, sizeof set->name, attempt > 1 ? "%s%s%s_%zu" : "%s%s%s", outer,
                    outer[0] && own[0] ? "_" : "", own, attempt);
    char path[TEX_TEXT_SIZE];
    if (folder && folder[0])
        TEX_TRY(tex_path_format(path, error, "%s%s%s.json", folder,
                                tex_is_separator(folder[strlen(folder) - 1]) ? "" : "/",
                                set->name));
    else
        TEX_TRY(tex_path_format(path, error, "%.*s%s.json",
                                (int)(tex_path_name(image->path) - image->path), image->path,
                                set->name));
    free(set->material);
    set->material = tex_strdup(path);
    return set->material ? TEX_OK : TEX_FAIL_MEMORY(error);
}

/* By name, since `build` wants the names in one build to differ wherever the materials lie. */
static int compare_sets(const void *a, const void *b) {
    const tex_texture_set *first = a;
    const tex_texture_set *second = b;
    if (!first->material != !second->material)
        return first->material ? -1 : 1;
    const int order = tex_compare_paths_folded(first->name, second->name);
    return order ? order : strcmp(first->images->path, second->images->path);
}

static tex_status name_sets(tex_import_report *report, const char *folder, tex_error *error) {
    tex_texture_set *sets = report->sets;
    for (size_t i = 0; i < report->group_count; i++) {
        if (tex_leading_image(&sets[i])) {
            TEX_TRY(name_set(&sets[i], folder, 0, error));
            report->set_count++;
        }
    }
    size_t number = 2;
    for (bool first_pass = true, clash = true; clash; first_pass = false) {
        qsort(sets, report->group_count, sizeof *sets, compare_sets);
        clash = false;
        for (size_t start = 0, end = 1; start < report->set_count; start = end++) {
            while (end < report->set_count &&
                   tex_compare_paths_folded(sets[end].name, sets[start].name) == 0)
                end++;
            clash |= end - start > 1;
            for (size_t i = first_pass ? start : start + 1; end - start > 1 && i < end; i++)
                TEX_TRY(name_set(&sets[i], folder, first_pass ? 1 : number++, error));
        }
    }
    return TEX_OK;
}

static tex_status save_material(tex_texture_set *set, const tex_buffer *json, bool force,
                                tex_error *error) {
    if (tex_file_holds(set->material, json->data, json->size))
        return TEX_OK;
    const tex_replace_rule rule = {force ? TEX_REPLACES_ANY : TEX_REPLACES_NOTHING, .chosen = true,
                                   .is_source = true};
    TEX_TRY(tex_file_replace(set->material, json, rule, error));
    set->result.written = true;
    return TEX_OK;
}

static tex_status write_material(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const import_job *job = state;
    tex_texture_set *set = &job->report->sets[index];
    tex_buffer json = {0};
    if (tex_print_set_material(&json, set, job->params.derive, &set->result.error) == TEX_OK)
        save_material(set, &json, job->params.force, &set->result.error);
    tex_buffer_free(&json);
    return TEX_OK;
}

static void list_files(tex_import_report *report) {
    tex_import_file *file = report->files;
    for (size_t i = 0; i < report->group_count; i++) {
        tex_texture_set *set = &report->sets[i];
        set->result.name = set->name;
        set->result.material = set->material;
        set->result.derived = set->derived;
        set->result.files = file;
        set->result.file_count = set->image_count;
        for (const tex_set_image *image = set->images; image < set->images + set->image_count;
             image++) {
            const bool taken = image->taken_for[0] != '\0';
            *file++ = (tex_import_file){image->path, taken ? image->taken_for : NULL,
                                        taken ? NULL : image->reason};
        }
        if (i < report->set_count)
            report->first_stray += set->image_count;
    }
}

static tex_status run_import(import_job *job, const char *const *paths, size_t count,
                             const char *folder, const tex_context *context, tex_error *error) {
    tex_import_report *report = job->report;
    TEX_TRY(gather_paths(&report->paths, &report->meshes, paths, count, context, error));
    report->models = calloc(report->meshes.count + 1, sizeof *report->models);
    if (!report->models)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < report->meshes.count; i++)
        tex_import_model(&report->models[i], report->meshes.paths[i], folder, job->params, context);
    if (report->paths.count == 0)
        return TEX_OK;
    TEX_TRY(form_groups(report, job->params.derive, context, error));
    job->inner = context ? *context : tex_context_defaults();
    job->inner.progress = NULL;
    if (report->group_count > 1)
        job->inner.threads = 1;
    TEX_TRY(tex_parallel_for(context, report->group_count, choose_maps, job, error));
    TEX_TRY(name_sets(report, folder, error));
    const int code = folder && folder[0] && report->set_count > 0 ? tex_make_folders(folder) : 0;
    if (code != 0)
        return tex_fail_system(error, folder, "cannot make the folder", code);
    TEX_TRY(tex_parallel_for(context, report->set_count, write_material, job, error));
    list_files(report);
    return TEX_OK;
}

tex_status tex_import(tex_import_report **report, const char *const *paths, size_t count,
                      const char *folder, const tex_import_params *params,
                      const tex_context *context, tex_error *error) {
    import_job job = {.report = calloc(1, sizeof *job.report),
                      .params = params ? *params : tex_import_defaults()};
    *report = NULL;
    if (!job.report)
        return TEX_FAIL_MEMORY(error);
    const tex_status status = run_import(&job, paths, count, folder, context, error);
    if (status != TEX_OK) {
        tex_import_report_free(job.report);
        return status;
    }
    *report = job.report;
    for (size_t i = 0; tex_import_set_at(job.report, i); i++) {
        const tex_error *failure = &tex_import_set_at(job.report, i)->error;
        if (failure->status != TEX_OK)
            return TEX_FAIL(error, failure->status, "%s", failure->message);
    }
    return TEX_OK;
}

const tex_import_set *tex_import_set_at(const tex_import_report *report, size_t index) {
    if (index < report->set_count)
        return &report->sets[index].result;
    index -= report->set_count;
    return index < report->meshes.count ? &report->models[index].result : NULL;
}

const tex_import_file *tex_import_stray_at(const tex_import_report *report, size_t index) {
    return index < report->paths.count - report->first_stray
               ? &report->files[report->first_stray + index]
               : NULL;
}

void tex_import_report_free(tex_import_report *report) {
    if (!report)
        return;
    for (size_t i = 0; i < report->group_count; i++)
        free(report->sets[i].material);
    for (size_t i = 0; report->models && i < report->meshes.count; i++)
        tex_model_import_free(&report->models[i]);
    free(report->models);
    tex_file_list_free(&report->meshes);
    tex_file_list_free(&report->paths);
    free(report->images);
    free(report->sets);
    free(report->files);
    free(report);
}
