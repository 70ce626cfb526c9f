/* A .mat holds colours as the picker shows them; Unity decodes them in a Linear project. */
#include "engine/unity/material.h"

#include "engine/shaders.h"
#include "render/colors.h"

/* Unity's own numbers: MaterialGlobalIlluminationFlags, RenderQueue and CullMode. Without
 * GI_BAKED_EMISSION, the inspector turns _EMISSION off as soon as it opens the material. */
enum { GI_BAKED_EMISSION = 2, GI_NO_EMISSION = 4 };
enum { QUEUE_OF_SHADER = -1, QUEUE_ALPHA_TEST = 2450 };
enum { CULL_OFF = 0, CULL_BACK = 2 };

static const char STANDARD_SHADER[] =
    "{fileID: 46, guid: 0000000000000000f000000000000000, type: 0}";
static const char LIT_SHADER[] =
    "{fileID: 4800000, guid: 933532a4fcc9baf4fa0491de14d08ed7, type: 3}";

/* URP adds this to a Lit material that lacks it, and saves the file. 7 is Unity 2022.3's. */
static const char URP_ASSET_VERSION[] =
    "--- !u!114 &11400000\n"
    "MonoBehaviour:\n"
    "  m_ObjectHideFlags: 11\n"
    "  m_GameObject: {fileID: 0}\n"
    "  m_Enabled: 1\n"
    "  m_Script: {fileID: 11500000, guid: d0353a89b1f911e48b9e16bdc9f2e058, type: 3}\n"
    "  m_Name: \n"
    "  version: 7\n";

/* Unity complains of a material whose name is not its file's, so nothing is left out. */
static void print_name(tex_buffer *file, const char *name) {
    tex_buffer_print(file, "  m_Name: \"");
    for (const char *c = name, *next = name; *c; c = next) {
        const uint32_t character = tex_next_character(&next);
        if (character == TEX_BROKEN_CHARACTER)
            tex_buffer_print(file, "?");
        else if (character > UINT16_MAX)
            tex_buffer_print(file, "\\U%08X", (unsigned)character);
        else if (character < ' ' || character > '~' || character == '"' || character == '\\')
            tex_buffer_print(file, "\\u%04X", (unsigned)character);
        else
            tex_buffer_append(file, c, 1);
    }
    tex_buffer_print(file, "\"\n");
}

static void print_head(tex_buffer *file, const tex_engine_material *material, int version) {
    tex_buffer_print(file,
                     "%%YAML 1.1\n"
                     "%%TAG !u! tag:unity3d.com,2011:\n"
                     "--- !u!21 &2100000\n"
                     "Material:\n"
                     "  serializedVersion: %d\n"
                     "  m_ObjectHideFlags: 0\n",
                     version);
    print_name(file, material->name);
}

static void start_textures(tex_buffer *file) {
    tex_buffer_print(file, "  m_SavedProperties:\n    serializedVersion: 3\n    m_TexEnvs:\n");
}

/* The albedo's scale tiles the other maps too. */
static void print_texture(tex_buffer *file, const char *property,
                          const tex_engine_material *material, size_t texture) {
    const float *tile =
        texture == TEX_KIND_ALBEDO ? material->surface.shading.tile : (const float[]){1, 1};
    tex_buffer_print(file, "    - %s:\n        m_Texture: ", property);
    if (material->textures[texture])
        tex_buffer_print(file, "{fileID: 2800000, guid: %s, type: 3}\n",
                         material->textures[texture]);
    else
        tex_buffer_print(file, "{fileID: 0}\n");
    tex_buffer_print(file, "        m_Scale: {x: %g, y: %g}\n        m_Offset: {x: 0, y: 0}\n",
                     (double)tile[0], (double)tile[1]);
}

static void print_float(tex_buffer *file, const char *property, float value) {
    tex_buffer_print(file, "    - %s: %s\n", property, tex_float(value).text);
}

static void print_rgb(tex_buffer *file, const char *property, const float rgb[3]) {
    tex_buffer_print(file, "    - %s: {r: %s, g: %s, b: %s, a: 1}\n", property,
                     tex_float(rgb[0]).text, tex_float(rgb[1]).text, tex_float(rgb[2]).text);
}

static void print_color(tex_buffer *file, const char *property, tex_color color) {
    float rgb[3];
    tex_working_color(color, TEX_WORKFLOW_GAMMA, rgb);
    print_rgb(file, property, rgb);
}

static void print_our_textures(tex_buffer *file, const tex_engine_material *material,
                               const tex_shader_features *features) {
    static const struct {
        const char *property;
        tex_kind slot;
    } textures[] = {
        {"_BumpMap", TEX_KIND_NORMAL},         {"_EmissionMap", TEX_KIND_EMISSION},
        {"_OcclusionMap", TEX_KIND_OCCLUSION}, {"_RampMap", TEX_KIND_RAMP},
        {"_RowMap", TEX_KIND_RAMP_MAP},        {"_SpecularMask", TEX_KIND_MASK},
        {"_TintMap", TEX_KIND_TINT},
    };
    start_textures(file);
    print_texture(file, material->engine == TEX_ENGINE_URP ? "_BaseMap" : "_MainTex", material,
                  TEX_KIND_ALBEDO);
    for (size_t i = 0; i < TEX_COUNT_OF(textures); i++) {
        if (features->reads[textures[i].slot])
            print_texture(file, textures[i].property, material, textures[i].slot);
    }
}

tex_status tex_unity_write_material(tex_buffer *file, const tex_engine_material *material,
                                    tex_error *error) {
    const tex_shading *shading = &material->surface.shading;
    const tex_shader_features features = tex_shader_features_of(material);
    print_head(file, material, 6);
    tex_buffer_print(file,
                     "  m_Shader: {fileID: 4800000, guid: %s, type: 3}\n"
                     "  m_LightmapFlags: %d\n"
                     "  m_CustomRenderQueue: %d\n",
                     material->shader, GI_NO_EMISSION, QUEUE_OF_SHADER);
    print_our_textures(file, material, &features);

    tex_buffer_print(file, "    m_Floats:\n");
    if (features.reads[TEX_KIND_NORMAL])
        print_float(file, "_BumpScale", shading->bump_scale);
    if (features.cutout)
        print_float(file, "_Cutoff", shading->cutout);
    print_float(file, "_Gloss", shading->gloss);
    if (features.hard_highlight) {
        print_float(file, "_HighlightEdge", shading->highlight_edge.threshold);
        print_float(file, "_HighlightSoftness", shading->highlight_edge.softness);
    }
    if (features.one_row)
        print_float(file, "_RampRow", material->surface.ramp_v);
    if (features.reads[TEX_KIND_RAMP_MAP])
        print_float(file, "_RampRows", (float)material->surface.ramp_rows);

    tex_buffer_print(file, "    m_Colors:\n");
    print_color(file, "_AmbientColor", shading->ambient);
    print_color(file, material->engine == TEX_ENGINE_URP ? "_BaseColor" : "_Color",
                shading->base_color);
    print_color(file, "_SpecularColor", shading->specular_color);
    return tex_buffer_status(file, error);
}

/* The keywords are those that each shader's inspector would derive from the properties. */
static void print_stock_state(tex_buffer *file, const tex_engine_material *material, bool urp) {
    const bool cutout = material->surface.shading.cutout > 0;
    const bool glows = material->textures[TEX_KIND_EMISSION] != NULL;
    const char *const keywords[] = {
        cutout ? "_ALPHATEST_ON" : NULL,
        glows ? "_EMISSION" : NULL,
        urp ? "_METALLICSPECGLOSSMAP" : "_METALLICGLOSSMAP",
        material->textures[TEX_KIND_NORMAL] ? "_NORMALMAP" : NULL,
        urp ? "_OCCLUSIONMAP" : NULL,
    };
    print_head(file, material, 8);
    tex_buffer_print(file, "  m_Shader: %s\n  m_ValidKeywords:\n",
                     urp ? LIT_SHADER : STANDARD_SHADER);
    for (size_t i = 0; i < TEX_COUNT_OF(keywords); i++) {
        if (keywords[i])
            tex_buffer_print(file, "  - %s\n", keywords[i]);
    }
    tex_buffer_print(file,
                     "  m_InvalidKeywords: []\n"
                     "  m_LightmapFlags: %d\n"
                     "  m_DoubleSidedGI: %d\n"
                     "  m_CustomRenderQueue: %d\n"
                     "  stringTagMap:\n"
                     "    RenderType: %s\n",
                     glows ? GI_BAKED_EMISSION : GI_NO_EMISSION, urp && cutout,
                     cutout ? QUEUE_ALPHA_TEST : QUEUE_OF_SHADER,
                     cutout ? "TransparentCutout" : "Opaque");
}

/* Both shaders take metal from red and smoothness from alpha of one map, and occlusion from green
 * of another, so NAME_packed serves as both. */
static void print_stock_textures(tex_buffer *file, const tex_engine_material *material, bool urp) {
    start_textures(file);
    if (urp)
        print_texture(file, "_BaseMap", material, TEX_KIND_ALBEDO);
    print_texture(file, "_BumpMap", material, TEX_KIND_NORMAL);
    print_texture(file, "_EmissionMap", material, TEX_KIND_EMISSION);
    print_texture(file, "_MainTex", material, TEX_KIND_ALBEDO); /* URP's light mapper reads it */
    print_texture(file, "_MetallicGlossMap", material, TEX_TEXTURE_PACKED);
    print_texture(file, "_OcclusionMap", material, TEX_TEXTURE_PACKED);
}

static void print_stock_colors(tex_buffer *file, const tex_engine_material *material, bool urp) {
    const float glow = material->textures[TEX_KIND_EMISSION] ? 1.0F : 0.0F;
    tex_buffer_print(file, "    m_Colors:\n");
    if (urp)
        print_color(file, "_BaseColor", material->surface.shading.base_color);
    print_color(file, "_Color", material->surface.shading.base_color);
    print_rgb(file, "_EmissionColor", (const float[]){glow, glow, glow});
}

static float cutoff_of(const tex_shading *shading) {
    return shading->cutout > 0 ? shading->cutout : 0.5F;
}

tex_status tex_unity_write_standard(tex_buffer *file, const tex_engine_material *material,
                                    tex_error *error) {
    const tex_shading *shading = &material->surface.shading;
    print_stock_state(file, material, false);
    print_stock_textures(file, material, false);
    tex_buffer_print(file, "    m_Floats:\n");
    print_float(file, "_BumpScale", shading->bump_scale);
    print_float(file, "_Cutoff", cutoff_of(shading));
    print_float(file, "_GlossMapScale", 1);
    print_float(file, "_Mode", shading->cutout > 0 ? 1.0F : 0.0F);
    print_float(file, "_OcclusionStrength", 1);
    print_float(file, "_SmoothnessTextureChannel", 0);
    print_stock_colors(file, material, false);
    return tex_buffer_status(file, error);
}

tex_status tex_unity_write_lit(tex_buffer *file, const tex_engine_material *material,
                               tex_error *error) {
    const tex_shading *shading = &material->surface.shading;
    const bool cutout = shading->cutout > 0;
    print_stock_state(file, material, true);
    print_stock_textures(file, material, true);
    tex_buffer_print(file, "    m_Floats:\n");
    print_float(file, "_AlphaClip", cutout ? 1.0F : 0.0F);
    print_float(file, "_AlphaToMask", cutout ? 1.0F : 0.0F);
    print_float(file, "_BumpScale", shading->bump_scale);
    print_float(file, "_Cull", cutout ? CULL_OFF : CULL_BACK);
    print_float(file, "_Cutoff", cutoff_of(shading));
    print_float(file, "_OcclusionStrength", 1);
    print_float(file, "_Smoothness", 1); /* multiplies the map's */
    print_float(file, "_SmoothnessTextureChannel", 0);
    print_float(file, "_Surface", 0);
    print_float(file, "_WorkflowMode", 1); /* metallic */
    print_stock_colors(file, material, true);
    tex_buffer_print(file, "%s", URP_ASSET_VERSION);
    return tex_buffer_status(file, error);
}
