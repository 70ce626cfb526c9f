#include "messages.h"
#include "outputs.h"

#include <tex/import.h>

#include <string.h>

static void report_file(report_node *files, const tex_import_file *file) {
    report_node *entry = report_object(files, NULL);
    report_text(entry, "path", file->path);
    if (file->taken_for)
        report_text(entry, "taken-for", file->taken_for);
    else
        report_text(entry, "left-out", file->reason);
}

static void tell_set(cli_call *call, const tex_import_set *set) {
    if (set->error.status != TEX_OK) {
        cli_print_error(call, &set->error);
        return;
    }
    report_node *entry = report_object(report_array(call->report, "sets"), NULL);
    report_text(entry, "name", set->name);
    report_text(entry, "material", set->material);
    report_bool(entry, "written", set->written);
    report_text(entry, "derived", set->derived);
    cli_print(call, "%s%s", set->material, set->written ? "" : " (unchanged)");
    for (const tex_import_file *file = set->files; file < set->files + set->file_count; file++) {
        report_file(report_array(entry, "files"), file);
        cli_print(call, "  %s: %s%s", tex_path_name(file->path),
                  file->taken_for ? "" : "left out; ",
                  file->taken_for ? file->taken_for : file->reason);
    }
    if (set->derived[0])
        cli_print(call, "  derived: %s", set->derived);
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_import_params params = tex_import_defaults();
    TRY(cli_configure(call, tex_import_table(), &params, error));
    if (strcmp(call->options.output, "-") == 0)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "materials are files; give -o a folder");
    tex_import_report *report = NULL;
    const tex_status status = tex_import(&report, call->inputs, call->input_count,
                                         call->options.output, &params, &call->context, error);
    if (!report)
        return status;
    cli_show_progress(NULL);
    report_array(call->report, "sets");
    size_t sets = 0;
    for (const tex_import_set *set; (set = tex_import_set_at(report, sets)); sets++)
        tell_set(call, set);
    report_node *strays = report_array(call->report, "strays");
    for (size_t i = 0; tex_import_stray_at(report, i); i++) {
        const tex_import_file *file = tex_import_stray_at(report, i);
        report_file(strays, file);
        cli_print(call, "%s: left out; %s", file->path, file->reason);
    }
    tex_import_report_free(report);
    if (sets == 0)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "no texture set was found%s",
                        params.derive ? "" : "; to make a material of a photograph, give --derive");
    return TEX_OK;
}

const cli_command import_command = {
    .name = "import",
    .arguments = "PATH... [-o FOLDER]",
    .summary = "Write a material for each texture set, or for a mesh and its parts",
    .details = "Each PATH is an image or a folder. Names such as wall_Color, wall_nor_gl and "
               "T_Wall_ORM say what each image is, and a normal map's pixels say where its green "
               "points. An image that cannot be placed is listed and left out.\n"
               "NAME.json goes beside the images, or into FOLDER. No image is copied or changed.\n"
               "A PATH that is a mesh gives a material with every part, and its embedded images in "
               "NAME_textures. --derive then adds bakes, from NAME_high if that lies beside it.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_WRITES | CLI_READS_IMAGES,
    .tables = {tex_import_table},
    .examples = {"texkit import . -o materials", "texkit import albedo.png --derive -o derived"},
    .run = run,
};
