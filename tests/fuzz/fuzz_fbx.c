/* What texkit reads of an FBX file for itself. Assimp is not run. */
#include "fuzz/mesh.h"
#include "mesh/fbx/fbx.h"

static tex_status read_maps(tex_mesh_builder *builder, const char *bytes, size_t size,
                            tex_error *error) {
    tex_fbx fbx = {0};
    tex_mesh_material *material = NULL;
    tex_status status = tex_fbx_read(&fbx, bytes, size, error);
    if (status == TEX_OK)
        status = tex_builder_reserve(builder, 1, fbx.map_count, error);
    if (status == TEX_OK)
        status = tex_builder_add_material(builder, "a", 1, &material, error);
    if (status == TEX_OK)
        status = tex_fbx_add_maps(&fbx, builder, "a", material, error);
    if (status == TEX_OK)
        status = tex_fbx_list_files(&fbx, builder, error);
    tex_fbx_free(&fbx);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_mesh(read_maps, "/nowhere/m.fbx", data, size);
    return 0;
}
