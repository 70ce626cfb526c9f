/* A row of stops, made ready to evaluate. */
#ifndef TEX_RAMP_CURVE_H
#define TEX_RAMP_CURVE_H

#include "ramp/mix.h"

typedef struct tex_piece tex_piece;
typedef struct tex_hard_edge tex_hard_edge;

typedef struct tex_curve {
    tex_mixing mixing;
    tex_piece *pieces; /* they cover all of t: the first and the last hold the end colours */
    size_t piece_count;
    tex_hard_edge *edges; /* only where there is softness */
    size_t edge_count;
} tex_curve;

/* `stops` are sorted, and there is at least one. A failure leaves the curve empty. */
tex_status tex_curve_build(tex_curve *curve, const tex_stop *stops, size_t count,
                           const tex_mixing *mixing, tex_error *error);
void tex_curve_free(tex_curve *curve);

/* In the mixing space, and before `reverse`. */
tex_color tex_curve_mixed_at(const tex_curve *curve, double t);
/* The same, brought into sRGB. */
tex_color tex_curve_at(const tex_curve *curve, double t);

#endif
