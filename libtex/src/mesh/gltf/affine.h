#ifndef TEX_MESH_GLTF_AFFINE_H
#define TEX_MESH_GLTF_AFFINE_H

#include "mesh/vector.h"

/* The images of the three axes, and of the origin. */
typedef struct tex_affine {
    tex_vec3 x;
    tex_vec3 y;
    tex_vec3 z;
    tex_vec3 origin;
} tex_affine;

#define TEX_IDENTITY ((tex_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline tex_vec3 tex_vec3_at(const double *xyz) {
    return (tex_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline tex_affine tex_affine_of_columns(const double m[16]) {
    return (tex_affine){tex_vec3_at(m), tex_vec3_at(m + 4), tex_vec3_at(m + 8),
                        tex_vec3_at(m + 12)};
}

static inline tex_vec3 tex_affine_turn(const tex_affine *m, tex_vec3 v) {
    return tex_vec3_add(tex_vec3_add(tex_vec3_scale(m->x, v.x), tex_vec3_scale(m->y, v.y)),
                        tex_vec3_scale(m->z, v.z));
}

static inline tex_vec3 tex_affine_place(const tex_affine *m, tex_vec3 point) {
    return tex_vec3_add(tex_affine_turn(m, point), m->origin);
}

static inline tex_affine tex_affine_compose(const tex_affine *outer, const tex_affine *inner) {
    return (tex_affine){tex_affine_turn(outer, inner->x), tex_affine_turn(outer, inner->y),
                        tex_affine_turn(outer, inner->z), tex_affine_place(outer, inner->origin)};
}

#endif
