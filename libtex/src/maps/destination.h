/* For an operation whose result means what its input does: what its output needs to know. */
#ifndef TEX_MAPS_DESTINATION_H
#define TEX_MAPS_DESTINATION_H

#include "maps/normal_stream.h"
#include "maps/operation.h"
#include "pixel/meaning.h"

/* For tex_stream_settle. Guessing holds the whole picture, so a plain file asks for none. */
static inline unsigned tex_aspects_needed(const tex_operation_call *call) {
    const unsigned for_format = TEX_ASPECT_ROLE | TEX_ASPECT_LAYOUT;
    if (call->engine_green)
        return for_format | TEX_ASPECT_GREEN | TEX_ASPECT_ALPHA;
    return call->needs_meaning ? for_format : 0;
}

/* Where nothing shows which way green points, values stay as they are. */
static inline tex_status tex_give_engines_green(tex_stream *stream, const tex_operation_call *call,
                                                tex_error *error) {
    const tex_meaning found = stream->meaning;
    if (!call->engine_green || !tex_knows_green(found) || found.green == call->engine_green)
        return TEX_OK;
    return tex_stream_turn_green(stream, error);
}

#endif
