/* Where a bake's meshes bend: their mean curvature times area, gathered into weighted points.
 * Cohen-Steiner and Morvan, "Restricted Delaunay Triangulations and Normal Cycle" (2003). */
#ifndef TEX_BAKE_BENDING_H
#define TEX_BAKE_BENDING_H

#include "bake/scene.h"

typedef struct tex_bend {
    uint64_t key; /* of its cell */
    float position[3];
    float normal[3];
    float amount;   /* positive where convex */
    uint32_t solid; /* the only one that feels it, or 0 where two meet */
} tex_bend;

typedef struct tex_bending {
    const tex_baker *baker;
    double radius;
    /* The radius is too small for points to stand for round faces, so they hold only hard edges. */
    bool edges_only;
    float **curvatures; /* of each shell's vertices */
    tex_bend *bends;    /* in the order of their keys */
    size_t count;
} tex_bending;

/* Bends are sorted into cubes whose side is this many radii. */
#define TEX_BEND_CELL 1.25

/* Cells that follow each other along x have keys that do. */
static inline uint64_t tex_cell_key(tex_vec3 position, double side) {
    const double middle = 1 << 19;
    const uint64_t x = (uint64_t)tex_clamp(position.x / side + middle, 2, 2 * middle - 3);
    const uint64_t y = (uint64_t)tex_clamp(position.y / side + middle, 2, 2 * middle - 3);
    const uint64_t z = (uint64_t)tex_clamp(position.z / side + middle, 2, 2 * middle - 3);
    return z << 40 | y << 20 | x;
}

/* Free it even after a failure. */
tex_status tex_bending_create(tex_bending *bending, const tex_baker *baker, double radius,
                              tex_error *error);
void tex_bending_free(tex_bending *bending);

/* The mean curvature of the round surface itself, at one point. */
double tex_curvature_at(const tex_bending *bending, const tex_shell *shell, tex_barycentric at);

#endif
