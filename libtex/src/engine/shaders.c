#include "engine/shaders.h"

#include "engine/editor.h"
#include "engine/lines.h"
#include "engine/placement.h"
#include "engine/preprocess.h"
#include "render/colors.h"
#include "render/settings.h"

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

static void add_flag(tex_buffer *macros, const char *name, bool on) {
    tex_add_macro(macros, name, on ? "1" : "0");
}

static void add_number(tex_buffer *macros, const char *name, float number) {
    char text[32];
    tex_format_text(text, sizeof text, "%.0e", (double)number);
    tex_add_macro(macros, name, number > 0 && number < 1e-6F ? text : tex_float(number).text);
}

/* As Unity's YAML has a vector or a colour. */
static void add_mapping(tex_buffer *macros, const char *name, const float *values, size_t count) {
    tex_buffer_append(macros, name, strlen(name) + 1);
    if (count == 2)
        tex_buffer_print(macros, "{x: %g, y: %g}", (double)values[0], (double)values[1]);
    else
        tex_buffer_print(macros, "{r: %s, g: %s, b: %s, a: 1}", tex_float(values[0]).text,
                         tex_float(values[1]).text, tex_float(values[2]).text);
    tex_buffer_add_byte(macros, 0);
}

static void add_spelled(tex_buffer *macros, const char *name, tex_speller *spell,
                        const char *text) {
    tex_buffer_append(macros, name, strlen(name) + 1);
    spell(macros, text);
    tex_buffer_add_byte(macros, 0);
}

static tex_workflow workflow_of(const tex_shading *shading) {
    return shading->model == TEX_MODEL_PBR ? TEX_WORKFLOW_LINEAR : shading->workflow;
}

static bool is_decoded(const tex_surface *surface, tex_kind kind) {
    if (workflow_of(&surface->shading) != TEX_WORKFLOW_LINEAR)
        return false;
    if (kind == TEX_KIND_RAMP || kind == TEX_KIND_TINT)
        return (kind == TEX_KIND_RAMP ? surface->ramp_encoding : surface->tint_encoding) !=
               TEX_ENCODING_LINEAR;
    return kind && tex_kind_describe(kind)->role == TEX_ROLE_COLOR;
}

static void add_choices(tex_buffer *macros, const tex_engine_material *material) {
    const tex_surface *surface = &material->surface;
    const tex_shading *shading = &surface->shading;
    const bool pbr = shading->model == TEX_MODEL_PBR;
    add_flag(macros, "TK_UNITY", tex_engine_of(material->engine)->editor == &tex_unity_editor);
    add_flag(macros, "TK_URP", material->engine == TEX_ENGINE_URP);
    add_flag(macros, "TK_TOON", shading->model == TEX_MODEL_TOON);
    add_flag(macros, "TK_PBR", pbr);
    add_flag(macros, "TK_UNLIT", shading->model == TEX_MODEL_UNLIT);
    add_flag(macros, "TK_PARALLAX", material->textures[TEX_KIND_HEIGHT]);
    add_flag(macros, "TK_NEXT_PASS", material->files[2]);
    add_flag(macros, "TK_OUTLINE_IN_PICTURE", !shading->outline.in_mesh_units);
    add_flag(macros, "TK_LINEAR", workflow_of(shading) == TEX_WORKFLOW_LINEAR);
    add_flag(macros, "TK_TONEMAP", pbr && shading->tonemap == TEX_TONEMAP_NEUTRAL);
    add_flag(macros, "TK_EVENLY_OCCLUDED", tex_surface_value(surface, TEX_KIND_OCCLUSION) < 1);
    add_flag(macros, "TK_LAYOUT_RGB", shading->layout <= TEX_LAYOUT_RGB);
    add_flag(macros, "TK_LAYOUT_AG", shading->layout == TEX_LAYOUT_AG);
    add_flag(macros, "TK_LAYOUT_OCT", shading->layout == TEX_LAYOUT_OCT);
    add_flag(macros, "TK_LAYOUT_HEMI_OCT", shading->layout == TEX_LAYOUT_HEMI_OCT);
    add_flag(macros, "TK_GREEN_DOWN", shading->green == TEX_GREEN_DOWN);
    add_flag(macros, "TK_LAMBERT", shading->ramp_input == TEX_RAMP_INPUT_LAMBERT);
    add_flag(macros, "TK_AMBIENT_MULTIPLIES", shading->ambient_mix == TEX_AMBIENT_MULTIPLY);
    add_flag(macros, "TK_NEAREST", shading->filter == TEX_FILTER_NEAREST);
    add_flag(macros, "TK_BILINEAR", shading->filter == TEX_FILTER_BILINEAR);
    add_flag(macros, "TK_SRGB_RAMP", is_decoded(surface, TEX_KIND_RAMP));
    add_flag(macros, "TK_SRGB_TINT", is_decoded(surface, TEX_KIND_TINT));
    for (size_t i = 0; i < tex_setting_count; i++) {
        if (tex_settings[i].macro)
            add_flag(macros, tex_settings[i].macro, tex_setting_is_used(&tex_settings[i], surface));
    }
}

/* The renderer's constants, and what the engines' own materials take under their own names. */
static void add_numbers(tex_buffer *macros, const tex_engine_material *material) {
    const tex_shading *shading = &material->surface.shading;
    float values[3];
    add_number(macros, "TK_RAMP_MAP_SLACK", TEX_RAMP_MAP_SLACK);
    add_number(macros, "TK_LEAST_ROUGHNESS", TEX_LEAST_ROUGHNESS);
    add_number(macros, "TK_LEAST_SOFTNESS", TEX_LEAST_SOFTNESS);
    add_number(macros, "TK_DIELECTRIC_F0", TEX_DIELECTRIC_F0);
    add_number(macros, "TK_EVEN_OCCLUSION",
               tex_surface_value(&material->surface, TEX_KIND_OCCLUSION));
    add_number(macros, "TK_PARALLAX_DEPTH", shading->parallax);
    add_number(macros, "TK_PARALLAX_PERCENT", 100 * shading->parallax);
    add_number(macros, "TK_BUMP_SCALE", shading->bump_scale);
    add_number(macros, "TK_CUTOFF", shading->cutout);
    tex_working_color(shading->base_color, TEX_WORKFLOW_GAMMA, values);
    tex_add_macro(macros, "TK_BASE_COLOR", tex_floats(values, 3).text);
    add_mapping(macros, "TK_BASE_COLOR_MAPPING", values, 3);
    tex_light_direction(material->view, values);
    tex_add_macro(macros, "TK_LIGHT", tex_floats(values, 3).text);
    tex_add_macro(macros, "TK_WORKING_LIGHT_COLOR",
                  tex_color_floats(material->view->light_color, workflow_of(shading)).text);
}

/* What a mesh's own material asks for beyond the settings. Our shaders place each texture
 * themselves. */
static void add_placement(tex_buffer *macros, const tex_engine_material *material) {
    enum { UNITY_TRANSPARENT = 3000, GODOT_PRIORITIES = 127 };
    const tex_surface *surface = &material->surface;
    const tex_mesh_texture *albedo = tex_placement_of(surface, TEX_KIND_ALBEDO);
    float scale[2] = {surface->shading.tile[0], surface->shading.tile[1]};
    float offset[2] = {0};
    if (tex_engine_delivery_of(material->engine, surface->shading.model)->stock_shader)
        (void)tex_place_all_alike(material, scale, offset);
    tex_add_macro(macros, "TK_TILE", tex_floats(scale, 2).text);
    add_mapping(macros, "TK_TILE_MAPPING", scale, 2);
    add_mapping(macros, "TK_OFFSET_MAPPING", offset, 2);
    offset[1] = 1 - scale[1] - offset[1];
    tex_add_macro(macros, "TK_OFFSET_FROM_TOP", tex_floats(offset, 2).text);

    tex_buffer code = {0};
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        tex_buffer_add(&code, " ");
        if (material->textures[i])
            tex_print_placement(&code, surface, i);
    }
    macros->failed |= code.failed;
    const char *used = code.failed ? "" : code.data;
    add_flag(macros, "TK_PLACED", strstr(used, "placed"));
    add_flag(macros, "TK_FOLDED", strstr(used, "folded"));
    add_flag(macros, "TK_MORE_ATTRIBUTES", surface->vertex_colors || strstr(used, "second_uv"));
    tex_buffer_free(&code);
    add_flag(macros, "TK_VERTEX_COLORS", surface->vertex_colors);
    add_flag(macros, "TK_CLAMPED",
             albedo->wrap[0] == TEX_MESH_WRAP_CLAMP && albedo->wrap[1] == TEX_MESH_WRAP_CLAMP);
    add_flag(macros, "TK_SHARP", albedo->nearest);

    const bool ordered = surface->shading.alpha == TEX_ALPHA_MODE_BLEND && surface->queue;
    const int queue = ordered ? (int)tex_clamp(surface->queue, -UNITY_TRANSPARENT, 2000) : 0;
    const int priority = (int)tex_clamp(queue, -GODOT_PRIORITIES, GODOT_PRIORITIES);
    const bool under =
        surface->shading.alpha == TEX_ALPHA_MODE_BLEND && surface->shading.outline.width > 0;
    tex_buffer_print(macros, "TK_QUEUE%c%d%c", 0, ordered ? UNITY_TRANSPARENT + queue : -1, 0);
    tex_buffer_print(macros, "TK_PRIORITY%c%d%c", 0, priority - under, 0);
}

static void add_links(tex_buffer *macros, const tex_engine_material *material,
                      const tex_material_format *format) {
    const char *const *textures = material->textures;
    add_spelled(macros, "TK_QUOTED_NAME", format->quote, material->name);
    add_spelled(macros, "TK_SHADER_LINK", format->link, material->files[0]);
    add_spelled(macros, "TK_NEXT_PASS_LINK", format->link, material->files[2]);
    add_spelled(macros, "TK_HEIGHT_LINK", format->link, textures[TEX_KIND_HEIGHT]);
    add_spelled(macros, "TK_ALBEDO_LINK", format->link, textures[TEX_KIND_ALBEDO]);
    add_spelled(macros, "TK_NORMAL_LINK", format->link, textures[TEX_KIND_NORMAL]);
    add_spelled(macros, "TK_EMISSION_LINK", format->link, textures[TEX_KIND_EMISSION]);
    add_spelled(macros, "TK_PACKED_LINK", format->link, textures[TEX_TEXTURE_PACKED]);
    tex_add_macro(macros, "TK_SHADER", material->files[0] ? material->files[0] : "");
}

/* OpenGL's user is told in comments how to bind each texture, and Godot in hints. */
static void add_sampling(tex_buffer *macros, const tex_surface *surface, size_t texture) {
    const tex_shading *shading = &surface->shading;
    const tex_mesh_texture *placement = tex_placement_of(surface, texture);
    const tex_kind kind = texture < TEX_KIND_COUNT ? (tex_kind)texture : TEX_KIND_NONE;
    const bool exact = kind == TEX_KIND_RAMP_MAP;
    const bool mips = !tex_setting_of_map(kind) || !tex_setting_of_map(kind)->top_level;
    const bool repeats = kind == TEX_KIND_RAMP ? shading->ramp_wrap == TEX_RAMP_WRAP_REPEAT
                                               : (mips || kind == TEX_KIND_OUTLINE_MAP) &&
                                                     !tex_placement_clamps(placement);
    const bool sharp = exact || placement->nearest || shading->filter == TEX_FILTER_NEAREST;
    const bool blends_levels =
        mips && !placement->no_mips && shading->filter == TEX_FILTER_TRILINEAR;
    const bool is_dark = kind && tex_kind_describe(kind)->absent[0] == 0;
    add_flag(macros, "TK_IS_NORMAL", kind == TEX_KIND_NORMAL);
    add_flag(macros, "TK_EXACT", exact);
    add_flag(macros, "TK_MIPS", mips);
    add_flag(macros, "TK_SRGB", is_decoded(surface, kind));
    tex_add_macro(macros, "TK_FORMAT", is_decoded(surface, kind) ? "sRGB" : "linear");
    tex_add_macro(macros, "TK_WRAP", repeats ? "repeat" : "clamp");
    tex_add_macro(macros, "TK_REPEAT", repeats ? "repeat_enable" : "repeat_disable");
    tex_buffer_print(macros, "TK_FILTER%cfilter_%s%s%c", 0, sharp ? "nearest" : "linear",
                     blends_levels ? "_mipmap" : "", 0);
    tex_add_macro(macros, "TK_BLANK",
                  kind == TEX_KIND_NORMAL ? "linearGray"
                  : is_dark               ? "black"
                                          : "white");
}

/* An item for #each. */
static void add_uniform(tex_buffer *macros, const tex_engine_material *material,
                        const tex_uniform *uniform, size_t texture) {
    const tex_surface *surface = &material->surface;
    const tex_engine_editor *editor = tex_engine_of(material->engine)->editor;
    const char *property = uniform->property ? uniform->property : "";
    float values[3] = {0};
    tex_start_item(macros);
    size_t count = tex_uniform_values(uniform, surface, workflow_of(&surface->shading), values);
    tex_add_macro(macros, "TK_WORKING_VALUE", tex_floats(values, count).text);
    count = tex_uniform_values(uniform, surface, TEX_WORKFLOW_GAMMA, values);
    tex_add_macro(macros, "TK_VALUE", tex_floats(values, count).text);
    add_mapping(macros, "TK_MAPPING", values, count);
    tex_add_macro(macros, "TK_UNIFORM", uniform->name);
    tex_add_macro(macros, "TK_PROPERTY", property);
    tex_add_macro(macros, "TK_LABEL", uniform->label ? uniform->label : "");
    tex_add_macro(macros, "TK_TYPE", count == 2 ? "vec2" : "vec3");
    tex_buffer_print(macros, "TK_SAMPLER%csampler%s%c", 0, property, 0);
    add_flag(
        macros, "TK_MOVES_VERTICES",
        tex_is_among(uniform->name, strlen(uniform->name), " tile outline_width outline_map "));
    add_flag(macros, "TK_IS_MAP", count == 0);
    add_flag(macros, "TK_IS_FLOAT", count == 1);
    add_flag(macros, "TK_IS_SHARE", uniform->type == TEX_UNIFORM_SHARE);
    add_flag(macros, "TK_IS_COLOR", count == 3);
    /* Unity's shaders always have the albedo and its colour, under each pipeline's own names. */
    add_flag(macros, "TK_IS_PROPERTY",
             property[0] && texture != TEX_KIND_ALBEDO && strcmp(property, "_Color") != 0);
    add_sampling(macros, surface, texture);
    tex_buffer_print(macros, "TK_UV_NAME%c%s_uv%cTK_UV%c", 0, uniform->name, 0, 0);
    tex_print_placement(macros, surface, texture);
    tex_buffer_add_byte(macros, 0);
    if (editor && count == 0)
        add_spelled(macros, "TK_LINK", editor->material->link, material->textures[texture]);
}

static void add_uniforms(tex_buffer *macros, const tex_engine_material *material) {
    for (const tex_setting *row = tex_settings; row < tex_settings + tex_setting_count; row++) {
        for (size_t i = 0; i < TEX_MOST_UNIFORMS && row->uniforms[i].name; i++) {
            if (tex_setting_is_used(row, &material->surface))
                add_uniform(macros, material, &row->uniforms[i], i ? TEX_KIND_NONE : row->map);
        }
    }
    if (material->textures[TEX_KIND_HEIGHT])
        add_uniform(macros, material, &(tex_uniform){.name = "height_map"}, TEX_KIND_HEIGHT);
    if (material->textures[TEX_TEXTURE_PACKED])
        add_uniform(macros, material, &(tex_uniform){.name = "packed_map"}, TEX_TEXTURE_PACKED);
}

static tex_status fill_in(tex_buffer *shader, const char *file, const tex_engine_material *material,
                          bool with_values, tex_error *error) {
    const tex_engine_editor *editor = tex_engine_of(material->engine)->editor;
    tex_buffer macros = {0};
    tex_add_macro(&macros, "TK_NAME", with_values ? plain_name_of(material->name).text : "");
    if (!with_values) {
        tex_add_macro(&macros, "TK_VALUE", "");
        tex_add_macro(&macros, "TK_BASE_COLOR", "");
    }
    add_choices(&macros, material);
    add_numbers(&macros, material);
    add_placement(&macros, material);
    if (editor)
        add_links(&macros, material, editor->material);
    add_uniforms(&macros, material);
    tex_status status = tex_preprocess(shader, file, &macros, error);
    tex_buffer_free(&macros);
    for (const char *c = shader->data; status == TEX_OK && *c;) {
        if (tex_next_character(&c) == TEX_BROKEN_CHARACTER)
            status = TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                              "%s reads only names in UTF-8; rename the material or its images",
                              tex_engine_of(material->engine)->title);
    }
    return status;
}

tex_status tex_write_shader(tex_buffer *shader, const char *file,
                            const tex_engine_material *material, tex_error *error) {
    return fill_in(shader, file, material, true, error);
}

tex_status tex_shader_digest(tex_hash *digest, const tex_engine_material *material,
                             tex_error *error) {
    const tex_engine_file *first =
        tex_engine_delivery_of(material->engine, material->surface.shading.model)->files;
    tex_buffer text = {0};
    const tex_status status =
        first->is_shader ? fill_in(&text, first->source, material, false, error) : TEX_OK;
    *digest = text.size ? tex_hash_bytes(text.data, text.size) : (tex_hash){""};
    tex_buffer_free(&text);
    return status;
}
