/* Making ramps, and what can be asked of one. */
#include "ramp/ramp.h"

#include "core/image.h"
#include "ramp/pick.h"
#include "ramp/preset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

tex_status tex_ramp_allocate(tex_ramp **ramp, size_t row_count, tex_error *error) {
    *ramp = calloc(1, sizeof **ramp + row_count * sizeof(tex_ramp_row));
    if (!*ramp)
        return TEX_FAIL_MEMORY(error);
    (*ramp)->row_count = row_count;
    return TEX_OK;
}

static void free_row(tex_ramp_row *row) {
    free(row->name);
    free(row->description);
    free(row->stops);
    tex_curve_free(&row->curve);
}

void tex_ramp_free(tex_ramp *ramp) {
    if (!ramp)
        return;
    for (size_t i = 0; i < ramp->row_count; i++)
        free_row(&ramp->rows[i]);
    free(ramp->name);
    free(ramp->description);
    free(ramp->schema);
    free(ramp);
}

tex_status tex_ramp_keep_if_ok(tex_ramp **ramp, tex_status status) {
    if (status != TEX_OK) {
        tex_ramp_free(*ramp);
        *ramp = NULL;
    }
    return status;
}

tex_status tex_ramp_set_text(char **field, const char *text, tex_error *error) {
    free(*field);
    *field = text ? tex_strdup(text) : NULL;
    return text && !*field ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_check_stop_count(size_t count, tex_error *error) {
    if (count == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "has no colours; give at least one");
    if (count > TEX_MAX_STOPS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "has more stops than the limit of %d; remove some of them", TEX_MAX_STOPS);
    return TEX_OK;
}

void tex_spread_stops(tex_stop *stops, size_t count) {
    if (isnan(stops[0].position))
        stops[0].position = 0;
    if (isnan(stops[count - 1].position))
        stops[count - 1].position = 1;
    for (size_t placed = 0, next = 1; next < count; next++) {
        if (isnan(stops[next].position))
            continue;
        const double span = stops[next].position - stops[placed].position;
        for (size_t i = placed + 1; i < next; i++)
            stops[i].position =
                stops[placed].position + span * (double)(i - placed) / (double)(next - placed);
        placed = next;
    }
}

static tex_status check_stop(const tex_stop *stop, tex_error *error) {
    TEX_TRY(tex_params_check(tex_ramp_stop_table(), stop, error));
    bool valid = stop->color.alpha >= 0 && stop->color.alpha <= 1;
    for (int i = 0; i < 3; i++)
        valid = valid && fabs(stop->color.components[i]) <= TEX_RAMP_REACH;
    if (!valid)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "color: is far out of range; keep its components and alpha near 0..1");
    if (!(fabs(stop->position) <= TEX_RAMP_REACH))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "position: is far out of range; use 0..1");
    return TEX_OK;
}

/* Of pointers into one array, so that the order of ties is kept. */
static int compare_stops(const void *a, const void *b) {
    const tex_stop *first = *(const tex_stop *const *)a;
    const tex_stop *second = *(const tex_stop *const *)b;
    if (first->position != second->position)
        return first->position < second->position ? -1 : 1;
    return (first > second) - (first < second);
}

void tex_sort_stops(tex_stop *sorted, const tex_stop *stops, size_t count) {
    const tex_stop *order[TEX_MAX_STOPS];
    for (size_t i = 0; i < count; i++)
        order[i] = &stops[i];
    qsort(order, count, sizeof(const tex_stop *), compare_stops);
    for (size_t i = 0; i < count; i++)
        sorted[i] = *order[i];
}

tex_status tex_ramp_row_set_stops(tex_ramp_row *row, const tex_stop *stops, size_t count,
                                  tex_error *error) {
    TEX_TRY(tex_check_stop_count(count, error));
    for (size_t i = 0; i < count; i++) {
        const tex_status status = check_stop(&stops[i], error);
        if (status != TEX_OK) {
            tex_error_prefix(error, "stop %zu", i);
            return status;
        }
    }
    row->stops = malloc(count * sizeof *stops);
    if (!row->stops)
        return TEX_FAIL_MEMORY(error);
    tex_sort_stops(row->stops, stops, count);
    row->stop_count = count;
    return TEX_OK;
}

tex_status tex_ramp_create(tex_ramp **ramp, const tex_stop *stops, size_t count,
                           const tex_ramp_params *params, tex_error *error) {
    TEX_TRY(tex_ramp_allocate(ramp, 1, error));
    tex_status status = tex_ramp_row_set_stops((*ramp)->rows, stops, count, error);
    if (status == TEX_OK)
        status = tex_ramp_set_params(*ramp, params, error);
    return tex_ramp_keep_if_ok(ramp, status);
}

static tex_mixing mixing_of_row(const tex_ramp_row *row, tex_mixing outer) {
    const tex_param_table *table = tex_ramp_row_table();
    for (size_t i = 0; i < table->count; i++) {
        if (row->own_keys >> i & 1) {
            char text[TEX_TEXT_SIZE];
            tex_param_format(&table->params[i], &row->own, text);
            (void)tex_param_parse(&table->params[i], &outer, text, NULL);
        }
    }
    return outer;
}

tex_status tex_ramp_set_params(tex_ramp *ramp, const tex_ramp_params *params, tex_error *error) {
    tex_ramp_params settings = params ? *params : tex_ramp_defaults();
    TEX_TRY(tex_params_check(tex_ramp_table(), &settings, error));
    settings.bits = settings.bits ? settings.bits : TEX_BITS_8;
    settings.mixing.ease = settings.mixing.ease ? settings.mixing.ease : TEX_EASE_LINEAR;
    /* Built apart, so that a failure leaves the ramp as it was. */
    tex_curve *curves = calloc(ramp->row_count, sizeof *curves);
    tex_status status = curves ? TEX_OK : TEX_FAIL_MEMORY(error);
    for (size_t i = 0; status == TEX_OK && i < ramp->row_count; i++) {
        const tex_ramp_row *row = &ramp->rows[i];
        const tex_mixing mixing = mixing_of_row(row, settings.mixing);
        status = tex_curve_build(&curves[i], row->stops, row->stop_count, &mixing, error);
    }
    for (size_t i = 0; curves && i < ramp->row_count; i++) {
        tex_curve_free(status == TEX_OK ? &ramp->rows[i].curve : &curves[i]);
        if (status == TEX_OK)
            ramp->rows[i].curve = curves[i];
    }
    free(curves);
    if (status == TEX_OK)
        ramp->params = settings;
    return status;
}

void tex_ramp_keep_row(tex_ramp *ramp, size_t row) {
    if (!ramp->atlas)
        return;
    tex_ramp_row kept = ramp->rows[row];
    /* The row's texts become the ramp's, and the atlas's are freed in their place. */
    ramp->rows[row] = (tex_ramp_row){.name = ramp->name, .description = ramp->description};
    for (size_t i = 0; i < ramp->row_count; i++)
        free_row(&ramp->rows[i]);
    ramp->name = kept.name;
    ramp->description = kept.description;
    ramp->params.mixing = kept.curve.mixing;
    ramp->atlas = false;
    ramp->row_count = 1;
    ramp->rows[0] =
        (tex_ramp_row){.stops = kept.stops, .stop_count = kept.stop_count, .curve = kept.curve};
}

tex_ramp_params tex_ramp_get_params(const tex_ramp *ramp) {
    return ramp->params;
}

const char *tex_ramp_name(const tex_ramp *ramp) {
    return ramp->name ? ramp->name : "";
}

double tex_ramp_fit_error(const tex_ramp *ramp) {
    return ramp->fit_error;
}

bool tex_ramp_is_atlas(const tex_ramp *ramp) {
    return ramp->atlas;
}

size_t tex_ramp_row_count(const tex_ramp *ramp) {
    return ramp->row_count;
}

/* An index past the last row stands for the last. */
static const tex_ramp_row *row_at(const tex_ramp *ramp, size_t row) {
    return &ramp->rows[TEX_MIN(row, ramp->row_count - 1)];
}

const char *tex_ramp_row_name(const tex_ramp *ramp, size_t row) {
    return row_at(ramp, row)->name ? row_at(ramp, row)->name : "";
}

double tex_ramp_row_v(const tex_ramp *ramp, size_t row) {
    return ((double)ramp->row_count - (double)row - 0.5) / (double)ramp->row_count;
}

size_t tex_ramp_stops(const tex_ramp *ramp, size_t row, const tex_stop **stops) {
    *stops = row_at(ramp, row)->stops;
    return row_at(ramp, row)->stop_count;
}

tex_color tex_ramp_evaluate(const tex_ramp *ramp, size_t row, double t) {
    const tex_curve *curve = &row_at(ramp, row)->curve;
    const double bounded = tex_clamp(t, -2 * TEX_RAMP_REACH, 2 * TEX_RAMP_REACH);
    return tex_curve_at(curve, curve->mixing.reverse ? 1 - bounded : bounded);
}

static const char *row_name_at(const void *ramp, size_t row) {
    return tex_ramp_is_atlas(ramp) ? tex_ramp_row_name(ramp, row) : tex_ramp_name(ramp);
}

tex_status tex_ramp_find_row(const tex_ramp *ramp, const char *name, size_t *row,
                             tex_error *error) {
    return tex_pick(row, name, row_name_at, ramp, ramp->row_count, "row", error);
}
