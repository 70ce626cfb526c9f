/* Decoding a PNG with one codec or the other, whatever its size. */
#ifndef TEST_PNG_DECODING_H
#define TEST_PNG_DECODING_H

#include "io/png/png_codec.h"

#define BY_FAST_PATH 0
#define BY_LIBPNG SIZE_MAX

static inline tex_status decode_png(tex_image *image, const void *bytes, size_t size, size_t codec,
                                    const tex_context *context, tex_error *error) {
    tex_reader reader = tex_reader_of(bytes, size);
    tex_stream *stream = NULL;
    tex_status status = tex_stream_create(&stream, "test.png", context, error);
    if (status == TEX_OK)
        status = tex_png_open_with(stream, &reader, codec, error);
    return tex_stream_finish(stream, status, image, error);
}

#endif
