#include "engine/shaders/template.h"

#include "render/colors.h"

#include <ctype.h>
#include <string.h>

typedef struct word {
    const char *text;
    size_t length;
} word;

static bool is(word given, const char *name) {
    return strlen(name) == given.length && strncmp(given.text, name, given.length) == 0;
}

static bool has_flag(const tex_shader_material *material, word flag) {
    const tex_preview_params *params = material->params;
    const tex_scene_info *scene = &material->scene;
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        if (is(flag, tex_slot_name(slot)))
            return scene->has[slot];
    }
    const bool toon = scene->model == TEX_MODEL_TOON;
    const bool mapped = scene->has[TEX_SLOT_NORMAL];
    const bool oct = params->layout == TEX_LAYOUT_OCT;
    const bool hemi_oct = params->layout == TEX_LAYOUT_HEMI_OCT;
    const struct {
        const char *name;
        bool value;
    } flags[] = {
        {"toon", toon},
        {"banded", toon || scene->has[TEX_SLOT_RAMP]},
        {"tiled", mapped || scene->has[TEX_SLOT_ALBEDO] || scene->has[TEX_SLOT_MASK]},
        {"lambert", params->ramp_input == TEX_RAMP_INPUT_LAMBERT},
        {"row", scene->has[TEX_SLOT_RAMP] && scene->ramp_has_row},
        {"linear", params->workflow == TEX_WORKFLOW_LINEAR},
        {"rgb", mapped && params->layout == TEX_LAYOUT_RGB},
        {"oct", mapped && oct},
        {"hemi-oct", mapped && hemi_oct},
        {"xy", mapped && !oct && !hemi_oct},
        {"down", mapped && params->green == TEX_GREEN_DOWN},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(flags); i++) {
        if (is(flag, flags[i].name))
            return flags[i].value;
    }
    return false;
}

/* Always with a decimal point, which makes a float of it in every shading language. */
static void print_numbers(tex_buffer *text, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char number[32];
        tex_format_text(number, sizeof number, "%.6f", (double)numbers[i]);
        size_t length = strlen(number);
        while (number[length - 1] == '0' && number[length - 2] != '.')
            length--;
        tex_buffer_print(text, "%s%.*s", i ? ", " : "", (int)length, number);
    }
}

/* Keeps letters of any script, and nothing that could end a string, a comment or a line. */
static void print_name(tex_buffer *text, const char *name) {
    char safe[TEX_MESSAGE_SIZE];
    tex_format_text(safe, sizeof safe, "%s", name && name[0] ? name : "Material");
    tex_make_printable(safe);
    for (char *c = safe; *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        if (strncmp(c, "\xE2\x80\xA8", 3) == 0 || strncmp(c, "\xE2\x80\xA9", 3) == 0)
            memset(c, '_', 3); /* Unicode's line and paragraph separators */
        else if (byte < 0x80 && !isalnum(byte) && !strchr(" -.", byte))
            *c = '_';
    }
    tex_buffer_print(text, "%s", safe);
}

/* "{ambient}" is the colour as the equations take it, "{ambient stored}" as a colour picker shows
 * it, and "{ambient yaml}" the same for a .mat. */
static bool print_color(tex_buffer *text, const tex_preview_params *params, word value) {
    const word key = {value.text, strcspn(value.text, " }")};
    const word form = {value.text + key.length, value.length - key.length};
    const tex_param_table *table = tex_preview_table();
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        if (param->type != TEX_PARAM_COLOR || !is(key, param->key))
            continue;
        const tex_color *color = (const void *)((const char *)params + param->offset);
        float rgb[3];
        tex_working_color(*color, form.length ? TEX_WORKFLOW_GAMMA : params->workflow, rgb);
        if (is(form, " yaml"))
            tex_buffer_print(text, "{r: %.6g, g: %.6g, b: %.6g, a: 1}", (double)rgb[0],
                             (double)rgb[1], (double)rgb[2]);
        else
            print_numbers(text, rgb, 3);
        return true;
    }
    return false;
}

/* "{albedo asset}" refers to the texture in a .mat, and "{ramp format}" tells OpenGL how to hold
 * it. */
static bool print_texture(tex_buffer *text, const tex_shader_material *material, word value) {
    const word key = {value.text, strcspn(value.text, " }")};
    const word form = {value.text + key.length, value.length - key.length};
    const tex_encoding encodings[TEX_SLOT_COUNT] = {[TEX_SLOT_RAMP] = material->scene.ramp_encoding,
                                                    [TEX_SLOT_TINT] =
                                                        material->scene.tint_encoding};
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        if (!is(key, tex_slot_name(slot)))
            continue;
        const char *guid = material->texture_guids[slot];
        const bool srgb = material->params->workflow == TEX_WORKFLOW_LINEAR &&
                          encodings[slot] == TEX_ENCODING_SRGB;
        if (is(form, " format"))
            tex_buffer_print(text, "%s", srgb ? "sRGB format" : "linear format");
        else if (guid && guid[0])
            tex_buffer_print(text, "{fileID: 2800000, guid: %s, type: 3}", guid);
        else
            tex_buffer_print(text, "{fileID: 0}");
        return true;
    }
    return false;
}

static bool print_setting(tex_buffer *text, const tex_shader_material *material, word value) {
    const tex_preview_params *params = material->params;
    float light[3];
    tex_light_direction(params, light);
    const struct {
        const char *name;
        const float *numbers;
        size_t count;
    } settings[] = {
        {"light", light, 3},
        {"gloss", &params->gloss, 1},
        {"bump-scale", &params->bump_scale, 1},
        {"tile-u", &params->tile[0], 1},
        {"tile-v", &params->tile[1], 1},
        {"ramp-v", &material->scene.ramp_v, 1},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(settings); i++) {
        if (is(value, settings[i].name)) {
            print_numbers(text, settings[i].numbers, settings[i].count);
            return true;
        }
    }
    return false;
}

static bool print_value(tex_buffer *text, const tex_shader_material *material, word value) {
    const tex_preview_params *params = material->params;
    if (is(value, "name"))
        print_name(text, material->name);
    else if (is(value, "shader-guid"))
        tex_buffer_print(text, "%s", material->shader_guid ? material->shader_guid : "0");
    else if (is(value, "swizzle"))
        tex_buffer_print(text, "%s", params->layout == TEX_LAYOUT_AG ? "ag" : "rg");
    else if (is(value, "ramp-wrap"))
        tex_buffer_print(text, "%s",
                         params->ramp_wrap == TEX_RAMP_WRAP_REPEAT ? "repeat" : "clamp");
    else
        return print_setting(text, material, value) || print_color(text, params, value) ||
               print_texture(text, material, value);
    return true;
}

/* Braces around anything but a known value are the shader's own. */
static void expand_line(tex_buffer *text, const char *line, const char *end,
                        const tex_shader_material *material) {
    for (; *line == '?' || *line == '!'; line = strchr(line, ' ') + 1) {
        if (has_flag(material, (word){line + 1, strcspn(line + 1, " ")}) != (*line == '?'))
            return;
    }
    while (line < end) {
        const word value = {line + 1, strcspn(line + 1, "}\n")};
        if (*line == '{' && value.text[value.length] == '}' && print_value(text, material, value))
            line += value.length + 2;
        else
            tex_buffer_append(text, line++, 1);
    }
}

void tex_expand_template(tex_buffer *text, const char *template_text,
                         const tex_shader_material *material) {
    for (const char *line = template_text; *line;) {
        const char *end = strchr(line, '\n') + 1;
        expand_line(text, line, end, material);
        line = end;
    }
}
