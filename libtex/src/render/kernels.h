/* The renderer's inner loops, and the spans of samples that they work on. */
#ifndef TEX_RENDER_KERNELS_H
#define TEX_RENDER_KERNELS_H

#include "render/frame.h"

/* The picture is drawn in patches, each TEX_SPAN pixels wide at most. A run is TEX_RUN neighbouring
 * pixels of a patch. */
enum { TEX_RUN = 8, TEX_SPAN_RUNS = 8, TEX_SPAN = TEX_RUN * TEX_SPAN_RUNS, TEX_PATCH_ROWS = 16 };

/* One sample in each pixel of some runs. Those that hit are all of one material. */
typedef struct tex_span {
    uint64_t hits; /* a bit a sample */
    /* In pixels right of and above the picture's centre: of the sample in the patch's first column,
     * and of each run's samples. */
    float x;
    float y[TEX_SPAN_RUNS];
    uint8_t column[TEX_SPAN_RUNS]; /* of each run's first pixel in the patch */
    uint8_t row[TEX_SPAN_RUNS];
    uint16_t material;
    uint16_t runs;
} tex_span;

typedef struct tex_surfaces {
    tex_span span;
    _Alignas(64) float planes[TEX_MOST_PLANES][TEX_SPAN];
} tex_surfaces;

static inline size_t tex_surfaces_bytes(uint32_t planes) {
    return offsetof(tex_surfaces, planes) + planes * sizeof(float[TEX_SPAN]);
}

/* Totals over the samples of each pixel, in one row of a patch. */
typedef struct tex_sums {
    _Alignas(64) float color[3][TEX_SPAN];
    float hits[TEX_SPAN];
} tex_sums;

/* Samples that the rasteriser has given a triangle. */
typedef struct tex_fragments {
    _Alignas(64) int32_t x[TEX_SPAN]; /* in samples from the picture's top left */
    int32_t y[TEX_SPAN];
    int32_t face[TEX_SPAN]; /* see tex_face_of */
} tex_fragments;

/* The nearest face in each of a rectangle of samples. Depths are the bits of 1 / distance, so the
 * greater is the nearer and 0 is nothing. Each row may be overrun by TEX_RUN. */
typedef struct tex_tile {
    int32_t left, top, right, bottom; /* the last two lie outside */
    size_t stride;
    int32_t *depths;
    int32_t *faces;
    int32_t first_drawn, last_drawn; /* columns, counted as `left` is */
} tex_tile;

/* A patch of the environment, as a light. */
typedef struct tex_emitter {
    float direction[3];
    float solid_angle;
    float flux[3];
} tex_emitter;

/* Directions in, and the mean radiance around each out. */
typedef struct tex_gathering {
    _Alignas(64) float direction[3][TEX_SPAN];
    float radiance[3][TEX_SPAN];
} tex_gathering;

/* Each may fill its arrays past the last sample. */
typedef struct tex_render_kernels {
    /* Both fill `surfaces`, whose span is set. The first also finds its hits. */
    void (*trace_sphere)(const tex_frame *frame, tex_surfaces *surfaces);
    void (*trace_faces)(const tex_frame *frame, const tex_fragments *fragments,
                        tex_surfaces *surfaces);
    /* A bit for each of the first `runs` runs' fragments that the cutout leaves in. */
    uint64_t (*test_cutout)(const tex_frame *frame, const tex_surface_setup *setup,
                            const tex_fragments *fragments, uint32_t runs);
    /* The outline map at `count` vertices, up to TEX_SPAN, from `first` on. */
    void (*read_outline_map)(const tex_surface_setup *setup, const struct tex_triangles *triangles,
                             size_t first, size_t count, float *values);
    /* Faces that lie within TEX_SMALL_FACE each way. */
    void (*draw_small_faces)(const struct tex_triangles *triangles, const int32_t *faces,
                             size_t count, tex_tile *tile);
    /* A bit for each of TEX_SPAN faces that is above `face`. */
    uint64_t (*find_above)(const int32_t *faces, int32_t face);
    /* Adds to the patch's `sums`, or starts them if this is each run's `first` span. */
    void (*light)(const tex_frame *frame, const tex_surfaces *surfaces, bool first, tex_sums *sums);
    /* `runs` runs from `column` on. */
    void (*resolve)(const tex_frame *frame, const tex_sums *sums, uint32_t column, uint32_t runs,
                    void *pixels);
    /* Under GGX's lobe for a viewer along each direction, or the cosine's if `alpha` is 0. */
    void (*gather)(const tex_emitter *emitters, size_t count, float alpha,
                   tex_gathering *gathering);
} tex_render_kernels;

extern const tex_render_kernels tex_plain_render_kernels, tex_avx2_render_kernels,
    tex_neon_render_kernels;

const tex_render_kernels *tex_render_kernels_for(const tex_context *context);

#endif
