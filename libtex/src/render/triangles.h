/* A mesh laid out for the rasteriser, and sorted into the bands of one picture. */
#ifndef TEX_RENDER_TRIANGLES_H
#define TEX_RENDER_TRIANGLES_H

#include "render/kernels.h"

/* Vertices are snapped to a grid of 2^TEX_SUBSAMPLE_BITS steps a sample, so that coverage is exact
 * and triangles that share an edge leave no gap. A small face's edge functions fit 32 bits. */
enum { TEX_SUBSAMPLE_BITS = 8, TEX_SMALL_FACE = 1 << 14 };

/* Kernels fetch four words at a time, so these are made of such groups. */
typedef struct tex_triangle {
    int32_t corners[3];
    int32_t material; /* 0 for none, or else one more than its index in the mesh */
} tex_triangle;

enum { TEX_HULL_MATERIAL = 1 << 16 }; /* is added to the material of a hull's triangle */

typedef struct tex_vertex_attributes {
    float normal[3], u;
    float tangent[3], v;
} tex_vertex_attributes;

typedef struct tex_vertex_extras {
    float color[4];
    float second_uv[2], unused[2];
} tex_vertex_extras;

typedef struct tex_hull_vertex {
    uint32_t source; /* the mesh's vertex */
    int32_t material;
} tex_hull_vertex;

typedef struct tex_projected {
    int32_t x, y;   /* in grid steps right of and below the top left sample */
    float nearness; /* 1 / the distance along the view */
    float handedness;
} tex_projected;

/* A face is a triangle and the side of it that shows. 0 is none. */
static inline int32_t tex_face_of(uint32_t triangle, bool back) {
    return (int32_t)((triangle + 1) << 1 | back);
}

/* Of two faces that coincide but for rounding, a later front face wins, as on a GPU, and a back
 * face never does. This is added to a face's depth before it is compared. */
static inline int32_t tex_depth_slack(int32_t face) {
    return face & 1 ? -4 : 4;
}

/* Faces are drawn in this order. */
typedef enum tex_face_kind {
    TEX_FACES_SMALL_FRONT,
    TEX_FACES_SMALL_BACK,
    TEX_FACES_OTHER, /* large, or cut out */
    TEX_FACES_BLENDED,
    TEX_FACE_KINDS
} tex_face_kind;

typedef struct tex_triangles {
    const tex_mesh *mesh;
    uint64_t serial;
    tex_triangle *triangles; /* by face / 2, so the first is a blank */
    tex_vertex_attributes *attributes;
    tex_vertex_extras *extras; /* NULL unless the mesh has colours or second UVs */
    /* Once there is a hull, its triangles and vertices follow the mesh's in every array. */
    tex_hull_vertex *hull;
    uint32_t hull_count;
    float *smooth_normals;
    /* For each material, the area in UV of a unit of surface, where that is least. */
    double *least_density;

    /* Of the last picture. */
    tex_projected *projected;
    int32_t grid_bits; /* fewer than TEX_SUBSAMPLE_BITS only under an extreme zoom */
    uint32_t *placements;
    int32_t *faces;
    size_t face_capacity;
    size_t *starts; /* in `faces`, at band * TEX_FACE_KINDS + kind, and one more */
    uint16_t *shadow_depths;
    uint32_t shadow_side;
} tex_triangles;

/* Borrows `mesh`. Free the result even after a failure. */
tex_status tex_triangles_prepare(tex_triangles *triangles, const tex_mesh *mesh, tex_error *error);
void tex_triangles_free(tex_triangles *triangles);

/* Projects the vertices, and lists the faces that may show in each band. */
tex_status tex_triangles_sort(tex_triangles *triangles, const tex_frame *frame,
                              const tex_context *context, tex_error *error);

/* Pixel rows in a band. */
static inline uint32_t tex_band_rows(const tex_camera *camera) {
    return TEX_MAX(TEX_MIN(2 * TEX_PATCH_ROWS / camera->samples, TEX_PATCH_ROWS), 1U);
}

static inline uint32_t tex_band_count(const tex_camera *camera) {
    return (camera->size + tex_band_rows(camera) - 1) / tex_band_rows(camera);
}

/* Among the frame's, from a tex_triangle's. */
static inline uint16_t tex_material_index(const tex_frame *frame, int32_t material) {
    return (uint16_t)((frame->surface_count > 1 ? (uint16_t)material : 0) +
                      (material >= TEX_HULL_MATERIAL ? frame->surface_count : 0));
}

static inline uint16_t tex_material_of(const tex_frame *frame, int32_t face) {
    if (frame->surface_count == 1)
        return (uint32_t)face >> 1 > frame->triangles->mesh->triangle_count;
    return tex_material_index(frame, frame->triangles->triangles[face >> 1].material);
}

/* Whether it is tested sample by sample. What blends casts the shadow of a cut-out. */
static inline bool tex_tests_alpha(const tex_frame *frame, const tex_surface_setup *setup) {
    return setup->cutout > 0 || (setup->blends && frame->casts_shadows);
}

/* A face's corners, clockwise on the screen whichever side shows. */
typedef struct tex_corners {
    tex_projected at[3];
} tex_corners;

static inline tex_corners tex_corners_of(const tex_triangles *triangles, int32_t face) {
    const int32_t *corners = triangles->triangles[face >> 1].corners;
    const int32_t back = face & 1;
    return (tex_corners){{triangles->projected[corners[0]], triangles->projected[corners[2 - back]],
                          triangles->projected[corners[1 + back]]}};
}

/* The samples that a face may cover, ends included. It is empty if an end lies before a start. */
typedef struct tex_bounds {
    int32_t left, top, right, bottom;
} tex_bounds;

static inline int32_t tex_least_of(int32_t a, int32_t b, int32_t c) {
    const int32_t least = TEX_MIN(a, b);
    return TEX_MIN(least, c);
}

static inline int32_t tex_most_of(int32_t a, int32_t b, int32_t c) {
    const int32_t most = TEX_MAX(a, b);
    return TEX_MAX(most, c);
}

static inline tex_bounds tex_bounds_within(const tex_corners *corners, int32_t grid_bits,
                                           const tex_tile *tile) {
    const tex_projected *at = corners->at;
    const int32_t left = ((tex_least_of(at[0].x, at[1].x, at[2].x) - 1) >> grid_bits) + 1;
    const int32_t top = ((tex_least_of(at[0].y, at[1].y, at[2].y) - 1) >> grid_bits) + 1;
    const int32_t right = tex_most_of(at[0].x, at[1].x, at[2].x) >> grid_bits;
    const int32_t bottom = tex_most_of(at[0].y, at[1].y, at[2].y) >> grid_bits;
    return (tex_bounds){TEX_MAX(left, tile->left), TEX_MAX(top, tile->top),
                        TEX_MIN(right, tile->right - 1), TEX_MIN(bottom, tile->bottom - 1)};
}

static inline bool tex_bounds_are_empty(tex_bounds bounds) {
    return ((bounds.right - bounds.left) | (bounds.bottom - bounds.top)) < 0;
}

/* The top-left rule: a sample exactly on an edge belongs to the face to its right or below it.
 * Gives what to take off the function of a clockwise edge that runs `across` and `down`. */
static inline int32_t tex_edge_bias(int64_t across, int64_t down) {
    return (down > 0) | ((down == 0) & (across < 0));
}

#endif
