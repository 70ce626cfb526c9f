/* The pieces of CSS that colours and gradients share. Scanners behave as those of core/text.h. */
#ifndef TEX_COLOR_CSS_H
#define TEX_COLOR_CSS_H

#include "color/foreign.h"
#include "core/text.h"

typedef struct tex_written_color {
    const tex_foreign_space *foreign; /* unless NULL, `values` are of this space, in its stand-in */
    tex_color values;
} tex_written_color;

/* Reads the colour at `*cursor`, which may be followed by anything. */
tex_status tex_scan_color(const char **cursor, tex_color *color, tex_error *error);
/* The same in two steps, since converting loses a grey's hue and which components were "none". */
tex_status tex_scan_written_color(const char **cursor, tex_written_color *written,
                                  tex_error *error);
tex_color tex_color_of_written(tex_written_color written);

/* A hundredth of the number at `text`. It moves the decimal point instead of dividing, so that 0.7%
 * is exactly what 0.007 is. */
double tex_hundredth(const char *text);

/* Reads the unit right after a number (deg, grad, rad or turn), and brings `*angle` to degrees. */
bool tex_scan_angle_unit(const char **cursor, double *angle);

/* CSS's named colours, given in lower case. The second gives NULL if none is close. */
bool tex_find_color_name(const char *name, uint32_t *rgb);
const char *tex_nearest_color_name(const char *word);

#endif
