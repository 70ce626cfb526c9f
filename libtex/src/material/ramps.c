#include "material/ramps.h"

#include "core/stream.h"
#include "material/sections.h"
#include "ramp/images.h"
#include "ramp/preset.h"

#include <stdlib.h>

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

static tex_status ramp_from_map(tex_ramp **ramp, const tex_map *map, tex_stream *input,
                                const tex_context *context, tex_error *error) {
    void *bytes = NULL;
    size_t size = 0;
    TEX_TRY(tex_stream_encode(input, &bytes, &size, NULL, error));
    const tex_status status =
        tex_ramp_decode(ramp, bytes, size, map->input, map->load, context, error);
    free(bytes);
    return status;
}

static tex_status load_ramp(ramp_texture *texture, const tex_material *material, const tex_map *map,
                            tex_stream *input, const tex_context *context, tex_error *error) {
    const tex_document document = tex_document_of(material);
    if (map->method == TEX_MAP_RAMP_INLINE)
        return tex_ramp_read(&texture->ramp, &document, map->section, error);
    if (map->method == TEX_MAP_RAMP_SOURCE)
        return tex_ramp_load_texture(&texture->image, &texture->encoding, &texture->ramp,
                                     map->input, context, error);
    TEX_TRY(input ? ramp_from_map(&texture->ramp, map, input, context, error)
                  : tex_ramp_load(&texture->ramp, map->input, map->load, context, error));
    tex_ramp_params params = tex_ramp_get_params(texture->ramp);
    TEX_TRY(tex_read_ramp_keys(material, map, &params, error));
    return tex_ramp_set_params(texture->ramp, &params, error);
}

tex_status tex_open_ramp_map(tex_stream **stream, const tex_material *material, const tex_map *map,
                             tex_stream *input, const tex_context *context, tex_error *error) {
    *stream = NULL;
    ramp_texture texture = {0};
    tex_status status = load_ramp(&texture, material, map, input, context, error);
    if (status == TEX_OK && texture.ramp && map->asked_bits) {
        tex_ramp_params params = tex_ramp_get_params(texture.ramp);
        params.bits = map->asked_bits;
        status = tex_ramp_set_params(texture.ramp, &params, error);
    }
    if (status == TEX_OK)
        status = texture.ramp ? tex_stream_from_ramp(stream, texture.ramp, context, error)
                              : tex_stream_from_image(stream, &texture.image, context, error);
    if (status != TEX_OK) {
        release_ramp_texture(&texture);
        return status;
    }
    if (!texture.ramp)
        (*stream)->meaning.encoding = texture.encoding;
    (*stream)->meaning.role = TEX_ROLE_RAMP;
    return tex_stream_keep(*stream, &texture, sizeof texture, release_ramp_texture, error);
}
