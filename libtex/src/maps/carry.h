/* What a normal map holds beside its vectors: an alpha, data in the channels that its layout leaves
 * free, and the black background of a bake. An operation carries these along, or warns. */
#ifndef TEX_MAPS_CARRY_H
#define TEX_MAPS_CARRY_H

#include "core/stream.h"
#include "pixel/layout.h"

/* Copies one channel of `count` pixels, at the output's depth. */
void tex_carry_channel(void *output, tex_shape to, uint32_t to_channel, const void *input,
                       tex_shape from, uint32_t from_channel, size_t count);

/* After the vectors are stored, puts into `output` all else of `input` that it has room for. */
void tex_carry_rest(void *output, tex_normal_form to, const void *input, tex_normal_form from,
                    size_t count);

/* Adds a stage that warns, when the last row has passed, of whatever in the stream's normal map an
 * output of form `to` will lack. With NULL, that is everything but the vectors. */
tex_status tex_stream_watch_losses(tex_stream *stream, const tex_normal_form *to, tex_error *error);

/* Adds a stage that warns, ending with `advice`, if the stream's alpha is not wholly opaque. */
tex_status tex_stream_watch_alpha(tex_stream *stream, const char *advice, tex_error *error);

#endif
