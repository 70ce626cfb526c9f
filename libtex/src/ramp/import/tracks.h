/* Gradients kept as keys, where colour and opacity may each have their own. */
#ifndef TEX_RAMP_IMPORT_TRACKS_H
#define TEX_RAMP_IMPORT_TRACKS_H

#include "ramp/import/import.h"

typedef enum tex_track_blend {
    TEX_BLEND_STRAIGHT,
    TEX_BLEND_HOLD_LEFT,
    TEX_BLEND_HOLD_RIGHT,
    /* Catmull-Rom splines, which treat an end key as its own neighbour. */
    TEX_BLEND_SPLINE_BY_INDEX,   /* as if the keys were evenly spaced; it may overshoot */
    TEX_BLEND_SPLINE_BY_POSITION /* kept between the colours of the segment's two keys */
} tex_track_blend;

typedef struct tex_tracks {
    /* Keys in any order. A midpoint bends the segment that its key ends into two straight halves.
     * Without `alphas`, the colours' own alpha serves. */
    const tex_stop *colors;
    size_t color_count;
    const tex_stop *alphas;
    size_t alpha_count;
    tex_space space; /* sRGB, linear or Oklab */
    tex_track_blend blend;
    double smoothness; /* how far to go from the straight line to the spline, 0..1 */
    tex_encoding encoding;
} tex_tracks;

/* Sets import->ramp: exactly, but for splines. Colours outside sRGB are clipped. */
tex_status tex_import_tracks(tex_import *import, const tex_tracks *tracks, tex_error *error);

#endif
