/* Gathering a surface. Each call fills only what those before it left open, so a part's params come
 * first, then the top level's, and then the mesh's material. */
#ifndef TEX_RENDER_GATHER_H
#define TEX_RENDER_GATHER_H

#include "render/scene.h"

void tex_surface_start(tex_surface *surface);
/* Checks `params`, and takes what they say, and then the scene's own textures. */
tex_status tex_surface_add_params(tex_surface *surface, tex_scene *scene,
                                  const tex_preview_params *params, uint64_t frame,
                                  tex_error *error);
tex_status tex_surface_add_material(tex_surface *surface, tex_scene *scene,
                                    const tex_scene_mesh *mesh, const tex_mesh_material *material,
                                    uint64_t frame, tex_error *error);
/* Decides all that is still automatic. `material` is the one that was added, or NULL. */
tex_status tex_surface_settle(tex_surface *surface, const tex_mesh_material *material,
                              const tex_context *context, tex_error *error);

#endif
