/* Bringing the inputs of one operation to one size. */
#ifndef TEX_MAPS_ENLARGE_H
#define TEX_MAPS_ENLARGE_H

#include "io/evidence.h"
#include "pixel/resize.h"

/* Says so if the stream has to grow to cover that many pixels. */
static inline void tex_notify_enlarged(const tex_stream *stream, double width, double height) {
    const tex_shape shape = stream->shape;
    if (shape.width < width || shape.height < height)
        tex_notify(&stream->context, TEX_NOTE,
                   "%s: resampled from %ux%u to %.0fx%.0f, to fit the largest input", stream->name,
                   shape.width, shape.height, width, height);
}

/* Resizes, and keeps a cut-out's hidden colour out of what shows. */
static inline tex_status tex_stream_fit(tex_stream *stream, uint32_t width, uint32_t height,
                                        tex_error *error) {
    if (width != stream->shape.width || height != stream->shape.height)
        TEX_TRY(tex_stream_pad_if_color(stream, TEX_EDGE_WRAP, error));
    return tex_stream_resize(stream, width, height, error);
}

static inline tex_status tex_stream_enlarge(tex_stream *stream, uint32_t width, uint32_t height,
                                            tex_error *error) {
    tex_notify_enlarged(stream, width, height);
    return tex_stream_fit(stream, width, height, error);
}

#endif
