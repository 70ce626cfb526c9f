#include "messages.h"
#include "outputs.h"
#include "watch.h"

#include <tex/check.h>
#include <tex/folder.h>

#include <stdio.h>
#include <string.h>

typedef struct fix_flags {
    bool fix;
} fix_flags;

static const tex_param_table *fix_table(void) {
    static const tex_param params[] = {
        {TEX_FIELD(fix_flags, "fix", fix, TEX_PARAM_SWITCH),
         .help = "Write a fixed normal map to -o; for a folder or --engine, fix import settings"}};
    static const tex_param_table table = TEX_PARAM_TABLE(fix_flags, params);
    return &table;
}

static const char *const severities[] = {"note", "warning", "error"};

static const char *keyword(const char *key, size_t value) {
    return tex_params_find(tex_check_table(), key)->keywords[value];
}

static const char *green_name(tex_green green) {
    return green == TEX_GREEN_AUTO ? "unknown" : keyword("green", green);
}

static void print_heading(const cli_call *call, const tex_audited_file *file, bool ok) {
    static const char *const roles[] = {"", "colour", "data", "mask", "normal map", "ramp"};
    const tex_findings *findings = &file->findings;
    const tex_meaning meaning = findings->meaning;
    char details[64] = "";
    if (meaning.role == TEX_ROLE_NORMAL)
        snprintf(details, sizeof details, ", %s, green %s", keyword("layout", meaning.layout),
                 green_name(meaning.green));
    else if (findings->atlas_rows)
        snprintf(details, sizeof details, ", an atlas of %u", (unsigned)findings->atlas_rows);
    else if (findings->packed)
        snprintf(details, sizeof details, ", packed");
    else if (meaning.role == TEX_ROLE_DATA && findings->kind != TEX_KIND_NONE)
        snprintf(details, sizeof details, ", %s",
                 findings->kind == TEX_KIND_MASK ? "specular"
                                                 : tex_kind_describe(findings->kind)->key);
    cli_print(call, "%s: %s%s%s%s", file->path, roles[meaning.role],
              findings->evidence == TEX_EVIDENCE_GUESS ? " (guessed)" : "", details,
              ok ? ": ok" : "");
}

/* A change to the user's file is printed even under --quiet. */
static bool is_shown(const cli_call *call, const tex_finding *finding) {
    return call->options.quiet ? tex_finding_fails(finding) || finding->changes
                               : !finding->accepted;
}

static void print_file(const cli_call *call, const tex_audited_file *file) {
    const tex_findings *findings = &file->findings;
    size_t shown = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const tex_finding *finding = &findings->items[i];
        if (!is_shown(call, finding))
            continue;
        if (shown++ == 0)
            print_heading(call, file, false);
        cli_print(call, "  %s %s: %s", finding->fixed ? "fixed" : severities[finding->severity],
                  finding->code, finding->message);
        if (finding->command && !finding->fixed)
            cli_print(call, "    %s", finding->command);
        for (const char *line = finding->changes; line && *line; line = strchr(line, '\n') + 1)
            cli_print(call, "    %.*s", (int)strcspn(line, "\n"), line);
    }
    if (shown == 0 && file->named && !call->options.quiet)
        print_heading(call, file, true);
}

static void report_finding(report_node *entry, const tex_finding *finding, bool fixes) {
    report_text(entry, "code", finding->code);
    report_text(entry, "severity", severities[finding->severity]);
    report_text(entry, "message", finding->message);
    if (finding->command)
        report_text(entry, "command", finding->command);
    if (finding->accepted)
        report_bool(entry, "accepted", true);
    if (fixes)
        report_bool(entry, "fixed", finding->fixed);
    for (const char *line = finding->changes; line && *line; line = strchr(line, '\n') + 1) {
        char change[TEX_MESSAGE_SIZE];
        snprintf(change, sizeof change, "%.*s", (int)strcspn(line, "\n"), line);
        report_text(report_array(entry, "changes"), NULL, change);
    }
}

static void report_file(report_node *entry, const tex_audited_file *file, bool fixes) {
    static const char *const evidence[] = {
        [TEX_EVIDENCE_NONE] = "guess",    [TEX_EVIDENCE_GUESS] = "guess",
        [TEX_EVIDENCE_FILE] = "file",     [TEX_EVIDENCE_PIXELS] = "pixels",
        [TEX_EVIDENCE_NAME] = "name",     [TEX_EVIDENCE_SETTINGS] = "settings",
        [TEX_EVIDENCE_PRESET] = "preset", [TEX_EVIDENCE_STATED] = "stated"};
    const tex_findings *findings = &file->findings;
    report_text(entry, "path", file->path);
    report_text(entry, "role", keyword("role", findings->meaning.role));
    report_bool(entry, "guessed", findings->evidence == TEX_EVIDENCE_GUESS);
    report_text(entry, "evidence", evidence[findings->evidence]);
    if (findings->packed || findings->kind != TEX_KIND_NONE)
        report_text(entry, "kind",
                    findings->packed ? "packed" : tex_kind_describe(findings->kind)->key);
    if (findings->atlas_rows)
        report_number(entry, "rows", findings->atlas_rows);
    if (findings->meaning.role == TEX_ROLE_NORMAL) {
        report_text(entry, "layout", keyword("layout", findings->meaning.layout));
        report_text(entry, "green", green_name(findings->meaning.green));
    }
    report_node *list = report_array(entry, "findings");
    for (size_t i = 0; i < findings->count; i++)
        report_finding(report_object(list, NULL), &findings->items[i], fixes);
}

static void tell_file(cli_call *call, const tex_audited_file *file, bool fixes) {
    if (file->findings.meaning.role != TEX_ROLE_AUTO) {
        report_file(report_object(report_array(call->report, "files"), NULL), file, fixes);
        print_file(call, file);
    }
    if (file->outcome == TEX_AUDIT_FAILED) {
        tex_error error;
        tex_fail(&error, TEX_ERROR_FORMAT, "%s", file->problem);
        cli_print_error(call, &error);
    } else if (file->outcome == TEX_AUDIT_SKIPPED) {
        report_text(report_array(call->report, "skipped"), NULL, file->path);
        if (file->problem)
            cli_note(call, "skipped %s", file->problem);
    } else if (file->outcome == TEX_AUDIT_EXCLUDED && file->named) {
        cli_note(call, "%s: left out by a rule", file->path);
    }
}

static void summarize(cli_call *call, const tex_audit *audit, bool prints) {
    const size_t checked = audit->outcomes[TEX_AUDIT_CHECKED];
    const size_t *found = audit->severities;
    const struct {
        const char *key, *words;
        size_t count;
    } counts[] = {
        {"checked", NULL, checked},
        {"errors", NULL, found[TEX_ERROR]},
        {"warnings", NULL, found[TEX_WARNING]},
        {"notes", NULL, found[TEX_NOTE]},
        {"fixed", "fixed", audit->fixed},
        {"accepted", "in the baseline", audit->accepted},
        {"stale", "no longer needed in the baseline", audit->stale},
        {"excluded", "left out by rules", audit->outcomes[TEX_AUDIT_EXCLUDED]},
        {"skipped", "skipped", audit->outcomes[TEX_AUDIT_SKIPPED]},
        {"failed", "failed", audit->outcomes[TEX_AUDIT_FAILED]},
    };
    report_node *summary = report_object(call->report, "summary");
    char rest[TEX_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        report_number(summary, counts[i].key, (double)counts[i].count);
        if (counts[i].words && counts[i].count)
            snprintf(rest + strlen(rest), sizeof rest - strlen(rest), "; %zu %s", counts[i].count,
                     counts[i].words);
    }
    if (prints && !call->options.quiet)
        cli_print(call, "%zu image%s checked: %zu error%s, %zu warning%s, %zu note%s%s", checked,
                  plural(checked), found[TEX_ERROR], plural(found[TEX_ERROR]), found[TEX_WARNING],
                  plural(found[TEX_WARNING]), found[TEX_NOTE], plural(found[TEX_NOTE]), rest);
}

static tex_status fix_pixels(void *user, tex_stream *stream, const char *path,
                             const tex_check_params *params, tex_error *error) {
    cli_show_progress(tex_path_name(path));
    TRY(tex_stream_mend(stream, params, error));
    return cli_deliver(user, stream, NULL, path, "_fixed", NULL, error);
}

static tex_status choose_fixing(cli_call *call, const tex_check_params *check, bool has_folder,
                                tex_audit_params *audit, tex_error *error) {
    fix_flags flags = {0};
    TRY(cli_apply_flags(call, fix_table(), &flags, error));
    const bool has_output = call->options.output[0];
    const bool has_engine = call->options.engine != TEX_ENGINE_NONE;
    const bool for_pixels = has_output || check->seams || check->lean;
    if (!flags.fix && (for_pixels || has_engine))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "-o, --engine, --seams and --lean do nothing without --fix; add it");
    if (has_folder && for_pixels)
        return tex_fail(
            error, TEX_ERROR_ARGUMENT,
            "on a folder, --fix corrects import settings only; for -o, --seams and --lean, "
            "name the normal maps");
    if (!flags.fix)
        return TEX_OK;
    audit->engine = call->options.engine;
    audit->fix_settings = !has_output && (has_engine || has_folder);
    for (size_t i = 0; audit->fix_settings && i < call->input_count; i++) {
        if (strcmp(call->inputs[i], "-") == 0)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "standard input has no import settings; name the image's file");
    }
    if (audit->fix_settings)
        return TEX_OK;
    audit->fix_pixels = fix_pixels;
    audit->user = call;
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    return cli_check_batch(call, "_fixed", error);
}

static tex_status watch_files(watch_list *watched, const tex_audit *audit, tex_error *error) {
    static const char *const endings[] = {"", ".meta", ".import"};
    for (size_t i = 0; watched && i < audit->count * COUNT_OF(endings); i++) {
        char path[TEX_TEXT_SIZE];
        snprintf(path, sizeof path, "%s%s", audit->files[i / COUNT_OF(endings)].path,
                 endings[i % COUNT_OF(endings)]);
        TRY(watch_add(watched, path, error));
    }
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_check_params check = tex_check_defaults();
    tex_audit_params params = tex_audit_defaults();
    TRY(cli_configure(call, tex_check_table(), &check, error));
    TRY(cli_apply_flags(call, tex_audit_table(), &params, error));
    if (params.update_baseline && !params.baseline[0])
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--update-baseline needs --baseline FILE; add it");
    bool has_folder = false;
    for (size_t i = 0; i < call->input_count; i++)
        has_folder = has_folder || tex_is_folder(call->inputs[i]);
    const bool is_single = call->input_count == 1 && !has_folder;
    /* With several files, the two flags speak only of those that are normal maps. */
    if (check.role == TEX_ROLE_AUTO && is_single && (check.layout || check.green != TEX_GREEN_AUTO))
        check.role = TEX_ROLE_NORMAL;
    TRY(choose_fixing(call, &check, has_folder, &params, error));

    tex_audit audit;
    cli_show_progress(is_single ? tex_path_name(call->inputs[0]) : "checking");
    TRY(tex_audit_paths(&audit, call->inputs, call->input_count, &check, &params, &call->context,
                        error));
    cli_show_progress(NULL);
    if (call->exit == CLI_EXIT_DONE &&
        audit.severities[TEX_ERROR] + audit.severities[TEX_WARNING] > 0)
        call->exit = CLI_EXIT_FOUND;
    report_array(call->report, "files");
    for (size_t i = 0; i < audit.count; i++)
        tell_file(call, &audit.files[i], params.fix_settings || params.fix_pixels);
    summarize(call, &audit, has_folder || params.baseline[0]);
    const tex_status status = watch_files(call->watched, &audit, error);
    tex_audit_free(&audit);
    return status;
}

const cli_command check_command = {
    .name = "check",
    .arguments = "PATH... [--fix [-o OUT]]",
    .summary = "Find faults in textures and their import settings, in files or a whole project",
    .details = "Each finding has a code, its cause and a command that fixes it. Errors and "
               "warnings make the exit status 1, unless --fix fixed them or the baseline lists "
               "them. Notes do not, and whatever rests on a guess is a note.\n"
               "For a folder, check prints only the files with findings, and then a summary.\n"
               "--fix on a folder, or with --engine alone, corrects import settings in place and "
               "prints each change. With -o it writes a normal map in the layout that it has, "
               "with green up, unless --layout or --green says otherwise.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_check_table, tex_audit_table, fix_table},
    .examples =
        {
            "texkit check .",
            "texkit check . --fix --ignore normal-seam",
            "texkit check . --baseline accepted.json --update-baseline",
            "texkit check normal.png --layout rgb --green up --json",
            "texkit check normal.png --green down --fix -o normal_dx.png",
            "texkit check ramp.png --fix --engine unity",
        },
    .run = run,
};
