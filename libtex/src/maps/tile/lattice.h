/* Finding how a pattern lies in a picture, and where it repeats. */
#ifndef TEX_MAPS_TILE_LATTICE_H
#define TEX_MAPS_TILE_LATTICE_H

#include "pixel/plane.h"
#include "pixel/warp.h"

/* What shows of a pattern at one texel: lightness, hue, and edges and joints. Each is band-passed,
 * so its mean is 0. An image of them has four float channels. */
typedef float tex_cues __attribute__((vector_size(4 * sizeof(float)), aligned(4)));

static inline tex_cues *tex_cues_row(const tex_image *cues, uint32_t y) {
    return (tex_cues *)cues->pixels + (size_t)y * cues->shape.width;
}

static inline float tex_cues_sum(tex_cues values) {
    return (values[0] + values[1]) + (values[2] + values[3]);
}

/* Both results get the size of `colors`; free them even after a failure. `joints` is 1 in a joint
 * and 0 on a face, and stays empty if the surface has none. */
tex_status tex_find_cues(tex_image *cues, tex_plane *joints, const tex_image *colors,
                         const tex_context *context, tex_error *error);

/* The rest is measured from the picture's centre, in units of its longer side. */

/* Lines that are parallel on the surface: a pencil. The one through the centre runs at `angle`,
 * clockwise from level, and they meet it at -1 / convergence. */
typedef struct tex_pencil {
    double angle, convergence;
    double strength; /* against that of an ordinary direction */
} tex_pencil;

/* The pattern's strongest lines, and the strongest that cross them. `coarse` is `fine` halved.
 * Returns how many of the two are there. */
size_t tex_find_pencils(tex_pencil pencils[2], const tex_image *fine, const tex_image *coarse);

/* A surface seen square on. */
typedef struct tex_plan_view {
    tex_homography to_picture;
    tex_point half;   /* the picture's half width and half height */
    double leeway[2]; /* the slope by which a repeat may leave each axis */
} tex_plan_view;

/* The part of a view that is kept: whole repeats, and an overlap past them. */
typedef struct tex_repeats {
    tex_homography frame; /* from the unit square to the picture */
    double sides[2], periods[2];
    double match; /* the better correlation of the two repeats; 0 if there is none */
} tex_repeats;

/* `overlaps` are the shares of each side that should be given up, if the pattern allows. */
tex_status tex_find_repeats(tex_repeats *repeats, const tex_plan_view *view, const tex_image *cues,
                            const double overlaps[2], const tex_context *context, tex_error *error);

/* Bends a picture so that its joints meet those `periods[down]` texels further on. `gain` is what
 * that adds to their correlation. */
tex_status tex_find_bend(tex_bend *bend, double *gain, const tex_image *cues,
                         const uint32_t periods[2], bool down, tex_error *error);

typedef struct tex_lattice {
    bool warped; /* if not, only `periods` counts, and the picture is cut as it lies */
    tex_warp warp;
    /* In texels of the cues, and of the warped picture if there is one. Zeros for no pattern. */
    uint32_t sides[2], periods[2];
    float regularity; /* 0 for no pattern, and 1 for one of clear lines */
} tex_lattice;

/* `cues` may be empty. */
tex_status tex_find_lattice(tex_lattice *lattice, const tex_image *cues, const double overlaps[2],
                            bool straighten, const tex_context *context, tex_error *error);

#endif
