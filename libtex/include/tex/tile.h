/* Making a picture tile, by overlapping its opposite borders and cutting where that shows least. */
#ifndef TEX_TILE_H
#define TEX_TILE_H

#include <tex/params.h>
#include <tex/stream.h>

/* Where a picture was cut, so that the other maps of its set can be cut alike. */
typedef struct tex_seams tex_seams;

typedef struct tex_tile_params {
    /* About how much of each side is given up; a percentage is of that side. The overlap is moved,
     * by a factor of up to 3, to where the pattern falls in step. */
    tex_length overlap;
    bool flatten; /* first even out the lighting of a colour image */
    /* NULL for a lone picture. For a set, point it at a NULL: the first call leaves its seams
     * there, and later calls follow them, at any size. Release them with tex_seams_free. */
    tex_seams **seams;
} tex_tile_params;

TEX_API tex_tile_params tex_tile_defaults(void);
TEX_API const tex_param_table *tex_tile_table(void);

/* Every pixel of the result is one of the input's, so channels, depth and unit normals stay as
 * they are. Runs the stream's earlier steps. */
TEX_API tex_status tex_stream_tile(tex_stream *stream, const tex_tile_params *params,
                                   tex_error *error);
TEX_API tex_status tex_tile_image(tex_image *tiled, const tex_image *image,
                                  const tex_tile_params *params, tex_error *error);

/* Accepts NULL. */
TEX_API void tex_seams_free(tex_seams *seams);

#endif
