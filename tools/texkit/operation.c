#include "operation.h"

#include "engine/settings.h"
#include "maps/operation.h"
#include "messages.h"
#include "outputs.h"
#include "watch.h"

#include <string.h>

/* Where neither a flag nor a preset says which way green points, the engine does. */
static tex_status configure(cli_call *call, tex_operation_call *work, tex_error *error) {
    const tex_param_table *table = work->operation->table();
    tex_green *green =
        work->operation->gives == TEX_ROLE_NORMAL ? tex_operation_field(work, "green") : NULL;
    if (green)
        *green = TEX_GREEN_AUTO;
    TRY(cli_configure(call, table, work->params, error));
    if (green && *green == TEX_GREEN_AUTO && call->options.engine)
        *green = tex_engine_green(call->options.engine);
    for (size_t i = 0; i < table->count; i++)
        work->stated |= (uint64_t)cli_given(call, table->params[i].key) << i;
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        const char *key = flag->param->key;
        if (tex_port_find(work->operation, key) && tex_operation_set(work, key, flag->value, error))
            return tex_fail(error, error->status, "%s%s", cli_dashes(key), error->message);
    }
    return TEX_OK;
}

static tex_status describe_destination(const cli_call *call, const char *input,
                                       tex_operation_call *work, tex_error *error) {
    const tex_engine engine = call->options.engine;
    tex_format format = TEX_FORMAT_AUTO;
    tex_import_settings settings = {0};
    if (call->options.output[0]) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, input, work->operation->suffix, path, error));
        TRY(tex_format_for_path(&format, path, call->write.format, error));
        TRY(tex_import_settings_read(&settings, engine, path, error));
    }
    work->needs_meaning =
        format == TEX_FORMAT_DDS || format == TEX_FORMAT_KTX2 || tex_engine_has_settings(engine);
    work->engine_green = engine ? tex_green_to_import(engine, &settings) : TEX_GREEN_AUTO;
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
    term_panel source = {.label = tex_path_name(name)};
    if (call->input_count) {
        cli_show_progress(source.label);
        TRY(tex_operation_set(work, operation->ports[0].key, name, error));
    }
    if (call->watched)
        TRY(tex_operation_visit(work, &call->context, watch_visit, call->watched, error));
    TRY(tex_operation_open_ports(stream, work, error));
    if (*stream && draw && *operation->suffix)
        TRY(tex_stream_snapshot(*stream, &source.image, error));
    TRY(describe_destination(call, name, work, error));
    TRY(tex_operation_apply(stream, work, error));
    report_node *entry = NULL;
    TRY(cli_deliver(call, *stream, &source, name, operation->suffix, &entry, error));
    report_measures(call, work, name, entry);
    return TEX_OK;
}

/* One bad input does not stop the others. */
static void make_or_explain(cli_call *call, tex_operation_call *work, const char *name, bool draw) {
    tex_stream *stream = NULL;
    tex_error error;
    if (make(call, work, name, draw, &stream, &error) != TEX_OK)
        cli_print_error(call, &error);
    tex_stream_close(work->keeper);
    work->keeper = NULL;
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
    if (call->command->most_inputs != SIZE_MAX) {
        size_t pipes = 0;
        for (size_t i = 0; i < call->input_count; i++)
            TRY(tex_operation_set(work, operation->ports[i].key, call->inputs[i], error));
        for (size_t i = 0; i < work->argument_count; i++) {
            if (strcmp(work->arguments[i].name, "-") == 0 && pipes++)
                return tex_fail(error, TEX_ERROR_ARGUMENT,
                                "standard input holds one image; give the base or the %s as a file",
                                work->arguments[i].port->key);
        }
        make_or_explain(call, work, call->input_count ? call->inputs[0] : first_file(work), draw);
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

void cli_command_for(cli_operation *made, const tex_operation *operation) {
    size_t inputs = 0;
    made->port_flags = (tex_param_table){.params = made->rows};
    TEX_EACH_PORT(port, operation) {
        if (port->help)
            made->rows[made->port_flags.count++] = tex_port_param(port);
        else
            inputs++;
    }
    made->command = (cli_command){
        .name = operation->name,
        .arguments = operation->arguments,
        .summary = operation->summary,
        .details = operation->details,
        .fewest_inputs = inputs,
        .most_inputs = inputs == 1 && tex_starts_from_image(operation) ? SIZE_MAX : inputs,
        .traits = CLI_MAKES_IMAGES | (operation->takes_preset ? CLI_TAKES_PRESET : 0U),
        .preset_kind = operation->preset_kind,
        .tables = {operation->table},
        .port_flags = &made->port_flags,
        .run = run,
        .operation = operation,
    };
    memcpy(made->command.examples, operation->examples, sizeof made->command.examples);
}
