#include "maps/framing.h"

#include "io/evidence.h"
#include "pixel/warp.h"

#include <math.h>
#include <string.h>

enum { COORDINATES = 8 };

static bool scan_whole(const char **cursor, uint32_t *value) {
    const char *digit = tex_skip_space(*cursor), *first = digit;
    for (*value = 0; *digit >= '0' && *digit <= '9' && *value <= TEX_MAX_SIDE; digit++)
        *value = 10 * *value + (uint32_t)(*digit - '0');
    *cursor = digit;
    return digit > first && *value <= TEX_MAX_SIDE;
}

tex_status tex_parse_crop(void *field, const char *text, tex_error *error) {
    tex_crop crop = {0};
    const char *cursor = text;
    bool sound = scan_whole(&cursor, &crop.width) &&
                 (tex_scan_word(&cursor, "x") || tex_scan_word(&cursor, "\u00D7")) &&
                 scan_whole(&cursor, &crop.height) && crop.width && crop.height;
    if (sound && tex_scan_word(&cursor, "+"))
        sound = scan_whole(&cursor, &crop.x) && tex_scan_word(&cursor, "+") &&
                scan_whole(&cursor, &crop.y);
    if (!sound || *tex_skip_space(cursor))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is not a crop; use WIDTHxHEIGHT+X+Y, such as 512x256+100+0", text);
    *(tex_crop *)field = crop;
    return TEX_OK;
}

void tex_format_crop(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_crop *crop = field;
    tex_format_text(text, TEX_TEXT_SIZE, "%ux%u+%u+%u", crop->width, crop->height, crop->x,
                    crop->y);
}

static bool has_corners(const float corners[COORDINATES]) {
    bool any = false;
    for (size_t i = 0; i < COORDINATES; i++)
        any = any || corners[i] != 0;
    return any;
}

static tex_status take_corners(tex_point points[4], const float corners[COORDINATES],
                               tex_error *error) {
    for (size_t i = 0; i < 4; i++)
        points[i] = (tex_point){(double)corners[2 * i], (double)corners[2 * i + 1]};
    for (size_t i = 0; i < 4; i++) {
        const tex_point a = points[i], b = points[(i + 1) % 4], c = points[(i + 2) % 4];
        if (!((b.x - a.x) * (c.y - b.y) > (b.y - a.y) * (c.x - b.x)))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "the corners are not those of a rectangle in any view; give them "
                            "clockwise, from the top left");
    }
    return TEX_OK;
}

tex_status tex_parse_corners(void *field, const char *text, tex_error *error) {
    double numbers[COORDINATES];
    if (tex_parse_numbers(numbers, COORDINATES, text) != COORDINATES)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%s\" is not four corners; give eight numbers, X,Y for each, clockwise "
                        "from the top left",
                        text);
    float corners[COORDINATES];
    for (size_t i = 0; i < COORDINATES; i++)
        corners[i] = (float)tex_clamp(numbers[i], -TEX_MAX_SIDE, 2 * TEX_MAX_SIDE);
    TEX_TRY(take_corners((tex_point[4]){{0}}, corners, error));
    memcpy(field, corners, sizeof corners);
    return TEX_OK;
}

void tex_format_corners(const void *field, char text[TEX_TEXT_SIZE]) {
    for (size_t i = 0, length = 0; i < COORDINATES; i++, length = strlen(text))
        tex_format_text(text + length, TEX_TEXT_SIZE - length, "%s%s", i ? "," : "",
                        tex_decimal_of_float(((const float *)field)[i]).text);
}

bool tex_framing_turns(const tex_framing *framing) {
    return has_corners(framing->corners) || fmodf(framing->rotate, 360) != 0;
}

/* The picture so far: its size in pixels, and where those lie in the source's. */
typedef struct frame {
    tex_point size;
    tex_homography view;
} frame;

static double distance(tex_point a, tex_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Each side of the result is the longer of the two that it was, so no detail is lost. */
static tex_status apply_corners(frame *picture, const float corners[COORDINATES],
                                tex_error *error) {
    tex_point p[4];
    TEX_TRY(take_corners(p, corners, error));
    for (size_t i = 0; i < 4; i++) {
        if (p[i].x < 0 || p[i].y < 0 || p[i].x > picture->size.x || p[i].y > picture->size.y)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "the corner %g,%g lies outside its %gx%g pixels; move it in", p[i].x,
                            p[i].y, picture->size.x, picture->size.y);
    }
    const tex_point size = {fmax(1, round(fmax(distance(p[0], p[1]), distance(p[3], p[2])))),
                            fmax(1, round(fmax(distance(p[0], p[3]), distance(p[1], p[2]))))};
    *picture = (frame){
        size, tex_compose(tex_quadrilateral(p), tex_rectangle(0, 0, 1 / size.x, 1 / size.y))};
    return TEX_OK;
}

static tex_status apply_crop(frame *picture, tex_crop crop, tex_error *error) {
    if ((double)crop.x + crop.width > picture->size.x ||
        (double)crop.y + crop.height > picture->size.y)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "the crop %ux%u+%u+%u reaches past its %gx%g pixels; use a smaller one",
                        crop.width, crop.height, crop.x, crop.y, picture->size.x, picture->size.y);
    *picture = (frame){{crop.width, crop.height},
                       tex_compose(picture->view, tex_rectangle(crop.x, crop.y, 1, 1))};
    return TEX_OK;
}

/* Keeps the largest rectangle of the picture's own proportions, on its side if that is nearer. */
static void apply_rotation(frame *picture, double degrees) {
    const double cosine = cos(degrees * TEX_PI / 180), sine = sin(degrees * TEX_PI / 180);
    const tex_point old = picture->size,
                    shape = fabs(sine) > fabs(cosine) ? (tex_point){old.y, old.x} : old;
    const double scale = fmin(old.x / (shape.x * fabs(cosine) + shape.y * fabs(sine)),
                              old.y / (shape.x * fabs(sine) + shape.y * fabs(cosine)));
    const tex_point size = {fmax(1, floor(shape.x * scale + 1e-6)),
                            fmax(1, floor(shape.y * scale + 1e-6))};
    const tex_homography turn = tex_affine((tex_point){cosine, -sine}, (tex_point){sine, cosine},
                                           (tex_point){old.x / 2, old.y / 2});
    *picture = (frame){size, tex_compose(tex_compose(picture->view, turn),
                                         tex_rectangle(-size.x / 2, -size.y / 2, 1, 1))};
}

tex_status tex_stream_frame(tex_stream *stream, const tex_framing *framing, tex_shape of,
                            tex_error *error) {
    const bool turns = tex_framing_turns(framing), slanted = has_corners(framing->corners);
    if (!turns && !framing->crop.width)
        return TEX_OK;
    frame picture = {{of.width, of.height}, tex_rectangle(0, 0, 1, 1)};
    if (slanted)
        TEX_TRY(tex_at(stream->name, apply_corners(&picture, framing->corners, error), error));
    if (framing->crop.width)
        TEX_TRY(tex_at(stream->name, apply_crop(&picture, framing->crop, error), error));
    apply_rotation(&picture, (double)framing->rotate);
    if (turns)
        TEX_TRY(tex_stream_settle(stream, (tex_meaning){0},
                                  TEX_ASPECT_ROLE | TEX_ASPECT_LAYOUT | TEX_ASPECT_GREEN, error));
    const bool copies = !slanted && fmodf(framing->rotate, 90) == 0;
    if (!copies)
        TEX_TRY(tex_stream_pad_if_color(stream, TEX_EDGE_CLAMP, error));
    const tex_warp warp = {
        .view = tex_compose(
            tex_compose(tex_rectangle(0, 0, 1.0 / of.width, 1.0 / of.height), picture.view),
            tex_rectangle(0, 0, picture.size.x, picture.size.y)),
        .copies = copies,
        .keeps_vectors = !turns};
    return tex_stream_warp(
        stream, &warp, (uint32_t)fmax(1, round(picture.size.x * stream->shape.width / of.width)),
        (uint32_t)fmax(1, round(picture.size.y * stream->shape.height / of.height)), error);
}
