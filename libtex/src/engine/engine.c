#include "engine/engine.h"

#include "engine/unity_guid.h"

static const tex_engine_descriptor engines[] = {
    [TEX_ENGINE_NONE] = {"", TEX_ENGINE_NONE, TEX_PACKING_NONE, TEX_GREEN_UP},
    [TEX_ENGINE_UNITY] = {"Unity", TEX_ENGINE_UNITY, TEX_PACKING_URP, TEX_GREEN_UP},
    [TEX_ENGINE_GODOT] = {"Godot", TEX_ENGINE_GODOT, TEX_PACKING_ORM, TEX_GREEN_UP},
    [TEX_ENGINE_GLSL] = {"OpenGL", TEX_ENGINE_NONE, TEX_PACKING_ORM, TEX_GREEN_UP},
    [TEX_ENGINE_URP] = {"Unity", TEX_ENGINE_UNITY, TEX_PACKING_URP, TEX_GREEN_UP},
    [TEX_ENGINE_GLTF] = {"glTF", TEX_ENGINE_NONE, TEX_PACKING_ORM, TEX_GREEN_UP},
    [TEX_ENGINE_UNREAL] = {"Unreal", TEX_ENGINE_NONE, TEX_PACKING_ORM, TEX_GREEN_DOWN},
};

const tex_engine_descriptor *tex_engine_of(tex_engine engine) {
    return &engines[(size_t)engine < TEX_COUNT_OF(engines) ? engine : TEX_ENGINE_NONE];
}

bool tex_engine_has_settings(tex_engine engine) {
    return tex_engine_of(engine)->settings != TEX_ENGINE_NONE;
}

tex_green tex_engine_green(tex_engine engine) {
    return tex_engine_of(engine)->green;
}

tex_status tex_engine_fit_file(tex_engine engine, tex_stream *stream, const char *path,
                               tex_bits bits, tex_write_params *write, tex_error *error) {
    (void)engine, (void)stream, (void)path, (void)bits, (void)write, (void)error;
    return TEX_OK;
}

tex_status tex_engine_needs_of(tex_engine_needs *needs, tex_engine engine, tex_model model,
                               const tex_preview_params *params, tex_error *error) {
    const bool pbr = model == TEX_MODEL_PBR;
    const bool stock = engine == TEX_ENGINE_UNREAL || (pbr && engine != TEX_ENGINE_GLSL);
    *needs = (tex_engine_needs){0};
    if (engine == TEX_ENGINE_NONE)
        return TEX_OK;
    if (engine == TEX_ENGINE_GLTF && !pbr)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "glTF has only the pbr model");
    const bool packed = pbr || engine == TEX_ENGINE_UNREAL;
    *needs = (tex_engine_needs){.reads = {[TEX_SLOT_ALBEDO] = true,
                                          [TEX_SLOT_NORMAL] = true,
                                          [TEX_SLOT_EMISSION] = true,
                                          [TEX_SLOT_OCCLUSION] = !packed,
                                          [TEX_SLOT_OPACITY] = params->cutout > 0 && !stock,
                                          [TEX_SLOT_RAMP_MAP] = !pbr},
                                .packing = packed ? tex_engine_of(engine)->packing : 0,
                                .plain_normals = stock,
                                .opacity_in_albedo = params->cutout > 0 && stock};
    return TEX_OK;
}

const char *const *tex_engine_files(tex_engine engine, tex_model model) {
    static const char *const files[TEX_COUNT_OF(engines)][3] = {
        [TEX_ENGINE_UNITY] = {".shader", ".mat"}, [TEX_ENGINE_GLSL] = {".vert", ".frag"}};
    (void)model;
    return files[engine];
}

tex_status tex_engine_finds_image(bool *found, tex_engine engine, const char *folder,
                                  const char *image, tex_error *error) {
    (void)folder;
    *found = engine == TEX_ENGINE_GLSL;
    if (tex_engine_of(engine)->settings != TEX_ENGINE_UNITY)
        return TEX_OK;
    tex_guid guid;
    TEX_TRY(tex_unity_read_guid(&guid, image, error));
    *found = guid.text[0];
    return TEX_OK;
}
