/* Outlines are a second copy of the mesh, swollen along its normals, whose back faces are drawn. */
#ifndef TEX_RENDER_HULL_H
#define TEX_RENDER_HULL_H

#include "render/triangles.h"

/* Appends the hull's triangles and vertices, unless they are there. */
tex_status tex_triangles_add_hull(tex_triangles *triangles, bool smooth, tex_error *error);

#endif
