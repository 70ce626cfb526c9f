#include "bake/baker.h"
#include "baking/baking.h"
#include "core/path.h"
#include "messages.h"
#include "outputs.h"
#include "params/table.h"
#include "watch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A picture in a terminal shows no difference, and comes four times as soon. */
enum { RAYS_TO_DRAW = 16 };

typedef struct map_list {
    tex_bake_map maps[TEX_BAKE_MAP_COUNT];
    size_t count;
} map_list;

typedef struct bake_flags {
    char high[TEX_TEXT_SIZE];
    map_list list;
    char cage[TEX_TEXT_SIZE];
} bake_flags;

static void add_map(map_list *list, tex_bake_map map) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->maps[i] == map)
            return;
    }
    list->maps[list->count++] = map;
}

static tex_status parse_maps(void *field, const char *text, tex_error *error) {
    const char *names[TEX_BAKE_MAP_COUNT + 1];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = tex_bake_outputs[i].name;
    do {
        char word[TEX_TEXT_SIZE];
        const size_t length = strcspn(text, ",");
        size_t map = 0;
        tex_format_text(word, sizeof word, "%.*s", (int)length, text);
        TRY(tex_parse_keyword(&map, names, word, error));
        add_map(field, (tex_bake_map)map);
        text += length;
    } while (*text++);
    return TEX_OK;
}

static void format_maps(const void *field, char text[TEX_TEXT_SIZE]) {
    const map_list *list = field;
    text[0] = '\0';
    for (size_t i = 0, used = 0; i < list->count; i++, used = strlen(text))
        tex_format_text(text + used, TEX_TEXT_SIZE - used, "%s%s", i ? "," : "",
                        tex_bake_outputs[list->maps[i]].name);
}

static const tex_param_table *flags_table(void) {
    static const tex_param rows[] = {
        {TEX_FIELD(bake_flags, "high", high, TEX_PARAM_SOURCE), .placeholder = "MESH",
         .repeatable = true, .help = TEX_BAKE_HIGH_HELP},
        {TEX_FIELD(bake_flags, "map", list, TEX_PARAM_CUSTOM), .placeholder = "LIST",
         .repeatable = true, .parse = parse_maps, .format = format_maps,
         .help = "Any of normal, object-normal, bent-normal, occlusion, curvature, thickness, "
                 "height, position, id and albedo"},
        {TEX_FIELD(bake_flags, "cage", cage, TEX_PARAM_SOURCE), .placeholder = "MESH",
         .help = TEX_BAKE_CAGE_HELP},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(bake_flags, rows);
    return &table;
}

/* A mesh's textures are followed only if they are baked: the low mesh's may well be the outputs. */
static tex_status load_mesh(baking *job, const char *source, bool described, tex_error *error) {
    tex_mesh **mesh = &job->meshes[job->mesh_count];
    TRY(tex_mesh_load(mesh, source, &job->call->context, error));
    job->mesh_count++;
    for (size_t i = 0; job->call->watched && i < (*mesh)->file_count; i++) {
        if (baking_reads(job, *mesh, i, described))
            TRY(watch_add(job->call->watched, (*mesh)->files[i], error));
    }
    return TEX_OK;
}

static tex_status load_meshes(baking *job, const char *cage, tex_error *error) {
    const cli_call *call = job->call;
    TRY(load_mesh(job, call->inputs[0], !cli_given(call, "high"), error));
    TRY(baking_list_parts(job, error));
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        if (strcmp(flag->param->key, "high") == 0)
            TRY(load_mesh(job, flag->value, true, error));
    }
    job->scene = (tex_bake_meshes){job->meshes[0], (const tex_mesh *const *)job->meshes + 1,
                                   .high_count = job->mesh_count - 1};
    if (cage[0]) {
        TRY(load_mesh(job, cage, false, error));
        job->scene.cage = job->meshes[job->mesh_count - 1];
    }
    return TEX_OK;
}

static tex_status configure(baking *job, bake_flags *flags, tex_error *error) {
    cli_call *call = job->call;
    job->params = tex_bake_defaults();
    job->params.green = tex_engine_green(call->options.engine);
    if (!call->options.output[0])
        job->params.rays = RAYS_TO_DRAW;
    TRY(cli_apply_flags(call, tex_bake_table(), &job->params, error));
    TRY(cli_apply_flags(call, flags_table(), flags, error));
    map_list *list = &flags->list;
    if (list->count == 0) {
        if (flags->high[0] || job->params.bevel.value > 0)
            add_map(list, TEX_BAKE_NORMAL);
        add_map(list, TEX_BAKE_OCCLUSION);
        add_map(list, TEX_BAKE_CURVATURE);
    }
    for (; job->count < list->count; job->count++)
        job->requests[job->count] = (tex_bake_request){list->maps[job->count], &job->params};
    return cli_should_draw(call, &job->draws, error);
}

static double rounded(double value) {
    return round(value * 1e6) / 1e6;
}

static void add_figures(report_node *node, const tex_bake_report *report, bool has_height) {
    report_number(node, "missed", rounded(report->missed));
    report_number(node, "overlapped", rounded(report->overlapped));
    if (report->error >= 0)
        report_number(node, "error", rounded(report->error));
    if (has_height)
        report_number(node, "scale", report->height_scale);
}

static void tell(const baking *job, const baked_part *part) {
    const tex_bake_report *report = &part->report;
    char error[64] = "";
    char missed[64] = "";
    char scale[64] = "";
    if (report->error >= 0)
        tex_format_text(error, sizeof error, "%.1f degrees from the high mesh, ", report->error);
    if (job->scene.high_count)
        tex_format_text(missed, sizeof missed, "%.1f%% of texels missed, ", 100 * report->missed);
    if (baking_has(job, TEX_BAKE_HEIGHT))
        tex_format_text(scale, sizeof scale, "; heights span %.6g from black to white",
                        report->height_scale);
    if (report->other_faces > 0 && !cli_given(job->call, "uv-tile"))
        cli_note(job->call,
                 "note: %zu triangles lie outside UV tile 1001, and get no texels; see --uv-tile",
                 report->other_faces);
    if (!job->call->options.quiet)
        cli_print(job->call, "%s: %s%s%.1f%% %soverlapped%s",
                  part->name ? part->name : tex_path_name(job->call->inputs[0]), error, missed,
                  100 * report->overlapped, missed[0] ? "" : "of texels ", scale);
}

/* Each part counts by its texels. */
static void report_whole(const baking *job) {
    tex_bake_report whole = {0};
    double judged = 0;
    for (const baked_part *part = job->parts; part < job->parts + job->part_count; part++) {
        const double texels = (double)part->report.texels;
        whole.texels += part->report.texels;
        whole.missed += texels * part->report.missed;
        whole.overlapped += texels * part->report.overlapped;
        whole.error += texels * fmax(part->report.error, 0);
        judged += part->report.error >= 0 ? texels : 0;
    }
    whole.missed /= fmax((double)whole.texels, 1);
    whole.overlapped /= fmax((double)whole.texels, 1);
    whole.error = judged > 0 ? whole.error / judged : -1;
    whole.height_scale = job->parts->report.height_scale;
    add_figures(job->call->report, &whole,
                baking_has(job, TEX_BAKE_HEIGHT) && job->part_count == 1);
}

static tex_status save_map(const baking *job, const baked_part *part, size_t index,
                           tex_error *error) {
    const tex_bake_map map = job->requests[index].map;
    char path[TEX_TEXT_SIZE];
    TRY(baking_path(job, part, map, path, error));
    tex_stream *stream = NULL;
    report_node *entry = NULL;
    cli_show_progress(tex_path_name(path));
    tex_status status =
        tex_stream_from_image(&stream, &part->images[index], &job->call->context, error);
    if (status == TEX_OK)
        status = cli_save(job->call, stream, path, &entry, error);
    tex_stream_close(stream);
    TRY(status);
    report_text(entry, "map", tex_bake_outputs[map].name);
    if (part->name)
        report_text(entry, "part", part->name);
    add_figures(entry, &part->report, map == TEX_BAKE_HEIGHT);
    return TEX_OK;
}

static void choose_part(baking *job, const baked_part *part) {
    tex_format_text(job->params.part, sizeof job->params.part, "%s", part->name ? part->name : "");
}

static tex_status bake_all(baking *job, tex_error *error) {
    cli_call *call = job->call;
    bake_flags flags = {0};
    TRY(configure(job, &flags, error));
    TRY(load_meshes(job, flags.cage, error));
    TRY(baking_check_paths(job, error));
    choose_part(job, job->parts);
    TRY(tex_baker_create(&job->baker, &job->scene, job->requests, job->count, &call->context,
                         error));
    for (baked_part *part = job->parts; part < job->parts + job->part_count; part++) {
        choose_part(job, part);
        cli_show_progress(part->name ? part->name : tex_path_name(call->inputs[0]));
        TRY(tex_baker_run(job->baker, part->images, job->requests, job->count, &part->report,
                          error));
        for (size_t i = 0; i < job->count && call->options.output[0]; i++)
            TRY(save_map(job, part, i, error));
        for (size_t i = 0; i < job->count && !job->draws; i++)
            tex_image_free(&part->images[i]);
    }
    cli_show_progress(NULL);
    if (job->draws)
        TRY(baking_draw(job, error));
    for (size_t i = 0; i < job->part_count; i++)
        tell(job, &job->parts[i]);
    report_whole(job);
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    baking job = {.call = call, .meshes = calloc(call->flag_count + 1, sizeof(tex_mesh *))};
    const tex_status status = job.meshes ? bake_all(&job, error) : fail_memory(error);
    tex_baker_free(job.baker);
    for (size_t i = 0; i < job.part_count * job.count; i++)
        tex_image_free(&job.parts[i / job.count].images[i % job.count]);
    for (size_t i = 0; i < job.mesh_count; i++)
        tex_mesh_free(job.meshes[i]);
    free(job.parts);
    free(job.meshes);
    return status;
}

const cli_command bake_command = {
    .name = "bake",
    .arguments = "MESH [--high MESH]... [--map LIST] [-o OUT]",
    .summary = "Bake normals, occlusion, curvature and more from meshes",
    .details = "Makes maps in MESH's UVs. They describe the high meshes, or without any, MESH "
               "itself. The default maps are normal, occlusion and curvature, without normal if "
               "there is no --high or --bevel.\n"
               "One map goes to a file. Several go to a folder as NAME_MAP.png, or "
               "NAME_PART_MAP.png where the mesh has several materials. Without -o, the mesh is "
               "drawn wearing them.\n"
               "A LENGTH is in the mesh's units, as in 0.02m, or a share of the diagonal of its "
               "bounding box, as in 2%.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .traits = CLI_MAKES_IMAGES,
    .tables = {flags_table, tex_bake_table},
    .examples =
        {
            "texkit bake torus --size 128 -o maps/",
            "texkit bake cube --bevel 3% --map normal --size 128 --engine unreal -o bevel.png",
            "texkit bake cube --high sphere --map normal,height --size 128 -o maps/",
        },
    .run = run,
};
