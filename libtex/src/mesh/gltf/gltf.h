/* glTF 2.0, as its reader's parts share it. */
#ifndef TEX_MESH_GLTF_H
#define TEX_MESH_GLTF_H

#include "mesh/readers.h"
#include "params/json.h"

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
    bool has_parent;             /* of a node */
    const tex_mesh_image *image; /* NULL if its file is missing */
    tex_mesh_material *material;
    uint32_t uv_set;      /* that a material's textures use */
    const char *file;     /* that a buffer was read from */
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
} tex_gltf;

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
const tex_json *tex_gltf_extension(const tex_json *owner, const char *name);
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
/* Adds the material to the builder, and fills in `material` and `uv_set`. */
tex_status tex_gltf_material(tex_gltf *gltf, tex_gltf_object *material);
/* Adds every triangle of the scene to the builder. */
tex_status tex_gltf_scene(tex_gltf *gltf);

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

/* Opens the accessor that `index` refers to, if any, which must have elements of `width`. */
tex_status tex_gltf_open_accessor(tex_gltf *gltf, const tex_json *index, size_t width,
                                  tex_gltf_accessor *accessor);
/* Reads `width` values, and leaves them alone for an accessor of none. */
void tex_gltf_element(const tex_gltf_accessor *accessor, size_t index, double *values);

#endif
