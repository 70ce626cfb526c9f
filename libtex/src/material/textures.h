/* Making a material's textures. */
#ifndef TEX_MATERIAL_TEXTURES_H
#define TEX_MATERIAL_TEXTURES_H

#include "material/material.h"

/* A stream of the finished texture, with its meaning set. The caller closes it, even after a
 * failure. Messages do not name the material. */
tex_status tex_material_stream(tex_stream **stream, const tex_material *material, tex_slot slot,
                               const tex_context *context, tex_error *error);

/* The texture's meaning, short of a ramp's encoding, which only its stream knows. */
tex_meaning tex_material_meaning(const tex_material *material, tex_slot slot);

/* The texture as a file's bytes, which the caller releases with free(). */
tex_status tex_material_encode(void **bytes, size_t *size, const tex_material *material,
                               tex_slot slot, const tex_write_params *write,
                               const tex_context *context, tex_error *error);

/* Gives `scene` the texture that a file's bytes hold. */
tex_status tex_show_bytes(tex_scene *scene, tex_slot slot, const void *bytes, size_t size,
                          const tex_context *context, tex_error *error);

/* Gives `scene` the texture, with whatever damage its file format would do. */
tex_status tex_material_show(const tex_material *material, tex_slot slot, tex_scene *scene,
                             const tex_context *context, tex_error *error);

#endif
