#include "check/baseline.h"

#include "check/patterns.h"
#include "io/replace.h"
#include "params/settings.h"

#include <stdlib.h>
#include <string.h>

/* A code is kept as text, so that one from a later release survives an update. */
typedef struct entry {
    char *file;
    char code[48];
    bool replaced;
} entry;

static entry *entries_of(const tex_baseline *baseline) {
    return (entry *)(void *)baseline->entries.data;
}

static size_t count_of(const tex_baseline *baseline) {
    return baseline->entries.size / sizeof(entry);
}

static int compare_entries(const void *a, const void *b) {
    const entry *first = a;
    const entry *second = b;
    const int order = strcmp(first->file, second->file);
    return order ? order : strcmp(first->code, second->code);
}

static void sort(tex_baseline *baseline) {
    if (count_of(baseline) > 1)
        qsort(entries_of(baseline), count_of(baseline), sizeof(entry), compare_entries);
}

/* JSON holds only UTF-8, so a name that is not goes by the spelling that check prints. */
static tex_status add(tex_baseline *baseline, const char *file, const char *code,
                      tex_error *error) {
    entry added = {.file = tex_strdup(file)};
    if (!added.file)
        return TEX_FAIL_MEMORY(error);
    tex_make_printable(added.file);
    tex_format_text(added.code, sizeof added.code, "%s", code);
    tex_buffer_append(&baseline->entries, &added, sizeof added);
    if (baseline->entries.failed)
        free(added.file);
    return tex_buffer_status(&baseline->entries, error);
}

static tex_status read_entries(tex_baseline *baseline, const tex_json *root, tex_error *error) {
    static const char *const own_keys[] = {"findings", NULL};
    const tex_json *list = tex_json_get(root, "findings");
    if (tex_json_type_of(list) != TEX_JSON_ARRAY)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is not a baseline, since it has no list of findings; name another file");
    TEX_TRY(
        tex_settings_read(&(tex_document){root, baseline->path}, root, NULL, 0, own_keys, error));
    TEX_JSON_EACH(item, list) {
        const char *file = tex_json_string(tex_json_get(item, "file"));
        const char *code = tex_json_string(tex_json_get(item, "code"));
        if (!file || !code)
            return tex_json_at(
                root, item, TEX_FAIL(error, TEX_ERROR_ARGUMENT, "needs a \"file\" and a \"code\""),
                error);
        TEX_TRY(add(baseline, file, code, error));
    }
    sort(baseline);
    TEX_JSON_EACH(member, root) {
        if (member == list || tex_same_word(tex_json_key(member), "version"))
            continue;
        tex_buffer_add(&baseline->remarks, "  ");
        tex_json_quote(&baseline->remarks, tex_json_key(member));
        tex_buffer_add(&baseline->remarks, ": ");
        tex_json_print(&baseline->remarks, member);
        tex_buffer_add(&baseline->remarks, ",\n");
    }
    return tex_buffer_status(&baseline->remarks, error);
}

tex_status tex_baseline_load(tex_baseline *baseline, const char *path, bool may_be_missing,
                             tex_error *error) {
    *baseline = (tex_baseline){.path = path};
    const tex_file_status file = tex_path_status(path);
    if (may_be_missing && file.size == 0 && file.kind != TEX_FILE_FOLDER)
        return TEX_OK;
    tex_json *root = NULL;
    TEX_TRY(tex_json_load(&root, path, error));
    const tex_status status = read_entries(baseline, root, error);
    tex_json_free(root);
    return tex_at(path, status, error);
}

void tex_baseline_free(tex_baseline *baseline) {
    for (size_t i = 0; i < count_of(baseline); i++)
        free(entries_of(baseline)[i].file);
    tex_buffer_free(&baseline->entries);
    tex_buffer_free(&baseline->remarks);
}

/* The entries of one image. */
typedef struct entry_run {
    char file[TEX_TEXT_SIZE];
    size_t first, end;
} entry_run;

static tex_status find_run(entry_run *run, const tex_baseline *baseline, const char *image_path,
                           tex_error *error) {
    TEX_TRY(tex_path_seen_from(run->file, baseline->path, image_path, error));
    tex_make_printable(run->file);
    const entry *entries = entries_of(baseline);
    run->first = 0;
    for (size_t end = count_of(baseline); run->first < end;) {
        const size_t middle = (run->first + end) / 2;
        if (strcmp(entries[middle].file, run->file) < 0)
            run->first = middle + 1;
        else
            end = middle;
    }
    run->end = run->first;
    while (run->end < count_of(baseline) && strcmp(entries[run->end].file, run->file) == 0)
        run->end++;
    return TEX_OK;
}

tex_status tex_baseline_apply(const tex_baseline *baseline, tex_audited_file *file, size_t *stale,
                              tex_error *error) {
    if (count_of(baseline) == 0)
        return TEX_OK;
    entry_run run;
    TEX_TRY(find_run(&run, baseline, file->path, error));
    for (size_t i = run.first; i < run.end; i++) {
        bool found = false;
        for (size_t f = 0; f < file->findings.count; f++) {
            tex_finding *finding = &file->findings.items[f];
            if (strcmp(finding->code, entries_of(baseline)[i].code) == 0)
                found = finding->accepted = true;
        }
        *stale += !found;
    }
    return TEX_OK;
}

static tex_status gather(tex_baseline *fresh, tex_baseline *old, const tex_audit *audit,
                         tex_error *error) {
    for (size_t i = 0; i < audit->count; i++) {
        const tex_audited_file *file = &audit->files[i];
        if (file->outcome != TEX_AUDIT_CHECKED && file->outcome != TEX_AUDIT_EXCLUDED)
            continue;
        entry_run run;
        TEX_TRY(find_run(&run, old, file->path, error));
        for (size_t e = run.first; e < run.end; e++)
            entries_of(old)[e].replaced = true;
        for (size_t f = 0; f < file->findings.count; f++) {
            const tex_finding *finding = &file->findings.items[f];
            if (finding->severity != TEX_NOTE && !finding->fixed)
                TEX_TRY(add(fresh, run.file, finding->code, error));
        }
    }
    for (size_t i = 0; i < count_of(old); i++) {
        const entry *kept = &entries_of(old)[i];
        char path[TEX_TEXT_SIZE];
        if (!kept->replaced && tex_path_beside(path, old->path, kept->file, NULL) == TEX_OK &&
            tex_file_exists(path))
            TEX_TRY(add(fresh, kept->file, kept->code, error));
    }
    sort(fresh);
    return TEX_OK;
}

/* An entry a line, so that version control can show and merge changes. */
static tex_status save(const tex_baseline *baseline, tex_error *error) {
    const entry *entries = entries_of(baseline);
    tex_buffer json = {0};
    tex_buffer_print(&json, "{\n  \"version\": %d,\n%s  \"findings\": [", TEX_JSON_VERSION,
                     baseline->remarks.size ? baseline->remarks.data : "");
    for (size_t i = 0; i < count_of(baseline); i++) {
        if (i > 0 && compare_entries(&entries[i - 1], &entries[i]) == 0)
            continue;
        tex_buffer_print(&json, "%s\n    {\"file\": ", i ? "," : "");
        tex_json_quote(&json, entries[i].file);
        tex_buffer_print(&json, ", \"code\": ");
        tex_json_quote(&json, entries[i].code);
        tex_buffer_print(&json, "}");
    }
    tex_buffer_print(&json, "%s]\n}\n", count_of(baseline) ? "\n  " : "");
    const tex_status status =
        tex_file_replace(baseline->path, &json, (tex_replace_rule){.is_source = true}, error);
    tex_buffer_free(&json);
    return status;
}

tex_status tex_baseline_update(tex_baseline *baseline, const tex_audit *audit, tex_error *error) {
    tex_baseline fresh = {.path = baseline->path, .remarks = baseline->remarks};
    baseline->remarks = (tex_buffer){0};
    const tex_status status = gather(&fresh, baseline, audit, error);
    tex_baseline_free(baseline);
    *baseline = fresh;
    return status == TEX_OK ? save(baseline, error) : status;
}
