/* The adapter for libwebp. */
#include "io/format.h"
#include "io/profile.h"

#if TEX_HAS_WEBP

#include <string.h>
#include <webp/decode.h>

enum { CHUNK_HEAD_BYTES = 8, LENGTH_AT = 4, FIRST_CHUNK_AT = 12, LONGEST_SIDE = 16383 };

static tex_status outcome(VP8StatusCode code, tex_error *error) {
    if (code == VP8_STATUS_OK)
        return TEX_OK;
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return TEX_FAIL_MEMORY(error);
    return TEX_FAIL_DAMAGED(error, "it cannot be decoded");
}

static tex_status take_tags(tex_stream *stream, const uint8_t *bytes, size_t size,
                            tex_error *error) {
    for (size_t at = FIRST_CHUNK_AT; at + CHUNK_HEAD_BYTES <= size;) {
        const size_t room = size - at - CHUNK_HEAD_BYTES;
        const size_t length = TEX_MIN((size_t)tex_le32(bytes + at + LENGTH_AT), room);
        if (memcmp(bytes + at, "EXIF", 4) == 0)
            tex_take_exif(stream, bytes + at + CHUNK_HEAD_BYTES, length);
        else if (memcmp(bytes + at, "ICCP", 4) == 0 && !stream->profile)
            TEX_TRY(tex_take_icc(stream, bytes + at + CHUNK_HEAD_BYTES, length, error));
        at += CHUNK_HEAD_BYTES + length + length % 2;
    }
    return TEX_OK;
}

tex_status tex_webp_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    const uint8_t *bytes = NULL;
    size_t size = 0;
    TEX_TRY(tex_reader_peek(reader, CHUNK_HEAD_BYTES, &bytes, &size, error));
    size = (size_t)TEX_MIN(CHUNK_HEAD_BYTES + (uint64_t)tex_le32(bytes + LENGTH_AT), SIZE_MAX);
    if (size > tex_largest_file((size_t)LONGEST_SIDE * LONGEST_SIDE))
        return TEX_FAIL_DAMAGED(error, "it is longer than any picture");
    TEX_TRY(tex_reader_take(reader, size, &bytes, error));

    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "the libwebp that is installed is too old");
    TEX_TRY(outcome(WebPGetFeatures(bytes, size, &config.input), error));
    if (config.input.has_animation)
        return TEX_FAIL_UNSUPPORTED(error, "a still picture", "an animated WebP");
    const tex_shape shape = {(uint32_t)config.input.width, (uint32_t)config.input.height,
                             config.input.has_alpha ? 4 : 3, TEX_SAMPLE_U8};
    tex_image *image = NULL;
    TEX_TRY(tex_stream_create_image(stream, &image, shape, error));
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){image->pixels, (int)tex_row_bytes(shape),
                                            shape.height * tex_row_bytes(shape)};
    TEX_TRY(outcome(WebPDecode(bytes, size, &config), error));
    TEX_TRY(take_tags(stream, bytes, size, error));
    tex_reader_close(reader);
    stream->file.stored_bits = 8;
    return tex_stream_restart(stream, image, error);
}

#endif
