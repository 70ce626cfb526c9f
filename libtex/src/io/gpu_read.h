/* From a texture's levels to pictures. */
#ifndef TEX_IO_GPU_READ_H
#define TEX_IO_GPU_READ_H

#include "core/stream.h"
#include "io/gpu_texture.h"

/* Makes the first level an empty stream's source, and sets the meaning that the format suggests.
 * `texture` is copied, but its levels must last as long as the stream. */
tex_status tex_gpu_open(tex_stream *stream, const tex_gpu_texture *texture, tex_error *error);

/* The texture that a stream reads, or NULL if it has none, or has had anything done to it. */
const tex_gpu_texture *tex_stream_gpu_texture(const tex_stream *stream);

tex_status tex_gpu_decode(tex_image *image, const tex_gpu_texture *texture, uint32_t level,
                          const tex_context *context, tex_error *error);

#endif
