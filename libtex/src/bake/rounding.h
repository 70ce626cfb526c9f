/* A shell's normals with its hard edges rounded. They are a bevel's normals, and the directions of
 * rays that leave no gap at an edge and yet run straight from the rest of a face. */
#ifndef TEX_BAKE_ROUNDING_H
#define TEX_BAKE_ROUNDING_H

#include "bake/shell.h"

typedef struct tex_rounding {
    const tex_shell *shell;
    float *widths;    /* of each crease, on each of its sides. The caller may change them */
    uint32_t *starts; /* of each patch, in `sides` */
    uint32_t *sides;  /* twice a crease's index, plus the side that lies in the patch */
} tex_rounding;

/* The creases near the last point asked for, since the next is seldom far. Start from {0}. */
typedef struct tex_nearby_creases {
    const tex_rounding *rounding;
    uint32_t patch;
    tex_vec3 center;
    size_t count; /* more than fit means that all of the patch's are to be tried */
    uint32_t sides[128];
} tex_nearby_creases;

/* Free it even after a failure. */
tex_status tex_rounding_create(tex_rounding *rounding, const tex_shell *shell, double width,
                               tex_error *error);
void tex_rounding_free(tex_rounding *rounding);

/* `normal` is the shell's own at `position`, a point of `triangle`. */
tex_vec3 tex_rounded_normal(const tex_rounding *rounding, tex_nearby_creases *nearby,
                            uint32_t triangle, tex_vec3 position, tex_vec3 normal);

/* The normal of one side of a crease, at a share of the way along it as side 0 runs. */
tex_vec3 tex_crease_normal(const tex_shell *shell, const tex_crease *crease, size_t side,
                           double share);

#endif
