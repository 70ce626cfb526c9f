/* A material's textures for callers: in a scene, or as streams. */
#include "core/stream.h"
#include "material/model.h"
#include "material/textures.h"
#include "render/colors.h"

#include <stdlib.h>
#include <string.h>

struct tex_map_cache {
    tex_cache maps;
    uint32_t draft_side; /* the last that was asked for */
    tex_hash parts;      /* the names of the last round's */
    /* What its scene holds, then each of those. */
    tex_hash shown[1 + TEX_MAX_PARTS][TEX_KIND_COUNT];
};

tex_status tex_map_cache_create(tex_map_cache **cache, tex_error *error) {
    *cache = calloc(1, sizeof **cache);
    if (!*cache)
        return TEX_FAIL_MEMORY(error);
    (*cache)->maps.lasts = true;
    return TEX_OK;
}

void tex_map_cache_free(tex_map_cache *cache) {
    if (cache)
        tex_cache_empty(&cache->maps);
    free(cache);
}

static tex_context context_or_defaults(const tex_context *context) {
    return context ? *context : tex_context_defaults();
}

/* A colour that stands for the albedo joins the base colour. */
static void take_albedo(tex_preview_params *params, const char *text) {
    tex_color color = tex_rgb(1, 1, 1);
    (void)tex_color_parse(&color, text, NULL);
    float albedo[3];
    float base[3];
    tex_working_color(color, TEX_WORKFLOW_LINEAR, albedo);
    tex_working_color(params->shading.base_color, TEX_WORKFLOW_LINEAR, base);
    if (base[0] * base[1] * base[2] < 1)
        color = (tex_color){TEX_SPACE_LINEAR,
                            {(double)(albedo[0] * base[0]), (double)(albedo[1] * base[1]),
                             (double)(albedo[2] * base[2])},
                            .alpha = 1};
    char product[TEX_COLOR_TEXT_SIZE];
    tex_color_format(color, product);
    (void)tex_params_set(tex_preview_table(), params, "base-color", product, NULL);
    tex_format_text(params->maps[TEX_KIND_ALBEDO], TEX_TEXT_SIZE, TEX_NO_TEXTURE);
}

void tex_material_params(const tex_material *material, tex_preview_params *params) {
    *params = material->preview;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT && !material->is_all_parts;
         kind++) {
        const tex_map *map = tex_drawn_map(material, kind);
        const bool wants_factor = kind == TEX_KIND_EMISSION && tex_glows_past_white(material);
        const bool is_own_color =
            map && map->color[0] && !map->from_mesh && kind != TEX_KIND_ALBEDO;
        if (is_own_color ||
            (material->own && (kind == TEX_KIND_ALBEDO ||
                               (map && !wants_factor && !tex_is_left_to_mesh(material, map)))))
            params->factored |= 1U << kind;
        if (!map && material->left_out >> kind & 1 && tex_setting_of_map(kind))
            tex_format_text(params->maps[kind], TEX_TEXT_SIZE, TEX_NO_TEXTURE);
        if (!map || tex_map_is_texture(map))
            continue;
        const double value = tex_is_inverse_of(map, kind) ? 1 - map->constant : map->constant;
        if (map->color[0])
            take_albedo(params, map->color);
        else
            (void)tex_params_set(tex_preview_table(), params, tex_kind_key(kind),
                                 tex_decimal_of_float((float)value).text, NULL);
    }
}

/* A file costs as much to read for a draft as in full, and a ramp is cheap. */
static bool is_worth_drafting(const tex_maker *full, const tex_map *map) {
    return map && map->need_count + (map->recipe.operation ? 1 : 0) > 0 &&
           !tex_cache_find(full->cache, full->states[map->index].digest);
}

/* `draft` is NULL where none is wanted. */
static tex_status show_if_changed(tex_maker *full, tex_maker *draft, tex_kind kind,
                                  tex_scene *scene, tex_hash *shown, bool *drafted,
                                  tex_error *error) {
    tex_maker *maker = full;
    tex_hash digest;
    TEX_TRY(tex_drawn_digest(maker, kind, &digest, error));
    if (!tex_same_hash(*shown, digest) && draft &&
        is_worth_drafting(full, tex_drawn_map(full->material, kind))) {
        maker = draft;
        *drafted = true;
        TEX_TRY(tex_drawn_digest(maker, kind, &digest, error));
    }
    if (tex_same_hash(*shown, digest))
        return TEX_OK;
    *shown = (tex_hash){""};
    TEX_TRY(tex_show_drawn(maker, kind, scene, error));
    *shown = digest;
    return TEX_OK;
}

/* One call's work on a material and its parts. */
typedef struct show_pass {
    tex_map_cache *cache;
    tex_show_options *how;
    tex_context context;
    tex_inputs inputs;
    tex_shared_textures shared;
} show_pass;

static tex_status show_maps(show_pass *run, tex_maker *full, tex_maker *draft, tex_scene *scene,
                            tex_hash shown[], tex_error *error) {
    TEX_TRY(tex_maker_begin(full, error));
    if (draft->draft_side)
        TEX_TRY(tex_maker_begin(draft, error));
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_map *map = tex_drawn_map(full->material, kind);
        if (map)
            tex_maker_claim(full, map);
    }
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_map *map = tex_drawn_map(full->material, kind);
        bool is_elsewhere = false;
        TEX_TRY(tex_find_drawn(&run->shared, full, kind, scene, &is_elsewhere, error));
        if (is_elsewhere)
            shown[kind] = (tex_hash){""};
        else
            TEX_TRY(show_if_changed(full, run->how->draft_side ? draft : NULL, kind, scene,
                                    &shown[kind], &run->how->drafted, error));
        if (map) {
            tex_maker_settle(full, map);
            tex_maker_release(full, map);
        }
    }
    return TEX_OK;
}

static tex_status show_one(show_pass *run, const tex_material *material, tex_scene *scene,
                           tex_hash shown[], tex_error *error) {
    tex_maker full = {material, &run->inputs, &run->cache->maps, .context = run->context,
                      .only_caps = true};
    tex_maker draft = full;
    draft.draft_side = run->cache->draft_side;
    const tex_status status = show_maps(run, &full, &draft, scene, shown, error);
    tex_maker_end(&full);
    tex_maker_end(&draft);
    return status;
}

static tex_status show_all(show_pass *run, const tex_material *material, tex_scene *scene,
                           tex_error *error) {
    tex_hash parts[2] = {{""}};
    for (size_t i = 0; i < material->part_count; i++) {
        parts[1] = tex_hash_bytes(material->parts[i]->part, strlen(material->parts[i]->part));
        parts[0] = tex_hash_bytes(parts, sizeof parts);
    }
    if (!run->how->same_scene || !tex_same_hash(parts[0], run->cache->parts)) {
        memset(run->cache->shown, 0, (1 + material->part_count) * sizeof *run->cache->shown);
        run->cache->parts = parts[0];
        tex_scene_drop_own_parts(scene);
        for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT && material->is_all_parts;
             kind++)
            TEX_TRY(tex_setting_of_map(kind) ? tex_scene_set_image(scene, kind, NULL, error)
                                             : TEX_OK);
    }
    if (!material->is_all_parts)
        TEX_TRY(show_one(run, material, scene, run->cache->shown[0], error));
    for (size_t i = 0; i < material->part_count; i++) {
        const tex_material *part = material->parts[i];
        tex_scene *textures = NULL;
        tex_preview_params *params = NULL;
        TEX_TRY(tex_scene_own_part(scene, part->part, &textures, &params, error));
        tex_material_params(part, params);
        TEX_TRY(tex_at(part->part, show_one(run, part, textures, run->cache->shown[1 + i], error),
                       error));
    }
    return TEX_OK;
}

tex_status tex_material_show(const tex_material *material, tex_map_cache *cache, tex_scene *scene,
                             tex_show_options *how, tex_preview_params *params,
                             const tex_context *context, tex_error *error) {
    tex_show_options usual = {0};
    show_pass run = {cache, how ? how : &usual, .context = context_or_defaults(context)};
    run.how->drafted = false;
    if (params)
        tex_material_params(material, params);
    cache->draft_side = run.how->draft_side ? run.how->draft_side : cache->draft_side;
    tex_cache_next_round(&cache->maps);
    const tex_status status = show_all(&run, material, scene, error);
    tex_inputs_free(&run.inputs);
    tex_buffer_free(&run.shared.drawn);
    return tex_at(tex_input_name(material->path), status, error);
}

tex_status tex_material_preview(const tex_material *material, tex_scene *scene,
                                tex_preview_params *params, const tex_context *context,
                                tex_error *error) {
    tex_map_cache *cache = NULL;
    TEX_TRY(tex_map_cache_create(&cache, error));
    cache->maps.lasts = false;
    const tex_status status =
        tex_material_show(material, cache, scene, NULL, params, context, error);
    tex_map_cache_free(cache);
    return status;
}

static void release_cache(void *cache) {
    tex_cache_empty(cache);
}

tex_status tex_stream_material(tex_stream **stream, const tex_material *material, const char *key,
                               const tex_context *context, tex_error *error) {
    *stream = NULL;
    const tex_map *map = tex_material_find(material, key);
    if (!map)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: has no map \"%.80s\"",
                        tex_input_name(material->path), key);
    tex_cache cache = {0};
    tex_inputs inputs = {0};
    tex_maker maker = {material, &inputs, &cache, .context = context_or_defaults(context)};
    tex_status status = tex_maker_begin(&maker, error);
    if (status == TEX_OK)
        status = tex_open_texture(&maker, map, false, stream, error);
    tex_maker_end(&maker);
    tex_inputs_free(&inputs);
    if (status == TEX_OK)
        status = tex_stream_keep(*stream, &cache, sizeof cache, release_cache, error);
    else
        tex_cache_empty(&cache);
    return tex_stream_unless_failed(stream, tex_at(tex_input_name(material->path), status, error));
}

tex_status tex_material_ramp(tex_ramp **ramp, const tex_material *material, const char *key,
                             const tex_context *context, tex_error *error) {
    *ramp = NULL;
    if (!tex_material_find(material, key))
        return TEX_OK;
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_material(&stream, material, key, context, error));
    const tex_status status = stream->preset
                                  ? tex_ramp_decode(ramp, stream->preset, strlen(stream->preset),
                                                    key, NULL, context, error)
                                  : TEX_OK;
    tex_stream_close(stream);
    return status;
}
