/* Changing the chosen row's stops. The file's order of them stays, whatever their positions. */
#include "color/css.h"
#include "color/spaces.h"
#include "edit/edit.h"
#include "ramp/preset.h"
#include "ramp/ramp.h"

#include <stdlib.h>

static const struct {
    double position_step; /* in t, as is the next */
    double finest_position;
    double degree_step;
    double most_chroma;  /* what CSS calls 100% */
    double least_chroma; /* gives a grey some say in the mean hue, so that greys alone have one */
    double likely_slip;  /* a bare position past this was meant as a percentage or an angle */
} tuning = {.position_step = 0.01,
            .finest_position = 1e-4,
            .degree_step = 1,
            .most_chroma = 0.4,
            .least_chroma = 1e-6,
            .likely_slip = 2};

enum { LIGHTNESS, CHROMA, HUE };

/* The stops in the file's order. */
typedef struct stop_list {
    tex_edit_row row;
    size_t count;
    size_t chosen;
    double *written;   /* NaN where the file gives no position */
    double *positions; /* where each must still be after the change */
    tex_stop *scratch;
} stop_list;

static size_t stops_array(const stop_list *list) {
    return tex_splice_member(&list->row.text, list->row.object, "stops");
}

static size_t stop_at(const stop_list *list, size_t index) {
    return tex_splice_item(&list->row.text, stops_array(list), index);
}

/* "" if the stop has none. */
static void read_position(tex_buffer *text, size_t stop, char position[TEX_COLOR_TEXT_SIZE]) {
    const size_t at = tex_splice_member(text, stop, "position");
    tex_json *value = NULL;
    const char *cursor = at == TEX_NO_VALUE ? NULL : text->data + at;
    double number = 0;
    text->failed |= cursor && tex_json_parse_prefix(&value, &cursor, NULL) != TEX_OK;
    tex_format_text(position, TEX_COLOR_TEXT_SIZE, "%s",
                    tex_json_string(value)            ? tex_json_string(value)
                    : tex_json_number(value, &number) ? tex_decimal_of(number).text
                                                      : "");
    tex_json_free(value);
}

static tex_status parse_position(double *position, const char *text, tex_error *error) {
    tex_stop stop = {0};
    TEX_TRY(tex_params_set(tex_ramp_stop_table(), &stop, "position", text, error));
    *position = stop.position;
    return TEX_OK;
}

static void spread(const stop_list *list) {
    for (size_t i = 0; i < list->count; i++)
        list->scratch[i].position = list->written[i];
    tex_spread_stops(list->scratch, list->count);
}

/* Its place once they are sorted. */
static size_t rank_of(const stop_list *list, size_t index) {
    size_t rank = 0;
    for (size_t i = 0; i < list->count; i++)
        rank += list->positions[i] < list->positions[index] ||
                (list->positions[i] == list->positions[index] && i < index);
    return rank;
}

static size_t index_of(const stop_list *list, size_t rank) {
    if (rank_of(list, rank) == rank)
        return rank;
    size_t index = 0;
    while (index + 1 < list->count && rank_of(list, index) != rank)
        index++;
    return index;
}

/* Close the list even after a failure. */
static tex_status open_list(stop_list *list, const tex_edit *edit, tex_error *error) {
    *list = (stop_list){.count = tex_edit_chosen(edit, false).stop_count};
    TEX_TRY(tex_edit_open_row(&list->row, edit, error));
    list->written = calloc(list->count + 1, sizeof *list->written);
    list->positions = calloc(list->count + 1, sizeof *list->positions);
    list->scratch = calloc(list->count + 1, sizeof *list->scratch);
    if (!list->written || !list->positions || !list->scratch)
        return TEX_FAIL_MEMORY(error);
    size_t stop = stop_at(list, 0);
    for (size_t i = 0; i < list->count; i++, stop = tex_splice_next(&list->row.text, stop)) {
        char position[TEX_COLOR_TEXT_SIZE];
        read_position(&list->row.text, stop, position);
        if (!position[0] || parse_position(&list->written[i], position, NULL) != TEX_OK)
            list->written[i] = (double)NAN;
    }
    spread(list);
    for (size_t i = 0; i < list->count; i++)
        list->positions[i] = list->scratch[i].position;
    list->chosen = index_of(list, edit->stop);
    return tex_buffer_status(&list->row.text, error);
}

static void free_list(stop_list *list) {
    tex_buffer_free(&list->row.text);
    free(list->written);
    free(list->positions);
    free(list->scratch);
}

/* A bare colour becomes an object when it needs another key. */
static void set_key(stop_list *list, size_t index, const char *key, const char *json) {
    tex_buffer *text = &list->row.text;
    const size_t stop = stop_at(list, index);
    const bool is_bare = tex_splice_first_byte(text, stop) != '{';
    if (!json) {
        tex_splice_unset(text, stop, key);
        return;
    }
    if (is_bare && strcmp(key, "color") == 0) {
        tex_splice_replace(text, stop, json);
        return;
    }
    if (is_bare) {
        tex_buffer object = {0};
        tex_buffer_print(&object, "{ \"color\": ");
        tex_splice_copy(&object, text, stop);
        tex_buffer_print(&object, " }");
        text->failed |= object.failed;
        tex_splice_replace(text, stop, object.data);
        tex_buffer_free(&object);
    }
    tex_splice_set(text, stop, key, json, strcmp(key, "position") == 0 ? "color" : NULL);
}

/* `text` is a position that is known to parse. */
static void set_position(stop_list *list, size_t index, const char *text) {
    const char *unit = text;
    double number = 0;
    tex_buffer json = {0};
    if (tex_scan_number(&unit, &number) && !*tex_skip_space(unit))
        tex_buffer_print(&json, "%s", tex_decimal_of(number).text);
    else
        tex_json_quote(&json, text);
    list->row.text.failed |= json.failed;
    if (!json.failed)
        set_key(list, index, "position", json.data);
    tex_buffer_free(&json);
    (void)parse_position(&list->written[index], text, NULL);
    list->positions[index] = list->written[index];
}

/* Stops without positions are spread between their neighbours, so those that the change would
 * carry along are first given theirs. */
static tex_status close_list(stop_list *list, tex_edit *edit, tex_status status, bool merge,
                             tex_error *error) {
    const double rounding = 1e-12;
    for (bool pinned = status == TEX_OK; pinned;) {
        pinned = false;
        spread(list);
        for (size_t i = 0; i < list->count; i++) {
            if (fabs(list->scratch[i].position - list->positions[i]) <= rounding)
                continue;
            set_position(list, i, tex_decimal_of(list->positions[i]).text);
            pinned = true;
        }
    }
    if (status == TEX_OK)
        status = tex_edit_commit_row(edit, &list->row, rank_of(list, list->chosen), merge, error);
    free_list(list);
    return status;
}

tex_status tex_edit_set_stop_key(tex_edit *edit, const char *key, const char *json,
                                 tex_error *error) {
    stop_list list;
    const tex_status status = open_list(&list, edit, error);
    if (status == TEX_OK)
        set_key(&list, list.chosen, key, json);
    return close_list(&list, edit, status, false, error);
}

void tex_edit_position_text(const tex_edit *edit, char text[TEX_COLOR_TEXT_SIZE]) {
    stop_list list;
    text[0] = '\0';
    if (open_list(&list, edit, NULL) == TEX_OK) {
        read_position(&list.row.text, stop_at(&list, list.chosen), text);
        if (!text[0])
            tex_format_text(text, TEX_COLOR_TEXT_SIZE, "%.4g", list.positions[list.chosen]);
    }
    free_list(&list);
}

static double degrees_at(double position) {
    return acos(tex_clamp(2 * position - 1, -1, 1)) * 180 / TEX_PI;
}

/* "%", "deg", the degree sign, or "": the unit of the chosen stop's position. */
static const char *unit_of(stop_list *list) {
    char text[TEX_COLOR_TEXT_SIZE];
    const char *unit = text;
    double number = 0;
    read_position(&list->row.text, stop_at(list, list->chosen), text);
    if (!tex_scan_number(&unit, &number) || !*tex_skip_space(unit))
        return "";
    return tex_scan_word(&unit, "%") ? "%" : tex_scan_word(&unit, "°") ? "°" : "deg";
}

static bool is_angle(const char *unit) {
    return unit[0] && unit[0] != '%';
}

static void place(stop_list *list, size_t index, double position, const char *unit) {
    const double finest = unit[0] ? 100 * tuning.finest_position : tuning.finest_position;
    const double number = is_angle(unit) ? degrees_at(position)
                          : unit[0]      ? 100 * position
                                         : position;
    char text[TEX_COLOR_TEXT_SIZE];
    tex_format_text(text, sizeof text, "%s%s",
                    tex_decimal_of(round(number / finest) / round(1 / finest) + 0).text, unit);
    set_position(list, index, text);
}

static double position_at(const tex_edit *edit, double t) {
    return tex_edit_chosen(edit, false).reversed ? 1 - t : t;
}

tex_status tex_edit_move_stop(tex_edit *edit, double t, bool continues, tex_error *error) {
    stop_list list;
    const tex_status status = open_list(&list, edit, error);
    if (status == TEX_OK)
        place(&list, list.chosen, tex_clamp(position_at(edit, t), 0, 1), unit_of(&list));
    return close_list(&list, edit, status, continues, error);
}

tex_status tex_edit_nudge_position(tex_edit *edit, int steps, tex_error *error) {
    stop_list list;
    const tex_status status = open_list(&list, edit, error);
    if (status == TEX_OK) {
        const char *unit = unit_of(&list);
        const double old = list.positions[list.chosen];
        const double forward = tex_edit_chosen(edit, false).reversed ? -steps : steps;
        const double angle = tex_clamp(degrees_at(old) - forward * tuning.degree_step, 0, 180);
        const double moved = is_angle(unit) ? 0.5 + 0.5 * cos(angle * TEX_PI / 180)
                                            : tex_clamp(old + forward * tuning.position_step,
                                                        fmin(old, 0), fmax(old, 1));
        if (moved != old)
            place(&list, list.chosen, moved, unit);
    }
    return close_list(&list, edit, status, false, error);
}

tex_status tex_edit_type_position(tex_edit *edit, const char *text, tex_error *error) {
    double position = 0;
    TEX_TRY(parse_position(&position, text, error));
    if (position > tuning.likely_slip && !strchr(text, '%'))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "the ramp ends at 1; did you mean %g%% or %gdeg?", position, position);
    stop_list list;
    const tex_status status = open_list(&list, edit, error);
    if (status == TEX_OK)
        set_position(&list, list.chosen, text);
    return close_list(&list, edit, status, false, error);
}

static const tex_stop *sorted_stops(const tex_edit *edit) {
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    return choice.ramp->rows[choice.ramp_row].stops;
}

/* In hex if `model` can be, and otherwise in OKLCH, which loses no gamut. */
static void format_like(char text[TEX_COLOR_TEXT_SIZE], tex_color color, tex_color model) {
    tex_color_format(model, text);
    const bool is_hex = text[0] == '#';
    color = is_hex ? tex_color_map_to_srgb(color) : tex_color_convert(color, TEX_SPACE_OKLCH);
    for (size_t i = 0; i < 3; i++) {
        const double steps = is_hex ? UINT8_MAX : i == HUE ? 100 : 10000;
        color.components[i] = round(color.components[i] * steps) / steps + 0;
    }
    if (is_hex)
        color.alpha = round(color.alpha * UINT8_MAX) / UINT8_MAX;
    tex_color_format(color, text);
}

static void set_color(stop_list *list, size_t index, const char *color) {
    char json[TEX_COLOR_TEXT_SIZE + 2];
    tex_format_text(json, sizeof json, "\"%s\"", color);
    set_key(list, index, "color", json);
}

static double beside_chosen(const tex_stop *stops, size_t count, size_t chosen) {
    const double own = tex_clamp(stops[chosen].position, 0, 1);
    const double next = chosen + 1 < count ? tex_clamp(stops[chosen + 1].position, 0, 1) : 1;
    const double previous = chosen > 0 ? tex_clamp(stops[chosen - 1].position, 0, 1) : 0;
    return (own + (next > own ? next : previous)) / 2;
}

static void add_stop(stop_list *list, const tex_edit *edit, double t) {
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    const tex_stop *stops = sorted_stops(edit);
    const double position = isnan(t) ? beside_chosen(stops, list->count, choice.stop)
                                     : tex_clamp(position_at(edit, t), 0, 1);
    size_t before = 0;
    while (before < list->count && stops[before].position <= position)
        before++;
    const tex_stop *left = &stops[before ? before - 1 : 0];
    const char *unit = unit_of(list);
    const size_t index = before ? index_of(list, before - 1) + 1 : 0;
    char color[TEX_COLOR_TEXT_SIZE];
    format_like(color, tex_ramp_evaluate(choice.ramp, choice.ramp_row, position_at(edit, position)),
                left->color);
    tex_splice_insert(&list->row.text, stops_array(list), index, "\"\"");
    memmove(list->written + index + 1, list->written + index,
            (list->count - index) * sizeof(double));
    memmove(list->positions + index + 1, list->positions + index,
            (list->count - index) * sizeof(double));
    list->count++;
    list->chosen = index;
    set_color(list, index, color);
    place(list, index, position, unit);
    if (left->ease != TEX_EASE_DEFAULT) {
        char ease[TEX_COLOR_TEXT_SIZE];
        tex_format_text(ease, sizeof ease, "\"%s\"",
                        tex_params_find(tex_ramp_stop_table(), "ease")->keywords[left->ease]);
        set_key(list, index, "ease", ease);
    }
}

tex_status tex_edit_add_stop(tex_edit *edit, double t, tex_error *error) {
    stop_list list;
    const tex_status status = open_list(&list, edit, error);
    if (status == TEX_OK)
        add_stop(&list, edit, t);
    return close_list(&list, edit, status, false, error);
}

tex_status tex_edit_delete_stop(tex_edit *edit, tex_error *error) {
    stop_list list;
    tex_status status = open_list(&list, edit, error);
    if (status == TEX_OK && list.count == 1)
        status = TEX_FAIL(error, TEX_ERROR_ARGUMENT, "a ramp needs at least one stop");
    if (status == TEX_OK) {
        const size_t gone = list.chosen;
        const size_t rest = (--list.count - gone) * sizeof(double);
        tex_splice_remove(&list.row.text, stops_array(&list), gone);
        memmove(list.written + gone, list.written + gone + 1, rest);
        memmove(list.positions + gone, list.positions + gone + 1, rest);
        list.chosen = index_of(&list, TEX_MIN(edit->stop, list.count - 1));
    }
    return close_list(&list, edit, status, false, error);
}

static tex_edit_nudge nudge_of(const tex_edit *edit, size_t stop) {
    const tex_edit_nudge *nudges = (const void *)edit->nudges.data;
    const tex_color color = sorted_stops(edit)[stop].color;
    tex_edit_nudge nudge;
    tex_color_format(color, nudge.written);
    if (stop < edit->nudges.size / sizeof nudge && strcmp(nudges[stop].written, nudge.written) == 0)
        return nudges[stop];
    memcpy(nudge.lch, tex_color_convert(color, TEX_SPACE_OKLCH).components, sizeof nudge.lch);
    return nudge;
}

static double within_range(size_t component, double value) {
    return component == HUE ? tex_wrap_hue(value)
                            : tex_clamp(value, 0, component == CHROMA ? tuning.most_chroma : 1);
}

double tex_edit_lch(const tex_edit *edit, size_t component, bool all) {
    const size_t count = all ? tex_edit_chosen(edit, false).stop_count : 1;
    double sum = 0;
    double axes[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const tex_edit_nudge nudge = nudge_of(edit, all ? i : edit->stop);
        const double weight = fmax(nudge.lch[CHROMA], tuning.least_chroma);
        sum += nudge.lch[component];
        axes[0] += weight * cos(nudge.lch[HUE] * TEX_PI / 180);
        axes[1] += weight * sin(nudge.lch[HUE] * TEX_PI / 180);
    }
    return within_range(component, component == HUE ? atan2(axes[1], axes[0]) * 180 / TEX_PI
                                                    : sum / (double)count);
}

/* Stops that move together may pass the ends of a range, so that moving back restores them. */
tex_status tex_edit_shift_lch(tex_edit *edit, size_t component, bool all, double change,
                              tex_error *error) {
    stop_list list;
    tex_buffer nudges = {0};
    tex_status status = open_list(&list, edit, error);
    if (status == TEX_OK && component != HUE) {
        const double mean = tex_edit_lch(edit, component, all);
        change = within_range(component, mean + change) - mean;
    }
    for (size_t stop = 0; status == TEX_OK && stop < list.count; stop++) {
        tex_edit_nudge nudge = nudge_of(edit, stop);
        if (change != 0 && (all || stop == edit->stop)) {
            const tex_color old = sorted_stops(edit)[stop].color;
            tex_color color = {.space = TEX_SPACE_OKLCH, .alpha = old.alpha};
            nudge.lch[component] =
                (all ? nudge.lch[component] : within_range(component, nudge.lch[component])) +
                change;
            for (size_t i = 0; i < 3; i++)
                color.components[i] = within_range(i, nudge.lch[i]);
            format_like(nudge.written, color, old);
            set_color(&list, index_of(&list, stop), nudge.written);
        }
        tex_buffer_append(&nudges, &nudge, sizeof nudge);
    }
    list.row.text.failed |= nudges.failed;
    status = close_list(&list, edit, status, false, error);
    tex_buffer_free(status == TEX_OK ? &edit->nudges : &nudges);
    if (status == TEX_OK)
        edit->nudges = nudges;
    return status;
}
