/* The pieces of CSS that colours and gradients share. Scanners behave as those of core/text.h. */
#ifndef TEX_COLOR_CSS_H
#define TEX_COLOR_CSS_H

#include "core/text.h"

#include <tex/color.h>

/* Reads the colour at `*cursor`, which may be followed by anything. */
tex_status tex_scan_color(const char **cursor, tex_color *color, tex_error *error);

/* A hundredth of the number at `text`. It moves the decimal point instead of dividing, so that 0.7%
 * is exactly what 0.007 is. */
double tex_hundredth(const char *text);

/* Reads the unit right after a number (deg, grad, rad or turn), and brings `*angle` to degrees. */
bool tex_scan_angle_unit(const char **cursor, double *angle);

/* CSS's named colours, given in lower case. The second gives NULL if none is close. */
bool tex_find_color_name(const char *name, uint32_t *rgb);
const char *tex_nearest_color_name(const char *word);

#endif
