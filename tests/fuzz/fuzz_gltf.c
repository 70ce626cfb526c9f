/* What is read as glTF is also copied, as for a model with outlines. */
#include "engine/gltf/writer.h"
#include "fuzz/mesh.h"

static tex_status copy_scene(tex_gltf *gltf, void *user) {
    (void)user;
    const tex_model_file model = {.smooth_normals = true};
    tex_model_writer writer = {.model = &model, .glb = {.source = gltf}, .error = gltf->error};
    if (gltf->builder->vertex_count < 100000)
        (void)tex_print_copied_scene(&writer);
    tex_glb_free(&writer.glb);
    return TEX_OK;
}

static tex_status read_and_copy(tex_mesh_builder *builder, const char *bytes, size_t size,
                                tex_error *error) {
    builder->inspect = copy_scene;
    return tex_read_gltf(builder, bytes, size, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* In a folder that does not exist, so that relative paths lead nowhere. */
    fuzz_mesh(read_and_copy, "/nowhere/m.gltf", data, size);
    return 0;
}
