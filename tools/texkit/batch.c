/* What is checked before the results of several inputs are written. */
#include "core/path.h"
#include "maps/operation.h"
#include "outputs.h"
#include "platform/libc.h"

#include <stdlib.h>
#include <string.h>

static tex_status check_outputs(const cli_call *call, const char *suffix, char **outputs,
                                tex_error *error) {
    for (size_t i = 0; i < call->input_count; i++) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, call->inputs[i], suffix, path, error));
        outputs[i] = tex_strdup(path);
        if (!outputs[i])
            return fail_memory(error);
        if (!call->options.force && tex_same_file(call->inputs[i], path))
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "%s: is an input; use another folder, or replace it with --force",
                            path);
    }
    return tex_check_batch(call->inputs, (const char *const *)outputs, call->input_count, error);
}

static bool has_image_extension(const char *path) {
    const char *dot = strrchr(cli_file_name(path), '.');
    for (tex_format format = TEX_FORMAT_PNG; dot && format <= TEX_FORMAT_KTX2; format++) {
        if (tex_strcasecmp(dot + 1, tex_format_extension(format)) == 0 ||
            tex_strcasecmp(dot + 1, tex_format_name(format)) == 0)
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
    char **outputs = calloc(call->input_count, sizeof *outputs);
    if (!outputs)
        return fail_memory(error);
    const tex_status status = check_outputs(call, suffix, outputs, error);
    for (size_t i = 0; i < call->input_count; i++)
        free(outputs[i]);
    free(outputs);
    return status;
}
