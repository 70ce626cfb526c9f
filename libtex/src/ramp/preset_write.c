/* Writing a preset for people to edit: a stop a line, and nothing that is a default. */
#include "ramp/preset.h"
#include "ramp/ramp.h"

#include <string.h>

/* Starts a member of an object that has at least one more, on a line of its own. */
static void start_member(tex_buffer *json, int indent, const char *key) {
    tex_buffer_print(json, "%*s\"%s\": ", indent, "", key);
}

static void write_text(tex_buffer *json, int indent, const char *key, const char *text) {
    if (!text)
        return;
    start_member(json, indent, key);
    tex_json_quote(json, text);
    tex_buffer_print(json, ",\n");
}

static void write_setting(tex_buffer *json, int indent, const tex_param *param,
                          const void *values) {
    start_member(json, indent, param->key);
    tex_setting_write(json, param, values);
    tex_buffer_print(json, ",\n");
}

static bool differs(const tex_param *param, const void *values, const void *defaults) {
    char text[TEX_TEXT_SIZE];
    char usual[TEX_TEXT_SIZE];
    tex_param_format(param, values, text);
    tex_param_format(param, defaults, usual);
    return strcmp(text, usual) != 0;
}

static void write_stop(tex_buffer *json, const tex_stop *stop) {
    const tex_param_table *table = tex_ramp_stop_table();
    char position[TEX_TEXT_SIZE];
    char color[TEX_COLOR_TEXT_SIZE];
    tex_param_format(tex_params_find(table, "position"), stop, position);
    tex_color_format(stop->color, color);
    const char *quote = strpbrk(position, "d%") ? "\"" : "";
    tex_buffer_print(json, "{ \"position\": %s%s%s, \"color\": \"%s\"", quote, position, quote,
                     color);
    if (stop->ease != TEX_EASE_DEFAULT) {
        tex_buffer_print(json, ", \"ease\": ");
        tex_setting_write(json, tex_params_find(table, "ease"), stop);
    }
    if (stop->midpoint != 0.5)
        tex_buffer_print(json, ", \"midpoint\": %s", tex_decimal_of(stop->midpoint).text);
    tex_buffer_print(json, " }");
}

static void write_stops(tex_buffer *json, int indent, const tex_ramp_row *row) {
    start_member(json, indent, "stops");
    tex_buffer_print(json, "[\n");
    for (size_t i = 0; i < row->stop_count && json->size <= TEX_MAX_TEXT_BYTES; i++) {
        tex_buffer_print(json, "%*s", indent + 2, "");
        write_stop(json, &row->stops[i]);
        tex_buffer_print(json, "%s\n", i + 1 < row->stop_count ? "," : "");
    }
    tex_buffer_print(json, "%*s]\n", indent, "");
}

static void write_rows(tex_buffer *json, const tex_ramp *ramp) {
    const tex_param_table *table = tex_ramp_row_table();
    const int indent = 6;
    tex_buffer_print(json, "  \"rows\": [\n");
    for (size_t i = 0; i < ramp->row_count; i++) {
        const tex_ramp_row *row = &ramp->rows[i];
        tex_buffer_print(json, "    {\n");
        write_text(json, indent, "name", row->name);
        write_text(json, indent, "description", row->description);
        for (size_t key = 0; key < table->count; key++) {
            if (row->own_keys >> key & 1)
                write_setting(json, indent, &table->params[key], &row->own);
        }
        write_stops(json, indent, row);
        tex_buffer_print(json, "    }%s\n", i + 1 < ramp->row_count ? "," : "");
    }
    tex_buffer_print(json, "  ]\n");
}

tex_status tex_ramp_to_json(char **json, const tex_ramp *ramp, tex_error *error) {
    const tex_param_table *table = tex_ramp_table();
    const tex_ramp_params defaults = tex_ramp_defaults();
    const int indent = 2;
    tex_buffer text = {0};
    tex_buffer_print(&text, "{\n");
    write_text(&text, indent, "$schema", ramp->schema);
    tex_buffer_print(&text, "  \"version\": %d,\n", TEX_JSON_VERSION);
    write_text(&text, indent, "name", ramp->name);
    write_text(&text, indent, "description", ramp->description);
    for (size_t i = 0; i < table->count; i++) {
        if (differs(&table->params[i], &ramp->params, &defaults))
            write_setting(&text, indent, &table->params[i], &ramp->params);
    }
    if (ramp->atlas)
        write_rows(&text, ramp);
    else
        write_stops(&text, indent, ramp->rows);
    tex_buffer_print(&text, "}\n");
    tex_status status = tex_buffer_status(&text, error);
    if (status == TEX_OK && text.size > TEX_MAX_TEXT_BYTES)
        status = TEX_FAIL(error, TEX_ERROR_LIMIT,
                          "the preset would be larger than the limit of %u MiB; split the atlas",
                          TEX_MAX_TEXT_BYTES >> 20);
    if (status != TEX_OK)
        tex_buffer_free(&text);
    *json = text.data;
    return status;
}
