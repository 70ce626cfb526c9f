/* What a material knows of its images that their files do not say. */
#ifndef TEX_MATERIAL_MEANINGS_H
#define TEX_MATERIAL_MEANINGS_H

#include "material/material.h"

/* Gives a stream the meaning of the map that it is. Its pixels say what the map leaves open. */
tex_status tex_give_meaning(const tex_material *material, const tex_map *map, tex_stream *stream,
                            tex_error *error);

#endif
