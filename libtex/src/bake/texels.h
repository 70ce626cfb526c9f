/* The texels of a mesh's UVs, and the points of its surface that they stand for.
 *
 * A texel belongs to one island. Where islands overlap, one that is not mirrored wins, and then
 * the one with the earliest triangle. A texel that an island only touches takes the island's
 * nearest point, so that slivers get texels too. Positions are those of the tex_mesh, within its
 * unit sphere, and rows run from the top. */
#ifndef TEX_BAKE_TEXELS_H
#define TEX_BAKE_TEXELS_H

#include "core/common.h"
#include "mesh/vector.h"

#include <tex/mesh.h>

enum {
    TEX_FIRST_UV_TILE = 1001,
    TEX_TILE_SIDE = 32,
    TEX_TILE_TEXELS = TEX_TILE_SIDE * TEX_TILE_SIDE
};

typedef struct tex_atlas_params {
    uint32_t width;
    uint32_t height;
    const char *part; /* as tex_bake_part_name gives it, or NULL for the whole mesh */
    uint32_t uv_tile; /* 0 is the first, or else the one that all the faces lie in */
    uint32_t samples; /* along each side of a texel; 0 is 1 */
    float tile[2];    /* multiplies the UVs before anything else; 0 is 1 */
} tex_atlas_params;

/* The name of the part's material, or "default". */
const char *tex_bake_part_name(const tex_mesh_part *part);

/* The index of the part that holds a triangle. */
size_t tex_part_of(const tex_mesh *mesh, uint32_t triangle);

/* Points out of a triangle's front, and is twice as long as its area. */
static inline tex_vec3 tex_face_vector(const float *positions, const uint32_t *indices,
                                       uint32_t triangle) {
    const uint32_t *corners = indices + 3 * (size_t)triangle;
    const tex_vec3 first = tex_vec3_load(positions + 3 * (size_t)corners[0]);
    return tex_vec3_cross(tex_vec3_sub(tex_vec3_load(positions + 3 * (size_t)corners[1]), first),
                          tex_vec3_sub(tex_vec3_load(positions + 3 * (size_t)corners[2]), first));
}

/* A point of a triangle, by the weights of its second and third corner. */
typedef struct tex_barycentric {
    uint32_t triangle;
    float u, v;
} tex_barycentric;

/* Interpolates a vertex attribute whose first three floats are a vector. */
static inline tex_vec3 tex_interpolate(const float *values, size_t stride, const uint32_t *indices,
                                       tex_barycentric at) {
    const uint32_t *corners = indices + 3 * (size_t)at.triangle;
    const float *a = values + stride * corners[0];
    const float *b = values + stride * corners[1];
    const float *c = values + stride * corners[2];
    float mixed[3];
    for (size_t i = 0; i < 3; i++)
        mixed[i] = a[i] + (b[i] - a[i]) * at.u + (c[i] - a[i]) * at.v;
    return tex_vec3_load(mixed);
}

/* As the preview's equation takes it: interpolated, and not normalised again. */
typedef struct tex_tangent_frame {
    tex_vec3 tangent, bitangent, normal;
} tex_tangent_frame;

tex_tangent_frame tex_tangent_frame_at(const tex_mesh *mesh, tex_barycentric at);
/* The unit vector that a normal map must hold for `direction` to be shaded, and the way back. */
tex_vec3 tex_to_tangent_space(const tex_tangent_frame *frame, tex_vec3 direction);
tex_vec3 tex_from_tangent_space(const tex_tangent_frame *frame, tex_vec3 local);

typedef struct tex_surface_texel {
    uint32_t x, y;
    size_t part; /* indexes the mesh's `parts` */
    tex_barycentric at;
    tex_vec3 position;
    tex_vec3 normal; /* of length 1 */
    tex_tangent_frame frame;
    double area; /* of the surface that a whole texel covers here */
} tex_surface_texel;

/* Gets at most TEX_TILE_TEXELS texels that lie together. Threads call it at once, each with its own
 * `worker`, which is below the context's `threads` once those are settled. */
typedef void tex_texel_visitor(void *user, const tex_surface_texel *texels, size_t count,
                               size_t worker);

/* Visits each texel of the islands once. `covered`, unless NULL, has a byte for each texel of the
 * image, and gets 1 for those and 0 for the rest, as tex_pad_images wants it. Fails, naming the
 * cause, if the mesh has no UVs or no such part. */
tex_status tex_visit_texels(const tex_mesh *mesh, const tex_atlas_params *params,
                            tex_texel_visitor *visit, void *user, uint8_t *covered,
                            const tex_context *context, tex_error *error);

/* Whether a part's faces have texels to themselves, mirrored twins aside. They do not where it has
 * no UVs, or these repeat or pick colours from a palette. */
tex_status tex_part_has_own_texels(bool *has, const tex_mesh *mesh, const char *part,
                                   tex_error *error);

#endif
