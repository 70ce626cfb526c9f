/* An edit's settings, as listing them and changing them share them. */
#ifndef TEX_EDIT_FIELDS_H
#define TEX_EDIT_FIELDS_H

#include "edit/edit.h"
#include "material/material.h"

typedef enum tex_field_kind {
    TEX_FIELD_BUILT_IN, /* what a new file starts from */
    TEX_FIELD_POSITION,
    TEX_FIELD_STOP_LCH,
    TEX_FIELD_ALL_LCH,
    TEX_FIELD_STOP_KEY,
    TEX_FIELD_ROW_KEY,
    TEX_FIELD_SECTION_KEY,
    TEX_FIELD_LAYER_KEY,
    TEX_FIELD_CONSTANT
} tex_field_kind;

typedef struct tex_edit_field {
    tex_field_kind kind;
    const char *group;
    const tex_param *param;
    const tex_param_table *table;
    const void *values;
    size_t component; /* of a list of numbers, or of OKLCH */
    bool is_users_map;
    size_t list_length;  /* 0 unless the value is numbers with commas between */
    const char *heading; /* of its part of the preview's table, or its layer's name */
    size_t layer;
} tex_edit_field;

/* Whether a change could show in the picture. Before any is drawn, every map and setting could. */
bool tex_map_has_effect(const tex_edit *edit, const tex_map *map);
bool tex_recipe_key_has_effect(const tex_map *map, const char *key);
bool tex_layer_key_has_effect(const tex_edit *edit, size_t layer, const char *key);
bool tex_preview_key_has_effect(const tex_edit *edit, const char *key);

tex_status tex_field_find(const tex_edit *edit, const char *name, tex_edit_field *found,
                          tex_error *error);
/* The whole value, all its components included. */
void tex_field_format(const tex_edit *edit, const tex_edit_field *own, char text[TEX_TEXT_SIZE]);
/* Where the field's own part of the whole value starts, and its length. */
const char *tex_field_part(const tex_edit_field *own, const char *whole, size_t *length);
void tex_edit_format_param(const tex_param *param, const void *values, char text[TEX_TEXT_SIZE]);

/* How many, if `text` is nothing but numbers with commas between; else 0. */
size_t tex_edit_count_numbers(const char *text);

#endif
