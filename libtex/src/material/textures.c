#include "material/textures.h"

#include "core/stream.h"
#include "io/evidence.h"
#include "material/model.h"
#include "material/steps.h"
#include "pixel/cutout.h"
#include "pixel/layout.h"

#include <tex/normal.h>

#include <stdlib.h>
#include <string.h>

/* BC5 has no Z, which an rgb map in any other format must hold. */
static tex_status finish_normals(tex_stream *stream, const tex_map *map, tex_error *error) {
    const tex_meaning meaning = stream->meaning;
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, meaning.layout, error), error));
    const bool stays_on_gpu =
        map->write.format == TEX_FORMAT_DDS || map->write.format == TEX_FORMAT_KTX2;
    if (!tex_map_is_alias(map) || stream->file.codec != TEX_CODEC_BC5 ||
        meaning.layout > TEX_LAYOUT_RGB || stays_on_gpu)
        return TEX_OK;
    const tex_pack_params rebuilding_z = tex_pack_defaults();
    TEX_TRY(tex_stream_pack(stream, &rebuilding_z, error));
    stream->meaning = meaning;
    return TEX_OK;
}

static tex_status finish(tex_stream *stream, const tex_maker *maker, const tex_map *map,
                         tex_error *error) {
    const tex_material *material = maker->material;
    const tex_size size =
        maker->only_caps ? (tex_size){.width = material->size} : material->stated_size;
    if (stream->meaning.role == TEX_ROLE_RAMP)
        return TEX_OK;
    if (map->kind == TEX_KIND_ALBEDO && material->preview.shading.alpha == TEX_ALPHA_MODE_BLEND)
        stream->meaning.cutout = 0;
    if (map->kind == TEX_KIND_NORMAL)
        TEX_TRY(finish_normals(stream, map, error));
    if (tex_map_is_alias(map) && tex_kind_describe(map->kind)->grey && map->kind != TEX_KIND_MASK)
        TEX_TRY(tex_stream_take_grey(stream, TEX_CHANNEL_LUMA, false, error));
    if (map->kind == TEX_KIND_RAMP_MAP)
        return tex_stream_cap_nearest(stream, size, error);
    TEX_TRY(tex_stream_cap(stream, size, error));
    if (map->kind == TEX_KIND_ALBEDO)
        TEX_TRY(tex_stream_spread_color(stream, TEX_EDGE_WRAP, error));
    return TEX_OK;
}

tex_status tex_open_texture(tex_maker *maker, const tex_map *map, bool keep, tex_stream **stream,
                            tex_error *error) {
    *stream = NULL;
    if (map->write.format <= TEX_FORMAT_PNG && !tex_map_is_ramp(map))
        TEX_TRY(tex_maker_open_file(maker, map, stream, error));
    if (*stream)
        return TEX_OK;
    TEX_TRY(tex_maker_open(maker, map, keep, stream, error));
    return finish(*stream, maker, map, error);
}

const tex_map *tex_drawn_map(const tex_material *material, tex_kind kind) {
    if (!tex_setting_of_map(kind))
        return NULL;
    const tex_kind inverse = tex_kind_describe(kind)->inverse;
    const tex_map *map = tex_material_kind(material, kind);
    return map || !inverse ? map : tex_material_kind(material, inverse);
}

bool tex_is_inverse_of(const tex_map *map, tex_kind kind) {
    return map->kind != kind;
}

/* PNG loses nothing. A ramp is shown from its preset in any format, so that its rows keep their
 * names, and the other maps may never be files of their own. */
bool tex_shows_damage(const tex_map *map) {
    return map->write.format > TEX_FORMAT_PNG &&
           (map->kind == TEX_KIND_NORMAL || map->kind == TEX_KIND_MASK);
}

static tex_status open_damaged(tex_maker *maker, const tex_map *map, tex_stream **stream,
                               tex_error *error) {
    TEX_TRY(tex_maker_open_file(maker, map, stream, error));
    if (*stream)
        return TEX_OK;
    /* Flipped rows are upright again once an engine has loaded them. */
    tex_write_params upright = map->write;
    upright.flip_rows = false;
    void *encoded = NULL;
    size_t size = 0;
    tex_stream *whole = NULL;
    tex_status status = tex_open_texture(maker, map, false, &whole, error);
    if (status == TEX_OK)
        status = tex_stream_encode(whole, &encoded, &size, &upright, error);
    const tex_green green = whole ? whole->meaning.green : TEX_GREEN_AUTO;
    tex_stream_close(whole);
    TEX_TRY(status);
    TEX_TRY(tex_stream_decode_buffer(stream, &(tex_buffer){encoded, size, size, false}, map->key,
                                     &maker->context, error));
    (*stream)->meaning.green = green;
    return TEX_OK;
}

/* Of the colours, only an opaque albedo has a setting to stand in for it. */
static bool is_painted(const tex_map *map) {
    tex_color color;
    return map->color[0] &&
           (map->kind != TEX_KIND_ALBEDO || tex_color_parse(&color, map->color, NULL) != TEX_OK ||
            color.alpha < 1);
}

bool tex_is_left_to_mesh(const tex_material *material, const tex_map *map) {
    if (!map || !map->from_mesh)
        return false;
    if (map->method == TEX_MAP_CONSTANT)
        return map->kind == TEX_KIND_EMISSION && tex_glows_past_white(material);
    return map->method == TEX_MAP_FINISHED && !material->size && !tex_shows_damage(map);
}

bool tex_map_is_texture(const tex_map *map) {
    return map && (map->method != TEX_MAP_CONSTANT || map->kind == TEX_KIND_MASK ||
                   is_painted(map) || map->kind == TEX_KIND_RAMP_MAP ||
                   map->kind == TEX_KIND_RAMP_SHIFT || map->kind == TEX_KIND_OUTLINE_MAP);
}

void tex_describe_params(const tex_maker *maker, tex_buffer *text,
                         const tex_preview_params *params) {
    tex_maker_describe(maker, text, tex_preview_table(), params);
    tex_buffer_append(text, params->shading.stated, sizeof params->shading.stated);
    tex_buffer_print(text, "%s\n", maker->material->part ? maker->material->part : "");
}

void tex_describe_drawn(const tex_maker *maker, tex_buffer *text, tex_kind kind) {
    const tex_map *map = tex_drawn_map(maker->material, kind);
    if (!tex_map_is_texture(map))
        return;
    tex_buffer_print(text, "%d %s %d ", kind, maker->states[map->index].digest.text,
                     tex_is_left_to_mesh(maker->material, map));
    if (map->meaning.role != TEX_ROLE_RAMP)
        tex_maker_describe(maker, text, tex_size_key_table(), maker->material);
    if (tex_shows_damage(map))
        tex_maker_describe(maker, text, tex_write_table(), &map->write);
}

tex_status tex_drawn_digest(const tex_maker *maker, tex_kind kind, tex_hash *digest,
                            tex_error *error) {
    tex_buffer text = {0};
    tex_describe_drawn(maker, &text, kind);
    return tex_digest_finish(digest, &text, error);
}

typedef struct drawn_texture {
    tex_hash digest;
    tex_scene *scene;
} drawn_texture;

tex_status tex_find_drawn(tex_shared_textures *shared, const tex_maker *maker, tex_kind kind,
                          tex_scene *scene, bool *found, tex_error *error) {
    const tex_map *map = tex_drawn_map(maker->material, kind);
    drawn_texture own = {.scene = scene};
    tex_scene_borrow(scene, kind, NULL);
    *found = tex_is_left_to_mesh(maker->material, map);
    if (!*found && tex_map_is_texture(map)) {
        TEX_TRY(tex_drawn_digest(maker, kind, &own.digest, error));
        const drawn_texture *drawn = (const drawn_texture *)(const void *)shared->drawn.data;
        for (size_t i = 0; i < shared->drawn.size / sizeof own && !*found; i++) {
            *found = tex_same_hash(drawn[i].digest, own.digest);
            tex_scene_borrow(scene, kind, *found ? drawn[i].scene : NULL);
        }
        if (!*found)
            tex_buffer_append(&shared->drawn, &own, sizeof own);
    }
    return *found ? tex_scene_set_image(scene, kind, NULL, error)
                  : tex_buffer_status(&shared->drawn, error);
}

tex_status tex_show_drawn(tex_maker *maker, tex_kind kind, tex_scene *scene, tex_error *error) {
    const tex_map *map = tex_drawn_map(maker->material, kind);
    if (!tex_map_is_texture(map))
        return tex_setting_of_map(kind) ? tex_scene_set_image(scene, kind, NULL, error) : TEX_OK;
    tex_stream *stream = NULL;
    tex_status status = tex_shows_damage(map) ? open_damaged(maker, map, &stream, error)
                                              : tex_open_texture(maker, map, false, &stream, error);
    if (status == TEX_OK && tex_is_inverse_of(map, kind))
        status = tex_stream_take_grey(stream, TEX_CHANNEL_LUMA, true, error);
    if (status == TEX_OK)
        status = tex_scene_set_stream(scene, kind, stream, error);
    tex_stream_close(stream);
    return status;
}
