#include "engine/shaders.h"

#include "engine/editor.h"
#include "engine/preprocess.h"
#include "render/colors.h"

#include <ctype.h>
#include <string.h>

tex_float_list tex_floats(const float *numbers, size_t count) {
    tex_float_list list = {""};
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        tex_format_text(list.text + length, sizeof list.text - length, "%s%.6f", i ? ", " : "",
                        (double)numbers[i]);
        length = strlen(list.text);
        while (list.text[length - 1] == '0' && list.text[length - 2] != '.')
            list.text[--length] = '\0';
    }
    return list;
}

tex_float_list tex_float(float number) {
    return tex_floats(&number, 1);
}

tex_float_list tex_color_floats(tex_color color, tex_workflow workflow) {
    float rgb[3];
    tex_working_color(color, workflow, rgb);
    return tex_floats(rgb, 3);
}

typedef struct plain_name {
    char text[TEX_MESSAGE_SIZE];
} plain_name;

/* Keeps letters of any script, and nothing that could end a string, a comment or a line. */
static plain_name plain_name_of(const char *name) {
    plain_name plain;
    tex_format_text(plain.text, sizeof plain.text, "%s", name && name[0] ? name : "Material");
    tex_make_printable(plain.text);
    for (char *c = plain.text; *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        if (strncmp(c, "\xE2\x80\xA8", 3) == 0 || strncmp(c, "\xE2\x80\xA9", 3) == 0)
            memset(c, '_', 3); /* Unicode's line and paragraph separators */
        else if (byte < 0x80 && !isalnum(byte) && !strchr(" -.", byte))
            *c = '_';
    }
    return plain;
}

tex_shader_features tex_shader_features_of(const tex_engine_material *material) {
    const tex_surface *surface = &material->surface;
    const tex_shading *shading = &material->surface.shading;
    const bool classic = shading->model != TEX_MODEL_PBR;
    tex_engine_needs needs;
    (void)tex_engine_needs_of(&needs, material->engine, shading->model, shading, NULL);
    tex_shader_features features = {.hard_highlight = classic && shading->highlight_edge.on,
                                    .cutout = shading->cutout > 0};
    for (size_t slot = 0; slot < TEX_KIND_COUNT; slot++)
        features.reads[slot] = needs.reads[slot] && material->textures[slot];
    features.reads[TEX_TEXTURE_PACKED] = material->textures[TEX_TEXTURE_PACKED] != NULL;
    features.reads[TEX_KIND_RAMP_MAP] &= features.reads[TEX_KIND_RAMP];
    features.one_row = features.reads[TEX_KIND_RAMP] && !features.reads[TEX_KIND_RAMP_MAP] &&
                       surface->ramp_has_row;
    return features;
}

enum { MOST_MACROS = 64 };

typedef struct macro_list {
    size_t count;
    tex_macro macros[MOST_MACROS];
    tex_float_list numbers[MOST_MACROS];
} macro_list;

static void add_text(macro_list *list, const char *name, const char *text) {
    list->macros[list->count++] = (tex_macro){name, text};
}

static void add_flag(macro_list *list, const char *name, bool on) {
    add_text(list, name, on ? "1" : "0");
}

static void add_numbers(macro_list *list, const char *name, tex_float_list numbers) {
    list->numbers[list->count] = numbers;
    add_text(list, name, list->numbers[list->count].text);
}

static tex_workflow workflow_of(const tex_engine_material *material) {
    return material->surface.shading.model == TEX_MODEL_PBR ? TEX_WORKFLOW_LINEAR
                                                            : material->surface.shading.workflow;
}

static void add_features(macro_list *list, const tex_engine_material *material) {
    const tex_shading *shading = &material->surface.shading;
    const tex_shader_features features = tex_shader_features_of(material);
    const bool pbr = material->surface.shading.model == TEX_MODEL_PBR;
    add_flag(list, "TK_UNITY", tex_engine_of(material->engine)->editor == &tex_unity_editor);
    add_flag(list, "TK_TOON", material->surface.shading.model == TEX_MODEL_TOON);
    add_flag(list, "TK_PBR", pbr);
    add_flag(list, "TK_LINEAR", workflow_of(material) == TEX_WORKFLOW_LINEAR);
    add_flag(list, "TK_TONEMAP", pbr && shading->tonemap == TEX_TONEMAP_NEUTRAL);
    add_flag(list, "TK_ALBEDO", features.reads[TEX_KIND_ALBEDO]);
    add_flag(list, "TK_NORMAL", features.reads[TEX_KIND_NORMAL]);
    add_flag(list, "TK_MASK", features.reads[TEX_KIND_MASK]);
    add_flag(list, "TK_RAMP", features.reads[TEX_KIND_RAMP]);
    add_flag(list, "TK_TINT", features.reads[TEX_KIND_TINT]);
    add_flag(list, "TK_OCCLUSION", features.reads[TEX_KIND_OCCLUSION]);
    add_flag(list, "TK_EMISSION", features.reads[TEX_KIND_EMISSION]);
    add_flag(list, "TK_ROW_MAP", features.reads[TEX_KIND_RAMP_MAP]);
    add_flag(list, "TK_ONE_ROW", features.one_row);
    add_flag(list, "TK_EVENLY_OCCLUDED",
             tex_surface_value(&material->surface, TEX_KIND_OCCLUSION) < 1);
    add_flag(list, "TK_LAYOUT_RGB", shading->layout == TEX_LAYOUT_RGB);
    add_flag(list, "TK_LAYOUT_AG", shading->layout == TEX_LAYOUT_AG);
    add_flag(list, "TK_LAYOUT_OCT", shading->layout == TEX_LAYOUT_OCT);
    add_flag(list, "TK_LAYOUT_HEMI_OCT", shading->layout == TEX_LAYOUT_HEMI_OCT);
    add_flag(list, "TK_GREEN_DOWN", shading->green == TEX_GREEN_DOWN);
    add_flag(list, "TK_LAMBERT", shading->ramp_input == TEX_RAMP_INPUT_LAMBERT);
    add_flag(list, "TK_AMBIENT_MULTIPLIES", shading->ambient_mix == TEX_AMBIENT_MULTIPLY);
    add_flag(list, "TK_HARD_HIGHLIGHT", features.hard_highlight);
    add_flag(list, "TK_CUTOUT", features.cutout);
}

static void add_settings(macro_list *list, const tex_engine_material *material) {
    const tex_shading *shading = &material->surface.shading;
    const tex_surface *surface = &material->surface;
    float light[3];
    tex_light_direction(material->view, light);
    add_numbers(list, "TK_TILE", tex_floats(shading->tile, 2));
    add_numbers(list, "TK_LIGHT", tex_floats(light, 3));
    add_numbers(list, "TK_GLOSS", tex_float(shading->gloss));
    add_numbers(list, "TK_BUMP_SCALE", tex_float(shading->bump_scale));
    add_numbers(list, "TK_CUTOFF", tex_float(shading->cutout));
    add_numbers(list, "TK_HIGHLIGHT_EDGE", tex_float(shading->highlight_edge.threshold));
    add_numbers(list, "TK_HIGHLIGHT_SOFTNESS", tex_float(shading->highlight_edge.softness));
    add_numbers(list, "TK_EVEN_OCCLUSION",
                tex_float(tex_surface_value(surface, TEX_KIND_OCCLUSION)));
    add_numbers(list, "TK_RAMP_V", tex_float(surface->ramp_v));
    add_numbers(list, "TK_RAMP_ROWS", tex_float((float)surface->ramp_rows));

    /* As a colour picker shows them, and as the equations take them. */
    const tex_workflow stored = TEX_WORKFLOW_GAMMA;
    const tex_workflow working = workflow_of(material);
    add_numbers(list, "TK_BASE_COLOR", tex_color_floats(shading->base_color, stored));
    add_numbers(list, "TK_SPECULAR_COLOR", tex_color_floats(shading->specular_color, stored));
    add_numbers(list, "TK_AMBIENT", tex_color_floats(shading->ambient, stored));
    add_numbers(list, "TK_WORKING_BASE_COLOR", tex_color_floats(shading->base_color, working));
    add_numbers(list, "TK_WORKING_SPECULAR_COLOR",
                tex_color_floats(shading->specular_color, working));
    add_numbers(list, "TK_WORKING_AMBIENT", tex_color_floats(shading->ambient, working));
    add_numbers(list, "TK_WORKING_LIGHT_COLOR",
                tex_color_floats(material->view->light_color, working));
}

/* OpenGL's user is told in comments how to bind each texture, and Godot in hints. */
static void add_sampling(macro_list *list, const tex_engine_material *material) {
    static const char *const formats[] = {"linear", "sRGB"};
    static const char *const hints[] = {"hint_default_white", "source_color"};
    static const char *const filters[] = {[TEX_FILTER_TRILINEAR] = "filter_linear_mipmap",
                                          [TEX_FILTER_BILINEAR] = "filter_linear",
                                          [TEX_FILTER_NEAREST] = "filter_nearest"};
    const tex_filter filter = material->surface.shading.filter;
    const bool srgb_colors = workflow_of(material) == TEX_WORKFLOW_LINEAR;
    const bool srgb_ramp = srgb_colors && material->surface.ramp_encoding != TEX_ENCODING_LINEAR;
    const bool srgb_tint = srgb_colors && material->surface.tint_encoding != TEX_ENCODING_LINEAR;
    const bool ramp_repeats = material->surface.shading.ramp_wrap == TEX_RAMP_WRAP_REPEAT;
    add_flag(list, "TK_SRGB_RAMP", srgb_ramp);
    add_flag(list, "TK_SRGB_TINT", srgb_tint);
    add_text(list, "TK_COLOR_FORMAT", formats[srgb_colors]);
    add_text(list, "TK_RAMP_FORMAT", formats[srgb_ramp]);
    add_text(list, "TK_TINT_FORMAT", formats[srgb_tint]);
    add_text(list, "TK_RAMP_WRAP", ramp_repeats ? "repeat" : "clamp");
    add_text(list, "TK_COLOR_HINT", hints[srgb_colors]);
    add_text(list, "TK_RAMP_HINT", hints[srgb_ramp]);
    add_text(list, "TK_TINT_HINT", hints[srgb_tint]);
    add_text(list, "TK_RAMP_REPEAT", ramp_repeats ? "repeat_enable" : "repeat_disable");
    add_text(list, "TK_FILTER", filters[filter]);
    add_text(list, "TK_TOP_FILTER",
             filters[filter == TEX_FILTER_TRILINEAR ? TEX_FILTER_BILINEAR : filter]);
}

tex_status tex_write_shader(tex_buffer *shader, const char *file,
                            const tex_engine_material *material, tex_error *error) {
    const plain_name name = plain_name_of(material->name);
    macro_list list = {0};
    add_text(&list, "TK_NAME", name.text);
    add_features(&list, material);
    add_settings(&list, material);
    add_sampling(&list, material);
    return tex_preprocess(shader, file, list.macros, error);
}
