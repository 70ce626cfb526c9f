/* Quarter turns and mirror images, numbered 1 to 8 as Exif's orientations are. */
#ifndef TEX_PIXEL_TURN_H
#define TEX_PIXEL_TURN_H

#include "core/image.h"

enum { TEX_FIRST_TRANSPOSED = 5, TEX_LAST_ORIENTATION = 8 };

static inline tex_shape tex_turned_shape(tex_shape shape, uint32_t orientation) {
    return orientation < TEX_FIRST_TRANSPOSED
               ? shape
               : (tex_shape){shape.height, shape.width, shape.channels, shape.sample};
}

/* Writes `rows` rows of the turned picture, from `first` on. */
void tex_turn_rows(void *output, const tex_image *image, uint32_t orientation, uint32_t first,
                   uint32_t rows);

#endif
