/* The surface of every material in a picture. */
#ifndef TEX_RENDER_CAST_H
#define TEX_RENDER_CAST_H

#include "render/scene.h"

typedef struct tex_cast {
    tex_scene_mesh *mesh;  /* NULL for the exact sphere */
    tex_surface *surfaces; /* with indices as in tex_triangle */
    size_t count;
    size_t only; /* where `count` is 1, the index that it stands for */
} tex_cast;

/* The caller frees `cast->surfaces`, even after a failure. */
tex_status tex_cast_surfaces(tex_cast *cast, tex_scene *scene, const tex_preview_params *params,
                             uint64_t frame, tex_error *error);
/* NULL for the surface of parts that have none. */
const tex_mesh_material *tex_cast_material(const tex_cast *cast, size_t index);

#endif
