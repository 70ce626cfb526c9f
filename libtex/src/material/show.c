/* A material's textures for callers: in a scene, or as streams. */
#include "core/stream.h"
#include "material/textures.h"

#include <stdlib.h>
#include <string.h>

struct tex_map_cache {
    tex_cache maps;
    uint32_t draft_side;            /* the last that was asked for */
    tex_hash shown[TEX_KIND_COUNT]; /* what the last round's scene holds */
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

void tex_material_params(const tex_material *material, tex_preview_params *params) {
    *params = material->preview;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_map *map = tex_drawn_map(material, kind);
        if (!map || tex_map_is_texture(map))
            continue;
        const double value = tex_is_inverse_of(map, kind) ? 1 - map->constant : map->constant;
        (void)tex_params_set(tex_preview_table(), params, tex_kind_key(kind),
                             tex_decimal_of_float((float)value).text, NULL);
    }
}

static tex_status drawn_digest(const tex_maker *maker, tex_kind kind, tex_hash *digest,
                               tex_error *error) {
    tex_buffer text = {0};
    tex_describe_drawn(maker, &text, kind);
    return tex_digest_finish(digest, &text, error);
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
    TEX_TRY(drawn_digest(maker, kind, &digest, error));
    if (!tex_same_hash(*shown, digest) && draft &&
        is_worth_drafting(full, tex_drawn_map(full->material, kind))) {
        maker = draft;
        *drafted = true;
        TEX_TRY(drawn_digest(maker, kind, &digest, error));
    }
    if (tex_same_hash(*shown, digest))
        return TEX_OK;
    *shown = (tex_hash){""};
    TEX_TRY(tex_show_drawn(maker, kind, scene, error));
    *shown = digest;
    return TEX_OK;
}

static tex_status show_maps(tex_maker *full, tex_maker *draft, tex_scene *scene, tex_hash shown[],
                            tex_show_options *how, tex_error *error) {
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
        TEX_TRY(show_if_changed(full, how->draft_side ? draft : NULL, kind, scene, &shown[kind],
                                &how->drafted, error));
        if (map) {
            tex_maker_settle(full, map);
            tex_maker_release(full, map);
        }
    }
    return TEX_OK;
}

tex_status tex_material_show(const tex_material *material, tex_map_cache *cache, tex_scene *scene,
                             tex_show_options *how, tex_preview_params *params,
                             const tex_context *context, tex_error *error) {
    tex_show_options usual = {0};
    how = how ? how : &usual;
    how->drafted = false;
    if (params)
        tex_material_params(material, params);
    if (!how->same_scene)
        memset(cache->shown, 0, sizeof cache->shown);
    cache->draft_side = how->draft_side ? how->draft_side : cache->draft_side;
    tex_cache_next_round(&cache->maps);
    tex_inputs inputs = {0};
    tex_maker full = {material, &inputs, &cache->maps, .context = context_or_defaults(context)};
    tex_maker draft = full;
    draft.draft_side = cache->draft_side;
    const tex_status status = show_maps(&full, &draft, scene, cache->shown, how, error);
    tex_maker_end(&full);
    tex_maker_end(&draft);
    tex_inputs_free(&inputs);
    return tex_at(tex_input_name(material->path), status, error);
}

tex_status tex_material_preview(const tex_material *material, tex_scene *scene,
                                tex_preview_params *params, const tex_context *context,
                                tex_error *error) {
    tex_map_cache cache = {0};
    const tex_status status =
        tex_material_show(material, &cache, scene, NULL, params, context, error);
    tex_cache_empty(&cache.maps);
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
