/* Where geometry puts its spans: they are lit, summed and resolved a patch at a time, and may be
 * kept, so that the next frame can light them again. */
#ifndef TEX_RENDER_CANVAS_H
#define TEX_RENDER_CANVAS_H

#include "render/kernels.h"

typedef struct tex_patch {
    uint32_t left; /* in pixels */
    uint32_t top;
    uint32_t width;
    uint32_t span_count;
} tex_patch;

/* Patches, each followed by the surfaces of its spans. Start from {0}. */
typedef struct tex_kept_spans {
    char *bytes;
    size_t size;
    size_t capacity;
    size_t limit;    /* on `size`, unless it is 0 */
    bool incomplete; /* memory ran out, or the limit did */
} tex_kept_spans;

void tex_kept_spans_free(tex_kept_spans *kept);

/* One thread's. Only the first four fields are the caller's to set; the rest start as zeros. */
typedef struct tex_canvas {
    const tex_frame *frame;
    char *pixels; /* of `first_row` */
    uint32_t first_row;
    tex_kept_spans *kept; /* NULL keeps nothing */

    tex_patch patch;
    size_t patch_offset;            /* in `kept` */
    uint8_t summed[TEX_PATCH_ROWS]; /* a bit a run */
    tex_sums sums[TEX_PATCH_ROWS];
    tex_surfaces passing;
} tex_canvas;

/* Gives `rows` rows from the first the background. */
void tex_canvas_clear(const tex_canvas *canvas, uint32_t rows);

void tex_canvas_begin(tex_canvas *canvas, tex_patch patch);
/* Room for the surfaces of `span`, to be filled and then added. */
tex_surfaces *tex_canvas_room(tex_canvas *canvas, const tex_span *span);
void tex_canvas_add(tex_canvas *canvas, const tex_surfaces *surfaces);
/* Writes the pixels of the runs that the patch's spans touched. */
void tex_canvas_end(tex_canvas *canvas);

void tex_canvas_relight(tex_canvas *canvas, const tex_kept_spans *kept);

/* The surfaces that hold a hit in a pixel, and its place in their planes. NULL if there is none. */
const tex_surfaces *tex_kept_spans_find(const tex_kept_spans *kept, const tex_frame *frame,
                                        uint32_t x, uint32_t y, size_t *place);

/* The geometries. Each draws the rows from the canvas's first up to `end_row`. `scratch` starts as
 * zeros, and may be used again for a frame that needs as many bytes at as many samples. */
void tex_draw_sphere(tex_canvas *canvas, uint32_t end_row);
void tex_draw_triangles(tex_canvas *canvas, uint32_t end_row, void *scratch);
size_t tex_triangles_scratch_bytes(const tex_frame *frame);

/* Where sample `index` of a pixel lies, from its left or top side. */
static inline float tex_sample_offset(uint32_t index, uint32_t samples) {
    return ((float)index + 0.5F) / (float)samples;
}

#endif
