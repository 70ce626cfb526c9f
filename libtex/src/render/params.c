#include "render/params.h"

#include "core/path.h"
#include "mesh/files.h"
#include "params/table.h"
#include "platform/threads.h"
#include "render/settings.h"

#include <math.h>
#include <string.h>

#define VIEW(key, field, type) TEX_FIELD(tex_preview_params, key, view.field, type)
#define OUTPUT(key, field, type) TEX_FIELD(tex_preview_params, key, output.field, type)
#define KEYWORDS(...) .keywords = ((const char *const[]){__VA_ARGS__, NULL})

static const tex_param picture_params[] = {
    {VIEW("mesh", mesh, TEX_PARAM_SOURCE), .heading = "View", .placeholder = "SHAPE|FILE",
     .help = "sphere, plane, cube, cylinder, torus, or a glTF, GLB, VRM, OBJ or FBX file; without "
             "it, the sphere, or the plane for a cut-out"},
    {VIEW("bare", bare, TEX_PARAM_SWITCH), .help = "Leave out the mesh file's own materials"},
    {VIEW("turn", turn, TEX_PARAM_PAIR), .placeholder = "YAW,PITCH", .initial = "0,0", .min = -360,
     .max = 360, .help = "Degrees to turn the front to the right, then downward"},
    {VIEW("zoom", zoom, TEX_PARAM_NUMBER), .placeholder = "Z", .initial = "1", .min = 0.01,
     .max = 100, .help = "Magnifies the middle of the picture"},
    {VIEW("focus", focus, TEX_PARAM_TEXT), .placeholder = "NAME",
     .help = "Frame one material, object or node of the mesh"},
    {VIEW("pan", pan, TEX_PARAM_PAIR), .placeholder = "X,Y", .initial = "0,0", .min = -4, .max = 4,
     .help = "Move the view right and up, in units of the mesh's radius"},
    {VIEW("view", shows, TEX_PARAM_KEYWORD), .initial = "shaded",
     KEYWORDS("shaded", "albedo", "normal", "mask", "ramp", "specular", "roughness", "metallic",
              "occlusion", "uv"),
     .help = "Show the finished picture, or one term of it"},

    {VIEW("light", light, TEX_PARAM_TRIPLE), .heading = "Light", .initial = "-3,3,2", .min = -1e6,
     .max = 1e6, .help = "Direction toward the light: right, up, and toward the eye"},
    {VIEW("light-color", light_color, TEX_PARAM_COLOR), .initial = "white",
     .help = "Colour of the light"},
    {VIEW("shadows", shadows, TEX_PARAM_SWITCH), .help = "The mesh shadows itself from the light"},
    {VIEW("environment", environment, TEX_PARAM_SOURCE), .placeholder = "studio|none|FILE",
     .initial = TEX_STUDIO, .help = "What surrounds pbr; a file is an equirectangular HDR or EXR"},

    {OUTPUT("size", size, TEX_PARAM_COUNT), .heading = "Picture", .min = 1, .max = 16384,
     .help = "Pixels a side, instead of 512 or what fits the terminal"},
    {OUTPUT("samples", samples, TEX_PARAM_COUNT), .initial = "2", .min = 1, .max = 32,
     .help = "Anti-aliasing: N by N samples a pixel"},
    {OUTPUT("background", background, TEX_PARAM_COLOR), .initial = "transparent",
     .help = "Colour behind the mesh"},
    {OUTPUT("bits", bits, TEX_PARAM_KEYWORD), .initial = "8", .keywords = tex_bits_keywords,
     .help = "Bits a channel in the output"},
};

static tex_param all_params[TEX_MOST_SETTINGS + TEX_COUNT_OF(picture_params)];
static tex_param_table preview_table = TEX_PARAM_TABLE(tex_preview_params, all_params);

static tex_shading usual_shading;

static void join_tables(void) {
    for (size_t i = 0; i < tex_setting_count; i++) {
        all_params[i] = tex_settings[i].param;
        all_params[i].stated = offsetof(tex_preview_params, shading.stated) + i;
    }
    memcpy(all_params + tex_setting_count, picture_params, sizeof picture_params);
    preview_table.count = tex_setting_count + TEX_COUNT_OF(picture_params);
    tex_preview_params usual;
    tex_params_reset(&preview_table, &usual);
    usual_shading = usual.shading;
}

const tex_param_table *tex_preview_table(void) {
    static tex_once once = TEX_ONCE_INIT;
    tex_call_once(&once, join_tables);
    return &preview_table;
}

const tex_shading *tex_usual_shading(void) {
    (void)tex_preview_table();
    return &usual_shading;
}

tex_preview_params tex_preview_defaults(void) {
    tex_preview_params params;
    tex_params_reset(tex_preview_table(), &params);
    return params;
}

bool tex_names_built_in(const char *source, const char *built_in) {
    return tex_same_word(source, built_in) && !tex_file_exists(source);
}

bool tex_shows_sphere(const tex_view_params *view) {
    return !view->mesh[0] || tex_names_built_in(view->mesh, TEX_SPHERE);
}

const float *tex_usual_tile(const tex_view_params *view) {
    static const float tiles[2][2] = {{1, 1}, {2, 1}};
    return tiles[tex_shows_sphere(view)];
}

void tex_preview_format(const tex_param *param, const tex_preview_params *params,
                        char text[TEX_TEXT_SIZE]) {
    if (param->offset == offsetof(tex_preview_params, shading.tile) &&
        isnan(params->shading.tile[0]))
        param->format(tex_usual_tile(&params->view), text);
    else if (param->offset == offsetof(tex_preview_params, view.mesh) && !params->view.mesh[0] &&
             params->shading.cutout == 0)
        tex_format_text(text, TEX_TEXT_SIZE, TEX_SPHERE);
    else
        tex_param_format(param, params, text);
}

tex_status tex_parse_grey(tex_channel_source *grey, const char *text, tex_error *error) {
    return tex_params_find(tex_channels_table(), "r")->parse(grey, text, error);
}

static tex_status visit_source(const char *source, tex_path_visitor *each, void *user,
                               tex_error *error) {
    return source[0] && tex_source_is_path(source) ? each(user, source, error) : TEX_OK;
}

static tex_status visit_texture(const tex_preview_params *params, tex_kind kind,
                                tex_path_visitor *each, void *user, tex_error *error) {
    const char *source = params->maps[kind];
    if (!source[0] || tex_names_built_in(source, TEX_NO_TEXTURE))
        return TEX_OK;
    if (tex_kind_takes_ramps(kind) || kind == TEX_KIND_MATCAP)
        return visit_source(source, each, user, error);
    if (!tex_kind_takes_numbers(kind))
        return each(user, source, error);
    tex_channel_source grey;
    const bool is_file =
        tex_parse_grey(&grey, source, NULL) == TEX_OK && grey.origin == TEX_ORIGIN_FILE;
    return is_file ? each(user, grey.path, error) : TEX_OK;
}

tex_status tex_preview_inputs(const tex_preview_params *params, tex_path_visitor *each, void *user,
                              tex_error *error) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        TEX_TRY(visit_texture(params, kind, each, user, error));
    TEX_TRY(visit_source(params->view.environment, each, user, error));
    return tex_mesh_files(params->view.mesh, each, user, error);
}

tex_status tex_preview_check(const tex_preview_params *params, tex_error *error) {
    TEX_TRY(tex_params_check(tex_preview_table(), params, error));
    TEX_TRY(tex_settings_check(params, error));
    const float *light = params->view.light;
    if (light[0] == 0 && light[1] == 0 && light[2] == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "light: 0,0,0 points nowhere; use a direction, such as -3,3,2");
    return TEX_OK;
}
