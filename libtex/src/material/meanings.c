#include "material/meanings.h"

#include "io/evidence.h"
#include "maps/normal_stream.h"
#include "pixel/meaning.h"

#include <tex/normal.h>

/* A normal map whose green nobody stated is found out, and turned to the engine's. */
static tex_status settle_green(const tex_material *material, tex_stream *stream, tex_error *error) {
    const tex_meaning before = stream->meaning;
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_GREEN, error));
    const tex_green found = stream->meaning.green;
    const tex_green wanted = material->engine ? tex_engine_green(material->engine) : found;
    if (found == TEX_GREEN_DOWN ||
        (found != wanted && stream->meaning.evidence.green == TEX_EVIDENCE_GUESS))
        tex_tell_decisions(stream, before,
                           (tex_input_flags){.green = "the preview's \"green\" as"});
    return found == wanted ? TEX_OK : tex_stream_turn_green(stream, error);
}

/* Shaders are planned for rgb before any pixel is read, so a map with X in alpha is repacked. */
static tex_status settle_layout(tex_stream *stream, tex_error *error) {
    const tex_meaning before = stream->meaning;
    tex_stream_state(stream, (tex_meaning){.role = TEX_ROLE_NORMAL});
    TEX_TRY(tex_settle_x_in_alpha(stream, error));
    if (stream->meaning.layout != TEX_LAYOUT_AG)
        return TEX_OK;
    tex_tell_decisions(stream, before, (tex_input_flags){.layout = "the preview a \"layout\""});
    return tex_stream_pack(stream, NULL, error);
}

tex_status tex_give_meaning(const tex_material *material, const tex_map *map, tex_stream *stream,
                            tex_error *error) {
    tex_meaning stated = map->meaning;
    tex_meaning *meaning = &stream->meaning;
    if (stated.role == TEX_ROLE_AUTO)
        return TEX_OK;
    if (map->kind == TEX_KIND_RAMP)
        stated.encoding = material->preview.shading.ramp_encoding;
    if (stated.evidence.layout == TEX_EVIDENCE_GUESS)
        TEX_TRY(settle_layout(stream, error));
    TEX_TRY(tex_stream_settle(stream, stated, 0, error));
    TEX_TRY(tex_stream_encode_light(stream, error));
    if (map->kind == TEX_KIND_HEIGHT)
        TEX_TRY(tex_stream_fit_heights(stream, NULL, error));
    if (stated.role == TEX_ROLE_COLOR)
        meaning->encoding = TEX_ENCODING_SRGB;
    if (!tex_has_alpha(stream->shape) ||
        (stated.role != TEX_ROLE_NORMAL && stated.role != TEX_ROLE_COLOR))
        meaning->cutout = 0;
    return map->kind == TEX_KIND_NORMAL && !stated.green ? settle_green(material, stream, error)
                                                         : TEX_OK;
}
