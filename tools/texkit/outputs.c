#include "outputs.h"

#include "messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

tex_status cli_should_draw(const cli_call *call, bool *draw, tex_error *error) {
    const bool asked = cli_given(call, "display");
    *draw = asked || !call->options.output[0];
    if (*draw && call->options.json)
        return tex_fail(
            error, TEX_ERROR_ARGUMENT,
            "--json and a picture would share standard output; use -o without --display");
    if (*draw && !asked && !isatty(STDOUT_FILENO))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "the output is no terminal; name a file with -o, write to the pipe with "
                        "-o -, or draw anyway with --display");
    if (strcmp(call->options.output, "-") == 0 && isatty(STDOUT_FILENO))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "-o - would write a file's bytes to the terminal; pipe it, or drop -o");
    return TEX_OK;
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool output_is_folder(const cli_call *call) {
    const char *output = call->options.output;
    struct stat status;
    if (strcmp(output, "-") == 0)
        return false;
    return (call->command->most_inputs == SIZE_MAX && call->input_count > 1) ||
           !*file_name(output) || (stat(output, &status) == 0 && S_ISDIR(status.st_mode));
}

tex_status cli_output_path(const cli_call *call, const char *input, const char *suffix,
                           char path[TEX_TEXT_SIZE], tex_error *error) {
    const char *output = call->options.output;
    if (!output_is_folder(call)) {
        memcpy(path, output, TEX_TEXT_SIZE);
        return TEX_OK;
    }
    const char *name = strcmp(input, "-") == 0 ? "stdin" : file_name(input);
    const char *dot = strrchr(name, '.');
    const size_t stem = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    const tex_format format = call->write.format ? call->write.format : TEX_FORMAT_PNG;
    if (snprintf(path, TEX_TEXT_SIZE, "%s%s%.*s%s.%s", output, *file_name(output) ? "/" : "",
                 (int)stem, name, suffix, tex_format_extension(format)) >= TEX_TEXT_SIZE)
        return tex_fail(error, TEX_ERROR_LIMIT, "%s: the output's path is too long; shorten it",
                        input);
    return TEX_OK;
}

static const char *describe_channels(uint32_t channels) {
    static const char *const names[] = {"grey", "grey and alpha", "RGB", "RGBA"};
    return names[channels - 1];
}

tex_status cli_save(cli_call *call, tex_stream *stream, const char *path, report_node **entry,
                    tex_error *error) {
    const bool piped = strcmp(path, "-") == 0;
    if (piped && call->options.engine != TEX_ENGINE_NONE && call->options.engine != TEX_ENGINE_GLSL)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--engine writes settings beside a file; give -o a path, not -");
    const tex_shape shape = tex_stream_shape(stream);
    const tex_meaning meaning = tex_stream_meaning(stream);
    cli_hold_interrupts();
    tex_status status = tex_stream_save(stream, path, &call->write, error);
    if (status == TEX_OK)
        status = tex_engine_write_settings(call->options.engine, path, shape, meaning,
                                           &call->context, error);
    cli_release_interrupts();
    TRY(status);
    if (!piped && isatty(STDERR_FILENO))
        cli_note(call, "wrote %s (%ux%u, %s)", path, shape.width, shape.height,
                 describe_channels(shape.channels));
    report_node *output = report_object(report_array(call->report, "outputs"), NULL);
    report_text(output, "path", path);
    report_number(output, "width", shape.width);
    report_number(output, "height", shape.height);
    report_number(output, "channels", shape.channels);
    if (entry)
        *entry = output;
    return TEX_OK;
}

tex_status cli_deliver(cli_call *call, tex_stream *stream, const term_panel *source,
                       const char *input, const char *suffix, tex_error *error) {
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    term_panel panels[2] = {source ? *source : (term_panel){0}, {.label = call->command->name}};
    if (draw)
        TRY(tex_stream_snapshot(stream, &panels[1].image, error));
    if (call->options.output[0]) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, input, suffix, path, error));
        TRY(cli_save(call, stream, path, NULL, error));
    }
    cli_show_progress(NULL);
    const size_t first = panels[0].image ? 0 : 1;
    return draw ? term_show(&panels[first], 2 - first, call->options.display, error) : TEX_OK;
}

typedef struct planned_output {
    char *path;
    const char *input;
} planned_output;

/* Ignores case, as the file systems of most artists' machines do. */
static int compare_outputs(const void *a, const void *b) {
    return strcasecmp(((const planned_output *)a)->path, ((const planned_output *)b)->path);
}

static tex_status plan_outputs(const cli_call *call, const char *suffix, planned_output *plan,
                               tex_error *error) {
    for (size_t i = 0; i < call->input_count; i++) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, call->inputs[i], suffix, path, error));
        plan[i] = (planned_output){strdup(path), call->inputs[i]};
        if (!plan[i].path)
            return tex_fail(error, TEX_ERROR_MEMORY, "out of memory");
    }
    qsort(plan, call->input_count, sizeof *plan, compare_outputs);
    for (size_t i = 1; i < call->input_count; i++) {
        if (compare_outputs(&plan[i - 1], &plan[i]) == 0)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "%s and %s would both be written to %s; rename one, or run them apart",
                            plan[i - 1].input, plan[i].input, plan[i].path);
    }
    return TEX_OK;
}

static tex_status check_outputs_differ(const cli_call *call, const char *suffix, tex_error *error) {
    planned_output *plan = calloc(call->input_count, sizeof *plan);
    if (!plan)
        return tex_fail(error, TEX_ERROR_MEMORY, "out of memory");
    const tex_status status = plan_outputs(call, suffix, plan, error);
    for (size_t i = 0; i < call->input_count; i++)
        free(plan[i].path);
    free(plan);
    return status;
}

tex_status cli_each_input(cli_call *call, const char *suffix, cli_operation *operation,
                          const void *params, tex_error *error) {
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    if (call->options.output[0])
        TRY(check_outputs_differ(call, suffix, error));
    for (size_t i = 0; i < call->input_count; i++) {
        const char *input = call->inputs[i];
        term_panel source = {.label = file_name(input)};
        tex_stream *stream = NULL;
        cli_show_progress(source.label);
        tex_status status = tex_stream_open(&stream, input, &call->context, error);
        /* Only `convert` has no suffix, and its result looks like its source. */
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
