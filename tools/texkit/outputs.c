#include "outputs.h"

#include "engine/settings.h"
#include "io/replace.h"
#include "messages.h"
#include "platform/console.h"
#include "watch.h"

#include <stdio.h>
#include <string.h>

tex_status cli_should_draw(const cli_call *call, bool *draw, tex_error *error) {
    const bool asked = cli_given(call, "display");
    *draw = asked || !call->options.output[0];
    if (*draw && call->options.json)
        return tex_fail(
            error, TEX_ERROR_ARGUMENT,
            "--json and a picture would share standard output; use -o without --display");
    if (*draw && !asked && !tex_is_terminal(stdout))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "the output is no terminal; name a file with -o, write to the pipe with "
                        "-o -, or draw anyway with --display");
    if (strcmp(call->options.output, "-") == 0 && tex_is_terminal(stdout))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "-o - would write a file's bytes to the terminal; pipe it, or drop -o");
    return TEX_OK;
}

static bool is_batch(const cli_call *call) {
    return call->command->most_inputs == SIZE_MAX && !(call->command->traits & CLI_JOINS_INPUTS) &&
           call->input_count > 1;
}

static bool output_is_folder(const cli_call *call) {
    const char *output = call->options.output;
    return strcmp(output, "-") != 0 &&
           (is_batch(call) || !*tex_path_name(output) || tex_is_folder(output));
}

/* A batch's own inputs are left to cli_check_batch, which looks at each only once. */
static bool is_input(const cli_call *call, const char *path) {
    bool found = false;
    for (size_t i = 0; i < call->input_count && !is_batch(call); i++)
        found = found || tex_same_file(call->inputs[i], path);
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        /* A channel may follow the name, as in orm.png:g. */
        char file[TEX_TEXT_SIZE];
        tex_format_text(file, sizeof file, "%s", flag->value);
        while (!tex_file_exists(file) && strrchr(file, ':'))
            *strrchr(file, ':') = '\0';
        found = found || (strcmp(flag->param->key, "output") != 0 && tex_same_file(file, path));
    }
    return found;
}

tex_status cli_output_path(const cli_call *call, const char *input, const char *suffix,
                           char path[TEX_TEXT_SIZE], tex_error *error) {
    const char *output = call->options.output;
    if (!output_is_folder(call)) {
        memcpy(path, output, TEX_TEXT_SIZE);
        return TEX_OK;
    }
    const char *name = strcmp(input, "-") == 0 ? "stdin" : tex_path_name(input);
    const char *dot = strrchr(name, '.');
    const size_t stem = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    const tex_format format = call->write.format ? call->write.format : TEX_FORMAT_PNG;
    return tex_path_format(path, error, "%s%s%.*s%s.%s", output, *tex_path_name(output) ? "/" : "",
                           (int)stem, name, suffix, tex_format_extension(format));
}

static tex_bits bits_asked(const cli_call *call) {
    tex_bits bits = TEX_BITS_KEEP;
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        if (strcmp(flag->param->key, "bits") == 0)
            bits = strstr(flag->value, "16") ? TEX_BITS_16 : TEX_BITS_8;
    }
    return bits;
}

tex_status cli_save(cli_call *call, tex_stream *stream, const char *path, report_node **entry,
                    tex_error *error) {
    static const char *const channels[] = {"grey", "grey and alpha", "RGB", "RGBA"};
    const bool piped = strcmp(path, "-") == 0;
    if (piped && tex_engine_has_settings(call->options.engine))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--engine writes settings beside a file; give -o a path, not -");
    if (call->watched && watch_reads(call->watched, path)) {
        call->watched->feeds_back = true;
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s: is an input, so --watch would change it for ever; write elsewhere",
                        path);
    }
    const tex_replace_rule rule = {call->options.force ? TEX_REPLACES_ANY : TEX_REPLACES_NO_JSON,
                                   output_is_folder(call), is_input(call, path)};
    if (rule.chosen && rule.is_source && !call->options.force)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s: is an input; use another folder, or replace it with --force", path);
    tex_write_params write = call->write;
    TRY(tex_engine_fit_file(call->options.engine, stream, path, bits_asked(call), &write, error));
    const tex_shape shape = tex_stream_shape(stream);
    const tex_meaning meaning = tex_stream_meaning(stream);
    cli_hold_interrupts();
    tex_status status = tex_stream_replace(stream, path, &write, rule, error);
    if (status == TEX_OK)
        status = tex_engine_write_settings(call->options.engine, path, shape, meaning,
                                           &call->context, error);
    cli_release_interrupts();
    TRY(status);
    if (call->watched)
        TRY(watch_add_output(call->watched, path, error));
    if (!piped && tex_is_terminal(stderr))
        cli_note(call, "wrote %s (%ux%u, %s)", path, shape.width, shape.height,
                 channels[shape.channels - 1]);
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
                       const char *input, const char *suffix, report_node **entry,
                       tex_error *error) {
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    /* A packed map keeps data in alpha. Only `convert` has no suffix, and it changes no picture. */
    const tex_role role = tex_stream_meaning(stream).role;
    term_panel panels[2] = {
        source ? *source : (term_panel){0},
        {.label = *suffix || !source ? call->command->name : source->label,
         .opaque = role == TEX_ROLE_NORMAL || role == TEX_ROLE_DATA},
    };
    panels[0].opaque = panels[1].opaque;
    if (draw)
        TRY(tex_stream_snapshot(stream, &panels[1].image, error));
    if (call->options.output[0]) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, input, suffix, path, error));
        TRY(cli_save(call, stream, path, entry, error));
    }
    cli_show_progress(NULL);
    const size_t first = panels[0].image ? 0 : 1;
    return draw ? term_show(&panels[first], 2 - first, call->options.display, error) : TEX_OK;
}
