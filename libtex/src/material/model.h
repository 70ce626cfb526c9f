/* A material's mesh, and what the material takes from the mesh's own. */
#ifndef TEX_MATERIAL_MODEL_H
#define TEX_MATERIAL_MODEL_H

#include "material/material.h"

/* A loaded mesh, which several versions of a material may hold. */
typedef struct tex_shared_mesh tex_shared_mesh;

/* Sets `model` and `shared` from `mesh`. It takes `known`, which may be NULL, if that is the same.
 */
tex_status tex_load_model(tex_material *material, tex_shared_mesh *known, tex_error *error);
/* What loading it noticed, such as a missing texture. */
void tex_tell_mesh_notices(const tex_material *material, const tex_context *context);
/* Gives a part the same. */
void tex_share_model(tex_material *part, const tex_material *whole);
/* Accepts NULL. */
void tex_shared_mesh_release(tex_shared_mesh *shared);

/* Adds the maps and settings of `own` that the material lacks, and its factors. The renderer
 * settles some more by itself, so those are added only `for_build`. */
tex_status tex_inherit_from_mesh(tex_material *material, bool for_build, tex_error *error);

/* Whether the mesh's material has a texture or a value of that kind. */
bool tex_mesh_offers(const tex_mesh_material *own, tex_kind kind);

/* Whether the emission is left for the mesh's factor to multiply, since no texture could hold it.
 */
bool tex_glows_past_white(const tex_material *material);

static inline bool tex_json_is_none(const tex_json *value) {
    return tex_json_string(value) && tex_names_built_in(tex_json_string(value), TEX_NO_TEXTURE);
}

#endif
