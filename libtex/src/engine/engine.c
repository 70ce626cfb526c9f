#include "engine/engine.h"

#include "engine/editor.h"
#include "engine/placement.h"
#include "engine/shaders.h"
#include "render/settings.h"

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

/* An engine that takes no shaders has its own material for unlit. */
const tex_engine_delivery *tex_engine_delivery_of(tex_engine engine, tex_model model) {
    const tex_engine_descriptor *descriptor = tex_engine_of(engine);
    return model == TEX_MODEL_PBR || (model == TEX_MODEL_UNLIT && descriptor->classic.refusal)
               ? &descriptor->pbr
               : &descriptor->classic;
}

tex_status tex_engine_needs_of(tex_engine_needs *needs, tex_engine engine,
                               const tex_surface *sketch, tex_error *error) {
    const tex_shading *shading = &sketch->shading;
    const tex_engine_delivery *delivery = tex_engine_delivery_of(engine, shading->model);
    const bool pbr = shading->model == TEX_MODEL_PBR;
    const bool packed = pbr || (delivery->stock_shader && shading->model != TEX_MODEL_UNLIT);
    *needs =
        (tex_engine_needs){.packing = packed ? tex_engine_of(engine)->packing : TEX_PACKING_NONE,
                           .plain_normals = delivery->stock_shader,
                           .opacity_in_albedo = shading->alpha != TEX_ALPHA_MODE_OPAQUE};
    for (const tex_setting *row = tex_settings; row < tex_settings + tex_setting_count; row++)
        needs->reads[row->map] |=
            row->map && row->uniforms[0].name && tex_setting_applies(row, sketch);
    needs->reads[TEX_KIND_OCCLUSION] &= !packed;
    if (delivery->stock_shader && delivery->files[0].extension)
        needs->reads[TEX_KIND_TINT] = needs->reads[TEX_KIND_OUTLINE_MAP] = false;
    needs->reads[TEX_KIND_HEIGHT] =
        pbr && shading->parallax > 0 && delivery->stock_shader && !tex_engine_of(engine)->holds_all;
    return delivery->refusal ? TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "%s", delivery->refusal)
                             : TEX_OK;
}

/* Where the outline has files of its own, each file sees only its own shader and pass. */
tex_status tex_engine_write_file(tex_buffer *bytes, const tex_engine_file *file,
                                 const tex_engine_material *material, tex_error *error) {
    if (file->write)
        return file->write(bytes, material, error);
    tex_engine_material pass = *material;
    if (file->is_outline)
        pass.files[0] = material->files[1];
    else if (tex_engine_delivery_of(pass.engine, pass.surface.shading.model)->outline_files)
        pass.surface.shading.outline.width = 0;
    return tex_write_shader(bytes, file->source, &pass, error);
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
    const tex_engine_delivery *delivery = tex_engine_delivery_of(material->engine, shading->model);
    float unused[2];
    const char *const left_out[] = {
        tex_engine_of(material->engine)->holds_all || tex_place_all_alike(material, unused, unused)
            ? NULL
            : "textures that are turned, mirrored, placed apart or on second UVs",
        material->surface.vertex_colors &&
                tex_engine_of(material->engine)->editor == &tex_unity_editor
            ? "vertex colours"
            : NULL,
        material->surface.maps[TEX_KIND_TINT].fill >= TEX_FILL_VALUE ? "the tint" : NULL,
        shading->outline.width > 0 ? "the outline" : NULL,
        delivery->one_sided && shading->sides == TEX_SIDES_TWO ? "back faces" : NULL};
    for (size_t i = 0; i < TEX_COUNT_OF(left_out) && delivery->files[0].extension; i++) {
        if (left_out[i])
            tex_notify(material->context, TEX_WARNING, "%s: %s's own material cannot draw %s", path,
                       title, left_out[i]);
    }
}

tex_status tex_engine_review(const tex_engine_material *material, const char *path,
                             tex_error *error) {
    const tex_engine_descriptor *descriptor = tex_engine_of(material->engine);
    if (tex_engine_delivery_of(material->engine, material->surface.shading.model)->stock_shader)
        review_stock_material(material, path);
    return descriptor->review ? descriptor->review(material, path, error) : TEX_OK;
}
