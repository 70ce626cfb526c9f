#include "io/replace.h"
#include "material/job.h"

#include <string.h>

/* Make would act on these however they were escaped, or Ninja would misread the escape. */
static const char UNSPEAKABLE[] = ";=|\\*?";

/* Make takes these as they are, but Ninja 1.11 has no way to spell them. */
static const char ENDS_A_NAME_FOR_NINJA[] = "&'\"<>^`";

static tex_status print_path(tex_buffer *text, const char *path, bool is_target, tex_error *error) {
    /* A leading ~ would be a home folder, and a leading dot could name one of Make's own targets.
     */
    if (path[0] == '~' || (path[0] == '.' && !strchr(path, '/')))
        tex_buffer_print(text, "./");
    for (const char *c = path; *c; c++) {
        const bool is_archive = *c == ')' && !c[1];
        if ((uint8_t)*c < ' ' || strchr(UNSPEAKABLE, *c) || is_archive || (is_target && *c == '%'))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "%s: a depfile cannot hold the '%c' in this path; rename the file",
                            path, *c);
        const char *escape = strchr(" #:", *c) ? "\\" : "";
        tex_buffer_print(text, "%s%c", *c == '$' ? "$" : escape, *c);
    }
    return TEX_OK;
}

static void warn_of_ninja(const char *path, const tex_context *context) {
    const char *found = strpbrk(path, ENDS_A_NAME_FOR_NINJA);
    if (found)
        tex_notify(context, TEX_WARNING,
                   "%s: Ninja cannot read the '%c' in this path from a depfile, and would build "
                   "for ever; rename the file, or use Make",
                   path, *found);
}

static tex_status print_rule(tex_buffer *text, const tex_job_record *record,
                             const tex_context *context, tex_error *error) {
    if (record->result.output_count == 0)
        return TEX_OK;
    for (size_t i = 0; i < record->result.output_count; i++) {
        if (i == 0)
            warn_of_ninja(record->outputs[i].path, context);
        TEX_TRY(print_path(text, record->outputs[i].path, true, error));
        tex_buffer_print(text, "%s", i + 1 < record->result.output_count ? " " : ":");
    }
    for (size_t i = 0; i < record->inputs.count; i++) {
        warn_of_ninja(record->inputs.paths[i], context);
        tex_buffer_print(text, " \\\n  ");
        TEX_TRY(print_path(text, record->inputs.paths[i], false, error));
    }
    tex_buffer_print(text, "\n");
    return TEX_OK;
}

/* With a rule of its own, an input that is later deleted does not stop Make. */
static tex_status print_empty_rules(tex_buffer *text, const tex_job_record *record,
                                    tex_error *error) {
    for (size_t i = 1; i < record->inputs.count; i++) {
        if (strchr(record->inputs.paths[i], '%'))
            continue;
        TEX_TRY(print_path(text, record->inputs.paths[i], true, error));
        tex_buffer_print(text, ":\n");
    }
    return TEX_OK;
}

tex_status tex_write_depfile(const char *path, tex_job_record *const *records, size_t count,
                             const tex_context *context, tex_error *error) {
    tex_buffer text = {0};
    tex_status status = TEX_OK;
    for (size_t i = 0; i < count && status == TEX_OK; i++)
        status = print_rule(&text, records[i], context, error);
    for (size_t i = 0; i < count && status == TEX_OK; i++)
        status = print_empty_rules(&text, records[i], error);
    if (status == TEX_OK)
        status = tex_file_replace(path, &text, (tex_replace_rule){0}, error);
    tex_buffer_free(&text);
    return status;
}
