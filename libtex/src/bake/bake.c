/* Baking's settings, its library call, and its place as a recipe. The command is written apart. */
#include "bake/baker.h"
#include "maps/normal_stream.h"
#include "maps/operation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(flag, field, kind) TEX_FIELD(tex_bake_params, flag, field, kind)
#define LENGTH(flag, field)                                                                        \
    FIELD(flag, field, TEX_PARAM_CUSTOM), .placeholder = "LENGTH", .parse = parse_length,          \
                                          .format = format_length

/* Id and object-normal are data, so that nothing converts or renormalises their colours. */
const tex_output tex_bake_outputs[TEX_BAKE_MAP_COUNT + 1] = {{"normal", TEX_ROLE_NORMAL},
                                                             {"object-normal", TEX_ROLE_DATA},
                                                             {"bent-normal", TEX_ROLE_NORMAL},
                                                             {"occlusion", TEX_ROLE_DATA},
                                                             {"curvature", TEX_ROLE_DATA},
                                                             {"thickness", TEX_ROLE_DATA},
                                                             {"height", TEX_ROLE_DATA},
                                                             {"position", TEX_ROLE_DATA},
                                                             {"id", TEX_ROLE_DATA},
                                                             {"albedo", TEX_ROLE_COLOR}};

static tex_status parse_length(void *field, const char *text, tex_error *error) {
    const char *cursor = text;
    double value = 0;
    const bool is_auto = tex_scan_word(&cursor, "auto");
    const bool is_number = !is_auto && tex_scan_number(&cursor, &value);
    const bool percent = is_number && tex_scan_word(&cursor, "%");
    if (is_number && !percent)
        tex_scan_word(&cursor, "m");
    if (!(is_auto || is_number) || *tex_skip_space(cursor) || value < 0 || value > 1e9)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is not a length; give the mesh's units, as in 0.02m, or a share of "
                        "its diagonal, as in 2%%",
                        text);
    *(tex_mesh_length *)field = (tex_mesh_length){(float)value, percent};
    return TEX_OK;
}

static void format_length(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_mesh_length *length = field;
    if (length->value > 0)
        tex_format_text(text, TEX_TEXT_SIZE, "%s%s", tex_decimal_of_float(length->value).text,
                        length->percent ? "%" : "m");
    else
        tex_format_text(text, TEX_TEXT_SIZE, "auto");
}

static const char *const match_keywords[] = {"auto", "all", NULL};

static const tex_param rows[] = {
    {TEX_SIDES_FIELD(tex_bake_params, "size", size), .initial = "2048",
     .help = "The size of the maps, in texels"},
    {FIELD("samples", samples, TEX_PARAM_COUNT), .initial = "2", .min = 1, .max = 8,
     .help = "Samples along each side of a texel"},
    {FIELD("rays", rays, TEX_PARAM_COUNT), .initial = "64", .min = 1, .max = 65536,
     .help = "All the rays of a texel, for occlusion, bent normals and thickness"},
    {LENGTH("radius", radius), .initial = "auto",
     .help = "How far a map looks; auto is 50% for occlusion and bent normals, 1% for curvature "
             "and 10% for thickness"},
    {LENGTH("distance", distance), .initial = "auto",
     .help = "Take the outermost high surface within this, as floating details need; auto finds "
             "each texel's own"},
    {FIELD("match", match, TEX_PARAM_KEYWORD), .initial = "auto", .keywords = match_keywords,
     .help = "auto keeps bolt_low to bolt_high, so that neighbours leave no marks"},
    {LENGTH("bevel", bevel), .help = "Round hard edges in the normals, over this width"},
    {FIELD("part", part, TEX_PARAM_TEXT), .placeholder = "NAME",
     .help = "Bake only the faces that have this material"},
    {FIELD("uv-tile", uv_tile, TEX_PARAM_COUNT), .initial = "1001", .min = 1001, .max = 2000,
     .help = "The UDIM tile to bake; faces in others still cast occlusion"},
    {FIELD("tile", tile, TEX_PARAM_PAIR), .placeholder = "U,V", .initial = "1,1", .min = 1e-6,
     .max = 1000, .help = "Multiplies the UVs, as a material's tile does"},
    TEX_OUTPUT_FORM_PARAMS(tex_bake_params, "up", ""),
    TEX_BITS_PARAM(tex_bake_params, NULL),
};

TEX_DEFINE_PARAMS(bake, rows)

static tex_status bake_requests(tex_image images[], const tex_bake_request *requests, size_t count,
                                const tex_bake_meshes *meshes, tex_bake_report *report,
                                const tex_context *context, tex_error *error) {
    tex_baker *baker = NULL;
    tex_status status = tex_baker_create(&baker, meshes, requests, count, context, error);
    if (status == TEX_OK)
        status = tex_baker_run(baker, images, requests, count, report, error);
    tex_baker_free(baker);
    return status;
}

tex_status tex_bake(tex_image images[], const tex_bake_map maps[], size_t count,
                    const tex_bake_meshes *meshes, const tex_bake_params *given,
                    tex_bake_report *report, const tex_context *context, tex_error *error) {
    const tex_bake_params params = given ? *given : tex_bake_defaults();
    tex_bake_request requests[TEX_BAKE_MAP_COUNT];
    bool valid = count > 0 && count <= TEX_BAKE_MAP_COUNT && meshes->low;
    for (size_t i = 0; i < count; i++) {
        images[i] = (tex_image){0};
        valid = valid && (size_t)maps[i] < TEX_BAKE_MAP_COUNT;
        if (valid)
            requests[i] = (tex_bake_request){maps[i], &params};
    }
    if (!valid)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "a bake takes a low mesh, and 1 to %d maps",
                        TEX_BAKE_MAP_COUNT);
    TEX_TRY(tex_params_check(tex_bake_table(), &params, error));
    return bake_requests(images, requests, count, meshes, report, context, error);
}

static bool same_length(tex_mesh_length a, tex_mesh_length b) {
    return a.value == b.value && (a.percent == b.percent || a.value == 0);
}

static bool share_pass(const tex_bake_params *a, const tex_bake_params *b) {
    return a->size[0] == b->size[0] && a->size[1] == b->size[1] && a->samples == b->samples &&
           same_length(a->distance, b->distance) && same_length(a->bevel, b->bevel) &&
           a->match == b->match && a->tile[0] == b->tile[0] && a->tile[1] == b->tile[1] &&
           a->uv_tile == b->uv_tile && strcmp(a->part, b->part) == 0;
}

static tex_status open_meshes(tex_bake_meshes *meshes, const tex_mesh **highs,
                              tex_operation_call *call, tex_error *error) {
    *meshes = (tex_bake_meshes){.highs = highs};
    TEX_TRY(tex_port_mesh(&meshes->low, call, "input", 0, error));
    if (!meshes->low)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "a bake needs a mesh; give the material a \"mesh\"");
    TEX_TRY(tex_port_mesh(&meshes->cage, call, "cage", 0, error));
    for (;; meshes->high_count++) {
        TEX_TRY(tex_port_mesh(&highs[meshes->high_count], call, "high", meshes->high_count, error));
        if (!highs[meshes->high_count])
            return TEX_OK;
    }
}

static tex_status make_together(tex_image images[], tex_operation_call calls[], size_t count,
                                tex_bake_request *requests, const tex_mesh **highs,
                                tex_error *error) {
    size_t shared = 0;
    for (size_t i = 0; i < count; i++) {
        tex_bake_params *params = calls[i].params;
        if (calls[i].size && !tex_operation_states(&calls[i], "size"))
            params->size[0] = params->size[1] = calls[i].size;
        if (share_pass(params, calls->params))
            requests[shared++] = (tex_bake_request){(tex_bake_map)calls[i].output, params};
    }
    tex_bake_meshes meshes;
    tex_bake_report report;
    TEX_TRY(open_meshes(&meshes, highs, calls, error));
    TEX_TRY(bake_requests(images, requests, shared, &meshes, &report, &calls->context, error));
    /* From the end, so that each image moves to a place that is free. */
    for (size_t i = count; i-- > 0 && shared > 0;) {
        if (calls[i].params != requests[shared - 1].params)
            continue;
        const tex_image made = images[--shared];
        images[shared] = (tex_image){0};
        images[i] = made;
        tex_operation_tell(&calls[i], (tex_measure){"missed", .number = report.missed});
        tex_operation_tell(&calls[i], (tex_measure){"overlapped", .number = report.overlapped});
        if (calls[i].output == TEX_BAKE_NORMAL && report.error >= 0)
            tex_operation_tell(&calls[i], (tex_measure){"error", .number = report.error});
        if (calls[i].output == TEX_BAKE_HEIGHT)
            tex_operation_tell(&calls[i], (tex_measure){"scale", .number = report.height_scale});
    }
    return TEX_OK;
}

static tex_status make(tex_image images[], tex_operation_call calls[], size_t count,
                       tex_error *error) {
    tex_bake_request *requests = calloc(count, sizeof *requests);
    const tex_mesh **highs = calloc(calls->argument_count + 1, sizeof(const tex_mesh *));
    const tex_status status = requests && highs
                                  ? make_together(images, calls, count, requests, highs, error)
                                  : TEX_FAIL_MEMORY(error);
    free(requests);
    free(highs);
    return status;
}

const tex_operation tex_bake_operation = {
    .name = "bake",
    .suffix = "_baked",
    .table = tex_bake_table,
    .ports = {{"input", TEX_PORT_MESH, .fallback = "mesh"},
              {"high", TEX_PORT_MESH, .help = TEX_BAKE_HIGH_HELP, .list = true},
              {"cage", TEX_PORT_MESH, .help = TEX_BAKE_CAGE_HELP}},
    .outputs = tex_bake_outputs,
    .make = make,
};
