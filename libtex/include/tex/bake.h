/* Baking: maps in a mesh's UVs that describe a more detailed mesh, or the mesh itself. */
#ifndef TEX_BAKE_H
#define TEX_BAKE_H

#include <tex/mesh.h>
#include <tex/params.h>

typedef enum tex_bake_map {
    TEX_BAKE_NORMAL,        /* in the low mesh's MikkTSpace frame */
    TEX_BAKE_OBJECT_NORMAL, /* in the mesh's axes */
    TEX_BAKE_BENT_NORMAL,   /* the mean unblocked direction, in tangent space */
    TEX_BAKE_OCCLUSION,
    TEX_BAKE_CURVATURE,
    TEX_BAKE_THICKNESS,
    TEX_BAKE_HEIGHT,
    TEX_BAKE_POSITION,
    TEX_BAKE_ID,
    TEX_BAKE_ALBEDO,
    TEX_BAKE_MAP_COUNT
} tex_bake_map;

/* A length on the low mesh. A value of 0 leaves it to the baker. */
typedef struct tex_mesh_length {
    float value;
    bool percent; /* of its bounding box's diagonal, and otherwise in its own units */
} tex_mesh_length;

typedef enum tex_bake_match {
    TEX_MATCH_AUTO, /* an object "NAME_low" does not see the "_high" objects of other names */
    TEX_MATCH_ALL
} tex_bake_match;

typedef struct tex_bake_params {
    uint32_t size[2];
    uint32_t samples; /* along each side of a texel */
    uint32_t rays;    /* of a whole texel */
    tex_mesh_length radius;
    tex_mesh_length distance; /* takes the outermost high surface within it */
    tex_mesh_length bevel;
    tex_bake_match match;
    float tile[2]; /* multiplies the UVs, as a material's does */
    uint32_t uv_tile;
    char part[TEX_TEXT_SIZE]; /* the name of a material, or empty for the whole mesh */
    tex_layout layout;        /* of the maps in tangent space, as is `green` */
    tex_green green;
    tex_bits bits;
} tex_bake_params;

TEX_API tex_bake_params tex_bake_defaults(void);

typedef struct tex_bake_meshes {
    const tex_mesh *low;
    const tex_mesh *const *highs; /* with none, the maps describe `low` */
    size_t high_count;
    const tex_mesh *cage; /* may be NULL */
} tex_bake_meshes;

typedef struct tex_bake_report {
    size_t texels;      /* of the islands */
    double missed;      /* the share of those that found no high surface */
    double overlapped;  /* and that lie under more than one face */
    size_t other_faces; /* triangles that lie in other UV tiles */
    /* The mean angle in degrees between the high mesh's normals and those of the low mesh wearing
     * the normal map. Negative unless there are both. */
    double error;
    double height_scale; /* from black to white in the height map, in the mesh's units */
} tex_bake_report;

/* Makes `count` maps in one pass, into as many images, which the caller frees. `params` and
 * `report` may be NULL. */
TEX_API tex_status tex_bake(tex_image images[], const tex_bake_map maps[], size_t count,
                            const tex_bake_meshes *meshes, const tex_bake_params *params,
                            tex_bake_report *report, const tex_context *context, tex_error *error);

#endif
