/* The meshes of a bake, and the way from a point of the low mesh to the surface that it shows. */
#ifndef TEX_BAKE_SCENE_H
#define TEX_BAKE_SCENE_H

#include "bake/baker.h"
#include "bake/rays.h"
#include "bake/rounding.h"

struct tex_baker {
    tex_context context;
    tex_shell low;
    double diagonal;   /* of the low mesh's box */
    tex_shell *shells; /* what the maps describe: the high meshes, or else `low` itself */
    size_t shell_count;
    tex_tracer *tracer;   /* of those, if any ray is needed */
    bool has_junctions;   /* they may run into each other, and a map wants to know */
    tex_rounding *bevels; /* of each of those, or NULL */

    /* With high meshes: */
    tex_tracer *low_tracer;
    tex_rounding steering; /* the directions of rays from `low` */
    tex_shell cage;        /* its mesh is NULL if there is none */
    double distance;       /* 0 is automatic */
};

static inline bool tex_has_high(const tex_baker *baker) {
    return baker->shells != &baker->low;
}

/* In the low mesh's unit sphere. A length of 0 gives `percent` of the diagonal. */
double tex_bake_length(const tex_baker *baker, tex_mesh_length length, double percent);

/* What a point of the low mesh shows. Where its ray finds nothing, it shows itself. */
typedef struct tex_bake_sample {
    const tex_shell *shell;
    tex_barycentric at;
    tex_vec3 position;
    tex_vec3 normal; /* of length 1 */
    double height;   /* above the low mesh, along the ray */
    bool missed;
} tex_bake_sample;

/* Points that follow each other should lie together. */
void tex_project(tex_bake_sample *samples, const tex_baker *baker, const tex_barycentric *points,
                 size_t count);

/* Fits the width over which rays turn at each hard edge to how far off the high mesh is there. */
void tex_fit_steering(tex_baker *baker);
/* Marks each high mesh whose faces point inward, with a note. */
void tex_find_inside_out(tex_baker *baker);

/* These fail, or warn, if the meshes do not go together. */
tex_status tex_check_cage(const tex_baker *baker, tex_error *error);
tex_status tex_check_fit(const tex_baker *baker, tex_error *error);

static inline const char *tex_shell_name(const tex_shell *shell) {
    return shell->mesh->file_count ? shell->mesh->files[0] : "the shape";
}

#endif
