#include "render/checker.h"

#include <math.h>
#include <string.h>

enum { SQUARES = 8, SQUARE_SIDE = 128, GLYPH_WIDTH = 36, GLYPH_HEIGHT = 60 };

/* One stroke a digit, as column and row on a grid of 5 by 9 points. */
static const char *const STROKES[10] = {
    "103041473818070110",         "122028",   "01103041430848",
    "01103041433424344547381807", "38300646", "400004344547381807",
    "30100107183847453404",       "004018",   "14030110304143341405071838474534",
    "18384741301001031444"};

static const struct {
    float grid_step, stroke_radius; /* in texels */
    float light, dark;              /* the squares' share of their hue */
    uint8_t ink[3];
} STYLE = {
    .grid_step = 6, .stroke_radius = 3.5F, .light = 0.3F, .dark = 0.75F, .ink = {24, 26, 32}};

/* A hue a column, so that the direction of u shows even where numbers are too small to read. */
static const uint8_t HUES[SQUARES][3] = {{232, 80, 72},   {240, 144, 48}, {232, 200, 40},
                                         {104, 188, 72},  {40, 184, 168}, {64, 148, 232},
                                         {132, 112, 232}, {216, 96, 192}};

static float distance_to_stroke(const char *stroke, float x, float y) {
    float nearest = INFINITY;
    for (const char *point = stroke; point[2]; point += 2) {
        const float from[2] = {x - (float)(point[0] - '0'), y - (float)(point[1] - '0')};
        const float run[2] = {(float)(point[2] - point[0]), (float)(point[3] - point[1])};
        const float share = tex_clampf(
            (from[0] * run[0] + from[1] * run[1]) / (run[0] * run[0] + run[1] * run[1]), 0, 1);
        const float away[2] = {from[0] - share * run[0], from[1] - share * run[1]};
        nearest = TEX_MIN(nearest, away[0] * away[0] + away[1] * away[1]);
    }
    return sqrtf(nearest);
}

static void draw_digit(const tex_image *image, uint32_t digit, uint32_t left, uint32_t top) {
    for (uint32_t y = 0; y < GLYPH_HEIGHT; y++) {
        uint8_t *pixel = (uint8_t *)tex_image_row(image, top + y) + (size_t)3 * left;
        for (uint32_t x = 0; x < GLYPH_WIDTH; x++, pixel += 3) {
            const float distance =
                distance_to_stroke(STROKES[digit], ((float)x + 0.5F) / STYLE.grid_step - 1,
                                   ((float)y + 0.5F) / STYLE.grid_step - 1);
            const float cover =
                tex_clampf(STYLE.stroke_radius + 0.5F - distance * STYLE.grid_step, 0, 1);
            for (size_t c = 0; c < 3; c++)
                pixel[c] =
                    (uint8_t)((float)pixel[c] + (float)(STYLE.ink[c] - pixel[c]) * cover + 0.5F);
        }
    }
}

static void draw_square(const tex_image *image, uint32_t column, uint32_t row) {
    const float share = (column + row) % 2 ? STYLE.dark : STYLE.light;
    uint8_t color[3];
    for (size_t c = 0; c < 3; c++)
        color[c] = (uint8_t)(UINT8_MAX - (float)(UINT8_MAX - HUES[column][c]) * share);
    for (uint32_t y = 0; y < SQUARE_SIDE; y++) {
        uint8_t *pixels = tex_image_row(image, row * SQUARE_SIDE + y);
        for (size_t x = 0; x < SQUARE_SIDE; x++)
            memcpy(pixels + 3 * ((size_t)column * SQUARE_SIDE + x), color, sizeof color);
    }
    const uint32_t number = row * SQUARES + column + 1;
    const uint32_t middle = column * SQUARE_SIDE + SQUARE_SIDE / 2;
    const uint32_t top = row * SQUARE_SIDE + (SQUARE_SIDE - GLYPH_HEIGHT) / 2;
    if (number >= 10)
        draw_digit(image, number / 10, middle - GLYPH_WIDTH, top);
    draw_digit(image, number % 10, number >= 10 ? middle : middle - GLYPH_WIDTH / 2, top);
}

tex_status tex_uv_checker(tex_image *image, tex_error *error) {
    const uint32_t side = SQUARES * SQUARE_SIDE;
    TEX_TRY(tex_image_create(image, (tex_shape){side, side, 3, TEX_SAMPLE_U8}, error));
    for (uint32_t i = 0; i < SQUARES * SQUARES; i++)
        draw_square(image, i % SQUARES, i / SQUARES);
    return TEX_OK;
}
