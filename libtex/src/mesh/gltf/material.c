/* Metallic-roughness materials and their textures. */
#include "mesh/gltf/gltf.h"

#include <string.h>

enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static const struct texture_key {
    const char *key;
    bool in_pbr; /* within "pbrMetallicRoughness" */
    uint32_t channel;
} texture_keys[] = {
    [TEX_KIND_ALBEDO] = {"baseColorTexture", true, 0},
    [TEX_KIND_NORMAL] = {"normalTexture", false, 0},
    [TEX_KIND_ROUGHNESS] = {"metallicRoughnessTexture", true, 1},
    [TEX_KIND_METALLIC] = {"metallicRoughnessTexture", true, 2},
    [TEX_KIND_OCCLUSION] = {"occlusionTexture", false, 0},
    [TEX_KIND_EMISSION] = {"emissiveTexture", false, 0},
};

/* Each is held to `low`..`high`. */
static tex_status read_floats(const tex_gltf *gltf, const tex_json *owner, const char *key,
                              float *values, size_t count, float low, float high) {
    double numbers[4];
    TEX_TRY(tex_gltf_numbers(gltf, owner, key, numbers, count));
    for (size_t i = 0; i < count && tex_json_get(owner, key); i++)
        values[i] = tex_clampf((float)numbers[i], low, high);
    return TEX_OK;
}

/* KHR_texture_transform scales, turns and then shifts a UV whose v runs down the image. */
static tex_status read_transform(const tex_gltf *gltf, const tex_json *extension,
                                 float transform[2][3]) {
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    double angle = 0;
    TEX_TRY(tex_gltf_numbers(gltf, extension, "offset", offset, 2));
    TEX_TRY(tex_gltf_numbers(gltf, extension, "scale", scale, 2));
    TEX_TRY(tex_gltf_numbers(gltf, extension, "rotation", &angle, 1));
    const double sine = sin(angle);
    const double cosine = cos(angle);
    tex_vec3_store(transform[0],
                   (tex_vec3){cosine * scale[0], 0 - sine * scale[1], sine * scale[1] + offset[0]});
    tex_vec3_store(transform[1], (tex_vec3){sine * scale[0], cosine * scale[1],
                                            1 - cosine * scale[1] - offset[1]});
    return TEX_OK;
}

static tex_status read_wraps(const tex_gltf *gltf, const tex_json *texture, tex_mesh_wrap wrap[2]) {
    tex_gltf_object *sampler = NULL;
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_SAMPLER, tex_json_get(texture, "sampler"), &sampler));
    for (size_t axis = 0; sampler && axis < 2; axis++) {
        size_t mode = 0;
        TEX_TRY(tex_gltf_size(gltf, sampler->json, axis == 0 ? "wrapS" : "wrapT", &mode));
        wrap[axis] = mode == CLAMP_TO_EDGE     ? TEX_MESH_WRAP_CLAMP
                     : mode == MIRRORED_REPEAT ? TEX_MESH_WRAP_MIRROR
                                               : TEX_MESH_WRAP_REPEAT;
    }
    return TEX_OK;
}

/* A vertex has one UV, so the material's first texture chooses the set for all. */
static tex_status read_texture(tex_gltf *gltf, tex_gltf_object *material, const tex_json *info,
                               tex_mesh_texture *out) {
    const tex_json *transform = tex_gltf_extension(info, "KHR_texture_transform");
    size_t uv_set = 0;
    TEX_TRY(tex_gltf_size(gltf, info, "texCoord", &uv_set));
    TEX_TRY(tex_gltf_size(gltf, transform, "texCoord", &uv_set));
    if (material->uv_set == TEX_NO_INDEX)
        material->uv_set = (uint32_t)uv_set;
    if (uv_set != material->uv_set) {
        tex_notify(gltf->builder->context, TEX_WARNING,
                   "%s: material \"%.80s\": its %s uses a second UV set, and is left out",
                   gltf->builder->path, tex_gltf_name(material->json), tex_json_key(info));
        return TEX_OK;
    }
    tex_gltf_object *texture = NULL;
    tex_gltf_object *image = NULL;
    TEX_TRY(tex_gltf_require(gltf, TEX_GLTF_TEXTURE, info, "index", &texture));
    const tex_json *source = tex_json_get(texture->json, "source");
    if (!source)
        source = tex_json_get(tex_gltf_extension(texture->json, "EXT_texture_webp"), "source");
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_IMAGE, source, &image));
    TEX_TRY(read_wraps(gltf, texture->json, out->wrap));
    TEX_TRY(read_transform(gltf, transform, out->transform));
    TEX_TRY(image ? tex_gltf_image(gltf, image) : TEX_OK);
    out->image = image ? image->image : NULL;
    return TEX_OK;
}

static tex_status read_numbers(const tex_gltf *gltf, const tex_json *json, const tex_json *pbr,
                               tex_mesh_material *out) {
    /* Assimp guesses these two from a Phong exponent. */
    out->pbr = gltf->builder->format != TEX_MESH_ASSIMP ||
               tex_json_get(pbr, texture_keys[TEX_KIND_ROUGHNESS].key);
    if (out->pbr) {
        out->roughness = out->metallic = 1;
        TEX_TRY(read_floats(gltf, pbr, "roughnessFactor", &out->roughness, 1, 0, 1));
        TEX_TRY(read_floats(gltf, pbr, "metallicFactor", &out->metallic, 1, 0, 1));
    }
    float glow = 1;
    TEX_TRY(read_floats(gltf, pbr, "baseColorFactor", out->base_color, 4, 0, 1));
    TEX_TRY(read_floats(gltf, json, "emissiveFactor", out->emission, 3, 0, 1));
    TEX_TRY(read_floats(gltf, tex_gltf_extension(json, "KHR_materials_emissive_strength"),
                        "emissiveStrength", &glow, 1, 0, INFINITY));
    for (size_t i = 0; i < 3; i++)
        out->emission[i] *= glow;
    TEX_TRY(read_floats(gltf, tex_json_get(json, "normalTexture"), "scale", &out->normal_scale, 1,
                        -INFINITY, INFINITY));
    TEX_TRY(read_floats(gltf, tex_json_get(json, "occlusionTexture"), "strength",
                        &out->occlusion_strength, 1, 0, 1));
    return read_floats(gltf, json, "alphaCutoff", &out->alpha_cutoff, 1, -INFINITY, INFINITY);
}

tex_status tex_gltf_material(tex_gltf *gltf, tex_gltf_object *material) {
    if (material->material)
        return TEX_OK;
    const tex_json *json = material->json;
    const tex_json *pbr = tex_json_get(json, "pbrMetallicRoughness");
    const char *name = tex_gltf_name(json);
    const char *alpha = tex_json_string(tex_json_get(json, "alphaMode"));
    TEX_TRY(
        tex_builder_add_material(gltf->builder, name, SIZE_MAX, &material->material, gltf->error));
    tex_mesh_material *made = material->material;
    made->double_sided = tex_json_is_true(tex_json_get(json, "doubleSided"));
    made->alpha = alpha && strcmp(alpha, "MASK") == 0    ? TEX_MESH_ALPHA_MASK
                  : alpha && strcmp(alpha, "BLEND") == 0 ? TEX_MESH_ALPHA_BLEND
                                                         : TEX_MESH_ALPHA_OPAQUE;
    TEX_TRY(read_numbers(gltf, json, pbr, made));
    material->uv_set = TEX_NO_INDEX;
    for (size_t map = 0; map < TEX_COUNT_OF(texture_keys); map++) {
        const struct texture_key *key = &texture_keys[map];
        const tex_json *info = key->key ? tex_json_get(key->in_pbr ? pbr : json, key->key) : NULL;
        tex_mesh_texture *texture = &made->textures[map];
        texture->channel = key->channel;
        if (info)
            TEX_TRY(read_texture(gltf, material, info, texture));
    }
    if (material->uv_set == TEX_NO_INDEX)
        material->uv_set = 0;
    return TEX_OK;
}
