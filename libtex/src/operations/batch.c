/* Keeping the results of several inputs from replacing each other, or an input. */
#include <tex/operation.h>

#include "core/common.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct batch_item {
    const char *input;
    const char *output;
    dev_t device; /* with `inode`, which file the input is; both 0 for a missing one */
    ino_t inode;
} batch_item;

static batch_item item_for(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (batch_item){.input = path};
    return (batch_item){.input = path, .device = status.st_dev, .inode = status.st_ino};
}

/* Ignores case, as the file systems of most artists' machines do. */
static int compare_outputs(const void *a, const void *b) {
    return strcasecmp(((const batch_item *)a)->output, ((const batch_item *)b)->output);
}

static int compare_inputs(const void *a, const void *b) {
    const batch_item *first = a;
    const batch_item *second = b;
    if (first->device != second->device)
        return first->device < second->device ? -1 : 1;
    return (first->inode > second->inode) - (first->inode < second->inode);
}

static tex_status check_outputs_differ(batch_item *items, size_t count, tex_error *error) {
    qsort(items, count, sizeof *items, compare_outputs);
    for (size_t i = 1; i < count; i++) {
        if (compare_outputs(&items[i - 1], &items[i]) == 0)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "%s and %s would both be written to %s; rename one, or run them apart",
                            items[i - 1].input, items[i].input, items[i].output);
    }
    return TEX_OK;
}

static tex_status check_inputs_survive(batch_item *items, size_t count, tex_error *error) {
    qsort(items, count, sizeof *items, compare_inputs);
    for (size_t i = 0; i < count; i++) {
        const batch_item old = item_for(items[i].output);
        if (old.inode && compare_inputs(&old, &items[i]) != 0 &&
            bsearch(&old, items, count, sizeof *items, compare_inputs))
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
    for (size_t i = 0; i < count; i++) {
        items[i] = item_for(inputs[i]);
        items[i].output = outputs[i];
    }
    tex_status status = check_outputs_differ(items, count, error);
    if (status == TEX_OK)
        status = check_inputs_survive(items, count, error);
    free(items);
    return status;
}
