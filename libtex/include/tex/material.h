/* A material file: one JSON object that says how each of a surface's textures is made and lit. */
#ifndef TEX_MATERIAL_H
#define TEX_MATERIAL_H

#include <tex/preview.h>

typedef struct tex_material tex_material;

/* Reads the file and any presets that it names, but no image. */
TEX_API tex_status tex_material_load(tex_material **material, const char *path, tex_error *error);
/* Accepts NULL. */
TEX_API void tex_material_free(tex_material *material);

/* Gives `each` the material file and every file that it names. A broken material gives as many as
 * could be found, and is no failure here. */
TEX_API tex_status tex_material_inputs(const char *path, tex_path_visitor *each, void *user,
                                       tex_error *error);

/* Sets `params` to the material's, and gives `scene` its textures, made in memory just as
 * tex_build would store them. */
TEX_API tex_status tex_material_preview(const tex_material *material, tex_scene *scene,
                                        tex_preview_params *params, const tex_context *context,
                                        tex_error *error);

#endif
