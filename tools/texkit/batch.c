/* Several inputs: what is checked before anything is written, and the loop over them. */
#include "messages.h"
#include "outputs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct batch_item {
    const char *input;
    char *output;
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
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "%s and %s would both be written to %s; rename one, or run them apart",
                            items[i - 1].input, items[i].input, items[i].output);
    }
    return TEX_OK;
}

/* An output may replace its own input, which is read first. */
static tex_status check_inputs_survive(batch_item *items, size_t count, tex_error *error) {
    qsort(items, count, sizeof *items, compare_inputs);
    for (size_t i = 0; i < count; i++) {
        const batch_item old = item_for(items[i].output);
        if (old.inode && compare_inputs(&old, &items[i]) != 0 &&
            bsearch(&old, items, count, sizeof *items, compare_inputs))
            return tex_fail(
                error, TEX_ERROR_ARGUMENT,
                "the result of %s would replace %s, which is an input too; use another folder",
                items[i].input, items[i].output);
    }
    return TEX_OK;
}

static tex_status check_items(const cli_call *call, const char *suffix, batch_item *items,
                              tex_error *error) {
    for (size_t i = 0; i < call->input_count; i++) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, call->inputs[i], suffix, path, error));
        items[i] = item_for(call->inputs[i]);
        items[i].output = strdup(path);
        if (!items[i].output)
            return fail_memory(error);
    }
    TRY(check_outputs_differ(items, call->input_count, error));
    return check_inputs_survive(items, call->input_count, error);
}

static bool has_image_extension(const char *path) {
    const char *dot = strrchr(cli_file_name(path), '.');
    for (tex_format format = TEX_FORMAT_PNG; dot && format <= TEX_FORMAT_KTX2; format++) {
        if (strcasecmp(dot + 1, tex_format_extension(format)) == 0 ||
            strcasecmp(dot + 1, tex_format_name(format)) == 0)
            return true;
    }
    return false;
}

tex_status cli_check_batch(const cli_call *call, const char *suffix, tex_error *error) {
    const char *output = call->options.output;
    if (!output[0] || call->input_count < 2)
        return TEX_OK;
    if (strcmp(output, "-") == 0 || (has_image_extension(output) && !cli_is_folder(output)))
        return tex_fail(
            error, TEX_ERROR_ARGUMENT,
            "-o %s names one file, but there are %zu inputs; name a folder, such as out/", output,
            call->input_count);
    batch_item *items = calloc(call->input_count, sizeof *items);
    if (!items)
        return fail_memory(error);
    const tex_status status = check_items(call, suffix, items, error);
    for (size_t i = 0; i < call->input_count; i++)
        free(items[i].output);
    free(items);
    return status;
}

tex_status cli_each_input(cli_call *call, const char *suffix, cli_operation *operation,
                          const void *params, tex_error *error) {
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    TRY(cli_check_batch(call, suffix, error));
    for (size_t i = 0; i < call->input_count; i++) {
        const char *input = call->inputs[i];
        term_panel source = {.label = cli_file_name(input)};
        tex_stream *stream = NULL;
        cli_show_progress(source.label);
        tex_status status = tex_stream_open(&stream, input, &call->context, error);
        if (status == TEX_OK && draw && *suffix)
            status = tex_stream_snapshot(stream, &source.image, error);
        if (status == TEX_OK)
            status = operation(call, stream, input, params, error);
        if (status == TEX_OK)
            status = cli_deliver(call, stream, &source, input, suffix, error);
        tex_stream_close(stream);
        if (status != TEX_OK)
            cli_print_error(call, error);
    }
    return TEX_OK;
}
