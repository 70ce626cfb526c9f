#include "operation.h"

#include "messages.h"
#include "outputs.h"

#include <string.h>

/* Where neither a flag nor a preset says which way green points, the engine does. */
static tex_status configure(cli_call *call, tex_operation_call *work, tex_error *error) {
    const tex_param_table *table = work->operation->table();
    tex_green *green = NULL;
    if (work->operation->makes_normals) {
        green = (void *)((char *)work->params + tex_params_find(table, "green")->offset);
        *green = TEX_GREEN_AUTO;
    }
    TRY(cli_configure(call, table, work->params, error));
    if (green && *green == TEX_GREEN_AUTO)
        *green = tex_engine_green(call->options.engine);
    for (size_t i = 0; i < table->count; i++)
        work->stated |= (uint64_t)cli_given(call, table->params[i].key) << i;
    return TEX_OK;
}

static tex_status needs_meaning(const cli_call *call, const char *input, bool *needs,
                                tex_error *error) {
    tex_format format = TEX_FORMAT_AUTO;
    if (call->options.output[0]) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, input, call->command->operation->suffix, path, error));
        TRY(tex_format_for_path(&format, path, call->write.format, error));
    }
    *needs = format == TEX_FORMAT_DDS || format == TEX_FORMAT_KTX2 ||
             tex_engine_has_settings(call->options.engine);
    return TEX_OK;
}

/* `entry` is the output's own, or NULL if the result was only drawn. */
static void report_measures(cli_call *call, const tex_operation_call *work, const char *input,
                            report_node *entry) {
    if (work->measure_count && work->operation->measure_list) {
        entry = report_object(report_array(call->report, work->operation->measure_list), NULL);
        report_text(entry, "input", input);
    }
    for (size_t i = 0; entry && i < work->measure_count; i++) {
        const tex_measure *measure = &work->measures[i];
        if (measure->type == TEX_MEASURE_TEXT)
            report_text(entry, measure->key, measure->text);
        else if (measure->type == TEX_MEASURE_TRUTH)
            report_bool(entry, measure->key, measure->number != 0);
        else
            report_number(entry, measure->key, measure->number);
    }
}

/* `name` is the first input, or what an operation without one names its output after. */
static tex_status make(cli_call *call, tex_operation_call *work, const char *name, bool draw,
                       tex_stream **stream, tex_error *error) {
    const tex_operation *operation = work->operation;
    term_panel source = {.label = cli_file_name(name)};
    if (operation->inputs[0]) {
        cli_show_progress(source.label);
        TRY(tex_stream_open(stream, name, &call->context, error));
    }
    if (operation->inputs[1])
        TRY(tex_stream_open(&work->second, call->inputs[1], &call->context, error));
    if (*stream && draw && *operation->suffix)
        TRY(tex_stream_snapshot(*stream, &source.image, error));
    TRY(needs_meaning(call, name, &work->needs_meaning, error));
    TRY(tex_operation_apply(stream, work, error));
    report_node *entry = NULL;
    TRY(cli_deliver_entry(call, *stream, &source, name, operation->suffix, &entry, error));
    report_measures(call, work, name, entry);
    return TEX_OK;
}

/* One bad input does not stop the others. */
static void make_or_explain(cli_call *call, tex_operation_call *work, const char *name, bool draw) {
    tex_stream *stream = NULL;
    tex_error error;
    if (make(call, work, name, draw, &stream, &error) != TEX_OK)
        cli_print_error(call, &error);
    tex_stream_close(work->second);
    work->second = NULL;
    tex_stream_close(stream);
}

static const char *first_file(const tex_operation_call *work) {
    const tex_param_table *table = work->operation->table();
    for (size_t i = 0; i < table->count; i++) {
        const char *file = tex_param_file(&table->params[i], work->params);
        if (file)
            return file;
    }
    return "constant";
}

static tex_status make_all(cli_call *call, tex_operation_call *work, tex_error *error) {
    const tex_operation *operation = work->operation;
    bool draw = false;
    TRY(configure(call, work, error));
    TRY(cli_should_draw(call, &draw, error));
    if (!operation->inputs[0]) {
        make_or_explain(call, work, first_file(work), draw);
    } else if (operation->inputs[1]) {
        if (strcmp(call->inputs[0], "-") == 0 && strcmp(call->inputs[1], "-") == 0)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "standard input holds one image; give the base or the %s as a file",
                            operation->inputs[1]);
        make_or_explain(call, work, call->inputs[0], draw);
    } else {
        TRY(cli_check_batch(call, operation->suffix, error));
        for (size_t i = 0; i < call->input_count; i++) {
            /* A set follows its first image, so the next must not take the lead. */
            if (i > 0 && operation->forget && !work->memo)
                break;
            make_or_explain(call, work, call->inputs[i], draw);
        }
    }
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_operation_call work;
    tex_status status = tex_operation_begin(&work, call->command->operation, &call->context, error);
    if (status == TEX_OK)
        status = make_all(call, &work, error);
    tex_operation_end(&work);
    return status;
}

cli_command cli_command_for(const tex_operation *operation) {
    const size_t inputs = (operation->inputs[0] ? 1U : 0U) + (operation->inputs[1] ? 1U : 0U);
    cli_command command = {
        .name = operation->name,
        .arguments = operation->arguments,
        .summary = operation->summary,
        .details = operation->details,
        .fewest_inputs = inputs,
        .most_inputs = inputs == 1 ? SIZE_MAX : inputs,
        .traits = CLI_MAKES_IMAGES | (operation->takes_preset ? CLI_TAKES_PRESET : 0U),
        .preset_kind = operation->preset_kind,
        .tables = {operation->table},
        .run = run,
        .operation = operation,
    };
    memcpy(command.examples, operation->examples, sizeof command.examples);
    return command;
}
