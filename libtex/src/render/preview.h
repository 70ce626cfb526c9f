/* What the library and the program ask of the renderer, besides tex/preview.h. */
#ifndef TEX_RENDER_PREVIEW_H
#define TEX_RENDER_PREVIEW_H

#include "render/params.h"
#include "render/settings.h"

/* As tex_scene_set_image. The stream is run, and brings along any mip levels or ramp preset that
 * its file stores. */
tex_status tex_scene_set_stream(tex_scene *scene, tex_kind kind, tex_stream *stream,
                                tex_error *error);

/* Gives the part of that name, which is made and set if it is new, and lasts as long as `scene`. */
tex_status tex_scene_own_part(tex_scene *scene, const char *name, tex_scene **textures,
                              tex_preview_params **params, tex_error *error);
void tex_scene_drop_own_parts(tex_scene *scene);
/* Has `scene` use the texture that `lender`, unless that is NULL, was given for that kind. */
void tex_scene_borrow(tex_scene *scene, tex_kind kind, tex_scene *lender);

/* The surface of the mesh's material called `part`. With NULL it is the first's, but has the
 * textures of all, and heeds what any does. It renders nothing. What it points to lasts until the
 * scene's next call. */
tex_status tex_scene_describe(tex_scene *scene, const tex_preview_params *params, const char *part,
                              tex_surface *surface, tex_error *error);

/* NULL unless the scene has drawn or described that mesh. It lasts until the scene's next call. */
const tex_mesh *tex_scene_loaded_mesh(const tex_scene *scene, const char *name);

/* Sets RGBA pictures of one sample type in a grid, each over its label, as a new image. Labels are
 * UTF-8; letters beyond Latin-1 come from the system's fonts. */
tex_status tex_preview_sheet(tex_image *sheet, const tex_image *pictures, const char *const *labels,
                             size_t count, tex_color background, tex_error *error);

#endif
