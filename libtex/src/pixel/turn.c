#include "pixel/turn.h"

#include <string.h>

enum { BAND = 32 };

void tex_turn_rows(void *output, const tex_image *image, uint32_t orientation, uint32_t first,
                   uint32_t rows) {
    const tex_shape shape = tex_turned_shape(image->shape, orientation);
    const bool transposed = orientation >= TEX_FIRST_TRANSPOSED;
    const bool from_right = orientation % 4 >= 2, from_below = (orientation - 1) % 4 >= 2;
    const size_t size = tex_pixel_bytes(shape), line = tex_row_bytes(image->shape);
    /* In narrow bands, so that a transposed picture is read from the cache. */
    for (size_t left = 0; left < shape.width; left += BAND) {
        for (size_t y = 0; y < rows; y++) {
            const size_t down = from_below ? shape.height - 1 - first - y : first + y;
            const uint8_t *from =
                (const uint8_t *)image->pixels + down * (transposed ? size : line);
            uint8_t *to = (uint8_t *)output + (y * shape.width + left) * size;
            for (size_t x = left; x < TEX_MIN(left + BAND, shape.width); x++, to += size) {
                const uint8_t *pixel =
                    from + (from_right ? shape.width - 1 - x : x) * (transposed ? line : size);
                if (size == 3)
                    memcpy(to, pixel, 3);
                else
                    memcpy(to, pixel, size);
            }
        }
    }
}
