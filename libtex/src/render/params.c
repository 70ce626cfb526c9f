#include "render/params.h"

#include "core/path.h"
#include "params/table.h"
#include "ramp/preset.h"

#include <tex/mesh.h>

#include <string.h>

#define FIELD(...) TEX_FIELD(tex_preview_params, __VA_ARGS__)
#define KEYWORDS(...) .keywords = ((const char *const[]){__VA_ARGS__, NULL})

#define GREY_MAP(key, field) FIELD(key, field, TEX_PARAM_SOURCE), .placeholder = "SRC"

static const float SPHERE_TILE[2] = {2, 1};
static const float USUAL_SOFTNESS = 0.02F;

static bool has_usual_tile(const tex_preview_params *params) {
    return !params->tile_stated && params->tile[0] == SPHERE_TILE[0] &&
           params->tile[1] == SPHERE_TILE[1];
}

static const tex_param stated_tile = {FIELD("tile", tile, TEX_PARAM_PAIR), .placeholder = "U,V",
                                      .min = -1000, .max = 1000};

static tex_status parse_tile(void *field, const char *text, tex_error *error) {
    tex_preview_params *params = (void *)((char *)field - offsetof(tex_preview_params, tile));
    const bool stated = !tex_same_word(text, "auto");
    if (stated)
        TEX_TRY(tex_param_parse(&stated_tile, params, text, error));
    else
        memcpy(params->tile, SPHERE_TILE, sizeof params->tile);
    params->tile_stated = stated;
    return TEX_OK;
}

static void format_tile(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_preview_params *params =
        (const void *)((const char *)field - offsetof(tex_preview_params, tile));
    if (has_usual_tile(params))
        tex_format_text(text, TEX_TEXT_SIZE, "auto");
    else
        tex_param_format(&stated_tile, params, text);
}

static bool is_share(double value) {
    return value >= 0 && value <= 1;
}

static tex_status parse_highlight_edge(void *field, const char *text, tex_error *error) {
    double numbers[2] = {0, (double)USUAL_SOFTNESS};
    const bool on = !tex_same_word(text, "off");
    if (on &&
        !(tex_parse_numbers(numbers, 2, text) && is_share(numbers[0]) && is_share(numbers[1])))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" is not T[,SOFTNESS] in 0..1; use such as 0.5,0.02, or off",
                        text);
    *(tex_highlight_edge *)field = (tex_highlight_edge){on, (float)numbers[0], (float)numbers[1]};
    return TEX_OK;
}

static void format_highlight_edge(const void *field, char text[TEX_TEXT_SIZE]) {
    static const tex_param pair = {.type = TEX_PARAM_PAIR};
    const tex_highlight_edge *edge = field;
    if (edge->on)
        tex_param_format(&pair, (const float[]){edge->threshold, edge->softness}, text);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "off");
}

/* The textures come first, in the order of tex_slot. */
static const tex_param preview_params[] = {
    {FIELD("albedo", albedo, TEX_PARAM_PATH), .help = "Colour texture"},
    {FIELD("normal", normal, TEX_PARAM_PATH), .help = "Tangent-space normal map"},
    {FIELD("mask", mask, TEX_PARAM_PATH), .help = "Specular mask; red is read"},
    {FIELD("ramp", ramp, TEX_PARAM_SOURCE),
     .help = "Lighting ramp: an image, used as stored, or any source that `ramp` takes"},
    {FIELD("tint", tint, TEX_PARAM_SOURCE),
     .help = "Gradient or image multiplied over the albedo, and never tiled"},
    {GREY_MAP("roughness", roughness),
     .help = "For pbr: FILE[:r|g|b|a][:invert], or a number; 0.5 without it"},
    {GREY_MAP("metallic", metallic), .help = "For pbr; 0 without it"},
    {GREY_MAP("occlusion", occlusion), .help = "Dims the ambient light; 1 without it"},
    {GREY_MAP("opacity", opacity), .help = "Multiplies the albedo's alpha, for the cutout"},
    {FIELD("emission", emission, TEX_PARAM_PATH), .help = "Light that the surface gives off"},
    {GREY_MAP("ramp-map", ramp_map),
     .help = "Grey map that chooses the ramp's row at each point; black is the top row"},
    {FIELD("mesh", mesh, TEX_PARAM_SOURCE), .placeholder = "SHAPE|FILE", .initial = TEX_SPHERE,
     .help = "sphere, plane, cube, cylinder, torus, or a glTF, GLB, VRM, OBJ or FBX file"},
    {FIELD("bare", bare, TEX_PARAM_SWITCH), .help = "Leave out the mesh file's own materials"},
    {FIELD("layout", layout, TEX_PARAM_KEYWORD), .initial = "rgb", .keywords = tex_layout_keywords,
     .help = "What the normal map keeps in each channel"},
    {FIELD("green", green, TEX_PARAM_KEYWORD), .initial = "up", .keywords = tex_green_keywords,
     .help = "Where the normal map's green points: up for OpenGL, down for DirectX"},
    {FIELD("model", model, TEX_PARAM_KEYWORD), KEYWORDS("", "toon", "lit", "pbr"),
     .help = "toon, the default with a ramp, lights by the ramp alone; lit multiplies it into "
             "Lambert lighting; pbr, the default with roughness or metallic, is glTF's model"},
    {FIELD("ramp-input", ramp_input, TEX_PARAM_KEYWORD), .initial = "half-lambert",
     KEYWORDS("half-lambert", "lambert"), .help = "Look the ramp up by 0.5 N.L + 0.5, or by N.L"},
    {FIELD("ramp-wrap", ramp_wrap, TEX_PARAM_KEYWORD), .initial = "clamp",
     KEYWORDS("clamp", "repeat"), .help = "The ramp's wrap mode in the engine"},
    {FIELD("ramp-row", ramp_row, TEX_PARAM_TEXT), .placeholder = "NAME|INDEX",
     .help = "Row of an atlas, or pixel row of another image, counted from 0 at the top"},
    {FIELD("ramp-encoding", ramp_encoding, TEX_PARAM_KEYWORD),
     .keywords = tex_ramp_encoding_keywords,
     .help = "How to read the ramp's values, if not as its preset says, or else as srgb"},
    {FIELD("workflow", workflow, TEX_PARAM_KEYWORD), .initial = "linear",
     KEYWORDS("linear", "gamma"), .help = "The project's colour space"},
    {FIELD("light", light, TEX_PARAM_TRIPLE), .initial = "-3,3,2", .min = -1e6, .max = 1e6,
     .help = "Direction toward the light: right, up, and toward the eye"},
    {FIELD("light-color", light_color, TEX_PARAM_COLOR), .initial = "white",
     .help = "Colour of the light"},
    {FIELD("base-color", base_color, TEX_PARAM_COLOR), .initial = "white",
     .help = "Multiplies the albedo"},
    {FIELD("specular-color", specular_color, TEX_PARAM_COLOR), .initial = "#808080",
     .help = "Colour of the highlight; black for none"},
    {FIELD("ambient", ambient, TEX_PARAM_COLOR), .initial = "#333333",
     .help = "Light that comes from everywhere"},
    {FIELD("ambient-mix", ambient_mix, TEX_PARAM_KEYWORD), .initial = "add",
     KEYWORDS("add", "multiply"), .help = "How toon's ambient light meets the colour"},
    {FIELD("environment", environment, TEX_PARAM_SOURCE), .placeholder = "studio|none|FILE",
     .initial = TEX_STUDIO, .help = "What surrounds pbr; a file is an equirectangular HDR or EXR"},
    {FIELD("tonemap", tonemap, TEX_PARAM_KEYWORD), .initial = "neutral",
     KEYWORDS("neutral", "none"), .help = "Whether pbr rolls bright light off, or clips it"},
    {FIELD("gloss", gloss, TEX_PARAM_NUMBER), .initial = "20", .min = 0, .max = 10000,
     .help = "Blinn-Phong exponent; higher makes the highlight smaller"},
    {FIELD("highlight-edge", highlight_edge, TEX_PARAM_CUSTOM), .placeholder = "T[,SOFTNESS]",
     .initial = "off", .parse = parse_highlight_edge, .format = format_highlight_edge,
     .help = "Cut the highlight off at T, for a hard cartoon edge"},
    {FIELD("cutout", cutout, TEX_PARAM_NUMBER), .placeholder = "T", .min = 0, .max = 1,
     .help = "Leave out what is less opaque than T"},
    {FIELD("bump-scale", bump_scale, TEX_PARAM_NUMBER), .initial = "1", .min = -1000, .max = 1000,
     .help = "Scales the normal map's slopes; negative turns bumps into dents"},
    {FIELD("tile", tile, TEX_PARAM_CUSTOM), .placeholder = "U,V|auto", .initial = "auto",
     .parse = parse_tile, .format = format_tile,
     .help = "Repeats of the textures; auto is 2,1 on the sphere, and else 1,1"},
    {FIELD("turn", turn, TEX_PARAM_PAIR), .placeholder = "YAW,PITCH", .initial = "0,0", .min = -360,
     .max = 360, .help = "Degrees to turn the front to the right, then downward"},
    {FIELD("zoom", zoom, TEX_PARAM_NUMBER), .placeholder = "Z", .initial = "1", .min = 0.01,
     .max = 100, .help = "Magnifies the middle of the picture"},
    {FIELD("filter", filter, TEX_PARAM_KEYWORD), .initial = "trilinear",
     KEYWORDS("trilinear", "bilinear", "nearest"), .help = "How textures are sampled"},
    {FIELD("samples", samples, TEX_PARAM_COUNT), .initial = "2", .min = 1, .max = 32,
     .help = "Anti-aliasing: N by N samples a pixel"},
    {FIELD("size", size, TEX_PARAM_COUNT), .min = 1, .max = 16384,
     .help = "Pixels a side, instead of 512 or what fits the terminal"},
    {FIELD("background", background, TEX_PARAM_COLOR), .initial = "transparent",
     .help = "Colour behind the mesh"},
    {FIELD("view", view, TEX_PARAM_KEYWORD), .initial = "shaded",
     KEYWORDS("shaded", "albedo", "normal", "mask", "ramp", "specular", "roughness", "metallic",
              "occlusion", "uv"),
     .help = "Show the finished picture, or one term of it"},
    TEX_BITS_PARAM(tex_preview_params, "8"),
};

static const tex_param_table preview_table = TEX_PARAM_TABLE(tex_preview_params, preview_params);

const tex_param_table *tex_preview_table(void) {
    return &preview_table;
}

tex_preview_params tex_preview_defaults(void) {
    tex_preview_params params;
    tex_params_reset(&preview_table, &params);
    return params;
}

const char *tex_slot_name(tex_slot slot) {
    return slot < TEX_SLOT_TOTAL ? preview_params[slot].key : "";
}

const char *tex_preview_source(const tex_preview_params *params, tex_slot slot) {
    return slot < TEX_SLOT_TOTAL ? (const char *)params + preview_params[slot].offset : "";
}

bool tex_names_built_in(const char *source, const char *built_in) {
    return tex_same_word(source, built_in) && !tex_file_exists(source);
}

bool tex_shows_sphere(const tex_preview_params *params) {
    return !params->mesh[0] || tex_names_built_in(params->mesh, TEX_SPHERE);
}

void tex_tile_on(const tex_preview_params *params, bool sphere, float tile[2]) {
    for (size_t i = 0; i < 2; i++)
        tile[i] = has_usual_tile(params) && !sphere ? 1 : params->tile[i];
}

void tex_preview_tile(const tex_preview_params *params, float tile[2]) {
    if (params)
        tex_tile_on(params, tex_shows_sphere(params), tile);
    else
        memcpy(tile, SPHERE_TILE, sizeof SPHERE_TILE);
}

bool tex_slot_is_grey(tex_slot slot) {
    return slot >= TEX_SLOT_ROUGHNESS && slot != TEX_SLOT_EMISSION;
}

tex_status tex_parse_grey(tex_channel_source *grey, const char *text, tex_error *error) {
    return tex_params_find(tex_channels_table(), "r")->parse(grey, text, error);
}

static tex_status visit_source(const char *source, tex_path_visitor *each, void *user,
                               tex_error *error) {
    return source[0] && tex_source_is_path(source) ? each(user, source, error) : TEX_OK;
}

static tex_status visit_texture(const tex_preview_params *params, tex_slot slot,
                                tex_path_visitor *each, void *user, tex_error *error) {
    const char *source = tex_preview_source(params, slot);
    if (!source[0] || tex_names_built_in(source, TEX_NO_TEXTURE))
        return TEX_OK;
    if (tex_slot_takes_ramps(slot))
        return visit_source(source, each, user, error);
    if (!tex_slot_is_grey(slot))
        return each(user, source, error);
    tex_channel_source grey;
    const bool is_file =
        tex_parse_grey(&grey, source, NULL) == TEX_OK && grey.origin == TEX_ORIGIN_FILE;
    return is_file ? each(user, grey.path, error) : TEX_OK;
}

static tex_status visit_mesh(const char *source, tex_path_visitor *each, void *user,
                             tex_error *error) {
    if (!source[0] || tex_mesh_is_shape(source))
        return TEX_OK;
    tex_status status = each(user, source, error);
    tex_mesh *mesh = NULL;
    if (status == TEX_OK && tex_path_status(source).kind == TEX_FILE_REGULAR)
        (void)tex_mesh_load(&mesh, source, NULL, NULL);
    for (size_t i = 1; mesh && status == TEX_OK && i < mesh->file_count; i++)
        status = each(user, mesh->files[i], error);
    tex_mesh_free(mesh);
    return status;
}

tex_status tex_preview_inputs(const tex_preview_params *params, tex_path_visitor *each, void *user,
                              tex_error *error) {
    if (!params)
        return TEX_OK;
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++)
        TEX_TRY(visit_texture(params, slot, each, user, error));
    TEX_TRY(visit_source(params->environment, each, user, error));
    return visit_mesh(params->mesh, each, user, error);
}

tex_status tex_preview_check(const tex_preview_params *params, tex_error *error) {
    static const tex_param_table tile_table = {&stated_tile, 1, sizeof *params};
    TEX_TRY(tex_params_check(&preview_table, params, error));
    TEX_TRY(tex_params_check(&tile_table, params, error));
    const tex_highlight_edge edge = params->highlight_edge;
    if (edge.on && !(is_share((double)edge.threshold) && is_share((double)edge.softness)))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "highlight-edge: use numbers in 0..1");
    if (params->light[0] == 0 && params->light[1] == 0 && params->light[2] == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "light: 0,0,0 points nowhere; use a direction, such as -3,3,2");
    return TEX_OK;
}
