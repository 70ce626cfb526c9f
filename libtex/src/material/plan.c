#include "material/plan.h"

#include "engine/editor.h"
#include "material/steps.h"
#include "material/textures.h"

#include <tex/normal.h>

#include <stdlib.h>

static const char PACKED[] = "packed";

bool tex_map_is_file(const tex_map *map) {
    return (tex_map_is_alias(map) || map->method == TEX_MAP_RAMP_SOURCE) &&
           !tex_names_map(map->input);
}

static tex_model model_of(const tex_material *material) {
    return tex_settle_model(material->preview.shading.model, tex_drawn_map(material, TEX_KIND_RAMP),
                            tex_drawn_map(material, TEX_KIND_ROUGHNESS) ||
                                tex_drawn_map(material, TEX_KIND_METALLIC));
}

static tex_channel_source source_for(const tex_material *material, tex_kind kind) {
    const tex_kind_info *info = tex_kind_describe(kind);
    tex_channel_source source = {.origin = TEX_ORIGIN_CONSTANT,
                                 .constant = (double)info->absent[0]};
    if (tex_material_kind(material, kind)) {
        source.origin = TEX_ORIGIN_FILE;
        tex_format_text(source.path, sizeof source.path, "@%s", info->key);
    }
    return source;
}

static tex_status add_packed(tex_plan *plan, tex_material *material, tex_packing packing,
                             tex_error *error) {
    tex_map *map = tex_material_find(material, PACKED);
    if (map)
        return TEX_FAIL_AT(material, map->section, error,
                           "the engine's own packed map has this name; rename it");
    TEX_TRY(tex_material_add_map(material, &map, PACKED, TEX_KIND_NONE, error));
    TEX_TRY(tex_map_set_operation(map, tex_operation_find("channels"), error));
    tex_channels_params *params = map->recipe.params;
    params->packing = packing;
    params->metallic = source_for(material, TEX_KIND_METALLIC);
    params->occlusion = source_for(material, TEX_KIND_OCCLUSION);
    if (tex_material_kind(material, TEX_KIND_SMOOTHNESS))
        params->smoothness = source_for(material, TEX_KIND_SMOOTHNESS);
    else
        params->roughness = source_for(material, TEX_KIND_ROUGHNESS);
    map->asked_bits = material->asked_bits;
    params->bits = map->asked_bits ? map->asked_bits : TEX_BITS_8;
    map->meaning.role = TEX_ROLE_DATA;
    /* BC1 and BC3 would blend its unrelated channels together. */
    if (tex_map_is_for_gpu(map) && map->write.codec == TEX_CODEC_AUTO && params->bits == TEX_BITS_8)
        map->write.codec = TEX_CODEC_BC7;
    plan->engine_maps[TEX_TEXTURE_PACKED] = map;
    return TEX_OK;
}

/* A recipe that states another layout or green is left as it is. */
static tex_status make_normals_plain(tex_plan *plan, tex_material *material, tex_error *error) {
    const tex_map *given = plan->engine_maps[TEX_KIND_NORMAL];
    const tex_green green = tex_engine_green(material->engine);
    if (!given || (tex_map_makes_normals(given) && !given->from_layer) ||
        (given->meaning.layout == TEX_LAYOUT_RGB &&
         (!given->meaning.green || given->meaning.green == green)))
        return TEX_OK;
    tex_map *map = NULL;
    TEX_TRY(tex_material_add_map(material, &map, given->key, TEX_KIND_NORMAL, error));
    TEX_TRY(tex_map_set_operation(map, tex_operation_find("pack"), error));
    tex_pack_params *params = map->recipe.params;

    params->green = green;
    map->write = given->write;
    plan->engine_maps[TEX_KIND_NORMAL] = map;
    return tex_operation_set(&map->recipe, "input", "@normal", error);
}

static tex_status put_opacity_in_albedo(tex_plan *plan, tex_material *material, tex_error *error) {
    const tex_map *opacity = tex_material_kind(material, TEX_KIND_OPACITY);
    const tex_map *given = plan->engine_maps[TEX_KIND_ALBEDO];
    if (!opacity || (opacity->method == TEX_MAP_CONSTANT && opacity->constant == 1))
        return TEX_OK;
    tex_map *map = NULL;

    TEX_TRY(tex_material_add_map(material, &map, "albedo", TEX_KIND_ALBEDO, error));
    TEX_TRY(tex_map_set_operation(map, &tex_coverage_operation, error));
    if (given)
        map->write = given->write;
    plan->engine_maps[TEX_KIND_ALBEDO] = map;
    TEX_TRY(tex_operation_set(&map->recipe, "input", given ? "@albedo" : "1", error));
    return tex_operation_set(&map->recipe, "opacity", "@opacity", error);
}

void tex_plan_sketch(const tex_plan *plan, const tex_material *material, tex_surface *sketch) {
    *sketch = (tex_surface){.shading = material->preview.shading};
    sketch->shading.model = plan->model;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        sketch->maps[kind].fill = tex_drawn_map(material, kind) ? TEX_FILL_TEXTURE : TEX_FILL_NONE;
}

/* Whether the map's file, as it is to be written, would lose alpha. */
static bool drops_alpha(const tex_map *map) {
    const tex_codec codec = tex_map_is_for_gpu(map) ? map->write.codec : TEX_CODEC_AUTO;
    return map->write.format == TEX_FORMAT_JPEG || codec == TEX_CODEC_BC1 ||
           codec == TEX_CODEC_BC4 || codec == TEX_CODEC_BC5;
}

static void keep_alpha(tex_map *map) {
    if (map && drops_alpha(map) && tex_map_is_for_gpu(map))
        map->write.codec = TEX_CODEC_BC7;
    else if (map && drops_alpha(map))
        map->write.format = TEX_FORMAT_PNG;
}

static tex_status fit_formats(const tex_plan *plan, tex_material *material, tex_packing packing,
                              tex_error *error) {
    const tex_engine_descriptor *engine = tex_engine_of(material->engine);
    const tex_shading *shading = &material->preview.shading;
    const bool shows_through = shading->cutout > 0 || shading->alpha > TEX_ALPHA_MODE_OPAQUE ||
                               tex_material_kind(material, TEX_KIND_OPACITY);
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        tex_map *map = plan->engine_maps[i] ? material->maps[plan->engine_maps[i]->index] : NULL;
        if (i == TEX_TEXTURE_PACKED ? packing == TEX_PACKING_URP
                                    : i == TEX_KIND_ALBEDO && shows_through)
            keep_alpha(map);
        /* Unity reads heights from green, which a GPU file of one channel lacks. */
        if (map && i == TEX_KIND_HEIGHT && engine->packing == TEX_PACKING_URP &&
            tex_map_is_for_gpu(map))
            map->write.format = TEX_FORMAT_PNG;
        if (map && map->write.format == TEX_FORMAT_KTX2 && engine->ktx2 && engine->ktx2->unlinkable)
            return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "%s", engine->ktx2->unlinkable);
    }
    return TEX_OK;
}

static tex_status choose_engine_maps(tex_plan *plan, tex_material *material, tex_error *error) {
    tex_surface sketch;
    tex_engine_needs needs;
    tex_plan_sketch(plan, material, &sketch);
    TEX_TRY(tex_engine_needs_of(&needs, material->engine, &sketch, error));
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_map *map = tex_material_kind(material, kind);
        if (needs.reads[kind] && tex_map_is_texture(map))
            plan->engine_maps[kind] = map;
    }
    const size_t first = material->count;
    if (needs.plain_normals)
        TEX_TRY(make_normals_plain(plan, material, error));
    if (needs.opacity_in_albedo)
        TEX_TRY(put_opacity_in_albedo(plan, material, error));
    if (needs.packing)
        TEX_TRY(add_packed(plan, material, needs.packing, error));
    TEX_TRY(fit_formats(plan, material, needs.packing, error));
    return material->count > first ? tex_material_link(material, first, error) : TEX_OK;
}

static bool is_written(const tex_plan *plan, const tex_material *material, const tex_map *map) {
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        if (plan->engine_maps[i] == map)
            return true;
    }
    if (map->method == TEX_MAP_CONSTANT || tex_map_is_hidden(map))
        return false;
    if (!material->engine)
        return map->kind != TEX_KIND_ALBEDO || !(tex_map_is_file(map) || map->from_mesh);
    return map->kind == TEX_KIND_NONE;
}

bool tex_is_held_by_model(const tex_material *material) {
    return tex_engine_of(material->engine)->holds_all &&
           (material->mesh[0] || material->is_part || material->part_count);
}

static tex_status list_outputs(tex_plan *plan, const tex_material *material, tex_error *error) {
    plan->textures = calloc(material->count + 1, sizeof(tex_map *));
    if (!plan->textures)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < material->count; i++) {
        const tex_map *map = material->order[i];
        if (!is_written(plan, material, map))
            continue;
        char key[TEX_OUTPUT_KEY_SIZE];
        tex_format_text(
            key, sizeof key, "_%s.%s", map->key,
            tex_format_extension(map->write.format ? map->write.format : TEX_FORMAT_PNG));
        TEX_TRY(tex_file_list_add(&plan->keys, key, error));
        plan->textures[plan->texture_count++] = map;
    }
    const tex_engine_delivery *delivery = tex_engine_delivery_of(material->engine, plan->model);
    for (const tex_engine_file *file = delivery->files; file->extension; file++) {
        if (tex_engine_file_is_made(file, &material->preview.shading) &&
            !tex_is_held_by_model(material))
            TEX_TRY(tex_file_list_add(&plan->keys, file->extension, error));
    }
    return TEX_OK;
}

tex_status tex_plan_outputs(tex_plan *plan, tex_material *material, tex_error *error) {
    *plan = (tex_plan){.model = model_of(material)};
    if (material->is_all_parts)
        return TEX_OK;
    if (material->engine)
        TEX_TRY(choose_engine_maps(plan, material, error));
    return list_outputs(plan, material, error);
}

static void spell_suffix(char suffix[TEX_PART_KEY_SIZE], const char *name) {
    enum { ROOM_FOR_NUMBER = 8 };
    size_t length = 0;
    suffix[length++] = '_';
    for (const char *next = name; *next && length + 4 < TEX_PART_KEY_SIZE - ROOM_FOR_NUMBER;) {
        const char *start = next;
        const uint32_t code = tex_next_character(&next);
        /* Windows, or a depfile, could not hold it. */
        if (!tex_is_printable(code) || (code < 128 && strchr("/\\:*?\"<>|;=%&'^`", (int)code))) {
            suffix[length++] = '_';
            continue;
        }
        while (start < next)
            suffix[length++] = *start++;
    }
    suffix[length] = '\0';
}

void tex_part_suffix(char suffix[TEX_PART_KEY_SIZE], const tex_material *whole, size_t index) {
    spell_suffix(suffix, whole->parts[index]->part);
    bool is_taken = false;
    for (size_t i = 0; i < index && !is_taken; i++) {
        char earlier[TEX_PART_KEY_SIZE];
        spell_suffix(earlier, whole->parts[i]->part);
        is_taken = tex_compare_paths_folded(suffix, earlier) == 0;
    }
    if (is_taken)
        tex_format_text(suffix + strlen(suffix), TEX_PART_KEY_SIZE - strlen(suffix), "-%zu",
                        index + 1);
}

const char *tex_model_extension(const tex_material *whole) {
    const tex_engine_descriptor *engine = tex_engine_of(whole->engine);
    if (!whole->mesh[0] || !(engine->holds_all || engine->editor))
        return NULL;
    for (const char *const *own = engine->editor ? engine->editor->models : NULL; own && *own;
         own++) {
        if (tex_same_word(tex_path_extension(whole->mesh), *own))
            return *own;
    }
    return ".glb";
}

static tex_status add_keys(tex_file_list *keys, tex_material *material, const char *suffix,
                           tex_error *error) {
    tex_plan plan;
    tex_status status = tex_plan_outputs(&plan, material, error);
    for (size_t i = 0; i < plan.keys.count && status == TEX_OK; i++) {
        char key[TEX_OUTPUT_KEY_SIZE];
        tex_format_text(key, sizeof key, "%s%s", suffix, plan.keys.paths[i]);
        status = tex_file_list_add(keys, key, error);
    }
    tex_plan_free(&plan);
    return material->is_part ? tex_at(material->part, status, error) : status;
}

tex_status tex_plan_keys(tex_file_list *keys, tex_material *whole, tex_error *error) {
    if (!whole->mesh[0] && tex_is_held_by_model(whole))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "has \"parts\" but no \"mesh\" to put them on; name one");
    TEX_TRY(add_keys(keys, whole, "", error));
    for (size_t i = 0; i < whole->part_count; i++) {
        char suffix[TEX_PART_KEY_SIZE];
        tex_part_suffix(suffix, whole, i);
        TEX_TRY(add_keys(keys, whole->parts[i], suffix, error));
    }
    if (tex_model_extension(whole))
        TEX_TRY(tex_file_list_add(keys, tex_model_extension(whole), error));
    return whole->has_picture ? tex_file_list_add(keys, TEX_PICTURE_KEY, error) : TEX_OK;
}

void tex_plan_free(tex_plan *plan) {
    free((void *)plan->textures);
    tex_file_list_free(&plan->keys);
}

void tex_plan_params(const tex_plan *plan, const tex_material *material,
                     tex_preview_params *params) {
    const tex_map *normal = plan->engine_maps[TEX_KIND_NORMAL];
    tex_material_params(material, params);
    params->view.bare = true;
    params->shading.model = plan->model;
    if (normal) {
        params->shading.layout = normal->meaning.layout;
        params->shading.green =
            normal->meaning.green ? normal->meaning.green : tex_engine_green(material->engine);
    }
}
