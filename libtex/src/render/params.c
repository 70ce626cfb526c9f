#include "params/table.h"
#include "ramp/preset.h"

#include <tex/preview.h>

#define FIELD(...) TEX_FIELD(tex_preview_params, __VA_ARGS__)
#define KEYWORDS(...) .keywords = ((const char *const[]){__VA_ARGS__, NULL})

/* The textures come first, in the order of tex_slot. */
static const tex_param preview_params[] = {
    {FIELD("albedo", albedo, TEX_PARAM_PATH), .help = "Colour texture"},
    {FIELD("normal", normal, TEX_PARAM_PATH), .help = "Tangent-space normal map"},
    {FIELD("mask", mask, TEX_PARAM_PATH), .help = "Specular mask; red is read"},
    {FIELD("ramp", ramp, TEX_PARAM_SOURCE),
     .help = "Lighting ramp: an image, used as stored, or any source that `ramp` takes"},
    {FIELD("tint", tint, TEX_PARAM_SOURCE),
     .help = "Gradient or image multiplied over the albedo, once around the sphere"},
    {FIELD("layout", layout, TEX_PARAM_KEYWORD), .initial = "rgb", .keywords = tex_layout_keywords,
     .help = "What the normal map keeps in each channel"},
    {FIELD("green", green, TEX_PARAM_KEYWORD), .initial = "up", .keywords = tex_green_keywords,
     .help = "Where the normal map's green points: up for OpenGL, down for DirectX"},
    {FIELD("model", model, TEX_PARAM_KEYWORD), KEYWORDS("", "toon", "lit"),
     .help = "toon, the default with a ramp, lights by the ramp alone; lit multiplies it into "
             "Lambert lighting"},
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
    {FIELD("gloss", gloss, TEX_PARAM_NUMBER), .initial = "20", .min = 0, .max = 10000,
     .help = "Blinn-Phong exponent; higher makes the highlight smaller"},
    {FIELD("bump-scale", bump_scale, TEX_PARAM_NUMBER), .initial = "1", .min = -1000, .max = 1000,
     .help = "Scales the normal map's slopes; negative turns bumps into dents"},
    {FIELD("tile", tile, TEX_PARAM_PAIR), .placeholder = "U,V", .initial = "2,1", .min = -1000,
     .max = 1000, .help = "Repeats around the sphere, and from pole to pole"},
    {FIELD("turn", turn, TEX_PARAM_PAIR), .placeholder = "YAW,PITCH", .initial = "0,0", .min = -360,
     .max = 360, .help = "Degrees to turn the sphere's front to the right, then downward"},
    {FIELD("filter", filter, TEX_PARAM_KEYWORD), .initial = "trilinear",
     KEYWORDS("trilinear", "bilinear", "nearest"), .help = "How textures are sampled"},
    {FIELD("samples", samples, TEX_PARAM_COUNT), .initial = "2", .min = 1, .max = 32,
     .help = "Anti-aliasing: N by N rays a pixel"},
    {FIELD("size", size, TEX_PARAM_COUNT), .min = 1, .max = 16384,
     .help = "Pixels a side, instead of 512 or what fits the terminal"},
    {FIELD("background", background, TEX_PARAM_COLOR), .initial = "transparent",
     .help = "Colour behind the sphere"},
    {FIELD("view", view, TEX_PARAM_KEYWORD), .initial = "shaded",
     KEYWORDS("shaded", "albedo", "normal", "mask", "ramp", "specular"),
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
    return slot < TEX_SLOT_COUNT ? preview_params[slot].key : "";
}

const char *tex_preview_source(const tex_preview_params *params, tex_slot slot) {
    return slot < TEX_SLOT_COUNT ? (const char *)params + preview_params[slot].offset : "";
}
