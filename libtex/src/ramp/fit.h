/* Stops from the pixels of a ramp image. */
#ifndef TEX_RAMP_FIT_H
#define TEX_RAMP_FIT_H

#include <tex/ramp.h>

/* The largest difference between two rows of one width, in 8-bit steps. */
double tex_row_distance(const tex_image *a, uint32_t a_y, const tex_image *b, uint32_t b_y);

/* One ramp for `count` pixel rows from `first` on. They are equal or, at 8 bits, within the
 * tolerance of the first. */
tex_status tex_fit_rows(tex_ramp **ramp, const tex_image *image, uint32_t first, uint32_t count,
                        double tolerance, tex_error *error);

#endif
