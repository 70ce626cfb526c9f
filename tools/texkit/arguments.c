/* From the command line to inputs and flags. */
#include "cli.h"
#include "io/format.h"
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPTION(name, kind) TEX_FIELD(cli_options, #name, name, kind)

static const tex_param output_params[] = {
    {OPTION(output, TEX_PARAM_PATH), .placeholder = "PATH",
     .help = "Where to write: a file, a folder, or - for standard output"},
};
static const tex_param preset_params[] = {
    {OPTION(preset, TEX_PARAM_SOURCE), .placeholder = "NAME|FILE",
     .help = "Load settings from JSON whose keys are these flags; flags win over it"},
};
static const tex_param display_params[] = {
    {OPTION(display, TEX_PARAM_KEYWORD), .initial = "auto",
     .keywords = (const char *const[]){"auto", "blocks", "ascii", "kitty", "iterm", "sixel", NULL},
     .help = "How to draw in the terminal"},
};
static const tex_param watch_params[] = {
    {OPTION(watch, TEX_PARAM_SWITCH), .help = "Run again whenever an input changes, until Ctrl-C"},
};
static const tex_param force_params[] = {
    {OPTION(force, TEX_PARAM_SWITCH),
     .help = "Replace even an input in the -o folder, or JSON of another kind"},
};
static const tex_param general_params[] = {
    {OPTION(threads, TEX_PARAM_COUNT), .min = 1, .max = TEX_MAX_THREADS,
     .help = "Threads to use, instead of one for each processor"},
    {OPTION(json, TEX_PARAM_SWITCH), .help = "Report as JSON on standard output"},
    {OPTION(quiet, TEX_PARAM_SWITCH), .help = "Print no notes or progress"},
    {OPTION(help, TEX_PARAM_SWITCH), .help = "Show this help"},
    {OPTION(version, TEX_PARAM_SWITCH), .help = "Show the version"},
};

static const tex_param_table output_table = TEX_PARAM_TABLE(cli_options, output_params);
static const tex_param_table preset_table = TEX_PARAM_TABLE(cli_options, preset_params);
static const tex_param_table display_table = TEX_PARAM_TABLE(cli_options, display_params);
static const tex_param_table watch_table = TEX_PARAM_TABLE(cli_options, watch_params);
static const tex_param_table force_table = TEX_PARAM_TABLE(cli_options, force_params);
static const tex_param_table general_table = TEX_PARAM_TABLE(cli_options, general_params);

static bool has_trait(const cli_command *command, cli_trait trait) {
    return (command->traits & trait) == trait;
}

size_t cli_own_tables(const cli_command *command, const tex_param_table *tables[CLI_ALL_TABLES]) {
    size_t count = 0;
    if (command->port_flags)
        tables[count++] = command->port_flags;
    for (size_t i = 0; i < CLI_MOST_TABLES && command->tables[i]; i++)
        tables[count++] = command->tables[i]();
    return count;
}

size_t cli_tables_of(const cli_command *command, const tex_param_table *tables[CLI_ALL_TABLES]) {
    size_t count = cli_own_tables(command, tables);
    bool watches = false;
    bool forces = false;
    for (size_t i = 0; i < count; i++) {
        watches = watches || tex_params_find(tables[i], "watch");
        forces = forces || tex_params_find(tables[i], "force");
    }
    if (has_trait(command, CLI_TAKES_PRESET))
        tables[count++] = &preset_table;
    if (has_trait(command, CLI_WRITES))
        tables[count++] = &output_table;
    if (has_trait(command, CLI_MAKES_IMAGES)) {
        tables[count++] = tex_write_table();
        tables[count++] = tex_engine_table();
        if (!watches)
            tables[count++] = &watch_table;
        if (!forces)
            tables[count++] = &force_table;
    }
    if (command->traits & (CLI_DRAWS | CLI_READS_IMAGES))
        tables[count++] = tex_reading_table();
    if (has_trait(command, CLI_DRAWS))
        tables[count++] = &display_table;
    tables[count++] = &general_table;
    return count;
}

const char *cli_dashes(const char *key) {
    return key[1] ? "--" : "-";
}

static tex_status find_flag(const tex_param **param, const cli_command *command,
                            const char *argument, tex_error *error) {
    const char *name = argument + strspn(argument, "-");
    char typed[TEX_MESSAGE_SIZE];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    const char *key = typed;
    if (strcmp(typed, "o") == 0)
        key = "output";
    else if (strcmp(typed, "h") == 0)
        key = "help";

    const tex_param_table *tables[CLI_ALL_TABLES];
    const size_t count = cli_tables_of(command, tables);
    const char *nearest = NULL;
    for (size_t t = 0; t < count; t++) {
        *param = tex_params_find(tables[t], key);
        if (*param)
            return TEX_OK;
        for (size_t p = 0; p < tables[t]->count; p++)
            nearest = tex_nearer_word(key, nearest, tables[t]->params[p].key);
    }
    const int length = (int)strcspn(argument, "=");
    if (nearest) {
        const bool negated = strncmp(key, "no-", 3) == 0 && strcmp(key + 3, nearest) == 0;
        return tex_fail(error, TEX_ERROR_ARGUMENT, "unknown flag %.*s; did you mean %s%s%s?",
                        length, argument, cli_dashes(nearest), nearest, negated ? "=false" : "");
    }
    return tex_fail(error, TEX_ERROR_ARGUMENT, "unknown flag %.*s; see `texkit %s --help`", length,
                    argument, command->name);
}

/* Takes the flag at `*next`, and its value. */
static tex_status take_flag(cli_call *call, char ***next, tex_error *error) {
    const char *argument = *(*next)++;
    cli_flag flag = {0};
    const tex_status status = find_flag(&flag.param, call->command, argument, error);
    if (!flag.param)
        return status;
    const char *equals = strchr(argument, '=');
    if (equals) {
        flag.value = equals + 1;
    } else if (flag.param->type == TEX_PARAM_SWITCH) {
        const bool stated = **next && (strcmp(**next, "true") == 0 || strcmp(**next, "false") == 0);
        flag.value = stated ? *(*next)++ : "true";
    } else if (flag.param->type == TEX_PARAM_COUNT && flag.param->implied) {
        const bool stated = **next && (**next)[0] && !(**next)[strspn(**next, "0123456789")];
        flag.value = stated ? *(*next)++ : flag.param->implied;
    } else if (**next && strncmp(**next, "--", 2) != 0) {
        flag.value = *(*next)++;
    }
    if (!flag.value || !flag.value[0]) {
        char wanted[TEX_TEXT_SIZE];
        tex_param_placeholder(flag.param, wanted);
        return tex_fail(error, TEX_ERROR_ARGUMENT, "%s needs a value: %s", argument,
                        wanted[0] ? wanted : "true|false");
    }
    call->flags[call->flag_count++] = flag;
    return TEX_OK;
}

static tex_status apply_options(cli_call *call, tex_error *error) {
    const tex_binding bindings[] = {
        {&output_table, &call->options},
        {&preset_table, &call->options},
        {&display_table, &call->options},
        {&watch_table, &call->options},
        {&general_table, &call->options},
        {tex_engine_table(), &call->options.engine},
        {tex_write_table(), &call->write},
        {&force_table, &call->options},
        {tex_reading_table(), &call->options.reading},
    };
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        TRY(cli_apply_flags(call, bindings[i].table, bindings[i].values, error));
    return TEX_OK;
}

static tex_status check_usage(const cli_call *call, tex_error *error) {
    const cli_command *command = call->command;
    if (call->input_count < command->fewest_inputs)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "an input is missing; use `texkit %s %s`",
                        command->name, command->arguments);
    if (call->input_count > command->most_inputs)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is one input too many; use `texkit %s %s`",
                        call->inputs[command->most_inputs], command->name, command->arguments);
    if (strcmp(call->options.output, "-") != 0)
        return TEX_OK;
    if (call->options.json || cli_given(call, "display"))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s and -o - would share standard output; write the image to a file",
                        call->options.json ? "--json" : "--display");
    return TEX_OK;
}

/* "-" is standard input, and "-webkit-linear-gradient(...)" a ramp. */
static bool is_flag(const char *argument) {
    return argument[0] == '-' && argument[1] && argument[strcspn(argument, "=(")] != '(';
}

tex_status cli_parse(cli_call *call, int count, char **arguments, tex_error *error) {
    call->inputs = calloc((size_t)count + 1, sizeof *call->inputs);
    call->flags = calloc((size_t)count + 1, sizeof *call->flags);
    if (!call->inputs || !call->flags)
        return fail_memory(error);
    bool only_inputs = false;
    while (*arguments) {
        if (!only_inputs && strcmp(*arguments, "--") == 0) {
            only_inputs = true;
            arguments++;
        } else if (!only_inputs && is_flag(*arguments)) {
            TRY(take_flag(call, &arguments, error));
        } else {
            call->inputs[call->input_count++] = *arguments++;
        }
    }
    call->write = tex_write_defaults();
    TRY(apply_options(call, error));
    return call->options.help || call->options.version ? TEX_OK : check_usage(call, error);
}

void cli_call_free(cli_call *call) {
    free(call->inputs);
    free(call->flags);
}

tex_status cli_apply_flags(const cli_call *call, const tex_param_table *table, void *values,
                           tex_error *error) {
    for (size_t i = 0; i < call->flag_count; i++) {
        const cli_flag *flag = &call->flags[i];
        const char *key = flag->param->key;
        if (tex_params_find(table, key) != flag->param)
            continue;
        const tex_status status = tex_params_set(table, values, key, flag->value, error);
        if (status != TEX_OK)
            return tex_fail(error, status, "%s%s", cli_dashes(key), error->message);
    }
    return TEX_OK;
}

tex_status cli_configure(cli_call *call, const tex_param_table *table, void *values,
                         tex_error *error) {
    if (call->options.preset[0]) {
        const tex_binding bindings[] = {{table, values},
                                        {tex_write_table(), &call->write},
                                        {tex_engine_table(), &call->options.engine}};
        TRY(tex_preset_load(bindings, COUNT_OF(bindings), call->command->preset_kind,
                            call->options.preset, error));
        TRY(apply_options(call, error));
    }
    TRY(cli_apply_flags(call, table, values, error));
    return call->watched ? tex_params_files(table, values, watch_visit, call->watched, error)
                         : TEX_OK;
}

bool cli_given(const cli_call *call, const char *key) {
    for (size_t i = 0; i < call->flag_count; i++) {
        if (strcmp(call->flags[i].param->key, key) == 0)
            return true;
    }
    return false;
}

tex_status cli_input_word(const cli_call *call, uint32_t *index, tex_error *error) {
    const tex_param word = {.key = call->command->name,
                            .type = TEX_PARAM_KEYWORD,
                            .keywords = call->command->input_words};
    const tex_param_table table = {&word, 1, sizeof *index};
    return tex_params_set(&table, index, word.key, call->inputs[0], error);
}
