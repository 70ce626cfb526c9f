#include "material/roughness.h"

#include "material/textures.h"
#include "pixel/resize.h"
#include "pixel/roughen.h"

/* False if the map holds neither roughness nor smoothness. */
static bool find_channel(tex_roughening *how, const tex_map *map) {
    const tex_packing *packing = tex_operation_field(&map->recipe, "packing");
    const bool is_packed = !map->kind && packing && *packing;
    how->is_smoothness = is_packed ? *packing != TEX_PACKING_ORM : map->kind == TEX_KIND_SMOOTHNESS;
    how->channel = !is_packed ? 0 : how->is_smoothness ? 3 : 1;
    return is_packed || how->is_smoothness || map->kind == TEX_KIND_ROUGHNESS;
}

const tex_map *tex_roughening_normals(const tex_material *material, const tex_map *map) {
    const bool takes =
        tex_map_is_for_gpu(map) && !map->write.no_mips && find_channel(&(tex_roughening){0}, map);
    return takes ? tex_material_kind(material, TEX_KIND_NORMAL) : NULL;
}

static void release_roughening(void *how) {
    tex_image_free(&((tex_roughening *)how)->normals);
}

static tex_status note_image(void *has_images, const char *name, tex_error *error) {
    (void)name, (void)error;
    *(bool *)has_images = true;
    return TEX_OK;
}

tex_status tex_open_roughened(tex_maker *maker, const tex_map *map, bool keep, tex_stream **stream,
                              tex_error *error) {
    const tex_map *normals = tex_roughening_normals(maker->material, map);
    if (!normals)
        return tex_open_texture(maker, map, keep, stream, error);
    tex_roughening how = {.bump_scale = maker->material->preview.shading.bump_scale};
    tex_stream *opened = NULL;
    find_channel(&how, map);
    tex_status status = tex_open_texture(maker, normals, true, &opened, error);
    TEX_TRY(tex_stream_finish(opened, status, &how.normals, error));
    status = tex_open_texture(maker, map, keep, stream, error);
    tex_roughening *kept =
        status == TEX_OK ? tex_stream_allocate(*stream, sizeof how, release_roughening) : NULL;
    if (!kept) {
        release_roughening(&how);
        return status == TEX_OK ? TEX_FAIL_MEMORY(error) : status;
    }
    *kept = how;
    (*stream)->roughening = kept;
    /* A map of constants needs a texel for each normal, to have the same levels. */
    bool has_images = false;
    TEX_TRY(tex_map_visit(map, NULL, note_image, &has_images, error));
    return has_images ? TEX_OK
                      : tex_stream_resize(*stream, how.normals.shape.width,
                                          how.normals.shape.height, error);
}
