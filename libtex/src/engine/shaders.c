#include "engine/shaders.h"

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

tex_plain_name tex_plain_name_of(const char *name) {
    tex_plain_name plain;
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
    const tex_scene_info *scene = &material->scene;
    const tex_preview_params *params = material->params;
    const bool classic = scene->model != TEX_MODEL_PBR;
    tex_engine_needs needs;
    (void)tex_engine_needs_of(&needs, material->engine, scene->model, params, NULL);
    tex_shader_features features = {.ramp_v = scene->ramp_v,
                                    .hard_highlight = classic && params->highlight_edge.on,
                                    .cutout = params->cutout > 0};
    for (size_t slot = 0; slot < TEX_SLOT_TOTAL; slot++)
        features.reads[slot] = needs.reads[slot] && material->textures[slot];
    features.reads[TEX_TEXTURE_PACKED] = material->textures[TEX_TEXTURE_PACKED] != NULL;
    features.reads[TEX_SLOT_RAMP_MAP] &= features.reads[TEX_SLOT_RAMP];
    features.one_row =
        features.reads[TEX_SLOT_RAMP] && !features.reads[TEX_SLOT_RAMP_MAP] && scene->ramp_has_row;
    return features;
}

static const char *flag(bool on) {
    return on ? "1" : "0";
}

static const char *gl_format(bool srgb) {
    return srgb ? "sRGB" : "linear";
}

static const char *godot_hint(bool srgb) {
    return srgb ? "source_color" : "hint_default_white";
}

tex_status tex_write_shader(tex_buffer *shader, const char *file,
                            const tex_engine_material *material, tex_error *error) {
    static const char *const godot_filters[] = {[TEX_FILTER_TRILINEAR] = "filter_linear_mipmap",
                                                [TEX_FILTER_BILINEAR] = "filter_linear",
                                                [TEX_FILTER_NEAREST] = "filter_nearest"};
    const tex_preview_params *params = material->params;
    const tex_scene_info *scene = &material->scene;
    const tex_shader_features features = tex_shader_features_of(material);
    const bool pbr = scene->model == TEX_MODEL_PBR;
    const tex_workflow workflow = pbr ? TEX_WORKFLOW_LINEAR : params->workflow;
    const bool linear = workflow == TEX_WORKFLOW_LINEAR;
    const bool srgb_ramp = linear && scene->ramp_encoding == TEX_ENCODING_SRGB;
    const bool srgb_tint = linear && scene->tint_encoding == TEX_ENCODING_SRGB;
    const bool ramp_repeats = params->ramp_wrap == TEX_RAMP_WRAP_REPEAT;
    const tex_filter top_filter =
        params->filter == TEX_FILTER_TRILINEAR ? TEX_FILTER_BILINEAR : params->filter;
    float tile[2];
    float light[3];
    tex_engine_tile(params, tile);
    tex_light_direction(params, light);

    /* One expression, since the texts last only as long as it does. */
    return tex_preprocess(
        shader, file,
        (const tex_macro[]){
            {"TK_UNITY", flag(tex_engine_of(material->engine)->settings == TEX_ENGINE_UNITY)},
            {"TK_TOON", flag(scene->model == TEX_MODEL_TOON)},
            {"TK_PBR", flag(pbr)},
            {"TK_LINEAR", flag(linear)},
            {"TK_TONEMAP", flag(pbr && params->tonemap == TEX_TONEMAP_NEUTRAL)},
            {"TK_ALBEDO", flag(features.reads[TEX_SLOT_ALBEDO])},
            {"TK_NORMAL", flag(features.reads[TEX_SLOT_NORMAL])},
            {"TK_MASK", flag(features.reads[TEX_SLOT_MASK])},
            {"TK_RAMP", flag(features.reads[TEX_SLOT_RAMP])},
            {"TK_TINT", flag(features.reads[TEX_SLOT_TINT])},
            {"TK_OCCLUSION", flag(features.reads[TEX_SLOT_OCCLUSION])},
            {"TK_EMISSION", flag(features.reads[TEX_SLOT_EMISSION])},
            {"TK_ROW_MAP", flag(features.reads[TEX_SLOT_RAMP_MAP])},
            {"TK_ONE_ROW", flag(features.one_row)},
            {"TK_EVENLY_OCCLUDED", flag(scene->constant[TEX_SLOT_OCCLUSION] < 1)},
            {"TK_LAYOUT_RGB", flag(params->layout == TEX_LAYOUT_RGB)},
            {"TK_LAYOUT_AG", flag(params->layout == TEX_LAYOUT_AG)},
            {"TK_LAYOUT_OCT", flag(params->layout == TEX_LAYOUT_OCT)},
            {"TK_LAYOUT_HEMI_OCT", flag(params->layout == TEX_LAYOUT_HEMI_OCT)},
            {"TK_GREEN_DOWN", flag(params->green == TEX_GREEN_DOWN)},
            {"TK_LAMBERT", flag(params->ramp_input == TEX_RAMP_INPUT_LAMBERT)},
            {"TK_AMBIENT_MULTIPLIES", flag(params->ambient_mix == TEX_AMBIENT_MULTIPLY)},
            {"TK_HARD_HIGHLIGHT", flag(features.hard_highlight)},
            {"TK_CUTOUT", flag(features.cutout)},
            {"TK_SRGB_RAMP", flag(srgb_ramp)},
            {"TK_SRGB_TINT", flag(srgb_tint)},

            {"TK_NAME", tex_plain_name_of(material->name).text},
            {"TK_TILE", tex_floats(tile, 2).text},
            {"TK_LIGHT", tex_floats(light, 3).text},
            {"TK_GLOSS", tex_float(params->gloss).text},
            {"TK_BUMP_SCALE", tex_float(params->bump_scale).text},
            {"TK_CUTOFF", tex_float(params->cutout).text},
            {"TK_HIGHLIGHT_EDGE", tex_float(params->highlight_edge.threshold).text},
            {"TK_HIGHLIGHT_SOFTNESS", tex_float(params->highlight_edge.softness).text},
            {"TK_EVEN_OCCLUSION", tex_float(scene->constant[TEX_SLOT_OCCLUSION]).text},
            {"TK_RAMP_V", tex_float(features.ramp_v).text},
            {"TK_RAMP_ROWS", tex_float((float)scene->ramp_rows).text},
            {"TK_BASE_COLOR", tex_color_floats(params->base_color, TEX_WORKFLOW_GAMMA).text},
            {"TK_AMBIENT", tex_color_floats(params->ambient, TEX_WORKFLOW_GAMMA).text},
            {"TK_SPECULAR_COLOR",
             tex_color_floats(params->specular_color, TEX_WORKFLOW_GAMMA).text},
            {"TK_WORKING_BASE_COLOR", tex_color_floats(params->base_color, workflow).text},
            {"TK_WORKING_AMBIENT", tex_color_floats(params->ambient, workflow).text},
            {"TK_WORKING_SPECULAR_COLOR", tex_color_floats(params->specular_color, workflow).text},
            {"TK_WORKING_LIGHT_COLOR", tex_color_floats(params->light_color, workflow).text},

            /* How OpenGL's user is told to bind a texture. */
            {"TK_COLOR_FORMAT", gl_format(linear)},
            {"TK_RAMP_FORMAT", gl_format(srgb_ramp)},
            {"TK_TINT_FORMAT", gl_format(srgb_tint)},
            {"TK_RAMP_WRAP", ramp_repeats ? "repeat" : "clamp"},
            /* And how Godot is. */
            {"TK_COLOR_HINT", godot_hint(linear)},
            {"TK_RAMP_HINT", godot_hint(srgb_ramp)},
            {"TK_TINT_HINT", godot_hint(srgb_tint)},
            {"TK_RAMP_REPEAT", ramp_repeats ? "repeat_enable" : "repeat_disable"},
            {"TK_FILTER", godot_filters[params->filter]},
            {"TK_TOP_FILTER", godot_filters[top_filter]},
            {NULL, NULL},
        },
        error);
}
