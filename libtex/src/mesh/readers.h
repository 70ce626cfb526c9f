/* The sources of a mesh. Each fills a builder, and the caller's messages name the mesh. */
#ifndef TEX_MESH_READERS_H
#define TEX_MESH_READERS_H

#include "mesh/builder.h"
#include "mesh/files.h"

/* tex_mesh_load, with a builder that has been set up. */
tex_status tex_builder_load(tex_mesh **mesh, tex_mesh_builder *builder, tex_error *error);

/* `index` is one that tex_mesh_shape_name knows. */
void tex_make_shape(tex_mesh_builder *builder, size_t index);

/* `bytes` are followed by a NUL. */
tex_status tex_read_gltf(tex_mesh_builder *builder, const char *bytes, size_t size,
                         tex_error *error);
tex_status tex_read_obj(tex_mesh_builder *builder, const char *bytes, size_t size,
                        tex_error *error);
tex_status tex_read_ply(tex_mesh_builder *builder, const char *bytes, size_t size,
                        tex_error *error);
tex_status tex_read_stl(tex_mesh_builder *builder, const char *bytes, size_t size,
                        tex_error *error);
/* Converts a file of the format that `extension` names, with the `assimp` program. */
tex_status tex_read_with_assimp(tex_mesh_builder *builder, const char *bytes, size_t size,
                                const char *extension, tex_error *error);

/* Only converts it. */
tex_status tex_convert_with_assimp(tex_buffer *glb, const char *bytes, size_t size,
                                   const char *extension, tex_error *error);

/* Judge by a file's first bytes, which are followed by a NUL. */
bool tex_looks_like_gltf(const char *bytes, size_t size);
bool tex_looks_like_obj(const char *bytes);
bool tex_looks_like_ply(const char *bytes);
/* A binary STL has no signature, but its size follows from its count. */
bool tex_looks_like_stl(const char *bytes, size_t size);

/* A mesh is nobody's to trust, so what it may read depends on what becomes of the bytes. Both hold
 * for where a path really leads, past any links. */
typedef enum tex_reach {
    TEX_REACH_DATA, /* a buffer or an MTL file: the mesh's folder and beneath */
    TEX_REACH_IMAGE /* also the rest of that folder's parent, and the working folder */
} tex_reach;

/* The search for one file, perhaps under several names. Start from {.reach = REACH}. */
typedef struct tex_companion {
    tex_reach reach;
    bool out_of_reach;        /* a name led to a file that may not be read */
    bool special;             /* or to a pipe or a device */
    char path[TEX_TEXT_SIZE]; /* empty until it is found */
} tex_companion;

/* Unless it has been found, looks for the file that `owner` calls `written`, which may be a path on
 * another machine. */
tex_status tex_seek_companion(tex_companion *file, tex_mesh_builder *builder, const char *owner,
                              const char *written, tex_error *error);
/* Ends the search. An image or an MTL file that is simply missing costs a warning, which says what
 * is `lost`. Where `lost` is NULL it is an error. */
tex_status tex_settle_companion(const tex_companion *file, const tex_mesh_builder *builder,
                                const char *what, const char *written, const char *lost,
                                tex_error *error);

#endif
