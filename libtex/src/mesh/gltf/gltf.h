/* glTF 2.0, as its reader's parts share it. */
#ifndef TEX_MESH_GLTF_H
#define TEX_MESH_GLTF_H

#include "mesh/fbx/fbx.h"
#include "mesh/gltf/affine.h"
#include "mesh/readers.h"
#include "params/json.h"

#define TEX_GLTF_DRACO "KHR_draco_mesh_compression"

/* The top-level arrays, which objects refer to by index. */
typedef enum tex_gltf_kind {
    TEX_GLTF_ACCESSOR,
    TEX_GLTF_BUFFER,
    TEX_GLTF_VIEW,
    TEX_GLTF_IMAGE,
    TEX_GLTF_MATERIAL,
    TEX_GLTF_MESH,
    TEX_GLTF_NODE,
    TEX_GLTF_SAMPLER,
    TEX_GLTF_SCENE,
    TEX_GLTF_SKIN,
    TEX_GLTF_TEXTURE,
    TEX_GLTF_KIND_COUNT
} tex_gltf_kind;

typedef struct tex_gltf_bytes {
    const uint8_t *data;
    size_t size;
} tex_gltf_bytes;

/* An element of one of them, and what has been made of it. Each is read once, when first used. */
typedef struct tex_gltf_object {
    const tex_json *json;
    bool read;
    struct tex_gltf_object *parent; /* of a node */
    const char *lineage; /* a node's name and its ancestors', once a child has needed them */
    const tex_mesh_image *image; /* NULL if its file is missing */
    tex_mesh_material *material;
    uint32_t uv_sets[2];        /* that a material's textures use, or TEX_NO_INDEX */
    const tex_json *properties; /* a material's in VRM 0 */
    bool ignores_colors;        /* a material does not show vertex colours */
    size_t copy_after;          /* a view's index in a new file, plus 1 */
    const char *file;           /* that a buffer was read from */
    tex_gltf_bytes bytes; /* of a buffer or an embedded image, which may be another's `data` */
    tex_buffer data;      /* a buffer's bytes, a mesh's primitives, or a skin's matrix */
} tex_gltf_object;

typedef struct tex_gltf {
    tex_mesh_builder *builder;
    tex_error *error;
    tex_json *root;
    tex_gltf_bytes binary; /* a GLB's second chunk */
    uint64_t input_size;   /* of the document, and the buffer files read so far */
    uint64_t image_size;   /* of the embedded images so far */
    tex_buffer embedded;   /* tex_gltf_object *: those images */
    tex_gltf_object *objects[TEX_GLTF_KIND_COUNT];
    size_t counts[TEX_GLTF_KIND_COUNT];
    char left_out[256]; /* the extensions that would have shown */
    /* For what Assimp made, one of these is what it was made from, if that is known. */
    bool converted;
    struct tex_gltf *original;
    const tex_fbx *fbx;
} tex_gltf;

/* Reads a file, which a NUL follows. Start from {0} with `builder`, `error`, and what is known of
 * a conversion. */
tex_status tex_gltf_read(tex_gltf *gltf, const char *bytes, size_t size);
/* Has Assimp decode the meshes of a file that needs Draco, and reads them. */
tex_status tex_gltf_read_draco(tex_gltf *gltf);
void tex_gltf_leave_out(tex_gltf *gltf, const char *what);

/* Fails with the path to `place` and the cause. */
void tex_gltf_blame(const tex_gltf *gltf, const tex_json *place, const char *format, ...)
    TEX_PRINTF(3);
#define TEX_GLTF_DAMAGED(gltf, place, ...)                                                         \
    (tex_gltf_blame(gltf, place, __VA_ARGS__), TEX_ERROR_FORMAT)

/* The object that `index` refers to, which is NULL if `index` is. */
tex_status tex_gltf_find(const tex_gltf *gltf, tex_gltf_kind kind, const tex_json *index,
                         tex_gltf_object **object);
/* The same for a member of `owner` that must be there. */
tex_status tex_gltf_require(const tex_gltf *gltf, tex_gltf_kind kind, const tex_json *owner,
                            const char *key, tex_gltf_object **object);
/* These leave their output alone if `owner` has no `key`. One number stands without an array. */
tex_status tex_gltf_size(const tex_gltf *gltf, const tex_json *owner, const char *key,
                         size_t *size);
tex_status tex_gltf_numbers(const tex_gltf *gltf, const tex_json *owner, const char *key,
                            double *numbers, size_t count);
/* At most four, each held to `low`..`high`. */
tex_status tex_gltf_floats(const tex_gltf *gltf, const tex_json *owner, const char *key,
                           float *values, size_t count, float low, float high);
const tex_json *tex_gltf_extension(const tex_json *owner, const char *name);
/* Whether the root's array of that key names the extension. */
bool tex_gltf_lists(const tex_gltf *gltf, const char *key, const char *extension);
/* The name, or "". */
const char *tex_gltf_name(const tex_json *owner);

/* Fills in `bytes`. */
tex_status tex_gltf_buffer(tex_gltf *gltf, tex_gltf_object *buffer);
/* The bytes of the buffer view that `owner` names, and its stride or 0. */
tex_status tex_gltf_view(tex_gltf *gltf, const tex_json *owner, tex_gltf_bytes *bytes,
                         size_t *stride);
/* Adds the image to the builder, and fills in `image`. */
tex_status tex_gltf_image(tex_gltf *gltf, tex_gltf_object *image);
/* Notes the files of all buffers and images, and reads none. */
tex_status tex_gltf_list_files(tex_gltf *gltf);
/* Adds the material to the builder, and fills in `material` and `uv_sets`. */
tex_status tex_gltf_material(tex_gltf *gltf, tex_gltf_object *material);
/* Gives the material the texture that `info`, if there is one, describes. */
tex_status tex_gltf_texture(tex_gltf *gltf, tex_gltf_object *material, const tex_json *info,
                            tex_kind kind);
/* Fills in the image and the sampling of the texture that `index`, if there is one, refers to. */
tex_status tex_gltf_sample(tex_gltf *gltf, const tex_json *index, tex_mesh_texture *out);
/* Adds what VRMC_materials_mtoon gives to a material whose own keys have been read. */
tex_status tex_gltf_mtoon(tex_gltf *gltf, tex_gltf_object *material, const tex_json *extension);
/* Reads the whole material from VRM 0's properties. Where they leave it to glTF, `*found` is false.
 */
tex_status tex_gltf_vrm0_material(tex_gltf *gltf, tex_gltf_object *material, bool *found);
/* Before version 1, a VRM avatar faced away from the eye. */
static inline bool tex_gltf_faces_away(const tex_gltf *gltf) {
    return tex_gltf_extension((gltf->original ? gltf->original : gltf)->root, "VRM") != NULL;
}

/* Fails for more triangles than a mesh may have, or than the file's size can account for. */
tex_status tex_gltf_check_triangles(tex_gltf *gltf, uint64_t count);
/* Adds every triangle of the scene to the builder. */
tex_status tex_gltf_scene(tex_gltf *gltf);

/* The specification's numbers, which are OpenGL's. */
enum {
    TEX_GLTF_INT8 = 5120,
    TEX_GLTF_UINT8 = 5121,
    TEX_GLTF_INT16 = 5122,
    TEX_GLTF_UINT16 = 5123,
    TEX_GLTF_UINT32 = 5125,
    TEX_GLTF_FLOAT = 5126,
    TEX_GLTF_NEAREST = 9728,
    TEX_GLTF_LINEAR = 9729,
    TEX_GLTF_NEAREST_MIPMAP_LINEAR = 9986,
    TEX_GLTF_LINEAR_MIPMAP_LINEAR = 9987,
    TEX_GLTF_REPEAT = 10497,
    TEX_GLTF_CLAMP_TO_EDGE = 33071,
    TEX_GLTF_MIRRORED_REPEAT = 33648,
    TEX_GLTF_VERTICES = 34962,
    TEX_GLTF_INDICES = 34963
};

/* An accessor whose every element is known to lie within its buffer. */
typedef struct tex_gltf_accessor {
    size_t count;        /* 0 for none */
    const uint8_t *data; /* NULL for zeros */
    size_t stride;
    size_t width; /* components of an element */
    size_t type;
    bool normalized;
    size_t sparse_count;
    size_t sparse_type;
    const uint8_t *sparse_indices;
    const uint8_t *sparse_values;
} tex_gltf_accessor;

/* Opens the accessor that `index` refers to, if any, which must have elements of `width`. A
 * `width` of 0 takes any vector. */
tex_status tex_gltf_open_accessor(tex_gltf *gltf, const tex_json *index, size_t width,
                                  tex_gltf_accessor *accessor);
/* Reads `width` values, and leaves them alone for an accessor of none. */
void tex_gltf_element(const tex_gltf_accessor *accessor, size_t index, double *values);
/* The same element as it is stored, or NULL for zeros. */
const uint8_t *tex_gltf_stored_element(const tex_gltf_accessor *accessor, size_t index);
/* 0 for a type that glTF does not have. */
size_t tex_gltf_component_size(size_t type);
/* "SCALAR" to "VEC4", or "MAT4" for 16. */
const char *tex_gltf_type_name(size_t width);

/* How many triangles a primitive has: none if it is points or lines. Reads no buffer. */
tex_status tex_gltf_count_triangles(const tex_gltf *gltf, const tex_json *primitive, size_t *count);

/* The index of the accessor for a material's first or second UVs, or NULL. Accepts no material. */
const tex_json *tex_gltf_uv_set(const tex_json *attributes, const tex_gltf_object *material,
                                size_t which);

/* Takes primitives to a builder. Start from {0} with the first two. */
typedef struct tex_gltf_placer {
    tex_gltf *gltf;
    tex_mesh_builder *builder;
    tex_buffer *elements; /* unless NULL, gets each new vertex's uint32_t place in its accessors */
    const tex_json *weights; /* of the morph targets, or NULL */
    /* For each element of the current accessors, its vertex in the builder plus 1. Entries from
     * earlier primitives are too small to be mistaken, so it is never cleared. The caller frees it.
     */
    uint32_t *vertices_after;
    size_t capacity;
} tex_gltf_placer;

/* Adds a primitive's triangles. `material` has been read, or is NULL. */
tex_status tex_gltf_place(tex_gltf_placer *placer, const tex_json *primitive,
                          const tex_gltf_object *material, const tex_affine *world);

#endif
