/* Narrowing a stream to one of its channels. */
#ifndef TEX_MAPS_EXTRACT_H
#define TEX_MAPS_EXTRACT_H

#include "core/stream.h"

#include <tex/channels.h>

/* Rounds once, from the exact value to `sample`. */
tex_status tex_stream_extract(tex_stream *stream, tex_channel channel, tex_sample sample,
                              tex_error *error);

/* The same as integers, and perhaps inverted. */
tex_status tex_stream_take_grey(tex_stream *stream, tex_channel channel, bool invert,
                                tex_error *error);

/* Warns if `channel` is an alpha that the stream does not have. */
void tex_warn_of_missing_alpha(const tex_stream *stream, tex_channel channel);

#endif
