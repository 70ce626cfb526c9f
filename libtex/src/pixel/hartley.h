/* The discrete Hartley and cosine transforms of any length, on many lines at once. They turn a
 * symmetric filter into a product, as Fourier's does, but keep real values real. */
#ifndef TEX_PIXEL_HARTLEY_H
#define TEX_PIXEL_HARTLEY_H

#include "core/image.h"

enum { TEX_HARTLEY_LINES = 16 };

/* One position along each of the lines. */
typedef struct tex_line_values {
    float of[TEX_HARTLEY_LINES];
} tex_line_values;

typedef struct tex_hartley tex_hartley;

/* Lines that wrap get the Hartley transform, and clamped ones the cosine transform (DCT-II), which
 * mirrors them at their ends. Free the plan even after a failure. */
tex_status tex_hartley_create(tex_hartley **created, uint32_t length, tex_edge edge,
                              const tex_context *context, tex_error *error);
void tex_hartley_free(tex_hartley *plan);

/* How many tex_line_values a transform works in. The lines are the first of them. */
size_t tex_hartley_room(const tex_hartley *plan);
/* Of coefficient `index`, in radians a pixel. */
double tex_hartley_frequency(const tex_hartley *plan, uint32_t index);

/* One after the other, these multiply the lines by their length. */
void tex_hartley_forward(const tex_hartley *plan, tex_line_values *room);
void tex_hartley_backward(const tex_hartley *plan, tex_line_values *room);

#endif
