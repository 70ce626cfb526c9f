#include "engine/engine.h"

#include "engine/editor.h"

const char *const tex_engine_keywords[] = {"",    "unity", "godot",  "glsl",
                                           "urp", "gltf",  "unreal", NULL};

const tex_param_table *tex_engine_table(void) {
    static const tex_param params[] = {
        {.key = "engine",
         .help = "Write for this engine, with its import settings beside the output",
         .type = TEX_PARAM_KEYWORD,
         .keywords = tex_engine_keywords},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(tex_engine, params);
    return &table;
}

static const tex_engine_descriptor no_engine = {.title = "", .green = TEX_GREEN_UP};

static const tex_engine_descriptor *const engines[] = {
    [TEX_ENGINE_NONE] = &no_engine,           [TEX_ENGINE_UNITY] = &tex_unity_engine,
    [TEX_ENGINE_GODOT] = &tex_godot_engine,   [TEX_ENGINE_GLSL] = &tex_glsl_engine,
    [TEX_ENGINE_URP] = &tex_urp_engine,       [TEX_ENGINE_GLTF] = &tex_gltf_engine,
    [TEX_ENGINE_UNREAL] = &tex_unreal_engine,
};

const tex_engine_editor *const tex_engine_editors[] = {&tex_unity_editor, &tex_godot_editor, NULL};

const tex_engine_descriptor *tex_engine_of(tex_engine engine) {
    const size_t count = TEX_COUNT_OF(tex_engine_keywords) - 1;
    return engines[(size_t)engine < count ? engine : TEX_ENGINE_NONE];
}

const tex_engine_delivery *tex_engine_delivery_of(tex_engine engine, tex_model model) {
    return model == TEX_MODEL_PBR ? &tex_engine_of(engine)->pbr : &tex_engine_of(engine)->classic;
}

tex_status tex_engine_needs_of(tex_engine_needs *needs, tex_engine engine, tex_model model,
                               const tex_shading *shading, tex_error *error) {
    const tex_engine_delivery *delivery = tex_engine_delivery_of(engine, model);
    *needs = (tex_engine_needs){0};
    if (delivery->refusal)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "%s", delivery->refusal);
    if (engine == TEX_ENGINE_NONE)
        return TEX_OK;
    const bool pbr = model == TEX_MODEL_PBR;
    const bool packed = pbr || delivery->stock_shader;
    *needs =
        (tex_engine_needs){.reads = {[TEX_KIND_ALBEDO] = true,
                                     [TEX_KIND_NORMAL] = true,
                                     [TEX_KIND_MASK] = !pbr,
                                     [TEX_KIND_RAMP] = !pbr,
                                     [TEX_KIND_TINT] = !pbr || !delivery->stock_shader,
                                     [TEX_KIND_OCCLUSION] = !packed,
                                     [TEX_KIND_EMISSION] = true,
                                     [TEX_KIND_RAMP_MAP] = !pbr},
                           .packing = packed ? tex_engine_of(engine)->packing : TEX_PACKING_NONE,
                           .plain_normals = delivery->stock_shader,
                           .opacity_in_albedo = shading->cutout > 0};
    return TEX_OK;
}

void tex_engine_review_normals(tex_engine engine, const char *path, tex_meaning meaning,
                               const tex_context *context) {
    const tex_engine_descriptor *descriptor = tex_engine_of(engine);
    if (descriptor->pbr.stock_shader && meaning.role == TEX_ROLE_NORMAL &&
        meaning.green != TEX_GREEN_AUTO && meaning.green != descriptor->green)
        tex_notify(context, TEX_WARNING, "%s: %s's own shaders expect --green %s", path,
                   descriptor->title, descriptor->green == TEX_GREEN_UP ? "up" : "down");
}

static void review_stock_material(const tex_engine_material *material, const char *path) {
    const tex_shading *shading = &material->surface.shading;
    const char *title = tex_engine_of(material->engine)->title;
    if (material->textures[TEX_KIND_NORMAL]) {
        const tex_meaning meaning = {.role = TEX_ROLE_NORMAL, .green = shading->green};
        tex_engine_review_normals(material->engine, path, meaning, material->context);
        if (shading->layout > TEX_LAYOUT_RGB)
            tex_notify(material->context, TEX_WARNING,
                       "%s: %s's own shaders expect a normal map in the rgb layout; take "
                       "\"layout\" out of its recipe",
                       path, title);
    }
    if (material->textures[TEX_KIND_TINT] && material->surface.shading.model == TEX_MODEL_PBR)
        tex_notify(material->context, TEX_WARNING,
                   "%s: %s's own pbr material has no place for the tint, so it is left out", path,
                   title);
}

tex_status tex_engine_review(const tex_engine_material *material, const char *path,
                             tex_error *error) {
    const tex_engine_descriptor *descriptor = tex_engine_of(material->engine);
    if (tex_engine_delivery_of(material->engine, material->surface.shading.model)->stock_shader)
        review_stock_material(material, path);
    return descriptor->review ? descriptor->review(material, path, error) : TEX_OK;
}
