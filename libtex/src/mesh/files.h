/* Telling what a mesh's source is, and which files it reads. */
#ifndef TEX_MESH_FILES_H
#define TEX_MESH_FILES_H

#include <tex/mesh.h>
#include <tex/params.h>

/* "sphere", "plane", "cube", "cylinder" and "torus", and NULL past the last. */
const char *tex_mesh_shape_name(size_t index);
/* True if `source` names a built-in shape. A file of the same name wins. */
bool tex_mesh_is_shape(const char *source);
/* True for a shape, or a file that its first bytes or its extension mark as a mesh. */
bool tex_is_mesh(const char *source);
/* "shape", "gltf", "glb", "vrm", "obj" or "assimp". */
const char *tex_mesh_format_name(tex_mesh_format format);

/* Gives `each` the mesh's file, then those that it names, without reading its geometry. A shape has
 * none. A file that is missing or broken is no failure here. */
tex_status tex_mesh_files(const char *source, tex_path_visitor *each, void *user, tex_error *error);

#endif
