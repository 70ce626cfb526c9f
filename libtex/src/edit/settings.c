/* Naming, finding and showing the settings that fields.c lists. */
#include "color/spaces.h"
#include "edit/fields.h"

/* Of lightness, chroma and hue. */
static const int lch_decimals[] = {2, 3, 0};
static const char *const help_for_all[] = {
    "Lighten or darken every stop", "Enrich or grey every stop",
    "Turn every stop's hue: 30 red, 110 yellow, 145 green, 265 blue"};

size_t tex_edit_setting_count(const tex_edit *edit) {
    return edit->fields.size / sizeof(tex_edit_field);
}

static const tex_edit_field *field_at(const tex_edit *edit, size_t index) {
    return (const tex_edit_field *)(const void *)edit->fields.data + index;
}

static void name_of(char name[TEX_EDIT_NAME_SIZE], const tex_edit_field *own) {
    char part[32] = "";
    if (own->list_length == 3)
        tex_format_text(part, sizeof part, ".%c", "xyz"[own->component]);
    else if (own->list_length > 0)
        tex_format_text(part, sizeof part, ".%zu", own->component + 1);
    tex_format_text(name, TEX_EDIT_NAME_SIZE, "%s%s.%s%s", own->is_users_map ? "maps." : "",
                    own->group, own->param->key, part);
}

void tex_field_format(const tex_edit *edit, const tex_edit_field *own, char text[TEX_TEXT_SIZE]) {
    double number = 0;
    if (own->kind == TEX_FIELD_BUILT_IN)
        tex_format_text(text, TEX_TEXT_SIZE, "%s", edit->start ? edit->start->name : "");
    else if (own->kind == TEX_FIELD_POSITION)
        tex_edit_position_text(edit, text);
    else if (own->kind == TEX_FIELD_STOP_LCH || own->kind == TEX_FIELD_ALL_LCH)
        tex_format_text(text, TEX_TEXT_SIZE, "%.*f", lch_decimals[own->component],
                        tex_edit_lch(edit, own->component, own->kind == TEX_FIELD_ALL_LCH));
    else if (own->kind == TEX_FIELD_CONSTANT)
        tex_format_text(text, TEX_TEXT_SIZE, "%s",
                        tex_field_constant(edit, own, &number) ? tex_decimal_of(number).text : "");
    else
        tex_edit_format_param(own->param, own->values, text);
}

const char *tex_field_part(const tex_edit_field *own, const char *whole, size_t *length) {
    const bool has_parts = own->list_length > 0;
    for (size_t i = 0; has_parts && i < own->component && strchr(whole, ','); i++)
        whole = strchr(whole, ',') + 1;
    *length = has_parts ? strcspn(whole, ",") : strlen(whole);
    return whole;
}

bool tex_edit_setting_at(const tex_edit *edit, size_t index, tex_edit_setting *setting) {
    if (index >= tex_edit_setting_count(edit))
        return false;
    const tex_edit_field *own = field_at(edit, index);
    const tex_param *param = own->param;
    char whole[TEX_TEXT_SIZE];
    size_t length = 0;
    double number = 0;
    tex_field_format(edit, own, whole);
    const char *part = tex_field_part(own, whole, &length);
    *setting = (tex_edit_setting){
        .group_length = strlen(own->group) + (own->is_users_map ? strlen("maps.") : 0),
        .help = own->kind == TEX_FIELD_ALL_LCH ? help_for_all[own->component] : param->help,
        .is_color = param->type == TEX_PARAM_COLOR};
    name_of(setting->name, own);
    tex_format_text(setting->value, sizeof setting->value, "%.*s", (int)length, part);
    setting->adjustable =
        !setting->is_color && (param->type != TEX_PARAM_CUSTOM || strcmp(whole, "off") == 0 ||
                               tex_scan_number(&part, &number));
    if (setting->is_color) {
        memcpy(&setting->color, (const char *)own->values + param->offset, sizeof setting->color);
        setting->color = tex_color_map_to_srgb(setting->color);
    }
    return true;
}

bool tex_edit_find_setting(const tex_edit *edit, const char *name, size_t *index) {
    for (size_t i = 0; i < tex_edit_setting_count(edit); i++) {
        char own_name[TEX_EDIT_NAME_SIZE];
        name_of(own_name, field_at(edit, i));
        if (tex_same_word(name, own_name)) {
            *index = i;
            return true;
        }
    }
    return false;
}

tex_status tex_field_find(const tex_edit *edit, const char *name, tex_edit_field *found,
                          tex_error *error) {
    size_t index = 0;
    if (tex_edit_find_setting(edit, name, &index)) {
        *found = *field_at(edit, index);
        return TEX_OK;
    }
    TEX_TRY(tex_buffer_status(&edit->fields, error));
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: has no setting \"%.80s\"", edit->path, name);
}
