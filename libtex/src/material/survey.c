#include "material/survey.h"

#include "core/parallel.h"
#include "material/plan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHAIN = 1000, MOST_KEPT_MESHES = 16 };

typedef struct surveying {
    tex_survey *survey;
    tex_job_record *records;
    size_t count;
    const tex_build_params *params;
    tex_file_list *neighbours;
} surveying;

static bool lies_in_folder(const tex_survey *survey, const char *path) {
    char place[TEX_TEXT_SIZE];
    tex_path_absolute(place, path);
    place[tex_path_name(place) - place] = '\0';
    return strcmp(place, survey->folder) == 0;
}

static tex_planned_output *outputs_of(const tex_survey *survey, size_t *count) {
    *count = survey->outputs.size / sizeof(tex_planned_output);
    return (tex_planned_output *)(void *)survey->outputs.data;
}

/* Ignores case, as the file systems of most artists' machines do. */
static int compare_names(const void *a, const void *b) {
    return tex_compare_paths_folded(((const tex_planned_output *)a)->name,
                                    ((const tex_planned_output *)b)->name);
}

static int compare_outputs(const void *a, const void *b) {
    const size_t first = ((const tex_planned_output *)a)->material;
    const size_t second = ((const tex_planned_output *)b)->material;
    const int order = compare_names(a, b);
    return order ? order : (first > second) - (first < second);
}

const tex_planned_output *tex_survey_output(const tex_survey *survey, const char *path) {
    size_t count = 0;
    const tex_planned_output *outputs = outputs_of(survey, &count);
    const tex_planned_output sought = {.name = (char *)tex_path_name(path)};
    const tex_planned_output *found =
        count ? bsearch(&sought, outputs, count, sizeof sought, compare_names) : NULL;
    return found && lies_in_folder(survey, path) ? found : NULL;
}

bool tex_survey_reads(const tex_survey *survey, const char *path) {
    const tex_file_status file = tex_path_status(path);
    const size_t count = survey->sources.size / sizeof file.id;
    return count > 0 && file.kind != TEX_FILE_MISSING &&
           bsearch(&file.id, survey->sources.data, count, sizeof file.id, tex_compare_file_ids);
}

bool tex_survey_may_read(const tex_survey *survey, const char *path) {
    return survey->broken.size > 0 && strstr(survey->broken.data, tex_path_name(path));
}

static tex_status read_one(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    const surveying *run = state;
    tex_job_record *record = &run->records[index];
    const char *path = record->result.material;
    tex_error *failure = &record->result.error;
    tex_material *material = NULL;
    tex_status status = tex_material_read(&material, path, run->params, failure);
    if (status == TEX_OK)
        status = tex_at(path, tex_plan_keys(&record->keys, material, failure), failure);
    record->refused = status != TEX_OK;
    if (status == TEX_OK) {
        record->text = material->text;
        material->text = (tex_buffer){0};
    } else {
        tex_file_list_free(&record->keys);
    }
    if (status == TEX_ERROR_MEMORY) {
        tex_material_free(material);
        return TEX_FAIL_MEMORY(error);
    }
    /* What a broken material names is still the artist's. */
    status = material ? tex_material_visit(material, tex_file_list_visit, &record->inputs, error)
                      : TEX_OK;
    if (status == TEX_OK && material && (tex_needs_mesh(material) || run->params->depfile[0]))
        status =
            tex_preview_inputs(&material->preview, tex_file_list_visit, &record->mesh_files, error);
    for (size_t i = 0; status == TEX_OK && i < record->mesh_files.count; i++)
        status = tex_file_list_add(&record->inputs, record->mesh_files.paths[i], error);
    if (material && !record->refused && material->model && run->count <= MOST_KEPT_MESHES)
        record->surveyed = material;
    else
        tex_material_free(material);
    return status;
}

/* A finished map that lies where its copy would go is used where it is. */
static bool is_own_input(const tex_survey *survey, const tex_job_record *record, const char *name) {
    for (size_t i = 0; i < record->inputs.count; i++) {
        const char *input = record->inputs.paths[i];
        if (strcmp(tex_path_name(input), name) == 0 && lies_in_folder(survey, input))
            return true;
    }
    return false;
}

static tex_status add_output(tex_survey *survey, const char *name, size_t material,
                             tex_error *error) {
    const tex_planned_output output = {tex_strdup(name), material};
    if (output.name)
        tex_buffer_append(&survey->outputs, &output, sizeof output);
    if (output.name && !survey->outputs.failed)
        return TEX_OK;
    free(output.name);
    return TEX_FAIL_MEMORY(error);
}

static tex_status add_source(void *survey, const char *path, tex_error *error) {
    tex_buffer *sources = &((tex_survey *)survey)->sources;
    const tex_file_status file = tex_path_status(path);
    if (file.kind != TEX_FILE_MISSING)
        tex_buffer_append(sources, &file.id, sizeof file.id);
    return tex_buffer_status(sources, error);
}

static tex_status keep_text(void *kept, const char *path, tex_error *error) {
    tex_buffer text = {0};
    const tex_status status = tex_read_file(&text, path, TEX_MAX_TEXT_BYTES, NULL);
    if (status == TEX_OK && text.size > 0)
        tex_buffer_print(kept, "%s\n", text.data);
    tex_buffer_free(&text);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : tex_buffer_status(kept, error);
}

static tex_status keep_json_text(void *kept, const char *path, tex_error *error) {
    return tex_same_word(tex_path_extension(path), ".json") ? keep_text(kept, path, error) : TEX_OK;
}

/* A stray comma, or a layer that is switched off, hides what a material reads, but for the names in
 * its text. */
static tex_status keep_text_if_unread(const surveying *run, const char *path, tex_error *error) {
    tex_material *material = NULL;
    tex_status status = tex_material_read(&material, path, NULL, NULL);
    bool is_unread = status != TEX_OK || material->has_disabled_layer;
    for (size_t i = 0; !is_unread && i < material->part_count; i++)
        is_unread = material->parts[i]->has_disabled_layer;
    status = status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
    if (status == TEX_OK && is_unread)
        status = keep_text(&run->survey->broken, path, error);
    if (status == TEX_OK && is_unread && material)
        status = tex_material_visit(material, keep_json_text, &run->survey->broken, error);
    tex_material_free(material);
    return status;
}

/* Fingerprints that name no material are of release 1.1, and theirs is sought beside this build's.
 */
static tex_status gather_neighbour(const surveying *run, const tex_build_setting *setting,
                                   const char *name, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    tex_fingerprints prints = {0};
    /* A first build that was killed has left only its journal. */
    const size_t length =
        strlen(name) - (strcmp(tex_path_extension(name), ".log") == 0 ? strlen(".log") : 0);
    TEX_TRY(tex_path_format(path, error, "%s/%.*s", setting->prints_folder, (int)length, name));
    tex_status status = tex_fingerprints_load(&prints, path, error);
    if (status == TEX_OK && !tex_fingerprints_material(path, &prints, setting->folder))
        status = tex_path_beside(path, run->records[0].result.material, name, error);
    tex_fingerprints_free(&prints);
    TEX_TRY(status);
    if (tex_path_status(path).kind != TEX_FILE_REGULAR || tex_survey_reads(run->survey, path))
        return TEX_OK;
    TEX_TRY(keep_text_if_unread(run, path, error));
    return tex_material_inputs(path, tex_file_list_visit, run->neighbours, error);
}

/* What the folder's other materials read is not to be pruned either. */
static tex_status gather_neighbours(const surveying *run, const tex_build_setting *setting,
                                    tex_error *error) {
    tex_listing *listing = tex_listing_open(setting->prints_folder);
    tex_status status = listing || errno != ENOMEM ? TEX_OK : TEX_FAIL_MEMORY(error);
    for (tex_folder_entry entry; status == TEX_OK && listing && tex_listing_next(listing, &entry);)
        status = gather_neighbour(run, setting, entry.name, error);
    tex_listing_close(listing);
    for (size_t i = 0; i < run->count && status == TEX_OK; i++) {
        const tex_job_record *record = &run->records[i];
        if (tex_path_status(record->result.material).kind == TEX_FILE_REGULAR)
            status = keep_text_if_unread(run, record->result.material, error);
    }
    for (size_t i = 0; i < run->neighbours->count && status == TEX_OK; i++)
        status = add_source(run->survey, run->neighbours->paths[i], error);
    tex_file_list_free(run->neighbours);
    return status;
}

static tex_status gather(const surveying *run, size_t index, tex_error *error) {
    const tex_job_record *record = &run->records[index];
    for (size_t i = 0; i < record->inputs.count; i++)
        TEX_TRY(add_source(run->survey, record->inputs.paths[i], error));
    /* The fingerprints are an output too, which keeps two materials from having one name. */
    char name[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(name, error, TEX_FINGERPRINTS_FOLDER "/%s", record->result.name));
    TEX_TRY(add_output(run->survey, name, index, error));
    for (size_t i = 0; i < record->keys.count; i++) {
        TEX_TRY(tex_path_format(name, error, "%s%s", record->result.name, record->keys.paths[i]));
        if (!is_own_input(run->survey, record, name))
            TEX_TRY(add_output(run->survey, name, index, error));
    }
    return TEX_OK;
}

static tex_status sort_findings(const surveying *run, tex_error *error) {
    tex_buffer *sources = &run->survey->sources;
    size_t count = 0;
    tex_planned_output *outputs = outputs_of(run->survey, &count);
    if (sources->size)
        qsort(sources->data, sources->size / sizeof(tex_file_id), sizeof(tex_file_id),
              tex_compare_file_ids);
    if (count)
        qsort(outputs, count, sizeof *outputs, compare_outputs);
    for (size_t i = 1; i < count; i++) {
        if (compare_names(&outputs[i - 1], &outputs[i]) == 0)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "%s and %s would share their outputs; rename one, or build them into "
                            "different folders",
                            run->records[outputs[i - 1].material].result.material,
                            run->records[outputs[i].material].result.material);
    }
    return TEX_OK;
}

/* A depth-first walk over whose outputs each material reads. `trail` is those that it is inside of.
 */
static tex_status assign_wave(const surveying *run, size_t *trail, size_t depth, tex_error *error) {
    tex_job_record *record = &run->records[trail[depth]];
    size_t wave = 1;
    for (size_t i = 0; !record->wave && !record->refused && i < record->inputs.count; i++) {
        const tex_planned_output *output = tex_survey_output(run->survey, record->inputs.paths[i]);
        if (!output || output->material == trail[depth])
            continue;
        char cycle[TEX_MESSAGE_SIZE / 2] = "";
        for (size_t d = 0; d <= depth; d++) {
            if (cycle[0] || trail[d] == output->material)
                tex_format_text(cycle + strlen(cycle), sizeof cycle - strlen(cycle), "%s -> ",
                                run->records[trail[d]].result.material);
        }
        if (cycle[0] || depth == LONGEST_CHAIN)
            return TEX_FAIL(
                error, TEX_ERROR_ARGUMENT,
                "the materials read each other's outputs%s%s%s; start one from a file of its own",
                cycle[0] ? ", in the cycle " : " in too long a chain, through ", cycle,
                run->records[output->material].result.material);
        trail[depth + 1] = output->material;
        TEX_TRY(assign_wave(run, trail, depth + 1, error));
        wave = TEX_MAX(wave, run->records[output->material].wave + 1);
    }
    record->wave = TEX_MAX(record->wave, wave);
    run->survey->last_wave = TEX_MAX(run->survey->last_wave, record->wave);
    return TEX_OK;
}

tex_status tex_survey_materials(tex_survey *survey, tex_job_record *records, size_t count,
                                const tex_build_setting *setting, const tex_context *context,
                                tex_error *error) {
    surveying run = {survey, records, count, setting->params, &(tex_file_list){0}};
    tex_path_absolute(survey->folder, setting->folder);
    TEX_TRY(tex_parallel_for(context, count, read_one, &run, error));
    for (size_t i = 0; i < count; i++)
        TEX_TRY(gather(&run, i, error));
    TEX_TRY(sort_findings(&run, error));
    if (setting->params->prune && count > 0) {
        TEX_TRY(gather_neighbours(&run, setting, error));
        TEX_TRY(sort_findings(&run, error));
    }
    size_t trail[LONGEST_CHAIN + 1];
    for (trail[0] = 0; trail[0] < count; trail[0]++)
        TEX_TRY(assign_wave(&run, trail, 0, error));
    return TEX_OK;
}

void tex_survey_free(tex_survey *survey) {
    size_t count = 0;
    tex_planned_output *outputs = outputs_of(survey, &count);
    for (size_t i = 0; i < count; i++)
        free(outputs[i].name);
    tex_buffer_free(&survey->outputs);
    tex_buffer_free(&survey->sources);
    tex_buffer_free(&survey->broken);
}
