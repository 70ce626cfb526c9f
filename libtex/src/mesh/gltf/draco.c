/* Draco, which Assimp decodes. It is given a copy that holds its own buffers and names no file, and
 * the materials are still read from the original, since Assimp loses much of them. */
#include "mesh/gltf/glb.h"

static tex_status copy_geometry(tex_buffer *file, tex_glb *glb) {
    static const char *const kept[] = {"scene", "scenes",     "nodes",  "meshes",
                                       "skins", "animations", "cameras"};
    const tex_gltf *gltf = glb->source;
    tex_buffer *json = &glb->json;
    tex_glb_print(json,
                  "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"%s\"],"
                  "\"extensionsRequired\":[\"%s\"],\"materials\":[",
                  TEX_GLTF_DRACO, TEX_GLTF_DRACO);
    for (size_t i = 0; i < gltf->counts[TEX_GLTF_MATERIAL]; i++)
        tex_glb_print(json, "{\"name\":\"%zu\"}", i);
    tex_buffer_add(json, "]");
    for (size_t i = 0; i < TEX_COUNT_OF(kept); i++)
        TEX_TRY(tex_glb_copy(glb, json, tex_json_get(gltf->root, kept[i])));
    TEX_TRY(tex_glb_copy_accessors(glb));
    return tex_glb_finish(file, glb, gltf->error);
}

tex_status tex_gltf_read_draco(tex_gltf *gltf) {
    static const char *const extensions[] = {TEX_GLTF_DRACO, NULL};
    tex_glb glb = {.source = gltf, .extensions = extensions};
    tex_buffer copy = {0};
    tex_buffer decoded = {0};
    tex_status status = copy_geometry(&copy, &glb);
    tex_glb_free(&glb);
    if (status == TEX_OK)
        status = tex_convert_with_assimp(&decoded, copy.data, copy.size, ".glb", gltf->error);
    tex_buffer_free(&copy);
    tex_gltf converted = {
        .builder = gltf->builder, .error = gltf->error, .converted = true, .original = gltf};
    if (status == TEX_OK)
        status = tex_gltf_read(&converted, decoded.data, decoded.size);
    tex_buffer_free(&decoded);
    return status;
}
