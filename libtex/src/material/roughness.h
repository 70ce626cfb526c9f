/* Giving the mip levels of a material's roughness what those of its normal map lose. */
#ifndef TEX_MATERIAL_ROUGHNESS_H
#define TEX_MATERIAL_ROUGHNESS_H

#include "material/maker.h"

/* The normal map that the map's mip levels depend on, or NULL. */
const tex_map *tex_roughening_normals(const tex_material *material, const tex_map *map);

/* As tex_open_texture, for the stream that is written. */
tex_status tex_open_roughened(tex_maker *maker, const tex_map *map, bool keep, tex_stream **stream,
                              tex_error *error);

#endif
