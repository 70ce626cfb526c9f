/* Several pictures in one image, each over its label. */
#include "core/image.h"
#include "render/colors.h"
#include "render/font.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 4, MOST_LETTERS = 96 };

/* In the font's units. */
static const float STROKE_RADIUS = 0.62F;
static const float BAND_HEIGHT = 30;
static const float PLATE_RADIUS = 11;
/* In pixels a unit. Smaller letters could not be read. */
static const float LEAST_SCALE = 0.7F;

/* Light letters on a dark plate can be read on any background, a transparent one included. */
static const float PLATE[3] = {0.14F, 0.15F, 0.18F};
static const float INK[3] = {0.96F, 0.96F, 0.95F};

typedef struct label {
    unsigned char letters[MOST_LETTERS];
    size_t count;
    float scale; /* pixels a unit */
} label;

typedef struct cell {
    uint32_t x, y, width, height;
} cell;

/* The font has no accents, so Latin-1 letters are drawn without theirs. */
static unsigned char letter_at(const unsigned char *text) {
    static const char plain[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    return text[0] == 0xC3 && (text[1] & 0xC0) == 0x80 ? (unsigned char)plain[text[1] & 0x3F]
                                                       : text[0];
}

/* Shrinks the letters to fit `width` pixels, and then drops the first ones, since labels differ at
 * their ends. */
static label fit_label(const char *text, float scale, uint32_t width) {
    label fitted = {0};
    const unsigned char *next = (const unsigned char *)text + strlen(text);
    unsigned char *first = fitted.letters + MOST_LETTERS;
    while (next > (const unsigned char *)text && first > fitted.letters) {
        const bool continues_letter = (*--next & 0xC0) == 0x80;
        if (!continues_letter)
            *--first = letter_at(next);
    }
    const size_t count = (size_t)(fitted.letters + MOST_LETTERS - first);
    const float units = (float)count * TEX_GLYPH_WIDTH + 2 * PLATE_RADIUS;
    fitted.scale = tex_clampf((float)width / units, LEAST_SCALE, scale);
    const size_t room = (size_t)fmaxf(
        ((float)width / fitted.scale - 2 * PLATE_RADIUS) / TEX_GLYPH_WIDTH + 0.01F, 0);
    fitted.count = TEX_MIN(count, room);
    memmove(fitted.letters, fitted.letters + MOST_LETTERS - fitted.count, fitted.count);
    if (fitted.count > 4 && (count > room || next > (const unsigned char *)text))
        memset(fitted.letters, '.', 2);
    return fitted;
}

/* `depth` is how many pixels inside the shape this one lies. */
static void paint_over(float rgba[4], const float color[3], float depth) {
    const float cover = tex_clampf(depth + 0.5F, 0, 1);
    if (cover == 0)
        return;
    rgba[3] = cover + rgba[3] * (1 - cover);
    for (size_t c = 0; c < 3; c++)
        rgba[c] += (color[c] - rgba[c]) * cover / rgba[3];
}

/* (x, y) is in units from the label's centre. */
static void paint_label(float rgba[4], const label *text, float x, float y) {
    const float half_width = (float)text->count * TEX_GLYPH_WIDTH / 2;
    const float beyond_end = fmaxf(fabsf(x) - half_width + 1, 0);
    paint_over(rgba, PLATE, (PLATE_RADIUS - hypotf(beyond_end, y)) * text->scale);
    if (fabsf(x) >= half_width)
        return;
    const size_t index = TEX_MIN((size_t)((x + half_width) / TEX_GLYPH_WIDTH), text->count - 1);
    const float distance =
        tex_glyph_distance(text->letters[index], x + half_width - (float)index * TEX_GLYPH_WIDTH,
                           y + TEX_GLYPH_HEIGHT / 2.0F);
    paint_over(rgba, INK, (STROKE_RADIUS - distance) * text->scale);
}

static char *pixel_at(const tex_image *image, uint32_t x, uint32_t y) {
    return (char *)tex_image_row(image, y) + (size_t)x * 4 * tex_sample_bytes(image->shape.sample);
}

static void draw_label(const tex_image *sheet, cell band, const char *text) {
    const label fitted = fit_label(text, (float)band.height / BAND_HEIGHT, band.width);
    for (uint32_t y = 0; fitted.count && y < band.height; y++) {
        for (uint32_t x = 0; x < band.width; x++) {
            float rgba[4];
            tex_image_pixel(sheet, band.x + x, band.y + y, rgba);
            paint_label(rgba, &fitted, ((float)x + 0.5F - (float)band.width / 2) / fitted.scale,
                        (0.42F * (float)band.height - (float)y - 0.5F) / fitted.scale);
            tex_store_samples(pixel_at(sheet, band.x + x, band.y + y), rgba, 4,
                              sheet->shape.sample);
        }
    }
}

static void place_picture(const tex_image *sheet, cell area, const tex_image *picture) {
    const uint32_t left = area.x + (area.width - picture->shape.width) / 2;
    const uint32_t top = area.y + (area.height - picture->shape.height) / 2;
    for (uint32_t y = 0; y < picture->shape.height; y++)
        memcpy(pixel_at(sheet, left, top + y), tex_image_row(picture, y),
               tex_row_bytes(picture->shape));
}

static tex_status measure(cell *largest, const tex_image *pictures, size_t count,
                          tex_error *error) {
    if (count == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "a sheet needs at least one picture");
    for (size_t i = 0; i < count; i++) {
        const tex_shape shape = pictures[i].shape;
        TEX_TRY(tex_check_image(&pictures[i], error));
        if (shape.channels != 4 || shape.sample != pictures[0].shape.sample)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "a sheet's pictures must all be RGBA, at one depth");
        largest->width = TEX_MAX(largest->width, shape.width);
        largest->height = TEX_MAX(largest->height, shape.height);
    }
    return TEX_OK;
}

tex_status tex_preview_sheet(tex_image *sheet, const tex_image *pictures, const char *const *labels,
                             size_t count, tex_color background, tex_error *error) {
    *sheet = (tex_image){0};
    cell area = {0};
    TEX_TRY(measure(&area, pictures, count, error));
    const uint32_t band = (uint32_t)ceilf(BAND_HEIGHT * fmaxf((float)area.width / 360, 0.8F));
    const size_t rows = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    const size_t columns = (count + rows - 1) / rows;
    TEX_TRY(tex_check_size(columns * area.width, rows * (area.height + band), error));
    const tex_shape shape = {(uint32_t)columns * area.width, (uint32_t)rows * (area.height + band),
                             4, pictures[0].shape.sample};
    TEX_TRY(tex_image_create(sheet, shape, error));
    float rgba[4];
    tex_stored_color(background, rgba);
    tex_fill_pixels(sheet->pixels, tex_pixel_count(shape), rgba, shape.sample);
    for (size_t i = 0; i < count; i++) {
        area.x = (uint32_t)(i % columns) * area.width;
        area.y = (uint32_t)(i / columns) * (area.height + band);
        place_picture(sheet, area, &pictures[i]);
        draw_label(sheet, (cell){area.x, area.y + area.height, area.width, band},
                   labels[i] ? labels[i] : "");
    }
    return TEX_OK;
}
