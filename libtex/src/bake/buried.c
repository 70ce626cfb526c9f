/* Padding for occlusion where one solid hides part of another. */
#include "bake/maps.h"

#include <stdlib.h>
#include <string.h>

/* The lightest texel of its island near a black one, if that is at the edge of a black area. */
static uint16_t light_beside(const tex_bake_target *target, const uint16_t *raw, uint32_t x,
                             uint32_t y) {
    enum { AROUND = 2, AREA_TEXELS = 8, SUDDEN = UINT16_MAX / 4 };
    const tex_shape shape = target->raw.shape;
    const uint32_t *islands = target->pass->islands;
    const uint32_t own = islands[(size_t)y * shape.width + x];
    uint16_t lightest = 0;
    size_t black = 0;
    for (size_t row = TEX_MAX(y, AROUND) - AROUND; row <= y + AROUND && row < shape.height; row++) {
        for (size_t i = TEX_MAX(x, AROUND) - AROUND; i <= x + AROUND && i < shape.width; i++) {
            const size_t at = row * shape.width + i;
            black += islands[at] == own && raw[at] == 0;
            lightest = islands[at] == own ? TEX_MAX(lightest, raw[at]) : lightest;
        }
    }
    return black >= AREA_TEXELS && lightest > SUDDEN ? lightest : 0;
}

/* A sampler would mix the black inside a solid into what shows beside it, as a jagged seam. A true
 * shadow deepens gradually, and is left alone. */
tex_status tex_pad_buried(const tex_bake_target *target, tex_error *error) {
    enum { PARTLY_BURIED = UINT16_MAX / 8 };
    const tex_shape shape = target->raw.shape;
    const uint32_t *islands = target->pass->islands;
    uint16_t *padded = target->raw.pixels;
    uint16_t *raw = malloc(tex_pixel_count(shape) * sizeof *raw);
    if (!raw)
        return TEX_FAIL_MEMORY(error);
    memcpy(raw, padded, tex_pixel_count(shape) * sizeof *raw);
    for (size_t at = 0; shape.width > 0 && at < tex_pixel_count(shape); at++) {
        if (raw[at] > 0 || !islands[at])
            continue;
        const uint32_t x = (uint32_t)(at % shape.width);
        const uint32_t y = (uint32_t)(at / shape.width);
        const uint16_t light = light_beside(target, raw, x, y);
        for (int64_t i = 0; i < 9 && light > 0; i++) {
            const size_t beside =
                (size_t)tex_edge_index(y + i / 3 - 1, shape.height, TEX_EDGE_CLAMP) * shape.width +
                tex_edge_index(x + i % 3 - 1, shape.width, TEX_EDGE_CLAMP);
            if (islands[beside] == islands[at] && raw[beside] + PARTLY_BURIED < light)
                padded[beside] = TEX_MAX(padded[beside], light);
        }
    }
    free(raw);
    return TEX_OK;
}
