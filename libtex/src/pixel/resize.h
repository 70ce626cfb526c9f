/* Resizing by role: colour in linear light, normals as vectors, and anything else as stored.
 *
 * An axis that shrinks is averaged by area. One that grows is interpolated linearly, except
 * across the rows of a ramp, which may be an atlas. A ramp never wraps. Without a cutout, colour is
 * not weighted by alpha, so what lies under zero alpha is kept. */
#ifndef TEX_PIXEL_RESIZE_H
#define TEX_PIXEL_RESIZE_H

#include "core/stream.h"

/* Holds the picture so far in memory, then streams it at the new size, by `stream->meaning`.
 * Channels and sample type stay. At the present size it does nothing. */
tex_status tex_stream_resample(tex_stream *stream, uint32_t width, uint32_t height, tex_edge edge,
                               tex_error *error);
/* The same, for a texture that tiles. */
tex_status tex_stream_resize(tex_stream *stream, uint32_t width, uint32_t height, tex_error *error);

tex_status tex_resize(tex_image *resized, const tex_image *image, uint32_t width, uint32_t height,
                      tex_meaning meaning, const tex_context *context, tex_error *error);

#endif
