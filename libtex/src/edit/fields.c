/* An edit's settings: the chosen stop and its row, and whatever the parameter tables of a
 * material's recipes and preview offer. */
#include "edit/fields.h"
#include "ramp/preset.h"
#include "ramp/ramp.h"
#include "render/params.h"

#include <stdlib.h>

static const tex_param built_in_param = {.key = "start-from",
                                         .help = "The built-in that this new file starts from"};
static const tex_param constant_param = {
    .key = "value", .help = "The same everywhere", .type = TEX_PARAM_DOUBLE, .max = 1};
static const tex_param_table constant_table = {&constant_param, 1, sizeof(double)};

static const tex_param lch_params[] = {
    {.key = "lightness", .help = "OKLCH lightness, 0..1"},
    {.key = "chroma", .help = "OKLCH chroma, 0..0.4"},
    {.key = "hue", .help = "OKLCH hue: 30 red, 110 yellow, 145 green, 265 blue"}};

/* They change how a file is stored or how large the picture is, not how the surface looks. */
static const char *const hidden_keys[] = {"bits", "size", "bare"};

static void add(tex_edit *edit, tex_edit_field added) {
    tex_buffer_append(&edit->fields, &added, sizeof added);
}

static void add_key(tex_edit *edit, tex_field_kind kind, const char *group,
                    const tex_param_table *table, const void *values, const char *key) {
    add(edit,
        (tex_edit_field){kind, group, tex_params_find(table, key), table, values, 0, false, 0});
}

static void add_ramp_fields(tex_edit *edit, tex_edit_choice choice) {
    static const char *const row_keys[] = {"softness", "ease", "space", "hue", "reverse"};
    const tex_stop *stop = &choice.ramp->rows[choice.ramp_row].stops[choice.stop];
    const tex_param_table *table = tex_ramp_stop_table();
    add_key(edit, TEX_FIELD_POSITION, "stop", table, stop, "position");
    add_key(edit, TEX_FIELD_STOP_KEY, "stop", table, stop, "color");
    for (size_t i = 0; i < TEX_COUNT_OF(lch_params); i++)
        add(edit,
            (tex_edit_field){TEX_FIELD_STOP_LCH, "stop", &lch_params[i], NULL, NULL, i, false, 0});
    add_key(edit, TEX_FIELD_STOP_KEY, "stop", table, stop, "ease");
    add_key(edit, TEX_FIELD_STOP_KEY, "stop", table, stop, "midpoint");
    for (size_t i = 0; i < TEX_COUNT_OF(lch_params); i++)
        add(edit,
            (tex_edit_field){TEX_FIELD_ALL_LCH, "all", &lch_params[i], NULL, NULL, i, false, 0});
    for (size_t i = 0; i < TEX_COUNT_OF(row_keys); i++)
        add_key(edit, TEX_FIELD_ROW_KEY, "row", tex_ramp_row_table(), tex_edit_mixing(choice),
                row_keys[i]);
}

/* As tex_param_format, but gives the numbers that the preview uses where it was given none. */
void tex_edit_format_param(const tex_param *param, const void *values, char text[TEX_TEXT_SIZE]) {
    tex_param_format(param, values, text);
    const tex_kind kind = tex_kind_find(param->key);
    if (param == tex_params_find(tex_preview_table(), "tile")) {
        tex_preview_format(param, values, text);
    } else if (!text[0] && param->type == TEX_PARAM_SOURCE && kind != TEX_KIND_RAMP_MAP &&
               kind != TEX_KIND_NONE && tex_kind_describe(kind)->grey) {
        tex_format_text(text, TEX_TEXT_SIZE, "%g", (double)tex_kind_describe(kind)->absent[0]);
    }
}

size_t tex_edit_count_numbers(const char *text) {
    size_t count = 0;
    double number = 0;
    do {
        if (!tex_scan_number(&text, &number))
            return 0;
        count++;
    } while (tex_scan_word(&text, ","));
    return *tex_skip_space(text) ? 0 : count;
}

/* Of the settings that may name a file, only those that hold a number are offered. */
static bool is_offered(const tex_param *param, const char *value) {
    for (size_t i = 0; i < TEX_COUNT_OF(hidden_keys); i++) {
        if (strcmp(param->key, hidden_keys[i]) == 0)
            return false;
    }
    if (param->repeatable || param->type == TEX_PARAM_TEXT || param->type == TEX_PARAM_PATH)
        return false;
    return (param->type != TEX_PARAM_SOURCE && !param->file) || tex_edit_count_numbers(value) == 1;
}

static bool has_map(const tex_material *material, const char *key) {
    const tex_kind kind = tex_kind_find(key);
    const tex_material_map *map = NULL;
    for (size_t i = 0; kind != TEX_KIND_NONE && (map = tex_material_map_at(material, i)); i++) {
        if (map->kind != TEX_KIND_NONE &&
            (map->kind == kind || map->kind == tex_kind_describe(kind)->inverse))
            return true;
    }
    return false;
}

static void add_section(tex_edit *edit, const char *group, const tex_param_table *table,
                        const void *values, bool is_users_map) {
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        /* The material's own constant or map takes the place of the preview's. */
        if (table == tex_preview_table() && has_map(edit->now.material, param->key))
            continue;
        char value[TEX_TEXT_SIZE];
        tex_edit_format_param(param, values, value);
        const size_t count = TEX_MAX(tex_edit_count_numbers(value), 1);
        for (size_t i = 0; i < count && is_offered(param, value); i++)
            add(edit, (tex_edit_field){TEX_FIELD_SECTION_KEY, group, param, table, values, i,
                                       is_users_map, count > 1 ? count : 0});
    }
}

size_t tex_field_owner(const tex_buffer *text, const tex_edit_field *own) {
    const size_t root = tex_splice_root(text);
    return own->is_users_map ? tex_splice_member(text, root, "maps") : root;
}

bool tex_field_constant(const tex_edit *edit, const tex_edit_field *own, double *number) {
    const tex_buffer *text = &edit->now.text;
    const size_t value = tex_splice_member(text, tex_field_owner(text, own), own->group);
    const char first = tex_splice_first_byte(text, value);
    const char *cursor = first ? text->data + value + (first == '"') : "";
    return tex_scan_number(&cursor, number) && (first != '"' || *cursor == '"');
}

static void add_material_fields(tex_edit *edit) {
    const tex_material_map *map = NULL;
    for (size_t i = 0; (map = tex_material_map_at(edit->now.material, i)); i++) {
        const bool is_users = map->kind == TEX_KIND_NONE;
        const tex_edit_field constant = {.kind = TEX_FIELD_CONSTANT,
                                         .group = map->key,
                                         .param = &constant_param,
                                         .table = &constant_table,
                                         .is_users_map = is_users};
        double number = 0;
        if (map->operation)
            add_section(edit, map->key, map->operation->table(), map->params, is_users);
        else if (tex_field_constant(edit, &constant, &number))
            add(edit, constant);
    }
    const tex_buffer *text = &edit->now.text;
    if (tex_splice_first_byte(text, tex_splice_member(text, tex_splice_root(text), "preview")) !=
        'f')
        add_section(edit, "preview", tex_preview_table(), &edit->now.params, false);
}

static void list_fields(tex_edit *edit) {
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    tex_buffer_free(&edit->fields);
    if (choice.ramp)
        add_ramp_fields(edit, choice);
    if (edit->now.material)
        add_material_fields(edit);
    else if (edit->is_new)
        add(edit, (tex_edit_field){
                      .kind = TEX_FIELD_BUILT_IN, .group = "file", .param = &built_in_param});
}

void tex_edit_choose(tex_edit *edit, size_t row, size_t stop) {
    edit->row = row;
    edit->stop = stop;
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    edit->row = choice.row;
    edit->stop = choice.stop;
    list_fields(edit);
}

void tex_edit_choose_at(tex_edit *edit, size_t row, double t) {
    tex_edit_choose(edit, row, 0);
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    if (!choice.ramp)
        return;
    const tex_stop *stops = choice.ramp->rows[choice.ramp_row].stops;
    const double position = choice.reversed ? 1 - t : t;
    size_t stop = 0;
    for (; stop + 1 < choice.stop_count; stop++) {
        const tex_ease ease = stops[stop].ease ? stops[stop].ease : tex_edit_mixing(choice)->ease;
        const double length = stops[stop + 1].position - stops[stop].position;
        const double share = ease == TEX_EASE_CONSTANT ? 1 : stops[stop].midpoint;
        if (position < stops[stop].position + share * length)
            break;
    }
    tex_edit_choose(edit, row, stop);
}
