#include "material/textures.h"

#include "core/path.h"
#include "core/stream.h"
#include "pixel/layout.h"
#include "ramp/images.h"
#include "ramp/preset.h"

#include <stdlib.h>
#include <string.h>

typedef struct ramp_texture {
    tex_ramp *ramp;
    tex_image image;
    tex_encoding encoding; /* of the image */
} ramp_texture;

static void release_ramp_texture(void *memory) {
    ramp_texture *texture = memory;
    tex_ramp_free(texture->ramp);
    tex_image_free(&texture->image);
}

static tex_status load_ramp(ramp_texture *texture, const tex_material *material, const tex_map *map,
                            const tex_context *context, tex_error *error) {
    if (map->method == TEX_MAP_RAMP_INLINE)
        return tex_ramp_read(&texture->ramp, &(tex_document){material->root, material->path},
                             map->section, error);
    if (map->method == TEX_MAP_RAMP_SOURCE)
        return tex_ramp_load_texture(&texture->image, &texture->encoding, &texture->ramp,
                                     map->input, context, error);
    TEX_TRY(tex_ramp_load(&texture->ramp, map->input, &map->params.ramp, context, error));
    tex_ramp_params params = tex_ramp_get_params(texture->ramp);
    tex_map read_again = *map;
    TEX_TRY(tex_read_ramp_section(material, &read_again, &params, error));
    return tex_ramp_set_params(texture->ramp, &params, error);
}

static tex_status open_ramp(tex_stream **stream, const tex_material *material, const tex_map *map,
                            const tex_context *context, tex_error *error) {
    ramp_texture texture = {0};
    tex_status status = load_ramp(&texture, material, map, context, error);
    if (status == TEX_OK && texture.ramp && material->ramp_bits) {
        tex_ramp_params params = tex_ramp_get_params(texture.ramp);
        params.bits = material->ramp_bits;
        status = tex_ramp_set_params(texture.ramp, &params, error);
    }
    if (status == TEX_OK)
        status = texture.ramp ? tex_stream_from_ramp(stream, texture.ramp, context, error)
                              : tex_stream_from_image(stream, &texture.image, context, error);
    ramp_texture *kept =
        status == TEX_OK ? tex_stream_allocate(*stream, sizeof *kept, release_ramp_texture) : NULL;
    if (kept) {
        *kept = texture;
        if (!texture.ramp)
            (*stream)->meaning.encoding = texture.encoding;
        return TEX_OK;
    }
    release_ramp_texture(&texture);
    return status == TEX_OK ? TEX_FAIL_MEMORY(error) : status;
}

tex_meaning tex_material_meaning(const tex_material *material, tex_slot slot) {
    static const tex_role roles[TEX_SLOT_COUNT] = {
        [TEX_SLOT_ALBEDO] = TEX_ROLE_COLOR, [TEX_SLOT_NORMAL] = TEX_ROLE_NORMAL,
        [TEX_SLOT_MASK] = TEX_ROLE_MASK,    [TEX_SLOT_RAMP] = TEX_ROLE_RAMP,
        [TEX_SLOT_TINT] = TEX_ROLE_RAMP,
    };
    return (tex_meaning){
        .role = roles[slot], .layout = material->preview.layout, .green = material->preview.green};
}

/* BC5 has no Z, which an rgb map in any other format must hold. */
static tex_status take_finished_normals(tex_stream *stream, const tex_map *map, tex_layout layout,
                                        tex_error *error) {
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, layout, error), error));
    const bool stays_on_gpu =
        map->write.format == TEX_FORMAT_DDS || map->write.format == TEX_FORMAT_KTX2;
    if (stream->file.codec != TEX_CODEC_BC5 || layout != TEX_LAYOUT_RGB || stays_on_gpu)
        return TEX_OK;
    const tex_pack_params rebuilding_z = tex_pack_defaults();
    return tex_stream_pack(stream, &rebuilding_z, error);
}

tex_status tex_material_stream(tex_stream **stream, const tex_material *material, tex_slot slot,
                               const tex_context *context, tex_error *error) {
    *stream = NULL;
    const tex_map *map = &material->maps[slot];
    tex_meaning meaning = tex_material_meaning(material, slot);
    if (meaning.role == TEX_ROLE_RAMP) {
        TEX_TRY(open_ramp(stream, material, map, context, error));
        const tex_ramp_encoding stated = material->preview.ramp_encoding;
        meaning.encoding = (*stream)->meaning.encoding;
        if (slot == TEX_SLOT_RAMP && stated != TEX_RAMP_ENCODING_AUTO)
            meaning.encoding =
                stated == TEX_RAMP_ENCODING_LINEAR ? TEX_ENCODING_LINEAR : TEX_ENCODING_SRGB;
    } else {
        TEX_TRY(tex_stream_open(stream, map->input, context, error));
    }
    if (map->method == TEX_MAP_MASK)
        TEX_TRY(tex_stream_mask(*stream, &map->params.mask, error));
    else if (map->method == TEX_MAP_FROM_HEIGHT)
        TEX_TRY(tex_stream_normal(*stream, &map->params.normal, error));
    else if (map->method == TEX_MAP_REPACKED)
        TEX_TRY(tex_stream_pack(*stream, &map->params.pack, error));
    else if (slot == TEX_SLOT_NORMAL)
        TEX_TRY(take_finished_normals(*stream, map, meaning.layout, error));
    tex_stream_set_meaning(*stream, meaning);
    return TEX_OK;
}

tex_status tex_material_encode(void **bytes, size_t *size, const tex_material *material,
                               tex_slot slot, const tex_write_params *write,
                               const tex_context *context, tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_material_stream(&stream, material, slot, context, error);
    if (status == TEX_OK)
        status = tex_stream_encode(stream, bytes, size, write, error);
    tex_stream_close(stream);
    return status;
}

/* Closes the stream, which `status` says was opened or not. */
static tex_status show_stream(tex_scene *scene, tex_slot slot, tex_stream *stream,
                              tex_status status, tex_error *error) {
    if (status == TEX_OK)
        status = tex_scene_set_stream(scene, slot, stream, error);
    tex_stream_close(stream);
    return status;
}

tex_status tex_show_bytes(tex_scene *scene, tex_slot slot, const void *bytes, size_t size,
                          const tex_context *context, tex_error *error) {
    tex_stream *stream = NULL;
    const tex_status status =
        tex_stream_decode(&stream, bytes, size, tex_slot_keys[slot], context, error);
    return show_stream(scene, slot, stream, status, error);
}

tex_status tex_material_show(const tex_material *material, tex_slot slot, tex_scene *scene,
                             const tex_context *context, tex_error *error) {
    const tex_map *map = &material->maps[slot];
    if (map->method == TEX_MAP_ABSENT)
        return tex_scene_set_image(scene, slot, NULL, error);
    /* PNG loses nothing. A ramp is shown from its preset in any format, so that its rows keep their
     * names, and the albedo from its own file. */
    if (map->write.format <= TEX_FORMAT_PNG || (slot != TEX_SLOT_NORMAL && slot != TEX_SLOT_MASK)) {
        tex_stream *stream = NULL;
        const tex_status status = tex_material_stream(&stream, material, slot, context, error);
        return show_stream(scene, slot, stream, status, error);
    }
    /* Flipped rows are upright again once an engine has loaded them. */
    tex_write_params upright = map->write;
    upright.flip_rows = false;
    void *bytes = NULL;
    size_t size = 0;
    TEX_TRY(tex_material_encode(&bytes, &size, material, slot, &upright, context, error));
    const tex_status status = tex_show_bytes(scene, slot, bytes, size, context, error);
    free(bytes);
    return status;
}

tex_status tex_material_preview(const tex_material *material, tex_scene *scene,
                                tex_preview_params *params, const tex_context *context,
                                tex_error *error) {
    *params = material->preview;
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++)
        TEX_TRY(tex_at(tex_input_name(material->path),
                       tex_material_show(material, slot, scene, context, error), error));
    return TEX_OK;
}
