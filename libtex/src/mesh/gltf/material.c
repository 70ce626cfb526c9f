/* Materials: metallic-roughness, specular-glossiness and unlit. */
#include "mesh/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

enum { GREEN = 1, BLUE = 2, ALPHA = 3 };

#define UNLIT "KHR_materials_unlit"
#define GLOSSY "KHR_materials_pbrSpecularGlossiness"
#define STRENGTH "KHR_materials_emissive_strength"
#define MTOON "VRMC_materials_mtoon"
#define MULTIPLIER "VRMC_materials_hdr_emissiveMultiplier"

#define DIELECTRIC_F0 0.04F

static tex_status read_texture(tex_gltf *gltf, tex_gltf_object *material, const tex_json *owner,
                               const char *key, tex_kind kind, uint32_t channel) {
    material->material->textures[kind].channel = channel;
    return tex_gltf_texture(gltf, material, tex_json_get(owner, key), kind);
}

static tex_status read_metal(tex_gltf *gltf, tex_gltf_object *material, const tex_json *pbr) {
    static const char key[] = "metallicRoughnessTexture";
    tex_mesh_material *out = material->material;
    const bool textured = tex_json_get(pbr, key) != NULL;
    /* Assimp guesses these two from a Phong exponent. */
    out->pbr = !gltf->converted || (textured && !gltf->fbx);
    out->roughness = gltf->converted ? out->roughness : 1;
    if (out->pbr || gltf->fbx)
        TEX_TRY(tex_gltf_floats(gltf, pbr, "roughnessFactor", &out->roughness, 1, 0, 1));
    if (!out->pbr)
        return TEX_OK;
    out->metallic = 1;
    TEX_TRY(tex_gltf_floats(gltf, pbr, "metallicFactor", &out->metallic, 1, 0, 1));
    TEX_TRY(read_texture(gltf, material, pbr, key, TEX_KIND_ROUGHNESS, GREEN));
    TEX_TRY(read_texture(gltf, material, pbr, key, TEX_KIND_METALLIC, BLUE));
    /* The factor is there for the texture's sake, and alone would turn all to metal. */
    if (textured && !out->textures[TEX_KIND_METALLIC].image)
        out->metallic = 0;
    return TEX_OK;
}

static float brightest(const float rgb[3]) {
    return fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
}

/* The metal m and colour c for which diffuse = c (1 - m) and specular = mix(F0, c, m). */
static void solve_metal(tex_mesh_material *out, const float specular[3]) {
    const float excess = brightest(specular) - DIELECTRIC_F0;
    const float half_b = (brightest(out->base_color) + excess - DIELECTRIC_F0) / 2;
    if (excess <= 0)
        return;
    out->metallic = tex_clampf(
        (sqrtf(half_b * half_b + DIELECTRIC_F0 * excess) - half_b) / DIELECTRIC_F0, 0, 1);
    for (size_t i = 0; i < 3; i++)
        out->base_color[i] = tex_clampf(
            out->base_color[i] + specular[i] - DIELECTRIC_F0 * (1 - out->metallic), 0, 1);
}

static tex_status read_glossy(tex_gltf *gltf, tex_gltf_object *material, const tex_json *json) {
    static const char key[] = "specularGlossinessTexture";
    tex_mesh_material *out = material->material;
    tex_mesh_texture *map = &out->textures[TEX_KIND_ROUGHNESS];
    float specular[3] = {1, 1, 1};
    float gloss = 1;
    TEX_TRY(tex_gltf_floats(gltf, json, "specularFactor", specular, 3, 0, 1));
    TEX_TRY(tex_gltf_floats(gltf, json, "glossinessFactor", &gloss, 1, 0, 1));
    TEX_TRY(read_texture(gltf, material, json, key, TEX_KIND_ROUGHNESS, ALPHA));
    if (map->image && !tex_mesh_image_has_alpha(map->image))
        map->image = NULL;
    map->invert = true;
    out->pbr = true;
    out->roughness = map->image ? gloss : 1 - gloss;
    out->roughness_bias = map->image ? 1 - gloss : 0;
    if (!tex_json_get(json, key) && !out->textures[TEX_KIND_ALBEDO].image)
        solve_metal(out, specular);
    else
        tex_gltf_leave_out(gltf, "the specular colour of " GLOSSY);
    return TEX_OK;
}

static tex_status read_normal_and_emission(tex_gltf *gltf, tex_gltf_object *material) {
    const tex_json *json = material->json;
    tex_mesh_material *out = material->material;
    float glow = 1;
    TEX_TRY(read_texture(gltf, material, json, "normalTexture", TEX_KIND_NORMAL, 0));
    TEX_TRY(read_texture(gltf, material, json, "emissiveTexture", TEX_KIND_EMISSION, 0));
    TEX_TRY(tex_gltf_floats(gltf, tex_json_get(json, "normalTexture"), "scale", &out->normal_scale,
                            1, -INFINITY, INFINITY));
    TEX_TRY(tex_gltf_floats(gltf, json, "emissiveFactor", out->emission, 3, 0, 1));
    TEX_TRY(tex_gltf_floats(gltf, tex_gltf_extension(json, MULTIPLIER), "emissiveMultiplier", &glow,
                            1, 0, INFINITY));
    TEX_TRY(tex_gltf_floats(gltf, tex_gltf_extension(json, STRENGTH), "emissiveStrength", &glow, 1,
                            0, INFINITY));
    if (tex_json_get(json, "emissiveTexture") && !out->textures[TEX_KIND_EMISSION].image)
        glow = 0;
    for (size_t i = 0; i < 3; i++)
        out->emission[i] *= glow;
    return TEX_OK;
}

static void note_other_extensions(tex_gltf *gltf, const tex_json *json) {
    static const char *const known[] = {UNLIT, GLOSSY, STRENGTH, MTOON, MULTIPLIER};
    TEX_JSON_EACH(extension, tex_json_get(json, "extensions")) {
        const char *name = tex_json_key(extension);
        bool is_known = !name || gltf->converted;
        for (size_t i = 0; !is_known && i < TEX_COUNT_OF(known); i++)
            is_known = strcmp(name, known[i]) == 0;
        if (!is_known)
            tex_gltf_leave_out(gltf, name);
    }
}

static tex_status read_material(tex_gltf *gltf, tex_gltf_object *material) {
    const tex_json *json = material->json;
    const tex_json *pbr = tex_json_get(json, "pbrMetallicRoughness");
    const tex_json *mtoon = tex_gltf_extension(json, MTOON);
    /* Its author's own stand-in is better than a conversion. */
    const tex_json *glossy = gltf->converted || tex_json_get(pbr, "baseColorTexture")
                                 ? NULL
                                 : tex_gltf_extension(json, GLOSSY);
    const char *alpha = tex_json_string(tex_json_get(json, "alphaMode"));
    tex_mesh_material *out = material->material;
    note_other_extensions(gltf, json);
    out->double_sided = gltf->converted || tex_json_is_true(tex_json_get(json, "doubleSided"));
    out->alpha = alpha && strcmp(alpha, "MASK") == 0    ? TEX_MESH_ALPHA_MASK
                 : alpha && strcmp(alpha, "BLEND") == 0 ? TEX_MESH_ALPHA_BLEND
                                                        : TEX_MESH_ALPHA_OPAQUE;
    TEX_TRY(tex_gltf_floats(gltf, json, "alphaCutoff", &out->alpha_cutoff, 1, -INFINITY, INFINITY));
    TEX_TRY(tex_gltf_floats(gltf, glossy ? glossy : pbr,
                            glossy ? "diffuseFactor" : "baseColorFactor", out->base_color, 4, 0,
                            1));
    TEX_TRY(read_texture(gltf, material, glossy ? glossy : pbr,
                         glossy ? "diffuseTexture" : "baseColorTexture", TEX_KIND_ALBEDO, 0));
    if (!mtoon && tex_gltf_extension(json, UNLIT)) {
        tex_builder_add_setting(gltf->builder, out, "model", "unlit");
        return TEX_OK;
    }
    TEX_TRY(read_normal_and_emission(gltf, material));
    if (mtoon)
        return tex_gltf_mtoon(gltf, material, mtoon);
    TEX_TRY(glossy ? read_glossy(gltf, material, glossy) : read_metal(gltf, material, pbr));
    TEX_TRY(read_texture(gltf, material, json, "occlusionTexture", TEX_KIND_OCCLUSION, 0));
    return tex_gltf_floats(gltf, tex_json_get(json, "occlusionTexture"), "strength",
                           &out->occlusion_strength, 1, 0, 1);
}

/* A copy that Assimp decoded names each material by its index, and has one more for none. */
static tex_status read_original(tex_gltf *original, tex_gltf_object *material) {
    const char *name = tex_gltf_name(material->json);
    char *end = NULL;
    const size_t index = strtoul(name, &end, 10);
    if (end == name || index >= original->counts[TEX_GLTF_MATERIAL])
        return TEX_OK;
    tex_gltf_object *own = &original->objects[TEX_GLTF_MATERIAL][index];
    TEX_TRY(tex_gltf_material(original, own));
    material->material = own->material;
    material->ignores_colors = own->ignores_colors;
    memcpy(material->uv_sets, own->uv_sets, sizeof own->uv_sets);
    return TEX_OK;
}

tex_status tex_gltf_material(tex_gltf *gltf, tex_gltf_object *material) {
    if (material->material)
        return TEX_OK;
    if (gltf->original)
        return read_original(gltf->original, material);
    const char *name = tex_gltf_name(material->json);
    TEX_TRY(
        tex_builder_add_material(gltf->builder, name, SIZE_MAX, &material->material, gltf->error));
    material->uv_sets[0] = material->uv_sets[1] = TEX_NO_INDEX;
    bool is_read = false;
    TEX_TRY(tex_gltf_vrm0_material(gltf, material, &is_read));
    if (!is_read)
        TEX_TRY(read_material(gltf, material));
    if (!gltf->converted)
        return TEX_OK;
    if (gltf->fbx)
        TEX_TRY(tex_fbx_add_maps(gltf->fbx, gltf->builder, name, material->material, gltf->error));
    tex_let_maps_replace_factors(material->material);
    material->ignores_colors = !tex_shows_vertex_colors(material->material);
    return TEX_OK;
}
