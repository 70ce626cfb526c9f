/* An edit's settings: the chosen stop and its row, and whatever the parameter tables of a
 * material's recipes and preview offer. */
#include "edit/fields.h"
#include "color/spaces.h"
#include "core/path.h"
#include "material/steps.h"
#include "material/textures.h"
#include "ramp/preset.h"
#include "ramp/ramp.h"
#include "render/loaded.h"
#include "render/matcaps.h"
#include "render/params.h"

#include <stdlib.h>

static const tex_param built_in_param = {.key = "start-from",
                                         .help = "The built-in that this new file starts from"};
static const tex_param constant_param = {
    .key = "value", .help = "The same everywhere", .type = TEX_PARAM_DOUBLE, .max = 1};
static const tex_param_table constant_table = {&constant_param, 1, sizeof(double)};
static const tex_param color_param = {
    .key = "value", .help = "The same everywhere", .type = TEX_PARAM_COLOR};
static const tex_param_table color_table = {&color_param, 1, sizeof(tex_color)};

static const tex_param lch_params[] = {
    {.key = "lightness", .help = "OKLCH lightness, 0..1"},
    {.key = "chroma", .help = "OKLCH chroma, 0..0.4"},
    {.key = "hue", .help = "OKLCH hue: 30 red, 110 yellow, 145 green, 265 blue"}};

/* They change how a file is stored or how large the picture is, not how the surface looks. */
static const char *const hidden_keys[] = {"bits", "size", "bare"};

static void add(tex_edit *edit, tex_edit_field added, bool has_effect) {
    tex_buffer_append(has_effect ? &edit->fields : &edit->idle_fields, &added, sizeof added);
}

static void add_lch(tex_edit *edit, tex_field_kind kind, const char *group) {
    for (size_t i = 0; i < TEX_COUNT_OF(lch_params); i++)
        add(edit, (tex_edit_field){kind, group, &lch_params[i], .component = i}, true);
}

static void add_ramp_fields(tex_edit *edit, tex_edit_choice choice) {
    static const char *const stop_keys[] = {"position", "color", "ease", "midpoint"};
    static const char *const row_keys[] = {"softness", "ease", "space", "hue", "reverse"};
    const tex_stop *stop = &choice.ramp->rows[choice.ramp_row].stops[choice.stop];
    const tex_mixing *mixing = tex_edit_mixing(choice);
    const tex_param_table *table = tex_ramp_stop_table();
    for (size_t i = 0; i < TEX_COUNT_OF(stop_keys); i++) {
        add(edit,
            (tex_edit_field){i ? TEX_FIELD_STOP_KEY : TEX_FIELD_POSITION, "stop",
                             tex_params_find(table, stop_keys[i]), table, .values = stop},
            true);
        if (strcmp(stop_keys[i], "color") == 0)
            add_lch(edit, TEX_FIELD_STOP_LCH, "stop");
    }
    add_lch(edit, TEX_FIELD_ALL_LCH, "all");
    table = tex_ramp_row_table();
    for (size_t i = 0; i < TEX_COUNT_OF(row_keys); i++)
        add(edit,
            (tex_edit_field){TEX_FIELD_ROW_KEY, "row", tex_params_find(table, row_keys[i]), table,
                             .values = mixing},
            strcmp(row_keys[i], "hue") != 0 || tex_hue_index(mixing->space) >= 0);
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
    return kind != TEX_KIND_NONE && tex_drawn_map(material, kind);
}

/* One field for each of its numbers. */
static void add_param(tex_edit *edit, tex_edit_field field, bool has_effect) {
    char value[TEX_TEXT_SIZE];
    tex_edit_format_param(field.param, field.values, value);
    const size_t count = TEX_MAX(tex_edit_count_numbers(value), 1);
    field.list_length = count > 1 ? count : 0;
    for (; field.component < count && is_offered(field.param, value); field.component++)
        add(edit, field, has_effect);
}

static void add_map_fields(tex_edit *edit, const tex_map *map) {
    tex_edit_field field = {TEX_FIELD_CONSTANT, map->about.key,
                            .is_users_map = map->kind == TEX_KIND_NONE};
    const bool has_effect = tex_map_has_effect(edit, map);
    if (map->recipe.operation && map->recipe.operation != &tex_matcap_operation &&
        !map->from_mesh) {
        field.kind = TEX_FIELD_SECTION_KEY;
        field.table = map->recipe.operation->table();
        field.values = map->recipe.params;
        for (size_t i = 0; i < field.table->count; i++) {
            field.param = &field.table->params[i];
            add_param(edit, field, has_effect && tex_recipe_key_has_effect(map, field.param->key));
        }
    } else if (map->method == TEX_MAP_CONSTANT) {
        field.table = map->color[0] ? &color_table : &constant_table;
        field.param = field.table->params;
        field.values = map->color[0] ? (const void *)map->color : &map->constant;
        add(edit, field, has_effect);
    }
}

static void add_layer_fields(tex_edit *edit, size_t index) {
    const tex_layer *layer = &tex_edit_material(edit)->layers[index];
    tex_edit_field field = {TEX_FIELD_LAYER_KEY,
                            "layers",
                            .table = tex_layer_table(),
                            .values = &layer->params,
                            .heading = tex_path_name(layer->name),
                            .layer = index};
    for (size_t i = 0; i < field.table->count; i++) {
        field.param = &field.table->params[i];
        add_param(edit, field, tex_layer_key_has_effect(edit, index, field.param->key));
    }
}

/* The built-in matcaps can be gone through, unless the material has a picture of its own. */
static void add_matcap_field(tex_edit *edit) {
    static const tex_param param = {.key = "built-in",
                                    .help = "Light from a picture of a sphere",
                                    .type = TEX_PARAM_KEYWORD,
                                    .keywords = tex_matcap_names};
    static const tex_param_table table = {&param, 1, sizeof(uint32_t)};
    const tex_map *map = tex_drawn_map(tex_edit_material(edit), TEX_KIND_MATCAP);
    if (!map || map->recipe.operation == &tex_matcap_operation)
        add(edit,
            (tex_edit_field){TEX_FIELD_CONSTANT, "matcap", &param, &table,
                             .heading = "Rim and matcap",
                             .values = map ? map->recipe.params : NULL},
            !edit->drawn.is_known || !tex_surface_lacks(&edit->drawn.surface, "matcap"));
}

/* What the file leaves open may come from the mesh's own material. */
static void take_drawn_values(tex_edit *edit) {
    tex_preview_params *params = &edit->listed_params;
    const tex_surface *surface = &edit->drawn.surface;
    *params = tex_edit_material(edit)->preview;
    for (size_t i = 0; edit->drawn.is_known && i < tex_setting_count; i++) {
        const tex_setting *setting = &tex_settings[i];
        const size_t offset = setting->param.offset;
        if (setting->map && !params->maps[setting->map][0] &&
            tex_kind_describe(setting->map)->grey &&
            surface->maps[setting->map].fill == TEX_FILL_VALUE)
            tex_format_text(params->maps[setting->map], TEX_TEXT_SIZE, "%.3g",
                            (double)tex_surface_value(surface, setting->map));
        else if (setting->size && !params->shading.stated[i] && !setting->param.keywords)
            memcpy((char *)params + offset,
                   (const char *)&surface->shading +
                       (offset - offsetof(tex_preview_params, shading)),
                   setting->size);
    }
}

static void add_preview_fields(tex_edit *edit) {
    const tex_buffer *text = &edit->now.text;
    if (tex_splice_first_byte(text, tex_splice_member(text, tex_splice_root(text), "preview")) ==
        'f')
        return;
    take_drawn_values(edit);
    tex_edit_field field = {TEX_FIELD_SECTION_KEY, "preview", .table = tex_preview_table(),
                            .values = &edit->listed_params};
    for (size_t i = 0; i < field.table->count; i++) {
        field.param = &field.table->params[i];
        field.heading = field.param->heading ? field.param->heading : field.heading;
        if (strcmp(field.param->key, "matcap") == 0)
            add_matcap_field(edit);
        /* The material's own constant or map takes the place of the preview's. */
        if (!has_map(tex_edit_material(edit), field.param->key))
            add_param(edit, field, tex_preview_key_has_effect(edit, field.param->key));
    }
}

static void list_fields(tex_edit *edit) {
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    const tex_material *material = tex_edit_material(edit);
    tex_buffer_free(&edit->fields);
    tex_buffer_free(&edit->idle_fields);
    if (choice.ramp)
        add_ramp_fields(edit, choice);
    for (size_t i = 0; material && i < material->layer_count; i++)
        add_layer_fields(edit, i);
    for (size_t i = 0; material && i < material->own_count; i++) {
        if (!material->maps[i]->from_layer)
            add_map_fields(edit, material->maps[i]);
    }
    if (material)
        add_preview_fields(edit);
    else if (edit->is_new)
        add(edit,
            (tex_edit_field){.kind = TEX_FIELD_BUILT_IN, .group = "file", .param = &built_in_param},
            true);
}

void tex_edit_heed(tex_edit *edit, const tex_surface *surface, const tex_view_params *view) {
    const tex_loaded *albedo = surface->maps[TEX_KIND_ALBEDO].source;
    edit->drawn =
        (tex_edit_drawn){.is_known = true,
                         .surface = *surface,
                         .has_alpha = (albedo && !albedo->lacks_alpha) ||
                                      surface->maps[TEX_KIND_OPACITY].fill >= TEX_FILL_VALUE,
                         .on_sphere = tex_shows_sphere(view)};
    list_fields(edit);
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
