/* Reading a preset. */
#include "ramp/preset.h"
#include "ramp/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tex_status fail_at(const tex_document *document, const tex_json *value, const char *message,
                          tex_error *error) {
    (void)tex_json_at(document->root, value, TEX_FAIL(error, TEX_ERROR_FORMAT, "%s", message),
                      error);
    return TEX_ERROR_FORMAT;
}

static tex_status read_stop(tex_stop *stop, const tex_document *document, const tex_json *value,
                            tex_error *error) {
    *stop = tex_stop_at((double)NAN, tex_rgb(0, 0, 0));
    if (tex_json_type_of(value) != TEX_JSON_OBJECT)
        return tex_json_at(document->root, value, tex_json_color(&stop->color, value, error),
                           error);
    const tex_binding binding = {tex_ramp_stop_table(), stop};
    TEX_TRY(tex_settings_read(document, value, &binding, 1, NULL, error));
    if (!tex_json_get(value, "color"))
        return fail_at(document, value, "has no \"color\"; give it one, such as \"#rrggbb\"",
                       error);
    return TEX_OK;
}

static tex_status read_stops(tex_ramp_row *row, const tex_document *document, const tex_json *array,
                             tex_error *error) {
    if (tex_json_type_of(array) != TEX_JSON_ARRAY)
        return fail_at(document, array, "is not an array; write [\"black\", \"white\"], say",
                       error);
    const size_t count = tex_json_count(array);
    TEX_TRY(tex_json_at(document->root, array, tex_check_stop_count(count, error), error));
    tex_stop *stops = malloc(count * sizeof *stops);
    tex_status status = stops ? TEX_OK : TEX_FAIL_MEMORY(error);
    const tex_json *item = tex_json_first(array);
    for (size_t i = 0; status == TEX_OK && i < count; i++, item = tex_json_next(item))
        status = read_stop(&stops[i], document, item, error);
    if (status == TEX_OK) {
        tex_spread_stops(stops, count);
        status = tex_ramp_row_set_stops(row, stops, count, error);
        status = tex_json_at(document->root, array, status, error);
    }
    free(stops);
    return status;
}

static bool is_bare_number(const tex_json *value, double *number) {
    const char *text = tex_json_string(value);
    return text ? tex_scan_number(&text, number) && !*tex_skip_space(text)
                : tex_json_number(value, number);
}

/* Stops at 0, 50 and 100 would leave all but the start of the ramp unused. */
static tex_status refuse_far_stops(const tex_document *document, const tex_json *row,
                                   tex_error *error) {
    TEX_JSON_EACH(stop, tex_json_get(row, "stops")) {
        const tex_json *position = tex_json_get(stop, "position");
        double number = 0;
        if (is_bare_number(position, &number) && number >= TEX_FAR_POSITION)
            return tex_json_at(
                document->root, position,
                TEX_FAIL(error, TEX_ERROR_FORMAT,
                         "lies at %g, and the ramp ends at 1; did you mean \"%g%%\"?", number,
                         number),
                error);
    }
    TEX_JSON_EACH(inner, tex_json_get(row, "rows"))
        TEX_TRY(refuse_far_stops(document, inner, error));
    return TEX_OK;
}

static tex_status read_text(char **field, const tex_json *object, const char *key,
                            tex_error *error) {
    const tex_json *value = tex_json_get(object, key);
    double number = 0;
    if (!tex_json_string(value) && tex_json_number(value, &number))
        return tex_ramp_set_text(field, tex_decimal_of(number).text, error);
    return tex_ramp_set_text(field, tex_json_string(value), error);
}

/* The row takes its source's name, unless it has one or that is taken. */
static tex_status read_named_row(tex_ramp *ramp, tex_ramp_row *row, const tex_document *document,
                                 const tex_json *item, tex_row_loader *loader, tex_error *error) {
    tex_ramp *source = NULL;
    TEX_TRY(tex_load_row_source(&source, &row->own, document, item, loader, error));
    bool taken = false;
    for (size_t i = 0; i < ramp->row_count && source->name; i++)
        taken |= strcmp(tex_ramp_row_name(ramp, i), source->name) == 0;
    if (!row->name && !taken) {
        row->name = source->name;
        source->name = NULL;
    }
    ramp->fit_error = fmax(ramp->fit_error, source->fit_error);
    tex_row_adopt(row, source, &ramp->params.mixing);
    const tex_json *stops = tex_json_get(item, "stops");
    if (!stops)
        return TEX_OK;
    free(row->stops);
    row->stops = NULL;
    return read_stops(row, document, stops, error);
}

static tex_status read_row(tex_ramp *ramp, tex_ramp_row *row, const tex_document *document,
                           const tex_json *object, tex_row_loader *loader, tex_error *error) {
    static const char *const own_keys[] = {"stops", NULL};
    const tex_binding binding = {tex_ramp_row_table(), &row->own};
    TEX_JSON_EACH(member, object) {
        const char *key = tex_json_key(member);
        const tex_param *param = key ? tex_params_find(binding.table, key) : NULL;
        if (param)
            row->own_keys |= 1U << (param - binding.table->params);
        else if (key && tex_params_find(tex_ramp_table(), key))
            return fail_at(document, member, "is the same for every row; move it beside \"rows\"",
                           error);
    }
    TEX_TRY(read_text(&row->description, object, "description", error));
    if (tex_row_names_source(object))
        return read_named_row(ramp, row, document, object, loader, error);
    TEX_TRY(tex_settings_read(document, object, &binding, 1, own_keys, error));
    if (!tex_json_get(object, "stops"))
        return fail_at(document, object,
                       "has no \"stops\"; give it an array of colours, or an \"input\"", error);
    return read_stops(row, document, tex_json_get(object, "stops"), error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Two rows of one name would leave `--ramp-row` unable to reach the second. */
static tex_status check_names_differ(const tex_ramp *ramp, tex_error *error) {
    const char **names = malloc(ramp->row_count * sizeof *names);
    if (!names)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < ramp->row_count; i++)
        names[i] = tex_ramp_row_name(ramp, i);
    qsort(names, ramp->row_count, sizeof *names, compare_names);
    tex_status status = TEX_OK;
    for (size_t i = 1; status == TEX_OK && i < ramp->row_count; i++) {
        if (names[i][0] && strcmp(names[i - 1], names[i]) == 0)
            status = TEX_FAIL(error, TEX_ERROR_FORMAT, "two rows are named \"%.80s\"; rename one",
                              names[i]);
    }
    free(names);
    return status;
}

static tex_status read_contents(tex_ramp *ramp, const tex_document *document,
                                const tex_json *object, tex_row_loader *loader, tex_error *error) {
    TEX_TRY(read_text(&ramp->name, object, "name", error));
    TEX_TRY(read_text(&ramp->description, object, "description", error));
    TEX_TRY(read_text(&ramp->schema, object, "$schema", error));
    const tex_json *rows = tex_json_get(object, "rows");
    if (!rows)
        return read_stops(ramp->rows, document, tex_json_get(object, "stops"), error);
    ramp->atlas = true;
    tex_ramp_row *row = ramp->rows;
    TEX_JSON_EACH(item, rows)
        TEX_TRY(read_text(&row++->name, item, "name", error));
    row = ramp->rows;
    TEX_JSON_EACH(item, rows)
        TEX_TRY(read_row(ramp, row++, document, item, loader, error));
    return tex_json_at(document->root, rows, check_names_differ(ramp, error), error);
}

tex_status tex_ramp_read(tex_ramp **ramp, const tex_document *document, const tex_json *object,
                         tex_error *error) {
    return tex_ramp_read_with(ramp, document, object, &(tex_row_loader){0}, error);
}

tex_status tex_ramp_read_with(tex_ramp **ramp, const tex_document *document, const tex_json *object,
                              tex_row_loader *loader, tex_error *error) {
    static const char *const own_keys[] = {"stops", "rows", NULL};
    *ramp = NULL;
    if (object == document->root &&
        (tex_json_get(object, "ramp") || tex_json_get(object, "albedo")))
        return fail_at(document, object,
                       "is a material, not a ramp; give it to `texkit preview` or `texkit build`",
                       error);
    tex_ramp_params params = tex_ramp_defaults();
    const tex_binding binding = {tex_ramp_table(), &params};
    TEX_TRY(tex_settings_read(document, object, &binding, 1, own_keys, error));
    const tex_json *rows = tex_json_get(object, "rows");
    if (!rows == !tex_json_get(object, "stops"))
        return fail_at(
            document, object,
            rows ? "has both \"stops\" and \"rows\"; keep one of them"
                 : "has neither \"stops\" nor \"rows\"; add \"stops\": an array of colours",
            error);
    const size_t row_count = rows ? tex_json_count(rows) : 1;
    if (rows && (tex_json_type_of(rows) != TEX_JSON_ARRAY || row_count == 0))
        return fail_at(document, rows,
                       "holds no rows; write an array of objects with \"name\" and \"stops\"",
                       error);
    if (row_count > TEX_MAX_SIDE)
        return tex_json_at(document->root, rows,
                           TEX_FAIL(error, TEX_ERROR_LIMIT,
                                    "has more rows than the limit of %d; split it", TEX_MAX_SIDE),
                           error);
    if (loader) /* a preset in an image is a record of what was baked */
        TEX_TRY(refuse_far_stops(document, object, error));
    TEX_TRY(tex_ramp_allocate(ramp, row_count, error));
    (*ramp)->params = params;
    tex_status status = read_contents(*ramp, document, object, loader, error);
    if (status == TEX_OK)
        status = tex_ramp_set_params(*ramp, &params, error);
    return tex_ramp_keep_if_ok(ramp, status);
}
