/* A mesh's triangles in the plane of its texture, sorted into square tiles of texels. */
#ifndef TEX_BAKE_ATLAS_H
#define TEX_BAKE_ATLAS_H

#include "bake/texels.h"

typedef struct tex_atlas_face {
    uint32_t triangle;
    uint32_t island;
    bool mirrored;
    float shift[2]; /* in whole tiles. No UDIM tile lies below 0, so there the texture repeats */
} tex_atlas_face;

static inline bool tex_face_is_shifted(const tex_atlas_face *face) {
    return face->shift[0] != 0 || face->shift[1] != 0;
}

typedef struct tex_atlas {
    const tex_mesh *mesh;
    uint32_t width, height;
    uint32_t samples;
    double tile[2];
    double origin[2];      /* the UV of the bottom left corner */
    tex_atlas_face *faces; /* those that get texels, in order of precedence */
    size_t face_count;
    size_t other_faces; /* in other UV tiles */
    size_t tiles_across;
    size_t tile_count;
    size_t *bin_starts; /* for each tile and one more, where its faces start in `bins` */
    uint32_t *bins;
} tex_atlas;

/* Free it even after a failure. */
tex_status tex_atlas_create(tex_atlas *atlas, const tex_mesh *mesh, const tex_atlas_params *params,
                            tex_error *error);
void tex_atlas_free(tex_atlas *atlas);
/* Fails as tex_atlas_create would for want of faces, but quickly. */
tex_status tex_check_atlas(const tex_mesh *mesh, tex_atlas_params params, tex_error *error);

/* A triangle in texels, with y down. Corner i weighs w[i][0] x + w[i][1] y + w[i][2]. */
typedef struct tex_uv_triangle {
    double x[3], y[3];
    double w[3][3];
    double area; /* negative where it is mirrored; with 0 there are no weights */
} tex_uv_triangle;

tex_uv_triangle tex_uv_triangle_of(const tex_atlas *atlas, uint32_t triangle);
/* The same where the face gets its texels. */
tex_uv_triangle tex_uv_face_of(const tex_atlas *atlas, const tex_atlas_face *face);

typedef struct tex_texel {
    uint32_t x, y;
    uint32_t island;
    uint32_t first_sample;
    uint32_t sample_count; /* at least 1 */
    bool overlapped;
} tex_texel;

/* The texels of one tile, along a Z curve, so that those that follow each other lie together. */
typedef struct tex_tile {
    tex_texel texels[TEX_TILE_TEXELS];
    size_t texel_count;
    tex_barycentric *samples;
    size_t sample_count;
    tex_barycentric *grid; /* scratch */
} tex_tile;

static inline size_t tex_tile_capacity(const tex_atlas *atlas) {
    return (size_t)TEX_TILE_TEXELS * atlas->samples * atlas->samples;
}

/* NULL if memory ran out. Release it with free. */
tex_tile *tex_tile_create(const tex_atlas *atlas);
void tex_tile_rasterize(tex_tile *tile, const tex_atlas *atlas, size_t index);

#endif
