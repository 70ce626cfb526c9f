/* The point of a mesh that each texel of an image stands for. A texel outside the islands has the
 * nearest island's point, so whatever is made from the points is padded already. */
#ifndef TEX_LAYERS_TEXEL_MAP_H
#define TEX_LAYERS_TEXEL_MAP_H

#include "bake/texels.h"
#include "layers/operations.h"

/* Rows of a table, for its `tex_uv_choice faces`. */
#define TEX_UV_CHOICE_PARAMS(params_type)                                                          \
    {TEX_FIELD(params_type, "part", faces.part, TEX_PARAM_TEXT), .placeholder = "NAME",            \
     .help = "Only the faces that have this material of the mesh"},                                \
    {                                                                                              \
        TEX_FIELD(params_type, "uv-scale", faces.tile, TEX_PARAM_PAIR),                            \
            .placeholder = "U,V", .initial = "1,1", .min = 0.001, .max = 1000,                     \
            .help = "Multiplies the mesh's UVs, to fit those that run past 1"                      \
    }

typedef struct tex_texel_map {
    const tex_mesh *mesh; /* NULL for a flat picture that tiles; the rest is then empty */
    tex_image points;
    uint8_t *covered; /* 1 inside the islands, for each texel */
    float side;       /* of a typical texel, in the mesh's radii */
} tex_texel_map;

/* The map lasts as long as `stream`. Recipes that share a cache share one. */
tex_status tex_texel_map_for(tex_texel_map *map, tex_stream *stream, const tex_mesh *mesh,
                             const tex_uv_choice *faces, uint32_t width, uint32_t height,
                             tex_error *error);

/* `index` counts texels from the top left. */
tex_barycentric tex_texel_point(const tex_texel_map *map, size_t index);
/* In proportion to the surface that the texel covers: 0 outside the islands. */
double tex_texel_weight(const tex_texel_map *map, size_t index);

#endif
