#include "pixel/correlation.h"

#include <math.h>

float tex_correlation(const float *a, const float *b, size_t b_step, size_t count) {
    double sum_a = 0;
    double sum_b = 0;
    double aa = 0;
    double bb = 0;
    double ab = 0;
    for (size_t i = 0; i < count; i++) {
        /* Measured from the first, so that a constant run has no variance even by rounding. */
        const double x = (double)(a[i] - a[0]);
        const double y = (double)(b[i * b_step] - b[0]);
        sum_a += x;
        sum_b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    const double n = (double)count;
    const double variances = (n * aa - sum_a * sum_a) * (n * bb - sum_b * sum_b);
    return variances > 0 ? (float)((n * ab - sum_a * sum_b) / sqrt(variances)) : 0;
}
