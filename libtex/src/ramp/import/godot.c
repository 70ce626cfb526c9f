/* Gradient resources in the .tres and .tscn files of Godot 3 and 4, which leave out every property
 * that has its default. */
#include "ramp/import/tracks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The value of `key` in the heading of a section, without quotes. Its length is 0 if it has none.
 */
static const char *find_attribute(const char *heading, const char *key, size_t *length) {
    const char *found = tex_memmem(heading, tex_line_length(heading), key, strlen(key));
    const char *value = found ? found + strlen(key) : "";
    value += *value == '"';
    *length = strcspn(value, "\" ]\r\n");
    return value;
}

static bool has_gradient_type(const char *heading) {
    size_t length = 0;
    const char *type = find_attribute(heading, " type=", &length);
    return length == strlen("Gradient") && tex_scan_word(&type, "Gradient");
}

/* What follows "KEY =" in the section, or NULL. */
static const char *find_property(const char *heading, const char *key) {
    for (const char *line = tex_line_after(heading); *line && *line != '[';
         line = tex_line_after(line)) {
        const char *value = line;
        if (tex_scan_word(&value, key) && tex_scan_word(&value, "="))
            return tex_skip_space(value);
    }
    return NULL;
}

typedef struct number_list {
    size_t count;
    double numbers[TEX_CHANNELS * TEX_MAX_STOPS];
} number_list;

/* Reads "SomeArray(1, 2, 3)". */
static tex_status read_list(number_list *list, const char *text, tex_error *error) {
    text += strcspn(text, "(\r\n");
    bool valid = tex_scan_word(&text, "(");
    for (list->count = 0; valid && !tex_scan_word(&text, ")"); list->count++) {
        if (list->count == TEX_COUNT_OF(list->numbers))
            return tex_check_stop_count(SIZE_MAX, error);
        double *number = &list->numbers[list->count];
        valid = (list->count == 0 || tex_scan_word(&text, ",")) && tex_scan_number(&text, number) &&
                fabs(*number) < 1e4;
    }
    return valid ? TEX_OK
                 : TEX_FAIL(error, TEX_ERROR_FORMAT,
                            "is not an array of numbers; save the resource from Godot again");
}

static tex_status read_choice(size_t *choice, const tex_import *import, const char *heading,
                              const char *key, tex_error *error) {
    const char *text = find_property(heading, key);
    double number = 0;
    if (text && (!tex_scan_number(&text, &number) || (number != 0 && number != 1 && number != 2)))
        return tex_import_at(import, text,
                             TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                                      "this %s is not known; choose another in Godot", key),
                             error);
    *choice = (size_t)number;
    return TEX_OK;
}

typedef struct resource {
    number_list offsets;
    number_list colors;
    tex_stop keys[TEX_MAX_STOPS];
} resource;

static tex_status read_array(number_list *list, const tex_import *import, const char *heading,
                             const char *key, const char *usual, tex_error *error) {
    const char *text = find_property(heading, key);
    if (!text)
        return read_list(list, usual, error);
    return tex_import_at(import, text, tex_at(key, read_list(list, text, error), error), error);
}

static tex_status read_resource(resource *gradient, tex_import *import, const char *heading,
                                tex_error *error) {
    static const tex_track_blend blends[] = {TEX_BLEND_STRAIGHT, TEX_BLEND_HOLD_LEFT,
                                             TEX_BLEND_SPLINE_BY_INDEX};
    static const tex_space spaces[] = {TEX_SPACE_SRGB, TEX_SPACE_LINEAR, TEX_SPACE_OKLAB};
    size_t mode = 0;
    size_t space = 0;
    TEX_TRY(read_choice(&mode, import, heading, "interpolation_mode", error));
    TEX_TRY(read_choice(&space, import, heading, "interpolation_color_space", error));
    TEX_TRY(read_array(&gradient->offsets, import, heading, "offsets", "(0, 1)", error));
    TEX_TRY(read_array(&gradient->colors, import, heading, "colors", "(0,0,0,1, 1,1,1,1)", error));
    const size_t count = gradient->offsets.count;
    if (gradient->colors.count != TEX_CHANNELS * count)
        return tex_import_at(import, heading,
                             TEX_FAIL(error, TEX_ERROR_FORMAT,
                                      "%zu offsets need %zu numbers in colors, not %zu; save the "
                                      "resource from Godot again",
                                      count, TEX_CHANNELS * count, gradient->colors.count),
                             error);
    for (size_t i = 0; i < count; i++) {
        const double *rgba = &gradient->colors.numbers[TEX_CHANNELS * i];
        gradient->keys[i] =
            tex_stop_at(gradient->offsets.numbers[i], tex_rgb(rgba[0], rgba[1], rgba[2]));
        gradient->keys[i].color.alpha = rgba[TEX_ALPHA_CHANNEL];
    }
    const tex_tracks tracks = {.colors = gradient->keys,
                               .color_count = count,
                               .space = spaces[space],
                               .blend = blends[mode],
                               .smoothness = 1};
    return tex_import_tracks(import, &tracks, error);
}

static tex_status build(tex_import *import, const void *heading, tex_error *error) {
    resource *gradient = calloc(1, sizeof *gradient);
    const tex_status status =
        gradient ? read_resource(gradient, import, heading, error) : TEX_FAIL_MEMORY(error);
    free(gradient);
    return status;
}

static void offer(tex_import *import, const char *heading) {
    size_t length = 0;
    const char *name = find_property(heading, "resource_name");
    if (name && *name++ == '"')
        length = strcspn(name, "\"\r\n");
    else
        name = find_attribute(heading, " id=", &length);
    tex_import_offer(import, heading, name, length);
}

static const char *first_heading(const tex_import *import) {
    const char *line = tex_skip_space(import->text);
    while (*line == ';')
        line = tex_line_after(line);
    return line;
}

/* Whether a line can be a file's last: a comment, a heading, a property with its value, or the end
 * of a value of several lines. */
static bool is_whole_line(const char *line) {
    size_t length = tex_line_length(line);
    while (length > 1 && (uint8_t)line[length - 1] <= ' ')
        length--;
    const char last = line[length - 1];
    int open = 0;
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        if (quoted && line[i] == '\\')
            i++;
        else if (line[i] == '"')
            quoted = !quoted;
        else if (!quoted)
            open += (strchr("([{", line[i]) != NULL) - (strchr(")]}", line[i]) != NULL);
    }
    const bool has_value = memchr(line, '=', length) && last != '=';
    const bool ends_text = last == '"' && !memchr(line, '=', length);
    return *line == ';' || ends_text ||
           (!quoted && open <= 0 && (has_value || strchr(")]}", last)));
}

/* A property that is missing has its default, so a cut would otherwise go unseen. */
static tex_status check_ending(const tex_import *import, tex_error *error) {
    const char *last = first_heading(import);
    for (const char *line = last; *line; line = tex_skip_space(tex_line_after(line)))
        last = line;
    if (is_whole_line(last))
        return TEX_OK;
    return tex_import_at(import, last,
                         TEX_FAIL(error, TEX_ERROR_FORMAT,
                                  "%.*s: the file is cut off; save the resource from Godot again",
                                  (int)TEX_MIN(strcspn(last, " =\r\n"), 80U), last),
                         error);
}

static tex_status survey(tex_import *import, tex_error *error) {
    const char *first = first_heading(import);
    const bool is_gradient = has_gradient_type(first);
    for (const char *line = first; *line; line = tex_line_after(line)) {
        const char *rest = line;
        const bool starts_gradient = tex_scan_word(&rest, "[sub_resource")
                                         ? has_gradient_type(line)
                                         : is_gradient && tex_scan_word(&rest, "[resource]");
        if (starts_gradient)
            offer(import, line);
    }
    return check_ending(import, error);
}

static bool recognises(const tex_import *import) {
    const char *text = first_heading(import);
    return tex_scan_word(&text, "[gd_") || tex_scan_word(&text, "[sub_resource");
}

const tex_importer tex_godot_importer = {recognises, survey, build};
