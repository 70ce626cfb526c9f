/* Keeping the results of several inputs from replacing each other, or an input. */
#include "maps/operation.h"

#include "core/path.h"

#include <stdlib.h>

typedef struct batch_item {
    tex_file_id file; /* the input; first, for tex_compare_file_ids */
    size_t index;
    const char *input;
    const char *output;
} batch_item;

/* Ignores case, as the file systems of most artists' machines do. */
static int compare_outputs(const void *a, const void *b) {
    const batch_item *first = a;
    const batch_item *second = b;
    const int order = tex_compare_paths_folded(first->output, second->output);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

static tex_status check_outputs_differ(batch_item *items, size_t count, tex_error *error) {
    qsort(items, count, sizeof *items, compare_outputs);
    for (size_t i = 1; i < count; i++) {
        if (tex_compare_paths_folded(items[i - 1].output, items[i].output) == 0)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "%s and %s would both be written to %s; rename one, or run them apart",
                            items[i - 1].input, items[i].input, items[i].output);
    }
    return TEX_OK;
}

static tex_status check_inputs_survive(batch_item *items, size_t count, tex_error *error) {
    qsort(items, count, sizeof *items, tex_compare_file_ids);
    for (size_t i = 0; i < count; i++) {
        const tex_file_status old = tex_path_status(items[i].output);
        if (old.kind != TEX_FILE_MISSING && tex_compare_file_ids(&old.id, &items[i].file) != 0 &&
            bsearch(&old.id, items, count, sizeof *items, tex_compare_file_ids))
            return TEX_FAIL(
                error, TEX_ERROR_ARGUMENT,
                "the result of %s would replace %s, which is an input too; use another folder",
                items[i].input, items[i].output);
    }
    return TEX_OK;
}

tex_status tex_check_batch(const char *const *inputs, const char *const *outputs, size_t count,
                           tex_error *error) {
    batch_item *items = calloc(count + 1, sizeof *items);
    if (!items)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        items[i] = (batch_item){tex_path_status(inputs[i]).id, i, inputs[i], outputs[i]};
    tex_status status = check_outputs_differ(items, count, error);
    if (status == TEX_OK)
        status = check_inputs_survive(items, count, error);
    free(items);
    return status;
}
