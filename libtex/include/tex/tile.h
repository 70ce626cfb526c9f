/* Making a picture tile: straighten its pattern, if it has one, overlap its opposite borders, and
 * cut where that shows least. */
#ifndef TEX_TILE_H
#define TEX_TILE_H

#include <tex/convert.h>

/* Where a picture was cut, so that the other maps of its set can be cut alike. */
typedef struct tex_seams tex_seams;

typedef enum tex_straighten { TEX_STRAIGHTEN_ON, TEX_STRAIGHTEN_OFF } tex_straighten;

typedef struct tex_tile_params {
    /* About how much of each side is given up; a percentage is of that side. A pattern keeps a
     * whole number of repeats, even if that gives up more. */
    tex_length overlap;
    bool flatten; /* first even out the lighting of a colour image */
    /* NULL for a lone picture. For a set, point it at a NULL: the first call leaves its seams
     * there, and later calls follow them, at any size. Release them with tex_seams_free. */
    tex_seams **seams;
    tex_straighten straighten;
    tex_framing framing; /* comes first; that of a set's first picture holds for all */
    float cutout;        /* as tex_convert_params has it */
} tex_tile_params;

TEX_API tex_tile_params tex_tile_defaults(void);
TEX_API const tex_param_table *tex_tile_table(void);

/* Channels and depth stay. Unless the picture is straightened, every pixel that shows is one of
 * the input's. Runs the stream's earlier steps. */
TEX_API tex_status tex_stream_tile(tex_stream *stream, const tex_tile_params *params,
                                   tex_error *error);
TEX_API tex_status tex_tile_image(tex_image *tiled, const tex_image *image,
                                  const tex_tile_params *params, tex_error *error);

/* Accepts NULL. */
TEX_API void tex_seams_free(tex_seams *seams);

#endif
