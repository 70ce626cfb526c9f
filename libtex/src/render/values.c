#include "render/values.h"

#include "params/table.h"

#include <tex/preview.h>

#include <math.h>
#include <string.h>

static const float USUAL_SOFTNESS = 0.02F;

static const tex_param PAIR = {
    .key = "tile", .type = TEX_PARAM_PAIR, .placeholder = "U,V", .min = -1000, .max = 1000};

tex_status tex_parse_tile(void *field, const char *text, tex_error *error) {
    if (!tex_same_word(text, "auto"))
        return tex_param_parse(&PAIR, field, text, error);
    memcpy(field, (const float[]){NAN, NAN}, sizeof(float[2]));
    return TEX_OK;
}

void tex_format_tile(const void *field, char text[TEX_TEXT_SIZE]) {
    if (isnan(*(const float *)field))
        tex_format_text(text, TEX_TEXT_SIZE, "auto");
    else
        tex_param_format(&PAIR, field, text);
}

static bool is_share(double value) {
    return value >= 0 && value <= 1;
}

tex_status tex_parse_hard_edge(void *field, const char *text, tex_error *error) {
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

void tex_format_hard_edge(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_hard_edge *edge = field;
    if (edge->on)
        tex_param_format(&PAIR, (const float[]){edge->threshold, edge->softness}, text);
    else
        tex_format_text(text, TEX_TEXT_SIZE, "off");
}

tex_status tex_parse_outline(void *field, const char *text, tex_error *error) {
    double width = 0;
    const char *unit = text;
    const bool off = tex_same_word(text, "off");
    const bool known = !off && tex_scan_number(&unit, &width) && width >= 0;
    const bool in_mesh_units = tex_same_word(tex_skip_space(unit), "m");
    const bool in_percent = strcmp(tex_skip_space(unit), "%") == 0 || (!*unit && width == 0);
    if (!off && !(known && (in_mesh_units ? width <= 1e9 : in_percent && width <= 25)))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" is not a width; use a share of the picture up to 25%%, such as "
                        "0.3%%, the mesh's own units, such as 0.004m, or off",
                        text);
    *(tex_outline *)field = (tex_outline){(float)width, in_mesh_units};
    return TEX_OK;
}

void tex_format_outline(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_outline *outline = field;
    if (outline->width == 0)
        tex_format_text(text, TEX_TEXT_SIZE, "off");
    else
        tex_format_text(text, TEX_TEXT_SIZE, "%s%s", tex_decimal_of_float(outline->width).text,
                        outline->in_mesh_units ? "m" : "%");
}
