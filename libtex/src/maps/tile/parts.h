/* The parts of `tile`. */
#ifndef TEX_MAPS_TILE_PARTS_H
#define TEX_MAPS_TILE_PARTS_H

#include "pixel/plane.h"
#include "pixel/warp.h"

#include <tex/tile.h>

/* Patterns are sought in a picture of at most this many texels a side. */
enum { TEX_PATTERN_SIDE = 512 };

/* The cut along one axis. The texels from `period` on are laid over each line's first, and show
 * before the line's place in `path`. */
typedef struct tex_seam {
    uint32_t side, period;
    uint32_t lines;
    uint32_t *path;
} tex_seam;

struct tex_seams {
    /* `across` has a line for each row of what is cut, and `down` for each column of the result. */
    tex_seam across, down;
    tex_framing framing;
    tex_shape unframed;
    uint32_t width, height; /* of the framed picture that they were found in */
    bool warped;            /* what is cut is the picture as seen through `warp` */
    tex_warp warp;
    /* 0 is invisible and 1 glaring: joints that do not meet, and a step in lightness. */
    float broken, step;
};

/* Free the result even after a failure. */
tex_status tex_shrink_for_pattern(tex_image *small, const tex_image *image,
                                  const tex_context *context, tex_error *error);

typedef struct tex_seam_search {
    float overlaps[2]; /* in pixels, and at most half a side */
    bool straightens;
    bool evens;  /* as for tex_stream_follow_seams */
    bool covers; /* alpha is coverage */
} tex_seam_search;

/* Free the seams even after a failure. */
tex_status tex_find_seams(tex_seams *seams, const tex_image *image, const tex_seam_search *search,
                          const tex_context *context, tex_error *error);

typedef struct tex_cut_params {
    float overlaps[2];
    /* Above 0, the periods are known to within `slack`, and the overlaps do not count. */
    float periods[2], slack;
    const tex_plane *joints; /* unless empty, 0..1 and of any size: the cut keeps to them */
} tex_cut_params;

/* Cuts `image` as it lies. Lengths are in its pixels. */
tex_status tex_cut_seams(tex_seams *seams, const tex_image *image, const tex_cut_params *params,
                         const tex_context *context, tex_error *error);

/* Fills in `scaled`, whose side, lines and room for a path are given. */
void tex_scale_seam(tex_seam *scaled, const tex_seam *seam);

/* Sets `broken` and `step`. The others show what was cut, at any one size; `joints` may be empty,
 * and so may `cues` if the pattern's `regularity` is 0. */
void tex_rate_seams(tex_seams *seams, const tex_image *colors, const tex_plane *joints,
                    const tex_image *cues, float regularity);

/* Whether its opposite borders differ no more than neighbouring lines within it do. */
bool tex_tiles_already(const tex_image *image);

/* Streams `image`, which outlives the stream, cut along the seams. With `evens`, a warped picture's
 * broad colours fade into each other across the overlaps. */
tex_status tex_stream_follow_seams(tex_stream *stream, const tex_image *image,
                                   const tex_seams *seams, bool evens, tex_error *error);

/* Factors for red, green and blue, spread over a whole picture. Stored colour is near a power of
 * light, so a gain on it stands for a gain on light. */
typedef struct tex_gains {
    tex_plane colors[3];
} tex_gains;

/* For `count` pixels from (x, y) in a picture of `shape`. `scratch` holds them as floats. */
void tex_apply_gains(const tex_gains *gains, tex_shape shape, uint32_t x, uint32_t y,
                     uint32_t count, void *pixels, float *scratch);

/* The gains that give both layers of each overlap the same broad colour. `periods` are shares of
 * the sides. Free the gains even after a failure. */
tex_status tex_find_crossfade(tex_gains *gains, const tex_image *image, const double periods[2],
                              const tex_context *context, tex_error *error);

/* Holds the picture so far, and streams it with its broad light and colour casts divided out. */
tex_status tex_stream_flatten(tex_stream *stream, tex_error *error);

#endif
