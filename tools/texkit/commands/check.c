#include "messages.h"
#include "outputs.h"

#include <tex/check.h>

#include <stdio.h>
#include <string.h>

typedef struct fix_flags {
    bool fix;
} fix_flags;

static const tex_param_table *fix_table(void) {
    static const tex_param params[] = {
        {.key = "fix",
         .help = "Write a mended normal map to -o; or with --engine alone, mend import settings",
         .type = TEX_PARAM_SWITCH,
         .offset = offsetof(fix_flags, fix)}};
    static const tex_param_table table = TEX_PARAM_TABLE(fix_flags, params);
    return &table;
}

/* What a run does beyond looking. */
typedef enum mending { MEND_NOTHING, MEND_PIXELS, MEND_SETTINGS } mending;

static const char *keyword(const char *key, size_t value) {
    return tex_params_find(tex_check_table(), key)->keywords[value];
}

static const char *green_name(tex_green green) {
    return green == TEX_GREEN_AUTO ? "unknown" : keyword("green", green);
}

static bool gets_mended(const cli_call *call, const tex_finding *finding, mending mends) {
    if (finding->engine == TEX_ENGINE_NONE)
        return mends == MEND_PIXELS && finding->mendable;
    return mends == MEND_SETTINGS && finding->engine == call->options.engine && finding->command;
}

static void print_heading(const cli_call *call, const char *input, const tex_findings *findings,
                          bool guessed) {
    static const char *const roles[] = {"", "colour", "data", "mask", "normal map", "ramp"};
    const tex_meaning meaning = findings->meaning;
    char details[64] = "";
    if (meaning.role == TEX_ROLE_NORMAL)
        snprintf(details, sizeof details, ", %s, green %s", keyword("layout", meaning.layout),
                 green_name(meaning.green));
    cli_print(call, "%s: %s%s%s%s", input, roles[meaning.role], guessed ? " (guessed)" : "",
              details, findings->count ? "" : ": ok");
}

static void tell(cli_call *call, const char *input, const tex_findings *findings, bool guessed,
                 mending mends) {
    static const char *const severities[] = {"note", "warning", "error"};
    report_node *file = report_object(report_array(call->report, "files"), NULL);
    report_text(file, "path", input);
    report_text(file, "role", keyword("role", findings->meaning.role));
    report_bool(file, "guessed", guessed);
    if (findings->meaning.role == TEX_ROLE_NORMAL) {
        report_text(file, "layout", keyword("layout", findings->meaning.layout));
        report_text(file, "green", green_name(findings->meaning.green));
    }
    report_node *list = report_array(file, "findings");
    bool headed = !call->options.quiet;
    if (headed)
        print_heading(call, input, findings, guessed);
    for (size_t i = 0; i < findings->count; i++) {
        const tex_finding *finding = &findings->items[i];
        const bool mended = gets_mended(call, finding, mends);
        report_node *entry = report_object(list, NULL);
        report_text(entry, "code", finding->code);
        report_text(entry, "severity", severities[finding->severity]);
        report_text(entry, "message", finding->message);
        if (finding->command)
            report_text(entry, "command", finding->command);
        if (mends != MEND_NOTHING)
            report_bool(entry, "fixed", mended);
        const bool stands = finding->severity != TEX_NOTE && !mended;
        if (stands && call->exit == CLI_EXIT_DONE)
            call->exit = CLI_EXIT_FOUND;
        if (call->options.quiet && !stands)
            continue;
        if (!headed)
            print_heading(call, input, findings, guessed);
        headed = true;
        cli_print(call, "  %s %s: %s", mended ? "fixed" : severities[finding->severity],
                  finding->code, finding->message);
        if (finding->command && !mended)
            cli_print(call, "    %s", finding->command);
    }
}

static tex_status mend(cli_call *call, tex_stream *stream, const char *input,
                       const tex_check_params *params, tex_meaning meaning, mending mends,
                       tex_error *error) {
    if (mends == MEND_SETTINGS) {
        if (strcmp(input, "-") == 0)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "standard input has no import settings; name the image's file");
        return tex_mend_import_settings(stream, call->options.engine, meaning, error);
    }
    if (mends == MEND_NOTHING)
        return TEX_OK;
    TRY(tex_stream_mend(stream, params, error));
    return cli_deliver(call, stream, NULL, input, "_fixed", error);
}

static tex_status check_file(cli_call *call, const char *input, const tex_check_params *params,
                             mending mends, tex_error *error) {
    tex_stream *stream = NULL;
    tex_findings findings;
    cli_show_progress(cli_file_name(input));
    TRY(tex_stream_open(&stream, input, &call->context, error));
    tex_status status = tex_stream_check(stream, params, &findings, error);
    if (status == TEX_OK) {
        status = mend(call, stream, input, params, findings.meaning, mends, error);
        tell(call, input, &findings, params->role == TEX_ROLE_AUTO,
             status == TEX_OK ? mends : MEND_NOTHING);
    }
    tex_findings_free(&findings);
    tex_stream_close(stream);
    return status;
}

static tex_status choose_mending(const cli_call *call, const tex_check_params *params,
                                 mending *mends, tex_error *error) {
    fix_flags flags = {0};
    TRY(cli_apply_flags(call, fix_table(), &flags, error));
    const bool has_output = call->options.output[0];
    const bool has_engine =
        call->options.engine == TEX_ENGINE_UNITY || call->options.engine == TEX_ENGINE_GODOT;
    if (!flags.fix) {
        if (has_output || has_engine || params->seams || params->lean)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "-o, --engine, --seams and --lean do nothing without --fix; add it");
        return TEX_OK;
    }
    if (!has_output && has_engine) {
        *mends = MEND_SETTINGS;
        return TEX_OK;
    }
    *mends = MEND_PIXELS;
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    return has_output ? cli_check_batch(call, "_fixed", error) : TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_check_params params = tex_check_defaults();
    TRY(cli_configure(call, tex_check_table(), &params, error));
    params.layout_stated = cli_given(call, "layout");
    /* With several files, the two flags speak only of those that are normal maps. */
    const bool describes_normals = params.layout_stated || params.green != TEX_GREEN_AUTO;
    if (params.role == TEX_ROLE_AUTO && describes_normals && call->input_count == 1)
        params.role = TEX_ROLE_NORMAL;
    mending mends = MEND_NOTHING;
    TRY(choose_mending(call, &params, &mends, error));
    report_array(call->report, "files");
    for (size_t i = 0; i < call->input_count; i++) {
        if (check_file(call, call->inputs[i], &params, mends, error) != TEX_OK)
            cli_print_error(call, error);
    }
    return TEX_OK;
}

const cli_command check_command = {
    .name = "check",
    .arguments = "FILE... [--fix -o OUT]",
    .summary = "Find faults in normal maps, ramps, masks and their import settings",
    .details = "Each finding has a code, its cause and a command that mends it. Errors and "
               "warnings make the exit status 1, unless --fix mended them; notes do not.\n"
               "--fix writes a normal map in the layout that it has, with green up, unless "
               "--layout or --green says otherwise.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_check_table, fix_table},
    .examples =
        {
            "texkit check normal.png ramp.png mask.png",
            "texkit check normal.png --layout rgb --green up --json",
            "texkit check normal.png --green down --fix -o normal_dx.png",
            "texkit check ramp.png --fix --engine unity",
        },
    .run = run,
};
