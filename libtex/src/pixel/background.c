#include "pixel/background.h"

bool tex_alpha_cuts_out(const tex_image *normals, tex_layout layout) {
    enum { GRID = 61, LEAST_SHOWN = GRID * GRID / 100 };
    if (normals->shape.channels < 4 || layout == TEX_LAYOUT_AG)
        return false;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < GRID * GRID && shown < LEAST_SHOWN; i++) {
        float pixel[4];
        tex_image_pixel(normals, i % GRID * normals->shape.width / GRID,
                        i / GRID * normals->shape.height / GRID, pixel);
        shown += pixel[3] > 0;
    }
    return shown == LEAST_SHOWN;
}

static bool is_black(const void *pixel, tex_sample sample) {
    const uint8_t *narrow = pixel;
    const uint16_t *wide = pixel;
    if (sample == TEX_SAMPLE_U8)
        return TEX_MAX(narrow[0], TEX_MAX(narrow[1], narrow[2])) <= TEX_DARKEST_BACKGROUND;
    if (sample == TEX_SAMPLE_U16)
        return TEX_MAX(wide[0], TEX_MAX(wide[1], wide[2])) <= TEX_DARKEST_BACKGROUND * 257 + 128;
    return tex_is_background(pixel, false);
}

/* Black needs two dark bytes in a row, which vectors rule out quickly whatever the channels. */
static bool has_dark_pair(const uint8_t *bytes, size_t size) {
    uint8_t least = UINT8_MAX;
    for (size_t i = 0; i + 1 < size; i++) {
        const uint8_t lighter = TEX_MAX(bytes[i], bytes[i + 1]);
        least = TEX_MIN(least, lighter);
    }
    return least <= TEX_DARKEST_BACKGROUND;
}

size_t tex_next_black(const void *pixels, tex_shape shape, size_t first, size_t count) {
    enum { RUN = 1024 };
    const size_t pixel_bytes = tex_pixel_bytes(shape);
    for (size_t i = first; i < count; i++) {
        const uint8_t *pixel = (const uint8_t *)pixels + i * pixel_bytes;
        const size_t run = TEX_MIN(count - i, (size_t)RUN);
        if (i % RUN == 0 && shape.sample == TEX_SAMPLE_U8 &&
            !has_dark_pair(pixel, run * pixel_bytes))
            i += run - 1;
        else if (is_black(pixel, shape.sample))
            return i;
    }
    return count;
}
