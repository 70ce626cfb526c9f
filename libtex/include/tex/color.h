/* Colours, as CSS Color 4 defines them. */
#ifndef TEX_COLOR_H
#define TEX_COLOR_H

#include <tex/error.h>

/* Hues are in degrees. Every other component is nominally 0..1, or about -0.4..0.4 for a and b. */
typedef enum tex_space {
    TEX_SPACE_SRGB,   /* red, green, blue */
    TEX_SPACE_LINEAR, /* the same, in linear light */
    TEX_SPACE_OKLAB,  /* lightness, a, b */
    TEX_SPACE_OKLCH,  /* lightness, chroma, hue */
    TEX_SPACE_HSL,    /* hue, saturation, lightness */
    TEX_SPACE_HSV     /* hue, saturation, value */
} tex_space;

/* A colour stays in the space that it was written in, so it may lie outside sRGB. */
typedef struct tex_color {
    tex_space space;
    double components[3];
    double alpha; /* straight, 0..1 */
    /* Bit i marks component i, and bit 3 alpha, as CSS's `none`: it holds 0, and in a ramp takes
     * the value of the colour that it is mixed with. */
    uint32_t missing;
} tex_color;

#define TEX_COLOR_TEXT_SIZE 128

/* An opaque sRGB colour from values in 0..1. */
TEX_API tex_color tex_rgb(double red, double green, double blue);

/* Reads a CSS colour: hex (the '#' is optional), a name, rgb(), hsl(), hwb(), lab(), lch(),
 * oklab(), oklch(), or color() in srgb, srgb-linear or display-p3. hsv() is read like hsl(). */
TEX_API tex_status tex_color_parse(tex_color *color, const char *text, tex_error *error);
/* Writes CSS that tex_color_parse reads back as the same colour. */
TEX_API void tex_color_format(tex_color color, char text[TEX_COLOR_TEXT_SIZE]);

/* Neither clips nor maps to a gamut. */
TEX_API tex_color tex_color_convert(tex_color color, tex_space space);

#endif
