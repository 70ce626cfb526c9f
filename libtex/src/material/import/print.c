/* A set's material, laid out as a person would type it. */
#include "core/path.h"
#include "engine/project.h"
#include "material/import/sets.h"
#include "params/json.h"
#include "params/table.h"

#include <string.h>

#define JOINTS "\"source\": \"joints\", "
#define ROUGH "\"range\": [0.95, 0.65]"
#define SHINY "\"range\": [0, 0.6]"

/* For each map that is missing, the first row serves whose images the set has. */
static const struct {
    tex_kind kind;
    tex_kind images[2];
    const char *recipe;
    bool takes_depth;
} derivations[] = {
    {TEX_KIND_HEIGHT, {TEX_KIND_NORMAL}, "\"input\": \"@normal\", \"source\": \"normal\"", false},
    {TEX_KIND_HEIGHT, {TEX_KIND_ALBEDO}, "\"input\": \"@albedo\"", false},
    {TEX_KIND_NORMAL, {TEX_KIND_NONE}, "\"height-map\": \"@height\"", true},
    {TEX_KIND_OCCLUSION, {TEX_KIND_NONE}, "\"input\": \"@height\"", true},
    {TEX_KIND_ROUGHNESS,
     {TEX_KIND_HEIGHT, TEX_KIND_ALBEDO},
     JOINTS "\"height-map\": \"@height\", " ROUGH,
     false},
    {TEX_KIND_ROUGHNESS,
     {TEX_KIND_NORMAL, TEX_KIND_ALBEDO},
     JOINTS "\"normal\": \"@normal\", " ROUGH,
     false},
    {TEX_KIND_ROUGHNESS, {TEX_KIND_ALBEDO}, JOINTS ROUGH, false},
    {TEX_KIND_ROUGHNESS,
     {TEX_KIND_NONE},
     "\"input\": \"@height\", " JOINTS "\"height-map\": \"@height\", " ROUGH,
     false},
    {TEX_KIND_MASK, {TEX_KIND_ROUGHNESS}, "\"input\": \"@roughness\", \"invert\": true", false},
    {TEX_KIND_MASK, {TEX_KIND_SMOOTHNESS}, "\"input\": \"@smoothness\"", false},
    {TEX_KIND_MASK,
     {TEX_KIND_HEIGHT, TEX_KIND_ALBEDO},
     JOINTS "\"height-map\": \"@height\", " SHINY,
     false},
    {TEX_KIND_MASK,
     {TEX_KIND_NORMAL, TEX_KIND_ALBEDO},
     JOINTS "\"normal\": \"@normal\", " SHINY,
     false},
    {TEX_KIND_MASK, {TEX_KIND_ALBEDO}, JOINTS SHINY, false},
    {TEX_KIND_MASK,
     {TEX_KIND_NONE},
     "\"input\": \"@height\", " JOINTS "\"height-map\": \"@height\", " SHINY,
     false},
};

/* In percent of the width. Estimated relief has harder edges than a scan's, so it gets less. */
static const struct { double scanned, estimated; } usual_depth = {2, 1.5};

static tex_layout normal_layout(const tex_texture_set *set) {
    return set->maps[TEX_KIND_NORMAL].image->pixels.meaning.layout;
}

static void print_repacking(tex_buffer *json, const tex_texture_set *set, const char *path) {
    tex_buffer_print(json, "{ \"input\": ");
    tex_json_quote(json, path);
    if (normal_layout(set) > TEX_LAYOUT_RGB)
        tex_buffer_print(json, ", \"from\": \"%s\"", tex_layout_keywords[normal_layout(set)]);
    tex_buffer_print(json, ", \"from-green\": \"%s\" }",
                     set->green == TEX_GREEN_DOWN ? "down" : "up");
}

static void print_tile_recipe(tex_buffer *json, const char *path) {
    tex_buffer_print(json, "{ \"make\": \"tile\", \"input\": ");
    tex_json_quote(json, path);
    tex_buffer_print(json, ", \"flatten\": true }");
}

static tex_status print_map(tex_buffer *json, const tex_texture_set *set, tex_kind kind,
                            tex_error *error) {
    static const char *const suffixes[] = {"", ":r", ":g", ":b", ":a"};
    char relative[TEX_TEXT_SIZE];
    char source[TEX_TEXT_SIZE];
    TEX_TRY(tex_relative_path(relative, set->material, set->maps[kind].image->path, error));
    TEX_TRY(tex_path_format(source, error, "%s%s", relative, suffixes[set->maps[kind].channel]));
    tex_buffer_print(json, ",\n  \"%s\": ", tex_kind_describe(kind)->key);
    if (kind == TEX_KIND_NORMAL &&
        (set->green == TEX_GREEN_DOWN || normal_layout(set) > TEX_LAYOUT_RGB))
        print_repacking(json, set, source);
    else if (set->tiled.width)
        print_tile_recipe(json, source);
    else
        tex_json_quote(json, source);
    return TEX_OK;
}

static bool has_image(const tex_texture_set *set, tex_kind kind) {
    return set->maps[kind].image != NULL;
}

/* A row that needs no image works from the height, which any of these three gives. */
static bool can_serve(const tex_texture_set *set, const tex_kind images[2]) {
    if (images[0] == TEX_KIND_NONE)
        return has_image(set, TEX_KIND_HEIGHT) || has_image(set, TEX_KIND_NORMAL) ||
               has_image(set, TEX_KIND_ALBEDO);
    return has_image(set, images[0]) && (images[1] == TEX_KIND_NONE || has_image(set, images[1]));
}

static void print_derivations(tex_buffer *json, tex_texture_set *set) {
    const double depth = set->depth > 0                    ? (double)set->depth
                         : has_image(set, TEX_KIND_HEIGHT) ? usual_depth.scanned
                                                           : usual_depth.estimated;
    tex_kind done = TEX_KIND_NONE;
    if (set->tiled.width)
        tex_format_text(set->derived, sizeof set->derived, "tiling");
    for (size_t i = 0; i < TEX_COUNT_OF(derivations); i++) {
        const tex_kind kind = derivations[i].kind;
        const tex_kind_info *info = tex_kind_describe(kind);
        if (kind == done || has_image(set, kind) || has_image(set, info->inverse) ||
            !can_serve(set, derivations[i].images))
            continue;
        done = kind;
        tex_buffer_print(json, ",\n  \"%s\": { %s", info->key, derivations[i].recipe);
        if (derivations[i].takes_depth)
            tex_buffer_print(json, ", \"depth\": \"%.2g%%\"", tex_clamp(depth, 0.01, 99));
        tex_buffer_add(json, set->clamps ? ", \"edge\": \"clamp\" }" : " }");
        const size_t length = strlen(set->derived);
        tex_format_text(set->derived + length, sizeof set->derived - length, "%s%s",
                        length ? ", " : "", info->key);
    }
}

/* NULL where the default serves: a soft opacity map is blended, and an albedo's alpha ignored. */
static const char *alpha_setting(const tex_texture_set *set) {
    const tex_set_image *image = set->maps[TEX_KIND_OPACITY].image;
    if (!image)
        return NULL;
    const bool of_albedo = image == set->maps[TEX_KIND_ALBEDO].image;
    if (of_albedo ? image->pixels.cut_out : image->pixels.binary)
        return "\"cutout\": 0.5";
    return of_albedo && !image->pixels.binary ? "\"alpha\": \"blend\"" : NULL;
}

tex_status tex_print_set_material(tex_buffer *json, tex_texture_set *set, bool derive,
                                  tex_error *error) {
    tex_buffer_print(json, "{\n  \"version\": 1");
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        /* The albedo's own alpha counts already. */
        const tex_set_image *image = set->maps[kind].image;
        if (image && (kind != TEX_KIND_OPACITY || image != set->maps[TEX_KIND_ALBEDO].image))
            TEX_TRY(print_map(json, set, kind, error));
    }
    if (derive)
        print_derivations(json, set);
    if (set->reading.profile == TEX_TAG_IGNORE)
        tex_buffer_print(json, ",\n  \"profile\": \"ignore\"");
    if (set->reading.orientation == TEX_TAG_IGNORE)
        tex_buffer_print(json, ",\n  \"orientation\": \"ignore\"");
    if (set->tiled.width)
        tex_print_tiling(json, set->tiled);
    if (alpha_setting(set))
        tex_buffer_print(json, ",\n  \"preview\": { %s }", alpha_setting(set));
    tex_buffer_print(json, "\n}\n");
    return tex_buffer_status(json, error);
}
