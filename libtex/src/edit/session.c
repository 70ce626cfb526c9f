/* Opening, history and saving. */
#include "core/path.h"
#include "edit/edit.h"
#include "io/replace.h"
#include "material/graph.h"
#include "ramp/preset.h"

#include <tex/file.h>

#include <stdlib.h>
#include <string.h>

/* The oldest steps are forgotten past this: some 60,000 of an ordinary file. */
enum { MOST_HISTORY_BYTES = 64 << 20 };

#define FIRST_RAMP "warm-cool"

typedef struct history_step {
    tex_buffer text;
    size_t row;
    size_t stop_before;
    size_t stop_after;
} history_step;

static history_step *steps_of(const tex_edit *edit) {
    return (void *)edit->history.data;
}

static size_t step_count(const tex_edit *edit) {
    return edit->history.size / sizeof(history_step);
}

static void drop_steps(tex_edit *edit, size_t first, size_t end) {
    history_step *steps = steps_of(edit);
    if (first >= end)
        return;
    for (size_t i = first; i < end; i++)
        tex_buffer_free(&steps[i].text);
    memmove(steps + first, steps + end, (step_count(edit) - end) * sizeof *steps);
    edit->history.size -= (end - first) * sizeof *steps;
}

static bool same_text(const tex_buffer *a, const tex_buffer *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

static void free_version(tex_edit_version *version) {
    tex_buffer_free(&version->text);
    tex_material_free(version->material);
    for (size_t i = 0; i < TEX_EDIT_RAMPS; i++)
        tex_ramp_free(version->ramps[i]);
}

static tex_status read_preset(tex_edit_version *version, const tex_edit *edit, tex_error *error) {
    tex_json *root = NULL;
    tex_status status = tex_json_parse(&root, version->text.data, version->text.size, error);
    if (status == TEX_OK && (tex_json_get(root, "stops") || tex_json_get(root, "rows")))
        status = tex_ramp_read(&version->ramps[0], &(tex_document){root, edit->path}, root, error);
    tex_json_free(root);
    return tex_at(edit->path, status, error);
}

/* A ramp that the material holds is read without a look at any image, since each key comes here. */
static tex_status read_ramp(tex_ramp **ramp, const tex_material *material, tex_kind slot,
                            tex_error *error) {
    const tex_map *map = tex_material_find(material, tex_kind_key(slot));
    const tex_document document = tex_document_of(material);
    if (map && map->method == TEX_MAP_RAMP_INLINE)
        return tex_at(material->path, tex_ramp_read(ramp, &document, map->section, error), error);
    return tex_material_ramp(ramp, material, tex_kind_key(slot), NULL, error);
}

static tex_status read_ramps(tex_edit_version *version, const char *part, tex_error *error) {
    for (size_t i = 0; version->material && i < TEX_EDIT_RAMPS; i++) {
        tex_ramp_free(version->ramps[i]);
        version->ramps[i] = NULL;
        TEX_TRY(read_ramp(&version->ramps[i], tex_edit_find_part(version->material, part),
                          tex_edit_slot(i), error));
    }
    return TEX_OK;
}

static tex_status read_contents(tex_edit_version *version, const tex_edit *edit, tex_error *error) {
    TEX_TRY(tex_buffer_status(&version->text, error));
    TEX_TRY(read_preset(version, edit, error));
    if (version->ramps[0])
        return tex_edit_digest(version, error);
    const tex_buffer *text = &version->text;
    const tex_material *earlier = edit->now.material;
    TEX_TRY(tex_at(edit->path,
                   earlier ? tex_material_parse_again(&version->material, text->data, text->size,
                                                      earlier, NULL, error)
                           : tex_material_parse(&version->material, text->data, text->size,
                                                edit->path, NULL, error),
                   error));
    tex_material_params(version->material, &version->params);
    TEX_TRY(read_ramps(version, edit->part, error));
    return tex_edit_digest(version, error);
}

/* Leaves `version` alone after a failure. */
static tex_status read_version(tex_edit_version *version, const tex_edit *edit,
                               const tex_buffer *text, tex_error *error) {
    tex_edit_version read = {.text.failed = text->failed, .params = tex_preview_defaults()};
    tex_buffer_append(&read.text, text->data ? text->data : "", text->size);
    const tex_status status = read_contents(&read, edit, error);
    free_version(status == TEX_OK ? version : &read);
    if (status == TEX_OK)
        *version = read;
    return status;
}

tex_status tex_edit_choose_part(tex_edit *edit, const char *name, tex_error *error) {
    if (!tex_edit_part_at(edit, false, 0) || strcmp(edit->part, name ? name : "") == 0)
        return TEX_OK;
    tex_format_text(edit->part, sizeof edit->part, "%s", name ? name : "");
    tex_status status = read_ramps(&edit->now, edit->part, error);
    if (status == TEX_OK)
        status = read_ramps(&edit->saved, edit->part, error);
    edit->drawn.is_known = false;
    tex_edit_choose(edit, edit->row, edit->stop);
    return status;
}

static void trim_history(tex_edit *edit) {
    size_t first = step_count(edit) - 1;
    for (size_t size = 0; first > 0 && size < MOST_HISTORY_BYTES; first--)
        size += steps_of(edit)[first].text.capacity;
    drop_steps(edit, 0, first);
    edit->step = step_count(edit) - 1;
}

tex_status tex_edit_commit(tex_edit *edit, tex_buffer *text, size_t stop, bool merge,
                           tex_error *error) {
    history_step step = {*text, edit->row, edit->stop, stop};
    *text = (tex_buffer){0};
    const bool changes =
        step.text.failed || !edit->now.text.data || !same_text(&step.text, &edit->now.text);
    tex_status status = TEX_OK;
    if (changes) {
        /* Room for the step comes first, so that nothing can fail once the text has changed. */
        status = tex_buffer_extend(&edit->history, sizeof step) ? TEX_OK : TEX_FAIL_MEMORY(error);
        edit->history.size -= status == TEX_OK ? sizeof step : 0;
    }
    if (changes && status == TEX_OK)
        status = read_version(&edit->now, edit, &step.text, error);
    if (!changes || status != TEX_OK) {
        tex_buffer_free(&step.text);
        return status;
    }
    const bool merges = merge && edit->step > 0;
    if (merges)
        step.stop_before = steps_of(edit)[edit->step].stop_before;
    drop_steps(edit, edit->step + !merges, step_count(edit));
    tex_buffer_append(&edit->history, &step, sizeof step);
    trim_history(edit);
    edit->revision++;
    tex_edit_choose(edit, edit->row, stop);
    return TEX_OK;
}

tex_status tex_edit_undo(tex_edit *edit, tex_error *error) {
    if (edit->step == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "there is nothing to undo");
    const history_step *undone = &steps_of(edit)[edit->step];
    TEX_TRY(read_version(&edit->now, edit, &undone[-1].text, error));
    edit->step--;
    edit->revision++;
    tex_edit_choose(edit, undone->row, undone->stop_before);
    return TEX_OK;
}

tex_status tex_edit_redo(tex_edit *edit, tex_error *error) {
    if (edit->step + 1 >= step_count(edit))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "there is nothing to redo");
    const history_step *redone = &steps_of(edit)[edit->step + 1];
    TEX_TRY(read_version(&edit->now, edit, &redone->text, error));
    edit->step++;
    edit->revision++;
    tex_edit_choose(edit, redone->row, redone->stop_after);
    return TEX_OK;
}

static void stem_of(char stem[TEX_TEXT_SIZE], const char *path) {
    const char *name = tex_path_name(path);
    tex_format_text(stem, TEX_TEXT_SIZE, "%.*s", (int)(tex_path_extension(name) - name), name);
}

tex_status tex_edit_start_text(tex_buffer *text, tex_edit *edit, const char *source,
                               tex_error *error) {
    const tex_context *context = &edit->context;
    char stem[TEX_TEXT_SIZE];
    stem_of(stem, edit->path);
    tex_make_printable(stem);
    const tex_preset *built_in = tex_preset_find(TEX_PRESET_RAMP, source ? source : stem);
    if (!source && !built_in)
        built_in = tex_preset_find(TEX_PRESET_RAMP, FIRST_RAMP);
    tex_ramp *ramp = NULL;
    char *json = NULL;
    tex_status status = TEX_OK;
    if (built_in)
        status = tex_ramp_decode(&ramp, built_in->json, strlen(built_in->json), built_in->name,
                                 NULL, context, error);
    else
        status = tex_ramp_load(&ramp, source, NULL, context, error);
    if (status == TEX_OK)
        status = tex_ramp_to_json(&json, ramp, error);
    tex_ramp_free(ramp);
    TEX_TRY(status);
    edit->start = built_in;
    tex_buffer name = {0};
    tex_json_quote(&name, stem);
    tex_buffer_print(text, "%s", json);
    free(json);
    text->failed |= name.failed;
    /* The source's name and description would soon be untrue. */
    tex_splice_set(text, tex_splice_root(text), "name", name.data, "stops");
    tex_splice_unset(text, tex_splice_root(text), "description");
    tex_buffer_free(&name);
    return tex_buffer_status(text, error);
}

static tex_status read_file(tex_buffer *text, const char *path, tex_error *error) {
    TEX_TRY(tex_read_file(text, path, TEX_MAX_TEXT_BYTES, error));
    if (!tex_same_word(tex_path_extension(path), ".json") &&
        tex_splice_first_byte(text, tex_splice_root(text)) != '{')
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "%s: is not a ramp preset or a material; turn it into a preset first",
                        path);
    return TEX_OK;
}

/* Makes `text` both the present version and the saved one. */
static tex_status adopt(tex_edit *edit, tex_buffer *text, tex_status status, tex_error *error) {
    if (status == TEX_OK)
        status = tex_edit_commit(edit, text, edit->stop, false, error);
    tex_buffer_free(text);
    TEX_TRY(status);
    return read_version(&edit->saved, edit, &edit->now.text, error);
}

static tex_status open_path(tex_edit *edit, const char *path, const char *start, tex_error *error) {
    TEX_TRY(tex_path_format(edit->path, error, "%s", path));
    const tex_file_kind kind = tex_path_status(path).kind;
    edit->is_new = kind == TEX_FILE_MISSING;
    if (kind == TEX_FILE_SPECIAL || strcmp(path, "-") == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: is a pipe or a device; name a file",
                        tex_input_name(path));
    if (edit->is_new && !tex_same_word(tex_path_extension(path), ".json"))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: there is no such file; to start a preset, end its name in .json",
                        path);
    tex_buffer text = {0};
    return adopt(edit, &text,
                 edit->is_new ? tex_edit_start_text(&text, edit, start, error)
                              : read_file(&text, path, error),
                 error);
}

tex_status tex_edit_open(tex_edit **edit, const char *path, const char *start,
                         const tex_context *context, tex_error *error) {
    *edit = calloc(1, sizeof **edit);
    if (!*edit)
        return TEX_FAIL_MEMORY(error);
    (*edit)->context = context ? *context : tex_context_defaults();
    const tex_status status = open_path(*edit, path, start, error);
    if (status != TEX_OK) {
        tex_edit_free(*edit);
        *edit = NULL;
    }
    return status;
}

void tex_edit_free(tex_edit *edit) {
    if (!edit)
        return;
    drop_steps(edit, 0, step_count(edit));
    tex_edit_free_preview(&edit->preview);
    free_version(&edit->now);
    free_version(&edit->saved);
    tex_buffer_free(&edit->history);
    tex_buffer_free(&edit->nudges);
    tex_buffer_free(&edit->fields);
    tex_buffer_free(&edit->idle_fields);
    free(edit);
}

const char *tex_edit_text(const tex_edit *edit) {
    return edit->now.text.data;
}

size_t tex_edit_revision(const tex_edit *edit) {
    return edit->revision;
}

bool tex_edit_is_new(const tex_edit *edit) {
    return edit->is_new;
}

bool tex_edit_is_modified(const tex_edit *edit) {
    return !same_text(&edit->now.text, &edit->saved.text);
}

static bool file_holds(const tex_edit *edit, const tex_edit_version *version) {
    return tex_file_holds(edit->path, version->text.data, version->text.size);
}

bool tex_edit_conflicts(const tex_edit *edit) {
    return tex_file_exists(edit->path) && !file_holds(edit, &edit->saved);
}

tex_status tex_edit_save(tex_edit *edit, bool overwrite, tex_error *error) {
    const tex_buffer *text = &edit->now.text;
    if (!file_holds(edit, &edit->now)) {
        if (!overwrite && tex_edit_conflicts(edit))
            return TEX_FAIL(error, TEX_ERROR_IO,
                            "%s: another program has changed it; reload it, or overwrite it",
                            edit->path);
        TEX_TRY(tex_file_save(edit->path, text->data, text->size, error));
    }
    edit->is_new = false;
    tex_edit_choose(edit, edit->row, edit->stop);
    if (read_version(&edit->saved, edit, text, NULL) == TEX_OK)
        return TEX_OK;
    /* It is saved, even if a file that it names has since gone. */
    edit->saved.text.size = 0;
    tex_buffer_append(&edit->saved.text, text->data, text->size);
    return tex_buffer_status(&edit->saved.text, error);
}

tex_status tex_edit_reload(tex_edit *edit, tex_error *error) {
    tex_buffer text = {0};
    TEX_TRY(adopt(edit, &text, read_file(&text, edit->path, error), error));
    edit->is_new = false;
    tex_edit_choose(edit, edit->row, edit->stop);
    return TEX_OK;
}

tex_status tex_edit_restore(tex_edit *edit, const char *path, tex_error *error) {
    tex_buffer text = {0};
    tex_status status = tex_read_file(&text, path, TEX_MAX_TEXT_BYTES, error);
    if (status == TEX_OK)
        status = tex_edit_commit(edit, &text, edit->stop, false, error);
    tex_buffer_free(&text);
    return tex_at(path, status, error);
}

tex_status tex_edit_refresh(tex_edit *edit, tex_error *error) {
    tex_edit_free_preview(&edit->preview);
    TEX_TRY(read_version(&edit->now, edit, &edit->now.text, error));
    tex_edit_choose(edit, edit->row, edit->stop);
    /* The saved text may name a file that the edited one no longer needs. */
    (void)read_version(&edit->saved, edit, &edit->saved.text, NULL);
    return TEX_OK;
}
