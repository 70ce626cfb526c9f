/* A normal map whose truth is known, for the suites that judge or damage one. */
#ifndef TEST_CHECK_RELIEF_H
#define TEST_CHECK_RELIEF_H

#include "support/support.h"

#include <tex/normal.h>

#include <math.h>

/* The exact normals of a tiling sum of waves, as 16-bit rgb with green up. */
static inline tex_image wavy_normals(uint32_t side, double steepness, uint64_t seed) {
    enum { WAVES = 12 };
    double across[WAVES], up[WAVES], phase[WAVES];
    for (int i = 0; i < WAVES; i++) {
        across[i] = (double)random_below(&seed, 6) + 1;
        up[i] = ((double)random_below(&seed, 6) + 1) * (i % 2 ? 1 : -1);
        phase[i] = random_unit(&seed) * 2 * TEX_PI;
    }
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){side, side, 3, TEX_SAMPLE_U16}, &last_error));
    uint16_t *stored = image.pixels;
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            double n[3] = {0, 0, 1};
            for (int i = 0; i < WAVES; i++) {
                const double angle = (across[i] * x - up[i] * y) * 2 * TEX_PI / side + phase[i];
                const double slope = steepness * cos(angle) / hypot(across[i], up[i]) / 2;
                n[0] -= slope * across[i];
                n[1] -= slope * up[i];
            }
            const double length = sqrt(n[0] * n[0] + n[1] * n[1] + 1);
            for (int c = 0; c < 3; c++)
                *stored++ = (uint16_t)((n[c] / length + 1) / 2 * UINT16_MAX + 0.5);
        }
    }
    return image;
}

static inline tex_image packed_as(const tex_image *normals, tex_layout layout, tex_green green,
                                  tex_bits bits) {
    tex_pack_params params = tex_pack_defaults();
    params.layout = layout;
    params.green = green;
    params.bits = bits;
    tex_image packed;
    ASSERT_OK(tex_normal_pack(&packed, normals, &params, &last_error));
    return packed;
}

#endif
