/* Several pictures in one image, each over its label. */
#include "core/image.h"
#include "core/text.h"
#include "render/colors.h"
#include "render/font.h"
#include "render/preview.h"
#include "render/system_fonts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 4, MOST_LETTERS = 96 };

/* In the font's units. */
static const float STROKE_RADIUS = 0.62F;
static const float BAND_HEIGHT = 30;
static const float PLATE_RADIUS = 11;
static const float EM = 15;         /* of a system font, whose capitals then match the built-in's */
static const float BASELINE = 5.2F; /* below the plate's middle, which centres Han characters */
/* In pixels a unit. Smaller letters could not be read. */
static const float LEAST_SCALE = 0.7F;

/* Light letters on a dark plate can be read on any background, a transparent one included. */
static const float PLATE[3] = {0.14F, 0.15F, 0.18F};
static const float INK[3] = {0.96F, 0.96F, 0.95F};

typedef struct label {
    tex_letter *letters;
    size_t count;
    float width; /* in units */
    float scale; /* pixels a unit */
} label;

typedef struct cell {
    uint32_t x, y, width, height;
} cell;

/* The built-in font has no accents, so it draws Latin-1 letters without theirs. */
static unsigned char built_in_glyph(uint32_t code) {
    static const char plain[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    const bool accented = code >= 0xC0 && code <= TEX_LAST_OF_LATIN_1;
    return accented ? (unsigned char)plain[code - 0xC0] : code < 0x80 ? (unsigned char)code : 0;
}

static float advance_of(tex_letter letter) {
    return letter.face ? letter.advance * EM : TEX_GLYPH_WIDTH;
}

/* Shrinks the letters to fit `width` pixels, and then drops the first ones, since labels differ at
 * their ends. */
static void fit_label(label *text, float scale, uint32_t width) {
    for (size_t i = 0; i < text->count; i++)
        text->width += advance_of(text->letters[i]);
    text->scale = tex_clampf((float)width / (text->width + 2 * PLATE_RADIUS), LEAST_SCALE, scale);
    const float room = (float)width / text->scale - 2 * PLATE_RADIUS + 0.09F;
    bool cut = text->count == MOST_LETTERS;
    for (; text->count > 0 && text->width > room; text->count--, cut = true)
        text->width -= advance_of(*text->letters++);
    for (size_t i = 0; cut && text->count > 4 && i < 2; i++) {
        text->width += TEX_GLYPH_WIDTH - advance_of(text->letters[i]);
        text->letters[i] = (tex_letter){.code = '.'};
    }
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
static void paint_plate_and_strokes(float rgba[4], const label *text, float x, float y) {
    const float half_width = text->width / 2;
    const float beyond_end = fmaxf(fabsf(x) - half_width + 1, 0);
    paint_over(rgba, PLATE, (PLATE_RADIUS - hypotf(beyond_end, y)) * text->scale);
    if (fabsf(x) >= half_width)
        return;
    size_t index = 0;
    float start = 0;
    while (index + 1 < text->count && x + half_width >= start + advance_of(text->letters[index]))
        start += advance_of(text->letters[index++]);
    if (text->letters[index].face)
        return;
    const float distance = tex_glyph_distance(built_in_glyph(text->letters[index].code),
                                              x + half_width - start, y + TEX_GLYPH_HEIGHT / 2.0F);
    paint_over(rgba, INK, (STROKE_RADIUS - distance) * text->scale);
}

static char *pixel_at(const tex_image *image, uint32_t x, uint32_t y) {
    return (char *)tex_image_row(image, y) + (size_t)x * 4 * tex_sample_bytes(image->shape.sample);
}

static tex_status draw_label(const tex_image *sheet, cell band, label *text, tex_error *error) {
    fit_label(text, (float)band.height / BAND_HEIGHT, band.width);
    const tex_ink ink = {calloc(band.width, band.height), band.width, band.height};
    if (!ink.pixels)
        return TEX_FAIL_MEMORY(error);
    const float middle = 0.42F * (float)band.height;
    float pen = ((float)band.width - text->width * text->scale) / 2;
    tex_status status = TEX_OK;
    for (size_t i = 0; i < text->count && status == TEX_OK; i++) {
        if (text->letters[i].face)
            status =
                tex_draw_letter(&ink, text->letters[i], pen,
                                roundf(middle + BASELINE * text->scale), EM * text->scale, error);
        pen += advance_of(text->letters[i]) * text->scale;
    }
    for (uint32_t y = 0; text->count && y < band.height; y++) {
        for (uint32_t x = 0; x < band.width; x++) {
            float rgba[4];
            tex_image_pixel(sheet, band.x + x, band.y + y, rgba);
            paint_plate_and_strokes(rgba, text,
                                    ((float)x + 0.5F - (float)band.width / 2) / text->scale,
                                    (middle - (float)y - 0.5F) / text->scale);
            paint_over(rgba, INK, (float)ink.pixels[(size_t)y * band.width + x] / UINT8_MAX - 0.5F);
            tex_store_samples(pixel_at(sheet, band.x + x, band.y + y), rgba, 4,
                              sheet->shape.sample);
        }
    }
    free(ink.pixels);
    return status;
}

/* Of a text with too many, it keeps the last. */
static size_t decode_letters(tex_letter letters[MOST_LETTERS], const char *text) {
    size_t count = 0;
    for (const char *cursor = text; *cursor; count++)
        tex_next_character(&cursor);
    for (; count > MOST_LETTERS; count--)
        tex_next_character(&text);
    for (size_t i = 0; i < count; i++)
        letters[i] = (tex_letter){.code = tex_next_character(&text)};
    return count;
}

/* A sheet in Latin-1 alone uses the built-in font, and so is the same on every machine. */
static tex_status draw_labels(const tex_image *sheet, cell band, const char *const *texts,
                              size_t count, tex_error *error) {
    tex_letter *letters = calloc(count, MOST_LETTERS * sizeof *letters);
    label *labels = calloc(count, sizeof *labels);
    tex_status status = letters && labels ? TEX_OK : TEX_FAIL_MEMORY(error);
    size_t total = 0;
    for (size_t i = 0; i < count && status == TEX_OK; i++) {
        labels[i].letters = letters + total;
        labels[i].count = decode_letters(labels[i].letters, texts[i] ? texts[i] : "");
        total += labels[i].count;
    }
    tex_typeface *faces = NULL;
    if (status == TEX_OK)
        status = tex_find_typefaces(&faces, letters, total, error);
    const size_t columns = sheet->shape.width / band.width;
    for (size_t i = 0; i < count && status == TEX_OK; i++) {
        const cell own = {(uint32_t)(i % columns) * band.width,
                          band.y + (uint32_t)(i / columns) * (band.y + band.height), band.width,
                          band.height};
        status = draw_label(sheet, own, &labels[i], error);
    }
    tex_typefaces_free(faces);
    free(labels);
    free(letters);
    return status;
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
    }
    const tex_status status =
        draw_labels(sheet, (cell){0, area.height, area.width, band}, labels, count, error);
    if (status != TEX_OK)
        tex_image_free(sheet);
    return status;
}
