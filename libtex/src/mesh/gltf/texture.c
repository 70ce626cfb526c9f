/* Textures: their images, samplers, UV sets and transforms. */
#include "mesh/gltf/gltf.h"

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

static tex_status read_sampler(const tex_gltf *gltf, const tex_json *sampler,
                               tex_mesh_texture *out) {
    size_t magnify = 0;
    size_t minify = 0;
    TEX_TRY(tex_gltf_size(gltf, sampler, "magFilter", &magnify));
    TEX_TRY(tex_gltf_size(gltf, sampler, "minFilter", &minify));
    out->nearest = magnify == TEX_GLTF_NEAREST;
    out->no_mips = minify == TEX_GLTF_NEAREST || minify == TEX_GLTF_LINEAR;
    for (size_t axis = 0; axis < 2; axis++) {
        size_t mode = 0;
        TEX_TRY(tex_gltf_size(gltf, sampler, axis == 0 ? "wrapS" : "wrapT", &mode));
        out->wrap[axis] = mode == TEX_GLTF_CLAMP_TO_EDGE     ? TEX_MESH_WRAP_CLAMP
                          : mode == TEX_GLTF_MIRRORED_REPEAT ? TEX_MESH_WRAP_MIRROR
                                                             : TEX_MESH_WRAP_REPEAT;
    }
    return TEX_OK;
}

tex_status tex_gltf_sample(tex_gltf *gltf, const tex_json *index, tex_mesh_texture *out) {
    static const char *const formats[] = {"EXT_texture_webp", "EXT_texture_avif",
                                          "MSFT_texture_dds"};
    tex_gltf_object *texture = NULL;
    tex_gltf_object *sampler = NULL;
    tex_gltf_object *image = NULL;
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_TEXTURE, index, &texture));
    if (!texture)
        return TEX_OK;
    const tex_json *source = tex_json_get(texture->json, "source");
    for (size_t i = 0; !source && i < TEX_COUNT_OF(formats); i++)
        source = tex_json_get(tex_gltf_extension(texture->json, formats[i]), "source");
    if (!source && tex_gltf_extension(texture->json, "KHR_texture_basisu"))
        tex_gltf_leave_out(gltf, "its Basis textures");
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_IMAGE, source, &image));
    TEX_TRY(
        tex_gltf_find(gltf, TEX_GLTF_SAMPLER, tex_json_get(texture->json, "sampler"), &sampler));
    TEX_TRY(read_sampler(gltf, sampler ? sampler->json : NULL, out));
    TEX_TRY(image ? tex_gltf_image(gltf, image) : TEX_OK);
    out->image = image ? image->image : NULL;
    return TEX_OK;
}

/* A vertex has two UVs, which the material's textures claim as they come. */
tex_status tex_gltf_texture(tex_gltf *gltf, tex_gltf_object *material, const tex_json *info,
                            tex_kind kind) {
    if (!info)
        return TEX_OK;
    tex_mesh_texture *out = &material->material->textures[kind];
    const tex_json *transform = tex_gltf_extension(info, "KHR_texture_transform");
    tex_gltf_object *texture = NULL;
    size_t set = 0;
    TEX_TRY(tex_gltf_require(gltf, TEX_GLTF_TEXTURE, info, "index", &texture));
    TEX_TRY(tex_gltf_size(gltf, info, "texCoord", &set));
    TEX_TRY(tex_gltf_size(gltf, transform, "texCoord", &set));
    uint32_t *sets = material->uv_sets;
    out->second_uvs = sets[0] != TEX_NO_INDEX && sets[0] != set;
    if (out->second_uvs && sets[1] != TEX_NO_INDEX && sets[1] != set) {
        tex_gltf_leave_out(gltf, "textures on a material's third UV set");
        return TEX_OK;
    }
    sets[out->second_uvs] = (uint32_t)set;
    TEX_TRY(read_transform(gltf, transform, out->transform));
    return tex_gltf_sample(gltf, tex_json_get(info, "index"), out);
}
