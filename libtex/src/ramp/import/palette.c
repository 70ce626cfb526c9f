/* Palettes, as equal bands: GIMP's .gpl, JASC's .pal, Paint.NET's .txt, .hex, and Lospec's JSON. */
#include "core/path.h"
#include "params/settings.h"
#include "ramp/import/import.h"

#include <string.h>

static tex_status add_band(tex_buffer *bands, tex_color color, tex_error *error) {
    const tex_stop stop = tex_stop_at(0, color);
    TEX_TRY(tex_check_stop_count(bands->size / sizeof stop + 1, error));
    tex_buffer_append(bands, &stop, sizeof stop);
    return TEX_OK;
}

/* Releases `bands`, and makes the ramp unless `status` is a failure. */
static tex_status finish_bands(tex_import *import, tex_buffer *bands, tex_status status,
                               tex_error *error) {
    tex_stop *stops = (void *)bands->data;
    const size_t count = bands->size / sizeof *stops;
    for (size_t i = 0; i < count; i++)
        stops[i].position = (double)i / (double)count;
    tex_ramp_params params = tex_ramp_defaults();
    params.mixing.ease = TEX_EASE_CONSTANT;
    if (status == TEX_OK)
        status = tex_buffer_status(bands, error);
    if (status == TEX_OK)
        status = tex_ramp_create(&import->ramp, stops, count, &params, error);
    tex_buffer_free(bands);
    return status;
}

static tex_status read_codes(tex_buffer *bands, const char *line, size_t channels,
                             tex_error *error) {
    double codes[4] = {0, 0, 0, 255};
    bool valid = tex_scan_line_numbers(&line, codes, channels) >= 3;
    for (size_t i = 0; i < channels; i++)
        valid = valid && codes[i] >= 0 && codes[i] <= 255;
    if (!valid)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is not a colour; write 3 numbers from 0 to 255, parted by spaces");
    tex_color color = tex_rgb(codes[0] / 255, codes[1] / 255, codes[2] / 255);
    color.alpha = codes[3] / 255;
    return add_band(bands, color, error);
}

/* Gives the line of the first colour. */
static const char *read_gimp_header(const tex_import *import, const char **name, size_t *channels) {
    *name = "";
    *channels = 3;
    for (const char *line = tex_line_after(tex_skip_space(import->text));;
         line = tex_line_after(line)) {
        if (tex_scan_word(&line, "Name:"))
            *name = line + strspn(line, " \t");
        else if (tex_scan_word(&line, "Channels: RGBA")) /* Aseprite's addition */
            *channels = 4;
        else if (*line != '#' && !tex_scan_word(&line, "Columns:"))
            return line;
    }
}

static tex_status survey_gimp_palette(tex_import *import, tex_error *error) {
    (void)error;
    const char *name = NULL;
    size_t channels = 0;
    const char *first = read_gimp_header(import, &name, &channels);
    tex_import_offer(import, first, name, tex_line_length(name));
    return TEX_OK;
}

static tex_status read_gimp_palette(tex_import *import, const void *place, tex_error *error) {
    const char *line = place;
    size_t channels = 0;
    (void)read_gimp_header(import, &(const char *){NULL}, &channels);
    tex_buffer bands = {0};
    tex_status status = TEX_OK;
    for (; status == TEX_OK && *line; line = tex_line_after(line)) {
        if (*line != '#')
            status = tex_import_at(import, line, read_codes(&bands, line, channels, error), error);
    }
    return finish_bands(import, &bands, status, error);
}

static bool recognises_gimp_palette(const tex_import *import) {
    const char *text = import->text;
    return tex_scan_word(&text, "GIMP Palette");
}

const tex_importer tex_gimp_palette_importer = {recognises_gimp_palette, survey_gimp_palette,
                                                read_gimp_palette};

/* "JASC-PAL", a version, the number of colours, and then a colour a line. Some programs add alpha.
 */
static tex_status read_jasc_palette(tex_import *import, const void *place, tex_error *error) {
    const char *line = tex_line_after(tex_line_after(place));
    double stated = 0;
    if (tex_scan_line_numbers(&line, &stated, 1) != 1)
        return tex_import_at(
            import, line,
            TEX_FAIL(error, TEX_ERROR_FORMAT, "the number of colours is missing; save it again"),
            error);
    tex_buffer bands = {0};
    tex_status status = TEX_OK;
    size_t count = 0;
    for (line = tex_line_after(line); status == TEX_OK && *line;
         line = tex_line_after(line), count++)
        status = tex_import_at(import, line, read_codes(&bands, line, 4, error), error);
    if (status == TEX_OK && (double)count < stated)
        status =
            TEX_FAIL(error, TEX_ERROR_FORMAT,
                     "is cut off after %zu of %.0f colours; copy or save it again", count, stated);
    return finish_bands(import, &bands, status, error);
}

static bool recognises_jasc_palette(const tex_import *import) {
    const char *text = import->text;
    return tex_scan_word(&text, "JASC-PAL");
}

const tex_importer tex_jasc_importer = {recognises_jasc_palette, NULL, read_jasc_palette};

#define HEX_DIGITS "0123456789abcdefABCDEF"

static const char *skip_comments(const char *line) {
    for (line = tex_skip_space(line); *line == ';';)
        line = tex_line_after(line);
    return line;
}

static bool is_hex_line(const char *line) {
    line += *line == '#';
    const size_t digits = strspn(line, HEX_DIGITS);
    return (digits == 6 || digits == 8) &&
           digits + strspn(line + digits, " \t") == strcspn(line, ";\r\n");
}

/* Paint.NET writes aarrggbb after comments, where a .hex file has rrggbbaa. Without comments, it is
 * the end at which every colour is opaque that tells, and failing that the extension. */
static bool has_alpha_first(const tex_import *import, const char *first) {
    if (*first == ';' || *first == '#')
        return *first == ';';
    bool starts_opaque = true;
    bool ends_opaque = true;
    for (const char *line = first; *line; line = skip_comments(tex_line_after(line))) {
        if (strspn(line, HEX_DIGITS) != 8)
            continue;
        starts_opaque &= tex_strncasecmp(line, "ff", 2) == 0;
        ends_opaque &= tex_strncasecmp(line + 6, "ff", 2) == 0;
    }
    const char *extension = tex_path_extension(import->name);
    if (tex_same_word(extension, ".hex") || starts_opaque == ends_opaque)
        return tex_same_word(extension, ".txt");
    return starts_opaque;
}

/* Paint.NET fills a palette up to 96 colours with white. */
static void drop_filling(tex_buffer *bands) {
    enum { SLOTS = 96 };
    const tex_stop *stops = (const void *)bands->data;
    const tex_color white = tex_rgb(1, 1, 1);
    if (bands->size != SLOTS * sizeof *stops)
        return;
    size_t count = SLOTS;
    while (count > 1 && tex_same_color(&stops[count - 1].color, &white))
        count--;
    if (count < SLOTS - 1)
        bands->size = count * sizeof *stops;
}

static tex_status read_hex_color(tex_buffer *bands, const char *line, bool alpha_first,
                                 tex_error *error) {
    if (!is_hex_line(line))
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "\"%.*s\" is not a colour; write one rrggbb on each line",
                        (int)TEX_MIN(tex_line_length(line), 80), line);
    line += *line == '#';
    const int digits = (int)strspn(line, HEX_DIGITS);
    const int moved = alpha_first ? digits - 6 : 0;
    char css[sizeof "#rrggbbaa"];
    tex_format_text(css, sizeof css, "#%.*s%.*s", digits - moved, line + moved, moved, line);
    tex_color color = {0};
    TEX_TRY(tex_color_parse(&color, css, error));
    return add_band(bands, color, error);
}

static tex_status read_hex_palette(tex_import *import, const void *place, tex_error *error) {
    tex_buffer bands = {0};
    tex_status status = TEX_OK;
    const bool alpha_first = has_alpha_first(import, place);
    for (const char *line = skip_comments(place); status == TEX_OK && *line;
         line = skip_comments(tex_line_after(line)))
        status =
            tex_import_at(import, line, read_hex_color(&bands, line, alpha_first, error), error);
    if (alpha_first)
        drop_filling(&bands);
    return finish_bands(import, &bands, status, error);
}

static bool recognises_hex_palette(const tex_import *import) {
    return is_hex_line(skip_comments(import->text));
}

const tex_importer tex_hex_palette_importer = {recognises_hex_palette, NULL, read_hex_palette};

static tex_status survey_lospec(tex_import *import, tex_error *error) {
    (void)error;
    tex_import_offer_entry(import, import->json);
    return TEX_OK;
}

static tex_status read_lospec(tex_import *import, const void *place, tex_error *error) {
    tex_buffer bands = {0};
    tex_status status = TEX_OK;
    for (const tex_json *item = tex_json_first(tex_json_get(place, "colors"));
         item && status == TEX_OK; item = tex_json_next(item)) {
        tex_color color = {0};
        status = tex_json_at(import->json, item, tex_json_color(&color, item, error), error);
        if (status == TEX_OK)
            status = add_band(&bands, color, error);
    }
    return finish_bands(import, &bands, status, error);
}

/* One entry of uiGradients looks much the same, but has no author, and a '#' before each colour. */
static bool recognises_lospec(const tex_import *import) {
    const char *first = tex_json_string(tex_json_first(tex_json_get(import->json, "colors")));
    return first &&
           (tex_json_get(import->json, "author") || (first[0] != '#' && is_hex_line(first)));
}

const tex_importer tex_lospec_importer = {recognises_lospec, survey_lospec, read_lospec};
