#include "cli.h"
#include "help.h"
#include "messages.h"
#include "platform/console.h"
#include "platform/libc.h"
#include "repeat.h"
#include "report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static tex_status find_command(const cli_command **found, const char *name, tex_error *error) {
    if (name[0] == '-')
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s: flags follow the command; use `texkit COMMAND %s`", name, name);
    const char *nearest = NULL;
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        *found = *command;
        if (tex_strcasecmp(name, (*found)->name) == 0)
            return TEX_OK;
        nearest = tex_nearer_word(name, nearest, (*found)->name);
    }
    if (nearest)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "unknown command \"%s\"; did you mean %s?", name,
                        nearest);
    return tex_fail(error, TEX_ERROR_ARGUMENT, "unknown command \"%s\"; see `texkit --help`", name);
}

static tex_status run_once(cli_call *call, tex_error *error) {
    call->report = report_create();
    cli_show_progress(call->command->name);
    tex_status status = call->command->run(call, error);
    cli_show_progress(NULL);
    if (status == TEX_OK && call->options.json)
        status = report_print(call->report, error);
    report_free(call->report);
    return status;
}

static tex_status dispatch(cli_call *call, int argc, char **argv, tex_error *error) {
    if (argc < 2) {
        help_print_overview();
        return tex_fail(error, TEX_ERROR_ARGUMENT, "name one of these commands");
    }
    const char *first = argv[1];
    const bool wants_help =
        strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (strcmp(first, "--version") == 0)
        return cli_print_version();
    if (wants_help && argc == 2) {
        help_print_overview();
        return TEX_OK;
    }
    TRY(find_command(&call->command, wants_help ? argv[2] : first, error));
    if (!wants_help)
        TRY(cli_parse(call, argc - 2, argv + 2, error));
    if (wants_help || call->options.help) {
        help_print_command(call->command);
        return TEX_OK;
    }
    if (call->options.version)
        return cli_print_version();
    call->context = cli_context(call);
    return call->options.watch ? cli_repeat(call, run_once, error) : run_once(call, error);
}

int main(int argc, char **argv) {
    tex_console_start(&argc, &argv);
    cli_call call = {0};
    tex_error error;
    tex_status status = dispatch(&call, argc, argv, &error);
    if (status == TEX_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status =
            tex_fail(&error, TEX_ERROR_IO, "standard output: cannot write: %s", strerror(errno));
    if (status != TEX_OK)
        cli_print_error(&call, &error);
    cli_call_free(&call);
    return (int)call.exit;
}
