/* Triangle meshes and their materials: the built-in shapes, and the files that artists export. */
#ifndef TEX_MESH_H
#define TEX_MESH_H

#include <tex/kinds.h>
#include <tex/stream.h>

#define TEX_MAX_TRIANGLES 50000000U /* counting every instance */
#define TEX_MAX_VERTICES (3 * TEX_MAX_TRIANGLES)

/* The built-in shapes, then the kinds of file. */
typedef enum tex_mesh_format {
    TEX_MESH_SHAPE,
    TEX_MESH_GLTF,
    TEX_MESH_GLB,
    TEX_MESH_VRM,
    TEX_MESH_OBJ,
    TEX_MESH_ASSIMP, /* any other, converted by the `assimp` program */
    TEX_MESH_PLY,
    TEX_MESH_STL
} tex_mesh_format;

typedef enum tex_mesh_wrap {
    TEX_MESH_WRAP_REPEAT,
    TEX_MESH_WRAP_CLAMP,
    TEX_MESH_WRAP_MIRROR
} tex_mesh_wrap;

typedef enum tex_mesh_alpha {
    TEX_MESH_ALPHA_OPAQUE,
    TEX_MESH_ALPHA_MASK, /* cut out below the material's `alpha_cutoff` */
    TEX_MESH_ALPHA_BLEND
} tex_mesh_alpha;

/* An image that is still encoded: a file, or bytes that the mesh's file holds. */
typedef struct tex_mesh_image {
    const char *name;  /* for messages */
    const char *path;  /* NULL if it is embedded */
    const void *bytes; /* NULL if it is a file */
    size_t size;
} tex_mesh_image;

typedef struct tex_mesh_texture {
    const tex_mesh_image *image; /* one of the mesh's `images`, or NULL for no texture */
    uint32_t channel;            /* of a grey map: 0 to 3 for R, G, B and A */
    bool invert;                 /* a grey map is read as 1 minus its texel */
    bool second_uvs;             /* it is read at the mesh's `second_uvs` */
    bool nearest;                /* it is magnified without blending texels */
    bool no_mips;
    tex_mesh_wrap wrap[2]; /* along u and v */
    /* The image is read at (t[0][0] u + t[0][1] v + t[0][2], t[1][0] u + t[1][1] v + t[1][2]).
     * On both sides v = 1 is the top row. */
    float transform[2][3];
} tex_mesh_texture;

/* A key of a material's "preview", and its value as that flag takes it. */
typedef struct tex_mesh_setting {
    const char *key;
    const char *value;
} tex_mesh_setting;

/* glTF's metallic-roughness material. Factors are linear, and multiply their textures. */
typedef struct tex_mesh_material {
    const char *name; /* UTF-8; never empty, and unique in any letter case */
    /* False where the file gives no roughness or metal, as most MTL files do not. Those two factors
     * are then 0.5 and 0. */
    bool pbr;
    float base_color[4];
    float roughness;
    float roughness_bias; /* is added after a texture is multiplied */
    float metallic;
    float emission[3];
    float normal_scale;
    float occlusion_strength; /* occlusion = 1 + strength * (texel - 1) */
    tex_mesh_alpha alpha;
    float alpha_cutoff;
    bool double_sided;
    /* The albedo's alpha is coverage too, and the normal map has x, y and z in RGB, green up. */
    tex_mesh_texture textures[TEX_KIND_COUNT];
    /* What an unlit or MToon material has besides. */
    size_t setting_count;
    const tex_mesh_setting *settings;
    const char *ramp;        /* a CSS gradient, or NULL */
    int32_t queue;           /* of two blended materials, the lower is drawn first */
    uint32_t triangle_count; /* of all the parts that use it */
} tex_mesh_material;

/* A run of triangles with one material. */
typedef struct tex_mesh_part {
    const char *name;      /* of its object or node; may be empty */
    const char *ancestors; /* the names of the nodes above that, each followed by a newline */
    uint32_t first_triangle;
    uint32_t triangle_count;           /* never 0 */
    const tex_mesh_material *material; /* one of the mesh's `materials`, or NULL for none */
} tex_mesh_part;

/* The centre of the bounding box is at the origin, and the farthest vertex at distance 1. Every
 * number is finite, and every index valid. A mesh never changes, so threads may share it. */
typedef struct tex_mesh {
    tex_mesh_format format;

    uint32_t vertex_count;
    const float *positions;  /* x, y, z; +Y is up */
    const float *normals;    /* x, y, z, of length 1 */
    const float *uvs;        /* u, v; v = 1 is an image's top row */
    const float *tangents;   /* x, y, z, of length 1, then the sign in B = sign * cross(N, T) */
    const float *second_uvs; /* NULL unless a texture is read at them */
    const float *colors;     /* linear r, g, b, a, which multiply the albedo; NULL for white */
    bool has_uvs;            /* false: they are all 0 */
    bool has_normals;        /* false: some or all were made */

    uint32_t triangle_count; /* never 0 */
    const uint32_t *indices; /* three a triangle, anticlockwise from the front */

    size_t part_count;
    const tex_mesh_part *parts; /* in order, and together they hold every triangle */
    size_t material_count;
    const tex_mesh_material *materials; /* those that a part uses */
    size_t image_count;
    const tex_mesh_image *images; /* those that a material uses */

    /* The files that it was made from: the mesh's own first, then buffers, MTL files and images. */
    size_t file_count;
    const char *const *files;

    /* In the file's own units, or metres for FBX, a vertex lies at center + radius * position. */
    float center[3];
    float radius;
} tex_mesh;

/* Makes a shape or reads a file, whose format is known by content. An image that cannot be found
 * is left out with a warning. A call that fails leaves `*mesh` NULL. */
TEX_API tex_status tex_mesh_load(tex_mesh **mesh, const char *source, const tex_context *context,
                                 tex_error *error);
/* Accepts NULL. */
TEX_API void tex_mesh_free(tex_mesh *mesh);

/* Opens one of a mesh's images. The mesh must outlive the stream. */
TEX_API tex_status tex_mesh_open_image(tex_stream **stream, const tex_mesh_image *image,
                                       const tex_context *context, tex_error *error);

#endif
