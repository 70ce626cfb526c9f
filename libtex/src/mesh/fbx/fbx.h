/* What Assimp loses of an FBX file: its axes and unit, and the maps that glTF has no place for. */
#ifndef TEX_MESH_FBX_H
#define TEX_MESH_FBX_H

#include "mesh/readers.h"

/* Start from {0}. It borrows the file's bytes. */
typedef struct tex_fbx {
    double root[16]; /* by columns: to metres, with +Y up and +Z to the front */
    bool from_blender;
    size_t map_count;
    tex_buffer objects;
    tex_buffer links;
} tex_fbx;

/* Takes what it can from a damaged file, and leaves the complaint to Assimp. */
tex_status tex_fbx_read(tex_fbx *fbx, const char *bytes, size_t size, tex_error *error);
/* Completes the material that the file calls `name`, and says which of its maps are left out. */
tex_status tex_fbx_add_maps(const tex_fbx *fbx, tex_mesh_builder *builder, const char *name,
                            tex_mesh_material *material, tex_error *error);
/* Notes the files of all textures. */
tex_status tex_fbx_list_files(const tex_fbx *fbx, tex_mesh_builder *builder, tex_error *error);
void tex_fbx_free(tex_fbx *fbx);

#endif
