/* The materials and images of a mesh that is being read. */
#include "core/path.h"
#include "mesh/builder.h"

#include <tex/file.h>

#include <stdlib.h>
#include <string.h>

/* The renderer counts them in 16 bits. */
enum { MOST_MATERIALS = 65534 };
enum { MOST_SETTINGS = 16, LONGEST_VALUE = 64 };

tex_status tex_builder_reserve(tex_mesh_builder *builder, size_t materials, size_t images,
                               tex_error *error) {
    builder->materials = tex_builder_allocate(builder, TEX_MIN(materials, MOST_MATERIALS) *
                                                           sizeof *builder->materials);
    builder->images = tex_builder_allocate(
        builder, TEX_MIN(images, (size_t)2 * TEX_MAX_MESH_FILES) * sizeof *builder->images);
    return builder->failed ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_builder_add_material(tex_mesh_builder *builder, const char *name, size_t length,
                                    tex_mesh_material **material, tex_error *error) {
    TEX_TRY(tex_check_mesh_limit(builder->material_count + 1, MOST_MATERIALS, "materials", error));
    *material = &builder->materials[builder->material_count++];
    **material = (tex_mesh_material){.name = tex_builder_keep_name(builder, name, length),
                                     .base_color = {1, 1, 1, 1},
                                     .roughness = 0.5F,
                                     .normal_scale = 1,
                                     .occlusion_strength = 1,
                                     .alpha_cutoff = 0.5F,
                                     .double_sided = true};
    for (tex_kind kind = 0; kind < TEX_KIND_COUNT; kind++)
        (*material)->textures[kind] = (tex_mesh_texture){.transform = {{1, 0, 0}, {0, 1, 0}}};
    return TEX_OK;
}

const tex_mesh_image *tex_builder_embed_image(tex_mesh_builder *builder, const char *name,
                                              const void *bytes, size_t size) {
    tex_mesh_image *image = &builder->images[builder->image_count++];
    *image = (tex_mesh_image){tex_builder_keep_name(builder, name, SIZE_MAX), NULL,
                              tex_builder_keep(builder, bytes, size), size};
    return image;
}

const tex_mesh_image *tex_builder_link_image(tex_mesh_builder *builder, const char *path) {
    const char *kept = tex_builder_add_file(builder, path);
    tex_mesh_image *image = builder->images;
    for (; image < builder->images + builder->image_count; image++) {
        if (image->path == kept)
            return image;
    }
    builder->image_count++;
    *image = (tex_mesh_image){tex_builder_keep_name(builder, path, SIZE_MAX), kept, NULL, 0};
    return image;
}

void tex_builder_add_setting(tex_mesh_builder *builder, tex_mesh_material *material,
                             const char *key, const char *format, ...) {
    char value[LONGEST_VALUE];
    va_list arguments;
    va_start(arguments, format);
    tex_vformat(value, sizeof value, format, arguments);
    va_end(arguments);
    if (!material->settings)
        material->settings =
            tex_builder_allocate(builder, MOST_SETTINGS * sizeof *material->settings);
    if (material->settings && material->setting_count < MOST_SETTINGS)
        ((tex_mesh_setting *)material->settings)[material->setting_count++] =
            (tex_mesh_setting){key, tex_builder_keep(builder, value, strlen(value))};
}

static int compare_materials(const void *first, const void *second) {
    const tex_mesh_material *a = *(tex_mesh_material *const *)first;
    const tex_mesh_material *b = *(tex_mesh_material *const *)second;
    const int order = tex_compare_paths_folded(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

static void rename_material(tex_mesh_builder *builder, tex_mesh_material *material, size_t number) {
    char name[TEX_TEXT_SIZE];
    tex_format_text(name, sizeof name, "%s_%zu", material->name[0] ? material->name : "material",
                    number);
    material->name = tex_builder_keep(builder, name, strlen(name));
}

void tex_builder_name_materials(tex_mesh_builder *builder) {
    const size_t count = builder->material_count;
    tex_mesh_material **sorted = calloc(count + 1, sizeof(tex_mesh_material *));
    builder->failed |= !sorted;
    for (size_t i = 0; sorted && i < count; i++) {
        sorted[i] = &builder->materials[i];
        if (!sorted[i]->name[0])
            rename_material(builder, sorted[i], i + 1);
    }
    for (bool renamed = true; renamed && !builder->failed;) {
        qsort((void *)sorted, count, sizeof(tex_mesh_material *), compare_materials);
        renamed = false;
        for (size_t first = 0, i = 1; i < count; i++) {
            if (tex_compare_paths_folded(sorted[first]->name, sorted[i]->name) != 0)
                first = i;
            else
                rename_material(builder, sorted[i], i - first + 1);
            renamed |= first != i;
        }
    }
    free((void *)sorted);
}

bool tex_material_has_textures(const tex_mesh_material *material) {
    bool any = false;
    for (tex_kind kind = 0; kind < TEX_KIND_COUNT; kind++)
        any |= material->textures[kind].image && kind != TEX_KIND_MATCAP;
    return any;
}

void tex_let_maps_replace_factors(tex_mesh_material *material) {
    tex_mesh_texture *maps = material->textures;
    for (size_t i = 0; i < 3; i++) {
        material->base_color[i] = maps[TEX_KIND_ALBEDO].image ? 1 : material->base_color[i];
        material->emission[i] = maps[TEX_KIND_EMISSION].image ? 1 : material->emission[i];
    }
    material->roughness = maps[TEX_KIND_ROUGHNESS].image ? 1 : material->roughness;
    material->metallic = maps[TEX_KIND_METALLIC].image ? 1 : material->metallic;
    material->pbr |= maps[TEX_KIND_ROUGHNESS].image || maps[TEX_KIND_METALLIC].image;
    tex_mesh_texture *opacity = &maps[TEX_KIND_OPACITY];
    if (!opacity->image)
        return;
    material->alpha = TEX_MESH_ALPHA_MASK;
    material->base_color[3] = 1;
    /* The albedo's alpha counts already. */
    if (opacity->image == maps[TEX_KIND_ALBEDO].image && opacity->channel == 3)
        opacity->image = NULL;
}

tex_status tex_mesh_open_image(tex_stream **stream, const tex_mesh_image *image,
                               const tex_context *context, tex_error *error) {
    /* UVs address the stored rows, and glTF has readers ignore profiles, as engines do. */
    tex_context stored = context ? *context : tex_context_defaults();
    stored.reading = (tex_reading_params){TEX_TAG_IGNORE, TEX_TAG_IGNORE};
    if (image->path)
        return tex_stream_open(stream, image->path, &stored, error);
    return tex_stream_decode(stream, image->bytes, image->size, image->name, &stored, error);
}

bool tex_mesh_image_has_alpha(const tex_mesh_image *image) {
    tex_stream *stream = NULL;
    const bool found = tex_mesh_open_image(&stream, image, NULL, NULL) == TEX_OK &&
                       tex_stream_shape(stream).channels % 2 == 0;
    tex_stream_close(stream);
    return found;
}
