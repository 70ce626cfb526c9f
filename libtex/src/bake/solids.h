/* The separate solids of a bake's meshes, and the creases where one runs into another. */
#ifndef TEX_BAKE_SOLIDS_H
#define TEX_BAKE_SOLIDS_H

#include "bake/scene.h"

/* Gives every shell its `solids`, and says whether there is more than one in all. */
tex_status tex_find_solids(tex_baker *baker, bool *several, tex_error *error);

/* Unique among all the shells, and never 0. */
static inline uint32_t tex_solid_of(const tex_shell *shell, uint32_t triangle) {
    return shell->solids[shell->mesh->indices[3 * (size_t)triangle]];
}

/* The line that two crossing triangles have in common. */
typedef struct tex_junction {
    tex_vec3 ends[2];
    tex_vec3 normals[2];
} tex_junction;

typedef void tex_junction_visitor(void *user, const tex_junction *junction);

/* In an order that depends only on the meshes. */
tex_status tex_visit_junctions(const tex_baker *baker, tex_junction_visitor *visit, void *user,
                               tex_error *error);

#endif
