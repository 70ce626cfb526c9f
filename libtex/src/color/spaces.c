/* Conversions between colour spaces, and into the sRGB gamut, after CSS Color 4. */
#include "color/spaces.h"

#include "core/common.h"

void tex_transform(double result[3], const double matrix[3][3], const double vector[3]) {
    const double x = vector[0];
    const double y = vector[1];
    const double z = vector[2];
    for (int i = 0; i < 3; i++)
        result[i] = matrix[i][0] * x + matrix[i][1] * y + matrix[i][2] * z;
}

void tex_fill_linear_table(float *table, size_t count) {
    for (size_t i = 0; i < count; i++)
        table[i] = (float)tex_linear_from_srgb((double)i / (double)(count - 1));
}

void tex_oklab_from_linear(double lab[3], const double rgb[3]) {
    tex_transform(lab, tex_cones_from_linear, rgb);
    for (int i = 0; i < 3; i++)
        lab[i] = cbrt(lab[i]);
    tex_transform(lab, tex_oklab_from_cones, lab);
}

/* The output may be the input. */
static void linear_from_oklab(double rgb[3], const double lab[3]) {
    static const double cones_from_oklab[3][3] = {{1, 0.3963377773761749, 0.2158037573099136},
                                                  {1, -0.1055613458156586, -0.0638541728258133},
                                                  {1, -0.0894841775298119, -1.2914855480194092}};
    static const double linear_from_cones[3][3] = {
        {4.0767416360759601, -3.3077115392580647, 0.2309699031821046},
        {-1.2684379732850317, 2.6097573492876887, -0.3413193760026572},
        {-0.0041960761386755, -0.7034186179359360, 1.7076146940746113}};
    tex_transform(rgb, cones_from_oklab, lab);
    for (int i = 0; i < 3; i++)
        rgb[i] = rgb[i] * rgb[i] * rgb[i];
    tex_transform(rgb, linear_from_cones, rgb);
}

double tex_wrap_hue(double degrees) {
    const double turned = fmod(degrees, 360);
    return turned < 0 ? fmod(turned + 360, 360) : turned;
}

void tex_lch_from_lab(double c[3]) {
    const double chroma = hypot(c[1], c[2]);
    c[2] = chroma < 1e-12 ? 0 : tex_wrap_hue(atan2(c[2], c[1]) * 180 / TEX_PI);
    c[1] = chroma;
}

void tex_lab_from_lch(double c[3]) {
    const double angle = c[2] * TEX_PI / 180;
    c[2] = c[1] * sin(angle);
    c[1] *= cos(angle);
}

/* HSL and HSV are one hexagon of hues, stretched between a lowest and a highest channel. */
static void srgb_from_hexagon(double c[3], tex_space space) {
    const double sector = tex_wrap_hue(c[0]) / 60;
    const double range = c[1] * (space == TEX_SPACE_HSV ? c[2] : 2 * fmin(c[2], 1 - c[2]));
    const double highest = space == TEX_SPACE_HSV ? c[2] : c[2] + range / 2;
    for (int i = 0; i < 3; i++) {
        const double away = fabs(remainder(sector - 2 * i, 6));
        c[i] = highest - range * tex_clamp(away - 1, 0, 1);
    }
}

static void hexagon_from_srgb(double c[3], tex_space space) {
    const int top = c[0] >= fmax(c[1], c[2]) ? 0 : 2 - (c[1] >= c[2]);
    const double range = c[top] - fmin(c[0], fmin(c[1], c[2]));
    const double level = space == TEX_SPACE_HSV ? c[top] : c[top] - range / 2;
    const double room = space == TEX_SPACE_HSV ? level : 2 * fmin(level, 1 - level);
    const bool grey = range < 1e-12 || room == 0;
    const double sector = grey ? 0 : 2 * top + (c[(top + 1) % 3] - c[(top + 2) % 3]) / range;
    /* Far outside the gamut the saturation is negative, which is the opposite hue. */
    const bool opposite = space == TEX_SPACE_HSL && room < 0;
    c[0] = tex_wrap_hue(60 * sector + (opposite ? 180 : 0));
    c[1] = grey ? 0 : range / (opposite ? -room : room);
    c[2] = level;
}

/* The spaces form a chain: (hsl, hsv) - srgb - linear - oklab - oklch. */
static tex_space step_toward(double c[3], tex_space from, tex_space to) {
    const bool to_hexagon = to == TEX_SPACE_HSL || to == TEX_SPACE_HSV;
    const bool onward = !to_hexagon && to > from;
    switch (from) {
    case TEX_SPACE_SRGB:
        if (to_hexagon) {
            hexagon_from_srgb(c, to);
            return to;
        }
        for (int i = 0; i < 3; i++)
            c[i] = tex_linear_from_srgb(c[i]);
        return TEX_SPACE_LINEAR;
    case TEX_SPACE_LINEAR:
        if (onward) {
            tex_oklab_from_linear(c, c);
            return TEX_SPACE_OKLAB;
        }
        for (int i = 0; i < 3; i++)
            c[i] = tex_srgb_from_linear(c[i]);
        return TEX_SPACE_SRGB;
    case TEX_SPACE_OKLAB:
        if (onward) {
            tex_lch_from_lab(c);
            return TEX_SPACE_OKLCH;
        }
        linear_from_oklab(c, c);
        return TEX_SPACE_LINEAR;
    case TEX_SPACE_OKLCH:
        tex_lab_from_lch(c);
        return TEX_SPACE_OKLAB;
    default:
        srgb_from_hexagon(c, from);
        return TEX_SPACE_SRGB;
    }
}

tex_color tex_color_convert(tex_color color, tex_space space) {
    while (color.space != space && space <= TEX_SPACE_HSV) {
        color.space = step_toward(color.components, color.space, space);
        color.missing &= TEX_MISSING_ALPHA;
    }
    return color;
}

tex_color tex_rgb(double red, double green, double blue) {
    return (tex_color){.space = TEX_SPACE_SRGB, .components = {red, green, blue}, .alpha = 1};
}

tex_color tex_color_clip(tex_color color) {
    color = tex_color_convert(color, TEX_SPACE_SRGB);
    for (int i = 0; i < 3; i++)
        color.components[i] = tex_clamp(color.components[i], 0, 1);
    return color;
}

static bool inside_cube(const double rgb[3]) {
    const double slack = 1e-12;
    return fmin(rgb[0], fmin(rgb[1], rgb[2])) >= -slack &&
           fmax(rgb[0], fmax(rgb[1], rgb[2])) <= 1 + slack;
}

/* Clips `lab` with its chroma scaled, and returns how far that moved it in Oklab: 0 if inside. */
static double clip_scaled(double linear[3], const double lab[3], double scale) {
    const double scaled[3] = {lab[0], lab[1] * scale, lab[2] * scale};
    linear_from_oklab(linear, scaled);
    if (inside_cube(linear))
        return 0;
    double moved[3];
    for (int i = 0; i < 3; i++)
        linear[i] = tex_clamp(linear[i], 0, 1);
    tex_oklab_from_linear(moved, linear);
    return hypot(moved[0] - scaled[0], hypot(moved[1] - scaled[1], moved[2] - scaled[2]));
}

/* Finds the most chroma at which clipping is less than a just noticeable difference. */
static void lower_chroma(double linear[3], const double lab[3]) {
    const double noticeable = 0.02;
    const double precision = 0.0001;
    if (clip_scaled(linear, lab, 1) < noticeable)
        return;
    const double chroma = hypot(lab[1], lab[2]);
    double low = 0;
    double high = chroma;
    while (high - low > precision && isfinite(high)) {
        const double middle = (low + high) / 2;
        const double moved = clip_scaled(linear, lab, middle / chroma);
        if (moved < noticeable && noticeable - moved < precision)
            break;
        *(moved < noticeable ? &low : &high) = middle;
    }
}

tex_color tex_color_map_to_srgb(tex_color color) {
    const tex_color plain = tex_color_convert(color, TEX_SPACE_SRGB);
    if (inside_cube(plain.components))
        return tex_color_clip(plain);
    const tex_color lab = tex_color_convert(color, TEX_SPACE_OKLAB);
    const double extreme = lab.components[0] >= 1;
    tex_color mapped = {
        .space = TEX_SPACE_LINEAR, .components = {extreme, extreme, extreme}, .alpha = color.alpha};
    if (lab.components[0] > 0 && lab.components[0] < 1)
        lower_chroma(mapped.components, lab.components);
    return tex_color_clip(mapped);
}
