/* The sources of a mesh. Each fills a draft, and the caller's messages name the mesh. */
#ifndef TEX_MESH_READERS_H
#define TEX_MESH_READERS_H

#include "mesh/draft.h"

/* `index` is one that tex_mesh_shape_name knows. */
void tex_make_shape(tex_mesh_draft *draft, size_t index);

/* `bytes` are followed by a NUL. */
tex_status tex_read_gltf(tex_mesh_draft *draft, const char *bytes, size_t size, tex_error *error);
tex_status tex_read_obj(tex_mesh_draft *draft, const char *bytes, size_t size, tex_error *error);
/* Converts the draft's file with the `assimp` program. */
tex_status tex_read_with_assimp(tex_mesh_draft *draft, tex_error *error);

/* Judge by a file's first bytes, which are followed by a NUL. */
bool tex_looks_like_gltf(const char *bytes, size_t size);
bool tex_looks_like_obj(const char *bytes);

/* tex_mesh_load for a file that has been read. */
tex_status tex_mesh_parse(tex_mesh **mesh, const char *bytes, size_t size, const char *path,
                          const tex_context *context, tex_error *error);

/* Looks for the file that `owner` calls `written`, which may be a path on another machine. */
bool tex_find_companion(char found[TEX_TEXT_SIZE], const char *owner, const char *written);
/* The same for a texture, with a warning if there is none. */
bool tex_find_texture(char found[TEX_TEXT_SIZE], const tex_mesh_draft *draft, const char *owner,
                      const char *written);

#endif
