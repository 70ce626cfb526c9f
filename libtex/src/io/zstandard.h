/* Zstandard frames, as KTX2 keeps one for each level. A build without libzstd refuses both. */
#ifndef TEX_IO_ZSTANDARD_H
#define TEX_IO_ZSTANDARD_H

#include "core/stream.h"
#include "core/text.h"

/* Points `*bytes`, a frame of `size` bytes, at the `full_size` that it holds, which last as long as
 * the stream. */
tex_status tex_zstandard_expand(const uint8_t **bytes, size_t size, size_t full_size,
                                tex_stream *stream, tex_error *error);

tex_status tex_zstandard_compress(tex_buffer *frame, const tex_buffer *bytes, tex_error *error);

#endif
