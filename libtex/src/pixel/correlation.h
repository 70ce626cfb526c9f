/* How closely two runs of values rise and fall together. */
#ifndef TEX_PIXEL_CORRELATION_H
#define TEX_PIXEL_CORRELATION_H

#include <stddef.h>

/* Pearson's, or 0 if either run is constant. The values of `b` lie `b_step` floats apart. */
float tex_correlation(const float *a, const float *b, size_t b_step, size_t count);

#endif
