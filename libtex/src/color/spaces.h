/* The arithmetic of each colour space. The float forms have no calls, so pixel loops vectorise. */
#ifndef TEX_COLOR_SPACES_H
#define TEX_COLOR_SPACES_H

#include "core/cpu.h"

#include <tex/color.h>

#include <math.h>
#include <string.h>

enum { TEX_MISSING_ALPHA = 1 << 3 };

/* The sRGB curve, mirrored below zero. Each costs a pow(): give stored samples a table. */
static inline double tex_linear_from_srgb(double value) {
    const double size = fabs(value);
    return size <= 0.04045 ? value / 12.92 : copysign(pow((size + 0.055) / 1.055, 2.4), value);
}

static inline double tex_srgb_from_linear(double value) {
    const double size = fabs(value);
    return size <= 0.0031308 ? value * 12.92 : copysign(1.055 * pow(size, 1 / 2.4) - 0.055, value);
}

/* table[i] is the linear value of i / (count - 1): 256 entries for 8 bits, 65,536 for 16. */
void tex_fill_linear_table(float *table, size_t count);

/* Oklab (Ottosson, 2020), with the coefficients that CSS Color 4 derives for it. */
static const double tex_cones_from_linear[3][3] = {
    {0.4122214694707628, 0.5363325372617349, 0.0514459932675022},
    {0.2119034958178251, 0.6806995506452345, 0.1073969535369406},
    {0.0883024591900564, 0.2817188391361215, 0.6299787016738223}};
static const double tex_oklab_from_cones[3][3] = {
    {0.2104542683093140, 0.7936177747023054, -0.0040720430116193},
    {1.9779985324311684, -2.4285922420485799, 0.4505937096174110},
    {0.0259040424655478, 0.7827717124575296, -0.8086757549230774}};

/* In both, the output may be the input. */
void tex_transform(double result[3], const double matrix[3][3], const double vector[3]);
void tex_oklab_from_linear(double lab[3], const double rgb[3]);

/* For 0 <= value <= 1e6, within a millionth: a guess from the exponent, then Halley's method. */
TEX_INLINE float tex_cube_rootf(float value) {
    const float x = value > 1e-24F ? value : 1e-24F;
    int32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    bits = (int32_t)((float)bits * (1.0F / 3)) + 0x2a514067;
    float root = 0;
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 2; step++) {
        const float cube = root * root * root;
        root *= (cube + x + x) / (cube + cube + x);
    }
    return root;
}

TEX_INLINE float tex_weighf(const double weights[3], float a, float b, float c) {
    return (float)weights[0] * a + (float)weights[1] * b + (float)weights[2] * c;
}

/* For a pixel in linear light. */
TEX_INLINE void tex_oklab_from_linearf(float lab[3], float red, float green, float blue) {
    const float l = tex_cube_rootf(tex_weighf(tex_cones_from_linear[0], red, green, blue));
    const float m = tex_cube_rootf(tex_weighf(tex_cones_from_linear[1], red, green, blue));
    const float s = tex_cube_rootf(tex_weighf(tex_cones_from_linear[2], red, green, blue));
    lab[0] = tex_weighf(tex_oklab_from_cones[0], l, m, s);
    lab[1] = tex_weighf(tex_oklab_from_cones[1], l, m, s);
    lab[2] = tex_weighf(tex_oklab_from_cones[2], l, m, s);
}

/* The index of the space's hue, or -1. */
static inline int tex_hue_index(tex_space space) {
    if (space == TEX_SPACE_OKLCH)
        return 2;
    return space == TEX_SPACE_HSL || space == TEX_SPACE_HSV ? 0 : -1;
}

/* Into 0 <= hue < 360. */
double tex_wrap_hue(double degrees);

/* Between a lightness with two axes, and one with chroma and a hue in degrees. In place. */
void tex_lch_from_lab(double c[3]);
void tex_lab_from_lch(double c[3]);

/* The colour in sRGB, with each component in 0..1: clipped, or with its chroma lowered as CSS
 * Color 4's binary search does. */
tex_color tex_color_clip(tex_color color);
tex_color tex_color_map_to_srgb(tex_color color);

#endif
