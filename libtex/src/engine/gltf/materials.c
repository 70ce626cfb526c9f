/* Metallic-roughness and unlit materials, with their images inside the file. */
#include "engine/gltf/writer.h"
#include "engine/shaders.h"
#include "render/colors.h"

#include <string.h>

typedef struct stored_image {
    const char *path;
    size_t texture;
} stored_image;

typedef struct material_printer {
    tex_model_writer *writer;
    const tex_engine_material *material;
    tex_buffer stored; /* stored_image */
    tex_buffer images;
    tex_buffer samplers;
    tex_buffer textures;
} material_printer;

/* The index of `item` among those of `list`, to which it is added if it is new. */
static size_t find_or_add(tex_buffer *list, const char *item) {
    const char *found = list->data ? strstr(list->data, item) : NULL;
    size_t index = 0;
    for (const char *c = list->data; c && *c && c != found; c++)
        index += *c == '{';
    if (!found)
        tex_glb_print(list, "%s", item);
    return index;
}

static tex_status find_image(material_printer *printer, size_t texture, size_t *index) {
    const tex_engine_material *material = printer->material;
    const stored_image image = {material->textures[texture], texture};
    const stored_image *stored = (const void *)printer->stored.data;
    for (*index = 0; *index < printer->stored.size / sizeof image; ++*index) {
        if (stored[*index].texture == texture && strcmp(stored[*index].path, image.path) == 0)
            return TEX_OK;
    }
    tex_glb *glb = &printer->writer->glb;
    TEX_TRY(material->encode(material->user, texture, &glb->binary, printer->writer->error));
    tex_glb_print(&printer->images, "{\"bufferView\":%zu,\"mimeType\":\"image/png\"}",
                  tex_glb_end_view(glb, 0, 0));
    tex_buffer_append(&printer->stored, &image, sizeof image);
    return tex_buffer_status(&printer->stored, printer->writer->error);
}

static size_t find_sampler(material_printer *printer, const tex_mesh_texture *placement) {
    static const int wraps[] = {[TEX_MESH_WRAP_REPEAT] = TEX_GLTF_REPEAT,
                                [TEX_MESH_WRAP_CLAMP] = TEX_GLTF_CLAMP_TO_EDGE,
                                [TEX_MESH_WRAP_MIRROR] = TEX_GLTF_MIRRORED_REPEAT};
    const tex_filter filter = printer->material->surface.shading.filter;
    const int magnify =
        filter == TEX_FILTER_NEAREST || placement->nearest ? TEX_GLTF_NEAREST : TEX_GLTF_LINEAR;
    const int with_mips =
        placement->nearest ? TEX_GLTF_NEAREST_MIPMAP_LINEAR : TEX_GLTF_LINEAR_MIPMAP_LINEAR;
    char item[128];
    tex_format_text(item, sizeof item,
                    "{\"magFilter\":%d,\"minFilter\":%d,\"wrapS\":%d,\"wrapT\":%d}", magnify,
                    filter == TEX_FILTER_TRILINEAR && !placement->no_mips ? with_mips : magnify,
                    wraps[placement->wrap[0]], wraps[placement->wrap[1]]);
    return find_or_add(&printer->samplers, item);
}

/* The preview tiles and then transforms a UV whose v runs up, and glTF's runs down. */
static void print_transform(material_printer *printer, const tex_mesh_texture *placement) {
    static const float once[2] = {1, 1};
    const float(*t)[3] = placement->transform;
    const float *tile = placement->second_uvs ? once : printer->material->surface.shading.tile;
    const float m[2][2] = {{t[0][0] * tile[0], -t[0][1] * tile[1]},
                           {-t[1][0] * tile[0], t[1][1] * tile[1]}};
    const float offset[2] = {t[0][2] - m[0][1], 1 - m[1][1] - t[1][2]};
    const float angle = m[0][1] == 0 && m[1][0] == 0 ? 0 : atan2f(-m[1][0], m[0][0]);
    const float scale[2] = {m[0][0] * cosf(angle) - m[1][0] * sinf(angle),
                            m[0][1] * sinf(angle) + m[1][1] * cosf(angle)};
    if (angle == 0 && scale[0] == 1 && scale[1] == 1 && offset[0] == 0 && offset[1] == 0)
        return;
    tex_buffer *json = &printer->writer->glb.json;
    tex_use_extension(printer->writer, "KHR_texture_transform");
    tex_glb_print(json, "\"extensions\":{\"KHR_texture_transform\":{\"offset\":[%s],\"scale\":[%s]",
                  tex_floats(offset, 2).text, tex_floats(scale, 2).text);
    if (angle != 0)
        tex_glb_print(json, "\"rotation\":%s", tex_float(angle).text);
    tex_buffer_add(json, "}}");
}

/* `kind` is the map whose placement it takes. */
static tex_status print_texture(material_printer *printer, const char *key, size_t texture,
                                tex_kind kind) {
    static const tex_mesh_texture plain = {.transform = {{1, 0, 0}, {0, 1, 0}}};
    const tex_surface *surface = &printer->material->surface;
    const tex_mesh_texture *placement =
        surface->maps[kind].placement ? surface->maps[kind].placement : &plain;
    tex_buffer *json = &printer->writer->glb.json;
    size_t image = 0;
    if (!printer->material->textures[texture])
        return TEX_OK;
    TEX_TRY(find_image(printer, texture, &image));
    char item[64];
    tex_format_text(item, sizeof item, "{\"sampler\":%zu,\"source\":%zu}",
                    find_sampler(printer, placement), image);
    tex_glb_print(json, "\"%s\":{\"index\":%zu", key, find_or_add(&printer->textures, item));
    if (placement->second_uvs)
        tex_glb_print(json, "\"texCoord\":1");
    if (kind == TEX_KIND_NORMAL)
        tex_glb_print(json, "\"scale\":%s", tex_float(surface->shading.bump_scale).text);
    print_transform(printer, placement);
    tex_buffer_add(json, "}");
    return TEX_OK;
}

static tex_status print_base(material_printer *printer, bool unlit) {
    const tex_surface *surface = &printer->material->surface;
    tex_buffer *json = &printer->writer->glb.json;
    float color[4] = {[3] = 1};
    tex_working_color(surface->shading.base_color, TEX_WORKFLOW_LINEAR, color);
    for (size_t c = 0; c < 4; c++)
        color[c] = tex_clampf(color[c] * surface->maps[TEX_KIND_ALBEDO].factor[c], 0, 1);
    if (!printer->material->textures[TEX_KIND_ALBEDO] &&
        !tex_surface_has(surface, TEX_KIND_OPACITY))
        color[3] *= tex_surface_value(surface, TEX_KIND_OPACITY);
    tex_glb_print(json, "\"pbrMetallicRoughness\":{\"baseColorFactor\":[%s]",
                  tex_floats(color, 4).text);
    TEX_TRY(print_texture(printer, "baseColorTexture", TEX_KIND_ALBEDO, TEX_KIND_ALBEDO));
    if (unlit || !printer->material->textures[TEX_TEXTURE_PACKED])
        tex_glb_print(json, "\"roughnessFactor\":%s,\"metallicFactor\":%s",
                      tex_float(unlit ? 1 : tex_surface_value(surface, TEX_KIND_ROUGHNESS)).text,
                      tex_float(unlit ? 0 : tex_surface_value(surface, TEX_KIND_METALLIC)).text);
    else
        TEX_TRY(print_texture(printer, "metallicRoughnessTexture", TEX_TEXTURE_PACKED,
                              surface->maps[TEX_KIND_ROUGHNESS].placement ? TEX_KIND_ROUGHNESS
                                                                          : TEX_KIND_METALLIC));
    tex_buffer_add(json, "}");
    return TEX_OK;
}

static tex_status print_emission(material_printer *printer) {
    const tex_surface_map *map = &printer->material->surface.maps[TEX_KIND_EMISSION];
    tex_buffer *json = &printer->writer->glb.json;
    const bool is_bare =
        printer->material->textures[TEX_KIND_EMISSION] && map->fill != TEX_FILL_TEXTURE;
    const float peak = is_bare ? 1 : fmaxf(map->factor[0], fmaxf(map->factor[1], map->factor[2]));
    if (peak <= 0)
        return TEX_OK;
    float factor[3];
    for (size_t c = 0; c < 3; c++)
        factor[c] = is_bare ? 1 : map->factor[c] / fmaxf(peak, 1);
    tex_glb_print(json, "\"emissiveFactor\":[%s]", tex_floats(factor, 3).text);
    if (peak > 1) {
        tex_use_extension(printer->writer, "KHR_materials_emissive_strength");
        tex_glb_print(
            json, "\"extensions\":{\"KHR_materials_emissive_strength\":{\"emissiveStrength\":%s}}",
            tex_float(peak).text);
    }
    return print_texture(printer, "emissiveTexture", TEX_KIND_EMISSION, TEX_KIND_EMISSION);
}

static tex_status print_surface(material_printer *printer) {
    const tex_shading *shading = &printer->material->surface.shading;
    tex_buffer *json = &printer->writer->glb.json;
    if (shading->alpha == TEX_ALPHA_MODE_CUTOUT)
        tex_glb_print(json, "\"alphaMode\":\"MASK\",\"alphaCutoff\":%s",
                      tex_float(shading->cutout).text);
    if (shading->alpha == TEX_ALPHA_MODE_BLEND)
        tex_glb_print(json, "\"alphaMode\":\"BLEND\"");
    if (shading->sides == TEX_SIDES_TWO)
        tex_glb_print(json, "\"doubleSided\":true");
    TEX_TRY(print_base(printer, shading->model == TEX_MODEL_UNLIT));
    if (shading->model == TEX_MODEL_UNLIT) {
        tex_use_extension(printer->writer, "KHR_materials_unlit");
        tex_glb_print(json, "\"extensions\":{\"KHR_materials_unlit\":{}}");
        return TEX_OK;
    }
    TEX_TRY(print_texture(printer, "occlusionTexture", TEX_TEXTURE_PACKED, TEX_KIND_OCCLUSION));
    TEX_TRY(print_texture(printer, "normalTexture", TEX_KIND_NORMAL, TEX_KIND_NORMAL));
    return print_emission(printer);
}

tex_status tex_print_materials(tex_model_writer *writer) {
    const tex_model_file *model = writer->model;
    tex_buffer *json = &writer->glb.json;
    material_printer printer = {.writer = writer};
    tex_status status = TEX_OK;
    for (size_t i = 0; i < model->count && status == TEX_OK; i++) {
        printer.material = model->materials[i].material;
        tex_glb_print(json, "%s{\"name\":", i == 0 ? "\"materials\":[" : "");
        tex_json_quote(json, model->materials[i].name);
        if (!model->names_only)
            status = print_surface(&printer);
        tex_buffer_add(json, i + 1 == model->count ? "}]" : "}");
    }
    tex_glb_print_array(json, "images", &printer.images);
    tex_glb_print_array(json, "samplers", &printer.samplers);
    tex_glb_print_array(json, "textures", &printer.textures);
    tex_buffer_free(&printer.stored);
    return status;
}
