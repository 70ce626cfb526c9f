/* Naming, finding and showing the settings that fields.c lists. */
#include "color/spaces.h"
#include "edit/fields.h"

#include <math.h>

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

/* Gives its length. */
static size_t group_of(char name[TEX_EDIT_NAME_SIZE], const tex_edit_field *own) {
    if (own->kind == TEX_FIELD_LAYER_KEY)
        tex_format_text(name, TEX_EDIT_NAME_SIZE, "layers.%zu", own->layer);
    else
        tex_format_text(name, TEX_EDIT_NAME_SIZE, "%s%s", own->is_users_map ? "maps." : "",
                        own->group);
    return strlen(name);
}

static void name_of(char name[TEX_EDIT_NAME_SIZE], const tex_edit_field *own) {
    char part[32] = "";
    if (own->list_length == 3)
        tex_format_text(part, sizeof part, ".%c", "xyz"[own->component]);
    else if (own->list_length > 0)
        tex_format_text(part, sizeof part, ".%zu", own->component + 1);
    const size_t length = group_of(name, own);
    tex_format_text(name + length, TEX_EDIT_NAME_SIZE - length, ".%s%s", own->param->key, part);
}

void tex_field_format(const tex_edit *edit, const tex_edit_field *own, char text[TEX_TEXT_SIZE]) {
    if (own->kind == TEX_FIELD_BUILT_IN)
        tex_format_text(text, TEX_TEXT_SIZE, "%s", edit->start ? edit->start->name : "");
    else if (own->kind == TEX_FIELD_POSITION)
        tex_edit_position_text(edit, text);
    else if (own->kind == TEX_FIELD_STOP_LCH || own->kind == TEX_FIELD_ALL_LCH)
        tex_format_text(text, TEX_TEXT_SIZE, "%.*f", lch_decimals[own->component],
                        tex_edit_lch(edit, own->component, own->kind == TEX_FIELD_ALL_LCH));
    else if (own->kind == TEX_FIELD_CONSTANT &&
             (!own->values || own->param->type == TEX_PARAM_COLOR))
        tex_format_text(text, TEX_TEXT_SIZE, "%s", own->values ? (const char *)own->values : "");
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

/* The words for the numbers of a list, where its placeholder's are not plain. */
static const char *const component_labels[][4] = {
    {"levels", "input black", "input white"}, {"range", "output black", "output white"},
    {"tile", "tile across", "tile up"},       {"light", "from right", "from above", "from front"},
    {"pan", "pan right", "pan up"},
};

static void make_plain(char *text) {
    for (; *text; text++)
        *text = *text == '-'                   ? ' '
                : *text >= 'A' && *text <= 'Z' ? (char)(*text - 'A' + 'a')
                                               : *text;
}

static void heading_of(char heading[TEX_EDIT_NAME_SIZE], const tex_edit_field *own) {
    static const char *const shorter[][2] = {{"all", "all stops"},
                                             {"How maps are read", "maps"},
                                             {"Transparency", "alpha"},
                                             {"Rim and matcap", "rim"}};
    if (own->kind == TEX_FIELD_LAYER_KEY) {
        tex_format_text(heading, TEX_EDIT_NAME_SIZE, "%.*s", (int)strcspn(own->heading, "."),
                        own->heading);
        if (!heading[0])
            tex_format_text(heading, TEX_EDIT_NAME_SIZE, "layer %zu", own->layer);
        return;
    }
    const char *text = own->heading ? own->heading : own->group;
    for (size_t i = 0; i < TEX_COUNT_OF(shorter) && !own->is_users_map; i++)
        text = strcmp(text, shorter[i][0]) == 0 ? shorter[i][1] : text;
    tex_format_text(heading, TEX_EDIT_NAME_SIZE, "%s", text);
    if (own->heading)
        make_plain(heading);
}

/* Under the heading "rim", "rim-edge" T[,SOFTNESS] gives "edge" and "edge softness". */
static void label_of(char label[TEX_EDIT_NAME_SIZE], const tex_edit_field *own,
                     const char *heading) {
    enum { LONGEST = 15 };
    const char *key =
        own->kind == TEX_FIELD_CONSTANT && own->heading ? own->group : own->param->key;
    for (size_t i = 0; own->list_length && i < TEX_COUNT_OF(component_labels); i++) {
        if (strcmp(key, component_labels[i][0]) == 0 && own->component < 3 &&
            component_labels[i][own->component + 1]) {
            tex_format_text(label, TEX_EDIT_NAME_SIZE, "%s",
                            component_labels[i][own->component + 1]);
            return;
        }
    }
    if (strncmp(key, heading, strlen(heading)) == 0 && key[strlen(heading)] == '-')
        key += strlen(heading) + 1;
    size_t length = 0;
    const char *word = "";
    if (own->list_length && own->param->placeholder) {
        word = tex_field_part(own, own->param->placeholder, &length);
        length = strncmp(word, "T[", 2) == 0 ? 0 : strcspn(word, ",[]|");
    }
    const bool is_long = length > 0 && strlen(key) + 1 + length > LONGEST;
    tex_format_text(label, TEX_EDIT_NAME_SIZE, "%s%s%.*s",
                    is_long                       ? ""
                    : strcmp(key, "outline") == 0 ? "width"
                                                  : key,
                    length > 0 && !is_long ? " " : "", (int)length, word);
    make_plain(label);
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
        .help = own->kind == TEX_FIELD_ALL_LCH ? help_for_all[own->component] : param->help,
        .is_color = param->type == TEX_PARAM_COLOR};
    setting->group_length = group_of(setting->name, own);
    name_of(setting->name, own);
    heading_of(setting->heading, own);
    label_of(setting->label, own, setting->heading);
    tex_format_text(setting->value, sizeof setting->value, "%.*s", (int)length, part);
    setting->adjustable =
        !setting->is_color && (param->type != TEX_PARAM_CUSTOM || strcmp(whole, "off") == 0 ||
                               tex_scan_number(&part, &number));
    if (setting->is_color && own->kind != TEX_FIELD_CONSTANT)
        memcpy(&setting->color, (const char *)own->values + param->offset, sizeof setting->color);
    else if (setting->is_color)
        (void)tex_color_parse(&setting->color, whole, NULL);
    setting->color = tex_color_map_to_srgb(setting->color);
    /* A mesh's colours are long lists of linear numbers. */
    if (setting->is_color && strncmp(whole, "color(", strlen("color(")) == 0) {
        const double *rgb = setting->color.components;
        tex_format_text(setting->value, sizeof setting->value, "#%02lx%02lx%02lx",
                        lround(rgb[0] * UINT8_MAX), lround(rgb[1] * UINT8_MAX),
                        lround(rgb[2] * UINT8_MAX));
    } else if (own->kind == TEX_FIELD_CONSTANT && !whole[0]) {
        tex_format_text(setting->value, sizeof setting->value, "none");
    }
    return true;
}

static const tex_edit_field *find_among(const tex_buffer *fields, const char *name) {
    const tex_edit_field *own = (const void *)fields->data;
    for (size_t left = fields->size / sizeof *own; left > 0; left--, own++) {
        char own_name[TEX_EDIT_NAME_SIZE];
        name_of(own_name, own);
        if (tex_same_word(name, own_name))
            return own;
    }
    return NULL;
}

bool tex_edit_find_setting(const tex_edit *edit, const char *name, size_t *index) {
    const tex_edit_field *found = find_among(&edit->fields, name);
    if (found)
        *index = (size_t)(found - field_at(edit, 0));
    return found != NULL;
}

tex_status tex_field_find(const tex_edit *edit, const char *name, tex_edit_field *found,
                          tex_error *error) {
    const tex_edit_field *own = find_among(&edit->fields, name);
    own = own ? own : find_among(&edit->idle_fields, name);
    if (own) {
        *found = *own;
        return TEX_OK;
    }
    TEX_TRY(tex_buffer_status(&edit->fields, error));
    TEX_TRY(tex_buffer_status(&edit->idle_fields, error));
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: has no setting \"%.80s\"", edit->path, name);
}
