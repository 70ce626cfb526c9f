/* The parts of `tile`. */
#ifndef TEX_MAPS_TILE_TILE_H
#define TEX_MAPS_TILE_TILE_H

#include "core/stream.h"

#include <tex/tile.h>

/* The cut along one axis. The last `side - period` texels of each line are laid over its first,
 * and show before the line's place in `path`. */
typedef struct tex_seam {
    uint32_t side, period;
    uint32_t lines;
    uint32_t *path;
} tex_seam;

/* `across` has a line for each row of the input, and `down` for each column of the result. */
struct tex_seams {
    tex_seam across, down;
};

/* Overlaps are in pixels, and at most half a side. Free the seams even after a failure. */
tex_status tex_find_seams(tex_seams **seams, const tex_image *image, const float overlaps[2],
                          const tex_context *context, tex_error *error);

/* Holds the picture so far, and streams it with its broad light and colour casts divided out. */
tex_status tex_stream_flatten(tex_stream *stream, tex_error *error);

#endif
