/* One picture's settings as the kernels want them, and the spans of rays that they work on. */
#ifndef TEX_RENDER_FRAME_H
#define TEX_RENDER_FRAME_H

#include "render/texture.h"

#include <tex/preview.h>

/* The eye lies on +Z, and looks at a unit sphere with a field of view of 30 degrees. */
#define TEX_EYE_DISTANCE 4.25F
#define TEX_HALF_VIEW 0.26794919243112270 /* tan 15 degrees */
/* The squared radius of the sphere's outline, on a screen one unit from the eye. */
#define TEX_OUTLINE_SQUARED (1 / (TEX_EYE_DISTANCE * TEX_EYE_DISTANCE - 1))

/* All that decides what a ray finds. Colours are in the workflow's space, here and below. */
typedef struct tex_surface_setup {
    const tex_texture *albedo, *normal, *mask, *tint; /* each may be NULL */
    uint32_t size;
    uint32_t samples;
    tex_filter filter;
    float axes[3][3]; /* the sphere's own X, Y and Z */
    float tile[2];
    float bump_scale;
    float base_color[3];
} tex_surface_setup;

typedef struct tex_light_setup {
    const tex_texture *ramp; /* may be NULL */
    tex_scene_info scene;
    tex_ramp_input ramp_input;
    tex_view view;
    float direction[3]; /* a unit vector toward the light */
    float color[3];
    float specular[3]; /* times the light's colour */
    float ambient[3];
    float gloss;
} tex_light_setup;

typedef struct tex_frame {
    tex_surface_setup surface;
    tex_light_setup light;
    bool encode;         /* from linear light to sRGB */
    float background[4]; /* as stored, with straight alpha */
    tex_shape shape;
    const struct tex_kernel *kernel;
} tex_frame;

enum { TEX_SPAN = 64 };

/* One ray in each of `count` neighbouring pixels. Kernels may fill their arrays past `count`. */
typedef struct tex_span {
    float x, y;  /* of the first ray, in pixels right of and above the picture's centre */
    float pixel; /* a pixel's side, on the screen one unit from the eye */
    uint32_t count;
} tex_span;

/* What a span's rays find, before any light falls on it. */
typedef struct tex_surfaces {
    _Alignas(64) float normal[3][TEX_SPAN];
    float color[3][TEX_SPAN];
    float mask[TEX_SPAN];
} tex_surfaces;

/* Totals over the rays of each pixel. */
typedef struct tex_sums {
    _Alignas(64) float color[3][TEX_SPAN];
    float hits[TEX_SPAN];
} tex_sums;

typedef struct tex_kernel {
    void (*trace)(const tex_surface_setup *setup, tex_span span, tex_surfaces *surfaces);
    /* Adds to `sums`, or starts them if this is each pixel's `first` ray. */
    void (*light)(const tex_frame *frame, tex_span span, const tex_surfaces *surfaces, bool first,
                  tex_sums *sums);
    /* `pixels` has room for a whole span. */
    void (*resolve)(const tex_frame *frame, const tex_sums *sums, uint32_t count, void *pixels);
} tex_kernel;

extern const tex_kernel tex_plain_kernel, tex_avx2_kernel;

/* `textures` is indexed by tex_slot. */
tex_frame tex_frame_of(const tex_preview_params *params, const tex_texture *const *textures,
                       const tex_scene_info *scene, const tex_context *context);

/* How many tex_surfaces hold a whole frame. */
size_t tex_frame_span_count(const tex_frame *frame);

/* Where a frame's surfaces are kept for the next one. */
typedef struct tex_surface_store {
    tex_surfaces *spans; /* NULL keeps nothing */
    bool filled;         /* by a frame with the same tex_surface_setup */
} tex_surface_store;

void tex_frame_render_row(const tex_frame *frame, tex_surface_store store, uint32_t y, void *row);

#endif
