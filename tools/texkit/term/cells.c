#include "term/cells.h"

#include "term/picture.h"

#include <stdio.h>
#include <stdlib.h>

#define UPPER_HALF "\u2580"
#define LOWER_HALF "\u2584"

/* A colour is 0xRRGGBB, an index into the 256 colours, or this: the terminal's own. */
enum { DEFAULT_COLOR = -1 };
enum { FIRST_OF_CUBE = 16, CUBE_SIDE = 6, FIRST_GREY = 232, GREYS = 24 };

static const uint8_t *visible_pixel(const tex_image *picture, uint32_t x, int64_t y) {
    if (y < 0 || y >= picture->shape.height)
        return NULL;
    const uint8_t *pixel = (const uint8_t *)tex_image_row(picture, (uint32_t)y) + 4 * (size_t)x;
    return pixel[3] >= TERM_VISIBLE_ALPHA ? pixel : NULL;
}

static int luma(int red, int green, int blue) {
    return (54 * red + 183 * green + 19 * blue) / 256;
}

/* A wrong hue stands out more than a wrong brightness, so it counts for more. */
static int difference(const uint8_t *pixel, int red, int green, int blue) {
    const int r = pixel[0] - red;
    const int g = pixel[1] - green;
    const int b = pixel[2] - blue;
    const int y = luma(r, g, b);
    return 3 * y * y + 2 * (r - g) * (r - g) + (b - y) * (b - y);
}

static int32_t nearest_of_256(const uint8_t *pixel) {
    static const int cube[CUBE_SIDE] = {0, 95, 135, 175, 215, 255};
    int32_t nearest = 0;
    int least = INT32_MAX;
    for (int32_t index = FIRST_OF_CUBE; index < FIRST_GREY + GREYS; index++) {
        const int i = index - FIRST_OF_CUBE;
        const int grey = 8 + 10 * (index - FIRST_GREY);
        const int found = index >= FIRST_GREY
                              ? difference(pixel, grey, grey, grey)
                              : difference(pixel, cube[i / CUBE_SIDE / CUBE_SIDE],
                                           cube[i / CUBE_SIDE % CUBE_SIDE], cube[i % CUBE_SIDE]);
        if (found < least) {
            least = found;
            nearest = index;
        }
    }
    return nearest;
}

static int32_t color_of(const term_window *window, const uint8_t *pixel) {
    if (!pixel)
        return DEFAULT_COLOR;
    return window->true_color ? pixel[0] << 16 | pixel[1] << 8 | pixel[2] : nearest_of_256(pixel);
}

static void set_color(tex_buffer *out, const term_window *window, int layer, int32_t *current,
                      int32_t color) {
    if (color == *current)
        return;
    *current = color;
    char code[48];
    if (color == DEFAULT_COLOR)
        snprintf(code, sizeof code, "\033[%dm", layer + 1);
    else if (window->true_color)
        snprintf(code, sizeof code, "\033[%d;2;%d;%d;%dm", layer, color >> 16, color >> 8 & 0xFF,
                 color & 0xFF);
    else
        snprintf(code, sizeof code, "\033[%d;5;%dm", layer, color);
    tex_buffer_add(out, code);
}

void term_print_color(tex_buffer *out, const term_window *window, term_layer layer,
                      const uint8_t rgb[3]) {
    if (window->display != TERM_DISPLAY_ASCII)
        set_color(out, window, (int)layer, &(int32_t){DEFAULT_COLOR}, color_of(window, rgb));
}

static void print_blocks(tex_buffer *out, const term_window *window, const tex_image *picture,
                         int64_t y) {
    int32_t foreground = DEFAULT_COLOR;
    int32_t background = DEFAULT_COLOR;
    for (uint32_t x = 0; x < picture->shape.width; x++) {
        const int32_t upper = color_of(window, visible_pixel(picture, x, y));
        const int32_t lower = color_of(window, visible_pixel(picture, x, y + 1));
        /* Only the background can be the terminal's own, so it takes the half that is missing. */
        const bool has_upper = upper != DEFAULT_COLOR;
        const int32_t ink = has_upper ? upper : lower;
        if (ink != DEFAULT_COLOR)
            set_color(out, window, TERM_FOREGROUND, &foreground, ink);
        set_color(out, window, TERM_BACKGROUND, &background, has_upper ? lower : DEFAULT_COLOR);
        tex_buffer_add(out, ink == DEFAULT_COLOR ? " " : has_upper ? UPPER_HALF : LOWER_HALF);
    }
    if (foreground != DEFAULT_COLOR)
        tex_buffer_add(out, "\033[0m");
}

/* Black still gets a dot, so that a dark shape keeps its outline. */
static void print_ascii(tex_buffer *out, const tex_image *picture, int64_t y) {
    static const char shades[] = ".:-=+*#%@";
    for (uint32_t x = 0; x < picture->shape.width; x++) {
        int sum = 0;
        int count = 0;
        for (int64_t row = y; row < y + 2; row++) {
            const uint8_t *pixel = visible_pixel(picture, x, row);
            sum += pixel ? luma(pixel[0], pixel[1], pixel[2]) : 0;
            count += pixel != NULL;
        }
        tex_buffer_add_byte(out,
                            count ? shades[sum * (int)(sizeof shades - 1) / (256 * count)] : ' ');
    }
}

void term_print_cells(tex_buffer *out, const term_window *window, const tex_image *picture,
                      int64_t y) {
    if (window->display == TERM_DISPLAY_ASCII)
        print_ascii(out, picture, y);
    else
        print_blocks(out, window, picture, y);
}
