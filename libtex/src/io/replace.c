#include "io/replace.h"

#include "core/path.h"
#include "params/json.h"

#include <string.h>

static bool starts_as_json(const char *path) {
    char start[64] = "";
    FILE *file = tex_fopen(path, "r");
    const size_t size = file ? fread(start, 1, sizeof start - 1, file) : 0;
    tex_input_close(file);
    const char *text = "";
    return tex_as_text(&text, start, size, NULL) == TEX_OK && *tex_skip_space(text) == '{';
}

/* Rules without recipes or variables, the first of them for a file. */
static bool is_depfile(const char *text) {
    const size_t first = strcspn(text, ":\n");
    bool valid = strcspn(text, "./") < first && !strpbrk(text, "=;\t") && !strchr("{[#", *text);
    for (const char *line = text; valid && *(line = tex_skip_space(line));) {
        const char *end = line + strcspn(line, "\n");
        valid = memchr(line, ':', (size_t)(end - line)) != NULL;
        while (*end && end[end[-1] == '\r' ? -2 : -1] == '\\')
            end += 1 + strcspn(end + 1, "\n");
        line = end;
    }
    return valid;
}

static tex_status is_of_kind(bool *same, const char *path, tex_replaceable kind, tex_error *error) {
    tex_buffer text = {0};
    tex_json *root = NULL;
    tex_status status = tex_read_file(&text, path, TEX_MAX_TEXT_BYTES, NULL);
    if (status == TEX_OK && kind == TEX_REPLACES_PRESET)
        status = tex_json_parse(&root, text.data, text.size, NULL);
    *same = status == TEX_OK && (root ? tex_json_get(root, "stops") || tex_json_get(root, "rows")
                                      : strlen(text.data) == text.size && is_depfile(text.data));
    tex_json_free(root);
    tex_buffer_free(&text);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_check_replace(const char *path, tex_replace_rule rule, tex_error *error) {
    static const char *const reasons[] = {[TEX_REPLACES_NO_JSON] = "is JSON, not an image",
                                          [TEX_REPLACES_PRESET] = "is not a ramp preset",
                                          [TEX_REPLACES_DEPFILE] = "is not a depfile",
                                          [TEX_REPLACES_NOTHING] = "holds something else"};
    if (rule.replaces == TEX_REPLACES_ANY || strcmp(path, "-") == 0)
        return TEX_OK;
    const tex_file_status old = rule.chosen ? tex_link_status(path) : tex_path_status(path);
    if (rule.replaces == TEX_REPLACES_SETTINGS)
        return old.kind != TEX_FILE_SPECIAL
                   ? TEX_OK
                   : TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                              "%s: is a link or a pipe, which is not followed here; delete it",
                              path);
    bool allowed = old.kind != TEX_FILE_REGULAR || old.size == 0;
    if (rule.replaces == TEX_REPLACES_NOTHING)
        allowed = old.kind == TEX_FILE_MISSING;
    else if (!allowed && rule.replaces == TEX_REPLACES_NO_JSON)
        allowed = !starts_as_json(path);
    else if (!allowed)
        TEX_TRY(is_of_kind(&allowed, path, rule.replaces, error));
    return allowed ? TEX_OK
                   : TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                              "%s: %s, and is kept; write elsewhere, or replace it with --force",
                              path, reasons[rule.replaces]);
}
