#include "repeat.h"

#include "messages.h"
#include "outputs.h"
#include "platform/console.h"
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool names_input(const cli_flag *flag) {
    const tex_param *param = flag->param;
    return (param->type == TEX_PARAM_PATH || param->type == TEX_PARAM_SOURCE) &&
           strcmp(param->key, "output") != 0;
}

tex_status cli_check_keeps_running(const cli_call *call, const char *flag, tex_error *error) {
    bool piped = false;
    for (size_t i = 0; i < call->input_count; i++)
        piped = piped || strcmp(call->inputs[i], "-") == 0;
    for (size_t i = 0; i < call->flag_count; i++)
        piped = piped || strcmp(call->flags[i].value, "-") == 0;
    if (piped || call->options.json)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "%s keeps running, so it cannot go with %s",
                        flag, piped ? "a pipe; name a file instead of -" : "--json; drop one");
    return TEX_OK;
}

/* A slip in the flags is the one fault that saving a file cannot fix. */
static tex_status check_flags(const cli_call *call, tex_error *error) {
    TRY(cli_check_keeps_running(call, "--watch", error));
    tex_status status = TEX_OK;
    for (size_t t = 0; t < CLI_MOST_TABLES && call->command->tables[t] && status == TEX_OK; t++) {
        const tex_param_table *table = call->command->tables[t]();
        void *values = calloc(1, table->struct_size);
        status = values ? cli_apply_flags(call, table, values, error) : fail_memory(error);
        free(values);
    }
    return status;
}

static tex_status watch_arguments(const cli_call *call, tex_error *error) {
    for (size_t i = 0; i < call->input_count; i++)
        TRY(watch_add(call->watched, call->inputs[i], error));
    for (size_t i = 0; i < call->flag_count; i++) {
        if (names_input(&call->flags[i]))
            TRY(watch_add(call->watched, call->flags[i].value, error));
    }
    return TEX_OK;
}

static tex_status run_and_wait(cli_call *call, tex_status (*run)(cli_call *call, tex_error *error),
                               term_screen *screen, tex_error *error) {
    TRY(watch_arguments(call, error));
    if (screen)
        term_remove(screen);
    tex_error failure;
    if (run(call, &failure) != TEX_OK)
        cli_print_error(call, &failure);
    fflush(stdout);
    if (call->watched->feeds_back)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "--watch has stopped");
    cli_note(call, "Watching for changes. Ctrl-C ends.");
    watch_wait(call->watched, screen);
    return TEX_OK;
}

tex_status cli_repeat(cli_call *call, tex_status (*run)(cli_call *call, tex_error *error),
                      tex_error *error) {
    TRY(check_flags(call, error));
    bool draw = false;
    if (call->command->operation)
        TRY(cli_should_draw(call, &draw, error));
    draw = (!call->options.output[0] || cli_given(call, "display")) && tex_is_terminal(stdout);
    term_screen screen = {.display = call->options.display};
    const cli_call given = *call;
    tex_status status = TEX_OK;
    while (status == TEX_OK) {
        watch_list watched = {0};
        call->watched = &watched;
        status = run_and_wait(call, run, draw ? &screen : NULL, error);
        watch_clear(&watched);
        /* A preset may have changed the options. */
        *call = given;
    }
    return status;
}
