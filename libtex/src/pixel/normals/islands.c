#include "pixel/normals/islands.h"

#include "pixel/background.h"
#include "pixel/normals/thresholds.h"

#include <stdlib.h>
#include <string.h>

enum { BLACK = 1, BLACK_OR_CLEAR = 2 };

static uint8_t backgrounds_near(const tex_image *image, tex_sample_place at, uint32_t reach) {
    uint8_t kinds = 0;
    for (int64_t i = 0; i < 9 && !(kinds & BLACK); i++) {
        float pixel[4];
        tex_image_pixel(
            image, tex_edge_index(at.x + (i % 3 - 1) * reach, image->shape.width, TEX_EDGE_CLAMP),
            tex_edge_index(at.y + (i / 3 - 1) * reach, image->shape.height, TEX_EDGE_CLAMP), pixel);
        kinds |= tex_is_background(pixel, false) ? BLACK : 0;
        kinds |= tex_is_background(pixel, true) ? BLACK_OR_CLEAR : 0;
    }
    return kinds;
}

tex_status tex_islands_take(tex_islands *islands, const tex_image *image, uint32_t border,
                            tex_error *error) {
    *islands = (tex_islands){0};
    TEX_TRY(tex_samples_take(&islands->all, image, limits.samples.count, error));
    const size_t count = islands->all.count;
    islands->backgrounds = calloc(count, 1);
    if (!islands->backgrounds || tex_samples_create(&islands->inner, count, error) != TEX_OK) {
        tex_islands_free(islands);
        return TEX_FAIL_MEMORY(error);
    }
    /* Most images have no background, and then the neighbours need not be read. */
    bool any = false;
    for (size_t i = 0; i < count && !any; i++)
        any = tex_is_background(islands->all.pixels[i], true);
    for (size_t i = 0; i < count && any; i++)
        islands->backgrounds[i] =
            backgrounds_near(image, tex_place_of_sample(image->shape, i, count), border);
    return TEX_OK;
}

static void leave_out(tex_islands *islands, uint8_t kinds) {
    tex_samples *inner = &islands->inner;
    inner->count = 0;
    for (size_t i = 0; i < islands->all.count; i++) {
        if (!(islands->backgrounds[i] & kinds))
            memcpy(inner->pixels[inner->count++], islands->all.pixels[i], sizeof *inner->pixels);
    }
}

void tex_islands_narrow(tex_islands *islands, bool alpha_cuts_out) {
    leave_out(islands, alpha_cuts_out ? BLACK_OR_CLEAR : BLACK);
    if ((float)islands->inner.count <=
        limits.samples.least_island_share * (float)islands->all.count)
        leave_out(islands, 0);
}

void tex_islands_free(tex_islands *islands) {
    tex_samples_free(&islands->all);
    tex_samples_free(&islands->inner);
    free(islands->backgrounds);
}
