/* Typing and nudging a setting's value. */
#include "edit/fields.h"
#include "ramp/preset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of lightness, chroma and hue: each is about the least change that can be seen. */
static const double lch_steps[] = {0.01, 0.005, 5};

/* A number with a wide range moves by a step that suits its size. */
static const struct {
    double below;
    double step;
} step_sizes[] = {{0.2, 0.01}, {2, 0.05}, {10, 0.5}, {40, 1}, {400, 10}, {HUGE_VAL, 100}};
#define NARROW_RANGE 2
#define TURN_STEP 5

static bool has_range(const tex_param *param) {
    return param->max > param->min;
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

static bool is_number(const char *text, double *number) {
    return tex_edit_count_numbers(text) == 1 && tex_scan_number(&text, number);
}

static void print_numbers(tex_buffer *json, const char *text) {
    double number = 0;
    for (size_t i = 0; tex_scan_number(&text, &number); i++, tex_scan_word(&text, ","))
        tex_buffer_print(json, "%s%s", i ? ", " : "[", tex_decimal_of(number).text);
    tex_buffer_print(json, "]");
}

/* A colour keeps the words that it was typed in. */
static tex_status json_of(tex_buffer *json, const tex_edit_field *own, const char *text,
                          tex_error *error) {
    void *values = calloc(1, own->table->struct_size);
    if (!values)
        return TEX_FAIL_MEMORY(error);
    double number = 0;
    const tex_status status = tex_params_set(own->table, values, own->param->key, text, error);
    const bool is_free_text = own->param->type >= TEX_PARAM_TEXT;
    if (status == TEX_OK && tex_edit_count_numbers(text) > 1)
        print_numbers(json, text);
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

/* A section that is missing, or only names a preset or a layer, becomes an object first. */
static void put_section_key(tex_buffer *text, size_t owner, const tex_edit_field *own,
                            const char *json) {
    const bool is_layer = own->kind == TEX_FIELD_LAYER_KEY;
    if (json && tex_splice_member(text, owner, own->group) == TEX_NO_VALUE)
        tex_splice_set(text, owner, own->group, "{}", NULL);
    size_t section = tex_splice_member(text, owner, own->group);
    section = is_layer ? tex_splice_item(text, section, own->layer) : section;
    const char first = tex_splice_first_byte(text, section);
    if (first != '{' && json) {
        tex_buffer object = {0};
        tex_buffer_print(&object, "%s",
                         first != '"' ? "{"
                         : is_layer   ? "{ \"material\": "
                                      : "{ \"preset\": ");
        tex_splice_copy(&object, text, first == '"' ? section : TEX_NO_VALUE);
        tex_buffer_print(&object, "%s", first == '"' ? " }" : "}");
        text->failed |= object.failed;
        tex_splice_replace(text, section, object.data);
        tex_buffer_free(&object);
    }
    put_key(text, section, own->param->key, json);
}

static tex_status write_material_key(tex_edit *edit, const tex_edit_field *own, const char *json,
                                     tex_error *error) {
    tex_buffer text = {0};
    tex_buffer_append(&text, edit->now.text.data, edit->now.text.size);
    /* A part's preview is merged with the top level's key by key, so it needs no copy. */
    const char *inherited = own->table == tex_preview_table() ? NULL : own->group;
    size_t owner = 0;
    tex_status status = tex_edit_open_scope(&owner, &text, edit, inherited, error);
    if (status == TEX_OK) {
        owner = own->is_users_map ? tex_splice_member(&text, owner, "maps") : owner;
        if (own->kind == TEX_FIELD_CONSTANT)
            put_key(&text, owner, own->group, json);
        else
            put_section_key(&text, owner, own, json);
        status = tex_edit_commit(edit, &text, edit->stop, false, error);
    }
    tex_buffer_free(&text);
    return status;
}

/* `text` is the whole value, or "" for none. */
static tex_status write_value(tex_edit *edit, const tex_edit_field *own, const char *text,
                              tex_error *error) {
    tex_buffer json = {0};
    tex_status status = text[0] ? json_of(&json, own, text, error) : TEX_OK;
    if (status == TEX_OK && own->kind == TEX_FIELD_STOP_KEY)
        status = tex_edit_set_stop_key(edit, own->param->key, json.data, error);
    else if (status == TEX_OK && own->kind == TEX_FIELD_ROW_KEY)
        status = write_row_key(edit, own->param->key, json.data, error);
    else if (status == TEX_OK)
        status = write_material_key(edit, own, json.data, error);
    tex_buffer_free(&json);
    return status;
}

/* Anything but one number stands for the whole of a list. */
static tex_status write_part(tex_edit *edit, const tex_edit_field *own, const char *text,
                             tex_error *error) {
    if (tex_edit_count_numbers(text) != 1)
        return write_value(edit, own, text, error);
    char old[TEX_TEXT_SIZE];
    char changed[TEX_TEXT_SIZE];
    size_t length = 0;
    tex_field_format(edit, own, old);
    const char *part = tex_field_part(own, old, &length);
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
    tex_edit_field own;
    TEX_TRY(tex_field_find(edit, name, &own, error));
    char text[TEX_TEXT_SIZE];
    tex_format_text(text, sizeof text, "%s", tex_skip_space(value));
    for (size_t end = strlen(text); end > 0 && !*tex_skip_space(text + end - 1);)
        text[--end] = '\0';
    if (own.kind == TEX_FIELD_BUILT_IN)
        return start_from(edit, text, error);
    if (own.kind == TEX_FIELD_POSITION)
        return tex_edit_type_position(edit, text, error);
    if (own.kind != TEX_FIELD_STOP_LCH && own.kind != TEX_FIELD_ALL_LCH)
        return write_part(edit, &own, text, error);
    const bool all = own.kind == TEX_FIELD_ALL_LCH;
    double number = 0;
    if (!is_number(text, &number) || (own.component < 2 && (number < 0 || number > 1)))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "\"%.80s\" is not an %s", text, own.param->help);
    return tex_edit_shift_lch(edit, own.component, all,
                              number - tex_edit_lch(edit, own.component, all), error);
}

/* Having no value is one of the choices where that is the default. */
static const char *step_keywords(const tex_edit_field *own, const char *now, int steps) {
    const char *const *words = own->param->keywords;
    size_t count = 0;
    size_t index = SIZE_MAX;
    for (; words[count]; count++)
        index = strcmp(words[count], now) == 0 ? count : index;
    /* A map may also be left out, which comes after the last word. */
    const size_t choices = count + (own->kind == TEX_FIELD_CONSTANT);
    const size_t stride = steps > 0 ? 1 : choices - 1;
    index = TEX_MIN(index, choices - 1);
    for (size_t tries = 0; tries < choices; tries++) {
        index = (index + stride) % choices;
        if (index == count || words[index][0] || !own->param->initial)
            break;
    }
    return index < count ? words[index] : "";
}

static double step_size(const tex_param *param, double value, const char *unit) {
    size_t size = 0;
    while (fabs(value) >= step_sizes[size].below)
        size++;
    if (strcmp(param->key, "turn") == 0)
        return TURN_STEP;
    if (strcmp(param->key, "outline") == 0) /* a figure is about 2 of the mesh's units tall */
        return *unit == 'm' ? 0.0005 : 0.05;
    if (strcmp(param->key, "seed") == 0)
        return 1;
    if (param->type == TEX_PARAM_COUNT)
        return fmax(step_sizes[size].step, 1);
    const bool is_narrow = has_range(param) ? param->max - param->min <= NARROW_RANGE : value < 1;
    return is_narrow ? step_sizes[0].step : step_sizes[size].step;
}

/* What follows the number, such as a unit, stays. */
static tex_status step_number(tex_edit *edit, const tex_edit_field *own, const char *whole,
                              int steps, tex_error *error) {
    const tex_param *param = own->param;
    const double direction = steps > 0 ? 1 : -1;
    const double finest = 1e6;
    size_t length = 0;
    const char *part = tex_field_part(own, whole, &length);
    const char *unit = part;
    double old = 0;
    const bool can_be_off = param->initial && strcmp(param->initial, "off") == 0;
    if (strcmp(whole, "off") == 0 && steps < 0)
        return TEX_OK;
    if (strcmp(whole, "off") == 0)
        return write_value(edit, own, strcmp(param->key, "outline") == 0 ? "0.3%" : "0.5", error);
    if (!tex_scan_number(&unit, &old))
        unit = part + length;
    double number = old;
    for (int64_t i = 0; i < llabs(steps); i++)
        number += direction * step_size(param, number + direction / finest, unit);
    number = round(number * finest) / finest + 0;
    if (can_be_off && own->component == 0 && number <= 0)
        return write_value(edit, own, "off", error);
    if (has_range(param))
        number = tex_clamp(number, param->min, param->max);
    else if (param->type == TEX_PARAM_SOURCE || param->file) /* a grey map's constant */
        number = tex_clamp(number, 0, 1);
    char text[TEX_TEXT_SIZE];
    tex_format_text(text, sizeof text, "%s%.*s", tex_decimal_of(number).text,
                    (int)(part + length - unit), unit);
    return number == old ? TEX_OK : write_part(edit, own, text, error);
}

tex_status tex_edit_adjust(tex_edit *edit, const char *name, int steps, tex_error *error) {
    tex_edit_field own;
    TEX_TRY(tex_field_find(edit, name, &own, error));
    if (steps == 0)
        return TEX_OK;
    if (own.kind == TEX_FIELD_BUILT_IN) {
        const tex_preset *next = step_built_ins(edit->start, steps);
        return start_from(edit, next ? next->name : NULL, error);
    }
    if (own.kind == TEX_FIELD_POSITION)
        return tex_edit_nudge_position(edit, steps, error);
    if (own.kind == TEX_FIELD_STOP_LCH || own.kind == TEX_FIELD_ALL_LCH)
        return tex_edit_shift_lch(edit, own.component, own.kind == TEX_FIELD_ALL_LCH,
                                  steps * lch_steps[own.component], error);
    char now[TEX_TEXT_SIZE];
    tex_field_format(edit, &own, now);
    if (own.param->type == TEX_PARAM_COLOR)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s is a colour; type one", name);
    if (own.param->type == TEX_PARAM_SWITCH)
        return write_value(edit, &own, strcmp(now, "true") == 0 ? "false" : "true", error);
    if (own.param->keywords)
        return write_value(edit, &own, step_keywords(&own, now, steps), error);
    return step_number(edit, &own, now, steps, error);
}
