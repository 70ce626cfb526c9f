#ifndef TEX_MESH_NORMALS_H
#define TEX_MESH_NORMALS_H

#include "core/common.h"

/* Gives each vertex whose normal is zero the angle-weighted mean over all faces at its position. */
tex_status tex_smooth_normals(float *normals, const float *positions, uint32_t vertex_count,
                              const uint32_t *indices, uint32_t triangle_count, tex_error *error);

#endif
