#include "render/settings.h"

#include "params/table.h"
#include "ramp/preset.h"
#include "render/colors.h"

#include <math.h>
#include <string.h>

static const float USUAL_SOFTNESS = 0.02F;

static const tex_param PAIR = {
    .key = "tile", .type = TEX_PARAM_PAIR, .placeholder = "U,V", .min = -1000, .max = 1000};

static tex_status parse_tile(void *field, const char *text, tex_error *error) {
    if (!tex_same_word(text, "auto"))
        return tex_param_parse(&PAIR, field, text, error);
    memcpy(field, (const float[]){NAN, NAN}, sizeof(float[2]));
    return TEX_OK;
}

static void format_tile(const void *field, char text[TEX_TEXT_SIZE]) {
    if (isnan(*(const float *)field))
        tex_format_text(text, TEX_TEXT_SIZE, "auto");
    else
        tex_param_format(&PAIR, field, text);
}

static bool is_share(double value) {
    return value >= 0 && value <= 1;
}

static tex_status parse_edge(void *field, const char *text, tex_error *error) {
    double numbers[2] = {0, (double)USUAL_SOFTNESS};
    const bool on = !tex_same_word(text, "off");
    if (on &&
        !(tex_parse_numbers(numbers, 2, text) && is_share(numbers[0]) && is_share(numbers[1])))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" is not T[,SOFTNESS] in 0..1; use such as 0.5,0.02, or off",
                        text);
    *(tex_hard_edge *)field = (tex_hard_edge){on, (float)numbers[0], (float)numbers[1]};
    return TEX_OK;
}

static void format_edge(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_hard_edge *edge = field;
    if (edge->on)
        tex_param_format(&PAIR, (const float[]){edge->threshold, edge->softness}, text);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "off");
}

static bool is_pbr(const tex_surface *surface) {
    return surface->shading.model == TEX_MODEL_PBR;
}

static bool is_toon(const tex_surface *surface) {
    return surface->shading.model == TEX_MODEL_TOON;
}

static bool is_classic(const tex_surface *surface) {
    return is_toon(surface) || surface->shading.model == TEX_MODEL_LIT;
}

static bool has_ramp(const tex_surface *surface) {
    return is_classic(surface) && tex_surface_has(surface, TEX_KIND_RAMP);
}

static bool has_bands(const tex_surface *surface) {
    return is_toon(surface) || has_ramp(surface);
}

static bool has_one_row(const tex_surface *surface) {
    return surface->ramp_has_row && !tex_surface_has(surface, TEX_KIND_RAMP_MAP);
}

static bool has_normal_map(const tex_surface *surface) {
    return tex_surface_has(surface, TEX_KIND_NORMAL);
}

static bool has_hard_highlight(const tex_surface *surface) {
    return surface->shading.highlight_edge.on;
}

static bool cuts_out(const tex_surface *surface) {
    return surface->shading.cutout > 0;
}

static const tex_requirement PBR = {is_pbr, "--model pbr"};
static const tex_requirement TOON = {is_toon, "--model toon"};
static const tex_requirement CLASSIC = {is_classic, "--model lit or toon"};
static const tex_requirement RAMP = {has_ramp, "--ramp"};
static const tex_requirement BANDS = {has_bands, "--ramp"};
static const tex_requirement NORMAL_MAP = {has_normal_map, "--normal"};
static const tex_requirement CUTOUT = {cuts_out, "--cutout 0.5"};

#define KEYWORDS(...) .keywords = ((const char *const[]){__VA_ARGS__, NULL})
#define EDGE                                                                                       \
    .placeholder = "T[,SOFTNESS]", .initial = "off", .parse = parse_edge, .format = format_edge
#define GREY TEX_PARAM_SOURCE, .placeholder = "SRC"

/* Each starts a row: the key, where it goes, its TEX_PARAM_ type, and the rest of its tex_param. */
#define MAP(flag, kind, ...)                                                                       \
    .param = {.key = (flag),                                                                       \
              .offset = offsetof(tex_preview_params, maps[TEX_KIND_##kind]),                       \
              .type = __VA_ARGS__},                                                                \
    .map = TEX_KIND_##kind
#define SETTING(flag, field, ...)                                                                  \
    .param = {.key = (flag),                                                                       \
              .offset = offsetof(tex_preview_params, shading.field),                               \
              .type = __VA_ARGS__},                                                                \
    .size = sizeof((tex_shading){0}.field)

#define SAMPLER(name, property, label)                                                             \
    { name, property, label, TEX_UNIFORM_MAP, 0 }
#define UNIFORM(type, name, property, label, field)                                                \
    { name, property, label, TEX_UNIFORM_##type, offsetof(tex_surface, field) }

const tex_setting tex_settings[] = {
    {MAP("albedo", ALBEDO, TEX_PARAM_PATH, .heading = "Maps", .help = "Colour texture"),
     .macro = "TK_ALBEDO", .uniforms = {SAMPLER("albedo_map", "_MainTex", "Albedo")}},
    {MAP("normal", NORMAL, TEX_PARAM_PATH, .help = "Tangent-space normal map"),
     .macro = "TK_NORMAL", .uniforms = {SAMPLER("normal_map", "_BumpMap", "Normal Map")}},
    {MAP("mask", MASK, TEX_PARAM_PATH, .help = "Specular mask; red is read"), .needs = &CLASSIC,
     .macro = "TK_MASK", .uniforms = {SAMPLER("mask_map", "_SpecularMask", "Specular Mask (R)")}},
    {MAP("ramp", RAMP, TEX_PARAM_SOURCE,
         .help = "Lighting ramp: an image, used as stored, or any source that `ramp` takes"),
     .needs = &CLASSIC, .macro = "TK_RAMP", .uniforms = {SAMPLER("ramp_map", "_RampMap", "Ramp")}},
    {MAP("tint", TINT, TEX_PARAM_SOURCE,
         .help = "Gradient or image multiplied over the albedo, and never tiled"),
     .macro = "TK_TINT", .uniforms = {SAMPLER("tint_map", "_TintMap", "Tint")}},
    {MAP("roughness", ROUGHNESS, GREY,
         .help = "For pbr: FILE[:r|g|b|a][:invert], or a number; 0.5 without it"),
     .needs = &PBR},
    {MAP("metallic", METALLIC, GREY, .help = "For pbr; 0 without it"), .needs = &PBR},
    {MAP("occlusion", OCCLUSION, GREY, .help = "Dims the ambient light; 1 without it"),
     .macro = "TK_OCCLUSION",
     .uniforms = {SAMPLER("occlusion_map", "_OcclusionMap", "Occlusion (R)")}},
    {MAP("opacity", OPACITY, GREY, .help = "Multiplies the albedo's alpha, for the cutout"),
     .needs = &CUTOUT},
    {MAP("emission", EMISSION, TEX_PARAM_PATH, .help = "Light that the surface gives off"),
     .macro = "TK_EMISSION", .uniforms = {SAMPLER("emission_map", "_EmissionMap", "Emission")}},
    {MAP("ramp-map", RAMP_MAP, GREY,
         .help = "Grey map that chooses the ramp's row at each point; black is the top row"),
     .needs = &RAMP, .macro = "TK_ROW_MAP",
     .uniforms = {SAMPLER("row_map", "_RowMap", "Ramp Row Map (R)"),
                  UNIFORM(COUNT, "ramp_rows", "_RampRows", "Ramp Rows", ramp_rows)}},

    {SETTING("layout", layout, TEX_PARAM_KEYWORD, .heading = "How maps are read", .initial = "rgb",
             .keywords = tex_layout_keywords, .help = "What the normal map keeps in each channel"),
     .about = TEX_KIND_NORMAL, .needs = &NORMAL_MAP},
    {SETTING("green", green, TEX_PARAM_KEYWORD, .initial = "up", .keywords = tex_green_keywords,
             .help = "Where the normal map's green points: up for OpenGL, down for DirectX"),
     .about = TEX_KIND_NORMAL, .needs = &NORMAL_MAP},
    {SETTING("bump-scale", bump_scale, TEX_PARAM_NUMBER, .initial = "1", .min = -1000, .max = 1000,
             .help = "Scales the normal map's slopes; negative turns bumps into dents"),
     .needs = &NORMAL_MAP,
     .uniforms = {UNIFORM(FLOAT, "bump_scale", "_BumpScale", "Bump Scale", shading.bump_scale)}},
    {SETTING("tile", tile, TEX_PARAM_CUSTOM, .placeholder = "U,V|auto", .initial = "auto",
             .parse = parse_tile, .format = format_tile,
             .help = "Repeats of the textures; auto is 2,1 on the sphere, and else 1,1"),
     .uniforms = {UNIFORM(PAIR, "tile", NULL, NULL, shading.tile)}},
    {SETTING("filter", filter, TEX_PARAM_KEYWORD, .initial = "trilinear",
             KEYWORDS("trilinear", "bilinear", "nearest"), .help = "How textures are sampled"),
     .shared = true},

    {SETTING("model", model, TEX_PARAM_KEYWORD, .heading = "Shading",
             KEYWORDS("", "toon", "lit", "pbr"),
             .help = "toon, the default with a ramp, lights by the ramp alone; lit multiplies it "
                     "into Lambert lighting; pbr, the default with roughness or metallic, is "
                     "glTF's model")},
    {SETTING("workflow", workflow, TEX_PARAM_KEYWORD, .initial = "linear",
             KEYWORDS("linear", "gamma"), .help = "The project's colour space"),
     .shared = true, .needs = &CLASSIC},
    {SETTING("base-color", base_color, TEX_PARAM_COLOR, .initial = "white",
             .help = "Multiplies the albedo"),
     .uniforms = {UNIFORM(COLOR, "base_color", "_Color", "Color", shading.base_color)}},
    {SETTING("ambient", ambient, TEX_PARAM_COLOR, .initial = "#333333",
             .help = "Light that comes from everywhere"),
     .uniforms = {UNIFORM(COLOR, "ambient", "_AmbientColor", "Ambient Color", shading.ambient)}},
    {SETTING("ambient-mix", ambient_mix, TEX_PARAM_KEYWORD, .initial = "add",
             KEYWORDS("add", "multiply"), .help = "How toon's ambient light meets the colour"),
     .needs = &TOON},
    {SETTING("tonemap", tonemap, TEX_PARAM_KEYWORD, .initial = "neutral",
             KEYWORDS("neutral", "none"),
             .help = "Whether pbr rolls bright light off, or clips it"),
     .shared = true, .needs = &PBR},
    {SETTING("cutout", cutout, TEX_PARAM_NUMBER, .placeholder = "T", .min = 0, .max = 1,
             .help = "Leave out what is less opaque than T"),
     .enabled = cuts_out, .macro = "TK_CUTOUT",
     .uniforms = {UNIFORM(SHARE, "cutoff", "_Cutoff", "Alpha Cutoff", shading.cutout)}},

    {SETTING("ramp-input", ramp_input, TEX_PARAM_KEYWORD, .heading = "Ramp",
             .initial = "half-lambert", KEYWORDS("half-lambert", "lambert"),
             .help = "Look the ramp up by 0.5 N.L + 0.5, or by N.L"),
     .needs = &BANDS},
    {SETTING("ramp-wrap", ramp_wrap, TEX_PARAM_KEYWORD, .initial = "clamp",
             KEYWORDS("clamp", "repeat"), .help = "The ramp's wrap mode in the engine"),
     .needs = &RAMP},
    {.param = {TEX_FIELD(tex_preview_params, "ramp-row", ramp_row, TEX_PARAM_TEXT),
               .placeholder = "NAME|INDEX",
               .help = "Row of an atlas, or pixel row of another image, counted from 0 at the top"},
     .about = TEX_KIND_RAMP,
     .needs = &RAMP,
     .enabled = has_one_row,
     .macro = "TK_ONE_ROW",
     .uniforms = {UNIFORM(SHARE, "ramp_row", "_RampRow", "Ramp Row (V)", ramp_v)}},
    {SETTING("ramp-encoding", ramp_encoding, TEX_PARAM_KEYWORD, .keywords = tex_encoding_keywords,
             .help = "How to read the ramp's values, if not as its preset says, or else as srgb"),
     .about = TEX_KIND_RAMP, .needs = &RAMP},

    {SETTING("specular-color", specular_color, TEX_PARAM_COLOR, .heading = "Highlight",
             .initial = "#808080", .help = "Colour of the highlight; black for none"),
     .needs = &CLASSIC,
     .uniforms = {UNIFORM(COLOR, "specular_color", "_SpecularColor", "Specular Color",
                          shading.specular_color)}},
    {SETTING("gloss", gloss, TEX_PARAM_NUMBER, .initial = "20", .min = 0, .max = 10000,
             .help = "Blinn-Phong exponent; higher makes the highlight smaller"),
     .needs = &CLASSIC, .uniforms = {UNIFORM(FLOAT, "gloss", "_Gloss", "Gloss", shading.gloss)}},
    {SETTING("highlight-edge", highlight_edge, TEX_PARAM_CUSTOM, EDGE,
             .help = "Cut the highlight off at T, for a hard cartoon edge"),
     .needs = &CLASSIC, .enabled = has_hard_highlight, .macro = "TK_HARD_HIGHLIGHT",
     .uniforms = {UNIFORM(SHARE, "highlight_edge", "_HighlightEdge", "Highlight Edge",
                          shading.highlight_edge.threshold),
                  UNIFORM(SHARE, "highlight_softness", "_HighlightSoftness", "Highlight Softness",
                          shading.highlight_edge.softness)}},
};

const size_t tex_setting_count = TEX_COUNT_OF(tex_settings);
_Static_assert(TEX_COUNT_OF(tex_settings) <= TEX_MOST_SETTINGS, "each row needs a `stated`");

const tex_setting *tex_setting_find(const char *key) {
    for (size_t i = 0; i < tex_setting_count; i++) {
        if (tex_same_word(key, tex_settings[i].param.key))
            return &tex_settings[i];
    }
    return NULL;
}

const tex_setting *tex_setting_of_map(tex_kind kind) {
    for (size_t i = 0; kind && i < tex_setting_count; i++) {
        if (tex_settings[i].map == kind)
            return &tex_settings[i];
    }
    return NULL;
}

bool tex_setting_applies(const tex_setting *setting, const tex_surface *surface) {
    return !setting->needs || setting->needs->met(surface);
}

bool tex_setting_is_used(const tex_setting *setting, const tex_surface *surface) {
    return tex_setting_applies(setting, surface) &&
           (!setting->map || tex_surface_has(surface, setting->map)) &&
           (!setting->enabled || setting->enabled(surface));
}

const char *tex_surface_lacks(const tex_surface *surface, const char *key) {
    /* The environment belongs to the view, and lights just what a roughness applies to. */
    const tex_setting *setting =
        tex_setting_find(tex_same_word(key, "environment") ? "roughness" : key);
    return !setting || surface->heeded >> (setting - tex_settings) & 1 ? NULL
                                                                       : setting->needs->remedy;
}

size_t tex_uniform_values(const tex_uniform *uniform, const tex_surface *surface,
                          tex_workflow workflow, float values[3]) {
    const void *field = (const char *)surface + uniform->offset;
    switch (uniform->type) {
    case TEX_UNIFORM_MAP:
        return 0;
    case TEX_UNIFORM_COLOR:
        tex_working_color(*(const tex_color *)field, workflow, values);
        return 3;
    case TEX_UNIFORM_PAIR:
        memcpy(values, field, sizeof(float[2]));
        return 2;
    case TEX_UNIFORM_COUNT:
        values[0] = (float)*(const uint32_t *)field;
        return 1;
    default:
        values[0] = *(const float *)field;
        return 1;
    }
}

/* A custom field is sound if its own text reads back. */
tex_status tex_settings_check(const tex_preview_params *params, tex_error *error) {
    for (size_t i = 0; i < tex_setting_count; i++) {
        const tex_param *param = &tex_settings[i].param;
        if (param->type != TEX_PARAM_CUSTOM)
            continue;
        char text[TEX_TEXT_SIZE];
        tex_shading unused;
        tex_param_format(param, params, text);
        TEX_TRY(tex_at(param->key, param->parse(&unused, text, error), error));
    }
    return TEX_OK;
}
