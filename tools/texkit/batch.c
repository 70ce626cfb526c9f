/* Keeping the results of several inputs from replacing each other, or an input. */
#include "io/format.h"
#include "outputs.h"

#include <stdlib.h>
#include <string.h>

typedef struct batch_item {
    tex_file_id file; /* the input; first, for tex_compare_file_ids */
    const char *const *input;
    char *output;
} batch_item;

/* Ignores case, as the file systems of most artists' machines do. */
static int compare_outputs(const void *a, const void *b) {
    const batch_item *first = a;
    const batch_item *second = b;
    const int order = tex_compare_paths_folded(first->output, second->output);
    return order ? order : (first->input > second->input) - (first->input < second->input);
}

static tex_status check_items(const cli_call *call, const char *suffix, batch_item *items,
                              tex_error *error) {
    const size_t count = call->input_count;
    for (size_t i = 0; i < count; i++) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, call->inputs[i], suffix, path, error));
        items[i] =
            (batch_item){tex_path_status(call->inputs[i]).id, &call->inputs[i], tex_strdup(path)};
        if (!items[i].output)
            return fail_memory(error);
    }
    qsort(items, count, sizeof *items, compare_outputs);
    for (size_t i = 1; i < count; i++) {
        if (tex_compare_paths_folded(items[i - 1].output, items[i].output) == 0)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "%s and %s would both be written to %s; rename one, or run them apart",
                            *items[i - 1].input, *items[i].input, items[i].output);
    }
    qsort(items, count, sizeof *items, tex_compare_file_ids);
    const batch_item *first = NULL; /* as the user gave them, of those that replace an input */
    bool first_is_own = false;
    for (size_t i = 0; i < count; i++) {
        const tex_file_status old = tex_path_status(items[i].output);
        const bool is_own = tex_compare_file_ids(&old.id, &items[i].file) == 0;
        if (old.kind != TEX_FILE_MISSING && !(is_own && call->options.force) &&
            (!first || items[i].input < first->input) &&
            bsearch(&old.id, items, count, sizeof *items, tex_compare_file_ids)) {
            first = &items[i];
            first_is_own = is_own;
        }
    }
    if (!first)
        return TEX_OK;
    return tex_fail(error, TEX_ERROR_ARGUMENT,
                    "%s: is an input, and the result of %s would replace it; use another folder%s",
                    first->output, *first->input, first_is_own ? ", or --force" : "");
}

static bool has_image_extension(const char *path) {
    const tex_format format = tex_format_of_extension(tex_path_extension(path));
    return format && format <= TEX_FORMAT_KTX2;
}

tex_status cli_check_batch(const cli_call *call, const char *suffix, tex_error *error) {
    const char *output = call->options.output;
    if (!output[0] || call->input_count < 2)
        return TEX_OK;
    if (strcmp(output, "-") == 0 || (has_image_extension(output) && !tex_is_folder(output)))
        return tex_fail(
            error, TEX_ERROR_ARGUMENT,
            "-o %s names one file, but there are %zu inputs; name a folder, such as out/", output,
            call->input_count);
    batch_item *items = calloc(call->input_count, sizeof *items);
    const tex_status status = items ? check_items(call, suffix, items, error) : fail_memory(error);
    for (size_t i = 0; items && i < call->input_count; i++)
        free(items[i].output);
    free(items);
    return status;
}
