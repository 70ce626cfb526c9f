/* One of a bake's meshes, moved into the low mesh's unit sphere, with its hard edges. */
#ifndef TEX_BAKE_SHELL_H
#define TEX_BAKE_SHELL_H

#include "bake/texels.h"

/* A hard edge, by the corner at which each of its two triangles starts along it. */
typedef struct tex_crease {
    uint32_t corners[2];
} tex_crease;

typedef struct tex_box {
    tex_vec3 low, high;
} tex_box;

typedef struct tex_shell {
    const tex_mesh *mesh;
    float *positions;
    tex_box box;
    bool inside_out;
    uint64_t *groups; /* of each part, if any is matched by name; 0 goes with all */
    uint32_t *solids; /* of each vertex, from tex_find_solids */

    /* From tex_find_creases. */
    tex_crease *creases;
    size_t crease_count;
    uint32_t *patches;     /* of each triangle: the first that it reaches without crossing one */
    uint32_t *normal_rows; /* of each triangle: 0, or 1 more than its row of `corner_normals` */
    float (*corner_normals)[3][3];
} tex_shell;

/* Free it even after a failure. */
tex_status tex_shell_create(tex_shell *shell, const tex_mesh *mesh, const tex_mesh *low,
                            tex_error *error);
void tex_shell_free(tex_shell *shell);

/* An edge is hard where the normals on its sides differ. With `sharp`, it is also hard where its
 * faces meet at a steep angle, and they get normals of their own. */
tex_status tex_find_creases(tex_shell *shell, bool sharp, tex_error *error);

static inline uint32_t tex_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline tex_vec3 tex_corner_position(const tex_shell *shell, uint32_t corner) {
    return tex_vec3_load(shell->positions + 3 * (size_t)shell->mesh->indices[corner]);
}

/* As the triangles are wound, even in a shell that is inside out. */
static inline tex_vec3 tex_corner_normal(const tex_shell *shell, uint32_t corner) {
    const uint32_t row = shell->normal_rows ? shell->normal_rows[corner / 3] : 0;
    return tex_vec3_load(row ? shell->corner_normals[row - 1][corner % 3]
                             : shell->mesh->normals + 3 * (size_t)shell->mesh->indices[corner]);
}

static inline tex_vec3 tex_shell_face(const tex_shell *shell, uint32_t triangle) {
    return tex_face_vector(shell->positions, shell->mesh->indices, triangle);
}

static inline tex_vec3 tex_shell_position(const tex_shell *shell, tex_barycentric at) {
    return tex_interpolate(shell->positions, 3, shell->mesh->indices, at);
}

/* Of length 1. */
tex_vec3 tex_shell_normal(const tex_shell *shell, tex_barycentric at);

static inline uint64_t tex_shell_group(const tex_shell *shell, uint32_t triangle) {
    return shell->groups ? shell->groups[tex_part_of(shell->mesh, triangle)] : 0;
}

/* Gives objects such as "bolt_low" and "bolt_high" a group of their own. */
tex_status tex_match_names(tex_shell *low, tex_shell *highs, size_t count, tex_error *error);

static inline double tex_vec3_length(tex_vec3 v) {
    return sqrt(tex_vec3_dot(v, v));
}

/* a + b * factor */
static inline tex_vec3 tex_vec3_step(tex_vec3 a, tex_vec3 b, double factor) {
    return tex_vec3_add(a, tex_vec3_scale(b, factor));
}

static inline tex_vec3 tex_vec3_mix(tex_vec3 a, tex_vec3 b, double share) {
    return tex_vec3_step(a, tex_vec3_sub(b, a), share);
}

static inline tex_box tex_box_join(tex_box a, tex_box b) {
    return (tex_box){
        {TEX_MIN(a.low.x, b.low.x), TEX_MIN(a.low.y, b.low.y), TEX_MIN(a.low.z, b.low.z)},
        {TEX_MAX(a.high.x, b.high.x), TEX_MAX(a.high.y, b.high.y), TEX_MAX(a.high.z, b.high.z)}};
}

static inline tex_vec3 tex_box_size(tex_box box) {
    return tex_vec3_sub(box.high, box.low);
}

/* Spreads `count` points evenly by area over the listed triangles, or with NULL over the first
 * `triangle_count`. */
void tex_scatter_points(tex_barycentric *points, size_t count, const tex_shell *shell,
                        const uint32_t *triangles, size_t triangle_count);

#endif
