/* GIMP's .ggr: a list of segments, each with its own ends, midpoint and blend function. */
#include "ramp/import/import.h"

#include <math.h>
#include <string.h>

typedef enum blend { LINEAR, CURVED, SINE, SPHERE_UP, SPHERE_DOWN, STEP } blend;
typedef enum coloring { RGB, HSV_COUNTERCLOCKWISE, HSV_CLOCKWISE } coloring;
typedef enum paint { FIXED, FOREGROUND, CLEAR_FOREGROUND, BACKGROUND, CLEAR_BACKGROUND } paint;

/* The numbers on a segment's line. Files before GIMP 2.4 end at the colouring. */
enum { LEFT, MIDDLE, RIGHT, COLORS, BLEND = COLORS + 8, COLORING, PAINTS, FIELDS = PAINTS + 2 };

typedef struct segment {
    double left, middle, right;
    tex_color ends[2];
    blend blend;
    coloring coloring;
} segment;

static double midpoint_of(const segment *part) {
    return (part->middle - part->left) / (part->right - part->left);
}

/* `along` is the share of the way, and `bent` the same with the midpoint moved to a half. */
static double blend_factor(const segment *part, double along, double bent) {
    switch (part->blend) {
    case CURVED:
        return midpoint_of(part) < 1 ? pow(along, log(0.5) / log(midpoint_of(part))) : 0;
    case SINE:
        return 0.5 - 0.5 * cos(TEX_PI * bent);
    case SPHERE_UP:
        return sqrt(bent * (2 - bent));
    case SPHERE_DOWN:
        return 1 - sqrt(1 - bent * bent);
    default:
        return bent;
    }
}

/* In HSV a grey's hue is red's, and equal hues go all the way round. */
static tex_color mix_ends(const segment *part, double factor) {
    const tex_space space = part->coloring == RGB ? TEX_SPACE_SRGB : TEX_SPACE_HSV;
    tex_color color = tex_color_convert(part->ends[0], space);
    tex_color to = tex_color_convert(part->ends[1], space);
    if (part->coloring == HSV_COUNTERCLOCKWISE && to.components[0] <= color.components[0])
        to.components[0] += 360;
    if (part->coloring == HSV_CLOCKWISE && to.components[0] >= color.components[0])
        to.components[0] -= 360;
    for (int i = 0; i < 3; i++)
        color.components[i] += (to.components[i] - color.components[i]) * factor;
    color.alpha += (to.alpha - color.alpha) * factor;
    return color;
}

static tex_color color_at(const void *state, double t) {
    const segment *part = state;
    double bent = 0.5;
    if (t < part->middle)
        bent = (t - part->left) / (part->middle - part->left) / 2;
    else if (t > part->middle)
        bent = 1 - (part->right - t) / (part->right - part->middle) / 2;
    return mix_ends(part, blend_factor(part, (t - part->left) / (part->right - part->left), bent));
}

static void draw_half(tex_ramp_builder *builder, const segment *part, double start, double end,
                      int side) {
    if (start >= end)
        return;
    if (part->blend == STEP) {
        tex_builder_add(builder, tex_stop_at(start, part->ends[side]));
        tex_builder_add(builder, tex_stop_at(end, part->ends[side]));
    } else if (part->blend == LINEAR && part->coloring == RGB) {
        tex_builder_add(builder, tex_stop_at(start, color_at(part, start)));
        tex_builder_add(builder, tex_stop_at(end, color_at(part, end)));
    } else {
        tex_builder_add_curve(builder, color_at, part, start, end);
    }
}

static void draw_segment(tex_ramp_builder *builder, const segment *part) {
    if (part->left >= part->right)
        return;
    /* GIMP writes six decimals, so a midpoint that was never moved may be off by one of them. */
    const bool centred = fabs(part->middle - (part->left + part->right) / 2) < 1.1e-6;
    if (part->coloring == RGB && (part->blend == CURVED || (part->blend == LINEAR && centred))) {
        tex_stop first = tex_stop_at(part->left, part->ends[0]);
        first.midpoint = centred ? 0.5 : tex_round_to(midpoint_of(part), 6);
        tex_builder_add(builder, first);
        tex_builder_add(builder, tex_stop_at(part->right, part->ends[1]));
    } else {
        draw_half(builder, part, part->left, part->middle, 0);
        draw_half(builder, part, part->middle, part->right, 1);
    }
}

static bool is_choice(double number, int last) {
    return number >= 0 && number <= last && number == floor(number);
}

static tex_color end_color(const double rgba[4], paint kind) {
    const double grey = kind >= BACKGROUND;
    tex_color color =
        kind == FIXED ? tex_rgb(rgba[0], rgba[1], rgba[2]) : tex_rgb(grey, grey, grey);
    color.alpha = kind == FIXED ? rgba[3] : kind == FOREGROUND || kind == BACKGROUND;
    return color;
}

/* `part` holds the previous segment, whose right end is where this one starts at the earliest. */
static tex_status read_segment(segment *part, bool *painted, const char *line, tex_error *error) {
    double fields[FIELDS] = {0};
    const size_t count = tex_scan_line_numbers(&line, fields, FIELDS);
    bool valid = count == PAINTS || count == FIELDS;
    for (size_t i = 0; i < count; i++)
        valid = valid && fabs(fields[i]) < 1e4;
    if (!valid)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "a segment needs 13 or 15 numbers%s; save it from GIMP again",
                        *line == ',' ? ", with decimal points and no commas" : "");
    if (!is_choice(fields[BLEND], STEP) || !is_choice(fields[COLORING], HSV_CLOCKWISE) ||
        !is_choice(fields[PAINTS], CLEAR_BACKGROUND) ||
        !is_choice(fields[PAINTS + 1], CLEAR_BACKGROUND))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "the blend function or colour type is not known; choose another in GIMP");
    const double slack = 1e-3;
    if (fields[LEFT] < part->right - slack || fields[RIGHT] < fields[LEFT] - slack)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "the segments are out of order; save it from GIMP again");
    part->left = fmax(part->right, fields[LEFT]);
    part->right = fmax(part->left, fields[RIGHT]);
    part->middle = tex_clamp(fields[MIDDLE], part->left, part->right);
    part->blend = (blend)fields[BLEND];
    part->coloring = (coloring)fields[COLORING];
    for (int i = 0; i < 2; i++) {
        part->ends[i] = end_color(&fields[COLORS + 4 * i], (paint)fields[PAINTS + i]);
        *painted |= fields[PAINTS + i] != FIXED;
    }
    return TEX_OK;
}

static tex_status draw_segments(tex_ramp_builder *builder, const tex_import *import,
                                const char *line, tex_error *error) {
    double count = 0;
    if (!tex_scan_number(&line, &count) || count < 1 || !is_choice(count, TEX_MAX_TEXT_BYTES))
        return tex_import_at(import, line,
                             TEX_FAIL(error, TEX_ERROR_FORMAT,
                                      "the number of segments is missing; save it from GIMP again"),
                             error);
    TEX_TRY(tex_check_stop_count((size_t)count, error));
    segment part = {0};
    bool painted = false;
    for (size_t i = 0; i < (size_t)count && !tex_builder_is_spoiled(builder); i++) {
        line = tex_line_after(line);
        if (!*line)
            return TEX_FAIL(error, TEX_ERROR_FORMAT,
                            "is cut off after %zu of %.0f segments; copy or save it again", i,
                            count);
        TEX_TRY(tex_import_at(import, line, read_segment(&part, &painted, line, error), error));
        draw_segment(builder, &part);
    }
    if (painted)
        tex_import_note_toolbox(import);
    return TEX_OK;
}

static tex_status survey(tex_import *import, tex_error *error) {
    (void)error;
    const char *line = tex_line_after(tex_skip_space(import->text));
    const bool named = tex_scan_word(&line, "Name:");
    line += strspn(line, " ");
    tex_import_offer(import, named ? tex_line_after(line) : line, line,
                     named ? tex_line_length(line) : 0);
    return TEX_OK;
}

static tex_status read_gradient(tex_import *import, const void *place, tex_error *error) {
    tex_ramp_builder builder = {.tolerance = import->tolerance};
    const tex_status status = draw_segments(&builder, import, place, error);
    if (status == TEX_OK)
        return tex_ramp_builder_finish(&import->ramp, &builder, tex_ramp_defaults(), error);
    tex_buffer_free(&builder.stops);
    return status;
}

static bool recognises(const tex_import *import) {
    const char *text = import->text;
    return tex_scan_word(&text, "GIMP Gradient");
}

const tex_importer tex_gimp_importer = {recognises, survey, read_gradient};
