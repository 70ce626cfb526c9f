/* Telling a bake in UV islands from a texture that is meant to tile. */
#ifndef TEX_PIXEL_NORMALS_ATLAS_H
#define TEX_PIXEL_NORMALS_ATLAS_H

#include "core/image.h"

typedef enum tex_atlas {
    TEX_ATLAS_NONE,
    TEX_ATLAS_PADDED,
    TEX_ATLAS_UNPADDED /* the relief stops dead at a flat background */
} tex_atlas;

/* For a background that holds normals; a black or transparent one is known by its values. */
tex_atlas tex_find_atlas(const tex_image *normals, tex_layout layout);

#endif
