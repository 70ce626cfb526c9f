/* From params to a frame: the camera, and a material for each part of the mesh. */
#ifndef TEX_RENDER_PREPARE_H
#define TEX_RENDER_PREPARE_H

#include "render/scene.h"

/* Checks `params`, and loads and prepares all that they ask for. Free the frame even after a
 * failure. A mesh's triangles are not sorted yet. */
tex_status tex_scene_frame(tex_scene *scene, const tex_preview_params *params, tex_frame *frame,
                           tex_error *error);
/* Asks a texture of the scene's own for the forms that its plan will read. `*known` is false if
 * those depend on textures still to come. */
tex_status tex_scene_want_planned(tex_scene *scene, tex_kind kind, uint64_t frame, bool *known,
                                  tex_error *error);

#endif
