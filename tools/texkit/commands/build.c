#include "messages.h"
#include "outputs.h"
#include "platform/console.h"
#include "watch.h"

#include <tex/build.h>
#include <tex/material.h>

#include <stdio.h>
#include <string.h>

enum { MOST_PICTURES = 6, STATUS_LINES = 4 };

static const tex_param_table *watch_table(void) {
    static const tex_param watch = {"watch", .type = TEX_PARAM_SWITCH,
                                    .help = "Build again whenever an input changes, until Ctrl-C"};
    static const tex_param_table table = {&watch, 1, sizeof(bool)};
    return &table;
}

typedef struct tally {
    size_t outputs[TEX_OUTPUT_STALE + 1];
    const char *first_failure; /* "" for none */
    char summary[128];
} tally;

static tally count_results(const tex_build_report *report, bool check) {
    tally sum = {.first_failure = ""};
    size_t failures = 0;
    const tex_build_result *result = NULL;
    for (size_t m = 0; (result = tex_build_result_at(report, m)); m++) {
        for (size_t i = 0; i < result->output_count; i++)
            sum.outputs[tex_build_output_at(result, i)->state]++;
        if (result->error.status != TEX_OK && failures++ == 0)
            sum.first_failure = result->error.message;
    }
    char failed[48] = "";
    if (failures)
        tex_format_text(failed, sizeof failed, ", %zu material%s failed", failures,
                        failures == 1 ? "" : "s");
    tex_format_text(sum.summary, sizeof sum.summary, "%zu %s, %zu up to date%s",
                    sum.outputs[check ? TEX_OUTPUT_STALE : TEX_OUTPUT_WRITTEN],
                    check ? "stale" : "written", sum.outputs[TEX_OUTPUT_CURRENT], failed);
    return sum;
}

static void print_leftovers(cli_call *call, const tex_build_result *result,
                            const tex_build_params *params, report_node *entry) {
    for (size_t i = 0; i < result->leftover_count; i++) {
        const tex_build_leftover *leftover = tex_build_leftover_at(result, i);
        report_node *item = report_object(report_array(entry, "leftovers"), NULL);
        report_text(item, "path", leftover->path);
        report_bool(item, "deleted", leftover->deleted);
        if (leftover->deleted) {
            cli_note(call, "deleted %s", leftover->path);
        } else if (leftover->in_use) {
            cli_note(call,
                     "note: %s: is no longer made, but is edited, read or an engine's, so --prune "
                     "leaves it",
                     leftover->path);
        } else if (params->prune) {
            cli_print(call, "left over %s", leftover->path);
            call->exit = call->exit == CLI_EXIT_DONE ? CLI_EXIT_FOUND : call->exit;
        } else {
            cli_note(call, "note: %s: is no longer made; --prune deletes it", leftover->path);
        }
    }
}

static void print_result(cli_call *call, const tex_build_result *result,
                         const tex_build_params *params) {
    static const char *const states[] = {"current", "written", "stale"};
    report_node *entry = report_object(report_array(call->report, "materials"), NULL);
    report_text(entry, "path", result->material);
    report_node *outputs = report_array(entry, "outputs");
    for (size_t i = 0; i < result->output_count; i++) {
        const tex_build_output *output = tex_build_output_at(result, i);
        report_node *item = report_object(outputs, NULL);
        report_text(item, "path", output->path);
        report_text(item, "state", states[output->state]);
        if (output->state == TEX_OUTPUT_WRITTEN)
            cli_note(call, "wrote %s", output->path);
        if (output->state == TEX_OUTPUT_STALE && params->check)
            cli_print(call, "stale %s", output->path);
    }
    print_leftovers(call, result, params, entry);
    if (result->error.status != TEX_OK) {
        report_text(entry, "error", result->error.message);
        cli_print_error(call, &result->error);
    }
}

static void print_results(cli_call *call, const tex_build_report *report,
                          const tex_build_params *params) {
    for (size_t m = 0; tex_build_result_at(report, m); m++)
        print_result(call, tex_build_result_at(report, m), params);
    const tally sum = count_results(report, params->check);
    cli_note(call, "%s", sum.summary);
    if (sum.outputs[TEX_OUTPUT_STALE] && call->exit == CLI_EXIT_DONE)
        call->exit = CLI_EXIT_FOUND;
}

typedef struct gallery {
    tex_image images[MOST_PICTURES];
    term_panel panels[MOST_PICTURES];
    size_t count;
} gallery;

/* Takes the materials that just changed first, in case there are too many to draw. */
static void load_previews(gallery *previews, const tex_build_report *report) {
    for (int round = 0; round < 2; round++) {
        const tex_build_result *result = NULL;
        for (size_t m = 0;
             previews->count < MOST_PICTURES && (result = tex_build_result_at(report, m)); m++) {
            const bool changed = result->preview && result->preview->state == TEX_OUTPUT_WRITTEN;
            const bool early = changed || !tex_build_result_at(report, MOST_PICTURES);
            tex_image *image = &previews->images[previews->count];
            if (result->preview && early == (round == 0) &&
                tex_image_load(image, result->preview->path, NULL) == TEX_OK)
                previews->panels[previews->count++] =
                    (term_panel){.image = image, .label = result->name};
        }
    }
}

static bool should_draw(const cli_call *call, const tex_build_params *params) {
    const bool by_default = tex_is_terminal(stdout) && !call->options.quiet && !params->check;
    return !call->options.json && (by_default || cli_given(call, "display"));
}

/* With a `screen`, a material that fails keeps its last good picture there, beside the message. */
static tex_status draw(const cli_call *call, term_screen *screen, const tex_build_report *report,
                       bool check, tex_error *error) {
    const tally sum = count_results(report, check);
    char text[TEX_TEXT_SIZE];
    tex_format_text(text, sizeof text, "%s. Watching; Ctrl-C stops.\n%s", sum.summary,
                    sum.first_failure);
    gallery previews = {0};
    load_previews(&previews, report);
    tex_status status = TEX_OK;
    if (screen)
        status = term_redraw(screen, previews.panels, previews.count, text, error);
    else if (previews.count)
        status = term_show(previews.panels, previews.count, call->options.display, error);
    while (previews.count > 0)
        tex_image_free(&previews.images[--previews.count]);
    return status;
}

/* Fails only if there is no report; a material's own failure is in the report. */
static tex_status build(cli_call *call, const tex_build_params *params, tex_build_report **report,
                        tex_error *error) {
    cli_show_progress("build");
    cli_hold_interrupts();
    const tex_status status = tex_build(report, call->inputs, call->input_count,
                                        call->options.output, params, &call->context, error);
    cli_release_interrupts();
    cli_show_progress(NULL);
    return *report ? TEX_OK : status;
}

/* A folder changes when a file is added to it, and any JSON file may become a material. */
static tex_status watch_tree(watch_list *list, const char *folder, tex_error *error) {
    tex_status status = watch_add(list, folder, error);
    tex_listing *listing = tex_listing_open(folder);
    for (tex_folder_entry entry;
         status == TEX_OK && listing && tex_listing_next(listing, &entry);) {
        char path[TEX_TEXT_SIZE];
        if (entry.hidden || !tex_format_text(path, sizeof path, "%s/%s", folder, entry.name))
            continue;
        if (entry.kind == TEX_FILE_FOLDER && !entry.link && !tex_is_unity_cache(path))
            status = watch_tree(list, path, error);
        else if (entry.link || tex_same_word(tex_path_extension(path), ".json"))
            status = watch_add(list, path, error);
    }
    tex_listing_close(listing);
    return status;
}

static tex_status watch_folder(watch_list *list, const char *folder, tex_error *error) {
    tex_file_list materials = {0};
    tex_status status = watch_tree(list, folder, error);
    if (status == TEX_OK)
        status = tex_material_files(&materials, folder, NULL, error);
    for (size_t i = 0; i < materials.count && status == TEX_OK; i++)
        status = watch_add_material(list, materials.paths[i], error);
    tex_file_list_free(&materials);
    return status;
}

static tex_status watch_outputs(const tex_build_report *report, watch_list *list,
                                tex_error *error) {
    const tex_build_result *result = NULL;
    for (size_t m = 0; (result = tex_build_result_at(report, m)); m++) {
        for (size_t i = 0; i < result->output_count; i++) {
            const tex_build_output *output = tex_build_output_at(result, i);
            if (output->state != TEX_OUTPUT_STALE)
                TRY(watch_add_output(list, output->path, error));
        }
    }
    return TEX_OK;
}

/* `screen` is NULL where nothing is drawn. A later build that fails as a whole, as when a new map's
 * file is in the way, is only reported: saving a material may fix it. */
static tex_status build_and_wait(cli_call *call, const tex_build_params *params, watch_list *files,
                                 term_screen *screen, bool is_first, tex_error *error) {
    tex_build_report *report = NULL;
    for (size_t i = 0; i < call->input_count; i++)
        TRY((tex_is_folder(call->inputs[i]) ? watch_folder
                                            : watch_add_material)(files, call->inputs[i], error));
    tex_status status = build(call, params, &report, error);
    if (status != TEX_OK && !is_first) {
        cli_print_error(call, error);
        watch_wait(files, NULL);
        return TEX_OK;
    }
    if (status == TEX_OK)
        status = watch_outputs(report, files, error);
    if (status == TEX_OK && screen)
        status = draw(call, screen, report, params->check, error);
    if (status == TEX_OK && (!screen || !tex_is_terminal(stderr)))
        print_results(call, report, params);
    fflush(stdout);
    while (status == TEX_OK && watch_wait(files, screen) == WATCH_RESIZED)
        status = draw(call, screen, report, params->check, error);
    tex_build_report_free(report);
    return status;
}

static tex_status build_and_watch(cli_call *call, const tex_build_params *params,
                                  tex_error *error) {
    if (call->options.json)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--json reports at the end, and --watch never ends; drop one");
    term_screen screen = {.display = call->options.display, .status_lines = STATUS_LINES};
    tex_status status = TEX_OK;
    for (bool is_first = true; status == TEX_OK; is_first = false) {
        watch_list files = {0};
        status = build_and_wait(call, params, &files, should_draw(call, params) ? &screen : NULL,
                                is_first, error);
        watch_clear(&files);
    }
    return status;
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_build_params params = tex_build_defaults();
    bool watch = false;
    TRY(cli_apply_flags(call, tex_build_table(), &params, error));
    params.write = call->write;
    params.engine = call->options.engine;
    TRY(cli_apply_flags(call, watch_table(), &watch, error));
    if (!call->options.output[0] || strcmp(call->options.output, "-") == 0)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "build writes to a folder; name it with -o");
    if (watch)
        return build_and_watch(call, &params, error);

    tex_build_report *report = NULL;
    TRY(build(call, &params, &report, error));
    print_results(call, report, &params);
    const tex_status status =
        should_draw(call, &params) ? draw(call, NULL, report, false, error) : TEX_OK;
    tex_build_report_free(report);
    return status;
}

const cli_command build_command = {
    .name = "build",
    .arguments = "MATERIAL.json|FOLDER... -o FOLDER",
    .summary = "Make whatever is stale of each material's textures",
    .details = "Writes each map as NAME_KEY, and a picture as NAME_preview, NAME being the "
               "material file's own. With an engine it writes what that engine's material reads, "
               "with import settings and the material itself. A folder stands for the materials in "
               "and beneath it. A flag wins over the same key in a material.\n"
               "Staleness is judged by content, never by timestamps. The fingerprints live in "
               "FOLDER/.texkit; commit them with the outputs. A file that no build wrote, or that "
               "was edited since, is replaced only with --force.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_build_table, watch_table},
    .examples = {"texkit build wall.json -o out", "texkit build wall.json -o out --check",
                 "texkit build wall.json -o Assets/Wall --engine unity --depfile wall.d"},
    .run = run,
};
