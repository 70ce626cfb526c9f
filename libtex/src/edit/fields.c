/* An edit's settings: the chosen stop and its row, and whatever the parameter tables of a
 * material's recipes and preview offer. */
#include "color/spaces.h"
#include "edit/edit.h"
#include "ramp/preset.h"
#include "ramp/ramp.h"

#include <stdlib.h>

typedef enum field_kind {
    FIELD_BUILT_IN, /* what a new file starts from */
    FIELD_POSITION,
    FIELD_STOP_LCH,
    FIELD_ALL_LCH,
    FIELD_STOP_KEY,
    FIELD_ROW_KEY,
    FIELD_SECTION_KEY,
    FIELD_CONSTANT
} field_kind;

typedef struct field {
    field_kind kind;
    const char *group;
    const tex_param *param;
    const tex_param_table *table;
    const void *values;
    size_t component; /* of a pair, a triple, or OKLCH */
    bool is_users_map;
} field;

static const tex_param built_in_param = {.key = "start-from",
                                         .help = "The built-in that this new file starts from"};
static const tex_param constant_param = {
    .key = "value", .help = "The same everywhere", .type = TEX_PARAM_DOUBLE, .max = 1};
static const tex_param_table constant_table = {&constant_param, 1, sizeof(double)};

static const struct {
    tex_param param;
    const char *help_for_all;
    double step;
    int decimals;
} lch_fields[] = {
    {{.key = "lightness", .help = "OKLCH lightness, 0..1"},
     "Lighten or darken every stop",
     0.01,
     2},
    {{.key = "chroma", .help = "OKLCH chroma, 0..0.4"}, "Enrich or grey every stop", 0.005, 3},
    {{.key = "hue", .help = "OKLCH hue: 30 red, 110 yellow, 145 green, 265 blue"},
     "Turn every stop's hue: 30 red, 110 yellow, 145 green, 265 blue",
     5,
     0},
};

/* A number with a wide range moves by a step that suits its size. */
static const struct {
    double below;
    double step;
} step_sizes[] = {{0.2, 0.01}, {2, 0.05}, {10, 0.5}, {40, 1}, {400, 10}, {HUGE_VAL, 100}};
#define NARROW_RANGE 2
#define TURN_STEP 5

/* They change how a file is stored or how large the picture is, not how the surface looks. */
static const char *const hidden_keys[] = {"bits", "size", "bare"};

static void add(tex_edit *edit, field added) {
    tex_buffer_append(&edit->fields, &added, sizeof added);
}

static void add_key(tex_edit *edit, field_kind kind, const char *group,
                    const tex_param_table *table, const void *values, const char *key) {
    add(edit, (field){kind, group, tex_params_find(table, key), table, values, 0, false});
}

static void add_ramp_fields(tex_edit *edit, tex_edit_choice choice) {
    static const char *const row_keys[] = {"softness", "ease", "space", "hue", "reverse"};
    const tex_stop *stop = &choice.ramp->rows[choice.ramp_row].stops[choice.stop];
    const tex_param_table *table = tex_ramp_stop_table();
    add_key(edit, FIELD_POSITION, "stop", table, stop, "position");
    add_key(edit, FIELD_STOP_KEY, "stop", table, stop, "color");
    for (size_t i = 0; i < TEX_COUNT_OF(lch_fields); i++)
        add(edit, (field){FIELD_STOP_LCH, "stop", &lch_fields[i].param, NULL, NULL, i, false});
    add_key(edit, FIELD_STOP_KEY, "stop", table, stop, "ease");
    add_key(edit, FIELD_STOP_KEY, "stop", table, stop, "midpoint");
    for (size_t i = 0; i < TEX_COUNT_OF(lch_fields); i++)
        add(edit, (field){FIELD_ALL_LCH, "all", &lch_fields[i].param, NULL, NULL, i, false});
    for (size_t i = 0; i < TEX_COUNT_OF(row_keys); i++)
        add_key(edit, FIELD_ROW_KEY, "row", tex_ramp_row_table(), tex_edit_mixing(choice),
                row_keys[i]);
}

/* A pair that may also be "auto". */
static bool is_tile(const tex_param *param) {
    return param == tex_params_find(tex_preview_table(), "tile");
}

static size_t component_count(const tex_param *param) {
    return param->type == TEX_PARAM_TRIPLE                   ? 3
           : param->type == TEX_PARAM_PAIR || is_tile(param) ? 2
                                                             : 1;
}

/* As tex_param_format, but gives the numbers that the preview uses where it was given none. */
static void format_param(const tex_param *param, const void *values, char text[TEX_TEXT_SIZE]) {
    tex_param_format(param, values, text);
    const tex_kind kind = tex_kind_find(param->key);
    float tile[2];
    if (is_tile(param)) {
        tex_preview_tile(values, tile);
        tex_format_text(text, TEX_TEXT_SIZE, "%s,%s", tex_decimal_of_float(tile[0]).text,
                        tex_decimal_of_float(tile[1]).text);
    } else if (!text[0] && param->type == TEX_PARAM_SOURCE && kind != TEX_KIND_RAMP_MAP &&
               kind != TEX_KIND_NONE && tex_kind_describe(kind)->grey) {
        tex_format_text(text, TEX_TEXT_SIZE, "%g", (double)tex_kind_describe(kind)->absent[0]);
    }
}

static bool is_number(const char *text, double *number) {
    return tex_scan_number(&text, number) && !*tex_skip_space(text);
}

/* Of the settings that may name a file, only those that hold a number are offered. */
static bool is_offered(const tex_param *param, const void *values) {
    for (size_t i = 0; i < TEX_COUNT_OF(hidden_keys); i++) {
        if (strcmp(param->key, hidden_keys[i]) == 0)
            return false;
    }
    if (param->repeatable || param->type == TEX_PARAM_TEXT || param->type == TEX_PARAM_PATH)
        return false;
    char text[TEX_TEXT_SIZE];
    double number = 0;
    format_param(param, values, text);
    return (param->type != TEX_PARAM_SOURCE && !param->file) || is_number(text, &number);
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
        const bool is_replaced =
            table == tex_preview_table() && has_map(edit->now.material, param->key);
        for (size_t i = 0; i < component_count(param) && !is_replaced && is_offered(param, values);
             i++)
            add(edit, (field){FIELD_SECTION_KEY, group, param, table, values, i, is_users_map});
    }
}

/* The object that has the field's section as a member. */
static size_t owner_of(const tex_buffer *text, const field *own) {
    const size_t root = tex_splice_root(text);
    return own->is_users_map ? tex_splice_member(text, root, "maps") : root;
}

static bool read_constant(const tex_edit *edit, const field *own, double *number) {
    const tex_buffer *text = &edit->now.text;
    const size_t value = tex_splice_member(text, owner_of(text, own), own->group);
    const char first = tex_splice_first_byte(text, value);
    const char *cursor = first ? text->data + value + (first == '"') : "";
    return tex_scan_number(&cursor, number) && (first != '"' || *cursor == '"');
}

static void add_material_fields(tex_edit *edit) {
    const tex_material_map *map = NULL;
    for (size_t i = 0; (map = tex_material_map_at(edit->now.material, i)); i++) {
        const bool is_users = map->kind == TEX_KIND_NONE;
        const field constant = {FIELD_CONSTANT, map->key, &constant_param, &constant_table,
                                NULL,           0,        is_users};
        double number = 0;
        if (map->operation)
            add_section(edit, map->key, map->operation->table(), map->params, is_users);
        else if (read_constant(edit, &constant, &number))
            add(edit, constant);
    }
    const tex_buffer *text = &edit->now.text;
    if (tex_splice_first_byte(text, tex_splice_member(text, tex_splice_root(text), "preview")) !=
        'f')
        add_section(edit, "preview", tex_preview_table(), &edit->now.params, false);
}

void tex_edit_list_fields(tex_edit *edit) {
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    tex_buffer_free(&edit->fields);
    if (choice.ramp)
        add_ramp_fields(edit, choice);
    if (edit->now.material)
        add_material_fields(edit);
    else if (edit->is_new)
        add(edit, (field){.kind = FIELD_BUILT_IN, .group = "file", .param = &built_in_param});
}

size_t tex_edit_setting_count(const tex_edit *edit) {
    return edit->fields.size / sizeof(field);
}

static const field *field_at(const tex_edit *edit, size_t index) {
    return (const field *)(const void *)edit->fields.data + index;
}

static void name_of(char name[TEX_EDIT_NAME_SIZE], const field *own) {
    const bool has_parts = component_count(own->param) > 1;
    tex_format_text(
        name, TEX_EDIT_NAME_SIZE, "%s%s.%s%s%.1s", own->is_users_map ? "maps." : "", own->group,
        own->param->key, has_parts ? "." : "",
        !has_parts ? "" : &(component_count(own->param) == 3 ? "xyz" : "12")[own->component]);
}

/* The ramp preset after `steps` more, round and round. NULL starts before the first. */
static const tex_preset *step_built_ins(const tex_preset *from, int steps) {
    int64_t count = 0;
    int64_t index = steps > 0 ? -1 : 0;
    for (; tex_preset_at((size_t)count) && tex_preset_at((size_t)count)->kind == TEX_PRESET_RAMP;
         count++)
        index = tex_preset_at((size_t)count) == from ? count : index;
    return count ? tex_preset_at((size_t)(((index + steps) % count + count) % count)) : NULL;
}

/* The whole value, all its components included. */
static void format_value(const tex_edit *edit, const field *own, char text[TEX_TEXT_SIZE]) {
    double number = 0;
    if (own->kind == FIELD_BUILT_IN)
        tex_format_text(text, TEX_TEXT_SIZE, "%s", edit->start ? edit->start->name : "");
    else if (own->kind == FIELD_POSITION)
        tex_edit_position_text(edit, text);
    else if (own->kind == FIELD_STOP_LCH || own->kind == FIELD_ALL_LCH)
        tex_format_text(text, TEX_TEXT_SIZE, "%.*f", lch_fields[own->component].decimals,
                        tex_edit_lch(edit, own->component, own->kind == FIELD_ALL_LCH));
    else if (own->kind == FIELD_CONSTANT)
        tex_format_text(text, TEX_TEXT_SIZE, "%s",
                        read_constant(edit, own, &number) ? tex_decimal_of(number).text : "");
    else
        format_param(own->param, own->values, text);
}

/* Where the field's own part of the whole value starts, and its length. */
static const char *part_of(const field *own, const char *whole, size_t *length) {
    const bool has_parts = component_count(own->param) > 1;
    for (size_t i = 0; has_parts && i < own->component && strchr(whole, ','); i++)
        whole = strchr(whole, ',') + 1;
    *length = has_parts ? strcspn(whole, ",") : strlen(whole);
    return whole;
}

static bool has_range(const tex_param *param) {
    return param->max > param->min;
}

bool tex_edit_setting_at(const tex_edit *edit, size_t index, tex_edit_setting *setting) {
    if (index >= tex_edit_setting_count(edit))
        return false;
    const field *own = field_at(edit, index);
    const tex_param *param = own->param;
    char whole[TEX_TEXT_SIZE];
    size_t length = 0;
    double number = 0;
    format_value(edit, own, whole);
    const char *part = part_of(own, whole, &length);
    *setting = (tex_edit_setting){
        .group_length = strlen(own->group) + (own->is_users_map ? strlen("maps.") : 0),
        .help = own->kind == FIELD_ALL_LCH ? lch_fields[own->component].help_for_all : param->help,
        .is_color = param->type == TEX_PARAM_COLOR};
    name_of(setting->name, own);
    tex_format_text(setting->value, sizeof setting->value, "%.*s", (int)length, part);
    setting->adjustable =
        !setting->is_color && (param->type != TEX_PARAM_CUSTOM || has_range(param) ||
                               param->keywords || tex_scan_number(&part, &number));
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

static tex_status find_field(const tex_edit *edit, const char *name, field *found,
                             tex_error *error) {
    size_t index = 0;
    if (tex_edit_find_setting(edit, name, &index)) {
        *found = *field_at(edit, index);
        return TEX_OK;
    }
    TEX_TRY(tex_buffer_status(&edit->fields, error));
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: has no setting \"%.80s\"", edit->path, name);
}

static void print_numbers(tex_buffer *json, const tex_param *param, const void *values) {
    const float *numbers = (const void *)((const char *)values + param->offset);
    for (size_t i = 0; i < component_count(param); i++)
        tex_buffer_print(json, "%s%s", i ? ", " : "[", tex_decimal_of_float(numbers[i]).text);
    tex_buffer_print(json, "]");
}

/* A colour keeps the words that it was typed in. */
static tex_status json_of(tex_buffer *json, const field *own, const char *text, tex_error *error) {
    void *values = calloc(1, own->table->struct_size);
    if (!values)
        return TEX_FAIL_MEMORY(error);
    double number = 0;
    const tex_status status = tex_params_set(own->table, values, own->param->key, text, error);
    const bool is_free_text = own->param->type >= TEX_PARAM_TEXT;
    if (status == TEX_OK && component_count(own->param) > 1 && !tex_same_word(text, "auto"))
        print_numbers(json, own->param, values);
    else if (status == TEX_OK && is_free_text && is_number(text, &number))
        tex_buffer_print(json, "%s", tex_decimal_of(number).text);
    else if (status == TEX_OK && (is_free_text || own->param->type == TEX_PARAM_COLOR))
        tex_json_quote(json, text);
    else if (status == TEX_OK)
        tex_setting_write(json, own->param, values);
    free(values);
    return status == TEX_OK ? tex_buffer_status(json, error) : status;
}

static void put_key(tex_buffer *text, size_t object, const char *key, const char *json) {
    if (json)
        tex_splice_set(text, object, key, json, "stops");
    else
        tex_splice_unset(text, object, key);
}

static tex_status write_row_key(tex_edit *edit, const char *key, const char *json,
                                tex_error *error) {
    tex_edit_row row = {0};
    tex_status status = tex_edit_open_row(&row, edit, error);
    if (status == TEX_OK) {
        put_key(&row.text, row.object, key, json);
        status = tex_edit_commit_row(edit, &row, edit->stop, false, error);
    }
    tex_buffer_free(&row.text);
    return status;
}

/* A section that is missing, or only names a preset, becomes an object first. */
static tex_status write_section_key(tex_edit *edit, const field *own, const char *json,
                                    tex_error *error) {
    tex_buffer text = {0};
    tex_buffer_append(&text, edit->now.text.data, edit->now.text.size);
    const size_t owner = owner_of(&text, own);
    const size_t section = tex_splice_member(&text, owner, own->group);
    const char first = tex_splice_first_byte(&text, section);
    if (own->kind == FIELD_CONSTANT) {
        put_key(&text, owner, own->group, json);
        return tex_edit_commit(edit, &text, edit->stop, false, error);
    }
    if (first != '{' && json) {
        tex_buffer object = {0};
        tex_buffer_print(&object, "%s", first == '"' ? "{ \"preset\": " : "{");
        tex_splice_copy(&object, &text, first == '"' ? section : TEX_NO_VALUE);
        tex_buffer_print(&object, "%s", first == '"' ? " }" : "}");
        text.failed |= object.failed;
        tex_splice_set(&text, owner, own->group, object.data, NULL);
        tex_buffer_free(&object);
    }
    put_key(&text, tex_splice_member(&text, owner, own->group), own->param->key, json);
    return tex_edit_commit(edit, &text, edit->stop, false, error);
}

/* `text` is the whole value, or "" for none. */
static tex_status write_value(tex_edit *edit, const field *own, const char *text,
                              tex_error *error) {
    tex_buffer json = {0};
    tex_status status = text[0] ? json_of(&json, own, text, error) : TEX_OK;
    if (status == TEX_OK && own->kind == FIELD_STOP_KEY)
        status = tex_edit_set_stop_key(edit, own->param->key, json.data, error);
    else if (status == TEX_OK && own->kind == FIELD_ROW_KEY)
        status = write_row_key(edit, own->param->key, json.data, error);
    else if (status == TEX_OK)
        status = write_section_key(edit, own, json.data, error);
    tex_buffer_free(&json);
    return status;
}

/* "auto", or text with a comma in it, stands for every component. */
static tex_status write_part(tex_edit *edit, const field *own, const char *text, tex_error *error) {
    if (!text[0] || strchr(text, ',') || tex_same_word(text, "auto"))
        return write_value(edit, own, text, error);
    char old[TEX_TEXT_SIZE];
    char changed[TEX_TEXT_SIZE];
    size_t length = 0;
    format_value(edit, own, old);
    const char *part = part_of(own, old, &length);
    tex_format_text(changed, sizeof changed, "%.*s%s%s", (int)(part - old), old, text,
                    part + length);
    return write_value(edit, own, changed, error);
}

static tex_status start_from(tex_edit *edit, const char *source, tex_error *error) {
    tex_buffer text = {0};
    tex_status status = tex_edit_start_text(&text, edit, source, error);
    if (status == TEX_OK)
        status = tex_edit_commit(edit, &text, 0, false, error);
    tex_buffer_free(&text);
    return status;
}

tex_status tex_edit_set(tex_edit *edit, const char *name, const char *value, tex_error *error) {
    field own;
    TEX_TRY(find_field(edit, name, &own, error));
    char text[TEX_TEXT_SIZE];
    tex_format_text(text, sizeof text, "%s", tex_skip_space(value));
    for (size_t end = strlen(text); end > 0 && !*tex_skip_space(text + end - 1);)
        text[--end] = '\0';
    if (own.kind == FIELD_BUILT_IN)
        return start_from(edit, text, error);
    if (own.kind == FIELD_POSITION)
        return tex_edit_type_position(edit, text, error);
    if (own.kind != FIELD_STOP_LCH && own.kind != FIELD_ALL_LCH)
        return write_part(edit, &own, text, error);
    const bool all = own.kind == FIELD_ALL_LCH;
    double number = 0;
    if (!is_number(text, &number) || (own.component < 2 && (number < 0 || number > 1)))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "\"%.80s\" is not an %s", text, own.param->help);
    return tex_edit_shift_lch(edit, own.component, all,
                              number - tex_edit_lch(edit, own.component, all), error);
}

/* Having no value is one of the choices where that is the default. */
static const char *step_keywords(const field *own, const char *now, int steps) {
    const char *const *words = own->param->keywords;
    size_t count = 0;
    size_t index = 0;
    for (; words[count]; count++)
        index = strcmp(words[count], now) == 0 ? count : index;
    const size_t stride = steps > 0 ? 1 : count - 1;
    for (size_t tries = 0; count > 0 && tries < count; tries++) {
        index = (index + stride) % count;
        if (words[index][0] || !own->param->initial)
            break;
    }
    return words[index];
}

static double step_size(const tex_param *param, double value) {
    size_t size = 0;
    while (fabs(value) >= step_sizes[size].below)
        size++;
    if (strcmp(param->key, "turn") == 0)
        return TURN_STEP;
    if (param->type == TEX_PARAM_COUNT)
        return fmax(step_sizes[size].step, 1);
    const bool is_narrow = has_range(param) ? param->max - param->min <= NARROW_RANGE : value <= 1;
    return is_narrow ? step_sizes[0].step : step_sizes[size].step;
}

/* What follows the number, such as a unit, stays. */
static tex_status step_number(tex_edit *edit, const field *own, const char *whole, int steps,
                              tex_error *error) {
    const tex_param *param = own->param;
    const double direction = steps > 0 ? 1 : -1;
    const double finest = 1e6;
    size_t length = 0;
    const char *part = part_of(own, whole, &length);
    const char *unit = part;
    double old = 0;
    if (!tex_scan_number(&unit, &old))
        unit = part + length;
    double number = old;
    for (int64_t i = 0; i < llabs(steps); i++)
        number += direction * step_size(param, number + direction / finest);
    number = round(number * finest) / finest + 0;
    if (has_range(param) || param->type == TEX_PARAM_SOURCE || param->file)
        number =
            has_range(param) ? tex_clamp(number, param->min, param->max) : tex_clamp(number, 0, 1);
    char text[TEX_TEXT_SIZE];
    tex_format_text(text, sizeof text, "%s%.*s", tex_decimal_of(number).text,
                    (int)(part + length - unit), unit);
    return number == old ? TEX_OK : write_part(edit, own, text, error);
}

tex_status tex_edit_adjust(tex_edit *edit, const char *name, int steps, tex_error *error) {
    field own;
    TEX_TRY(find_field(edit, name, &own, error));
    if (steps == 0)
        return TEX_OK;
    if (own.kind == FIELD_BUILT_IN) {
        const tex_preset *next = step_built_ins(edit->start, steps);
        return start_from(edit, next ? next->name : NULL, error);
    }
    if (own.kind == FIELD_POSITION)
        return tex_edit_nudge_position(edit, steps, error);
    if (own.kind == FIELD_STOP_LCH || own.kind == FIELD_ALL_LCH)
        return tex_edit_shift_lch(edit, own.component, own.kind == FIELD_ALL_LCH,
                                  steps * lch_fields[own.component].step, error);
    char now[TEX_TEXT_SIZE];
    format_value(edit, &own, now);
    if (own.param->type == TEX_PARAM_COLOR)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s is a colour; type one", name);
    if (own.param->type == TEX_PARAM_SWITCH)
        return write_value(edit, &own, strcmp(now, "true") == 0 ? "false" : "true", error);
    if (own.param->keywords)
        return write_value(edit, &own, step_keywords(&own, now, steps), error);
    return step_number(edit, &own, now, steps, error);
}
