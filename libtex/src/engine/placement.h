/* Where a mesh's material has its textures read: their transforms, wrapping and second UVs. */
#ifndef TEX_ENGINE_PLACEMENT_H
#define TEX_ENGINE_PLACEMENT_H

#include "engine/engine.h"

/* Of one of a material's textures; never NULL. */
const tex_mesh_texture *tex_placement_of(const tex_surface *surface, size_t texture);

/* Whether its sampler is to clamp. The shader then repeats or mirrors an axis that should. */
bool tex_placement_clamps(const tex_mesh_texture *placement);

/* Appends the expression, in surface.glsl's terms, of the point at which the texture is read. */
void tex_print_placement(tex_buffer *code, const tex_surface *surface, size_t texture);

/* An engine's own material has one scale and offset for all its textures. False if they would not
 * do for this one. */
bool tex_place_all_alike(const tex_engine_material *material, float scale[2], float offset[2]);

#endif
