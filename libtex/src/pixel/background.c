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
