#include "render/settings.h"

#include "params/table.h"
#include "ramp/preset.h"
#include "render/colors.h"
#include "render/values.h"

#include <string.h>

static bool is_lit_at_all(const tex_surface *surface) {
    return surface->shading.model != TEX_MODEL_UNLIT;
}

static bool is_pbr(const tex_surface *surface) {
    return surface->shading.model == TEX_MODEL_PBR;
}

static bool is_not_pbr(const tex_surface *surface) {
    return !is_pbr(surface);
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
    return is_lit_at_all(surface) && tex_surface_has(surface, TEX_KIND_NORMAL);
}

static bool has_shade(const tex_surface *surface) {
    return !tex_is_black(surface->shading.shade_color);
}

static bool has_shift(const tex_surface *surface) {
    return has_bands(surface) && surface->maps[TEX_KIND_RAMP_SHIFT].fill >= TEX_FILL_VALUE;
}

static bool has_rim(const tex_surface *surface) {
    return is_classic(surface) && !tex_is_black(surface->shading.rim_color);
}

static bool has_hard_rim(const tex_surface *surface) {
    return surface->shading.rim_edge.on;
}

static bool has_lit_rim(const tex_surface *surface) {
    return surface->shading.rim_side == TEX_RIM_SIDE_LIT;
}

static bool has_matcap(const tex_surface *surface) {
    return is_classic(surface) && surface->maps[TEX_KIND_MATCAP].fill >= TEX_FILL_VALUE;
}

static bool has_rim_or_matcap(const tex_surface *surface) {
    return has_rim(surface) || has_matcap(surface);
}

static bool has_outline(const tex_surface *surface) {
    return surface->shading.outline.width > 0;
}

static bool has_smooth_outline(const tex_surface *surface) {
    return surface->shading.outline_normals == TEX_OUTLINE_NORMALS_SMOOTH;
}

static bool blends(const tex_surface *surface) {
    return surface->shading.alpha == TEX_ALPHA_MODE_BLEND;
}

static bool has_two_sides(const tex_surface *surface) {
    return surface->shading.sides == TEX_SIDES_TWO;
}

static bool has_hard_highlight(const tex_surface *surface) {
    return surface->shading.highlight_edge.on;
}

static bool cuts_out(const tex_surface *surface) {
    return surface->shading.cutout > 0;
}

static const tex_requirement PBR = {is_pbr, "--model pbr"};
static const tex_requirement NOT_PBR = {is_not_pbr, "--model lit or toon"};
static const tex_requirement TOON = {is_toon, "--model toon"};
static const tex_requirement CLASSIC = {is_classic, "--model lit or toon"};
static const tex_requirement RAMP = {has_ramp, "--ramp"};
static const tex_requirement BANDS = {has_bands, "--ramp"};
static const tex_requirement NORMAL_MAP = {has_normal_map, "--normal"};
static const tex_requirement LIGHT = {is_lit_at_all, "another --model"};
static const tex_requirement SHIFT = {has_shift, "--ramp-shift"};
static const tex_requirement RIM = {has_rim, "--rim-color"};
static const tex_requirement MATCAP = {has_matcap, "--matcap"};
static const tex_requirement RIM_OR_MATCAP = {has_rim_or_matcap, "--rim-color or --matcap"};
static const tex_requirement OUTLINE = {has_outline, "--outline"};

#define KEYWORDS(...) .keywords = ((const char *const[]){__VA_ARGS__, NULL})
#define EDGE                                                                                       \
    .placeholder = "T[,SOFTNESS]", .initial = "off", .parse = tex_parse_hard_edge,                 \
    .format = tex_format_hard_edge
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
    {MAP("normal", NORMAL, TEX_PARAM_PATH, .help = "Tangent-space normal map"), .needs = &LIGHT,
     .macro = "TK_NORMAL", .uniforms = {SAMPLER("normal_map", "_BumpMap", "Normal Map")}},
    {MAP("mask", MASK, TEX_PARAM_PATH, .help = "Specular mask; red is read"), .needs = &CLASSIC,
     .macro = "TK_MASK", .uniforms = {SAMPLER("mask_map", "_SpecularMask", "Specular Mask (R)")}},
    {MAP("ramp", RAMP, TEX_PARAM_SOURCE,
         .help = "Lighting ramp: an image, used as stored, or any source that `ramp` takes"),
     .top_level = true, .needs = &CLASSIC, .macro = "TK_RAMP",
     .uniforms = {SAMPLER("ramp_map", "_RampMap", "Ramp")}},
    {MAP("tint", TINT, TEX_PARAM_SOURCE,
         .help = "Gradient or image multiplied over the albedo, and never tiled"),
     .top_level = true, .macro = "TK_TINT", .uniforms = {SAMPLER("tint_map", "_TintMap", "Tint")}},
    {MAP("roughness", ROUGHNESS, GREY,
         .help = "For pbr: FILE[:r|g|b|a][:invert], or a number; 0.5 without it"),
     .needs = &PBR},
    {MAP("metallic", METALLIC, GREY, .help = "For pbr; 0 without it"), .needs = &PBR},
    {MAP("occlusion", OCCLUSION, GREY, .help = "Dims the ambient light; 1 without it"),
     .needs = &LIGHT, .macro = "TK_OCCLUSION",
     .uniforms = {SAMPLER("occlusion_map", "_OcclusionMap", "Occlusion (R)")}},
    {MAP("opacity", OPACITY, GREY, .help = "Multiplies the albedo's alpha; see --alpha")},
    {MAP("emission", EMISSION, TEX_PARAM_PATH, .help = "Light that the surface gives off"),
     .macro = "TK_EMISSION", .uniforms = {SAMPLER("emission_map", "_EmissionMap", "Emission")}},
    {MAP("ramp-map", RAMP_MAP, GREY,
         .help = "Grey map that chooses the ramp's row at each point; black is the top row"),
     .top_level = true, .needs = &RAMP, .macro = "TK_ROW_MAP",
     .uniforms = {SAMPLER("row_map", "_RowMap", "Ramp Row Map (R)"),
                  UNIFORM(COUNT, "ramp_rows", "_RampRows", "Ramp Rows", ramp_rows)}},

    {SETTING("layout", layout, TEX_PARAM_KEYWORD, .heading = "How maps are read",
             .keywords = tex_layout_keywords,
             .help = "What the normal map keeps in each channel; rgb, or ag if its pixels say so"),
     .about = TEX_KIND_NORMAL, .needs = &NORMAL_MAP},
    {SETTING("green", green, TEX_PARAM_KEYWORD, .initial = "auto",
             .keywords = tex_green_or_auto_keywords,
             .help = "Where the normal map's green points: up for OpenGL, down for DirectX; auto "
                     "finds out from its pixels or name"),
     .about = TEX_KIND_NORMAL, .needs = &NORMAL_MAP},
    {SETTING("bump-scale", bump_scale, TEX_PARAM_NUMBER, .initial = "1", .min = -1000, .max = 1000,
             .help = "Scales the normal map's slopes; negative turns bumps into dents"),
     .needs = &NORMAL_MAP,
     .uniforms = {UNIFORM(FLOAT, "bump_scale", "_BumpScale", "Bump Scale", shading.bump_scale)}},
    {SETTING("parallax", parallax, TEX_PARAM_NUMBER, .initial = "0", .min = 0, .max = 1,
             .help = "Depth of the height map, as a share of the texture, in the pbr material of "
                     "Unity and Godot; the preview stays flat"),
     .needs = &PBR},
    {SETTING("tile", tile, TEX_PARAM_CUSTOM, .placeholder = "U,V|auto", .initial = "auto",
             .parse = tex_parse_tile, .format = tex_format_tile,
             .help = "Repeats of the textures; auto is 2,1 on the sphere, and else 1,1"),
     .uniforms = {UNIFORM(PAIR, "tile", NULL, NULL, shading.tile)}},
    {SETTING("filter", filter, TEX_PARAM_KEYWORD, .initial = "trilinear",
             KEYWORDS("trilinear", "bilinear", "nearest"), .help = "How textures are sampled"),
     .shared = true},

    {SETTING("model", model, TEX_PARAM_KEYWORD, .heading = "Shading",
             KEYWORDS("", "toon", "lit", "pbr", "unlit"),
             .help = "toon, the default with a ramp, lights by the ramp alone; lit multiplies it "
                     "into Lambert lighting; pbr, the default with roughness or metallic, is "
                     "glTF's model; unlit is the colour alone")},
    {SETTING("workflow", workflow, TEX_PARAM_KEYWORD, .initial = "linear",
             KEYWORDS("linear", "gamma"), .help = "The project's colour space"),
     .shared = true, .needs = &NOT_PBR},
    {SETTING("base-color", base_color, TEX_PARAM_COLOR, .initial = "white",
             .help = "Multiplies the albedo"),
     .uniforms = {UNIFORM(COLOR, "base_color", "_Color", "Color", shading.base_color)}},
    {SETTING("ambient", ambient, TEX_PARAM_COLOR, .initial = "#333333",
             .help = "Light that comes from everywhere"),
     .needs = &LIGHT,
     .uniforms = {UNIFORM(COLOR, "ambient", "_AmbientColor", "Ambient Color", shading.ambient)}},
    {SETTING("ambient-mix", ambient_mix, TEX_PARAM_KEYWORD, .initial = "multiply",
             KEYWORDS("add", "multiply"), .help = "How toon's ambient light meets the colour"),
     .needs = &TOON},
    {SETTING("tonemap", tonemap, TEX_PARAM_KEYWORD, .initial = "neutral",
             KEYWORDS("neutral", "none"),
             .help = "Whether pbr rolls bright light off, or clips it"),
     .shared = true, .needs = &PBR},

    {SETTING("alpha", alpha, TEX_PARAM_KEYWORD, .heading = "Transparency", .initial = "auto",
             KEYWORDS("auto", "opaque", "cutout", "blend"),
             .help = "auto follows a mesh's material; else an opacity that is mostly 0 or 1 is cut "
                     "out, and any other blended"),
     .enabled = blends, .macro = "TK_BLEND"},
    {SETTING("cutout", cutout, TEX_PARAM_NUMBER, .placeholder = "T", .min = 0, .max = 1,
             .help = "Leave out what is less opaque than T"),
     .enabled = cuts_out, .macro = "TK_CUTOUT",
     .uniforms = {UNIFORM(SHARE, "cutoff", "_Cutoff", "Alpha Cutoff", shading.cutout)}},
    {SETTING("sides", sides, TEX_PARAM_KEYWORD, .initial = "auto", KEYWORDS("auto", "one", "two"),
             .help = "Whether back faces show; auto follows a mesh's material, and else is two"),
     .enabled = has_two_sides, .macro = "TK_TWO_SIDED"},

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
    {MAP("shade", SHADE, TEX_PARAM_PATH, .help = "Colour texture that the ramp's dark end shows"),
     .needs = &BANDS, .enabled = has_shade, .macro = "TK_SHADE_MAP",
     .uniforms = {SAMPLER("shade_map", "_ShadeMap", "Shade")}},
    {SETTING("shade-color", shade_color, TEX_PARAM_COLOR, .initial = "black",
             .help =
                 "What the ramp's dark end shows; with --shade it multiplies that, and is white"),
     .needs = &BANDS, .enabled = has_shade, .macro = "TK_SHADE",
     .uniforms = {UNIFORM(COLOR, "shade_color", "_ShadeColor", "Shade Color",
                          shading.shade_color)}},
    {MAP("ramp-shift", RAMP_SHIFT, GREY, .help = "Grey map that moves the shadow's edge"),
     .needs = &BANDS, .macro = "TK_SHIFT_MAP",
     .uniforms = {SAMPLER("shift_map", "_ShiftMap", "Ramp Shift (R)")}},
    {SETTING("ramp-shift-range", ramp_shift_range, TEX_PARAM_PAIR, .placeholder = "LOW,HIGH",
             .initial = "-1,1", .min = -100, .max = 100,
             .help = "What black and white in that map add to N.L"),
     .needs = &SHIFT, .macro = "TK_SHIFT",
     .uniforms = {UNIFORM(FLOAT, "shift_low", "_ShiftLow", "Shift at Black",
                          shading.ramp_shift_range[0]),
                  UNIFORM(FLOAT, "shift_high", "_ShiftHigh", "Shift at White",
                          shading.ramp_shift_range[1])}},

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

    {SETTING("rim-color", rim_color, TEX_PARAM_COLOR, .heading = "Rim and matcap",
             .initial = "black", .help = "Light where the surface turns away from the eye"),
     .needs = &CLASSIC, .enabled = has_rim, .macro = "TK_RIM",
     .uniforms = {UNIFORM(COLOR, "rim_color", "_RimColor", "Rim Color", shading.rim_color)}},
    {SETTING("rim-power", rim_power, TEX_PARAM_NUMBER, .initial = "5", .min = 0, .max = 10000,
             .help = "Higher makes the rim thinner"),
     .needs = &RIM,
     .uniforms = {UNIFORM(FLOAT, "rim_power", "_RimPower", "Rim Power", shading.rim_power)}},
    {SETTING("rim-lift", rim_lift, TEX_PARAM_NUMBER, .initial = "0", .min = -1, .max = 1,
             .help = "Higher spreads the rim inward"),
     .needs = &RIM,
     .uniforms = {UNIFORM(FLOAT, "rim_lift", "_RimLift", "Rim Lift", shading.rim_lift)}},
    {SETTING("rim-edge", rim_edge, TEX_PARAM_CUSTOM, EDGE, .help = "Cut the rim off at T"),
     .needs = &RIM, .enabled = has_hard_rim, .macro = "TK_HARD_RIM",
     .uniforms = {UNIFORM(SHARE, "rim_edge", "_RimEdge", "Rim Edge", shading.rim_edge.threshold),
                  UNIFORM(SHARE, "rim_softness", "_RimSoftness", "Rim Softness",
                          shading.rim_edge.softness)}},
    {SETTING("rim-side", rim_side, TEX_PARAM_KEYWORD, .initial = "both", KEYWORDS("both", "lit"),
             .help = "lit multiplies the rim by the ramp"),
     .needs = &RIM, .enabled = has_lit_rim, .macro = "TK_LIT_RIM"},
    {MAP("matcap", MATCAP, TEX_PARAM_SOURCE, .placeholder = "FILE|NAME",
         .help = "Picture of a sphere whose light is added, or metal, hair or skin"),
     .top_level = true, .needs = &CLASSIC, .macro = "TK_MATCAP",
     .uniforms = {SAMPLER("matcap_map", "_MatcapMap", "Matcap")}},
    {SETTING("matcap-color", matcap_color, TEX_PARAM_COLOR, .initial = "white",
             .help = "Multiplies the matcap"),
     .needs = &MATCAP,
     .uniforms = {UNIFORM(COLOR, "matcap_color", "_MatcapColor", "Matcap Color",
                          shading.matcap_color)}},
    {MAP("rim-map", RIM_MAP, TEX_PARAM_PATH, .help = "Colour texture that multiplies both"),
     .needs = &RIM_OR_MATCAP, .macro = "TK_RIM_MAP",
     .uniforms = {SAMPLER("rim_map", "_RimMap", "Rim Map")}},
    {SETTING("rim-lighting", rim_lighting, TEX_PARAM_NUMBER, .initial = "1", .min = 0, .max = 1,
             .help = "How far both follow the light's colour"),
     .needs = &RIM_OR_MATCAP, .macro = "TK_RIM_OR_MATCAP",
     .uniforms = {UNIFORM(SHARE, "rim_lighting", "_RimLighting", "Rim Lighting",
                          shading.rim_lighting)}},

    {SETTING("outline", outline, TEX_PARAM_CUSTOM, .heading = "Outline", .placeholder = "WIDTH",
             .initial = "off", .parse = tex_parse_outline, .format = tex_format_outline,
             .help = "Such as 0.3% of the picture's height, or 0.004m in the mesh's own units"),
     .enabled = has_outline, .macro = "TK_OUTLINE",
     .uniforms = {UNIFORM(FLOAT, "outline_width", "_OutlineWidth", "Outline Width",
                          shading.outline.width)}},
    {SETTING("outline-color", outline_color, TEX_PARAM_COLOR, .initial = "#404040",
             .help = "Colour of the outline"),
     .needs = &OUTLINE,
     .uniforms = {UNIFORM(COLOR, "outline_color", "_OutlineColor", "Outline Color",
                          shading.outline_color)}},
    {SETTING("outline-lighting", outline_lighting, TEX_PARAM_NUMBER, .initial = "1", .min = 0,
             .max = 1, .help = "How far the shaded surface multiplies that colour"),
     .needs = &OUTLINE,
     .uniforms = {UNIFORM(SHARE, "outline_lighting", "_OutlineLighting", "Outline Lighting",
                          shading.outline_lighting)}},
    {MAP("outline-map", OUTLINE_MAP, GREY, .help = "Grey map that scales the width"),
     .top_level = true, .needs = &OUTLINE, .macro = "TK_OUTLINE_MAP",
     .uniforms = {SAMPLER("outline_map", "_OutlineMap", "Outline Width (R)")}},
    {SETTING("outline-normals", outline_normals, TEX_PARAM_KEYWORD, .initial = "smooth",
             KEYWORDS("smooth", "mesh"), .help = "smooth leaves no gaps at hard edges"),
     .needs = &OUTLINE, .enabled = has_smooth_outline, .macro = "TK_SMOOTH_OUTLINE"},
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

bool tex_shading_states(const tex_shading *shading, const char *key) {
    return shading->stated[tex_setting_find(key) - tex_settings];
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
