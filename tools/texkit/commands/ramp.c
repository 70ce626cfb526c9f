#include "io/replace.h"
#include "messages.h"
#include "outputs.h"
#include "platform/files.h"
#include "platform/libc.h"
#include "ramp/preset.h"
#include "watch.h"

#include <tex/preview.h>
#include <tex/ramp.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPHERES = 6 };

typedef struct list_options {
    bool list;
} list_options;

static const tex_param_table *list_table(void) {
    static const tex_param params[] = {{TEX_FIELD(list_options, "list", list, TEX_PARAM_SWITCH),
                                        .help = "Name what --pick can take, and make nothing"}};
    static const tex_param_table table = TEX_PARAM_TABLE(list_options, params);
    return &table;
}

static void print_choice(void *user, size_t index, const char *name) {
    const cli_call *call = user;
    cli_print(call, name[0] ? "%3zu  %s" : "%3zu%s", index, name);
    report_node *entry = report_object(report_array(call->report, "gradients"), NULL);
    report_number(entry, "index", (double)index);
    report_text(entry, "name", name);
}

/* The strip, and beside it a sphere for each of its first rows. */
static tex_status draw(const cli_call *call, const tex_ramp *ramp, tex_error *error) {
    const size_t rows = tex_ramp_row_count(ramp);
    const size_t count = 1 + (rows < MOST_SPHERES ? rows : MOST_SPHERES);
    tex_image images[1 + MOST_SPHERES] = {0};
    term_panel panels[1 + MOST_SPHERES] = {{.image = images, .label = tex_ramp_name(ramp)}};
    tex_preview_params look = tex_preview_defaults();
    look.output.size = term_panel_side(count, call->options.display);
    tex_scene *scene = NULL;
    tex_status status = tex_ramp_bake(images, ramp, error);
    if (status == TEX_OK)
        status = tex_scene_create(&scene, &call->context, error);
    if (status == TEX_OK)
        status = tex_scene_set_ramp(scene, TEX_KIND_RAMP, ramp, error);
    for (size_t i = 1; status == TEX_OK && i < count; i++) {
        const char *name = tex_ramp_row_name(ramp, i - 1);
        panels[i] = (term_panel){.image = &images[i], .label = name};
        if (name[0])
            (void)snprintf(look.ramp_row, sizeof look.ramp_row, "%s", name);
        else if (rows > 1)
            (void)snprintf(look.ramp_row, sizeof look.ramp_row, "%zu", i - 1);
        tex_stream *sphere = NULL;
        status = tex_stream_preview(&sphere, scene, &look, error);
        if (status == TEX_OK)
            status = tex_stream_collect(sphere, &images[i], error);
        tex_stream_close(sphere);
    }
    if (status == TEX_OK)
        status = term_show(panels, count, call->options.display, error);
    tex_scene_free(scene);
    for (size_t i = 0; i < count; i++)
        tex_image_free(&images[i]);
    return status;
}

static tex_status save_preset(cli_call *call, const tex_ramp *ramp, const char *path,
                              report_node **entry, tex_error *error) {
    if (call->options.engine != TEX_ENGINE_NONE)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--engine writes an image's import settings; drop it, or save an image");
    if (call->write.format)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s: its extension says preset, but --format says %s; change one of them",
                        path, tex_format_name(call->write.format));
    char *json = NULL;
    TRY(tex_ramp_to_json(&json, ramp, error));
    cli_hold_interrupts();
    const tex_replace_rule rule = {call->options.force ? TEX_REPLACES_ANY : TEX_REPLACES_PRESET,
                                   .is_source = true};
    const tex_status status =
        tex_file_replace(path, &(tex_buffer){.data = json, .size = strlen(json)}, rule, error);
    cli_release_interrupts();
    free(json);
    TRY(status);
    *entry = report_object(report_array(call->report, "outputs"), NULL);
    report_text(*entry, "path", path);
    return TEX_OK;
}

static bool is_preset_path(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && tex_strcasecmp(dot, ".json") == 0;
}

/* `stem` is what the output is named after in a folder. */
static tex_status save(cli_call *call, const tex_ramp *ramp, const char *stem, report_node **entry,
                       tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TRY(cli_output_path(call, stem, "_ramp", path, error));
    if (is_preset_path(path))
        return save_preset(call, ramp, path, entry, error);
    tex_format format = TEX_FORMAT_PNG;
    TRY(tex_format_for_path(&format, path, call->write.format, error));
    if (format != TEX_FORMAT_PNG && tex_ramp_is_atlas(ramp))
        cli_note(call,
                 "note: %s: only a PNG keeps the rows' names, so --ramp-row needs a pixel row",
                 path);
    tex_stream *stream = NULL;
    TRY(tex_stream_from_ramp(&stream, ramp, &call->context, error));
    const tex_status status = cli_save(call, stream, path, entry, error);
    tex_stream_close(stream);
    return status;
}

static void describe(const cli_call *call, const tex_ramp *ramp, report_node *entry) {
    size_t stop_count = 0;
    for (size_t i = 0; i < tex_ramp_row_count(ramp); i++) {
        const tex_stop *stops = NULL;
        stop_count += tex_ramp_stops(ramp, i, &stops);
        if (!tex_ramp_is_atlas(ramp))
            continue;
        const char *name = tex_ramp_row_name(ramp, i);
        const double v = tex_ramp_row_v(ramp, i);
        cli_print(call, "row %zu  v = %-8.6g  %s", i, v, name);
        if (entry) {
            report_node *row = report_object(report_array(entry, "rows"), NULL);
            report_text(row, "name", name);
            report_number(row, "v", v);
        }
    }
    if (entry) {
        report_number(entry, "stops", (double)stop_count);
        report_number(entry, "fit_error", tex_ramp_fit_error(ramp));
    }
}

static tex_status deliver(cli_call *call, tex_ramp *ramp, const char *stem, bool shown,
                          tex_error *error) {
    tex_ramp_params params = tex_ramp_get_params(ramp);
    TRY(cli_apply_flags(call, tex_ramp_table(), &params, error));
    TRY(tex_ramp_set_params(ramp, &params, error));
    if (tex_ramp_fit_error(ramp) > 0 && (cli_given(call, "space") || cli_given(call, "ease")))
        cli_note(
            call,
            "note: --space and --ease act between the fitted stops, after that error was measured");
    report_node *entry = NULL;
    if (call->options.output[0])
        TRY(save(call, ramp, stem, &entry, error));
    if (shown)
        TRY(draw(call, ramp, error));
    describe(call, ramp, entry);
    return TEX_OK;
}

/* CSS text would make a poor file name. */
static const char *stem_of(const char *source) {
    return tex_strcasestr(source, "-gradient(") && tex_path_status(source).kind == TEX_FILE_MISSING
               ? "gradient"
               : source;
}

/* `stems` has room for a name for each input. */
static tex_status make_ramps(cli_call *call, const char **stems, tex_error *error) {
    tex_ramp_load_params load = tex_ramp_load_defaults();
    bool shown = false;
    TRY(cli_apply_flags(call, tex_ramp_load_table(), &load, error));
    TRY(cli_should_draw(call, &shown, error));
    for (size_t i = 0; i < call->input_count; i++)
        stems[i] = stem_of(call->inputs[i]);
    if (call->input_count > 1 && is_preset_path(call->options.output))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "-o %s holds one preset; run texkit once for each source",
                        call->options.output);
    cli_call named = *call;
    named.inputs = stems;
    TRY(cli_check_batch(&named, "_ramp", error));
    for (size_t i = 0; i < call->input_count; i++) {
        tex_ramp *ramp = NULL;
        if (call->watched)
            TRY(tex_ramp_inputs(call->inputs[i], watch_visit, call->watched, error));
        if (tex_ramp_load(&ramp, call->inputs[i], &load, &call->context, error) != TEX_OK ||
            deliver(call, ramp, stems[i], shown, error) != TEX_OK)
            cli_print_error(call, error);
        tex_ramp_free(ramp);
    }
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    list_options options = {0};
    TRY(cli_apply_flags(call, list_table(), &options, error));
    if (options.list && (call->input_count > 1 || call->options.output[0]))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--list names what one source holds; give it one, and no -o");
    if (options.list)
        return tex_ramp_list(call->inputs[0], print_choice, call, &call->context, error);
    const char **stems = calloc(call->input_count, sizeof *stems);
    const tex_status status = stems ? make_ramps(call, stems, error) : fail_memory(error);
    free(stems);
    return status;
}

const cli_command ramp_command = {
    .name = "ramp",
    .arguments = "SOURCE... [-o OUT]",
    .summary = "Bake a lighting ramp, or turn any gradient into an editable preset",
    .details = "SOURCE is a preset file, a built-in's name (see `texkit presets`), a CSS "
               "linear-gradient(), an image of a ramp, or a gradient or palette file of GIMP, "
               "Godot, Unity, Photoshop, Paint.NET, JASC, Lospec, uiGradients or webgradients. "
               "Flags override its "
               "keys.\n"
               "An OUT that ends in .json gets the preset instead of an image. A baked PNG carries "
               "its preset; any other image is fitted with stops.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_ramp_table, tex_ramp_load_table, list_table},
    .examples = {"texkit ramp warm-cool -o toon.png",
                 "texkit ramp 'linear-gradient(in oklch, navy, gold)' --width 64 -o dusk.png",
                 "texkit ramp ramp.png -o editable.json",
                 "texkit ramp editable.json --softness 0.1 --engine unity -o soft.png",
                 "texkit ramp albedo.png --from-colors 4 -o stone.json",
                 "texkit ramp anime-atlas --list"},
    .run = run,
};
